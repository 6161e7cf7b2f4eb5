//! The leader's work on one Topology: place its pods, rank them, replace those that cannot run, and report.

mod claims;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use itertools::Itertools;
use k8s_openapi::jiff::Timestamp;
use kube::api::{Patch, PatchParams};
use kube::{Api, Resource};
use serde_json::json;
use tokio::time::Instant;

use super::decision::{Action, decide};
use super::member::{Key, Member, missing_part};
use super::owner::{Kind, Owner, Seating};
use super::status::Status;
use super::writer::{ACTION, Outcome, WRITES, Writer};
use crate::cluster::api;
use crate::cluster::api::Error;
use crate::cluster::own_kinds::Topology;
use crate::finding::{Finding, Findings};
use crate::guards::topology;
use crate::guards::topology::{Division, Placement};
use crate::records::{Notice, Subject};
use crate::text::quoted;

/// Helm and kubectl create a Deployment before the Topology beside it, and a new claim takes a moment to be bound.
const AWAIT_OTHERS: Duration = Duration::from_secs(4);
const RETRY: Duration = Duration::from_secs(1);
/// A status is written once a burst of pods has had this long to pass.
const STATUS_DELAY: Duration = Duration::from_secs(1);
/// For how long a pod that was deleted for a fallback may take to be replaced.
const DEBT_LASTS: Duration = Duration::from_secs(600);

/// What the leader remembers of one Topology. A new leader does without: a fallback then waits once more.
#[derive(Default)]
pub struct Memory {
    debts: Vec<Debt>,
    /// When each pod was first seen with no node, by uid. The time in its condition is no use: that is when the pod
    /// was gated, since `PodScheduled` is false from then on.
    unschedulable_since: HashMap<String, Instant>,
    /// The uids of the pods whose gates the API server refused to lift. They are left to the sweeper, since trying
    /// each of them again on every change would crowd out its deletes.
    refused: HashSet<String>,
    /// The uids of the pods with no node that are known to lack no toleration for their volumes.
    tolerating: HashSet<String>,
    status_due: Option<Instant>,
}

/// The next pod of this [lineage](Member::lineage) that this group would get goes to the remainder.
struct Debt {
    lineage: String,
    group: String,
    until: Instant,
}

pub struct Reconciler<'a> {
    pub writer: &'a Writer,
    pub is_leading: &'a (dyn Fn() -> bool + Sync),
    pub key: Key,
    pub memory: Memory,
    /// When to come back though nothing happens.
    pub again: Option<Instant>,
}

impl Memory {
    pub fn is_empty(&self) -> bool {
        self.debts.is_empty()
            && self.unschedulable_since.is_empty()
            && self.refused.is_empty()
            && self.tolerating.is_empty()
            && self.status_due.is_none()
    }
}

/// How much of `limit` is left of a wait that began then.
fn left_of(limit: Duration, since: Timestamp) -> Duration {
    limit.saturating_sub(Duration::try_from(Timestamp::now().duration_since(since)).unwrap_or_default())
}

impl Reconciler<'_> {
    fn come_back(&mut self, after: Duration) {
        self.again = self.again.into_iter().chain([Instant::now() + after]).min();
    }

    pub async fn run(mut self, stored: Option<Arc<Topology>>) -> Self {
        self.memory.debts.retain(|debt| debt.until > Instant::now());
        let is_unschedulable = |uid: &str| self.writer.roster.get(uid).is_some_and(|pod| pod.is_unschedulable);
        self.memory.unschedulable_since.retain(|uid, _| is_unschedulable(uid));
        self.memory.tolerating.retain(|uid| is_unschedulable(uid));
        self.memory.refused.retain(|uid| self.writer.roster.get(uid).is_some_and(|pod| pod.gate.is_some()));
        let (pods, division) = (self.writer.roster.of(&self.key), stored.as_deref().map(divide));
        match &division {
            Some(Ok(Division { placement, .. })) if placement.is_of_pods => {
                for (owner, pods) in pods.into_iter().into_group_map_by(|pod| pod.owner.clone()) {
                    match owner {
                        Some(owner) => self.keep_split(placement, &owner, pods).await,
                        None => self.release_all(&pods, "it is of no ReplicaSet, StatefulSet or Job").await,
                    }
                }
            }
            Some(Ok(_)) => self.release_all(&pods, "its Topology does not have placement: Pods").await,
            Some(Err(_)) => self.release_all(&pods, "its Topology has errors").await,
            None => self.release_all(&pods, &format!("there is no Topology named {}", quoted(&self.key.name))).await,
        }
        match stored.zip(division) {
            Some((stored, division)) => self.report(&stored, &division).await,
            None => self.memory = Memory::default(),
        }
        self
    }

    async fn release_all(&mut self, pods: &[Arc<Member>], why: &str) {
        let mut due = Vec::new();
        for (pod, gate) in pods.iter().filter_map(|pod| Some((pod, pod.gate.as_ref()?))) {
            match left_of(AWAIT_OTHERS, gate.since) {
                Duration::ZERO => due.push((&**pod, Action::Release(why.to_owned()))),
                left => self.come_back(left),
            }
        }
        self.carry_out(&Placement::default(), due).await;
    }

    /// As `release_all`, for a cause that no watch would show to have passed.
    async fn retry_or_release(&mut self, pods: &[Arc<Member>], why: &str) {
        self.release_all(pods, why).await;
        self.come_back(RETRY / 2);
    }

    async fn keep_split(&mut self, placement: &Placement, owner: &Owner, pods: Vec<Arc<Member>>) {
        if let Some(seating) = self.seating(owner, &pods).await {
            let pods = self.with_volumes(pods.clone()).await;
            let owed = self.memory.debts.iter().filter_map(|it| Some((placement.index_of(&it.group)?, &*it.lineage)));
            let actions = decide(placement, &pods, &seating, &Vec::from_iter(owed));
            self.carry_out(placement, actions).await;
        }
        for pod in &pods {
            self.tolerate_for_volumes(placement, pod).await;
            self.fall_back(placement, pod).await;
        }
    }

    /// `None` if nothing is to be decided. The owner is read only for a pod that waits.
    async fn seating(&mut self, owner: &Owner, pods: &[Arc<Member>]) -> Option<Seating> {
        // Pods that are counted can be placed and ranked without it, but a wrong ordinal could bind a volume for good.
        let otherwise = (owner.kind != Kind::StatefulSet).then_some(Seating::Counted { size: 0 });
        if pods.iter().all(|pod| pod.gate.is_none()) {
            return otherwise;
        }
        let read = owner.seating(&self.writer.client, &self.key.namespace).await;
        let seating = self.writer.log_failure("cannot get the owner of a pod", read).ok().flatten().or(otherwise);
        if seating.is_none() {
            self.retry_or_release(pods, "its StatefulSet cannot be read").await;
        }
        seating
    }

    async fn carry_out(&mut self, placement: &Placement, actions: Vec<(&Member, Action)>) {
        let (writer, is_leading) = (self.writer, self.is_leading);
        let actions = actions.into_iter().filter(|(pod, _)| !self.memory.refused.contains(&pod.uid));
        let writes = Vec::from_iter(actions.map(|(pod, action)| async move {
            (pod, if is_leading() { write(writer, placement, pod, action).await } else { Ok(None) })
        }));
        let outcomes: Vec<_> = stream::iter(writes).buffer_unordered(WRITES).collect().await;

        for (pod, outcome) in outcomes {
            match outcome {
                Ok(stands_in_for) => {
                    let is_paid =
                        |debt: &Debt| debt.lineage == pod.lineage() && Some(&debt.group) == stands_in_for.as_ref();
                    if let Some(paid) = self.memory.debts.iter().position(is_paid) {
                        self.memory.debts.swap_remove(paid);
                    }
                }
                Err(error) if error.is_refusal() && pod.gate.is_some() => self.memory.refused.extend([pod.uid.clone()]),
                Err(_) => self.come_back(RETRY),
            }
        }
    }

    /// A pod's affinity cannot be widened, so it is deleted. Its replacement is in the remainder, which has no
    /// fallback, so this cannot loop.
    async fn fall_back(&mut self, placement: &Placement, pod: &Member) {
        let Some(seat) = pod.seat().filter(|_| pod.is_unschedulable && pod.instead_of.is_none()) else { return };
        let group = placement.groups.iter().find(|group| group.name == seat);
        let Some(limit) = group.and_then(|group| group.fallback_after) else { return };
        let since = self.memory.unschedulable_since.entry(pod.uid.clone()).or_insert_with(Instant::now);
        let left = limit.saturating_sub(since.elapsed());
        if !left.is_zero() || !(self.is_leading)() {
            return self.come_back(left.max(RETRY / 10));
        }
        match self.writer.delete_unless_it_counts(pod).await {
            Ok(true) => {
                let until = Instant::now() + DEBT_LASTS;
                self.memory.debts.push(Debt { lineage: pod.lineage().into(), group: seat.into(), until });
                let group = quoted(seat);
                let note =
                    format!("Group {group} had no node for the pod, so it is replaced in the remainder's group.");
                self.writer.warn(pod, "FellBack", note);
            }
            Ok(false) | Err(_) => self.come_back(RETRY),
        }
    }

    async fn report(&mut self, topology: &Topology, division: &Result<Division, String>) {
        let stored: Status = topology.object.at("status").read().unwrap_or_default();
        let generation = topology.meta().generation.unwrap_or_default();
        let status = Status::of(generation, division, &self.writer.roster.of(&self.key), &stored);
        let due = self.memory.status_due.take().unwrap_or_else(|| Instant::now() + STATUS_DELAY);
        if status == stored {
            return;
        }
        if due > Instant::now() || !(self.is_leading)() {
            self.memory.status_due = Some(due);
            return self.come_back(due.saturating_duration_since(Instant::now()));
        }
        let topologies = Api::<Topology>::namespaced(self.writer.client.clone(), &self.key.namespace);
        let (params, patch) = (PatchParams::default(), Patch::Merge(json!({"status": status})));
        let written = api::briefly(topologies.patch_status(&self.key.name, &params, &patch)).await;
        match (self.writer.log_failure("cannot write a Topology's status", written), status.news(&stored)) {
            (Err(_), _) => self.come_back(RETRY * 5),
            (Ok(Some(_)), Some(ready)) => {
                let notice =
                    Notice::warning(Subject::of(&topology.object), ACTION, ready.reason.clone(), ready.message.clone());
                self.writer.records.tell(Notice { is_warning: ready.status != "True", ..notice });
            }
            _ => {}
        }
    }
}

/// Or its first error.
fn divide(stored: &Topology) -> Result<Division, String> {
    let mut findings = Findings::default();
    let division = topology::divide(&stored.object, None, &mut findings);
    division.ok_or_else(|| findings.list.iter().find(|it| it.is_error()).map(Finding::to_string).unwrap_or_default())
}

/// Gives the group for which the pod now stands in, if it does.
async fn write(writer: &Writer, placement: &Placement, pod: &Member, action: Action) -> Result<Option<String>, Error> {
    let release = |why: String| async move { writer.release(pod, Outcome::Unplaced, &why).await.map(|()| None) };
    let (group, instead_of, cost) = match action {
        Action::Rank(cost) => return writer.patch(pod, &pod.with_cost(cost)).await.map(|_| None),
        Action::Release(why) => return release(why).await,
        Action::Place { group, instead_of, cost } => (group, instead_of, cost),
    };
    let [group, instead_of] = [group, instead_of].map(|index| placement.groups.get(index?));
    let patch = pod.placed(group, instead_of, cost);
    // A dry run comes first, since a pod's affinity and tolerations cannot be mended once its gate is lifted.
    let written = match writer.dry_run(pod, &patch).await {
        Ok(Some(foreseen)) => match missing_part(&foreseen, group) {
            Some(part) => return release(format!("another webhook or policy would undo {part}")).await,
            None => writer.patch(pod, &patch).await,
        },
        changed_or_failed => changed_or_failed,
    };
    match written {
        Ok(Some(_)) => {
            writer.metrics.count(if instead_of.is_some() { Outcome::FellBack } else { Outcome::Placed });
            Ok(instead_of.map(|group| group.name.clone()))
        }
        Ok(None) => Ok(None),
        // Trying again would not help, as when a policy forbids the group's toleration.
        Err(error) if error.is_refusal() => release(format!("the API server refused to place it: {error}")).await,
        Err(failure) => Err(failure),
    }
}
