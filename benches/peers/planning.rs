//! A denial that reads a long history, a route across many systems, and the audit of a fleet.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::files;
use crate::support::{Git, run as run_command, yaml};

const COMMITS: usize = 20_000;
const ENVIRONMENTS: usize = 100;
/// Each chart at a release that goes with Kubernetes 1.31.
const CHARTS: [(&str, &str); 17] = [
    ("argo-cd", "7.7.0"),
    ("cert-manager", "v1.16.0"),
    ("cilium", "1.17.0"),
    ("cloudnative-pg", "0.22.0"),
    ("cluster-autoscaler", "9.38.0"),
    ("eck-operator", "2.16.0"),
    ("ingress-nginx", "4.12.0"),
    ("istiod", "1.24.0"),
    ("karpenter", "1.1.0"),
    ("keda", "2.16.0"),
    ("kyverno", "3.3.0"),
    ("longhorn", "1.7.3"),
    ("metrics-server", "3.12.0"),
    ("rancher", "2.10.0"),
    ("rook-ceph", "v1.15.0"),
    ("strimzi-kafka-operator", "0.44.0"),
    ("tigera-operator", "v3.29.0"),
];

pub fn run(_: &Path) -> anyhow::Result<()> {
    println!("| Task | Seconds | CPU-seconds |\n|---|--:|--:|");
    for (task, edits) in [("ten patches, 400 commits apart", 400), ("no edit at all", COMMITS)] {
        let (git, mut check) = (long_history(edits)?, Command::new(env!("CARGO_BIN_EXE_skewgate")));
        git.write("apps/longhorn/release.yaml", release("longhorn", "1.12.0"));
        check.current_dir(git.path()).args(["check", "--base", "main", "--preset", "all"]);
        let cost =
            files::measure(&mut check, &git.path().join("apps"), &|report| report.matches("error: [").count(), 1)?;
        println!("| A denial after {COMMITS} commits: {task} | {:.2} | {:.2} |", cost.seconds, cost.cpu_seconds);
    }
    let cost = audit_of_a_fleet()?;
    println!("| The audit of {ENVIRONMENTS} environments | {:.2} | {:.2} |", cost.seconds, cost.cpu_seconds);
    let (git, mut path) = (Git::new(), Command::new(env!("CARGO_BIN_EXE_skewgate")));
    CHARTS.iter().for_each(|(chart, version)| drop(git.write(&format!("apps/{chart}.yaml"), release(chart, version))));
    git.write("apps/talconfig.yaml", "talosVersion: v1.8.0\nkubernetesVersion: v1.31.0\n");
    let operands = [
        ("ceph.rook.io/v1", "CephCluster", json!({"cephVersion": {"image": "quay.io/ceph/ceph:v17.2.7"}})),
        ("kafka.strimzi.io/v1beta2", "Kafka", json!({"kafka": {"version": "3.7.0"}})),
        ("postgresql.cnpg.io/v1", "Cluster", json!({"imageName": "ghcr.io/cloudnative-pg/postgresql:13.4"})),
    ];
    let operands = operands
        .map(|(api, kind, spec)| json!({"apiVersion": api, "kind": kind, "metadata": {"name": "a"}, "spec": spec}));
    git.write("apps/operands.yaml", yaml(&operands));
    path.args(["path", "kubernetes", "1.31", "1.36", "--context"]);
    let cost =
        files::measure(&mut path, &git.path().join("apps"), &|route| route.matches(". control-plane to").count(), 5)?;
    let systems = CHARTS.len() + operands.len() + 2;
    println!("| A route over {systems} systems and 5 minors | {:.2} | {:.2} |", cost.seconds, cost.cpu_seconds);
    Ok(())
}

fn release(chart: &str, version: &str) -> String {
    let spec = json!({"chart": {"spec": {"chart": chart, "version": version, "sourceRef": {"name": chart}}}});
    yaml(&[
        json!({"apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": "HelmRelease", "metadata": {"name": chart}, "spec": spec}),
    ])
}

/// A bot bumps one of 200 charts in each commit, and Longhorn in every `period`th.
fn long_history(period: usize) -> anyhow::Result<Git> {
    let (git, mut stream) = (Git::new(), String::new());
    for index in 0..COMMITS {
        let (name, version) = match index % period {
            0 => ("longhorn".to_owned(), format!("1.{}.{}", 4 + index / period / 10, index / period % 10)),
            _ => (format!("app-{}", index % 200), format!("1.0.{index}")),
        };
        let (text, time) = (release(&name, &version), 1_600_000_000 + index * 3600);
        writeln!(stream, "commit refs/heads/main\ncommitter bot <bot@example.com> {time} +0000\ndata 4\nbump")?;
        writeln!(stream, "M 100644 inline apps/{name}/release.yaml\ndata {}\n{text}", text.len())?;
    }
    run_command(git.command().args(["fast-import", "--quiet"]), &stream).ok();
    git.git("reset -q --hard");
    Ok(git)
}

/// Each cluster has its own files for Talos and for every chart.
fn audit_of_a_fleet() -> anyhow::Result<files::Cost> {
    let (git, mut audit) = (Git::new(), Command::new(env!("CARGO_BIN_EXE_skewgate")));
    for index in 0..ENVIRONMENTS {
        let talos = format!("talosVersion: v1.8.0\nkubernetesVersion: v1.31.{}\n", index % 10);
        git.write(&format!("clusters/site-{index}/talconfig.yaml"), talos);
        for (chart, version) in CHARTS {
            git.write(&format!("clusters/site-{index}/{chart}.yaml"), release(chart, version));
        }
    }
    audit.current_dir(git.path()).arg("audit");
    files::measure(
        &mut audit,
        &git.path().join("clusters"),
        &|plan| plan.matches("Environment site-").count(),
        ENVIRONMENTS,
    )
}
