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
    cluster.folder.skewgate("doctor --kubeconfig kubeconfig").exits(1).says(&["is not installed in this cluster"]);
    let installation = Installation::by_helm(&cluster, "");
    assert_eq!(failed(&installation), ["registration"]);
    let [replica] = installation.start();
    let healthy = installation.doctor("").ok();
    println!("{}", healthy.stdout);
    assert!(healthy.stdout.lines().all(|line| line.starts_with("ok ")) && healthy.stdout.lines().count() == 11);
    assert!(healthy.stdout.lines().all(|line| line.len() < 150));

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

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn it_says_where_each_mode_comes_from_and_a_policy_that_loses_is_warned() {
    let cluster = ControlPlane::start_with(&["--controllers"]);
    let installation = Installation::by_helm(&cluster, "--set policy.mode=Warn");
    let _replicas = installation.start::<1>();
    let exception = json!({"codes": ["version-skip"], "reason": "rebuilt", "expires": "2020-01-01"});
    let base = policy(
        "base",
        json!({"mode": "Enforce", "guards": {"shutdown": {"mode": "Audit"}}, "exceptions": [exception]}),
    );
    cluster.send("apply", &[base]).ok().says(&["[policy-conflict] spec.mode: this has no effect", "\"chart\" wins"]);
    assert_eq!(cluster.send("apply --dry-run=server", &[policy("later", json!({"mode": "Enforce"}))]).ok().stderr, "");
    installation.doctor("").ok().says(&[
        "Warn, set by spec.mode of policy \"chart\": polardbx, cockroachdb",
        "Audit, set by spec.guards.shutdown.mode of policy \"base\": shutdown",
        "policies \"base\" and \"chart\" both set spec.mode",
        "expired on 2020-01-01",
    ]);
    cluster.kubectl("get gatepolicy base").says(&["MODE", "AGE", "Enforce"]);

    cluster.kubectl("create clusterrolebinding editor --clusterrole=edit --user=editor").ok();
    let may = |what: &str| cluster.kubectl(&format!("auth can-i {what} --as editor")).code == 0;
    eventually("the roles are aggregated", || may("create topologies") && may("list gatepolicies"));
    assert!(!may("create gatepolicies"));
}
