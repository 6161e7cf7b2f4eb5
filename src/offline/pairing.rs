//! Finds each object's old self. Staging and production often hold objects of the same name.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use crate::finding::{Code, Finding};
use crate::judge::Engine;
use crate::object::{Identity, Object};
use crate::source::{Document, History};
use crate::text::{brief, is_dns_name, some_of};

pub enum Past<'a> {
    New,
    Was(&'a Document),
    /// Several old objects fit and differ, or several new ones could be the same old one. It names their files.
    Ambiguous(String),
}

impl<'a> Past<'a> {
    pub fn manifest(&self) -> Option<&'a Document> {
        match self {
            Self::Was(old) => Some(old),
            Self::New | Self::Ambiguous(_) => None,
        }
    }

    pub fn object(&self) -> Option<&'a Object> {
        self.manifest().map(|old| &*old.object)
    }

    pub fn or(self, other: Self) -> Self {
        if matches!(self, Self::New) { other } else { self }
    }

    fn among(engine: &Engine, candidates: &[&'a Document]) -> Self {
        if_alike(engine, candidates).map_or_else(|| Self::of_rivals(candidates), Self::Was)
    }

    pub fn of_rivals(rivals: &[&Document]) -> Self {
        Self::Ambiguous(files_of(rivals))
    }

    pub fn warning(&self, engine: &Engine, object: &Object) -> Option<Finding> {
        engine.settle(self.doubt()?, Some(object), None)
    }

    /// The warning before any policy has had its say.
    pub fn doubt(&self) -> Option<Finding> {
        let Self::Ambiguous(files) = self else { return None };
        let message = format!(
            "its old version could be the one in {files}, so it was judged as new; check one environment at a time, or move objects and edit them in separate changes",
        );
        Some(Finding::warning(Code::AmbiguousObject, "metadata.name", message))
    }
}

pub fn files_of(manifests: &[&Document]) -> String {
    some_of(manifests.iter().map(|manifest| brief(&manifest.source.file.shown.to_string_lossy())), " or ")
}

/// The last of some copies, if they would all be judged alike.
pub fn if_alike<'a>(engine: &Engine, copies: &[&'a Document]) -> Option<&'a Document> {
    let (last, others) = copies.split_last()?;
    others.iter().all(|other| engine.sees_alike(&other.object, &last.object)).then_some(last)
}

/// For `--old`. One past for each of `new`: the object of the same identity in the same file, else among
/// those that no file of their own lays claim to.
pub fn pair<'a>(engine: &Engine, new: &[Document], old: &'a [Document]) -> Vec<Past<'a>> {
    if old.is_empty() {
        return new.iter().map(|_| Past::New).collect();
    }
    let by_file = group(old.iter(), in_file);
    let claims: HashSet<_> = new.iter().filter_map(in_file).collect();
    let unclaimed = group(old.iter().filter(|old| in_file(old).is_some_and(|key| !claims.contains(&key))), as_whole);
    let candidates = |new| by_file.get(&in_file(new)?).or_else(|| unclaimed.get(&as_whole(new)?));
    new.iter().map(|new| candidates(new).map_or(Past::New, |candidates| Past::among(engine, candidates))).collect()
}

/// For `--base`: the file that a link led to before, else the same file, else the file that git says it was, else an identity that is left over
/// once on each side.
pub fn pair_in_history<'a>(engine: &Engine, new: &'a [Document], history: &'a History) -> Vec<Past<'a>> {
    if history.old.is_empty() {
        return new.iter().map(|_| Past::New).collect();
    }
    let by_file = group(history.old.iter(), in_file);
    let origin = |new: &'a Document| {
        let (identity, file) = in_file(new)?;
        let [relinked, renamed] = [&history.relinked, &history.renames].map(|old| old.get(file).map(AsRef::as_ref));
        let files = [relinked, Some(file), renamed];
        files.into_iter().flatten().map(|file| (identity, file)).find(|key| by_file.contains_key(key))
    };
    let all_new = || new.iter().chain(&history.elsewhere);
    let (stayed, claims): (HashSet<_>, HashSet<_>) =
        (all_new().filter_map(in_file).collect(), all_new().filter_map(origin).collect());
    let not_in = |keys: &HashSet<_>| -> Vec<_> {
        history.old.iter().filter(|old| in_file(old).is_some_and(|key| !keys.contains(&key))).collect()
    };
    let moved = group(not_in(&stayed).into_iter(), as_whole);
    let left_over = not_in(&claims);
    let unclaimed = group(left_over.iter().copied(), as_whole);
    let unplaced = group(left_over.iter().copied().filter(|old| lacks_namespace(old)), in_any_namespace);
    let namesakes = group(left_over.into_iter(), in_any_namespace);
    let neighbours = group(history.old.iter().filter(|old| old.source.file.is_in_folder), in_folder);
    let orphans = group(all_new().filter(|new| origin(new).is_none()), as_whole);

    let past = |new: &'a Document| {
        let whole = as_whole(new)?;
        if let Some(key) = origin(new) {
            let rivals = moved.get(&whole).filter(|_| key.1 != new.source.file.key);
            return Some(unless_rivalled(engine, new, by_file.get(&key)?, rivals.map_or(&[], Vec::as_slice)));
        }
        match unclaimed.get(&whole) {
            Some(candidates) if if_alike(engine, orphans.get(&whole)?).is_some() => {
                Some(Past::among(engine, candidates))
            }
            Some(candidates) => Some(Past::Ambiguous(files_of(candidates))),
            None => {
                // Naming a namespace that kustomize or a variable used to set may or may not make it another object.
                let placed_otherwise =
                    if lacks_namespace(new) { &namesakes } else { &unplaced }.get(&in_any_namespace(new)?);
                // A second copy in a folder replaces the first. Among several, it is one more environment.
                let is_replaced =
                    |old: &&Vec<&Document>| matches!(old[..], [only] if !engine.sees_alike(&only.object, &new.object));
                let candidates = placed_otherwise.or_else(|| neighbours.get(&in_folder(new)?).filter(is_replaced))?;
                Some(Past::Ambiguous(files_of(candidates)))
            }
        }
    };
    new.iter().map(|new| past(new).unwrap_or(Past::New)).collect()
}

/// Git goes by content, so it takes a production file that is moved and promoted for staging's old one.
fn unless_rivalled<'a>(engine: &Engine, new: &Document, claimed: &[&'a Document], rivals: &[&'a Document]) -> Past<'a> {
    let own: HashSet<_> = new.source.file.key.iter().collect();
    let likeness = |old: &&Document| old.source.file.key.iter().filter(|part| own.contains(part)).count();
    let to_beat = claimed.iter().map(likeness).max();
    let likelier = rivals.iter().filter(|rival| Some(likeness(rival)) > to_beat);
    Past::among(engine, &Vec::from_iter(likelier.chain(claimed).copied()))
}

fn in_file(manifest: &Document) -> Option<(Identity<'_>, &Path)> {
    Some((manifest.object.identity()?, &manifest.source.file.key))
}

fn in_folder(manifest: &Document) -> Option<(Identity<'_>, &Path)> {
    let (identity, file) = in_file(manifest).filter(|_| !manifest.is_patch())?;
    Some((identity, file.parent()?))
}

/// Patches often leave the namespace out.
pub fn in_any_namespace(manifest: &Document) -> Option<Identity<'_>> {
    manifest.object.identity().map(|identity| Identity { namespace: None, ..identity })
}

/// One such as `${NAMESPACE}` is filled in later.
fn lacks_namespace(manifest: &Document) -> bool {
    !manifest.object.namespace().is_some_and(is_dns_name)
}

/// A patch is never the past of a whole object, nor the other way round.
fn as_whole(manifest: &Document) -> Option<(Identity<'_>, bool)> {
    Some((manifest.object.identity()?, manifest.is_patch()))
}

pub fn group<'a, K: Eq + std::hash::Hash>(
    manifests: impl Iterator<Item = &'a Document>,
    key: impl Fn(&'a Document) -> Option<K>,
) -> HashMap<K, Vec<&'a Document>> {
    let mut groups: HashMap<K, Vec<_>> = HashMap::new();
    for manifest in manifests {
        if let Some(key) = key(manifest) {
            groups.entry(key).or_default().push(manifest);
        }
    }
    groups
}
