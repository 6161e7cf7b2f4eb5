//! Argo CD, Helm, helmfile and Fleet, versions in other places, and what is said of those that cannot be followed.

use rayon::prelude::*;
use serde_json::{Value, json};

use crate::support::rows::{CHECK, as_on_windows, change, check_rows, findings, row};
use crate::support::{Folder, Git, yaml};

const TABLE: &str = include_str!("../fixtures/deployers.txt");

#[test]
fn each_change_gets_its_findings_on_the_line_that_decides() {
    check_rows(TABLE, |text| text);
}

#[test]
fn files_that_were_saved_on_windows_get_the_same() {
    check_rows(TABLE, as_on_windows);
}

#[test]
fn the_comment_that_is_advised_has_the_version_judged() {
    let script =
        |version: &str, comment: &str| format!("helm upgrade db bitnami/postgresql --version {version}{comment}\n");
    let git = Git::branched_from(&[("db.sh", script("12.12.10", ""))]);
    git.write("db.sh", script("16.4.1", ""));
    let run = git.skewgate("check . --base main --preset all").ok().says(&["0 changed, 1 not followed"]);
    let comment = run.stdout.split("add the comment ").nth(1).unwrap().lines().next().unwrap();
    git.write("db.sh", script("16.4.1", &format!(" # {comment}")));
    git.skewgate("check . --base main --preset all").exits(1).says(&["(chart 16.4.1)", "1 changed, 0 not followed"]);
}

#[test]
fn the_revert_of_a_refused_step_is_a_repair_however_it_is_deployed() {
    let titles = [
        "a list generator",
        "a path with a cluster's name shows the clusters",
        "an Application's images win over the kustomization's",
        "a dependency that only one environment has",
        "a helmfile's environment",
        "Fleet's customization of one target",
        "a variable of RKE2",
        "marks in six languages",
    ];
    titles.par_iter().for_each(|title| {
        let git = change(row(TABLE, title), |text| text);
        git.commit();
        git.git("checkout -q main -- .");
        let run = git.skewgate("check . --base change --preset all -o json");
        assert!(run.code == 0 && run.outline().contains("warn version-repair"), "{title}: {}", run.stdout);
    });
}

#[test]
fn of_a_clusters_secret_only_the_name_is_shown() {
    let secret = json!({
        "apiVersion": "v1", "kind": "Secret",
        "metadata": {"name": "a", "labels": {"argocd.argoproj.io/secret-type": "cluster"}},
        "stringData": {"name": "prod", "server": "https://private.example.com", "config": "{\"bearerToken\": \"private\"}"},
    });
    let set = "\n-- set.yaml\n@SET@\n  generators: [{clusters: {}}]\n  template: {metadata: {name: a}, spec: {destination: \
               {server: '{{server}}'}, source: {chart: longhorn, targetRevision: <<1.7.2|1.9.1>>}}}";
    let git = change(&format!("{set}\n-- secret.yaml\n{}", yaml(&[secret])), |text| text);
    for command in [CHECK, "check . --base main", "audit .", "audit . -o json"] {
        let run = git.skewgate(command).says(&["prod"]);
        assert!(!run.stdout.contains("private") && !run.stderr.contains("private"), "{}", run.stdout);
    }
}

#[test]
fn a_version_in_a_secret_is_told_of_but_never_shown() {
    let secret =
        "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData:\n  POSTGRES_VERSION: \"<<16.41|17.23>>\"";
    let generator = "secretGenerator:\n- name: a";
    for (files, expected) in [
        (format!("s.yaml\n{secret}"), "warn version-untraced s.yaml:5"),
        (format!("s.yaml\n{secret} # renovate: depName=postgres"), "warn version-untraced s.yaml:5"),
        (
            format!("s.yaml\n{secret} # skewgate: system=postgres"),
            "note build-failed s.yaml:5, warn version-untraced s.yaml:5",
        ),
        (
            format!("kustomization.yaml\n{generator}\n  envs: [db.env]\n-- db.env\nPOSTGRES_VERSION=<<16.41|17.23>>"),
            "warn version-untraced db.env:1",
        ),
        (
            format!(
                "kustomization.yaml\n{generator}\n  envs: [db.env]\n-- db.env\n# skewgate: system=postgres\nPOSTGRES=<<16.41|17.23>>"
            ),
            "note build-failed db.env:2, warn version-untraced db.env:2",
        ),
        (
            format!("kustomization.yaml\n{generator}\n  literals:\n  - POSTGRES_VERSION=<<16.41|17.23>>"),
            "warn version-untraced kustomization.yaml:4",
        ),
        (
            format!(
                "kustomization.yaml\n{generator}\n  literals:\n  - POSTGRES=<<16.41|17.23>> # renovate: depName=postgres"
            ),
            "warn version-untraced kustomization.yaml:4",
        ),
        (
            format!(
                "kustomization.yaml\n{generator}\n  envs: [db.env]\n-- db.env\n# renovate: depName=postgres\nPOSTGRES=<<16.41|17.23>>"
            ),
            "warn version-untraced db.env:2",
        ),
        (
            format!(
                "kustomization.yaml\n{generator}\n  files: [db.yaml]\n-- db.yaml\n# renovate: depName=postgres\npostgres: '<<16.41|17.23>>'"
            ),
            "warn version-untraced db.yaml:2",
        ),
    ] {
        let git = change(&format!("\n-- {files}"), |text| text);
        assert_eq!(findings(&git.skewgate(CHECK).json(), expected), expected);
        for format in ["text", "json", "sarif", "junit", "github"] {
            let run = git.skewgate(&format!("check . --base main --preset all -o {format}")).ok();
            let printed = run.stdout + &run.stderr;
            assert!(!printed.contains("16.41") && !printed.contains("17.23"), "{printed}");
        }
    }
}

#[test]
fn a_matrix_past_the_limit_is_refused_and_its_template_is_still_judged() {
    let list = json!({"list": {"elements": Vec::from_iter((0..1000).map(|it| json!({"n": it.to_string()})))}});
    let generators = json!([{"matrix": {"generators": [list, {"matrix": {"generators": [list, list]}}]}}]);
    let template = "{metadata: {name: a}, spec: {source: {chart: longhorn, targetRevision: <<1.7.2|1.9.1>>}}}";
    let set = format!("\n-- set.yaml\n@SET@\n  generators: <<[]|{generators}>>\n  template: {template}");
    let run = change(&set, |text| text).skewgate(CHECK).says(&["more than 50000 sets of parameters"]);
    assert_eq!(run.by_file(), "./set.yaml warn build-failed, ./set.yaml deny version-skip");
}

#[test]
fn an_audit_lists_the_charts_that_it_has_no_rule_for() {
    let folder = Folder::new();
    folder.write(
        "helmfile.yaml",
        "releases:\n- {name: a, chart: b/podinfo, version: 6.7.0}\n- {name: b, chart: b/longhorn, version: 1.8.2}\n",
    );
    folder.skewgate("audit .").ok().says(&["Charts with no rule, whose versions are not judged: podinfo\n"]);
    let listed = json!([{"chart": "podinfo", "version": "6.7.0", "file": "./helmfile.yaml", "line": 2}]);
    assert_eq!(folder.skewgate("audit . -o json").json()["chartsWithoutRule"], listed);
}

fn policy(spec: Value) -> String {
    yaml(&[
        json!({"apiVersion": "skewgate.dev/v1alpha1", "kind": "GatePolicy", "metadata": {"name": "own"}, "spec": spec}),
    ])
}

#[test]
fn a_policy_extends_a_system_without_losing_its_rules_and_is_warned_of_replacing_it() {
    let files = json!([{"glob": "storage.yaml", "version": "release"}]);
    let extending = policy(json!({"extend": [{"system": "longhorn", "files": files}]}));
    let git = Git::branched_from(&[("storage.yaml", "release: 1.7.2"), (".skewgate.yaml", &*extending)]);
    git.write("storage.yaml", "release: 1.9.1");
    assert_eq!(git.skewgate(CHECK).by_file(), "./storage.yaml deny version-skip");

    git.write(".skewgate.yaml", policy(json!({"systems": [{"name": "longhorn", "files": files}]})));
    let run = git.skewgate(CHECK).ok().says(&[
        "[system-replaced]",
        "spec.extend",
        "places that were added to the system are gone",
    ]);
    assert_eq!(run.json()["changes"][0]["verdict"], "allowed");
    git.skewgate("check .skewgate.yaml -o json").says(&["\"code\": \"system-replaced\""]);

    for (extension, cause) in [
        (json!({"system": "longhorns", "files": files}), "no system is named"),
        (json!({"system": "longhorn"}), "add a place"),
    ] {
        git.write(".skewgate.yaml", policy(json!({"extend": [extension]})));
        git.skewgate(CHECK).exits(2).says(&["spec.extend[0].system", cause]);
    }
}
