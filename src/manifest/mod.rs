//! Reads files as kubectl would, and remembers where each object came from.
//!
//! Text becomes documents, a document becomes a tree with positions, and the tree becomes the same
//! [`Object`] that the webhook reads. Trees are not kept: the few that findings point into are
//! parsed again.

mod allowance;
pub mod archive;
mod base;
mod comments;
mod documents;
mod exclusions;
mod files;
mod git;
mod json;
mod kustomization;
mod linked;
mod locate;
mod log;
mod objects;
mod relinked;
pub mod rendered;
mod roles;
mod scalar;
mod sops;
mod source;
#[cfg(test)]
mod tests;
mod tree;
mod yaml;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use self::allowance::Allowance;
pub use self::base::{Base, History};
use self::documents::Document;
pub use self::exclusions::Exclusions;
pub use self::files::{File, Listing, has_manifest_ending, is_repository};
pub use self::git::UNSHALLOW;
pub use self::kustomization::{FILE_NAMES as KUSTOMIZATION_NAMES, OpaquePatch, Pattern, Target};
pub use self::linked::{embedded_json, linked};
pub use self::locate::Locator;
pub use self::log::Commit;
use self::source::Role;
pub use self::source::{Place, Source};
use self::tree::Tree;
use crate::finding::{Code, Finding, Severity};
use crate::object::Object;
use crate::text::{count, some_of};

/// For one file. One that has more needs no further proof.
const MAX_REMARKS: usize = 100;

/// One object in a file, or another document.
#[derive(Clone, Debug)]
pub struct Manifest {
    pub object: Arc<Object>,
    pub source: Arc<Source>,
    document: Document,
    /// Its place in `items`, if the document is a list.
    item: Option<usize>,
    /// SOPS has encrypted some of its values, and the object lacks those.
    pub is_encrypted: bool,
    /// False for any other mapping, such as a chart's values or a kustomization.
    pub is_object: bool,
}

impl Manifest {
    /// Whether a kustomization merges it into another object, so that it is only a part of one.
    pub fn is_patch(&self) -> bool {
        self.source.role == Role::Patch
    }

    /// Whether it may lack fields that the object has.
    pub fn is_partial(&self) -> bool {
        self.is_patch() || self.is_encrypted
    }

    pub fn is_kustomization(&self) -> bool {
        self.source.role == Role::Kustomization
    }

    pub fn is_in_file(&self) -> bool {
        self.source.text.len() > 1
    }

    /// Tells it from every other that is read from the same tree.
    pub fn position(&self) -> (&Path, usize, Option<usize>) {
        // One that lies in no file has a source of its own.
        let start = if self.is_in_file() { self.document.bytes().start } else { Arc::as_ptr(&self.source).addr() };
        (self.source.file.bare_path(), start, self.item)
    }

    /// An object that lies in no file. `origin` names it in messages.
    pub fn detached(object: Arc<Object>, origin: &str) -> Self {
        let source = Arc::new(Source::new(File::named(origin), Vec::new()));
        Self { object, source, document: Document::Yaml(0..0), item: None, is_encrypted: false, is_object: true }
    }

    /// An object that was made from this one. Findings on it point here.
    pub fn with_object(&self, object: Arc<Object>) -> Self {
        Self { object, ..self.clone() }
    }
}

/// Everything in some files and folders.
#[derive(Debug, Default)]
pub struct Loaded {
    pub manifests: Vec<Manifest>,
    /// Warnings about what kubectl would drop without a word.
    pub remarks: Vec<(Finding, Place)>,
    pub opaque_patches: Vec<OpaquePatch>,
    /// What can be read of the documents that SOPS has encrypted. They count as passed over.
    pub encrypted: Vec<Manifest>,
    /// The documents that are no objects, and may hold versions. They count as passed over too.
    pub others: Vec<Manifest>,
    /// Files and documents that are not Kubernetes objects.
    pub passed_over: usize,
}

/// Input that cannot be judged.
#[derive(Debug)]
pub struct Unreadable {
    pub message: String,
    pub place: Option<Place>,
}

impl Unreadable {
    pub fn nowhere(message: String) -> Self {
        Self { message, place: None }
    }
}

/// On one line, for a log.
impl std::fmt::Display for Unreadable {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.place {
            Some(place) => write!(f, "{place}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

/// Every such input, so that one run shows them all.
#[derive(Debug, thiserror::Error)]
#[error("could not judge, because of {} in the input", count(.0.len() as u64, "fault"))]
pub struct LoadError(pub Vec<Unreadable>);

impl LoadError {
    pub fn summary(&self) -> String {
        some_of(self.0.iter().map(Unreadable::to_string), "; ")
    }
}

impl From<Unreadable> for LoadError {
    fn from(unreadable: Unreadable) -> Self {
        Self(vec![unreadable])
    }
}

/// A problem at some bytes of the text that is being read.
#[derive(Debug)]
struct Fault {
    span: Range<usize>,
    message: String,
}

impl Fault {
    fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self { span, message: message.into() }
    }
}

/// A file that cannot be read, by its [`File::key`]. A folder has an empty one.
struct Broken {
    key: PathBuf,
    cause: Unreadable,
}

fn refuse(broken: Vec<Broken>) -> Result<(), LoadError> {
    if broken.is_empty() { Ok(()) } else { Err(LoadError(broken.into_iter().map(|file| file.cause).collect())) }
}

/// Reads files, folders and `-`.
pub fn load(paths: &[PathBuf]) -> Result<Loaded, LoadError> {
    Listing::of(paths).load()
}

impl Listing {
    pub fn load(self) -> Result<Loaded, LoadError> {
        let (loaded, broken) = self.load_what_can_be();
        refuse(broken).map(|()| loaded)
    }

    /// A file in a folder that cannot be read is passed over with a note, as a whole repository often has one.
    pub fn load_leniently(self) -> Result<Loaded, LoadError> {
        let (mut loaded, broken) = self.load_what_can_be();
        let is_found = |file: &Broken| file.cause.place.as_ref().is_some_and(|place| place.source.file.is_in_folder);
        let (found, named): (Vec<_>, _) = broken.into_iter().partition(is_found);
        for Broken { cause: Unreadable { message, place }, .. } in found {
            let message = format!("this file cannot be read, and was passed over: {message}");
            loaded
                .remarks
                .extend(place.map(|place| (Finding::new(Severity::Note, Code::NotChecked, None, message), place)));
            loaded.passed_over += 1;
        }
        refuse(named).map(|()| loaded)
    }

    fn load_what_can_be(self) -> (Loaded, Vec<Broken>) {
        let Self { files, links, unreadable } = self;
        let (roles, allowance) = (roles::of(&files), Allowance::default());
        let mut broken = Vec::from_iter(unreadable.into_iter().map(|cause| Broken { key: PathBuf::new(), cause }));
        let read = |(file, role): (File, Role)| match role {
            Role::Template => Ok(Loaded::nothing_but(1)),
            _ => {
                let key = file.key.clone();
                let read = file
                    .read()
                    .and_then(|bytes| Loaded::read_within(Source::new(file, bytes).in_role(role), &allowance));
                read.map_err(|cause| Box::new(Broken { key, cause }))
            }
        };
        // The server should not keep a pool of threads for a few policy files.
        let results: Vec<_> = match files.len() {
            ..64 => files.into_iter().zip(roles).map(read).collect(),
            _ => files.into_par_iter().zip(roles).map(read).collect(),
        };
        let mut loaded = Loaded::nothing_but(links);
        for result in results {
            match result {
                Ok(more) => loaded.append(more),
                Err(file) => broken.push(*file),
            }
        }
        (loaded, broken)
    }
}

impl Loaded {
    fn nothing_but(passed_over: usize) -> Self {
        Self { passed_over, ..Self::default() }
    }

    pub fn append(&mut self, more: Self) {
        self.manifests.extend(more.manifests);
        self.remarks.extend(more.remarks);
        self.opaque_patches.extend(more.opaque_patches);
        self.encrypted.extend(more.encrypted);
        self.others.extend(more.others);
        self.passed_over += more.passed_over;
    }

    /// For objects that are only compared with, the encrypted ones are as good as any.
    pub fn into_all(mut self) -> Vec<Manifest> {
        self.manifests.append(&mut self.encrypted);
        self.manifests
    }

    pub fn read(source: Source) -> Result<Self, Unreadable> {
        Self::read_within(source, &Allowance::default())
    }

    fn read_within(source: Source, allowance: &Allowance) -> Result<Self, Unreadable> {
        let (source, mut loaded) = (Arc::new(source), Self::default());
        match loaded.add_documents(&source, allowance) {
            Ok(()) => Ok(loaded),
            Err(Fault { span, message }) if source.may_be_other() && !objects::text_looks_like_one(&source.text) => {
                let message = format!("this file cannot be read, so no version in it was checked: {message}");
                let note = (
                    Finding::new(Severity::Note, Code::NotChecked, None, message),
                    Place::outside_objects(&source, span),
                );
                let may_hold_versions = source.file.is_known_by_name() || source.role == Role::Kustomization;
                Ok(Self { remarks: Vec::from_iter(may_hold_versions.then_some(note)), ..Self::nothing_but(1) })
            }
            Err(Fault { span, message }) => {
                Err(Unreadable { message, place: Some(Place::outside_objects(&source, span)) })
            }
        }
    }

    fn add_documents(&mut self, source: &Arc<Source>, allowance: &Allowance) -> Result<(), Fault> {
        for document in documents::split(&source.text)? {
            let mut dropped = Vec::new();
            let mut tree = document.parse(&source.text, &mut dropped)?;
            let is_encrypted = sops::is_encrypted(&tree);
            let objects = if is_encrypted {
                sops::drop_ciphertext(&mut tree);
                objects::in_document(&tree).ok()
            } else {
                self.objects_in(source, &tree)?
            };
            let is_passed_over = is_encrypted || objects.is_none();
            let is_object = objects.is_some();
            // JSON files in a repository are mostly large data.
            let is_kept = !is_encrypted && (!source.file.name().ends_with(".json") || source.file.is_known_by_name());
            let other = || Vec::from_iter(is_kept.then(|| Object::of_mapping(&tree)).flatten().map(|it| (None, it)));
            let objects = objects.unwrap_or_else(other);
            allowance.spend(document.bytes(), objects.iter().map(|(_, object)| object.node().json().len()).sum())?;
            for (item, object) in objects {
                let (object, source, document) = (Arc::new(object), source.clone(), document.clone());
                let list = match (is_object, is_encrypted) {
                    (true, true) => &mut self.encrypted,
                    (true, false) => &mut self.manifests,
                    (false, _) => &mut self.others,
                };
                list.push(Manifest { object, source, document, item, is_encrypted, is_object });
            }
            if is_passed_over {
                self.passed_over += 1;
                continue;
            }
            for (code, Fault { span, message }) in dropped.into_iter().take(MAX_REMARKS - self.remarks.len()) {
                let finding = Finding::new(Severity::Warning, code, None, message);
                self.remarks.push((finding, Place::outside_objects(source, span)));
            }
        }
        Ok(())
    }

    /// `None` for a document that is passed over.
    fn objects_in(&mut self, source: &Arc<Source>, tree: &Tree<'_>) -> Result<Option<objects::Items>, Fault> {
        if source.role == Role::Kustomization {
            self.opaque_patches.extend(kustomization::opaque_patches(tree, source));
        }
        match source.role {
            _ if tree.is_null() => Ok(Some(Vec::new())),
            Role::Kustomization | Role::Template => Ok(None),
            // A patch with a target may leave out its type.
            Role::Patch => Ok(objects::in_document(tree).ok()),
            _ if source.may_be_other() && !objects::looks_like_one(tree) => Ok(None),
            Role::Manifest => objects::in_document(tree).map(Some),
        }
    }
}
