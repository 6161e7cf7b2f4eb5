//! Renderings of what a check found.

pub mod json;
pub mod objects;
pub mod plan;
pub mod route;
pub mod text;

use crate::engine::Verdict;
use crate::manifest::{Loaded, Locator, Place};
use crate::model::{Finding, Object, Severity};

pub struct Report<'a> {
    pub entries: Vec<Entry<'a>>,
    /// Objects read.
    pub checked: usize,
    /// Those of a kind that some guard watches.
    pub judged: usize,
    /// Documents in folders that are not Kubernetes objects.
    pub passed_over: usize,
}

/// A finding and where it points.
pub struct Entry<'a> {
    pub finding: Finding,
    pub object: Option<&'a Object>,
    pub place: Option<Place>,
}

impl<'a> Report<'a> {
    /// Takes one verdict for each manifest.
    pub fn new(loaded: &'a Loaded, verdicts: Vec<Verdict>) -> Self {
        let judged = verdicts.iter().filter(|verdict| verdict.is_guarded).count();
        let remarks =
            loaded.remarks.iter().cloned().map(|(finding, place)| Entry { finding, object: None, place: Some(place) });
        let mut entries: Vec<_> = remarks.collect();
        let mut locator = Locator::default();
        for (manifest, verdict) in loaded.manifests.iter().zip(verdicts) {
            for finding in verdict.findings {
                let place = locator.locate(manifest, finding.field.as_ref());
                entries.push(Entry { finding, object: Some(&manifest.object), place });
            }
        }
        Self { entries, checked: loaded.manifests.len(), judged, passed_over: loaded.passed_over }
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.entries.iter().filter(|entry| entry.finding.severity == severity).count()
    }

    pub fn is_allowed(&self) -> bool {
        self.count(Severity::Error) == 0
    }
}
