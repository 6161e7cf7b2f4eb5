//! Probes and metrics, over plain HTTP.

use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use axum::routing::get;

use super::Gate;

pub fn router(gate: Arc<Gate>) -> Router {
    // This port opens only after the certificate is loaded and the review port is bound.
    let ok = || get(async || "ok\n");
    Router::new().route("/healthz", ok()).route("/readyz", ok()).route("/metrics", get(metrics)).with_state(gate)
}

async fn metrics(State(gate): State<Arc<Gate>>) -> impl IntoResponse {
    ([(CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], gate.metrics.render())
}
