//! Bounds the open connections. At the limit the one that has been quiet longest makes room, so
//! that whoever hoards connections cannot keep the API server out.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};
use std::time::Duration;

use tokio::sync::Notify;
use tokio::time::{Instant, sleep_until};

use super::limits::IDLE_TIMEOUT;

#[derive(Default)]
pub struct Connections(Vec<Weak<Connection>>);

pub struct Connection {
    opened: Instant,
    /// From then to its last request.
    used_after_micros: AtomicU64,
    evicted: Notify,
}

impl Connections {
    pub fn open(&mut self) -> Arc<Connection> {
        let connection =
            Arc::new(Connection { opened: Instant::now(), used_after_micros: 0.into(), evicted: Notify::new() });
        self.0.push(Arc::downgrade(&connection));
        connection
    }

    pub fn count(&mut self) -> usize {
        self.0.retain(|connection| connection.strong_count() > 0);
        self.0.len()
    }

    pub fn evict_quietest(&mut self) {
        let open = self.0.iter().enumerate().filter_map(|(index, connection)| Some((index, connection.upgrade()?)));
        if let Some((index, quietest)) = open.min_by_key(|(_, connection)| connection.last_used()) {
            quietest.evicted.notify_one();
            self.0.swap_remove(index);
        }
    }
}

impl Connection {
    pub fn touch(&self) {
        let micros = u64::try_from(self.opened.elapsed().as_micros()).unwrap_or_default();
        self.used_after_micros.store(micros, Ordering::Relaxed);
    }

    fn last_used(&self) -> Instant {
        self.opened + Duration::from_micros(self.used_after_micros.load(Ordering::Relaxed))
    }

    /// Ends when the connection is evicted, or has had no request for too long.
    pub async fn expired(&self) {
        while self.last_used().elapsed() < IDLE_TIMEOUT {
            tokio::select! {
                () = self.evicted.notified() => return,
                () = sleep_until(self.last_used() + IDLE_TIMEOUT) => {}
            }
        }
    }
}
