//! How fast records are written, and how that went.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use prometheus::{IntCounter, IntCounterVec, Opts, Registry};
use tokio::time::{Instant, sleep};

use crate::cluster::LogOnce;
use crate::cluster::api::Error;
use crate::metrics::register;

/// A replica that stops is so many times quicker.
const HURRY: u32 = 10;
/// An API server that has just come back may not know its roles and its CRDs yet.
const RECOVERY: Duration = Duration::from_secs(30);

pub struct Metrics {
    pub(super) events: Counters,
    pub(super) reports: Counters,
}

#[derive(Clone)]
pub(super) struct Counters {
    written: IntCounter,
    failed: IntCounter,
    dropped: IntCounter,
}

impl Metrics {
    pub fn new(registry: &Registry) -> prometheus::Result<Self> {
        let records =
            Opts::new("records_total", "Writes of Events and reports, and notices that there was no room for.");
        let records = register(registry, IntCounterVec::new(records, &["kind", "outcome"]))?;
        let [events, reports] = ["event", "report"].map(|kind| {
            let [written, failed, dropped] =
                ["written", "failed", "dropped"].map(|it| records.with_label_values(&[kind, it]));
            Counters { written, failed, dropped }
        });
        Ok(Self { events, reports })
    }
}

pub(super) struct Pace {
    /// For the log.
    what: &'static str,
    pause: Duration,
    counters: Counters,
    failure: Mutex<LogOnce>,
    /// When a write last failed for a cause that may pass.
    outage: Mutex<Option<Instant>>,
    is_hurried: AtomicBool,
    is_writing: AtomicBool,
}

impl Pace {
    pub fn new(what: &'static str, pause: Duration, counters: &Counters) -> Self {
        let (failure, outage, is_hurried, is_writing) = Default::default();
        Self { what, pause, counters: counters.clone(), failure, outage, is_hurried, is_writing }
    }

    /// Calls `write` for ever, with a pause after each call.
    pub async fn repeat<F: Future<Output = ()>>(&self, write: impl Fn() -> F) {
        loop {
            self.is_writing.store(true, Ordering::SeqCst);
            write().await;
            self.is_writing.store(false, Ordering::SeqCst);
            sleep(if self.is_hurried.load(Ordering::Relaxed) { self.pause / HURRY } else { self.pause }).await;
        }
    }

    pub fn hurry(&self) {
        self.is_hurried.store(true, Ordering::Relaxed);
    }

    pub fn is_writing(&self) -> bool {
        self.is_writing.load(Ordering::SeqCst)
    }

    pub fn count_dropped(&self) {
        self.counters.dropped.inc();
    }

    /// Counts and logs how a write went. True if it is worth another try.
    pub fn note(&self, written: Result<(), Error>) -> bool {
        match &written {
            Ok(()) => self.counters.written.inc(),
            Err(Error::Conflict) => return true,
            // Its namespace is gone, or going.
            Err(Error::NoObject) => return false,
            Err(_) => self.counters.failed.inc(),
        }
        self.failure.lock().report(self.what, written.as_ref());
        if written.as_ref().is_err_and(|error| !error.is_refusal()) {
            *self.outage.lock() = Some(Instant::now());
        }
        written.is_err() && self.is_recovering()
    }

    /// Whether a refusal, or a missing API, may be no more than the end of an outage.
    pub fn is_recovering(&self) -> bool {
        self.outage.lock().is_some_and(|last| last.elapsed() < RECOVERY)
    }
}
