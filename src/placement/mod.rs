//! Places the pods of a workload in the groups of its Topology.
//!
//! The webhook only adds a scheduling gate. One leader then counts and chooses, since replicas that each
//! count for themselves get the split wrong. Whatever goes wrong, a pod ends up running with no group.

mod controller;
mod decision;
mod gate;
mod member;
mod owner;
mod pauses;
mod reconciler;
mod roster;
mod status;
mod sweeper;
mod volumes;
mod writer;

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use json_patch::Patch;
use kube::{Api, Client};
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::time::{Instant, sleep, timeout};

pub use self::gate::warning;
use self::member::Member;
use self::pauses::Pauses;
use self::sweeper::{MAX_WAIT, Sweeper};
pub use self::writer::Metrics;
use self::writer::{Outcome, Writer};
use crate::cluster::lease::Term;
use crate::cluster::{Leadership, Listing, Mirror};
use crate::object::Object;
use crate::records::Records;

const SWEEP: Duration = Duration::from_secs(1);
/// After it has gated a pod, a replica lists the gated ones on every so many sweeps.
const SWEEPS_PER_LIST: u64 = 3;
/// So often it asks whether it still has the permission.
const SWEEPS_PER_REVIEW: u64 = 15;
/// For the pods that were gated just before a replica began to stop.
const LAST_PODS: Duration = Duration::from_millis(300);
/// How long a replica that stops waits for the leader to place them, and then for its own writes to free them.
const LAST_CHANCE: Duration = Duration::from_secs(3);

pub struct Placer {
    writer: Arc<Writer>,
    term: watch::Receiver<Term>,
    topologies: watch::Receiver<Listing>,
    /// When this replica last gated a pod.
    gated: Mutex<Option<Instant>>,
    may_patch: AtomicBool,
    pauses: Arc<Pauses>,
    is_stopping: AtomicBool,
}

impl Placer {
    pub fn start(client: Client, leadership: &Leadership, records: Arc<Records>, metrics: Metrics) -> Arc<Self> {
        let topologies = Mirror::start(Api::all(client.clone()), None);
        let writer = Arc::new(Writer::new(client, records, metrics));
        let placer = Arc::new(Self {
            writer,
            term: leadership.follow(),
            topologies: topologies.listing.clone(),
            gated: Mutex::default(),
            may_patch: AtomicBool::new(false),
            pauses: Arc::default(),
            is_stopping: AtomicBool::new(false),
        });
        let (leader, sweeper) = (placer.clone(), placer.clone());
        tokio::spawn(async move { controller::run(&leader.writer, topologies, leader.term.clone()).await });
        tokio::spawn(async move { sweeper.keep_sweeping().await });
        placer
    }

    /// The patch for a new pod. It adds no gate unless somebody is there to place the pod.
    pub fn gate(&self, pod: &Object) -> Patch {
        let is_paused = pod.namespace().is_some_and(|namespace| self.pauses.is_paused(namespace));
        let is_gating = self.is_gating() && !is_paused;
        let patch = gate::patch(pod, is_gating);
        if is_gating && !patch.is_empty() {
            *self.gated.lock() = Some(Instant::now());
        }
        patch
    }

    fn is_gating(&self) -> bool {
        self.term.borrow().is_fresh()
            && self.writer.roster.is_following()
            && *self.topologies.borrow() == Listing::Done
            && self.may_patch.load(Ordering::Relaxed)
            && !self.is_stopping.load(Ordering::Relaxed)
    }

    fn has_gated_lately(&self) -> bool {
        self.gated.lock().is_some_and(|gated| gated.elapsed() < MAX_WAIT)
    }

    async fn keep_sweeping(&self) {
        let mut sweeper = Sweeper::new(self.writer.clone(), self.pauses.clone());
        for round in 0_u64.. {
            let also_lists = round.is_multiple_of(SWEEPS_PER_LIST) && self.has_gated_lately();
            sweeper.sweep(also_lists).await;
            if !self.may_patch.load(Ordering::Relaxed) || round.is_multiple_of(SWEEPS_PER_REVIEW) {
                self.may_patch.store(self.writer.may_patch().await, Ordering::Relaxed);
            }
            self.writer.metrics.gating.set(self.is_gating().into());
            sleep(SWEEP).await;
        }
    }

    /// Stops gating, and leaves no pod behind at a gate in case this is the last replica.
    pub async fn stop(&self) {
        self.is_stopping.store(true, Ordering::Relaxed);
        sleep(if self.has_gated_lately() { LAST_PODS } else { Duration::ZERO }).await;
        let uids: HashSet<_> = self.writer.roster.gated().iter().map(|pod| pod.uid.clone()).collect();
        let still_gated = || -> Vec<Arc<Member>> {
            self.writer.roster.gated().into_iter().filter(|pod| uids.contains(&pod.uid)).collect()
        };
        let deadline = Instant::now() + LAST_CHANCE;
        while !still_gated().is_empty() && Instant::now() < deadline {
            sleep(LAST_PODS).await;
        }
        let releases = sweeper::release(&self.writer, still_gated(), Outcome::Overdue, "skewgate was stopping");
        timeout(LAST_CHANCE, releases).await.ok();
        sweeper::replace(&self.writer, still_gated(), false).await;
    }
}
