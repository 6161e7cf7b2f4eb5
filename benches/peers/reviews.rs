//! `skewgate serve` beside OPA, doing the same jobs on the same reviews.

use std::path::Path;

use anyhow::ensure;

use crate::load::{self, Measured};
use crate::servers::Server;
use crate::{ROUNDS, objects};

pub fn run(folder: &Path) -> anyhow::Result<()> {
    let skewgate = Server::skewgate(folder)?;
    let opa = Server::opa(folder)?;

    println!("| Review | skewgate, per CPU-second | OPA | Ratio | skewgate p99 | OPA p99 |\n|---|--:|--:|--:|--:|--:|");
    for job in objects::jobs() {
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        for server in [&skewgate, &opa] {
            let outcome = server.outcome(&job)?;
            ensure!(outcome == job.outcome, "{} gives {outcome} for {}, not {}", server.name, job.name, job.outcome);
        }
        for _ in 0..ROUNDS {
            ours.push(load::measure(&skewgate, &job, 40_000, folder)?);
            theirs.push(load::measure(&opa, &job, 4_000, folder)?);
        }
        let (ours, theirs) = (Measured::median(&ours), Measured::median(&theirs));
        println!(
            "| {} | {:.0} | {:.0} | {:.1} | {:.1} ms | {:.1} ms |",
            job.name,
            ours.per_cpu_second,
            theirs.per_cpu_second,
            ours.per_cpu_second / theirs.per_cpu_second,
            ours.p99_ms,
            theirs.p99_ms,
        );
    }
    println!("\nPeak memory: skewgate {:.1} MiB, OPA {:.1} MiB", skewgate.peak_mib()?, opa.peak_mib()?);
    Ok(())
}
