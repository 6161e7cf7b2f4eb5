//! Where the catalogue has fallen behind the release data.

use itertools::Itertools;

use super::Known;
use crate::catalog::{Catalog, Scale, System};
use crate::rules::Version;

/// One line for each rule, chart or table that ends before the newest release.
pub fn all(catalog: &Catalog) -> Vec<String> {
    let of_system = |system: &System| {
        let others = system.spec.fits.iter().map(|table| table.with.as_str()).unique();
        let tables = others.flat_map(|with| of_tables(catalog, system, with));
        let gaps = of_rules(system).into_iter().chain(of_charts(system)).chain(tables);
        Vec::from_iter(gaps.map(|gap| format!("{}: {gap}", system.name())))
    };
    catalog.systems().flat_map(|system| of_system(system)).collect()
}

fn of_rules(system: &System) -> Option<String> {
    let (known, newest) = (system.clauses.newest?, Known::of(system).versions().pop()?);
    (newest.series > known).then(|| format!("its rules end at {known}, and {newest} is out"))
}

fn of_charts(system: &System) -> impl Iterator<Item = String> {
    let charts = &system.spec.charts;
    // One chart may be described several times, for different values.
    charts.iter().unique_by(|it| (&it.names, &it.repositories)).filter_map(|chart| {
        let (name, newest) = (chart.names.first()?, Known::of(system).chart_versions(chart).pop()?);
        let is_unread = system.read(&newest.to_string(), &Scale::Chart(chart.clone())).is_err();
        is_unread.then(|| format!("it is not known what {newest} of the chart {name} holds"))
    })
}

fn of_tables(catalog: &Catalog, system: &System, with: &str) -> Vec<String> {
    let tables = || system.spec.fits.iter().filter(|table| table.with.as_str() == with);
    let has_row = |version: &Version| tables().flat_map(|table| &table.rows).any(|row| row.of.admits(version));
    let own = Known::of(system).versions().pop().filter(|it| !has_row(it));
    let other = catalog.get(with).map_or(Known::of_guard(with), Known::of).versions().pop();
    let other = other.filter(|it| tables().filter_map(|table| table.newest).any(|known| it.series > known.0.0));
    let own = own.map(|newest| format!("its table with {with} has no row for {newest}"));
    let other = other.map(|newest| format!("its table was read before {with} {newest} was out"));
    own.into_iter().chain(other).collect()
}
