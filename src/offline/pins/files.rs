//! One side of a change, as documents that refer to one another.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::carriers::Links;
use crate::offline::nearness::ByPath;
use crate::offline::pairing::group;
use crate::source::{self, Document};

/// Those that a document names.
const NAMED_KINDS: [&str; 2] = ["ConfigMap", "HelmRepository"];

pub type Nearest<'a, K> = HashMap<K, ByPath<'a, &'a Document>>;

pub struct Files<'a> {
    pub documents: &'a [&'a Document],
    listed: HashMap<&'a Path, Vec<&'a Document>>,
    named: Nearest<'a, (String, String)>,
    /// By the kind and name in their `chartRef`.
    releases: Nearest<'a, (String, String)>,
    /// Those that were not listed, and that a document led to.
    read: RefCell<HashMap<PathBuf, Rc<[Document]>>>,
    /// Those that a carrier has read as a part of another document.
    consumed: RefCell<HashSet<PathBuf>>,
}

pub fn path_of(manifest: &Document) -> &Path {
    manifest.source.file.bare_path()
}

fn kind_and_name(manifest: &Document) -> Option<(String, String)> {
    Some((manifest.object.kind().to_owned(), manifest.object.name()?.to_owned()))
}

pub fn by_nearness<'a, K: Eq + std::hash::Hash>(groups: HashMap<K, Vec<&'a Document>>) -> Nearest<'a, K> {
    groups.into_iter().map(|(key, all)| (key, all.into_iter().map(|it| (&*it.source, it)).collect())).collect()
}

/// `None` if the nearest differ.
pub fn nearest<'a>(candidates: Option<&ByPath<'a, &'a Document>>, to: &Document) -> Option<&'a Document> {
    let ((_, first), others) = candidates?.nearest(&to.source).1.split_first()?;
    let is_alike = |other: &Document| ["spec", "data"].iter().all(|key| other.object.at(key) == first.object.at(key));
    others.iter().all(|(_, other)| is_alike(other)).then_some(first)
}

impl<'a> Files<'a> {
    pub fn new(documents: &'a [&'a Document]) -> Self {
        let wholes = || documents.iter().copied().filter(|it| it.is_object && !it.is_patch());
        let name = |it: &Document| NAMED_KINDS.contains(&it.object.kind()).then(|| kind_and_name(it))?;
        let reference = |it: &Document| {
            let reference = Some(it).filter(|it| it.object.kind() == "HelmRelease")?.object.at("spec.chartRef");
            Some((reference.get("kind").str()?.into(), reference.get("name").str()?.into()))
        };
        Self {
            documents,
            listed: group(documents.iter().copied(), |it| Some(path_of(it))),
            named: by_nearness(group(wholes(), name)),
            releases: by_nearness(group(wholes(), reference)),
            read: RefCell::default(),
            consumed: RefCell::default(),
        }
    }

    /// The documents of the file that `path` leads to from the folder of `from`.
    pub fn beside(&self, from: &Document, path: impl AsRef<Path>) -> Vec<Document> {
        // What came from a cluster or a command lies in no folder.
        if path.as_ref().is_absolute() || !from.source.file.path.is_file() {
            return Vec::new();
        }
        let file = from.source.file.beside(path);
        match self.listed.get(file.bare_path()) {
            Some(listed) => listed.iter().copied().cloned().collect(),
            None => {
                self.read.borrow_mut().entry(file.path.clone()).or_insert_with(|| source::linked(file).into()).to_vec()
            }
        }
    }

    pub fn is_consumed(&self, manifest: &Document) -> bool {
        self.consumed.borrow().contains(path_of(manifest))
    }
}

impl Links for Files<'_> {
    fn file(&self, from: &Document, path: &str) -> Option<Document> {
        let first = self.beside(from, path).into_iter().next()?;
        // An environment's values leave the defaults to be judged by themselves.
        if !from.source.file.is_values() {
            self.consumed.borrow_mut().insert(path_of(&first).to_owned());
        }
        Some(first)
    }

    fn file_from_top(&self, from: &Document, path: &str) -> Option<Document> {
        (0..from.source.file.key.iter().count())
            .rev()
            .find_map(|up| self.file(from, &format!("{}{path}", "../".repeat(up))))
    }

    fn neighbours(&self, from: &Document) -> Vec<Document> {
        let entries = Path::new(".").join(&from.source.file.path).with_file_name("").read_dir();
        let names = entries.into_iter().flatten().flatten().map(|entry| PathBuf::from(entry.file_name()));
        names.filter(|name| source::has_manifest_ending(name)).flat_map(|name| self.beside(from, name)).collect()
    }

    fn object(&self, from: &Document, kind: &str, name: &str) -> Option<&Document> {
        nearest(self.named.get(&(kind.to_owned(), name.to_owned())), from)
    }

    fn release_of(&self, source: &Document) -> Option<&Document> {
        nearest(self.releases.get(&kind_and_name(source)?), source)
    }
}
