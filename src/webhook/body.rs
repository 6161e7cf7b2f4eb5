//! Reads a request's body within the limits on size, time and bytes in flight.
//!
//! Small and large reviews draw on separate budgets, so that large ones cannot starve the small.

use std::time::Duration;

use http_body_util::BodyExt;
use hyper::body::{Body as _, Bytes, Incoming};
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::{Instant, timeout, timeout_at};

use super::limits::{
    LARGE_BYTES_IN_FLIGHT, LARGE_REVIEWS_IN_FLIGHT, MAX_BODY_BYTES, SMALL_BODY_BYTES, SMALL_BYTES_IN_FLIGHT,
};

/// A caller that is still sending would see a reset in place of the refusal.
const DISCARD_TIMEOUT: Duration = Duration::from_secs(1);
/// The uid comes first in a review.
const HEAD_BYTES: usize = 4096;

pub struct Budget {
    small_bytes: Semaphore,
    large_bytes: Semaphore,
    large_reviews: Semaphore,
}

/// A body, which counts against the budget until this is dropped.
#[derive(Default)]
pub struct Body<'a> {
    pub bytes: Vec<u8>,
    small: Option<SemaphorePermit<'a>>,
    large: Option<[SemaphorePermit<'a>; 2]>,
}

pub enum Refusal {
    /// With the start of the body.
    TooLarge(Vec<u8>),
    Busy,
    TooSlow,
    Broken,
}

impl Body<'_> {
    pub fn is_large(&self) -> bool {
        self.large.is_some()
    }
}

impl Budget {
    pub fn new() -> Self {
        Self {
            small_bytes: Semaphore::new(SMALL_BYTES_IN_FLIGHT),
            large_bytes: Semaphore::new(LARGE_BYTES_IN_FLIGHT),
            large_reviews: Semaphore::new(LARGE_REVIEWS_IN_FLIGHT),
        }
    }

    /// Half of `patience` may go to waiting for a turn, and all of it to the body's arrival.
    pub async fn read(&self, mut incoming: Incoming, patience: Duration) -> Result<Body<'_>, Refusal> {
        let started = Instant::now();
        let read = timeout_at(started + patience, self.collect(&mut incoming, started + patience / 2)).await;
        if let Ok(Err(Refusal::TooLarge(_) | Refusal::Busy)) = read {
            let _ = timeout(DISCARD_TIMEOUT, async { while let Ok(Some(_)) = next(&mut incoming).await {} }).await;
        }
        read.unwrap_or(Err(Refusal::TooSlow))
    }

    async fn collect(&self, incoming: &mut Incoming, wait_until: Instant) -> Result<Body<'_>, Refusal> {
        let declared = incoming.size_hint().exact().map(|length| usize::try_from(length).unwrap_or(usize::MAX));
        let mut body = Body::default();
        while let Some(chunk) = next(incoming).await? {
            let received = body.bytes.len() + chunk.len();
            let length = declared.unwrap_or(received);
            if length > MAX_BODY_BYTES {
                return Err(Refusal::TooLarge(body.bytes.iter().chain(&chunk).copied().take(HEAD_BYTES).collect()));
            } else if length <= SMALL_BODY_BYTES {
                // Charged as it arrives, so that a promise of bytes holds nothing.
                let more = self.small_bytes.try_acquire_many(permits(chunk.len())).map_err(|_| Refusal::Busy)?;
                match &mut body.small {
                    Some(held) => held.merge(more),
                    None => body.small = Some(more),
                }
            } else if !body.is_large() {
                // Reserved whole: bodies that each hold a part could wait for one another for ever.
                body.large = Some(self.reserve(declared.unwrap_or(MAX_BODY_BYTES), wait_until).await?);
                body.bytes.reserve_exact(length - body.bytes.len());
            }
            body.bytes.extend_from_slice(&chunk);
        }
        Ok(body)
    }

    async fn reserve(&self, bytes: usize, until: Instant) -> Result<[SemaphorePermit<'_>; 2], Refusal> {
        let place = self.large_reviews.try_acquire().map_err(|_| Refusal::Busy)?;
        let turn = timeout_at(until, self.large_bytes.acquire_many(permits(bytes))).await;
        Ok([place, turn.ok().and_then(Result::ok).ok_or(Refusal::Busy)?])
    }
}

fn permits(bytes: usize) -> u32 {
    u32::try_from(bytes).unwrap_or(u32::MAX)
}

async fn next(incoming: &mut Incoming) -> Result<Option<Bytes>, Refusal> {
    let frame = incoming.frame().await.transpose().map_err(|_| Refusal::Broken)?;
    Ok(frame.map(|frame| frame.into_data().unwrap_or_default()))
}
