//! Cluster API: control-plane upgrade steps, and the skew between control plane and workers.
//!
//! Workers name their Cluster, and the Cluster names its control plane. Skew is checked from both
//! ends of that chain, because either can be the one that is edited.

mod control_plane;
mod links;
mod workers;

use self::links::{KUBEADM_CONTROL_PLANE, MACHINE_DEPLOYMENT, MACHINE_POOL};
use super::version_change::VersionChange;
use super::{Guard, Watch};
use crate::model::{Change, Code, Facts, Findings, Object, Stop, Token};

const API_VERSIONS: &[&str] = &["v1beta1", "v1beta2"];

/// The topology controller tries each write as a dry run first, and fails if that is refused.
const TOPOLOGY_DRY_RUN: &str = "topology.cluster.x-k8s.io/dry-run";
const TOPOLOGY_OWNED: &str = "topology.cluster.x-k8s.io/owned";

pub struct ClusterApi;

impl Guard for ClusterApi {
    fn name(&self) -> &str {
        "cluster-api"
    }

    fn watches(&self) -> Vec<Watch> {
        let workers = |resource| Watch::new(resource, API_VERSIONS).versions_at(&[workers::VERSION]);
        vec![
            Watch::new(KUBEADM_CONTROL_PLANE, API_VERSIONS).versions_at(&[control_plane::VERSION]),
            workers(MACHINE_DEPLOYMENT),
            workers(MACHINE_POOL),
        ]
    }

    fn concerns(&self, change: &Change<'_>, watch: &Watch) -> bool {
        watch.is_altered_by(change) && !(change.is_dry_run() && change.object.annotation(TOPOLOGY_DRY_RUN).is_some())
    }

    fn validate(&self, change: &Change<'_>, facts: &Facts, findings: &mut Findings) -> Result<(), Stop> {
        if change.object.is_a(&KUBEADM_CONTROL_PLANE.kind) {
            control_plane::validate(change, facts, findings)
        } else {
            workers::validate(change, facts, findings)
        }
    }
}

fn read_version(change: &Change<'_>, path: &str, findings: &mut Findings) -> Option<VersionChange> {
    let version = VersionChange::read(path.into(), change.object.at(path), change.old_at(path), findings)?;
    if version.new.patch().is_none() {
        let message = format!(
            "{} has no patch number, which Cluster API's own webhook demands; write all three numbers",
            version.new
        );
        findings.push(version.warning(Code::VersionIncomplete, message));
    }
    Some(version)
}

/// Applies what an object's Cluster says about the findings on it.
fn defer_to_cluster(cluster: &Object, object: &Object, findings: &mut Findings) {
    if object.label(TOPOLOGY_OWNED).is_some() {
        findings.owner_overrides = cluster.annotation(crate::model::ALLOW_ANNOTATION).map(Into::into);
    }
    // `clusterctl move` pauses a Cluster and copies its objects as they are, in any state.
    if cluster.at("spec.paused").is_true() {
        for finding in findings.list.iter_mut().filter(|finding| matches!(finding.token, Token::Step { .. })) {
            finding.excuse("the Cluster is paused");
        }
    }
}
