//! Keeps one report for each namespace, and one for what has none.
//!
//! Each replica adds its own decisions, and the one that audits replaces what stands. Every write names the version
//! that it was made from, so none undoes another.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use indexmap::IndexMap;
use k8s_openapi::jiff::Timestamp;
use kube::api::{ApiResource, DynamicObject, ListParams};
use kube::{Api, Client, ResourceExt};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::Notice;
use super::backlog::{Backlog, Tally, Waiting};
use super::pace::{Metrics, Pace};
use super::report::{Report, Room};
use super::standing::Standing;
use crate::cluster::api::Error;
use crate::cluster::registration::NAME;
use crate::cluster::{Discovery, api, report_apis};
use crate::digest::sha256_hex;
use crate::object::GroupKind;

const PAUSE: Duration = Duration::from_secs(1);
/// A digest of what stood when the report was last audited, and of that day. With it one list shows which reports
/// to write, and each is written once a day, so that old decisions lapse.
const AUDITED: &str = "skewgate.dev/audited";
const MANAGED_BY: &str = "app.kubernetes.io/managed-by";

/// `None` for the report of what has no namespace.
type Namespace = Option<String>;

pub struct Reports {
    cluster: Discovery,
    decisions: Mutex<Backlog>,
    audited: Mutex<IndexMap<Namespace, Audited>>,
    /// The two take turns.
    is_audits_turn: AtomicBool,
    pub pace: Pace,
}

/// What an audit found in one namespace.
struct Audited {
    items: Room,
    unread: Arc<[GroupKind]>,
    digest: String,
}

#[derive(Debug, Serialize)]
struct Whole {
    #[serde(flatten)]
    object: DynamicObject,
    #[serde(flatten)]
    report: Report,
}

impl Reports {
    pub fn new(client: Client, metrics: &Metrics) -> Self {
        let (decisions, audited, is_audits_turn) = Default::default();
        let pace = Pace::new("cannot write a report", PAUSE, &metrics.reports);
        Self { cluster: Discovery::new(client), decisions, audited, is_audits_turn, pace }
    }

    pub fn add(&self, notice: Arc<Notice>) {
        self.put((notice, Tally::once()));
    }

    fn put(&self, waiting: Waiting) {
        if !self.decisions.lock().add(waiting) {
            self.pace.count_dropped();
        }
    }

    /// The next audit makes up for what is left of this one.
    pub fn is_idle(&self) -> bool {
        self.decisions.lock().is_empty() && !self.pace.is_writing()
    }

    pub async fn replace_standing(&self, Standing { mut items, unread, .. }: Standing) {
        let stored = match self.digests().await {
            Ok(Some(stored)) => stored,
            Ok(None) => return,
            Err(error) => {
                // The next audit tries again.
                self.pace.note(Err(error));
                return;
            }
        };
        for namespace in stored.keys() {
            items.entry(namespace.clone()).or_default();
        }
        let (unread, today) = (Arc::<[_]>::from(unread), Timestamp::now().strftime("%F"));
        let audited = items.into_iter().map(|(namespace, items)| {
            let digest = sha256_hex(format!("{today} {unread:?} {items:?}").as_bytes(), 16);
            (namespace, Audited { items, unread: unread.clone(), digest })
        });
        *self.audited.lock() = audited.filter(|(namespace, it)| stored.get(namespace) != Some(&it.digest)).collect();
    }

    /// One for each report that there is. `None` if the cluster serves no report API.
    async fn digests(&self) -> Result<Option<HashMap<Namespace, String>>, Error> {
        // Not through the writer's cache: told just now that an API is missing, it would drop its next decisions.
        let cluster = Discovery::new(self.cluster.client.clone());
        let (apis, mut digests) = (api::briefly(report_apis::served(&cluster)).await?, HashMap::new());
        for served in &apis {
            let reports = Api::<DynamicObject>::all_with(cluster.client.clone(), &served.resource);
            let params = ListParams::default().fields(&format!("metadata.name={NAME}"));
            for report in api::list_metadata(&reports, params, std::convert::identity).await? {
                let digest = report.annotations.and_then(|mut it| it.remove(AUDITED));
                digests.entry(report.namespace).or_insert(digest.unwrap_or_default());
            }
        }
        Ok((!apis.is_empty()).then_some(digests))
    }

    pub async fn keep_writing(&self) {
        self.pace.repeat(|| self.write_next()).await;
    }

    async fn write_next(&self) {
        let Some((namespace, decisions, audited)) = self.take_next() else { return };
        let written = self.write(namespace.as_deref(), &decisions, audited.as_ref()).await.transpose();
        if written.map_or_else(|| self.pace.is_recovering(), |written| self.pace.note(written)) {
            decisions.into_iter().for_each(|waiting| self.put(waiting));
            if let Some(audited) = audited {
                self.audited.lock().entry(namespace).or_insert(audited);
            }
        }
    }

    fn take_next(&self) -> Option<(Namespace, Vec<Waiting>, Option<Audited>)> {
        let (mut decisions, mut audited) = (self.decisions.lock(), self.audited.lock());
        let is_audits_turn = self.is_audits_turn.fetch_not(Ordering::Relaxed) || decisions.is_empty();
        if let Some((namespace, audited)) = is_audits_turn.then(|| audited.shift_remove_index(0)).flatten() {
            return Some((namespace, Vec::new(), Some(audited)));
        }
        decisions.take_namespace().map(|(namespace, decisions)| (namespace, decisions, None))
    }

    /// `None` if the cluster serves no report API.
    async fn write(
        &self,
        namespace: Option<&str>,
        decisions: &[Waiting],
        audited: Option<&Audited>,
    ) -> Result<Option<()>, Error> {
        let Some((resource, stored)) = find(&self.cluster, namespace).await? else { return Ok(None) };
        let reports = api_of(&self.cluster, &resource, namespace);
        let mut object = DynamicObject::new(NAME, &resource);
        object.labels_mut().insert(MANAGED_BY.into(), NAME.into());

        let stored = match stored {
            Some(stored) => stored,
            None => api::create_if_missing(&reports, &object).await?,
        };
        let (mut report, now) = (content_of(&stored), Timestamp::now());
        if let Some(Audited { items, unread, .. }) = audited {
            report.replace_standing(items, unread, now);
        }
        report.add_decisions(decisions, now);

        let digest = audited.map(|it| &it.digest).or(stored.annotations().get(AUDITED));
        object.annotations_mut().extend(digest.map(|digest| (AUDITED.into(), digest.clone())));
        object.metadata.resource_version = stored.resource_version();
        api::apply_unseen(&reports, NAME, &Whole { object, report }).await.map(Some)
    }
}

/// A namespace's report, in the API that has it, or else the API for a new one. So a second API brings no second report.
async fn find(
    cluster: &Discovery,
    namespace: Option<&str>,
) -> Result<Option<(ApiResource, Option<DynamicObject>)>, Error> {
    let mut served = api::briefly(report_apis::served(cluster)).await?;
    served.retain(|it| it.is_namespaced == namespace.is_some());
    for it in &served {
        if let Some(stored) = api::briefly(api_of(cluster, &it.resource, namespace).get_opt(NAME)).await? {
            return Ok(Some((it.resource.clone(), Some(stored))));
        }
    }
    Ok(served.into_iter().next().map(|preferred| (preferred.resource, None)))
}

/// It is empty if there is none.
pub async fn read(cluster: &Discovery, namespace: Option<&str>) -> Result<Report, Error> {
    Ok(find(cluster, namespace).await?.and_then(|(_, stored)| stored).as_ref().map(content_of).unwrap_or_default())
}

fn content_of(stored: &DynamicObject) -> Report {
    Report::deserialize(&stored.data).unwrap_or_default()
}

fn api_of(cluster: &Discovery, resource: &ApiResource, namespace: Option<&str>) -> Api<DynamicObject> {
    match namespace {
        Some(namespace) => Api::namespaced_with(cluster.client.clone(), namespace, resource),
        None => Api::all_with(cluster.client.clone(), resource),
    }
}
