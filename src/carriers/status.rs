//! What the status of a stored workload or release says about the version in its spec.

use k8s_openapi::jiff::Timestamp;

use crate::object::{Node, Object};

/// Flux gives `Ready=False` other reasons too, but those come before Helm has touched anything.
const HELM_FAILURES: [&str; 5] =
    ["InstallFailed", "UpgradeFailed", "TestFailed", "RollbackFailed", "RollbackSucceeded"];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Health {
    /// Nothing suggests that the version has failed to start.
    #[default]
    Started,
    /// It is not healthy, and nothing shows that the version has started.
    Unhealthy,
    /// No pod has been replaced since the pod template last changed.
    NotRolledOut,
}

/// The versions of its chart that a release's status names.
#[derive(Default)]
pub struct ChartStatus {
    pub running: Option<String>,
    /// Newest first.
    pub revisions: Vec<Revision<String>>,
}

impl ChartStatus {
    /// `troubled` is when the release stopped being healthy. If that was long after its version came, the version is
    /// not the cause, so it counts as one more revision.
    pub fn new(running: Option<String>, mut revisions: Vec<Revision<String>>, troubled: Node<'_>) -> Self {
        if let Some(last) = revisions.first() {
            revisions.insert(0, Revision::new(last.version.clone(), troubled));
        }
        Self { running, revisions }
    }
}

/// A version that a workload or release was given.
#[derive(Clone)]
pub struct Revision<V> {
    pub version: V,
    pub time: Option<Timestamp>,
}

impl<V> Revision<V> {
    pub fn new(version: V, time: Node<'_>) -> Self {
        Self { version, time: time.str().and_then(|time| time.parse().ok()) }
    }
}

pub fn health(object: &Object) -> Health {
    let status = object.at("status");

    let is_unhealthy = match object.kind() {
        _ if !status.exists() => false,
        "Deployment" | "StatefulSet" | "DaemonSet" | "Rollout" => return Pods::of(object).health(),
        "HelmRelease" => has_helm_failed(object),
        "HelmChart" => object.condition("Failed").get("status").is("True"),
        // Argo CD calls a StatefulSet that crash-loops `Progressing` for ever.
        "Application" => {
            matches!(&*status.at("health.status").string(), "Degraded" | "Progressing") || has_sync_failed(status)
        }
        _ => false,
    };
    if is_unhealthy { Health::Unhealthy } else { Health::Started }
}

/// Whether a workload may have pods of an earlier template, or has not yet had a ready one of this template.
pub fn is_rolling_out(workload: &Object) -> bool {
    let pods = Pods::of(workload);
    let observed = workload.at("status.observedGeneration").read::<i64>();
    let is_unseen = observed.is_some() && observed < workload.at("metadata.generation").read();
    is_unseen || pods.has_outdated() || (pods.is_unfinished && pods.are_all_down())
}

/// After a failed step is taken back there is nothing to sync, so the last operation stays that of the step.
fn has_sync_failed(status: Node<'_>) -> bool {
    let (tried, wanted) = (status.at("operationState.syncResult"), status.get("sync"));
    let differs = |key: &str| tried.get(key).is_set() && wanted.get(key).is_set() && tried.get(key) != wanted.get(key);
    matches!(&*status.at("operationState.phase").string(), "Failed" | "Error")
        && !differs("revision")
        && !differs("revisions")
}

fn has_helm_failed(release: &Object) -> bool {
    let ready = release.condition("Ready");
    let reason = ready.get("reason").text();
    match ready.get("status").str().as_deref() {
        _ if release.condition("Released").get("status").is("False") => true,
        Some("False") => reason.is_none_or(|reason| HELM_FAILURES.contains(&&*reason)),
        // Helm is still waiting for the new pods.
        Some("Unknown") => reason.is_some_and(|reason| reason == "Progressing"),
        _ => false,
    }
}

/// The counts in a workload's status.
struct Pods {
    total: i64,
    updated: i64,
    ready: i64,
    /// The controller does not say that the present template has ever been rolled out in full.
    is_unfinished: bool,
    /// A condition says that pods are missing, even if none could be made.
    is_unavailable: bool,
}

impl Pods {
    fn of(workload: &Object) -> Self {
        let status = workload.at("status");
        let counts = match workload.kind() {
            "DaemonSet" => ["desiredNumberScheduled", "updatedNumberScheduled", "numberReady"],
            _ => ["replicas", "updatedReplicas", "readyReplicas"],
        };
        let [total, updated, ready] = counts.map(|key| status.get(key).read().unwrap_or_default());
        let is_unfinished = match workload.kind() {
            "StatefulSet" => status.get("currentRevision") != status.get("updateRevision"),
            "Rollout" => status.get("stableRS") != status.get("currentPodHash"),
            _ => updated < total || !workload.condition("Progressing").get("reason").is("NewReplicaSetAvailable"),
        };
        let is_false = |kind: &&str| workload.condition(kind).get("status").is("False");
        let is_unavailable = ["Available", "Progressing"].iter().any(is_false);
        Self { total, updated, ready, is_unfinished, is_unavailable }
    }

    fn has_outdated(&self) -> bool {
        self.is_unfinished && self.updated < self.total
    }

    fn are_all_down(&self) -> bool {
        self.ready == 0 && (self.total > 0 || self.is_unavailable)
    }

    fn health(&self) -> Health {
        if self.has_outdated() && self.updated == 0 {
            Health::NotRolledOut
        } else if self.are_all_down() || (self.has_outdated() && self.ready < self.total) {
            Health::Unhealthy
        } else {
            Health::Started
        }
    }
}
