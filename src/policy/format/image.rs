//! Container images whose tag holds a version.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{AnySeries, Parsed, Pattern, Repository};
use crate::rules::is_repository;

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ImageSpec {
    /// Without a registry, such as bitnami/postgresql. Any registry or mirror matches, and * stands for one segment.
    pub repositories: Vec<Parsed<Repository>>,
    /// A regular expression whose first group is the version in a tag. Groups named minor and patch are joined to it.
    /// By default the tag starts with the version.
    pub pattern: Option<Parsed<Pattern>>,
    /// Or the series that these repositories hold, whatever their tags say.
    pub series: Option<Parsed<AnySeries>>,
}

impl ImageSpec {
    pub fn lists(&self, repository: &str) -> bool {
        self.repositories.iter().any(|known| is_repository(repository, known.as_str()))
    }
}
