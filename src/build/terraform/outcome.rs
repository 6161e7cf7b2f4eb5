//! What a function gives, if that depends on its arguments alone.

use crate::source::Value;

pub enum Outcome {
    Value(Value),
    /// Terraform would fail.
    Error,
    /// It is not modelled, or not for these arguments.
    Unknown,
}

impl Outcome {
    pub fn or_error(value: Option<Value>) -> Self {
        value.map_or(Self::Error, Self::Value)
    }

    pub fn or_unknown(value: Option<Value>) -> Self {
        value.map_or(Self::Unknown, Self::Value)
    }
}
