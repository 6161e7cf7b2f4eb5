//! Boundaries, sizes and wording that the tables of verdicts do not tell apart.

use serde_json::{Value, json};

use super::cluster_api::{cluster, kcp, kcp_at, md, running};
use super::cluster_api_topology::topology as managed;
use super::polardbx::cn;
use super::{Case, arangodb, topology};
use crate::policies::{own_crd_policy, queue};
use crate::support::{Folder, list, named, with};

fn create(new: Value, expected: &str) -> Case {
    Case::new(&new, None, new.clone(), expected)
}

fn update(old: Value, new: Value, expected: &str) -> Case {
    Case::new(&new, old, new.clone(), expected)
}

/// Notes are left out of the outline. Each text has to be in a finding, and one after `!` in none.
type Table = Vec<(Case, &'static [&'static str])>;

pub fn table() -> Table {
    [layouts(), topologies(), arangodb(), cluster_api(), rules_of_ones_own()].concat()
}

#[test]
fn each_case_gets_its_verdict_and_its_words() {
    for (case, texts) in table() {
        let run = case.check();
        let outline = run.outline();
        let outline: Vec<_> = outline.split(", ").filter(|word| !word.starts_with("note")).collect();
        let line = |it: &Value| {
            format!(
                "{} {}: {}\n",
                it["guard"].as_str().unwrap(),
                it["field"].as_str().unwrap_or(""),
                it["message"].as_str().unwrap()
            )
        };
        let lines: String = run.json()["findings"].as_array().unwrap().iter().map(line).collect();
        assert_eq!(outline.join(", "), case.expected, "{}\n{lines}", case.name);
        for text in texts {
            assert_eq!(lines.contains(text.trim_start_matches('!')), !text.starts_with('!'), "{text}\n{lines}");
        }
    }
}

#[rustfmt::skip]
fn layouts() -> Table {
    let layout = |spec: Value| with(cn(2, ""), json!({"spec": spec}));
    let parts = |components: Value| layout(json!({"topology": {"rules": {"components": components}}}));
    let cdc = |nodes: Value| with(parts(json!({"cdc": [{"name": "a", "replicas": 9}]})), json!({"spec": {"topology": {"nodes": {"cdc": nodes}}}}));
    let mistyped = |nodes: Value| layout(json!({"topology": {"nodes": {"cn": {"replicas": "x"}, "dn": nodes}}}));
    let sets = |sets: Value| parts(json!({"dn": {"nodeSets": sets}}));
    let per_pod = |total| with(cn(total, ""), json!({"spec": {"topology": {"nodes": {"cn": {"template": {"hostNetwork": true}}}}}}));
    let mut null_total = cdc(json!({}));
    null_total["spec"]["topology"]["nodes"]["cdc"]["replicas"] = Value::Null;
    vec![
        (create(cn(2, r#"a="10%""#), "warn replicas-round-to-zero"), &["components.cn[0].replicas: ", "write 10%+ to round up"]),
        (create(cn(0, r#"a="10%""#), ""), &[]),
        (create(cn(2, "A=1"), "warn name-unusable"), &["components.cn[0].name: "]),
        (create(parts(json!({"cn": [{"name": "a", "selector": {"reference": "x"}}]})), "deny selector-unknown"), &["!one of"]),
        (create(cdc(json!({"xReplicas": 2})), "deny replicas-exceed-total"), &["replicas + xReplicas is 4"]),
        (create(cdc(json!({"xReplicas": 0})), "deny replicas-exceed-total"), &["!xReplicas"]),
        (update(per_pod(10_001), per_pod(10_002), "deny total-too-large"), &[]),
        (create(null_total, "deny replicas-exceed-total"), &["replicas is 2"]),
        (update(mistyped(json!({})), mistyped(json!({"replicas": 4})), ""), &[]),
        (create(sets(json!([{"name": "a", "role": "Candidate", "replicas": 1}])), ""), &[]),
        (create(with(sets(json!([{"name": "a", "role": "Candidate", "replicas": 0}])), json!({"spec": {"readonly": true}})), "deny replicas-invalid, deny quorum-invalid"), &["components.dn.nodeSets: a read-only cluster needs a Learner"]),
        (create(with(cn(2, "a=3"), json!({"apiVersion": "polardbx.aliyun.com/v9"})), ""), &["knows only v1"]),
    ]
}

fn bounded(bound: &str) -> Value {
    let terms = json!([{"matchExpressions": [{"key": "a", "operator": "Gt", "values": [bound]}]}]);
    topology::topology(json!({"rules": [{"name": "a", "selector": {"selector": {"nodeSelectorTerms": terms}}}]}))
}

fn topologies() -> Table {
    vec![(create(bounded("x"), "deny selector-invalid"), &["topology spec.rules[0]"]), (create(bounded("1"), ""), &[])]
}

#[test]
#[rustfmt::skip]
fn joining_a_groups_selector_keeps_an_empty_term_empty() {
    // A term that selects nothing still selects nothing once the group's is joined to it.
    let own = json!([{}, {"matchExpressions": [{"key": "b", "operator": "Exists"}], "matchFields": [{"key": "metadata.name", "operator": "In", "values": ["n"]}]}]);
    let pod = json!({"affinity": {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": own}}}});
    let rendered = Folder::new().pipe("render - -o json", &list(&[bounded("1"), topology::deployment(pod)])).ok().json();
    let terms = &rendered["items"][1]["spec"]["template"]["spec"]["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"]["nodeSelectorTerms"];
    assert_eq!((&terms[0], terms[1]["matchExpressions"].as_array().unwrap().len()), (&json!({}), 2));
}

#[rustfmt::skip]
fn arangodb() -> Table {
    let image = |name: &str| arangodb::deployment(json!({"image": format!("arangodb/{name}")}));
    let leaving = |from: &str, to: &str, expected| update(image(&format!("enterprise:{from}")), image(&format!("arangodb:{to}")), expected);
    let gateways = |enabled: bool| arangodb::deployment(json!({"gateway": {"enabled": enabled}, "gateways": {"count": 2, "maxCount": 2}}));
    vec![
        (leaving("3.11.4", "3.11.4", "deny edition-downgrade"), &[]),
        (leaving("3.11", "3.11", "deny edition-downgrade"), &[]),
        (leaving("3.12.4", "3.12.4", "deny edition-downgrade"), &[]),
        (leaving("3.12.5", "3.12.5", "warn edition-downgrade"), &[]),
        (leaving("3.12", "3.12", "warn edition-downgrade"), &[]),
        (create(image("arangodb:3.12.4"), ""), &[]),
        (create(gateways(true), ""), &[]),
        (create(gateways(false), "warn rule-ignored"), &[]),
        (update(arangodb::deployment(json!({"mode": "Cluster"})), arangodb::deployment(json!({"mode": "Single"})), "warn field-immutable"), &["Cluster -> Single"]),
    ]
}

#[rustfmt::skip]
fn cluster_api() -> Table {
    let addons = |etcd: &str, dns: &str| {
        let tags = json!({"etcd": {"local": {"imageTag": etcd}}, "dns": {"imageTag": dns}});
        with(kcp("v1.33.0"), json!({"spec": {"kubeadmConfigSpec": {"clusterConfiguration": tags}}}))
    };
    let machine = |labels: Value| {
        let spec = json!({"clusterName": "east", "version": "v1.20.0"});
        json!({"apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "Machine", "metadata": {"name": "m", "labels": labels}, "spec": spec})
    };
    let class = json!({"apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "ClusterClass", "metadata": {"name": "standard"}, "spec": {}});
    let upgrade = |expected| update(kcp("v1.32.0"), kcp("v1.33.0"), expected).among([cluster()]);
    vec![
        (update(addons("3.5.30", "v1.12.0"), addons("3.4.0", "v1.11.0"), "deny version-downgrade, deny version-downgrade"), &[": etcd 3.5.30 ->", ": CoreDNS v1.12.0 ->"]),
        (update(addons("3.5.26", "v1.12.0"), addons("3.6.0", "v1.12.0"), ""), &[]),
        (update(addons("3.5.25", "v1.12.0"), addons("3.6.0", "v1.12.0"), "warn version-patch-floor"), &[]),
        (update(addons("3.5.1", "v1.12.0"), addons("3.5.2", "v1.12.0"), ""), &[]),
        (update(managed("v1.31.0"), managed("v1.33.0"), "deny version-skip").among([class]), &["!--context"]),
        (update(managed("v1.33.0"), managed("v1.31.0"), "deny version-downgrade"), &["!--context"]),
        (upgrade("deny worker-too-old").among([machine(json!({}))]), &[]),
        (upgrade("").among([machine(json!({"cluster.x-k8s.io/control-plane": ""}))]), &[]),
        (update(kcp_at("v1.32.0", "v1.31.0"), kcp("v1.35.0"), "deny version-skip"), &["v1.31.0 (running; the spec says v1.32.0) -> v1.35.0"]),
        (update(kcp("latest"), with(kcp("latest"), json!({"spec": {"replicas": 5}})), ""), &[]),
        // A worker that is further behind than before is worse, and one that is less so is not.
        (update(md("v1.28.0"), md("v1.27.0"), "deny worker-too-old").among([cluster(), kcp("v1.33.0")]), &[]),
        (update(md("v1.28.0"), md("v1.29.0"), "warn worker-too-old").among([cluster(), kcp("v1.33.0")]), &[]),
    ]
}

#[test]
fn a_related_files_own_status_wins_over_its_old_copys() {
    let worker = named(md("v1.33.0"), "new");
    for (old, new, expected) in [
        (running(kcp("v1.33.0"), &["v1.32.0"]), kcp("v1.33.0"), "warn worker-ahead-of-rollout"),
        (running(kcp("v1.33.0"), &["v1.32.0"]), running(kcp("v1.33.0"), &["v1.33.0"]), ""),
    ] {
        let folder = Folder::new();
        folder.write("old.json", list(&[cluster(), old]));
        let checked = folder.pipe("check - --old old.json -o json", &list(&[cluster(), new, worker.clone()]));
        assert_eq!(checked.outline(), expected);
    }
}

#[rustfmt::skip]
fn rules_of_ones_own() -> Table {
    let own = |case: Case| case.under(own_crd_policy()["spec"].take());
    let pooled = |version, spec: Value| with(queue(version), json!({"spec": spec}));
    let with_default = with(own_crd_policy()["spec"]["rules"][0].take(), json!({"replicas": [{"rules": "spec.pools", "total": "spec.replicas", "defaultTotal": 1}]}));
    let pools = json!({"pools": [{"name": "a", "replicas": 2}]});
    let running = |version| with(queue(version), json!({"status": {"version": "2.1.0"}}));
    vec![
        (own(create(pooled("2.1.0", pools.clone()), "")), &["spec.replicas is not set"]),
        (own(create(pooled("2.1.0", json!({"pools": []})), "")), &["!is not set"]),
        (create(pooled("2.1.0", pools), "deny replicas-exceed-total").under(json!({"rules": [with_default]})), &[]),
        (own(update(queue("2.1.0"), pooled("", json!({})), "warn version-unreadable")), &[]),
        (own(update(queue("2.1.0"), pooled("", json!({"version": 3})), "deny version-unquoted")), &[]),
        (own(update(pooled("", json!({"version": 3})), queue("2.1.0"), "warn version-assumed")), &[]),
        // Coming back from a skip that was stored is no worse, and going further is.
        (own(update(running("2.5.0"), running("2.4.0"), "warn version-skip")), &[]),
        (own(update(running("2.4.0"), running("2.5.0"), "deny version-skip")), &[]),
    ]
}
