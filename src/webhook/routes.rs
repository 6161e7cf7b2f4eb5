//! The routes of the two ports.

use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use tokio::time::Instant;

use super::AppState;
use super::admission::{Admission, Route};
use super::body::{Refusal, ReviewBody};
use super::limits::MAX_BODY_BYTES;

pub fn reviews(state: Arc<AppState>) -> Router {
    Router::new()
        .route("/validate", post(|state, body| review(Route::Validate, state, body)))
        .route("/mutate", post(|state, body| review(Route::Mutate, state, body)))
        .fallback((StatusCode::NOT_FOUND, "the routes are /validate and /mutate\n"))
        .with_state(state)
}

pub fn admin(state: Arc<AppState>) -> Router {
    Router::new()
        .route("/healthz", get("ok\n"))
        .route("/readyz", get(readiness))
        .route("/metrics", get(metrics))
        .fallback((StatusCode::NOT_FOUND, "the routes are /healthz, /readyz and /metrics\n"))
        .with_state(state)
}

async fn review(route: Route, State(state): State<Arc<AppState>>, body: Result<ReviewBody, Refusal>) -> Response {
    let (admission, started) = (Admission { state: &state, route }, Instant::now());
    let answer = match body {
        Ok(body) => admission
            .judge(body)
            .await
            .map_err(|cause| (StatusCode::BAD_REQUEST, format!("not an AdmissionReview: {cause}\n")).into_response()),
        Err(Refusal::TooLarge(head)) => {
            let cause = format!("it is larger than {} MiB", MAX_BODY_BYTES >> 20);
            admission.unreadable(&head, cause).map_err(|_| Refusal::TooLarge(head).into_response())
        }
        Err(refusal) => return refusal.into_response(),
    };
    let outcome = answer.as_ref().map_or("malformed", |response| response.outcome());
    state.metrics.count_review(route.as_ref(), outcome, started.elapsed());
    answer.into_response()
}

async fn readiness(State(state): State<Arc<AppState>>) -> impl IntoResponse {
    state.unready().map_or(Ok("ok\n"), |reason| Err((StatusCode::SERVICE_UNAVAILABLE, format!("{reason}\n"))))
}

async fn metrics(State(state): State<Arc<AppState>>) -> impl IntoResponse {
    ([(CONTENT_TYPE, prometheus::TEXT_FORMAT)], state.metrics.render(state.unready().is_none()))
}
