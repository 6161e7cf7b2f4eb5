//! Judges a comparison: first each object by its guards, then each version in it, and last that version's history.

use std::cell::LazyCell;
use std::collections::HashSet;

use super::comparison::ambiguity;
use super::related::{Found, RelatedObjects};
use super::unused::Users;
use super::versions::PinChange;
use super::{
    Binding, ChangedVersion, Comparison, Coverage, Entry, History, Instance, Inventory, Outcome, Pair, Past, Side,
    Surroundings, Tracked, Verdict, order, partial,
};
use crate::carriers::Form;
use crate::facts::{Answer, Facts, Query};
use crate::finding::{Code, Finding};
use crate::guards::step::Move;
use crate::judge::related::IsApplied;
use crate::object::{Change, Object};
use crate::pins::{Pin, Status};
use crate::policy::format::TOPOLOGY;
use crate::source::DocumentKind;

pub struct Judge<'a> {
    pub side: &'a Side<'a>,
    pub comparison: &'a Comparison,
    pub inventory: Inventory<'a>,
    related: RelatedObjects<'a>,
    pub surroundings: Surroundings<'a>,
}

struct Run<'a> {
    history: Option<&'a History<'a>>,
    outcome: Outcome,
    /// The warnings of misfits so far, by environment.
    heard: HashSet<(usize, String)>,
}

impl<'a> Judge<'a> {
    pub fn new(side: &'a Side<'a>, comparison: &'a Comparison, surroundings: Surroundings<'a>) -> Self {
        let inventory = Inventory::new(side, comparison, surroundings);
        let related = RelatedObjects { side, comparison, surroundings, indexes: Default::default() };
        Self { side, comparison, inventory, related, surroundings }
    }

    /// All pairs count as the surroundings of those that `is_wanted` picks.
    pub fn run<'h>(&self, is_wanted: impl Fn(&Instance) -> bool, history: Option<&'h History<'h>>) -> Outcome {
        // What SOPS has encrypted is worth a look only if a version in clear can be compared.
        let is_judged = |pair: &Pair| pair.new.document.kind != DocumentKind::Encrypted || pair.past.known().is_some();
        let pairs = Vec::from_iter(self.comparison.pairs.iter().filter(|pair| is_judged(pair) && is_wanted(&pair.new)));
        let mut verdicts = Vec::from_iter(pairs.iter().map(|pair| self.object(pair, &|_| true)));
        order::check(self.side.engine, &pairs, &mut verdicts, |pair, is_applied| self.object(pair, is_applied).0);

        let (engine, users) = (self.side.engine, LazyCell::new(|| Users::of(self.side)));
        let (mut run, mut marked) = (Run { history, outcome: Outcome::default(), heard: HashSet::new() }, Vec::new());
        for (pair, (mut verdict, _)) in pairs.into_iter().zip(verdicts) {
            let (document, object) = (&pair.new.document, pair.new.object());
            let more = match verdict.coverage {
                // A kind that has a CustomResourceDefinition is spelt as it was meant.
                Coverage::Unguarded if self.side.namespaces.has_definition_of(object) => None,
                Coverage::Unguarded => engine.misspelling(&Change::in_file(object, pair.old_object())),
                _ if self.comparison.is_audit && object.is_a(&TOPOLOGY.kind) => {
                    engine.apply_policy_to(object, users.warning(object))
                }
                _ if pair.new.pins.iter().any(|pin| pin.system.is_rule()) => None,
                _ => engine.apply_policy_to(object, pair.ambiguity()),
            };
            for (new, past) in pair.versions(engine) {
                let own =
                    Vec::from_iter(verdict.findings.extract_if(.., |it| new.as_pin().is_none() && new.is_about(it)));
                if new.as_pin().is_some_and(|pin| pin.mark.is_some()) {
                    marked.push((pair, new, past));
                } else {
                    self.version(pair, &new, &past, own, &mut run);
                }
            }
            for finding in verdict.findings.into_iter().chain(more) {
                run.outcome.add(Entry::on(document, finding), self.environment_of(&pair.new));
            }
            run.outcome.count(&pair.new, verdict.coverage.max(self.coverage_by_pins(pair)));
        }
        // A variable that is marked is also found where it is used, which tells more.
        let in_use: HashSet<_> =
            run.outcome.changes.values().filter_map(|it| Some(it.place.as_ref()?.line_id())).collect();
        for (pair, new, past) in marked {
            if new.location().is_none_or(|location| !in_use.contains(&location.place.line_id())) {
                self.version(pair, &new, &past, Vec::new(), &mut run);
            }
        }
        run.outcome
    }

    pub fn environment_of(&self, instance: &Instance) -> Option<&'a str> {
        self.side.environment(instance.position.0)?.shown_name()
    }

    pub fn change<'c>(&self, object: &'c Object, old: Option<&'c Object>) -> Change<'c> {
        if self.comparison.is_audit { Change::standing(object) } else { Change::in_file(object, old) }
    }

    /// Answers a guard's query as it would be answered once the whole change is applied.
    pub fn answer(&self, query: &Query, asker: &Instance) -> Answer {
        self.related.answer(query, asker, &|_| true, &mut Found::default())
    }

    /// Judges one object, at a moment when only the updates that `is_applied` picks have been made.
    fn object(&self, pair: &Pair, is_applied: IsApplied) -> (Verdict, Found<'a>) {
        let (engine, document, mut found) = (self.side.engine, &pair.new.document, Found::default());
        let change = self.change(&document.object, pair.old_object());
        let mut judge = |doubt| {
            let answer = |query: &Query| self.related.answer(query, &pair.new, is_applied, &mut found);
            (Facts::gather(|facts| engine.judge_object(&change, doubt, facts), answer), found.doubt)
        };
        let mut verdict = match judge(pair.doubt) {
            (_, doubt @ Some(_)) if pair.doubt.is_none() => judge(doubt).0,
            (verdict, _) => verdict,
        };
        if document.is_partial() {
            partial::narrow(engine, &change, document.kind, &mut verdict);
        }
        (verdict, found)
    }

    fn coverage_by_pins(&self, pair: &Pair) -> Coverage {
        let (engine, object) = (self.side.engine, pair.new.object());
        let change = Change::in_file(object, pair.old_object());
        let carries = |it: &Binding| it.watch.is_of_system() && object.is_a(&it.watch.resource.kind);
        if pair.new.pins.iter().any(|pin| engine.settings_for(pin.system.name(), &change).is_some()) {
            return Coverage::Judged;
        }
        if engine.bindings_of(object.kind()).iter().any(carries) { Coverage::Carrier } else { Coverage::Unguarded }
    }

    /// `findings` are those that a built-in guard has about it.
    fn version(&self, pair: &Pair, new: &Tracked, past: &Past<Tracked>, mut findings: Vec<Finding>, run: &mut Run<'_>) {
        let (engine, document, environment) =
            (self.side.engine, &new.instance.document, self.environment_of(&pair.new));
        let (old, text) = (past.known(), new.text());
        // A status says more than history can.
        let mut knows_what_runs =
            self.surroundings.cluster.is_some() || pair.old_object().is_some_and(|it| it.at("status").exists());
        if let Some(pin) = new.as_pin() {
            let stored = pair.stored.as_deref();
            let change = self.change(&document.object, stored.map(|it| &**it.object()).or(pair.old_object()));
            if engine.settings_for(pin.system.name(), &change).is_none() {
                return;
            }
            let old_pin = old.and_then(Tracked::as_pin).map(|pin| with_status(pin, stored));
            if (Move { old: old_pin.as_ref(), new: pin, is_standing: false }).is_compared() {
                run.outcome.compared.insert((document.written_id, new.field(), text.clone()));
            }
            // History could only excuse a step, and none of a cloud's needs that or may have it.
            knows_what_runs =
                old_pin.as_ref().is_some_and(|pin| pin.status.running.is_some()) || pin.is_left_to_the_cloud();
            let ambiguity = match past {
                Past::Ambiguous(rivals) => Some(ambiguity(rivals.iter().map(|it| &it.instance))),
                Past::New => pair.ambiguity(),
                Past::Was(_) => None,
            };
            findings = self.pin(
                new,
                PinChange { old: old_pin.as_ref(), ambiguity, doubt: pair.doubt, ..PinChange::new(change, pin) },
            );
            // A version that is written in three files need not be warned of in each.
            let mut is_news = |it: &Finding| run.heard.insert((pair.new.position.0, it.text()));
            findings.retain(|it| it.is_error() || it.code != Code::VersionMisfit || is_news(it));
        }
        let is_changed = match past {
            Past::Was(old) => old.text() != text || old.system() != new.system(),
            Past::Ambiguous(_) => true,
            Past::New => false,
        };
        if !is_changed && findings.is_empty() {
            return;
        }
        if let Some((history, old)) =
            run.history.zip(old).filter(|_| is_changed && pair.is_from_base && !knows_what_runs)
        {
            history.revise(&self.inventory, old, new, &mut findings);
        }
        let location = new.location();
        for finding in &findings {
            run.outcome.add(Entry::at(document, finding.clone(), location.clone()), environment);
        }
        let is_shown =
            |it: &&Tracked| it.as_pin().is_none_or(|pin| !matches!(pin.written.form, Form::Unread | Form::Hidden));
        if is_changed && is_shown(&new) {
            let (system, from, place) =
                (new.system().to_owned(), old.filter(is_shown).map(Tracked::text), location.map(|it| it.place));
            let ends = old.map(|old| [old.clone(), new.clone()]);
            let change =
                ChangedVersion { system, from, to: text, place, environments: Default::default(), findings, ends };
            run.outcome.add_change(change, environment);
        }
    }

    fn pin(&self, new: &Tracked, own: PinChange<'_>) -> Vec<Finding> {
        let (engine, others) = (self.side.engine, self.inventory.around(&new.instance));
        let judge = |own| Facts::gather(|facts| engine.judge_pin(&own, &others, facts), |it| self.inventory.answer(it));
        // Finding the place of a version takes a second parse, so that waits until there is something to say.
        let comments = (!new.instance.document.is_object()).then(String::new);
        let written = judge(PinChange { comments, ..own.clone() }).first().and_then(|_| new.as_written());
        let Some(pin) = &written else { return Vec::new() };
        judge(PinChange { new: pin, comments: new.comments(), doubt: own.doubt.or_else(|| new.doubt()), ..own })
    }
}

/// An old pin from a file, with what the cluster says about it.
fn with_status(old: &Pin, stored: Option<&Instance>) -> Pin {
    let is_same = |pin: &&Pin| (pin.system.id, &pin.slot) == (old.system.id, &old.slot);
    let status = stored.iter().flat_map(|it| &it.pins).find(is_same).unwrap_or(old).status.clone();
    Pin { status: Status { running: old.status.running.clone().or(status.running), ..status }, ..old.clone() }
}
