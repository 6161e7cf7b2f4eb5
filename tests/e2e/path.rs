//! `skewgate path`, and that it agrees with the guards.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::cases::cluster_api::{cluster, kcp, md};
use crate::cases::{Case, arangodb, cockroachdb, kubermatic};
use crate::support::Folder;

/// `w` marks a step of the workers.
fn steps(args: &str) -> Vec<String> {
    let route = Folder::new().skewgate(&format!("path {args} -o json")).ok().json();
    let spell = |step: &Value| {
        format!("{}{}", if step["component"] == "workers" { "w" } else { "" }, step["to"].as_str().unwrap())
    };
    route["steps"].as_array().unwrap().iter().map(spell).collect()
}

#[test]
fn prints_the_route_of_each_system() {
    for (args, expected) in [
        ("cockroachdb v23.2.4 v25.2.0", "24.1 24.3 v25.2.0"),
        ("cockroachdb 24.3 24.1", "24.1"),
        ("arangodb 3.10.5 4.1", "3.11 3.12 4.1"),
        ("kubernetes 1.30 1.34 --workers 1.30", "1.31 1.32 1.33 w1.33 1.34"),
        ("cluster-api v1.33.1 v1.33.2", "v1.33.2"),
        ("cluster-api v1.33.1 1.33.1", ""),
        ("kubermatic 1.33 1.36 --workers 1.32", "1.34 w1.34 1.35 1.36"),
        ("eck-elasticsearch 7.10.2 9.1.0", "7.17 8.19 9.1.0"),
        ("rook-ceph 16.2 20.2", "18.2 20.2"),
    ] {
        assert_eq!(steps(args).join(" "), expected, "{args}");
    }
    let route = Folder::new().skewgate("path cockroachdb 22.2 23.1 -o json").json();
    assert_eq!(route, json!({"steps": [{"component": "database", "to": "23.1", "release": "23.1.30"}]}));
}

#[test]
fn says_the_order_or_why_there_is_no_route() {
    for (args, code, says) in [
        ("kubernetes 1.32 1.34", 0, "  2. control-plane to 1.34 (1.34."),
        ("kubernetes 1.32 1.34", 0, "control plane, kube-proxy, CoreDNS, etcd, workers"),
        ("kubernetes 1.34 1.32", 1, "this downgrade is not supported"),
        ("kubernetes 1.32 1.34 --workers 1.33", 1, "newer than the control plane"),
        ("cockroachdb 24.3 24.4", 1, "no known upgrades lead there"),
        ("cockroachdb 24.1 24.3 --workers 1.30", 2, "has no workers"),
        ("polardbx 1.0 2.0", 2, "has no upgrade rules"),
        ("kubernetes latest 1.34", 2, "write a version such as"),
    ] {
        Folder::new().skewgate(&format!("path {args}")).exits(code).says(&[says]);
    }
}

#[test]
fn a_denial_names_the_same_route_with_its_worker_steps() {
    assert_eq!(steps("cluster-api v1.31.0 v1.35.0 --workers v1.30.0").join(" "), "1.32 1.33 w1.33 1.34 v1.35.0");
    let denial = Case::new("", kcp("v1.31.0"), kcp("v1.35.0"), "").among([cluster(), md("v1.30.0")]).check();
    denial.says(&["upgrade via 1.32, then 1.33, then workers to 1.33, then 1.34 ("]);
}

/// Whether the system's guard lets `from` go to `to`, beside workers at `workers`.
fn guard_allows(system: &str, from: &str, to: &str, workers: &str) -> bool {
    let [from, to, workers] = [from, to, workers].map(|series| format!("{series}.0"));
    let arango = |tag| arangodb::deployment(json!({"image": format!("arangodb/arangodb:{tag}")}));
    let case = match system {
        "cockroachdb" => Case::new("", cockroachdb::crdb(&from), cockroachdb::crdb(&to), ""),
        "arangodb" => Case::new("", arango(from), arango(to), ""),
        "kubermatic" => Case::new("", kubermatic::stored(&from, &from, Some(&workers)), kubermatic::cluster(&to), ""),
        _ => Case::new("", kcp(from), kcp(to), "").among([cluster(), md(workers)]),
    };
    case.check().code == 0
}

proptest! {
    #![proptest_config(Config { cases: 12, rng_seed: RngSeed::Fixed(0x5eed), failure_persistence: None, ..Config::default() })]

    /// That no shorter route exists at all is a property test of the ladders.
    #[test]
    fn the_guard_allows_each_step_and_no_two_at_once(a in 0..9usize, b in 0..9usize, lag in 0..3usize) {
        let kubernetes = "1.22 1.23 1.24 1.25 1.26 1.27 1.28 1.29 1.30";
        for (system, series) in [
            ("cockroachdb", "23.1 23.2 24.1 24.2 24.3 25.1 25.2 25.4 26.2"),
            ("arangodb", "3.9 3.10 3.11 3.12 4.0 4.3 5.0 5.1 6.2"),
            ("cluster-api", kubernetes),
            ("kubermatic", kubernetes),
        ] {
            let all: Vec<_> = series.split(' ').collect();
            let (from, to, mut workers) = (all[a.min(b)], all[a.max(b)], all[a.min(b).saturating_sub(lag)]);
            let flag = if series == kubernetes { format!("--workers {workers}") } else { String::new() };
            let steps = steps(&format!("{system} {from} {to} {flag}"));

            let mut at = from;
            for (index, step) in steps.iter().enumerate() {
                let next = steps.get(index + 1).filter(|next| !next.starts_with('w'));
                prop_assert!(next.is_none_or(|next| !guard_allows(system, at, next, workers)), "{system} {steps:?} at {at}");
                match step.strip_prefix('w') {
                    Some(moved) => workers = moved,
                    None => prop_assert!(guard_allows(system, std::mem::replace(&mut at, step), step, workers), "{system} {steps:?}"),
                }
            }
            prop_assert_eq!(at, to);
        }
    }
}
