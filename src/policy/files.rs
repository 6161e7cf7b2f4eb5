//! Policies from `--policy` paths.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::{Policy, invalid};
use crate::finding::Finding;
use crate::object::{FieldPath, Segment};
use crate::policy::format::{GATE_POLICY, TEST_SUITE};
use crate::source::{self, Document, Listing, LoadError, Locator, Place, Unreadable};

const DEFAULT_FILE: &str = ".skewgate.yaml";

/// Where the default file may be: at the top of the repository, or else in the working directory.
pub fn default_paths() -> Vec<PathBuf> {
    let depth = std::env::current_dir().ok().and_then(|here| here.ancestors().position(source::is_repository));
    let at_top = depth.filter(|depth| *depth > 0).map(|depth| Path::new(&"../".repeat(depth)).join(DEFAULT_FILE));
    at_top.into_iter().chain([DEFAULT_FILE.into()]).collect()
}

/// What the command line asks for, and the last sound reading of it.
pub struct PolicyFiles {
    paths: Vec<PathBuf>,
    pub presets: Vec<String>,
    pub policies: Vec<Policy>,
    /// Where each of those is written.
    manifests: Vec<Document>,
    /// Of the bytes that the policies were last reloaded from.
    fingerprint: Option<u64>,
}

impl PolicyFiles {
    pub fn load(paths: Vec<PathBuf>, presets: Vec<String>) -> Result<Self, LoadError> {
        let (policies, manifests) = load(&paths)?;
        Ok(Self { policies, manifests, paths, presets, fingerprint: None })
    }

    /// Those that were read from this file or folder.
    pub(super) fn under(&self, path: &Path) -> impl Iterator<Item = &Policy> {
        let read = self.policies.iter().zip(&self.manifests);
        read.filter(move |(_, manifest)| manifest.source.file.path.starts_with(path)).map(|(policy, _)| policy)
    }

    /// The place of a key under `spec`, or of its nearest parent. Without that policy, the first stands in.
    pub fn place_of(&self, policy: Option<&str>, key: &FieldPath) -> Option<Place> {
        let manifest = self.manifests.iter().find(|it| it.object.name() == policy).or(self.manifests.first())?;
        // Rules and systems are known by name, and written in a list.
        let key = match &key[..] {
            [Segment::Key(list), Segment::Key(name)] if list == "rules" || list == "systems" => {
                FieldPath::default().key(list).then(Segment::Item { key: "name".into(), value: name.clone() })
            }
            _ => key.clone(),
        };
        Locator::default().locate(manifest, Some(&manifest.object.locate(&FieldPath::from("spec").join(&key))))
    }

    /// Whether the policies changed. Standard input cannot be read again, so then nothing is.
    pub fn reload(&mut self) -> Result<bool, LoadError> {
        if self.paths.iter().any(|path| path.as_os_str() == "-") {
            return Ok(false);
        }
        let fingerprint = Some(Listing::of(&self.paths).fingerprint());
        if fingerprint == self.fingerprint {
            return Ok(false);
        }
        let (policies, manifests) = load(&self.paths)?;
        let before = std::mem::replace(&mut self.policies, policies);
        self.manifests = manifests;
        self.fingerprint = fingerprint;
        Ok(before != self.policies)
    }
}

/// Anything in these paths that is not a sound GatePolicy is an error, with its position.
fn load(paths: &[PathBuf]) -> Result<(Vec<Policy>, Vec<Document>), LoadError> {
    let loaded = source::load(paths)?;
    let dropped = loaded
        .remarks
        .iter()
        .map(|(remark, place)| Unreadable { message: remark.to_string(), place: Some(place.clone()) });
    let mut unreadable: Vec<_> = dropped.collect();
    let (mut policies, mut names, mut locator) = (Vec::new(), HashSet::new(), Locator::default());
    // Suites lie beside the policies that they test.
    let manifests: Vec<_> =
        loaded.manifests.iter().filter(|manifest| !manifest.object.is_a(&TEST_SUITE.kind)).collect();
    for manifest in &manifests {
        match read(manifest, &mut names) {
            Ok(policy) => policies.push(policy),
            Err(faults) => unreadable.extend(faults.iter().map(|fault| Unreadable {
                message: fault.to_string(),
                place: locator.locate(manifest, fault.field.as_ref()),
            })),
        }
    }
    for path in
        paths.iter().filter(|path| !manifests.iter().any(|manifest| manifest.source.file.path.starts_with(path)))
    {
        unreadable.push(Unreadable::nowhere(format!("found no GatePolicy in {}", path.display())));
    }
    if unreadable.is_empty() {
        Ok((policies, manifests.into_iter().cloned().collect()))
    } else {
        Err(LoadError(unreadable))
    }
}

fn read<'a>(manifest: &'a Document, names: &mut HashSet<Option<&'a str>>) -> Result<Policy, Vec<Finding>> {
    let object = &manifest.object;
    if !object.is_a(&GATE_POLICY.kind) {
        Err(vec![invalid("kind", "a policy file may hold only objects of kind GatePolicy in skewgate.dev")])
    } else if !names.insert(object.name()) {
        Err(vec![invalid("metadata.name", "another policy file has this name; rename one")])
    } else {
        Policy::read(object)
    }
}
