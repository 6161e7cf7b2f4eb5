//! Asks git about the past. Nothing here writes to the repository, its index or its working tree.

use std::ffi::OsStr;
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, bail, ensure};

use crate::text::quoted;

pub const UNSHALLOW: &str = "run `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'` \
    (in GitHub Actions, check out with fetch-depth: 0; in GitLab, set GIT_DEPTH: 0)";

pub struct Repository {
    /// With no link in it.
    pub root: PathBuf,
    pub is_shallow: bool,
}

pub struct TreeEntry {
    pub path: PathBuf,
    pub is_link: bool,
    pub is_submodule: bool,
}

/// A path that differs between a commit and the working tree. Both are the same unless it was renamed.
pub struct Difference {
    pub old: PathBuf,
    pub new: PathBuf,
}

impl Repository {
    pub fn around(folder: &Path) -> anyhow::Result<Self> {
        let top = run(git(folder).args(["rev-parse", "--show-toplevel"]), b"")
            .with_context(|| format!("--base needs a git repository at {}", folder.display()))?;
        let is_shallow = run(git(folder).args(["rev-parse", "--is-shallow-repository"]), b"")?.starts_with(b"true");
        Ok(Self { root: path(top.strip_suffix(b"\n").unwrap_or(&top)).canonicalize()?, is_shallow })
    }

    fn word(&self, args: &[&str]) -> anyhow::Result<String> {
        Ok(String::from_utf8_lossy(&run(git(&self.root).args(args), b"")?).trim().to_owned())
    }

    fn records(&self, args: &[&str]) -> anyhow::Result<Vec<Vec<u8>>> {
        let output = run(git(&self.root).args(args), b"")?;
        Ok(output.split(|byte| *byte == 0).filter(|record| !record.is_empty()).map(Vec::from).collect())
    }

    /// The commit of `revision`, and the one from which HEAD went apart from it.
    pub fn merge_base(&self, revision: &str) -> anyhow::Result<(String, String)> {
        let commit =
            self.word(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{revision}^{{commit}}")]);
        let base = commit.as_ref().ok().and_then(|commit| self.word(&["merge-base", commit, "HEAD"]).ok());
        let name = quoted(revision);
        match (commit, base) {
            // With history missing, only a revision that is itself an ancestor is sure to be the base.
            (Ok(commit), Some(base)) if !self.is_shallow || commit == base => Ok((commit, base)),
            _ if self.is_shallow => {
                bail!("this is a shallow clone, so the merge base with {name} is not known; {UNSHALLOW}")
            }
            (Ok(_), _) => bail!("{name} and HEAD have no commit in common; name the branch that this change goes into"),
            (Err(_), _) => bail!("there is no revision {name}; check its name, or {}", fetch_advice(revision)),
        }
    }

    pub fn tree(&self, commit: &str) -> anyhow::Result<Vec<TreeEntry>> {
        let entry = |record: &Vec<u8>| {
            let name = record.splitn(2, |byte| *byte == b'\t').nth(1)?;
            Some(TreeEntry {
                path: path(name),
                is_link: record.starts_with(b"120000"),
                is_submodule: record.starts_with(b"160000"),
            })
        };
        Ok(self.records(&["ls-tree", "-r", "-z", commit])?.iter().filter_map(entry).collect())
    }

    /// Between two commits, or one and the working tree. There it may list a file that was only touched, since
    /// looking closer would write to the index.
    pub fn differences(&self, commits: &[&str]) -> anyhow::Result<Vec<Difference>> {
        let command: &[_] = if commits.len() == 1 { &["diff-index"] } else { &["diff-tree", "-r"] };
        let records =
            self.records(&[command, &["--find-renames", "--name-status", "-z"], commits, &["--"]].concat())?;
        let (mut records, mut differences) = (records.iter(), Vec::new());
        while let (Some(status), Some(old)) = (records.next(), records.next()) {
            let new = if status.starts_with(b"R") { records.next().unwrap_or(old) } else { old };
            differences.push(Difference { old: path(old), new: path(new) });
        }
        Ok(differences)
    }

    pub fn untracked(&self) -> anyhow::Result<Vec<PathBuf>> {
        let records = self.records(&["ls-files", "-z", "--exclude-standard", "--others"])?;
        Ok(records.iter().map(|record| path(record)).collect())
    }

    /// Writes files of a commit into `folder` as a checkout would, through an index of its own.
    /// `git archive` would leave out what is marked `export-ignore`.
    pub fn export<'a>(&self, commit: &str, files: impl Iterator<Item = &'a Path>, folder: &Path) -> anyhow::Result<()> {
        std::fs::create_dir_all(folder)?;
        let settings = ["-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", "-c", "core.fsmonitor=false"];
        let index = folder.with_extension("index");
        run(git(&self.root).env("GIT_INDEX_FILE", &index).args(settings).args(["read-tree", commit]), b"")?;

        let names: Vec<u8> = files.flat_map(|file| file.as_os_str().as_bytes().iter().chain(b"\0")).copied().collect();
        let checkout = ["checkout-index", "--force", "-z", "--stdin", "--prefix"];
        run(git(&self.root).env("GIT_INDEX_FILE", &index).args(settings).args(checkout).arg(folder.join("")), &names)?;
        Ok(())
    }
}

/// The author of the commit that last changed a line. `None` outside git, for a line that is not committed, and for
/// one from before where a shallow clone begins.
pub fn author_of(file: &Path, line: usize) -> Option<String> {
    let file = file.canonicalize().ok()?;
    let blame = ["blame", "--porcelain", "--no-textconv", "-L", &format!("{line},{line}"), "--"];
    let blamed = String::from_utf8(run(git(file.parent()?).args(blame).arg(&file), b"").ok()?).ok()?;
    let is_cut_off = blamed.lines().any(|it| it == "boundary") && Repository::around(file.parent()?).ok()?.is_shallow;
    let author = blamed.lines().find_map(|it| it.strip_prefix("author "));
    author.filter(|_| !is_cut_off && !blamed.starts_with(&"0".repeat(40))).map(Into::into)
}

/// The command is meant to be pasted, so only a plain name goes into it.
fn fetch_advice(revision: &str) -> String {
    let is_plain =
        |name: &str| !name.starts_with('-') && name.chars().all(|c| c.is_ascii_alphanumeric() || "._/-".contains(c));
    match revision.strip_prefix("origin/") {
        Some(branch) if is_plain(branch) => format!("run `git fetch origin {branch}:refs/remotes/{revision}`"),
        _ if !is_plain(revision) => "run `git fetch origin`".to_owned(),
        _ if revision.len() >= 40 => format!("run `git fetch origin {revision}`"),
        _ => format!("run `git fetch origin {revision}:{revision}`"),
    }
}

pub(super) fn path(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}

pub(super) fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.current_dir(folder).env("GIT_OPTIONAL_LOCKS", "0").env_remove("GIT_INDEX_FILE");
    // Git gives its hooks GIT_DIR, and with that alone takes any folder for the top of the working tree.
    let absolute = |name| Some((name, std::path::absolute(std::env::var_os(name)?).ok()?));
    match absolute("GIT_DIR").zip(absolute("GIT_WORK_TREE")) {
        Some(both) => command.envs(<[_; 2]>::from(both)),
        None => command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE"),
    };
    command
}

pub(super) fn run(command: &mut Command, input: &[u8]) -> anyhow::Result<Vec<u8>> {
    let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = spawned.context("cannot run git")?;
    let stdin = child.stdin.take();
    let output = std::thread::scope(|scope| {
        // If git stops reading, its status says why.
        scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
        child.wait_with_output()
    })?;
    ensure!(output.status.success(), "git says: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(output.stdout)
}
