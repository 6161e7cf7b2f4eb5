//! A version that moves to another carrier, file or folder is still compared, and no other is taken for it.

use serde_json::json;

use super::{CHECK, change};
use crate::cases::carriers::{release, workload};
use crate::support::{named, with, yaml};

fn chart(version: &str) -> String {
    format!("apiVersion: v2\nname: storage\ndependencies: [{{name: longhorn, version: {version}}}]\n")
}

#[test]
fn each_pin_meets_its_own_past() {
    let longhorn = |version| yaml(&[release("longhorn", version, json!({}))]);
    let source = "apiVersion: source.toolkit.fluxcd.io/v1\nkind: OCIRepository\nmetadata: {name: charts}\nspec: {url: 'oci://example.com/longhorn', ref: {tag: 1.8.1}}\n";
    let db = |name, image| yaml(&[named(workload("StatefulSet", image), name)]);
    let in_values = yaml(&[release("app", "1.0.0", json!({"image": "postgres:17"}))]);
    let placed = |kind, namespace: &str, image| {
        yaml(&[with(workload(kind, image), json!({"metadata": {"namespace": namespace}}))])
    };
    let overlay = |more: &str| format!("resources: [../base]\n{more}");
    let base =
        || [("base/db.yaml", db("db", "postgres:16")), ("base/kustomization.yaml", "resources: [db.yaml]".to_owned())];
    let to_17 = "images: [{name: postgres, newTag: '17'}]";
    let cases: [(&str, Vec<_>, Vec<_>, &str); _] = [
        (
            "to a chartRef",
            vec![("a.yaml", longhorn("1.6.2"))],
            vec![("b/source.yaml", source.into())],
            "./b/source.yaml deny version-skip",
        ),
        (
            "to a Chart.yaml",
            vec![("a.yaml", longhorn("1.6.2"))],
            vec![("b/Chart.yaml", chart("1.8.1"))],
            "./b/Chart.yaml deny version-skip",
        ),
        (
            "to another folder",
            vec![("a/Chart.yaml", chart("1.6.2"))],
            vec![("b/Chart.yaml", chart("1.8.1"))],
            "./b/Chart.yaml deny version-skip",
        ),
        (
            "into values",
            vec![("db/a.yaml", db("app", "postgres:16"))],
            vec![("db/b.yaml", in_values)],
            "./db/b.yaml deny version-skip",
        ),
        (
            "to another kind",
            vec![("a/a.yaml", placed("Deployment", "a", "postgres:16"))],
            vec![("b/b.yaml", placed("StatefulSet", "a", "postgres:17"))],
            "./b/b.yaml deny version-skip",
        ),
        (
            "another namespace",
            vec![("a/a.yaml", placed("Deployment", "a", "postgres:16"))],
            vec![("b/b.yaml", placed("StatefulSet", "b", "postgres:17"))],
            "",
        ),
        (
            "another database",
            vec![("a.yaml", db("db-16", "postgres:16"))],
            vec![("a.yaml", db("db-17", "postgres:17"))],
            "",
        ),
        (
            "one more cluster",
            vec![("a/Chart.yaml", chart("1.6.2"))],
            vec![("a/Chart.yaml", chart("1.6.2")), ("b/Chart.yaml", chart("1.8.1"))],
            "",
        ),
        (
            "staging is ahead",
            vec![("prod/Chart.yaml", chart("1.6.2")), ("staging/Chart.yaml", chart("1.7.3"))],
            vec![("prod/Chart.yaml", chart("1.7.3")), ("staging/Chart.yaml", chart("1.8.1"))],
            "",
        ),
        (
            "two become one",
            vec![("a.yaml", longhorn("1.5.0")), ("b.yaml", longhorn("1.7.3"))],
            vec![("c/Chart.yaml", chart("1.8.1"))],
            "./c/Chart.yaml warn ambiguous-object",
        ),
        (
            "an overlay begins to override",
            [&base()[..], &[("prod/kustomization.yaml", overlay(""))]].concat(),
            [&base()[..], &[("prod/kustomization.yaml", overlay(to_17))]].concat(),
            "./prod/kustomization.yaml deny version-skip",
        ),
        (
            "a new overlay",
            [&base()[..], &[("prod/kustomization.yaml", overlay(""))]].concat(),
            [&base()[..], &[("prod/kustomization.yaml", overlay("")), ("next/kustomization.yaml", overlay(to_17))]]
                .concat(),
            "",
        ),
    ];
    for (name, old, new, expected) in cases {
        assert_eq!(change(&old, &new).skewgate(CHECK).by_file(), expected, "{name}");
    }
}

#[test]
fn a_file_that_is_named_alone_is_read_with_those_that_it_leads_to() {
    let files = |version: &str| {
        let dependency =
            format!("{{name: postgresql, version: {version}, repository: 'oci://example.com/bitnamicharts'}}");
        let chart = format!("apiVersion: v2\ndependencies: [{dependency}]\n");
        [
            ("pinned/Chart.yaml", chart.clone()),
            ("pinned/values.yaml", "postgresql: {image: {tag: '16'}}".into()),
            ("free/Chart.yaml", chart),
        ]
    };
    let git = change(&files("15.5.38"), &files("16.4.13"));
    git.skewgate("check pinned/Chart.yaml --base main --preset all").ok();
    git.skewgate("check free/Chart.yaml --base main --preset all").exits(1);
}

#[test]
fn a_finding_in_a_file_that_was_not_named_has_its_path_in_the_repository() {
    let files = |version: &str| {
        let deployer = json!({
            "apiVersion": "kustomize.toolkit.fluxcd.io/v1", "kind": "Kustomization", "metadata": {"name": "apps"},
            "spec": {"path": "./apps", "postBuild": {"substitute": {"VERSION": version}}},
        });
        [
            ("clusters/apps.yaml", yaml(&[deployer])),
            ("apps/a.yaml", yaml(&[release("longhorn", "${VERSION}", json!({}))])),
        ]
    };
    let run = change(&files("1.6.2"), &files("1.8.1")).skewgate("check apps --base main --preset all -o json");
    assert_eq!(run.by_file(), "clusters/apps.yaml deny version-skip");
}

#[test]
fn kustomizations_that_include_one_another_end() {
    let files = |tag| {
        let again = "resources: [../a, ../a, ../b, ../b, db.yaml]".to_owned();
        let top = "resources: [a]".to_owned();
        [
            ("kustomization.yaml", top),
            ("a/kustomization.yaml", again.clone()),
            ("b/kustomization.yaml", again),
            ("a/db.yaml", yaml(&[workload("Deployment", tag)])),
        ]
    };
    assert_eq!(
        change(&files("postgres:16"), &files("postgres:17")).skewgate(CHECK).by_file(),
        "./a/db.yaml deny version-skip"
    );
}
