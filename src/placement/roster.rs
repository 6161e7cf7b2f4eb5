//! The pods that name a Topology, as kube's watcher reports them.

use std::collections::HashMap;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures_util::StreamExt;
use k8s_openapi::api::core::v1::Pod;
use kube::runtime::watcher::{self, Event, watcher};
use kube::{Api, ResourceExt};
use parking_lot::Mutex;
use tokio::time::sleep;

use super::member::{Key, Member};
use crate::cluster::LogOnce;
use crate::labels::TOPOLOGY_LABEL;

/// A watch that stalls is noticed when it should have ended.
const WATCH_SECONDS: u32 = 20;
/// Whole pods are in memory only a page at a time.
const PAGE_SIZE: u32 = 200;
const RETRY: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Roster(Mutex<Pods>);

#[derive(Default)]
struct Pods {
    by_topology: HashMap<Key, HashMap<String, Arc<Member>>>,
    by_uid: HashMap<String, Arc<Member>>,
    is_following: bool,
}

impl Pods {
    /// Gives the Topologies that this changes.
    fn replace(&mut self, uid: &str, member: Option<Member>) -> Vec<Key> {
        let mut changed = Vec::new();
        if let Some(old) = self.by_uid.remove(uid) {
            let siblings = self.by_topology.entry(old.topology.clone()).or_default();
            siblings.remove(uid);
            if siblings.is_empty() {
                self.by_topology.remove(&old.topology);
            }
            changed.push(old.topology.clone());
        }
        if let Some(member) = member.map(Arc::new) {
            self.by_topology.entry(member.topology.clone()).or_default().insert(uid.to_owned(), member.clone());
            changed.push(member.topology.clone());
            self.by_uid.insert(uid.to_owned(), member);
        }
        changed.dedup();
        changed
    }
}

impl Roster {
    /// False before the first list, and after a failure.
    pub fn is_following(&self) -> bool {
        self.0.lock().is_following
    }

    pub fn of(&self, topology: &Key) -> Vec<Arc<Member>> {
        self.0.lock().by_topology.get(topology).into_iter().flat_map(HashMap::values).cloned().collect()
    }

    pub fn topologies(&self) -> Vec<Key> {
        self.0.lock().by_topology.keys().cloned().collect()
    }

    pub fn get(&self, uid: &str) -> Option<Arc<Member>> {
        self.0.lock().by_uid.get(uid).cloned()
    }

    /// A pod of this Topology, or else of another in its namespace.
    pub fn any_near(&self, topology: &Key) -> Option<Arc<Member>> {
        let pods = self.0.lock();
        let own = pods.by_topology.get(topology).into_iter().flat_map(HashMap::values);
        own.chain(pods.by_uid.values()).find(|pod| pod.topology.namespace == topology.namespace).cloned()
    }

    /// The pods that have the gate or its label.
    pub fn gated(&self) -> Vec<Arc<Member>> {
        self.0.lock().by_uid.values().filter(|pod| pod.gate.is_some() || pod.has_gated_label).cloned().collect()
    }

    /// The answer to a write counts at once, or the next pods would be placed as if it had not happened.
    pub fn note_write(&self, before: &Member, after: Option<&Pod>) {
        let mut pods = self.0.lock();
        if pods.by_uid.get(&before.uid).is_some_and(|known| known.version == before.version) {
            pods.replace(&before.uid, after.and_then(Member::of));
        }
    }

    /// After a failure it lists afresh, since a watch that resumes in silence never says that all is well again.
    pub async fn follow(&self, api: Api<Pod>, on_change: impl Fn(Key)) {
        let mut failure = LogOnce::default();
        loop {
            self.follow_until_failure(api.clone(), &on_change, &mut failure).await;
            self.0.lock().is_following = false;
            sleep(RETRY).await;
        }
    }

    async fn follow_until_failure(&self, api: Api<Pod>, on_change: impl Fn(Key), failure: &mut LogOnce) {
        let config = watcher::Config::default().labels(TOPOLOGY_LABEL).timeout(WATCH_SECONDS).page_size(PAGE_SIZE);
        let (mut events, mut listed) = (pin!(watcher(api, config)), Pods::default());
        while let Some(event) = events.next().await {
            let uid = |pod: &Pod| pod.uid().unwrap_or_default();
            // It comes before each attempt, and is no sign of success.
            if matches!(event, Ok(Event::Init)) {
                listed = Pods::default();
                continue;
            }
            let changed = match failure.report("cannot list or watch pods", event) {
                Some(Event::Apply(pod)) => self.0.lock().replace(&uid(&pod), Member::of(&pod)),
                Some(Event::Delete(pod)) => self.0.lock().replace(&uid(&pod), None),
                Some(Event::InitApply(pod)) => {
                    listed.replace(&uid(&pod), Member::of(&pod));
                    continue;
                }
                Some(Event::InitDone) => {
                    let old = std::mem::replace(&mut *self.0.lock(), std::mem::take(&mut listed));
                    old.by_topology.into_keys().chain(self.topologies()).collect()
                }
                Some(Event::Init) | None => return,
            };
            self.0.lock().is_following = true;
            for topology in changed {
                on_change(topology);
            }
        }
    }
}
