//! An upgrade route, as numbered steps or as JSON.

use std::io::{self, Write};

use itertools::Itertools;
use serde_json::{Map, Value, json};

use crate::plan::edit::Edit;
use crate::plan::itinerary::{Itinerary, RouteStep};
use crate::releases;
use crate::rules::Version;
use crate::text::{count, one_line, some_of};

/// The `component` of a step of the system that was asked for, unless that is a built-in guard's.
pub const APPLICATION: &str = "application";

pub struct Route<'a> {
    pub from: &'a Version,
    pub to: &'a Version,
    pub component: &'static str,
    /// What people call the system.
    pub title: String,
    pub stops: Itinerary,
    /// With `--write`: what was done about the first step, or why nothing was.
    pub written: Option<Result<Written, String>>,
}

#[derive(Default)]
pub struct Written {
    pub edits: Vec<Edit>,
    /// The other environments that share those lines.
    pub also_in: Vec<String>,
}

impl Route<'_> {
    pub(super) fn summary(&self) -> String {
        let steps =
            self.stops.as_ref().map_or_else(|reason| format!("no route: {reason}"), |it| count(it.len(), "step"));
        format!("{} -> {}: {steps}", self.from, self.to)
    }

    pub(super) fn name_of(&self, step: &RouteStep) -> String {
        format!("{} to {}", if step.component == APPLICATION { &self.title } else { &step.component }, step.to)
    }

    /// What follows the steps, a paragraph each.
    pub(super) fn closing(&self) -> Vec<String> {
        let (steps, mut lines) = (self.stops.as_deref().unwrap_or_default(), Vec::new());
        if !steps.is_empty() && self.to.series < self.from.series {
            lines.push("This is a rollback. Make sure that the cluster can still go back.".to_owned());
        } else if !steps.is_empty() && self.component == "control-plane" {
            let order = "control plane, kube-proxy, CoreDNS, etcd, workers";
            lines.push(format!("Let each step roll out before the next. The order within one is: {order}."));
        }
        let has_releases = steps.iter().any(|step| step.release.is_some() || !step.edits.is_empty());
        lines.extend(releases::caution(releases::today()).filter(|_| has_releases));
        match &self.written {
            Some(Ok(Written { edits, also_in })) => {
                lines.extend(edits.iter().map(|edit| format!("Wrote {}", edit.summary())));
                lines.extend(
                    (!also_in.is_empty()).then(|| format!("That makes the step in {} too.", some_of(also_in, ", "))),
                );
            }
            Some(Err(cause)) => lines.push(format!("Nothing was written: {cause}")),
            None => {}
        }
        lines
    }
}

pub fn write_json(route: &Route<'_>, out: &mut dyn Write) -> io::Result<()> {
    let mut members = Map::from_iter([("steps".to_owned(), route.stops.iter().flatten().map(step).collect())]);
    members.extend(route.stops.as_ref().err().map(|reason| ("reason".to_owned(), json!(reason))));
    if let Some(written) = &route.written {
        members.insert("written".into(), written.iter().flat_map(|it| &it.edits).map(edit).collect());
        members.insert("alsoIn".into(), written.iter().flat_map(|it| it.also_in.clone()).collect());
        members.insert("notWritten".into(), json!(written.as_ref().err()));
    }
    writeln!(out, "{:#}", Value::from(members))
}

fn step(RouteStep { component, to, release, reason, edits, caveats }: &RouteStep) -> Value {
    let files = edits.iter().map(|edit| &edit.written_in).collect_vec();
    match (reason, release) {
        (Some(why), _) => json!({
            "component": component, "to": to, "reason": why, "files": files, "warnings": caveats,
            "edits": edits.iter().map(edit).collect_vec(),
        }),
        (None, Some(release)) => json!({"component": component, "to": to, "release": release}),
        (None, None) => json!({"component": component, "to": to}),
    }
}

fn edit(Edit { place, old, new, .. }: &Edit) -> Value {
    let (file, line) = place.as_ref().map(|place| (place.file(), place.line)).unzip();
    json!({"file": file, "line": line, "from": old, "write": new.as_ref().ok(), "reason": new.as_ref().err().map(ToString::to_string)})
}

pub fn write_text(route: &Route<'_>, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", route.summary())?;
    for (number, step) in (1..).zip(route.stops.iter().flatten()) {
        let release = step.release.as_ref().map(|it| format!(" ({it})")).unwrap_or_default();
        let reason = step.reason.as_ref().map(|it| format!(": {it}")).unwrap_or_default();
        writeln!(out, "{number:>3}. {}{release}{reason}", route.name_of(step))?;
        for Edit { written_in, new, .. } in &step.edits {
            match new {
                Ok(new) => writeln!(out, "     write {} in {}", one_line(new), one_line(written_in))?,
                Err(cause) => writeln!(out, "     edit {}; no exact version, as {cause}", one_line(written_in))?,
            }
        }
        step.caveats.iter().try_for_each(|caveat| writeln!(out, "     warning: {caveat}"))?;
    }
    route.closing().iter().try_for_each(|line| writeln!(out, "\n{}", one_line(line)))
}
