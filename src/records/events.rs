//! Writes notices as Events.
//!
//! kube's `Recorder` is not used. It folds Events whose notes differ, and so would file one user's write under
//! another's name.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use k8s_openapi::api::events::v1::{Event, EventSeries};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::MicroTime;
use k8s_openapi::jiff::{SignedDuration, Timestamp};
use kube::api::ObjectMeta;
use kube::{Api, Client};
use parking_lot::Mutex;

use super::Notice;
use super::backlog::{Backlog, Tally};
use super::pace::{Metrics, Pace};
use crate::cluster::api;
use crate::cluster::lease::pod_name;
use crate::cluster::registration::NAME;
use crate::source::fingerprint;
use crate::text::cut;

/// The annotations of a decision's Event.
pub const USER: &str = "skewgate.dev/user";
pub const ENTRY: &str = "skewgate.dev/override";

const PAUSE: Duration = Duration::from_millis(334);
/// A notice that comes again within this time adds to the count of its Event.
const SERIES_LASTS: SignedDuration = SignedDuration::from_mins(10);
const MAX_INSTANCE_BYTES: usize = 128;

pub struct Events {
    client: Client,
    instance: String,
    backlog: Mutex<Backlog>,
    written: Mutex<HashMap<Arc<Notice>, Series>>,
    pub pace: Pace,
}

/// One Event.
#[derive(Clone, Copy)]
struct Series {
    first: Timestamp,
    tally: Tally,
}

impl Events {
    pub fn new(client: Client, metrics: &Metrics) -> Self {
        let instance = cut(pod_name(), MAX_INSTANCE_BYTES);
        let (backlog, written) = Default::default();
        Self { client, instance, backlog, written, pace: Pace::new("cannot write an Event", PAUSE, &metrics.events) }
    }

    pub fn add(&self, notice: Arc<Notice>) {
        self.put(notice, Tally::once());
    }

    fn put(&self, notice: Arc<Notice>, tally: Tally) {
        if !self.backlog.lock().add((notice, tally)) {
            self.pace.count_dropped();
        }
    }

    pub fn is_idle(&self) -> bool {
        self.backlog.lock().is_empty() && !self.pace.is_writing()
    }

    pub async fn keep_writing(&self) {
        self.pace.repeat(|| self.write_next()).await;
    }

    async fn write_next(&self) {
        let Some((notice, tally)) = self.backlog.lock().take_one() else { return };
        let series = self.series_of(&notice, tally);
        // The API server keeps those of objects with no namespace there.
        let events = Api::namespaced(self.client.clone(), notice.subject.namespace.as_deref().unwrap_or("default"));
        let written = api::apply(&events, &self.event(&notice, series), api::BRIEFLY).await;
        if written.is_ok() {
            self.written.lock().insert(notice.clone(), series);
        }
        if self.pace.note(written.map(drop)) {
            self.put(notice, tally);
        }
    }

    fn series_of(&self, notice: &Notice, tally: Tally) -> Series {
        let (mut written, now) = (self.written.lock(), Timestamp::now());
        written.retain(|_, series| now.duration_since(series.tally.last) < SERIES_LASTS);
        let continued = written.get(notice).map(|series| Series { tally: series.tally.plus(tally), ..*series });
        continued.unwrap_or(Series { first: tally.last, tally })
    }

    /// Its name does not hold the object's, which may be too long for that, or not of the same form.
    fn event(&self, notice: &Notice, Series { first, tally }: Series) -> Event {
        let name = format!("{NAME}.{:x}.{:x}", first.as_nanosecond(), fingerprint(notice));
        let annotations = notice.decision.as_ref().map(|decision| {
            let entry = decision.entry.clone().map(|entry| (ENTRY.to_owned(), entry));
            [(USER.to_owned(), decision.user.clone())].into_iter().chain(entry).collect()
        });
        let count = tally.count.try_into().unwrap_or(i32::MAX);
        Event {
            metadata: ObjectMeta { annotations, ..api::named(&name) },
            regarding: Some(notice.subject.reference()),
            type_: Some(if notice.is_warning { "Warning" } else { "Normal" }.into()),
            action: Some(notice.action.into()),
            reason: Some(notice.reason.to_string()),
            note: Some(notice.note.clone()),
            event_time: Some(MicroTime(first)),
            series: (count > 1).then_some(EventSeries { count, last_observed_time: MicroTime(tally.last) }),
            reporting_controller: Some(NAME.into()),
            reporting_instance: Some(self.instance.clone()),
            ..Event::default()
        }
    }
}
