//! Whose version a sighting is, and how it is to be read.

use std::sync::Arc;

use super::storage::{self, Storage};
use super::{Lift, Pin, Source, Status, clients};
use crate::carriers::{Document, Field, Form, Setting, Sighting, Spot, Subject, View, Written};
use crate::catalog::{Catalog, Scale, System, Table};
use crate::object::{FieldPath, Node, Segment};
use crate::policy::format::system::{ChartSpec, FieldSpec};
use crate::policy::format::{Condition, Exemption, Parsed};
use crate::rules::image::Image;

/// Of one document. A review of a megabyte could hold tens of thousands.
const MAX_PINS: usize = 1000;

pub struct Finder<'a> {
    pub catalog: &'a Catalog,
    pub document: Document<'a>,
    pub pins: Vec<Pin>,
}

fn new_pin(system: &Arc<System>, written: Written, scale: Scale, source: Source) -> Pin {
    Pin {
        system: system.clone(),
        written,
        scale,
        source,
        slot: String::new(),
        release: None,
        status: Status::default(),
        places: Vec::new(),
        exemptions: Vec::new(),
        variable_files: Vec::new(),
        is_marked: false,
        is_remote: false,
        lifts: Vec::new(),
    }
}

fn by_pattern(pattern: &Option<Parsed<regex_lite::Regex>>) -> Scale {
    Scale::Own(pattern.as_deref().cloned())
}

fn are_met<'a>(when: &[Condition], unless: &[Condition], follow: impl Fn(&[Segment]) -> Node<'a>) -> bool {
    when.iter().all(|it| it.holds_in(&follow)) && !unless.iter().any(|it| it.holds_in(&follow))
}

fn written_in(field: &Field<'_>, is_image: bool) -> Written {
    match field.node.str().filter(|_| is_image) {
        Some(reference) => Written::tag_of(Image::split(reference.trim()), field.spot()),
        None => field.written(),
    }
}

impl Finder<'_> {
    /// Those that the catalogue finds by itself: at a path of a kind, or of a file.
    pub fn add_fields(&mut self) {
        let Self { catalog, document, .. } = *self;
        let (object, root) = (document.object, document.root());
        let applying =
            catalog.fields(object).filter(|(_, it)| are_met(&it.when, &it.unless, |path| object.follow(path)));
        let mut pins = Vec::from_iter(applying.filter_map(|(system, spec)| self.in_field(system, spec)));
        // A system's first field that is set counts, or else its first.
        pins.sort_by_key(|pin| (pin.system.name().to_owned(), pin.written.form == Form::Absent));
        pins.dedup_by(|later, first| Arc::ptr_eq(&later.system, &first.system));
        let files = document.as_other().into_iter().flat_map(|(manifest, _)| catalog.files(&manifest.source.file.path));
        for (system, spec) in files {
            let Some(path) = spec.version.as_ref().or(spec.image.as_ref()) else { continue };
            let written = written_in(&root.follow(&object.locate(path)), spec.image.is_some());
            let pin = new_pin(system, written, Scale::Own(None), Source::Field);
            pins.push(Pin { slot: path.to_string(), variable_files: spec.variables.clone(), ..pin });
        }
        pins.into_iter().for_each(|pin| self.keep(pin, Setting::Bare));
    }

    fn in_field(&self, system: &Arc<System>, spec: &FieldSpec) -> Option<Pin> {
        let (object, root) = (self.document.object, self.document.root());
        let read = |(path, is_image): (&FieldPath, bool)| {
            let field = root.follow(path);
            let written = written_in(&field, is_image);
            let located = if field.node.exists() { object.locate(path) } else { field.path };
            Written { spot: Spot { field: located, ..written.spot }, ..written }
        };
        let scale = by_pattern(&spec.pattern);
        let running = spec.running_path().map(read).filter(Written::is_version).and_then(|Written { text, .. }| {
            system.read(&text, &scale).or_else(|_| system.read(&text, &Scale::Own(None))).ok()
        });
        let source = if spec.is_minimum { Source::Minimum } else { Source::Field };
        Some(Pin {
            status: Status { running: running.map(|it| it.version), ..Status::default() },
            is_remote: spec.is_remote,
            ..new_pin(system, read(spec.version_path()?), scale, source)
        })
    }

    pub fn add(&mut self, Sighting { subject, written, slot, release, destination, status, setting }: Sighting<'_>) {
        let (catalog, values) = (self.catalog, if let Setting::Values(view) = setting { Some(view) } else { None });
        let of_field = |system, written| new_pin(system, written, Scale::Own(None), Source::Field);
        let applies = |chart: &ChartSpec| {
            are_met(&chart.when, &chart.unless, |path| values.map(|it| it.follow(path).node()).unwrap_or_default())
        };
        let pin = match subject {
            Subject::Image { repository } => self.of_image(repository, written),
            Subject::Chart { name, repository } => (catalog.charts(name, Some(repository)))
                .find(|(_, chart)| applies(chart))
                .and_then(|(system, chart)| self.of_chart(system, chart, written, values)),
            // Only a database is named after itself in so many charts.
            Subject::Subchart { name } => (catalog.charts(name, None))
                .find(|(system, chart)| system.spec.data.is_some() && applies(chart))
                .map(|(system, _)| of_tag(system, written)),
            Subject::Dependency { name } => match catalog.project(name) {
                Some(system) => Some(of_field(system, written)),
                None => self.of_image(name, written),
            },
            Subject::Build { label } => catalog.build(label).map(|system| of_field(system, written)),
        };
        let Some(mut pin) = pin else { return };
        if let Some(status) = status {
            pin.read_chart_status(status);
        }
        let (slot, release) = (slot.to_owned(), release.map(str::to_owned));
        let is_marked = matches!(subject, Subject::Dependency { .. } | Subject::Build { .. });
        self.keep(Pin { slot, release, places: destination.to_vec(), is_marked, ..pin }, setting);
    }

    fn of_image(&self, repository: &str, tag: Written) -> Option<Pin> {
        let (system, image) = self.catalog.image(repository, &tag.text)?;
        Some(new_pin(system, tag, by_pattern(&image.pattern), Source::Tag))
    }

    /// A tag in the values wins over the chart's own version.
    fn of_chart(
        &self,
        system: &Arc<System>,
        chart: &ChartSpec,
        own: Written,
        values: Option<&View<'_>>,
    ) -> Option<Pin> {
        match values.and_then(|values| chart.tags.iter().find_map(|path| values.tag(path))) {
            Some((None, tag)) => return Some(of_tag(system, tag)),
            Some((Some(repository), tag)) => match self.of_image(&repository, tag) {
                // Somebody's own build has numbers of its own, but an add-on's still has to fit its chart.
                None if !chart.is_mapped() => {}
                pin => return pin,
            },
            None => {}
        }
        let mut pin = new_pin(system, own, Scale::Chart(chart.clone()), Source::Chart);
        if values.is_none_or(View::is_partial) {
            pin.doubt_values();
        }
        Some(pin)
    }

    /// Unless it has been found already, or the system's rule does not hold for this use of it.
    fn keep(&mut self, mut pin: Pin, setting: Setting<'_>) {
        let is_known = |other: &Pin| other.is_written_like(&pin) && other.written.spot.is(&pin.written.spot);
        if self.pins.len() == MAX_PINS || self.pins.iter().any(is_known) || clients::is_client(&pin.system, setting) {
            return;
        }
        let is_whole = self.document.in_file.is_none_or(|(manifest, _)| !manifest.is_partial());
        match pin.system.spec.data.as_ref().map(|data| storage::of(data, setting)) {
            _ if pin.written.form == Form::Absent && !is_whole => return,
            Some(Storage::Ephemeral) if is_whole => return,
            Some(Storage::Volume { sort, name }) if is_whole => pin.places.push((sort, name)),
            _ => {}
        }
        let exemptions = pin.system.spec.exemptions.iter().enumerate();
        pin.exemptions = exemptions.filter(|(_, it)| self.is_exempt(it, setting)).map(|(index, _)| index).collect();
        let lift = |(table, _): (Table<'_>, _)| {
            let Exemption { reason, .. } = table.spec.exemptions.iter().find(|it| self.is_exempt(it, setting))?;
            Some(Lift { owner: table.owner.clone(), table: table.index, reason: reason.clone() })
        };
        pin.lifts = self.catalog.tables_of(&pin.system).filter_map(lift).collect();
        self.pins.push(pin);
    }

    fn is_exempt(&self, Exemption { mentions, when, .. }: &Exemption, setting: Setting<'_>) -> bool {
        let (object, values) =
            (self.document.object, if let Setting::Values(view) = setting { Some(view) } else { None });
        let is_mentioned = |word: &String| {
            let word = word.replace('"', "\\\"");
            values.map_or_else(|| object.at("spec").json().contains(&word), |values| values.ancestor(0).mentions(&word))
        };
        // An image stands deeper in the values than the switch that exempts it.
        let holds_around = |view: &View<'_>| {
            (0..=view.path.len()).any(|depth| are_met(when, &[], |path| view.ancestor(depth).follow(path).node()))
        };
        (mentions.is_empty() || mentions.iter().any(is_mentioned))
            && (are_met(when, &[], |path| object.follow(path)) || values.is_some_and(holds_around))
    }
}

/// A tag for whichever of its images a chart runs by default.
fn of_tag(system: &Arc<System>, tag: Written) -> Pin {
    let scales = system.spec.images.iter().map(|image| by_pattern(&image.pattern));
    let scale = scales.into_iter().find(|scale| system.read(&tag.text, scale).is_ok());
    new_pin(system, tag, scale.unwrap_or(Scale::Own(None)), Source::Tag)
}
