//! A MachineDeployment's or MachinePool's version against its control plane.

use super::links::{self, CLUSTER_NAME, MACHINE_DEPLOYMENT};
use super::{control_plane, defer_to_cluster, read_version};
use crate::guards::version_change::{VersionChange, version_in};
use crate::model::text::quoted;
use crate::model::{Change, Code, Facts, Finding, Findings, Object, Related, Stop};
use crate::rules::skew::{self, Servers, Violation};

pub const VERSION: &str = "spec.template.spec.version";

pub fn validate(change: &Change<'_>, facts: &Facts, findings: &mut Findings) -> Result<(), Stop> {
    let worker = change.object;
    let skipped = |reason: &str| Finding::not_checked(VERSION, format!("{reason}, so skew was not checked"));
    if !worker.at(VERSION).exists() {
        findings.push(skipped("there is no version"));
    }
    let Some(version) = read_version(change, VERSION, findings) else { return Ok(()) };

    let cluster_name = worker.at(CLUSTER_NAME).str().unwrap_or_default();
    let Some(cluster) = links::cluster_named(&cluster_name, worker, facts)? else {
        findings.push(skipped(&format!("found no Cluster named {}", quoted(&cluster_name))));
        return Ok(());
    };
    let Some(control_plane) = links::control_plane_of(&cluster.object, facts)? else {
        findings.push(skipped(&format!("found no control plane of {}", cluster.object)));
        return Ok(());
    };

    let mut finding = against(control_plane, worker, &version);
    if let Some(finding) = &mut finding
        && version.returns_to(&change.old.map(links::running).unwrap_or_default())
    {
        finding.excuse("this is the version that runs");
    }
    findings.extend(finding.map(|finding| finding.about(control_plane.object.to_string())));
    defer_to_cluster(&cluster.object, worker, findings);
    Ok(())
}

pub fn joins_by_kubeadm(worker: &Object) -> bool {
    worker.at("spec.template.spec.bootstrap.configRef.kind").str().is_some_and(|kind| kind.starts_with("KubeadmConfig"))
}

fn against(control_plane: &Related, worker: &Object, version: &VersionChange) -> Option<Finding> {
    let (name, new) = (&control_plane.object, &version.new);
    let Some(wanted) = version_in(name.at(control_plane::VERSION)) else {
        let message = format!("{name} has no version that can be read, so skew was not checked");
        return Some(Finding::not_checked(version.field.clone(), message));
    };
    let mut running = links::reported(control_plane);
    if running.is_empty() {
        running.extend(control_plane.previous.as_ref().and_then(|old| version_in(old.at(control_plane::VERSION))));
    }
    let servers = running.iter().fold(Servers::at(wanted.series), |servers, version| servers.including(version.series));

    Some(match skew::check(new.series, servers) {
        Err(Violation::TooNew { .. }) if new.series > wanted.series => {
            let message =
                format!("{new} is newer than {name} at {wanted}; upgrade the control plane to {} first", new.series);
            version.error(Code::WorkerTooNew, message).sized(new.series.distance(wanted.series))
        }
        Err(Violation::TooNew { limit }) => {
            let ahead = format!("{new} is ahead of {name}, which runs {limit} until it has rolled out {wanted}");
            if worker.is_a(&MACHINE_DEPLOYMENT.kind) {
                version.warning(
                    Code::WorkerAheadOfRollout,
                    format!("{ahead}; Cluster API holds the new Machines until then"),
                )
            } else {
                let message =
                    format!("{ahead}, and nothing would hold these nodes back; make this change after that rollout");
                version.error(Code::WorkerAheadOfRollout, message).sized(new.series.distance(limit))
            }
        }
        Err(Violation::TooOld { limit }) => {
            let message = format!(
                "{new} is too far behind {name} at {}; use a version from {limit} to {}",
                servers.newest, servers.oldest
            );
            version.error(Code::WorkerTooOld, message).sized(new.series.distance(limit))
        }
        Ok(()) if new.series != wanted.series && joins_by_kubeadm(worker) => {
            let series = wanted.series;
            let message = format!(
                "kubeadm joins only {series} nodes to {name} at {wanted}, so {new} workers cannot add or replace a node; use {series}"
            );
            version.warning(Code::WorkerCannotScale, message)
        }
        Ok(()) => return None,
    })
}
