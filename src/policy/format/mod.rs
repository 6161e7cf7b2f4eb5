//! The `GatePolicy` format. The comments on these types are the descriptions in its schema.
//!
//! Users store these documents: add optional fields, and never change or remove one.

mod chart;
mod clause;
mod condition;
mod data;
mod defaults;
mod environment;
mod exemption;
mod extension;
mod fit;
mod image;
mod parameters;
mod rule;
mod system;
mod terraform;
mod values;

use std::collections::BTreeMap;
use std::sync::Arc;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelectorRequirement;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::{self, Deserializer, IntoDeserializer};

pub use self::chart::{ChartSpec, ChartVersion};
pub use self::clause::{BuiltInLadder, ClauseSpec, KeptPart};
pub use self::condition::Condition;
pub use self::data::{Data, RefusedMount};
pub use self::defaults::DeploymentParameters;
pub use self::environment::EnvironmentSpec;
pub use self::exemption::{Exemption, Moves, Upgraders};
pub use self::extension::Extension;
pub use self::fit::{FitSpec, KUBERNETES, Row};
pub use self::image::ImageSpec;
pub use self::parameters::{ClusterApiParameters, KubermaticParameters, Parameters, ShutdownParameters};
pub use self::rule::{GuardRule, ReplicaRules, ResourceRef, ResourceScope};
pub use self::system::{FieldSpec, FileSpec, SystemSpec, WorkloadSpec};
pub use self::terraform::TerraformSpec;
pub use self::values::{
    AnySeries, ConditionPath, Expiry, Name, ObjectSelector, Parsed, Pattern, Repository, RulePath, VolatilePath,
};
use crate::finding::{Code, Severity};
use crate::object::{Json, Resource};

pub const GATE_POLICY: Resource = Resource::new("skewgate.dev", "GatePolicy", "gatepolicies");
pub const TOPOLOGY: Resource = Resource::new("skewgate.dev", "Topology", "topologies");
/// Only ever a file.
pub const TEST_SUITE: Resource = Resource::new("skewgate.dev", "TestSuite", "testsuites");
pub const API_VERSION: &str = "v1alpha1";

/// The guard of GatePolicies themselves, which no policy can configure.
pub const POLICY_GUARD: &str = "policy";
/// The guards and mutators that a policy can configure without declaring them.
pub const BUILT_IN: [&str; 9] = [
    "polardbx",
    "cockroachdb",
    "arangodb",
    "cluster-api",
    "kubermatic",
    "kubernetes",
    "topology",
    "shutdown",
    "deployments",
];

pub type Severities = BTreeMap<Parsed<Code>, Severity>;

/// Settings for skewgate's guards, exceptions to them, and guards of your own.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct PolicySpec {
    /// Built-in systems to enforce, by name, or all. The others only warn.
    pub presets: Vec<String>,
    /// The mode of every guard that has none of its own. By default Enforce.
    #[serde(deserialize_with = "mode")]
    #[schemars(with = "Mode")]
    pub mode: Option<Mode>,
    /// Settings by guard: a built-in one, a preset, or a rule or system of this policy.
    pub guards: BTreeMap<String, GuardSettings>,
    /// Parameters of the built-in guards.
    pub parameters: Parameters,
    /// The severity of a finding code, for every guard.
    #[schemars(with = "BTreeMap<String, Severity>")]
    pub severities: Severities,
    /// Makes every guard ignore the skewgate.dev/allow annotation.
    pub forbid_overrides: Option<bool>,
    /// Errors to let through for a time.
    pub exceptions: Vec<Exception>,
    /// Guards for other resources.
    pub rules: Vec<GuardRule>,
    /// Software whose versions are judged wherever they are written.
    pub systems: Vec<Arc<SystemSpec>>,
    /// More places in which a built-in system's version is written. Its rules stay.
    pub extend: Vec<Extension>,
    /// Which files each cluster gets, where skewgate does not find that by itself. Only the CLI reads this.
    pub environments: Vec<EnvironmentSpec>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct GuardSettings {
    #[serde(deserialize_with = "mode")]
    #[schemars(with = "Mode")]
    pub mode: Option<Mode>,
    pub scope: Scope,
    /// The severity of a finding code, for this guard.
    #[schemars(with = "BTreeMap<String, Severity>")]
    pub severities: Severities,
    /// Makes this guard ignore the skewgate.dev/allow annotation.
    pub forbid_overrides: Option<bool>,
    /// A built-in system that nobody has named, and that therefore only warns.
    #[serde(skip)]
    pub is_advisory: bool,
}

impl GuardSettings {
    pub fn mode(&self) -> Mode {
        self.mode.unwrap_or_default()
    }
}

/// Enforce denies. Warn turns errors into warnings. Audit only logs and counts. Off does nothing.
/// Write "Off" in quotes, since YAML reads the bare word as false.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Deserialize, JsonSchema)]
pub enum Mode {
    // From the strictest to the loosest.
    #[default]
    Enforce,
    Warn,
    Audit,
    Off,
}

fn mode<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Mode>, D::Error> {
    let advice = "write Enforce, Warn, Audit or \"Off\" in quotes, since YAML reads a bare Off as false";
    let written = Json::deserialize(deserializer)?;
    Mode::deserialize(written.as_str().ok_or_else(|| de::Error::custom(advice))?.into_deserializer()).map(Some)
}

/// The objects that the guard looks at. By default, all.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Scope {
    /// Only these namespaces.
    pub namespaces: Vec<Parsed<Name>>,
    /// Not these namespaces.
    pub exclude_namespaces: Vec<Parsed<Name>>,
    /// Only objects with these labels, before or after the write.
    pub selector: Option<ObjectSelector>,
}

impl Scope {
    pub fn requirements(&self) -> &[LabelSelectorRequirement] {
        self.selector.as_ref().map_or(&[], |selector| &selector.requirements)
    }

    pub fn has_namespace(&self, namespace: &str) -> bool {
        let is_among = |names: &[Parsed<Name>]| names.iter().any(|name| name.as_str() == namespace);
        (self.namespaces.is_empty() || is_among(&self.namespaces)) && !is_among(&self.exclude_namespaces)
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Exception {
    /// The finding codes to let through.
    pub codes: Vec<Parsed<Code>>,
    /// Only objects of this kind.
    pub kind: Option<String>,
    /// Only objects in this namespace.
    pub namespace: Option<String>,
    /// Only objects of this name.
    pub name: Option<String>,
    /// Shown and logged with each use.
    pub reason: String,
    /// The last day, in UTC (2027-01-31), or an RFC 3339 time.
    pub expires: Parsed<Expiry>,
}
