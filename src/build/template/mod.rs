//! Runs Go templates on values that keep their origin, so that a finding points at the value and not at the template.
//!
//! The parser is a crate's. No crate's evaluator can carry an origin, or go on without a value that git does not hold.

mod attempt;
mod evaluate;
mod functions;
mod printing;
mod unknown;

pub use self::attempt::{Attempt, Templates};
pub use self::functions::normalized;
pub use self::printing::{printed, sorted};
pub use self::unknown::{UNKNOWN, is_open, is_unknown, member, open, unknown};
