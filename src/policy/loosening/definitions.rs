//! The rules or the system that describe a guard, before and after.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::Value;

use super::Difference;
use crate::object::FieldPath;
use crate::policy::Settings;
use crate::policy::format::SystemSpec;
use crate::rules::{Strength, is_repository};
use crate::text::{quoted, some_of};

/// Keys whose values are only shown.
const PROSE: [&str; 7] = ["title", "summary", "limits", "sources", "checked", "way", "reason"];
/// Lists in which each item is one more thing that a change has to keep.
const LIMITS: [&str; 7] = ["upgrades", "downgrades", "keeps", "migrations", "fits", "floors", "replicas"];
/// Lists in which each item is one more way around the limits.
const EXEMPTIONS: [&str; 2] = ["exemptions", "clients"];
/// Lists of places where versions are found. The first that matches counts, so they may grow only at the end.
const PLACES: [&str; 12] = [
    "rules",
    "systems",
    "extend",
    "images",
    "charts",
    "resources",
    "files",
    "terraform",
    "projects",
    "builds",
    "variables",
    "aliases",
];
/// Lists that may grow too, but mean something else when they are empty.
const KNOWN_VALUES: [&str; 7] = ["repositories", "names", "releases", "series", "rows", "stops", "stopMinors"];
/// The values of a rule's `downgrades`, the strictest first.
const DOWNGRADES: [&str; 4] = ["Deny", "Patch", "OneStep", "Allow"];

/// A guard as a policy has written it.
#[derive(Clone, Copy)]
struct Definition<'a> {
    /// `rules` or `systems`
    list: &'static str,
    written: &'a Value,
}

/// `None` for a guard that is built in, or that does not exist.
fn definition<'a>(guard: &str, settings: &'a Settings) -> Option<Definition<'a>> {
    let list = if settings.rules.contains_key(guard) { "rules" } else { "systems" };
    Some(Definition { list, written: settings.claims.value(&FieldPath::from(list).key(guard))? })
}

fn system<'a>(name: &str, settings: &'a Settings) -> Option<&'a SystemSpec> {
    settings.systems.iter().map(|system| &**system).find(|system| system.name.as_str() == name)
}

pub fn removal(guard: &str, old: &Settings, new: &Settings) -> Option<Difference> {
    let Definition { list, .. } = definition(guard, old)?;
    let is_gone = !new.rules.contains_key(guard) && system(guard, new).is_none();
    is_gone.then(|| Difference::new(FieldPath::from(list).key(guard), "the guard is removed"))
}

pub fn differences(guard: &str, old: &Settings, new: &Settings) -> Vec<Difference> {
    let mut found = takeovers(guard, old, new);
    let [before, after] = [old, new].map(|side| Value::from(side.extensions.get(guard).cloned().unwrap_or_default()));
    if !is_as_strict("extend", &before, &after) {
        found.push(Difference::new("extend", "places that were added to the system are gone or changed"));
    }
    let (changed, what) = match (definition(guard, old), definition(guard, new)) {
        (None, Some(after)) => (after, "the built-in system is replaced".to_owned()),
        (Some(before), None) => (before, "the built-in system is back in force".to_owned()),
        (Some(before), Some(after))
            if before.list != after.list || !is_as_strict(after.list, before.written, after.written) =>
        {
            (after, format!("{} changed", changed_keys(&before, &after)))
        }
        _ => return found,
    };
    found.push(Difference::new(FieldPath::from(changed.list).key(guard), format!("{what}, so more may pass")));
    found
}

/// In words, the keys of a definition that are not shown to be as strict as they were.
fn changed_keys(old: &Definition<'_>, new: &Definition<'_>) -> String {
    let keys = match (items(old.written), items(new.written)) {
        ([before], [after]) if old.list == new.list => looser_keys(before, after),
        _ => Vec::new(),
    };
    if keys.is_empty() { "the rules".to_owned() } else { some_of(keys.into_iter().map(quoted), ", ") }
}

fn looser_keys<'a>(old: &'a Value, new: &'a Value) -> Vec<&'a str> {
    let keys = [old, new].into_iter().filter_map(Value::as_object).flat_map(|members| members.keys());
    let is_looser = |key: &&str| {
        let [before, after] = [old, new].map(|side| side.get(key).unwrap_or(&Value::Null));
        !is_as_strict(key, before, after)
    };
    BTreeSet::from_iter(keys.map(String::as_str)).into_iter().filter(is_looser).collect()
}

/// Whether `new` is sure to refuse all that `old` did. Both are values of `key`, or items in it.
fn is_as_strict(key: &str, old: &Value, new: &Value) -> bool {
    if old == new || PROSE.contains(&key) {
        return true;
    }
    if old.is_object() && new.is_object() {
        return looser_keys(old, new).is_empty();
    }
    let (old_items, new_items) = (items(old), items(new));
    let is_kept = |old: &Value, new: &Value| is_as_strict(key, old, new);
    match key {
        "maxMinors" | "maxMajors" | "maxSteps" => old.as_u64().zip(new.as_u64()).is_some_and(|(old, new)| new <= old),
        "ladder" => old.is_null() && new.is_object(),
        "strength" => {
            let [old, new] = [old, new].map(|side| Strength::deserialize(side).ok());
            new >= old || new.is_some_and(Strength::denies)
        }
        "downgrades" if old.is_string() || new.is_string() => {
            let rank = |side: &Value| DOWNGRADES.iter().position(|it| *it == side.as_str().unwrap_or("Patch"));
            rank(new) <= rank(old)
        }
        _ if !old.is_array() && !new.is_array() => false,
        _ if LIMITS.contains(&key) => old_items.iter().all(|old| new_items.iter().any(|new| is_kept(old, new))),
        _ if EXEMPTIONS.contains(&key) => new_items.iter().all(|new| old_items.iter().any(|old| is_kept(old, new))),
        _ if PLACES.contains(&key) || (KNOWN_VALUES.contains(&key) && !old_items.is_empty()) => {
            old_items.len() <= new_items.len() && old_items.iter().zip(new_items).all(|(old, new)| is_kept(old, new))
        }
        _ => false,
    }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map(Vec::as_slice).unwrap_or_default()
}

/// Where two systems claim the same image, chart, project or build, the earlier has it.
fn takeovers(guard: &str, old: &Settings, new: &Settings) -> Vec<Difference> {
    let Some(own) = system(guard, new) else { return Vec::new() };
    let taken = |settings: &Settings| {
        let earlier = settings.systems.iter().take_while(|other| other.name != own.name);
        let is_written = |name: &str| definition(name, settings).is_some() || settings.extensions.contains_key(name);
        let written = earlier.filter(|other| is_written(other.name.as_str()));
        let names = written.flat_map(|other| shared(other, own).into_iter().map(|it| (other.name.to_string(), it)));
        BTreeSet::from_iter(names)
    };
    let takeover = |(other, what): &(String, String)| {
        let message = format!("the system {other} takes over {}", quoted(what));
        Difference::new(FieldPath::from("systems").key(other), message)
    };
    taken(new).difference(&taken(old)).map(takeover).collect()
}

/// The names by which `own` is found, and `other` too.
fn shared(other: &SystemSpec, own: &SystemSpec) -> Vec<String> {
    // A comment may name a system by its project or by its image.
    let repositories = |system: &SystemSpec| {
        let images = system.images.iter().flat_map(|image| &image.repositories).map(|it| it.as_str().to_owned());
        Vec::from_iter(images.chain(system.projects.iter().map(|project| project.to_lowercase())))
    };
    let charts = |system: &SystemSpec| Vec::from_iter(system.charts.iter().flat_map(|chart| chart.names.clone()));
    let by_build = overlap(&other.builds, own.builds.clone(), |label, start| label.starts_with(start));
    let by_chart = overlap(&charts(other), charts(own), str::eq);
    [overlap(&repositories(other), repositories(own), is_repository), by_chart, by_build].concat()
}

fn overlap(others: &[String], mut own: Vec<String>, matches: fn(&str, &str) -> bool) -> Vec<String> {
    own.retain(|name| others.iter().any(|other| matches(name, other) || matches(other, name)));
    own
}
