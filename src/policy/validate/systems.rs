//! The faults of one system's description.

use regex_lite::Regex;

use super::{Faults, condition_faults, kind_fault, those_that_hold};
use crate::object::FieldPath;
use crate::policy::format::system::{ChartSpec, ClauseSpec, FieldSpec, WorkloadSpec};
use crate::policy::format::{AnySeries, Exemption, ImageSpec, Parsed, SystemSpec};
use crate::text::{is_dns_name, is_label_key, is_label_value};

const ONE_PATH: &str = "say where the version is, with either version or image";

pub fn faults(system: &SystemSpec) -> Faults {
    let places = [system.images.len(), system.charts.len(), system.resources.len(), system.files.len()];
    let is_found = places.iter().any(|count| *count > 0) || !system.projects.is_empty() || !system.builds.is_empty();
    let has_clauses = !system.upgrades.is_empty() || !system.downgrades.is_empty();
    let has_bad_labels = system.workload.as_ref().is_some_and(|WorkloadSpec { labels, .. }| {
        labels.is_empty() || !labels.iter().all(|(key, value)| is_label_key(key) && is_label_value(value))
    });
    let series_faults = |key: &str, list: &[Parsed<AnySeries>]| {
        let is_whole = |major| system.one_number_series_from.is_some_and(|first| major >= first);
        let is_misspelt = list.iter().any(|Parsed(AnySeries(series))| series.is_whole() != is_whole(series.major));
        those_that_hold([(is_misspelt, key, "write a series as two numbers, or as one from oneNumberSeriesFrom on")])
    };
    let clause_faults = |clause: &ClauseSpec| {
        let one_limit = "give one of maxMinors, maxMajors, maxSteps, stops, stopMinors, needs and never";
        let own = those_that_hold([
            (clause.to_clause().is_none(), "strength", one_limit),
            (clause.max_steps.is_some() && system.releases.is_empty(), "maxSteps", "list the system's releases"),
        ]);
        [own, series_faults("stops", clause.stops.as_deref().unwrap_or_default())].concat()
    };
    [
        those_that_hold([
            (!is_found, "images", "say where it is found, with images, charts, resources, files, projects or builds"),
            (system.ladder.is_some() && has_clauses, "ladder", "give a ladder, or upgrades and downgrades, not both"),
            (!system.releases.is_sorted_by(|a, b| a.0.0 < b.0.0), "releases", "list each series once, oldest first"),
            (system.builds.iter().any(String::is_empty), "builds", "a label cannot be empty"),
        ]),
        series_faults("releases", &system.releases),
        series_faults("newest", system.newest.as_slice()),
        each("images", &system.images, image_faults),
        each("charts", &system.charts, |chart| {
            [chart_faults(chart), series_faults("versions", &Vec::from_iter(chart.versions.values().copied()))].concat()
        }),
        each("resources", &system.resources, field_faults),
        each("files", &system.files, |it| {
            those_that_hold([(it.version.is_some() == it.image.is_some(), "version", ONE_PATH)])
        }),
        each("upgrades", &system.upgrades, clause_faults),
        each("downgrades", &system.downgrades, clause_faults),
        each("exemptions", &system.exemptions, exemption_faults),
        each("fits", &system.fits, |fit| {
            let own = those_that_hold([
                (fit.rows.is_empty(), "rows", "give at least one row"),
                (fit.with == system.name, "with", "name another system"),
                (
                    fit.exemptions.iter().any(|it| it.upgraded_by.is_some()),
                    "exemptions",
                    "upgradedBy is for steps only",
                ),
            ]);
            [own, each("exemptions", &fit.exemptions, exemption_faults)].concat()
        }),
        those_that_hold([(has_bad_labels, "workload.labels", "give at least one label, as Kubernetes spells them")]),
    ]
    .concat()
}

fn each<T>(key: &str, items: &[T], faults: impl Fn(&T) -> Faults) -> Faults {
    let in_item = |(index, item)| {
        faults(item).into_iter().map(move |(path, fault)| (FieldPath::from(key).index(index).join(&path), fault))
    };
    items.iter().enumerate().flat_map(in_item).collect()
}

fn exemption_faults(exemption: &Exemption) -> Faults {
    let Exemption { mentions, sets, unless_sets, upgraded_by, when, .. } = exemption;
    let is_blanket = mentions.is_empty() && sets.is_empty() && when.is_empty() && upgraded_by.is_none();
    let has_blank = |settings: &[String]| settings.iter().any(|setting| setting.trim().is_empty());
    let names_no_upgrader = upgraded_by.as_ref().is_some_and(|it| it.images.is_empty() && it.commands.is_empty());
    let own = those_that_hold([
        (is_blanket, "reason", "say where it holds, with mentions or when, or with sets or upgradedBy"),
        (has_blank(sets), "sets", "a setting cannot be empty"),
        (has_blank(unless_sets), "unlessSets", "a setting cannot be empty"),
        (names_no_upgrader, "upgradedBy", "name at least one image or command"),
    ]);
    let images = each("upgradedBy.images", upgraded_by.as_ref().map_or(&[], |it| &it.images), image_faults);
    [own, images, condition_faults("when", when)].concat()
}

fn image_faults(image: &ImageSpec) -> Faults {
    let listed = those_that_hold([(image.repositories.is_empty(), "repositories", "name at least one")]);
    [listed, pattern_faults(&image.pattern)].concat()
}

fn pattern_faults(pattern: &Option<Parsed<Regex>>) -> Faults {
    let has_no_group = pattern.as_ref().is_some_and(|pattern| pattern.captures_len() < 2);
    those_that_hold([(has_no_group, "pattern", "put the version in parentheses")])
}

fn chart_faults(chart: &ChartSpec) -> Faults {
    let has_offset = chart.add_majors != 0 || chart.add_minors != 0;
    let own = those_that_hold([
        (chart.names.is_empty() || chart.names.iter().any(String::is_empty), "names", "name the chart"),
        (has_offset && !chart.versions.is_empty(), "versions", "give versions or an offset, not both"),
        (
            chart.has_own_numbers && (has_offset || !chart.versions.is_empty()),
            "hasOwnNumbers",
            "leave it out where versions or an offset is given",
        ),
    ]);
    [own, condition_faults("when", &chart.when), condition_faults("unless", &chart.unless)].concat()
}

fn field_faults(field: &FieldSpec) -> Faults {
    let mut own = those_that_hold([
        (field.version.is_some() == field.image.is_some(), "version", ONE_PATH),
        (
            field.running.is_some() && field.running_image.is_some(),
            "runningImage",
            "set running or runningImage, not both",
        ),
    ]);
    // Zalando's kind is `postgresql`, so a capital is not asked for.
    let fault =
        kind_fault(&field.resource).filter(|_| field.resource.group.is_none() || !is_dns_name(&field.resource.kind));
    own.extend(fault.map(|fault| ("resource.kind".into(), fault)));
    [
        own,
        pattern_faults(&field.pattern),
        condition_faults("when", &field.when),
        condition_faults("unless", &field.unless),
    ]
    .concat()
}
