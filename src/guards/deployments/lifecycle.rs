//! Decides, for one write, which defaults are set, kept or withdrawn.
//!
//! First whatever skewgate left in the spec is taken out, which leaves the spec as its author
//! meant it. Then each default that is recorded or due, and for which there is room, goes in:
//! a recorded one with its old value, never today's.

use serde_json::Value;

use super::Intent;
use super::authorship::Authorship;
use super::defaults::{SpecDefault, standard};
use super::slot::Slot;
use super::stamps::{Record, record_of};
use crate::model::{Change, Code, Finding, Object, Origin};

/// Set by the Deployment controller, and lost when a manifest replaces the object.
const REVISION: &str = "deployment.kubernetes.io/revision";

pub struct Outcome {
    pub spec: Value,
    pub record: Record,
    pub findings: Vec<Finding>,
}

pub fn apply(change: &Change<'_>, intent: Intent, sent: &Value, old_spec: Option<&Value>) -> Outcome {
    let write = Write::new(change, sent, old_spec);
    let defaults = standard(sent);
    let standings: Vec<_> = defaults.iter().map(|default| write.standing(default)).collect();

    let mut authored = sent.clone();
    for (default, standing) in defaults.iter().zip(&standings) {
        if let Standing::Recorded { values, is_carried: true } = standing {
            write.take_out(default, values, &mut authored);
        }
    }
    let has_room: Vec<_> = defaults.iter().map(|default| write.has_room(default, &authored)).collect();

    let mut withheld = Vec::new();
    let mut outcome = Outcome { spec: authored, record: Record::new(), findings: Vec::new() };
    for ((default, standing), has_room) in defaults.iter().zip(standings).zip(has_room) {
        let is_recorded = match standing {
            Standing::Absent => false,
            Standing::Frozen => true,
            Standing::Due if intent != Intent::Apply => {
                withheld.extend((has_room && intent == Intent::Advise).then_some(default.name.as_str()));
                false
            }
            Standing::Due | Standing::Recorded { .. } if has_room => {
                write.fill(default, &standing, &mut outcome);
                true
            }
            Standing::Due => false,
            // The author has written the very same values, as in a manifest printed by `mutate`.
            Standing::Recorded { values, is_carried } => is_carried && values_in(default, &outcome.spec) == values,
        };
        if is_recorded {
            outcome.record.insert(default.name.clone());
        }
    }
    if !withheld.is_empty() {
        let message = format!("would get the defaults {} in Enforce mode", withheld.join(", "));
        outcome.findings.push(Finding::warning(Code::DefaultsWithheld, "spec", message));
    }
    outcome
}

/// Where one default stands before this write.
enum Standing<'a> {
    /// Never set, and this is no time to set it.
    Absent,
    /// What it applies to appears in this write.
    Due,
    Recorded {
        /// One per slot.
        values: Vec<Option<&'a Value>>,
        /// The write was merged into the stored object, record and all, so these values in it are
        /// leftovers. A replacement holds only what its author wrote.
        is_carried: bool,
    },
    /// Recorded, and part of a template that this write does not change, so it must not change either.
    Frozen,
}

struct Write<'a> {
    change: &'a Change<'a>,
    sent: &'a Value,
    old_spec: Option<&'a Value>,
    authorship: Authorship<'a>,
    sent_record: Record,
    old_record: Record,
    keeps_template: bool,
}

impl<'a> Write<'a> {
    fn new(change: &'a Change<'a>, sent: &'a Value, old_spec: Option<&'a Value>) -> Self {
        Self {
            change,
            sent,
            old_spec,
            authorship: Authorship::of(change),
            sent_record: record_of(change.object),
            // A replacement drops the annotation, so the stored one is what counts.
            old_record: change.old.map(record_of).unwrap_or_default(),
            keeps_template: old_spec.is_some_and(|old| old.get("template") == sent.get("template")),
        }
    }

    fn standing<'p>(&self, default: &'p SpecDefault) -> Standing<'p>
    where
        'a: 'p,
    {
        let is_carried = self.sent_record.contains(&default.name);
        let old_values = self.old_spec.map(|old| values_in(default, old)).unwrap_or_default();
        let was_recorded = self.old_record.contains(&default.name) && old_values.iter().any(Option::is_some);
        if default.is_in_template() && self.keeps_template {
            return if was_recorded { Standing::Frozen } else { Standing::Absent };
        }
        // `rollout undo` brings back an earlier template together with the record that it had.
        let is_restored = default.is_in_template() && self.is_rollback();
        if was_recorded && (is_carried || !is_restored) {
            return Standing::Recorded { values: old_values, is_carried };
        }
        // The record came with the object: a rollback, a restored backup, or a second call.
        let sent_values = values_in(default, self.sent);
        if is_carried && sent_values == todays_values(default) {
            return Standing::Recorded { values: sent_values, is_carried };
        }
        let appears = self.change.old.is_none() || self.old_spec.is_some_and(|old| !(default.trigger)(old));
        if appears && !is_restored { Standing::Due } else { Standing::Absent }
    }

    /// Nothing marks a rollback. It is the kubectl write that keeps the revision and names no field manager.
    fn is_rollback(&self) -> bool {
        let revision = |deployment: &'a Object| deployment.annotation(REVISION);
        matches!(self.change.origin, Origin::Review { field_manager: None, .. })
            && self.change.old.and_then(revision).is_some_and(|old| Some(old) == revision(self.change.object))
    }

    fn take_out(&self, default: &SpecDefault, values: &[Option<&Value>], spec: &mut Value) {
        for (slot, ours) in default.slots.iter().zip(values) {
            if let (Some(ours), Some(sent)) = (ours, slot.read(self.sent))
                && !self.authorship.wrote(slot, sent)
            {
                slot.take_out(spec, ours);
            }
        }
    }

    fn has_room(&self, default: &SpecDefault, authored: &Value) -> bool {
        let is_unset = |slot: &Slot| match slot.read(authored) {
            None => slot.is_reachable(authored),
            Some(value) => slot.server_default.as_ref() == Some(value) && !self.authorship.wrote(slot, value),
        };
        (default.trigger)(authored) && (default.fits)(authored) && default.slots.iter().all(is_unset)
    }

    fn fill(&self, default: &SpecDefault, standing: &Standing<'_>, outcome: &mut Outcome) {
        let values = match standing {
            Standing::Recorded { values, .. } => {
                outcome.findings.extend(self.undone_edit(default, values));
                values.clone()
            }
            _ => todays_values(default),
        };
        let companion = default.companion.iter().map(|slot| (slot, Some(&slot.value)));
        for (slot, value) in companion.chain(default.slots.iter().zip(values)) {
            if let Some(value) = value {
                slot.write(&mut outcome.spec, value.clone());
            }
        }
    }

    /// Someone who edits a field by hand should hear that the edit did not hold.
    fn undone_edit(&self, default: &SpecDefault, values: &[Option<&Value>]) -> Option<Finding> {
        let by_hand =
            matches!(self.change.origin, Origin::Review { field_manager: Some("kubectl-edit" | "kubectl-patch"), .. });
        let (slot, _) =
            default.slots.iter().zip(values).find(|(slot, value)| by_hand && slot.read(self.sent) != **value)?;
        let message = format!(
            "this edit looks the same as leaving the field unset, so the {} default was kept; apply a manifest that names the value, or set the label {}=disabled",
            default.name,
            super::OPT_IN,
        );
        Some(Finding::warning(Code::DefaultRestored, slot.field(), message))
    }
}

fn values_in<'v>(default: &SpecDefault, spec: &'v Value) -> Vec<Option<&'v Value>> {
    default.slots.iter().map(|slot| slot.read(spec)).collect()
}

fn todays_values(default: &SpecDefault) -> Vec<Option<&Value>> {
    default.slots.iter().map(|slot| Some(&slot.value)).collect()
}
