//! A tree that builders can change, in which every value keeps its origin. Copies share what they have not changed.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Serialize, Serializer};
use serde_json::Number;

use super::tree::Tree;
use super::{Source, scalar, sections, tree};
use crate::object::Segment;

static NULL: Value = Value { content: Content::Null, origin: Origin::Nowhere };

#[derive(Clone, Debug, Default)]
pub struct Value {
    pub content: Content,
    pub(super) origin: Origin,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Content {
    #[default]
    Null,
    Bool(bool),
    Number(Number),
    Text(Arc<str>),
    List(Arc<Vec<Value>>),
    Mapping(Arc<IndexMap<String, Value>>),
}

/// Where a value is written, which is where an edit would change it.
#[derive(Clone, Debug, Default)]
pub enum Origin {
    /// A builder made it up, or it came from a cluster.
    #[default]
    Nowhere,
    File(Arc<Source>, Range<usize>),
    /// In the text of another value, as in a string of YAML.
    Text(Arc<Value>, Range<usize>, Depth),
    /// It was put together from these texts, as where a variable is filled in.
    Joined(Arc<[Value]>, Depth),
}

/// How many values lie between one and its file.
type Depth = u8;

impl Origin {
    /// A loop in a template could make a chain of any length. Past the longest, the origin is given up.
    pub(super) fn text(host: Arc<Value>, span: Range<usize>) -> Self {
        host.origin.depth().checked_add(1).map_or(Self::Nowhere, |depth| Self::Text(host, span, depth))
    }

    fn joined(parts: Arc<[Value]>) -> Self {
        let deepest = parts.iter().map(|part| part.origin.depth()).max().unwrap_or_default();
        deepest.checked_add(1).map_or(Self::Nowhere, |depth| Self::Joined(parts, depth))
    }

    fn depth(&self) -> Depth {
        if let Self::Text(.., depth) | Self::Joined(_, depth) = self { *depth } else { 0 }
    }
}

impl Value {
    /// A collection stands at its key, where it has one.
    pub(super) fn of(tree: &Tree<'_>, key: Option<&Range<usize>>, origin: &impl Fn(Range<usize>) -> Origin) -> Self {
        let content = match &tree.content {
            tree::Content::Null => Content::Null,
            tree::Content::Bool(value) => Content::Bool(*value),
            tree::Content::Number(number) => Content::Number(number.clone()),
            tree::Content::Text(text) => Content::Text((**text).into()),
            tree::Content::List(items) => Self::from_iter(items.iter().map(|it| Self::of(it, None, origin))).content,
            tree::Content::Mapping(members) => {
                let members =
                    members.iter().map(|(key, it)| (key.to_string(), Self::of(&it.value, Some(&it.key_span), origin)));
                Content::Mapping(Arc::new(members.collect()))
            }
        };
        let is_scalar = matches!(content, Content::Bool(_) | Content::Number(_) | Content::Text(_));
        Self { origin: origin(key.filter(|_| !is_scalar).unwrap_or(&tree.span).clone()), content }
    }

    /// The whole text of a file.
    pub fn of_file(source: &Arc<Source>) -> Self {
        Self { origin: Origin::File(source.clone(), 0..source.text.len()), ..source.text.as_str().into() }
    }

    pub fn mapping<'k>(members: impl IntoIterator<Item = (&'k str, Self)>) -> Self {
        let members = members.into_iter().map(|(key, member)| (key.to_owned(), member)).collect();
        Self { content: Content::Mapping(Arc::new(members)), origin: Origin::Nowhere }
    }

    /// The documents in a text of YAML or JSON, less the empty ones.
    pub fn parse(&self) -> Result<Vec<Self>, String> {
        let (text, host) = (self.str(), Arc::new(self.clone()));
        let mut values = Vec::new();
        for section in sections::split(text).map_err(|fault| fault.message)? {
            let tree = section.parse(text, &mut Vec::new()).map_err(|fault| fault.message)?;
            values.extend((!tree.is_null()).then(|| Self::of(&tree, None, &|span| Origin::text(host.clone(), span))));
        }
        Ok(values)
    }

    /// The first of them.
    pub fn embedded(&self) -> Option<Self> {
        self.is_text().then(|| self.parse().ok())??.into_iter().next()
    }

    /// What this text means where it stands in YAML without quotes.
    pub fn unquoted(self) -> Self {
        match scalar::resolve(self.str().into(), true, None) {
            Ok(tree::Content::Text(_)) | Err(_) => self,
            Ok(content) => Self::of(&Tree { span: 0..0, content }, None, &|_| self.origin_as_one()),
        }
    }

    /// A scalar as text. A number is spelt as it was written.
    pub fn to_text(&self) -> Self {
        let text = match &self.content {
            Content::Number(number) => self.as_written().map_or_else(|| number.to_string(), str::to_owned),
            Content::Bool(value) => value.to_string(),
            _ => return self.clone(),
        };
        self.with(&*text)
    }

    fn as_written(&self) -> Option<&str> {
        let written = match &self.origin {
            Origin::File(source, span) => source.text.get(span.clone()),
            Origin::Text(host, span, _) => host.str().get(span.clone()),
            Origin::Nowhere | Origin::Joined(..) => None,
        };
        // An alias stands for a value that is written elsewhere.
        written.filter(|text| !text.starts_with('*'))
    }

    /// Some bytes of a text.
    pub fn slice(&self, range: Range<usize>) -> Self {
        let part = self.str().get(range.clone()).unwrap_or_default();
        Self { origin: Origin::text(Arc::new(self.clone()), range), ..part.into() }
    }

    /// The parts of a text between its delimiters.
    pub fn split(&self, delimiter: &str) -> Vec<Self> {
        let ends = self.str().match_indices(delimiter).map(|(at, _)| at).chain([self.str().len()]);
        ends.scan(0, |start, end| Some(self.slice(std::mem::replace(start, end + delimiter.len())..end))).collect()
    }

    /// Texts, one after the other.
    pub fn join(parts: impl IntoIterator<Item = Self>) -> Self {
        let parts: Arc<[Self]> = parts.into_iter().map(|part| part.to_text()).collect();
        let text = String::from_iter(parts.iter().map(Self::str));
        Self { origin: Origin::joined(parts), ..text.as_str().into() }
    }

    /// Other content in the same place.
    pub fn with(&self, other: impl Into<Self>) -> Self {
        Self { content: other.into().content, origin: self.origin.clone() }
    }

    pub fn exists(&self) -> bool {
        self.content != Content::Null
    }

    pub fn is_true(&self) -> bool {
        self.content == Content::Bool(true)
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Content::Bool(value) = self.content { Some(value) } else { None }
    }

    pub fn as_number(&self) -> Option<&Number> {
        if let Content::Number(number) = &self.content { Some(number) } else { None }
    }

    pub fn is_text(&self) -> bool {
        matches!(self.content, Content::Text(_))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.content, Content::List(_))
    }

    pub fn is_mapping(&self) -> bool {
        matches!(self.content, Content::Mapping(_))
    }

    /// Empty unless this is a string.
    pub fn str(&self) -> &str {
        if let Content::Text(text) = &self.content { text } else { "" }
    }

    /// The string, unless it is empty.
    pub fn text(&self) -> Option<&str> {
        Some(self.str()).filter(|text| !text.is_empty())
    }

    /// Empty unless this is a list.
    pub fn items(&self) -> &[Self] {
        if let Content::List(items) = &self.content { items } else { &[] }
    }

    pub fn members(&self) -> impl Iterator<Item = (&String, &Self)> {
        let members = if let Content::Mapping(members) = &self.content { Some(members.iter()) } else { None };
        members.into_iter().flatten()
    }

    pub fn child(&self, segment: &Segment) -> Option<&Self> {
        match (&self.content, segment) {
            (Content::Mapping(members), Segment::Key(key)) => members.get(key.as_str()),
            (Content::List(items), Segment::Index(index)) => items.get(*index),
            _ => None,
        }
    }

    /// Null if it is not there.
    pub fn get(&self, key: &str) -> &Self {
        if let Content::Mapping(members) = &self.content { members.get(key).unwrap_or(&NULL) } else { &NULL }
    }

    /// Under keys that are joined by dots.
    pub fn at(&self, keys: &str) -> &Self {
        keys.split('.').fold(self, Self::get)
    }

    pub fn follow(&self, path: &[Segment]) -> &Self {
        path.iter().try_fold(self, Self::child).unwrap_or(&NULL)
    }

    /// Makes the mappings on the way. An index past the end of its list sets nothing.
    pub fn set(&mut self, path: &[Segment], value: Self) {
        match (path, &mut self.content) {
            ([], _) => *self = value,
            ([Segment::Key(key), rest @ ..], Content::Mapping(members)) => {
                Arc::make_mut(members).entry(key.to_string()).or_default().set(rest, value);
            }
            ([Segment::Key(_), ..], content) => {
                *content = Content::Mapping(Arc::default());
                self.set(path, value);
            }
            ([Segment::Index(index), rest @ ..], Content::List(items)) => {
                if let Some(item) = Arc::make_mut(items).get_mut(*index) {
                    item.set(rest, value);
                }
            }
            _ => {}
        }
    }

    pub fn insert(&mut self, key: &str, value: Self) {
        self.set(&[key.into()], value);
    }

    /// With one more member.
    pub fn and(mut self, key: &str, value: Self) -> Self {
        self.insert(key, value);
        self
    }

    /// With `later` laid over it: mappings merge, and anything else replaces what was there.
    pub fn merged(mut self, later: &Self) -> Self {
        if !self.is_mapping() || !later.is_mapping() {
            return later.clone();
        }
        for (key, member) in later.members() {
            self.insert(key, self.get(key).clone().merged(member));
        }
        self
    }

    /// Whether any key or string in it holds this text.
    pub fn mentions(&self, text: &str) -> bool {
        self.str().contains(text)
            || self.items().iter().any(|item| item.mentions(text))
            || self.members().any(|(key, member)| key.contains(text) || member.mentions(text))
    }

    pub fn remove(&mut self, key: &str) {
        if let Content::Mapping(members) = &mut self.content {
            Arc::make_mut(members).shift_remove(key);
        }
    }

    /// Replaces each value for which `change` has another, from the top down. `None` if it had none.
    /// `change` is also given the value's key, which for an item is that of its list.
    pub fn rewritten(&self, key: &str, change: &mut dyn FnMut(&str, &Self) -> Option<Self>) -> Option<Self> {
        if let Some(changed) = change(key, self) {
            return Some(changed);
        }
        let mut copy: Option<Self> = None;
        for (key, member) in self.members() {
            if let Some(changed) = member.rewritten(key, change) {
                copy.get_or_insert_with(|| self.clone()).insert(key, changed);
            }
        }
        for (index, item) in self.items().iter().enumerate() {
            if let Some(changed) = item.rewritten(key, change) {
                copy.get_or_insert_with(|| self.clone()).set(&[Segment::Index(index)], changed);
            }
        }
        copy
    }
}

/// Wherever the two are written.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.content == other.content
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self { content: Content::Text(text.into()), origin: Origin::Nowhere }
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self { content: Content::Bool(value), origin: Origin::Nowhere }
    }
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        Self { content: Content::Number(number), origin: Origin::Nowhere }
    }
}

impl FromIterator<Self> for Value {
    fn from_iter<I: IntoIterator<Item = Self>>(items: I) -> Self {
        Self { content: Content::List(Arc::new(items.into_iter().collect())), origin: Origin::Nowhere }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.content {
            Content::Null => serializer.serialize_unit(),
            Content::Bool(value) => serializer.serialize_bool(*value),
            Content::Number(value) => value.serialize(serializer),
            Content::Text(value) => serializer.serialize_str(value),
            Content::List(items) => items.serialize(serializer),
            Content::Mapping(members) => members.serialize(serializer),
        }
    }
}
