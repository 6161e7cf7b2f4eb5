//! The form of `releases/data.json`, which `scripts/releases` writes and the binary holds.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

/// In the place of a date: support has ended, and the source does not say when.
pub const ENDED: &str = "ended";
/// In the place of a date: support lasts, and its end is not set.
pub const OPEN: &str = "open";

#[derive(Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Data {
    pub date: String,
    pub credit: String,
    /// By the name of a system or a built-in guard.
    pub systems: BTreeMap<String, Releases>,
    /// By the name of a product at endoflife.date.
    pub support: BTreeMap<String, Schedule>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Releases {
    /// The product whose dates hold for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub support: Option<String>,
    /// The newest release of each series, oldest first, with spaces between them.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub versions: String,
    /// The repositories in which each of those is a tag.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub images: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub charts: Vec<Chart>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Chart {
    pub name: String,
    pub repository: String,
    /// The newest of each of the chart's own minors, in the same form.
    pub versions: String,
}

/// Dates by the numbers that a version starts with.
#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Schedule {
    pub ends: IndexMap<String, String>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub extended: IndexMap<String, String>,
}
