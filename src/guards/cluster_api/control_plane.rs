//! A control plane's version: its own step, then its workers.

use super::links::{self, EKS_CONTROL_PLANE, KUBEADM_CONTROL_PLANE};
use super::running::{self, Worker};
use super::{addons, incomplete, workers};
use crate::facts::{Facts, Stop};
use crate::finding::{Finding, Findings};
use crate::guards::version_change::VersionChange;
use crate::object::{Change, Object};
use crate::rules::ladder::{ANY_MINOR, EVERY_MINOR};
use crate::rules::version::Version;

/// Sets `cluster` as soon as it is found, so that the caller has it even if a later lookup fails.
pub fn validate<'f>(
    change: &Change<'_>,
    facts: &'f Facts,
    cluster: &mut Option<&'f Object>,
    findings: &mut Findings,
) -> Result<(), Stop> {
    let mut version = VersionChange::at(change, links::CONTROL_PLANE_VERSION, findings);
    if let Some(version) = &mut version {
        version.running = running::in_status(change.old_at("status"));
        version.sees_newest = change.old.and_then(running::run_by_cloud).is_some();
    }
    if change.object.is_a(&KUBEADM_CONTROL_PLANE.kind) {
        findings.extend(version.as_ref().and_then(incomplete));
    }
    addons::validate_tags(change, version.as_ref(), findings);
    let Some(mut version) = version.filter(|version| !catches_up_with_cloud(change, version)) else {
        // Only the Cluster can excuse a fault in the tags.
        if change.old.is_some() && findings.list.iter().any(Finding::is_error) {
            *cluster = links::cluster_of_control_plane(change.object, facts)?;
        }
        return Ok(());
    };

    let workers = links::cluster_of_control_plane(change.object, facts).and_then(|found| {
        *cluster = found;
        found.map(|cluster| Worker::all_of(cluster, facts, findings)).transpose()
    });
    version.workers = workers.iter().flatten().find_map(|workers| workers::oldest(workers));
    if change.old.is_some() {
        // The AWS provider takes EKS through the minors between by itself.
        let is_walked = change.object.is_a(&EKS_CONTROL_PLANE.kind);
        findings.extend(version.step(if is_walked { &ANY_MINOR } else { &EVERY_MINOR }));
    }
    if let Some(workers) = workers? {
        findings.extend(workers::check_all(&version, &workers));
    } else {
        let message = "found no Cluster whose controlPlaneRef names this object, so its workers were not checked";
        findings.push(version.not_checked(message));
    }
    Ok(())
}

/// A spec that is raised towards what the cloud already runs changes nothing.
fn catches_up_with_cloud(change: &Change<'_>, VersionChange { old, new, .. }: &VersionChange) -> bool {
    let spans = |(old, cloud): (&Version, Version)| {
        old.series < cloud.series && (old.series..=cloud.series).contains(&new.series)
    };
    old.as_ref().zip(change.old.and_then(running::run_by_cloud)).is_some_and(spans)
}
