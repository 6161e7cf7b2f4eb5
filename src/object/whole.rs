//! A Kubernetes object, kept as JSON text.
//!
//! `managedFields` and the last-applied annotation, which are most of a review, are passed over
//! once and never parsed.

use std::borrow::Cow;

use derive_more::Display;
use serde::Serialize;
use serde_json::Value;

use super::outline::Outline;
use super::{FieldPath, GroupKind, Malformed, Node, Reader, Segment, Type};
use crate::text::brief;

const HEAD: [&str; 3] = ["apiVersion", "kind", "metadata"];

/// Messages show it as `Kind name`.
#[derive(Clone, Debug, Default, Display)]
#[display("{} {}", brief(kind), brief(self.name().unwrap_or("(unnamed)")))]
pub struct Object {
    text: Box<str>,
    outline: Outline,
    api_version: String,
    kind: String,
    name: Option<String>,
    namespace: Option<String>,
    is_namespace_guessed: bool,
}

/// What makes two objects the same one in a cluster.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Identity<'a> {
    pub group: &'a str,
    pub kind: &'a str,
    pub namespace: Option<&'a str>,
    pub name: &'a str,
}

impl Object {
    /// `None` for null.
    pub fn read(reader: &mut Reader<'_>) -> Result<Option<Self>, Malformed> {
        let (rest, start) = (reader.rest(), reader.position());
        let outline = Outline::read(reader, &["metadata", "spec"])?;
        match rest.get(..reader.position() - start) {
            None | Some("null") => Ok(None),
            Some(text) => Self::new(text.into(), outline).map(Some).ok_or(Malformed::Type(start)),
        }
    }

    /// `None` unless it is a mapping whose type is written as strings.
    pub fn of(value: &impl Serialize) -> Option<Self> {
        Self::parse(&serde_json::to_string(value).ok()?)
    }

    pub fn parse(json: &str) -> Option<Self> {
        Self::read(&mut Reader::new(json)).ok()?
    }

    /// Any mapping, as an object of no kind and no name.
    pub fn of_mapping(value: &impl Serialize) -> Option<Self> {
        let object = Self { text: serde_json::to_string(value).ok()?.into(), ..Self::default() };
        (object.node().kind() == Type::Mapping).then_some(object)
    }

    fn new(text: Box<str>, outline: Outline) -> Option<Self> {
        let object = Self { text, outline, ..Self::default() };
        let text = |keys| object.at(keys).text().map(Cow::into_owned);
        let [api_version, kind, name, namespace] =
            ["apiVersion", "kind", "metadata.name", "metadata.namespace"].map(text);
        let is_typed = |(key, kind): (_, _)| [kind, Type::Absent].contains(&object.at(key).kind());
        let is_sound = object.node().kind() == Type::Mapping
            && HEAD.into_iter().zip([Type::String, Type::String, Type::Mapping]).all(is_typed);
        let (api_version, kind) = (api_version.unwrap_or_default(), kind.unwrap_or_default());
        is_sound.then_some(Self { api_version, kind, name, namespace, ..object })
    }

    pub fn node(&self) -> Node<'_> {
        Node::from_valid(&self.text)
    }

    pub fn api_version(&self) -> &str {
        &self.api_version
    }

    /// Empty for the core group.
    pub fn group(&self) -> &str {
        self.api_version.split_once('/').map_or("", |(group, _)| group)
    }

    /// The API version without its group.
    pub fn version(&self) -> &str {
        self.api_version.split_once('/').map_or(&self.api_version, |(_, version)| version)
    }

    pub fn kind(&self) -> &str {
        &self.kind
    }

    pub fn is_a(&self, kind: &GroupKind) -> bool {
        self.kind == kind.kind && self.group() == kind.group
    }

    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    pub fn namespace(&self) -> Option<&str> {
        self.namespace.as_deref()
    }

    /// `None` for an object that has only a `generateName`.
    pub fn identity(&self) -> Option<Identity<'_>> {
        Some(Identity { group: self.group(), kind: self.kind(), namespace: self.namespace(), name: self.name()? })
    }

    /// In another namespace or in none, without changing how it is printed. It is a guess if its kind may have no
    /// namespaces at all.
    pub fn placed(self, namespace: Option<&str>, is_guess: bool) -> Self {
        Self { namespace: namespace.map(str::to_owned), is_namespace_guessed: is_guess, ..self }
    }

    pub fn named(self, name: &str) -> Self {
        Self { name: Some(name.to_owned()), ..self }
    }

    pub fn is_namespace_guessed(&self) -> bool {
        self.is_namespace_guessed
    }

    /// Types an item of a list, which may leave that to the list.
    pub fn assume_type(&mut self, api_version: &str, kind: &str) {
        if self.api_version.is_empty() && self.kind.is_empty() {
            (self.api_version, self.kind) = (api_version.to_owned(), kind.to_owned());
        }
    }

    /// The value under keys that are joined by dots, such as `spec.topology.version`.
    pub fn at(&self, keys: &str) -> Node<'_> {
        self.outline.descend(self.node(), keys.split(['.'])).unwrap_or_default()
    }

    pub fn follow(&self, path: &[Segment]) -> Node<'_> {
        let keys = path.iter().map_while(Segment::as_key);
        let rest = path.get(keys.clone().count()..).unwrap_or_default();
        self.outline.descend(self.node(), keys).unwrap_or_default().follow(rest)
    }

    /// The path with each list item named by its index, as far as the lists have those items.
    pub fn locate(&self, path: &FieldPath) -> FieldPath {
        path.iter().fold(FieldPath::default(), |place, segment| match segment {
            Segment::Key(key) => place.key(key),
            _ => match self.follow(&place).pick(segment) {
                Some((index, _)) => place.index(index),
                None => place,
            },
        })
    }

    pub fn label(&self, key: &str) -> Option<Cow<'_, str>> {
        self.outline.descend(self.node(), ["metadata", "labels", key]).map(as_stored)
    }

    pub fn labels(&self) -> impl Iterator<Item = (Cow<'_, str>, Cow<'_, str>)> {
        self.at("metadata.labels").members().map(|(key, value)| (as_stored(key), as_stored(value)))
    }

    pub fn annotation(&self, key: &str) -> Option<Cow<'_, str>> {
        self.outline.descend(self.node(), ["metadata", "annotations", key]).map(as_stored)
    }

    /// The condition of this type in its status.
    pub fn condition(&self, kind: &str) -> Node<'_> {
        self.at("status.conditions").item("type", kind)
    }

    pub fn owners(&self) -> impl Iterator<Item = Node<'_>> {
        self.at("metadata.ownerReferences").items()
    }

    pub fn has_owner(&self) -> bool {
        self.owners().next().is_some()
    }

    pub fn has_controller(&self) -> bool {
        self.owners().any(|owner| owner.get("controller").is_true())
    }

    pub fn is_being_deleted(&self) -> bool {
        self.at("metadata.deletionTimestamp").exists()
    }

    pub fn has_metadata(&self) -> bool {
        self.at("metadata").members().next().is_some()
    }

    /// The top-level keys besides `apiVersion`, `kind` and `metadata`.
    pub fn body_keys(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.node().keys().filter(|key| !HEAD.contains(&&**key))
    }

    /// The whole object with its type and metadata first; `None` if it is nested too deeply.
    pub fn to_value(&self) -> Option<Value> {
        let head = [("apiVersion", self.api_version().into()), ("kind", self.kind().into())];
        let member =
            |key: Cow<'_, str>| Some((key.to_string(), self.outline.descend(self.node(), [&*key])?.to_value()?));
        let rest = self.has_metadata().then_some("metadata".into()).into_iter().chain(self.body_keys()).map(member);
        head.into_iter().map(|(key, value)| Some((key.to_owned(), value))).chain(rest).collect()
    }
}

/// The API server stores a label or annotation that has no value as an empty one.
fn as_stored(value: Node<'_>) -> Cow<'_, str> {
    value.str().unwrap_or(if value.exists() { value.json() } else { "" }.into())
}
