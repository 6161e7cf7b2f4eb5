//! `/validate` and `/mutate`: from a request's body to a verdict.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{StatusCode, Uri};
use axum::response::IntoResponse;
use axum::routing::post;
use json_patch::Patch;
use tokio::time::Instant;

use super::Gate;
use super::request::{Malformed, Request};
use super::response::Response;
use crate::cluster::Lookup;
use crate::guards::deployments::{Mutation, Stamping};
use crate::model::text::brief;
use crate::model::{Answer, Change, Code, Facts, Finding, Query, Severity, Waiver};

/// The API server takes objects up to 3 MiB, escapes a byte to as many as six, and sends old and new.
const MAX_BODY_BYTES: usize = 40 << 20;
/// Work on a larger body must not hold up the small reviews that share its thread.
const LARGE_BODY_BYTES: usize = 256 << 10;
/// The API server's default and its maximum.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Clone, Copy)]
enum Route {
    Validate,
    Mutate,
}

impl Route {
    fn name(self) -> &'static str {
        match self {
            Self::Validate => "validate",
            Self::Mutate => "mutate",
        }
    }
}

pub fn router(gate: Arc<Gate>) -> Router {
    let handler =
        |route| post(move |State(gate): State<Arc<Gate>>, uri: Uri, body: Bytes| review(gate, route, uri, body));
    Router::new()
        .route("/validate", handler(Route::Validate))
        .route("/mutate", handler(Route::Mutate))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .with_state(gate)
}

async fn review(gate: Arc<Gate>, route: Route, uri: Uri, body: Bytes) -> axum::response::Response {
    let review = Review { gate: &gate, uri, started: Instant::now(), is_large: body.len() > LARGE_BODY_BYTES };
    let parsed = review.compute(move || Request::parse(&body));
    let (uid, findings, patch) = match &parsed {
        Ok(request) => {
            let (findings, patch) = review.decide(route, request).await;
            (&request.uid, findings, patch)
        }
        Err(Malformed { uid: Some(uid), cause }) => (uid, vec![unreadable(route, cause)], Patch::default()),
        Err(Malformed { uid: None, cause }) => {
            gate.metrics.count_review(route.name(), "malformed", review.started.elapsed());
            return (StatusCode::BAD_REQUEST, format!("not an AdmissionReview: {cause}\n")).into_response();
        }
    };
    let response = Response::new(uid, &findings).with_patch(&patch);
    gate.metrics.count_findings(&findings);
    gate.metrics.count_review(route.name(), response.outcome(), review.started.elapsed());
    response.into_response()
}

/// What cannot be read is not validated in silence, and mutation never denies.
fn unreadable(route: Route, cause: &str) -> Finding {
    let severity = match route {
        Route::Validate => Severity::Error,
        Route::Mutate => Severity::Warning,
    };
    Finding::new(severity, Code::ReviewUnreadable, Some("request".into()), format!("cannot be read: {cause}"))
}

struct Review<'a> {
    gate: &'a Gate,
    uri: Uri,
    started: Instant,
    is_large: bool,
}

impl Review<'_> {
    fn compute<T>(&self, work: impl FnOnce() -> T) -> T {
        if self.is_large { tokio::task::block_in_place(work) } else { work() }
    }

    async fn decide(&self, route: Route, request: &Request) -> (Vec<Finding>, Patch) {
        let Some(change) = request.change() else { return Default::default() };
        match route {
            Route::Validate => {
                let findings = self.validate(&change).await;
                log(request, &change, &findings);
                (findings, Patch::default())
            }
            Route::Mutate => {
                let Mutation { patch, findings } =
                    self.compute(|| self.gate.engine.load().mutate(&change, Stamping::On));
                (findings, patch)
            }
        }
    }

    async fn validate(&self, change: &Change<'_>) -> Vec<Finding> {
        // One engine for all rounds, even if the policies change between lookups.
        let (engine, mut facts) = (self.gate.engine.load_full(), Facts::default());
        loop {
            match self.compute(|| engine.validate(change, &facts)) {
                Ok(verdict) => return verdict.findings,
                Err(query) => {
                    // Boxed, so that the many reviews that make no lookup do not carry its large future.
                    let answer = Box::pin(self.look_up(&query, change)).await;
                    facts.insert(*query, answer);
                }
            }
        }
    }

    async fn look_up(&self, query: &Query, change: &Change<'_>) -> Answer {
        let Some(client) = &self.gate.cluster else {
            return Answer::nowhere("there is no cluster in which to look for related objects");
        };
        self.gate.metrics.count_lookup();
        // The last quarter is left for the answer to get back.
        let deadline = self.started + timeout_of(&self.uri) * 3 / 4;
        Lookup { client, preferred_version: change.object.version(), deadline }.answer(query).await
    }
}

/// The API server sends `?timeout=10s`.
fn timeout_of(uri: &Uri) -> Duration {
    let value = uri.query().unwrap_or_default().split('&').find_map(|pair| pair.strip_prefix("timeout="));
    let parse = |value: &str| match value.strip_suffix("ms") {
        Some(millis) => millis.parse().ok().map(Duration::from_millis),
        None => Duration::try_from_secs_f64(value.strip_suffix('s')?.parse().ok()?).ok(),
    };
    value.and_then(parse).unwrap_or(DEFAULT_TIMEOUT).min(MAX_TIMEOUT)
}

/// One line for a denial, and one for each way in which a denial was waived. They name the object and never show it.
fn log(request: &Request, change: &Change<'_>, findings: &[Finding]) {
    let waived = [("overridden", Waiver::Override), ("excepted", Waiver::Exception), ("would deny", Waiver::Mode)];
    for (message, waiver) in
        [("denied", None)].into_iter().chain(waived.map(|(message, waiver)| (message, Some(waiver))))
    {
        let mut picked =
            findings.iter().filter(|finding| finding.waiver == waiver && (waiver.is_some() || finding.is_error()));
        if let Some(first) = picked.next() {
            tracing::info!(
                uid = brief(&request.uid),
                user = brief(request.username()),
                object = %change.object,
                namespace = change.object.namespace().map(brief),
                dry_run = change.is_dry_run(),
                code = first.code.as_str(),
                finding = %first,
                others = picked.count(),
                "{message}",
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_callers_timeout() {
        for (query, millis) in [
            ("timeout=3s", 3000),
            ("a=b&timeout=1.5s", 1500),
            ("timeout=250ms", 250),
            ("timeout=-1s", 10_000),
            ("timeout=1e9s", 30_000),
            ("", 10_000),
        ] {
            let uri = format!("/validate?{query}").parse().unwrap();
            assert_eq!(timeout_of(&uri), Duration::from_millis(millis), "{query}");
        }
    }
}
