//! Values that git does not hold, such as an environment variable or the labels of a cluster.
//!
//! Each is a text with a mark, so that it passes through YAML, and a version made of it is one that cannot be read.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use crate::source::Value;

/// As a key, it says that a mapping may have more members than it shows.
pub const UNKNOWN: &str = "$unknown";

/// The answer that one run takes for every question that it cannot decide.
pub struct Guess {
    answer: bool,
    times_made: Cell<usize>,
    lacking: RefCell<BTreeSet<String>>,
}

impl Guess {
    pub fn new(answer: bool) -> Self {
        Self { answer, times_made: 0.into(), lacking: RefCell::default() }
    }

    pub fn make(&self) -> bool {
        self.times_made.update(|times| times + 1);
        self.answer
    }

    pub fn times_made(&self) -> usize {
        self.times_made.get()
    }

    /// The result of a function that is not modelled. The two runs differ wherever it ends up.
    pub fn result_of(&self, function: &str) -> Value {
        self.lacking.borrow_mut().insert(function.to_owned());
        unknown(if self.make() { function } else { "" })
    }

    pub fn into_lacking(self) -> BTreeSet<String> {
        self.lacking.take()
    }
}

/// `name` is the key under which it was asked for.
pub fn unknown(name: &str) -> Value {
    format!("{UNKNOWN}({})", name.replace(|c: char| !c.is_alphanumeric() && !"._/-".contains(c), "")).as_str().into()
}

pub fn is_unknown(value: &Value) -> bool {
    value.str().contains(UNKNOWN)
}

pub fn is_nothing_else(text: &str) -> bool {
    let name = text.trim_end().strip_prefix(UNKNOWN).and_then(|rest| rest.strip_suffix(')'));
    name.is_some_and(|name| !name.contains([' ', ':']))
}

/// A mapping that may have more members.
pub fn open(mapping: Value) -> Value {
    mapping.and(UNKNOWN, true.into())
}

pub fn is_open(mapping: &Value) -> bool {
    mapping.get(UNKNOWN).exists()
}

/// Null only if it is known not to be there.
pub fn member(mapping: &Value, key: &str) -> Value {
    match mapping.get(key) {
        own if !own.exists() && (is_unknown(mapping) || is_open(mapping)) => unknown(key),
        own => own.clone(),
    }
}
