//! One object or other mapping, as it is written or as a builder has changed it.

use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, OnceLock, PoisonError};

use super::sections::Section;
use super::text::Holder;
use super::value::Origin;
use super::{File, Place, Source, Value, objects, sections, sops};
use crate::object::{FieldPath, Object};

/// Unique within one run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DocumentId(u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DocumentKind {
    Object,
    /// An object that lacks the values which SOPS has encrypted.
    Encrypted,
    /// A part of an object that is not at hand.
    Patch,
    /// Any other mapping, such as a chart's values or a kustomization.
    Other,
}

#[derive(Clone, Debug)]
pub struct Document {
    pub id: DocumentId,
    /// That of the document in a file from which it was built.
    pub written_id: DocumentId,
    pub kind: DocumentKind,
    pub object: Arc<Object>,
    pub source: Arc<Source>,
    /// `None` if it lies in no file.
    pub(super) section: Option<Section>,
    /// Its place in `items`, if the section is a list.
    pub(super) item: Option<usize>,
    /// The items of a list share it.
    pub(super) parsed: Arc<OnceLock<Value>>,
    fingerprint: OnceLock<u64>,
}

/// Where a field of a document is written.
#[derive(Clone)]
pub struct Location {
    pub place: Place,
    /// If that is in another document: the field there, and the document if it is an object.
    pub elsewhere: Option<Holder>,
}

/// The same for the same input within one run. Its key is random, so no file can be made to pass for another.
pub fn fingerprint(input: impl Hash) -> u64 {
    static KEY: LazyLock<RandomState> = LazyLock::new(RandomState::new);
    KEY.hash_one(input)
}

impl DocumentKind {
    fn object_of(self, value: &Value) -> Option<Object> {
        if self == Self::Other { Object::of_mapping(value) } else { Object::of(value) }
    }
}

impl Document {
    pub(super) fn new(kind: DocumentKind, object: Arc<Object>, source: Arc<Source>, section: Option<Section>) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = DocumentId(NEXT_ID.fetch_add(1, Ordering::Relaxed));
        let (parsed, fingerprint) = Default::default();
        Self { id, written_id: id, kind, object, source, section, item: None, parsed, fingerprint }
    }

    /// An object that lies in no file. `origin` names it in messages.
    pub fn detached(object: Arc<Object>, origin: &str) -> Arc<Self> {
        Self::new(DocumentKind::Object, object, Source::new(File::named(origin), "").into(), None).into()
    }

    /// A document that was made from this one. `None` if the value is no object, where `kind` asks for one.
    pub fn rebuilt(&self, kind: DocumentKind, value: Value) -> Option<Arc<Self>> {
        let mut object = kind.object_of(&value)?;
        object.assume_type(self.object.api_version(), self.object.kind());
        let made = Self::new(kind, object.into(), self.source.clone(), self.section.clone());
        Some(Self { written_id: self.written_id, parsed: Arc::new(value.into()), ..made }.into())
    }

    /// A document that stands nowhere as a whole, such as what a template gives. Each value still has its origin.
    pub fn made_from(source: &Arc<Source>, kind: DocumentKind, value: Value) -> Option<Arc<Self>> {
        let made = Self::new(kind, kind.object_of(&value)?.into(), source.clone(), Some(Section::Made));
        Some(Self { parsed: Arc::new(value.into()), ..made }.into())
    }

    /// An object that a controller makes from this one.
    pub fn generate(&self, value: Value) -> Option<Arc<Self>> {
        let made = Self::made_from(&self.source, DocumentKind::Object, value)?;
        Some(Self { written_id: self.written_id, ..Arc::unwrap_or_clone(made) }.into())
    }

    /// The same document, known by a name though it is no object.
    pub fn named(&self, name: &str, namespace: Option<&str>) -> Arc<Self> {
        Self { object: Object::clone(&self.object).named(name).placed(namespace, false).into(), ..self.clone() }.into()
    }

    /// The same document, as what a tool other than Kubernetes keeps at an address.
    pub fn addressed(&self, tool: &str, address: &str) -> Arc<Self> {
        let mut object = Object::clone(&self.object).named(address);
        object.assume_type("", tool);
        Self { object: object.into(), ..self.clone() }.into()
    }

    /// The same document, with no place in its file.
    pub fn without_place(&self) -> Arc<Self> {
        Self { section: None, ..self.clone() }.into()
    }

    /// The same, of the same kind.
    pub fn with_value(&self, value: Value) -> Option<Arc<Self>> {
        self.rebuilt(self.kind, value)
    }

    /// The same document, with its object [`placed`](Object::placed) in a namespace.
    pub fn placed(&self, namespace: Option<&str>, is_guess: bool) -> Arc<Self> {
        Self { object: Object::clone(&self.object).placed(namespace, is_guess).into(), ..self.clone() }.into()
    }

    pub fn is_object(&self) -> bool {
        self.kind != DocumentKind::Other
    }

    /// Whether it is an object or has an address, and so is known by its kind and name.
    pub fn has_identity(&self) -> bool {
        self.is_object() || !self.object.kind().is_empty()
    }

    /// Whether it may lack fields that the object has.
    pub fn is_partial(&self) -> bool {
        matches!(self.kind, DocumentKind::Encrypted | DocumentKind::Patch)
    }

    pub fn is_detached(&self) -> bool {
        self.section.is_none()
    }

    pub fn file(&self) -> &File {
        &self.source.file
    }

    /// Of its content, and of the name of a file that holds no object.
    pub fn fingerprint(&self) -> u64 {
        let name = (!self.is_object()).then(|| self.file().name());
        *self.fingerprint.get_or_init(|| fingerprint((self.object.node().json(), self.is_partial(), name)))
    }

    pub fn value(&self) -> &Value {
        let whole = self.parsed.get_or_init(|| match &self.section {
            Some(section) => parse(&self.source, section).unwrap_or_default(),
            None => Value::from(self.object.node().json()).embedded().unwrap_or_default(),
        });
        self.item.and_then(|index| whole.get("items").items().get(index)).unwrap_or(whole)
    }

    /// The numbers of the lines on which it is written.
    pub fn lines(&self) -> std::ops::RangeInclusive<usize> {
        let bytes = self.section.as_ref().map(Section::bytes).unwrap_or_default();
        let [first, last] = [bytes.start, bytes.end.saturating_sub(1)].map(|at| Place::new(&self.source, at..at).line);
        first..=last
    }

    pub fn place_of(&self, field: &FieldPath) -> Option<Place> {
        self.locate(field, "").map(|location| location.place)
    }

    /// A scalar, or `version` in it. A collection's key. For a missing field, its nearest parent.
    /// The path may go on into a string of YAML.
    pub fn locate(&self, field: &FieldPath, version: &str) -> Option<Location> {
        let mut on_the_way = vec![self.value().clone()];
        for segment in field.iter() {
            let parent = on_the_way.last()?;
            let Some(child) = parent.embedded().as_ref().unwrap_or(parent).child(segment).cloned() else { break };
            on_the_way.push(child);
        }
        let own = self.section.as_ref().map(Section::bytes);
        let start = own.clone().map(|bytes| (self.source.clone(), bytes.start..bytes.start));
        let (source, span) = on_the_way.iter().rev().find_map(|value| value.span_of(version)).or(start)?;
        let is_own = source.file.key == self.file().key && own.is_some_and(|bytes| bytes.contains(&span.start));
        let elsewhere = (!is_own).then(|| holder_of(&source, span.start));
        Some(Location { place: Place::new(&source, span), elsewhere })
    }
}

fn parse(source: &Arc<Source>, section: &Section) -> Option<Value> {
    let mut tree = section.parse(&source.text, &mut Vec::new()).ok()?;
    if sops::is_encrypted(&tree) {
        sops::drop_ciphertext(&mut tree);
    }
    Some(Value::of(&tree, None, &|span| Origin::File(source.clone(), span)))
}

fn holder_of(source: &Source, byte: usize) -> Holder {
    let mut known = source.holders.lock().unwrap_or_else(PoisonError::into_inner);
    known.entry(byte).or_insert_with(|| find_holder(source, byte).unwrap_or_default()).clone()
}

fn find_holder(source: &Source, byte: usize) -> Option<Holder> {
    let text = Some(&source.text).filter(|_| !super::hcl::is_hcl(&source.file.path))?;
    let section = sections::split(text).ok()?.into_iter().find(|it| it.bytes().contains(&byte))?;
    let tree = section.parse(&source.text, &mut Vec::new()).ok()?;
    let (field, _) = tree.scalars(&|own| own.contains(&byte)).pop().unwrap_or_default();
    let is_object = objects::looks_like_one(&tree) && !source.file.is_kustomization();
    Some((field, is_object.then(|| Object::of(&tree)).flatten().map(Arc::new)))
}
