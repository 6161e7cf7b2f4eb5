//! How Cluster API objects find each other, and what their status says is running.

use crate::guards::version_change::version_in;
use crate::model::{Facts, GroupKind, Object, Query, Related, Resource, Select, Stop};
use crate::rules::version::Version;

const GROUP: &str = "cluster.x-k8s.io";
const CONTROL_PLANE_GROUP: &str = "controlplane.cluster.x-k8s.io";

pub const CLUSTER: Resource = Resource::new(GROUP, "Cluster", "clusters");
pub const MACHINE_DEPLOYMENT: Resource = Resource::new(GROUP, "MachineDeployment", "machinedeployments");
pub const MACHINE_POOL: Resource = Resource::new(GROUP, "MachinePool", "machinepools");
pub const KUBEADM_CONTROL_PLANE: Resource =
    Resource::new(CONTROL_PLANE_GROUP, "KubeadmControlPlane", "kubeadmcontrolplanes");

pub const CLUSTER_NAME: &str = "spec.clusterName";

/// The kind and name in a Cluster's `controlPlaneRef`.
fn control_plane_ref(cluster: &Object) -> Option<(GroupKind, String)> {
    let reference = cluster.at("spec.controlPlaneRef");
    let from_api_version = || Some(reference.get("apiVersion").str()?.split_once('/')?.0.to_owned());
    // Read through the other API version with no conversion webhook, a reference has neither field.
    let group = reference.get("apiGroup").str().map(String::from).or_else(from_api_version);
    let kind = GroupKind {
        group: group.map_or(CONTROL_PLANE_GROUP.into(), Into::into),
        kind: reference.get("kind").str()?.into_owned().into(),
    };
    Some((kind, reference.get("name").str()?.into_owned()))
}

pub fn cluster_named<'f>(name: &str, member: &Object, facts: &'f Facts) -> Result<Option<&'f Related>, Stop> {
    facts.one(Query::beside(member, CLUSTER, Select::Name(name.to_owned())))
}

/// A control plane does not name its Cluster, so the Cluster that names it is searched for.
pub fn cluster_of_control_plane<'f>(control_plane: &Object, facts: &'f Facts) -> Result<Option<&'f Related>, Stop> {
    let Some(name) = control_plane.name() else { return Ok(None) };
    let select = Select::Field { path: "spec.controlPlaneRef.name", value: name.to_owned() };
    let clusters = facts.all(Query::beside(control_plane, CLUSTER, select))?;
    Ok(clusters
        .iter()
        .find(|cluster| control_plane_ref(&cluster.object).is_some_and(|(kind, _)| control_plane.is_a(&kind))))
}

pub fn control_plane_of<'f>(cluster: &Object, facts: &'f Facts) -> Result<Option<&'f Related>, Stop> {
    match control_plane_ref(cluster) {
        Some((kind, name)) if kind == KUBEADM_CONTROL_PLANE.kind => {
            facts.one(Query::beside(cluster, KUBEADM_CONTROL_PLANE, Select::Name(name)))
        }
        _ => Ok(None),
    }
}

/// The Cluster's MachineDeployments and MachinePools, less those on their way out.
pub fn workers_of<'f>(cluster: &Object, facts: &'f Facts) -> Result<Vec<&'f Related>, Stop> {
    let mut workers = Vec::new();
    for resource in [MACHINE_DEPLOYMENT, MACHINE_POOL] {
        let select = Select::Field { path: CLUSTER_NAME, value: cluster.name().unwrap_or_default().to_owned() };
        workers.extend(facts.all(Query::beside(cluster, resource, select))?);
    }
    workers.retain(|worker| !worker.object.is_being_deleted());
    Ok(workers)
}

/// The versions of an object's Machines: `status.versions` from Cluster API 1.14, else `status.version`.
pub fn running(object: &Object) -> Vec<Version> {
    let listed: Vec<_> =
        object.at("status.versions").items().iter().filter_map(|entry| version_in(entry.get("version"))).collect();
    if listed.is_empty() { Vec::from_iter(version_in(object.at("status.version"))) } else { listed }
}

/// What a related object's status reports, or offline its old copy's.
pub fn reported(related: &Related) -> Vec<Version> {
    let own = running(&related.object);
    match &related.previous {
        Some(previous) if own.is_empty() => running(previous),
        _ => own,
    }
}
