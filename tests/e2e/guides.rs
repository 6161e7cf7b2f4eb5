//! The README and the manual work as they are written.
//!
//! An `sh` block has to succeed. In a `console` block, each line of output has to be printed, with `...` for anything.
//! Its command has to exit with 1 if an error is shown, and else with 0.

use std::path::Path;
use std::process::Command;

use regex_lite::{Regex, escape};

use crate::support::nodes::Nodes;
use crate::support::{ControlPlane, END_OF_2026, Folder, Installation, Run, Server, eventually, files_in, repo, run};

/// A terminal in a checkout of skewgate.
struct Reader<'a> {
    folder: Folder,
    cluster: Option<&'a ControlPlane>,
}

impl<'a> Reader<'a> {
    fn new(cluster: Option<&'a ControlPlane>) -> Self {
        let folder = Folder::new();
        for name in ["examples", "manifests"] {
            std::os::unix::fs::symlink(repo(name), folder.path().join(name)).unwrap();
        }
        folder.write(".gitconfig", "[user]\nname = test\nemail = test@example.com\n");
        folder.write("directory", ".");
        Self { folder, cluster }
    }

    fn type_in(&self, script: &str) -> Run {
        let binaries = Path::new(env!("CARGO_BIN_EXE_skewgate")).parent().unwrap();
        let mut shell = Command::new("bash");
        shell.current_dir(self.folder.path()).env_clear().env("HOME", self.folder.path());
        shell.env("SKEWGATE_TODAY", END_OF_2026);
        shell.env("PATH", format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap()));
        shell.envs(self.cluster.map(|cluster| ("KUBECONFIG", cluster.kubeconfig())));
        run(shell.args(["-ec", &format!("cd \"$(cat directory)\"\n{script}\npwd > ~/directory")]), "")
    }

    /// `after` hears of each `sh` block that has run. Returns the number of commands whose output was compared.
    fn follow(&self, page: &str, mut after: impl FnMut(&str)) -> usize {
        let (text, mut commands) = (std::fs::read_to_string(repo(page)).unwrap(), 0);
        for (language, body) in text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
            // The README's two commands are what runs this test.
            if language == "sh" && !body.starts_with("scripts/") {
                self.type_in(body).ok();
                after(body);
            }
            for session in format!("\n{body}").split("\n$ ").skip(1).filter(|_| language == "console") {
                let (command, expected) = session.split_once('\n').unwrap_or((session, ""));
                commands += 1;
                self.expect(command, expected);
            }
        }
        commands
    }

    fn expect(&self, command: &str, expected: &str) {
        let pattern = |line: &str| {
            Regex::new(&format!(
                "(?m)^{}$",
                escape(line).replace(r"\.\.\.\.", r"\..*").replace(r"\.\.\.", ".*").replace(" .* ", " .*")
            ))
            .unwrap()
        };
        let shows_error = expected.lines().any(|line| line.to_lowercase().starts_with("error"));
        let shows = |run: &Run| {
            let printed = format!("{}\n{}", run.stdout, run.stderr);
            run.code == i32::from(shows_error) && expected.lines().all(|line| pattern(line).is_match(&printed))
        };
        eventually(&format!("{command} prints\n{expected}"), || {
            let run = self.type_in(command);
            if !shows(&run) {
                println!("{command} gives {run:#?}, not\n{expected}");
                assert!(self.cluster.is_some(), "only a cluster takes a moment");
            }
            shows(&run)
        });
    }
}

/// Stands in for the kubelet each time that the page installs or upgrades the chart.
fn in_cluster(cluster: &ControlPlane, page: &str, is_ready: impl Fn(&Server) -> bool) {
    let (installation, mut replica) = (Installation::new(cluster), None);
    let commands = Reader::new(Some(cluster)).follow(page, |script| {
        if script.starts_with("helm ") {
            installation.point_service_here();
            replica.take().map(|mut old: Server| old.terminate());
            let [new] = installation.start();
            eventually("the replica is at work", || is_ready(&new));
            replica = Some(new);
        }
    });
    assert!(commands > 2, "{page} shows no commands");
}

#[test]
fn the_readme_and_the_guides_to_a_repository() {
    for page in [
        "README.md",
        "docs/guides/repository.md",
        "docs/guides/argo-cd-fleet.md",
        "docs/guides/terraform.md",
        "docs/guides/upgrade.md",
    ] {
        assert!(Reader::new(None).follow(page, |_| {}) > 2, "{page} shows no commands");
    }
}

#[test]
fn the_examples_in_the_other_pages() {
    let pages = files_in(&repo("docs")).into_iter().filter(|page| !page.starts_with(repo("docs/guides")));
    let commands: usize = pages.map(|page| Reader::new(None).follow(page.to_str().unwrap(), |_| {})).sum();
    assert!(commands > 5, "the pages show {commands} commands");
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn the_guide_to_a_cluster() {
    in_cluster(&ControlPlane::start(), "docs/guides/cluster.md", |_| true);
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn the_guide_to_spot_nodes() {
    let cluster = ControlPlane::start_with(&["--scheduler"]);
    let _nodes = Nodes::add_to(&cluster);
    in_cluster(&cluster, "docs/guides/spot-nodes.md", |replica| replica.metric("skewgate_gating") == 1);
}

#[test]
fn every_link_in_the_docs_leads_to_a_file_and_a_heading() {
    let (link, pages) = (Regex::new(r"\]\(([^):#]*)#?([^):]*)\)").unwrap(), files_in(&repo("docs")));
    let slug = |heading: &str| {
        heading.to_lowercase().replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    };
    for page in pages.into_iter().chain(
        ["README.md", "CONTRIBUTING.md", "CHANGELOG.md", "SECURITY.md", "certs/README.md", "releases/README.md"]
            .map(repo),
    ) {
        for found in link.captures_iter(&std::fs::read_to_string(&page).unwrap()) {
            let target = if found[1].is_empty() { page.clone() } else { page.with_file_name(&found[1]) };
            let text = std::fs::read_to_string(&target).unwrap_or_default();
            let mut headings =
                text.lines().filter(|line| line.starts_with('#')).map(|line| slug(line.trim_start_matches(['#', ' '])));
            assert!(
                target.exists() && (found[2].is_empty() || headings.any(|it| it == found[2])),
                "{}: {}",
                page.display(),
                &found[0]
            );
        }
    }
}
