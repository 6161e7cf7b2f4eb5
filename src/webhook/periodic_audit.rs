//! Looks for faults that no review could stop, such as those of two writes that raced, and for overrides that stand.

use std::sync::Arc;
use std::time::Duration;

use k8s_openapi::jiff::Timestamp;
use parking_lot::Mutex;
use tokio::time::{Instant, sleep};

use super::AppState;
use crate::cluster::{Discovery, LogOnce, standing_faults};
use crate::finding::Finding;
use crate::object::Object;
use crate::records::Records;
use crate::records::standing::Standing;
use crate::text::some_of;

const POLL: Duration = Duration::from_secs(1);
/// In one audit. The metric counts every fault.
const MAX_EVENTS: usize = 200;

/// Replicas that do not register have no leader, so each of them audits.
pub async fn run(state: Arc<AppState>, records: Arc<Records>, interval: Duration, has_leader: bool) {
    let Some(cluster) = &state.cluster else { return };
    let (mut failure, mut due) = (LogOnce::default(), Instant::now());
    loop {
        sleep(POLL).await;
        if state.unready().is_some() || (has_leader && state.metrics.leader.get() == 0) {
            state.metrics.set_standing_faults([]);
            state.metrics.audit_failing.set(0);
            due = Instant::now();
        } else if Instant::now() >= due {
            failure.report("the audit left out some resources", audit(&state, cluster, &records).await);
            due = Instant::now() + interval;
        }
    }
}

/// An error names what could not be read.
async fn audit(state: &AppState, cluster: &Discovery, records: &Records) -> Result<(), String> {
    let (engine, standing) = (state.engine.load_full(), Mutex::new(Standing::default()));
    let (mut faults, mut notices, mut unread) = (Vec::new(), Vec::new(), Vec::new());
    for watch in standing_faults::watches(&engine) {
        let on_listed = |object: &Object| standing.lock().add_overrides(object);
        let on_faults = |object: &Object, found: Vec<Finding>| {
            let notice = standing.lock().add_faults(object, &found);
            notices.extend((notices.len() < MAX_EVENTS).then_some(notice));
            faults.extend(found);
        };
        if let Err(failure) = standing_faults::find(&engine, cluster, watch, on_listed, on_faults).await {
            standing.lock().add_unread(&watch.resource, &failure);
            unread.push(failure);
        }
    }
    state.metrics.set_standing_faults(&faults);
    state.metrics.audit_failing.set((!unread.is_empty()).into());
    state.metrics.audited.set(Timestamp::now().as_second());

    notices.into_iter().for_each(|notice| records.tell(notice));
    let mut standing = standing.into_inner();
    standing.add_exceptions(&engine.settings);
    records.replace_standing(standing).await;
    if unread.is_empty() { Ok(()) } else { Err(some_of(unread, "; ")) }
}
