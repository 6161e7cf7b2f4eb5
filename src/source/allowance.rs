//! Bounds what aliases add to the objects of one run, which are all kept in memory.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::Fault;

/// Without aliases, an object's JSON is never this many times as long as its YAML.
const FREE_FACTOR: usize = 8;
const BYTES: usize = 64 << 20;

#[derive(Default)]
pub struct Allowance {
    spent: AtomicUsize,
}

impl Allowance {
    pub(super) fn spend(&self, document: Range<usize>, kept_bytes: usize) -> Result<(), Fault> {
        let added = kept_bytes.saturating_sub(FREE_FACTOR * document.len());
        if added > 0 && self.spent.fetch_add(added, Ordering::Relaxed) + added > BYTES {
            let message =
                format!("with this document, the aliases in the input expand to more than {} MiB", BYTES >> 20);
            return Err(Fault::new(document, message));
        }
        Ok(())
    }
}
