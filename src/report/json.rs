//! `-o json`. Its fields are part of the contract.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::{Report, audit, reference};
use crate::judge::{ChangedVersion, Entry};

pub fn write(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    let mut document = json!({
        "allowed": report.is_allowed(),
        "checked": report.checked,
        "judged": report.judged.len(),
        "compared": report.changes.as_ref().map_or(0, |(compared, _)| *compared),
        "untraced": report.untraced(),
        "passedOver": report.passed_over,
        "findings": report.entries.iter().map(finding).collect::<Vec<_>>(),
    });
    let changes = report.changes.iter().map(|(_, changes)| ("changes".into(), changes.iter().map(change).collect()));
    if let Some(members) = document.as_object_mut() {
        members.extend(changes.chain(report.statuses.iter().flat_map(|_| audit::json::members(report))));
    }
    writeln!(out, "{document:#}")
}

fn change(change: &ChangedVersion) -> Value {
    let (ChangedVersion { system, from, to, place, environments, .. }, verdict) = (change, change.verdict());
    let (file, line) = place.as_ref().map(|place| (place.file(), place.line)).unzip();
    json!({"system": system, "from": from, "to": to, "file": file, "line": line, "environments": environments, "verdict": verdict})
}

fn finding(Entry { finding, object, place, document, environments }: &Entry) -> Value {
    json!({
        "code": finding.code.as_str(),
        "severity": finding.severity.as_ref(),
        "guard": finding.guard,
        "object": (object.is_some() || document.is_none()).then(|| reference(object.as_deref())),
        "field": finding.field.as_ref().map(ToString::to_string),
        "message": finding.text(),
        "override": finding.override_entry,
        "file": place.as_ref().map(|place| place.file()),
        "line": place.as_ref().map(|place| place.line),
        "column": place.as_ref().map(|place| place.column),
        "environments": environments,
    })
}
