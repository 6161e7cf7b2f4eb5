//! The admission door: reviews come in over TLS, and probes and metrics go out on a second port.

mod admin;
mod admission;
pub mod dev_certs;
mod listener;
mod metrics;
mod request;
mod response;
pub mod tls;

use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::Context;
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};

use self::metrics::Metrics;
use crate::engine::Engine;

pub struct Settings {
    pub listen: SocketAddr,
    pub admin_listen: SocketAddr,
    pub tls: rustls::ServerConfig,
    pub engine: Engine,
    pub cluster: Option<kube::Client>,
}

/// What every request shares.
struct Gate {
    engine: Engine,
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

    let gate = Arc::new(Gate { engine: settings.engine, cluster: settings.cluster, metrics: Metrics::new() });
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
