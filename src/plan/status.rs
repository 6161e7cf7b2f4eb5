//! For each version of an audit: its next legal step, and what holds that back.

use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use super::guarded::{Finder, Guarded};
use crate::carriers::Form;
use crate::catalog::{Role, System};
use crate::facts::Facts;
use crate::finding::{Code, Doubt, Finding, Severity};
use crate::guards::fit::FitSide;
use crate::guards::version_change::version_or_tag_in;
use crate::guards::{Guard, Position, fit};
use crate::judge::{Entry, Instance, Judge, Pair, Tracked};
use crate::object::{Change, FieldPath, NODE, Object};
use crate::pins::{Basis, Pin};
use crate::policy::format::KUBERNETES;
use crate::releases::{self, Known, Lag, NoExactVersion, Support, Wanted};
use crate::rules::{Series, Version};
use crate::source::{Location, Place};
use crate::text::brief;

#[derive(Default)]
pub struct UpgradeStatus {
    pub system: String,
    pub version: String,
    /// It is the version of a pool of nodes.
    pub is_pool: bool,
    /// The object in which it is written.
    pub object: Option<Arc<Object>>,
    /// Its file, or its name in a cluster.
    pub written_in: String,
    pub place: Option<Place>,
    pub environments: BTreeSet<String>,
    /// By the system's own rule. `None` if no later release is known, or none can be reached.
    pub next: Option<String>,
    /// The text that takes that step, or with no such step, the one to the newest patch.
    pub write: Option<Result<String, NoExactVersion>>,
    pub holds: Vec<Hold>,
    /// The newest version that is known, and how many series lie after its own.
    pub newest: Option<String>,
    pub series_behind: usize,
    /// That of its own series, if it is a later one.
    pub newest_patch: Option<String>,
    pub support: Support,
    /// The oldest workers, and how many minors the control plane may gain before they have to move.
    pub workers: Option<(Series, i64)>,
    pub guarded_by: GuardedBy,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum GuardedBy {
    #[default]
    Catalogue,
    /// A system that somebody has named, in a field or a chart's version.
    NamedSystem,
    BuiltInGuard,
}

#[derive(Clone, Debug)]
pub struct Hold {
    /// The name of a system, which may be its own.
    pub by: String,
    /// Else the step would pass with a warning.
    pub denies: bool,
    pub message: String,
}

/// One for each line, unless its environments differ in what comes next.
pub fn all(judge: &Judge<'_>, is_wanted: impl Fn(&Instance) -> bool) -> Vec<UpgradeStatus> {
    let (servers, finder) = (super::api_servers(judge), Finder::new(judge));
    let mut found = Vec::new();
    for Pair { new: instance, .. } in judge.comparison.pairs.iter().chain(&servers).filter(|it| is_wanted(&it.new)) {
        let environment = judge.environment_of(instance);
        for (pin, tracked) in instance.pins.iter().zip(Tracked::pins(instance)) {
            found.extend(of_pin(judge, &tracked).map(|it| (pin.mark.is_some(), it, environment)));
        }
        if !instance.document.is_partial() {
            let guards = judge.side.engine.bindings_for(instance.object()).unique_by(|it| it.guard.name());
            found.extend(guards.filter_map(|it| Some((false, of_guard(&finder, instance, &*it.guard)?, environment))));
        }
    }
    // A variable that is marked is also found where it is used, which tells more.
    let line = |status: &UpgradeStatus| status.place.as_ref().map(Place::line_id);
    let in_use: HashSet<_> =
        found.iter().filter(|(is_marked, ..)| !is_marked).filter_map(|(_, it, _)| line(it)).collect();
    let mut statuses = IndexMap::new();
    for (is_marked, status, environment) in found {
        if !is_marked || line(&status).is_none_or(|line| !in_use.contains(&line)) {
            let place = status.place.as_ref().map_or(status.written_in.clone(), Place::to_string);
            let key =
                format!("{:?}", (&status.system, status.is_pool, place, &status.version, &status.next, &status.holds));
            statuses.entry(key).or_insert(status).environments.extend(environment.map(str::to_owned));
        }
    }
    let (nodes, mut statuses): (Vec<_>, Vec<_>) =
        statuses.into_values().partition(|it| it.object.as_ref().is_some_and(|object| object.is_a(&NODE.kind)));
    // One Node stands for them all, and for their API server: the one that holds that back.
    if let Some(mut oldest) = nodes.into_iter().min_by_key(|it| it.workers) {
        oldest.holds.extend(statuses.iter().filter(|it| it.system == KUBERNETES).flat_map(|it| it.holds.clone()));
        statuses.extend(oldest.place.is_none().then_some(oldest));
    }
    statuses.sort_by(|a, b| a.system.cmp(&b.system));
    statuses
}

impl UpgradeStatus {
    fn new(system: &str, version: String, instance: &Instance, at: Option<Location>, guarded_by: GuardedBy) -> Self {
        let Entry { object, place, .. } = Entry::at(&instance.document, Finding::not_checked("", ""), at);
        let written_in = place.as_ref().map_or(instance.document.file(), |place| &place.source.file).bare_shown();
        Self { system: system.into(), version, object, written_in, place, guarded_by, ..Self::default() }
    }

    /// `later` are the versions after `from` that the rules know.
    fn add_releases(&mut self, tracked: &Tracked, from: &Version, later: &[Version]) {
        let Lag { series, newest, patch } = tracked.releases().lag(from, later);
        self.series_behind = series;
        self.newest = newest.map(|it| it.to_string());
        self.support = tracked.releases().support(from, releases::today());
        self.write = patch.as_ref().map(|it| spell(tracked, &Version::latest_of(it.series))).filter(Result::is_ok);
        self.newest_patch = patch.map(|it| it.to_string());
    }

    /// Of the legal steps, nearest first: the furthest that nothing holds, or else the last in the nearest series.
    /// One that can be written comes before one that cannot.
    fn choose(&mut self, tracked: Option<&Tracked>, steps: &[Version], held: impl Fn(&Version) -> Vec<Hold>) {
        let in_nearest_series = steps.iter().rfind(|to| steps.first().is_some_and(|first| first.series == to.series));
        let mut free = steps.iter().rev().filter(|to| held(to).is_empty()).peekable();
        let furthest = free.peek().copied();
        let exact = tracked.and_then(|tracked| free.find(|to| spell(tracked, to).is_ok()));
        let next = exact.or(furthest).or(in_nearest_series);
        self.write = tracked.zip(next).map(|(tracked, to)| spell(tracked, to)).or(self.write.take());
        (self.next, self.holds) = (next.map(Version::to_string), next.map(held).unwrap_or_default());
    }

    /// What would deny the next step.
    pub fn denial(&self) -> Option<&str> {
        self.holds.iter().find(|hold| hold.denies).map(|hold| hold.message.as_str())
    }
}

fn spell(tracked: &Tracked, version: &Version) -> Result<String, NoExactVersion> {
    tracked.spell(Wanted { version, is_given: false })
}

fn of_pin(judge: &Judge<'_>, tracked: &Tracked) -> Option<UpgradeStatus> {
    let (engine, instance, pin) = (judge.side.engine, &tracked.instance, tracked.as_pin()?);
    let (system, side) = (&*pin.system, FitSide::of(pin, Some(pin), String::new()));

    let is_hidden = pin.written.form == Form::Hidden;
    let is_bystander = side.is_none() && pin.version().is_some() && pin.doubt != Some(Doubt::AnonymousVolume);
    if (!engine.is_on(pin, instance.object()) && system.name() != KUBERNETES)
        || is_bystander
        || !(pin.written.is_version() || is_hidden)
    {
        return None;
    }
    let is_named = pin.basis != Basis::Tag && engine.is_asked_for(pin, instance.object());
    let guarded_by = if is_named { GuardedBy::NamedSystem } else { GuardedBy::Catalogue };
    let version =
        if is_hidden { "unknown".to_owned() } else { pin.version().map_or(tracked.text(), |it| it.to_string()) };
    let mut status = UpgradeStatus::new(system.name(), version, instance, tracked.location(), guarded_by);
    status.is_pool = pin.is_pool;
    let side = side.or_else(|| FitSide::of(&Pin { doubt: None, ..pin.clone() }, Some(pin), String::new()));
    let Some(side) = side else {
        status.holds.push(Hold::own(system, false, "its release cannot be told from what is written".into()));
        return Some(status);
    };
    let (from, later) = (&side.version, later_versions(judge, pin, &side.version));
    status.add_releases(tracked, from, &later);
    if let Some(runs) = pin.status.running.as_ref().filter(|it| it.series != side.version.series) {
        status.write = None;
        status.holds.push(Hold::own(system, true, format!("{runs} still runs, so the last change has not rolled out")));
        return Some(status);
    }
    let by_rule = |to: &Version| {
        let lacked = system.spec.keeps.iter().find(|part| part.has_to_be_added(&pin.written.text, to));
        let (strength, way) = match system.objection(from, to).filter(|_| !pin.may_skip_steps()) {
            Some(strength) => (strength, system.clauses.breach(from, to).and_then(|it| it.clause.way.as_deref())),
            None => lacked.map(|part| (part.strength, part.way.as_deref()))?,
        };
        let way = way.map_or("`skewgate path` gives the way".to_owned(), brief);
        Some(Hold::own(system, strength.denies(), format!("{to} cannot be reached in place; {way}")))
    };
    let held = |to: &Version| {
        let (own, others) = (FitSide { version: to.clone(), ..side.clone() }, judge.inventory.around(instance));
        let attempt = |facts: &Facts| fit::judge(&engine.catalog, &own, &Role::BOTH, &others, facts);
        let misfits = Facts::gather(attempt, |query| judge.inventory.answer(query));
        misfits.iter().filter(|it| it.severity != Severity::Note).map(Hold::of).chain(by_rule(to)).collect()
    };
    let legal = Vec::from_iter(later.iter().filter(|to| by_rule(to).is_none_or(|hold| !hold.denies)).cloned());
    status.choose(Some(tracked), &legal, held);
    status.holds.extend(later.first().filter(|_| legal.is_empty()).and_then(by_rule));
    // Nothing says who runs an API server, or how that spells its versions.
    status.write.take_if(|_| system.name() == KUBERNETES && pin.mark.is_none());
    Some(status)
}

fn later_versions(judge: &Judge<'_>, pin: &Pin, from: &Version) -> Vec<Version> {
    let (system, mut later) = (&pin.system, judge.side.engine.catalog.known_versions(&pin.system));
    let counted =
        system.ladder().furthest(from.series).filter(|next| system.clauses.newest.is_none_or(|newest| *next <= newest));
    later.extend(counted.filter(|next| later.iter().all(|it| it.series != *next)).map(Version::latest_of));
    // Past the newest that the rules know, a step would only be assumed.
    let last = later.iter().map(|it| it.series).max();
    let released = Known::of(system).versions().into_iter().map(|it| it.series).filter(|series| Some(*series) < last);
    later.extend(
        released.filter(|series| later.iter().all(|it| it.series != *series)).map(Version::latest_of).collect_vec(),
    );
    later.retain(|version| version.series > from.series);
    later.sort_by_key(Version::numbers);
    later
}

fn of_guard(finder: &Finder<'_>, instance: &Rc<Instance>, guard: &dyn Guard) -> Option<UpgradeStatus> {
    let (judge, upgrades) = (finder.judge, guard.upgrades()?);
    let Guarded { position: Position { version, workers, .. }, field, .. } = finder.find(instance, guard)?;
    let holder = field.as_ref().map_or(instance, |it| &it.instance);
    let location =
        holder.document.locate(&field.as_ref().map(Tracked::field).unwrap_or_default(), &version.to_string());
    let mut status = UpgradeStatus::new(guard.name(), version.to_string(), holder, location, GuardedBy::BuiltInGuard);
    status.object = Some(instance.object().clone());
    if let Some(field) = &field {
        status.add_releases(field, &version, &[]);
    }

    let limit = workers.zip(upgrades.skew).map(|(workers, skew)| skew.newest_server(workers));
    status.workers = workers.zip(limit.map(|limit| i64::from(limit.minor) - i64::from(version.series.minor)));
    let next = upgrades.ladder.furthest(version.series).map(|next| limit.map_or(next, |limit| next.min(limit)));
    let next = next.filter(|next| *next > version.series).map(Version::latest_of);
    let hold = |message| Hold { by: guard.name().to_owned(), denies: true, message };
    let edited = field.as_ref().filter(|_| !instance.object().is_a(&NODE.kind));
    let held = |to: &Version| {
        edited.iter().filter_map(|it| denial(judge, &it.instance, &it.field(), to.series)).map(hold).collect()
    };
    status.choose(field.as_ref(), next.as_slice(), held);
    if limit.is_some_and(|limit| limit <= version.series) {
        status.holds.push(hold("upgrade the workers first".to_owned()));
    }
    Some(status)
}

/// Tries the upgrade out.
fn denial(judge: &Judge<'_>, instance: &Instance, field: &FieldPath, next: Series) -> Option<String> {
    let (document, node) = (&instance.document, instance.object().follow(field));
    let (text, written) = (node.str()?, version_or_tag_in(node)?);
    if written.series == next {
        return Some(format!("the upgrade to {written} has not rolled out"));
    }
    let ((head, tail), mut value) =
        (text.rsplit_once(written.to_string().trim_start_matches('v'))?, document.value().clone());
    value.set(field, format!("{head}{next}.0{tail}").as_str().into());
    let upgraded = judge.side.namespaces.place(&document.with_value(value)?);
    let change = Change::in_file(&upgraded.object, Some(&document.object));
    let verdict =
        Facts::gather(|facts| judge.side.engine.validate(&change, facts), |query| judge.answer(query, instance));
    verdict.findings.iter().find(|it| it.would_deny()).map(Finding::cause)
}

impl Hold {
    fn own(system: &System, denies: bool, message: String) -> Self {
        Self { by: system.name().into(), denies, message: format!("{}: {message}", brief(system.title())) }
    }

    fn of(finding: &Finding) -> Self {
        let by = match finding.code {
            Code::WorkerTooOld => "workers",
            Code::WorkerTooNew => "control-plane",
            _ => &finding.subject,
        };
        Self { by: by.to_owned(), denies: finding.is_error(), message: finding.cause() }
    }
}
