//! Validation as a user meets it, and what must keep working when skewgate does not.

use serde_json::json;

use crate::cases::cluster_api::{cluster as capi_cluster, kcp, md};
use crate::cases::polardbx::cn;
use crate::support::{ControlPlane, Crds, objects_in, repo, with};

const KCP: &str = "kubeadmcontrolplanes.controlplane.cluster.x-k8s.io cp";
const MD: &str = "machinedeployments.cluster.x-k8s.io md";
const POLARDBX: &str = "polardbxclusters.polardbx.aliyun.com orders";

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn bad_objects_are_refused_and_good_ones_stored() {
    let cluster = ControlPlane::start();
    cluster.install_crds(Crds::Best, &["polardbx", "cluster-api"], None);
    let _server = cluster.guard();
    cluster.send("apply", &[capi_cluster(), kcp("v1.32.4"), md("v1.30.0")]).ok();

    for verb in ["apply", "apply --dry-run=server"] {
        let layout = cluster.send(verb, &[cn(5, "a=3; b=3")]).exits(1);
        layout.says(&[
            "(Forbidden)",
            "[replicas-exceed-total] spec.topology.rules.components.cn: ",
            "take 1 off the rules",
        ]);
        let skip = cluster.send(verb, &[kcp("v1.35.0")]).exits(1);
        skip.says(&[
            "[version-skip] spec.version: ",
            "upgrade via 1.33, then workers to 1.33, then 1.34",
            "[worker-too-old] spec.version: ",
        ]);
        let ahead = cluster.send(verb, &[md("v1.33.0")]).exits(1);
        ahead.says(&["[worker-too-new] spec.template.spec.version: ", "upgrade the control plane to 1.33 first"]);
    }
    cluster.kubectl(&format!("get {POLARDBX}")).exits(1).says(&["NotFound"]);
    assert_eq!(cluster.get(KCP)["spec"]["version"], "v1.32.4");

    cluster.send("apply", &[cn(5, "a=3; b=*"), kcp("v1.33.0"), md("v1.33.0")]).ok();
    assert_eq!(cluster.get(POLARDBX)["spec"]["topology"]["rules"]["components"]["cn"][0]["replicas"], 3);
    assert_eq!(
        [&cluster.get(KCP)["spec"]["version"], &cluster.get(MD)["spec"]["template"]["spec"]["version"]],
        ["v1.33.0"; 2]
    );
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn a_faulty_object_can_be_labelled_released_and_deleted_with_skewgate_up_or_down() {
    let cluster = ControlPlane::start();
    cluster.install_crds(Crds::Best, &["polardbx", "cluster-api"], None);
    for namespace in ["up", "down"] {
        cluster.kubectl(&format!("create namespace {namespace}")).ok();
        let faulty = [cn(1, "a=2"), capi_cluster(), kcp("v1.34.0"), md("v1.20.0")];
        cluster.store(&faulty.map(|object| {
            with(object, json!({"metadata": {"namespace": namespace, "finalizers": ["example.com/hold"]}}))
        }));
    }
    let retire = |namespace: &str| {
        for target in [POLARDBX, KCP, MD].map(|object| format!("{object} -n {namespace}")) {
            assert!(!cluster.kubectl(&format!("label {target} team=a")).ok().stderr.contains("Warning: ["));
            cluster.kubectl(&format!("delete {target} --wait=false")).ok();
            cluster.patch(&target, json!({"metadata": {"finalizers": null}})).ok();
            cluster.kubectl(&format!("get {target}")).exits(1).says(&["NotFound"]);
        }
    };

    let server = cluster.guard();
    retire("up");

    drop(server);
    cluster
        .patch(&format!("{KCP} -n down"), json!({"spec": {"version": "v1.34.1"}}))
        .exits(1)
        .says(&["failed calling webhook"]);
    cluster.patch(&format!("{KCP} -n down --subresource=status"), json!({"status": {"version": "v1.34.0"}})).ok();
    cluster.patch(&format!("{MD} -n down"), json!({"spec": {"replicas": 7}})).ok();
    cluster.send("create", &objects_in(&repo("examples/deployments"))).ok();
    retire("down");
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn the_largest_objects_that_can_be_stored_can_be_updated() {
    let cluster = ControlPlane::start();
    cluster.install_crds(Crds::Best, &["polardbx"], None);
    let _server = cluster.guard();
    // This is about size, and an unoptimised build on a busy machine needs more than the usual three seconds.
    let patient = json!([{"op": "replace", "path": "/webhooks/0/timeoutSeconds", "value": 30}]);
    cluster.kubectl(&format!("patch mutatingwebhookconfiguration skewgate --type=json -p {patient}")).ok();

    // Each `<` takes six bytes in a review, and a Deployment is stored without that escape.
    let env = json!([{"name": "app", "image": "web:1", "env": [{"name": "PAD", "value": "<".repeat(1_500_000)}]}]);
    let deployment = objects_in(&repo("examples/deployments")).remove(0);
    let deployment = with(deployment, json!({"spec": {"template": {"spec": {"containers": env}}}}));
    let file = cluster.folder.write("large.json", deployment.to_string());
    cluster.kubectl(&format!("create --raw /apis/apps/v1/namespaces/default/deployments -f {}", file.display())).ok();

    let hash =
        || cluster.get("deployment web")["metadata"]["labels"]["skewgate.dev/spec-hash"].as_str().unwrap().to_owned();
    let before = hash();
    cluster.patch("deployment web", json!({"spec": {"minReadySeconds": 5}})).ok();
    assert_ne!(hash(), before);

    cluster.send("create", &[with(cn(2, "a=2"), json!({"spec": {"serviceName": "a".repeat(1_500_000)}}))]).ok();
    let shrink = json!({"spec": {"topology": {"nodes": {"cn": {"replicas": 1}}}}});
    cluster.patch(POLARDBX, shrink).exits(1).says(&["[replicas-exceed-total]"]);
}
