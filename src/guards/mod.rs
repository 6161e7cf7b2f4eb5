//! One module per guarded system. A guard declares what it watches and turns a change into findings.

mod arangodb;
mod cluster_api;
mod cockroachdb;
pub mod custom;
pub mod fit;
mod kubermatic;
pub mod kubernetes;
pub mod layout;
pub mod polardbx;
mod policy;

pub mod shutdown;
pub mod step;
#[cfg(test)]
mod tests;
pub mod topology;
mod typed;
pub mod version_change;
mod watch;

use std::sync::Arc;

pub use self::watch::{AskedBy, FailurePolicy, Label, LooksFor, Owners, Trigger, Watch};
use crate::facts::{Facts, Permission, Stop};
use crate::finding::Findings;
use crate::object::{Change, Object};
use crate::policy::Settings;
use crate::rules::{Ladder, Series, Skew, Version};

pub trait Guard: Send + Sync {
    fn name(&self) -> &str;

    /// The early exit, the webhook rules and their conditions all derive from this.
    fn watches(&self) -> Vec<Watch>;

    /// What it looks up in a live cluster. The shipped RBAC derives from this.
    fn reads(&self) -> Vec<Permission> {
        Vec::new()
    }

    /// Whether the write touches anything guarded. If not, it passes in silence and with no lookup.
    fn concerns(&self, change: &Change<'_>, watch: &Watch) -> bool {
        watch.is_altered_by(change)
    }

    /// Reports every fault of the new object, old ones too. The engine calls this again with the
    /// old object to learn which faults are no worse than before.
    ///
    /// The versions of the catalogue and of a policy's rules are found for all their guards at once, and not here.
    fn validate(&self, _change: &Change<'_>, _facts: &Facts, _findings: &mut Findings) -> Result<(), Stop> {
        Ok(())
    }

    /// The rules by which it judges upgrades, for `skewgate path`.
    fn upgrades(&self) -> Option<Upgrades<'_>> {
        None
    }

    /// Where a stored object stands on that ladder, for `skewgate audit`.
    fn position(&self, _object: &Object, _facts: &Facts) -> Result<Option<Position>, Stop> {
        Ok(None)
    }
}

pub struct Position {
    /// The oldest that runs, or else the one in the spec.
    pub version: Version,
    /// The oldest workers.
    pub workers: Option<Series>,
    /// The object that holds its version, if another one does.
    pub control_plane: Option<Part>,
    /// The workers that have to be edited one by one.
    pub pools: Vec<Part>,
}

/// The version in another object of the same namespace.
pub struct Part {
    pub kind: String,
    pub name: String,
    pub field: &'static str,
}

impl Part {
    fn of(object: &Object, field: &'static str) -> Option<Self> {
        Some(Self { kind: object.kind().to_owned(), name: object.name()?.to_owned(), field })
    }
}

impl Position {
    /// The first of these versions that is known.
    fn of(versions: impl IntoIterator<Item = Option<Version>>, workers: Option<Series>) -> Option<Self> {
        versions.into_iter().flatten().next().map(|version| Self {
            version,
            workers,
            control_plane: None,
            pools: Vec::new(),
        })
    }
}

pub struct Upgrades<'a> {
    pub ladder: &'a dyn Ladder,
    /// What climbs the ladder: `control-plane`, `database` or `application`.
    pub component: &'static str,
    /// For a control plane, how far its workers may lag.
    pub skew: Option<Skew>,
}

impl<'a> Upgrades<'a> {
    fn of_control_plane(ladder: &'a dyn Ladder, skew: Skew) -> Option<Self> {
        Some(Self { ladder, component: "control-plane", skew: Some(skew) })
    }

    fn of_database(ladder: &'a dyn Ladder) -> Option<Self> {
        Some(Self { ladder, component: "database", skew: None })
    }
}

pub fn built_in(settings: &Settings) -> Vec<Arc<dyn Guard>> {
    let parameters = settings.parameters();
    vec![
        Arc::new(polardbx::PolarDbX),
        Arc::new(cockroachdb::CockroachDb),
        Arc::new(arangodb::ArangoDb),
        Arc::new(cluster_api::ClusterApi(parameters.cluster_api.clone())),
        Arc::new(kubermatic::Kubermatic::new(&parameters.kubermatic)),
        Arc::new(kubernetes::Kubernetes),
        Arc::new(topology::TopologyGuard),
        Arc::new(shutdown::Shutdown::new(&parameters.shutdown)),
        Arc::new(policy::PolicyGuard(settings.claims.clone())),
    ]
}
