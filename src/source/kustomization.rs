//! The patches that a kustomization lists. They are applied only to find versions; for the rest, `--render` runs kustomize.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use regex_lite::Regex;

use super::tree::Tree;
use super::{File, Place, Source, sections};
use crate::object::Object;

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

/// An inline patch, a JSON patch or a replacement. Only the search for versions applies these.
#[derive(Debug)]
pub struct OpaquePatch {
    /// `patch` or `replacement`
    pub noun: &'static str,
    pub target: Target,
    pub place: Place,
}

/// The objects that it may change. Selectors by label and namespace are not looked at.
#[derive(Debug)]
pub struct Target {
    pub kind: Option<Pattern>,
    pub name: Option<Pattern>,
}

/// kustomize reads a target's kind and name as regular expressions.
#[derive(Debug)]
pub struct Pattern {
    pub text: String,
    /// `None` for a plain name.
    regex: Option<Regex>,
}

impl Pattern {
    pub fn new(text: &str) -> Self {
        let is_plain = text.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
        let compile = || Regex::new(&format!("^(?:{text})$")).or_else(|_| Regex::new("")).ok();
        Self { text: text.to_owned(), regex: (!is_plain).then(compile).flatten() }
    }

    /// One that cannot be read matches everything.
    pub fn matches(&self, text: &str) -> bool {
        self.regex.as_ref().map_or(self.text == text, |regex| regex.is_match(text))
    }
}

impl Target {
    fn new(kind: Option<&str>, name: Option<&str>) -> Self {
        let [kind, name] = [kind, name].map(|text| text.filter(|text| !text.is_empty()).map(Pattern::new));
        Self { kind, name }
    }

    fn selected_by(selector: &Tree<'_>) -> Self {
        Self::new(selector.text("kind"), selector.text("name"))
    }

    pub fn may_be(&self, object: &Object) -> bool {
        self.kind.as_ref().is_none_or(|kind| kind.matches(object.kind()))
            && self.name.as_ref().is_none_or(|name| name.matches(object.name().unwrap_or_default()))
    }
}

pub fn opaque_patches(kustomization: &Tree<'_>, source: &Arc<Source>) -> Vec<OpaquePatch> {
    let beside = |file: &str| source.file.path.with_file_name(file);
    let at = |noun, entry: &Tree<'_>, target| OpaquePatch {
        noun,
        target,
        place: Place::outside_objects(source, entry.span.clone()),
    };
    let patch = |entry: &Tree<'_>| {
        let selector = entry.get("target");
        let target = match file_of(entry) {
            // A file that has the kind and name of its target is read as a part of that object.
            Some(file) => look_into_file(&beside(file), |patch| {
                let differs = |key, own| selector.and_then(|it| it.text(key)).is_some_and(|wanted| Some(wanted) != own);
                let (kind, name) = kind_and_name(patch);
                selector
                    .filter(|_| kind.is_none() || differs("kind", kind) || differs("name", name))
                    .map(Target::selected_by)
            }),
            None => selector.map(Target::selected_by).or_else(|| {
                look_into(entry.text("patch").or(entry.as_text())?, |patch| {
                    let (kind, name) = kind_and_name(patch);
                    Some(Target::new(Some(kind?), name))
                })
            }),
        };
        Some(at("patch", entry, target?))
    };
    let mut found = Vec::from_iter(entries(kustomization).filter_map(patch));
    for entry in kustomization.get("replacements").and_then(Tree::items).unwrap_or_default() {
        let targets = match entry.text("path") {
            Some(file) => look_into_file(&beside(file), |listed| Some(replaced_by(listed))).unwrap_or_default(),
            None => replaced_by(entry),
        };
        found.extend(targets.into_iter().map(|target| at("replacement", entry, target)));
    }
    found
}

fn kind_and_name<'t>(patch: &'t Tree<'_>) -> (Option<&'t str>, Option<&'t str>) {
    (patch.text("kind"), patch.get("metadata").and_then(|metadata| metadata.text("name")))
}

/// The targets of a replacement, or of a list of them, in which more than the metadata is replaced.
fn replaced_by(listed: &Tree<'_>) -> Vec<Target> {
    let replacements = listed.items().unwrap_or(std::slice::from_ref(listed));
    let targets = replacements.iter().filter_map(|replacement| replacement.get("targets")?.items()).flatten();
    let passes_metadata = |target: &&Tree<'_>| {
        let paths = target.get("fieldPaths").and_then(Tree::items).unwrap_or_default();
        paths.iter().filter_map(Tree::as_text).any(|path| !path.starts_with("metadata."))
    };
    targets.filter(passes_metadata).filter_map(|target| target.get("select")).map(Target::selected_by).collect()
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
    let documents = sections::split(text).ok()?;
    let mut trees = documents.iter().map_while(|document| document.parse(text, &mut Vec::new()).ok());
    look(&trees.find(|tree| !tree.is_null())?)
}
