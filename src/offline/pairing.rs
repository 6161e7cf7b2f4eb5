//! Finds each object's old self. Staging and production often hold objects of the same name.

use std::collections::HashMap;
use std::path::Path;

use crate::manifest::Manifest;
use crate::model::text::{brief, some_of};
use crate::model::{Code, Finding, Identity, Object};

pub enum Past<'a> {
    New,
    Was(&'a Manifest),
    /// Several old objects fit, and they differ.
    Ambiguous(Vec<&'a Manifest>),
}

impl<'a> Past<'a> {
    pub fn manifest(&self) -> Option<&'a Manifest> {
        match self {
            Self::Was(old) => Some(old),
            Self::New | Self::Ambiguous(_) => None,
        }
    }

    pub fn object(&self) -> Option<&'a Object> {
        self.manifest().map(|old| &*old.object)
    }

    pub fn warning(&self) -> Option<Finding> {
        let Self::Ambiguous(candidates) = self else { return None };
        let message = format!(
            "its old version could be the one in {}, so it was judged as new; pass only one of them",
            files_of(candidates)
        );
        Some(Finding::warning(Code::AmbiguousObject, "metadata.name", message))
    }
}

pub fn files_of(manifests: &[&Manifest]) -> String {
    some_of(manifests.iter().map(|manifest| brief(&manifest.source.path.to_string_lossy())), " or ")
}

/// The last of some copies, if they would all be judged alike.
pub fn if_alike<'a>(copies: &[&'a Manifest]) -> Option<&'a Manifest> {
    let (last, others) = copies.split_last()?;
    let is_alike =
        |other: &&Manifest| ["spec", "status"].iter().all(|path| other.object.at(path) == last.object.at(path));
    others.iter().all(is_alike).then_some(last)
}

/// One past for each of `new`: the object of the same identity in the same file, else among those
/// that no file of their own lays claim to.
pub fn pair<'a>(new: &[Manifest], old: &'a [Manifest]) -> Vec<Past<'a>> {
    let by_file = group(old.iter(), in_file);
    let claims = group(new.iter(), in_file);
    let unclaimed = old.iter().filter(|old| in_file(old).is_none_or(|key| !claims.contains_key(&key)));
    let by_identity = group(unclaimed, |old| old.object.identity());

    let past = |new| {
        let candidates = in_file(new).and_then(|key| by_file.get(&key).or_else(|| by_identity.get(&key.0)));
        match candidates {
            None => Past::New,
            Some(candidates) => if_alike(candidates).map_or_else(|| Past::Ambiguous(candidates.clone()), Past::Was),
        }
    };
    new.iter().map(past).collect()
}

fn in_file(manifest: &Manifest) -> Option<(Identity<'_>, &Path)> {
    Some((manifest.object.identity()?, manifest.source.relative_path()))
}

pub fn group<'a, K: Eq + std::hash::Hash>(
    manifests: impl Iterator<Item = &'a Manifest>,
    key: impl Fn(&'a Manifest) -> Option<K>,
) -> HashMap<K, Vec<&'a Manifest>> {
    let mut groups: HashMap<K, Vec<_>> = HashMap::new();
    for manifest in manifests {
        if let Some(key) = key(manifest) {
            groups.entry(key).or_default().push(manifest);
        }
    }
    groups
}
