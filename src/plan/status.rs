//! For each version of an audit: its next legal step, and what holds that back.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use crate::carriers::Form;
use crate::catalog::{Role, System};
use crate::facts::{Facts, Stop};
use crate::finding::{Doubt, Finding, Severity};
use crate::guards::fit::FitSide;
use crate::guards::version_change::version_or_tag_in;
use crate::guards::{Position, fit};
use crate::judge::{Binding, Entry, Instance, Judge, Pair, Tracked};
use crate::object::{Change, FieldPath, NODE, Object};
use crate::pins::{Basis, Pin};
use crate::policy::format::KUBERNETES;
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
    pub holds: Vec<Hold>,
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
    let servers = super::api_servers(judge);
    let mut found = Vec::new();
    for Pair { new: instance, .. } in judge.comparison.pairs.iter().chain(&servers).filter(|it| is_wanted(&it.new)) {
        let environment = judge.environment_of(instance);
        for (pin, tracked) in instance.pins.iter().zip(Tracked::pins(instance)) {
            found.extend(of_pin(judge, &tracked).map(|it| (pin.mark.is_some(), it, environment)));
        }
        if !instance.document.is_partial() {
            let guards = judge.side.engine.bindings_for(instance.object()).unique_by(|it| it.guard.name());
            found.extend(guards.filter_map(|it| Some((false, of_guard(judge, instance, it)?, environment))));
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

    /// Of the legal steps, nearest first: the furthest that nothing holds, or else the last in the nearest series.
    fn choose(&mut self, steps: &[Version], held: impl Fn(&Version) -> Vec<Hold>) {
        let in_nearest_series = steps.iter().rfind(|to| steps.first().is_some_and(|first| first.series == to.series));
        let next = steps.iter().rfind(|to| held(to).is_empty()).or(in_nearest_series);
        (self.next, self.holds) = (next.map(Version::to_string), next.map(held).unwrap_or_default());
    }

    /// What would deny the next step.
    pub fn denial(&self) -> Option<&str> {
        self.holds.iter().find(|hold| hold.denies).map(|hold| hold.message.as_str())
    }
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
    status.is_pool = pin.is_pool();
    let side = side.or_else(|| FitSide::of(&Pin { doubt: None, ..pin.clone() }, Some(pin), String::new()));
    let Some(side) = side else {
        status.holds.push(Hold::own(system, false, "its release cannot be told from what is written".into()));
        return Some(status);
    };
    if let Some(runs) = pin.status.running.as_ref().filter(|it| it.series != side.version.series) {
        status.holds.push(Hold::own(system, true, format!("{runs} still runs, so the last change has not rolled out")));
        return Some(status);
    }
    let (from, later) = (&side.version, later_versions(judge, pin, &side.version));
    let by_rule = |to: &Version| {
        let strength = system.objection(from, to).filter(|_| !pin.is_pool())?;
        let way = system.clauses.breach(from, to).and_then(|it| it.clause.way.as_deref());
        let way = way.map_or("`skewgate path` gives the way".to_owned(), brief);
        Some(Hold::own(system, strength.denies(), format!("{to} is no plain upgrade; {way}")))
    };
    let held = |to: &Version| {
        let (own, others) = (FitSide { version: to.clone(), ..side.clone() }, judge.inventory.around(instance));
        let attempt = |facts: &Facts| fit::judge(&engine.catalog, &own, &Role::BOTH, &others, facts);
        let misfits = Facts::gather(attempt, |query| judge.inventory.answer(query));
        misfits.iter().filter(|it| it.severity != Severity::Note).map(Hold::of).chain(by_rule(to)).collect()
    };
    let legal = Vec::from_iter(later.iter().filter(|to| by_rule(to).is_none_or(|hold| !hold.denies)).cloned());
    status.choose(&legal, held);
    status.holds.extend(later.first().filter(|_| legal.is_empty()).and_then(by_rule));
    Some(status)
}

fn later_versions(judge: &Judge<'_>, pin: &Pin, from: &Version) -> Vec<Version> {
    let (system, mut later) = (&pin.system, judge.side.engine.catalog.known_versions(&pin.system));
    let counted =
        system.ladder().furthest(from.series).filter(|next| system.clauses.newest.is_none_or(|newest| *next <= newest));
    later.extend(counted.filter(|next| later.iter().all(|it| it.series != *next)).map(Version::latest_of));
    later.retain(|version| version.series > from.series);
    later.sort_by_key(Version::numbers);
    later
}

fn of_guard(judge: &Judge<'_>, instance: &Instance, Binding { guard, watch, .. }: &Binding) -> Option<UpgradeStatus> {
    let (object, upgrades) = (instance.object(), guard.upgrades()?);
    let position = |facts: &Facts| match guard.position(object, facts) {
        Err(Stop::Needs(query)) => Err(query),
        // The verdict has said why.
        other => Ok(other.ok().flatten()),
    };
    let Position { version, workers } = Facts::gather(position, |query| judge.answer(query, instance))?;
    let field = watch.version_fields.iter().find(|path| object.follow(path).exists()).map(|path| object.locate(path));
    let location = instance.document.locate(&field.clone().unwrap_or_default(), &version.to_string());
    let mut status = UpgradeStatus::new(guard.name(), version.to_string(), instance, location, GuardedBy::BuiltInGuard);

    let limit = workers.zip(upgrades.skew).map(|(workers, skew)| skew.newest_server(workers));
    status.workers = workers.zip(limit.map(|limit| i64::from(limit.minor) - i64::from(version.series.minor)));
    let next = upgrades.ladder.furthest(version.series).map(|next| limit.map_or(next, |limit| next.min(limit)));
    let hold = |message| Hold { by: guard.name().to_owned(), denies: true, message };
    let field = field.filter(|_| !object.is_a(&NODE.kind));
    let held = |to: &Version| field.iter().filter_map(|it| denial(judge, instance, it, to.series)).map(hold).collect();
    status.choose(next.filter(|next| *next > version.series).map(Version::latest_of).as_slice(), held);
    status
        .holds
        .extend(limit.filter(|limit| *limit <= version.series).map(|_| hold("upgrade the workers first".to_owned())));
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
        Self { by: finding.subject.clone(), denies: finding.is_error(), message: finding.text() }
    }
}
