//! One module per guarded system. A guard declares what it watches and turns a change into findings.

pub mod cluster_api;
pub mod deployments;
pub mod layout;
pub mod polardbx;
pub mod version_change;
mod watch;

pub use watch::Watch;

use crate::model::{Change, Facts, Findings, Stop};

pub trait Guard: Send + Sync {
    fn name(&self) -> &str;

    /// The early exit, the webhook rules and their conditions all derive from this.
    fn watches(&self) -> Vec<Watch>;

    /// Whether the write touches anything guarded. If not, it passes in silence and with no lookup.
    fn concerns(&self, change: &Change<'_>, watch: &Watch) -> bool {
        watch.is_altered_by(change)
    }

    /// Reports every fault of the new object, old ones too. The engine calls this again with the
    /// old object to learn which faults are no worse than before.
    fn validate(&self, change: &Change<'_>, facts: &Facts, findings: &mut Findings) -> Result<(), Stop>;
}

pub fn built_in() -> Vec<Box<dyn Guard>> {
    vec![Box::new(polardbx::PolarDbX), Box::new(cluster_api::ClusterApi)]
}
