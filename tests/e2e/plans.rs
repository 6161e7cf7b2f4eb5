//! `check --tf-plan`. OpenTofu makes the plans, of `terraform_data`. To stand for a cloud's resource, one is given that
//! type, and its `input` as its attributes.

use serde_json::{Value, json};

use crate::support::tofu::{POLICY, plan, tofu};
use crate::support::{Folder, Git};

const SECRET: &str = "hunter2-swordfish";
const FORMATS: [&str; 5] = ["text", "json", "sarif", "junit", "github"];

/// Of the step from one module to another.
fn plan_between(old: &str, new: &str) -> String {
    let folder = Folder::new();
    folder.write("main.tf", old);
    tofu(&folder, "apply -auto-approve -input=false");
    folder.write("main.tf", new);
    plan(&folder, "")
}

/// Each resource is a type, its old attributes, its new ones, and the attribute that forces a replacement, if one does.
fn cloud_plan(resources: &[(&str, Value, Value, &str)]) -> String {
    let module = |is_new: bool| {
        let resource = |(kind, old, new, cause): &(&str, Value, Value, &str)| {
            let (input, trigger) = (if is_new { new } else { old }, is_new && !cause.is_empty());
            format!(
                "resource \"terraform_data\" \"{kind}\" {{\n  input = {input}\n  triggers_replace = {trigger}\n}}\n"
            )
        };
        String::from_iter(resources.iter().map(resource))
    };
    let mut plan: Value = serde_json::from_str(&plan_between(&module(false), &module(true))).unwrap();
    for entry in plan["resource_changes"].as_array_mut().unwrap() {
        let (kind, .., cause) = resources.iter().find(|it| entry["name"] == it.0).unwrap();
        (entry["type"], entry["address"]) = (json!(kind), json!(format!("{kind}.a")));
        let change = &mut entry["change"];
        (change["before"], change["after"]) = (change["before"]["input"].take(), change["after"]["input"].take());
        if !cause.is_empty() {
            change["replace_paths"][0][0] = json!(cause);
        }
    }
    plan.to_string()
}

fn verdicts(plan: &str) -> String {
    let report = Folder::new().pipe("check --tf-plan - --preset all -o json", plan).json();
    let line = |it: &Value| format!("{} {}", it["severity"].as_str().unwrap(), it["code"].as_str().unwrap());
    Vec::from_iter(report["findings"].as_array().unwrap().iter().map(line)).join(", ")
}

#[test]
#[ignore = "needs OpenTofu: run scripts/test"]
fn a_real_plan_is_judged_from_what_runs_and_through_a_move() {
    let resource =
        |name, version| format!("resource \"terraform_data\" \"{name}\" {{ input = {{ version = \"{version}\" }} }}\n");
    let moved = "moved {\n  from = terraform_data.a\n  to = terraform_data.b\n}\n";
    let old = resource("a", "1.2") + &resource("same", "1.0") + &resource("gone", "1.0");
    let new = resource("b", "1.4") + &resource("same", "1.0") + &resource("new", "0.1") + moved;
    let (folder, plan) = (Folder::new(), plan_between(&old, &new));
    folder.write(".skewgate.yaml", POLICY);
    folder.write("plan.json", &plan);
    // As PowerShell saves it.
    folder.write("utf16.json", Vec::from_iter(format!("\u{feff}{plan}\r\n").encode_utf16().flat_map(u16::to_le_bytes)));
    for name in ["plan.json", "utf16.json"] {
        let run = folder.skewgate(&format!("check --tf-plan {name}")).exits(1);
        run.says(&["[version-skip]", "1.2 -> 1.4", "terraform_data.b", "1 changed", "1 error"]);
    }
}

#[test]
#[ignore = "needs OpenTofu: run scripts/test"]
fn from_a_plan_what_fails_and_what_destroys_are_both_denied() {
    let of = |kind, name: &str, old: &str, new: &str, cause| (kind, json!({name: old}), json!({name: new}), cause);
    let rds =
        |version, actual| json!({"engine": "postgres", "engine_version": version, "engine_version_actual": actual});
    let gke = |minimum| json!({"name": "a", "min_master_version": minimum, "master_version": "1.33.4-gke.1"});
    let gke_pool = |version| json!({"cluster": "a", "version": version});
    let eks = ("aws_eks_cluster", json!({"name": "a", "version": "1.32"}), json!({"name": "a", "version": "1.32"}), "");
    let eks_pool = |version| json!({"cluster_name": "a", "version": version});
    let redis = |version| json!({"engine": "redis", "engine_version": version});
    let longhorn = |version| json!({"name": "a", "chart": "longhorn", "version": version});
    for (resources, expected) in [
        (vec![of("aws_eks_cluster", "version", "1.31", "1.33", "")], "error version-skip"),
        (vec![of("aws_eks_cluster", "version", "1.31", "1.33", "role_arn")], "note not-checked"),
        (vec![of("aws_msk_cluster", "kafka_version", "3.6.0", "3.5.1", "kafka_version")], "error version-replaces"),
        (vec![of("aws_msk_cluster", "kafka_version", "3.5.1", "3.6.0", "")], ""),
        (
            vec![("aws_elasticache_replication_group", redis("6.x"), redis("6.0"), "engine_version")],
            "error version-replaces",
        ),
        (vec![of("azurerm_postgresql_flexible_server", "version", "15", "16", "version")], "error version-replaces"),
        (
            vec![of("aws_opensearch_domain", "engine_version", "OpenSearch_2.17", "OpenSearch_3.1", "")],
            "warning version-skip",
        ),
        (
            vec![of("aws_opensearch_domain", "engine_version", "OpenSearch_2.17", "Opensearch_2.19", "engine_version")],
            "warning version-unreadable, error version-replaces",
        ),
        (vec![of("azurerm_postgresql_server", "version", "10", "11", "version")], "warning version-replaces"),
        (vec![("aws_db_instance", rds("17", "17.9"), rds("17.6", "17.9"), "")], "error version-patch-downgrade"),
        (vec![("aws_db_instance", rds("17.6", "17.9"), rds("17", "17.9"), "")], ""),
        (vec![("google_container_cluster", gke("1.30"), gke("1.34"), "")], ""),
        (vec![("google_container_cluster", gke("1.30"), gke("1.35"), "")], "error version-skip"),
        (
            vec![
                ("google_container_cluster", gke("1.30"), gke("1.30"), ""),
                ("google_container_node_pool", gke_pool("1.30"), gke_pool("1.33"), ""),
            ],
            "",
        ),
        (vec![eks, ("aws_eks_node_group", eks_pool("1.32"), eks_pool("1.33"), "")], "error worker-too-new"),
        (vec![("helm_release", longhorn("1.7.2"), longhorn("1.9.1"), "")], "error version-skip"),
    ] {
        assert_eq!(verdicts(&cloud_plan(&resources)), expected, "{resources:?}");
    }
}

#[test]
#[ignore = "needs OpenTofu: run scripts/test"]
fn nothing_of_a_plan_is_printed_but_addresses_and_versions() {
    let release = |tag: &str| {
        let values = format!("auth: {{password: {SECRET}}}\n# skewgate: system={SECRET}\n");
        let chart = "oci://registry-1.docker.io/bitnamicharts/postgresql";
        json!({"name": SECRET, "chart": chart, "values": [values], "set_sensitive": [{"name": "image.tag", "value": tag}]})
    };
    let database =
        |version| json!({"engine": "postgres", "engine_version": version, "password": SECRET, "identifier": SECRET});
    let plan = cloud_plan(&[
        ("helm_release", release("16.4.0"), release(SECRET), ""),
        ("aws_db_instance", database("17.2"), database("16.4"), ""),
        (
            "aws_msk_cluster",
            json!({"kafka_version": SECRET}),
            json!({"kafka_version": "3.6.0", "cluster_name": SECRET}),
            "",
        ),
        ("aws_eks_cluster", json!({"version": "1.33"}), json!({"version": {"a": SECRET}}), ""),
    ]);
    let git = Git::branched_from(&[("main.tf", "locals {}\n")]);
    let broken = [
        plan.replace(":\"1.2\"", &format!(":\"{SECRET}\"")),
        format!("{plan}{SECRET}"),
        plan.replace("\"actions\"", "\"a\""),
    ];
    for (text, code) in [(&plan, 1)].into_iter().chain(broken.iter().map(|text| (text, 2))) {
        git.write("plan.json", text);
        for format in FORMATS {
            let run =
                git.skewgate(&format!("check . --base main --tf-plan plan.json --preset all -o {format}")).exits(code);
            assert!(!format!("{}{}", run.stdout, run.stderr).contains(SECRET), "{}{}", run.stdout, run.stderr);
        }
    }
    let run = git.skewgate("check plan.json").exits(2).says(&["--tf-plan"]);
    assert!(!run.stderr.contains(SECRET));
}

#[test]
#[ignore = "needs OpenTofu: run scripts/test"]
fn a_plan_overrules_the_code_and_takes_its_comments() {
    let code = |version, comment| {
        format!("resource \"aws_msk_cluster\" \"a\" {{\n  kafka_version = \"{version}\"{comment}\n}}\n")
    };
    let from = |running, cause| {
        cloud_plan(&[("aws_msk_cluster", json!({"kafka_version": running}), json!({"kafka_version": "3.5.1"}), cause)])
    };
    let (git, check) =
        (Git::branched_from(&[("main.tf", code("3.6.0", ""))]), "check . --base main --preset all --tf-plan -");
    git.write("main.tf", code("3.5.1", ""));
    git.pipe(check, &from("3.5.1", "")).ok().says(&["the plan starts from another version"]);
    let replacing = from("3.6.0", "kafka_version");
    git.pipe(check, &replacing).exits(1).says(&["2 errors"]);
    git.write("main.tf", code("3.5.1", " # skewgate: allow version-replaces=3.6.0..3.5.1"));
    git.pipe(check, &replacing).ok().says(&["0 errors, 2 warnings"]);
}

#[test]
fn what_is_no_plan_is_exit_2_and_says_so() {
    for (text, cause) in [
        ("PK\u{3}\u{4}", "not one JSON value"),
        ("", "not one JSON value"),
        ("{\"type\":\"version\"}\n{\"type\":\"planned_change\"}\n", "not one JSON value (line 2"),
        ("[]", "no format_version"),
        ("{\"format_version\":\"2.0\",\"resource_changes\":[]}", "format_version is 2.x"),
        ("{\"format_version\":\"1.0\",\"values\":{}}", "may be a state"),
        ("{\"format_version\":\"1.2\",\"resource_changes\":{}}", "lack an address"),
    ] {
        let folder = Folder::new();
        folder.write("plan.json", text);
        folder.skewgate("check --tf-plan plan.json").exits(2).says(&["plan.json is no plan", cause]);
    }
    Folder::new().pipe("check --tf-plan -", "{\"format_version\":\"1.9\",\"planned_values\":{},\"later\":1}").ok();
}
