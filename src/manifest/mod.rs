//! Reads files as kubectl would, and remembers where each object came from.
//!
//! Text becomes documents, a document becomes a tree with positions, and the tree becomes the same
//! [`Object`] that the webhook reads. Trees are not kept: the few that findings point into are
//! parsed again.

mod documents;
mod files;
mod json;
mod locate;
mod scalar;
mod source;
#[cfg(test)]
mod tests;
mod tree;
mod yaml;

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use self::documents::Document;
pub use self::locate::Locator;
pub use self::source::{Place, Source};
use self::tree::{Content, Tree};
use crate::model::text::{count, some_of};
use crate::model::{Code, Finding, Object, Severity};

/// One object in a file.
#[derive(Clone, Debug)]
pub struct Manifest {
    pub object: Arc<Object>,
    pub source: Arc<Source>,
    document: Document,
    /// Its place in `items`, if the document is a list.
    item: Option<usize>,
}

impl Manifest {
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
    /// Documents in folders that are not Kubernetes objects.
    pub passed_over: usize,
}

/// Input that cannot be judged.
#[derive(Debug)]
pub struct Unreadable {
    pub message: String,
    pub place: Option<Place>,
}

/// Every such input, so that one run shows them all.
#[derive(Debug, thiserror::Error)]
#[error("could not judge, because of {} in the input", count(.0.len() as u64, "fault"))]
pub struct LoadError(pub Vec<Unreadable>);

impl LoadError {
    /// On one line, for a log.
    pub fn summary(&self) -> String {
        let line = |Unreadable { message, place }: &Unreadable| match place {
            Some(place) => format!("{}:{}:{}: {message}", place.file(), place.line, place.column),
            None => message.clone(),
        };
        some_of(self.0.iter().map(line), "; ")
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

/// Reads files, folders and `-`. Objects that name no namespace get `namespace`, if one is given.
pub fn load(paths: &[PathBuf], namespace: Option<&str>) -> Result<Loaded, LoadError> {
    let mut loaded = Loaded::default();
    let mut unreadable = Vec::new();
    for source in files::read(paths) {
        if let Err(problem) = source.and_then(|source| loaded.add(source, namespace)) {
            unreadable.push(problem);
        }
    }
    if unreadable.is_empty() { Ok(loaded) } else { Err(LoadError(unreadable)) }
}

impl Loaded {
    pub fn add(&mut self, source: Source, namespace: Option<&str>) -> Result<(), Unreadable> {
        let source = Arc::new(source);
        self.add_documents(&source, namespace).map_err(|fault| Unreadable {
            message: fault.message,
            place: Some(Place::outside_objects(&source, fault.span)),
        })
    }

    fn add_documents(&mut self, source: &Arc<Source>, namespace: Option<&str>) -> Result<(), Fault> {
        for document in documents::split(&source.text)? {
            let mut dropped = Vec::new();
            let tree = document.parse(&source.text, &mut dropped)?;
            if source.is_in_folder() && !looks_like_object(&tree) {
                self.passed_over += usize::from(!tree.is_null());
                continue;
            }
            for (item, mut object) in objects_in(&tree)? {
                if let Some(namespace) = namespace {
                    object.assume_namespace(namespace);
                }
                self.manifests.push(Manifest {
                    object: Arc::new(object),
                    source: source.clone(),
                    document: document.clone(),
                    item,
                });
            }
            self.remarks.extend(dropped.into_iter().map(|(code, fault): (Code, Fault)| {
                (Finding::new(Severity::Warning, code, None, fault.message), Place::outside_objects(source, fault.span))
            }));
        }
        Ok(())
    }
}

/// Values files, workflows and `Chart.yaml` lie beside manifests, and have at most one of these keys.
fn looks_like_object(tree: &Tree<'_>) -> bool {
    let has = |key| tree.get(key).is_some();
    ["apiVersion", "kind", "metadata"].into_iter().filter(|key| has(key)).count() >= 2
}

/// The document's object, or the items of a list. kubectl takes any object with `items` for a list.
fn objects_in(tree: &Tree<'_>) -> Result<Vec<(Option<usize>, Object)>, Fault> {
    if tree.is_null() {
        return Ok(Vec::new());
    }
    let Some(items) = items_of(tree) else {
        let is_empty_list = tree.text("kind") == Some("List");
        return Ok(if is_empty_list && tree.get("items").is_none() {
            Vec::new()
        } else {
            vec![(None, object_from(tree, None)?)]
        });
    };
    let item_type = tree.text("apiVersion").zip(tree.text("kind").and_then(|kind| kind.strip_suffix("List")));
    let read = |(index, item): (usize, &Tree<'_>)| match items_of(item) {
        Some(_) => Err(Fault::new(
            item.span.clone(),
            "kubectl cannot read a list inside a list; move its items to the outer one",
        )),
        None => Ok((Some(index), object_from(item, item_type)?)),
    };
    items.iter().enumerate().map(read).collect()
}

fn items_of<'t, 'a>(tree: &'t Tree<'a>) -> Option<&'t [Tree<'a>]> {
    match &tree.get("items")?.content {
        Content::List(items) => Some(items),
        _ => None,
    }
}

fn object_from(tree: &Tree<'_>, item_type: Option<(&str, &str)>) -> Result<Object, Fault> {
    let fault = |at: &Tree<'_>, message: &str| Fault::new(at.span.clone(), message);
    if !tree.is_mapping() {
        return Err(fault(tree, "this is not a Kubernetes object; write a mapping with apiVersion and kind"));
    }
    let metadata = tree.get("metadata");
    if let Some(metadata) = metadata.filter(|metadata| !metadata.is_mapping()) {
        return Err(fault(metadata, "metadata is not a mapping"));
    }
    let names = [(Some(tree), "apiVersion"), (Some(tree), "kind"), (metadata, "name"), (metadata, "namespace")];
    for (parent, key) in names {
        if let Some(value) = parent.and_then(|parent| parent.get(key)).filter(|value| value.as_text().is_none()) {
            return Err(fault(value, &format!("{key} is not a string; put it in quotes")));
        }
    }

    let json = serde_json::to_string(tree).map_err(|error| fault(tree, &error.to_string()))?;
    let mut object: Object = serde_json::from_str(&json).map_err(|error| fault(tree, &error.to_string()))?;
    if let Some((api_version, kind)) = item_type {
        object.assume_type(api_version, kind);
    }
    match (object.api_version(), object.kind()) {
        (_, "") => Err(fault(tree, "this object has no kind")),
        ("", _) => Err(fault(tree, "this object has no apiVersion")),
        _ => Ok(object),
    }
}
