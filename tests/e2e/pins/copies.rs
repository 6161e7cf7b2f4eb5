//! One base or release that is deployed several times: each copy has its own patches, and its own past.

use serde_json::json;

use super::{CHECK, change};
use crate::cases::carriers::workload;
use crate::support::{Run, named, with, yaml};

fn database(image: &str) -> serde_json::Value {
    with(named(workload("StatefulSet", image), "db"), json!({"metadata": {"labels": {"app": "db"}}}))
}

/// The folders `a` and `b` include one base, and the top includes both. Each is given more lines.
fn copies(a: &str, b: &str, top: &str) -> Vec<(&'static str, String)> {
    vec![
        ("base/db.yaml", yaml(&[database("postgres:16.4")])),
        ("base/kustomization.yaml", "resources: [db.yaml]".into()),
        ("a/kustomization.yaml", format!("resources: [../base]\n{a}")),
        ("b/kustomization.yaml", format!("resources: [../base]\n{b}")),
        ("kustomization.yaml", format!("resources: [a, b]\n{top}")),
    ]
}

fn on(place: &str, tag: &str) -> String {
    format!("{place}\nimages: [{{name: postgres, newTag: '{tag}'}}]")
}

fn steps(run: &Run) -> Vec<String> {
    let step = |finding: &serde_json::Value| {
        let words = Vec::from_iter(finding["message"].as_str().unwrap().split(' ').skip(1).take(3));
        format!("{} {}", finding["file"].as_str().unwrap(), words.join(" "))
    };
    run.json()["findings"].as_array().unwrap().iter().map(step).collect()
}

#[test]
fn each_copy_is_compared_with_itself() {
    for [a, b] in [["namespace: a", "namespace: b"], ["namePrefix: a-", "nameSuffix: -b"]] {
        let [old, new] = [["16.5", "15.4"], ["17.2", "16.5"]].map(|[x, y]| copies(&on(a, x), &on(b, y), ""));
        let run = change(&old, &new).skewgate(CHECK).exits(1);
        assert_eq!(steps(&run), ["./a/kustomization.yaml 16.5 -> 17.2", "./b/kustomization.yaml 15.4 -> 16.5"], "{a}");
    }
}

#[test]
fn a_copy_that_goes_elsewhere_is_installed_afresh() {
    for (before, now, expected) in [
        ("namespace: a", "namespace: c", "note not-checked"),
        ("namespace: a", "namespace: a\nnameSuffix: '-17'", "note not-checked"),
        // Flux may have been giving it that namespace all along.
        ("", "namespace: a", "deny version-skip"),
    ] {
        let [old, new] = [on(before, "16.4"), on(now, "17.2")].map(|a| copies(&a, "namespace: b", ""));
        assert_eq!(change(&old, &new).skewgate(CHECK).outline(), expected, "{now}");
    }
}

#[test]
fn a_patch_reaches_the_copies_that_kustomize_gives_it_to() {
    let (a, b) = ("namespace: a\nnamePrefix: a-", on("namespace: b", "15.4"));
    let operation = "'[{op: replace, path: /spec/template/spec/containers/0/image, value: \"postgres:16.5\"}]'";
    let targeted = |target: &str| format!("patches: [{{target: {{{target}}}, patch: {operation}}}]");
    let by_name = |name: &str, namespace: &str| {
        let patch = with(database("postgres:16.5"), json!({"metadata": {"name": name, "namespace": namespace}}));
        format!("patches: [{{patch: '{patch}'}}]")
    };
    // The patch is a legal step for the copy in a, and a skip for that in b.
    for (patches, expected) in [
        (targeted("name: db, namespace: a"), ""),
        (targeted("name: db, namespace: b"), "deny version-skip"),
        (targeted("name: a-db"), ""),
        (targeted("name: db"), "deny version-skip"),
        (targeted("group: batch"), ""),
        (targeted("labelSelector: 'app in (db, web)'"), "deny version-skip"),
        (targeted("labelSelector: app!=db"), ""),
        (targeted("annotationSelector: app"), ""),
        (by_name("a-db", "a"), ""),
        (by_name("db", "b"), "deny version-skip"),
    ] {
        let run = change(&copies(a, &b, ""), &copies(a, &b, &patches)).skewgate(CHECK);
        assert_eq!(run.by_file().trim_start_matches("./kustomization.yaml "), expected, "{patches}");
    }
    for patches in [by_name("a-db", "a"), targeted("name: a-db"), targeted("name: db, namespace: a")] {
        let skip = copies(a, &b, &patches.replace("16.5", "17.2"));
        change(&copies(a, &b, ""), &skip).skewgate(CHECK).exits(1).says(&["16.4 -> 17.2"]);
    }
}

#[test]
fn a_kustomization_that_cannot_be_read_is_noted() {
    let run = change(&copies("", "", ""), &copies("images:\n\t- name: postgres", "", "")).skewgate(CHECK).ok();
    assert_eq!(run.json()["findings"][0]["file"], "./a/kustomization.yaml");
    run.says(&["this file cannot be read, so no version in it was checked"]);
}

#[test]
fn a_helmfiles_releases_are_told_apart_by_name_and_namespace() {
    let helmfile = |releases: &[[&str; 3]]| {
        let release = |[name, namespace, tag]: &[&str; 3]| json!({"name": name, "namespace": namespace, "chart": "a/app", "values": [{"image": format!("postgres:{tag}")}]});
        [("helmfile.yaml", yaml(&[json!({"releases": Vec::from_iter(releases.iter().map(release))})]))]
    };
    let old = helmfile(&[["db", "a", "16.4"], ["db", "b", "15.4"]]);
    for (first, expected) in [
        (["db", "a", "17.2"], "deny version-skip"),
        (["db", "c", "17.2"], "note not-checked"),
        (["db-17", "a", "17.2"], ""),
    ] {
        assert_eq!(change(&old, &helmfile(&[first, ["db", "b", "15.4"]])).skewgate(CHECK).outline(), expected);
    }
    let swapped = change(&old, &helmfile(&[["db", "a", "15.4"], ["db", "b", "16.4"]])).skewgate(CHECK);
    assert_eq!(swapped.outline(), "deny version-downgrade, deny version-skip");
}
