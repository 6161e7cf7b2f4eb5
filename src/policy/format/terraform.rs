//! Where a system's version stands in Terraform.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Condition, ConditionPath, Moves, Parsed, Pattern};
use crate::object::FieldPath;

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct TerraformSpec {
    /// Types of resources, such as aws_eks_cluster. That of a data source starts with "data.".
    pub resources: Vec<String>,
    /// Or the sources of modules that are not in the repository, such as terraform-aws-modules/eks/aws.
    /// A registry's name also matches the module's repository on GitHub.
    pub modules: Vec<String>,
    /// The path of the version. A nested block is a list, and one [*] stands for every item or member.
    /// The path may go on into a string of YAML.
    pub version: Option<Parsed<ConditionPath>>,
    /// Or the path of an image.
    pub image: Option<Parsed<ConditionPath>>,
    /// A regular expression whose first group is the version.
    pub pattern: Option<Parsed<Pattern>>,
    /// Conditions on the arguments, all of which have to hold.
    pub when: Vec<Condition>,
    /// Conditions on the arguments, none of which may hold.
    pub unless: Vec<Condition>,
    /// The argument that names it, if another name makes another installation.
    pub name: Option<String>,
    /// The attribute that has the version that runs, in a plan.
    pub running: Option<String>,
    /// The version is a lower bound, which the system may pass by itself.
    pub is_minimum: bool,
    /// It is the version of a pool of nodes, which is held against its control plane and may skip steps.
    pub is_pool: bool,
    /// For a pool that is a resource of its own, the argument that has its cluster's name or id.
    pub cluster: Option<String>,
    /// The paths of booleans, one of which has to be true for a move to a later series.
    pub upgrade_switches: Vec<Parsed<ConditionPath>>,
    /// The provider destroys the resource for a refused move in this direction: Up, Down or Any.
    pub replaces: Option<Moves>,
    /// Nothing refuses a bad move at apply. Otherwise such a move only warns, unless a plan shows it.
    pub is_carried_out: bool,
}

impl TerraformSpec {
    /// The path of the version, and whether an image stands there.
    pub fn version_path(&self) -> Option<(&FieldPath, bool)> {
        self.version.as_ref().map(|it| (&it.0.0, false)).or(self.image.as_ref().map(|it| (&it.0.0, true)))
    }

    /// The arguments and attributes that it reads.
    pub fn arguments(&self) -> impl Iterator<Item = &str> {
        let conditions = self.when.iter().chain(&self.unless).map(|condition| &condition.path);
        let paths = self.version.iter().chain(&self.image).chain(&self.upgrade_switches).chain(conditions);
        let names = [&self.name, &self.running, &self.cluster].into_iter().flatten().map(String::as_str);
        paths.filter_map(|path| path.first()?.as_key()).chain(names)
    }
}
