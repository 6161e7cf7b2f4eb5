//! The admission door: reviews come in over TLS, and probes and metrics go out on a second port.

mod admin;
mod admission;
pub mod dev_certs;
mod listener;
mod metrics;
mod reload;
mod request;
mod response;
pub mod tls;

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::Context;
use arc_swap::ArcSwap;
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};

use self::metrics::Metrics;
use crate::engine::Engine;
use crate::policy::files::PolicyFiles;

pub struct Settings {
    pub listen: SocketAddr,
    pub admin_listen: SocketAddr,
    pub tls: rustls::ServerConfig,
    pub engine: Engine,
    pub policy_files: PolicyFiles,
    pub cluster: Option<kube::Client>,
    pub reports_status: bool,
}

/// What every request shares.
struct Gate {
    engine: ArcSwap<Engine>,
    /// False until the cluster's policies have been listed once.
    has_policies: AtomicBool,
    cluster: Option<kube::Client>,
    metrics: Metrics,
}

/// Serves until SIGTERM or SIGINT, then finishes the reviews in flight.
pub async fn serve(settings: Settings) -> anyhow::Result<()> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let bind = |address| async move {
        TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"))
    };
    let (reviews, admin) = (bind(settings.listen).await?, bind(settings.admin_listen).await?);
    tracing::info!(
        listen = %reviews.local_addr()?,
        admin_listen = %admin.local_addr()?,
        cluster = settings.cluster.is_some(),
        "serving",
    );

    reload::log_conflicts(settings.engine.settings());
    let gate = Arc::new(Gate {
        engine: ArcSwap::from_pointee(settings.engine),
        has_policies: settings.cluster.is_none().into(),
        cluster: settings.cluster,
        metrics: Metrics::new(),
    });
    tokio::spawn(reload::run(gate.clone(), settings.policy_files, settings.reports_status));
    tokio::spawn(axum::serve(admin, admin::router(gate.clone())).into_future());
    let stop = async {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    };
    listener::serve_tls(reviews, settings.tls, admission::router(gate), stop).await;
    Ok(())
}
