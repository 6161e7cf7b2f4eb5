//! `skewgate doctor` on an installation that is broken in one way after another.

use serde_json::json;

use crate::cases::policy;
use crate::support::{Authority, ControlPlane, Folder, Installation, eventually};

/// The topics that failed, each once.
fn failed(installation: &Installation<'_>) -> Vec<String> {
    let run = installation.doctor("-o json");
    let report = run.json();
    let checks = report["checks"].as_array().unwrap().iter().filter(|check| check["status"] == "failed");
    let mut topics: Vec<_> = checks.map(|check| check["topic"].as_str().unwrap().to_owned()).collect();
    topics.dedup();
    assert_eq!((run.code, &report["healthy"]), (i32::from(!topics.is_empty()), &json!(topics.is_empty())));
    topics
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn it_names_each_fault_and_writes_nothing() {
    let cluster = ControlPlane::start();
    let installation = Installation::by_helm(&cluster, "");
    assert_eq!(failed(&installation), ["registration"]);
    let [replica] = installation.start();
    let healthy = installation.doctor("").ok();
    println!("{}", healthy.stdout);
    assert!(healthy.stdout.lines().all(|line| line.starts_with("ok ")) && healthy.stdout.lines().count() == 8);

    let user_cluster = policy("a", json!({"parameters": {"kubermatic": {"listUserCluster": true}}}));
    cluster.send("apply", &[user_cluster]).ok();
    installation.doctor("").exits(1).says(&["may not get secrets named internal-admin-kubeconfig"]);
    assert_eq!(failed(&installation), ["permissions"]);
    cluster.kubectl("delete gatepolicy a").ok();

    installation.upgrade("--set policy.presets[0]=cilum");
    installation.doctor("").exits(1).says(&["GatePolicy chart is not in force as written", "cilum"]);
    installation.upgrade("--reset-values");

    drop(replica);
    installation.doctor("").exits(1).says(&[
        "no answer from /validate",
        "failed calling webhook",
        "no answer from /mutate",
    ]);
    assert_eq!(failed(&installation), ["probe"]);

    installation
        .put_secret("skewgate-tls", json!({"tls.crt": Authority::lasting(9).issue(Installation::HOST, 9).cert}));
    cluster.send("apply", &[policy("bad", json!({"presets": ["x"]}))]).ok();
    cluster.patch("service skewgate -n skewgate", json!({"spec": {"type": "ClusterIP", "externalName": null}})).ok();
    cluster.kubectl("delete mutatingwebhookconfiguration skewgate").ok();
    // With only these entries left, the probe makes the API server dial nothing.
    let entries = installation.entries().into_iter().filter(|entry| entry["rules"][0]["resources"][0] == "machines");
    cluster.patch("validatingwebhookconfiguration skewgate", json!({"webhooks": Vec::from_iter(entries)})).ok();
    eventually("every fault is named", || {
        failed(&installation) == ["registration", "replicas", "certificates", "policies", "probe"]
    });
    assert_eq!(cluster.kubectl("get deployments,topologies -o name").ok().stdout, "");

    cluster.outage(|| drop(installation.doctor("").exits(2).says(&["cannot get"])));
    Folder::new().skewgate("doctor").exits(2).says(&["cannot use the kubeconfig"]);
}
