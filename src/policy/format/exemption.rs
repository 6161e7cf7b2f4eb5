//! Where a system's rule, or one of its tables, does not hold.

use schemars::JsonSchema;
use serde::Deserialize;

use super::condition::Condition;

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Exemption {
    /// Shown in the note that an exempt move gets.
    pub reason: String,
    /// Words, one of which has to be in the new object or values.
    #[serde(default)]
    pub mentions: Vec<String>,
    /// Conditions on the object or values, all of which have to hold.
    #[serde(default)]
    pub when: Vec<Condition>,
    /// The direction in which it holds: Up, Down or, by default, Any.
    #[serde(default)]
    pub moves: Moves,
    /// The move is an ordinary one there, so it may be taken back as any legal step may.
    #[serde(default)]
    pub is_ordinary: bool,
    /// It is no installation of the system, so no fit table counts it either.
    #[serde(default)]
    pub is_bystander: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
pub enum Moves {
    Up,
    Down,
    #[default]
    Any,
}
