//! The Action, the GitLab job, the pre-commit hook and completions.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::cases::cluster_api::kcp;
use crate::support::{Git, Run, objects_in, repo, run, yaml};

fn skipping() -> Git {
    let git = Git::branched_from(&[("my clusters/cp.yaml", yaml(&[kcp("v1.31.0")]))]);
    git.write("my clusters/cp.yaml", yaml(&[kcp("v1.33.0")]));
    git
}

fn shell(git: &Git, script: &str, variables: &[(&str, &str)]) -> Run {
    let binaries = Path::new(env!("CARGO_BIN_EXE_skewgate")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let mut bash = Command::new("bash");
    bash.current_dir(git.path()).env_clear().env("PATH", path).envs(variables.iter().copied());
    run(bash.args(["-e", "-c", script]), "")
}

fn document(path: &str) -> Value {
    objects_in(&repo(path)).remove(0)
}

#[test]
fn the_action_annotates_and_takes_its_inputs_as_text() {
    let (git, action, root) = (skipping(), document("action.yml"), repo(""));
    let step = action["runs"]["steps"].as_array().unwrap().last().unwrap();
    let check = |inputs: &[(&str, &str)]| {
        let mut variables =
            vec![("GITHUB_ACTION_PATH", root.to_str().unwrap()), ("BASE", "main"), ("PATHS", "my clusters\n")];
        assert!(inputs.iter().all(|(name, _)| step["env"][name].is_string()));
        variables.extend(inputs);
        shell(&git, step["run"].as_str().unwrap(), &variables)
    };
    check(&[]).exits(1).says(&["::error file=my clusters/cp.yaml,line=6,col=12,"]);
    check(&[("RENDER", "cat my*/cp.yaml"), ("WARNINGS_AS_ERRORS", "true"), ("PRESETS", "cilium")]).exits(1);
    check(&[("SARIF_FILE", "out.sarif")]).exits(1);
    assert!(std::fs::read_to_string(git.path().join("out.sarif")).unwrap().contains("version-skip"));
    check(&[("BASE", "")]).exits(2).says(&["set the input base"]);
    check(&[("BASE", "$(touch ran)"), ("PATHS", "; touch ran\n--help")]).exits(2);
    assert!(!git.path().join("ran").exists());
}

#[test]
fn the_gitlab_job_fails_and_leaves_a_report() {
    let (git, job) = (skipping(), &document("integrations/gitlab.yml")["skewgate"]);
    let script: Vec<_> = job["script"].as_array().unwrap().iter().map(|line| line.as_str().unwrap()).collect();
    shell(&git, &script.join("\n"), &[("CI_MERGE_REQUEST_DIFF_BASE_SHA", "main"), ("SKEWGATE_ARGS", ".")]).exits(1);
    let report = git.path().join(job["artifacts"]["reports"]["junit"].as_str().unwrap());
    assert!(std::fs::read_to_string(report).unwrap().contains("<failure"));
}

#[test]
fn the_pre_commit_hook_compares_with_the_last_commit() {
    let hook = &document(".pre-commit-hooks.yaml")[0];
    let command = format!("{} {}", hook["entry"].as_str().unwrap(), hook["args"][0].as_str().unwrap());
    shell(&skipping(), &command, &[]).exits(1).says(&["[version-skip]"]);
}

#[test]
fn completions_complete() {
    let script = "source <(skewgate completions bash); COMP_WORDS=(skewgate check --ba); COMP_CWORD=2; \
        _skewgate skewgate --ba check; echo \"${COMPREPLY[*]}\"";
    assert_eq!(shell(&Git::new(), script, &[]).ok().stdout, "--base\n");
}
