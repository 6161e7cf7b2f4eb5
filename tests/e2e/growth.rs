//! Inputs that tempt the code to do far more work than their size warrants.
//!
//! The work is counted in instructions, by valgrind, so a busy machine changes nothing. `scripts/bench growth` has times.

use std::process::Command;

use serde_json::json;

use crate::cases::cluster_api::{cluster, kcp, md};
use crate::cases::polardbx::cn;
use crate::support::{Folder, list, named, run, with, yaml};

/// Those of `check` on one thread. It has to exit with `code`, and to print `says` this many times.
fn instructions(folder: &Folder, flags: &str, code: i32, (says, times): (&str, usize)) -> f64 {
    let counts = tempfile::NamedTempFile::new().unwrap();
    let mut valgrind = Command::new("valgrind");
    valgrind.args([
        "--tool=cachegrind",
        "--cache-sim=no",
        &format!("--cachegrind-out-file={}", counts.path().display()),
    ]);
    valgrind.args([env!("CARGO_BIN_EXE_skewgate"), "check"]).args(flags.split_whitespace());
    let run = run(valgrind.current_dir(folder.path()).env("RAYON_NUM_THREADS", "1"), "").exits(code);
    assert_eq!(run.stdout.matches(says).count(), times, "{}", run.stdout);
    let counts = std::fs::read_to_string(counts.path()).unwrap();
    counts.lines().find_map(|line| line.strip_prefix("summary: ")).unwrap().parse().unwrap()
}

/// Holds the cost of one more item in a large input against that in a small one. Sorting may add a little.
#[track_caller]
fn assert_linear(large: usize, work: impl Fn(usize) -> f64) {
    let [tiny, small] = [large / 32, large / 8];
    let [of_tiny, of_small, of_large] = [tiny, small, large].map(work);
    let early = (of_small - of_tiny) / (small - tiny) as f64;
    let late = (of_large - of_small) / (large - small) as f64;
    println!("one more takes {early:.0} instructions below {small}, and {late:.0} below {large}");
    assert!(late < 1.05 * early);
}

/// Every site has objects of the same names, and its worker is too new.
fn sites_in_folders_by_kind(count: usize) -> Folder {
    let folder = Folder::new();
    for site in 0..count {
        for (kind, object) in [("clusters", cluster()), ("planes", kcp("v1.33.0")), ("workers", md("v1.34.0"))] {
            folder.write(&format!("{kind}/{site}.yaml"), yaml(&[object]));
        }
    }
    folder
}

#[test]
#[ignore = "needs valgrind: run scripts/test"]
fn the_work_is_linear_in_sites() {
    assert_linear(640, |count| instructions(&sites_in_folders_by_kind(count), ".", 1, ("[worker-too-new]", 2 * count)));
}

#[test]
#[ignore = "needs valgrind: run scripts/test"]
fn the_work_is_linear_in_the_workers_of_one_cluster() {
    assert_linear(1600, |count| {
        let (folder, workers) = (Folder::new(), (0..count).map(|index| named(md("v1.33.0"), &format!("md-{index}"))));
        folder.write("all.json", list(&Vec::from_iter(workers.chain([cluster(), kcp("v1.33.0"), md("v1.34.0")]))));
        instructions(&folder, ".", 1, ("[worker-too-new]", 2))
    });
}

#[test]
#[ignore = "needs valgrind: run scripts/test"]
fn the_work_is_linear_in_the_findings_on_one_line() {
    assert_linear(1600, |count| {
        let (folder, faulty) = (Folder::new(), |index| named(cn(1, "a=2"), &format!("db-{index}")));
        folder.write("all.json", list(&Vec::from_iter((0..count).map(faulty))));
        instructions(&folder, ".", 1, ("[replicas-exceed-total]", count))
    });
}

#[test]
#[ignore = "needs valgrind: run scripts/test"]
fn the_work_is_linear_in_the_rules_of_one_object() {
    assert_linear(6400, |count| {
        let (folder, rules) = (Folder::new(), Vec::from_iter((0..count).map(|index| format!("zone-{index}=1"))));
        folder.write("one.yaml", yaml(&[cn(1, &rules.join("; "))]));
        instructions(&folder, ".", 1, ("[replicas-exceed-total]", 1))
    });
}

#[test]
#[ignore = "needs valgrind: run scripts/test"]
fn the_work_is_linear_in_the_overlays_of_one_base() {
    assert_linear(640, |count| {
        let folder = Folder::new();
        for (side, version) in [("old", "v1.31.0"), ("new", "v1.33.0")] {
            folder.write(&format!("{side}/base/plane.yaml"), yaml(&[kcp(version)]));
            folder.write(&format!("{side}/base/kustomization.yaml"), "resources: [plane.yaml]\n");
            for site in 0..count {
                folder.write(&format!("{side}/sites/{site}/kustomization.yaml"), "resources: [../../base]\n");
            }
        }
        instructions(&folder, "new --old old", 1, ("[version-skip]", 1))
    });
}

#[test]
fn namesakes_in_folders_by_kind_meet_those_of_their_own_site() {
    let folder = sites_in_folders_by_kind(400);
    let count = |code: &str| folder.skewgate("check . -o json").outline().matches(code).count();
    assert_eq!(count("deny worker-too-new"), 800);
    folder.write("planes/7.yaml", yaml(&[kcp("v1.34.0")]));
    assert_eq!((count("deny worker-too-new"), count("warn ambiguous-object")), (798, 0));
}

#[test]
fn a_finding_on_a_long_line_shows_its_own_part_of_it_and_its_column() {
    let accented = with(cn(2, "a=2"), json!({"metadata": {"annotations": {"a": "é".repeat(2000)}}}));
    let text = list(&[accented, named(kcp(1.3), "last")]);
    let column = text.split_once("1.3").unwrap().0.chars().count() + 1;
    let run = Folder::new().pipe("check -", &text).exits(1);
    let run = run.says(&[&format!("-:1:{column}"), "\"version\":1.3", "^^^ KubeadmControlPlane last"]);
    assert!(run.stdout.len() < 2000, "{}", run.stdout);
}

#[test]
fn aliases_have_one_limit_for_all_documents_and_files() {
    let document = format!(
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: a}}\na: &a {}\nb: [{}]\n",
        "x".repeat(100_000),
        "*a,".repeat(250)
    );
    let folder = Folder::new();
    folder.pipe("check -", &[&*document; 2].join("---\n")).ok();
    folder.pipe("check -", &[&*document; 12].join("---\n")).exits(2).says(&["expand to more than 64 MiB"]);
    (0..3).for_each(|index| drop(folder.write(&format!("{index}.yaml"), &document)));
    folder.skewgate("check .").exits(2).says(&["expand to more than 64 MiB"]);
}
