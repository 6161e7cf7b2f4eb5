//! Container images whose tag holds a version.

use regex_lite::Regex;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{AnySeries, Parsed, Repository};
use crate::rules::is_repository;

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ImageSpec {
    /// Without a registry, such as bitnami/postgresql.
    pub repositories: Vec<Parsed<Repository>>,
    /// A regular expression whose first group is the version in a tag.
    pub pattern: Option<Parsed<Regex>>,
    /// Or the series that these repositories hold, whatever their tags say.
    pub series: Option<Parsed<AnySeries>>,
}

impl ImageSpec {
    pub fn lists(&self, repository: &str) -> bool {
        self.repositories.iter().any(|known| is_repository(repository, known.as_str()))
    }
}
