//! Holds each builder to the real program: an audit of the sources must find the same versions as an audit of the
//! program's output.
//!
//! The tables are the text files here. A row starts with `== TITLE => EXPECTED`, and each of its files with `-- PATH`.
//! It also gets the files before the first row, unless it has its own or says `(none)`. For kustomize and Flux those are
//! in `base.txt`, and the program builds the folder `prod`.

mod argo_cd;
mod compose;
mod helm;
mod terraform;

use std::collections::BTreeSet;
use std::process::Command;

use rayon::prelude::*;
use serde_json::Value;

use crate::support::{Folder, Run, repo, run};

const AUDIT: &str = "audit . -o json --preset all";
const KUSTOMIZE: &str = "kustomize build prod";
/// With `--dry-run` it asks no cluster, and it is given no kubeconfig by which it could.
const FLUX: &str = "flux build kustomization apps --path prod --kustomization-file cluster/apps.yaml --dry-run";

fn table(name: &str) -> String {
    std::fs::read_to_string(repo(&format!("tests/e2e/differential/{name}.txt"))).unwrap()
}

/// Each section's first line, and the rest of it.
fn sections<'a>(text: &'a str, mark: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    text.split(mark).skip(1).map(|section| section.split_once('\n').unwrap_or((section, "")))
}

/// `check` gets a row's files and what it expects. Every row that fails is listed.
fn each_row(name: &str, check: impl Fn(&Folder, &str) -> Result<(), String> + Sync) {
    let table = table(name);
    let base = Some(table.split("\n== ").next().unwrap().to_owned()).filter(|head| head.contains("\n-- "));
    let base = base.unwrap_or_else(|| self::table("base"));
    let rows = Vec::from_iter(sections(&table, "\n== "));
    assert!(!rows.is_empty());
    let failure = |(heading, files): &(&str, &str)| {
        let (folder, (title, expected)) = (Folder::new(), heading.split_once(" => ").unwrap());
        for (path, text) in sections(&format!("{base}\n{files}"), "\n-- ") {
            let file = folder.write(path, format!("{}\n", text.trim_end()));
            if text.trim() == "(none)" {
                std::fs::remove_file(file).unwrap();
            }
        }
        check(&folder, expected).err().map(|cause| format!("{title}: {cause}"))
    };
    let failures: Vec<_> = rows.par_iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{} of {} rows fail:\n{}", failures.len(), rows.len(), failures.join("\n"));
}

fn build(folder: &Folder, line: &str) -> Run {
    let (program, arguments) = line.split_once(' ').unwrap();
    let mut command = Command::new(program);
    command.args(arguments.split(' ')).current_dir(folder.path()).env_clear();
    command.env("HELMFILE_UPGRADE_NOTICE_DISABLED", "1").env("CHECKPOINT_DISABLE", "1");
    run(command.env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", folder.path()), "")
}

/// Each is `system version kind namespace/name`. Only those that are written under `folder` count.
fn pins(report: &Value, folder: &str) -> BTreeSet<String> {
    let line = |pin: &Value| {
        let text = |pointer| pin.pointer(pointer).and_then(Value::as_str).unwrap_or_default();
        let [system, version, kind, namespace, name] =
            ["/system", "/version", "/object/kind", "/object/namespace", "/object/name"].map(text);
        format!("{system} {version} {kind} {namespace}/{name}")
    };
    let all = report["pins"].as_array().unwrap().iter();
    all.filter(|pin| pin["file"].as_str().unwrap().starts_with(folder)).map(line).collect()
}

fn versions(pins: &BTreeSet<String>) -> BTreeSet<Vec<&str>> {
    pins.iter().map(|pin| pin.split(' ').take(2).collect()).collect()
}

fn files_that_fail(report: &Value) -> Vec<&str> {
    let failures = report["findings"].as_array().unwrap().iter().filter(|it| it["code"] == "build-failed");
    failures.map(|it| it["file"].as_str().unwrap().trim_start_matches("./")).collect()
}

/// `expected` lists all the versions, in the order of their systems.
fn agrees(folder: &Folder, program: &str, expected: &str) -> Result<(), String> {
    let (report, built) = (folder.skewgate(AUDIT).json(), build(folder, program));
    if built.code != 0 {
        return Err(format!("the program refuses it: {}", built.stderr));
    }
    let output = Folder::new();
    output.write("built.yaml", built.stdout);
    let (own, real) = (pins(&report, ""), pins(&output.skewgate(AUDIT).json(), ""));
    if !real.iter().filter_map(|pin| pin.split(' ').nth(1)).eq(expected.split(' ')) {
        return Err(format!("the program gives {real:?}, not {expected}"));
    }
    // An audit names the object in which a version is written, so only one in the base has the name that it is built with.
    if versions(&own) != versions(&real)
        || !pins(&report, "./base/").is_subset(&real)
        || !files_that_fail(&report).is_empty()
    {
        return Err(format!("the program gives {real:?}, and skewgate {own:?} with {}", report["findings"]));
    }
    Ok(())
}

#[test]
#[ignore = "needs kustomize: run scripts/test"]
fn a_kustomization_has_the_versions_that_kustomize_builds() {
    each_row("kustomize", |folder, expected| agrees(folder, KUSTOMIZE, expected));
}

#[test]
#[ignore = "needs Flux: run scripts/test"]
fn a_flux_kustomization_has_the_versions_that_flux_builds() {
    each_row("flux", |folder, expected| {
        // A row gives only the settings that it is about.
        let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
        let settings = String::from_iter(read("settings").lines().map(|line| format!("  {line}\n")));
        folder.write("cluster/apps.yaml", format!("{FLUX_KUSTOMIZATION}{settings}"));
        agrees(folder, FLUX, expected)
    });
}

const FLUX_KUSTOMIZATION: &str = "\
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: apps, namespace: flux-system}
spec:
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./prod
";

#[test]
#[ignore = "needs kustomize: run scripts/test"]
fn what_kustomize_refuses_is_reported_in_its_file_and_the_rest_is_judged() {
    each_row("refused", |folder, file| {
        if build(folder, KUSTOMIZE).code == 0 {
            return Err("kustomize builds it".to_owned());
        }
        let report = folder.skewgate(AUDIT).json();
        let has_the_rest = pins(&report, "").iter().any(|pin| pin.starts_with("cilium 1.15.1 "));
        let is_right = has_the_rest && files_that_fail(&report).contains(&file);
        is_right
            .then_some(())
            .ok_or_else(|| format!("skewgate gives {:?} with {}", pins(&report, ""), report["findings"]))
    });
}

/// kustomize would have to fetch the base, so these rows are held to no program.
#[test]
fn what_a_remote_base_may_hold_causes_no_failure() {
    each_row("remote", |folder, _| {
        let report = folder.skewgate(AUDIT).json();
        files_that_fail(&report).is_empty().then_some(()).ok_or_else(|| report["findings"].to_string())
    });
}
