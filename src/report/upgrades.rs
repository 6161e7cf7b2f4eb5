//! What an audit found to run in each environment: where each version is written, its next step, and what holds that.

use std::io::{self, Write};

use indexmap::IndexSet;
use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::{Report, label, reference, widths};
use crate::build::{Environment, FoundBy, Joined};
use crate::plan::charts::OtherChart;
use crate::plan::status::{GuardedBy, Hold, UpgradeStatus};
use crate::text::{brief, count, one_line, some_of};

impl Report<'_> {
    fn is_of_cluster(&self) -> bool {
        self.environments.iter().any(|it| it.found_by == FoundBy::Cluster)
    }

    /// In a cluster, the objects of built-in guards have lines of their own.
    fn pins(&self) -> impl Iterator<Item = &UpgradeStatus> {
        let is_of_cluster = self.is_of_cluster();
        self.statuses.iter().flatten().filter(move |it| !is_of_cluster || it.guarded_by != GuardedBy::BuiltInGuard)
    }

    fn upgrades(&self) -> impl Iterator<Item = &UpgradeStatus> {
        self.statuses.iter().flatten().filter(|it| self.is_of_cluster() && it.guarded_by != GuardedBy::Catalogue)
    }
}

/// A word for JSON, and words for people.
fn names_of(found_by: FoundBy) -> (&'static str, &'static str) {
    match found_by {
        FoundBy::Policy => ("policy", "declared in a policy"),
        FoundBy::Cluster => ("cluster", "the cluster"),
        FoundBy::Render => ("render", "a command's output"),
        FoundBy::Flux => ("flux", "a Flux entry point"),
        FoundBy::Destination => ("destination", "a cluster that a hub deploys to"),
        FoundBy::Helmfile => ("helmfile", "an environment of helmfile"),
        FoundBy::Fleet => ("fleet", "a target of Fleet"),
        FoundBy::Terraform => ("terraform", "a root module of Terraform"),
        FoundBy::Plan => ("plan", "a plan of Terraform"),
        FoundBy::Compose => ("compose", "a project of Compose"),
        FoundBy::Chart => ("chart", "a chart with one file of values"),
        FoundBy::Kustomization => ("kustomization", "an outermost kustomization"),
        FoundBy::Files | FoundBy::Nothing => ("files", "plain files"),
    }
}

/// The members that an audit adds to the report.
pub(super) fn json(report: &Report<'_>) -> Map<String, Value> {
    let hold = |Hold { by, denies, message }: &Hold| json!({"system": by, "denies": denies, "message": message});
    let pin =
        |UpgradeStatus { system, version, is_pool, object, place, environments, next, holds, .. }: &UpgradeStatus| {
            let (file, line) = place.as_ref().map(|place| (place.file(), place.line)).unzip();
            let object = object.as_deref().filter(|it| it.name().is_some()).map(|it| reference(Some(it)));
            let holds = Value::from_iter(holds.iter().map(hold));
            json!({"system": system, "version": version, "isPool": is_pool, "object": object, "file": file, "line": line, "next": next, "heldBy": holds, "environments": environments})
        };
    let upgrade = |status: &UpgradeStatus| {
        json!({
            "object": reference(status.object.as_deref()),
            "guard": status.system,
            "version": status.version,
            "workers": status.workers.map(|(series, _)| series.to_string()),
            "margin": status.workers.map(|(_, margin)| margin),
            "next": status.next.as_ref().filter(|_| status.denial().is_none()),
            "heldBy": status.denial(),
        })
    };
    let environment = |it: &&Environment| {
        let files = Value::from_iter(it.roots.iter().map(|(root, _)| root.file.shown.display().to_string()));
        Some(json!({"name": it.shown_name()?, "foundBy": names_of(it.found_by).0, "files": files}))
    };
    let mut members = Map::new();
    if report.is_of_cluster() {
        members.insert("upgrades".into(), report.upgrades().map(upgrade).collect());
    }
    members.insert("pins".into(), report.pins().map(pin).collect());
    let chart = |OtherChart { name, version, place }: &OtherChart| {
        let (file, line) = place.as_ref().map(|place| (place.file(), place.line)).unzip();
        json!({"chart": name, "version": version, "file": file, "line": line})
    };
    members.insert("chartsWithoutRule".into(), report.other_charts.iter().map(chart).collect());
    members.insert("environments".into(), report.environments.iter().filter_map(environment).collect());
    members
}

/// What holds a step is told once, under the tables.
pub(super) fn write_text(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    report.upgrades().try_for_each(|status| writeln!(out, "{}", one_line(&sentence(status))))?;
    if report.upgrades().next().is_some() {
        writeln!(out)?;
    }
    let mut notes = IndexSet::new();
    for environment in &report.environments {
        let is_own = |it: &&UpgradeStatus| {
            environment.shown_name().map_or(it.environments.is_empty(), |name| it.environments.contains(name))
        };
        let rows = Vec::from_iter(report.pins().filter(is_own).map(|status| row(status, &mut notes)));
        if !rows.is_empty() {
            if !report.is_of_cluster() {
                heading(environment).iter().try_for_each(|line| writeln!(out, "{}", one_line(line)))?;
            }
            write_table(rows, out)?;
        }
    }
    (1..).zip(&notes).try_for_each(|(number, note)| writeln!(out, "[{number}] {}", one_line(note)))?;
    if !notes.is_empty() {
        writeln!(out)?;
    }
    let charts = report.other_charts.iter().map(|chart| brief(&chart.name)).dedup().join(", ");
    if charts.is_empty() {
        Ok(())
    } else {
        writeln!(out, "Charts with no rule, whose versions are not judged: {charts}\n")
    }
}

fn heading(environment: &Environment) -> Vec<String> {
    let Some(name) = environment.shown_name() else { return vec!["In no environment".to_owned()] };
    let files = |joined| {
        let roots = environment.roots.iter().filter(|(_, own)| *own == joined);
        Some(some_of(roots.map(|(root, _)| root.file.bare_shown()), ", ")).filter(|files| !files.is_empty())
    };
    let ways = [
        (Joined::AsItsOwn, "from"),
        (Joined::ByName, "joined by its name:"),
        (Joined::AsTheOnlyOne, "joined, as there is no other:"),
    ];
    let parts = ways.into_iter().filter_map(|(joined, words)| Some(format!("  {words} {}", files(joined)?)));
    [format!("Environment {}: {}", brief(name), names_of(environment.found_by).1)].into_iter().chain(parts).collect()
}

fn row<'s>(status: &'s UpgradeStatus, notes: &mut IndexSet<&'s String>) -> [String; 5] {
    let line = status.place.as_ref().map(|place| format!(":{}", place.line)).unwrap_or_default();
    let mut held = status.holds.iter().map(|Hold { by, denies, message }| {
        format!("{by}{} [{}]", if *denies { "" } else { " (warns)" }, notes.insert_full(message).0 + 1)
    });
    let place = one_line(&format!("{}{line}", status.written_in)).into_owned();
    let next = status.next.as_deref().unwrap_or("-");
    [
        format!("{}{}", status.system, if status.is_pool { " pool" } else { "" }),
        brief(&status.version),
        place,
        next.into(),
        held.join(", "),
    ]
}

fn write_table(mut rows: Vec<[String; 5]>, out: &mut dyn Write) -> io::Result<()> {
    rows.insert(0, ["SYSTEM", "VERSION", "WRITTEN IN", "NEXT", "HELD BY"].map(str::to_owned));
    let widths = widths(&rows);
    for row in &rows {
        let line = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).join("  ");
        writeln!(out, "{}", line.trim_end())?;
    }
    writeln!(out)
}

fn sentence(status: &UpgradeStatus) -> String {
    let skew = match status.workers {
        Some((workers, margin @ 0..)) => format!(", workers at {workers} with {} to spare", count(margin, "minor")),
        Some((workers, margin)) => format!(", workers at {workers} are {} too old", count(-margin, "minor")),
        None => String::new(),
    };
    let next = match (status.denial(), &status.next) {
        (Some(why), None) if status.workers.is_some() => format!("; {why}"),
        (Some(why), _) => format!("; it is held: {why}"),
        (None, next) => next.as_ref().map(|next| format!("; it can go to {next} next")).unwrap_or_default(),
    };
    let object = status.object.as_deref().map(label).unwrap_or_default();
    format!("{object} ({}): {}{skew}{next}", status.system, status.version)
}
