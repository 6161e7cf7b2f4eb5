//! What the match conditions add to a write that is never sent to skewgate.
//!
//! Three API servers take turns, since a condition cannot be kept to one namespace without changing it.

use std::path::Path;
use std::time::Instant;

use anyhow::ensure;
use serde_json::json;

use crate::median;
use crate::objects::deployment;
use crate::support::{Api, ControlPlane, Crds, with};

const WRITES: usize = 1500;

pub fn run(_: &Path) -> anyhow::Result<()> {
    let clusters = [(); 3].map(|()| ControlPlane::start());
    clusters.iter().for_each(|cluster| cluster.install_crds(Crds::StandIns, &[], None));
    let [_, floor, guarded] = &clusters;
    let server = guarded.serve(&["--preset", "all"]);
    guarded.register(&server, "--preset all");
    register_floor(floor, guarded);
    let apis = clusters.each_ref().map(Api::of);
    let web = with(deployment("web"), json!({"metadata": {"namespace": "default"}}));
    apis.iter().try_for_each(|api| api.create(&web).map(drop)).map_err(anyhow::Error::msg)?;
    let (path, calls) =
        (format!("{}/web", Api::collection(&web)), || server.admin("/metrics").contains("route=\"validate\""));

    println!(
        "| A Deployment's write | No admission | Added by `false` | Added by skewgate's | Times |\n|---|--:|--:|--:|--:|"
    );
    for (name, field) in [
        ("Another field", "/spec/template/spec/containers/0/env/0/value"),
        ("An unknown image", "/spec/template/spec/containers/0/image"),
    ] {
        let mut millis = [const { Vec::new() }; 3];
        for round in 0..WRITES {
            let mut changed = web.clone();
            changed.pointer_mut(field).into_iter().for_each(|value| *value = format!("app:{round}").into());
            for side in (0..3).map(|turn| (round + turn) % 3) {
                let started = Instant::now();
                apis[side].call("PATCH", &path, &json!({"spec": changed["spec"]})).map_err(anyhow::Error::msg)?;
                millis[side].push(started.elapsed().as_secs_f64() * 1000.0);
            }
        }
        let [bare, floor, guarded] = millis.map(|millis| median(millis.into_iter()));
        let [least, added] = [floor - bare, guarded - bare];
        println!("| {name} | {bare:.2} ms | {least:.2} ms | {added:.2} ms | {:.1} |", added / least);
    }
    ensure!(!calls(), "a write was sent to skewgate");
    Ok(())
}

/// The same entries, each with the literal `false` in place of its conditions.
fn register_floor(floor: &ControlPlane, guarded: &ControlPlane) {
    for kind in ["validating", "mutating"] {
        let mut configuration = guarded.get(&format!("{kind}webhookconfiguration skewgate"));
        configuration["metadata"] = json!({"name": "skewgate"});
        let entries = configuration["webhooks"].as_array_mut().into_iter().flatten();
        for conditions in entries.filter_map(|entry| entry.get_mut("matchConditions")) {
            *conditions = json!([{"name": "never", "expression": "false"}]);
        }
        floor.send("create", &[configuration]).ok();
    }
}
