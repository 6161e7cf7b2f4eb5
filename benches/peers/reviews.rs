//! `skewgate serve` beside OPA and the floor, on the same reviews.

use std::path::Path;

use crate::load::{self, Measured};
use crate::servers::Server;
use crate::{ROUNDS, chart, objects, usage};

pub fn run(folder: &Path) -> anyhow::Result<()> {
    let servers = [Server::skewgate(folder, &[])?, Server::opa(folder)?, Server::floor(folder)?];
    let [skewgate, opa, _] = &servers;

    println!(
        "| Review | skewgate, per CPU-second | OPA | Floor | Times OPA | skewgate p99 | OPA p99 | Share of OPA's |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    let mut bars = Vec::new();
    for job in objects::jobs() {
        // Kept, to profile with.
        std::fs::write(Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{}.json", job.name)), &job.review)?;
        [skewgate, opa].iter().try_for_each(|server| server.check_verdict(&job))?;
        let mut runs = [Vec::new(), Vec::new(), Vec::new()];
        for _ in 0..ROUNDS {
            for ((server, reviews), runs) in servers.iter().zip([40_000, 4_000, 40_000]).zip(&mut runs) {
                runs.push(load::measure(server, &job, reviews, folder)?);
            }
        }
        let medians = runs.map(|runs| Measured::median(&runs));
        let ([ours, theirs, floor], [our_p99, their_p99, _]) =
            (medians.map(|it| it.per_cpu_second), medians.map(|it| it.p99_ms));
        let (name, ratio, share) = (job.name, ours / theirs, our_p99 / their_p99);
        println!(
            "| {name} | {ours:.0} | {theirs:.0} | {floor:.0} | {ratio:.1} | {our_p99:.1} ms | {their_p99:.1} ms | {share:.2} |"
        );
        bars.push((name, [theirs, ours, floor]));
    }
    let [ours, theirs, floor] = servers.each_ref().map(|server| usage::peak_mib(server.id()));
    println!("\nPeak memory: skewgate {:.1} MiB, OPA {:.1} MiB, floor {:.1} MiB.", ours?, theirs?, floor?);
    println!("Of skewgate's, {:.1} MiB are pages of its binary and libraries.", usage::code_mib(skewgate.id())?);

    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join("performance.svg");
    std::fs::write(&file, chart::bars("Reviews per CPU-second", ["OPA", "skewgate", "floor"], &bars))?;
    println!("The chart is in {}.", file.display());
    Ok(())
}
