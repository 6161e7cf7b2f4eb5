//! The objects that a change started from, read from an export of its merge base.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use tempfile::TempDir;

use super::files::{RealPaths, has_manifest_ending};
use super::git::{Difference, Repository, TreeEntry};
use super::loading::{Broken, TEMPLATE};
use super::{Document, Exclusions, File, Listing, Loaded, Place, kustomization, relinked};
use crate::finding::{Code, Finding, Severity};
use crate::text::brief;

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

/// Old objects, and what is known of where they went.
#[derive(Default)]
pub struct History {
    pub old: Vec<Document>,
    /// Today's objects in the files that were read in the base but are not being checked. They have pasts too.
    pub elsewhere: Vec<Document>,
    /// As `old` and `elsewhere`, for the documents that are no objects.
    pub old_others: Vec<Document>,
    pub others_elsewhere: Vec<Document>,
    /// Old paths by new.
    pub renames: HashMap<PathBuf, PathBuf>,
    /// The same for files behind a link that was pointed elsewhere. It counts before the file's own past.
    pub relinked: HashMap<PathBuf, PathBuf>,
    /// Findings about parts of the repository that could not be read.
    pub gaps: Vec<Finding>,
}

impl Base {
    /// Of the repository that holds `path`.
    pub fn find(revision: &str, path: &Path) -> anyhow::Result<Self> {
        ensure!(path.as_os_str() != "-", "standard input has no past in git; pass the command to --render instead");
        let path = Path::new(".").join(path);
        let repository = Repository::around(path.ancestors().find(|above| above.is_dir()).unwrap_or(&path))?;
        let (named, commit) = repository.merge_base(revision)?;
        let scratch = tempfile::tempdir().context("cannot make a folder for the base")?;
        let differences = repository.differences(&commit)?;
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

    /// Reads `paths` as they are now, and whatever their objects may have been in the base.
    pub fn compare(&self, paths: &[PathBuf], exclusions: &Exclusions) -> anyhow::Result<(Loaded, History)> {
        let (listing, root) = (self.list(paths, exclusions)?, &self.repository.root);
        let checked: HashSet<_> = listing.files.iter().map(|file| file.key.clone()).collect();
        let (mut new, broken) = listing.load_what_can_be();

        let Self { differences, untracked, .. } = self;
        let changed = BTreeSet::from_iter(differences.iter().flat_map(|it| [&it.old, &it.new]).chain(untracked));
        let tree: HashMap<_, _> = self.tree.iter().map(|entry| (entry.path.as_path(), entry)).collect();
        let is_link =
            |path: &&PathBuf| tree.get(path.as_path()).is_some_and(|old| old.is_link) || root.join(path).is_symlink();
        let changed_links = Vec::from_iter(changed.iter().copied().filter(is_link));

        let is_read =
            |path: &PathBuf| has_manifest_ending(path) || kustomization::is_named_so(path) || checked.contains(path);
        // A link may lead to a file of any name.
        let has_links =
            !changed_links.is_empty() || self.tree.iter().any(|entry| entry.is_link && is_read(&entry.path));
        let export = self.export("base", |entry| has_links || is_read(&entry.path))?;
        let relinked = relinked::old_files(root, &export, &changed_links, &checked);

        // An object can have come only from its own file, from one that has changed, or from beside a new one.
        let with_new_files: HashSet<_> =
            checked.iter().filter(|key| !tree.contains_key(key.as_path())).filter_map(|key| key.parent()).collect();
        let neighbours = self
            .tree
            .iter()
            .map(|entry| &entry.path)
            .filter(|path| path.parent().is_some_and(|it| with_new_files.contains(it)));
        let is_other = |path: &&PathBuf| {
            has_manifest_ending(path) && !checked.contains(*path) && !exclusions.names(&root.join(path))
        };
        let others =
            Vec::from_iter(changed.iter().copied().chain(neighbours).chain(relinked.values()).filter(is_other));
        let in_base =
            |file: File| File { shown: format!("{}:{}", self.short_commit(), file.key.display()).into(), ..file };
        let sources = existing(&export, others.iter().copied().chain(&checked)).map(in_base);
        let (mut old, broken_before) = Listing::from(Vec::from_iter(sources)).load_what_can_be();
        let here = Path::new(".").canonicalize()?;
        let from_here = |file: File| File { shown: file.path.strip_prefix(&here).unwrap_or(&file.path).into(), ..file };
        let (mut elsewhere, _) =
            Listing::from(Vec::from_iter(existing(root, others.into_iter()).map(from_here))).load_what_can_be();

        let moves = differences.iter().filter(|it| it.old != it.new);
        let renames: HashMap<_, _> = moves.map(|it| (it.new.clone(), it.old.clone())).collect();
        let is_same = |old: &Path, new: &Path| {
            std::fs::read(export.join(old)).is_ok_and(|old| std::fs::read(root.join(new)).is_ok_and(|new| new == old))
        };
        let is_untouched = |Broken { key, .. }: &Broken| {
            // The entry of a file in a submodule is that of the submodule.
            let entry = key.ancestors().find_map(|path| tree.get(path).filter(|it| it.is_submodule || path == key));
            entry.is_some_and(|entry| !changed.contains(&entry.path)) || is_same(renames.get(key).unwrap_or(key), key)
        };
        let old_key = |key: &PathBuf| renames.get(key).unwrap_or(key).clone();

        let still_broken: HashSet<_> = broken.iter().map(|file| old_key(&file.key)).collect();
        let mended = broken_before.iter().filter(|file| !still_broken.contains(&file.key) && !is_untouched(file));
        let with_objects_now: HashSet<_> = new.manifests.iter().map(|it| old_key(&it.source.file.key)).collect();
        let unread_pasts = mended.map(|file| unreadable_past(file, with_objects_now.contains(&file.key)));
        let mut gaps = Vec::from_iter(unread_pasts.chain(self.submodules_among(&new)));
        let unread = |(finding, _): &&(Finding, Place)| finding.code == Code::NotChecked;
        let still_unread: HashSet<_> = new.remarks.iter().filter(unread).map(|(_, it)| &it.source.file.key).collect();
        for (note, place) in
            old.remarks.iter().filter(unread).filter(|(_, it)| !still_unread.contains(&it.source.file.key))
        {
            gaps.push(Finding { message: format!("{place}: {}", note.message), ..note.clone() });
        }
        let with_objects_before: HashSet<_> = old.manifests.iter().map(|it| &it.source.file.key).collect();
        for file in broken {
            if is_untouched(&file) {
                let cause = &file.cause.message;
                let message =
                    format!("a file that this change leaves alone cannot be read, and was passed over: {cause}");
                if file.cause.place.is_none() {
                    gaps.push(Finding::new(Severity::Note, Code::NotChecked, None, message.clone()));
                }
                new.pass_over(file, message);
            } else if !file.is_template {
                new.add_broken(file);
            } else if with_objects_before.contains(&old_key(&file.key)) {
                new.add_former_manifest(file);
            } else {
                new.pass_over(file, TEMPLATE.to_owned());
            }
        }
        let (old_others, others_elsewhere) = (std::mem::take(&mut old.others), std::mem::take(&mut elsewhere.others));
        let (old, elsewhere) = (old.into_all(), elsewhere.into_all());
        Ok((new, History { old, elsewhere, old_others, others_elsewhere, renames, relinked, gaps }))
    }

    /// Each file's key is its path in the repository.
    fn list(&self, paths: &[PathBuf], exclusions: &Exclusions) -> anyhow::Result<Listing> {
        let (mut listing, mut real_paths, root) = (Listing::of(paths), RealPaths::default(), &self.repository.root);
        // `.gitignore` does not keep a tracked file from being deployed.
        let ignored = self.repository.tracked_though_ignored()?;
        let ignored = Vec::from_iter(existing(root, ignored.iter().filter(|path| has_manifest_ending(path))));
        for (folder, real) in
            paths.iter().filter(|path| path.is_dir()).filter_map(|path| Some((path, path.canonicalize().ok()?)))
        {
            let below = ignored.iter().filter_map(|file| file.path.strip_prefix(&real).ok());
            listing.files.extend(below.map(|key| File::below(folder, key)));
        }
        let mut listing = listing.without(exclusions);
        for file in &mut listing.files {
            // One that does not exist is reported when it is read.
            let Some(real) = real_paths.of(&file.path) else { continue };
            let key = real.strip_prefix(root).ok().filter(|_| !file.is_stdin());
            let outside = || format!("{} is not in the repository at {}", file.shown.display(), root.display());
            file.key = key.with_context(outside)?.to_owned();
        }
        let mut seen = HashSet::new();
        listing.files.retain(|file| seen.insert(file.key.clone()));
        Ok(listing)
    }

    fn submodules_among(&self, new: &Loaded) -> impl Iterator<Item = Finding> {
        let holds_objects =
            |path: &Path| new.manifests.iter().any(|manifest| manifest.source.file.key.starts_with(path));
        self.tree.iter().filter(move |entry| entry.is_submodule && holds_objects(&entry.path)).map(|entry| {
            let path = brief(&entry.path.to_string_lossy());
            gap(format!("{path} is a submodule, so its objects were judged as new; check it on its own"))
        })
    }
}

fn existing<'a>(folder: &Path, keys: impl Iterator<Item = &'a PathBuf>) -> impl Iterator<Item = File> {
    BTreeSet::from_iter(keys).into_iter().map(|key| File::below(folder, key)).filter(|file| file.path.is_file())
}

/// Not an error, or no change could ever mend the file. A template that is only removed is no news.
fn unreadable_past(Broken { cause, is_template, .. }: &Broken, has_objects_now: bool) -> Finding {
    let warning = gap(format!("the objects of a file that cannot be read in the base were judged as new: {cause}"));
    if *is_template && !has_objects_now { Finding { severity: Severity::Note, ..warning } } else { warning }
}

fn gap(message: String) -> Finding {
    Finding::new(Severity::Warning, Code::BaseUnreadable, None, message)
}
