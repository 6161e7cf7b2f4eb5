//! What a release stored and offered still opens and works.

use std::path::PathBuf;

use serde_json::Value;

use crate::cases::polardbx::cn;
use crate::support::{Run, Server, files_in, repo, review, run, skewgate};

pub fn released(name: &str) -> PathBuf {
    repo("tests/fixtures/release-4202d0f").join(name)
}

pub fn released_json(name: &str) -> Vec<Value> {
    let text = std::fs::read_to_string(released(name)).unwrap();
    serde_json::Deserializer::from_str(&text).into_iter().map(Result::unwrap).collect()
}

fn there(args: &str) -> Run {
    run(skewgate(&released("")).args(args.split_whitespace()), "")
}

/// Mappings may have gained keys, and an empty string stands for any text.
fn still_holds(then: &Value, now: &Value) -> bool {
    match (then, now) {
        (Value::Object(then), Value::Object(now)) => {
            then.iter().all(|(key, it)| now.get(key).is_some_and(|now| still_holds(it, now)))
        }
        (Value::Array(then), Value::Array(now)) => {
            then.len() == now.len() && then.iter().zip(now).all(|(a, b)| still_holds(a, b))
        }
        _ => then == now || (then == "" && now.is_string()),
    }
}

#[test]
fn its_commands_give_the_same_status_json_hashes_and_override_tokens() {
    let runs = released_json("runs.json");
    assert!(runs.len() > 10);
    for then in runs {
        // The step that CHANGELOG.md asks for. The Deployment in this release's Topology example did not opt in.
        let args = then["args"].as_str().unwrap().replace("render ", "render --opted-in-only=false ");
        let now = there(&args).exits(then["exit"].as_i64().unwrap() as i32).json();
        assert!(still_holds(&then["prints"], &now), "{then}\n{now}");
    }
    let stamped = there("mutate stamped.json --old stamped.json -o json").ok().json();
    assert_eq!(stamped["items"], Value::from(released_json("stamped.json")));
}

#[test]
fn its_suites_pass_with_todays_presets_and_with_its_own_as_policy_files() {
    there("test presets/tests examples/suites").ok().says(&["49 cases in 7 suites: 49 passed"]);
    for suite in files_in(&released("presets/tests")) {
        let (name, text) = (suite.file_name().unwrap().to_str().unwrap(), std::fs::read_to_string(&suite).unwrap());
        let without_preset = Vec::from_iter(text.lines().filter(|line| !line.starts_with("  presets:"))).join("\n");
        let test =
            |flags: &[&str]| run(skewgate(&released("presets")).args(["test", "-"]).args(flags), &without_preset);
        test(&["--policy", name]).ok();
    }
}

#[test]
fn its_flags_codes_and_metrics_are_all_there() {
    let names = released_json("names.json").remove(0);
    let assert_lists = |text: String, names: &Value| {
        let words: Vec<_> = text.split([' ', ',', '\n']).collect();
        names.as_str().unwrap().split(' ').for_each(|name| assert!(words.contains(&name), "no {name} in {text}"));
    };
    for (command, flags) in names["flags"].as_object().unwrap() {
        assert_lists(there(&format!("{command} -h")).ok().stdout, flags);
    }
    assert_lists(there("explain").ok().stdout, &names["codes"]);
    let server = Server::start(&[]);
    server.answer("/validate", review(&cn(1, "a=2"), None));
    assert_lists(server.admin("/metrics"), &names["metrics"]);
}

#[test]
#[ignore = "needs Helm: run scripts/test"]
fn its_chart_values_are_accepted() {
    let mut helm = std::process::Command::new("helm");
    helm.args(["template", "skewgate"]).arg(repo("manifests/chart")).arg("--values").arg(released("values.yaml"));
    run(&mut helm, "").ok().says(&["kind: Deployment"]);
}
