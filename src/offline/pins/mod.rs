//! Judges the versions of a change across its files: a pin may be written in one, used in another, and
//! have been in a third.

pub mod case;
mod files;
pub mod fits;
mod instances;
pub mod inventory;
mod overlays;
mod rewriting;
mod selection;
pub mod survey;
mod tracing;
mod variables;

use std::collections::{HashMap, HashSet};

use self::case::Case;
use self::files::path_of;
use self::fits::Fits;
use self::instances::{Instance, Pasts};
use self::inventory::{Installation, Inventory};
use self::survey::Located;
use self::tracing::TracedPin;
use super::lineage::{Lineages, TracedChange};
use super::{Past, Surroundings};
use crate::carriers::Input;
use crate::facts::{Answer, Facts};
use crate::finding::{Code, Doubt, Finding};
use crate::guards::step;
use crate::judge::{Binding, Coverage, Engine, Verdict};
use crate::object::{Change, Object, Origin};
use crate::pins::{self, Pin, Status, pairing};
use crate::source::{Document, History, Locator, Place};
use crate::text::brief;

#[derive(Clone, Copy)]
pub struct Sides<'a> {
    /// The objects that are being checked, and one past for each.
    pub new: &'a [Document],
    pub pasts: &'a [Past<'a>],
    /// The other documents that are being checked.
    pub new_others: &'a [Document],
    /// Documents of any kind that were given as old.
    pub old: &'a [Document],
    pub history: &'a History,
    /// What a cluster holds for each of `new`, if one was asked.
    pub stored: &'a [Option<Document>],
    pub lineages: Option<&'a Lineages<'a>>,
}

impl<'a> Sides<'a> {
    /// All of the new side, checked or not.
    fn documents(&self) -> Vec<&'a Document> {
        [self.new, self.new_others, &self.history.elsewhere, &self.history.others_elsewhere]
            .into_iter()
            .flatten()
            .collect()
    }

    /// Those from files, and then those that only a cluster stores.
    fn old_documents(&self) -> Vec<&'a Document> {
        let mut old = Vec::from_iter([self.old, &self.history.old, &self.history.old_others].into_iter().flatten());
        let listed: HashSet<_> = old.iter().map(|it| std::ptr::from_ref(*it)).collect();
        old.extend(
            self.pasts.iter().filter_map(Past::manifest).filter(|it| !listed.contains(&std::ptr::from_ref(*it))),
        );
        old
    }
}

/// A pin, and the one that it was.
struct PinChange<'a> {
    new: &'a Located,
    old: Option<&'a Located>,
    /// Why there is no telling which one it was.
    doubt: Option<Finding>,
}

#[derive(Default)]
pub struct Outcome {
    pub findings: Vec<PlacedFinding>,
    /// How many pins had an old version that they were compared with.
    pub compared: usize,
    /// Whether some document that is no object carries versions.
    pub has_carriers: bool,
}

pub struct PlacedFinding {
    pub finding: Finding,
    /// The document in which the version is written.
    pub manifest: Document,
    pub place: Option<Place>,
}

/// Pairs each pin with its old self, and judges its step and its fit. It also raises the coverage in `verdicts`,
/// which has one for each of the new objects.
pub fn judge(engine: &Engine, sides: Sides<'_>, surroundings: Surroundings<'_>, verdicts: &mut [Verdict]) -> Outcome {
    let Sides { new, new_others, history, .. } = sides;
    let checked: HashSet<_> = new.iter().chain(new_others).map(path_of).collect();
    let (documents, old_documents) = (sides.documents(), sides.old_documents());
    let (after, before) =
        rayon::join(|| survey::of(engine.catalog(), &documents), || survey::of(engine.catalog(), &old_documents));
    let context = in_context(engine, surroundings, &documents);

    let pasts: Pasts<'_> = new.iter().map(Document::position).zip(sides.pasts).collect();
    let stored: HashMap<_, _> = new.iter().map(Document::position).zip(sides.stored).collect();
    let new_pins = Vec::from_iter(after.pins.iter().map(|pin| Instance::new(pin, &pasts, history)));
    let old_pins = Vec::from_iter(before.pins.iter().map(Instance::old));
    let pairs = pair(&new_pins, &old_pins, &pasts);
    let installed = pairs.iter().filter_map(|PinChange { new, old, doubt }| {
        let installation = Installation::of(new, *old)?;
        let party = installation.party.doubted(doubt.as_ref().map(|_| Doubt::OldUnknown));
        Some(Installation { party, ..installation })
    });
    let inventory =
        Inventory::from_iter(installed.chain(context.iter().filter_map(|it| Installation::of(it, Some(it)))));
    let indexes: HashMap<_, _> =
        inventory.installations.iter().map(|it| std::ptr::from_ref(it.located)).zip(0..).collect();
    let fits = Fits::new(engine.catalog(), &inventory, surroundings);

    let (mut outcome, mut locator) =
        (Outcome { has_carriers: after.others_read > 0, ..Outcome::default() }, Locator::default());
    let (mut hosts, mut compared, mut reported) = (HashSet::new(), HashSet::new(), HashSet::new());
    for PinChange { new: located, old, doubt } in &pairs {
        let Located { pin, host, kustomization, .. } = located;
        let (system, manifest) = (pin.system.name(), located.manifest());
        let change = Change::new(&host.object, old.map(|old| &*old.host.object), Origin::File);
        let is_checked = [host, manifest].into_iter().chain(kustomization).any(|it| checked.contains(path_of(it)));
        let Some(settings) = is_checked.then(|| engine.settings_for(system, &change)).flatten() else { continue };
        hosts.insert(host.position());

        let live = stored.get(&host.position()).and_then(|it| it.as_ref());
        let past = live.or_else(|| pasts.get(&host.position())?.manifest()).map(|past| &*past.object);
        let old_pin = old.map(|old| live.map_or_else(|| old.pin.clone(), |live| with_status(engine, &old.pin, live)));
        let old_pin = Facts::gather(
            |facts| step::as_it_runs(old_pin.as_ref(), pin, &Change::new(&host.object, past, Origin::File), facts),
            |query| surroundings.cluster.map_or(Answer::Found(Vec::new()), |cluster| cluster.answer(query, "")),
        );
        let case = Case { engine, settings: &settings, new: located, old: old_pin.as_ref() };
        let spot = (system, manifest.position(), &pin.written.spot.field, &pin.written.text);
        compared.extend(case.step().is_compared().then_some(spot));
        // As at admission, where a create is sent only if somebody asked for its kind.
        let mut bindings = engine.bindings_of(host.object.kind()).iter();
        let is_wanted = case.old.is_some()
            || case.step().cannot_start()
            || bindings.any(|it| it.guard.name() == system && !it.watch.is_implied());
        let index = indexes.get(&std::ptr::from_ref(*located)).copied();
        let mut found = Vec::new();
        if is_wanted {
            found.extend(case.step().judge().into_iter().chain(index.into_iter().flat_map(|index| fits.judge(index))));
        }
        found.extend(doubt.clone().map(|doubt| Finding { field: Some(pin.written.spot.field.clone()), ..doubt }));
        let mut findings = case.settle(found, &mut locator);
        let lacks_status = case.step().is_change() && case.old.is_some_and(|old| old.status.running.is_none());
        if let Some((lineages, old)) = sides.lineages.zip(*old).filter(|(it, old)| lacks_status && it.holds(&old.host))
        {
            trace(lineages, case, old, index.map(|index| (&fits, index)), &mut findings);
        }
        for finding in findings {
            let entry = finding.override_entry.clone();
            let of_pair = (finding.code == Code::VersionMisfit).then(|| finding.cause());
            if reported.insert((spot, finding.code, finding.severity.as_str(), entry, of_pair)) {
                outcome.findings.push(PlacedFinding {
                    finding,
                    manifest: manifest.clone(),
                    place: located.place(&mut locator),
                });
            }
        }
    }
    for (manifest, verdict) in new.iter().zip(verdicts) {
        let has_pin = hosts.contains(&manifest.position());
        verdict.coverage = verdict.coverage.max(coverage(engine, &manifest.object, has_pin));
    }
    Outcome { compared: compared.len(), ..outcome }
}

fn pair<'a>(new: &'a [Instance<'a>], old: &'a [Instance<'a>], pasts: &Pasts<'_>) -> Vec<PinChange<'a>> {
    let pairs = instances::pair(new, old).finish().map(|(instance, past)| {
        let doubt = match (&past, pasts.get(&instance.located.host.position())) {
            (pairing::Past::Ambiguous(rivals), _) => {
                Past::of_rivals(&Vec::from_iter(rivals.iter().map(|it| &it.located.host))).doubt()
            }
            (pairing::Past::New, Some(past)) => past.doubt(),
            _ => None,
        };
        let old = past.known().filter(|old| instance.may_have_been(old)).map(|old| old.located);
        PinChange { new: instance.located, old, doubt }
    });
    pairs.collect()
}

fn coverage(engine: &Engine, object: &Object, has_pin: bool) -> Coverage {
    let is_watched = |it: &Binding| it.watch.is_of_system() && object.is_a(&it.watch.resource.kind);
    match has_pin {
        true => Coverage::Judged,
        false if engine.bindings_of(object.kind()).iter().any(is_watched) => Coverage::Carrier,
        false => Coverage::Unguarded,
    }
}

/// The pins of the context, less those that a document of the change stands in for.
fn in_context(
    engine: &Engine,
    Surroundings { context, other_context, .. }: Surroundings<'_>,
    documents: &[&Document],
) -> Vec<Located> {
    if context.is_empty() && other_context.is_empty() {
        return Vec::new();
    }
    let identities: HashSet<_> =
        documents.iter().filter_map(|it| it.object.identity().filter(|_| it.is_object)).collect();
    let files: HashSet<_> = documents.iter().filter_map(|it| it.source.file.path.canonicalize().ok()).collect();
    let is_shadowed = |host: &Document| {
        host.object.identity().is_some_and(|identity| identities.contains(&identity))
            || host.source.file.path.canonicalize().is_ok_and(|path| files.contains(&path))
    };
    let mut pins = survey::of(engine.catalog(), &Vec::from_iter(context.iter().chain(other_context))).pins;
    pins.retain(|located| !is_shadowed(&located.host));
    pins
}

/// An old pin from a file, with what the cluster says about it.
fn with_status(engine: &Engine, old: &Pin, stored: &Document) -> Pin {
    let pins = pins::find(engine.catalog(), Input::alone(&stored.object)).pins;
    match pins.into_iter().find(|pin| (pin.system.name(), &pin.slot) == (old.system.name(), &old.slot)) {
        Some(Pin { status, .. }) => {
            Pin { status: Status { running: old.status.running.clone().or(status.running), ..status }, ..old.clone() }
        }
        None => old.clone(),
    }
}

fn trace(
    lineages: &Lineages<'_>,
    case: Case<'_, '_>,
    old: &Located,
    installation: Option<(&Fits<'_>, usize)>,
    findings: &mut Vec<Finding>,
) {
    let Case { engine, settings, .. } = case;
    let [base, new] = [old, case.new].map(|located| TracedPin { engine, located: located.clone() });
    let judge = |from: &TracedPin<'_>, to: &TracedPin<'_>| {
        let case = Case { engine, settings, new: &to.located, old: Some(&from.located.pin) };
        case.settle(case.step().judge(), &mut Locator::default())
    };
    let misfits = |from: &TracedPin<'_>, to: &TracedPin<'_>| {
        let case = Case { engine, settings, new: &to.located, old: Some(&from.located.pin) };
        let found = installation.map(|(fits, index)| fits.judge_earlier(index, &from.located.pin, &to.located.pin));
        case.settle(found.unwrap_or_default(), &mut Locator::default())
    };
    let settle = |finding| case.settle(vec![finding], &mut Locator::default());
    let title = format!("{}: ", brief(case.new.pin.system.title()));
    lineages.revise(
        &TracedChange { base: &base, new: &new, title, misfits: &misfits, judge: &judge, settle: &settle },
        findings,
    );
}
