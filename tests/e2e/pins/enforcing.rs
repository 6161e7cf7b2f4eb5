//! Every system warns until it is named, and what a user can do about a denial.

use serde_json::json;

use super::{at, change};
use crate::cases::policy;
use crate::support::{Folder, Git, files_in, objects_in, repo};

const CHART: &str = "apiVersion: v2\ndependencies:\n  - name: longhorn\n    version: @V@\n";

fn skip() -> Git {
    let files = [("storage/Chart.yaml", CHART)];
    change(&at(&files, "1.6.2"), &at(&files, "1.8.1"))
}

#[test]
fn a_first_run_warns_and_says_how_to_enforce() {
    let git = skip();
    let says = ["Longhorn: 1.6.2 -> 1.8.1", "via 1.7", "enforce the preset longhorn", "1 version compared"];
    git.skewgate("check . --base main --warnings-as-errors").ok().says(&says);
    let report = git.skewgate("check . --base main --preset longhorn -o json").exits(1).json();
    assert_eq!(
        [&report["compared"], &report["judged"], &report["findings"][0]["object"]],
        [&json!(1), &json!(0), &json!(null)]
    );
    for format in ["sarif", "junit", "github"] {
        git.skewgate(&format!("check . --base main --preset all -o {format}"))
            .exits(1)
            .says(&["version-skip", "storage/Chart.yaml"]);
    }
    git.write("storage/Chart.yaml", CHART.replace("@V@", "latest"));
    git.skewgate("check . --base main --warnings-as-errors").ok().says(&["[version-unreadable]"]);
    git.skewgate("check . --preset longhron").exits(2).says(&["did you mean longhorn?"]);
}

#[test]
fn a_file_at_the_top_of_the_repository_enforces() {
    let git = skip();
    git.write(".skewgate.yaml", policy("mine", json!({"presets": ["all"]})).to_string());
    git.skewgate("check . --base main").exits(1).says(&["using the policies in .skewgate.yaml"]);
    let mut below = crate::support::skewgate(&git.path().join("storage"));
    crate::support::run(below.args(["check", ".", "--base", "main"]), "").exits(1).says(&["../.skewgate.yaml"]);
    git.write("other.json", policy("other", json!({})).to_string());
    git.skewgate("check . --base main --policy other.json").ok();
}

#[test]
fn a_comment_overrides_one_step() {
    let (git, check) = (skip(), "check . --base main --preset all");
    git.skewgate(check).exits(1).says(&["add the comment # skewgate: allow version-skip=1.6.2..1.8.1"]);
    let allow = "# skewgate: allow version-skip=1.6.2..1.8.1";
    for (line, code) in [
        (format!("    version: 1.8.1 {allow}"), 0),
        (format!("    {allow}\n    version: 1.8.1"), 0),
        (format!("    version: 1.9.0 {allow}"), 1),
        (format!("    alias: longhorn {allow}\n    version: 1.8.1"), 1),
    ] {
        git.write("storage/Chart.yaml", CHART.replace("    version: @V@", &line));
        git.skewgate(check).exits(code);
    }
    git.write("storage/Chart.yaml", CHART.replace("@V@", &format!("1.8.1 {allow}")));
    git.write(".skewgate.yaml", policy("mine", json!({"forbidOverrides": true})).to_string());
    git.skewgate(check).exits(1);
}

#[test]
fn a_user_describes_a_system_in_a_file_of_their_own() {
    let files = [("deploy/versions.yml", "ledger: {release: '@V@'}")];
    let git = change(&at(&files, "3.1"), &at(&files, "5.0"));
    let ledger = |upgrades| {
        let files = json!([{"glob": "deploy/*.yml", "version": "ledger.release"}]);
        policy("mine", json!({"systems": [{"name": "ledger", "files": files, "upgrades": [upgrades]}]})).to_string()
    };
    git.write(".skewgate.yaml", ledger(json!({"maxMajors": 1, "strength": "Enforced", "way": "ask the ledger team"})));
    git.skewgate("check . --base main")
        .exits(1)
        .says(&["3.1 -> 5.0 skips required releases; upgrade via 4.0; ask the ledger team"]);
    git.skewgate("explain ledger").ok().says(&["more than 1 major", "ledger.release in deploy/*.yml"]);
    for (clause, says) in [
        (json!({"strength": "Enforced"}), "give one of maxMinors"),
        (json!({"needs": "soon", "strength": "Enforced"}), "spec.systems[0].upgrades[0].needs"),
        (json!({"stops": ["4"], "strength": "Enforced"}), "write a series as two numbers"),
        (json!({"maxSteps": 1, "strength": "Enforced"}), "list the system's releases"),
    ] {
        git.write(".skewgate.yaml", ledger(clause));
        git.skewgate("check . --base main").exits(2).says(&[".skewgate.yaml:1:", says]);
    }
}

#[test]
fn path_and_explain_know_each_system_in_its_own_spelling() {
    let folder = Folder::new();
    for (args, code, says) in [
        ("path postgres 15 17", 1, "run pg_upgrade"),
        ("path postgres 0.8.0-pg16 16.9", 0, "PostgreSQL to 16.9"),
        ("path mysql 8.0.40 9", 0, "1. MySQL to 8.4"),
        ("path k3s v1.30.4+k3s1 v1.33.1+k3s1", 0, "3 steps"),
        ("path cert-manager v1.17.0 v1.20.0", 0, "3 steps"),
        ("path longhorn 1.8.1 1.8.0", 1, "no route"),
        ("path postgres latest 17", 2, "is no version of postgres"),
        ("explain postgres", 0, "https://"),
        ("explain systems", 0, "nextcloud"),
    ] {
        folder.skewgate(args).exits(code).says(&[says]);
    }
}

#[test]
fn each_system_has_its_sources_and_vectors_for_both_verdicts() {
    let presets =
        Vec::from_iter(files_in(&repo("presets")).into_iter().filter(|it| it.parent().unwrap().ends_with("presets")));
    assert!(presets.len() >= 45);
    for file in presets {
        for system in objects_in(&file)[0]["spec"]["systems"].as_array().unwrap() {
            let is_complete = ["title", "summary", "checked"].iter().all(|key| system[key].is_string())
                && system["sources"][0].is_string();
            assert!(is_complete, "{}", file.display());
        }
        let suite = objects_in(&repo("presets/tests").join(file.file_name().unwrap())).remove(0);
        let expectations =
            Vec::from_iter(suite["spec"]["cases"].as_array().unwrap().iter().map(|case| &case["expect"]));
        let is_silent = |it: &&serde_json::Value| it.get("errors").or(it.get("warnings")).is_none();
        assert!(expectations.iter().all(|it| it["matched"].is_boolean()), "{}", file.display());
        let matched = || expectations.iter().copied().filter(|it| it["matched"] == true);
        assert!(matched().any(|it| is_silent(&it)) && !matched().all(|it| is_silent(&it)), "{}", file.display());
    }
}
