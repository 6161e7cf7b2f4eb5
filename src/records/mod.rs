//! What skewgate leaves in the cluster, so that it outlives the pod: Events, and a report for each namespace.
//!
//! No policy can guard a Secret, so neither holds any of its data.
//!
//! Whoever has something to say only puts it into a backlog. Two tasks write those out, each at a fixed pace.

mod backlog;
pub mod decision;
mod events;
mod notice;
pub mod overrides;
mod pace;
mod report;
mod reports;
pub mod setters;
pub mod standing;

use std::sync::Arc;
use std::time::Duration;

use kube::Client;
use tokio::time::{Instant, sleep};

use self::events::Events;
pub use self::notice::{Notice, Subject};
pub use self::pace::Metrics;
use self::reports::Reports;
use self::standing::Standing;

/// How long a replica that stops goes on writing.
const LAST_WRITES: Duration = Duration::from_secs(3);

pub struct Records {
    events: Events,
    reports: Reports,
}

impl Records {
    pub fn start(client: Client, metrics: &Metrics) -> Arc<Self> {
        let records = Self { events: Events::new(client.clone(), metrics), reports: Reports::new(client, metrics) };
        let records = Arc::new(records);
        let own = records.clone();
        tokio::spawn(async move { tokio::join!(own.events.keep_writing(), own.reports.keep_writing()) });
        records
    }

    /// It never waits. A decision goes into its namespace's report too.
    pub fn tell(&self, notice: Notice) {
        let notice = Arc::new(notice);
        if notice.decision.is_some() {
            self.reports.add(notice.clone());
        }
        self.events.add(notice);
    }

    /// Takes the place of what the last audit found.
    pub async fn replace_standing(&self, standing: Standing) {
        self.reports.replace_standing(standing).await;
    }

    /// Writes what is waiting, as far as there is time.
    pub async fn flush(&self) {
        self.events.pace.hurry();
        self.reports.pace.hurry();
        let deadline = Instant::now() + LAST_WRITES;
        while !(self.events.is_idle() && self.reports.is_idle()) {
            if Instant::now() >= deadline {
                return tracing::warn!("some Events or reports were not written before the server stopped");
            }
            sleep(LAST_WRITES / 100).await;
        }
    }
}
