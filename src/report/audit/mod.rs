//! An audit as a plan: for each environment what runs, how urgent its upgrade is, what to write, and what holds that.

pub mod fleet;
pub mod json;
pub mod text;

use std::cmp::Reverse;
use std::collections::HashMap;

use itertools::Itertools;

use super::{Report, label};
use crate::build::{Environment, FoundBy, Joined};
use crate::plan::status::{GuardedBy, Hold, UpgradeStatus};
use crate::records::overrides::Override;
use crate::releases;
use crate::source::Place;
use crate::text::{brief, count, one_line, some_of};

/// An end of support that is nearer than this comes before how far behind a version is.
const URGENT_DAYS: i32 = 180;

/// One environment's versions, the most urgent first.
pub struct Section<'a> {
    pub environment: &'a Environment,
    pub statuses: Vec<&'a UpgradeStatus>,
}

impl Report<'_> {
    pub(super) fn is_of_cluster(&self) -> bool {
        self.environments.iter().any(|it| it.found_by == FoundBy::Cluster)
    }

    /// In a cluster, the objects of built-in guards have lines of their own.
    fn pins(&self) -> impl Iterator<Item = &UpgradeStatus> {
        let is_of_cluster = self.is_of_cluster();
        self.statuses.iter().flatten().filter(move |it| !is_of_cluster || it.guarded_by != GuardedBy::BuiltInGuard)
    }

    pub(super) fn upgrades(&self) -> impl Iterator<Item = &UpgradeStatus> {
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

pub fn sections<'a>(report: &'a Report<'_>) -> Vec<Section<'a>> {
    let today = releases::today();
    let urgency = |it: &&UpgradeStatus| {
        let is_near = it.support.has_ended || it.support.ends.is_some_and(|day| (day - today).get_days() < URGENT_DAYS);
        (!is_near, it.support.ends.filter(|_| is_near), Reverse(it.series_behind), it.newest_patch.is_none())
    };
    let mut by_name: HashMap<Option<&str>, Vec<_>> = HashMap::new();
    for status in report.pins().sorted_by_key(urgency) {
        let names = status.environments.iter().map(|name| Some(name.as_str()));
        for name in names.chain(status.environments.is_empty().then_some(None)) {
            by_name.entry(name).or_default().push(status);
        }
    }
    let section = |environment: &&'a Environment| {
        Some(Section { environment, statuses: by_name.remove(&environment.shown_name())? })
    };
    report.environments.iter().filter_map(section).collect()
}

pub fn name_of(status: &UpgradeStatus) -> String {
    format!("{}{}", status.system, if status.is_pool { " pool" } else { "" })
}

pub fn behind(status: &UpgradeStatus) -> String {
    match status.series_behind {
        0 if status.newest_patch.is_some() => "patches".to_owned(),
        0 => String::new(),
        series => format!("{series} series"),
    }
}

pub fn written_in(status: &UpgradeStatus) -> String {
    one_line(&status.place.as_ref().map_or_else(|| status.written_in.clone(), Place::file_and_line)).into_owned()
}

/// A few words on who holds the step. A system does not hold itself.
pub fn holder(status: &UpgradeStatus, hold: &Hold) -> String {
    match (hold.by == status.system, hold.denies) {
        (true, true) => "takes more than an edit".to_owned(),
        (true, false) => "needs care".to_owned(),
        (false, true) => format!("held by {}", brief(&hold.by)),
        (false, false) => format!("not supported with {}", brief(&hold.by)),
    }
}

pub fn charts_without_rule(report: &Report<'_>) -> Option<String> {
    let charts = report.other_charts.iter().map(|chart| brief(&chart.name)).dedup().join(", ");
    (!charts.is_empty()).then(|| format!("Charts with no rule, whose versions are not judged: {charts}"))
}

pub const OVERRIDES: &str = "Overrides that stand";

/// The object that has an override, and its line.
pub fn holder_of(standing: &Override) -> String {
    let place = standing.place.as_ref().map(Place::file_and_line);
    one_line(&standing.object.as_deref().map(label).into_iter().chain(place).join(", ")).into_owned()
}

pub fn setter_of(Override { set_by, manager, .. }: &Override) -> String {
    let who = set_by.as_deref().unwrap_or("someone who is not on record");
    manager.as_ref().map_or_else(|| who.to_owned(), |manager| format!("{who}, with {manager}"))
}

/// Where its dates and releases come from.
pub fn about_the_data() -> String {
    releases::caution(releases::today()).unwrap_or_else(|| format!("The release data is of {}.", releases::date()))
}

pub fn heading(environment: &Environment) -> Vec<String> {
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

/// For an object of a built-in guard in a cluster.
pub fn sentence(status: &UpgradeStatus) -> String {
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
