//! The trace that a review leaves: a log line, and an annotation in the API server's audit log, for a
//! denial, for each way in which one was waived, and for a warning. They name the object and never show it.

use std::collections::{BTreeMap, BTreeSet};

use crate::finding::{Finding, Severity, Waiver};
use crate::records::decision::Write;
use crate::text::{brief, some_of};

/// Which findings, the log's message, and the annotation's key.
type Outcome = (fn(&Finding) -> bool, &'static str, &'static str);

const OUTCOMES: [Outcome; 6] = [
    (|it| it.waiver.is_none() && it.is_error(), "denied", "denied"),
    (|it| it.waiver == Some(Waiver::Override), "overridden", "overridden"),
    (|it| it.waiver == Some(Waiver::Exception), "excepted", "excepted"),
    (|it| it.waiver == Some(Waiver::Rule), "excused", "excused"),
    (|it| it.waiver == Some(Waiver::Mode), "would deny", "would-deny"),
    (|it| it.severity == Severity::Warning && matches!(it.waiver, None | Some(Waiver::Advisory)), "warned", "warned"),
];

pub fn log(uid: &str, write: &Write<'_>, dry_run: bool, findings: &[Finding]) {
    for (is_picked, message, _) in OUTCOMES {
        let mut picked = findings.iter().filter(|finding| is_picked(finding));
        if let Some(first) = picked.next() {
            tracing::info!(
                uid = brief(uid),
                user = brief(write.user),
                object = write.object.to_string(),
                namespace = write.object.namespace().map(brief),
                dry_run,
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
    let annotation = |(is_picked, _, key): Outcome| {
        let codes: BTreeSet<_> =
            findings.iter().filter(|it| is_picked(it)).map(|finding| finding.code.as_str()).collect();
        (!codes.is_empty()).then(|| (key, some_of(codes.iter(), ",")))
    };
    OUTCOMES.into_iter().filter_map(annotation).collect()
}
