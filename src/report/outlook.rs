//! What an audit found to run: where each version is written, its next step, and what holds that.

use std::io::{self, Write};

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::reference;
use crate::offline::stock::outlook::{Hold, UpgradeStatus};
use crate::text::{brief, one_line};

pub(super) fn json(UpgradeStatus { system, version, manifest, place, next, holds }: &UpgradeStatus) -> Value {
    let hold = |Hold { by, denies, message }: &Hold| json!({"system": by, "denies": denies, "message": message});
    json!({
        "system": system,
        "version": version,
        "object": manifest.object.identity().filter(|_| manifest.is_object).map(|_| reference(Some(&manifest.object))),
        "file": place.as_ref().map(|place| place.file()),
        "line": place.as_ref().map(|place| place.line),
        "next": next,
        "heldBy": Value::from_iter(holds.iter().map(hold)),
    })
}

/// What holds a step is told once, under the table.
pub(super) fn write_text(outlooks: &[UpgradeStatus], out: &mut dyn Write) -> io::Result<()> {
    if outlooks.is_empty() {
        return Ok(());
    }
    let mut notes = IndexSet::new();
    let mut rows = vec![["SYSTEM", "VERSION", "WRITTEN IN", "NEXT", "HELD BY"].map(str::to_owned)];
    for UpgradeStatus { system, version, manifest, place, next, holds } in outlooks {
        let line = place.as_ref().map(|place| format!(":{}", place.line)).unwrap_or_default();
        let held = holds.iter().map(|Hold { by, denies, message }| {
            format!("{by}{} [{}]", if *denies { "" } else { " (warns)" }, notes.insert_full(message).0 + 1)
        });
        let (place, next) = (format!("{}{line}", manifest.source.file.bare_shown()), next.as_deref().unwrap_or("-"));
        rows.push([
            system.clone(),
            brief(version),
            one_line(&place).into(),
            next.into(),
            Vec::from_iter(held).join(", "),
        ]);
    }
    let width = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|it| it.chars().count()).max();
    let widths = [0, 1, 2, 3, 4].map(|column| width(column).unwrap_or_default());
    for row in &rows {
        let cells = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}"));
        writeln!(out, "{}", Vec::from_iter(cells).join("  ").trim_end())?;
    }
    writeln!(out)?;
    (1..).zip(&notes).try_for_each(|(number, note)| writeln!(out, "[{number}] {}", one_line(note)))?;
    if notes.is_empty() { Ok(()) } else { writeln!(out) }
}
