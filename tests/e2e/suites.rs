//! `skewgate test`

use serde_json::{Value, json};

use crate::cases::cluster_api::kcp;
use crate::support::{Folder, Run, files_in, named, repo, run, skewgate, with};

fn case(patch: Value) -> Value {
    let skip =
        json!({"name": "skip", "old": kcp("v1.31.0"), "new": kcp("v1.33.0"), "expect": {"errors": ["version-skip"]}});
    with(skip, patch)
}

fn test(spec: Value) -> Run {
    let folder = Folder::new();
    folder.write("suites/old.json", kcp("v1.31.0").to_string());
    let suite =
        json!({"apiVersion": "skewgate.dev/v1alpha1", "kind": "TestSuite", "metadata": {"name": "a"}, "spec": spec});
    folder.write("suites/a.json", format!("{suite:#}"));
    folder.skewgate("test suites")
}

#[test]
fn every_preset_has_a_suite_and_the_suites_pass() {
    for preset in files_in(&repo("presets")).iter().filter(|file| file.parent().unwrap().ends_with("presets")) {
        assert!(repo("presets/tests").join(preset.file_name().unwrap()).exists(), "{}", preset.display());
    }
    run(skewgate(&repo("")).args(["test", "presets/tests", "examples/suites"]), "").ok().says(&[" 0 failed"]);
}

#[test]
fn a_case_passes_only_with_exactly_the_expected_codes() {
    for (patch, code, says) in [
        (json!({}), 0, "1 case in 1 suite: 1 passed"),
        (json!({"old": "old.json", "expect": {"says": ["via 1.32"]}}), 0, "1 passed"),
        (json!({"new": null, "patch": {"spec": {"version": "v1.34.0"}}}), 0, "1 passed"),
        (json!({"expect": {"errors": []}}), 1, "unexpected error version-skip"),
        (json!({"new": kcp("v1.32.0")}), 1, "missing error version-skip"),
        (json!({"expect": {"says": ["via 1.99"]}}), 1, "no finding says"),
        (json!({"old": null, "new": {"kind": "Other"}, "expect": {"errors": []}}), 1, "no guard looked at it"),
        (json!({"old": named(kcp("v1.31.0"), "other")}), 2, "no old object has"),
        (json!({"old": "missing.yaml"}), 2, "cannot read"),
        (json!({"expect": null}), 2, "missing field `expect`"),
        (json!({"expect": {"error": []}}), 2, "spec.cases[0].expect.error: unknown field"),
        (json!({"expect": {"errors": ["version-skipp"]}}), 2, "spec.cases[0].expect.errors"),
        (json!({"olde": {}}), 2, "unknown field"),
    ] {
        test(json!({"cases": [case(patch)]})).exits(code).says(&[says]);
    }
}

#[test]
fn a_suite_that_tests_nothing_fails() {
    test(json!({"cases": []})).exits(2).says(&["at least one case"]);
    test(json!({})).exits(2).says(&["missing field `cases`"]);
    test(json!({"cases": [case(json!({}))], "policy": []})).exits(2).says(&["unknown field"]);
    Folder::new().pipe("test -", &kcp("v1.31.0").to_string()).exits(2).says(&["found no TestSuite"]);
}
