//! Turns the paths on a command line into files, and files into bytes.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use ignore::WalkBuilder;

use super::Unreadable;

/// The endings that kubectl reads in a folder.
const EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];
pub const KUSTOMIZATION_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
/// Above the largest charts, whose CRDs come to about 20 MiB.
const MAX_FILE_BYTES: u64 = 64 << 20;

#[derive(Clone, Debug)]
pub struct File {
    /// Where it is on disk, or `-`.
    pub path: PathBuf,
    /// What messages call it.
    pub shown: PathBuf,
    /// Its path from the top of the files that it is read with, by which it is known in an older copy of them too.
    pub key: PathBuf,
    /// Nobody named it, so it may be something other than a manifest.
    pub is_in_folder: bool,
}

impl File {
    pub fn named(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        let key = path.file_name().map_or(path.clone(), PathBuf::from);
        Self { shown: path.clone(), path, key, is_in_folder: false }
    }

    pub fn below(folder: &Path, key: &Path) -> Self {
        let path = folder.join(key);
        Self { shown: path.clone(), path, key: key.to_owned(), is_in_folder: true }
    }

    /// What messages call it, without the leading `./` that keeps code hosts from finding it.
    pub fn bare_shown(&self) -> String {
        self.shown.strip_prefix(".").unwrap_or(&self.shown).display().to_string()
    }

    /// What a relative path in this file leads to.
    pub fn beside(&self, path: &str) -> PathBuf {
        tidy(&self.key.with_file_name("").join(path))
    }

    /// The same for a path from the top of a repository, which may be any folder above this file. The highest is first.
    pub fn below_any_top(&self, path: &str) -> impl Iterator<Item = PathBuf> {
        let tops = Vec::from_iter(self.key.ancestors().skip(1));
        tops.into_iter().rev().map(move |top| tidy(&top.join(path.trim_start_matches('/'))))
    }

    pub fn name(&self) -> &str {
        self.path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
    }

    /// Whether its name says that it holds Helm values.
    pub fn is_values(&self) -> bool {
        self.name().contains("values")
    }

    pub fn is_kustomization(&self) -> bool {
        KUSTOMIZATION_NAMES.contains(&self.name())
    }

    /// Whether its name says that it holds versions, and no object.
    pub(super) fn is_known_by_name(&self) -> bool {
        self.is_values()
            || self.is_kustomization()
            || ["Chart.", "helmfile", "talconfig", "talenv"].iter().any(|it| self.name().starts_with(it))
    }

    pub fn is_stdin(&self) -> bool {
        self.path.as_os_str() == "-"
    }

    pub(super) fn read(&self) -> Result<Vec<u8>, Unreadable> {
        let bytes = if self.is_stdin() {
            read_limited(io::stdin(), 0)
        } else {
            std::fs::File::open(&self.path).and_then(|file| read_limited(&file, file.metadata()?.len()))
        };
        bytes.map_err(|error| Unreadable::nowhere(format!("cannot read {}: {error}", self.shown.display())))
    }
}

/// Without `.` and `..`, where the path itself shows what that means.
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if tidied.file_name().is_some() => drop(tidied.pop()),
            _ => tidied.push(component),
        }
    }
    tidied
}

pub(super) fn read_limited(reader: impl Read, expected: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected.min(MAX_FILE_BYTES) as usize + 1);
    if reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES {
        return Err(io::Error::other(format!("it is larger than {} MiB; split it", MAX_FILE_BYTES >> 20)));
    }
    Ok(bytes)
}

/// Whether a file is read if it is found in a folder.
pub fn is_listed(path: &Path) -> bool {
    path.ends_with("Kustomization")
        || path.extension().is_some_and(|ending| EXTENSIONS.iter().any(|known| ending == *known))
}

#[derive(Default)]
pub struct Listing {
    pub files: Vec<File>,
    /// Links to folders, which kubectl does not follow either.
    pub(super) links: usize,
    pub(super) unreadable: Vec<Unreadable>,
}

impl Listing {
    pub fn of(paths: &[PathBuf]) -> Self {
        let mut listing = Self::default();
        for path in paths {
            match File::named(path) {
                file if file.is_stdin() || !path.is_dir() => listing.files.push(file),
                _ => listing.walk(path),
            }
        }
        listing
    }

    /// Changes whenever a file's name or content does.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.files.iter().for_each(|file| (&file.path, file.read().ok()).hash(&mut hasher));
        hasher.finish()
    }

    /// Every level, in name order, less what `.gitignore` names.
    fn walk(&mut self, folder: &Path) {
        let is_in_repository = folder.canonicalize().is_ok_and(|real| real.ancestors().any(is_repository));
        let mut walk = WalkBuilder::new(folder);
        walk.standard_filters(false).git_ignore(true).parents(is_in_repository).require_git(is_in_repository);
        // A mounted ConfigMap keeps a second copy of its files under `..data`.
        walk.filter_entry(|entry| {
            entry.file_name() != ".git" && !entry.file_name().as_encoded_bytes().starts_with(b"..")
        });
        for entry in walk.sort_by_file_name(Ord::cmp).build() {
            match entry {
                Ok(entry) if entry.depth() == 0 || entry.file_type().is_some_and(|kind| kind.is_dir()) => {}
                Ok(entry) if entry.path_is_symlink() && entry.path().is_dir() => self.links += 1,
                Ok(entry) if is_listed(entry.path()) => {
                    self.files.extend(entry.path().strip_prefix(folder).map(|key| File::below(folder, key)));
                }
                Ok(_) => {}
                // Git passes over a pattern that it cannot read, too.
                Err(error) if !error.is_io() => {}
                Err(error) => self.unreadable.push(Unreadable::nowhere(format!("cannot read {error}"))),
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
