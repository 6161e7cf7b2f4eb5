//! `check --base`: skips that come with another change, and files that the change leaves alone.

use std::os::unix::fs::symlink;

use serde_json::json;

use crate::cases::carriers::workload;
use crate::cases::cluster_api::{cluster, kcp, md};
use crate::cases::polardbx::cn;
use crate::support::{Git, with, yaml};
use crate::unreadable::BROKEN;

fn cp(minor: u32, namespace: Option<&str>) -> String {
    yaml(&[with(kcp(format!("v1.{minor}.0")), json!({"metadata": {"namespace": namespace}}))])
}

fn found(git: &Git, args: &str) -> String {
    git.skewgate(&format!("check {args} --base main -o json")).by_file().replace("./", "")
}

#[test]
fn a_namespace_that_comes_goes_or_is_a_variable_hides_no_skip() {
    let (named, variable) = (Some("prod"), Some("${NAMESPACE}"));
    for (before, after) in [(None, named), (named, None), (named, variable), (variable, named), (None, variable)] {
        for file in ["cp.yaml", "moved/other.yaml"] {
            let git = Git::branched_from(&[("cp.yaml", cp(32, before))]);
            git.remove("cp.yaml");
            git.write(file, cp(34, after));
            assert_eq!(found(&git, "."), format!("{file} warn ambiguous-object"), "{before:?} {after:?}");
            git.commit();
            assert_eq!(found(&git, "."), format!("{file} warn ambiguous-object"), "{before:?} {after:?}");
        }
    }
    let git = Git::branched_from(&[("cp.yaml", cp(32, named))]);
    git.write("cp.yaml", cp(34, Some("another")));
    assert_eq!(found(&git, "."), "");
}

#[test]
fn a_second_copy_in_a_folder_is_reported_unless_it_is_the_same_or_one_of_many() {
    let git = Git::branched_from(&[
        ("one/cp.yaml", cp(32, None)),
        ("sites/a.yaml", cp(30, None)),
        ("sites/b.yaml", cp(31, None)),
    ]);
    git.write("sites/c.yaml", cp(34, None));
    git.write("one/next.yaml", cp(32, None));
    assert_eq!(found(&git, "."), "");
    git.write("one/next.yaml", cp(34, None));
    for path in [".", "one/next.yaml"] {
        assert_eq!(found(&git, path), "one/next.yaml warn ambiguous-object");
    }
}

#[test]
fn a_link_that_is_pointed_elsewhere_is_compared_with_where_it_led() {
    let git = Git::new();
    for minor in [32, 33, 34] {
        git.write(&format!("v{minor}/deep/cp.yaml"), cp(minor, None));
    }
    let point = |target: &str| {
        let _ = std::fs::remove_file(git.path().join("current"));
        symlink(target, git.path().join("current")).unwrap();
    };
    point("v32");
    git.commit();
    for (target, code) in [("v32", 0), ("v33", 0), ("v34", 1)] {
        point(target);
        for path in ["current", "current/deep/cp.yaml", "."] {
            git.skewgate(&format!("check {path} --base main")).exits(code);
        }
    }
}

#[test]
fn a_version_that_sops_leaves_in_clear_is_compared_and_ciphertext_is_not_blamed() {
    let (sops, secret) = (json!({"sops": {"mac": "ENC[a]", "version": "3.9.0"}}), "ENC[AES256_GCM,data:a,type:int]");
    let layout = with(cn(3, "a=2"), json!({"spec": {"topology": {"nodes": {"cn": {"replicas": secret}}}}}));
    let file = |version: &str| yaml(&[with(kcp(version), sops.clone()), with(layout.clone(), sops.clone())]);
    let git = Git::branched_from(&[("cp.sops.yaml", file("v1.32.0"))]);
    for (version, expected) in [("v1.33.0", ""), ("v1.34.0", "cp.sops.yaml deny version-skip"), (secret, "")] {
        git.write("cp.sops.yaml", file(version));
        assert_eq!(found(&git, "."), expected);
        git.skewgate("check . --base main").says(&["only the fields in clear were judged"]);
    }
}

#[test]
fn an_encrypted_workload_of_no_known_system_is_passed_over() {
    let file = |image| yaml(&[with(workload("Deployment", image), json!({"sops": {"mac": "ENC[a]"}})), kcp("v1.32.0")]);
    let git = Git::branched_from(&[("a.yaml", file("app:1"))]);
    git.write("a.yaml", file("app:2"));
    let report = git.skewgate("check . --base main -o json").ok().json();
    assert_eq!((&report["checked"], &report["passedOver"]), (&json!(1), &json!(1)));
}

#[test]
fn a_patch_or_a_replacement_is_judged_wherever_it_reaches_a_guarded_object() {
    let settings =
        json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings"}, "data": {"to": "v1.34.0"}});
    let replacement = |select: &str, path: &str| {
        let target = format!("{{select: {select}, fieldPaths: [{path}], options: {{create: true}}}}");
        format!("{{source: {{name: settings, fieldPath: data.to}}, targets: [{target}]}}")
    };
    let git = Git::branched_from(&[
        ("kustomization.yaml", "resources: [all.yaml]".into()),
        ("all.yaml", yaml(&[cluster(), kcp("v1.32.0"), md("v1.32.0"), settings])),
        ("bump.yaml", "- {op: replace, path: /spec/version, value: v1.34.0}".into()),
        ("any.yaml", "{apiVersion: v1, kind: Any, metadata: {name: any}, spec: {version: v1.34.0}}".into()),
        ("listed.yaml", format!("- {}", replacement("{name: cp}", "spec.version"))),
    ]);
    for (entry, is_denied) in [
        ("patches: [{path: bump.yaml, target: {name: cp}}]".to_owned(), true),
        ("patches: [{path: any.yaml, target: {name: 'c.*'}}]".into(), true),
        ("patches: [{path: bump.yaml, target: {kind: '.*ControlPlane'}}]".into(), true),
        ("patches: [{path: bump.yaml, target: {labelSelector: a=b}}]".into(), false),
        ("patches: [{path: bump.yaml, target: {name: elsewhere}}]".into(), false),
        ("patches: [{path: any.yaml, target: {kind: 'Config.*'}}]".into(), false),
        ("replacements: [{path: listed.yaml}]".into(), true),
        (format!("replacements: [{}]", replacement("{kind: KubeadmControlPlane}", "spec.version")), true),
        (format!("replacements: [{}]", replacement("{kind: KubeadmControlPlane}", "metadata.labels.a")), false),
    ] {
        git.write("kustomization.yaml", format!("resources: [all.yaml]\n{entry}"));
        let outline = git.skewgate("check . --base main -o json").exits(is_denied.into()).outline();
        assert_eq!(outline, if is_denied { "deny version-skip" } else { "" }, "{entry}");
    }
}

#[test]
fn a_broken_file_that_the_change_leaves_alone_is_a_note_and_repeats_are_folded() {
    let git =
        Git::branched_from(&[("cp.yaml", &*cp(32, None)), ("a.yaml", BROKEN), ("b.yaml", BROKEN), ("c.yaml", BROKEN)]);
    // Neither a new time stamp nor a new name changes a file.
    git.write("a.yaml", BROKEN);
    git.git("mv c.yaml d.yaml");
    for (format, says) in [("text", "(3 times, first at ./a.yaml:"), ("github", "(3 times)")] {
        let run = git
            .skewgate(&format!("check . --base main --warnings-as-errors -o {format}"))
            .ok()
            .says(&[says, "3 notes"]);
        assert_eq!(run.stdout.matches("leaves alone cannot be read").count(), 1);
    }
    assert_eq!(git.skewgate("check . --base main -o json").json()["findings"].as_array().unwrap().len(), 3);
    git.write("cp.yaml", cp(34, None));
    git.skewgate("check . --base main").exits(1);
    for touched in ["b.yaml", "new.yaml"] {
        git.write(touched, format!("{BROKEN}# more\n"));
        git.skewgate("check . --base main").exits(2).says(&[touched]);
    }
}

#[test]
fn excluded_files_are_not_read_now_or_in_the_base() {
    let git = Git::branched_from(&[("cp.yaml", &*cp(32, None)), ("roles/web/a.j2.yaml", BROKEN)]);
    git.write("roles/web/a.j2.yaml", format!("{BROKEN}# more\n"));
    for pattern in ["roles", "./roles/", "web", "*.j2.yaml", "roles/**/*.yaml"] {
        for command in ["check . --base main --warnings-as-errors", "check cp.yaml roles", "mutate ."] {
            git.skewgate(&format!("{command} --exclude {pattern}")).ok();
        }
    }
    git.skewgate("check . --exclude /web").exits(2);
    git.skewgate("check . --exclude roles/[z-a]").exits(2).says(&["cannot read --exclude"]);
}
