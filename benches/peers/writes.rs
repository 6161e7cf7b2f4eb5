//! The time that each kind of admission adds to a real API server's write.
//!
//! Each guards a namespace of its own in one cluster, and the writes take turns.

use std::path::Path;
use std::time::Instant;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use crate::objects::{bad_shares, good_shares, jobs, polardbx};
use crate::percentile;
use crate::servers::Server;
use crate::support::{Api, ControlPlane, Crds, eventually, repo, with};

const WRITES: usize = 2000;
const CONTENDERS: [(&str, &str); 4] =
    [("none", "No admission"), ("skewgate", "skewgate"), ("opa", "OPA"), ("cel", "ValidatingAdmissionPolicy")];

pub fn run(folder: &Path) -> anyhow::Result<()> {
    let cluster = ControlPlane::start();
    cluster.install_crds(Crds::StandIns, &["polardbx"], None);
    let scope = json!({"guards": {"polardbx": {"scope": {"namespaces": ["skewgate"]}}}});
    let policy =
        json!({"apiVersion": "skewgate.dev/v1alpha1", "kind": "GatePolicy", "metadata": {"name": "a"}, "spec": scope});
    let skewgate = cluster.serve(&[]);
    cluster.register(
        &skewgate,
        &format!("--policy {}", cluster.folder.write("policy.json", policy.to_string()).display()),
    );
    std::os::unix::fs::symlink(skewgate.folder.path().join("certs"), folder.join("certs"))?;
    let opa = Server::opa(folder)?;
    register_opa(&cluster, &opa.url(&jobs()[0]), &std::fs::read(folder.join("certs/ca.crt"))?);
    cluster.kubectl(&format!("create -f {}", repo("benches/peers/layout-policy.yaml").display())).ok();

    let api = Api::of(&cluster);
    let paths = CONTENDERS.map(|(namespace, _)| {
        cluster.kubectl(&format!("create namespace {namespace}")).ok();
        let [good, bad] = [good_shares(), bad_shares()]
            .map(|shares| with(polardbx("orders", &shares), json!({"metadata": {"namespace": namespace}})));
        eventually("a bad layout is denied", || {
            api.dry_run(&bad).is_err_and(|why| why.contains("denied")) == (namespace != "none")
        });
        api.create(&good).unwrap();
        format!("{}/orders", Api::collection(&good))
    });

    let mut millis = [const { Vec::new() }; 4];
    for round in 0..WRITES {
        let patch = json!({"spec": {"topology": {"nodes": {"cn": {"replicas": 13 + round}}}}});
        for contender in (0..4).map(|turn| (round + turn) % 4) {
            let started = Instant::now();
            api.call("PATCH", &paths[contender], &patch).map_err(anyhow::Error::msg)?;
            millis[contender].push(started.elapsed().as_secs_f64() * 1000.0);
        }
    }
    println!("| Admission | Median | Added | p99 |\n|---|--:|--:|--:|");
    let bare = percentile(millis[0].clone(), 50);
    for ((_, name), millis) in CONTENDERS.iter().zip(millis) {
        let (median, p99) = (percentile(millis.clone(), 50), percentile(millis, 99));
        println!("| {name} | {median:.2} ms | {:.2} ms | {p99:.1} ms |", median - bare);
    }
    Ok(())
}

fn register_opa(cluster: &ControlPlane, url: &str, ca: &[u8]) {
    let rule = json!({"apiGroups": ["polardbx.aliyun.com"], "apiVersions": ["v1"], "operations": ["CREATE", "UPDATE"], "resources": ["polardbxclusters"]});
    let entry = json!({
        "name": "opa.example.com", "rules": [rule], "sideEffects": "None", "admissionReviewVersions": ["v1"],
        "clientConfig": {"url": url, "caBundle": BASE64_STANDARD.encode(ca)},
        "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "opa"}},
    });
    let configuration = json!({
        "apiVersion": "admissionregistration.k8s.io/v1", "kind": "ValidatingWebhookConfiguration",
        "metadata": {"name": "opa"}, "webhooks": [entry],
    });
    cluster.send("create", &[configuration]).ok();
}
