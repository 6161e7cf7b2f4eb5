//! A step is judged from the version that runs, as statuses and related objects show it.

use serde_json::{Value, json};

use super::pins::guarded;
use crate::cases::allowing;
use crate::cases::carriers::{release, workload};
use crate::support::nodes::Nodes;
use crate::support::{ControlPlane, eventually, named, with};

const RELEASE: &str = "helmreleases.helm.toolkit.fluxcd.io app";

/// Its data is on the node, so that it needs no claim to be bound.
fn database(kind: &str, name: &str, image: &str, spec: Value) -> Value {
    let labels = json!({"app": name});
    let pod = json!({"terminationGracePeriodSeconds": 0, "volumes": [{"name": "data", "hostPath": {"path": "/data"}}]});
    let own = json!({"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": pod}});
    with(named(workload(kind, image), name), json!({"spec": with(own, spec)}))
}

fn await_ready(cluster: &ControlPlane, target: &str, pods: u64) {
    eventually(&format!("{target} has {pods} ready pods"), || {
        let stored = cluster.get(target);
        stored["status"]["observedGeneration"] == stored["metadata"]["generation"]
            && stored["status"]["readyReplicas"].as_u64().unwrap_or_default() == pods
    });
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn a_workload_may_return_to_what_its_pods_run_or_ran_and_no_lower() {
    let (cluster, _server) = guarded(ControlPlane::start_with(&["--scheduler"]), &[]);
    let nodes = Nodes::add_to(&cluster).with_kubelet();
    let try_out = |object: Value| cluster.send("replace --dry-run=server", &[object]);

    let on_delete = |name: &str, image: &str| {
        database("StatefulSet", name, image, json!({"replicas": 2, "updateStrategy": {"type": "OnDelete"}}))
    };
    cluster.send("create", &[on_delete("mongo", "mongo:5.0"), on_delete("mysql", "mysql:8.0.40")]).ok();
    ["statefulset mongo", "statefulset mysql"].iter().for_each(|target| await_ready(&cluster, target, 2));
    cluster.send("replace", &[on_delete("mongo", "mongo:6.0"), on_delete("mysql", "mysql:8.4.3")]).ok();
    ["statefulset mongo", "statefulset mysql"].iter().for_each(|target| await_ready(&cluster, target, 2));
    try_out(on_delete("mongo", "mongo:7.0")).exits(1).says(&["[upgrade-unfinished]", "5.0"]);
    try_out(on_delete("mysql", "mysql:8.0.40")).ok();
    try_out(on_delete("mysql", "mysql:5.7.44")).exits(1).says(&["[version-downgrade]"]);

    let rolling = |image: &str| database("StatefulSet", "postgres", image, json!({"replicas": 3}));
    cluster.send("create", &[rolling("postgres:17")]).ok();
    await_ready(&cluster, "statefulset postgres", 3);
    let not_ready = json!({"status": {"conditions": [{"type": "Ready", "status": "False"}]}});
    nodes.api.call("PATCH", "/api/v1/namespaces/default/pods/postgres-2/status", &not_ready).unwrap();
    await_ready(&cluster, "statefulset postgres", 2);
    try_out(rolling("postgres:16")).exits(1).says(&["[version-downgrade]"]);

    let recreated = |image: &str, zone: &str| {
        let spec = json!({"strategy": {"type": "Recreate"}, "template": {"spec": {"nodeSelector": {"zone": zone}}}});
        database("Deployment", "single", image, spec)
    };
    cluster.send("create", &[recreated("postgres:15", "a")]).ok();
    await_ready(&cluster, "deployment single", 1);
    cluster.send("replace", &[allowing(recreated("postgres:17", "nowhere"), "version-skip=15..17")]).ok();
    eventually("the new pod cannot start", || {
        let status = &cluster.get("deployment single")["status"];
        status["observedGeneration"] == 2 && status["updatedReplicas"] == 1 && status["readyReplicas"].is_null()
    });
    try_out(recreated("postgres:15", "a")).ok().says(&["[version-rollback]"]);
    try_out(recreated("postgres:14", "a")).exits(1).says(&["[version-downgrade]"]);
}

fn source(name: &str, tag: &str) -> Value {
    let spec = json!({"url": "oci://example.com/charts/longhorn", "ref": {"tag": tag}});
    json!({"apiVersion": "source.toolkit.fluxcd.io/v1", "kind": "OCIRepository", "metadata": {"name": name}, "spec": spec})
}

fn referring_to(source: &str) -> Value {
    let spec = json!({"chart": null, "chartRef": {"kind": "OCIRepository", "name": source}});
    with(release("", "", json!({})), json!({"spec": spec}))
}

fn deploy(cluster: &ControlPlane, version: &str) {
    let history = json!([{"status": "deployed", "chartName": "longhorn", "chartVersion": version}]);
    cluster.patch(&format!("{RELEASE} --subresource=status"), json!({"status": {"history": history}})).ok();
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn a_source_asks_its_release() {
    let (cluster, _server) = guarded(ControlPlane::start(), &[source("chart", "1.12.0")]);
    cluster.send("replace", &[source("chart", "1.10.2")]).exits(1);
    cluster.send("create", &[referring_to("chart")]).ok();
    deploy(&cluster, "1.9.2+0123456789ab");
    cluster.send("replace", &[source("chart", "1.11.0")]).exits(1).says(&["upgrade via 1.10"]);
    cluster.send("replace", &[source("chart", "1.10.2")]).ok();
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn a_release_that_gets_its_chart_from_elsewhere_is_judged_from_what_is_deployed() {
    let inline = |version| release("longhorn", version, json!({}));
    let stored = [source("same", "1.6.2"), source("next", "1.7.3"), source("far", "1.9.0"), inline("1.6.2")];
    let (cluster, _server) = guarded(ControlPlane::start(), &stored);
    deploy(&cluster, "1.6.2");
    let try_out = |object: Value| cluster.send("replace --dry-run=server", &[object]);
    let assert_judged = || {
        try_out(referring_to("far")).exits(1).says(&["[version-skip]", "spec.chartRef", "upgrade via 1.7"]);
        try_out(inline("1.9.0")).exits(1).says(&["[version-skip]", "upgrade via 1.7"]);
        try_out(referring_to("later")).ok().says(&["[version-unreadable]", "was not checked"]);
        for legal in [referring_to("next"), inline("1.7.3")] {
            assert_eq!(try_out(legal).ok().stderr, "");
        }
    };
    assert_judged();
    cluster.send("replace", &[referring_to("same")]).ok();
    assert_judged();

    // The source may be made after the release that refers to it.
    cluster.send("replace", &[referring_to("later")]).ok();
    cluster.send("create", &[source("later", "1.9.0")]).exits(1).says(&["[version-skip]"]);
    cluster.send("create", &[source("later", "1.7.3")]).ok();
}
