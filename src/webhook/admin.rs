//! Probes and metrics, over plain HTTP.

use http::{Method, Request, StatusCode};

use super::Gate;
use super::reply::{Reply, plain, reply};

pub fn answer<B>(gate: &Gate, request: &Request<B>) -> Reply {
    if ![Method::GET, Method::HEAD].contains(request.method()) {
        return plain(StatusCode::METHOD_NOT_ALLOWED, "use GET");
    }
    match (request.uri().path(), gate.unready()) {
        ("/healthz", _) | ("/readyz", None) => plain(StatusCode::OK, "ok"),
        ("/readyz", Some(reason)) => plain(StatusCode::SERVICE_UNAVAILABLE, reason),
        ("/metrics", unready) => {
            reply(StatusCode::OK, prometheus::TEXT_FORMAT, gate.metrics.render(unready.is_none()).into_bytes())
        }
        _ => plain(StatusCode::NOT_FOUND, "the routes are /healthz, /readyz and /metrics"),
    }
}
