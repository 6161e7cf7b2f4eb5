//! A Renovate preset under which only the next legal step is proposed.
//!
//! The last `allowedVersions` that matches wins, so each system's rules go from its highest versions down.

use std::collections::HashSet;
use std::sync::Arc;

use itertools::Itertools;
use regex_lite::escape;
use serde_json::{Value, json};

use crate::catalog::{Ceiling, Stretch, System};
use crate::judge::Engine;
use crate::policy::format::{ChartSpec, ImageSpec, Mode};

/// What Renovate calls a system in one sort of registry.
struct Packages<'a> {
    datasources: &'a [&'a str],
    names: Vec<String>,
    /// Patterns for the URL of a Helm repository.
    registries: Vec<String>,
    chart: Option<&'a ChartSpec>,
}

const HELM: &[&str] = &["helm"];
const TAGS: &[&str] = &["docker", "github-releases", "github-tags"];
/// A template spells out each step that it allows, and a policy's limit could be any.
const MAX_SPELT: u32 = 200;

/// The first in which a template for `allowedVersions` has the current major and minor.
const OLDEST_RENOVATE: &str = "43.81.0";

/// `only` names the systems that are wanted, if not all are.
pub fn preset(engine: &Engine, only: Option<&HashSet<String>>) -> Value {
    let is_on = |system: &System| engine.settings.of_guard(system.name()).mode() != Mode::Off;
    let systems = engine.catalog.systems().filter(|it| is_on(it) && only.is_none_or(|names| names.contains(it.name())));
    json!({
        "$schema": "https://docs.renovatebot.com/renovate-schema.json",
        "description": format!("Propose only the next legal step of each system. Printed by `skewgate renovate`, for Renovate {OLDEST_RENOVATE} or later."),
        "packageRules": Value::from_iter(systems.flat_map(|system| packages(system).into_iter().flat_map(|it| it.rules(system)))),
    })
}

fn packages(system: &System) -> Vec<Packages<'_>> {
    let spec = &system.spec;
    let repositories =
        spec.images.iter().filter(|image| starts_with_version(image)).flat_map(|image| &image.repositories);
    let images = repositories.map(|repository| match escape(repository.as_str()).replace(r"\*", "[^/]+") {
        path if path.contains('/') => format!("/(^|/){path}$/"),
        official => format!(r"/^(docker\.io/|(.*/)?library/)?{official}$/"),
    });
    let names = images.chain(spec.projects.iter().cloned()).collect();
    let mut all = vec![Packages { datasources: TAGS, names, registries: Vec::new(), chart: None }];
    for (index, chart) in spec.charts.iter().enumerate().filter(|(_, chart)| !chart.has_own_numbers) {
        let words = Vec::from_iter(chart.repositories.iter().map(|word| escape(word)));
        // An earlier entry is for another publisher's chart of this name.
        let is_namesake = |other: &&Arc<ChartSpec>| {
            other.repositories != chart.repositories && other.names.iter().any(|it| chart.names.contains(it))
        };
        let others = spec.charts.iter().take(index).filter(is_namesake).flat_map(|other| &other.repositories);
        let excluded = Vec::from_iter(others.map(|word| format!("!/{}/i", escape(word))));
        let registries = words.iter().map(|word| format!("/{word}/i")).chain(excluded.clone()).collect();
        all.push(Packages { datasources: HELM, names: chart.names.clone(), registries, chart: Some(chart) });
        // In an OCI registry, only its path tells a chart with numbers of its own from the image.
        let owner = if words.is_empty() { String::new() } else { format!("({}).*", words.join("|")) };
        let folder = if chart.is_mapped() { "(chart|helm).*/" } else { "/" };
        let names = chart.names.iter().map(|name| format!("/{owner}{folder}{}$/i", escape(name)));
        let names = names.chain(excluded).collect();
        all.push(Packages { datasources: &["docker"], names, registries: Vec::new(), chart: Some(chart) });
    }
    all.retain(|packages| !packages.names.is_empty());
    all
}

/// Renovate orders tags by their first numbers.
fn starts_with_version(image: &ImageSpec) -> bool {
    let starts = ["^(\\d", "^v(", "^v?("];
    image.pattern.as_ref().is_none_or(|pattern| starts.iter().any(|start| pattern.as_str().starts_with(start)))
}

impl Packages<'_> {
    fn rules(&self, system: &System) -> Vec<Value> {
        let (stretches, title) = (system.stretches(self.chart), system.title());
        let mut rules = Vec::new();
        for Stretch { end, ceiling } in stretches {
            // Rules are applied before a range such as 1.7.x is resolved, so only its text can be matched.
            let current = end
                .map(|end| ("matchCurrentValue", format!(r"/^[~^>=v ]*({})(\D|$)/", any_of(starts_below(end))).into()));
            let caps = [("allowedVersions", self.allowed(ceiling).into()), ("separateMinorPatch", true.into())];
            rules.push(self.rule(format!("{title}: the next legal step"), current.into_iter().chain(caps)));
        }
        // A cap would hide a new major for ever, so it waits on the dashboard.
        if let Some(clause) = system.bar_on_majors() {
            let way = clause.way.as_deref().map(|way| format!(": {way}")).unwrap_or_default();
            let fields = [("matchUpdateTypes", json!(["major"])), ("dependencyDashboardApproval", true.into())];
            rules.push(self.rule(format!("{title}: a new major is no upgrade in place{way}"), fields));
        }
        rules
    }

    fn rule(&self, description: String, fields: impl IntoIterator<Item = (&'static str, Value)>) -> Value {
        let registries = (!self.registries.is_empty()).then(|| ("matchRegistryUrls", json!(self.registries)));
        let matching = [("matchDatasources", json!(self.datasources)), ("matchPackageNames", json!(self.names))];
        [("description", description.into())].into_iter().chain(matching).chain(registries).chain(fields).collect()
    }

    fn allowed(&self, ceiling: Ceiling) -> String {
        let add = |part: &str, amount: u32| format!("{{{{add {part} {amount}}}}}");
        let up_to = |part: &str, amount: u32| any_of((0..=amount.min(MAX_SPELT)).map(|step| add(part, step)));
        // A range would take a tag's suffix, as in `7.2.4-alpine`, for a pre-release and never match it.
        let takes_ranges = self.datasources == HELM;
        match (ceiling, takes_ranges) {
            (Ceiling::Below([major, minor, patch]), true) => format!("<{major}.{minor}.{patch}"),
            (Ceiling::Below(end), false) => pattern(starts_below(end)),
            (Ceiling::Open, true) => ">=0.0.0".to_owned(),
            (Ceiling::Open, false) => "/./".to_owned(),
            (Ceiling::Majors(majors), true) => format!("<{}.0.0", add("major", majors.saturating_add(1))),
            (Ceiling::Majors(majors), false) => pattern([up_to("major", majors)]),
            (Ceiling::Minors { minors, ends_major }, true) => {
                let next_major = if ends_major { format!(" || {}.0.x", add("major", 1)) } else { String::new() };
                format!("<{{{{major}}}}.{}.0{next_major}", add("minor", minors.saturating_add(1)))
            }
            (Ceiling::Minors { minors, ends_major }, false) => {
                let next_major = ends_major.then(|| format!(r"{}\.0", add("major", 1)));
                pattern([format!(r"{{{{major}}}}\.({})", up_to("minor", minors))].into_iter().chain(next_major))
            }
        }
    }
}

/// How the versions below this one start.
fn starts_below([major, minor, patch]: [u32; 3]) -> impl Iterator<Item = String> {
    let stems = [(String::new(), major), (format!(r"{major}\."), minor), (format!(r"{major}\.{minor}\."), patch)];
    stems.into_iter().filter(|(_, bound)| *bound > 0).map(|(stem, bound)| format!("{stem}({})", numbers_below(bound)))
}

/// For 234: one or two digits, `[0-1]\d\d`, `2[0-2]\d` and `23[0-3]`.
fn numbers_below(bound: u32) -> String {
    let digits = bound.to_string();
    let shorter = (digits.len() > 1).then(|| format!(r"\d{{1,{}}}", digits.len() - 1));
    let as_long = digits.char_indices().filter_map(|(at, digit)| {
        let (head, highest) = (digits.get(..at)?, digit.to_digit(10)?.checked_sub(1)?);
        Some(format!("{head}[0-{highest}]{}", r"\d".repeat(digits.len() - at - 1)))
    });
    any_of(shorter.into_iter().chain(as_long))
}

fn any_of(alternatives: impl IntoIterator<Item = String>) -> String {
    alternatives.into_iter().join("|")
}

/// Versions that start with one of these.
fn pattern(starts: impl IntoIterator<Item = String>) -> String {
    format!(r"/^v?({})(\D|$)/", any_of(starts))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_matches_just_the_numbers_below_its_bound() {
        for bound in [1, 9, 10, 11, 20, 99, 100, 234, 2025] {
            let pattern = regex_lite::Regex::new(&format!("^({})$", numbers_below(bound))).unwrap();
            assert!((0..3000).all(|number| pattern.is_match(&number.to_string()) == (number < bound)), "{bound}");
        }
    }
}
