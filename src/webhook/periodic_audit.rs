//! Looks for faults that no review could stop, such as those of two writes that raced.

use std::sync::Arc;
use std::time::Duration;

use anyhow::ensure;
use k8s_openapi::jiff::Timestamp;
use kube::runtime::events::{Event, EventType, Recorder, Reporter};
use tokio::time::{Instant, sleep, timeout};

use super::AppState;
use crate::cluster::standing_faults::{self, Faulty};
use crate::cluster::{Discovery, LogOnce};
use crate::facts::Failure;
use crate::guards::AskedBy;
use crate::text::some_of;

const POLL: Duration = Duration::from_secs(1);
/// In one audit. The metric counts every fault.
const MAX_EVENTS: usize = 200;
const EVENTS_TIMEOUT: Duration = Duration::from_secs(60);
/// The API server's limit on an Event's note.
const MAX_NOTE_BYTES: usize = 1024;

/// Replicas that do not register have no leader, so each of them audits.
pub async fn run(state: Arc<AppState>, interval: Duration, has_leader: bool) {
    let Some(cluster) = &state.cluster else { return };
    let reporter = Reporter { controller: "skewgate".into(), instance: std::env::var("HOSTNAME").ok() };
    let mut auditor = Auditor {
        state: &state,
        cluster,
        recorder: Recorder::new(cluster.client.clone(), reporter),
        logs: Default::default(),
    };
    let mut due = Instant::now();
    loop {
        sleep(POLL).await;
        if state.unready().is_some() || (has_leader && state.metrics.leader.get() == 0) {
            state.metrics.set_standing_faults([]);
            state.metrics.audit_failing.set(0);
            due = Instant::now();
        } else if Instant::now() >= due {
            auditor.audit().await;
            due = Instant::now() + interval;
        }
    }
}

struct Auditor<'a> {
    state: &'a AppState,
    cluster: &'a Discovery,
    recorder: Recorder,
    logs: Logs,
}

#[derive(Default)]
struct Logs {
    unread: LogOnce,
    events: LogOnce,
}

impl Auditor<'_> {
    async fn audit(&mut self) {
        let AppState { engine, metrics, .. } = self.state;
        let (engine, mut found, mut unread, mut has_failed) = (engine.load_full(), Vec::new(), Vec::new(), false);
        for watch in standing_faults::watches(&engine) {
            match standing_faults::find(&engine, self.cluster, watch).await {
                Ok(faulty) => found.extend(faulty),
                Err(failure) => {
                    // A policy's rules need no permission at admission, so it is no fault to have none.
                    has_failed |= !(watch.asked_by == AskedBy::Policy && matches!(failure, Failure::Forbidden { .. }));
                    unread.push(failure.to_string());
                }
            }
        }
        metrics.set_standing_faults(found.iter().flat_map(|faulty| &faulty.faults));
        metrics.audit_failing.set(has_failed.into());
        metrics.audited.set(Timestamp::now().as_second());
        self.logs.unread.report("the audit left out some resources", all_read(unread));
        let published = timeout(EVENTS_TIMEOUT, self.publish(&found)).await.unwrap_or_else(|late| Err(late.into()));
        self.logs.events.report("cannot write Events", published);
    }

    /// One that fails, as in a namespace that is being deleted, does not stop the others.
    async fn publish(&self, found: &[Faulty]) -> anyhow::Result<()> {
        let mut outcome = Ok(());
        for Faulty { object, faults } in found.iter().take(MAX_EVENTS) {
            let mut note = some_of(faults.iter().map(ToString::to_string), "; ");
            note.truncate(note.floor_char_boundary(MAX_NOTE_BYTES));
            let event = Event {
                type_: EventType::Warning,
                reason: "StandingFault".into(),
                action: "Audit".into(),
                note: Some(note),
                secondary: None,
            };
            outcome = outcome.and(self.recorder.publish(&event, object).await);
        }
        Ok(outcome?)
    }
}

fn all_read(unread: Vec<String>) -> anyhow::Result<()> {
    ensure!(unread.is_empty(), some_of(unread.into_iter(), "; "));
    Ok(())
}
