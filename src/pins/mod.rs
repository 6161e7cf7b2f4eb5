//! Joins carriers and the catalogue: a pin is one version of one system, as someone wrote it.

mod command;
mod exemptions;
mod identify;
mod mounts;
mod shell;
mod status;
mod storage;
mod terraform;
mod unread;
mod upgraders;
mod usage;

use std::borrow::Cow;
use std::cell::LazyCell;
use std::sync::Arc;

use self::identify::Finder;
use self::mounts::BadMount;
pub use self::status::{ROLLBACK_DAYS, Status};
pub use self::terraform::{Managed, Planned};
use self::upgraders::Upgrader;
use crate::carriers;
use crate::carriers::{Form, Input, Subject, Written};
use crate::catalog::{Catalog, Reading, Scale, System, Table, TableId, Unread};
use crate::finding::Doubt;
use crate::object::Object;
use crate::policy::format::Exemption;
use crate::rules::Version;

#[derive(Clone)]
pub struct Pin {
    pub system: Arc<System>,
    pub written: Written,
    pub scale: Scale,
    pub basis: Basis,
    /// The repository of the image whose tag it is, if that is known.
    pub image: Option<String>,
    /// It is the version of a pool of nodes, which is held against its control plane.
    pub is_pool: bool,
    /// A pool whose nodes are upgraded, and not replaced.
    pub is_in_place: bool,
    /// For a pool that names no version, that of its control plane.
    pub inherited: Option<String>,
    /// Tells it from the document's other pins.
    pub slot: String,
    /// The name of its release, where a document holds several.
    pub release: Option<String>,
    pub status: Status,
    /// Where it is installed and keeps its data, as far as that shows: each sort of place, and its name.
    pub places: Vec<(&'static str, String)>,
    /// Why it may be no server, or have no data.
    pub doubt: Option<Doubt>,
    /// The indexes of the system's exemptions whose conditions hold. One that asks for no upgrader leads to any series.
    pub exemptions: Vec<(usize, Upgrader)>,
    pub bad_mount: Option<BadMount>,
    /// The series in whose format its data is held, if a field says so.
    pub data_version: Option<Written>,
    /// Only a comment or a build label says what it is.
    pub mark: Option<Mark>,
    /// It is the version of another cluster than the one that stores its object.
    pub is_remote: bool,
    /// The tables that do not hold for it, each with the reason.
    pub table_exemptions: Vec<(TableId, String)>,
    pub terraform: Option<Arc<Managed>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Basis {
    Tag,
    Chart,
    /// A chart whose values, which may pin the image, cannot all be seen.
    ChartOrHiddenTag,
    Field,
    /// A lower bound, which the system may pass by itself.
    Minimum,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    /// A Renovate comment or a build label, which were written for another purpose.
    Hint,
    /// A comment of skewgate's own.
    Named,
}

#[derive(Default)]
pub struct Found {
    pub pins: Vec<Pin>,
    /// The versions that were understood, also where they gave no pin, as for a client or a server with no data.
    pub seen: Vec<Written>,
    /// The charts of no known system, each with its name.
    pub other_charts: Vec<(String, Written)>,
    /// The document is of a kind that carries versions, whether or not it has one that is known.
    pub is_carrier: bool,
}

pub fn find(catalog: &Catalog, input: Input<'_>) -> Found {
    let (found, unread, searches) = Default::default();
    let mut finder = Finder { catalog, input, found, unread, searches };
    finder.add_fields();
    let mut has_sighting = false;
    let is_carrier = carriers::read(input, &mut |sighting| {
        has_sighting |= !matches!(sighting.subject, Subject::Variable(_));
        finder.add(&sighting);
    });
    let mut found = finder.found;
    found.pins.extend(finder.unread.into_pins());
    let health = LazyCell::new(|| carriers::health(input.object));
    for pin in &mut found.pins {
        pin.places.extend(carriers::destination(input.object));
        pin.status.health = *health;
        if input.is_terraform() {
            terraform::complete(pin, input.object);
        }
    }
    Found { is_carrier: is_carrier || has_sighting || !found.pins.is_empty(), ..found }
}

impl Pin {
    fn new(system: &Arc<System>, written: Written, scale: Scale, basis: Basis) -> Self {
        Self {
            system: system.clone(),
            written,
            scale,
            basis,
            image: None,
            is_pool: false,
            is_in_place: false,
            inherited: None,
            slot: String::new(),
            release: None,
            status: Status::default(),
            places: Vec::new(),
            doubt: None,
            exemptions: Vec::new(),
            bad_mount: None,
            data_version: None,
            mark: None,
            is_remote: false,
            table_exemptions: Vec::new(),
            terraform: None,
        }
    }

    fn of_field(system: &Arc<System>, written: Written) -> Self {
        Self::new(system, written, Scale::Own(None), Basis::Field)
    }

    /// A version that is said to be of this system, or of this chart, which may follow a word of its repository.
    pub fn named(catalog: &Catalog, system: &str, chart: Option<&str>, written: Written) -> Option<Self> {
        let system = catalog.named(system)?;
        let Some(chart) = chart else {
            let own = identify::of_tag(&system, written);
            return Some(Self { basis: Basis::Field, ..own });
        };
        let (repository, name) = chart.rsplit_once('/').unwrap_or(("", chart));
        let of_system = |repository| catalog.charts(name, repository).filter(|(own, _)| own.id == system.id);
        let (_, spec) = of_system(Some(repository)).next().or_else(|| of_system(None).last())?;
        Some(Self::new(&system, written, Scale::Chart(spec.clone()), Basis::Chart))
    }

    pub fn of_api_server(version: &Version) -> Option<Self> {
        let written = Written { text: version.to_string(), form: Form::Text, at: Default::default() };
        Some(Self::of_field(&Catalog::kubernetes()?, written))
    }

    /// Helm and kustomize print a number as YAML has read it, so in a tag it means that. Elsewhere it is a mistake.
    pub fn read(&self) -> Result<Reading, Unread> {
        match (self.written.form, self.basis) {
            (Form::Text, _) | (Form::Fraction, Basis::Tag) => self.system.read(&self.written.text, &self.scale),
            _ => Err(Unread::NoVersion),
        }
    }

    pub fn version(&self) -> Option<Version> {
        self.read().ok().map(|reading| reading.version)
    }

    /// As `version`, or for a chart that is later than all that are known, the lowest that it can hold.
    pub fn lowest_version(&self) -> Option<Version> {
        let Err(Unread::AtLeast(series)) = self.read() else { return self.version() };
        Some(Version::of_series(series, format!("{series} or later (chart {})", self.written.text)))
    }

    pub fn may_skip_steps(&self) -> bool {
        self.is_pool && !self.is_in_place
    }

    /// As if the version that it inherits were written in it.
    pub fn spelt_out(&self) -> Cow<'_, Self> {
        let Some(text) = self.inherited.clone() else { return Cow::Borrowed(self) };
        Cow::Owned(Self { written: Written { text, form: Form::Text, ..self.written.clone() }, ..self.clone() })
    }

    /// The exemptions that hold for its version, each with why it may not.
    pub fn exemptions(&self) -> impl Iterator<Item = (&Exemption, Option<Doubt>)> {
        let is_for_own = |target| self.lowest_version().is_some_and(|own| own.series == target);
        let holding = self.exemptions.iter().filter(move |(_, it)| it.target.is_none_or(is_for_own));
        holding.filter_map(|(index, it)| Some((self.system.spec.exemptions.get(*index)?, it.doubt)))
    }

    /// A mount of its container with which its version does not start.
    pub fn refused_mount(&self) -> Option<&BadMount> {
        self.bad_mount.as_ref().filter(|it| self.version().is_some_and(|own| it.rule.from.contains(own.numbers())))
    }

    /// Why a table does not hold for it.
    pub fn exemption_from(&self, table: Table<'_>) -> Option<&str> {
        self.table_exemptions.iter().find(|(own, _)| *own == table.id()).map(|(_, reason)| reason.as_str())
    }

    /// Only a comment says what it is, and a comment may mark a client's version too.
    pub fn is_from_comment(&self) -> bool {
        self.mark == Some(Mark::Hint) && self.system.spec.builds.is_empty()
    }

    /// Whether it is another installation, or has other data.
    pub fn is_apart_from(&self, other: &Self) -> bool {
        self.places.iter().any(|(sort, own)| other.places.iter().any(|place| place.0 == *sort && place.1 != *own))
    }

    /// A cluster has one of most systems, but any number of databases and custom resources.
    pub fn is_one_of_many(&self, holder: &Object) -> bool {
        let spec = &self.system.spec;
        let is_own_kind = spec.resources.iter().any(|field| field.resource.kind == holder.kind());
        self.provided().is_some()
            || (spec.builds.is_empty() && spec.projects.is_empty() && (spec.data.is_some() || is_own_kind))
    }

    pub fn is_written_like(&self, other: &Self) -> bool {
        let (own, others) = (&self.written, &other.written);
        self.system.id == other.system.id && own.form == others.form && own.text == others.text
    }
}
