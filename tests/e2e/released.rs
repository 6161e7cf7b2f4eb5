//! What a release stored and offered still opens and works.

use std::path::PathBuf;

use serde_json::Value;

use crate::cases::polardbx::cn;
use crate::support::{Run, Server, files_in, repo, review, run, skewgate};

/// A release, by its commit.
#[derive(Clone, Copy)]
pub struct Release(&'static str);

pub const FIRST_RELEASE: Release = Release("4202d0f");
const RELEASES: [Release; 2] = [FIRST_RELEASE, Release("10d7819")];

impl Release {
    pub fn path(self, name: &str) -> PathBuf {
        repo(&format!("tests/fixtures/release-{}", self.0)).join(name)
    }

    pub fn json(self, name: &str) -> Vec<Value> {
        let text = std::fs::read_to_string(self.path(name)).unwrap();
        serde_json::Deserializer::from_str(&text).into_iter().map(Result::unwrap).collect()
    }

    /// Runs today's binary among its files.
    fn run(self, args: &str) -> Run {
        run(skewgate(&self.path("")).args(args.split_whitespace()), "")
    }
}

/// Mappings may have gained keys, findings may come in another order, and an empty string stands for any text.
fn still_holds(then: &Value, now: &Value) -> bool {
    match (then, now) {
        (Value::Object(then), Value::Object(now)) => {
            // A finding may point more exactly into its line.
            then.iter().all(|(key, it)| now.get(key).is_some_and(|now| key == "column" || still_holds(it, now)))
        }
        (Value::Array(then), Value::Array(now)) if then.iter().all(|it| it.get("code").is_some()) => {
            then.len() == now.len() && then.iter().all(|a| now.iter().any(|b| still_holds(a, b)))
        }
        (Value::Array(then), Value::Array(now)) => {
            then.len() == now.len() && then.iter().zip(now).all(|(a, b)| still_holds(a, b))
        }
        _ => then == now || (then == "" && now.is_string()),
    }
}

#[test]
fn its_commands_give_the_same_status_json_hashes_and_override_tokens() {
    for release in RELEASES {
        let runs = release.json("runs.json");
        assert!(runs.len() > 10);
        for then in runs {
            // The step that CHANGELOG.md asks for. The Deployment in the Topology example did not opt in.
            let args = then["args"].as_str().unwrap();
            let args = args.replace("render examples/topology", "render --opted-in-only=false examples/topology");
            let now = release.run(&args).exits(then["exit"].as_i64().unwrap() as i32).json();
            assert!(still_holds(&then["prints"], &now), "{then}\n{now}");
        }
        let stamped = release.run("mutate stamped.json --old stamped.json -o json").ok().json();
        assert_eq!(stamped["items"], Value::from(release.json("stamped.json")));
    }
}

#[test]
fn the_first_releases_suites_pass_with_todays_presets() {
    FIRST_RELEASE.run("test presets/tests examples/suites").ok().says(&["49 cases in 7 suites: 49 passed"]);
}

#[test]
fn its_suites_pass_with_its_own_presets_as_policy_files() {
    for release in RELEASES {
        let suites = files_in(&release.path("presets/tests"));
        assert!(suites.len() > 5);
        for suite in suites {
            let name = suite.file_name().unwrap().to_str().unwrap();
            let text = std::fs::read_to_string(&suite).unwrap();
            let without_preset = Vec::from_iter(text.lines().filter(|line| !line.starts_with("  presets:"))).join("\n");
            run(skewgate(&release.path("presets")).args(["test", "-", "--policy", name]), &without_preset).ok();
        }
    }
}

#[test]
fn its_flags_codes_and_metrics_are_all_there() {
    let assert_lists = |text: &str, names: &Value| {
        let words: Vec<_> = text.split([' ', ',', '\n', '[']).collect();
        names.as_str().unwrap().split(' ').for_each(|name| assert!(words.contains(&name), "no {name} in {text}"));
    };
    let server = Server::start(&[]);
    server.answer("/validate", review(&cn(1, "a=2"), None));
    for release in RELEASES {
        let names = release.json("names.json").remove(0);
        for (command, flags) in names["flags"].as_object().unwrap() {
            assert_lists(&release.run(&format!("{command} -h")).ok().stdout, flags);
        }
        assert_lists(&release.run("explain").ok().stdout, &names["codes"]);
        assert_lists(&server.admin("/metrics"), &names["metrics"]);
    }
}

#[test]
#[ignore = "needs Helm: run scripts/test"]
fn its_chart_values_are_accepted() {
    for release in RELEASES {
        let mut helm = std::process::Command::new("helm");
        helm.args(["template", "skewgate"]).arg(repo("manifests/chart"));
        run(helm.arg("--values").arg(release.path("values.yaml")), "").ok().says(&["kind: Deployment"]);
    }
}
