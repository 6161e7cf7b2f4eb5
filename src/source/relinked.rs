//! Links to folders that a change has pointed elsewhere, as when `current` moves from `v1` to `v2`.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

/// For each of `files` that such a link now leads to, the file that it led to in the base.
/// `links` and `files` are paths within both `root` and its old copy `export`.
pub fn old_files(
    root: &Path,
    export: &Path,
    links: &[&PathBuf],
    files: &HashSet<PathBuf>,
) -> HashMap<PathBuf, PathBuf> {
    let target = |top: &Path, link: &Path| {
        let real = top.join(link).canonicalize().ok().filter(|real| real.is_dir())?;
        Some(real.strip_prefix(top.canonicalize().ok()?).ok()?.to_owned())
    };
    let moves = links.iter().filter_map(|link| target(root, link).zip(target(export, link)));
    let mut old_files = HashMap::new();
    for (new, old) in moves.filter(|(new, old)| new != old) {
        old_files.extend(files.iter().filter_map(|file| Some((file.clone(), old.join(file.strip_prefix(&new).ok()?)))));
    }
    old_files
}
