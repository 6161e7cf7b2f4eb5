//! What a path on the command line held in the base, for files that are read apart from the manifests.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::bail;

use super::git::TreeEntry;
use super::listing::RealPaths;
use super::{Base, LoadError, tidy};
use crate::text::brief;

/// The folder of the copies, beside the export of the manifests.
const FOLDER: &str = "before";

pub enum Before {
    /// The change leaves it alone. That includes all that lies outside the repository, or that git ignores.
    Unchanged,
    /// A copy of what it held.
    At(PathBuf),
    /// It was not there. These are copies of the files that were moved to it.
    Missing(Vec<PathBuf>),
}

impl Base {
    /// `path` is a file or a folder, and need not exist today.
    pub fn before(&self, path: &Path) -> anyhow::Result<Before> {
        let Some(key) = self.key_of(path) else { return Ok(Before::Unchanged) };
        // A link or a submodule may stand for a folder above it.
        let is_related = |other: &Path| other.starts_with(&key) || key.starts_with(other);
        let entries = Vec::from_iter(self.tree.iter().filter(|entry| is_related(&entry.path)));
        // A `.gitignore` above a folder can hide the files in it.
        let may_hide_files = |other: &Path| other.ends_with(".gitignore") && !entries.is_empty() && path.is_dir();
        let mut changed = self.differences.iter().flat_map(|it| [&it.old, &it.new]).chain(&self.untracked);
        let is_changed = changed.any(|other| is_related(other) || may_hide_files(other));
        // A link may lead to any file.
        let has_link = entries.iter().any(|entry| entry.is_link);
        if !has_link && !is_changed {
            return Ok(Before::Unchanged);
        }
        if let Some(submodule) = entries.iter().find(|entry| entry.is_submodule) {
            bail!("{} is a submodule", brief(&submodule.path.to_string_lossy()));
        }
        let renames = self.differences.iter().filter(|it| it.old != it.new && it.new.starts_with(&key));
        let moved_here = Vec::from_iter(renames.map(|it| &it.old));
        let is_wanted = |entry: &TreeEntry| has_link || is_related(&entry.path) || moved_here.contains(&&entry.path);
        let export = self.export(FOLDER, is_wanted)?;
        let copy = export.join(&key);
        if copy.exists() {
            return Ok(Before::At(copy));
        }
        // The link is as it was, and leads out of what git has exported, such as into a submodule.
        if !is_changed
            && let Ok(target) = path.canonicalize()
            && self.key_of(&target) != Some(key)
        {
            return self.before(&target);
        }
        Ok(Before::Missing(moved_here.iter().map(|old| export.join(old)).collect()))
    }

    /// Whether every tracked file that the change touches is under one of these paths.
    pub fn changes_only(&self, paths: &[PathBuf]) -> anyhow::Result<bool> {
        let keys = Vec::from_iter(paths.iter().filter_map(|path| self.key_of(path)));
        let is_other = |path: &&PathBuf| !keys.iter().any(|key| path.starts_with(key));
        let others: HashSet<_> = self.differences.iter().map(|it| &it.new).filter(is_other).collect();
        // git also lists a file that only has a new time stamp.
        let export = self.export(FOLDER, |entry| others.contains(&entry.path))?;
        let read = |folder: &Path, path: &Path| std::fs::read(folder.join(path)).ok();
        Ok(others
            .iter()
            .all(|path| read(&export, path).is_some_and(|old| Some(old) == read(&self.repository.root, path))))
    }

    /// Names the copies that [`Self::before`] gave by their commit, as messages do.
    pub fn describe(&self, error: &LoadError) -> anyhow::Error {
        let folder = self.scratch.path().join(FOLDER).join("");
        anyhow::anyhow!(error.summary().replace(&*folder.to_string_lossy(), &format!("{}:", self.short_commit())))
    }

    /// Its path in the repository. Links inside that are not followed, since the change may have moved them.
    fn key_of(&self, path: &Path) -> Option<PathBuf> {
        if path.as_os_str() == "-" {
            return None;
        }
        let inside = |path: PathBuf| Some(path.strip_prefix(&self.repository.root).ok()?.to_owned());
        let as_written = tidy(&std::path::absolute(path).ok()?);
        inside(as_written)
            .or_else(|| inside(RealPaths::default().of(path)?))
            .or_else(|| inside(path.canonicalize().ok()?))
    }
}
