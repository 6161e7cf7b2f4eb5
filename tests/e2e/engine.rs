//! Which objects a guard looks at, and the one pipeline that every finding goes through.

use serde_json::{Value, json};

use crate::cases::cluster_api::{kcp, md};
use crate::cases::{Case, allowing, assert_verdicts, kubermatic, policy};
use crate::policies::queue;
use crate::support::{Folder, Run, Server, crd, list, objects_in, repo, review, with};

pub fn queue_rule(name: &str, patch: Value) -> Value {
    let resource = json!({"group": "example.com", "kind": "Queue", "plural": "queues"});
    with(json!({"name": name, "resource": resource, "version": "spec.version", "ladder": {"maxMinors": 1}}), patch)
}

fn under(spec: Value, args: &str, input: &str) -> Run {
    let folder = Folder::new();
    folder.write("policy.json", policy("a", spec).to_string());
    folder.pipe(&format!("{args} --policy policy.json"), input)
}

#[rustfmt::skip]
pub fn cases() -> Vec<Case> {
    let scoped = |selector: Value, labels: Value, expected| {
        let labelled = |mut object: Value| {
            object["metadata"]["labels"] = labels.clone();
            object
        };
        let spec = json!({"rules": [queue_rule("queues", json!({}))], "guards": {"queues": {"scope": {"selector": selector}}}});
        Case::new(&labels, queue("2.1.0"), queue("2.3.0"), expected).map(labelled).under(spec)
    };
    let pools = json!({"version": null, "ladder": null, "when": [{"path": "spec.mode", "equals": ["sharded"]}], "replicas": [{"rules": "spec.pools", "total": "spec.total"}]});
    let in_mode = |mode: &str| with(queue("2.1.0"), json!({"spec": {"mode": mode, "total": 1, "pools": [{"name": "a", "replicas": 5}]}}));
    let flip = |from, to, expected| Case::new(to, in_mode(from), in_mode(to), expected).under(json!({"rules": [queue_rule("queues", pools.clone())]}));
    vec![
        scoped(json!({"matchLabels": {"env": "prod"}}), json!({"env": "prod", "team": null}), "deny version-skip"),
        scoped(json!({"matchLabels": {"team": ""}}), json!({"team": null}), "deny version-skip"),
        scoped(json!({"matchExpressions": [{"key": "team", "operator": "DoesNotExist"}]}), json!({"team": null}), ""),
        flip("single", "sharded", "deny replicas-exceed-total"),
        flip("sharded", "single", ""),
        flip("sharded", "sharded", ""),
    ]
}

#[test]
fn a_label_without_a_value_is_empty_and_a_change_to_when_is_judged() {
    assert_verdicts(cases());
}

#[test]
fn a_namespace_flag_does_not_take_a_cluster_scoped_object_out_of_scope() {
    let skip = |scope: Option<&str>, defined_as: Option<&str>, flags: &str, expected| {
        let rule = queue_rule("queues", json!({"resource": {"scope": scope}}));
        let spec = json!({"rules": [rule], "guards": {"queues": {"scope": {"namespaces": ["prod"]}}}});
        let definition =
            defined_as.map(|scope| with(crd("example.com/v1", "Queue", "queues"), json!({"spec": {"scope": scope}})));
        let name = format!("{scope:?} {defined_as:?} {flags}");
        Case::new(name, queue("2.1.0"), queue("2.3.0"), expected).among(definition).flags(flags).under(spec)
    };
    assert_verdicts([
        skip(None, None, "", "deny version-skip"),
        skip(None, None, "-n prod", "deny version-skip"),
        skip(Some("Cluster"), None, "-n dev", "deny version-skip"),
        skip(None, Some("Cluster"), "-n dev", "deny version-skip"),
        skip(Some("Cluster"), None, "", "deny version-skip")
            .map(|it| with(it, json!({"metadata": {"namespace": "dev"}}))),
        skip(Some("Namespaced"), None, "-n dev", ""),
        skip(None, Some("Namespaced"), "-n dev", ""),
        skip(None, None, "-n dev", "warn version-skip"),
    ]);
    skip(None, None, "-n dev", "").check().says(&["say which with resource.scope"]);
}

#[test]
fn rival_old_objects_are_compared_by_whatever_a_rule_reads() {
    for (path, parent) in [("data.version", "/data"), ("metadata.labels.version", "/metadata/labels")] {
        let at = |version: &str| {
            let mut map = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a", "labels": {"env": version}}, "data": {}});
            map.pointer_mut(parent).unwrap()["version"] = version.into();
            map
        };
        let rule = queue_rule(
            "maps",
            json!({"resource": {"group": null, "kind": "ConfigMap", "plural": "configmaps"}, "version": path}),
        );
        let elsewhere = with(at("1.0"), json!({"metadata": {"labels": {"env": "other"}}}));
        for (rival, expected) in [(at("1.1"), "warn ambiguous-object"), (elsewhere, "deny version-skip")] {
            let folder = Folder::new();
            folder.write("old/a.json", at("1.0").to_string());
            folder.write("old/b.json", rival.to_string());
            folder.write("policy.json", policy("a", json!({"rules": [rule]})).to_string());
            assert_eq!(
                folder.pipe("check - --old old --policy policy.json -o json", &at("1.2").to_string()).outline(),
                expected
            );
        }
    }
}

#[test]
fn only_an_object_that_a_rule_matched_counts_as_judged() {
    let release = |chart: &str| json!({"apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": "HelmRelease", "metadata": {"name": chart}, "spec": {"chart": {"spec": {"chart": chart}}}});
    let application = |chart: &str| json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {"name": chart}, "spec": {"sources": [{"chart": chart}]}});
    let all = list(&[release("cilium"), release("cilum"), application("cilium"), application("cilum")]);
    let report = Folder::new().pipe("check - --preset cilium -o json", &all).ok().json();
    assert_eq!([&report["checked"], &report["judged"]], [4, 2]);

    for (chart, expect, code) in [
        ("cilum", json!({}), 0),
        ("cilum", json!({"matched": true}), 1),
        ("cilium", json!({"matched": true}), 0),
        ("cilium", json!({"matched": false}), 1),
    ] {
        let spec = json!({"presets": ["cilium"], "cases": [{"name": "a", "new": release(chart), "expect": expect}]});
        let suite = with(policy("a", spec), json!({"kind": "TestSuite"}));
        Folder::new().pipe("test -", &suite.to_string()).exits(code);
    }
}

#[test]
#[rustfmt::skip]
fn skew_between_api_servers_obeys_mode_exceptions_and_overrides() {
    let check = |spec, object: Value| under(spec, "check - --control-plane 1.30,1.33 -o json", &object.to_string());
    let exception = json!({"codes": ["api-server-skew"], "reason": "rebuilt", "expires": "2999-01-01"});
    let overridden = || allowing(queue("1.0"), "api-server-skew=1.30..1.33");
    for (spec, object, expected) in [
        (json!({}), queue("1.0"), "deny api-server-skew"),
        (json!({"mode": "Warn"}), queue("1.0"), "warn api-server-skew"),
        (json!({"guards": {"kubernetes": {"mode": "Off"}}}), queue("1.0"), ""),
        (json!({"exceptions": [exception]}), queue("1.0"), "warn api-server-skew"),
        (json!({}), overridden(), "warn api-server-skew"),
        (json!({"forbidOverrides": true}), overridden(), "deny api-server-skew"),
    ] {
        assert_eq!(check(spec, object).exits(expected.contains("deny").into()).outline(), expected);
    }
    check(json!({}), queue("1.0")).says(&["annotate any checked object with skewgate.dev/allow: api-server-skew=1.30..1.33"]);
    check(json!({}), overridden()).says(&["overridden by skewgate.dev/allow"]);
}

#[test]
fn a_check_that_lacks_a_related_object_names_the_field_that_changed() {
    let run = Case::new("no Cluster", kubermatic::md("1.34.11"), kubermatic::md("1.35.8"), "").check();
    assert_eq!(run.outline(), "note not-checked");
    assert_eq!(run.json()["findings"][0]["field"], "spec.template.spec.versions.kubelet");
}

#[test]
fn a_severity_applies_to_a_finding_whoever_raised_it() {
    let web = objects_in(&repo("examples/deployments")).remove(0);
    let topology = objects_in(&repo("examples/topology")).into_iter().find(|it| it["kind"] == "Topology").unwrap();
    let misspelt = with(md("v1.33.0"), json!({"kind": "Machinedeployment"}));
    for (code, command, input) in [
        ("kind-misspelt", "check -", misspelt.to_string()),
        ("duplicate-key", "check -", "apiVersion: v1\nkind: A\nkind: A\n".to_owned()),
        (
            "not-checked",
            "check -",
            with(kcp("v1.33.0"), json!({"apiVersion": "controlplane.cluster.x-k8s.io/v9"})).to_string(),
        ),
        ("defaults-skipped", "mutate -", with(web, json!({"spec": {"template": null}})).to_string()),
        ("topology-unused", "render -", topology.to_string()),
    ] {
        let raised = json!({"severities": {code: "error"}});
        under(json!({}), command, &input).ok().says(&[code]);
        under(raised.clone(), command, &input).exits(1).says(&[&format!("error: [{code}]"), "to override"]);
        under(with(raised, json!({"mode": "Warn"})), command, &input).ok().says(&[&format!("warning: [{code}]")]);
    }
    let raised = json!({"severities": {"kind-misspelt": "error"}});
    assert_verdicts([Case::new("as before", misspelt.clone(), misspelt, "warn kind-misspelt").under(raised)]);

    let folder = Folder::new();
    let warn = folder.write("warn.json", policy("a", json!({"mode": "Warn"})).to_string());
    let nameless = with(review(&queue("1.0"), None), json!({"request": {"kind": null, "object": 7}}));
    assert_eq!(Server::start(&["--policy", warn.to_str().unwrap()]).answer("/validate", nameless)["allowed"], true);
}
