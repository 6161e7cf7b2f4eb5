//! The patches that a kustomization lists. skewgate applies none; `--render` leaves that to kustomize.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::tree::Tree;
use super::{File, Source, documents};

pub const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
const PATCH_LISTS: [&str; 3] = ["patches", "patchesStrategicMerge", "patchesJson6902"];

pub fn is_named_so(path: &Path) -> bool {
    path.file_name().is_some_and(|name| FILE_NAMES.iter().any(|known| name == *known))
}

/// The files that the folder's kustomization, if it has one, uses as patches.
pub fn patch_files(folder: &Path) -> Vec<PathBuf> {
    let named = |tree: &Tree<'_>| Some(entries(tree).filter_map(file_of).map(|file| folder.join(file)).collect());
    FILE_NAMES.iter().find_map(|name| look_into_file(&folder.join(name), named)).unwrap_or_default()
}

/// The kinds that inline patches and JSON patches change, and where each is listed.
pub fn opaque_patches(kustomization: &Tree<'_>, path: &Path) -> Vec<(String, Range<usize>)> {
    let kind_of = |entry: &Tree<'_>| {
        let target = || Some(entry.get("target")?.text("kind")?.to_owned());
        match file_of(entry) {
            Some(file) => look_into_file(&path.with_file_name(file), |patch| patch.items().and_then(|_| target())),
            None => target().or_else(|| {
                look_into(entry.text("patch").or(entry.as_text())?, |patch| Some(patch.text("kind")?.to_owned()))
            }),
        }
    };
    entries(kustomization).filter_map(|entry| Some((kind_of(entry)?, entry.span.clone()))).collect()
}

fn entries<'t, 'a>(kustomization: &'t Tree<'a>) -> impl Iterator<Item = &'t Tree<'a>> {
    PATCH_LISTS.iter().filter_map(|key| kustomization.get(key)?.items()).flatten()
}

/// A bare string is a file's name, unless it is a whole patch.
fn file_of<'t>(entry: &'t Tree<'_>) -> Option<&'t str> {
    entry.text("path").or(entry.as_text().filter(|text| !text.contains('\n')))
}

fn look_into_file<T>(path: &Path, look: impl Fn(&Tree<'_>) -> Option<T>) -> Option<T> {
    let file = path.is_file().then(|| File::named(path))?;
    look_into(&Source::new(file.clone(), file.read().ok()?).text, look)
}

/// Looks at the first document that has content.
fn look_into<T>(text: &str, look: impl Fn(&Tree<'_>) -> Option<T>) -> Option<T> {
    let documents = documents::split(text).ok()?;
    let mut trees = documents.iter().map_while(|document| document.parse(text, &mut Vec::new()).ok());
    look(&trees.find(|tree| !tree.is_null())?)
}
