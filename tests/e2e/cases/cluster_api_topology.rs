//! The Cluster API cases beyond a KubeadmControlPlane's version and its workers.

use serde_json::{Value, json};

use super::cluster_api::{cluster, kcp, kcp_at, machine_template, md, owned, reference, running};
use super::{Case, allowing};
use crate::support::with;

const CHAIN: [&str; 6] = ["v1.30.0", "v1.31.1", "v1.31.4", "v1.32.2", "v1.33.0", "v1.34.1"];

pub fn topology(version: &str) -> Value {
    with(cluster(), json!({"spec": {"topology": {"classRef": {"name": "standard"}, "version": version}}}))
}

fn class(spec: Value) -> Value {
    let template = |group: &str, kind| json!({"templateRef": {"apiVersion": format!("{group}.cluster.x-k8s.io/v1beta2"), "kind": kind, "name": "a"}});
    let parts = json!({"controlPlane": template("controlplane", "KubeadmControlPlaneTemplate"), "infrastructure": template("infrastructure", "DockerClusterTemplate")});
    json!({"apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "ClusterClass", "metadata": {"name": "standard"}, "spec": with(parts, spec)})
}

fn variable(name: &str, value: &str) -> Value {
    with(
        topology("v1.33.0"),
        json!({"spec": {"topology": {"variables": [{"name": "other", "value": 1}, {"name": name, "value": value}]}}}),
    )
}

fn tags(control_plane: Value, configuration: Value) -> Value {
    with(control_plane, json!({"spec": {"kubeadmConfigSpec": {"clusterConfiguration": configuration}}}))
}

pub fn machine(version: &str) -> Value {
    let spec = json!({"clusterName": "east", "version": version, "bootstrap": {"dataSecretName": "a"}, "infrastructureRef": machine_template()});
    json!({"apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "Machine", "metadata": {"name": "node"}, "spec": spec})
}

fn rke2(version: &str) -> Value {
    json!({"apiVersion": "controlplane.cluster.x-k8s.io/v1beta2", "kind": "RKE2ControlPlane", "metadata": {"name": "cp"}, "spec": {"version": version}})
}

#[rustfmt::skip]
pub fn cases() -> Vec<Case> {
    let case = |name: &str, old: Option<Value>, new, expected| Case::new(format!("cluster-api {name}"), old, new, expected);
    let edit = |name, old, new, expected| case(name, Some(old), new, expected);
    let bump = |name, from, to, expected| edit(name, topology(from), topology(to), expected);
    let settled = |name, from, to, expected| bump(name, from, to, expected).among([owned(kcp_at(from, from)), owned(md(from))]);
    let annotated = |object, key: &str| with(object, json!({"metadata": {"annotations": {key: ""}}}));
    let unchecked = |version| annotated(topology(version), "unsafe.topology.cluster.x-k8s.io/disable-update-version-check");
    let chained = || [class(json!({"kubernetesVersions": CHAIN}))];
    let by_hand = |version| with(md(version), json!({"metadata": {"name": "by-hand"}}));
    let etcd = |tag: &str| tags(kcp("v1.33.0"), json!({"etcd": {"local": {"imageTag": tag}}}));
    let dns = |tag: &str| tags(kcp("v1.33.0"), json!({"dns": {"imageTag": tag}}));
    let paused = |version| with(topology(version), json!({"spec": {"paused": true}}));
    let with_rke2 = || with(cluster(), json!({"spec": {"controlPlaneRef": reference("controlplane", "RKE2ControlPlane", "cp")}}));
    let managed = |version| with(machine(version), json!({"metadata": {"ownerReferences": [{"apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "MachineSet", "name": "a", "uid": "1", "controller": true}]}}));
    let reporting = with(topology("v1.33.0"), json!({"status": {"controlPlane": {"versions": [{"version": "v1.32.4", "replicas": 1}]}}}));
    vec![
        settled("1", "v1.32.4", "v1.32.5", ""),
        settled("1, a minor", "v1.32.4", "v1.33.0", ""),
        settled("2", "v1.32.4", "v1.34.0", "deny version-skip"),
        settled("2, a candidate", "v1.32.4", "v1.34.0-rc.1", "deny version-skip"),
        bump("3", "v1.32.4", "v2.0.0", "deny version-skip"),
        bump("4", "v1.32.4", "v1.31.9", "deny version-downgrade"),
        settled("5", "v1.32.4", "v1.32.3", "warn version-patch-downgrade"),
        settled("6", "v1.32.4", "1.33.0", ""),
        settled("7", "v1.32.4", "v1.33", "deny version-incomplete"),
        settled("8", "v1.2.3+ANCBG0", "v1.2.3+ANCBG1", ""),
        settled("9", "v1.32.4+xyz.2", "v1.32.4+xyz.1", "warn upgrade-stalls"),
        bump("10", "v1.33.0", "v1.33.1", "warn upgrade-unfinished").among([kcp_at("v1.33.0", "v1.32.4")]),
        bump("11", "v1.33.0", "v1.34.0", "deny upgrade-unfinished").among([kcp_at("v1.33.0", "v1.32.4")]),
        edit("11, by its own status", reporting, topology("v1.34.0"), "deny upgrade-unfinished"),
        bump("12", "v1.33.0", "v1.34.0", "warn upgrade-unfinished").among([kcp("v1.33.0"), owned(md("v1.32.4"))]),
        settled("13", "v1.33.0", "v1.34.0", "deny worker-too-old").among([by_hand("v1.30.0")]),
        settled("14", "v1.30.0", "v1.34.1", "").among(chained()),
        settled("14, workers by hand", "v1.30.0", "v1.34.1", "deny worker-too-old").among(chained()).among([by_hand("v1.30.0")]),
        settled("15", "v1.30.0", "v1.33.5", "deny version-unknown").among(chained()),
        case("15, a create", None, topology("v1.33.5"), "deny version-unknown").among(chained()),
        settled("16", "v1.30.0", "v1.34.1", "warn version-assumed").among([class(json!({"upgrade": {"external": {"generateUpgradePlanExtension": "plan"}}}))]),
        edit("17", topology("v1.33.0"), unchecked("v1.32.4"), "").among([kcp_at("v1.32.4", "v1.32.4"), owned(md("v1.32.4"))]),
        edit("18", topology("v1.32.4"), unchecked("v1.34.0"), "deny version-skip"),
        edit("18, honoured", topology("v1.32.4"), unchecked("v1.34.0"), "warn version-skip").under(json!({"parameters": {"cluster-api": {"honourUnsafeAnnotation": true}}})),
        edit("34", etcd("3.4.13-0"), etcd("3.6.4-0"), "deny version-skip"),
        edit("34, back", etcd("3.6.4-0"), etcd("3.5.21-0"), "deny version-downgrade"),
        edit("35", etcd("3.5.21-0"), etcd("3.6.4-0"), "warn version-patch-floor"),
        edit("35, above the floor", etcd("3.5.26-0"), etcd("3.6.4-0"), ""),
        edit("an earlier etcd patch", etcd("3.5.21-0"), etcd("3.5.15-0"), "warn version-patch-downgrade"),
        edit("36", dns("v1.9.3"), dns("v1.11.3"), ""),
        edit("37", dns("v1.11.3"), dns("v1.10.1"), "deny version-downgrade"),
        edit("37, a patch", dns("v1.11.3"), dns("v1.11.1"), "deny version-patch-downgrade"),
        edit("37, skipped", dns("v1.11.3"), annotated(dns("v1.10.1"), "controlplane.cluster.x-k8s.io/skip-coredns"), ""),
        edit("38", variable("coreDNSImageTag", "v1.11.3"), variable("coreDNSImageTag", "v1.10.1"), "deny version-downgrade"),
        edit("38, etcd", variable("etcdImageTag", "3.4.13-0"), variable("etcdImageTag", "3.6.4-0"), "deny version-skip"),
        edit("38, unset", variable("etcdImageTag", "3.6.4-0"), variable("etcdImageTag", ""), ""),
        edit("38, another name", variable("dns", "v1.11.3"), variable("dns", "v1.10.1"), "deny version-downgrade").under(json!({"parameters": {"cluster-api": {"coreDnsVariable": "dns"}}})),
        edit("a first tag", kcp("v1.33.0"), etcd("3.6.4-0"), "note not-checked"),
        edit("the tags go back with the version", with(etcd("3.6.4-0"), kcp_at("v1.34.0", "v1.33.0")), etcd("3.5.21-0"), "warn version-rollback, warn version-downgrade"),
        edit("a tag that the Cluster overrides", owned(dns("v1.11.3")), owned(dns("v1.10.1")), "warn version-downgrade").among([allowing(cluster(), "version-downgrade=v1.11.3..v1.10.1")]),

        case("a new topology", None, topology("v1.33.0"), ""),
        edit("a Cluster takes up a topology", cluster(), topology("v1.33.0"), "").among([kcp("v1.33.0")]),
        edit("a paused Cluster is moved", paused("v1.31.0"), paused("v1.33.0"), "warn version-skip"),
        edit("pausing in the same write", topology("v1.31.0"), paused("v1.33.0"), "deny version-skip"),
        edit("the controller steps the control plane", owned(kcp_at("v1.32.2", "v1.32.2")), owned(kcp("v1.33.0")), "").among([topology("v1.34.1"), owned(md("v1.30.0"))]),
        edit("the controller moves the workers", owned(running(md("v1.30.0"), &["v1.30.0"])), owned(md("v1.33.0")), "").among([topology("v1.34.1"), kcp_at("v1.33.0", "v1.33.0")]),

        case("an ownerless Machine", None, machine("v1.34.0"), "deny worker-too-new").among([kcp("v1.33.0")]),
        case("a Machine with an owner", None, managed("v1.34.0"), "").among([kcp("v1.33.0")]),
        edit("an ownerless Machine left behind", kcp("v1.33.0"), kcp("v1.34.0"), "deny worker-too-old").among([machine("v1.30.0")]),
        edit("an owned Machine left behind", kcp("v1.33.0"), kcp("v1.34.0"), "").among([managed("v1.30.0")]),
        edit("workers of another provider", md("v1.33.0"), md("v1.34.0+rke2r1"), "deny worker-too-new").among([with_rke2(), rke2("v1.33.0+rke2r1")]),
        edit("another provider's own step", rke2("v1.33.0+rke2r1"), rke2("v1.35.0+rke2r1"), "deny version-skip, deny worker-too-old").among([with_rke2(), md("v1.31.0")]),
        edit("another provider with no patch", rke2("v1.33"), rke2("v1.34"), "").among([with_rke2()]),
    ]
}

#[test]
fn offline_a_skip_names_the_class_that_could_allow_it() {
    let case = Case::new("", topology("v1.30.0"), topology("v1.34.1"), "");
    case.check().exits(1).says(&["if ClusterClass \\\"standard\\\" chains upgrades, pass it with --context"]);

    let elsewhere = json!({"spec": {"topology": {"classRef": {"namespace": "classes"}}}});
    let class = with(class(json!({"kubernetesVersions": CHAIN})), json!({"metadata": {"namespace": "classes"}}));
    case.map(|cluster| with(cluster, elsewhere.clone())).among([class]).check().ok();
}
