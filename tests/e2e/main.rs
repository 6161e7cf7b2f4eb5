//! Tests of the binary as users run it. Those under `cluster` need a real API server, so plain
//! `cargo test` lists them as ignored and `scripts/test` runs them.

#![allow(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic, reason = "helpers of tests may panic too")]

mod architecture;
mod base;
mod base_disguises;
mod budgets;
mod cases;
mod certificates;
mod chart;
mod cli;
mod cluster;
mod deployers;
mod differential;
mod engine;
mod files;
mod formats;
mod fuzz;
mod growth;
mod guides;
mod integrations;
mod limits;
mod loosening;
mod overlays;
mod overrides;
mod path;
mod pins;
mod plans;
mod policies;
mod released;
mod renames;
mod render;
mod server;
mod suites;
mod summary;
mod support;
mod terraform;
mod unreadable;
mod workloads;
mod writing;
