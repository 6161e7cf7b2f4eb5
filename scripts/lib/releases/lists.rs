//! Lists of the versions that exist.

use std::collections::BTreeMap;

use anyhow::{Context, bail, ensure};
use itertools::Itertools;
use regex_lite::Regex;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::copies::Copies;

const PLAIN_VERSION: &str = r"^v?(\d+(?:\.\d+){1,3})$";

/// One of the first four is set.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct List {
    product: Option<String>,
    tags: Option<String>,
    index: Option<String>,
    history: Option<String>,
    file: Option<String>,
    pattern: Option<String>,
}

#[derive(Deserialize)]
struct Product {
    versions: BTreeMap<String, IgnoredAny>,
}

#[derive(Deserialize)]
struct HelmIndex {
    entries: BTreeMap<String, Vec<IndexEntry>>,
}

#[derive(Deserialize)]
struct IndexEntry {
    version: String,
}

impl List {
    /// The newest of each minor, oldest first. A version of two numbers stands for its major.
    pub fn newest(&self, chart: &str, copies: &Copies) -> anyhow::Result<String> {
        let (pattern, names) =
            (Regex::new(self.pattern.as_deref().unwrap_or(PLAIN_VERSION))?, self.names(chart, copies)?);
        let versions = names.iter().filter_map(|name| Some(pattern.captures(name)?.get(1)?.as_str()));
        let numbers_of = |version: &str| {
            version.split(|c: char| !c.is_ascii_digit()).filter_map(|it| it.parse::<u64>().ok()).collect_vec()
        };
        let sorted = versions.map(|version| (numbers_of(version), version)).sorted();
        let by_series = BTreeMap::from_iter(sorted.map(|(mut numbers, version)| {
            numbers.truncate(if numbers.len() == 2 { 1 } else { 2 });
            (numbers, version)
        }));
        ensure!(!by_series.is_empty(), "none of the {} names in a list matches {pattern}", names.len());
        Ok(by_series.into_values().sorted_by_key(|version| numbers_of(version)).join(" "))
    }

    fn names(&self, chart: &str, copies: &Copies) -> anyhow::Result<Vec<String>> {
        let file = || self.file.as_deref().context("an index and a history need a file");
        Ok(match (&self.product, &self.tags, &self.index, &self.history) {
            (Some(product), None, None, None) => {
                let text =
                    copies.git("endoflife-date/release-data", &["show", &format!("HEAD:releases/{product}.json")])?;
                serde_json::from_str::<Product>(&text)?.versions.into_keys().collect()
            }
            (None, Some(repository), None, None) => {
                copies.git(repository, &["tag"])?.lines().map(str::to_owned).collect()
            }
            (None, None, Some(repository), None) => {
                // An index is far larger than the default budget allows.
                let options = serde_saphyr::options! { budget: None };
                let text = copies.git(repository, &["show", file()?])?;
                let mut index: HelmIndex = serde_saphyr::from_str_with_options(&text, options)?;
                let entries = index.entries.remove(chart).with_context(|| format!("its index has no chart {chart}"))?;
                entries.into_iter().map(|entry| entry.version).collect()
            }
            (None, None, None, Some(repository)) => {
                let log = copies.git(repository, &["log", "--patch", "--format=", "HEAD", "--", file()?])?;
                let added = log.lines().filter_map(|line| line.strip_prefix("+version:")?.split_whitespace().next());
                added.map(|version| version.trim_matches(['"', '\'']).to_owned()).collect()
            }
            _ => bail!("a list has exactly one of product, tags, index and history"),
        })
    }
}
