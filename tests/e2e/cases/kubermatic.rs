use serde_json::{Value, json};

use super::{Case, assert_verdicts};
use crate::support::with;

pub fn cluster(version: &str) -> Value {
    let range = json!({"cidrBlocks": ["10.0.0.0/16"]});
    let network = json!({"dnsDomain": "cluster.local", "pods": range, "services": range, "proxyMode": "ipvs"});
    json!({
        "apiVersion": "kubermatic.k8c.io/v1", "kind": "Cluster", "metadata": {"name": "shop"},
        "spec": {
            "version": version, "humanReadableName": "shop", "exposeStrategy": "NodePort",
            "cloud": {"dc": "local", "providerName": "bringyourown"}, "clusterNetwork": network,
        },
    })
}

pub fn stored(spec: &str, running: &str, oldest_node: Option<&str>) -> Value {
    let versions = json!({"controlPlane": running, "apiserver": running, "controllerManager": running, "scheduler": running, "oldestNodeVersion": oldest_node});
    with(cluster(spec), json!({"status": {"namespaceName": "cluster-shop", "versions": versions}}))
}

pub fn md(kubelet: impl Into<Value>) -> Value {
    json!({
        "apiVersion": "cluster.k8s.io/v1alpha1", "kind": "MachineDeployment", "metadata": {"name": "pool"},
        "spec": {"replicas": 0, "template": {"spec": {"versions": {"kubelet": kubelet.into()}}}},
    })
}

pub fn machine(kubelet: &str) -> Value {
    json!({"apiVersion": "cluster.k8s.io/v1alpha1", "kind": "Machine", "metadata": {"name": "node"}, "spec": {"versions": {"kubelet": kubelet}}})
}

pub fn owned(machine: Value) -> Value {
    let owner = json!({"apiVersion": "cluster.k8s.io/v1alpha1", "kind": "MachineSet", "name": "set", "uid": "1"});
    with(machine, json!({"metadata": {"ownerReferences": [owner]}}))
}

/// Vectors 1 to 10 are tests of the skew rule, and 23 needs two API servers.
#[rustfmt::skip]
pub fn cases() -> Vec<Case> {
    let case = |name: &str, old: Option<Value>, new, expected| Case::new(format!("kubermatic {name}"), old, new, expected);
    let edit = |name, from, node, to, expected| case(name, Some(stored(from, from, node)), cluster(to), expected);
    let worker = |name, server: &str, old, new, expected| case(name, old, new, expected).flags(format!("--control-plane {server}"));
    let parameters = |parameters| json!({"parameters": {"kubermatic": parameters}});
    vec![
        edit("14", "1.34.11", Some("1.33.13"), "1.35.8", ""),
        edit("15", "1.35.8", Some("1.33.13"), "1.36.4", "deny worker-too-old"),
        edit("15, three minors", "1.35.8", Some("1.33.13"), "1.36.4", "").under(parameters(json!({"maxLag": 3}))),
        edit("16", "1.35.7", Some("1.33.13"), "1.35.8", "warn upgrade-stalls"),
        edit("17", "1.33.13", None, "1.35.8", "deny version-skip"),
        edit("17, longer rules", "1.33.13", None, "1.35.8", "").under(parameters(json!({"maxMinors": 2}))),
        case("18", Some(stored("1.34.11", "1.33.13", Some("1.33.13"))), cluster("1.35.8"), ""),
        edit("19", "1.35.8", None, "1.35.7", "warn version-patch-downgrade"),
        edit("20", "1.35.8", None, "1.34.11", "deny version-downgrade"),
        edit("21", "1.35.8", Some("1.30.0"), "v1.35.8", ""),
        edit("22", "1.34.11", None, "1.35.8", ""),
        edit("23, offline", "1.35.8", Some("1.35.8"), "1.36.4", "note not-checked").under(parameters(json!({"listUserCluster": true}))),
        worker("24", "1.34.11", Some(md("1.34.11")), md("1.35.8"), "deny worker-too-new"),
        worker("26", "1.35.2", Some(md("1.35.2")), md("1.35.8"), ""),
        worker("27", "1.36.4", None, md("1.33.4"), "deny worker-too-old"),
        worker("27, a Machine", "1.36.4", None, machine("1.33.4"), "deny worker-too-old"),
        worker("27, three minors", "1.36.4", None, md("1.33.4"), "").under(parameters(json!({"maxLag": 3}))),
        worker("28", "1.36.4", None, owned(machine("1.33.4")), ""),
        worker("29", "1.30.0", None, md(1.30), "deny version-unquoted"),
        worker("8", "9.9.9", Some(md("9.1.0")), with(md("9.1.0"), json!({"spec": {"replicas": 3, "paused": true}})), ""),
        worker("far behind", "1.36.4", None, machine("1.20.0"), "deny worker-too-old"),
        worker("far behind, but owned", "1.36.4", None, owned(machine("1.20.0")), ""),
        case("a create", None, cluster("1.35.8"), ""),
        case("the way back", Some(stored("1.35.8", "1.34.11", None)), cluster("1.34.11"), "warn version-rollback"),
        edit("a patch with stale nodes", "1.36.1", Some("1.33.0"), "1.36.2", "warn worker-too-old"),
    ]
}

#[test]
fn verdicts() {
    assert_verdicts(cases());
}

#[test]
fn offline_a_worker_is_checked_against_the_one_cluster_among_the_files() {
    let bump = |name, expected| Case::new(name, md("1.34.11"), md("1.35.8"), expected);
    assert_verdicts([
        bump("25", "deny worker-too-new").among([stored("1.35.8", "1.34.11", None)]),
        bump("no Cluster", "note not-checked"),
    ]);
}
