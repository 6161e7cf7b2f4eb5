//! `check --kubeconfig` and `audit`, as an account that may only read, and the leader's own audit.

use serde_json::{Value, json};

use crate::cases::cluster_api::{cluster as capi_cluster, kcp, kcp_at, md};
use crate::cases::polardbx::cn;
use crate::cases::{cockroachdb, policy};
use crate::support::{ControlPlane, Crds, Installation, eventually, list, named, objects_in, repo, with};

/// Writes the kubeconfig `reader`.
fn with_reader(resources: &str) -> ControlPlane {
    let cluster = ControlPlane::start();
    cluster.install_crds(Crds::Best, &["cluster-api", "polardbx", "cockroachdb"], None);
    cluster.kubectl(&format!("create clusterrole reader --verb=get,list --resource={resources}")).ok();
    cluster.kubectl("create clusterrolebinding reader --clusterrole=reader --user=reader").ok();
    cluster.folder.write("reader", cluster.portable_kubeconfig(Some("reader")).to_string());
    eventually("the grant is in force", || cluster.kubectl("get polardbxclusters --as reader").code == 0);
    cluster
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn check_takes_old_and_related_objects_and_policies_from_the_cluster() {
    let cluster = with_reader("*.*");
    cluster.store(&[capi_cluster(), kcp_at("v1.33.0", "v1.33.0"), md("v1.30.0")]);
    let check = |objects: &[Value]| cluster.folder.pipe("check - --kubeconfig reader -o json", &list(objects));
    assert_eq!(check(&[kcp("v1.33.5")]).ok().outline(), "");
    assert_eq!(check(&[kcp("v1.34.0")]).exits(1).outline(), "deny worker-too-old");
    assert_eq!(check(&[kcp("v1.34.0"), md("v1.31.0")]).ok().outline(), "warn apply-order");
    assert_eq!(check(&[named(md("v1.34.0"), "new")]).exits(1).outline(), "deny worker-too-new");
    check(&[kcp("v1.35.0")]).exits(1).says(&["version-skip"]);

    cluster.store(&[policy("a", json!({"guards": {"cluster-api": {"mode": "Warn"}}}))]);
    assert_eq!(check(&[kcp("v1.34.0")]).ok().outline(), "warn worker-too-old");
    cluster.kubectl("delete clusterrolebinding reader").ok();
    eventually("a refusal is no pass", || check(&[kcp("v1.34.0")]).code == 2);
    check(&[kcp("v1.34.0")]).says(&["may not get kubeadmcontrolplanes"]);
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn audit_finds_standing_faults_margins_and_stale_hashes() {
    let cluster = with_reader("*.*");
    let web = objects_in(&repo("examples/deployments")).remove(0);
    let stamped = cluster.folder.pipe("mutate - -o json", &web.to_string()).json()["items"][0].take();
    let edited = with(named(stamped.clone(), "edited"), json!({"spec": {"minReadySeconds": 9}}));
    cluster.store(&[capi_cluster(), kcp("v1.33.0"), md("v1.31.0"), cockroachdb::crdb("v24.1.5"), stamped, edited]);
    // The faulty one is on the second page.
    let layouts = (0..600).map(|index| named(cn(if index == 599 { 1 } else { 2 }, "a=2"), &format!("db-{index:03}")));
    cluster.send("create --validate=false", &layouts.collect::<Vec<_>>()).ok();

    let audit = cluster.folder.skewgate("audit --kubeconfig reader -o json").exits(1);
    assert_eq!(
        (audit.outline().as_str(), audit.stderr.as_str()),
        ("note not-checked, warn hash-stale, deny replicas-exceed-total", "")
    );
    let report = audit.json();
    assert_eq!([1, 2].map(|index| &report["findings"][index]["object"]["name"]), ["edited", "db-599"]);
    assert_eq!(report["checked"], 606);
    let upgrades =
        report["upgrades"].as_array().unwrap().iter().map(|it| json!([it["guard"], it["margin"], it["next"]]));
    assert_eq!(Value::from_iter(upgrades), json!([["cluster-api", 1, "1.34"], ["cockroachdb", null, "24.3"]]));
    cluster.folder.skewgate("audit --kubeconfig reader").says(&[
        "Cluster east in default (cluster-api): v1.33.0, workers at 1.31 with 1 minor to spare; it can go to 1.34 next",
        "CrdbCluster db in default (cockroachdb): v24.1.5; it can go to 24.3 next",
    ]);
    cluster.folder.skewgate("audit --kubeconfig reader -n kube-system").ok();

    cluster.store(&[cockroachdb::updating("v24.1.5")]);
    let held = cluster.folder.skewgate("audit --kubeconfig reader").says(&["(cockroachdb): v24.1.5; it is held: "]);
    assert!(!held.stdout.contains("24.3 next"));
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn an_audit_that_may_not_see_everything_is_no_pass() {
    let cluster = with_reader("polardbxclusters");
    cluster.store(&[cn(1, "a=2")]);
    cluster.folder.skewgate("audit --kubeconfig reader").exits(2).says(&[
        "[replicas-exceed-total]",
        "the audit is incomplete",
        "\nincomplete: ",
        "may not list",
    ]);
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn the_charts_policy_counts_as_it_does_for_the_webhook() {
    let cluster = ControlPlane::start();
    cluster.install_crds(Crds::StandIns, &["polardbx"], None);
    cluster.store(&[cn(1, "a=2")]);
    Installation::by_helm(&cluster, "--set policy.mode=Warn");
    let check = |kubeconfig: &str| {
        cluster
            .folder
            .pipe(&format!("check - --kubeconfig {kubeconfig} -o json"), &named(cn(1, "a=2"), "new").to_string())
    };
    assert_eq!(check("kubeconfig").ok().outline(), "warn replicas-exceed-total");
    cluster.folder.skewgate("audit --kubeconfig kubeconfig").ok().says(&["the guard is in Warn mode"]);

    cluster.kubectl("create clusterrole blind --verb=get,list --resource=polardbxclusters,validatingwebhookconfigurations,mutatingwebhookconfigurations").ok();
    cluster.kubectl("create clusterrolebinding blind --clusterrole=blind --user=blind").ok();
    cluster.folder.write("blind", cluster.portable_kubeconfig(Some("blind")).to_string());
    eventually("the grant is in force", || check("blind").code == 1);
    check("blind").says(&["cannot get the Deployment skewgate", "the chart's values does not apply"]);
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn the_leader_shows_what_two_racing_writes_leave_until_it_is_mended() {
    let cluster = ControlPlane::start();
    cluster.install_crds(Crds::Best, &["cluster-api"], None);
    // The control plane went up while the workers went down, and each was legal beside the other's old version.
    cluster.store(&[capi_cluster(), kcp("v1.34.0"), md("v1.30.0")]);
    let installation = Installation::by_helm(&cluster, "--set auditIntervalSeconds=1,policy.presets[0]=cilium");
    let replicas = installation.start::<2>();
    let series = r#"skewgate_standing_faults{code="worker-too-old",guard="cluster-api"} 2"#;
    let showing = || replicas.iter().filter(|replica| replica.admin("/metrics").contains(series)).count();
    eventually("one replica counts the fault from both ends", || showing() == 1);
    eventually("both objects have an Event", || {
        let events = cluster.kubectl("get events --field-selector=reason=StandingFault").ok().stdout;
        ["kubeadmcontrolplane/cp", "machinedeployment/md", "[worker-too-old]"].iter().all(|it| events.contains(it))
    });
    assert_eq!(replicas.iter().filter(|it| it.metric("skewgate_audit_timestamp_seconds") > 0).count(), 1);
    assert!(replicas.iter().all(|replica| replica.metric("skewgate_audit_failing") == 0));

    cluster.send("apply", &[md("v1.33.0")]).ok();
    let is_clean = |metrics: String| {
        metrics.lines().filter(|line| line.starts_with("skewgate_standing_faults{")).all(|line| line.ends_with(" 0"))
    };
    eventually("the fault is gone", || replicas.iter().all(|replica| is_clean(replica.admin("/metrics"))));
}
