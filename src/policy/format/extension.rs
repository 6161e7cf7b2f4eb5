//! More places for a system that is described elsewhere.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{ChartSpec, FieldSpec, FileSpec, ImageSpec, Name, Parsed, SystemSpec};

/// Each list is added after the system's own. Its rules stay as they are.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Extension {
    /// A built-in system, or one of this policy.
    pub system: Parsed<Name>,
    /// Container images whose tag is its version.
    #[serde(default)]
    pub images: Vec<ImageSpec>,
    /// Helm charts that install it.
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
    /// Its repositories on a code host.
    #[serde(default)]
    pub projects: Vec<String>,
    /// Ansible's variables that hold its version.
    #[serde(default)]
    pub variables: Vec<String>,
    /// Other words by which a script may name it.
    #[serde(default)]
    pub aliases: Vec<String>,
}

impl Extension {
    pub fn is_empty(&self) -> bool {
        let Self { images, charts, resources, files, terraform, projects, variables, aliases, .. } = self;
        images.len()
            + charts.len()
            + resources.len()
            + files.len()
            + terraform.len()
            + projects.len()
            + variables.len()
            + aliases.len()
            == 0
    }

    pub fn add_to(&self, system: &mut SystemSpec) {
        system.images.extend_from_slice(&self.images);
        system.charts.extend_from_slice(&self.charts);
        system.resources.extend_from_slice(&self.resources);
        system.files.extend_from_slice(&self.files);
        system.terraform.extend_from_slice(&self.terraform);
        system.projects.extend_from_slice(&self.projects);
        system.variables.extend_from_slice(&self.variables);
        system.aliases.extend_from_slice(&self.aliases);
    }
}
