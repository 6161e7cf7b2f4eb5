use serde_json::json;

use super::*;
use crate::finding::Severity;
use crate::policy::format::{Mode, Parsed};
use crate::testing::{mistyped, object, objects, with};

fn read(name: &str, spec: Value) -> Result<Policy, Vec<Finding>> {
    Policy::read(&object(
        &json!({"apiVersion": "skewgate.dev/v1alpha1", "kind": "GatePolicy", "metadata": {"name": name}, "spec": spec}),
    ))
}

fn rule(patch: Value) -> Value {
    let rule = json!({"name": "queues", "resource": {"group": "example.com", "kind": "Queue", "plural": "queues"}, "version": "spec.version"});
    json!({"rules": [with(rule, patch)]})
}

#[test]
fn every_preset_is_a_sound_policy_with_a_guard_of_its_name() {
    for (name, preset) in presets::names().zip(presets::all().unwrap()) {
        assert_eq!(preset.name, name);
        assert!(presets::has_guard(name), "{name}");
    }
}

#[test]
#[rustfmt::skip]
fn a_fault_is_reported_at_its_own_field() {
    let exception = |patch| json!({"exceptions": [with(json!({"codes": ["version-skip"], "reason": "r", "expires": "2030-01-01"}), patch)]});
    let scope = |scope| json!({"guards": {"polardbx": {"scope": scope}}});
    for (spec, field, says) in [
        (json!({"guard": {}}), "spec.guard", "unknown field `guard`"),
        (json!({"guards": {"polardb": {}}}), "spec.guards.polardb", "no guard is named"),
        (json!({"guards": {"polardbx": {"mod": "Warn"}}}), "spec.guards.polardbx.mod", "unknown field `mod`"),
        (json!({"guards": {"polardbx": {"mode": "warn"}}}), "spec.guards.polardbx.mode", "expected one of `Enforce`"),
        (json!({"guards": {"polardbx": {"mode": false}}}), "spec.guards.polardbx.mode", "\"Off\" in quotes"),
        (json!({"severities": {"version-skipp": "warning"}}), "spec.severities.version-skipp", "no finding has the code"),
        (json!({"presets": ["longhorn", "calicko"]}), "spec.presets[1]", "no preset is named"),
        (json!({"parameters": {"kubermatic": {"maxLag": 0}}}), "spec.parameters.kubermatic.maxLag", "nonzero"),
        (scope(json!({"namespaces": ["Prod"]})), "spec.guards.polardbx.scope.namespaces[0]", "is not a name"),
        (scope(json!({"selector": {"matchLabel": {}}})), "spec.guards.polardbx.scope.selector.matchLabel", "unknown field"),
        (scope(json!({"selector": {"matchLabels": {"a b": "c"}}})), "spec.guards.polardbx.scope.selector", "not a label key"),
        (scope(json!({"selector": {"matchExpressions": [{"key": "a", "operator": "In"}]}})), "spec.guards.polardbx.scope.selector", "with values"),
        (exception(json!({"expires": null})), "spec.exceptions[0]", "missing field `expires`"),
        (exception(json!({"expires": "soon"})), "spec.exceptions[0].expires", "is not a date"),
        (exception(json!({"reason": " "})), "spec.exceptions[0].reason", "say why"),
        (rule(json!({"name": "cockroachdb"})), "spec.rules[0].name", "built-in guard"),
        (rule(json!({"version": ".spec.version"})), "spec.rules[0].version", "is not a path"),
        (rule(json!({"version": null})), "spec.rules[0].version", "say where the version is"),
        (rule(json!({"image": "spec.image"})), "spec.rules[0].image", "not both"),
        (rule(json!({"resource": {"group": null, "kind": "Secret"}})), "spec.rules[0].resource.kind", "Secrets cannot be guarded"),
        (rule(json!({"resource": {"plural": "*"}})), "spec.rules[0].resource.plural", "is not a name"),
        (rule(json!({"when": [{"path": "spec.a"}]})), "spec.rules[0].when[0]", "give equals"),
        (rule(json!({"ladder": {"series": [6.1]}})), "spec.rules[0].ladder.series[0]", "in quotes"),
        (rule(json!({"ladder": {"series": ["2.0", "1.0"]}})), "spec.rules[0].ladder.series[1]", "oldest first"),
        (rule(json!({"ladder": {"series": ["1.0"], "stops": ["1.5"]}})), "spec.rules[0].ladder.stops[0]", "not among the series"),
        (rule(json!({"ladder": {"floors": [{"from": "2.0", "to": "1.0"}]}})), "spec.rules[0].ladder.floors[0]", "below"),
        (rule(json!({"replicas": [{"rules": "spec.a[0]", "total": "spec.b"}]})), "spec.rules[0].replicas[0].rules", "joined by dots"),
    ] {
        let faults = read("a", spec.clone()).unwrap_err();
        let line = faults[0].to_string();
        assert!(faults.len() == 1 && line.starts_with(&format!("[policy-invalid] {field}: ")) && line.contains(says), "{spec}: {line}");
    }
}

#[test]
fn the_last_policy_by_name_wins_key_by_key() {
    let selector = |key: &str| json!({"selector": {"matchLabels": {key: "x"}}});
    let a = json!({"guards": {"polardbx": {"mode": "Off", "forbidOverrides": true, "scope": selector("a")}}, "severities": {"rule-ignored": "note"}});
    let b = json!({"guards": {"polardbx": {"mode": "Warn", "forbidOverrides": true, "scope": selector("b"), "severities": {"rule-ignored": "error"}}}});
    let policies =
        [read("b", with(b, rule(json!({})))).unwrap(), read("a", with(a, rule(json!({"version": "spec.v"})))).unwrap()];
    let settings = Settings::merge(&policies, &[]).unwrap();

    let polardbx = settings.of_guard("polardbx");
    assert_eq!((polardbx.mode(), polardbx.forbid_overrides), (Mode::Warn, Some(true)));
    assert!(polardbx.scope.selector.unwrap().matches(&[("b".into(), "x".into())].into()));
    assert_eq!(
        [&polardbx.severities, &settings.of_guard("arangodb").severities].map(|all| all[&Parsed(Code::RuleIgnored)]),
        [Severity::Error, Severity::Note]
    );
    assert_eq!(settings.rules["queues"][0].version.as_ref().unwrap().to_string(), "spec.version");

    let keys: Vec<_> = settings.conflicts.iter().map(|conflict| conflict.key.to_string()).collect();
    assert_eq!(keys, ["guards.polardbx.mode", "guards.polardbx.scope.selector", "rules.queues"]);
    assert!(settings.conflicts.iter().all(|conflict| (&*conflict.loser, &*conflict.winner) == ("a", "b")));
}

#[test]
fn a_policy_changes_a_preset_without_a_conflict() {
    let policy =
        read("a", json!({"presets": ["percona-mongodb"], "guards": {"percona-mongodb-operator": {"mode": "Enforce"}}}))
            .unwrap();
    let settings = Settings::merge([&policy], &[]).unwrap();
    assert_eq!((settings.of_guard("percona-mongodb-operator").mode(), settings.conflicts), (Mode::Enforce, vec![]));
}

#[test]
fn whatever_is_accepted_can_be_merged_and_run() {
    let examples =
        [include_str!("../../examples/policies/settings.yaml"), include_str!("../../examples/policies/own-crd.yaml")];
    for example in examples.map(|text| objects(text)[0].at("spec").to_value().unwrap()) {
        let sound = read("sound", example.clone()).unwrap();
        for odd in mistyped(&example).into_iter().filter_map(|spec| read("odd", spec).ok()) {
            let settings =
                Settings::merge([&sound, &odd], &[]).unwrap_or_else(|error| panic!("{error}: {}", odd.written));
            assert!(crate::judge::Engine::new(settings).bindings().count() > 10);
        }
    }
}
