//! One system of the catalogue as a guard: from what runs, is this one move legal?

mod judge;
mod preconditions;
mod release;
mod watches;
mod workload;

use std::sync::Arc;

pub use self::judge::Move;
use self::release::Sources;
use super::fit::{FitSide, Fitting, live};
use super::{Guard, LooksFor, Position, Upgrades, Watch};
use crate::carriers::{self, Input};
use crate::catalog::{Catalog, Role, System, Table};
use crate::facts::{Facts, Permission, Query, Stop};
use crate::finding::{Code, Finding, Findings};
use crate::object::{Change, Object};
use crate::pins::pairing::{Pairing, Past};
use crate::pins::{self, Basis, Pin};
use crate::text::brief;

pub struct Step {
    pub system: Arc<System>,
    /// With every system, since one image may take another's place.
    pub catalog: Arc<Catalog>,
    /// Somebody asked for it by name.
    pub is_named: bool,
}

impl Step {
    fn all_pins(&self, object: &Object, chart_source: Option<&Object>) -> Vec<Pin> {
        pins::find(&self.catalog, Input { chart_source, ..Input::alone(object) }).pins
    }

    /// Much cheaper than finding its pins.
    fn may_be_in(&self, object: &Object) -> bool {
        let parts = carriers::naming_parts(object);
        self.system.spec.resources.iter().any(|field| field.resource.kind == object.kind())
            || self.system.words().any(|word| parts.iter().any(|part| part.contains(word)))
    }

    fn misfits(
        &self,
        pin: &Pin,
        old: Option<&Pin>,
        object: &Object,
        facts: &Facts,
    ) -> Result<Vec<Finding>, Box<Query>> {
        let mut findings: Vec<Finding> = Vec::new();
        let Some(own) = FitSide::of(pin, old, String::new()).filter(FitSide::is_changed) else { return Ok(findings) };
        for (table, role) in self.tables() {
            let fitting = Fitting { catalog: &self.catalog, table, role, pin, own: &own };
            // One lookup that fails is met by every table that needs it.
            let found = live::judge(&fitting, object, facts)?.into_iter();
            let unheard = Vec::from_iter(found.filter(|it| findings.iter().all(|heard| heard.message != it.message)));
            findings.extend(unheard);
        }
        Ok(findings)
    }

    /// Those that deny come first, in case the time runs out.
    fn tables(&self) -> Vec<(Table<'_>, Role)> {
        let mut tables = Vec::from_iter(self.catalog.tables_of(&self.system));
        tables.sort_by_key(|(table, _)| !table.spec.strength.denies());
        tables
    }

    fn own_pins(&self, object: &Object) -> impl Iterator<Item = Pin> {
        let pins = if self.may_be_in(object) { self.all_pins(object, None) } else { Vec::new() };
        pins.into_iter().filter(|pin| Arc::ptr_eq(&pin.system, &self.system))
    }
}

impl Guard for Step {
    fn name(&self) -> &str {
        self.system.name()
    }

    fn watches(&self) -> Vec<Watch> {
        watches::of(&self.system, self.is_named)
    }

    fn reads(&self) -> Vec<Permission> {
        [live::reads(&self.catalog, &self.system), release::reads(&self.system), workload::reads(&self.system)].concat()
    }

    fn is_about(&self, object: &Object, _: &Watch) -> bool {
        self.own_pins(object).next().is_some()
    }

    fn concerns(&self, change: &Change<'_>, watch: &Watch) -> bool {
        // Comparing two versions of Helm values would cost as much as judging them, which finds no change either.
        (change.old.is_some() || !watch.is_implied())
            && (watch.looks_for == LooksFor::VersionInCarrier || watch.is_altered_by(change))
    }

    fn validate(&self, change: &Change<'_>, facts: &Facts, findings: &mut Findings) -> Result<(), Stop> {
        if !self.may_be_in(change.object) {
            return Ok(());
        }
        let sources = Sources::of(change, &self.system, facts).map_err(Stop::Needs)?;
        findings.extend(sources.warning);
        findings.follows_release = true;
        let new = self.all_pins(change.object, sources.new);
        let old = change.old.map(|old| self.all_pins(old, sources.old)).unwrap_or_default();
        let pairs = Pairing::new(&new, &old)
            .by(|pin| Some(&pin.slot))
            .by(|_| Some(()))
            .across_systems_by(|pin| Some(&pin.slot));
        for (new, past) in pairs.finish().filter(|(pin, _)| Arc::ptr_eq(&pin.system, &self.system)) {
            if change.is_baseline() {
                findings.extend(Move { old: past.known(), new, is_standing: true }.judge());
                continue;
            }
            if let Past::Ambiguous(_) = past {
                let title = brief(self.system.title());
                let message = format!(
                    "{title}: several old versions could be this one's, so the step was not checked; rename and upgrade in separate writes"
                );
                findings.push(Finding::warning(Code::AmbiguousObject, new.written.spot.field.clone(), message));
            }
            let old = as_it_runs(past.known(), new, change, facts).map_err(Stop::Needs)?;
            findings.extend(Move { old: old.as_ref(), new, is_standing: false }.judge());
            findings.extend(self.misfits(new, old.as_ref(), change.object, facts).map_err(Stop::Needs)?);
        }
        Ok(())
    }

    fn upgrades(&self) -> Option<Upgrades<'_>> {
        Some(Upgrades { ladder: self.system.ladder(), component: "application", skew: None })
    }

    fn position(&self, object: &Object, _: &Facts) -> Result<Option<Position>, Stop> {
        let version = |pin: Pin| {
            pin.status.running.or_else(|| Some(self.system.read(&pin.written.text, &pin.scale).ok()?.version))
        };
        let pins = self.own_pins(object).filter(|pin| self.is_named && pin.basis != Basis::Tag);
        Ok(Position::of(pins.map(version), None))
    }
}

/// The old pin of a change to a stored object, with what other objects say about the version that runs.
pub fn as_it_runs(old: Option<&Pin>, new: &Pin, change: &Change<'_>, facts: &Facts) -> Result<Option<Pin>, Box<Query>> {
    if old.is_some_and(|old| old.is_written_like(new)) {
        return Ok(old.cloned());
    }
    let release = release::referring_to(change.object, facts)?;
    match (old.cloned(), release, change.old) {
        (Some(old), Some(release), _) => Ok(Some(old.with_status_of(release))),
        (Some(old), None, Some(stored)) => workload::with_status(old, stored, facts).map(Some),
        (Some(old), None, None) => Ok(Some(old)),
        (None, release, stored) => Ok(release.or(stored).and_then(|release| new.as_deployed_by(release))),
    }
}
