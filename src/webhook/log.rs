//! JSON logs on standard error, written by a thread of their own.
//!
//! A reader that has stalled, such as a container runtime with a full disk, then costs log lines
//! and never a review.

use std::io::{self, BufWriter, Stderr, Write};
use std::time::Duration;

use prometheus::IntCounter;
use tracing_appender::non_blocking::{ErrorCounter, NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::EnvFilter;

use super::limits::WAITING_LOG_LINES;

/// kube logs the whole of an answer that it cannot parse, and every failure of a watch, which is logged once here.
const QUIETED: [&str; 2] = ["kube_client::client=error", "kube_runtime::watcher=error"];

const PAUSE: Duration = Duration::from_millis(2);

/// Pauses after each batch, so that a burst of lines wakes the writer's thread once and not for each line.
struct Unhurried(BufWriter<Stderr>);

impl Write for Unhurried {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()?;
        std::thread::sleep(PAUSE);
        Ok(())
    }
}

/// Writes what is waiting when it is dropped.
pub struct Log {
    dropped: ErrorCounter,
    _writer: WorkerGuard,
}

impl Log {
    pub fn start(filter: &str) -> anyhow::Result<Self> {
        let mut filter = EnvFilter::try_new(filter)?;
        for directive in QUIETED {
            filter = filter.add_directive(directive.parse()?);
        }
        let lossy = NonBlockingBuilder::default().lossy(true).buffered_lines_limit(WAITING_LOG_LINES);
        let (lines, writer) = lossy.finish(Unhurried(BufWriter::new(io::stderr())));
        let dropped = lines.error_counter();
        tracing_subscriber::fmt().json().flatten_event(true).with_env_filter(filter).with_writer(lines).init();
        // A panic's message may quote an object.
        std::panic::set_hook(Box::new(|panic| {
            tracing::error!(at = panic.location().map(ToString::to_string), "panicked")
        }));
        Ok(Self { dropped, _writer: writer })
    }

    /// The line that says so may be dropped too, and is then written again.
    pub(super) fn report_dropped_lines(&self, reported: IntCounter) -> impl Future<Output = ()> + use<> {
        let total = self.dropped.clone();
        async move {
            loop {
                tokio::time::sleep(Duration::from_secs(1)).await;
                let dropped = total.dropped_lines() as u64;
                if dropped > reported.get() {
                    reported.inc_by(dropped - reported.get());
                    tracing::error!(dropped, "log lines were dropped, because standard error was not read");
                }
            }
        }
    }
}
