//! The route of one system in one environment, with the steps of all else there that has to move.

use anyhow::{bail, ensure};
use indexmap::IndexMap;
use itertools::Itertools;

use crate::build::FoundBy;
use crate::catalog::{Catalog, Role, System};
use crate::guards::kubernetes::KUBELET;
use crate::guards::version_change::version_in;
use crate::judge::{Installation, Judge, Past, Tracked};
use crate::object::NODE;
use crate::pins::Pin;
use crate::policy::format::KUBERNETES;
use crate::route::{Component, Explained, Problem, TARGET};
use crate::rules::{Series, Skew, Version};
use crate::source::Location;
use crate::text::{brief, some_of};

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
    pub reason: Option<String>,
    /// Each as `file:line`, or as an object of a cluster.
    pub places: Vec<String>,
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

fn name_of(system: Option<&System>) -> &str {
    system.filter(|system| !system.spec.is_kubernetes).map_or(KUBERNETES, System::name)
}

fn pin_of(installation: &Installation) -> Option<&Pin> {
    installation.tracked.as_pin()
}

/// `environment` is the index of the one that was asked for.
pub fn plan(judge: &Judge, environment: Option<usize>, request: &UpgradeRequest) -> anyhow::Result<Itinerary> {
    let (catalog, servers) = (&judge.side.engine.catalog, super::api_servers(judge));
    let instances = || judge.comparison.pairs.iter().chain(&servers).map(|pair| &pair.new);
    let all = Vec::from_iter(
        instances().flat_map(Tracked::pins).filter_map(|it| Installation::of(it.clone(), &Past::Was(it))),
    );
    let (pools, all): (Vec<_>, Vec<_>) = all.into_iter().partition(|it| pin_of(it).is_some_and(Pin::is_pool));
    let environments = environments(judge, environment, &all, request)?;
    let pools = Vec::from_iter(pools.iter().filter(|it| environments.contains(&it.tracked.instance.position.0)));
    let members =
        members(catalog, all.iter().filter(|it| environments.contains(&it.tracked.instance.position.0)), request)?;
    let nodes = instances().filter(|it| it.object().is_a(&NODE.kind) && environments.contains(&it.position.0));
    let kubelets = nodes.filter_map(|node| Some(version_in(node.object().at(KUBELET))?.series));
    let oldest = kubelets.chain(pools.iter().map(|it| it.side.version.series)).min();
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

impl UpgradeRequest<'_> {
    /// Another distribution's Kubernetes is not the one that is meant.
    fn is_about(&self, installation: &Installation) -> bool {
        pin_of(installation).is_some_and(|pin| match self.system {
            Some(system) if pin.system.name() != KUBERNETES => pin.system.name() == system.name(),
            _ => name_of(Some(&pin.system)) == name_of(self.system),
        })
    }
}

fn places_of(installations: &[&Installation]) -> String {
    some_of(installations.iter().map(|it| format!("{} in {}", it.side.version, it.side.place)), ", ")
}

/// The one in which the system is at the start, and the files that may belong to any.
fn environments(
    judge: &Judge<'_>,
    asked: Option<usize>,
    all: &[Installation],
    request: &UpgradeRequest<'_>,
) -> anyhow::Result<Vec<usize>> {
    let known = &judge.side.build.environments;
    let loose =
        known.iter().positions(|it| matches!(it.found_by, FoundBy::Nothing | FoundBy::Files) && !it.is_distinct);
    let loose = loose.collect_vec();
    let own = Vec::from_iter(all.iter().filter(|it| request.is_about(it) && it.tracked.system() != KUBERNETES));

    let at_start = Vec::from_iter(own.iter().copied().filter(|it| it.side.version.series == request.from.series));
    let homes = if at_start.is_empty() { &own } else { &at_start }.iter().map(|it| it.tracked.instance.position.0);
    let candidates = match asked {
        Some(asked) => vec![asked],
        None if own.is_empty() => known.iter().positions(|it| it.is_distinct).collect(),
        None => homes.filter(|it| !loose.contains(it)).unique().collect(),
    };
    if candidates.len() > 1 {
        let name = |index: &usize| known.get(*index).map(|it| brief(&it.name)).unwrap_or_default();
        let names = some_of(candidates.iter().map(name), ", ");
        let found = if own.is_empty() { String::new() } else { format!(" ({})", places_of(&own)) };
        let advice = "pick one with --env, or narrow --context";
        bail!("a route is for one environment, and this could be any of {names}{found}; {advice}");
    }
    let is_member = |index: &usize| match candidates.first() {
        Some(own) => index == own || (loose.contains(index) && judge.side.build.may_be_one(*own, *index)),
        None => known.get(*index).is_some_and(|it| !it.is_distinct),
    };
    Ok((0..known.len()).filter(is_member).collect())
}

/// The request's own installations, and all others that are in a table.
fn members<'a>(
    catalog: &'a Catalog,
    all: impl Iterator<Item = &'a Installation>,
    request: &UpgradeRequest<'a>,
) -> anyhow::Result<Members<'a>> {
    let (mut own, others): (Vec<_>, Vec<_>) = all.partition(|it| request.is_about(it));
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

/// Where they are written.
fn lines_of<'a>(installations: impl Iterator<Item = &'a &'a Installation>) -> Vec<String> {
    let line = |it: &&Installation| match it.tracked.location() {
        Some(Location { place, .. }) => format!("{}:{}", place.source.file.bare_shown(), place.line),
        None => it.side.place.clone(),
    };
    installations.map(line).unique().collect()
}

fn stops(
    legs: Vec<Explained>,
    components: &[Component<'_>],
    groups: &[Vec<&Installation>],
    request: &UpgradeRequest<'_>,
    mut workers: Option<Series>,
    pools: &[&Installation],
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
                let places = lines_of(pools.iter().filter(|it| it.side.version.series < at));
                stops.push(RouteStep { reason: Some(reason), places, ..RouteStep::new("workers", at) });
                workers = Some(at);
            }
            server = Some(leg.to.series);
        }
        let edited = group
            .iter()
            .filter(|it| it.tracked.system() != KUBERNETES && (is_target || it.side.version.series <= leg.to.series));

        let by_itself = if !is_target {
            "a required stop on the way to a later version".to_owned()
        } else if leg.to.is_same(request.to) {
            "this is the goal".to_owned()
        } else {
            format!("a required stop on the way to {}", request.to)
        };
        stops.push(RouteStep {
            reason: reason.filter(|_| !is_target || !component.is_kubernetes()).or(Some(by_itself)),
            places: lines_of(edited),
            caveats,
            ..RouteStep::new(if is_target { request.component } else { component.name() }, leg.to)
        });
    }
    stops
}
