//! Reads a version field, and judges the step from what runs to what is asked for.

use std::cmp::Ordering;

use crate::model::text::{quoted, some_of};
use crate::model::view::wrong_type;
use crate::model::{Code, FieldPath, Finding, Findings, Node, Severity, Token, Type};
use crate::rules::ladder::Ladder;
use crate::rules::version::{self, Series, Version};

/// The version in a field of a related object or of a status, if it can be read.
pub fn version_in(node: Node<'_>) -> Option<Version> {
    Version::parse(&node.str()?)
}

/// Ties an override to one edit of a version field. What is no version is hashed instead.
pub fn step_token(old: Node<'_>, new: Node<'_>) -> Token {
    match version_in(new) {
        Some(new) => Token::step(version_in(old).as_ref(), &new),
        None => Token::Content(format!("{}..{}", old.describe(), new.describe())),
    }
}

/// A version field being written.
pub struct VersionChange {
    pub field: FieldPath,
    pub new: Version,
    /// The old spec's version, if it can be read.
    pub old: Option<Version>,
}

impl VersionChange {
    /// `None` if the field is absent or cannot be compared. Only absence goes unreported.
    pub fn read(field: FieldPath, new: Node<'_>, old: Node<'_>, findings: &mut Findings) -> Option<Self> {
        let fault = match (new.kind(), new.str()) {
            (Type::Absent, _) => return None,
            (_, Some(text)) => match Version::parse(&text) {
                Some(new) => return Some(Self { field, new, old: version_in(old) }),
                None if new == old => return None,
                None => {
                    let message = format!(
                        "{} is not a version that can be compared, so it was not checked; write one such as v1.2.3",
                        quoted(&text)
                    );
                    Finding::warning(Code::VersionUnreadable, field, message)
                }
            },
            (Type::Number, None) => {
                let message = format!(
                    "is the number {}, and YAML drops a number's trailing zeros; quote the version",
                    new.describe()
                );
                let subject = field.keys_only().to_string();
                Finding::error(Code::VersionUnquoted, field, message).about(subject).pinned_to(new.describe())
            }
            (_, None) => wrong_type(field, new, "a version in quotes"),
        };
        findings.push(fault);
        None
    }

    /// An error whose override is tied to this very change.
    pub fn error(&self, code: Code, message: impl Into<String>) -> Finding {
        Finding::error(code, self.field.clone(), message)
            .about(self.field.keys_only().to_string())
            .with_token(Token::step(self.old.as_ref(), &self.new))
    }

    pub fn warning(&self, code: Code, message: impl Into<String>) -> Finding {
        Finding { severity: Severity::Warning, ..self.error(code, message) }
    }

    /// Whether the change gives up a newer series for the oldest one that still runs.
    pub fn returns_to(&self, running: &[Version]) -> bool {
        let is_newer = |version: &Version| version.series > self.new.series;
        version::oldest(running).is_some_and(|oldest| oldest.series == self.new.series)
            && running.iter().chain(&self.old).any(is_newer)
    }

    /// Judges the step from the oldest version that runs, or else from the old spec.
    pub fn step(&self, ladder: &dyn Ladder, running: &[Version]) -> Option<Finding> {
        let to = &self.new;
        let Some(from) = version::oldest(running).or(self.old.as_ref()) else {
            let message = format!("the old version cannot be read, so the step to {to} was not checked");
            return Some(self.warning(Code::VersionUnreadable, message));
        };
        let step = match &self.old {
            Some(old) if old.series != from.series => format!("{from} (running; the spec says {old}) -> {to}"),
            _ => format!("{from} -> {to}"),
        };
        match to.series.cmp(&from.series) {
            Ordering::Less => {
                let message =
                    format!("{step} is a downgrade, which is not supported; stay on {} or later", from.series);
                Some(self.error(Code::VersionDowngrade, message).sized(from.series.distance(to.series)))
            }
            Ordering::Equal if self.returns_to(running) => {
                let message =
                    format!("{step} abandons an upgrade; make sure that nothing newer than {} has run", from.series);
                Some(self.warning(Code::VersionRollback, message))
            }
            Ordering::Equal => (to.compare(from) == Ordering::Less).then(|| {
                let message = format!("{from} -> {to} goes back within {}; make sure that this is meant", from.series);
                self.warning(Code::VersionPatchDowngrade, message)
            }),
            Ordering::Greater if ladder.allows(from.series, to.series) => None,
            Ordering::Greater => Some(self.too_far(ladder, from, &step).sized(from.series.distance(to.series) - 1)),
        }
    }

    fn too_far(&self, ladder: &dyn Ladder, from: &Version, step: &str) -> Finding {
        let to = &self.new;
        let under_way = self
            .old
            .as_ref()
            .filter(|old| ladder.allows(from.series, old.series) && ladder.allows(old.series, to.series));
        if let Some(old) = under_way {
            let message = format!(
                "{old} -> {to} starts a second upgrade while {from} still runs; wait until {old} has rolled out"
            );
            return self.error(Code::UpgradeUnfinished, message);
        }
        let message = match ladder.route(from.series, to.series).as_deref() {
            Some([stops @ .., _]) => format!("{step} skips required releases; upgrade via {}", via(stops)),
            _ => format!("{step} has no known upgrade path; check the version"),
        };
        self.error(Code::VersionSkip, message)
    }
}

fn via(stops: &[Series]) -> String {
    some_of(stops.iter().map(Series::to_string), ", then ")
}
