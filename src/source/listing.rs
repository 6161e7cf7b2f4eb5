//! Turns the paths on a command line into files.

use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use itertools::Itertools;

use super::{File, Unreadable, lines};

/// The endings that kubectl reads in a folder.
const EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];

/// Whether a file's name says that it is YAML or JSON. Ansible's variables need no ending.
pub fn is_manifest(path: &Path) -> bool {
    match path.extension() {
        Some(ending) => EXTENSIONS.iter().any(|known| ending == *known),
        None => path.ends_with("Kustomization") || path.iter().rev().skip(1).take(2).any(|it| it == "group_vars"),
    }
}

pub fn is_go_template(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "gotmpl") && !lines::is_prose(&path.with_extension(""))
}

/// Whether a file is read if it is found in a folder, whatever it holds.
pub fn is_listed(path: &Path) -> bool {
    is_manifest(path) || is_go_template(path) || super::hcl::is_terraform(path)
}

#[derive(Default)]
pub struct Listing {
    pub files: Vec<File>,
    /// Those in folders whose names do not say that they are to be read.
    pub(super) others: Vec<File>,
    /// Links to folders, which kubectl does not follow either.
    pub(super) links: usize,
    pub(super) unreadable: Vec<Unreadable>,
}

impl Listing {
    pub fn of(paths: &[PathBuf]) -> Self {
        let mut listing = Self::default();
        for path in paths {
            let file = File::named(path);
            if path.is_dir() && !file.is_stdin() { listing.walk(path) } else { listing.files.push(file) }
        }
        listing
    }

    /// Changes whenever a file's name or content does.
    pub fn fingerprint(&self) -> u64 {
        super::fingerprint(self.files.iter().map(|file| (&file.path, file.read().ok())).collect_vec())
    }

    /// Every level, in name order, less what `.gitignore` names.
    fn walk(&mut self, folder: &Path) {
        let is_in_repository = folder.canonicalize().is_ok_and(|real| real.ancestors().any(is_repository));
        let mut walk = WalkBuilder::new(folder);
        walk.standard_filters(false).git_ignore(true).parents(is_in_repository).require_git(is_in_repository);
        // A mounted ConfigMap keeps a second copy of its files under `..data`.
        walk.filter_entry(|it| it.file_name() != ".git" && !it.file_name().as_encoded_bytes().starts_with(b".."));
        for entry in walk.sort_by_file_name(Ord::cmp).build() {
            match entry {
                Ok(entry) if entry.depth() == 0 || entry.file_type().is_some_and(|kind| kind.is_dir()) => {}
                Ok(entry) if entry.path_is_symlink() && entry.path().is_dir() => self.links += 1,
                Ok(entry) => {
                    let list = if is_listed(entry.path()) { &mut self.files } else { &mut self.others };
                    list.extend(entry.path().strip_prefix(folder).map(|key| File::below(folder, key)));
                }
                // Git passes over a pattern that it cannot read, too.
                Err(error) if !error.is_io() => {}
                Err(error) => self.unreadable.push(Unreadable::new(format!("cannot read {error}"), None)),
            }
        }
    }
}

pub fn is_repository(folder: &Path) -> bool {
    folder.join(".git").exists()
}

/// Resolves folders, but not a link that a file itself is. Each folder is asked about once.
#[derive(Default)]
pub(super) struct RealPaths(std::collections::HashMap<PathBuf, Option<PathBuf>>);

impl RealPaths {
    pub fn of(&mut self, file: &Path) -> Option<PathBuf> {
        let folder = Path::new(".").join(file.parent()?);
        let real = self.0.entry(folder).or_insert_with_key(|folder| folder.canonicalize().ok());
        Some(real.as_ref()?.join(file.file_name()?))
    }
}
