//! One table of systems by environments, in which drift shows.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use itertools::Itertools;

use super::{Section, name_of};
use crate::text::brief;

pub const LEGEND: &str = "! marks a version that is past its end of life.";

/// The environments that run the same versions.
pub struct Column {
    pub names: Vec<String>,
    /// By the name of a system.
    pub cells: BTreeMap<String, String>,
}

impl Column {
    pub fn title(&self) -> String {
        match &self.names[..] {
            [first, others @ ..] if !others.is_empty() => format!("{first} +{}", others.len()),
            names => names.concat(),
        }
    }
}

/// None unless there are several environments.
pub fn columns(sections: &[Section<'_>]) -> Vec<Column> {
    let mut names_by_cells: IndexMap<_, Vec<_>> = IndexMap::new();
    for Section { environment, statuses } in sections {
        let Some(name) = environment.shown_name() else { continue };
        let versions = statuses.iter().map(|it| {
            // A chart's number is in the environment's own table.
            let version = brief(it.version.split(' ').next().unwrap_or_default());
            (name_of(it), format!("{version}{}", if it.support.has_ended { "!" } else { "" }))
        });
        let by_system = versions.sorted().dedup().into_group_map().into_iter();
        let cells = BTreeMap::from_iter(by_system.map(|(system, versions)| (system, versions.join(" "))));
        names_by_cells.entry(cells).or_default().push(brief(name));
    }
    let is_fleet = names_by_cells.values().flatten().nth(1).is_some();
    names_by_cells.into_iter().filter(|_| is_fleet).map(|(cells, names)| Column { names, cells }).collect()
}

/// The heading, and a row for each system that one of these has.
pub fn rows(columns: &[Column]) -> Vec<Vec<String>> {
    let systems = BTreeSet::from_iter(columns.iter().flat_map(|column| column.cells.keys()));
    let row = |system: &String| {
        let cells = columns.iter().map(|column| column.cells.get(system).map_or("-".to_owned(), String::clone));
        Vec::from_iter([system.clone()].into_iter().chain(cells))
    };
    let heading = Vec::from_iter(["SYSTEM".to_owned()].into_iter().chain(columns.iter().map(Column::title)));
    [heading].into_iter().chain(systems.into_iter().map(row)).collect()
}

/// For each column of several environments, which those are.
pub fn groups(columns: &[Column]) -> impl Iterator<Item = String> {
    let groups = columns.iter().filter(|column| column.names.len() > 1);
    groups.map(|column| format!("{} stands for {}", column.title(), column.names.join(", ")))
}
