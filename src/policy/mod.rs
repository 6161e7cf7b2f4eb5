//! GatePolicies: reading one, and merging many into the settings that the engine runs with.

pub mod base;
mod claims;
pub mod files;
pub mod format;
pub mod loosening;
mod merge;
pub mod presets;
pub mod schema;
#[cfg(test)]
mod tests;
mod validate;

use std::sync::Arc;

use serde_json::Value;

pub use self::claims::{Claims, Conflict};
pub use self::merge::Settings;
use crate::finding::{Code, Finding};
use crate::object::{FieldPath, Node, Object, Type, view};
use crate::policy::format::{API_VERSION, PolicySpec, SystemSpec};
use crate::text::{brief, quoted};

/// A policy with no fault.
#[derive(Clone, Debug)]
pub struct Policy {
    pub name: String,
    spec: PolicySpec,
    /// The spec as it was written, which shows the keys that it sets.
    pub written: Value,
}

impl Policy {
    /// Files, the cluster and admission all read a policy with this, so what is accepted can be used.
    pub fn read(object: &Object) -> Result<Self, Vec<Finding>> {
        let strays = object.body_keys().filter(|key| key != "spec" && key != "status");
        let mut faults: Vec<_> =
            strays.map(|key| invalid(FieldPath::default().key(&key), "unknown field, expected `spec`")).collect();
        if object.version() != API_VERSION {
            faults.push(invalid("apiVersion", format!("this skewgate reads only skewgate.dev/{API_VERSION}")));
        }
        if object.name().is_none() {
            faults.push(invalid("metadata.name", "a policy needs a name"));
        }
        match Self::from_spec(object.name().unwrap_or_default(), object.at("spec")) {
            Ok(policy) if faults.is_empty() => Ok(policy),
            other => Err(faults.into_iter().chain(other.err().into_iter().flatten()).collect()),
        }
    }

    pub fn from_spec(name: &str, written: Node<'_>) -> Result<Self, Vec<Finding>> {
        let spec = match written.kind() {
            Type::Absent => PolicySpec::default(),
            Type::Mapping => view::parse(written)
                .map_err(|(path, cause)| vec![invalid(FieldPath::from("spec").join(&path), brief(&cause))])?,
            other => return Err(vec![invalid("spec", format!("is {other}; write a mapping here"))]),
        };
        let faults = validate::faults(&spec);
        if !faults.is_empty() {
            return Err(faults);
        }
        Ok(Self { name: name.to_owned(), spec, written: written.to_value().unwrap_or_default() })
    }

    pub fn systems(&self) -> &[Arc<SystemSpec>] {
        &self.spec.systems
    }

    /// Warnings about what is valid, but probably not meant.
    pub fn cautions(&self) -> impl Iterator<Item = Finding> {
        let systems = self.spec.systems.iter().enumerate();
        systems.filter(|(_, it)| !it.has_rule() && presets::has_guard(it.name.as_str())).map(|(index, system)| {
            let what = format!(
                "policy {} replaces the built-in system {} by one with no rule",
                quoted(&self.name),
                system.name
            );
            let message =
                format!("{what}, so every move passes; to add places and keep the rules, list them under spec.extend");
            Finding::warning(Code::SystemReplaced, FieldPath::from("spec.systems").index(index).key("name"), message)
        })
    }

    /// The names under which what it adds is registered: its own, its presets', and a guard that it extends.
    pub fn origins(&self) -> impl Iterator<Item = &str> {
        let extended = (!self.spec.parameters.cluster_api.control_planes.is_empty()).then_some("cluster-api");
        let presets = self.spec.presets.iter().flat_map(|name| presets::named(name)).map(|name| -> &str { name });
        let of_systems = self.spec.extend.iter().map(|extension| extension.system.as_str());
        [self.name.as_str()].into_iter().chain(presets).chain(extended).chain(of_systems)
    }
}

impl PartialEq for Policy {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.written) == (&other.name, &other.written)
    }
}

fn invalid(field: impl Into<FieldPath>, message: impl Into<String>) -> Finding {
    Finding::error(Code::PolicyInvalid, field, message).about_its_field()
}
