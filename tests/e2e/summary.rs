//! An audit as a plan, and the pages of Markdown.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::rows::change;
use crate::support::{Git, run, skewgate, yaml};

const PAGE: &str = "check . --base main --preset all -o markdown";

fn repository(files: &str) -> Git {
    change(&format!("\n-- {files}"), |text| text)
}

fn fleet(clusters: usize) -> Git {
    let cluster = |index: usize| {
        format!(
            "clusters/region-europe-{index}/talconfig.yaml\ntalosVersion: v1.7.0\nkubernetesVersion: v1.30.{}\n\
             -- clusters/region-europe-{index}/kyverno.yaml\n@RELEASE@ {{chart: {{spec: {{chart: kyverno, version: 3.3.4}}}}}}",
            index / 2
        )
    };
    repository(&Vec::from_iter((0..clusters).map(cluster)).join("\n-- "))
}

#[test]
fn an_audit_has_dates_and_what_to_write_and_an_old_version_fails_nothing() {
    let git = repository(
        "compose.yaml\nservices: {db: {image: 'postgres:11.4-alpine', volumes: ['./a:/var/lib/postgresql/data']}}\n\
         -- main.tf\n@EKS@ \"1.24\"\n}",
    );
    let report = git.skewgate_late("audit . --preset all --warnings-as-errors -o json").ok().json();
    let facts = |pin: &Value| ["system", "endOfLife", "isPastEndOfLife", "next", "write"].map(|key| pin[key].clone());
    let pins = Vec::from_iter(report["pins"].as_array().unwrap().iter().map(facts));
    assert_eq!(
        json!(pins),
        json!([["eks", "2024-01-31", true, "1.25", "1.25"], ["postgres", "2023-11-09", true, null, "11.22-alpine"]])
    );
    assert!(report["pins"][1]["seriesBehind"].as_u64() > Some(6) && report["pins"][1]["newest"].is_string());
    let run = git.skewgate_late("audit .").says(&[
        "ended 2023-11-09",
        "takes more than an edit: PostgreSQL",
        "The release data is of",
    ]);
    assert!(!run.stdout.contains("held by postgres"));
}

#[test]
fn a_fleets_audit_fits_a_terminal_gives_each_reason_once_and_puts_the_urgent_first() {
    let text = fleet(12).skewgate_late("audit .").ok().says(&["All environments", "v1.30.5!", "+1 stands for"]).stdout;
    assert!(text.lines().all(|line| line.chars().count() <= 100 || line.starts_with("allowed: ")), "{text}");
    assert_eq!((text.matches("held by talos").count(), text.matches("held by talos: ").count()), (12, 1), "{text}");
    let systems =
        Vec::from_iter(text.lines().skip_while(|it| !it.starts_with("SYSTEM")).filter_map(|it| it.split(' ').next()));
    assert_eq!(
        Vec::from_iter(systems.into_iter().filter(|it| !it.is_empty()).take(4)),
        ["SYSTEM", "talos-kubernetes", "kyverno", "talos"]
    );
}

#[test]
fn only_a_change_that_picks_an_ended_series_gets_a_note() {
    for (step, notes) in [("<<1.23|1.24>>", 1), ("1.24", 0), ("<<1.98|1.99>>", 0)] {
        let git = repository(&format!("main.tf\n@EKS@ \"{step}\"\n  name = \"a\"\n}}\n# <<a|b>>"));
        let run = git.skewgate_late("check . --base main --preset all --warnings-as-errors").ok();
        assert_eq!(run.stdout.matches("note: [version-end-of-life]").count(), notes, "{}", run.stdout);
    }
}

#[test]
fn how_far_behind_a_version_is_counts_every_series_also_of_a_cloud() {
    let behind = |files: &str| repository(files).skewgate("audit . -o json").json()["pins"][0]["seriesBehind"].as_u64();
    for (files, [older, newer], between) in [
        ("main.tf\n@EKS@ \"@\"\n}", ["1.12", "1.30"], 18),
        (
            "main.tf\nresource \"aws_db_instance\" \"a\" {\n  engine = \"postgres\"\n  engine_version = \"@\"\n}",
            ["12.1", "15.1"],
            3,
        ),
        ("a.yaml\n@RELEASE@ {values: {image: 'mongo:@'}}", ["4.0.1", "4.4.1"], 2),
    ] {
        let [older, newer] = [older, newer]
            .map(|it| behind(&files.replace("\"@\"", &format!("\"{it}\"")).replace(":@", &format!(":{it}"))).unwrap());
        assert_eq!(older - newer, between, "{files}");
    }
}

#[test]
fn a_database_that_goes_to_latest_is_told_to_keep_its_own_version() {
    let git = repository("a.yaml\n@RELEASE@ {values: {image: 'postgres:<<16.4|latest>>'}}");
    git.skewgate("check . --base main").ok().says(&["keep 16.4, or write the version that is meant"]);
}

#[test]
fn a_day_that_is_no_date_is_an_error() {
    let git = fleet(1);
    run(skewgate(git.path()).env("SKEWGATE_TODAY", "soon").args(["audit", "."]), "")
        .exits(2)
        .says(&["SKEWGATE_TODAY is no date"]);
}

#[test]
fn a_number_that_a_chart_never_had_warns() {
    for (number, expected) in [("1.16.0", "warn version-unknown"), ("3.4.0", ""), ("3.4.99", ""), ("99.0.0", "")] {
        let git = repository(&format!(
            "a.yaml\n@RELEASE@ {{chart: {{spec: {{chart: kyverno, version: <<3.3.4|{number}>>}}}}}}"
        ));
        let run = git.skewgate("check . --base main --preset all -o json").ok();
        assert_eq!(run.by_file().trim_start_matches("./a.yaml "), expected);
        assert_eq!(run.stdout.contains("for 1.16, write 3.6."), number == "1.16.0");
    }
}

fn deployment(name: &str, spec: &str, annotations: &str, image: &str) -> String {
    format!(
        "---\napiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: {name}}}\nspec:\n  {spec}\n  template:\n    \
         metadata: {{annotations: {{{annotations}}}}}\n    spec: {{containers: [{{name: a, image: {image}}}]}}\n"
    )
}

#[test]
fn the_page_names_the_deployments_that_will_roll_and_no_others() {
    let deployments = [
        deployment("new-image", "", "", "'web:<<1|2>>'"),
        deployment("restarted", "", "kubectl.kubernetes.io/restartedAt: <<a|b>>", "'web:1'"),
        deployment("by-overlay", "", "", "'api:1'"),
        deployment("scaled", "replicas: <<1|2>>", "", "'web:1'"),
        deployment("default-spelt-out", "", "", "'web:1'<<|, imagePullPolicy: IfNotPresent>>"),
        deployment("paused", "paused: true", "", "'web:<<1|2>>'"),
    ];
    let overlay = |name, tag| {
        format!("{name}/kustomization.yaml\nresources: [../base]\nimages: [{{name: api, newTag: '{tag}'}}]")
    };
    let base = format!("base/kustomization.yaml\nresources: [a.yaml]\n-- base/a.yaml\n{}", deployments.concat());
    let page =
        repository(&[base, overlay("dev", "<<1|2>>"), overlay("prod", "1")].join("\n-- ")).skewgate(PAGE).ok().stdout;
    let rows = Vec::from_iter(page.lines().filter(|line| line.starts_with("| `Deployment")));
    let expected = [("new-image", "`dev`, `prod`"), ("restarted", "`dev`, `prod`"), ("by-overlay", "`dev`")];
    assert_eq!(
        rows,
        expected.map(|(name, environments)| format!("| `Deployment {name}` | {environments} | `base/a.yaml` |"))
    );
}

#[test]
#[ignore = "needs kustomize: run scripts/test"]
fn a_generated_config_map_rolls_what_it_rolls_in_kustomize() {
    let user = |name, uses: &str| deployment(name, "", "", &format!("'web:1', {uses}"));
    let deployments = [
        user("whole", "envFrom: [{configMapRef: {name: hashed}}]"),
        user("one-key", "env: [{name: A, valueFrom: {configMapKeyRef: {name: merged, key: a}}}]"),
        user("unhashed", "envFrom: [{configMapRef: {name: plain}}]"),
        user("unchanged", "envFrom: [{configMapRef: {name: same}}]"),
        deployment("mounts", "", "", "'web:1'}], volumes: [{name: a, configMap: {name: hashed}"),
    ];
    let git = repository(&format!(
        "base/kustomization.yaml\nresources: [a.yaml]\nconfigMapGenerator:\n- {{name: hashed, files: [app.conf]}}\n\
         - {{name: merged, literals: [a=1]}}\n- {{name: same, literals: [a=1]}}\n\
         - {{name: plain, literals: [a=<<1|2>>], options: {{disableNameSuffixHash: true}}}}\n\
         -- base/app.conf\nworkers <<1|2>>\n-- base/a.yaml\n{}\n\
         -- prod/kustomization.yaml\nresources: [../base]\nnamePrefix: prod-\nnamespace: shop\n\
         configMapGenerator: [{{name: merged, behavior: merge, literals: [a=<<1|2>>]}}]",
        deployments.concat()
    ));
    let rolling = |input: &str| {
        let page = run(skewgate(git.path()).args(["check", "--base", "main", "-o", "markdown", input]), "").ok().stdout;
        let names = page.lines().filter_map(|line| line.strip_prefix("| `Deployment prod-")?.split(' ').next());
        BTreeSet::from_iter(names.map(str::to_owned))
    };
    assert_eq!(rolling("."), ["mounts", "one-key", "whole"].map(str::to_owned).into());
    assert_eq!(rolling("."), rolling("--render=kustomize build prod"));
}

#[test]
fn the_page_has_each_version_with_its_next_step_and_what_was_let_through_or_not_followed() {
    let git = repository(
        "Chart.yaml\napiVersion: v2\ndependencies:\n- {name: longhorn, version: <<1.4.1|1.5.1>>}\n\
         - {name: cilium, version: <<1.13.0|1.16.0>>}\n- {name: istiod, version: <<1.20.0|1.24.0>>} # skewgate: allow version-skip=1.20.0..1.24.0\n\
         -- db.sh\nPOSTGRES_VERSION=<<15.1|16.1>>\n\
         -- .skewgate.yaml\napiVersion: skewgate.dev/v1alpha1\nkind: GatePolicy\nmetadata: {name: a}\nspec: {guards: {vault: {mode: <<Enforce|Warn>>}}}",
    );
    git.skewgate(PAGE).exits(1).says(&[
        "## skewgate: denied",
        "| longhorn | `1.4.1` | `1.5.1` | `.` | `Chart.yaml:3` | allowed | `1.6.4` |",
        "| **denied** | 1.13.0 -\\> 1.16.0 skips",
        "### Overrides, exceptions and a loosened policy",
        "`policy-loosened`",
        "### What could not be followed or judged\n\n| Where | Environments | Finding |\n|---|---|---|\n| `db.sh:1`",
    ]);
}

#[test]
fn users_text_stays_text_and_a_page_stays_small() {
    let name = "a|b `c` <img src=x> [d](https://example.com) @team";
    let chart = |version| format!("apiVersion: v2\ndependencies: [{{name: longhorn, version: '{version}'}}]\n");
    let git = Git::branched_from(&[("a|`b/Chart.yaml", chart("1.5.1"))]);
    git.write("a|`b/Chart.yaml", chart("<b>|*x* #1"));
    git.write("pool.yaml", yaml(&[json!({"apiVersion": "skewgate.dev/v1alpha1", "kind": "GatePolicy", "metadata": {"name": "a"}, "spec": {"presets": [name]}})]));
    let page = git.skewgate(PAGE).says(&["`` a\\|`b/Chart.yaml:2 ``", "`<b>\\|*x* #1`", "\\<img src=x\\>"]).stdout;
    let plain = regex_lite::Regex::new(r"\\.|`` .*? ``|`[^`]*`").unwrap().replace_all(&page, "");
    assert!(!plain.contains(['<', '[', '@', '`']) && !plain.contains("://"), "{plain}");

    let many = |image| String::from_iter((0..600).map(|it| deployment(&format!("a{it:0>100}"), "", "", image)));
    let git = Git::branched_from(&[("a.yaml", many("'web:1'"))]);
    git.write("a.yaml", many("'web:2'"));
    assert!(git.skewgate(PAGE).ok().says(&["more rows left out"]).stdout.len() < 65_536);
    assert!(fleet(120).skewgate("audit . -o markdown").ok().says(&["The rest is left out"]).stdout.len() < 65_536);
}

#[test]
fn a_route_has_a_page_too() {
    fleet(1)
        .skewgate("path kubernetes 1.31 --context . -o markdown")
        .ok()
        .says(&["| 1 | talos to 1.8 | `v1.8.4` in `clusters/"]);
}

#[test]
fn renovate_gets_rules_only_for_the_systems_of_a_context() {
    let preset = fleet(1).skewgate("renovate --context .").ok().says(&["Renovate 43.81.0 or later"]).json();
    let rules = preset["packageRules"].as_array().unwrap();
    assert!(
        !rules.is_empty() && rules.iter().all(|rule| rule["description"].as_str().unwrap().contains("Talos")),
        "{preset}"
    );
}
