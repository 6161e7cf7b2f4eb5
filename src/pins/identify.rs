//! Whose version a sighting is, and how it is to be read.

use std::cell::Cell;
use std::sync::Arc;

use super::exemptions::are_met;
use super::storage::Storage;
use super::unread::UnreadParts;
use super::upgraders::{Search, Upgrader};
use super::usage::Usage;
use super::{Basis, Mark, Pin, Status, exemptions, mounts, storage, usage};
use crate::carriers::{Field, FieldRef, Form, Hint, Input, PinnedImage, Sighting, Subject, View, Written};
use crate::catalog::{Catalog, Match, Scale, System, Table};
use crate::object::{FieldPath, Segment, Type};
use crate::pins::Found;
use crate::policy::format::{ChartSpec, FieldSpec, Parsed, Pattern};
use crate::rules::Image;

/// Of one document. A review of a megabyte could hold tens of thousands.
const MAX_PINS: usize = 1000;

pub struct Finder<'a> {
    pub catalog: &'a Catalog,
    pub input: Input<'a>,
    pub found: Found,
    pub unread: UnreadParts,
    /// How often all of the values have been searched for upgraders.
    pub searches: Cell<usize>,
}

fn by_pattern(pattern: &Option<Parsed<Pattern>>) -> Scale {
    Scale::Own(pattern.as_deref().cloned())
}

impl Finder<'_> {
    /// Those that the catalogue finds by itself: at a path of a kind, or of a file.
    pub fn add_fields(&mut self) {
        let Self { catalog, input, .. } = *self;
        let (object, root) = (input.object, input.root());
        let applying = catalog.fields(object).filter(|(system, it)| {
            are_met(&it.when, &it.unless, |path| object.follow(path))
                && (!system.is_rule() || it.when.iter().all(|condition| condition.holds(object)))
        });
        let mut pins = Vec::from_iter(applying.filter_map(|(system, spec)| self.in_field(system, spec)));
        // A system's first field that is set counts, or else its first.
        pins.sort_by_key(|pin| (pin.system.id, pin.written.form == Form::Absent));
        pins.dedup_by_key(|pin| pin.system.id);
        if input.document.is_some() {
            pins.extend(catalog.fields(object).flat_map(|(system, spec)| self.pools(system, spec)));
        }
        if input.is_terraform() {
            pins.extend(super::terraform::find(catalog, object));
        }
        let files = input
            .as_other()
            .filter(|it| !it.has_identity())
            .into_iter()
            .flat_map(|document| catalog.files(&document.file().path));
        for (system, spec) in files {
            let Some(path) = spec.version.as_ref().or(spec.image.as_ref()) else { continue };
            let written = root.follow(&object.locate(path)).version_or_tag(spec.image.is_some());
            if are_met(&spec.when, &spec.unless, |path| object.follow(path)) {
                pins.push(Pin { slot: path.to_string(), ..Pin::of_field(system, written) });
            }
        }
        for pin in pins {
            let sighting = Sighting::new(Subject::Field, pin.written.clone(), "");
            self.keep(pin, &sighting);
        }
    }

    fn pools(&self, system: &Arc<System>, spec: &FieldSpec) -> Vec<Pin> {
        let Some(path) = &spec.pools else { return Vec::new() };
        let mut sides = path.split_inclusive(|segment| *segment == Segment::Each);
        let (pools, version) = (sides.next().unwrap_or_default(), sides.flatten().cloned().collect());
        let plane = self.in_field(system, spec).map(|pin| pin.written).filter(|it| it.form == Form::Text);
        let pin = |(name, pool): (String, Field<'_>)| {
            let (written, in_place) = (pool.follow(&version).written(), &spec.pools_in_place);
            Pin {
                slot: format!("pool {name}"),
                is_pool: true,
                is_in_place: !in_place.is_empty() && are_met(in_place, &[], |path| pool.node.follow(path)),
                inherited: plane.as_ref().filter(|_| written.form == Form::Absent).map(|it| it.text.clone()),
                // Under another name it has other nodes.
                places: vec![("pool", name)],
                is_remote: spec.is_remote,
                ..Pin::new(system, written, by_pattern(&spec.pattern), Basis::Field)
            }
        };
        self.input.root().each_at(pools).into_iter().map(pin).collect()
    }

    fn in_field(&self, system: &Arc<System>, spec: &FieldSpec) -> Option<Pin> {
        let (object, root) = (self.input.object, self.input.root());
        let read = |(path, is_image): (&FieldPath, bool)| {
            let field = root.follow(path);
            let mut written = field.version_or_tag(is_image);
            // A rule's field is nothing but a version, so whatever else it holds is worth a word.
            match (field.node.str(), field.node.kind()) {
                _ if !system.is_rule() => {}
                (Some(text), _) if !written.is_version() => (written.text, written.form) = (text.into(), Form::Text),
                (_, Type::Number) => written.form = Form::Fraction,
                _ => {}
            }
            let located = if field.node.exists() { object.locate(path) } else { field.path };
            Written { at: FieldRef { field: located, ..written.at }, ..written }
        };
        let scale = by_pattern(&spec.pattern);
        let read_either_way = |text: &str| system.read(text, &scale).or_else(|_| system.read(text, &Scale::Own(None)));
        let running =
            spec.running_path().map(read).filter(Written::is_version).and_then(|it| read_either_way(&it.text).ok());
        let basis = if spec.is_minimum { Basis::Minimum } else { Basis::Field };
        Some(Pin {
            status: Status { running: running.map(|it| it.version), ..Status::default() },
            image: spec
                .image
                .as_ref()
                .and_then(|path| Some(Image::split(&object.follow(path).str()?).repository.to_owned())),
            is_remote: spec.is_remote,
            data_version: spec.data_version.as_ref().map(|path| read((path, false))).filter(Written::is_version),
            ..Pin::new(system, read(spec.version_path()?), scale, basis)
        })
    }

    pub fn add(&mut self, sighting: &Sighting<'_>) {
        let Sighting { subject, slot, release, setting, hint, .. } = *sighting;
        let written = sighting.written.clone();
        if hint == Hint::RunsOnce {
            return self.note_seen(&written);
        }
        let (catalog, values) = (self.catalog, setting.values());
        let follow = |path: &[Segment]| values.map(|it| it.node_under(path)).unwrap_or_default();
        let charts = |name, from| catalog.charts(name, from).filter(|(_, it)| are_met(&it.when, &it.unless, follow));
        let pin = match subject {
            // A chart gives its own tag to an image that has none.
            Subject::Image(repository) => {
                self.of_image(repository, written).filter(|pin| values.is_none() || pin.written.form != Form::Absent)
            }
            Subject::Chart(name, from) => match charts(name, Some(from)).next() {
                Some(chart) => self.of_chart(chart, written, values),
                None if self.input.document.is_some() => return self.found.other_charts.push((name.into(), written)),
                None => None,
            },
            // Only a database is named after itself in so many charts.
            Subject::Subchart(name) => {
                charts(name, None).find(|it| it.0.spec.data.is_some()).map(|it| of_tag_in_chart(it, written))
            }
            Subject::Dependency(name) => match catalog.project(name) {
                Some(system) => Some(Pin::of_field(system, written)),
                None => self.of_image(name, written),
            },
            Subject::Project(name) => catalog.project(name).map(|system| Pin::of_field(system, written)),
            Subject::Named { system, chart } => Pin::named(catalog, system, chart, written),
            Subject::Variable(name) => catalog.variable(name).map(|system| Pin::of_field(system, written)),
            Subject::Build(label) => catalog.build(label).map(|system| Pin::of_field(system, written)),
            Subject::Field => None,
            Subject::Unread(text) => return self.unread.add_text(catalog, text, &written.at),
        };
        let Some(mut pin) = pin else { return };
        // A tag in the values may have taken the place of the chart's version.
        self.note_seen(&sighting.written);
        self.note_seen(&pin.written);
        if let Some(PinnedImage { repository, written, .. }) = self.image_for(&pin, sighting) {
            pin = self.of_image(repository, written.clone()).unwrap_or_else(|| of_tag(&pin.system, written.clone()));
        }
        if let Some(release) = release {
            pin.read_chart_status(&release.status);
            pin.release.clone_from(&release.name);
            pin.places.clone_from(&release.destination);
        }
        let mark = match subject {
            Subject::Dependency(..) | Subject::Build(..) => Some(Mark::Hint),
            Subject::Named { .. } => Some(Mark::Named),
            _ => None,
        };
        self.keep(Pin { slot: slot.to_owned(), mark, ..pin }, sighting);
    }

    /// A review has no use for these.
    fn note_seen(&mut self, written: &Written) {
        self.found.seen.extend(self.input.document.map(|_| written.clone()));
    }

    /// The one that takes the place of what a chart would run.
    fn image_for<'s>(&self, pin: &Pin, sighting: &Sighting<'s>) -> Option<&'s PinnedImage> {
        let publishers = if let Scale::Chart(chart) = &pin.scale { &chart.repositories[..] } else { &[] };
        let is_publishers = |name: &str| publishers.is_empty() || publishers.iter().any(|it| name.contains(it));
        sighting.release?.pinned_images.iter().rfind(|PinnedImage { name, .. }| match sighting.subject {
            Subject::Image(own) => name.trim_start_matches("docker.io/") == own.trim_start_matches("docker.io/"),
            _ => is_publishers(name) && pin.system.spec.images.iter().any(|image| image.lists(name)),
        })
    }

    fn of_image(&self, repository: &str, tag: Written) -> Option<Pin> {
        let (system, image) = self.catalog.image(repository, &tag.text)?;
        let written = match image.series {
            Some(series) => Written { text: series.0.0.to_string(), form: Form::Text, ..tag },
            None => tag,
        };
        Some(Pin {
            image: Some(repository.to_owned()),
            ..Pin::new(system, written, by_pattern(&image.pattern), Basis::Tag)
        })
    }

    /// A tag in the values wins over the chart's own version.
    fn of_chart(
        &mut self,
        (system, chart): Match<'_, Arc<ChartSpec>>,
        own: Written,
        values: Option<&View>,
    ) -> Option<Pin> {
        // In its own chart a tag stands without the image's name.
        for (text, at) in values.filter(|_| !chart.tags.is_empty()).into_iter().flat_map(View::unread_layers) {
            self.unread.add_versions([system], text, at);
        }
        match values.and_then(|values| chart.tags.iter().find_map(|path| values.tag(path))) {
            Some((None, tag)) => return Some(of_tag_in_chart((system, chart), tag)),
            Some((Some(repository), tag)) => match self.of_image(&repository, tag) {
                // Somebody's own build has numbers of its own, but an add-on's still has to fit its chart.
                None if !chart.is_mapped() => {}
                pin => return pin,
            },
            None => {}
        }
        // That matters if the tag would name another series than the chart.
        let may_hide_tag = || chart.tags.iter().any(|path| values.is_none_or(|it| it.follow(path).is_partial()));
        let basis = if chart.is_mapped() && may_hide_tag() { Basis::ChartOrHiddenTag } else { Basis::Chart };
        Some(Pin::new(system, own, Scale::Chart(chart.clone()), basis))
    }

    /// Unless it has been found already, or the system's rule does not hold for this use of it.
    fn keep(&mut self, mut pin: Pin, sighting: &Sighting<'_>) {
        let is_known = |other: &Pin| other.is_written_like(&pin) && other.written.at == pin.written.at;
        if self.found.pins.len() == MAX_PINS {
            return self.unread.add(&pin.system, &pin.written.text, &pin.written.at);
        }
        let (system, setting, object) = (pin.system.clone(), sighting.setting, self.input.object);
        if self.found.pins.iter().any(is_known) {
            return;
        }
        let mounts = system.spec.data.as_ref().and_then(|_| storage::mounts(setting));
        let Some(Usage { storage, doubt }) = usage::of(&system, sighting, mounts.as_deref()) else { return };
        let is_whole = self.input.document.is_none_or(|document| !document.is_partial());
        if let (Some(data), Some(mounts), Subject::Image(repository)) = (&system.spec.data, &mounts, sighting.subject) {
            pin.bad_mount = mounts::find(data, repository, setting, mounts, is_whole);
        }
        match storage {
            _ if pin.written.form == Form::Absent && !is_whole => return,
            Some(Storage::Ephemeral) if is_whole && pin.refused_mount().is_none() => return,
            // Each version starts afresh there.
            Some(Storage::Ephemeral) if is_whole => pin.places.push(("mount", pin.written.text.clone())),
            Some(Storage::Volume { sort, name, .. }) if is_whole => pin.places.push((sort, name)),
            _ => {}
        }
        pin.doubt = doubt;
        for (index, exemption) in system.spec.exemptions.iter().enumerate() {
            let upgraders = match &exemption.upgraded_by {
                _ if !exemptions::holds(exemption, object, setting) => continue,
                Some(spec) => Search { system: &system, spec, searches: &self.searches }.around(sighting),
                None => vec![Upgrader { target: None, doubt: None }],
            };
            pin.exemptions.extend(upgraders.into_iter().map(|upgrader| (index, upgrader)));
        }
        let exemption_from = |(table, _): (Table<'_>, _)| {
            let exemption = table.spec.exemptions.iter().find(|it| exemptions::holds(it, object, setting))?;
            Some((table.id(), exemption.reason.clone()))
        };
        pin.table_exemptions = self.catalog.tables_of(&system).filter_map(exemption_from).collect();
        self.found.pins.push(pin);
    }
}

/// A chart runs its own publisher's image.
fn of_tag_in_chart((system, chart): Match<'_, Arc<ChartSpec>>, tag: Written) -> Pin {
    let mut repositories = system.spec.images.iter().flat_map(|image| &image.repositories).map(|it| it.as_str());
    let own = repositories.find(|it| !chart.repositories.is_empty() && chart.is_from(it));
    Pin { image: own.map(str::to_owned), ..of_tag(system, tag) }
}

/// A tag for whichever of its images a chart runs by default.
pub fn of_tag(system: &Arc<System>, tag: Written) -> Pin {
    let scales = system.spec.images.iter().map(|image| by_pattern(&image.pattern));
    let scale = scales.into_iter().find(|scale| system.read(&tag.text, scale).is_ok());
    Pin::new(system, tag, scale.unwrap_or(Scale::Own(None)), Basis::Tag)
}
