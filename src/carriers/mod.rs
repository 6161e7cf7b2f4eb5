//! The places where versions are written. A document goes in, and sightings come out. No carrier knows a system.

mod argo;
mod chart_file;
mod destination;
mod field;
pub mod flux;
mod helm_controller;
mod helmfile;
mod images;
mod kustomization;
mod marked;
mod release;
mod sighting;
mod status;
mod values;
pub mod values_file;
mod workloads;

pub use self::destination::destination;
pub use self::field::{Field, Form, Spot, Written};
pub use self::sighting::{Hint, Setting, Sighting, Subject};
pub use self::status::{ChartStatus, Health, Revision, health, is_rolling_out};
pub use self::values::View;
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
    /// `name` ends in the chart's name, and the rest of what picks the chart is under `fields`.
    Chart {
        name: &'static str,
        fields: &'static [&'static str],
    },
    /// Any chart or image may stand under these.
    Values(&'static [&'static str]),
}

pub fn of_objects() -> impl Iterator<Item = &'static Carrier> {
    [&workloads::CARRIERS[..], &flux::CARRIERS, &argo::CARRIERS, &helm_controller::CARRIERS].into_iter().flatten()
}

/// Reads a document that no API server sees, and says whether it is one of its own.
type FileCarrier = fn(&Document, &dyn Links, OnSighting<'_>) -> bool;

const OF_FILES: [FileCarrier; 3] = [chart_file::read, helmfile::read, kustomization::read];

#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub object: &'a Object,
    /// `None` at admission.
    pub in_file: Option<(&'a Document, &'a dyn Links)>,
    /// At admission, the source that a HelmRelease's `chartRef` names, if it has been looked up.
    pub chart_source: Option<&'a Object>,
}

/// What a document in a file refers to.
pub trait Links {
    /// The first document of a file, by its path from the folder of `from`.
    fn file(&self, from: &Document, path: &str) -> Option<Document>;

    /// The same, by its path from the top of the repository.
    fn file_from_top(&self, from: &Document, path: &str) -> Option<Document>;

    /// The documents of the files in the folder of `from`.
    fn neighbours(&self, from: &Document) -> Vec<Document>;

    /// The nearest object of this kind and name.
    fn object(&self, from: &Document, kind: &str, name: &str) -> Option<&Document>;

    /// The nearest HelmRelease whose `chartRef` names this source.
    fn release_of(&self, source: &Document) -> Option<&Document>;
}

impl<'a> Input<'a> {
    /// An object by itself, as in a review.
    pub fn alone(object: &'a Object) -> Self {
        Self { object, in_file: None, chart_source: None }
    }

    pub fn in_file(manifest: &'a Document, links: &'a dyn Links) -> Self {
        Self { in_file: Some((manifest, links)), ..Self::alone(&manifest.object) }
    }

    pub fn root(self) -> Field<'a> {
        Field::root(self.object, self.in_file.map(|(manifest, _)| manifest))
    }

    /// Its file, unless it is an object.
    pub fn as_other(self) -> Option<(&'a Document, &'a dyn Links)> {
        self.in_file.filter(|(manifest, _)| !manifest.is_object)
    }
}

/// The parts of an object that name the charts and images which it carries.
pub fn naming_parts(object: &Object) -> [&str; 2] {
    let has_chart_elsewhere = object.kind() == "HelmRelease" && object.at("spec.chartRef").exists();
    let deployed = if has_chart_elsewhere { flux::deployed(object).get("chartName").json() } else { "" };
    [object.at("spec").json(), deployed]
}

/// Whether it is a document of a kind that carries versions.
pub fn read(document: Input<'_>, see: OnSighting<'_>) -> bool {
    let is_carrier = match document.as_other() {
        Some((manifest, links)) => {
            let is_claimed = OF_FILES.iter().any(|read| read(manifest, links, see));
            if !is_claimed {
                values_file::read(manifest, links, see);
            }
            is_claimed
        }
        None => {
            let carrier = of_objects().find(|carrier| document.object.is_a(&carrier.resource.kind));
            carrier.inspect(|carrier| (carrier.read)(document, see)).is_some()
        }
    };
    if let Some((manifest, _)) = document.in_file {
        marked::read(manifest, see);
    }
    is_carrier
}
