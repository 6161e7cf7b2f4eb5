//! Where a system's rule, or one of its tables, does not hold.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Condition, ImageSpec, Parsed};
use crate::rules::{Range, Version};

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Exemption {
    /// Shown in the note that an exempt move gets.
    pub reason: String,
    /// Words, one of which has to be in the new object or values.
    #[serde(default)]
    pub mentions: Vec<String>,
    /// Settings, such as "appendonly no", one of which has to be in the container's command line or in its values.
    /// It matches --appendonly=no, a key with that value, and such a line of a configuration file.
    #[serde(default)]
    pub sets: Vec<String>,
    /// Settings of which none may be there.
    #[serde(default)]
    pub unless_sets: Vec<String>,
    /// What upgrades the data. It has to run beside the server, and to lead to the new series.
    pub upgraded_by: Option<Upgraders>,
    /// Conditions on the object or values, all of which have to hold.
    #[serde(default)]
    pub when: Vec<Condition>,
    /// The direction in which it holds: Up, Down or, by default, Any.
    #[serde(default)]
    pub moves: Moves,
    /// It holds only for a move from this range.
    pub from: Option<Parsed<Range>>,
    /// It holds only for a move to this range.
    pub to: Option<Parsed<Range>>,
    /// The files cannot show that it still holds, so an error becomes a warning and not a note.
    #[serde(default)]
    pub is_unsure: bool,
    /// The move is an ordinary one there, so it may be taken back as any legal step may.
    #[serde(default)]
    pub is_ordinary: bool,
    /// It is no installation of the system, so no fit table counts it either.
    #[serde(default)]
    pub is_bystander: bool,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Upgraders {
    /// Images whose tag names the series that they upgrade to.
    pub images: Vec<ImageSpec>,
    /// Commands that upgrade to the series of their own image.
    pub commands: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
pub enum Moves {
    Up,
    Down,
    #[default]
    Any,
}

impl Exemption {
    /// Whether it is about a move between these versions.
    pub fn covers(&self, from: Option<&Version>, to: &Version) -> bool {
        let admits =
            |range: &Option<Parsed<Range>>, end: &Version| range.as_ref().is_none_or(|it| it.contains(end.numbers()));
        let is_up = from.is_none_or(|from| to.compare(from).is_ge());
        self.moves.includes(is_up) && from.is_none_or(|from| admits(&self.from, from)) && admits(&self.to, to)
    }
}

impl Moves {
    pub fn includes(self, is_up: bool) -> bool {
        self != if is_up { Self::Down } else { Self::Up }
    }
}
