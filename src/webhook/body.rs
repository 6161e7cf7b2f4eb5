//! Extracts a review's body within the limits on size, time and bytes in flight.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{FromRequest, Request};
use axum::http::header::RETRY_AFTER;
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use http_body_util::BodyExt;
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::{Instant, timeout, timeout_at};

use super::AppState;
use super::budget::Budget;
use super::limits::{DEFAULT_TIMEOUT, Limit, MAX_BODY_BYTES, MAX_TIMEOUT, SMALL_BODY_BYTES};

/// A caller that is still sending would see a reset in place of the refusal.
const DISCARD_TIMEOUT: Duration = Duration::from_secs(1);
/// The uid comes first in a review.
const HEAD_BYTES: usize = 4096;

/// It counts against the budget until it is dropped.
pub struct ReviewBody {
    pub bytes: Vec<u8>,
    /// The last quarter of the caller's timeout is left for the answer to get back.
    pub lookup_deadline: Instant,
    small: Option<OwnedSemaphorePermit>,
    large: Option<[OwnedSemaphorePermit; 2]>,
}

pub enum Refusal {
    /// With the start of the body.
    TooLarge(Vec<u8>),
    Busy,
    TooSlow,
    Broken,
}

impl FromRequest<Arc<AppState>> for ReviewBody {
    type Rejection = Refusal;

    /// Half of the caller's timeout may go to waiting for a turn, and all of it to the body's arrival.
    async fn from_request(request: Request, state: &Arc<AppState>) -> Result<Self, Refusal> {
        let (started, patience, mut incoming) = (Instant::now(), timeout_of(request.uri()), request.into_body());
        let mut body =
            Self { bytes: Vec::new(), lookup_deadline: started + patience * 3 / 4, small: None, large: None };
        let read =
            timeout_at(started + patience, body.collect(&mut incoming, &state.budget, started + patience / 2)).await;
        let Err(refusal) = read.unwrap_or(Err(Refusal::TooSlow)) else { return Ok(body) };
        drop(body);
        state.metrics.count_refusal(match refusal {
            Refusal::TooLarge(_) => Limit::BodySize,
            Refusal::Busy => Limit::BytesInFlight,
            Refusal::TooSlow => Limit::BodyTime,
            Refusal::Broken => return Err(refusal),
        });
        if !matches!(refusal, Refusal::TooSlow) {
            let _ = timeout(DISCARD_TIMEOUT, async { while let Ok(Some(_)) = next(&mut incoming).await {} }).await;
        }
        Err(refusal)
    }
}

impl ReviewBody {
    pub fn is_large(&self) -> bool {
        self.large.is_some()
    }

    async fn collect(&mut self, incoming: &mut Body, budget: &Budget, wait_until: Instant) -> Result<(), Refusal> {
        let declared = incoming.size_hint().exact().map(|length| usize::try_from(length).unwrap_or(usize::MAX));
        while let Some(chunk) = next(incoming).await? {
            let length = declared.unwrap_or(self.bytes.len() + chunk.len());
            if length > MAX_BODY_BYTES {
                return Err(Refusal::TooLarge(self.bytes.iter().chain(&chunk).copied().take(HEAD_BYTES).collect()));
            } else if length <= SMALL_BODY_BYTES {
                let more = budget.charge(chunk.len()).ok_or(Refusal::Busy)?;
                match &mut self.small {
                    Some(held) => held.merge(more),
                    None => self.small = Some(more),
                }
            } else if !self.is_large() {
                self.large =
                    Some(budget.reserve(declared.unwrap_or(MAX_BODY_BYTES), wait_until).await.ok_or(Refusal::Busy)?);
                self.bytes.reserve_exact(length - self.bytes.len());
            }
            self.bytes.extend_from_slice(&chunk);
        }
        Ok(())
    }
}

/// No verdict, so that the entry's failure policy decides.
impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let too_large = format!("the body is larger than {} MiB\n", MAX_BODY_BYTES >> 20);
        let (status, text) = match self {
            Self::TooLarge(_) => (StatusCode::PAYLOAD_TOO_LARGE, too_large.as_str()),
            Self::Busy => (StatusCode::TOO_MANY_REQUESTS, "skewgate has too many bytes in flight; retry\n"),
            Self::TooSlow => (StatusCode::REQUEST_TIMEOUT, "the body did not arrive within the request's timeout\n"),
            Self::Broken => (StatusCode::BAD_REQUEST, "the body is cut short\n"),
        };
        // The API server tries again first.
        let retry = matches!(self, Self::Busy).then_some([(RETRY_AFTER, "1")]);
        (status, retry, text.to_owned()).into_response()
    }
}

async fn next(incoming: &mut Body) -> Result<Option<Bytes>, Refusal> {
    let frame = incoming.frame().await.transpose().map_err(|_| Refusal::Broken)?;
    Ok(frame.map(|frame| frame.into_data().unwrap_or_default()))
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
