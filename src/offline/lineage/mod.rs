//! Git says what was asked for, not what runs. How the base's version came about shows more.

pub mod objects;
mod reasoning;
mod trail;

use std::cell::Cell;

use self::reasoning::{DatedStep, Judge, PastVersion, Ruling, Timeline, is_refusal};
use self::trail::VersionLog;
pub use self::trail::{Edit, Traceable};
use crate::finding::{Code, Finding, Severity, Waiver};
use crate::rules::version::Version;
use crate::source::Document;
use crate::source::archive::Archive;
use crate::text::count;

/// Each costs some runs of git. Denials have a budget of their own, so that other changes cannot use it up.
const MAX_DENIALS: usize = 200;
const MAX_OTHERS: usize = 10;

pub struct Lineages<'a> {
    archive: Archive<'a>,
    denials: Cell<usize>,
    others: Cell<usize>,
}

/// One version's change, and how its guard sees such changes.
pub struct TracedChange<'a, T> {
    pub base: &'a T,
    pub new: &'a T,
    /// What its messages start with.
    pub title: String,
    /// What it runs on in the base would have said of a step.
    pub misfits: Judge<'a, T>,
    pub judge: Judge<'a, T>,
    /// Takes a finding about the change through the pipeline.
    pub settle: &'a dyn Fn(Finding) -> Vec<Finding>,
}

impl<'a> Lineages<'a> {
    pub fn new(archive: Archive<'a>) -> Self {
        Self { archive, denials: Cell::new(0), others: Cell::new(0) }
    }

    /// Whether a document was read from the base.
    pub fn holds(&self, manifest: &Document) -> bool {
        self.archive.holds(manifest)
    }

    /// Revises what was found about the step from the base, if that is a denial or the series changes.
    pub fn revise<T: Traceable>(&self, change: &TracedChange<'_, T>, findings: &mut Vec<Finding>) {
        let (Some(from), Some(to)) = (change.base.version(), change.new.version()) else { return };
        let is_refused = findings.iter().any(is_refusal);
        if !is_refused && from.series == to.series {
            return;
        }
        let (spent, budget) = if is_refused { (&self.denials, MAX_DENIALS) } else { (&self.others, MAX_OTHERS) };
        let note = |why: &str| {
            let message = format!("{}what runs was taken from the base alone, since {why}", change.title);
            (change.settle)(Finding::not_checked(change.new.field(), message))
        };
        if spent.replace(spent.get() + 1) >= budget {
            let is_told = is_refused || spent.get() == budget + 1;
            return findings.extend(
                is_told.then(|| note("the change moves too many versions to trace each")).into_iter().flatten(),
            );
        }
        let mut trail = VersionLog::new(&self.archive, change.base);
        let now = self.archive.now().unwrap_or(i64::MAX);
        let timeline = Timeline::read(from.clone(), &mut trail, change.judge, change.misfits, now);
        match timeline.rule_on(&DatedStep { to: change.new, version: &to, is_refused, time: now }, trail.added_by()) {
            Some(ruling) => change.apply(&ruling, &format!("{from} -> {to}"), &from, findings),
            None => findings.extend(trail.gap().filter(|_| is_refused).into_iter().flat_map(note)),
        }
    }
}

impl<T: Traceable> TracedChange<'_, T> {
    fn apply(&self, ruling: &Ruling<'_, T>, step: &str, base: &Version, findings: &mut Vec<Finding>) {
        let (title, cause) = (&self.title, |it: &Finding| it.message.clone());
        let warning =
            |code, message: String| Finding::warning(code, self.new.field(), format!("{title}{step} {message}"));
        let harm = findings.iter().find(|it| is_refusal(it)).map(cause).unwrap_or_default();
        let rollback = |what: String, days: u64| {
            (Code::VersionRollback, format!("{what} after {}; if {base} did run, then {harm}", count(days, "day")))
        };
        let (code, message) = match ruling {
            Ruling::Rollback { undone, days } => rollback(format!("takes back commit {}", undone.short_id()), *days),
            Ruling::SecondTry { added_by, days } => {
                rollback(format!("lowers what commit {} added,", added_by.short_id()), *days)
            }
            Ruling::Doubt { good: PastVersion { value: good, version, ended_by, .. }, reached } => {
                let doubt = format!(
                    "commit {} went to {reached}, which could not work, so {version} may still run",
                    ended_by.short_id()
                );
                let (refusals, others): (Vec<_>, Vec<_>) =
                    (self.judge)(good, self.new).into_iter().partition(is_refusal);
                let is_rollback = findings.iter().any(|it| it.code == Code::VersionRollback);
                match (refusals.first(), findings.iter_mut().find(|it| is_refusal(it))) {
                    // The code and the token stay, so that an override does not depend on how much history there is.
                    (Some(from_good), Some(from_base)) => {
                        let advice = &from_good.message;
                        return from_base.message = format!("{step} is refused; {doubt}, and {advice}");
                    }
                    (Some(from_good), None) => {
                        let message = format!("is legal only if {base} runs; {doubt}, and {}", cause(from_good));
                        return findings.extend((self.settle)(warning(Code::VersionRepair, message)));
                    }
                    (None, None) if !is_rollback => return,
                    (None, None) => {}
                    (None, Some(_)) => findings.extend(others),
                }
                (
                    Code::VersionRepair,
                    format!("passes as a repair: {doubt}; if {base} did run, this step may not be supported"),
                )
            }
        };
        let token = findings
            .extract_if(.., |it| is_refusal(it) || it.code == Code::VersionRollback)
            .last()
            .map(|refusal| refusal.token);
        for mut finding in
            token.into_iter().flat_map(|token| (self.settle)(warning(code, message.clone()).with_token(token)))
        {
            // It is an error that was let through, unless a policy says otherwise.
            finding.waiver = finding.waiver.or((finding.severity != Severity::Error).then_some(Waiver::Rule));
            findings.push(finding);
        }
    }
}
