//! skewgate: an admission webhook, and a CLI that applies the same rules to a repository.
//!
//! `docs/architecture.md` has the map. The crate is a binary only, so it has no Rust API to keep.

mod build;
mod carriers;
mod catalog;
mod certs;
mod cli;
mod cluster;
mod digest;
mod facts;
mod finding;
mod guards;
mod judge;
mod labels;
mod metrics;
mod mutators;
mod object;
mod pins;
mod placement;
mod plan;
mod policy;
mod records;
mod releases;
mod render;
mod report;
mod route;
mod rules;
mod source;
mod suite;
#[cfg(test)]
mod testing;
mod text;
mod webhook;

/// A review makes hundreds of small allocations, which the system's allocator is slow at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    certs::install_crypto();
    cli::run()
}
