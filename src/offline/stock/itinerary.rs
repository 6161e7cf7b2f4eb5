//! The route of one system, with the steps of all else in its cluster that has to move.

use anyhow::bail;
use indexmap::{IndexMap, IndexSet};

use super::Stock;
use crate::catalog::{Catalog, Role, System, Table};
use crate::offline::pins::inventory::{Installation, Inventory};
use crate::policy::format::fit::KUBERNETES;
use crate::route::{self, Component, Explained, Problem};
use crate::rules::skew::Skew;
use crate::rules::version::Version;
use crate::source::Locator;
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

#[derive(Default)]
pub struct Stop {
    pub component: String,
    pub to: String,
    pub reason: Option<String>,
    /// Each as `file:line`, or as an object of a cluster.
    pub places: Vec<String>,
    /// What the versions after it are not known to work with.
    pub caveats: Vec<String>,
}

/// The installations of each system, with those of Kubernetes under one name. The wish's own come first.
type Members<'a> = IndexMap<&'a str, IndexSet<usize>>;

fn name_of(system: Option<&System>) -> &str {
    system.filter(|system| !system.spec.is_kubernetes).map_or(KUBERNETES, System::name)
}

/// The inner error says what blocks the way.
pub fn plan(catalog: &Catalog, stock: &Stock, wish: &UpgradeRequest<'_>) -> anyhow::Result<Result<Vec<Stop>, String>> {
    let inventory = stock.inventory();
    let members = members(catalog, &inventory, wish)?;
    let groups = Vec::from_iter(
        members.values().map(|own| Vec::from_iter(own.iter().filter_map(|it| inventory.installations.get(*it)))),
    );
    let components = Vec::from_iter(groups.iter().enumerate().map(|(index, group)| {
        let system = group.iter().find_map(|it| catalog.get(it.system())).map(|it| &**it);
        let system = if index == 0 { wish.system.or(system) } else { system };
        let versions = if index == 0 { vec![wish.from.clone()] } else { versions_of(group) };
        Component { system: system.or_else(|| distribution(catalog, &members)), versions }
    }));
    let is_lifted = |table: &Table<'_>| {
        let is_all_lifted = |group: &Vec<&Installation<'_>>| {
            !group.is_empty() && group.iter().all(|it| it.located.pin.exemption_from(*table).is_some())
        };
        groups.iter().any(is_all_lifted)
    };
    let links = route::links(catalog.tables().filter(|table| !is_lifted(table)), &components);
    let problem = Problem { catalog, components: &components, links: &links, target: 0, goal: wish.to };
    Ok(problem.solve().map(|legs| stops(problem.explain(&legs), &components, &groups, wish)))
}

/// What runs, where a status says so.
fn versions_of(group: &[&Installation<'_>]) -> Vec<Version> {
    let servers = Vec::from_iter(group.iter().filter(|it| it.system() == KUBERNETES));
    let counted = if servers.is_empty() { Vec::from_iter(group) } else { servers };
    let mut versions = Vec::from_iter(
        counted.iter().map(|it| it.located.pin.status.running.as_ref().unwrap_or(&it.party.version).clone()),
    );
    versions.sort_by_key(Version::numbers);
    versions.dedup_by_key(|version| version.numbers());
    versions
}

/// The Kubernetes that one of these systems runs, where no pin says whose it is.
fn distribution<'a>(catalog: &'a Catalog, members: &Members<'_>) -> Option<&'a System> {
    let tables = catalog.tables().filter(|table| members.contains_key(table.owner.name()));
    tables.filter_map(|table| catalog.get(table.spec.with.as_str())).find(|it| it.spec.is_kubernetes).map(|it| &**it)
}

/// The wish's own installations, and all that tables lead to from them.
fn members<'a>(
    catalog: &'a Catalog,
    inventory: &'a Inventory<'a>,
    wish: &UpgradeRequest<'a>,
) -> anyhow::Result<Members<'a>> {
    let all = || inventory.installations.iter().enumerate();
    let name = |it: &Installation<'a>| name_of(Some(&it.located.pin.system));
    let is_local = |it: &Installation<'_>| !it.located.pin.is_remote || it.is_cluster;
    let own = Vec::from_iter(all().filter(|(_, it)| name(it) == name_of(wish.system) && is_local(it)));
    let series = IndexSet::<_>::from_iter(own.iter().map(|(_, it)| it.party.version.series));
    if series.len() > 1 && !series.contains(&wish.from.series) {
        let found = some_of(own.iter().map(|(_, it)| format!("{} in {}", it.party.version, it.party.place)), ", ");
        bail!(
            "nothing is at {}, and there is no telling which of these is meant: {found}; narrow --context",
            wish.from.series
        );
    }
    let anchors = own.iter().filter(|(_, it)| series.len() == 1 || it.party.version.series == wish.from.series);
    let mut members = Members::from([(name_of(wish.system), anchors.map(|(index, _)| *index).collect())]);
    let is_one_cluster = own.is_empty() || inventory.named(KUBERNETES).any(|(_, it)| it.system() == KUBERNETES);
    loop {
        let mut next = Members::new();
        let known = members.values().flatten().filter_map(|index| Some((*index, inventory.installations.get(*index)?)));
        let linked = known.flat_map(|(index, it)| {
            catalog
                .tables_of(&it.located.pin.system)
                .flat_map(move |(table, role)| inventory.counterparts(table, role, index))
        });
        let unlinked = all().filter(|(_, it)| {
            is_one_cluster && is_local(it) && catalog.tables_of(&it.located.pin.system).next().is_some()
        });
        for (index, it) in linked.chain(unlinked).filter(|(_, it)| !members.contains_key(name(it))) {
            // Kubernetes' version is often written in several places, of which only one is the nearest.
            let is_copy = |other: &Installation<'_>| {
                it.is_cluster && other.is_cluster && other.party.version.series == it.party.version.series
            };
            let copies = inventory.named(KUBERNETES).filter(|(_, other)| is_copy(other)).map(|(index, _)| index);
            next.entry(name(it)).or_default().extend(copies.chain([index]));
        }
        if next.is_empty() {
            return Ok(members);
        }
        // What carries Kubernetes comes before what runs on it.
        let carries = |name: &str| {
            catalog.tables().any(|it| {
                it.name_of(Role::Host) == name
                    && name_of(catalog.get(it.name_of(Role::Tenant)).map(|it| &**it)) == KUBERNETES
            })
        };
        next.sort_by_cached_key(|name, _| (!carries(name), *name));
        members.extend(next);
    }
}

fn stops(
    legs: Vec<Explained>,
    components: &[Component<'_>],
    groups: &[Vec<&Installation<'_>>],
    wish: &UpgradeRequest<'_>,
) -> Vec<Stop> {
    let (mut stops, mut locator) = (Vec::new(), Locator::default());
    let mut server = components.iter().find(|it| it.is_kubernetes()).and_then(Component::oldest).map(|it| it.series);
    let mut workers = wish.workers.map(|version| version.series);
    for Explained { leg, reason, caveats } in legs {
        let Some((component, group)) = components.get(leg.component).zip(groups.get(leg.component)) else { continue };
        if component.is_kubernetes() {
            let lagging = workers.filter(|workers| wish.skew.newest_server(*workers) < leg.to.series);
            if let Some((old, at)) = lagging.zip(server) {
                let reason = Some(format!("workers at {old} are too far behind a control plane at {}", leg.to.series));
                stops.push(Stop { component: "workers".into(), to: at.to_string(), reason, ..Stop::default() });
                workers = Some(at);
            }
            server = Some(leg.to.series);
        }
        let edited = group
            .iter()
            .filter(|it| it.system() != KUBERNETES && (leg.component == 0 || it.party.version.series <= leg.to.series));
        let places = IndexSet::<_>::from_iter(edited.map(|it| match it.located.place(&mut locator) {
            Some(place) => format!("{}:{}", it.located.file(), place.line),
            None => it.located.file(),
        }));
        let by_itself = match leg.to.is_same(wish.to) && leg.component == 0 {
            true => "this is the goal".to_owned(),
            false => format!("{} cannot pass over it", brief(&component.title())),
        };
        stops.push(Stop {
            component: if leg.component == 0 { wish.component } else { component.name() }.to_owned(),
            to: leg.to.to_string(),
            reason: reason.filter(|_| leg.component != 0 || !component.is_kubernetes()).or(Some(by_itself)),
            places: places.into_iter().collect(),
            caveats,
        });
    }
    stops
}
