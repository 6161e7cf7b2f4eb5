//! `check --base`, on real git repositories.

use serde_json::json;

use crate::cases::cluster_api::{cluster, kcp, md};
use crate::support::{Git, files_in, named, run, skewgate, with, yaml};

fn cp(minor: u32) -> String {
    yaml(&[kcp(format!("v1.{minor}.0"))])
}

fn two(a: u32, b: u32) -> [String; 2] {
    [("a", a), ("b", b)].map(|(name, minor)| yaml(&[named(kcp(format!("v1.{minor}.0")), name)]))
}

fn found(git: &Git) -> String {
    git.skewgate("check . --base main -o json").by_file().replace("./", "")
}

#[test]
fn an_edit_is_seen_unstaged_staged_and_committed_and_nothing_is_touched() {
    let git = Git::branched_from(&[("cp.yaml", cp(31))]);
    assert_eq!(found(&git), "");
    git.write("cp.yaml", cp(33));
    let everything = || {
        let stamp = |file: std::path::PathBuf| {
            (file.metadata().unwrap().modified().unwrap(), std::fs::read(&file).unwrap(), file)
        };
        files_in(git.path()).into_iter().map(stamp).collect::<Vec<_>>()
    };
    for step in ["status", "add -A", "commit -m skip"] {
        git.git(step);
        let before = everything();
        git.skewgate("check . --base main").exits(1).says(&["upgrade via 1.32", "cp.yaml:6:12"]);
        assert!(everything() == before, "after {step}");
    }
}

#[test]
fn the_base_is_the_merge_base_and_not_the_tip() {
    let git = Git::branched_from(&[("cp.yaml", cp(31))]);
    git.write("cp.yaml", cp(32));
    git.commit();
    git.git("checkout -q main");
    git.write("cp.yaml", cp(34));
    git.commit();
    git.git("checkout -q change");
    assert_eq!(found(&git), "");
}

#[test]
fn moved_split_and_merged_files_meet_their_past() {
    let (old, new) = (two(31, 31), two(32, 33));
    let (old_joined, new_joined) = (old.join("---\n"), new.join("---\n"));
    for (before, after, faulty) in [
        (vec![("all.yaml", &old_joined)], vec![("deep/moved.yaml", &new_joined)], "deep/moved.yaml"),
        (vec![("all.yaml", &old_joined)], vec![("a.yaml", &new[0]), ("b.yaml", &new[1])], "b.yaml"),
        (vec![("all.yaml", &old_joined)], vec![("all.yaml", &new[0]), ("b.yaml", &new[1])], "b.yaml"),
        (vec![("a.yaml", &old[0]), ("b.yaml", &old[1])], vec![("all.yaml", &new_joined)], "all.yaml"),
        (vec![("a.yaml", &old[0]), ("b.yaml", &old[1])], vec![("a.yaml", &new[1]), ("b.yaml", &new[0])], "a.yaml"),
    ] {
        let git = Git::branched_from(&before);
        before.iter().for_each(|(name, _)| git.remove(name));
        for (name, content) in &after {
            git.write(name, content);
        }
        assert_eq!(found(&git), format!("{faulty} deny version-skip"), "uncommitted {after:?}");
        git.commit();
        assert_eq!(found(&git), format!("{faulty} deny version-skip"), "committed {after:?}");
        git.skewgate(&format!("check {faulty} --base main")).exits(1);
    }
}

#[test]
fn staging_and_production_each_meet_their_own_past_and_neighbours() {
    let workers = |minor: u32| yaml(&[cluster(), md(format!("v1.{minor}.0"))]);
    let git = Git::branched_from(&[
        ("staging/cp.yaml", cp(33)),
        ("staging/workers.yaml", workers(33)),
        ("prod/cp.yaml", cp(31)),
        ("prod/workers.yaml", workers(31)),
    ]);
    git.write("staging/cp.yaml", cp(34));
    git.write("prod/cp.yaml", cp(32));
    assert_eq!(found(&git), "");
    git.write("prod/workers.yaml", workers(33));
    assert!(found(&git).contains("prod/workers.yaml deny worker-too-new"));
    git.write("prod/workers.yaml", workers(31));
    git.write("prod/cp.yaml", cp(33));
    assert_eq!(found(&git), "prod/cp.yaml deny version-skip");
    // From inside a folder, and by an absolute path.
    run(skewgate(&git.path().join("prod")).args(["check", "cp.yaml", "--base", "main"]), "").exits(1);
    run(skewgate(&std::env::temp_dir()).args(["check", "--base", "main"]).arg(git.path().join("prod")), "").exits(1);
    git.skewgate("check staging --base main").ok();
}

#[test]
fn a_copy_for_a_new_environment_is_a_create() {
    let git = Git::branched_from(&[("staging/cp.yaml", cp(34))]);
    git.write("prod/cp.yaml", cp(31));
    assert_eq!(found(&git), "");
    assert_eq!(git.skewgate("check prod --base main -o json").by_file(), "");
}

#[test]
fn renames_tell_environments_apart_and_what_they_cannot_is_reported() {
    let noted = |note: &str, minor| format!("{}{}", format!("# {note}\n").repeat(60), cp(minor));
    let git = Git::branched_from(&[("a.yaml", noted("the first", 33)), ("b.yaml", noted("another one", 31))]);
    for (old, new, content) in
        [("a.yaml", "x.yaml", noted("the first", 34)), ("b.yaml", "y.yaml", noted("another one", 33))]
    {
        git.remove(old);
        git.write(new, content);
    }
    // Git sees no rename in files that it does not track.
    assert_eq!(found(&git), "x.yaml warn ambiguous-object, y.yaml warn ambiguous-object");
    git.skewgate("check . --base main --warnings-as-errors").exits(1).says(&["a.yaml or ", "b.yaml"]);
    git.commit();
    assert_eq!(found(&git), "y.yaml deny version-skip");
}

#[test]
fn a_production_file_that_is_moved_and_promoted_is_not_taken_for_stagings() {
    let git = Git::branched_from(&[("staging/cp.yaml", cp(33)), ("prod/cp.yaml", cp(31))]);
    git.git("rm -q -r staging prod");
    git.write("clusters/staging/cp.yaml", cp(34));
    git.write("clusters/prod/cp.yaml", cp(33));
    git.commit();
    assert_eq!(found(&git), "clusters/prod/cp.yaml deny version-skip");
}

#[test]
fn naming_a_namespace_does_not_hide_a_skip() {
    let git = Git::branched_from(&[("cp.yaml", cp(31))]);
    git.write("cp.yaml", yaml(&[with(kcp("v1.33.0"), json!({"metadata": {"namespace": "prod"}}))]));
    assert_eq!(found(&git), "cp.yaml warn ambiguous-object");
    git.skewgate("check . --base main -n prod").exits(1);
}

#[test]
fn odd_names_links_and_attributes_hide_nothing() {
    let git = Git::new();
    let names = ["a b.yaml", "é\"\n.yaml", "-x.yaml", "ignored/a.yaml", "unexported.yaml", "real.txt"];
    let write = |minor| {
        for (index, name) in names.iter().enumerate() {
            git.write(name, yaml(&[named(kcp(format!("v1.{minor}.0")), &format!("cp-{index}"))]));
        }
    };
    write(31);
    std::os::unix::fs::symlink("real.txt", git.path().join("link.yaml")).unwrap();
    git.commit();
    git.write(".gitignore", "ignored/\n");
    git.write(".gitattributes", "unexported.yaml export-ignore\n");
    git.commit();
    write(33);
    assert_eq!(found(&git).matches("deny version-skip").count(), names.len(), "{}", found(&git));
}

#[test]
fn a_file_that_was_broken_can_be_mended_with_a_warning() {
    let git = Git::branched_from(&[("cp.yaml", cp(31) + "  a: b: c\n")]);
    git.skewgate("check . --base main").exits(2);
    git.write("cp.yaml", cp(31));
    assert_eq!(found(&git), "- warn base-unreadable");
}

#[test]
fn a_submodule_that_moves_is_reported() {
    let (inner, git) = (Git::branched_from(&[("cp.yaml", cp(31))]), Git::new());
    git.git(&format!("submodule -q add {} inner", inner.path().display()));
    git.commit();
    git.git("checkout -q -b change");
    assert_eq!(found(&git), "");
    git.write("inner/cp.yaml", cp(33));
    git.git("-C inner commit -q -a -m skip");
    git.commit();
    assert_eq!(found(&git), "- warn base-unreadable");
}

#[test]
fn missing_history_is_exit_2_and_the_printed_command_mends_it() {
    let origin = Git::branched_from(&[("cp.yaml", cp(31))]);
    origin.write("cp.yaml", cp(33));
    origin.commit();
    for (flags, says) in [
        ("--depth 1", "shallow clone"),
        ("--depth 1 --no-single-branch", "shallow clone"),
        ("--single-branch", "no revision"),
    ] {
        let outer = Git::new();
        outer.git(&format!("clone -q {flags} file://{} clone", origin.path().display()));
        let clone = outer.path().join("clone");
        let check = || run(skewgate(&clone).args(["check", ".", "--base", "origin/main"]), "");
        let refusal = check().exits(2).says(&[says]);
        let advice = refusal.stderr.split('`').nth(1).unwrap();
        run(std::process::Command::new("sh").current_dir(&clone).args(["-c", advice]), "").ok();
        check().exits(1).says(&["[version-skip]"]);
    }
}

#[test]
fn what_has_no_base_is_never_a_pass() {
    let git = Git::branched_from(&[("cp.yaml", cp(31))]);
    git.skewgate("check . --base=--output=x").exits(2).says(&["no revision"]);
    git.pipe("check - --base main", &cp(33)).exits(2).says(&["standard input has no past"]);
    let outside = crate::support::Folder::new();
    let file = outside.write("cp.yaml", cp(33));
    outside.skewgate("check . --base main").exits(2).says(&["needs a git repository"]);
    git.skewgate(&format!("check . {} --base main", file.display())).exits(2).says(&["is not in the repository"]);
    git.git("checkout -q --orphan apart");
    git.git("commit -q -m apart");
    git.skewgate("check . --base main").exits(2).says(&["no commit in common"]);
}
