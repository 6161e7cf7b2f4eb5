//! Asks git about the commits before the base, along first parents.

use std::path::{Path, PathBuf};

use anyhow::Context;

use super::git::{Difference, Repository, git, path, run};

#[derive(Clone, Debug)]
pub struct Commit {
    pub id: String,
    /// `None` for the first, and where a shallow clone ends.
    pub parent: Option<String>,
    /// When it was committed, in seconds.
    pub time: i64,
}

/// A plain file in a commit.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Blob {
    pub path: PathBuf,
    id: String,
}

/// Settings of the user's that would change what `git log` prints or follows.
const PLAIN_LOG: [&str; 7] = [
    "--literal-pathspecs",
    "-c",
    "log.follow=false",
    "log",
    "--first-parent",
    "--no-show-signature",
    "--format=%H %ct %P",
];

impl Commit {
    fn parse(line: &[u8]) -> Option<Self> {
        let mut words = std::str::from_utf8(line).ok()?.lines().next()?.split_whitespace();
        Some(Self { id: words.next()?.into(), time: words.next()?.parse().ok()?, parent: words.next().map(Into::into) })
    }

    pub fn short_id(&self) -> &str {
        self.id.get(..10).unwrap_or(&self.id)
    }
}

impl Repository {
    /// The commit that lies `depth` before `revision`, if there are that many.
    pub fn ancestor(&self, revision: &str, depth: usize) -> anyhow::Result<Option<Commit>> {
        let output =
            run(git(&self.root).args(PLAIN_LOG).args(["-1", &format!("--skip={depth}"), revision, "--"]), b"")?;
        Ok(Commit::parse(&output))
    }

    /// The latest commit up to `from` that adds or removes a line of `file` that matches `pattern`.
    pub fn last_edit(
        &self,
        from: &str,
        since: Option<i64>,
        file: &Path,
        pattern: &str,
    ) -> anyhow::Result<Option<Commit>> {
        let mut command = git(&self.root);
        command.args(PLAIN_LOG).args([
            "-1",
            "-m",
            "--no-patch",
            "--no-textconv",
            "--no-renames",
            "--text",
            "-G",
            pattern,
        ]);
        // A range of commits would be walked to its end before the first is printed.
        command.args(since.map(|time| format!("--max-age={time}"))).args([from, "--"]).arg(file);
        Ok(Commit::parse(&run(&mut command, b"")?))
    }

    /// The commits up to `from` that touch these paths, newest first.
    pub fn edits(
        &self,
        from: &str,
        since: Option<i64>,
        paths: impl IntoIterator<Item = PathBuf>,
    ) -> anyhow::Result<Vec<Commit>> {
        let mut command = git(&self.root);
        command.args(PLAIN_LOG).args(since.map(|time| format!("--max-age={time}"))).args([from, "--"]).args(paths);
        Ok(run(&mut command, b"")?.split(|byte| *byte == b'\n').filter_map(Commit::parse).collect())
    }

    pub fn differences_between(&self, old: &str, new: &str) -> anyhow::Result<Vec<Difference>> {
        self.differences_by(&["diff-tree", "-r", "--find-renames", "--name-status", "-z", old, new, "--"])
    }

    /// A path that ends in a slash stands for the files directly in that folder.
    pub fn blobs_at(&self, commit: &str, paths: impl IntoIterator<Item = PathBuf>) -> anyhow::Result<Vec<Blob>> {
        let mut command = git(&self.root);
        command.args(["--literal-pathspecs", "ls-tree", "-z", commit, "--"]).args(paths);
        let blob = |record: &[u8]| {
            let (head, name) = record.split_at(record.iter().position(|byte| *byte == b'\t')?);
            let id = std::str::from_utf8(head).ok().filter(|head| head.starts_with("100"))?.rsplit(' ').next()?;
            Some(Blob { path: path(name.get(1..)?), id: id.to_owned() })
        };
        Ok(run(&mut command, b"")?.split(|byte| *byte == 0).filter_map(blob).collect())
    }

    pub fn read_blobs(&self, blobs: &[Blob]) -> anyhow::Result<Vec<Vec<u8>>> {
        if blobs.is_empty() {
            return Ok(Vec::new());
        }
        let ids: String = blobs.iter().flat_map(|blob| [&blob.id, "\n"]).collect();
        let output = run(git(&self.root).args(["cat-file", "--batch=%(objectsize)"]), ids.as_bytes())?;
        let (mut rest, mut contents) = (output.as_slice(), Vec::new());
        for blob in blobs {
            let content;
            (content, rest) = split_content(rest).with_context(|| format!("git lacks {}", blob.path.display()))?;
            contents.push(content.to_vec());
        }
        Ok(contents)
    }
}

/// Each content follows a line with its size, and a line break follows it.
fn split_content(output: &[u8]) -> Option<(&[u8], &[u8])> {
    let (size, rest) = output.split_at(output.iter().position(|byte| *byte == b'\n')?);
    let (content, rest) = rest.get(1..)?.split_at_checked(std::str::from_utf8(size).ok()?.parse().ok()?)?;
    Some((content, rest.get(1..)?))
}
