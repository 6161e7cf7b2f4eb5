//! Asks git about the commits before the base, along first parents.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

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
pub struct Blob {
    pub path: PathBuf,
    id: String,
}

/// Settings of the user's that would change what `git log` prints or follows.
const PLAIN_LOG: [&str; 8] = [
    "--literal-pathspecs",
    "-c",
    "log.follow=false",
    "log",
    "--first-parent",
    "--no-show-signature",
    "-1",
    "--format=%H %ct %P",
];

impl Commit {
    fn parse(output: &[u8]) -> Option<Self> {
        let mut words = std::str::from_utf8(output).ok()?.lines().next()?.split_whitespace();
        Some(Self { id: words.next()?.into(), time: words.next()?.parse().ok()?, parent: words.next().map(Into::into) })
    }

    pub fn short_id(&self) -> &str {
        self.id.get(..10).unwrap_or(&self.id)
    }
}

impl Repository {
    /// The commit that lies `depth` before `revision`, if there are that many.
    pub fn ancestor(&self, revision: &str, depth: usize) -> anyhow::Result<Option<Commit>> {
        let output = run(git(&self.root).args(PLAIN_LOG).args([&format!("--skip={depth}"), revision, "--"]), b"")?;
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
        command.args(PLAIN_LOG).args(["-m", "--no-patch", "--no-textconv", "--no-renames", "--text", "-G", pattern]);
        // A range of commits would be walked to its end before the first is printed.
        command.args(since.map(|time| format!("--max-age={time}"))).args([from, "--"]).arg(file);
        Ok(Commit::parse(&run(&mut command, b"")?))
    }

    pub fn differences_between(&self, old: &str, new: &str) -> anyhow::Result<Vec<Difference>> {
        self.differences_by(&["diff-tree", "-r", "--find-renames", "--name-status", "-z", old, new, "--"])
    }

    /// Those that lie directly in these folders.
    pub fn blobs_in(&self, commit: &str, folders: &BTreeSet<&Path>) -> anyhow::Result<Vec<Blob>> {
        let mut command = git(&self.root);
        command.args(["--literal-pathspecs", "ls-tree", "-z", commit, "--"]);
        command.args(folders.iter().map(|folder| Path::new(".").join(folder).join("")));
        let blob = |record: &[u8]| {
            let (head, name) = record.split_at(record.iter().position(|byte| *byte == b'\t')?);
            let id = std::str::from_utf8(head).ok().filter(|head| head.starts_with("100"))?.rsplit(' ').next()?;
            let path = path(name.get(1..)?);
            let stays_inside = path.components().all(|part| matches!(part, Component::Normal(_)));
            stays_inside.then(|| Blob { path, id: id.to_owned() })
        };
        Ok(run(&mut command, b"")?.split(|byte| *byte == 0).filter_map(blob).collect())
    }

    pub fn write_blobs(&self, blobs: &[Blob], folder: &Path) -> anyhow::Result<()> {
        let ids: String = blobs.iter().flat_map(|blob| [&blob.id, "\n"]).collect();
        let output = run(git(&self.root).args(["cat-file", "--batch=%(objectsize)"]), ids.as_bytes())?;
        let mut rest = output.as_slice();
        for blob in blobs {
            let content;
            (content, rest) = split_content(rest).with_context(|| format!("git lacks {}", blob.path.display()))?;
            let file = folder.join(&blob.path);
            std::fs::create_dir_all(file.parent().unwrap_or(folder))?;
            std::fs::write(file, content)?;
        }
        Ok(())
    }
}

/// Each content follows a line with its size, and a line break follows it.
fn split_content(output: &[u8]) -> Option<(&[u8], &[u8])> {
    let (size, rest) = output.split_at(output.iter().position(|byte| *byte == b'\n')?);
    let (content, rest) = rest.get(1..)?.split_at_checked(std::str::from_utf8(size).ok()?.parse().ok()?)?;
    Some((content, rest.get(1..)?))
}
