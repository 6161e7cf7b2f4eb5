//! The trace that a review leaves: a log line, and an annotation in the API server's audit log, for a
//! denial and for each way in which one was waived. They name the object and never show it.

use std::collections::{BTreeMap, BTreeSet};

use crate::finding::{Finding, Waiver};
use crate::object::Change;
use crate::text::{brief, some_of};

/// The waiver, the log's message, and the annotation's key.
const OUTCOMES: [(Option<Waiver>, &str, &str); 5] = [
    (None, "denied", "denied"),
    (Some(Waiver::Override), "overridden", "overridden"),
    (Some(Waiver::Exception), "excepted", "excepted"),
    (Some(Waiver::Rule), "excused", "excused"),
    (Some(Waiver::Mode), "would deny", "would-deny"),
];

fn errors(findings: &[Finding], waiver: Option<Waiver>) -> impl Iterator<Item = &Finding> {
    findings.iter().filter(move |finding| finding.waiver == waiver && (waiver.is_some() || finding.is_error()))
}

pub fn log(uid: &str, change: &Change<'_>, findings: &[Finding]) {
    for (waiver, message, _) in OUTCOMES {
        let mut picked = errors(findings, waiver);
        if let Some(first) = picked.next() {
            tracing::info!(
                uid = brief(uid),
                user = change.sender().map(|sender| brief(sender.user)),
                object = change.object.to_string(),
                namespace = change.object.namespace().map(brief),
                dry_run = change.is_dry_run(),
                code = first.code.as_str(),
                finding = first.to_string(),
                others = picked.count(),
                "{message}",
            );
        }
    }
}

/// Each value lists finding codes.
pub fn annotations(findings: &[Finding]) -> BTreeMap<&'static str, String> {
    let annotation = |(waiver, _, key)| {
        let codes: BTreeSet<_> = errors(findings, waiver).map(|finding| finding.code.as_str()).collect();
        (!codes.is_empty()).then(|| (key, some_of(codes.iter(), ",")))
    };
    OUTCOMES.into_iter().filter_map(annotation).collect()
}
