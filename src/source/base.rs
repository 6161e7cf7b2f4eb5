//! The files that a change started from. Only those that differ from today's are exported and read again.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, ensure};
use itertools::Itertools;
use tempfile::TempDir;

use super::allowance::Allowance;
use super::files::{Disk, Store, is_in_chart};
use super::git::{Difference, Repository, TreeEntry};
use super::listing::is_listed;
use super::{Contents, Exclusions, File, Files};
use crate::finding::{Code, Finding, Severity};
use crate::text::brief;

/// The scratch folder that has the old text of each file which the change touches.
pub(super) const CHANGED: &str = "changed";

pub struct Base {
    pub(super) repository: Repository,
    /// The commit that the revision names. It may be ahead of the merge base.
    pub(super) named: String,
    pub(super) commit: String,
    pub(super) tree: Vec<TreeEntry>,
    /// Between that commit and the working tree.
    pub(super) differences: Vec<Difference>,
    pub(super) untracked: Vec<PathBuf>,
    pub(super) scratch: TempDir,
}

/// Older files, and what is known of where they went.
#[derive(Default)]
pub struct Earlier<'a> {
    pub files: Files<'a>,
    /// Old paths by new.
    pub renames: HashMap<PathBuf, PathBuf>,
    /// The same for files behind a link that was pointed elsewhere, as when `current` moves from `v1` to `v2`.
    pub relinked: HashMap<PathBuf, PathBuf>,
    /// Findings about parts that could not be read.
    pub gaps: Vec<Finding>,
}

impl<'a> Earlier<'a> {
    /// A copy in other folders. A file was the one that has the same path below its folder.
    pub fn copy(files: Files<'a>, today: &Files<'_>) -> Self {
        let by_path = files.relative_paths.iter().map(|(key, path)| (path, key)).into_group_map();
        let old_key = |path| Some(by_path.get(path)?.iter().exactly_one().ok()?.to_path_buf());
        let renames =
            today.relative_paths.iter().filter_map(|(key, path)| Some((key.clone(), old_key(path)?))).collect();
        Self { files, renames, ..Self::default() }
    }

    pub fn old_path<'p>(&'p self, key: &'p Path) -> &'p Path {
        self.renames.get(key).map_or(key, PathBuf::as_path)
    }

    /// What today's file held.
    pub fn of(&self, key: &Path) -> Option<Arc<Contents>> {
        self.files.get(self.old_path(key))
    }
}

struct BaseStore<'a> {
    base: &'a Base,
    tree: HashMap<&'a Path, &'a TreeEntry>,
    changed: HashSet<&'a Path>,
    /// Today's paths of the files that differ, and those that git does not know yet.
    added: HashSet<&'a Path>,
    export: PathBuf,
    today: &'a Files<'a>,
    allowance: Allowance,
}

impl BaseStore<'_> {
    /// A file that git ignores, such as somebody's own `.env`, is no part of the change.
    fn is_ignored(&self, key: &Path) -> bool {
        !self.today.listed.contains_key(key)
            && !key.ancestors().any(|it| self.tree.contains_key(it) || self.added.contains(it))
    }

    /// The entry of a file in a submodule is that of the submodule.
    fn is_unchanged(&self, key: &Path) -> bool {
        let entry = key.ancestors().find_map(|path| self.tree.get(path).filter(|it| it.is_submodule || path == key));
        entry.is_some_and(|entry| !self.changed.contains(&*entry.path))
    }
}

impl Store for BaseStore<'_> {
    fn open(&self, key: &Path) -> Option<Arc<Contents>> {
        if self.is_unchanged(key) || self.is_ignored(key) || key.is_absolute() || key.starts_with("..") {
            return self.today.get(key);
        }
        let shown = format!("{}:{}", self.base.short_commit(), key.display()).into();
        let file = File { shown, ..File::below(&self.export, key) };
        file.path.is_file().then(|| Contents::read(file, &self.allowance).into())
    }

    fn top(&self) -> &Path {
        &self.base.repository.root
    }

    fn link_target(&self, key: &Path) -> Option<PathBuf> {
        self.tree.get(key).filter(|entry| entry.is_link)?;
        self.export.join(key).read_link().ok()
    }

    fn list_all(&self, folder: &Path) -> Vec<PathBuf> {
        self.base.tree.iter().map(|entry| &entry.path).filter(|path| path.starts_with(folder)).cloned().collect()
    }
}

impl Base {
    /// Of the repository that holds `path`.
    pub fn find(revision: &str, path: &Path) -> anyhow::Result<Self> {
        ensure!(path.as_os_str() != "-", "standard input has no past in git; pass the command to --render instead");
        let path = Path::new(".").join(path);
        let repository = Repository::around(path.ancestors().find(|above| above.is_dir()).unwrap_or(&path))?;
        let (named, commit) = repository.merge_base(revision)?;
        let scratch = tempfile::tempdir().context("cannot make a folder for the base")?;
        let differences = repository.differences(&[&commit])?;
        let untracked = repository.untracked()?;
        Ok(Self { tree: repository.tree(&commit)?, differences, untracked, repository, named, commit, scratch })
    }

    pub fn short_commit(&self) -> &str {
        self.commit.get(..10).unwrap_or(&self.commit)
    }

    /// Writes files of the base into the scratch folder of this name.
    pub(super) fn export(&self, name: &str, is_wanted: impl Fn(&TreeEntry) -> bool) -> anyhow::Result<PathBuf> {
        let folder = std::path::absolute(self.scratch.path().join(name))?;
        let files = self.tree.iter().filter(|entry| !entry.is_submodule && is_wanted(entry));
        self.repository.export(&self.commit, files.map(|entry| entry.path.as_path()), &folder)?;
        Ok(folder)
    }

    /// Exports everything, and gives the folder there that stands for the working directory.
    pub fn export_all(&self) -> anyhow::Result<PathBuf> {
        let here = Path::new(".").canonicalize()?;
        let folder = self.export("base", |_| true)?.join(here.strip_prefix(&self.repository.root)?);
        std::fs::create_dir_all(&folder)?;
        Ok(folder)
    }

    /// The whole working tree, of which `paths` are checked.
    pub fn today<'a>(&self, paths: &[PathBuf], exclusions: &'a Exclusions) -> anyhow::Result<Files<'a>> {
        let root = &self.repository.root;
        let changed = self.differences.iter().map(|it| &it.new).chain(&self.untracked);
        // `.gitignore` does not keep a tracked file from being deployed.
        let all = self.tree.iter().map(|entry| &entry.path).chain(changed);
        let files = Disk::new(root, exclusions, true).files(paths, all.cloned().collect());
        for file in files.listed.values().map(|it| &it.source.file) {
            let is_outside = file.is_stdin() || (file.key.is_absolute() && file.path.exists());
            ensure!(!is_outside, "{} is not in the repository at {}", file.shown.display(), root.display());
        }
        Ok(files)
    }

    pub fn earlier<'a>(&'a self, today: &'a Files<'a>, exclusions: &Exclusions) -> anyhow::Result<Earlier<'a>> {
        let root = &self.repository.root;
        let changed: HashSet<_> = self.differences.iter().map(|it| it.old.as_path()).collect();
        let is_exported = |path: &Path| changed.contains(path) && !exclusions.names(&root.join(path));
        let export = self.export(CHANGED, |entry| entry.is_link || is_exported(&entry.path))?;
        let tree: HashMap<_, _> = self.tree.iter().map(|entry| (entry.path.as_path(), entry)).collect();
        let gone =
            changed.iter().copied().filter(|key| is_listed(key) && !is_in_chart(key, |it| tree.contains_key(it)));
        let moved = self.differences.iter().filter(|it| today.listed.contains_key(&it.new)).map(|it| it.old.as_path());
        let keys = BTreeSet::from_iter(today.listed.keys().map(PathBuf::as_path).chain(gone).chain(moved));
        let added = self.differences.iter().map(|it| &it.new).chain(&self.untracked).map(PathBuf::as_path).collect();
        let store = BaseStore { base: self, tree, changed, added, export, today, allowance: Allowance::default() };

        let mut files = Files::new(Vec::new(), Some(Box::new(store)));
        files.list(keys);
        files.links.extend(self.tree.iter().filter(|it| it.is_link && is_listed(&it.path)).map(|it| it.path.clone()));
        let moves = self.differences.iter().filter(|it| it.old != it.new);
        let renames = moves.map(|it| (it.new.clone(), it.old.clone())).collect();
        let mut earlier = Earlier { relinked: self.relinked(&files, today), files, renames, gaps: Vec::new() };
        earlier.gaps = self.gaps(&earlier, today);
        Ok(earlier)
    }

    fn relinked(&self, old: &Files<'_>, today: &Files<'_>) -> HashMap<PathBuf, PathBuf> {
        let mut old_paths = HashMap::new();
        for link in self.tree.iter().filter(|entry| entry.is_link) {
            let (from, to) = (old.real_path(&link.path), today.real_path(&link.path));
            for key in if from == to { BTreeSet::new() } else { today.under(&to) } {
                old_paths.extend(key.strip_prefix(&to).map(|rest| (key.clone(), from.join(rest))));
            }
        }
        old_paths
    }

    /// None is an error, or no change could ever mend the file.
    fn gaps(&self, earlier: &Earlier<'_>, today: &Files<'_>) -> Vec<Finding> {
        let gap = |message| Finding::new(Severity::Warning, Code::BaseUnreadable, message);
        let mut gaps = Vec::new();
        for Difference { old, new } in self.differences.iter().filter(|it| today.is_named(&it.new)) {
            let now = today.listed.get(new);
            let Some(past) = earlier.files.listed.get(old).filter(|_| now.is_none_or(|it| it.fault.is_none())) else {
                continue;
            };
            if let Some(cause) = &past.fault {
                let warning =
                    gap(format!("the objects of a file that cannot be read in the base were judged as new: {cause}"));
                // A template that is only removed is no news.
                let is_news = !past.is_template() || now.is_some_and(|it| !it.documents.is_empty());
                gaps.push(if is_news { warning } else { Finding { severity: Severity::Note, ..warning } });
            } else if now.is_none_or(|it| it.remarks.is_empty()) {
                let unread = past.remarks.iter().filter(|(note, _)| note.code == Code::NotChecked);
                gaps.extend(
                    unread.map(|(note, at)| Finding::new(note.severity, note.code, format!("{at}: {}", note.message))),
                );
            }
        }
        let is_changed = |path: &PathBuf| self.differences.iter().any(|it| it.old == *path);
        for TreeEntry { path, .. } in self.tree.iter().filter(|entry| entry.is_submodule && is_changed(&entry.path)) {
            if today.listed.iter().any(|(key, it)| key.starts_with(path) && !it.documents.is_empty()) {
                let what = "is a submodule, so its objects were judged as new; check it on its own";
                gaps.push(gap(format!("{} {what}", brief(&path.to_string_lossy()))));
            }
        }
        gaps
    }
}
