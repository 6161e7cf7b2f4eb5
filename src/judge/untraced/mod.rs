//! Versions that change where no carrier reads them. A change that was not seen must not look like one that passed.

mod changed_lines;
mod context;
mod naming;

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use self::changed_lines::{ChangedLine, without_v};
use self::naming::{Named, Names};
use super::versions::PinChange;
use super::{ChangedVersion, Comparison, Engine, Entry, Outcome};
use crate::build::SecretLines;
use crate::carriers::{FieldRef, Form, Input, Subject, Written, named_by};
use crate::catalog::Scale;
use crate::finding::{ALLOW_COMMENT, Code, Finding, Severity};
use crate::guards::step::Move;
use crate::object::{Change, Object};
use crate::pins::{self, Pin};
use crate::source::lines::SYSTEM_MARK;
use crate::source::{Edited, Files, Place, Value};
use crate::text::brief;

/// The programs in these run once, so an image there is a client's.
const JOB_KINDS: [&str; 3] = ["Job", "CronJob", "Pod"];

/// One line's change, taken as that of one system.
struct Step {
    named: Named,
    old: Pin,
    new: Pin,
    place: Place,
}

pub fn add(engine: &Engine, files: &Files<'_>, comparison: &Comparison, edited: &[Edited], outcome: &mut Outcome) {
    let names = LazyCell::new(|| Names::of(&engine.catalog));
    let secrets = LazyCell::new(|| SecretLines::of(files));
    let changes = outcome.changes.values();
    let followed_lines: HashSet<_> = changes.clone().filter_map(|it| Some(it.place.as_ref()?.line_id())).collect();
    // A version is often repeated beside the place that counts.
    let followed: HashSet<_> = changes.map(|it| (it.system.clone(), without_v(&it.to).to_owned())).collect();
    let feeding = LazyCell::new(|| lines_behind_hidden_versions(comparison));
    for file in edited {
        let key = &file.new.file.key;
        let (whole, text) = (Value::of_file(&file.new), file.new.text.lines().collect_vec());
        let understood = LazyCell::new(|| understood_lines(engine, files, comparison, key));
        let mut said = HashSet::new();
        for line in changed_lines::of(file, &engine.catalog) {
            let place = whole.slice(line.bytes.clone()).place();
            let Some(mut place) = place.filter(|it| !followed_lines.contains(&it.line_id())) else { continue };
            let is_secret = secrets.contains(&place);
            place.may_be_secret |= is_secret;
            let mark = place.comments(SYSTEM_MARK).next().filter(|_| !is_secret).map(named_by);
            if let Some(Subject::Named { system, chart }) = mark {
                let named = Named { system: system.into(), chart: chart.map(Into::into) };
                Step::new(engine, named, &line, place).into_iter().for_each(|step| step.judge(engine, outcome));
            } else if let Some(named) = feeding.get(&place.line_id()) {
                Step::new(engine, named.clone(), &line, place)
                    .into_iter()
                    .for_each(|step| step.report(engine, files, outcome));
            } else if let Some(named) = names.of_line(key, &text, line.index)
                && !followed.contains(&(named.system.clone(), without_v(line.to).to_owned()))
                && (is_secret || !understood.contains(&place.line))
                && said.insert((named.system.clone(), line.from, line.to))
                && let Some(step) = Step::new(engine, named, &line, place)
            {
                step.report(engine, files, outcome);
            }
        }
    }
}

/// The lines that go into a version in Terraform which could not be worked out, each with whose version that is.
fn lines_behind_hidden_versions(comparison: &Comparison) -> HashMap<(PathBuf, usize), Named> {
    let mut lines = HashMap::new();
    for instance in comparison.pairs.iter().map(|pair| &pair.new) {
        for pin in instance.pins.iter().filter(|pin| pin.written.form == Form::Hidden) {
            let chart = if let Scale::Chart(chart) = &pin.scale { chart.names.first().cloned() } else { None };
            let named = Named { system: pin.system.name().to_owned(), chart };
            let places = instance.document.value().follow(&pin.written.at.field).places();
            lines.extend(places.iter().map(|place| (place.line_id(), named.clone())));
        }
    }
    lines
}

/// The lines of a file that a carrier reads, in the file itself or in what is built from it. A version there that
/// gave no change is overridden, new, or no server's.
fn understood_lines(engine: &Engine, files: &Files<'_>, comparison: &Comparison, key: &Path) -> HashSet<usize> {
    let written = files.listed.get(key).into_iter().flat_map(|contents| &contents.documents);
    let built = comparison.pairs.iter().map(|pair| &pair.new).filter(|it| it.files().any(|file| file.key == key));
    let values = written.clone().find(|it| !it.is_object()).map(|it| it.value().clone()).unwrap_or_default();
    let mut lines = HashSet::new();
    for document in written.clone().chain(built.map(|it| &it.document)).unique_by(|it| it.id) {
        let found = pins::find(&engine.catalog, Input::of(document));
        // A dependency's version that gave no pin is worth a note.
        let seen = found.seen.iter().filter(|it| !it.at.field.contains(&"dependencies".into()));
        for Written { at, text, .. } in found.pins.iter().map(|pin| &pin.written).chain(seen) {
            let field = at.field.clone().join(&at.inner);
            let place = document.locate(&field, text).map(|location| location.place);
            lines.extend(place.filter(|it| it.source.file.key == key).map(|it| it.line));
            // A file of values has the end of that path, even where a later one wins.
            let ends = (0..field.len().saturating_sub(1)).filter_map(|start| field.get(start..));
            lines.extend(ends.filter_map(|end| values.follow(end).place()).map(|it| it.line));
        }
    }
    let others = written.filter(|it| JOB_KINDS.contains(&it.object.kind()) || engine.is_guarded(&it.object));
    lines.extend(others.flat_map(|document| document.lines()));
    lines
}

impl Step {
    fn new(engine: &Engine, named: Named, line: &ChangedLine<'_>, place: Place) -> Option<Self> {
        let pin = |text: &str| {
            let written = Written { text: text.to_owned(), form: Form::Text, at: FieldRef::default() };
            Pin::named(&engine.catalog, &named.system, named.chart.as_deref(), written)
        };
        Some(Self { old: pin(line.from)?, new: pin(line.to)?, named, place })
    }

    fn findings(&self) -> Vec<Finding> {
        Move { old: Some(&self.old), new: &self.new, is_standing: false }.judge()
    }

    fn overrides(&self) -> String {
        self.place.comments(ALLOW_COMMENT).join(",")
    }

    /// Such a line is followed, unless the dependency is switched off or its image is pinned.
    fn is_known_dependency(&self, engine: &Engine, files: &Files<'_>) -> bool {
        let chart = files.listed.get(&self.place.source.file.key).and_then(|it| it.value().ok()).unwrap_or_default();
        let is_here = |entry: &&Value| entry.get("version").place().is_some_and(|own| own.line == self.place.line);
        let entry = chart.get("dependencies").items().iter().find(is_here);
        entry
            .is_some_and(|it| engine.catalog.charts(it.get("name").str(), it.get("repository").text()).next().is_some())
    }

    fn report(self, engine: &Engine, files: &Files<'_>, outcome: &mut Outcome) {
        let refusal = self.findings().into_iter().find(Finding::is_error);
        let harm = refusal.as_ref().map(|it| format!("; if it does, {}", it.message)).unwrap_or_default();
        let step = format!("from {} to {}", brief(&self.old.written.text), brief(&self.new.written.text));
        let severity = if refusal.is_some() { Severity::Warning } else { Severity::Note };
        let (severity, message) = if self.place.may_be_secret {
            (
                severity,
                "its version seems to change here, in what may be a Secret's data, which is never judged or shown"
                    .to_owned(),
            )
        } else if self.is_known_dependency(engine, files) {
            (
                Severity::Note,
                format!("its chart goes {step}, but all values that were seen switch it off or pin its image"),
            )
        } else {
            let chart = self.named.chart.as_ref().map(|chart| format!(" chart={}", brief(chart))).unwrap_or_default();
            let advice = format!("to have it judged, add the comment {SYSTEM_MARK}{}{chart}", self.named.system);
            let message = format!("its version seems to go {step} here, which skewgate cannot follow{harm}; {advice}");
            (severity, message)
        };
        let finding = Finding::new(severity, Code::VersionUntraced, message).raised_by(&self.named.system);
        let finding = Finding { title: self.new.system.message_title(), ..finding };
        if let Some(finding) = engine.apply_policy(finding, None, Some(&self.overrides())) {
            outcome.add(Entry::new(finding, Some(self.place)), None);
        }
    }

    /// For a marked line with no pin on the old side: its comment comes with the change, or its file is not listed.
    fn judge(self, engine: &Engine, outcome: &mut Outcome) {
        let nothing = Object::default();
        let own = PinChange::new(Change::in_file(&nothing, Some(&nothing)), &self.new);
        let own = PinChange { old: Some(&self.old), comments: Some(self.overrides()), ..own };
        let findings = engine.apply_policy_to_pin(&own, self.findings());
        for finding in findings.clone() {
            outcome.add(Entry::new(Finding { field: None, ..finding }, Some(self.place.clone())), None);
        }
        let (from, to) = (Some(self.old.written.text), self.new.written.text);
        let (system, place) = (self.named.system, Some(self.place));
        outcome.add_change(
            ChangedVersion { system, from, to, place, environments: Default::default(), findings, ends: None },
            None,
        );
        outcome.has_carriers = true;
    }
}
