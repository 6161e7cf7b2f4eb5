//! Finds the other side of a fit in a cluster.

use std::sync::Arc;

use indexmap::IndexSet;

use super::{Counterparts, FitSide, Fitting};
use crate::build::other_cluster;
use crate::carriers::Input;
use crate::catalog::{Catalog, Role, System, Table};
use crate::facts::{Facts, Permission, Query, SAMPLE_SIZE, Select, Stop};
use crate::finding::{Code, Doubt, Finding};
use crate::guards::kubernetes::api_server_versions;
use crate::object::Object;
use crate::pins::{self, Pin};
use crate::text::brief;

/// A pin in a stored object.
struct Stored {
    pin: Pin,
    object: Arc<Object>,
}

/// Where a system shows its version: in its workload, or else in its own kinds.
fn queries(system: &System) -> IndexSet<Query> {
    let spec = &system.spec;
    let of_workload = spec.workload.iter().map(|workload| Query {
        select: Select::Labels(workload.labels.clone().into_iter().collect()),
        ..Query::all(workload.kind.resource())
    });
    let fields = spec.resources.iter().filter(|field| !field.is_file && !field.is_remote);
    of_workload
        .chain(fields.map(|it| Query { select: Select::Sample, ..Query::all(it.resource.to_resource()) }))
        .collect()
}

/// What a change of this system may look up.
pub fn reads(catalog: &Catalog, system: &System) -> Vec<Permission> {
    let sides =
        catalog.tables_of(system).flat_map(|(table, role)| [Role::Host, role.opposite()].map(|it| table.name_of(it)));
    let queries = sides.filter_map(|name| catalog.get(name)).flat_map(|system| queries(system));
    queries.map(|query| Permission::list(&query.resource)).collect()
}

/// The cluster that stores this object, or is about to.
pub struct Live<'a>(pub &'a Object);

impl Counterparts for Live<'_> {
    fn misfits(&self, fitting: &Fitting<'_>, facts: &Facts) -> Result<Vec<Finding>, Box<Query>> {
        match try_judge(fitting, self.0, facts) {
            Ok(findings) => Ok(findings),
            Err(Stop::Needs(query)) => Err(query),
            Err(Stop::Unknown(_)) => Ok(Vec::new()),
            Err(Stop::Failed(failure)) => {
                let message = format!("{} was not held against what it has to fit: {failure}", fitting.own.version);
                let field = fitting.pin.written.at.field.clone();
                Ok(vec![fitting.titled(Finding::warning(Code::LookupFailed, field, message))])
            }
        }
    }
}

fn try_judge(fitting: &Fitting<'_>, object: &Object, facts: &Facts) -> Result<Vec<Finding>, Stop> {
    let Fitting { catalog, table, role, .. } = *fitting;
    // A Helm release for another cluster says nothing about this one.
    if fitting.pin.is_remote || object.kind() == "ApplicationSet" || other_cluster(object).is_some() {
        return Ok(Vec::new());
    }
    let (stored, is_cut) = stored(catalog, table, role.opposite(), facts)?;
    let is_beside =
        |it: &&Stored| role == Role::Tenant && it.object.namespace().is_some_and(|own| object.namespace() == Some(own));
    let has_neighbour = stored.iter().any(|it| is_beside(&it));
    let mut others =
        Vec::from_iter(stored.iter().filter(|it| !has_neighbour || is_beside(it)).filter_map(Stored::side));
    let other_system = catalog.get(table.name_of(role.opposite()));
    if others.is_empty() && other_system.is_none_or(|system| system.spec.is_kubernetes) {
        others.extend(api_server_versions(facts)?.map(|version| FitSide::of_api_server(version, "the cluster")));
    }
    if role == Role::Tenant {
        return Ok(Vec::from_iter(fitting.on_one_of(&others)));
    }
    let mut findings = Vec::from_iter(others.iter().filter_map(|tenant| fitting.against(tenant)));
    if findings.iter().any(Finding::is_error) && has_rival(fitting, facts)? {
        for finding in &mut findings {
            finding.doubt(Some(Doubt::OtherInstallation));
        }
    }
    if is_cut {
        let message = format!("{} was held against only the first {SAMPLE_SIZE} that run on it", fitting.own.version);
        findings.push(fitting.note(message));
    }
    Ok(findings)
}

/// Whether the host runs more than once, as an operator may in each namespace.
fn has_rival(fitting: &Fitting<'_>, facts: &Facts) -> Result<bool, Stop> {
    let (hosts, _) = stored(fitting.catalog, fitting.table, Role::Host, facts)?;
    let hosts = hosts.iter().filter(|it| it.side().is_some());
    Ok(IndexSet::<_>::from_iter(hosts.map(|it| it.object.namespace())).len() > 1)
}

/// Also says whether there may be more.
fn stored(catalog: &Catalog, table: Table<'_>, role: Role, facts: &Facts) -> Result<(Vec<Stored>, bool), Stop> {
    let Some(system) = catalog.get(table.name_of(role)) else { return Ok((Vec::new(), false)) };
    let (mut stored, mut is_cut) = (Vec::new(), false);
    for query in queries(system) {
        let found = facts.all(query)?;
        is_cut |= found.len() >= SAMPLE_SIZE;
        for object in found.iter().take(SAMPLE_SIZE).map(|it| &it.object).filter(|it| !it.is_being_deleted()) {
            let pins = pins::find(catalog, Input::alone(object)).pins.into_iter();
            stored.extend(
                pins.filter(|pin| pin.system.id == system.id).map(|pin| Stored { pin, object: object.clone() }),
            );
        }
    }
    Ok((stored, is_cut))
}

impl Stored {
    fn side(&self) -> Option<FitSide> {
        let namespace = self.object.namespace().map(|name| format!("{}/", brief(name))).unwrap_or_default();
        let place = format!("{} {namespace}{}", self.object.kind(), brief(self.object.name().unwrap_or_default()));
        FitSide::of(&self.pin, Some(&self.pin), place)
    }
}
