//! Repositories of overlays and charts: patches, and `--render`.

use serde_json::{Value, json};

use crate::cases::cluster_api::{cluster, kcp, md};
use crate::cases::polardbx::cn;
use crate::cases::{arangodb, cockroachdb};
use crate::support::{Folder, Git, Run, run, skewgate, yaml};

/// The object's type and name with this spec alone.
fn patch(object: &Value, spec: Value) -> String {
    let metadata = json!({"name": object["metadata"]["name"]});
    yaml(&[json!({"apiVersion": object["apiVersion"], "kind": object["kind"], "metadata": metadata, "spec": spec})])
}

fn version(minor: u32) -> String {
    patch(&kcp(""), json!({"version": format!("v1.{minor}.0")}))
}

fn overlays() -> Git {
    let overlay = "resources: [../base]\nnamespace: fleet\npatches: [{path: cp.yaml}]\n".to_owned();
    Git::branched_from(&[
        ("base/kustomization.yaml", "resources: [all.yaml]\n".to_owned()),
        ("base/all.yaml", yaml(&[cluster(), kcp("v1.30.0"), md("v1.30.0")])),
        ("staging/kustomization.yaml", overlay.clone()),
        ("staging/cp.yaml", version(33)),
        ("prod/kustomization.yaml", overlay),
        ("prod/cp.yaml", version(31)),
    ])
}

fn render(git: &Git, commands: &[&str]) -> Run {
    let mut command = skewgate(git.path());
    command.args(["check", "--base", "main", "-o", "json"]).env("HOME", git.path());
    run(command.args(commands.iter().flat_map(|command| ["--render", command])), "")
}

#[test]
fn a_patch_is_judged_against_its_own_past() {
    let git = overlays();
    git.write("prod/cp.yaml", version(32));
    assert_eq!(git.skewgate("check . --base main -o json").ok().by_file(), "");
    git.write("prod/cp.yaml", version(33));
    assert_eq!(git.skewgate("check . --base main -o json").exits(1).by_file(), "./prod/cp.yaml deny version-skip");
    git.skewgate("check prod/cp.yaml --base main").exits(1).says(&["--> prod/cp.yaml:", "= in prod"]);
}

#[test]
fn a_patch_is_not_blamed_for_what_it_leaves_out() {
    let rules = json!({"topology": {"rules": {"components": {"cn": [{"name": "a", "replicas": 5, "selector": {"reference": "zone"}}]}}}});
    let invalid = json!({"topology": {"rules": {"components": {"cn": [{"name": "a", "replicas": "five"}]}}}});
    for (text, as_whole, as_patch) in [
        (patch(&cn(1, ""), rules), 1, 0),
        (patch(&cn(1, ""), invalid), 1, 1),
        (patch(&cockroachdb::crdb("v24.1.5"), json!({"nodes": 5})), 1, 0),
        (patch(&cockroachdb::crdb("v24.1.5"), json!({"nodes": 1})), 1, 1),
        (patch(&arangodb::deployment(json!({})), json!({"dbservers": {"count": 4}})), 0, 0),
        (patch(&kcp(""), json!({"version": 1.3})), 1, 1),
    ] {
        let folder = Folder::new();
        folder.write("patches/a.yaml", &text);
        assert_eq!(folder.skewgate("check .").code, as_whole, "{text}");
        for listing in ["patches: [{path: patches/a.yaml}]", "patchesStrategicMerge: [./patches/a.yaml]"] {
            folder.write("kustomization.yaml", listing);
            folder.skewgate("check patches").exits(as_patch);
        }
    }
}

#[test]
fn a_related_object_is_the_patched_one_and_never_the_patch() {
    let folder = Folder::new();
    folder.write("workers.yaml", yaml(&[cluster(), md("v1.34.0")]));
    folder.write("cp.yaml", version(31));
    let blamed = || folder.skewgate("check . -o json").by_file();
    assert_eq!(blamed(), "./cp.yaml deny worker-too-new, ./workers.yaml deny worker-too-new");
    folder.write("kustomization.yaml", "patches: [{path: cp.yaml}]");
    assert_eq!(blamed(), "./kustomization.yaml warn build-failed, ./cp.yaml deny worker-too-new");

    folder.write("base/cp.yaml", yaml(&[kcp("v1.34.0")]));
    folder.write("kustomization.yaml", "resources: [base/cp.yaml, workers.yaml]\npatches: [{path: cp.yaml}]");
    assert_eq!(blamed(), "./cp.yaml deny worker-too-new, ./workers.yaml deny worker-too-new");
    folder.write("md.yaml", patch(&md(""), json!({"template": {"spec": {"version": "v1.31.0"}}})));
    let both = "resources: [base/cp.yaml, workers.yaml]\npatches: [{path: cp.yaml}, {path: md.yaml}]";
    folder.write("kustomization.yaml", both);
    assert_eq!(blamed(), "");
}

#[test]
#[ignore = "needs kustomize: run scripts/test"]
fn each_render_command_is_an_environment() {
    let git = overlays();
    let both = ["kustomize build staging", "kustomize build prod"];
    assert_eq!(render(&git, &both).ok().json()["checked"], 6);
    git.write("staging/cp.yaml", version(34));
    assert_eq!(render(&git, &both).exits(1).by_file(), "<kustomize build staging> deny worker-too-old");

    git.write("staging/cp.yaml", version(33));
    let inline = "resources: [../base]\nnamespace: fleet\npatches:\n- target: {kind: KubeadmControlPlane}\n  \
        patch: '- {op: replace, path: /spec/version, value: v1.33.0}'\n";
    git.write("prod/kustomization.yaml", inline);
    git.remove("prod/cp.yaml");
    assert_eq!(git.skewgate("check . --base main -o json").by_file(), "./prod/kustomization.yaml deny version-skip");
    assert_eq!(render(&git, &both).exits(1).by_file(), "<kustomize build prod> deny version-skip");
}

#[test]
#[ignore = "needs Helm: run scripts/test"]
fn helm_renders_both_sides() {
    let git = Git::branched_from(&[
        ("chart/Chart.yaml", "apiVersion: v2\nname: fleet\nversion: 1.0.0\n".to_owned()),
        ("chart/templates/cp.yaml", yaml(&[kcp("VERSION")]).replace("VERSION", "{{ .Values.version }}")),
        ("chart/values.yaml", "version: v1.31.0\n".to_owned()),
    ]);
    git.skewgate("check . --base main").ok().says(&["0 objects read"]);
    git.write("chart/values.yaml", "version: v1.32.0\n");
    render(&git, &["helm template fleet chart"]).ok();
    git.write("chart/values.yaml", "version: v1.33.0\n");
    render(&git, &["helm template fleet chart"]).exits(1).says(&["upgrade via 1.32"]);
    let mut from_inside = skewgate(&git.path().join("chart"));
    run(from_inside.args(["check", "--base", "main", "--render", "helm template ."]).env("HOME", git.path()), "")
        .exits(1);
}

#[test]
fn a_command_that_fails_or_prints_nothing_is_never_a_pass() {
    let git = overlays();
    git.write("new.yaml", version(31));
    for (command, says) in [
        ("cat base/all.yaml; exit 3", "exit status: 3"),
        ("(cat base/all.yaml; false) | cat", "exit status: 1"),
        ("true", "found no Kubernetes object"),
        ("cat new.yaml", "in the base"),
        ("yes", "larger than 64 MiB"),
    ] {
        render(&git, &["cat base/all.yaml", command]).exits(2).says(&[says]);
    }
}
