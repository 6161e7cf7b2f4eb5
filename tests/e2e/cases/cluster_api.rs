use serde_json::{Value, json};

use super::{Case, allowing, assert_verdicts};
use crate::support::{Folder, list, with};

pub fn reference(group: &str, kind: &str, name: &str) -> Value {
    json!({"apiGroup": format!("{group}.cluster.x-k8s.io"), "kind": kind, "name": name})
}

pub fn machine_template() -> Value {
    reference("infrastructure", "DockerMachineTemplate", "nodes")
}

pub fn cluster() -> Value {
    json!({
        "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "Cluster", "metadata": {"name": "east"},
        "spec": {"controlPlaneRef": reference("controlplane", "KubeadmControlPlane", "cp")},
    })
}

pub fn kcp(version: impl Into<Value>) -> Value {
    json!({
        "apiVersion": "controlplane.cluster.x-k8s.io/v1beta2", "kind": "KubeadmControlPlane", "metadata": {"name": "cp"},
        "spec": {
            "version": version.into(),
            "kubeadmConfigSpec": {"format": "cloud-config"},
            "machineTemplate": {"spec": {"infrastructureRef": machine_template()}},
        },
    })
}

pub fn md(version: impl Into<Value>) -> Value {
    let machine = json!({"clusterName": "east", "bootstrap": {"dataSecretName": "nodes"}, "infrastructureRef": machine_template()});
    json!({
        "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "MachineDeployment", "metadata": {"name": "md"},
        "spec": {"clusterName": "east", "selector": {}, "template": {"spec": with(machine, json!({"version": version.into()}))}},
    })
}

pub fn mp(version: &str) -> Value {
    with(md(version), json!({"kind": "MachinePool", "spec": {"selector": null}}))
}

fn kubeadm(worker: Value) -> Value {
    let bootstrap =
        json!({"dataSecretName": null, "configRef": reference("bootstrap", "KubeadmConfigTemplate", "nodes")});
    with(worker, json!({"spec": {"template": {"spec": {"bootstrap": bootstrap}}}}))
}

/// As Cluster API reports it from 1.14 on.
pub fn running(object: Value, versions: &[&str]) -> Value {
    let versions: Vec<_> = versions.iter().map(|version| json!({"version": version, "replicas": 1})).collect();
    with(object, json!({"status": {"versions": versions}}))
}

/// As earlier releases report it.
pub fn kcp_at(spec: &str, status: &str) -> Value {
    with(kcp(spec), json!({"status": {"version": status}}))
}

pub fn owned(object: Value) -> Value {
    with(object, json!({"metadata": {"labels": {"topology.cluster.x-k8s.io/owned": ""}}}))
}

pub fn to_v1beta1(mut object: Value) -> Value {
    fn convert_references(value: &mut Value) {
        if let Some(group) = value.as_object_mut().and_then(|members| members.remove("apiGroup")) {
            value["apiVersion"] = format!("{}/v1beta1", group.as_str().unwrap()).into();
        }
        value.as_object_mut().into_iter().flat_map(|members| members.values_mut()).for_each(convert_references);
    }
    object["apiVersion"] = object["apiVersion"].as_str().unwrap().replace("v1beta2", "v1beta1").into();
    if let Some(template) = object.pointer_mut("/spec/machineTemplate") {
        *template = template["spec"].take();
    }
    if let Some(topology) = object.pointer_mut("/spec/topology").and_then(Value::as_object_mut) {
        let class = topology.remove("classRef").unwrap();
        topology.insert("class".into(), class["name"].clone());
        topology.extend(class.get("namespace").map(|namespace| ("classNamespace".into(), namespace.clone())));
    }
    if object["kind"] == "Cluster" && object.get("status").is_some() {
        object["status"] = json!({"v1beta2": object["status"]});
    }
    if object["kind"] == "ClusterClass" {
        object = with(object, json!({"spec": {"controlPlane": null, "infrastructure": null}}));
    }
    convert_references(&mut object);
    object
}

#[rustfmt::skip]
fn control_planes_and_workers() -> Vec<Case> {
    let case = |name: &str, old: Option<Value>, new, expected| Case::new(format!("cluster-api {name}"), old, new, expected);
    let edit = |name, old, new, expected| case(name, Some(old), new, expected);
    let rolling = || [kcp_at("v1.34.0", "v1.33.0")];
    let of_west = |worker| with(worker, json!({"spec": {"clusterName": "west"}}));
    let paused = with(cluster(), json!({"spec": {"paused": true}}));
    let skip = |allow| allowing(kcp("v1.34.0"), allow);
    vec![
        edit("19", kcp("v1.20.1"), kcp("v1.21.18"), ""),
        edit("20", kcp("v1.18.8"), kcp("v1.20.0-alpha.0.734_ba502ee555924a"), "deny version-skip"),
        edit("21", kcp_at("v1.33.0", "v1.32.4"), kcp("v1.34.0"), "deny upgrade-unfinished"),
        edit("21, listed", running(kcp("v1.33.0"), &["v1.32.4", "v1.33.0"]), kcp("v1.34.0"), "deny upgrade-unfinished"),
        edit("22", kcp_at("v1.33.0", "v1.33.0"), kcp("v1.32.4"), "deny version-downgrade"),
        edit("23", kcp_at("v1.33.0", "v1.32.4"), kcp("v1.32.4"), "warn version-rollback"),
        edit("24", kcp("v1.33.0"), kcp("v1.34.0"), "deny worker-too-old").among([md("v1.30.0")]),
        edit("24, a pool", kcp("v1.33.0"), kcp("v1.34.0"), "deny worker-too-old").among([mp("v1.30.0")]),
        edit("25", kcp("v1.27.3"), kcp("v1.28.0"), "warn worker-cannot-scale").among([kubeadm(md("v1.25.9"))]),
        edit("25, not kubeadm", kcp("v1.27.3"), kcp("v1.28.0"), "").among([md("v1.25.9")]),
        edit("26", kcp("v1.26.6"), kcp("v1.27.3"), "deny worker-too-old").among([md("v1.24.15")]),
        edit("27", md("v1.33.0"), md("v1.34.0"), "deny worker-too-new").among([kcp("v1.33.0")]),
        edit("27, a pool", mp("v1.33.0"), mp("v1.34.0"), "deny worker-too-new").among([kcp("v1.33.0")]),
        edit("28", md("v1.33.0"), md("v1.34.0"), "warn worker-ahead-of-rollout").among(rolling()),
        edit("28, a pool", mp("v1.33.0"), mp("v1.34.0"), "deny worker-ahead-of-rollout").among(rolling()),
        edit("29", md("v1.30.0"), md("v1.33.0"), "").among([kcp("v1.33.0")]),
        edit("29, a patch", md("v1.33.0"), md("v1.33.2"), "").among([kcp("v1.33.0")]),
        case("30", None, md("v1.29.0"), "deny worker-too-old").among([kcp("v1.33.0")]),
        case("31", None, kubeadm(md("v1.32.0")), "warn worker-cannot-scale").among([kcp("v1.33.0")]),
        edit("32", md("v1.29.0"), md("v1.30.0"), "warn worker-too-old").among([kcp("v1.34.0")]),
        edit("32, replicas", md("v1.29.0"), with(md("v1.29.0"), json!({"spec": {"replicas": 9}})), "").among([kcp("v1.34.0")]),
        case("33", None, md(Value::Null), "note not-checked").among([kcp("v1.33.0")]),
        case("33, no Cluster", None, of_west(md("v1.20.0")), "note not-checked").among([kcp("v1.33.0")]),

        edit("a vendor suffix", kcp("v1.33.4"), kcp("1.33.4-eks-cb19647"), ""),
        edit("an earlier patch", kcp("v1.33.4"), kcp("v1.33.3"), "warn version-patch-downgrade"),
        edit("no patch", kcp("v1.34.6"), kcp("v1.34"), "warn version-incomplete"),
        edit("a new major", kcp("v1.33.0"), kcp("v2.0.0"), "deny version-skip"),
        edit("a patch mid-rollout", kcp_at("v1.33.0", "v1.32.4"), kcp("v1.33.1"), ""),
        edit("a patch after a forced skip", kcp_at("v1.34.0", "v1.32.4"), kcp("v1.34.1"), "warn version-skip"),
        edit("repair of a stored downgrade", kcp_at("v1.31.0", "v1.33.0"), kcp("v1.33.0"), ""),
        edit("a patch with stale workers", kcp("v1.34.0"), kcp("v1.34.1"), "warn worker-too-old").among([md("v1.30.0")]),
        edit("another cluster's workers", kcp("v1.33.0"), kcp("v1.34.0"), "").among([of_west(md("v1.20.0"))]),
        edit("workers still rolling", kcp("v1.33.0"), kcp("v1.34.0"), "deny worker-too-old").among([running(md("v1.33.0"), &["v1.30.0"])]),
        edit("the way back", kcp_at("v1.34.0", "v1.33.0"), kcp("v1.33.0"), "warn version-rollback, warn worker-too-new").among([md("v1.34.0")]),
        edit("a worker's way back", running(md("v1.33.0"), &["v1.29.0"]), md("v1.29.0"), "warn worker-too-old").among([kcp("v1.33.0")]),
        edit("a worker downgrade within skew", md("v1.33.0"), md("v1.31.0"), "").among([kcp("v1.33.0")]),
        case("a control plane below its workers", None, kcp("v1.32.0"), "deny worker-too-new").among([md("v1.33.0")]),
        case("clusterctl move", None, md("v1.29.0"), "warn worker-too-old").among([paused, kcp("v1.33.0")]),
        case("a worker before its control plane", None, md("v1.29.0"), "note not-checked"),
        case("a name that is a path", None, with(md("v1.20.0"), json!({"spec": {"clusterName": "../clusters/east"}})), "note not-checked").among([kcp("v1.33.0")]),

        edit("a variable", kcp("v1.33.0"), kcp("${KUBERNETES_VERSION}"), "warn version-unreadable"),
        edit("from latest", kcp("latest"), kcp("v1.33.0"), "warn version-assumed"),
        edit("a worker at latest", kcp("v1.33.0"), kcp("v1.34.0"), "note not-checked").among([md("latest")]),
        edit("a control plane at latest", md("v1.32.0"), md("v1.33.0"), "note not-checked").among([kcp("latest")]),
        edit("a number", kcp("v1.29.0"), kcp(1.30), "deny version-unquoted").schemaless(),
        edit("a list", kcp("v1.29.0"), kcp(json!(["v1.30.0"])), "deny field-type").schemaless(),

        edit("an override", kcp("v1.32.4"), skip("version-skip=v1.32.4..v1.34.0"), "warn version-skip"),
        edit("an override without the v", kcp("v1.32.4"), skip("version-skip=1.32.4..1.34.0"), "warn version-skip"),
        edit("an override of another step", kcp("v1.32.4"), skip("version-skip=v1.30.0..v1.34.0"), "deny version-skip"),
        edit("an override of another code", kcp("v1.32.4"), skip("version-downgrade=v1.32.4..v1.34.0"), "deny version-skip"),
        edit("an override with no token", kcp("v1.32.4"), skip("version-skip"), "deny version-skip"),
        edit("the Cluster's override", kcp("v1.32.4"), owned(kcp("v1.34.0")), "warn version-skip").among([allowing(cluster(), "version-skip=v1.32.4..v1.34.0")]),
        edit("a step of the Cluster's override", kcp("v1.32.4"), owned(kcp("v1.34.0")), "warn version-skip").among([allowing(cluster(), "version-skip=v1.31.0..v1.35.0")]),
        edit("past the Cluster's override", kcp("v1.32.4"), owned(kcp("v1.34.0")), "deny version-skip").among([allowing(cluster(), "version-skip=v1.30.0..v1.32.4")]),
        edit("not owned by the Cluster", kcp("v1.32.4"), kcp("v1.34.0"), "deny version-skip").among([allowing(cluster(), "version-skip=v1.32.4..v1.34.0")]),
    ]
}

pub fn cases() -> Vec<Case> {
    let in_a_cluster = |case: Case| {
        let has_cluster = case.context.iter().chain([&case.new]).any(|object| object["kind"] == "Cluster");
        case.among((!has_cluster).then(cluster))
    };
    control_planes_and_workers().into_iter().chain(super::cluster_api_topology::cases()).map(in_a_cluster).collect()
}

#[test]
fn verdicts_in_v1beta2() {
    assert_verdicts(cases());
}

#[test]
fn verdicts_in_v1beta1() {
    assert_verdicts(cases().into_iter().map(|case| case.map(to_v1beta1)));
}

#[test]
fn only_a_clusters_own_living_workers_count() {
    let stale = |patch| with(md("v1.20.0"), patch);
    assert_verdicts([Case::new("strangers", kcp("v1.33.0"), kcp("v1.34.0"), "").among([
        cluster(),
        stale(json!({"metadata": {"deletionTimestamp": "2026-01-01T00:00:00Z"}})),
        stale(json!({"metadata": {"namespace": "other"}})),
        stale(json!({"apiVersion": "cluster.k8s.io/v1alpha1"})),
    ])]);
}

#[test]
fn offline_the_whole_change_is_judged_together() {
    let change = |old: [Value; 2], new: [Value; 2]| {
        let folder = Folder::new();
        folder.write("old.json", list(&old));
        folder.write("cluster.json", cluster().to_string());
        folder.pipe("check - --old old.json --context cluster.json -o json", &list(&new))
    };

    let both = change([md("v1.33.0"), kcp("v1.33.0")], [md("v1.34.0"), kcp("v1.34.0")]);
    let both = both.ok().says(&["apply KubeadmControlPlane cp first and let it roll out, then MachineDeployment md"]);
    assert_eq!(both.outline(), "warn worker-ahead-of-rollout, warn apply-order");

    let workers_first = change([kcp("v1.33.0"), md("v1.30.0")], [kcp("v1.34.0"), md("v1.33.0")]);
    assert_eq!(workers_first.says(&["apply MachineDeployment md first"]).outline(), "warn apply-order");

    let any_order = change([kcp("v1.33.0"), md("v1.32.0")], [kcp("v1.34.0"), md("v1.33.0")]);
    assert_eq!(any_order.outline(), "");

    let pool = change([kcp("v1.33.0"), mp("v1.33.0")], [kcp("v1.34.0"), mp("v1.34.0")]);
    assert_eq!(pool.outline(), "deny worker-ahead-of-rollout");

    let no_order =
        change([kcp("v1.33.0"), md("v1.30.0")], [kcp("v1.34.0"), md("v1.34.0")]).says(&["no order of applying"]);
    assert_eq!(no_order.outline(), "deny worker-too-old, warn worker-ahead-of-rollout, deny worker-too-new");
}
