//! The only judge. A review is one change against a cluster, a pull request is the difference of two builds, and an
//! audit is one build against itself. Each comes down to the same calls of the [`Engine`], and so to one pipeline.

mod application_sets;
mod binding;
mod check;
mod claims;
mod comparison;
mod engine;
mod environments;
mod exceptions;
mod history;
mod inventory;
mod misspelling;
mod namespaces;
mod order;
mod outcome;
mod overrides;
mod pairing;
mod partial;
mod pipeline;
mod ratchet;
mod related;
mod scope;
mod senders;
mod side;
mod tracked;
pub mod untraced;
mod unused;
mod versions;

pub use self::binding::Binding;
pub use self::check::Judge;
pub use self::claims::Claims;
pub use self::comparison::{Comparison, IsWanted, Old, Pair};
pub use self::engine::{Coverage, Engine, Verdict};
pub use self::history::History;
pub use self::inventory::{Installation, Inventory};
pub use self::namespaces::Namespaces;
pub use self::outcome::{ChangedVersion, Entry, Outcome};
pub use self::pairing::Past;
pub use self::side::{Instance, Side, Surroundings};
pub use self::tracked::Tracked;
