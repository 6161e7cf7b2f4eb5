//! Bounds the bytes of the reviews in flight.
//!
//! Small and large reviews draw on separate budgets, so that large ones cannot starve the small.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, timeout_at};

use super::limits::{LARGE_BYTES_IN_FLIGHT, LARGE_REVIEWS_IN_FLIGHT, SMALL_BYTES_IN_FLIGHT};

pub struct Budget {
    small_bytes: Arc<Semaphore>,
    large_bytes: Arc<Semaphore>,
    large_reviews: Arc<Semaphore>,
}

impl Budget {
    pub fn new() -> Self {
        Self {
            small_bytes: Semaphore::new(SMALL_BYTES_IN_FLIGHT).into(),
            large_bytes: Semaphore::new(LARGE_BYTES_IN_FLIGHT).into(),
            large_reviews: Semaphore::new(LARGE_REVIEWS_IN_FLIGHT).into(),
        }
    }

    /// A small body is charged as it arrives, so that a promise of bytes holds nothing.
    pub fn charge(&self, bytes: usize) -> Option<OwnedSemaphorePermit> {
        self.small_bytes.clone().try_acquire_many_owned(bytes.try_into().ok()?).ok()
    }

    /// A large one is reserved whole: bodies that each hold a part could wait for one another for ever.
    pub async fn reserve(&self, bytes: usize, until: Instant) -> Option<[OwnedSemaphorePermit; 2]> {
        let place = self.large_reviews.clone().try_acquire_owned().ok()?;
        let room = self.large_bytes.clone().acquire_many_owned(bytes.try_into().ok()?);
        Some([place, timeout_at(until, room).await.ok()?.ok()?])
    }
}
