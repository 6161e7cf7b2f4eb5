//! Writes by GitOps controllers, by Velero, and for CockroachDB's newer operator.

use serde_json::json;

use crate::cases::carriers::workload;
use crate::cases::cluster_api::{cluster as capi_cluster, kcp, md};
use crate::cases::cluster_api_providers::restored;
use crate::cases::{cockroachdb, policy};
use crate::support::{ControlPlane, Crds, crd, eventually, named, with};

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn a_gitops_controllers_dry_run_warns_of_what_the_rest_of_its_commit_may_mend() {
    let cluster = ControlPlane::start();
    cluster.install_crds(Crds::Best, &["cluster-api"], None);
    cluster.store(&[capi_cluster(), kcp("v1.33.0"), md("v1.33.0")]);
    let _server = cluster.guard();
    let apply = |manager: &str, flags: &str, object| {
        cluster.send(&format!("apply --server-side --force-conflicts --field-manager={manager} {flags}"), &[object])
    };
    for manager in ["kustomize-controller", "argocd-controller"] {
        apply(manager, "--dry-run=server", md("v1.34.0")).ok().says(&["Warning: [worker-too-new]", "the real write"]);
        apply(manager, "", md("v1.34.0")).exits(1).says(&["[worker-too-new]"]);
        apply(manager, "--dry-run=server", kcp("v1.35.0")).exits(1).says(&["[version-skip]"]);
    }
    apply("kubectl", "--dry-run=server", md("v1.34.0")).exits(1).says(&["[worker-too-new]"]);

    // As Flux does it: every dry run, and then every write.
    for flags in ["--dry-run=server", ""] {
        for object in [kcp("v1.34.0"), md("v1.34.0")] {
            apply("kustomize-controller", flags, object).ok();
        }
    }
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn where_overrides_are_forbidden_only_velero_itself_restores() {
    let cluster = ControlPlane::start();
    cluster.install_crds(Crds::Best, &["cluster-api"], None);
    let strict = policy("strict", json!({"guards": {"cluster-api": {"forbidOverrides": true}}}));
    cluster.store(&[capi_cluster(), kcp("v1.33.0"), strict]);
    let _server = cluster.guard();
    let create_as = |account: &str| {
        let verb = format!("create --as=system:serviceaccount:backup:{account} --as-group=system:masters");
        cluster.send(&verb, &[restored(md("v1.29.0"))])
    };
    create_as("ci").exits(1).says(&["[worker-too-old]"]);
    create_as("velero-server").ok().says(&["restored from a backup"]);
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn where_overrides_are_forbidden_only_a_gitops_controller_writes_a_part_of_a_release() {
    let from_chart = |image| {
        with(workload("StatefulSet", image), json!({"metadata": {"labels": {"app.kubernetes.io/managed-by": "Helm"}}}))
    };
    let cluster = ControlPlane::start();
    cluster.install_crds(Crds::StandIns, &[], None);
    let strict = policy("strict", json!({"guards": {"postgres": {"mode": "Enforce", "forbidOverrides": true}}}));
    cluster.store(&[from_chart("postgres:17"), strict]);
    let server = cluster.guard();
    let replace_as = |account: &str| {
        let sender = format!("--as=system:serviceaccount:flux-system:{account} --as-group=system:masters");
        cluster.send(&format!("replace --field-manager=helm-controller {sender}"), &[from_chart("postgres:16")])
    };
    replace_as("ci").exits(1).says(&["[version-downgrade]"]);
    replace_as("helm-controller").ok().says(&["its release is judged"]);
    eventually("the excused write is logged with its sender", || {
        server.log().lines().any(|line| line.contains("\"excused\"") && line.contains("flux-system:helm-controller"))
    });
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn the_newer_cockroachdb_operators_api_version_is_never_sent() {
    let cluster = ControlPlane::start();
    let mut both = crd("crdb.cockroachlabs.com/v1beta1", "CrdbCluster", "crdbclusters");
    let versions = both["spec"]["versions"].as_array_mut().unwrap();
    versions.push(with(versions[0].clone(), json!({"name": "v1alpha1", "storage": false})));
    cluster.send("create", &[both]).ok();
    cluster.install_crds(Crds::StandIns, &[], None);
    let server = cluster.guard();
    let untagged = [named(cockroachdb::image("cockroach"), "old")];
    eventually("the older one is guarded", || cluster.send("create --dry-run=server", &untagged).code == 1);

    drop(server);
    cluster.send("create", &[cockroachdb::newer("v1beta1")]).ok();
}
