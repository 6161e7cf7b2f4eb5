//! The route of one system in one environment, with the steps of all else there that has to move.

use anyhow::ensure;
use indexmap::IndexMap;
use itertools::Itertools;

use super::edit::Edit;
use super::survey::{Survey, name_of, pin_of, places_of};
use crate::catalog::{Catalog, Role, System};
use crate::guards::kubernetes::KUBELET;
use crate::guards::version_change::version_in;
use crate::judge::{Installation, Tracked};
use crate::object::NODE;
use crate::policy::format::KUBERNETES;
use crate::releases::Wanted;
use crate::route::{Component, Explained, Problem, TARGET};
use crate::rules::{EVERY_MINOR, Series, Skew, Step, Version, ladder};

pub struct UpgradeRequest<'a> {
    /// `None` for Kubernetes, whoever installs it.
    pub system: Option<&'a System>,
    /// What its own steps are called.
    pub component: &'a str,
    pub from: &'a Version,
    pub to: &'a Version,
    pub workers: Option<&'a Version>,
    pub skew: Skew,
}

/// The steps, or what blocks the way.
pub type Itinerary = Result<Vec<RouteStep>, String>;

#[derive(Default)]
pub struct RouteStep {
    pub component: String,
    pub to: String,
    /// The newest release of that series, where there are no files to spell it for.
    pub release: Option<String>,
    pub reason: Option<String>,
    pub edits: Vec<Edit>,
    /// What the versions after it are not known to work with.
    pub caveats: Vec<String>,
}

impl RouteStep {
    pub fn new(component: &str, to: impl ToString) -> Self {
        Self { component: component.to_owned(), to: to.to_string(), ..Self::default() }
    }
}

/// The installations of each system, with those of Kubernetes under one name. The request's own come first.
type Members<'a> = IndexMap<&'a str, Vec<&'a Installation>>;

/// `environments` are those of [`Survey::environments`].
pub fn plan(survey: &Survey<'_>, environments: &[usize], request: &UpgradeRequest) -> anyhow::Result<Itinerary> {
    let (judge, catalog) = (survey.judge, &survey.judge.side.engine.catalog);
    let is_here = |it: &&Installation| environments.contains(&it.tracked.instance.position.0);
    let pools = Vec::from_iter(survey.pools.iter().filter(|it| environments.contains(&it.instance.position.0)));
    let members = members(catalog, survey.installations.iter().filter(is_here), survey, request)?;
    let instances = judge.comparison.pairs.iter().map(|pair| &pair.new);
    let nodes = instances.filter(|it| it.object().is_a(&NODE.kind) && environments.contains(&it.position.0));
    let kubelets = nodes.filter_map(|node| Some(version_in(node.object().at(KUBELET))?.series));
    let oldest = kubelets.chain(pools.iter().filter_map(|it| Some(it.version()?.series))).min();
    let workers = request.workers.map(|version| version.series).or(oldest);

    let groups = Vec::from_iter(members.values().cloned());
    let components = Vec::from_iter(groups.iter().enumerate().map(|(index, group)| {
        let system = group.iter().find_map(|it| catalog.get(it.tracked.system()));
        let system = if index == TARGET { request.system.or(system) } else { system };
        let versions = if index == TARGET { vec![request.from.clone()] } else { versions_of(group) };
        Component { system: system.or_else(|| distribution(catalog, &members)), versions }
    }));
    let is_exempt = |it: &Installation, table| pin_of(it).is_some_and(|pin| pin.exemption_from(table).is_some());
    let mut tables = catalog.tables().collect_vec();
    tables.retain(|table| groups.iter().all(|group| group.is_empty() || !group.iter().all(|it| is_exempt(it, *table))));
    let problem = Problem::new(catalog, &components, &tables, request.to);
    Ok(problem.solve().map(|legs| stops(problem.explain(&legs), &components, &groups, request, workers, &pools)))
}

/// What runs, where a status says so.
fn versions_of(group: &[&Installation]) -> Vec<Version> {
    let servers = Vec::from_iter(group.iter().filter(|it| it.tracked.system() == KUBERNETES));
    let counted = if servers.is_empty() { Vec::from_iter(group) } else { servers };
    let versions =
        counted.iter().map(|it| pin_of(it).and_then(|pin| pin.status.running.as_ref()).unwrap_or(&it.side.version));
    versions.sorted_by_key(|it| it.numbers()).unique_by(|it| it.numbers()).cloned().collect()
}

/// The Kubernetes that one of these systems runs, where no pin says whose it is.
fn distribution<'a>(catalog: &'a Catalog, members: &Members<'_>) -> Option<&'a System> {
    let tables = catalog.tables().filter(|table| members.contains_key(table.owner.name()));
    tables.filter_map(|table| catalog.get(table.spec.with.as_str())).find(|it| it.spec.is_kubernetes)
}

/// The request's own installations, and all others that are in a table.
fn members<'a>(
    catalog: &'a Catalog,
    all: impl Iterator<Item = &'a Installation>,
    survey: &Survey<'_>,
    request: &UpgradeRequest<'a>,
) -> anyhow::Result<Members<'a>> {
    let (mut own, others): (Vec<_>, Vec<_>) = all.partition(|it| survey.is_about(it));
    if !own.iter().map(|it| it.side.version.series).all_equal() {
        let (series, found) = (request.from.series, places_of(&own));
        own.retain(|it| it.side.version.series == series);
        let doubt = format!("there is no telling which of these is meant: {found}");
        ensure!(!own.is_empty(), "nothing is at {series}, and {doubt}; narrow --context");
    }
    let mut members = Members::new();
    for (installation, pin) in others.into_iter().filter_map(|it| Some((it, pin_of(it)?))) {
        let name = name_of(Some(&pin.system));
        let is_local = !pin.is_remote || (name == KUBERNETES && !members.contains_key(name));
        if is_local && name != name_of(request.system) && catalog.tables_of(&pin.system).next().is_some() {
            members.entry(name).or_default().push(installation);
        }
    }
    // What carries Kubernetes comes before what runs on it.
    let carries = |name: &str| {
        let is_kubernetes = |tenant| name_of(catalog.get(tenant)) == KUBERNETES;
        catalog.tables().any(|it| it.name_of(Role::Host) == name && is_kubernetes(it.name_of(Role::Tenant)))
    };
    members.sort_by_cached_key(|name, _| (!carries(name), *name));
    members.shift_insert(TARGET, name_of(request.system), own);
    Ok(members)
}

/// One for each line that is not there yet.
pub fn edits_of<'a>(versions: impl Iterator<Item = &'a Tracked>, wanted: Wanted<'_>) -> Vec<Edit> {
    let is_there = |it: &Tracked| {
        let own = it.version().filter(|own| own.series == wanted.version.series);
        let newest = it.releases().newest_of(wanted.version.series).filter(|_| wanted.version.patch().is_none());
        own.is_some_and(|own| match own.patch() {
            Some(_) => own.compare_numbers(newest.as_ref().unwrap_or(wanted.version)).is_ge(),
            None => wanted.version.patch().is_none(),
        })
    };
    let edits = versions.filter(|it| !is_there(it)).map(|it| Edit::of(it, wanted));
    edits.filter(|it| it.new.as_ref() != Ok(&it.old)).unique_by(|it| (it.written_in.clone(), it.old.clone())).collect()
}

fn stops(
    legs: Vec<Explained>,
    components: &[Component<'_>],
    groups: &[Vec<&Installation>],
    request: &UpgradeRequest<'_>,
    mut workers: Option<Series>,
    pools: &[&Tracked],
) -> Vec<RouteStep> {
    let mut stops = Vec::new();
    let mut server = components.iter().find(|it| it.is_kubernetes()).and_then(Component::oldest).map(|it| it.series);
    for Explained { leg, reason, caveats } in legs {
        let Some((component, group)) = components.get(leg.component).zip(groups.get(leg.component)) else { continue };
        let is_target = leg.component == TARGET;
        if component.is_kubernetes() {
            let lagging = workers.filter(|workers| request.skew.newest_server(*workers) < leg.to.series);
            if let Some((old, at)) = lagging.zip(server) {
                let reason = format!("workers at {old} are too far behind a control plane at {}", leg.to.series);
                stops.extend(raise_workers(pools, at, &reason));
                workers = Some(at);
            }
            server = Some(leg.to.series);
        }
        let edited = group
            .iter()
            .filter(|it| it.tracked.system() != KUBERNETES && (is_target || it.side.version.series <= leg.to.series));

        let wanted = Wanted { version: &leg.to, is_given: is_target && leg.to.is_same(request.to) };
        let by_itself = if !is_target {
            "a required stop on the way to a later version".to_owned()
        } else if leg.to.is_same(request.to) {
            "this is the goal".to_owned()
        } else {
            format!("a required stop on the way to {}", request.to)
        };
        stops.push(RouteStep {
            reason: reason.filter(|_| !is_target || !component.is_kubernetes()).or(Some(by_itself)),
            edits: edits_of(edited.map(|it| &it.tracked), wanted),
            caveats,
            ..RouteStep::new(if is_target { request.component } else { component.name() }, leg.to)
        });
    }
    stops
}

/// In one step, unless a pool is upgraded in place.
fn raise_workers(pools: &[&Tracked], to: Series, reason: &str) -> Vec<RouteStep> {
    let behind = |series| pools.iter().copied().filter(move |it| it.version().is_some_and(|own| own.series < series));
    let in_place = behind(to).filter(|it| it.as_pin().is_some_and(|pin| pin.is_in_place));
    let oldest = in_place.filter_map(|it| Some(it.version()?.series)).min();
    let steps = oldest.and_then(|from| ladder::route(&EVERY_MINOR, from, to, None)).unwrap_or(vec![Step::Main(to)]);
    let stop = |(Step::Main(series) | Step::Workers(series)): Step| {
        let edits = edits_of(behind(series), Wanted { version: &Version::latest_of(series), is_given: false });
        RouteStep { reason: Some(reason.to_owned()), edits, ..RouteStep::new("workers", series) }
    };
    steps.into_iter().map(stop).collect()
}
