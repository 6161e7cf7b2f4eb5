//! Follows one version back through the commits that changed it.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::reasoning::PastVersion;
use crate::object::FieldPath;
use crate::rules::version::Version;
use crate::source::archive::{Archive, Reach};
use crate::source::{Commit, History, Loaded, UNSHALLOW};

/// Of the commits that touch one version's line.
const MAX_EDITS: usize = 60;

/// A version in a file, which can be found again on both sides of an earlier commit.
pub trait Traceable: Clone {
    fn version(&self) -> Option<Version>;

    fn field(&self) -> FieldPath;

    /// The file in which it is written, by its path in the repository, and its text there.
    fn written(&self) -> (PathBuf, String);

    /// The other files without which it cannot be read.
    fn other_files(&self) -> Vec<PathBuf>;

    /// Finds it in a change that left it with the version that it has.
    fn edit_in(&self, new: &Loaded, history: &History) -> Edit<Self>;
}

/// What a commit did to a version.
pub enum Edit<T> {
    Changed {
        before: T,
        after: T,
    },
    /// Nothing that the commit read could have been its old self.
    Added,
    Unknown,
}

pub struct VersionLog<'a, T> {
    archive: &'a Archive<'a>,
    commit: String,
    current: T,
    edits: usize,
    gap: Option<String>,
    added_by: Option<Commit>,
}

impl<'a, T: Traceable> VersionLog<'a, T> {
    pub fn new(archive: &'a Archive<'a>, base: &T) -> Self {
        let commit = archive.base_commit().to_owned();
        Self { archive, commit, current: base.clone(), edits: 0, gap: None, added_by: None }
    }

    /// The commit that first wrote it, if the trail has ended there.
    pub fn added_by(&self) -> Option<&Commit> {
        self.added_by.as_ref()
    }

    /// Why it ended, if git could have told more.
    pub fn gap(&self) -> Option<&str> {
        self.gap.as_deref()
    }

    fn earlier(&mut self) -> anyhow::Result<Option<PastVersion<T>>> {
        let mut successors = vec![self.current.clone()];
        while self.edits < MAX_EDITS {
            self.edits += 1;
            let (file, text) = self.current.written();
            let Some(commit) = self.archive.last_edit(&self.commit, &file, &text)? else { break };
            let Some(parent) = commit.parent.clone() else {
                anyhow::ensure!(!self.archive.is_shallow()?, "this is a shallow clone; {UNSHALLOW}");
                break;
            };
            let files = BTreeSet::from_iter(self.current.other_files().into_iter().chain([file.clone()]));
            let edit = |reach| {
                let change = self.archive.change(&commit.id, &parent, &files, reach);
                change.map(|change| self.current.edit_in(&change.0, &change.1))
            };
            let edit = match edit(Reach::Near)? {
                Edit::Added | Edit::Unknown => edit(Reach::Whole)?,
                changed => changed,
            };
            let Edit::Changed { before, after } = edit else {
                // What was broken, commented out or deleted for a while is not new.
                let series = self.current.version().map(|version| version.series.to_string()).unwrap_or_default();
                let is_new = matches!(edit, Edit::Added) && self.archive.last_edit(&parent, &file, &series)?.is_none();
                self.added_by = is_new.then_some(commit);
                break;
            };
            let Some(version) = before.version() else { break };
            let is_same = self.current.version().is_some_and(|later| later.is_same(&version));
            (self.commit, self.current) = (parent, before.clone());
            successors.push(after);
            if !is_same {
                return Ok(Some(PastVersion { value: before, version, ended_by: commit, successors }));
            }
            successors.push(before);
        }
        Ok(None)
    }
}

impl<T: Traceable> Iterator for VersionLog<'_, T> {
    type Item = PastVersion<T>;

    fn next(&mut self) -> Option<PastVersion<T>> {
        self.earlier().unwrap_or_else(|error| {
            self.gap = Some(format!("{error:#}"));
            None
        })
    }
}
