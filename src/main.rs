//! skewgate: an admission webhook, and a CLI that gives the same verdicts offline.
//!
//! `docs/architecture.md` has the map. The crate is a binary only, so it has no Rust API to keep.

mod certs;
mod cli;
mod cluster;
mod engine;
mod guards;
mod manifest;
mod model;
mod offline;
mod policy;
mod report;
mod rules;
#[cfg(test)]
mod testing;
mod webhook;

fn main() -> std::process::ExitCode {
    certs::install_crypto();
    cli::run()
}
