//! A KubeadmControlPlane's version: its own step, then its workers.

use super::{defer_to_cluster, links, read_version, workers};
use crate::guards::version_change::{VersionChange, version_in};
use crate::model::text::some_of;
use crate::model::{Change, Code, Facts, Finding, Findings, Related, Stop};
use crate::rules::ladder::EveryMinor;
use crate::rules::skew::{self, Servers, Violation};
use crate::rules::version::{self, Version};

pub const VERSION: &str = "spec.version";

pub fn validate(change: &Change<'_>, facts: &Facts, findings: &mut Findings) -> Result<(), Stop> {
    let Some(version) = read_version(change, VERSION, findings) else { return Ok(()) };
    let running = change.old.map(links::running).unwrap_or_default();
    if change.old.is_some() {
        findings.extend(version.step(&EveryMinor, &running));
    }

    let Some(cluster) = links::cluster_of_control_plane(change.object, facts)? else {
        findings.push(Finding::not_checked(
            VERSION,
            "found no Cluster whose controlPlaneRef names this object, so its workers were not checked",
        ));
        return Ok(());
    };
    let checked = links::workers_of(&cluster.object, facts).map(|workers| {
        let mut skewed = check_workers(&version, &workers);
        if version.returns_to(&running) {
            skewed.iter_mut().for_each(|finding| finding.excuse("this is the version that runs"));
        }
        findings.extend(skewed);
    });
    defer_to_cluster(&cluster.object, change.object, findings);
    checked
}

/// Judges each worker against a control plane at the new version.
fn check_workers(control_plane: &VersionChange, workers: &[&Related]) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut frozen = Vec::new();
    for worker in workers {
        let name = &worker.object;
        let Some(wanted) = version_in(name.at(workers::VERSION)) else {
            let message = format!("{name} has no version that can be read, so it was not checked");
            findings.push(Finding::not_checked(control_plane.field.clone(), message));
            continue;
        };
        match skew_of(control_plane, worker, &wanted) {
            Some(finding) => findings.push(finding.about(name.to_string())),
            None if wanted.series != control_plane.new.series && workers::joins_by_kubeadm(name) => {
                frozen.push(format!("{name} ({wanted})"));
            }
            None => {}
        }
    }
    if !frozen.is_empty() {
        let series = control_plane.new.series;
        let message = format!(
            "kubeadm joins only {series} nodes to a {series} control plane, so {} cannot add or replace a node; upgrade the workers next",
            some_of(frozen.into_iter(), ", "),
        );
        findings.push(control_plane.warning(Code::WorkerCannotScale, message));
    }
    findings
}

fn skew_of(control_plane: &VersionChange, worker: &Related, wanted: &Version) -> Option<Finding> {
    let (name, target) = (&worker.object, &control_plane.new);
    let servers = Servers::at(target.series);
    let (code, message, size) = match skew::check(wanted.series, servers) {
        Err(Violation::TooNew { limit }) => (
            Code::WorkerTooNew,
            format!(
                "{target} is older than {name} at {wanted}, and no worker may be newer than the control plane; take the workers back to {limit} first"
            ),
            wanted.series.distance(limit),
        ),
        Err(Violation::TooOld { limit }) => (
            Code::WorkerTooOld,
            format!("{target} would leave {name} too far behind at {wanted}; upgrade it to {limit} or later first"),
            wanted.series.distance(limit),
        ),
        Ok(()) => {
            let reported = links::reported(worker);
            let oldest = version::oldest(&reported)?;
            let Err(Violation::TooOld { limit }) = skew::check(oldest.series, servers) else { return None };
            (
                Code::WorkerTooOld,
                format!(
                    "{target} needs workers at {limit} or later, but {name} still runs {oldest}; wait until it has rolled out {wanted}"
                ),
                oldest.series.distance(limit),
            )
        }
    };
    Some(control_plane.error(code, message).sized(size))
}
