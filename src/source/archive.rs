//! The commits before the base, read only as far as somebody asks.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use k8s_openapi::jiff::Timestamp;

use super::files::has_manifest_ending;
use super::log::{Blob, Commit};
use super::{Base, Document, File, History, Listing, Loaded, kustomization};

/// How many commits before the base are searched.
pub const DEPTH: usize = 5000;
/// Of a fuller folder, only the files that are asked for and its kustomization are read.
const MAX_NEIGHBOURS: usize = 40;

pub struct Archive<'a> {
    base: &'a Base,
    bounds: OnceCell<Bounds>,
    changes: RefCell<HashMap<Request, Rc<(Loaded, History)>>>,
}

/// A commit, and what is read of it.
type Request = (String, BTreeSet<PathBuf>, Reach);

#[derive(Clone, Copy)]
struct Bounds {
    /// The date of the commit at [`DEPTH`].
    oldest: Option<i64>,
    newest: i64,
}

/// What is read of a commit.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Reach {
    /// Some files, and those beside them.
    Near,
    /// All that it changes too.
    Whole,
}

impl<'a> Archive<'a> {
    pub fn new(base: &'a Base) -> Self {
        Self { base, bounds: OnceCell::new(), changes: RefCell::default() }
    }

    pub fn base_commit(&self) -> &str {
        &self.base.commit
    }

    /// Whether a document was read from the base.
    pub fn holds(&self, manifest: &Document) -> bool {
        std::path::absolute(self.base.scratch.path())
            .is_ok_and(|scratch| manifest.source.file.path.starts_with(scratch))
    }

    pub fn is_shallow(&self) -> anyhow::Result<bool> {
        self.base.repository.is_shallow()
    }

    fn bounds(&self) -> anyhow::Result<Bounds> {
        if let Some(bounds) = self.bounds.get() {
            return Ok(*bounds);
        }
        let time = |revision, depth| self.base.repository.ancestor(revision, depth).map(|it| it.map(|it| it.time));
        let newest = match self.base.repository.ancestor("HEAD", 0)? {
            Some(head) if head.id != self.base_commit() => {
                head.time.max(time(&self.base.named, 0)?.unwrap_or_default())
            }
            _ => Timestamp::now().as_second(),
        };
        let oldest = time(self.base_commit(), DEPTH)?;
        Ok(*self.bounds.get_or_init(|| Bounds { oldest, newest }))
    }

    /// The date of the change that is being checked: that of its last commit or of the revision that it goes into,
    /// whichever is later, or today if it has no commit yet.
    pub fn now(&self) -> anyhow::Result<i64> {
        self.bounds().map(|bounds| bounds.newest)
    }

    /// The latest commit up to `from` that touches a line of `file` with the numbers of this version.
    pub fn last_edit(&self, from: &str, file: &Path, version: &str) -> anyhow::Result<Option<Commit>> {
        // The rest of its text may come from elsewhere, as in `v${VERSION}`.
        let numbers = version.split(|c: char| !c.is_ascii_digit() && c != '.').rev().max_by_key(|part| part.len());
        let pattern = format!("{}([^0-9]|$)", numbers.unwrap_or_default().trim_matches('.').replace('.', r"\."));
        self.base.repository.last_edit(from, self.bounds()?.oldest, file, &pattern)
    }

    /// A commit as a change from `parent`, as far as `files` need it.
    pub fn change(
        &self,
        commit: &str,
        parent: &str,
        files: &BTreeSet<PathBuf>,
        reach: Reach,
    ) -> anyhow::Result<Rc<(Loaded, History)>> {
        let key = (commit.to_owned(), files.clone(), reach);
        if let Some(known) = self.changes.borrow().get(&key) {
            return Ok(known.clone());
        }
        let differences = match reach {
            Reach::Near => Vec::new(),
            Reach::Whole => self.base.repository.differences_between(parent, commit)?,
        };
        let changed = differences.iter().flat_map(|it| [&it.old, &it.new]).filter(|path| has_manifest_ending(path));
        let wanted = HashSet::from_iter(files.iter().chain(changed).map(PathBuf::as_path));
        let folder = std::path::absolute(self.base.scratch.path())?.join(self.changes.borrow().len().to_string());
        let (new, mut old) =
            (self.read(commit, &wanted, &folder.join("new"))?, self.read(parent, &wanted, &folder.join("old"))?);
        let renames =
            differences.iter().filter(|it| it.old != it.new).map(|it| (it.new.clone(), it.old.clone())).collect();
        let old_others = std::mem::take(&mut old.others);
        let change = Rc::new((new, History { old: old.into_all(), old_others, renames, ..History::default() }));
        self.changes.borrow_mut().insert(key, change.clone());
        Ok(change)
    }

    fn read(&self, commit: &str, wanted: &HashSet<&Path>, folder: &Path) -> anyhow::Result<Loaded> {
        let mut blobs =
            self.base.repository.blobs_in(commit, &wanted.iter().filter_map(|file| file.parent()).collect())?;
        let is_needed = |blob: &Blob| wanted.contains(&*blob.path) || kustomization::is_named_so(&blob.path);
        blobs.retain(|blob| is_needed(blob) || has_manifest_ending(&blob.path));
        let mut sizes: HashMap<_, usize> = HashMap::new();
        blobs.iter().for_each(|blob| *sizes.entry(blob.path.with_file_name("")).or_default() += 1);
        blobs.retain(|blob| is_needed(blob) || sizes.get(&blob.path.with_file_name("")) <= Some(&MAX_NEIGHBOURS));
        self.base.repository.write_blobs(&blobs, folder)?;
        Ok(Listing::from(Vec::from_iter(blobs.iter().map(|blob| File::below(folder, &blob.path)))).load_what_can_be().0)
    }
}
