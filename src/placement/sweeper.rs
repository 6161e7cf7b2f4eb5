//! No pod waits for long: every replica lifts the gates that the leader has left, and replaces a pod whose gate stays.
//!
//! A gate is stuck if a dry run of its lift is refused, or else by the wait alone: another webhook may also fail
//! with any status, never answer, or let the write pass and put the gate back.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use itertools::Itertools;
use k8s_openapi::api::core::v1::Pod;
use k8s_openapi::jiff::Timestamp;
use kube::Api;
use kube::api::ListParams;
use tokio::task::JoinHandle;
use tokio::time::Instant;

use super::member::Member;
use super::pauses::Pauses;
use super::writer::{Outcome, WRITES, Writer};
use crate::cluster::api;
use crate::labels::GATED_LABEL;

const DRY_RUN_AFTER: Duration = Duration::from_secs(1);
const LIFT_AFTER: Duration = Duration::from_secs(10);
const PAUSE_AFTER: Duration = Duration::from_secs(12);
/// In a paused namespace. A pod that can be updated has left its gate by then, even if its Topology is missing.
const REPLACE_AFTER: Duration = Duration::from_secs(5);
/// So long after this replica has paused, the others have too, and none gates a replacement.
const ALL_PAUSED_AFTER: Duration = Duration::from_secs(2);
/// No pod is at its gate for longer than this.
pub const MAX_WAIT: Duration = Duration::from_secs(20);

pub struct Sweeper {
    writer: Arc<Writer>,
    pauses: Arc<Pauses>,
    /// By uid.
    first_seen: HashMap<String, Instant>,
    dry_running: Background,
    lifting: Background,
    replacing: Background,
    trying: Background,
}

/// One batch of writes at a time. Writes that hang must not hold up the next sweep.
#[derive(Default)]
struct Background(Option<JoinHandle<()>>);

impl Background {
    fn is_busy(&self) -> bool {
        self.0.as_ref().is_some_and(|batch| !batch.is_finished())
    }

    fn start_unless_busy(&mut self, writes: impl Future<Output = ()> + Send + 'static) {
        if !self.is_busy() {
            self.0 = Some(tokio::spawn(writes));
        }
    }
}

impl Sweeper {
    pub fn new(writer: Arc<Writer>, pauses: Arc<Pauses>) -> Self {
        let (dry_running, lifting, replacing, trying) = Default::default();
        Self { writer, pauses, first_seen: HashMap::new(), dry_running, lifting, replacing, trying }
    }

    /// With `also_lists` it does not rely on the watch, which may have stalled.
    pub async fn sweep(&mut self, also_lists: bool) {
        let listed = if also_lists { list(&self.writer).await } else { Vec::new() };
        let pods: HashMap<_, _> =
            self.writer.roster.gated().into_iter().chain(listed).map(|pod| (pod.uid.clone(), pod)).collect();
        // A pod that only the list shows is missing from some sweeps.
        self.first_seen.retain(|uid, seen| pods.contains_key(uid) || seen.elapsed() < MAX_WAIT);
        for uid in pods.keys() {
            self.first_seen.entry(uid.clone()).or_insert_with(Instant::now);
        }
        let (waiting, only_labelled): (Vec<_>, Vec<_>) = pods.into_values().partition(|pod| pod.gate.is_some());

        self.lift_overdue(&waiting, only_labelled);
        self.pause_where_refused(&waiting);
        self.pause_where_stuck(&waiting);
        self.replace_stuck(&waiting);
        self.try_paused_namespaces();

        let longest_wait = waiting.iter().map(|pod| self.age(pod)).max().unwrap_or_default();
        let metrics = &self.writer.metrics;
        metrics.gated.set(waiting.len().try_into().unwrap_or(i64::MAX));
        metrics.longest_wait.set(longest_wait.as_secs().try_into().unwrap_or(i64::MAX));
        metrics.paused.set(self.pauses.count().try_into().unwrap_or(i64::MAX));
    }

    /// A pod is stuck by this time and not by its age, so that neither a wrong clock nor a restart gets it deleted
    /// before a lift was tried.
    fn seen_for(&self, pod: &Member) -> Duration {
        self.first_seen.get(&pod.uid).map(Instant::elapsed).unwrap_or_default()
    }

    /// The time since it was first seen stands in if this machine's clock is behind.
    fn age(&self, pod: &Member) -> Duration {
        let by_clock = pod.gate.as_ref().and_then(|gate| Timestamp::now().duration_since(gate.since).try_into().ok());
        self.seen_for(pod).max(by_clock.unwrap_or_default())
    }

    fn lift_overdue(&mut self, waiting: &[Arc<Member>], only_labelled: Vec<Arc<Member>>) {
        // Where lifts are known to fail, they must not slow down the deletes that free the pods.
        let gives_way = |pod: &Member| self.replacing.is_busy() && self.pauses.is_paused(&pod.topology.namespace);
        let overdue = waiting.iter().filter(|pod| self.age(pod) >= LIFT_AFTER && !gives_way(pod)).cloned().collect();
        let writer = self.writer.clone();
        self.lifting.start_unless_busy(async move {
            release(&writer, overdue, Outcome::Overdue, "no replica of skewgate placed it within ten seconds").await;
            release(&writer, only_labelled, Outcome::Unplaced, "another webhook or controller removed its gate").await;
        });
    }

    /// It tries one pod of each namespace. This leaves most of [`MAX_WAIT`] for the deletes, which may be many.
    fn pause_where_refused(&mut self, waiting: &[Arc<Member>]) {
        let is_due =
            |pod: &Member| self.seen_for(pod) >= DRY_RUN_AFTER && !self.pauses.is_paused(&pod.topology.namespace);
        let samples =
            waiting.iter().filter(|pod| is_due(pod)).unique_by(|pod| &pod.topology.namespace).cloned().collect();
        let (writer, pauses) = (self.writer.clone(), self.pauses.clone());
        self.dry_running.start_unless_busy(async move {
            let try_lift = async |pod: Arc<Member>| {
                if writer.dry_run(&pod, &pod.without_gate()).await.is_err_and(|error| error.is_refusal()) {
                    pauses.note_stuck(&pod, Instant::now());
                }
            };
            for_each(samples, try_lift).await;
        });
    }

    fn pause_where_stuck(&self, waiting: &[Arc<Member>]) {
        let is_lifted = |pod: &Member| self.writer.roster.get(&pod.uid).is_some_and(|now| now.gate.is_none());
        self.pauses.forget(is_lifted, Instant::now());
        for pod in waiting.iter().filter(|pod| self.seen_for(pod) >= PAUSE_AFTER) {
            self.pauses.note_stuck(pod, Instant::now());
        }
    }

    fn replace_stuck(&mut self, waiting: &[Arc<Member>]) {
        let have_all_paused = |pod: &Member| {
            self.pauses.since(&pod.topology.namespace).is_some_and(|since| since.elapsed() >= ALL_PAUSED_AFTER)
        };
        let stuck =
            waiting.iter().filter(|pod| self.seen_for(pod) >= REPLACE_AFTER && have_all_paused(pod)).cloned().collect();
        let writer = self.writer.clone();
        self.replacing.start_unless_busy(async move { replace(&writer, stuck, true).await });
    }

    fn try_paused_namespaces(&mut self) {
        // While the API server is away, a failed trial says nothing about the namespace.
        if !self.writer.roster.is_following() {
            return;
        }
        let (writer, pauses) = (self.writer.clone(), self.pauses.clone());
        self.trying.start_unless_busy(async move {
            let try_namespace = async |cause: Arc<Member>| {
                let has_worked = match writer.roster.any_near(&cause.topology) {
                    Some(pod) => writer.can_update(&pod).await,
                    // With no pod to try, only the next gate can tell.
                    None => true,
                };
                pauses.note_trial(&cause.topology.namespace, has_worked, Instant::now());
            };
            for_each(pauses.due_for_trial(Instant::now()), try_namespace).await;
        });
    }
}

/// The writer logs what fails.
pub async fn release(writer: &Writer, pods: Vec<Arc<Member>>, outcome: Outcome, why: &str) {
    for_each(pods, async |pod| drop(writer.release(&pod, outcome, why).await)).await;
}

/// The writer logs what fails.
pub async fn replace(writer: &Writer, pods: Vec<Arc<Member>>, are_stuck: bool) {
    for_each(pods, async |pod| drop(writer.replace(&pod, are_stuck).await)).await;
}

async fn for_each<F: Future<Output = ()>>(pods: Vec<Arc<Member>>, write: impl Fn(Arc<Member>) -> F) {
    stream::iter(pods).for_each_concurrent(WRITES, write).await;
}

/// From the API server's cache, which costs it least.
async fn list(writer: &Writer) -> Vec<Arc<Member>> {
    let (pods, params) =
        (Api::<Pod>::all(writer.client.clone()), ListParams::default().labels(GATED_LABEL).match_any());
    let listed =
        writer.log_failure("cannot list the gated pods", api::briefly(pods.list(&params)).await).ok().flatten();
    listed.iter().flatten().filter_map(Member::of).map(Arc::new).collect()
}
