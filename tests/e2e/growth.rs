//! Inputs that once cost far more than their size. `scripts/bench growth` times them.

use serde_json::json;

use crate::cases::cluster_api::{cluster, kcp, md};
use crate::cases::polardbx::cn;
use crate::support::{Folder, list, named, with, yaml};

#[test]
fn namesakes_in_folders_by_kind_meet_those_of_their_own_site() {
    let folder = Folder::new();
    for site in 0..400 {
        for (kind, object) in [("clusters", cluster()), ("planes", kcp("v1.33.0")), ("workers", md("v1.34.0"))] {
            folder.write(&format!("{kind}/{site}.yaml"), yaml(&[object]));
        }
    }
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
