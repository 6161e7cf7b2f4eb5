//! What a flood of denials costs the API server, and skewgate.
//!
//! Two replicas get real writes, and two others the same reviews as dry runs, which leave no record. All four run
//! at once, so that a machine's drift hits them alike.

use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::ensure;
use serde_json::json;

use crate::objects::{bad_shares, polardbx};
use crate::support::{ControlPlane, Server, review, with};
use crate::usage;

const SECONDS: u32 = 60;
/// For each replica.
const PER_SECOND: u32 = 500;
const SENDERS: u32 = 4;
const NAMESPACES: u32 = 20;

pub fn run(_: &Path) -> anyhow::Result<()> {
    println!("| Denials | A second | Writes a second | CPU for each, as a dry run | Recorded | Added | Peak MiB |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    flood("of one object", 1)?;
    flood(&format!("each of another object, in {NAMESPACES} namespaces"), u32::MAX)
}

fn flood(name: &str, objects: u32) -> anyhow::Result<()> {
    let cluster = ControlPlane::start();
    cluster.install_report_crds("openreports.io");
    (0..NAMESPACES).for_each(|index| drop(cluster.kubectl(&format!("create namespace team-{index}")).ok()));
    let servers = [false, false, true, true].map(|is_dry_run| (cluster.serve(&[]), is_dry_run));
    let cpu_seconds =
        || servers.iter().map(|(server, _)| usage::cpu_seconds(server.id())).collect::<Result<Vec<_>, _>>();

    let (cpu_before, writes_before, started) = (cpu_seconds()?, writes(&cluster), Instant::now());
    std::thread::scope(|scope| {
        for ((server, is_dry_run), sender) in itertools::iproduct!(&servers, 0..SENDERS) {
            scope.spawn(move || send(server, *is_dry_run, sender, objects, started));
        }
    });
    let (seconds, written) = (started.elapsed().as_secs_f64(), writes(&cluster) - writes_before);
    let used = Vec::from_iter(cpu_seconds()?.into_iter().zip(cpu_before).map(|(after, before)| after - before));
    ensure!(written > 0.0, "nothing was recorded");

    let denials = f64::from(2 * SECONDS * PER_SECOND);
    let [recorded, dry] = [0, 2].map(|first| (used[first] + used[first + 1]) * 1e6 / denials);
    let (added, peak) = ((recorded / dry - 1.0) * 100.0, usage::peak_mib(servers[0].0.id())?);
    let (rate, write_rate) = (denials / seconds, written / seconds);
    println!("| {name} | {rate:.0} | {write_rate:.1} | {dry:.0} µs | {recorded:.0} µs | {added:.1}% | {peak:.1} |");
    Ok(())
}

fn send(server: &Server, is_dry_run: bool, sender: u32, objects: u32, started: Instant) {
    let object = with(polardbx("the-name", &bad_shares()), json!({"metadata": {"namespace": "the-namespace"}}));
    let body = with(review(&object, None), json!({"request": {"dryRun": is_dry_run}})).to_string();
    for index in (sender..SECONDS * PER_SECOND).step_by(SENDERS as usize) {
        sleep((started + Duration::from_secs(index.into()) / PER_SECOND).saturating_duration_since(Instant::now()));
        let own = index % objects;
        let body = body
            .replace("the-name\"", &format!("db-{own}\""))
            .replace("the-namespace", &format!("team-{}", own % NAMESPACES));
        assert!(server.post("/validate", body).1.contains("\"allowed\":false"));
    }
}

/// As the API server counts them.
fn writes(cluster: &ControlPlane) -> f64 {
    let is_record =
        |line: &str| ["events.k8s.io", "openreports.io"].iter().any(|it| line.contains(&format!("group=\"{it}\"")));
    let is_read = |line: &str| ["GET", "LIST", "WATCH"].iter().any(|verb| line.contains(&format!("verb=\"{verb}\"")));
    cluster.count_requests(|line| is_record(line) && !is_read(line))
}
