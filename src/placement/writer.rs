//! Every write to a pod, and the Events and metrics that tell of them.

use std::sync::Arc;
use std::time::Duration;

use k8s_openapi::api::authorization::v1::{ResourceAttributes, SelfSubjectAccessReview, SelfSubjectAccessReviewSpec};
use k8s_openapi::api::core::v1::Pod;
use kube::api::{DeleteParams, Patch, PatchParams, Preconditions};
use kube::{Api, Client};
use parking_lot::Mutex;
use prometheus::{IntCounterVec, IntGauge, Opts, Registry};
use serde_json::{Value, json};
use strum::{AsRefStr, VariantArray};
use tokio::time::Instant;

use super::member::Member;
use super::roster::Roster;
use super::volumes::Volumes;
use crate::cluster::api::Error;
use crate::cluster::{LogOnce, api};
use crate::metrics::register;
use crate::records::{Notice, Records};

/// At once, of each sort.
pub const WRITES: usize = 16;
/// That of its Events.
pub const ACTION: &str = "Place";
/// With it a Job counts the end of its pod, and a deletion as a failure.
const JOB_TRACKING: &str = "batch.kubernetes.io/job-tracking";
/// For a write that a stuck pod's deletion waits for.
const AT_ONCE: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Metrics {
    outcomes: IntCounterVec,
    pub gating: IntGauge,
    pub gated: IntGauge,
    pub longest_wait: IntGauge,
    pub paused: IntGauge,
}

/// How a pod's wait ended.
#[derive(Clone, Copy, AsRefStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Outcome {
    Placed,
    /// In the remainder's group, for one that could not be scheduled.
    #[strum(serialize = "fallback")]
    FellBack,
    Unplaced,
    /// Unplaced, because no leader came in time.
    Overdue,
    /// Deleted, because its gate could not be lifted.
    Replaced,
}

impl Metrics {
    pub fn new(registry: &Registry) -> prometheus::Result<Self> {
        let gauge = |name, help| register(registry, IntGauge::new(name, help));
        let outcomes = Opts::new("placements_total", "Waits at a gate that this replica ended.");
        let outcomes = register(registry, IntCounterVec::new(outcomes, &["outcome"]))?;
        // A series that starts at 1 shows no increase, and would raise no alert.
        for outcome in Outcome::VARIANTS {
            outcomes.with_label_values(&[outcome.as_ref()]).reset();
        }
        Ok(Self {
            outcomes,
            gating: gauge("gating", "1 while this replica gates new pods, so that they get placed.")?,
            gated: gauge("gated_pods", "Pods that wait to be placed.")?,
            longest_wait: gauge("oldest_gate_seconds", "How long the oldest of those has waited.")?,
            paused: gauge("paused_namespaces", "Namespaces with no gating, as a gate could not be lifted.")?,
        })
    }

    pub fn count(&self, outcome: Outcome) {
        self.outcomes.with_label_values(&[outcome.as_ref()]).inc();
    }
}

pub struct Writer {
    pub client: Client,
    pub roster: Roster,
    pub metrics: Metrics,
    pub volumes: Volumes,
    pub records: Arc<Records>,
    failure: Mutex<LogOnce>,
}

impl Writer {
    pub fn new(client: Client, records: Arc<Records>, metrics: Metrics) -> Self {
        let volumes = Volumes::new(client.clone());
        Self { client, roster: Roster::default(), metrics, volumes, records, failure: Mutex::default() }
    }

    fn pods(&self, pod: &Member) -> Api<Pod> {
        Api::namespaced(self.client.clone(), &pod.topology.namespace)
    }

    /// `None` if the object has changed or gone.
    pub fn log_failure<T>(&self, what: &str, written: Result<T, Error>) -> Result<Option<T>, Error> {
        let written = match written {
            Err(Error::Conflict | Error::NoObject) => Ok(None),
            other => other.map(Some),
        };
        self.failure.lock().report(what, written.as_ref());
        written
    }

    /// An account that may not would gate pods that nobody can free.
    pub async fn may_patch(&self) -> bool {
        let asked =
            ResourceAttributes { verb: Some("patch".into()), resource: Some("pods".into()), ..Default::default() };
        let spec = SelfSubjectAccessReviewSpec { resource_attributes: Some(asked), ..Default::default() };
        let (reviews, review) = (Api::all(self.client.clone()), SelfSubjectAccessReview { spec, ..Default::default() });
        let answer = api::briefly(reviews.create(&Default::default(), &review)).await;
        let answer = answer.and_then(|it| it.status.filter(|status| status.allowed).ok_or(Error::Forbidden));
        matches!(self.log_failure("cannot patch pods, so none is gated", answer), Ok(Some(_)))
    }

    /// The pod as it is stored. `None` if it had changed or gone, which its watch then reports.
    pub async fn patch(&self, pod: &Member, patch: &Value) -> Result<Option<Pod>, Error> {
        let written = self.send_patch(pod, &PatchParams::default(), patch).await?;
        if written.is_some() {
            self.roster.note_write(pod, written.as_ref());
        }
        Ok(written)
    }

    /// The pod as `patch` would store it, after every other webhook and policy has had its turn.
    pub async fn dry_run(&self, pod: &Member, patch: &Value) -> Result<Option<Pod>, Error> {
        self.send_patch(pod, &PatchParams::default().dry_run(), patch).await
    }

    async fn send_patch(&self, pod: &Member, params: &PatchParams, patch: &Value) -> Result<Option<Pod>, Error> {
        let written = api::briefly(self.pods(pod).patch(&pod.name, params, &Patch::Merge(patch))).await;
        self.log_failure("cannot patch a pod", written)
    }

    /// Whether a harmless update of it would pass.
    pub async fn can_update(&self, pod: &Member) -> bool {
        let patch = json!({"metadata": {"annotations": {"skewgate.dev/trial": "true"}}});
        matches!(self.dry_run(pod, &patch).await, Ok(Some(_)))
    }

    /// Lets it be scheduled with no group.
    pub async fn release(&self, pod: &Member, outcome: Outcome, why: &str) -> Result<(), Error> {
        let after = self.patch(pod, &pod.without_gate()).await?;
        // Another webhook may have undone the write.
        if after.as_ref().and_then(Member::of).is_some_and(|it| it.gate.is_none() && it.version != pod.version) {
            self.metrics.count(outcome);
            let note = format!("The pod goes on with no group, since {why}.");
            self.warn(pod, "Unplaced", note);
        }
        Ok(())
    }

    /// Deletes a pod that is at its gate, and so has never run. One that no owner would replace is left.
    pub async fn replace(&self, pod: &Member, is_stuck: bool) -> Result<(), Error> {
        if pod.gate.is_none() || pod.owner.is_none() {
            return Ok(());
        }
        let is_untracked = match api::by(Instant::now() + AT_ONCE, self.untrack(pod)).await {
            Ok(is_untracked) => is_untracked,
            // A failure in its Job is better than a pod that waits for ever, but not than one that may yet be freed.
            Err(error) if is_stuck || error.is_refusal() => false,
            Err(error) => return Err(error),
        };
        if self.delete(pod, is_untracked).await? {
            self.metrics.count(Outcome::Replaced);
            let note = "The pod's gate could not be lifted, so it is replaced by a pod with no group. \
                        Another webhook or policy may refuse updates of pods; skewgate's log has the error.";
            self.warn(pod, "Replaced", note.to_owned());
        }
        Ok(())
    }

    /// False if it has changed, and an error if it would count as a failure in its Job.
    pub async fn delete_unless_it_counts(&self, pod: &Member) -> Result<bool, Error> {
        self.delete(pod, self.untrack(pod).await?).await
    }

    /// Takes a Job's finalizer off, as its controller does with a pod too many. True if there was one.
    async fn untrack(&self, pod: &Member) -> Result<bool, Error> {
        let others = Vec::from_iter(pod.finalizers.iter().filter(|it| *it != JOB_TRACKING));
        if others.len() == pod.finalizers.len() {
            return Ok(false);
        }
        let patch = json!({"metadata": {"resourceVersion": pod.version, "finalizers": others}});
        Ok(self.send_patch(pod, &PatchParams::default(), &patch).await?.is_some())
    }

    /// Only as it was seen, so never one that has got a node since. One that was just untracked has another version.
    async fn delete(&self, pod: &Member, is_untracked: bool) -> Result<bool, Error> {
        let resource_version = (!is_untracked).then(|| pod.version.clone());
        let seen = Preconditions { uid: Some(pod.uid.clone()), resource_version };
        let deleted =
            api::briefly(self.pods(pod).delete(&pod.name, &DeleteParams::default().preconditions(seen))).await;
        if is_untracked && deleted.is_err() {
            // It may yet run, so its Job has to count it again.
            self.send_patch(pod, &PatchParams::default(), &json!({"metadata": {"finalizers": pod.finalizers}}))
                .await
                .ok();
        }
        let is_deleted = self.log_failure("cannot delete a pod", deleted)?.is_some();
        if is_deleted {
            self.roster.note_write(pod, None);
        }
        Ok(is_deleted)
    }

    pub fn warn(&self, pod: &Member, reason: &'static str, note: String) {
        self.records.tell(Notice::warning(pod.subject(), ACTION, reason, note));
    }
}
