//! Environments as users meet them, and what follows from judging what each cluster gets.

use serde_json::{Value, json};

use super::{CHECK, change, release, talconfig};
use crate::support::{Folder, Git, Run};

fn pinned(version: &str) -> String {
    let patch = format!("- {{op: replace, path: /spec/chart/spec/version, value: {version}}}");
    format!("resources: [../base]\npatches:\n- target: {{kind: HelmRelease}}\n  patch: |\n    {patch}\n")
}

/// Longhorn in a base that dev and staging follow, and that prod pins.
fn fleet(base: &str, prod: &str) -> Vec<(&'static str, String)> {
    vec![
        ("base/kustomization.yaml", "resources: [longhorn.yaml]".into()),
        ("base/longhorn.yaml", release("longhorn", base)),
        ("dev/kustomization.yaml", "resources: [../base]".into()),
        ("staging/kustomization.yaml", "resources: [../base]".into()),
        ("prod/kustomization.yaml", pinned(prod)),
    ]
}

fn folder_of(files: &[(&str, String)]) -> Folder {
    let folder = Folder::new();
    for (name, text) in files {
        folder.write(name, text);
    }
    folder
}

/// These fields of each entry of a list in the JSON output.
fn rows(run: &Run, list: &str, fields: &[&str]) -> Value {
    let row = |entry: &Value| Value::from_iter(fields.iter().map(|field| entry[field].clone()));
    run.json()[list].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn one_fault_on_one_line_is_one_finding_that_lists_its_environments() {
    let run = change(&fleet("1.6.2", "1.5.1"), &fleet("1.8.1", "1.6.2")).skewgate(CHECK).exits(1);
    assert_eq!(rows(&run, "findings", &["code", "environments"]), json!([["version-skip", ["dev", "staging"]]]));
    let expected = json!([
        ["1.6.2", "1.8.1", "./base/longhorn.yaml", ["dev", "staging"], "denied"],
        ["1.5.1", "1.6.2", "./prod/kustomization.yaml", ["prod"], "allowed"],
    ]);
    assert_eq!(rows(&run, "changes", &["from", "to", "file", "environments", "verdict"]), expected);
}

#[test]
fn env_narrows_the_report_and_an_unknown_name_lists_the_known() {
    let git = change(&fleet("1.6.2", "1.5.1"), &fleet("1.8.1", "1.6.2"));
    assert_eq!(git.skewgate(&format!("{CHECK} --env prod")).ok().outline(), "");
    let dev = git.skewgate(&format!("{CHECK} --env dev")).exits(1);
    assert_eq!(rows(&dev, "findings", &["environments"]), json!([[["dev"]]]));
    git.skewgate(&format!("{CHECK} --env qa")).exits(2).says(&["no environment is named", "dev, prod, staging"]);
}

#[test]
fn an_audit_names_the_line_on_which_an_edit_would_count() {
    let folder = folder_of(&fleet("1.8.1", "1.6.2"));
    let audit = folder.skewgate("audit . --env prod -o json").ok();
    assert_eq!(rows(&audit, "pins", &["version", "file", "line"]), json!([["1.6.2", "./prod/kustomization.yaml", 5]]));
    assert_eq!(rows(&audit, "environments", &["name", "foundBy"]), json!([["prod", "kustomization"]]));
}

#[test]
fn a_policy_declares_an_environment_and_its_kubernetes() {
    let environment = json!({"name": "edge", "paths": ["one/**"], "kubernetes": "1.35"});
    let policy = json!({
        "apiVersion": "skewgate.dev/v1alpha1", "kind": "GatePolicy", "metadata": {"name": "a"},
        "spec": {"environments": [environment, {"name": "typo", "paths": ["nowhere"]}]},
    });
    let rancher = release("rancher", "2.12.0");
    let folder = folder_of(&[("one/a.yaml", rancher.clone()), ("two/a.yaml", rancher), ("p.json", policy.to_string())]);
    let audit = folder.skewgate("audit one two --policy p.json --preset all -o json").exits(1);
    assert_eq!(rows(&audit, "findings", &["code", "environments"]), json!([["version-misfit", ["edge"]]]));
    assert_eq!(rows(&audit, "environments", &["name", "foundBy"])[0], json!(["edge", "policy"]));
    folder.skewgate("audit one two --policy p.json --env typo").exits(2).says(&["has nothing in the files"]);
}

#[test]
fn a_tag_in_a_string_of_values_is_located_at_the_tag() {
    let application = |tag| {
        let values = format!("        host: 10.17.0.1\n        image: {{repository: postgres, tag: \"{tag}\"}}\n");
        let head = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: db}\n";
        [("db.yaml", format!("{head}spec:\n  source:\n    chart: app\n    helm:\n      values: |\n{values}"))]
    };
    let run = change(&application("16"), &application("17")).skewgate(CHECK);
    assert_eq!(rows(&run, "findings", &["code", "line", "column"]), json!([["version-skip", 10, 45]]));
}

#[test]
fn an_unchanged_patch_file_of_any_ending_is_read_in_the_base_too() {
    let mut files = fleet("1.5.1", "1.5.1");
    files[4].1 = "resources: [../base]\npatches: [{path: pin.patch, target: {kind: HelmRelease}}]".into();
    let pin = |version: &str| format!("- {{op: replace, path: /spec/chart/spec/version, value: {version}}}");
    files.push(("prod/pin.patch", pin("1.7.2")));
    let git = Git::branched_from(&files);
    assert_eq!(git.skewgate(CHECK).ok().outline(), "");
    git.write("prod/pin.patch", pin("1.9.0"));
    assert_eq!(git.skewgate(CHECK).by_file(), "prod/pin.patch deny version-skip");
}

#[test]
fn the_revert_of_a_commit_that_only_dropped_a_pin_is_a_rollback() {
    let git = Git::new();
    git.commit_on(0, &fleet("1.7.2", "1.6.2"));
    git.commit_on(100, &[("prod/kustomization.yaml", "resources: [../base]".into())]);
    git.git("checkout -q -b change");
    git.commit_on(101, &[("prod/kustomization.yaml", pinned("1.6.2"))]);
    assert_eq!(git.skewgate(CHECK).ok().outline(), "warn version-rollback");
}

#[test]
fn a_renamed_cluster_is_followed_though_a_folder_keeps_its_old_name() {
    let files = |folder: &'static str, longhorn, talos| {
        let spec = json!({"path": "./apps", "interval": "10m", "prune": true});
        let apps = json!({"apiVersion": "kustomize.toolkit.fluxcd.io/v1", "kind": "Kustomization", "metadata": {"name": "apps"}, "spec": spec});
        vec![
            (folder, format!("{apps:#}")),
            ("clusters/staging/apps.yaml", apps.to_string().replace("./apps", "./other")),
            ("apps/longhorn.yaml", release("longhorn", longhorn)),
            ("other/longhorn.yaml", release("longhorn", "1.8.2")),
            ("talos/prod/talconfig.yaml", talconfig(talos, "1.30.0")),
            ("talos/staging/talconfig.yaml", talconfig("1.9.0", "1.30.0")),
        ]
    };
    let git = change(
        &files("clusters/prod/apps.yaml", "1.7.2", "1.8.0"),
        &files("clusters/live/apps.yaml", "1.9.0", "1.10.0"),
    );
    let expected = "./talos/prod/talconfig.yaml warn version-skip, ./apps/longhorn.yaml deny version-skip";
    assert_eq!(git.skewgate(CHECK).by_file(), expected);
}

#[test]
fn an_application_for_another_cluster_is_not_held_against_the_hub() {
    let outline = |destination: &str| {
        let spec =
            json!({"source": {"chart": "rancher", "targetRevision": "2.10.0"}, "destination": {"name": destination}});
        let application = json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {"name": "a"}, "spec": spec});
        let hub =
            |version| [("talconfig.yaml", talconfig("1.10.0", version)), ("rancher.json", application.to_string())];
        change(&hub("1.31.0"), &hub("1.32.0")).skewgate(CHECK).outline()
    };
    assert_eq!([outline("in-cluster"), outline("spoke")], ["deny version-misfit", ""]);
}

#[test]
fn a_route_edits_neither_another_environment_nor_another_distribution() {
    let folder = folder_of(&[
        ("east/talconfig.yaml", talconfig("1.10.5", "1.33.4")),
        ("east/rook.yaml", release("rook-ceph", "v1.17.2")),
        ("west/talconfig.yaml", talconfig("1.10.5", "1.33.4")),
        ("west/rook.yaml", release("rook-ceph", "v1.17.2")),
    ]);
    let west = folder.skewgate("path kubernetes 1.33 1.34 --context . --env west").ok();
    assert!(!west.says(&["west/rook.yaml", "west/talconfig.yaml"]).stdout.contains("east/"));
    let eks = folder.skewgate("path eks 1.33 1.34 --context . --env west").ok();
    assert!(!eks.says(&["west/rook.yaml"]).stdout.contains("talconfig.yaml"));
}

#[test]
fn a_rule_of_a_policy_gets_overlays_and_history_as_a_system_does() {
    let resource = json!({"group": "a.io", "kind": "Queue", "plural": "queues"});
    let rule = json!({"name": "queues", "resource": resource, "version": "spec.version", "ladder": {"maxMinors": 1}});
    let policy = json!({"apiVersion": "skewgate.dev/v1alpha1", "kind": "GatePolicy", "metadata": {"name": "a"}, "spec": {"rules": [rule]}});
    let overlay = |version: &str| {
        let patch = format!("- {{op: replace, path: /spec/version, value: {version}}}");
        let kustomization =
            json!({"resources": ["queue.yaml"], "patches": [{"target": {"kind": "Queue"}, "patch": patch}]});
        ("app/kustomization.yaml", kustomization.to_string())
    };
    let queue = "apiVersion: a.io/v1\nkind: Queue\nmetadata: {name: a}\nspec: {version: 1.0.0}\n";
    let git = Git::new();
    git.commit_on(0, &[("policy.json", policy.to_string()), ("app/queue.yaml", queue.into()), overlay("2.1.0")]);
    git.commit_on(100, &[overlay("2.2.0")]);
    git.git("checkout -q -b change");
    let check = |version| {
        git.commit_on(101, &[overlay(version)]);
        git.skewgate("check app --base main --policy policy.json -o json").outline()
    };
    assert_eq!([check("2.4.0"), check("2.1.0")], ["deny version-skip", "warn version-rollback"]);
}
