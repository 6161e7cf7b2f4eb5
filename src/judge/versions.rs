//! The one guard for the catalogue. An object's pins are found once, and each is judged under its own system's settings.

use super::{Engine, Past, pairing, scope};
use crate::carriers::Input;
use crate::catalog::Role;
use crate::facts::{Attempt, Facts};
use crate::finding::{Code, Doubt, Finding, Findings, Severity};
use crate::guards::fit::live::Live;
use crate::guards::fit::{Counterparts, FitSide};
use crate::guards::step::{Move, Sources};
use crate::guards::{LooksFor, fit, step};
use crate::object::{Action, Change, Object};
use crate::pins;
use crate::pins::Pin;

/// One pin's change.
#[derive(Clone)]
pub struct PinChange<'a> {
    /// That of the document which holds the pin.
    pub change: Change<'a>,
    pub new: &'a Pin,
    pub old: Option<&'a Pin>,
    /// Why there is no telling which one was the old.
    pub ambiguity: Option<Finding>,
    pub doubt: Option<Doubt>,
    /// For a document that is no object, the overrides in its comments.
    pub comments: Option<String>,
}

impl<'a> PinChange<'a> {
    pub fn new(change: Change<'a>, new: &'a Pin) -> Self {
        Self { change, new, old: None, ambiguity: None, doubt: None, comments: None }
    }
}

impl Engine {
    /// Of the systems that are switched on.
    pub fn has_pins(&self, object: &Object) -> bool {
        pins::find(&self.catalog, Input::alone(object)).pins.iter().any(|pin| self.is_on(pin, object))
    }

    /// Whether its system is switched on, and has this object in its scope.
    pub fn is_on(&self, pin: &Pin, object: &Object) -> bool {
        self.settings_for(pin.system.name(), &Change::standing(object)).is_some()
    }

    /// Whether somebody has asked for this system's versions in objects of this kind.
    pub fn is_asked_for(&self, pin: &Pin, object: &Object) -> bool {
        self.bindings_of(object.kind()).iter().any(|it| !it.watch.is_implied() && it.guard.name() == pin.system.name())
    }

    /// The versions in one write.
    pub(super) fn judge_versions_in(&self, change: &Change<'_>, facts: &Facts) -> Attempt<Vec<Finding>> {
        let (catalog, object) = (&self.catalog, change.object);
        let is_carrier =
            self.bindings_of(object.kind()).last().is_some_and(|it| it.watch.looks_for == LooksFor::VersionInCarrier);
        let is_same = !change.is_baseline && object.at("spec").json() == change.old_at("spec").json();
        if change.action() != Action::Write || ((is_same || !is_carrier) && catalog.fields(object).next().is_none()) {
            return Ok(Vec::new());
        }
        let sources = Sources::of(change, catalog, facts)?;
        let unread = sources.warning.filter(|(_, system)| self.settings_for(system, change).is_some());
        let mut findings =
            Vec::from_iter(self.apply_policy_to(object, unread.map(|(it, system)| it.raised_by(&system))));

        let find = |object, chart_source| pins::find(catalog, Input { chart_source, ..Input::alone(object) }).pins;
        let new = find(object, sources.new);
        let old = change.old.filter(|_| !new.is_empty()).map(|old| find(old, sources.old)).unwrap_or_default();
        for (pin, past) in new.iter().zip(pairing::in_one_object(&new, &old)) {
            let ambiguity = matches!(past, Past::Ambiguous(_)).then(|| {
                let message = "several old versions could be this one's, so the step was not checked; rename and upgrade in separate writes";
                Finding { title: pin.system.message_title(), ..Finding::warning(Code::AmbiguousObject, "spec", message) }
            });
            let own =
                PinChange { old: past.known().and_then(|at| old.get(*at)), ambiguity, ..PinChange::new(*change, pin) };
            findings.extend(self.judge_pin(&own, &Live(object), facts)?);
        }
        Ok(findings)
    }

    /// Its step and its fit.
    pub fn judge_pin(&self, own: &PinChange<'_>, others: &dyn Counterparts, facts: &Facts) -> Attempt<Vec<Finding>> {
        let PinChange { change, new, .. } = own;
        let is_standing = change.is_baseline;
        let is_quiet = !is_standing && own.old.is_some_and(|old| old.is_written_like(new)) && new.bad_mount.is_none();
        if is_quiet || self.settings_for(new.system.name(), change).is_none() {
            return Ok(Vec::new());
        }
        let old = step::as_it_runs(own.old, new, change, facts)?;
        let step = Move { old: old.as_ref(), new, is_standing };
        // The API server sends a create only if somebody asked for its kind.
        let is_update = old.is_some() || (change.old.is_some() && own.comments.is_none());
        let mut found = Vec::new();
        if is_update || step.cannot_start() || new.provided().is_some() || self.is_asked_for(new, change.object) {
            found = step.judge();
            let before = old.as_ref().filter(|_| !is_standing);
            if let Some(side) = FitSide::of(new, before, String::new()).filter(FitSide::is_changed) {
                let side = side.doubted(own.ambiguity.as_ref().map(|_| Doubt::OldUnknown));
                // A misfit that stands is reported once, on what runs on the other.
                let roles = if is_standing { &[Role::Tenant][..] } else { &Role::BOTH };
                let misfits = fit::judge(&self.catalog, &side, roles, others, facts)?;
                found.extend(misfits.into_iter().filter(|it| !is_standing || it.severity != Severity::Note));
            }
        }
        found.extend(own.ambiguity.clone().map(|it| Finding { field: Some(new.written.at.field.clone()), ..it }));
        Ok(self.apply_policy_to_pin(own, found))
    }

    pub(super) fn apply_policy_to_pin(&self, own: &PinChange<'_>, mut list: Vec<Finding>) -> Vec<Finding> {
        let (system, change) = (own.new.system.name(), &own.change);
        let Some(settings) = list.first().and_then(|_| self.settings_for(system, change)) else { return Vec::new() };
        list.iter_mut().for_each(|finding| finding.doubt(own.doubt));
        let (owner_overrides, is_in_plain_file) = (own.comments.clone(), own.comments.is_some());
        // An exception may name a resource of Terraform or a service of Compose.
        if is_in_plain_file && !change.object.kind().is_empty() {
            list = list.into_iter().map(|finding| finding.blaming(change.object)).collect();
        }
        let mut found =
            Findings { list, owner_overrides, is_in_plain_file, follows_release: !own.new.system.is_rule() };
        scope::excuse_if_in_doubt(&settings.scope, change.object, &mut found);
        let pipeline = self.pipeline(system, &settings, change);
        let old = own.old.filter(|_| !change.is_baseline && pipeline.has_error(&found));
        let before = old.map(|old| Move { old: Some(old), new: old, is_standing: true }.judge()).unwrap_or_default();
        pipeline.run(found, before, (!is_in_plain_file).then_some(change.object))
    }
}
