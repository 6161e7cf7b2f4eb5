//! The Action, the GitLab job, the pre-commit hook and completions.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use crate::cases::cluster_api::kcp;
use crate::support::{Git, Run, objects_in, repo, run, yaml};
use crate::unreadable::BROKEN;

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

fn gitlab_script() -> String {
    let lines = document("integrations/gitlab.yml")["skewgate"]["script"].take();
    Vec::from_iter(lines.as_array().unwrap().iter().map(|line| line.as_str().unwrap())).join("\n")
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
    let summary = [
        ("GITHUB_ACTION_PATH", root.to_str().unwrap()),
        ("BASE", "main"),
        ("PATHS", "."),
        ("GITHUB_STEP_SUMMARY", "a page.md"),
    ];
    shell(&git, step["run"].as_str().unwrap(), &summary).exits(1);
    assert!(std::fs::read_to_string(git.path().join("a page.md")).unwrap().contains("### Versions that move"));
    assert!(std::fs::read_to_string(git.path().join("out.sarif")).unwrap().contains("version-skip"));
    check(&[("EXCLUDE", "cp.yaml")]).exits(2).says(&["found no Kubernetes object"]);
    check(&[("BASE", "")]).exits(2).says(&["set the input base"]);
    check(&[("BASE", "$(touch ran)"), ("PATHS", "; touch ran\n--help")]).exits(2);
    assert!(!git.path().join("ran").exists());
}

/// Serves a folder's files over HTTP on loopback, and gives the URL.
fn serve_files(folder: PathBuf) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().map(Result::unwrap) {
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let head = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
            let file = std::fs::read(folder.join(head[0].split(' ').nth(1).unwrap().trim_start_matches('/')));
            let (status, body) = file.map_or(("404 Not Found", Vec::new()), |body| ("200 OK", body));
            write!(stream, "HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len()).unwrap();
            stream.write_all(&body).unwrap();
        }
    });
    url
}

/// Packs a release with the workflow's own commands, and publishes it into a folder.
const RELEASE: &str = r#"
    rustc() { echo x86_64-unknown-linux-gnu; }
    gh() { mkdir -p "$RELEASE"; cp "${@:5}" "$RELEASE"; }
    mkdir -p dist; touch LICENSE; chmod +x skewgate tools/cargo
    eval "$PACK"; mv skewgate-*.tar.gz dist; eval "$PUBLISH"
"#;

/// The Action's steps up to the check, as a runner takes them, and then the binary that they leave.
const INSTALL: &str = r#"
    export RUNNER_TEMP=$(mktemp -d "$PWD/temp.XXXXXX") PATH=$PWD/tools:/usr/bin:/bin
    export GITHUB_PATH=$RUNNER_TEMP/path GITHUB_OUTPUT=$RUNNER_TEMP/output
    step() { : >"$GITHUB_PATH"; bash -ec "$1"; [[ ! -s $GITHUB_PATH ]] || PATH=$(<"$GITHUB_PATH"):$PATH; }
    step "$FETCH"; step "$KEY"; [[ ! -s $GITHUB_OUTPUT ]] || step "$BUILD"
    skewgate
"#;

#[test]
fn the_action_fetches_a_release_that_matches_its_checksum_or_builds() {
    let (git, root, tag) = (Git::new(), repo(""), concat!("v", env!("CARGO_PKG_VERSION")));
    let (action, workflow) = (document("action.yml"), document(".github/workflows/release.yml"));
    let step = |steps: &Value, text: &str| {
        let mut scripts = steps.as_array().unwrap().iter().filter_map(|step| step["run"].as_str());
        scripts.find(|script| script.contains(text)).unwrap().to_owned()
    };
    let [fetch, key, build] = [" fetch", " key", " build"].map(|verb| step(&action["runs"]["steps"], verb));
    let pack = step(&workflow["jobs"]["binary"]["steps"], "tar -czf");
    let publish = step(&workflow["jobs"]["publish"]["steps"], "gh release create");
    let (url, release) = (serve_files(git.path().to_owned()), format!("owner/name/releases/download/{tag}"));
    let variables = [
        ("FETCH", fetch.as_str()),
        ("KEY", key.as_str()),
        ("BUILD", build.as_str()),
        ("PACK", pack.as_str()),
        ("PUBLISH", publish.as_str()),
        ("RELEASE", release.as_str()),
        ("GITHUB_REF_NAME", tag),
        ("GITHUB_ACTION_PATH", root.to_str().unwrap()),
        ("GITHUB_SERVER_URL", url.as_str()),
        ("ACTION_REPOSITORY", "owner/name"),
        ("ACTION_REF", tag),
        ("RUNNER_OS", "Linux"),
        ("RUNNER_ARCH", "X64"),
    ];
    let install = |changes: &[(&str, &str)]| shell(&git, INSTALL, &[&variables[..], changes].concat());
    git.write("skewgate", "#!/bin/sh\necho ran the release\n");
    git.write("tools/cargo", "#!/bin/sh\nmkdir -p \"$6/bin\"; ln -s /bin/true \"$6/bin/skewgate\"; echo ran cargo\n");
    shell(&git, RELEASE, &variables).ok();

    assert!(!install(&[]).ok().says(&["ran the release"]).stdout.contains("ran cargo"));
    for (change, reason) in [
        (("ACTION_REPOSITORY", "owner/fork"), "SHA256SUMS cannot be fetched"),
        (("ACTION_REF", "main"), "not pinned to a release"),
        (("RUNNER_ARCH", "ARM64"), "does not list"),
        (("RUNNER_ARCH", "X86"), "No binary is released"),
    ] {
        install(&[change]).ok().says(&[reason, "ran cargo"]);
    }

    git.write("skewgate", "#!/bin/sh\necho ran another binary\n");
    let sums = std::fs::read(git.path().join("SHA256SUMS")).unwrap();
    shell(&git, RELEASE, &variables).ok();
    git.write(&format!("{release}/SHA256SUMS"), sums);
    let refused = install(&[]).exits(1).says(&["::error::", "not the one in SHA256SUMS"]);
    assert!(!refused.stdout.contains("ran "));

    git.remove(&format!("{release}/skewgate-{tag}-x86_64-unknown-linux-gnu.tar.gz"));
    install(&[]).ok().says(&[".tar.gz cannot be fetched", "ran cargo"]);
}

#[test]
fn the_gitlab_job_fails_and_leaves_a_report() {
    let (git, job) = (skipping(), &document("integrations/gitlab.yml")["skewgate"]);
    // A job's own variable would hide the one that a user sets for the whole pipeline.
    assert_eq!(job["variables"].get("SKEWGATE_ARGS"), None);
    let base = ("CI_MERGE_REQUEST_DIFF_BASE_SHA", "main");
    shell(&git, &gitlab_script(), &[base, ("SKEWGATE_ARGS", "missing")]).exits(2);
    shell(&git, &gitlab_script(), &[base]).exits(1);
    let report = git.path().join(job["artifacts"]["reports"]["junit"].as_str().unwrap());
    assert!(std::fs::read_to_string(report).unwrap().contains("<failure"));
    let page = git.path().join(job["artifacts"]["paths"][0].as_str().unwrap());
    assert!(std::fs::read_to_string(page).unwrap().starts_with("## skewgate: denied"));
}

#[test]
fn a_broken_manifest_leaves_each_integration_its_findings_and_its_report() {
    let git = skipping();
    git.write("a.yaml", BROKEN);
    let action = repo("integrations/github/check").display().to_string();
    let variables =
        [("BASE", "main"), ("PATHS", "."), ("SARIF_FILE", "out.sarif"), ("CI_MERGE_REQUEST_DIFF_BASE_SHA", "main")];
    shell(&git, &action, &variables).exits(2).says(&["::error file=my clusters/cp.yaml,", "::error file=a.yaml,"]);
    shell(&git, &gitlab_script(), &variables).exits(2).says(&["[version-skip]", "[input-unreadable]"]);
    for name in ["out.sarif", "skewgate.xml"] {
        let report = std::fs::read_to_string(git.path().join(name)).unwrap();
        assert!(report.contains("version-skip") && report.contains("input-unreadable"), "{report}");
    }
}

#[test]
fn each_integration_can_enforce_the_systems() {
    let chart = |version| format!("apiVersion: v2\ndependencies: [{{name: longhorn, version: {version}}}]\n");
    let git = Git::branched_from(&[("Chart.yaml", chart("1.6.2"))]);
    git.write("Chart.yaml", chart("1.8.1"));
    let action = repo("integrations/github/check").display().to_string();
    let hook = format!("{} $ARGS .", document(".pre-commit-hooks.yaml")[0]["entry"].as_str().unwrap());
    let common = [("BASE", "main"), ("PATHS", "."), ("CI_MERGE_REQUEST_DIFF_BASE_SHA", "main")];
    for (script, switch) in [
        (action, ("PRESETS", "rook,longhorn")),
        (gitlab_script(), ("SKEWGATE_PRESETS", "all")),
        (hook, ("ARGS", "--preset=all")),
    ] {
        shell(&git, &script, &common).ok().says(&["version-skip"]);
        shell(&git, &script, &[&common[..], &[switch]].concat()).exits(1);
    }
}

#[test]
fn each_integration_judges_terraform_and_takes_a_plan() {
    let code = |version| format!("resource \"aws_msk_cluster\" \"a\" {{ kafka_version = \"{version}\" }}\n");
    let git = Git::branched_from(&[("main.tf", code("3.6.0"))]);
    let change = json!({"actions": ["update"], "before": {"version": "1.31"}, "after": {"version": "1.33"}});
    let entry = json!({"address": "aws_eks_cluster.a", "type": "aws_eks_cluster", "change": change});
    git.write("my plan.out", json!({"format_version": "1.2", "resource_changes": [entry]}).to_string());
    let action = repo("integrations/github/check").display().to_string();
    let hook = document(".pre-commit-hooks.yaml")[0]["entry"].as_str().unwrap().to_owned();
    let common = [("BASE", "main"), ("PATHS", "."), ("CI_MERGE_REQUEST_DIFF_BASE_SHA", "main")];
    let common = [&common[..], &[("PRESETS", "all"), ("SKEWGATE_PRESETS", "all")]].concat();
    for (script, variable) in [
        (action, "TF_PLANS"),
        (gitlab_script(), "SKEWGATE_TF_PLAN"),
        (format!("{hook} --preset=all ${{PLAN:+--tf-plan \"$PLAN\"}} ."), "PLAN"),
    ] {
        git.write("main.tf", code("3.6.0"));
        shell(&git, &script, &common).ok();
        shell(&git, &script, &[&common[..], &[(variable, "my plan.out")]].concat()).exits(1).says(&["version-skip"]);
        git.write("main.tf", code("3.5.1"));
        shell(&git, &script, &common).exits(1).says(&["version-replaces"]);
    }
}

/// main goes from 1.30 to 1.32 while a branch edits a README, and their merge is checked out.
/// Gives the stale base and the branch's head too.
fn merged_into_a_moved_main() -> (Git, String, String) {
    let git = Git::branched_from(&[("cp.yaml", yaml(&[kcp("v1.30.0")]))]);
    git.write("README.md", "news");
    git.commit();
    let [stale, head] = ["main", "change"].map(|name| git.git(&format!("rev-parse {name}")).stdout.trim().to_owned());
    git.git("checkout -q --detach main");
    for version in ["v1.31.0", "v1.32.0"] {
        git.write("cp.yaml", yaml(&[kcp(version)]));
        git.commit();
    }
    git.git("merge -q --no-ff change -m merge");
    (git, stale, head)
}

#[test]
fn a_merge_commit_is_compared_with_its_first_parent() {
    let (git, stale, head) = merged_into_a_moved_main();
    let action = repo("integrations/github/check").display().to_string();
    let pull_request = [("PATHS", "."), ("EVENT_BASE", &stale), ("PULL_REQUEST_HEAD", &head)];
    let merged_result = [("CI_MERGE_REQUEST_DIFF_BASE_SHA", &*stale), ("CI_MERGE_REQUEST_EVENT_TYPE", "merged_result")];
    for (version, code) in [("v1.32.0", 0), ("v1.34.0", 1)] {
        git.write("cp.yaml", yaml(&[kcp(version)]));
        shell(&git, &action, &pull_request).exits(code);
        shell(&git, &gitlab_script(), &merged_result).exits(code);
    }
    // A push of that merge brings all of it.
    git.git("checkout -q cp.yaml");
    shell(&git, &action, &pull_request[..2]).exits(1);
}

#[test]
fn the_hook_sees_a_skip_in_a_linked_worktree() {
    // With one cluster alone, the old object would be found even from the wrong top folder.
    let git = Git::branched_from(&[
        ("clusters/prod/cp.yaml", yaml(&[kcp("v1.31.0")])),
        ("clusters/staging/cp.yaml", yaml(&[kcp("v1.33.0")])),
    ]);
    git.git("worktree add -q linked");
    git.write("linked/clusters/prod/cp.yaml", yaml(&[kcp("v1.33.0")]));
    git.write(".git/hooks/pre-commit", "#!/bin/sh\nexec skewgate check --base HEAD clusters\n");
    let commit =
        "chmod +x .git/hooks/pre-commit; git -C linked -c user.name=a -c user.email=a@example.com commit -am skip";
    shell(&git, commit, &[]).exits(1).says(&["[version-skip]"]);
}

#[test]
fn the_workflows_pin_rust_and_the_scripts_pass_over_an_older_helm() {
    for workflow in ["ci", "release"] {
        let pinned = document(&format!(".github/workflows/{workflow}.yml"))["env"]["RUSTUP_TOOLCHAIN"].take();
        assert_eq!(pinned, env!("CARGO_PKG_RUST_VERSION"));
    }
    let git = Git::new();
    git.write("runner/helm", "#!/bin/sh\necho v3.19.0\n");
    git.write("target/tools/kubernetes-helm-4.2.0/bin/helm", "#!/bin/sh\necho v4.2.0\n");
    let script = r#"chmod -R +x runner target; PATH=$PWD/runner:$PATH; source "$TOOLS"; ensure_tools helm; helm"#;
    assert_eq!(
        shell(&git, script, &[("TOOLS", repo("scripts/lib/tools.sh").to_str().unwrap())]).ok().stdout,
        "v4.2.0\n"
    );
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
