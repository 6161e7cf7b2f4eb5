//! What a guard declares about one resource.

use crate::model::{Change, Resource};

#[derive(Clone, Debug)]
pub struct Watch {
    pub resource: Resource,
    /// The API versions whose fields the guard knows, or [`Watch::ANY_VERSION`].
    pub api_versions: &'static [&'static str],
    /// Dotted paths that hold a version. A failed lookup refuses a change to one of these.
    pub version_fields: Vec<String>,
    /// Dotted paths of the other guarded fields.
    pub other_fields: Vec<String>,
    /// Objects with an owner are a controller's to write, and are not looked at.
    pub is_ownerless_only: bool,
    pub registration: Registration,
}

/// What happens to a write while skewgate is down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Registration {
    /// It is refused. Only for custom resources that a cluster does not need in order to heal.
    FailClosed,
    FailOpen,
    /// It is never sent.
    OfflineOnly,
}

impl Watch {
    pub const ANY_VERSION: &[&str] = &["*"];

    pub fn new(resource: Resource, api_versions: &'static [&'static str]) -> Self {
        Self {
            resource,
            api_versions,
            version_fields: Vec::new(),
            other_fields: Vec::new(),
            is_ownerless_only: false,
            registration: Registration::FailClosed,
        }
    }

    pub fn versions_at(mut self, paths: &[&str]) -> Self {
        self.version_fields.extend(paths.iter().copied().map(str::to_owned));
        self
    }

    pub fn fields_at(mut self, paths: &[&str]) -> Self {
        self.other_fields.extend(paths.iter().copied().map(str::to_owned));
        self
    }

    pub fn registered(self, registration: Registration) -> Self {
        Self { registration, ..self }
    }

    /// A cluster replaces broken nodes by making Machines, so nothing may stand in their way.
    pub fn of_machines(self) -> Self {
        Self { is_ownerless_only: true, ..self.registered(Registration::FailOpen) }
    }

    pub fn knows(&self, api_version: &str) -> bool {
        self.api_versions == Self::ANY_VERSION || self.api_versions.contains(&api_version)
    }

    pub fn fields(&self) -> impl Iterator<Item = &str> {
        self.version_fields.iter().chain(&self.other_fields).map(String::as_str)
    }

    pub fn is_altered_by(&self, change: &Change<'_>) -> bool {
        change.old.is_none() || self.fields().any(|path| change.alters(path))
    }
}
