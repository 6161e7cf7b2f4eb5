//! What one cluster cannot have twice. Builders tell environments apart by this.

use std::cell::{LazyCell, RefCell};
use std::collections::HashMap;
use std::sync::Arc;

use super::Engine;
use crate::build::{Build, Resource, Setup};
use crate::carriers::Input;
use crate::pins;
use crate::pins::Pin;
use crate::source::{Document, DocumentId, Files, fingerprint};

pub struct Claims<'a> {
    engine: &'a Engine,
    /// Whether a document claims its identity, and what else it claims.
    known: RefCell<HashMap<DocumentId, (bool, Vec<u64>)>>,
}

impl<'a> Claims<'a> {
    pub fn new(engine: &'a Engine) -> Self {
        Self { engine, known: RefCell::default() }
    }

    pub fn build(&self, files: &Files<'_>) -> Build {
        self.build_beside(files, None)
    }

    /// One side of a change. `counterpart` has the files of the other.
    pub fn build_beside<'f>(&self, files: &'f Files<'f>, counterpart: Option<&'f Files<'f>>) -> Build {
        Build::of(files, counterpart, &self.setup(&|it| self.of(it)))
    }

    /// With no tool applied.
    pub fn as_written(&self, documents: &[Arc<Document>]) -> Build {
        Build::as_written(documents, &self.setup(&|it| self.of(it)))
    }

    fn setup<'s>(&'s self, claims: &'s dyn Fn(&Resource) -> Vec<u64>) -> Setup<'s> {
        Setup { catalog: &self.engine.catalog, declared: self.engine.settings.environments(), claims }
    }

    fn of(&self, resource: &Resource) -> Vec<u64> {
        let (document, mut known) = (&resource.document, self.known.borrow_mut());
        let (claims_identity, others) = known.entry(document.id).or_insert_with(|| self.of_document(document));
        let identity =
            claims_identity.then(|| fingerprint((document.object.group(), resource.kind(), resource.ids().pop())));
        others.iter().copied().chain(identity).collect()
    }

    /// Namespaces and repositories are often written twice for one cluster, so only what is judged counts.
    fn of_document(&self, document: &Document) -> (bool, Vec<u64>) {
        if document.is_partial() {
            return (false, Vec::new());
        }
        let (object, pins) =
            (&document.object, LazyCell::new(|| pins::find(&self.engine.catalog, Input::of(document)).pins));
        let is_file = self.engine.catalog.fields(object).any(|(_, field)| field.is_file);
        if object.name().is_some() && !is_file {
            let is_judged = object.kind() == "Kustomization" || self.engine.is_guarded(object) || !pins.is_empty();
            return (is_judged, Vec::new());
        }
        let holder = if document.is_object() { object.kind() } else { document.file().name() };
        // A file of values has no name or namespace by which two of a kind could share a cluster and its operator.
        let stands_on_another =
            |pin: &Pin| !document.is_object() && self.engine.catalog.tables_of(&pin.system).next().is_some();
        let only_ones = pins.iter().filter(|pin| is_file || !pin.is_one_of_many(object) || stands_on_another(pin));
        (false, only_ones.map(|pin| fingerprint((pin.system.id, holder, &pin.slot))).collect())
    }
}
