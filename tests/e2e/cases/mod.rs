//! Tables of writes and their verdicts. Each case is checked offline here, and `cluster::parity`
//! sends the same cases to a real API server.
//!
//! A case named by a number is a vector worked out from the operator's own code.

pub mod arangodb;
pub mod carriers;
pub mod cluster_api;
pub mod cluster_api_providers;
mod cluster_api_topology;
pub mod cockroachdb;
pub mod edges;
pub mod kubermatic;
mod kubernetes;
pub mod polardbx;
mod preconditions;
mod servers;
mod statuses;
pub mod topology;

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Folder, Run, files_in, list, objects_in, with};

#[derive(Clone)]
pub struct Case {
    pub name: String,
    /// The other objects in the cluster.
    pub context: Vec<Value>,
    pub old: Option<Value>,
    pub new: Value,
    /// As [`Run::outline`] writes it.
    pub expected: String,
    /// The operator's own CRD would refuse one of these objects before any webhook is called.
    pub breaks_schema: bool,
    /// More arguments for `check`.
    pub flags: String,
    /// The spec of a policy to run with.
    pub policy: Option<Value>,
}

impl Case {
    pub fn new(name: impl ToString, old: impl Into<Option<Value>>, new: Value, expected: &str) -> Self {
        Self {
            name: name.to_string(),
            context: Vec::new(),
            old: old.into(),
            new,
            expected: expected.into(),
            breaks_schema: false,
            flags: String::new(),
            policy: None,
        }
    }

    pub fn among(mut self, context: impl IntoIterator<Item = Value>) -> Self {
        self.context.extend(context);
        self
    }

    pub fn flags(self, flags: impl Into<String>) -> Self {
        Self { flags: flags.into(), ..self }
    }

    pub fn under(self, policy: Value) -> Self {
        Self { policy: Some(policy), ..self }
    }

    pub fn schemaless(self) -> Self {
        Self { breaks_schema: true, ..self }
    }

    pub fn map(self, convert: impl Fn(Value) -> Value) -> Self {
        Self {
            context: self.context.into_iter().map(&convert).collect(),
            old: self.old.map(&convert),
            new: convert(self.new),
            ..self
        }
    }

    /// `skewgate check -o json`
    pub fn check(&self) -> Run {
        let folder = Folder::new();
        folder.write("old.json", list(self.old.as_slice()));
        folder.write("context.json", list(&self.context));
        let policy = self.policy.clone().map(|spec| {
            format!("--policy {}", folder.write("policy.json", policy("test", spec).to_string()).display())
        });
        let args = format!(
            "check - --old old.json --context context.json -o json {} {}",
            self.flags,
            policy.unwrap_or_default()
        );
        folder.pipe(&args, &self.new.to_string())
    }
}

pub fn assert_verdicts(cases: impl IntoIterator<Item = Case>) {
    let mismatch = |case: Case| {
        let run = case.check();
        let is_right = run.outline() == case.expected && run.code == i32::from(case.expected.contains("deny"));
        (!is_right).then(|| {
            format!("{}: expected {:?}, got {:?} and exit {}", case.name, case.expected, run.outline(), run.code)
        })
    };
    let mismatches: Vec<_> = cases.into_iter().filter_map(mismatch).collect();
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}

pub fn allowing(object: Value, allow: &str) -> Value {
    with(object, json!({"metadata": {"annotations": {"skewgate.dev/allow": allow}}}))
}

pub fn policy(name: &str, spec: Value) -> Value {
    json!({"apiVersion": "skewgate.dev/v1alpha1", "kind": "GatePolicy", "metadata": {"name": name}, "spec": spec})
}

pub fn all_cases() -> impl Iterator<Item = Case> {
    [
        polardbx::cases(),
        cluster_api::cases(),
        cockroachdb::cases(),
        arangodb::cases(),
        kubermatic::cases(),
        topology::cases(),
    ]
    .into_iter()
    .flatten()
}

/// The cases of the suites in a folder that give whole objects, each under its presets. Their verdicts
/// are the suites' to check.
pub fn preset_cases(folder: &Path) -> Vec<Case> {
    let suites = files_in(folder).into_iter().flat_map(|file| objects_in(&file));
    let of_suite = |suite: Value| {
        let case = |it: &Value| {
            let new = it.get("new").cloned().unwrap_or_else(|| with(it["old"].clone(), it["patch"].clone()));
            let expected =
                if it["expect"].get("errors").or(it["expect"].get("warnings")).is_some() { "found" } else { "" };
            Case::new(&it["name"], it.get("old").cloned(), new, expected)
                .under(json!({"presets": suite["spec"]["presets"]}))
        };
        let cases = suite["spec"]["cases"].as_array().unwrap().iter().map(case);
        Vec::from_iter(cases.filter(|case| case.new["metadata"]["name"].is_string()))
    };
    suites.flat_map(of_suite).collect()
}
