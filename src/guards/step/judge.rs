//! What is wrong with one pin's change.

use super::{preconditions, terraform};
use crate::carriers::{Form, Health};
use crate::catalog::{Precision, Reading, Scale, System, Unread};
use crate::finding::{Code, Doubt, Finding, Token, Waiver};
use crate::guards::version_change::{VersionChange, by_strength, no_version, unquoted, unreadable};
use crate::pins::{Basis, Pin, Planned};
use crate::policy::format::{KeptPart, Parsed};
use crate::releases;
use crate::rules::{Limit, Range, Version};
use crate::text::{brief, quoted};

pub struct Move<'a> {
    /// `None` for a pin that is new.
    pub old: Option<&'a Pin>,
    pub new: &'a Pin,
    /// Nothing changes, and the faults that stand are wanted.
    pub is_standing: bool,
}

impl Move<'_> {
    pub fn is_compared(&self) -> bool {
        self.new.read().is_ok() && self.old.is_some_and(|old| old.status.running.is_some() || old.read().is_ok())
    }

    fn is_change(&self) -> bool {
        self.old.is_none_or(|old| !old.is_written_like(self.new))
    }

    /// It is wrong even as a new installation.
    pub fn cannot_start(&self) -> bool {
        self.new.refused_mount().is_some()
    }

    pub fn judge(&self) -> Vec<Finding> {
        let (old, new) = (self.old.map(Pin::spelt_out), self.new.spelt_out());
        let is_part_of_plane = self.new.inherited.is_some() && !self.old.is_some_and(|old| old.written.is_version());
        if is_part_of_plane { Vec::new() } else { Move { old: old.as_deref(), new: &new, ..*self }.faults() }
    }

    fn faults(&self) -> Vec<Finding> {
        let is_wanted = self.is_standing || self.is_change();
        let mut findings = match (self.new.read(), self.old) {
            _ if !is_wanted => Vec::new(),
            // With no rule for steps, it is the fit that goes unchecked.
            (Err(Unread::Unmapped | Unread::AtLeast(_)), Some(_))
                if !self.new.system.has_step_rule() && !self.is_standing =>
            {
                vec![Finding::not_checked(self.new.written.at.field.clone(), self.unknown_chart())]
            }
            _ if !self.new.system.has_step_rule() => Vec::new(),
            (Err(why), _) => self.past_known_charts().unwrap_or_else(|| Vec::from_iter(self.unreadable(why))),
            (Ok(new), Some(old)) if self.is_held_to_steps(old, &new.version) => self.compare(old, new),
            (Ok(_), _) => Vec::new(),
        };
        findings.extend(self.old.and_then(|old| terraform::unforeseen_replacement(&findings, old, self.new)));
        if is_wanted && let Some(finding) = self.unreleased_chart() {
            // That says more than that its release is not known.
            findings.retain(|it| self.new.read().is_ok() || it.is_error());
            findings.push(finding);
        }
        if is_wanted || self.old.is_some_and(|old| old.refused_mount().is_none()) {
            findings.extend(preconditions::mount(self.old, self.new));
        }
        for finding in &mut findings {
            finding.title = self.new.system.message_title();
            finding.subject = self.new.written.at.field.keys_only().to_string();
        }
        findings
    }

    /// A pool in the object of its control plane goes back no more than that does.
    fn is_held_to_steps(&self, old: &Pin, new: &Version) -> bool {
        let is_down = || old.version().is_some_and(|old| new.compare(&old).is_lt());
        !self.new.may_skip_steps() || (self.new.terraform.is_none() && is_down())
    }

    fn unknown_chart(&self) -> String {
        format!("the release in chart {} is not known, so it was not checked", brief(&self.new.written.text))
    }

    fn unreleased_chart(&self) -> Option<Finding> {
        let (Scale::Chart(chart), written) = (&self.new.scale, &self.new.written) else { return None };
        let message = releases::never_released(&self.new.system, chart, &written.text)?;
        Some(Finding::warning(Code::VersionUnknown, written.at.field.clone(), message).pinned_to(&written.text))
    }

    /// A step that goes too far even for the last chart that is known goes too far for any later one.
    fn past_known_charts(&self) -> Option<Vec<Finding>> {
        let (old, version) = (self.old?, self.new.lowest_version()?);
        let from = old.status.running.clone().or_else(|| old.version())?;
        if version.series <= from.series {
            return None;
        }
        let findings = self.compare(old, Reading { version, precision: Precision::Exact });
        findings.iter().any(Finding::is_error).then_some(findings)
    }

    fn unreadable(&self, why: Unread) -> Option<Finding> {
        let (written, was_read) = (&self.new.written, self.old.is_some_and(|old| old.read().is_ok()));
        let (field, text) = (written.at.field.clone(), &written.text);
        let old_text = self.old.filter(|_| was_read).map(|old| old.written.text.as_str());
        let finding = match (written.form, self.new.basis) {
            (Form::Mistyped, _) => {
                Finding::error(Code::FieldType, field, format!("is {text}; write a version in quotes"))
            }
            (Form::Fraction, basis) if basis != Basis::Tag => {
                unquoted(field, text, if self.new.terraform.is_some() { "Terraform" } else { "YAML" })
            }
            _ if self.is_standing => return None,
            (Form::Unread, _) => {
                let message = "its version may have changed in a part that cannot be parsed or is too big to read, so it was not checked";
                Finding::warning(Code::VersionUnreadable, field, message)
            }
            (Form::Hidden, _) => {
                // From the code, the lines that it may come from are told of.
                let is_news = was_read || (self.old.is_some() && self.new.planned().is_some());
                let message =
                    "its new version is not known until apply, or is none that can be compared, so it was not checked";
                return is_news.then(|| Finding::warning(Code::VersionUnreadable, field, message));
            }
            // The provider leaves it as it is.
            (Form::Absent, _) if self.new.provided().is_some() => return None,
            _ if why != Unread::NoVersion => {
                let message = self.unknown_chart();
                match self.old {
                    _ if was_read => Finding::warning(Code::VersionAssumed, field, message),
                    old => old.map(|_| Finding::not_checked(field, message))?,
                }
            }
            (Form::Absent, _) if was_read && !self.new.system.is_rule() => {
                unreadable(field, "no version is given any more, and the newest may be taken", old_text)
            }
            (Form::Digest, _) if was_read => {
                unreadable(field, "a digest decides what runs, and names no version", old_text)
            }
            (Form::Absent | Form::Digest, _) => return None,
            // Do not warn when one unversioned tag replaces another.
            (_, Basis::Tag) if !was_read && !self.names_another_major() => return None,
            _ => no_version(field, text, old_text),
        };
        Some(finding.pinned_to(text))
    }

    /// A tag that its image's pattern does not take, such as Bitnami's `26`, may still show that much.
    fn names_another_major(&self) -> bool {
        let major = |pin: &Pin| Some(pin.system.read(&pin.written.text, &Scale::Own(None)).ok()?.version.series.major);
        self.old.zip(major(self.new)).is_some_and(|(old, new)| major(old) != Some(new))
    }

    fn compare(&self, old_pin: &Pin, new: Reading) -> Vec<Finding> {
        let system = &*self.new.system;
        // Below the lowest version that the old chart can hold, it is a downgrade whichever one that was.
        let lowest = old_pin.lowest_version().filter(|lowest| new.version.series < lowest.series);
        let old = old_pin.read().ok().or(lowest.map(|version| Reading { version, precision: Precision::Exact }));
        let change = VersionChange {
            old: old.as_ref().map(|old| old.version.clone()),
            running: Vec::from_iter(old_pin.status.running.clone()),
            ..VersionChange::to(self.new.written.at.field.clone(), new.version.clone())
        };
        let is_same_system = old_pin.system.name() == system.name();
        let mut findings = Vec::new();
        if is_same_system {
            findings.extend(self.step(&change, old.as_ref(), &new));
            findings.extend(self.kept(&change, old_pin));
            if !findings.iter().any(Finding::is_error) {
                findings.extend(preconditions::data_version(&change, old_pin, self.new));
                findings.extend(not_rolled_out(old_pin, &change));
            }
        } else {
            findings.extend(migration(&change, &old_pin.system, system));
        }
        terraform::revise(&mut findings, &change, self.new);

        let exemptions =
            Vec::from_iter(self.new.exemptions().filter(|(it, _)| it.covers(change.start(), &new.version)));
        let exemption = exemptions.iter().find(|(it, doubt)| doubt.is_none() && !it.is_unsure).map(|(it, _)| *it);
        let unsure = exemptions.iter().find(|(it, _)| it.is_unsure).map(|(it, _)| brief(&it.reason));
        let doubt = exemptions.iter().find_map(|(_, doubt)| *doubt).or(self.doubt(old_pin, old.as_ref(), &new.version));
        let elsewhere =
            self.new.is_apart_from(old_pin).then_some("it is installed elsewhere now, or has its data elsewhere");
        let exempt = elsewhere.or(terraform::exemption(self.new)).or(exemption.map(|exemption| &*exemption.reason));
        let old_text = if old.is_some() { old_pin.written.text.as_str() } else { "" };
        for finding in &mut findings {
            finding.token = Token::Step { old: old_text.to_owned(), new: self.new.written.text.clone() };
            if let Some(reason) = exempt {
                let note = change.not_checked(format!("the step to {} is exempt: {}", new.version, brief(reason)));
                let is_excused = finding.is_error() && !exemption.is_some_and(|it| it.is_ordinary);
                *finding = Finding { waiver: is_excused.then_some(Waiver::Rule), ..note };
            } else if let Some(reason) = &unsure {
                finding.excuse(reason);
            } else if doubt.is_some() {
                finding.doubt(doubt);
            } else if finding.is_error() && is_same_system && old_pin.may_return_to(&new.version) {
                finding.code = Code::VersionRollback;
                let is_unstarted = old_pin.status.health == Health::NotRolledOut;
                finding.doubt(Some(if is_unstarted { Doubt::NotRolledOut } else { Doubt::Unhealthy }));
            }
            if self.new.written.form == Form::Fraction && !new.version.series.is_whole() {
                finding.message.push_str("; the tag is a number, whose trailing zeros YAML drops, so quote it");
            }
        }
        if new.precision == Precision::Range && old.is_some_and(|old| old.precision != Precision::Range) {
            let message =
                format!("{} is a range, so from now on only its series is checked", quoted(&self.new.written.text));
            findings.push(change.warning(Code::VersionUnreadable, message));
        }
        findings
    }

    fn step(&self, change: &VersionChange, old: Option<&Reading>, new: &Reading) -> Option<Finding> {
        let system = &self.new.system;
        let floats = [old, Some(new)].into_iter().flatten().any(|it| it.precision == Precision::AnyMinor);
        let is_no_move = match change.start() {
            _ if !self.is_standing && old.is_some_and(|old| old.version.is_same(&new.version)) => true,
            Some(from) if self.new.basis == Basis::Minimum => new.version.compare(from).is_le(),
            Some(from) if from.series.major == new.version.series.major => {
                // The newest series may be one that the catalogue does not know yet.
                floats || (new.precision == Precision::Floating && new.version.series <= from.series)
            }
            Some(_) => false,
            None if self.old.is_some_and(|it| it.written.form == Form::Absent) => {
                return Some(self.first_version(change));
            }
            None => false,
        };
        match system.spec.ladder {
            _ if is_no_move => None,
            None if !system.is_rule() => change.step_by_clauses(&system.clauses),
            _ => change.step(system.ladder()),
        }
    }

    /// With no version, a chart or an image is the newest there is, and a field is left to its operator.
    fn first_version(&self, change: &VersionChange) -> Finding {
        let new = &change.new;
        if matches!(self.new.basis, Basis::Field | Basis::Minimum) {
            return change.not_checked(format!("no version was given before, so the step to {new} was not checked"));
        }
        let message = format!("no version was given before, so a newer one than {new} may run; check what is deployed");
        change.warning(Code::VersionAssumed, message)
    }

    fn kept(&self, change: &VersionChange, old: &Pin) -> Option<Finding> {
        let (from, to) = (change.old.as_ref()?, &change.new);
        let has_tags = [old, self.new].iter().all(|pin| matches!(pin.basis, Basis::Tag | Basis::Field));
        // Going back to what runs undoes the change of the part too.
        let parts = self.new.system.spec.keeps.iter().filter(|_| has_tags && !change.is_way_back());
        parts.filter(|part| !part.across_series || from.series != to.series).find_map(|part| {
            let (before, after) = value_of(part, old).zip(value_of(part, self.new)).filter(|(old, new)| old != new)?;
            let message = format!("{from} -> {to} changes {} to {}", brief(before), brief(after));
            Some(by_strength(change.error(Code::VersionUnsupported, message), part.strength, part.way.as_deref()))
        })
    }

    /// Why the old version, or the new, may not be what it seems.
    fn doubt(&self, old_pin: &Pin, old: Option<&Reading>, new: &Version) -> Option<Doubt> {
        if self.new.planned() == Some(Planned::ReplacedForVersion) {
            return None;
        }
        if let Some(doubt) = self.new.doubt.or(old_pin.doubt) {
            return Some(doubt);
        }
        if old_pin.is_ignored() {
            return Some(Doubt::Ignored);
        }
        if [old_pin, self.new].iter().any(|pin| pin.basis == Basis::ChartOrHiddenTag) {
            return Some(Doubt::HiddenValues);
        }
        let old = old.filter(|_| old_pin.status.running.is_none() && !self.new.system.is_rule())?;
        let counts_only_majors = self.new.system.clauses.upgrades.iter().all(|it| matches!(it.limit, Limit::Majors(_)));
        match (old_pin.basis, old.precision, old_pin.written.form) {
            (Basis::Minimum, ..) => Some(Doubt::OldMinimum),
            // It is read as its newest series, which is the best start for an upgrade but may never have been pulled.
            (_, Precision::Floating, _) if new.series.major == old.version.series.major => Some(Doubt::OldTagFloats),
            (_, Precision::AnyMinor, _) if !counts_only_majors => Some(Doubt::OldTagFloats),
            (_, _, Form::Fraction) if !old.version.series.is_whole() => Some(Doubt::OldTagWasNumber),
            _ => None,
        }
    }
}

/// A legal step from a spec that no pod has yet may be a jump for the pods.
fn not_rolled_out(old: &Pin, change: &VersionChange) -> Option<Finding> {
    let (from, to) = (change.old.as_ref()?, &change.new);
    let is_unknown = old.status.health == Health::NotRolledOut && old.status.running.is_none();
    (is_unknown && to.series > from.series && old.system.limits_upgrades()).then(|| {
        let message = format!("{from} -> {to} is legal only if {from} runs, but no pod has been updated since the last change; finish that rollout first");
        change.warning(Code::UpgradeUnfinished, message)
    })
}

fn value_of<'a>(part: &'a KeptPart, pin: &'a Pin) -> Option<&'a str> {
    part.pattern.find(&pin.written.text).map(|found| found.as_str()).or(part.otherwise.as_deref())
}

fn migration(change: &VersionChange, before: &System, now: &System) -> Option<Finding> {
    let from = change.start()?;
    let of_system = now.spec.migrations.iter().filter(|it| it.system.as_str() == before.name());
    let covers =
        |range: &Option<Parsed<Range>>, end: &Version| range.as_ref().is_none_or(|it| it.contains(end.numbers()));
    let failing = of_system.filter(|it| covers(&it.from, from) && covers(&it.to, &change.new));
    let migration = failing.max_by_key(|it| it.strength)?;
    let message = format!("{} cannot take over from {} {from}", change.new, brief(before.title()));
    Some(by_strength(change.error(Code::VersionUnsupported, message), migration.strength, migration.way.as_deref()))
}
