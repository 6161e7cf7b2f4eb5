//! What a guard declares about one resource.

use crate::model::{Change, Resource};

#[derive(Clone, Debug)]
pub struct Watch {
    pub resource: Resource,
    /// The API versions whose fields the guard knows.
    pub api_versions: &'static [&'static str],
    /// Dotted paths that hold a version. A failed lookup refuses a change to one of these.
    pub version_fields: Vec<String>,
    /// Dotted paths of the other guarded fields.
    pub other_fields: Vec<String>,
}

impl Watch {
    pub fn new(resource: Resource, api_versions: &'static [&'static str]) -> Self {
        Self { resource, api_versions, version_fields: Vec::new(), other_fields: Vec::new() }
    }

    pub fn versions_at(mut self, paths: &[&str]) -> Self {
        self.version_fields.extend(paths.iter().copied().map(str::to_owned));
        self
    }

    pub fn fields_at(mut self, paths: &[&str]) -> Self {
        self.other_fields.extend(paths.iter().copied().map(str::to_owned));
        self
    }

    pub fn fields(&self) -> impl Iterator<Item = &str> {
        self.version_fields.iter().chain(&self.other_fields).map(String::as_str)
    }

    pub fn is_altered_by(&self, change: &Change<'_>) -> bool {
        change.old.is_none() || self.fields().any(|path| change.alters(path))
    }
}
