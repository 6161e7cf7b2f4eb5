//! Where the replicas go, as a table with bars or as JSON.

use std::collections::HashMap;
use std::io::{self, Write};

use itertools::Itertools;
use serde_json::{Value, json};

use super::{reference, widths};
use crate::guards::layout::{Plan, PlannedGroup};
use crate::object::Object;
use crate::rules::{Rounding, Share};
use crate::text::{brief, count};

const BAR_WIDTH: u64 = 24;

/// One component of one object, and on an update what it was.
pub struct Planned<'a> {
    pub object: &'a Object,
    pub plan: Plan,
    pub old: Option<Plan>,
}

impl Planned<'_> {
    /// Each group's name and its replicas before and after, those that go away included.
    fn moves<'a>(&'a self) -> Option<Vec<(&'a str, u64, u64)>> {
        let old = &self.old.as_ref()?.groups;
        let mut before: HashMap<_, _> = old.iter().map(|group| (group.name.as_str(), group.replicas)).collect();
        let from_before = |it: &'a PlannedGroup| (&*it.name, before.remove(&*it.name).unwrap_or_default(), it.replicas);
        let mut moves = self.plan.groups.iter().map(from_before).collect_vec();
        let gone = old.iter().filter(|group| before.contains_key(group.name.as_str()));
        moves.extend(gone.map(|group| (group.name.as_str(), group.replicas, 0)));
        Some(moves)
    }
}

pub fn write_json(plans: &[Planned<'_>], out: &mut dyn Write) -> io::Result<()> {
    let group = |group: &PlannedGroup| json!({"name": group.name, "replicas": group.replicas, "rule": group.rule, "share": group.share.map(|share| share.to_string())});
    let plan = |planned: &Planned<'_>| {
        let moved = |moves: Vec<(&str, u64, u64)>| -> Value {
            let moves = moves.into_iter().filter(|(_, from, to)| from != to);
            moves.map(|(name, from, to)| json!({"name": name, "from": from, "to": to})).collect()
        };
        json!({
            "object": reference(Some(planned.object)),
            "component": planned.plan.component,
            "total": planned.plan.total,
            "groups": planned.plan.groups.iter().map(group).collect::<Value>(),
            "moves": planned.moves().map(moved),
        })
    };
    writeln!(out, "{:#}", json!({"plans": plans.iter().map(plan).collect::<Value>()}))
}

pub fn write_text(plans: &[Planned<'_>], out: &mut dyn Write) -> io::Result<()> {
    for (index, planned) in plans.iter().enumerate() {
        let Planned { object, plan, old } = planned;
        let was = old.as_ref().filter(|old| old.total != plan.total).map(|old| format!(" (was {})", old.total));
        let gap = if index == 0 { "" } else { "\n" };
        let total = count(plan.total, "replica");
        writeln!(out, "{gap}{object}, {}: {total}{}", brief(&plan.component), was.unwrap_or_default())?;
        let rows = rows(planned);
        let [names, counts, moves, bars, _] = widths(&rows)[..] else { continue };
        for [name, replicas, moved, bar, reason] in rows {
            writeln!(out, "  {name:names$}  {replicas:>counts$} {moved:moves$} {bar:bars$}  {reason}")?;
        }
    }
    Ok(())
}

/// Group, replicas, move, bar, reason.
fn rows(planned: &Planned<'_>) -> Vec<[String; 5]> {
    let Plan { total, groups, method, .. } = &planned.plan;
    let gone = if method.is_elastic { "it gets no new pods" } else { "its Deployment is deleted" };
    let unmoved = || groups.iter().map(|group| (group.name.as_str(), group.replicas, group.replicas)).collect();
    let row = |(index, (name, before, after)): (usize, (&str, u64, u64))| {
        [
            if name.is_empty() { "(unnamed)".to_owned() } else { brief(name) },
            after.to_string(),
            if before == after { String::new() } else { format!("({:+})", i128::from(after) - i128::from(before)) },
            "█".repeat((after * BAR_WIDTH).div_ceil((*total).max(1)) as usize),
            groups.get(index).map_or_else(|| gone.to_owned(), |group| reason(group, &planned.plan)),
        ]
    };
    planned.moves().unwrap_or_else(unmoved).into_iter().enumerate().map(row).collect()
}

fn reason(group: &PlannedGroup, Plan { total, method, .. }: &Plan) -> String {
    let is_even = method.rounding == Rounding::Even;
    let mut source = match group.share {
        None => "the remainder".to_owned(),
        Some(share) if is_even && share.is_proportional() => format!("{share}, rounded evenly"),
        Some(share) if share.of(*total) != group.replicas => format!("all that is left for {share}"),
        Some(Share::Count(replicas)) => format!("a fixed {replicas}"),
        Some(share) => match share.rounding(*total) {
            None => format!("{share} of {total}"),
            Some((exact, way)) => format!("{share} of {total} = {exact}, rounded {way} to {}", group.replicas),
        },
    };
    source.push_str(if group.runs_anywhere { "; with no selector it runs on any node" } else { "" });
    match group.rule.as_deref().filter(|rule| *rule != group.name) {
        Some(rule) => format!("from rule {}: {source}", brief(rule)),
        None => source,
    }
}
