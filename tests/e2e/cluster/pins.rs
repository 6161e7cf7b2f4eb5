//! What the catalogue costs a cluster, and what it must never stand in the way of.

use serde_json::{Value, json};

use crate::cases::carriers::{crds, release, workload};
use crate::support::{ControlPlane, Crds, Installation, crd, eventually, named, objects_in, repo, run, with};

pub(super) fn guarded(cluster: ControlPlane, stored: &[Value]) -> (ControlPlane, crate::support::Server) {
    cluster.send("create", &crds()).ok();
    cluster.install_crds(Crds::StandIns, &[], None);
    if !stored.is_empty() {
        cluster.store(stored);
    }
    let server = cluster.serve(&["--preset", "all"]);
    cluster.register(&server, "--preset all");
    (cluster, server)
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn a_write_is_sent_only_if_a_version_may_have_changed() {
    let exporter = named(workload("StatefulSet", "prometheuscommunity/postgres-exporter:v0.15.0"), "exporter");
    let (cluster, server) = guarded(
        ControlPlane::start(),
        &[workload("StatefulSet", "postgres:16.4"), exporter, release("other", "1.0.0", json!({}))],
    );
    let calls = || {
        let metrics = server.admin("/metrics");
        let counts = metrics.lines().filter(|it| it.starts_with("skewgate_reviews_total") && it.contains("validate"));
        counts.map(|line| line.rsplit(' ').next().unwrap().parse::<u64>().unwrap()).sum::<u64>()
    };
    let patch = |target: &str, spec: Value| format!("patch {target} --type=merge -p {}", json!({"spec": spec}));
    for (command, expected) in [
        ("set image statefulset/exporter db=prometheuscommunity/postgres-exporter:v0.16.0".to_owned(), 0),
        ("set env statefulset/app A=b".into(), 0),
        ("rollout restart statefulset/app".into(), 0),
        ("create deployment new --image postgres:17".into(), 0),
        (patch("helmreleases.helm.toolkit.fluxcd.io app", json!({"interval": "5m"})), 0),
        (patch("helmreleases.helm.toolkit.fluxcd.io app", json!({"chart": {"spec": {"version": "9.0.0"}}})), 0),
        (patch("helmreleases.helm.toolkit.fluxcd.io app", json!({"values": {"image": "postgres:16"}})), 1),
        ("set image statefulset/app db=postgres:16.5".into(), 1),
    ] {
        let before = calls();
        cluster.kubectl(&command).ok();
        assert_eq!(calls() - before, expected, "{command}");
    }
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn a_release_is_never_left_half_applied_and_nothing_that_delivers_waits_for_skewgate() {
    let from_chart = |image| {
        with(workload("StatefulSet", image), json!({"metadata": {"labels": {"app.kubernetes.io/managed-by": "Helm"}}}))
    };
    let (cluster, mut server) =
        guarded(ControlPlane::start(), &[from_chart("postgres:17"), release("longhorn", "1.6.2", json!({}))]);
    let back = [from_chart("postgres:16")];
    cluster.send("replace", &back).exits(1).says(&["[version-downgrade]"]);
    cluster.send("replace --field-manager=helm-controller", &back).ok().says(&["its release is judged"]);
    server.terminate();
    cluster.send("replace", &[from_chart("postgres:18"), release("longhorn", "1.9.0", json!({}))]).ok();
}

fn tuppr(kind: &str, spec: Value) -> Value {
    json!({"apiVersion": "tuppr.home-operations.com/v1alpha1", "kind": kind, "metadata": {"name": "a"}, "spec": spec})
}

fn operator(namespace: &str, version: &str) -> Value {
    let metadata = json!({"name": "rook-ceph-operator", "namespace": namespace, "labels": {"operator": "rook"}});
    with(workload("Deployment", &format!("rook/ceph:v{version}")), json!({"metadata": metadata}))
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn the_other_side_of_a_fit_is_looked_up_under_the_charts_own_permissions() {
    let talos = |version: &str| tuppr("TalosUpgrade", json!({"talos": {"version": version}}));
    let kubernetes = |version: &str| tuppr("KubernetesUpgrade", json!({"kubernetes": {"version": version}}));
    let ceph = |version: &str| {
        let spec = json!({"cephVersion": {"image": format!("quay.io/ceph/ceph:v{version}")}});
        json!({"apiVersion": "ceph.rook.io/v1", "kind": "CephCluster", "metadata": {"name": "a"}, "spec": spec})
    };
    let cluster = ControlPlane::start();
    let kinds = ["TalosUpgrade", "KubernetesUpgrade"].map(|kind| {
        let crd = crd("tuppr.home-operations.com/v1alpha1", kind, &format!("{}s", kind.to_lowercase()));
        with(crd, json!({"spec": {"scope": "Cluster"}}))
    });
    cluster.send("create", &[&kinds[..], &[crd("ceph.rook.io/v1", "CephCluster", "cephclusters")]].concat()).ok();
    cluster.send("create", &objects_in(&repo("tests/fixtures/crds/others.yaml"))).ok();
    cluster.await_crds();
    let rancher = named(release("rancher", "2.7.0", json!({})), "rancher");
    cluster.store(&[
        talos("v1.7.6"),
        kubernetes("v1.30.3"),
        operator("default", "1.14.12"),
        ceph("18.2.4"),
        rancher.clone(),
    ]);
    let installation = Installation::by_helm(&cluster, "--set policy.presets={all},auditIntervalSeconds=2");
    let [server] = installation.start::<1>();
    let try_out = |object: Value, flags: &str| {
        cluster.send(&format!("apply --server-side --force-conflicts --dry-run=server {flags}"), &[object])
    };

    eventually("the catalogue is enforced", || try_out(ceph("19.2.1"), "").code == 1);
    let series = r#"skewgate_standing_faults{code="version-misfit",guard="rancher"} 1"#;
    eventually("the server's audit sees that Rancher does not fit", || server.admin("/metrics").contains(series));
    try_out(ceph("19.2.1"), "").says(&[
        "[version-misfit]",
        "Deployment default/rook-ceph-operator",
        "upgrade Rook to 1.15 first",
    ]);
    try_out(kubernetes("v1.31.0"), "")
        .exits(1)
        .says(&["upgrade Talos Linux to 1.8 first", "does not fit Rook v1.14.12"]);
    // Flux tries both objects of a commit before it applies either.
    try_out(kubernetes("v1.31.0"), "--field-manager=kustomize-controller").ok();
    try_out(with(rancher, json!({"spec": {"chart": {"spec": {"version": "2.7.2"}}}})), "")
        .ok()
        .says(&["in the cluster", "no worse"]);

    let route = cluster.folder.skewgate("path rook-ceph 18.2.4 19.2.1 --kubeconfig kubeconfig").ok();
    route.says(&["rook to 1.1", "write v1.15.9 in default/Deployment/rook-ceph-operator"]);
    let audit = run(cluster.command(env!("CARGO_BIN_EXE_skewgate")).arg("audit"), "");
    audit.says(&["rook-ceph ", "default/CephCluster/a", "upgrade Rook to 1.15 first"]);

    cluster.send("replace", &[talos("v1.8.0")]).ok();
    try_out(kubernetes("v1.31.0"), "").ok();
}
