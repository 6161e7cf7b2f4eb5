//! The offline commands: their input, output and exit status.

use serde_json::{Value, json};

use crate::cases::cluster_api::{cluster, kcp, md};
use crate::cases::polardbx::cn;
use crate::support::{Folder, Run, files_in, list, objects_in, repo, run, skewgate, upstream, with};

fn in_repo(args: &str) -> Run {
    run(skewgate(&repo("")).args(args.split_whitespace()), "")
}

const SKIP: &str = "check examples/cluster-api/after --old examples/cluster-api/before";
const SKIP_MESSAGE: &str = "v1.32.4 -> v1.34.1 skips required releases; upgrade via 1.33 \
                            (to override, annotate with skewgate.dev/allow: version-skip=v1.32.4..v1.34.1)";

#[test]
fn text_shows_the_source_line() {
    let expected = format!(
        "error: [version-skip] spec.version: {SKIP_MESSAGE}
 --> examples/cluster-api/after/control-plane.yaml:7:12
  |
7 |   version: v1.34.1
  |            ^^^^^^^ KubeadmControlPlane east

denied: 3 objects read, 3 judged by a guard, 1 changed, 0 not followed; 1 error, 0 warnings, 0 notes
"
    );
    assert_eq!(in_repo(SKIP).exits(1).stdout, expected);
}

#[test]
fn json_has_the_fields_of_the_contract() {
    let finding = json!({
        "code": "version-skip", "severity": "error", "guard": "cluster-api",
        "object": {"apiVersion": "controlplane.cluster.x-k8s.io/v1beta2", "kind": "KubeadmControlPlane", "namespace": null, "name": "east"},
        "field": "spec.version", "message": SKIP_MESSAGE, "override": "version-skip=v1.32.4..v1.34.1",
        "file": "examples/cluster-api/after/control-plane.yaml", "line": 7, "column": 12, "environments": ["."],
    });
    let change = json!({
        "system": "cluster-api", "from": "v1.32.4", "to": "v1.34.1", "environments": ["."],
        "file": "examples/cluster-api/after/control-plane.yaml", "line": 7, "verdict": "denied",
    });
    let expected = json!({
        "allowed": false, "checked": 3, "judged": 3, "compared": 0, "untraced": 0, "passedOver": 0,
        "findings": [finding], "changes": [change],
    });
    assert_eq!(in_repo(&format!("{SKIP} -o json")).exits(1).json(), expected);
}

#[test]
fn each_example_gets_the_verdict_that_it_should() {
    let (examples, theirs) = (repo("examples"), upstream().map(|upstream| files_in(&upstream.join("examples"))));
    // The example of a fleet also has files of values, and a Makefile.
    let own = files_in(&examples).into_iter().filter(|file| !file.starts_with(examples.join("argo-cd")));
    let files = Vec::from_iter(own.chain(theirs.into_iter().flatten()));
    assert!(files.len() > 5);
    for file in files {
        let is_faulty = file.ends_with("too-many.yaml") || file.parent().unwrap().ends_with("polardbx-invalid");
        let checked = run(skewgate(&examples).arg("check").arg(&file), "");
        assert_eq!(checked.code, i32::from(is_faulty), "{}:\n{}{}", file.display(), checked.stdout, checked.stderr);
    }
}

#[test]
fn what_cannot_be_read_is_never_a_pass() {
    let folder = Folder::new();
    folder.write("good.json", cn(3, "").to_string());
    folder.write("mixed/good.json", cn(3, "").to_string());
    folder.write("mixed/broken.yaml", "apiVersion: v1\nkind: ConfigMap\ndata:\n  a: b: c\n");
    folder.write("empty.yaml", "# nothing\n");
    folder.write("values.yaml", "replicas: 3\n");
    folder.write("settings.yaml", "replicas: 3\n");
    for (args, says) in [
        ("check mixed", "mixed/broken.yaml:4:"),
        ("check good.json --old mixed", "mixed/broken.yaml:4:"),
        ("check good.json --context mixed -o json", "mixed/broken.yaml:4:"),
        ("mutate mixed", "mixed/broken.yaml:4:"),
        ("check good.json missing.yaml", "cannot read missing.yaml"),
        ("check empty.yaml", "found no Kubernetes object in empty.yaml"),
        ("check values.yaml", "found no Kubernetes object in values.yaml"),
        ("check settings.yaml", "settings.yaml:1:1"),
        ("check - --old -", "standard input can be read only once"),
        ("check", "Usage:"),
    ] {
        let printed = folder.skewgate(args).exits(2).says(&[says]).stdout;
        let is_partial_report = printed.contains("incomplete: ") || printed.contains("\"allowed\": false");
        assert!(printed.is_empty() || is_partial_report, "{args}: {printed}");
    }
}

#[test]
fn a_folder_is_read_at_every_level_and_other_files_are_counted() {
    let folder = Folder::new();
    folder.write("apps/deep/bad.yml", cn(1, "a=2").to_string());
    folder.write("apps/values.yaml", "replicas: 3\n");
    folder.write("apps/README.md", "# {{ not YAML");
    let report = folder.skewgate("check apps -o json").exits(1).json();
    assert_eq!([&report["checked"], &report["passedOver"]], [1, 1]);
    assert_eq!(report["findings"][0]["file"], "apps/deep/bad.yml");
}

#[test]
fn a_missing_namespace_matches_only_another_missing_one() {
    let folder = Folder::new();
    folder.write("old.json", with(kcp("v1.30.0"), json!({"metadata": {"namespace": "prod"}})).to_string());
    folder.write("new.json", kcp("v1.34.0").to_string());
    folder.skewgate("check new.json --old old.json").ok();
    let report = folder.skewgate("check new.json --old old.json -n prod -o json").exits(1).json();
    assert_eq!(report["findings"][0]["object"]["namespace"], "prod");
}

#[test]
fn each_environment_meets_its_own_past_and_its_own_neighbours() {
    let folder = Folder::new();
    let environment = |path: &str, control_plane: &str, workers: Value| {
        folder.write(&format!("{path}/cluster.json"), list(&[cluster(), kcp(control_plane)]));
        folder.write(&format!("{path}/workers.json"), workers.to_string());
    };
    let legacy = || with(md("v1.28.0"), json!({"metadata": {"name": "legacy"}}));
    environment("old/staging", "v1.33.0", md("v1.33.0"));
    environment("new/staging", "v1.34.0", md("v1.33.0"));
    environment("old/prod", "v1.29.0", legacy());
    environment("new/prod", "v1.30.0", legacy());
    assert_eq!(folder.skewgate("check new --old old -o json").ok().outline(), "");

    folder.write("one.json", kcp("v1.34.0").to_string());
    assert_eq!(
        folder.skewgate("check one.json --old old -o json").outline(),
        "note not-checked, warn ambiguous-object"
    );
    folder.write("one.json", md("v1.34.0").to_string());
    assert_eq!(folder.skewgate("check one.json --context old -o json").outline(), "warn ambiguous-object");
}

#[test]
fn mutate_sets_no_anti_affinity_beside_a_claim_and_keeps_one_that_its_last_output_had() {
    let folder = Folder::new();
    let web = objects_in(&repo("examples/deployments/web.yaml")).remove(0);
    let volumes = json!([{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]);
    let with_claim = |deployment| with(deployment, json!({"spec": {"template": {"spec": {"volumes": volumes}}}}));
    let mutate = |flags: &str, deployment: &Value| {
        folder.pipe(&format!("mutate - -o json {flags}"), &deployment.to_string()).ok().json()["items"][0].take()
    };
    let (manifest, last_output) = (with_claim(web.clone()), with_claim(mutate("", &web)));
    assert_eq!(mutate("", &manifest)["spec"]["template"]["spec"]["affinity"], Value::Null);

    assert!(last_output["spec"]["template"]["spec"]["affinity"]["podAntiAffinity"].is_object());
    folder.write("last.json", last_output.to_string());
    assert_eq!(mutate("--old last.json", &manifest)["spec"], last_output["spec"]);
}

#[test]
fn mutate_prints_every_object_and_a_second_pass_changes_nothing() {
    let folder = Folder::new();
    let mut objects = objects_in(&repo("examples/deployments/web.yaml"));
    objects.push(cn(3, "a=1"));
    let once = folder.pipe("mutate -", &list(&objects)).ok().stdout;
    assert_eq!(folder.pipe("mutate -", &once).ok().stdout, once);

    let printed = folder.pipe("mutate - -o json", &once).ok().json();
    assert_eq!([&printed["apiVersion"], &printed["kind"]], ["v1", "List"]);
    assert_eq!(printed["items"][1], objects[1]);

    let bare = folder.pipe("mutate - --no-stamps -o json", &list(&objects)).ok().json();
    assert_eq!(bare["items"][0]["metadata"], objects[0]["metadata"]);
    assert_eq!(bare["items"][0]["spec"], printed["items"][0]["spec"]);

    folder.write("older.json", list(&objects));
    assert_eq!(folder.skewgate("mutate older.json --old older.json -o json").ok().json()["items"], json!(objects));
}

#[test]
fn webhooks_refuses_what_the_api_server_could_not_use() {
    let folder = Folder::new();
    folder.write("ca.crt", "not PEM");
    folder.skewgate("webhooks --url http://localhost:1 --ca-file ca.crt").exits(2).says(&["write https://HOST:PORT"]);
    folder
        .skewgate("webhooks --url https://localhost:1 --ca-file ca.crt")
        .exits(2)
        .says(&["ca.crt: it holds no PEM certificate"]);
}
