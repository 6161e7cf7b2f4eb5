//! Helpers for unit tests.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;

use crate::engine::Engine;
use crate::manifest::{Loaded, Manifest, Source};
use crate::model::{Finding, Object, Severity};

/// The same cases on every run.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(0x5eed), failure_persistence: None, ..ProptestConfig::default() }
}

/// Any valid share.
pub fn share_text() -> impl Strategy<Value = String> {
    prop_oneof![
        (0..6u32).prop_map(|count| count.to_string()),
        "[1-6]?[0-9]%\\+?",
        (0..4u32, 1..9u32).prop_map(|(parts, more)| format!("{parts}/{}", parts + more)),
    ]
}

pub fn manifests_in(path: &str, text: &str) -> Vec<Manifest> {
    let mut loaded = Loaded::default();
    loaded
        .add(Source::new(path.into(), None, text.as_bytes()), None)
        .unwrap_or_else(|error| panic!("{}:\n{text}", error.message));
    loaded.manifests
}

pub fn objects(text: &str) -> Vec<Arc<Object>> {
    manifests_in("test.yaml", text).into_iter().map(|manifest| manifest.object).collect()
}

pub fn object(value: &Value) -> Object {
    serde_json::from_str(&value.to_string()).unwrap()
}

pub fn manifests(values: &[Value]) -> Vec<Manifest> {
    manifests_in("test.json", &values.iter().map(Value::to_string).collect::<String>())
}

/// The findings on all of `new`, as `skewgate check` gives them.
pub fn check(new: &[Value], old: &[Value], context: &[Value]) -> Vec<Finding> {
    let verdicts = crate::offline::judge(&Engine::new(), &manifests(new), &manifests(old), &manifests(context));
    verdicts.into_iter().flat_map(|verdict| verdict.findings).collect()
}

/// `deny code, warn code, note code`: a verdict short enough for a table.
pub fn outline(findings: &[Finding]) -> String {
    let word = |finding: &Finding| match finding.severity {
        Severity::Error => "deny",
        Severity::Warning => "warn",
        Severity::Note => "note",
    };
    findings.iter().map(|finding| format!("{} {}", word(finding), finding.code)).collect::<Vec<_>>().join(", ")
}

/// The object with a JSON merge patch applied.
pub fn with(mut object: Value, patch: Value) -> Value {
    json_patch::merge(&mut object, &patch);
    object
}

/// Copies of `value`, each with one of its parts replaced by a value of another type.
pub fn mistyped(value: &Value) -> Vec<Value> {
    let strangers = serde_json::json!([null, true, -1, 1.5, 1e30, "", "x\n", [], [[1]], {}, {"a": {}}]);
    let mut copies = strangers.as_array().unwrap().clone();
    let mut vary = |child: &Value, put: &dyn Fn(&mut Value, Value)| {
        for stranger in mistyped(child) {
            let mut copy = value.clone();
            put(&mut copy, stranger);
            copies.push(copy);
        }
    };
    match value {
        Value::Object(members) => members.iter().for_each(|(key, child)| vary(child, &|copy, new| copy[key] = new)),
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(at, child)| vary(child, &|copy, new| copy[at] = new))
        }
        _ => {}
    }
    copies
}
