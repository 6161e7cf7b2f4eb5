//! Policies from `--policy` paths.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::{Policy, invalid};
use crate::finding::Finding;
use crate::object::{FieldPath, Segment};
use crate::policy::format::{GATE_POLICY, TEST_SUITE};
use crate::source;
use crate::source::{Document, Listing, LoadError, Loaded, Place, Unreadable};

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
    documents: Vec<Arc<Document>>,
    /// Of the bytes that the policies were last reloaded from.
    fingerprint: Option<u64>,
}

impl PolicyFiles {
    /// Anything in these paths that is not a sound GatePolicy is an error, with its position.
    pub fn load(paths: Vec<PathBuf>, presets: Vec<String>) -> Result<Self, LoadError> {
        let Loaded { objects: mut documents, remarks, .. } = source::load(&paths)?;
        let mut unreadable = remarks.into_iter().map(|(remark, place)| Unreadable::new(remark, place)).collect_vec();
        // Suites lie beside the policies that they test.
        documents.retain(|document| !document.object.is_a(&TEST_SUITE.kind));
        let (mut policies, mut names) = (Vec::new(), HashSet::new());
        for document in &documents {
            let placed = |it: &Finding| Unreadable::new(it, document.place_of(&it.field.clone().unwrap_or_default()));
            match read(document, &mut names) {
                Ok(policy) => policies.push(policy),
                Err(faults) => unreadable.extend(faults.iter().map(placed)),
            }
        }
        for path in paths.iter().filter(|path| !documents.iter().any(|it| it.file().path.starts_with(path))) {
            unreadable.push(Unreadable::new(format!("found no GatePolicy in {}", path.display()), None));
        }
        let loaded = Self { policies, documents, paths, presets, fingerprint: None };
        if unreadable.is_empty() { Ok(loaded) } else { Err(LoadError(unreadable)) }
    }

    /// Those that were read from this file or folder.
    pub(super) fn under(&self, path: &Path) -> impl Iterator<Item = &Policy> {
        let read = self.policies.iter().zip(&self.documents);
        read.filter(move |(_, document)| document.source.file.path.starts_with(path)).map(|(policy, _)| policy)
    }

    /// The place of a key under `spec`, or of its nearest parent. Without that policy, the first stands in.
    pub fn place_of(&self, policy: Option<&str>, key: &FieldPath) -> Option<Place> {
        let document = self.documents.iter().find(|it| it.object.name() == policy).or(self.documents.first())?;
        // Rules and systems are known by name, and written in a list.
        let key = match &key[..] {
            [Segment::Key(list), Segment::Key(name)] if list == "rules" || list == "systems" => {
                FieldPath::default().key(list).then(Segment::Item { key: "name".into(), value: name.to_string() })
            }
            _ => key.clone(),
        };
        document.place_of(&document.object.locate(&FieldPath::from("spec").join(&key)))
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
        let reloaded = Self { fingerprint, ..Self::load(self.paths.clone(), self.presets.clone())? };
        Ok(std::mem::replace(self, reloaded).policies != self.policies)
    }
}

fn read<'a>(document: &'a Document, names: &mut HashSet<Option<&'a str>>) -> Result<Policy, Vec<Finding>> {
    let object = &document.object;
    if !object.is_a(&GATE_POLICY.kind) {
        Err(vec![invalid("kind", "a policy file may hold only objects of kind GatePolicy in skewgate.dev")])
    } else if !names.insert(object.name()) {
        Err(vec![invalid("metadata.name", "another policy file has this name; rename one")])
    } else {
        Policy::read(object)
    }
}
