//! Reads files as kubectl would, and remembers where each object came from.
//!
//! Text becomes sections, a document becomes a tree with positions, and the tree becomes the same
//! [`Object`] that the webhook reads. Trees are not kept: the few that findings point into are
//! parsed again.

mod allowance;
pub mod archive;
mod base;
mod before;
mod comments;
mod exclusions;
mod files;
mod git;
mod json;
mod kustomization;
mod linked;
mod loading;
mod locate;
mod log;
mod objects;
mod relinked;
pub mod rendered;
mod roles;
mod scalar;
mod sections;
mod sops;
mod template;
#[cfg(test)]
mod tests;
mod text;
mod tree;
mod yaml;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::allowance::Allowance;
pub use self::base::{Base, History};
pub use self::before::Before;
pub use self::exclusions::Exclusions;
pub use self::files::{File, Listing, has_manifest_ending, is_repository};
pub use self::git::UNSHALLOW;
pub use self::kustomization::{FILE_NAMES as KUSTOMIZATION_NAMES, OpaquePatch, Pattern, Target};
pub use self::linked::{embedded_json, linked};
pub use self::locate::Locator;
pub use self::log::Commit;
use self::sections::Section;
use self::text::Role;
pub use self::text::{Place, Source};
use self::tree::Tree;
use crate::finding::{ALLOW_ANNOTATION, Code, Finding, Severity};
use crate::object::Object;
use crate::text::{count, some_of};

/// For one file. One that has more needs no further proof.
const MAX_REMARKS: usize = 100;
/// A file is read no further than this many broken sections, since each may cost as much as a limit allows.
const MAX_FAULTS: usize = 10;

/// One object in a file, or another document.
#[derive(Clone, Debug)]
pub struct Document {
    pub object: Arc<Object>,
    pub source: Arc<Source>,
    section: Section,
    /// Its place in `items`, if the document is a list.
    item: Option<usize>,
    /// SOPS has encrypted some of its values, and the object lacks those.
    pub is_encrypted: bool,
    /// False for any other mapping, such as a chart's values or a kustomization.
    pub is_object: bool,
}

impl Document {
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
        let start = if self.is_in_file() { self.section.bytes().start } else { Arc::as_ptr(&self.source).addr() };
        (self.source.file.bare_path(), start, self.item)
    }

    /// An object that lies in no file. `origin` names it in messages.
    pub fn detached(object: Arc<Object>, origin: &str) -> Self {
        let source = Arc::new(Source::new(File::named(origin), Vec::new()));
        Self { object, source, section: Section::Yaml(0..0), item: None, is_encrypted: false, is_object: true }
    }

    /// An object that was made from this one. Findings on it point here.
    pub fn with_object(&self, object: Arc<Object>) -> Self {
        Self { object, ..self.clone() }
    }
}

/// Everything in some files and folders.
#[derive(Debug, Default)]
pub struct Loaded {
    pub manifests: Vec<Document>,
    /// Warnings about what kubectl would drop without a word.
    pub remarks: Vec<(Finding, Place)>,
    pub opaque_patches: Vec<OpaquePatch>,
    /// What can be read of the documents that SOPS has encrypted. They count as passed over.
    pub encrypted: Vec<Document>,
    /// The documents that are no objects, and may hold versions. They count as passed over too.
    pub others: Vec<Document>,
    /// Files and documents that are not Kubernetes objects.
    pub passed_over: usize,
    /// The first fault of each file that had to be read. With one, no verdict on the rest is complete.
    pub unreadable: Vec<Unreadable>,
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
#[derive(Debug, PartialEq)]
struct Fault {
    span: Range<usize>,
    message: String,
}

impl Fault {
    fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self { span, message: message.into() }
    }
}

/// Reads files, folders and `-`.
pub fn load(paths: &[PathBuf]) -> Result<Loaded, LoadError> {
    Listing::of(paths).load()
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
        self.unreadable.extend(more.unreadable);
    }

    /// The overrides of all its objects, which count for a finding that belongs to none.
    pub fn overrides(&self) -> String {
        Vec::from_iter(self.manifests.iter().filter_map(|it| it.object.annotation(ALLOW_ANNOTATION))).join(",")
    }

    /// For a command that has no use for a part of its input.
    pub fn complete(self) -> Result<Self, LoadError> {
        if self.unreadable.is_empty() { Ok(self) } else { Err(LoadError(self.unreadable)) }
    }

    /// For objects that are only compared with, the encrypted ones are as good as any.
    pub fn into_all(mut self) -> Vec<Document> {
        self.manifests.append(&mut self.encrypted);
        self.manifests
    }

    pub fn read(source: Source) -> Result<Self, Unreadable> {
        let mut loaded = Self::read_within(source, &Allowance::default());
        loaded.unreadable.pop().map_or(Ok(loaded), Err)
    }

    fn read_within(source: Source, allowance: &Allowance) -> Self {
        let source = Arc::new(source);
        let mut loaded = Self::default();
        let Err(Fault { span, message }) = loaded.add_documents(&source, allowance) else { return loaded };
        let place = Place::outside_objects(&source, span);
        if source.may_be_other() && !objects::text_looks_like_one(&source.text) {
            let message = format!("this file cannot be read, so no version in it was checked: {message}");
            let note = (Finding::new(Severity::Note, Code::NotChecked, None, message), place);
            let may_hold_versions = source.file.is_known_by_name() || source.role == Role::Kustomization;
            return Self { remarks: Vec::from_iter(may_hold_versions.then_some(note)), ..Self::nothing_but(1) };
        }
        loaded.unreadable.push(Unreadable { message, place: Some(place) });
        loaded
    }

    /// Adds those that are sound, and gives the first fault.
    fn add_documents(&mut self, source: &Arc<Source>, allowance: &Allowance) -> Result<(), Fault> {
        let documents = sections::split(&source.text)?;
        let faults = documents.iter().filter_map(|document| self.add_document(source, document, allowance).err());
        let faults = Vec::from_iter(faults.take(MAX_FAULTS));
        faults.into_iter().next().map_or(Ok(()), Err)
    }

    fn add_document(&mut self, source: &Arc<Source>, document: &Section, allowance: &Allowance) -> Result<(), Fault> {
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
            list.push(Document { object, source, section: document, item, is_encrypted, is_object });
        }
        if is_passed_over {
            self.passed_over += 1;
            return Ok(());
        }
        for (code, Fault { span, message }) in dropped.into_iter().take(MAX_REMARKS - self.remarks.len()) {
            let finding = Finding::new(Severity::Warning, code, None, message);
            self.remarks.push((finding, Place::outside_objects(source, span)));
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
