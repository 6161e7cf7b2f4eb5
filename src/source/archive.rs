//! The commits before the base, read only as far as somebody asks.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use k8s_openapi::jiff::Timestamp;
use parking_lot::Mutex;

use super::files::Store;
use super::listing::is_listed;
use super::log::Blob;
use super::{Base, Commit, Contents, File, Files, KUSTOMIZATION_NAMES, Source};

/// How many commits before the base are searched.
pub const DEPTH: usize = 5000;
/// Of a fuller folder, only the files that are asked for and its kustomization are read.
const MAX_NEIGHBOURS: usize = 40;

pub struct Archive<'a> {
    base: &'a Base,
    /// The date of the commit at [`DEPTH`].
    oldest: OnceCell<Option<i64>>,
    now: OnceCell<Option<i64>>,
    /// Commits share most of their files.
    read: Mutex<HashMap<Blob, Arc<Contents>>>,
}

/// Gives the files of a commit that a kustomization names, such as patches. Other kustomizations stay out of view.
struct CommitStore<'a> {
    base: &'a Base,
    commit: String,
    read: &'a Mutex<HashMap<Blob, Arc<Contents>>>,
}

impl CommitStore<'_> {
    fn read_all(&self, blobs: Vec<Blob>) -> anyhow::Result<Vec<Arc<Contents>>> {
        let mut read = self.read.lock();
        let unread = Vec::from_iter(blobs.iter().filter(|blob| !read.contains_key(blob)).cloned());
        for (bytes, blob) in self.base.repository.read_blobs(&unread)?.into_iter().zip(unread) {
            let contents = Contents::of(Source::new(File::below(Path::new(""), &blob.path), bytes));
            read.insert(blob, contents.into());
        }
        Ok(blobs.iter().filter_map(|blob| read.get(blob).cloned()).collect())
    }
}

impl Store for CommitStore<'_> {
    fn top(&self) -> &Path {
        &self.base.repository.root
    }

    fn open(&self, key: &Path) -> Option<Arc<Contents>> {
        let is_named = key.extension().is_some() && !KUSTOMIZATION_NAMES.iter().any(|name| key.ends_with(name));
        let blobs = self.base.repository.blobs_at(&self.commit, [is_named.then(|| key.to_owned())?]);
        self.read_all(blobs.ok()?).ok()?.pop()
    }
}

impl<'a> Archive<'a> {
    pub fn new(base: &'a Base) -> Self {
        Self { base, oldest: OnceCell::new(), now: OnceCell::new(), read: Mutex::default() }
    }

    pub fn base_commit(&self) -> &str {
        &self.base.commit
    }

    pub fn is_shallow(&self) -> bool {
        self.base.repository.is_shallow
    }

    /// The commit that lies `depth` before `revision`, if there are that many.
    fn ancestor(&self, revision: &str, depth: usize) -> Option<Commit> {
        self.base.repository.log(&["-1".into(), format!("--skip={depth}")], revision, &[]).ok()?.pop()
    }

    fn log(&self, options: &[&str], from: &str, paths: &[PathBuf]) -> anyhow::Result<Vec<Commit>> {
        // A range of commits would be walked to its end before the first is printed.
        let oldest = self.oldest.get_or_init(|| Some(self.ancestor(self.base_commit(), DEPTH)?.time));
        let options = options.iter().map(|it| it.to_string()).chain(oldest.map(|time| format!("--max-age={time}")));
        self.base.repository.log(&options.collect_vec(), from, paths)
    }

    /// The date of the change that is being checked: that of its last commit or of the revision that it goes into,
    /// whichever is later, or today if it has no commit yet.
    pub fn now(&self) -> i64 {
        let committed = self.now.get_or_init(|| {
            let head = self.ancestor("HEAD", 0).filter(|head| head.id != self.base_commit())?;
            Some(head.time.max(self.ancestor(&self.base.named, 0).map_or(0, |named| named.time)))
        });
        committed.unwrap_or_else(|| Timestamp::now().as_second())
    }

    /// The latest commit up to `from` that touches a line of `file` with the numbers of this version.
    pub fn last_edit(&self, from: &str, file: &Path, version: &str) -> anyhow::Result<Option<Commit>> {
        // The rest of its text may come from elsewhere, as in `v${VERSION}`.
        let numbers = version.split(|c: char| !c.is_ascii_digit() && c != '.').rev().max_by_key(|part| part.len());
        let pattern = format!("{}([^0-9]|$)", numbers.unwrap_or_default().trim_matches('.').replace('.', r"\."));
        let options = ["-1", "-m", "--no-patch", "--no-textconv", "--no-renames", "--text", "-G", &pattern];
        Ok(self.log(&options, from, &[file.to_owned()])?.pop())
    }

    /// The commits up to `from` that touch these files or those beside them, newest first.
    pub fn edits_near(&self, from: &str, files: &BTreeSet<PathBuf>) -> anyhow::Result<Vec<Commit>> {
        self.log(&[], from, &folders_of(files))
    }

    /// The files that a commit changes, each by its new path and with its old one.
    pub fn changed_by(&self, commit: &str, parent: &str) -> anyhow::Result<HashMap<PathBuf, PathBuf>> {
        let differences = self.base.repository.differences(&[parent, commit])?;
        Ok(differences.into_iter().filter(|it| is_listed(&it.new)).map(|it| (it.new, it.old)).collect())
    }

    /// Some files of a commit, and those beside them.
    pub fn files(&self, commit: &str, wanted: &BTreeSet<PathBuf>) -> anyhow::Result<Files<'_>> {
        let mut blobs = self.base.repository.blobs_at(commit, folders_of(wanted))?;
        blobs.retain(|blob| is_listed(&blob.path) || wanted.contains(&blob.path));
        let sizes = blobs.iter().counts_by(|blob| blob.path.with_file_name(""));
        let is_needed = |path: &Path| wanted.contains(path) || KUSTOMIZATION_NAMES.iter().any(|it| path.ends_with(it));
        blobs.retain(|blob| is_needed(&blob.path) || sizes.get(&blob.path.with_file_name("")) <= Some(&MAX_NEIGHBOURS));
        let store = CommitStore { base: self.base, commit: commit.to_owned(), read: &self.read };
        Ok(Files::new(store.read_all(blobs)?, Some(Box::new(store))))
    }
}

fn folders_of(files: &BTreeSet<PathBuf>) -> Vec<PathBuf> {
    files.iter().map(|file| Path::new(".").join(file).with_file_name("")).unique().collect()
}
