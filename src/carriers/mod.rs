//! The places where versions are written. A document goes in, and sightings come out. No carrier knows a system.

mod ansible;
mod argo;
mod compose;
mod destination;
mod field;
pub mod flux;
mod helm_controller;
mod images;
mod installation;
mod kustomization;
mod marked;
mod release;
mod sighting;
mod status;
mod values;
mod values_file;
mod workloads;

pub use self::destination::destination;
pub use self::field::{Field, FieldRef, Form, Written};
pub use self::marked::named_by;
pub use self::sighting::{Hint, PinnedImage, Release, Setting, Sighting, Subject};
pub use self::status::{ChartStatus, Health, Revision, health, is_rolling_out};
pub use self::values::View;
use crate::build::TERRAFORM_KIND;
use crate::object::{Object, Resource};
use crate::source::Document;

type OnSighting<'s> = &'s mut dyn FnMut(Sighting<'_>);

/// A kind of object that carries versions.
pub struct Carrier {
    pub resource: Resource,
    /// What a write has to alter for a version to change.
    pub holds: &'static [Holds],
    read: fn(Input<'_>, OnSighting<'_>),
}

/// Each is a path, in which `[*]` is any item of a list.
pub enum Holds {
    Images(&'static str),
    /// The path that ends in the chart's name, and those of the rest of what picks the chart.
    Chart(&'static str, &'static [&'static str]),
    /// Any chart or image may stand under these.
    Values(&'static [&'static str]),
}

pub fn of_objects() -> impl Iterator<Item = &'static Carrier> {
    [&workloads::CARRIERS[..], &flux::CARRIERS, &argo::CARRIERS, &helm_controller::CARRIERS].into_iter().flatten()
}

/// What a carrier reads. A builder has filled in what it refers to, under [`CONTENT`](crate::build::CONTENT).
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub object: &'a Object,
    /// `None` at admission.
    pub document: Option<&'a Document>,
    /// The source that a HelmRelease's `chartRef` names, in a change of that reference.
    pub chart_source: Option<&'a Object>,
}

impl<'a> Input<'a> {
    /// An object by itself, as in a review.
    pub fn alone(object: &'a Object) -> Self {
        Self { object, document: None, chart_source: None }
    }

    pub fn of(document: &'a Document) -> Self {
        Self { document: Some(document), ..Self::alone(&document.object) }
    }

    pub fn root(self) -> Field<'a> {
        Field::root(self.object)
    }

    pub fn is_terraform(self) -> bool {
        self.as_other().is_some() && self.object.kind() == TERRAFORM_KIND
    }

    /// Its document, unless it is an object.
    pub fn as_other(self) -> Option<&'a Document> {
        self.document.filter(|document| !document.is_object())
    }
}

/// Whether it is a document of a kind that carries versions.
pub fn read(input: Input<'_>, see: OnSighting<'_>) -> bool {
    let is_carrier = match input.as_other() {
        // A builder has made it, so the name of its file says nothing.
        Some(document) if document.has_identity() => {
            installation::read(document, see);
            compose::read(document, see);
            true
        }
        // Each says whether the document is one of its own.
        Some(document) => [installation::read, kustomization::read, ansible::read, values_file::read]
            .iter()
            .any(|read| read(document, see)),
        None => {
            let carrier = of_objects().find(|carrier| input.object.is_a(&carrier.resource.kind));
            carrier.map(|carrier| (carrier.read)(input, see)).is_some()
        }
    };
    if let Some(document) = input.document {
        marked::read(document, see);
    }
    is_carrier
}
