//! The faults of one system's description.

use std::sync::Arc;

use super::{Faults, ONE_RUNNING_PATH, check_condition, check_kind};
use crate::policy::format::{
    AnySeries, ChartSpec, Exemption, FieldSpec, FileSpec, ImageSpec, Parsed, Pattern, SystemSpec, TerraformSpec,
    WorkloadSpec,
};
use crate::text::{is_dns_name, is_label_key, is_label_value};

const ONE_PATH: &str = "say where the version is, with either version or image";
const ONE_LIMIT: &str = "give one of maxMinors, maxMajors, maxSteps, stops, stopMinors, needs and never";

pub fn check(faults: &mut Faults, system: &SystemSpec) {
    let SystemSpec { images, charts, resources, files, projects, builds, releases, .. } = system;
    let is_found = images.len()
        + charts.len()
        + resources.len()
        + files.len()
        + projects.len()
        + builds.len()
        + system.variables.len()
        + system.terraform.len()
        > 0;
    let has_two_rules = system.ladder.is_some() && !(system.upgrades.is_empty() && system.downgrades.is_empty());
    let check_series = |faults: &mut Faults, key: &str, list: &[Parsed<AnySeries>]| {
        let is_whole = |major| system.one_number_series_from.is_some_and(|first| major >= first);
        let is_misspelt = list.iter().any(|Parsed(AnySeries(series))| series.is_whole() != is_whole(series.major));
        faults.add_if(is_misspelt, key, "write a series as two numbers, or as one from oneNumberSeriesFrom on");
    };

    let name_a_place = "say where it is found, with images, charts, resources, files, terraform, projects or builds";
    faults.add_if(!is_found, "images", name_a_place);
    faults.add_if(has_two_rules, "ladder", "give a ladder, or upgrades and downgrades, not both");
    faults.add_if(!releases.is_sorted_by(|a, b| a.0.0 < b.0.0), "releases", "list each series once, oldest first");
    faults.add_if(builds.iter().any(String::is_empty), "builds", "a label cannot be empty");
    check_series(faults, "releases", releases);
    check_series(faults, "newest", system.newest.as_slice());
    check_places(faults, images, charts, resources, files);
    faults.in_each("terraform", &system.terraform, check_terraform);
    faults.in_each("charts", charts, |faults, chart| {
        check_series(faults, "versions", &Vec::from_iter(chart.versions.values().copied()));
    });

    for (list, clauses) in [("upgrades", &system.upgrades), ("downgrades", &system.downgrades)] {
        faults.in_each(list, clauses, |faults, clause| {
            faults.add_if(clause.to_clause().is_none(), "strength", ONE_LIMIT);
            faults.add_if(clause.max_steps.is_some() && releases.is_empty(), "maxSteps", "list the system's releases");
            check_series(faults, "stops", clause.stops.as_deref().unwrap_or_default());
        });
    }
    faults.in_each("exemptions", &system.exemptions, check_exemption);
    faults.in_each("fits", &system.fits, |faults, fit| {
        let has_upgrader = fit.exemptions.iter().any(|it| it.upgraded_by.is_some());
        faults.add_if(fit.rows.is_empty(), "rows", "give at least one row");
        faults.add_if(fit.with == system.name, "with", "name another system");
        faults.add_if(has_upgrader, "exemptions", "upgradedBy is for steps only");
        let has_ends = fit.exemptions.iter().any(|it| it.from.is_some() || it.to.is_some());
        faults.add_if(has_ends, "exemptions", "from and to are for steps only");
        faults.in_each("exemptions", &fit.exemptions, check_exemption);
    });
    if let Some(WorkloadSpec { labels, .. }) = &system.workload
        && (labels.is_empty() || !labels.iter().all(|(key, value)| is_label_key(key) && is_label_value(value)))
    {
        faults.add("workload.labels", "give at least one label, as Kubernetes spells them");
    }
}

pub fn check_places(
    faults: &mut Faults,
    images: &[ImageSpec],
    charts: &[Arc<ChartSpec>],
    fields: &[FieldSpec],
    files: &[FileSpec],
) {
    faults.in_each("images", images, check_image);
    faults.in_each("charts", charts, |faults, chart| check_chart(faults, chart));
    faults.in_each("resources", fields, check_field);
    faults.in_each("files", files, |faults, file| {
        faults.add_if(file.version.is_some() == file.image.is_some(), "version", ONE_PATH);
        faults.in_each("when", &file.when, check_condition);
        faults.in_each("unless", &file.unless, check_condition);
    });
}

pub fn check_terraform(faults: &mut Faults, spec: &TerraformSpec) {
    faults.add_if(
        spec.resources.is_empty() && spec.modules.is_empty(),
        "resources",
        "name at least one resource or module",
    );
    faults.add_if(spec.version.is_some() == spec.image.is_some(), "version", ONE_PATH);
    faults.add_if(spec.cluster.is_some() && !spec.is_pool, "cluster", "it is only for a pool; set isPool too");
    check_pattern(faults, spec.pattern.as_deref());
    faults.in_each("when", &spec.when, check_condition);
    faults.in_each("unless", &spec.unless, check_condition);
}

fn check_exemption(faults: &mut Faults, Exemption { mentions, sets, unless_sets, upgraded_by, when, .. }: &Exemption) {
    let is_blanket = mentions.is_empty() && sets.is_empty() && when.is_empty() && upgraded_by.is_none();
    faults.add_if(is_blanket, "reason", "say where it holds, with mentions or when, or with sets or upgradedBy");
    for (key, settings) in [("sets", sets), ("unlessSets", unless_sets)] {
        faults.add_if(settings.iter().any(|setting| setting.trim().is_empty()), key, "a setting cannot be empty");
    }
    if let Some(upgraders) = upgraded_by {
        let names_none = upgraders.images.is_empty() && upgraders.commands.is_empty();
        faults.add_if(names_none, "upgradedBy", "name at least one image or command");
        faults.in_each("upgradedBy.images", &upgraders.images, check_image);
    }
    faults.in_each("when", when, check_condition);
}

fn check_image(faults: &mut Faults, image: &ImageSpec) {
    faults.add_if(image.repositories.is_empty(), "repositories", "name at least one");
    faults.add_if(image.series.is_some() && image.pattern.is_some(), "series", "give a series or a pattern, not both");
    check_pattern(faults, image.pattern.as_deref());
}

fn check_pattern(faults: &mut Faults, pattern: Option<&Pattern>) {
    faults.add_if(pattern.is_some_and(|it| it.captures_len() < 2), "pattern", "put the version in parentheses");
}

fn check_chart(faults: &mut Faults, chart: &ChartSpec) {
    let has_offset = chart.add_majors != 0 || chart.add_minors != 0;
    let is_contradictory = chart.has_own_numbers && (has_offset || !chart.versions.is_empty());
    faults.add_if(chart.names.is_empty() || chart.names.iter().any(String::is_empty), "names", "name the chart");
    faults.add_if(has_offset && !chart.versions.is_empty(), "versions", "give versions or an offset, not both");
    faults.add_if(is_contradictory, "hasOwnNumbers", "leave it out where versions or an offset is given");
    faults.in_each("when", &chart.when, check_condition);
    faults.in_each("unless", &chart.unless, check_condition);
}

fn check_field(faults: &mut Faults, field: &FieldSpec) {
    faults.add_if(field.version.is_some() == field.image.is_some(), "version", ONE_PATH);
    faults.add_if(field.running.is_some() && field.running_image.is_some(), "runningImage", ONE_RUNNING_PATH);
    // Zalando's kind is `postgresql`, so a capital is not asked for.
    if field.resource.group.is_none() || !is_dns_name(&field.resource.kind) {
        check_kind(faults, "resource.kind", &field.resource);
    }
    check_pattern(faults, field.pattern.as_deref());
    faults.in_each("when", &field.when, check_condition);
    faults.in_each("unless", &field.unless, check_condition);
    faults.add_if(field.pools.is_none() && !field.pools_in_place.is_empty(), "poolsInPlace", "set pools too");
    faults.in_each("poolsInPlace", &field.pools_in_place, check_condition);
}
