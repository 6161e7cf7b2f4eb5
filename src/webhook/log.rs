//! JSON logs on standard error, written by a thread of their own.
//!
//! A reader that has stalled, such as a container runtime with a full disk, then costs log lines
//! and never a review.

use std::io::{self, Write};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tracing_subscriber::EnvFilter;

/// About ten thousand lines.
const MAX_WAITING_BYTES: usize = 4 << 20;
/// Lets a burst of lines cost one write.
const PAUSE: Duration = Duration::from_millis(2);
const FLUSH_TIMEOUT: Duration = Duration::from_secs(1);

struct Waiting {
    lines: Vec<u8>,
    dropped: usize,
    is_being_written: bool,
}

static WAITING: Mutex<Waiting> = Mutex::new(Waiting { lines: Vec::new(), dropped: 0, is_being_written: false });
static CHANGED: Condvar = Condvar::new();

/// Writes what is waiting when it is dropped.
pub struct Log(());

pub fn start(filter: &str) -> anyhow::Result<Log> {
    let filter = EnvFilter::try_new(filter)?;
    std::thread::Builder::new().name("log".into()).spawn(write_for_ever)?;
    tracing_subscriber::fmt().json().flatten_event(true).with_env_filter(filter).with_writer(|| Line).init();
    // A panic's message may quote an object.
    std::panic::set_hook(Box::new(|panic| tracing::error!(at = panic.location().map(ToString::to_string), "panicked")));
    Ok(Log(()))
}

impl Drop for Log {
    fn drop(&mut self) {
        drop(CHANGED.wait_timeout_while(waiting(), FLUSH_TIMEOUT, |waiting| waiting.is_being_written));
    }
}

fn waiting() -> MutexGuard<'static, Waiting> {
    WAITING.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Line;

impl Write for Line {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let mut waiting = waiting();
        if waiting.lines.len() > MAX_WAITING_BYTES {
            waiting.dropped += 1;
        } else {
            waiting.lines.extend_from_slice(line);
        }
        if !std::mem::replace(&mut waiting.is_being_written, true) {
            CHANGED.notify_all();
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn write_for_ever() {
    loop {
        let mut waiting = waiting();
        while waiting.lines.is_empty() {
            waiting.is_being_written = false;
            CHANGED.notify_all();
            waiting = CHANGED.wait(waiting).unwrap_or_else(PoisonError::into_inner);
        }
        let (lines, dropped) = (std::mem::take(&mut waiting.lines), std::mem::take(&mut waiting.dropped));
        drop(waiting);
        // There is nowhere else to say that this failed.
        let _ = io::stderr().write_all(&lines);
        if dropped > 0 {
            tracing::error!(dropped, "log lines were dropped, because standard error was not read");
        }
        std::thread::sleep(PAUSE);
    }
}
