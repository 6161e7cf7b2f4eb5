//! What a gate costs one pod, and what many pods cost skewgate.

use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::ensure;
use serde_json::{Value, json};

use crate::support::nodes::{Nodes, PODS};
use crate::support::{ControlPlane, Crds, Server};
use crate::{median, usage};

const SINGLE_PODS: usize = 200;
const PODS_EACH: usize = 10;

pub fn run(_: &Path) -> anyhow::Result<()> {
    single_pods()?;
    println!(
        "\n| Pods | Deployments | Exact splits | Writes per pod | CPU-seconds | Peak MiB |\n|--:|--:|--:|--:|--:|--:|"
    );
    let [few, many] = [fleet(100)?, fleet(1000)?];
    println!("| ten times the pods | | | | {:.1}× | {:.1}× |", many[0] / few[0], many[1] / few[1]);
    Ok(())
}

fn start() -> (ControlPlane, Nodes, Server) {
    let cluster = ControlPlane::start_with(&["--scheduler"]);
    cluster.install_crds(Crds::StandIns, &[], None);
    let (nodes, server) = (Nodes::add_to(&cluster), cluster.serve(&["--place-pods", Server::QUIET]));
    cluster.register(&server, "--place-pods");
    nodes.await_gate();
    (cluster, nodes, server)
}

/// From scaling a Deployment up by one until the new pod has a node, with and without the label in turn.
fn single_pods() -> anyhow::Result<()> {
    let (cluster, nodes, _server) = start();
    let mut plain = Nodes::example("plain", 0)[1].clone();
    plain["spec"]["template"]["metadata"]["labels"] = json!({"app": "plain"});
    cluster.send("create", &[&Nodes::example("placed", 0)[..], &[plain]].concat()).ok();
    let time = |app: &str| {
        let bound = format!("app={app}&fieldSelector=spec.nodeName!=");
        let started = Instant::now();
        nodes.scale(app, 1);
        while nodes.pods(&bound).is_empty() {
            sleep(Duration::from_millis(1));
        }
        let took = started.elapsed().as_secs_f64() * 1000.0;
        nodes.scale(app, 0);
        // The controllers limit their own rate of requests.
        sleep(Duration::from_millis(150));
        took
    };
    let rounds = Vec::from_iter((0..SINGLE_PODS).map(|_| ["plain", "placed"].map(time)));
    let [plain, placed] = [0, 1].map(|side| median(rounds.iter().map(|round| round[side])));
    println!(
        "| Without the label | With it | Added |\n|--:|--:|--:|\n| {plain:.1} ms | {placed:.1} ms | {:.1} ms |",
        placed - plain
    );
    Ok(())
}

/// skewgate's CPU-seconds and peak MiB.
fn fleet(deployments: usize) -> anyhow::Result<[f64; 2]> {
    let (cluster, nodes, server) = start();
    let (total, before) = (deployments * PODS_EACH, usage::cpu_seconds(server.id())?);
    let lifted = |outcome: &str| server.metric(&format!("skewgate_placements_total{{outcome=\"{outcome}\"}}")) as usize;
    for object in (0..deployments).flat_map(|index| Nodes::example(&format!("app-{index}"), PODS_EACH)) {
        nodes.api.create(&object).map_err(anyhow::Error::msg)?;
    }
    let deadline = Instant::now() + Duration::from_secs(900);
    while lifted("placed") + lifted("overdue") + lifted("unplaced") < total {
        ensure!(Instant::now() < deadline, "only {} pods were placed", lifted("placed"));
        sleep(Duration::from_secs(1));
    }
    sleep(Duration::from_secs(3));
    let cost = [usage::cpu_seconds(server.id())? - before, usage::peak_mib(server.id())?];

    let spot = nodes
        .api
        .call("GET", &format!("{PODS}?labelSelector=skewgate.dev/group=spot"), &Value::Null)
        .map_err(anyhow::Error::msg)?;
    let mut on_spot = std::collections::HashMap::<_, usize>::new();
    spot["items"]
        .as_array()
        .unwrap()
        .iter()
        .for_each(|pod| *on_spot.entry(pod["metadata"]["labels"]["app"].to_string()).or_default() += 1);
    let exact = on_spot.values().filter(|count| **count == 3).count();
    // Nothing else patches a pod itself, so the API server's own count is skewgate's.
    let labels = ["resource=\"pods\"", "subresource=\"\"", "verb=\"PATCH\"", "dry_run=\"\""];
    let writes = cluster.count_requests(|line| labels.iter().all(|it| line.contains(it)));
    println!("| {total} | {deployments} | {exact} | {:.2} | {:.2} | {:.1} |", writes / total as f64, cost[0], cost[1]);
    Ok(cost)
}
