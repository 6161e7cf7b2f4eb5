//! What became of a real write, as notices that name its user.

use std::collections::HashSet;
use std::fmt::{self, Write as _};

use itertools::Itertools;

use super::notice::{Decision, Notice, Outcome, Subject};
use crate::finding::{Finding, Waiver, override_entries, overrides_on};
use crate::object::Object;
use crate::text::{brief, cut, quoted};

/// Of one write. Each has another code, or another override.
const MAX_NOTICES: usize = 8;
/// It leaves most of a note to the finding.
const MAX_USER_BYTES: usize = 300;
const USUAL_NOTE_BYTES: usize = 320;

pub struct Write<'a> {
    pub object: &'a Object,
    /// `None` on a create.
    pub stored: Option<&'a Object>,
    pub user: &'a str,
}

impl Write<'_> {
    /// Nothing was let through by a write that is denied.
    pub fn decisions(&self, findings: &[Finding]) -> Vec<Notice> {
        let is_denied = findings.iter().any(Finding::is_error);
        let outcome = |finding: &Finding| match finding.waiver {
            _ if is_denied => finding.is_error().then_some((Outcome::Denied, "was denied")),
            Some(Waiver::Mode) => Some((Outcome::WouldDeny, "would be denied")),
            Some(Waiver::Override) => Some((Outcome::Overridden, "passed by an override")),
            Some(Waiver::Exception) => Some((Outcome::Excepted, "passed by an exception")),
            Some(Waiver::Rule | Waiver::Advisory) | None => None,
        };
        let decided = findings.iter().filter_map(|finding| Some((finding, outcome(finding)?)));
        let notice = |(it, (outcome, words)): (&Finding, _)| {
            let entry = it.override_entry.as_deref().filter(|_| outcome == Outcome::Overridden);
            let decision = Decision { guard: it.guard.clone(), ..self.decision(outcome, it.code.as_str(), entry) };
            self.notice(decision, format_args!("{words}: {it}"))
        };
        decided.unique_by(|(finding, (outcome, _))| (finding.code, *outcome)).take(MAX_NOTICES).map(notice).collect()
    }

    pub fn new_overrides(&self) -> Vec<Notice> {
        let (new, old) = (overrides_on(self.object), self.stored.map(overrides_on).unwrap_or_default());
        if new == old {
            return Vec::new();
        }
        let old: HashSet<_> = override_entries(&old).collect();
        let notice = |(code, token)| {
            let entry = format!("{code}={token}");
            let decision = self.decision(Outcome::OverrideSet, code, Some(&entry));
            Notice { is_warning: false, ..self.notice(decision, format_args!("set the override {}", brief(&entry))) }
        };
        override_entries(&new).filter(|entry| !old.contains(entry)).take(MAX_NOTICES).map(notice).collect()
    }

    fn decision(&self, outcome: Outcome, code: &str, entry: Option<&str>) -> Decision {
        Decision { outcome, user: brief(self.user), guard: None, code: brief(code), entry: entry.map(brief) }
    }

    fn notice(&self, decision: Decision, what_happened: fmt::Arguments<'_>) -> Notice {
        let mut note = String::with_capacity(USUAL_NOTE_BYTES);
        // Writing to a string cannot fail.
        let _ = write!(note, "The write by {} {what_happened}", cut(quoted(self.user), MAX_USER_BYTES));
        let mut subject = Subject::of(self.object);
        // Each attempt to create it has a uid of its own, and so would not be folded. One that passes keeps that,
        // since it may yet fail for a namesake, and must not be taken for a write to that.
        subject.uid.take_if(|_| self.stored.is_none() && decision.outcome == Outcome::Denied);
        let reason: &str = decision.outcome.into();
        Notice { decision: Some(decision), ..Notice::warning(subject, "Admit", reason, note) }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::finding::{ALLOW_ANNOTATION, Code};
    use crate::testing::object;

    fn finding(code: Code, waiver: Option<Waiver>) -> Finding {
        let mut finding = Finding::error(code, "spec.version", "is wrong");
        waiver.into_iter().for_each(|waiver| finding.waive(waiver, "why"));
        finding
    }

    fn notices([old, new]: [&str; 2], user: &str, findings: &[Finding]) -> Vec<Notice> {
        let [old, new] = [old, new].map(|overrides| {
            let metadata = json!({"name": "a", "annotations": {ALLOW_ANNOTATION: overrides}});
            object(&json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata}))
        });
        let write = Write { object: &new, stored: Some(&old), user };
        [write.decisions(findings), write.new_overrides()].concat()
    }

    #[test]
    fn a_write_has_one_notice_for_each_code_and_a_denied_one_no_other() {
        let (skip, back) = (|waiver| finding(Code::VersionSkip, waiver), finding(Code::VersionDowngrade, None));
        for (overrides, findings, expected) in [
            (["", ""], vec![skip(None), skip(None), back.clone()], "Denied Denied"),
            (["a=1", "a=1"], vec![skip(Some(Waiver::Override)), back], "Denied"),
            (["", "a=1"], vec![skip(Some(Waiver::Override))], "Overridden OverrideSet"),
            (["", ""], vec![skip(Some(Waiver::Mode)), skip(Some(Waiver::Exception))], "WouldDeny Excepted"),
            (["a=1", "b=2, a = 1"], vec![skip(Some(Waiver::Rule))], "OverrideSet"),
            (["a=1", ""], vec![Finding::warning(Code::VersionSkip, "spec", "careful")], ""),
        ] {
            let notices = notices(overrides, "alice", &findings);
            assert_eq!(notices.iter().map(|it| &it.reason).join(" "), expected);
            assert!(notices.iter().all(|it| it.note.contains("\"alice\"")));
        }
    }

    #[test]
    fn no_name_of_a_user_crowds_out_the_code() {
        let notices = notices(["", ""], &"\u{1b}😀".repeat(5000), &[finding(Code::VersionSkip, None)]);
        assert!(notices[0].note.contains("[version-skip]") && !notices[0].note.contains('\u{1b}'));
    }
}
