//! What git's history says about the version that runs.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::{release, talconfig};
use crate::cases::allowing;
use crate::cases::carriers::workload;
use crate::cases::cockroachdb::crdb;
use crate::support::{Folder, Git, Run, with, yaml};

const CHECK: &str = "check . --base HEAD~1 --preset all -o json";

/// One commit for each `day:version`, of which the last is checked.
fn after(commits: &str, file: impl Fn(&str) -> String) -> Run {
    let git = Git::new();
    for (day, version) in commits.split(' ').map(|commit| commit.split_once(':').unwrap()) {
        git.commit_on(day.parse().unwrap(), &[("apps/a.yaml", file(version))]);
    }
    git.skewgate(CHECK)
}

#[test]
fn a_change_is_judged_from_what_probably_runs() {
    for (commits, expected, says) in [
        ("0:1.9.2 1:1.12.0 99:1.9.2", "warn version-repair", "1.9.2 may still run"),
        ("0:1.9.2 1:1.12.0 331:1.9.2", "warn version-repair", "1.9.2 may still run"),
        ("0:1.9.2 1:1.12.0 332:1.9.2", "deny version-downgrade", ""),
        ("0:1.6.2 1:1.8.1 300:1.8.2 400:1.9.0", "", ""),
        ("0:1.9.2 1:1.12.0 2:1.12.1 99:1.10.2", "warn version-repair", "passes as a repair"),
        (
            "0:1.9.2 1:1.12.0 2:1.11.0",
            "deny version-downgrade",
            "1.9.2 -> 1.11.0 skips required releases; upgrade via 1.10",
        ),
        ("0:1.9.2 1:1.12.0 2:1.8.0", "deny version-downgrade", "1.9.2 -> 1.8.0 is a downgrade"),
        ("0:1.7.0 1:1.9.0 2:1.10.0", "warn version-repair", "upgrade via 1.8, then 1.9"),
        ("0:1.6.2 1:1.8.1 2:1.9.1 3:1.7.3", "warn version-repair", "went to 1.8, which could not work, so 1.6.2"),
        ("0:1.6.2 1:1.8.1 50:1.9.1 99:1.7.3", "deny version-downgrade", ""),
        // After its repair, the same jump is as wrong as it was.
        ("0:1.7.0 1:1.9.0 2:1.7.0 3:1.9.0", "deny version-skip", "upgrade via 1.8"),
        ("0:1.7.0 1:1.9.0 2:1.8.0 3:1.9.0", "", ""),
        ("0:1.8.2 50:1.9.0 64:1.8.2", "warn version-rollback", "if 1.9.0 did run"),
        ("0:1.8.2 50:1.9.0 65:1.8.2", "deny version-downgrade", ""),
        ("0:1.8.2 50:1.9.0 60:1.9.1 61:1.8.2", "warn version-rollback", "after 11 days"),
        ("0:1.8.2 50:1.9.0 70:1.9.1 71:1.8.2", "deny version-downgrade", ""),
        ("0:1.8.2 1:1.9.0 2:1.8.1", "deny version-downgrade", ""),
        ("0:1.7.0 1:1.8.0 2:1.9.0 3:1.7.0", "deny version-downgrade", ""),
        ("0:1.8.1 1:1.8.2 2:1.8.1", "warn version-rollback", ""),
        ("0:1.8.0 1:1.8.1 2:1.8.2 3:1.8.0", "deny version-patch-downgrade", ""),
        ("0:1.8.2 1:1.9.0 2:1.8.2 3:1.10.0", "deny version-skip", "upgrade via 1.9"),
    ] {
        let run = after(commits, |version| release("longhorn", version)).says(&[says]);
        assert_eq!(run.outline(), expected, "{commits}");
        assert!(!run.stdout.contains("stay on 1.12"), "{commits}");
    }
}

#[test]
fn a_change_that_is_not_committed_yet_is_made_today() {
    let (git, at) = (Git::new(), |version| [("a.yaml", release("longhorn", version))]);
    git.commit_on(0, &at("1.8.2"));
    git.commit_on(1, &at("1.9.0"));
    git.write("a.yaml", release("longhorn", "1.8.2"));
    assert_eq!(git.skewgate("check . --base HEAD --preset all -o json").outline(), "deny version-downgrade");
    git.commit_on(2, &at("1.8.2"));
    let run = git.skewgate(CHECK).ok().says(&["after 1 day"]);
    assert!(!run.stdout.contains("to override"), "{}", run.stdout);
}

#[test]
fn a_prompt_return_may_stop_part_of_the_way() {
    let plan = |version: &str| {
        let (field, value) = match version.matches('.').count() {
            1 => ("channel", format!("https://update.k3s.io/v1-release/channels/v{version}")),
            _ => ("version", format!("v{version}+k3s1")),
        };
        // Agents may skip minors on the way up.
        let no_server = "{key: node-role.kubernetes.io/control-plane, operator: NotIn}";
        let agents = format!("prepare: {{args: [prepare]}}, nodeSelector: {{matchExpressions: [{no_server}]}}");
        let spec = format!("{{{field}: '{value}', upgrade: {{image: rancher/k3s-upgrade}}, {agents}}}");
        format!("apiVersion: upgrade.cattle.io/v1\nkind: Plan\nmetadata: {{name: a}}\nspec: {spec}\n")
    };
    after("0:1.23 100:1.25.4 105:1.24.9", plan).ok().says(&["version-rollback"]);
    after("0:1.23 100:1.25.4 115:1.24.9", plan).exits(1).says(&["version-downgrade"]);
    after("0:1.23 100:1.25.4 105:1.22.9", plan).exits(1).says(&["version-downgrade"]);
}

#[test]
fn built_in_guards_heed_history_too() {
    let verdict = |commits| after(commits, |version| yaml(&[crdb(version)])).by_file();
    assert_eq!(verdict("0:v23.2.5 1:v24.3.1 99:v24.1.5"), "./apps/a.yaml warn version-repair");
    assert_eq!(verdict("0:v23.2.5 1:v24.1.5 99:v24.3.1 200:v23.2.5"), "./apps/a.yaml deny version-downgrade");
}

#[test]
fn a_kubernetes_that_its_talos_refuses_never_ran() {
    let verdict = |talos: &str| {
        let git = Git::new();
        for (day, kubernetes) in [(0, "1.35.4"), (1, "1.36.0"), (99, "1.35.4")] {
            git.commit_on(day, &[("talconfig.yaml", talconfig(talos, kubernetes))]);
        }
        git.skewgate(CHECK).outline()
    };
    assert_eq!([verdict("1.12.6"), verdict("1.13.0")], ["warn version-repair", "deny version-downgrade"]);
}

#[test]
fn a_misfit_is_held_only_against_the_step_that_made_it() {
    let verdict = |host: &str, commits: &[(u64, &str)], file: &dyn Fn(&str) -> (&'static str, String)| {
        let git = Git::new();
        git.write(if host.contains("talosVersion") { "talconfig.yaml" } else { "host.yaml" }, host);
        commits.iter().for_each(|(day, version)| git.commit_on(*day, &[file(version)]));
        git.skewgate(CHECK).by_file()
    };
    let patched = [(0, "1.10.1"), (1, "1.11.1"), (300, "1.11.3"), (301, "1.10.1")];
    let longhorn = |version: &str| ("a.yaml", release("longhorn", version));
    assert_eq!(verdict(&talconfig("1.12.0", "1.33.0"), &patched, &longhorn), "./a.yaml deny version-downgrade");

    let postgres = |tag: &str| {
        let spec = format!("spec:\n  imageName: ghcr.io/cloudnative-pg/postgresql:{tag}\n");
        ("a.yaml", format!("apiVersion: postgresql.cnpg.io/v1\nkind: Cluster\nmetadata: {{name: a}}\n{spec}"))
    };
    let under =
        |chart| verdict(&release("cloudnative-pg", chart), &[(0, "16.4"), (1, "17.2"), (99, "16.4")], &postgres);
    assert_eq!([under("0.23.0"), under("0.24.0")], ["./a.yaml warn version-repair", "./a.yaml deny version-downgrade"]);

    let overridden = |version: &str| {
        let comment = " # skewgate: allow version-misfit=v1.33.1..v1.34.1\n";
        ("talconfig.yaml", talconfig("1.10.5", version).trim_end().to_owned() + comment)
    };
    assert_eq!(
        verdict("", &[(0, "1.33.1"), (1, "1.34.1"), (99, "1.33.1")], &overridden),
        "./talconfig.yaml deny version-downgrade"
    );
}

#[test]
fn a_step_that_somebody_overrode_is_taken_to_have_run() {
    let chart = |version: &str| {
        let comment = "# skewgate: allow version-skip=1.7.0..1.9.0";
        format!("apiVersion: v2\nname: a\ndependencies:\n  - name: longhorn\n    version: {version} {comment}\n")
    };
    let git = Git::new();
    for (day, version) in [(0, "1.7.0"), (1, "1.9.0"), (99, "1.8.0")] {
        git.commit_on(day, &[("Chart.yaml", chart(version))]);
    }
    assert_eq!(git.skewgate(CHECK).outline(), "deny version-downgrade");
}

#[test]
fn a_step_that_was_overridden_or_exempt_stays_so_when_its_mark_is_tidied_away() {
    let database = |form: &str| {
        let (major, mark) = form.split_at(2);
        let plain = workload("StatefulSet", &format!("postgres:{major}"));
        let mounts = &plain["spec"]["template"]["spec"]["containers"][0]["volumeMounts"];
        let upgrader =
            json!([{"name": "up", "image": "pgautoupgrade/pgautoupgrade:16-bookworm", "volumeMounts": mounts}]);
        yaml(&[match mark {
            "+override" => allowing(plain, "version-skip=15..16"),
            "+upgrader" => with(plain, json!({"spec": {"template": {"spec": {"initContainers": upgrader}}}})),
            _ => plain,
        }])
    };
    for (commits, expected) in [
        ("0:15 1:16 40:15", "warn version-repair"),
        ("0:15 1:16+override 2:16 40:15", "deny version-downgrade"),
        ("0:15 1:16 2:16+override 3:16 40:15", "deny version-downgrade"),
        ("0:15 1:16+override 9:15", "deny version-downgrade"),
        ("0:15 1:16+upgrader 2:16 40:15", "deny version-downgrade"),
        ("0:15 1:16+upgrader 2:15", "deny version-downgrade"),
        ("0:15 1:16 1000:15", "deny version-downgrade"),
    ] {
        assert_eq!(after(commits, database).outline(), expected, "{commits}");
    }
    let cluster = |form: &str| match form.strip_suffix('+') {
        Some(version) => yaml(&[allowing(crdb(version), "version-skip=v23.2.5..v24.3.1")]),
        None => yaml(&[crdb(form)]),
    };
    after("0:v23.2.5 1:v24.3.1+ 2:v24.3.1 9:v23.2.5", cluster).exits(1).says(&["version-downgrade"]);
}

#[test]
fn an_installation_that_was_just_added_may_be_lowered() {
    let file = |version: &str| if version == "none" { String::new() } else { release("longhorn", version) };
    for (commits, expected) in [
        ("0:none 50:1.9.0 50:1.7.3", "warn version-rollback"),
        ("0:none 50:1.9.0 60:1.9.1 64:1.7.3", "warn version-rollback"),
        ("0:none 50:1.9.0 60:1.9.1 65:1.7.3", "deny version-downgrade"),
        ("0:none 50:1.8.0 51:1.9.0 52:1.7.3", "deny version-downgrade"),
        ("0:none 50:1.7.3 50:1.9.0", "deny version-skip"),
        ("0:none 1:1.9.0 49:none 50:1.9.1 51:1.7.3", "deny version-downgrade"),
        // A repository's first commit may hold what has run for years.
        ("50:1.9.0 50:1.7.3", "deny version-downgrade"),
    ] {
        assert_eq!(after(commits, file).outline(), expected, "{commits}");
    }
}

#[test]
fn days_are_counted_up_to_the_named_base_if_that_is_later_than_the_change() {
    let (git, at) = (Git::new(), |version| [("a.yaml", release("longhorn", version))]);
    git.commit_on(0, &at("1.8.2"));
    git.commit_on(1, &at("1.9.0"));
    git.git("checkout -q -b revert");
    git.commit_on(2, &at("1.8.2"));
    let verdict = || git.skewgate("check . --base main --preset all -o json").outline();
    assert_eq!(verdict(), "warn version-rollback");
    git.git("checkout -q main");
    git.commit_on(400, &[]);
    git.git("checkout -q revert");
    assert_eq!(verdict(), "deny version-downgrade");
}

#[test]
fn history_follows_a_version_to_another_file_and_carrier_but_not_to_another_cluster() {
    let source = |version: &str| {
        format!(
            "apiVersion: source.toolkit.fluxcd.io/v1\nkind: OCIRepository\nmetadata: {{name: longhorn}}\nspec:\n  url: oci://example.com/charts/longhorn\n  ref: {{tag: {version}}}\n"
        )
    };
    let git = Git::new();
    git.commit_on(0, &[("old/release.yaml", release("longhorn", "1.9.2"))]);
    git.commit_on(1, &[("old/release.yaml", release("longhorn", "1.12.0"))]);
    git.git("mv old moved");
    git.commit_on(2, &[]);
    git.remove("moved/release.yaml");
    git.commit_on(3, &[("storage/source.yaml", source("1.12.0"))]);
    git.commit_on(4, &[("edge/source.yaml", source("1.12.0"))]);
    git.commit_on(99, &[("storage/source.yaml", source("1.10.2")), ("edge/source.yaml", source("1.10.2"))]);
    let expected = "./edge/source.yaml deny version-downgrade, ./storage/source.yaml warn version-repair";
    assert_eq!(git.skewgate(CHECK).by_file(), expected);
}

#[test]
fn a_merge_counts_as_one_step_on_the_day_that_it_was_merged() {
    let git = Git::new();
    git.commit_on(0, &[("a.yaml", release("longhorn", "1.7.0"))]);
    git.git("checkout -q -b bot");
    git.commit_on(1, &[("a.yaml", release("longhorn", "1.8.0"))]);
    git.commit_on(2, &[("a.yaml", release("longhorn", "1.9.0"))]);
    git.git("checkout -q main");
    git.git("merge -q --no-ff --no-commit bot");
    git.commit_on(3, &[]);
    git.commit_on(99, &[("a.yaml", release("longhorn", "1.7.0"))]);
    assert_eq!(git.skewgate(CHECK).outline(), "warn version-repair");
}

#[test]
fn a_shallow_clone_says_that_it_cut_history_short() {
    let (git, folder) = (Git::new(), Folder::new());
    for (day, version) in [(0, "1.9.2"), (1, "1.12.0"), (2, "1.9.2")] {
        git.commit_on(day, &[("a.yaml", release("longhorn", version))]);
    }
    git.git(&format!("clone -q --depth 2 file://{} {}", git.path().display(), folder.path().display()));
    let run = folder.skewgate(CHECK).says(&["shallow clone", "fetch-depth: 0"]);
    assert_eq!(run.outline(), "deny version-downgrade, note not-checked");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(0x5eed), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_sequence_of_commits_hides_a_jump(commits in prop::collection::vec((4..9u32, 0..20u64), 6)) {
        let git = Git::new();
        git.commit_on(0, &[("a.yaml", release("longhorn", "1.6.0"))]);
        // What runs if the cluster ignores every version that it cannot reach, until a person has been told.
        let (mut day, mut written, mut runs) = (0, 6, 6);
        for (minor, days) in commits {
            day += days;
            git.commit_on(day, &[("a.yaml", release("longhorn", &format!("1.{minor}.0")))]);
            let verdict = git.skewgate(CHECK).outline();
            if verdict.is_empty() && minor != written {
                prop_assert!(minor == written + 1 && (minor == runs || minor == runs + 1), "{runs}, {written} -> {minor}");
            }
            if minor != written && !verdict.contains("deny") {
                runs = minor;
            }
            written = minor;
        }
    }
}
