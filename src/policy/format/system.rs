//! A system that a policy describes: where its version is written, and which moves are legal.

use std::collections::BTreeMap;
use std::sync::Arc;

use k8s_openapi::jiff::civil::Date;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::clause::Migration;
use super::environment::Glob;
use super::rule::either;
use super::{
    AnySeries, BuiltInLadder, ChartSpec, ClauseSpec, Condition, ConditionPath, Data, Exemption, FitSpec, GuardRule,
    ImageSpec, KeptPart, Name, Parsed, Pattern, ResourceRef, RulePath,
};
use crate::object::{DAEMON_SET, DEPLOYMENT, FieldPath, Resource, STATEFUL_SET};
use crate::rules::Clauses;

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct SystemSpec {
    /// The name of its guard. It replaces a built-in system of that name, rules and all; see extend.
    pub name: Parsed<Name>,
    /// Its proper name, for messages.
    pub title: Option<String>,
    /// Its rule, in a sentence or two.
    pub summary: Option<String>,
    /// What is not checked.
    #[serde(default)]
    pub limits: Vec<String>,
    /// Where upstream states the rule.
    #[serde(default)]
    pub sources: Vec<String>,
    /// The day on which the sources were read.
    pub checked: Option<Parsed<Date>>,
    /// The series that exist, oldest first, in quotes. A floating tag such as 8 is the last one of that major.
    #[serde(default)]
    pub releases: Vec<Parsed<AnySeries>>,
    /// The newest series that is known. By default the last of releases.
    pub newest: Option<Parsed<AnySeries>>,
    /// From this major on, a series is one number. With 10, 16.4 and 16.3 are patches of the series 16.
    pub one_number_series_from: Option<u32>,
    /// Container images whose tag is its version.
    #[serde(default)]
    pub images: Vec<ImageSpec>,
    /// Helm charts that install it. The first that matches counts. Rancher's 106.2.0+up1.8.1 is read as 1.8.1.
    #[serde(default)]
    pub charts: Vec<Arc<ChartSpec>>,
    /// Fields of objects that hold its version.
    #[serde(default)]
    pub resources: Vec<FieldSpec>,
    /// Files that hold its version and are no objects.
    #[serde(default)]
    pub files: Vec<FileSpec>,
    /// Terraform's resources and modules that hold its version.
    #[serde(default)]
    pub terraform: Vec<super::TerraformSpec>,
    /// Its repositories on a code host, as in a kustomization's URL or after depName= in a Renovate comment.
    #[serde(default)]
    pub projects: Vec<String>,
    /// Build labels, such as k3s in v1.33.1+k3s1.
    #[serde(default)]
    pub builds: Vec<String>,
    /// Ansible's variables that hold its version.
    #[serde(default)]
    pub variables: Vec<String>,
    /// Other words by which a script may name it. They only lead to version-untraced.
    #[serde(default)]
    pub aliases: Vec<String>,
    /// The steps of a built-in guard, in place of upgrades and downgrades.
    pub ladder: Option<BuiltInLadder>,
    /// Limits on moves to a later version. A move has to keep each.
    #[serde(default)]
    pub upgrades: Vec<ClauseSpec>,
    /// Limits on moves to an earlier version.
    #[serde(default)]
    pub downgrades: Vec<ClauseSpec>,
    /// Parts of a tag that must not change.
    #[serde(default)]
    pub keeps: Vec<KeptPart>,
    /// Moves from another system that fail.
    #[serde(default)]
    pub migrations: Vec<Migration>,
    /// The rule is about files, and holds only where they last.
    pub data: Option<Data>,
    /// Commands that start its server.
    #[serde(default)]
    pub servers: Vec<String>,
    /// Commands that make a container a client, unless it starts a server too. One may be a server's subcommand.
    #[serde(default)]
    pub clients: Vec<String>,
    /// Where those limits do not hold.
    #[serde(default)]
    pub exemptions: Vec<Exemption>,
    /// Its version is that of Kubernetes.
    #[serde(default)]
    pub is_kubernetes: bool,
    /// Which of its versions go with which of another system.
    #[serde(default)]
    pub fits: Vec<FitSpec>,
    /// How to find it in a cluster, as the other side of a fit.
    pub workload: Option<WorkloadSpec>,
    /// The limits of the rule that it was compiled from.
    #[serde(skip)]
    pub rule: Option<Clauses>,
}

impl SystemSpec {
    /// Whether any move could be wrong by it.
    pub fn has_rule(&self) -> bool {
        let Self { ladder, upgrades, downgrades, keeps, migrations, fits, .. } = self;
        ladder.is_some() || upgrades.len() + downgrades.len() + keeps.len() + migrations.len() + fits.len() > 0
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WorkloadSpec {
    /// The kind of workload that runs one of its images.
    pub kind: WorkloadKind,
    /// That workload's own labels.
    pub labels: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
pub enum WorkloadKind {
    Deployment,
    StatefulSet,
    DaemonSet,
}

impl WorkloadKind {
    pub fn resource(self) -> Resource {
        match self {
            Self::Deployment => DEPLOYMENT,
            Self::StatefulSet => STATEFUL_SET,
            Self::DaemonSet => DAEMON_SET,
        }
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct FieldSpec {
    /// The kind of object.
    pub resource: ResourceRef,
    /// Conditions on the object, all of which have to hold.
    #[serde(default)]
    pub when: Vec<Condition>,
    /// Conditions on the object, none of which may hold.
    #[serde(default)]
    pub unless: Vec<Condition>,
    /// The path of the version, which may be an integer.
    pub version: Option<Parsed<RulePath>>,
    /// Or the path of an image.
    pub image: Option<Parsed<RulePath>>,
    /// The path of the version that runs.
    pub running: Option<Parsed<RulePath>>,
    /// Or the path of the image that runs.
    pub running_image: Option<Parsed<RulePath>>,
    /// The path of the series in whose format the data is held. A new series has to be one legal step from it.
    pub data_version: Option<Parsed<RulePath>>,
    /// The path of the versions of its pools of nodes, with one [*]. They are held against it in files.
    /// A pool that names no version has this one.
    pub pools: Option<Parsed<ConditionPath>>,
    /// Conditions on one pool. Where all hold, its nodes are upgraded in place, so it may skip no step.
    #[serde(default)]
    pub pools_in_place: Vec<Condition>,
    /// A regular expression whose first group is the version.
    pub pattern: Option<Parsed<Pattern>>,
    /// The field is a lower bound, which the system may pass by itself.
    #[serde(default)]
    pub is_minimum: bool,
    /// The kind is never sent to an API server.
    #[serde(default)]
    pub is_file: bool,
    /// It describes another cluster than the one that stores it.
    #[serde(default)]
    pub is_remote: bool,
}

impl FieldSpec {
    /// The path of the version, and whether an image stands there.
    pub fn version_path(&self) -> Option<(&FieldPath, bool)> {
        either(&self.version, &self.image)
    }

    pub fn running_path(&self) -> Option<(&FieldPath, bool)> {
        either(&self.running, &self.running_image)
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FileSpec {
    /// The file's name, or the end of its path.
    pub glob: Parsed<Glob>,
    /// The path of the version.
    pub version: Option<Parsed<ConditionPath>>,
    /// Or the path of an image.
    pub image: Option<Parsed<ConditionPath>>,
    /// Conditions on the document, all of which have to hold.
    #[serde(default)]
    pub when: Vec<Condition>,
    /// Conditions on the document, none of which may hold.
    #[serde(default)]
    pub unless: Vec<Condition>,
    /// Files beside it whose keys fill in ${VAR}.
    #[serde(default)]
    pub variables: Vec<String>,
}

impl GuardRule {
    /// `None` for a rule that is only about replicas.
    pub fn to_system(&self) -> Option<SystemSpec> {
        self.version_path()?;
        let Self { name, resource, when, version, image, running, running_image, .. } = self.clone();
        let mut system = SystemSpec::deserialize(json!({"name": name.as_str()})).ok()?;
        system.resources = vec![FieldSpec {
            resource,
            when,
            unless: Vec::new(),
            version,
            image,
            running,
            running_image,
            data_version: None,
            pools: None,
            pools_in_place: Vec::new(),
            pattern: None,
            is_minimum: false,
            is_file: false,
            is_remote: false,
        }];
        system.rule = Some(self.to_ladder());
        Some(system)
    }
}
