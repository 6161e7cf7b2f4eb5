//! The limits on a system's moves from one version to another.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{AnySeries, Name, Parsed, Pattern};
use crate::rules::{Clause, Limit, Range, Strength, Version};

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
pub enum BuiltInLadder {
    #[serde(rename = "CockroachDB")]
    CockroachDb,
    #[serde(rename = "ArangoDB")]
    ArangoDb,
}

/// One limit on moves.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ClauseSpec {
    /// Only for moves from this range, such as ">=1.2, <2.0".
    pub from: Option<Parsed<Range>>,
    /// Only for moves to this range.
    pub to: Option<Parsed<Range>>,
    /// How many minors a move may go. The next major's .0 counts as one.
    pub max_minors: Option<u32>,
    /// How many majors a move may go.
    pub max_majors: Option<u32>,
    /// How many places along releases a move may go.
    pub max_steps: Option<u32>,
    /// Series that cannot be passed over.
    pub stops: Option<Vec<Parsed<AnySeries>>>,
    /// Minors that cannot be passed over, in any major.
    pub stop_minors: Option<Vec<u32>>,
    /// The range that a move has to start from, unless it starts in the range of to.
    pub needs: Option<Parsed<Range>>,
    /// No such move, not even by a patch.
    #[serde(default)]
    pub never: bool,
    pub strength: Strength,
    /// What to do instead, in words.
    pub way: Option<String>,
}

impl ClauseSpec {
    /// `None` unless it has exactly one limit.
    pub fn to_clause(&self) -> Option<Clause> {
        let range = |range: &Option<Parsed<Range>>| range.as_deref().cloned();
        let limits = [
            self.max_minors.map(|minors| Limit::Minors { minors, majors: 1 }),
            self.max_majors.map(Limit::Majors),
            self.max_steps.map(Limit::Places),
            self.stops.as_ref().map(|stops| Limit::Stops(stops.iter().map(|stop| stop.0.0).collect())),
            self.stop_minors.clone().map(Limit::StopMinors),
            range(&self.needs).map(Limit::Needs),
            self.never.then_some(Limit::Never),
        ];
        let [limit] = Vec::from_iter(limits.into_iter().flatten()).try_into().ok()?;
        let (from, to) = (range(&self.from), range(&self.to));
        Some(Clause { from, to, limit, strength: self.strength, way: self.way.clone() })
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct KeptPart {
    /// A regular expression that matches the part.
    pub pattern: Parsed<Pattern>,
    /// The part's value in a tag that does not match. Without it, such a tag is not compared.
    pub otherwise: Option<String>,
    /// The versions that exist only with the part. An audit does not offer them to a tag without it.
    pub always_in: Option<Parsed<Range>>,
    /// It matters only when the series changes too.
    #[serde(default)]
    pub across_series: bool,
    pub strength: Strength,
    /// What to do instead, in words.
    pub way: Option<String>,
}

impl KeptPart {
    pub fn has_to_be_added(&self, tag: &str, to: &Version) -> bool {
        self.always_in.as_ref().is_some_and(|range| range.contains(to.numbers())) && !self.pattern.is_match(tag)
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Migration {
    /// The system that the move starts from.
    pub system: Parsed<Name>,
    /// That system's versions. By default, all.
    pub from: Option<Parsed<Range>>,
    /// This system's versions. By default, all.
    pub to: Option<Parsed<Range>>,
    pub strength: Strength,
    /// What to do instead, in words.
    pub way: Option<String>,
}
