//! What was found in all environments together. One fault on one line is one entry.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use indexmap::IndexMap;

use super::{Coverage, Instance, Tracked};
use crate::finding::{Finding, Severity};
use crate::object::{FieldPath, Object, Segment};
use crate::source::{Document, DocumentId, Location, Place};

#[derive(Default)]
pub struct Outcome {
    pub entries: IndexMap<String, Entry>,
    pub changes: IndexMap<String, ChangedVersion>,
    /// The documents that some rule is about, by the id of the written one.
    pub judged: IndexMap<DocumentId, Arc<Document>>,
    /// The versions that had an old one to compare with.
    pub compared: HashSet<(DocumentId, FieldPath, String)>,
    /// That of the object which was looked at most closely.
    pub coverage: Coverage,
    /// Whether some document that is no object carries versions.
    pub has_carriers: bool,
}

/// A finding and where it points.
pub struct Entry {
    pub finding: Finding,
    /// The written document that was judged.
    pub document: Option<DocumentId>,
    /// The object in which the field is written.
    pub object: Option<Arc<Object>>,
    pub place: Option<Place>,
    pub environments: BTreeSet<String>,
}

pub struct ChangedVersion {
    pub system: String,
    /// `None` if there is no telling which one it was.
    pub from: Option<String>,
    pub to: String,
    pub place: Option<Place>,
    pub environments: BTreeSet<String>,
    pub findings: Vec<Finding>,
    /// The old one and the new, where the line is one that a carrier reads.
    pub ends: Option<[Tracked; 2]>,
}

impl ChangedVersion {
    pub fn verdict(&self) -> &'static str {
        match self.findings.iter().map(|finding| finding.severity).max() {
            Some(Severity::Error) => "denied",
            Some(Severity::Warning) => "warned",
            _ => "allowed",
        }
    }
}

impl Entry {
    /// About no one object.
    pub fn new(finding: Finding, place: Option<Place>) -> Self {
        Self { finding, document: None, object: None, place, environments: BTreeSet::new() }
    }

    pub fn on(document: &Document, finding: Finding) -> Self {
        let location = document.locate(&finding.field.clone().unwrap_or_default(), "");
        Self::at(document, finding, location)
    }

    pub fn at(document: &Document, mut finding: Finding, location: Option<Location>) -> Self {
        let (place, elsewhere) = location.map_or((None, None), |it| (Some(it.place), it.elsewhere));
        let mut object = document.has_identity().then(|| document.object.clone());
        // A builder's own keys mean nothing to the reader.
        let is_own_key =
            |segment: &Segment| !document.is_object() && segment.as_key().is_some_and(|key| key.starts_with('$'));
        if let Some(field) = finding.field.as_mut().filter(|_| document.is_detached()) {
            *field = field.iter().skip_while(|it| is_own_key(it)).cloned().collect();
        }
        if let Some((field, written_in)) = elsewhere {
            let is_own_patch = written_in
                .as_ref()
                .is_some_and(|it| it.kind() == document.object.kind() && it.name() == document.object.name());
            if !is_own_patch && (document.is_object() || object.is_none()) {
                finding.asides.splice(..0, object.map(|user| format!("used by {user}")));
                object = written_in;
            }
            finding.field = Some(field).filter(|field| !field.is_empty());
        }
        Self { document: Some(document.written_id), object, ..Self::new(finding, place) }
    }
}

impl Outcome {
    pub fn add(&mut self, entry: Entry, environment: Option<&str>) {
        let Entry { finding, place, document, .. } = &entry;
        let place = place.as_ref().map_or_else(|| format!("{document:?}"), Place::to_string);
        let Finding { code, severity, field, override_entry, .. } = finding;
        let key = format!("{place} {code} {severity} {field:?} {override_entry:?} {}", finding.cause());
        self.entries.entry(key).or_insert(entry).environments.extend(environment.map(str::to_owned));
    }

    /// For a command that judges objects as they are written.
    pub fn add_judged(&mut self, document: &Arc<Document>, findings: Vec<Finding>) {
        self.judged.insert(document.written_id, document.clone());
        findings.into_iter().for_each(|finding| self.add(Entry::on(document, finding), None));
    }

    pub fn add_change(&mut self, change: ChangedVersion, environment: Option<&str>) {
        let worst = change.findings.iter().map(|finding| finding.severity).max();
        let place = change.place.as_ref().map(Place::to_string);
        // With no line to tell them apart, each is a change of its own.
        let place = place.ok_or((environment, self.changes.len()));
        let key = format!("{:?}", (&change.system, &change.from, &change.to, place, worst));
        self.changes.entry(key).or_insert(change).environments.extend(environment.map(str::to_owned));
    }

    /// Takes in what another judge has found.
    pub fn extend(&mut self, other: Self) {
        self.entries.extend(other.entries);
        self.changes.extend(other.changes);
        self.judged.extend(other.judged);
        self.compared.extend(other.compared);
    }

    pub fn has_seen_nothing(&self) -> bool {
        !self.has_carriers && self.compared.is_empty() && self.judged.is_empty() && self.entries.is_empty()
    }

    pub fn count(&mut self, instance: &Instance, coverage: Coverage) {
        let document = &instance.document;
        self.has_carriers |= instance.is_carrier
            && !document.is_object()
            && (!document.file().is_kustomization() || !instance.pins.is_empty());
        if document.has_identity() {
            self.coverage = self.coverage.max(coverage);
            if coverage == Coverage::Judged {
                self.judged.entry(document.written_id).or_insert_with(|| document.clone());
            }
        }
    }
}
