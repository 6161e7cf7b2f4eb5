//! The Helm charts that install a system, and which of its versions each holds.

use std::collections::BTreeMap;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{AnySeries, Condition, ConditionPath, Parsed};
use crate::rules::{Range, Version};

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct ChartSpec {
    /// The chart's names.
    pub names: Vec<String>,
    /// Words, one of which has to be in the repository's URL or name.
    pub repositories: Vec<String>,
    /// Paths in the values whose tag wins over the chart's own version.
    pub tags: Vec<Parsed<ConditionPath>>,
    /// Conditions on the values, all of which have to hold.
    pub when: Vec<Condition>,
    /// Conditions on the values, none of which may hold.
    pub unless: Vec<Condition>,
    /// The first chart version of each series.
    #[schemars(with = "BTreeMap<String, String>")]
    pub versions: BTreeMap<Parsed<ChartVersion>, Parsed<AnySeries>>,
    /// The pre-releases that hold another series than their numbers say.
    #[schemars(with = "BTreeMap<String, String>")]
    pub pre_releases: BTreeMap<String, Parsed<AnySeries>>,
    /// The chart versions that versions or an offset covers. A later one holds at least the last of those series.
    pub known: Option<Parsed<Range>>,
    /// What to add to the chart's major.
    pub add_majors: i32,
    /// What to add to the chart's minor.
    pub add_minors: i32,
    /// The chart's version says nothing of the system's, so only a tag in its values is compared.
    pub has_own_numbers: bool,
}

impl ChartSpec {
    /// `repository` is a URL or a name.
    pub fn is_from(&self, repository: &str) -> bool {
        let is_in_it = |word: &String| repository.to_lowercase().contains(&word.to_lowercase());
        self.repositories.is_empty() || self.repositories.iter().any(is_in_it)
    }

    /// Whether the chart's version differs from the system's.
    pub fn is_mapped(&self) -> bool {
        self.has_own_numbers || !self.versions.is_empty() || self.add_majors != 0 || self.add_minors != 0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ChartVersion(pub [u32; 3]);

impl FromStr for ChartVersion {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let version = Version::parse(text).filter(|version| version.patch().is_some());
        version.map(|it| Self(it.numbers())).ok_or("write a chart's version as three numbers, such as \"12.0.0\"")
    }
}
