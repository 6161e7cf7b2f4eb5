//! `-o json`. Its fields are part of the contract.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::{Entry, Report, headroom, outlook, reference};

pub fn write(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    let mut document = json!({
        "allowed": report.is_allowed(),
        "checked": report.checked,
        "judged": report.judged.len(),
        "compared": report.compared.unwrap_or_default(),
        "passedOver": report.passed_over,
        "findings": report.entries.iter().map(finding).collect::<Vec<_>>(),
    });
    if let Some((members, headrooms)) = document.as_object_mut().zip(report.headrooms) {
        members.insert("upgrades".into(), headrooms.iter().map(headroom::json).collect());
    }
    if let Some((members, outlooks)) = document.as_object_mut().zip(report.outlooks) {
        members.insert("pins".into(), outlooks.iter().map(outlook::json).collect());
    }
    writeln!(out, "{document:#}")
}

fn finding(Entry { finding, object, place, is_in_plain_file }: &Entry<'_>) -> Value {
    json!({
        "code": finding.code.as_str(),
        "severity": finding.severity.as_str(),
        "guard": finding.guard,
        "object": (!is_in_plain_file).then(|| reference(*object)),
        "field": finding.field.as_ref().map(ToString::to_string),
        "message": finding.text(),
        "override": finding.override_entry,
        "file": place.as_ref().map(|place| place.file()),
        "line": place.as_ref().map(|place| place.line),
        "column": place.as_ref().map(|place| place.column),
    })
}
