//! Input that cannot be read.

use std::fmt;
use std::ops::Range;

use super::Place;
use crate::text::{count, some_of};

/// A problem at some bytes of the text that is being read.
#[derive(Debug, PartialEq)]
pub struct Fault {
    pub span: Range<usize>,
    pub message: String,
}

impl Fault {
    pub fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self { span, message: message.into() }
    }
}

/// Input that cannot be judged.
#[derive(Clone, Debug)]
pub struct Unreadable {
    pub message: String,
    pub place: Option<Place>,
}

impl Unreadable {
    pub fn nowhere(message: String) -> Self {
        Self { message, place: None }
    }
}

/// On one line, for a log.
impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.place {
            Some(place) => write!(f, "{place}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

/// Every such input, so that one run shows them all.
#[derive(Debug, thiserror::Error)]
#[error("could not judge, because of {} in the input", count(.0.len() as u64, "fault"))]
pub struct LoadError(pub Vec<Unreadable>);

impl LoadError {
    pub fn summary(&self) -> String {
        some_of(self.0.iter().map(Unreadable::to_string), "; ")
    }
}

impl From<Unreadable> for LoadError {
    fn from(unreadable: Unreadable) -> Self {
        Self(vec![unreadable])
    }
}
