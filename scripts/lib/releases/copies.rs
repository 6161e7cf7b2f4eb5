//! Local clones of the sources.

use std::cell::RefCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};

pub struct Copies {
    folder: PathBuf,
    may_fetch: bool,
    fetched: RefCell<HashSet<String>>,
}

impl Copies {
    pub fn new(folder: PathBuf, may_fetch: bool) -> Self {
        Self { folder, may_fetch, fetched: RefCell::default() }
    }

    /// What git prints in the clone of `repository`, which is `OWNER/NAME`.
    pub fn git(&self, repository: &str, arguments: &[&str]) -> anyhow::Result<String> {
        let clone = self.folder.join(repository.replace('/', "+"));
        if self.may_fetch && self.fetched.borrow_mut().insert(repository.to_owned()) {
            fetch(repository, &clone)?;
        }
        ensure!(clone.is_dir(), "there is no clone of {repository} at {}", clone.display());
        run(&clone, arguments)
    }
}

/// Without the files' contents, which git then fetches as they are read.
fn fetch(repository: &str, clone: &Path) -> anyhow::Result<String> {
    if clone.is_dir() {
        return run(clone, &["fetch", "--quiet", "--force", "--tags", "origin", "+refs/heads/*:refs/heads/*"]);
    }
    std::fs::create_dir_all(clone)?;
    run(clone, &["clone", "--quiet", "--bare", "--filter=blob:none", &format!("https://github.com/{repository}"), "."])
}

fn run(folder: &Path, arguments: &[&str]) -> anyhow::Result<String> {
    let output = Command::new("git").arg("-C").arg(folder).args(arguments).output().context("cannot run git")?;
    let said = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "git {} failed in {}: {}", arguments.join(" "), folder.display(), said.trim());
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
