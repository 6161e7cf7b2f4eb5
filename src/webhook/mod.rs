//! The server: reviews come in over TLS, and probes and metrics go out on a second port.

mod admission;
mod audit;
mod body;
mod budget;
mod certificates;
mod connections;
mod limits;
mod listener;
mod log;
mod metrics;
mod periodic_audit;
mod prescan;
mod reconcile;
mod reload;
mod request;
mod response;
mod routes;
mod state;
mod status;
#[cfg(test)]
mod tests;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use kube::Client;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::watch;

pub use self::certificates::{Certificates, Source};
use self::listener::Port;
pub use self::log::Log;
pub use self::reload::PolicySources;
use self::state::AppState;
use crate::cluster::{Leadership, Registrar};
use crate::judge::Engine;
use crate::placement::Placer;
use crate::records::Records;

pub struct Server {
    pub listen: SocketAddr,
    pub admin_listen: SocketAddr,
    pub engine: Engine,
    pub policies: PolicySources,
    pub certificates: Certificates,
    pub registrar: Option<Registrar>,
    /// For a server that registers itself or places pods.
    pub leadership: Option<Leadership>,
    /// A client of its own, so that a burst of pods delays no lookup.
    pub placing: Option<Client>,
    /// Likewise, for Events and reports.
    pub recording: Option<Client>,
    /// For lookups.
    pub cluster: Option<Client>,
    /// How long after SIGTERM callers may still be sent here.
    pub shutdown_delay: Duration,
    pub reports_status: bool,
    pub records_decisions: bool,
    pub audit_interval: Option<Duration>,
}

impl Server {
    /// Serves until SIGTERM or SIGINT, then finishes the reviews in flight.
    pub async fn run(mut self, log: &Log) -> anyhow::Result<()> {
        let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
        reload::log_conflicts(&self.engine.settings);
        let mut state = AppState::new(self.engine, self.cluster)?;
        let records = self.recording.map(|client| Records::start(client, &state.metrics.records));
        state.records = records.clone().filter(|_| self.records_decisions);
        if let (Some(client), Some(leadership), Some(records)) = (self.placing, &self.leadership, &records) {
            state.placer = Some(Placer::start(client, leadership, records.clone(), state.metrics.placement.clone()));
        }
        let state = Arc::new(state);
        self.certificates.refresh().await?;
        self.certificates.promote(&state, self.registrar.as_ref())?;

        let (reviews, admin) = (listener::bind(self.listen).await?, listener::bind(self.admin_listen).await?);
        tracing::info!(
            listen = %reviews.local_addr()?,
            admin_listen = %admin.local_addr()?,
            cluster = state.cluster.is_some(),
            "serving",
        );
        let ((loaded, in_force), (registered, registration)) = (watch::channel(None), watch::channel(None));
        if self.reports_status {
            tokio::spawn(status::run(state.clone(), in_force, self.registrar.is_some().then_some(registration)));
        }
        if let Some((interval, records)) = self.audit_interval.zip(records.clone()) {
            tokio::spawn(periodic_audit::run(state.clone(), records, interval, self.leadership.is_some()));
        }
        tokio::spawn(reload::run(state.clone(), self.policies, loaded));
        tokio::spawn(log.report_dropped_lines(state.metrics.dropped_log_lines.clone()));
        tokio::spawn(listener::serve(admin, Port::Admin, state.clone(), std::future::pending()));
        let Self { certificates, registrar, leadership, .. } = self;
        let reconcile = tokio::spawn(reconcile::run(
            state.clone(),
            reconcile::Upkeep { certificates, registrar, leadership, registered },
        ));

        let stop = async {
            let delay = tokio::select! {
                _ = terminate.recv() => self.shutdown_delay,
                _ = interrupt.recv() => Duration::ZERO,
            };
            state.is_stopping.send_replace(true);
            tracing::info!(delay_seconds = delay.as_secs(), "stopping");
            tokio::select! {
                () = tokio::time::sleep(delay) => {}
                _ = interrupt.recv() => {}
            }
        };
        listener::serve(reviews, Port::Reviews, state.clone(), stop).await;
        reconcile.await?;
        if let Some(records) = records {
            records.flush().await;
        }
        Ok(())
    }
}
