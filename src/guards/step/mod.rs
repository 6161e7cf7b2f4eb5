//! The versions of the catalogue: from what runs, is this one move legal?

mod judge;
mod preconditions;
mod release;
mod terraform;
mod watches;
mod workload;

use std::sync::Arc;

pub use self::judge::Move;
pub use self::release::Sources;
use super::fit::live;
use super::{Guard, Watch};
use crate::catalog::{Catalog, System};
use crate::facts::{Attempt, Facts, Permission};
use crate::object::Change;
use crate::pins::Pin;

/// Declares what has to be sent and looked up for one system.
pub struct SystemGuard {
    pub system: Arc<System>,
    pub catalog: Arc<Catalog>,
    /// Somebody asked for it by name.
    pub is_named: bool,
}

impl Guard for SystemGuard {
    fn name(&self) -> &str {
        self.system.name()
    }

    fn watches(&self) -> Vec<Watch> {
        watches::of(&self.system, self.is_named)
    }

    fn reads(&self) -> Vec<Permission> {
        [live::reads(&self.catalog, &self.system), release::reads(&self.system), workload::reads(&self.system)].concat()
    }
}

/// The old pin of a change to a stored object, with what other objects say about the version that runs.
pub fn as_it_runs(old: Option<&Pin>, new: &Pin, change: &Change<'_>, facts: &Facts) -> Attempt<Option<Pin>> {
    if old.is_some_and(|old| old.is_written_like(new)) {
        return Ok(old.cloned());
    }
    let release = release::referring_to(change.object, facts)?;
    match (old.cloned(), release, change.old) {
        (Some(old), Some(release), _) => Ok(Some(old.with_status_of(release))),
        (Some(old), None, Some(stored)) => workload::with_status(old, stored, facts).map(Some),
        (Some(old), None, None) => Ok(Some(old)),
        (None, release, stored) => Ok(release.or(stored).and_then(|release| new.as_deployed_by(release))),
    }
}
