//! Tables of changes to a repository, each with the findings that it has to get.

use rayon::prelude::*;
use regex_lite::Regex;
use serde_json::Value;

use super::Git;
use super::command::is_timeless;

pub const CHECK: &str = "check . --base main --preset all -o json";
const SHORTHANDS: [(&str, &str); 10] = [
    ("@MSK@", "resource \"aws_msk_cluster\" \"a\" {\n  kafka_version ="),
    ("@EKS@", "resource \"aws_eks_cluster\" \"a\" {\n  version ="),
    ("@RANCHER@", "@RELEASE@ {chart: {spec: {chart: rancher, version: 2.12.3}}}"),
    ("@FLUX@", "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: apps}\nspec:"),
    ("@RELEASE@", "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: release}\nspec:"),
    ("@SECRET@", "apiVersion: v1\nkind: Secret\nmetadata:"),
    ("@SET@", "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {name: set}\nspec:"),
    ("@APP@", "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: app}\nspec:"),
    (
        "@LONGHORN@",
        "{metadata: {name: 'l-{{name}}'}, spec: {destination: {name: '{{name}}'}, source: {chart: longhorn, targetRevision: '{{version}}'}}}",
    ),
    (
        "@DATABASE@",
        "{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {template: {spec: {containers: \
         [{name: db, image: 'postgres:16.4', volumeMounts: [{name: d, mountPath: /var/lib/postgresql/data}]}]}}}}",
    ),
];

/// Each row's title, its findings and its files.
fn rows(table: &'static str) -> Vec<(&'static str, &'static str, &'static str)> {
    let row = |text: &'static str| {
        let (heading, _) = text.split_once('\n').unwrap();
        let (title, expected) = heading.split_once(" =>").unwrap();
        (title, expected.trim(), text)
    };
    table.split("\n== ").skip(1).map(row).collect()
}

/// `side` is `$1` for the old text, and `$2` for the new.
pub fn files_of(row: &str, side: &str) -> Vec<(String, String)> {
    let text = SHORTHANDS.iter().fold(row.to_owned(), |text, (short, long)| text.replace(short, long));
    let text = Regex::new(r"<<(.*?)\|(.*?)>>").unwrap().replace_all(&text, side);
    let files = text.split("\n-- ").skip(1).map(|file| file.split_once('\n').unwrap());
    files.map(|(path, text)| (path.to_owned(), format!("{}\n", text.trim_end()))).collect()
}

/// `save` makes a file's bytes of its text.
pub fn change(row: &str, save: fn(String) -> String) -> Git {
    let old = files_of(row, "$1");
    let git = Git::branched_from(&Vec::from_iter(old.iter().map(|(path, text)| (&**path, save(text.clone())))));
    files_of(row, "$2").into_iter().for_each(|(path, text)| drop(git.write(&path, save(text))));
    git
}

pub fn row(table: &'static str, title: &str) -> &'static str {
    rows(table).into_iter().find(|row| row.0 == title).unwrap().2
}

/// The notes on a fit that could not be checked are left out, and so are environments that `expected` does not name.
pub fn findings(report: &Value, expected: &str) -> String {
    let is_about_fit = |it: &&Value| it["severity"] == "note" && it["guard"].is_string() && it["code"] == "not-checked";
    let line = |it: &Value| {
        let text = |key: &str| it[key].as_str().unwrap_or_default().trim_start_matches("./");
        let names = Vec::from_iter(it["environments"].as_array().unwrap().iter().map(|name| name.as_str().unwrap()));
        let names =
            if expected.contains('[') && !names.is_empty() { format!(" [{}]", names.join(" ")) } else { String::new() };
        let verdict = text("severity").replace("error", "deny").replace("warning", "warn");
        format!("{verdict} {} {}:{}{names}", text("code"), text("file"), it["line"])
    };
    Vec::from_iter(
        report["findings"].as_array().unwrap().iter().filter(|it| !is_about_fit(it) && is_timeless(it)).map(line),
    )
    .join(", ")
}

pub fn check_rows(table: &'static str, save: fn(String) -> String) {
    let failure = |(title, expected, row): &(&str, &str, &str)| {
        let run = change(row, save).skewgate(CHECK);
        let found = if run.code == 2 { run.stderr.clone() } else { findings(&run.json(), expected) };
        (found != *expected).then(|| format!("{title}:\n  expected {expected}\n  found    {found}"))
    };
    let failures: Vec<_> = rows(table).par_iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

pub fn as_on_windows(text: String) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}
