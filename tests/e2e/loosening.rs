//! `check --base` on a change that edits the policy by which it is judged.

use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::cases::policy;
use crate::support::{Git, Run, run, skewgate, with, yaml};

const DEFAULT: &str = ".skewgate.yaml";
const CHECK: &str = "check . --base main -o json";

fn file(spec: Value) -> String {
    yaml(&[policy("mine", spec)])
}

fn chart(version: &str) -> String {
    format!("apiVersion: v2\ndependencies:\n  - name: longhorn\n    version: {version}\n")
}

/// The base has this policy in `name`, and the change skips a release of Longhorn.
fn skip_under(name: &str, spec: Value) -> Git {
    let git = Git::branched_from(&[("Chart.yaml", chart("1.6.2")), (name, file(spec))]);
    git.write("Chart.yaml", chart("1.8.1"));
    git
}

fn enforcing() -> Value {
    json!({"presets": ["longhorn"]})
}

fn forbidding() -> Value {
    with(enforcing(), json!({"forbidOverrides": true}))
}

fn off() -> Value {
    json!({"guards": {"longhorn": {"mode": "Off"}}})
}

fn exception(patch: Value) -> Value {
    json!({"exceptions": [with(json!({"codes": ["version-skip"], "reason": "a", "expires": "2999-01-01"}), patch)]})
}

fn loosened_fields(run: &Run) -> String {
    let report = run.json();
    let findings = report["findings"].as_array().unwrap().iter().filter(|it| it["code"] == "policy-loosened");
    Vec::from_iter(findings.map(|it| it["field"].as_str().unwrap().trim_start_matches("spec."))).join(" ")
}

/// Each row has a strict spec, a loose one, and the keys to warn of. The way back has to be quiet.
fn assert_loosens(rows: &[(Value, Value, &str)]) {
    let git = Git::branched_from(&[("Chart.yaml", chart("1.6.2"))]);
    for (strict, loose, fields) in rows {
        for (old, new, expected) in [(strict, loose, *fields), (loose, strict, "")] {
            assert_eq!(edit(&git, old, new), expected, "{old} -> {new}");
        }
    }
}

fn edit(git: &Git, old: &Value, new: &Value) -> String {
    git.write(DEFAULT, file(old.clone()));
    git.commit();
    git.write(DEFAULT, file(new.clone()));
    loosened_fields(&git.skewgate("check . --base HEAD -o json").ok())
}

#[test]
fn a_skip_that_switches_its_guard_off_gets_a_warning_on_that_line() {
    let git = skip_under(DEFAULT, enforcing());
    git.write(DEFAULT, file(with(enforcing(), off())));
    let says = ["warning: [policy-loosened] spec.guards.longhorn.mode", "from Enforce to Off", "mode: \"Off\""];
    git.skewgate("check . --base main").ok().says(&says);
    git.skewgate("check . --base main --warnings-as-errors").exits(1);
    // From a folder that does not hold the policy, and on a rendering.
    git.write("sub/a.yaml", "{apiVersion: v1, kind: Namespace, metadata: {name: a}}");
    git.write("sub/Chart.yaml", "name: a");
    for args in [["check", "."], ["check", "--render=echo '{apiVersion: v1, kind: Namespace}'"]] {
        run(skewgate(&git.path().join("sub")).args(args).arg("--base=main"), "").ok().says(&says);
    }
}

#[test]
fn every_setting_that_lets_more_pass_is_named() {
    let own = |settings| json!({"guards": {"polardbx": settings}});
    let scope = |scope| own(json!({"scope": scope}));
    let tiers =
        |values| scope(json!({"selector": {"matchExpressions": [{"key": "a", "operator": "In", "values": values}]}}));
    let severity = |code: &str, severity| json!({"severities": {code: severity}});
    let parameter = |guard: &str, key: &str, value: Value| json!({"parameters": {guard: {key: value}}});
    let plane = json!([{"group": "example.com", "kind": "Plane", "plural": "planes"}]);
    let none = || json!({});
    assert_loosens(&[
        (none(), json!({"mode": "Warn"}), "mode"),
        (none(), off(), "guards.longhorn.mode"),
        (own(json!({"mode": "Warn"})), own(json!({"mode": "Audit"})), "guards.polardbx.mode"),
        (json!({"presets": ["all"]}), enforcing(), "presets"),
        (json!({"guards": {"longhorn": {"mode": "Enforce"}}}), none(), "presets"),
        (none(), severity("version-skip", "warning"), "severities.version-skip"),
        (severity("kind-misspelt", "error"), none(), "severities.kind-misspelt"),
        (severity("upgrade-advice", "warning"), none(), "severities.upgrade-advice"),
        (none(), own(severity("name-missing", "note")), "guards.polardbx.severities.name-missing"),
        (json!({"forbidOverrides": true}), none(), "forbidOverrides"),
        (forbidding(), with(forbidding(), own(json!({"forbidOverrides": false}))), "guards.polardbx.forbidOverrides"),
        (none(), scope(json!({"namespaces": ["a"]})), "guards.polardbx.scope"),
        (scope(json!({"namespaces": ["a", "b"]})), scope(json!({"namespaces": ["a"]})), "guards.polardbx.scope"),
        (none(), scope(json!({"excludeNamespaces": ["a"]})), "guards.polardbx.scope"),
        (tiers(json!(["x", "z"])), tiers(json!(["x"])), "guards.polardbx.scope"),
        (none(), exception(none()), "exceptions[0]"),
        (exception(json!({"name": "a"})), exception(none()), "exceptions[0]"),
        (exception(none()), exception(json!({"expires": "2999-01-02"})), "exceptions[0]"),
        (exception(none()), exception(json!({"codes": ["version-skip", "version-misfit"]})), "exceptions[0]"),
        (none(), parameter("kubermatic", "maxLag", json!(3)), "parameters.kubermatic.maxLag"),
        (parameter("cluster-api", "controlPlanes", plane), none(), "parameters.cluster-api.controlPlanes"),
        (none(), parameter("shutdown", "trustedUsers", json!(["*"])), "parameters.shutdown.trustedUsers"),
    ]);
}

fn ledger(patch: Value) -> Value {
    let upgrades = json!([{"maxMajors": 1, "strength": "Enforced"}]);
    let system = json!({"name": "ledger", "images": [{"repositories": ["acme/ledger"]}], "upgrades": upgrades});
    json!({"systems": [with(system, patch)]})
}

fn queues(patch: Value) -> Value {
    let resource = json!({"group": "example.com", "kind": "Queue", "plural": "queues"});
    let rule = json!({"name": "queues", "resource": resource, "version": "spec.version", "ladder": {"maxMinors": 1}});
    json!({"rules": [with(rule, patch)]})
}

#[test]
fn any_edit_of_the_environments_is_named() {
    let git = Git::branched_from(&[("Chart.yaml", chart("1.6.2"))]);
    let at = |version| json!({"environments": [{"name": "prod", "paths": ["."], "kubernetes": version}]});
    assert_eq!(edit(&git, &at("1.33"), &at("1.35")), "environments");
    assert_eq!(edit(&git, &at("1.33"), &with(at("1.33"), enforcing())), "");
}

#[test]
fn a_rule_or_system_that_lets_more_pass_is_named() {
    let none = || json!({});
    let upgrades = |majors, strength| ledger(json!({"upgrades": [{"maxMajors": majors, "strength": strength}]}));
    let images = |repositories| ledger(json!({"images": [{"repositories": repositories}]}));
    assert_loosens(&[
        (ledger(none()), none(), "systems.ledger"),
        (ledger(none()), upgrades(2, "Enforced"), "systems.ledger"),
        (ledger(none()), upgrades(1, "Advice"), "systems.ledger"),
        (ledger(none()), ledger(json!({"upgrades": null})), "systems.ledger"),
        (ledger(none()), ledger(json!({"exemptions": [{"reason": "a", "mentions": ["a"]}]})), "systems.ledger"),
        (images(json!(["acme/ledger", "acme/books"])), ledger(none()), "systems.ledger"),
        (queues(none()), none(), "rules.queues"),
        (queues(none()), queues(json!({"ladder": {"maxMinors": 2}})), "rules.queues"),
        (queues(none()), queues(json!({"ladder": null})), "rules.queues"),
        (queues(none()), queues(json!({"downgrades": "Allow"})), "rules.queues"),
    ]);
    let git = Git::branched_from(&[("Chart.yaml", chart("1.6.2"))]);
    for (old, new, fields) in [
        (enforcing(), ledger(json!({"name": "longhorn"})), "systems.longhorn"),
        (enforcing(), queues(json!({"name": "longhorn"})), "rules.longhorn"),
        (none(), ledger(json!({"charts": [{"names": ["longhorn"]}]})), "systems.ledger"),
        (none(), images(json!(["postgres"])), "systems.ledger"),
        (queues(none()), queues(json!({"when": [{"path": "spec.a", "equals": ["b"]}]})), "rules.queues"),
    ] {
        assert_eq!(edit(&git, &old, &new), fields, "{old} -> {new}");
    }
}

#[test]
fn an_edit_that_lets_no_more_pass_is_quiet() {
    let git = Git::branched_from(&[("Chart.yaml", chart("1.6.2"))]);
    for (old, new) in [
        (enforcing(), json!({"guards": {"longhorn": {"mode": "Enforce"}}})),
        (json!({"mode": "Enforce"}), json!({})),
        (exception(json!({})), exception(json!({"reason": "reworded"}))),
        (json!({}), exception(json!({"expires": "2020-01-01"}))),
        (ledger(json!({})), ledger(json!({"title": "Ledger", "checked": "2026-01-01"}))),
        (off(), with(off(), json!({"guards": {"longhorn": {"scope": {"namespaces": ["a"]}}}}))),
    ] {
        assert_eq!(edit(&git, &old, &new), "", "{old} -> {new}");
    }
}

#[test]
fn a_default_file_that_is_deleted_or_added_is_compared_with_none() {
    let git = skip_under(DEFAULT, enforcing());
    git.remove(DEFAULT);
    assert_eq!(
        git.skewgate(CHECK).ok().says(&["deletes its own"]).outline(),
        "warn version-skip, warn policy-loosened"
    );
    assert_eq!(git.skewgate(&format!("{CHECK} --preset all")).exits(1).outline(), "deny version-skip");
    git.write("named.yaml", file(json!({})));
    assert_eq!(loosened_fields(&git.skewgate(&format!("{CHECK} --policy named.yaml"))), "presets");

    let git = skip_under("example.yaml", off());
    git.git("mv example.yaml .skewgate.yaml");
    assert_eq!(git.skewgate(CHECK).ok().outline(), "warn policy-loosened");
}

#[test]
fn named_files_and_folders_are_compared_through_moves_and_links() {
    let git = skip_under("policies/a.yaml", enforcing());
    let fields = |path: &str| loosened_fields(&git.skewgate(&format!("{CHECK} --policy {path}")));
    git.write("policies/b.yaml", yaml(&[policy("other", off())]));
    for path in ["policies", "./policies/", git.path().join("policies").to_str().unwrap()] {
        assert_eq!(fields(path), "guards.longhorn.mode");
    }
    assert_eq!(fields("policies/a.yaml"), "");
    git.git("mv policies/a.yaml moved.yaml");
    git.write("moved.yaml", file(json!({"presets": ["rook"]})));
    assert_eq!(fields("moved.yaml"), "presets");

    symlink("moved.yaml", git.path().join("link")).unwrap();
    git.write(".gitignore", "fetched.yaml");
    git.commit();
    git.git("branch -f main");
    git.write("moved.yaml", file(json!({})));
    assert_eq!(fields("link"), "presets");
    // Neither of these is a part of the change.
    git.write("fetched.yaml", file(off()));
    assert_eq!(fields("fetched.yaml"), "");
    assert_eq!(loosened_fields(&git.pipe(&format!("{CHECK} --policy -"), &file(off()))), "");
}

#[test]
fn a_base_that_forbids_overrides_judges_the_change_that_loosens_it() {
    let own = with(enforcing(), json!({"guards": {"longhorn": {"forbidOverrides": true}}}));
    for base in [forbidding(), own] {
        let git = skip_under(DEFAULT, base.clone());
        git.write("Chart.yaml", chart("1.8.1 # skewgate: allow version-skip=1.6.2..1.8.1"));
        let silenced = json!({"mode": "Off", "severities": {"policy-loosened": "note"}});
        let patches = [off(), exception(json!({})), json!({"presets": null}), silenced];
        for loosened in patches.map(|patch| with(base.clone(), patch)).into_iter().chain([enforcing()]) {
            git.write(DEFAULT, file(loosened.clone()));
            let outline = git.skewgate(CHECK).exits(1).says(&["its policies judge this change"]).outline();
            assert!(outline.starts_with("deny version-skip, warn policy-loosened"), "{loosened}: {outline}");
        }
        git.remove(DEFAULT);
        git.skewgate(CHECK).exits(1);
    }
}

#[test]
fn todays_policy_judges_where_it_is_stricter_or_overrides_are_not_forbidden() {
    let git = skip_under(DEFAULT, json!({"forbidOverrides": true}));
    git.write(DEFAULT, file(forbidding()));
    assert_eq!(git.skewgate(CHECK).exits(1).outline(), "deny version-skip");

    let base = with(enforcing(), json!({"guards": {"postgres": {"forbidOverrides": true}}}));
    let git = skip_under(DEFAULT, base.clone());
    git.write(DEFAULT, file(with(base, off())));
    assert_eq!(git.skewgate(CHECK).ok().outline(), "warn policy-loosened");
}

#[test]
fn a_loosening_on_its_own_is_the_way_through() {
    let git = skip_under(DEFAULT, forbidding());
    let check = "check . --base main --warnings-as-errors -o json";
    git.write(DEFAULT, file(with(forbidding(), exception(json!({})))));
    git.write("Chart.yaml", chart("1.6.2"));
    assert_eq!(git.skewgate(check).ok().outline(), "warn policy-loosened");
    // A file of any name may hold a version.
    git.write("versions.env", "LONGHORN=1.8.1");
    git.git("add versions.env");
    assert_eq!(git.skewgate(check).exits(1).outline(), "deny policy-loosened");
    git.commit();
    git.git("branch -f main");
    git.write("Chart.yaml", chart("1.8.1"));
    assert_eq!(git.skewgate(check).ok().outline(), "warn version-skip");
}

#[test]
fn the_base_says_how_severe_a_loosening_is() {
    let git = skip_under(DEFAULT, json!({"severities": {"policy-loosened": "error"}}));
    git.write(DEFAULT, file(off()));
    assert_eq!(git.skewgate(CHECK).exits(1).outline(), "deny policy-loosened, deny policy-loosened");
}

#[test]
fn a_policy_that_cannot_be_read_in_the_base_can_be_mended_with_a_warning() {
    let git = skip_under(DEFAULT, json!({"mod": "Warn"}));
    git.write(DEFAULT, file(off()));
    let run = git.skewgate(CHECK).ok().says(&[":.skewgate.yaml:", "spec.mod: unknown field"]);
    assert_eq!(run.outline(), "warn base-unreadable");

    let (inner, git) = (Git::branched_from(&[("a.yaml", file(forbidding()))]), skip_under("other.yaml", json!({})));
    git.git(&format!("submodule -q add {} inner", inner.path().display()));
    git.commit();
    let check = || git.skewgate("check Chart.yaml --base HEAD --policy inner/a.yaml -o json").ok().outline();
    assert_eq!(check(), "");
    git.write("inner/a.yaml", file(off()));
    assert_eq!(check(), "warn base-unreadable");
}

#[test]
fn a_link_to_a_policy_that_git_does_not_hold_is_no_change() {
    let (shared, git) = (Git::branched_from(&[("a.yaml", file(off()))]), skip_under("other.yaml", json!({})));
    git.git(&format!("submodule -q add {} shared", shared.path().display()));
    symlink("shared/a.yaml", git.path().join(DEFAULT)).unwrap();
    git.commit();
    assert_eq!(git.skewgate("check Chart.yaml --base HEAD -o json").ok().outline(), "");
}

#[test]
fn a_policy_that_a_new_gitignore_hides_counts_as_deleted() {
    let git = Git::branched_from(&[
        ("Chart.yaml", chart("1.6.2")),
        ("policies/strict.yaml", file(forbidding())),
        ("policies/empty.yaml", yaml(&[policy("other", json!({}))])),
    ]);
    git.write("Chart.yaml", chart("1.8.1"));
    git.write(".gitignore", "strict.yaml");
    let run = git.skewgate(&format!("{CHECK} --policy policies")).exits(1);
    assert!(run.outline().starts_with("deny version-skip, warn policy-loosened"), "{}", run.outline());
}

#[test]
fn every_format_has_the_warning_and_keeps_the_policys_text_as_text() {
    let git = skip_under(DEFAULT, enforcing());
    git.write(DEFAULT, yaml(&[policy("a<b\n::error::c", with(enforcing(), exception(json!({}))))]));
    let report = |format: &str| git.skewgate(&format!("check . --base main -o {format}")).says(&["policy-loosened"]);
    let github = report("github").says(&["::warning file=.skewgate.yaml,"]).stdout;
    assert!(!github.lines().any(|line| line.starts_with("::error::c")), "{github}");
    roxmltree::Document::parse(&report("junit").stdout).unwrap();
    let sarif = report("sarif").json();
    assert_eq!(sarif["runs"][0]["results"].as_array().unwrap().last().unwrap()["ruleId"], "policy-loosened");
}
