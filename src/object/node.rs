//! A cursor over JSON text that parses only what is asked for.
//!
//! Any type can arrive in any field, so every accessor answers "not there" instead of failing.

use std::borrow::Cow;
use std::ops::Range;

use serde::de::{Deserialize, IgnoredAny};
use serde_json::Value;

use super::json::MAX_DEPTH;
use super::{Json, Segment, Type, scan};
use crate::text::{brief, quoted};

/// Valid JSON, with no white space around it. Null stands for absence too, as it does for the API server.
#[derive(Clone, Copy, Debug)]
pub struct Node<'a>(&'a str);

impl Default for Node<'_> {
    fn default() -> Self {
        Self("null")
    }
}

impl<'a> Node<'a> {
    /// Text that is not JSON reads as absent.
    pub fn parse(json: &'a str) -> Self {
        serde_json::from_str(json).map_or_else(|_| Self::default(), |IgnoredAny| Self(json.trim_ascii()))
    }

    /// For text that has been checked already.
    pub fn from_valid(json: &'a str) -> Self {
        Self(json)
    }

    pub fn json(self) -> &'a str {
        self.0
    }

    /// Its bytes in the text that it was cut from.
    pub fn place_in(self, text: &str) -> Range<usize> {
        let start = self.0.as_ptr().addr().saturating_sub(text.as_ptr().addr());
        start..start + self.0.len()
    }

    pub fn kind(self) -> Type {
        match self.0.as_bytes().first() {
            Some(b'{') => Type::Mapping,
            Some(b'[') => Type::List,
            Some(b'"') => Type::String,
            Some(b't' | b'f') => Type::Boolean,
            Some(b'n') | None => Type::Absent,
            Some(_) => Type::Number,
        }
    }

    pub fn exists(self) -> bool {
        self.kind() != Type::Absent
    }

    /// The API server and most operators take an empty string to mean unset.
    pub fn is_set(self) -> bool {
        self.exists() && self.0 != "\"\""
    }

    /// The items of a list, or the keys and values of a mapping in turn, if this is of that type.
    fn parts(self, kind: Type) -> impl Iterator<Item = Self> {
        let json = if self.kind() == kind { self.0 } else { "" };
        scan::parts(json).filter_map(|place| json.get(place).map(Self))
    }

    /// Each key and its value. Empty unless this is a mapping.
    pub fn members(self) -> impl Iterator<Item = (Self, Self)> {
        let mut parts = self.parts(Type::Mapping);
        std::iter::from_fn(move || parts.next().zip(parts.next()))
    }

    pub fn keys(self) -> impl Iterator<Item = Cow<'a, str>> {
        self.members().filter_map(|(key, _)| key.str())
    }

    /// Empty unless this is a list.
    pub fn items(self) -> impl Iterator<Item = Self> {
        self.parts(Type::List)
    }

    pub fn has_items(self) -> bool {
        self.items().next().is_some()
    }

    /// The value under one key, which may hold dots.
    pub fn get(self, key: &str) -> Self {
        if self.kind() != Type::Mapping || !self.may_hold(key) {
            return Self::default();
        }
        self.members().filter(|(own, _)| own.is(key)).last().map(|(_, value)| value).unwrap_or_default()
    }

    /// The value under keys that are joined by dots.
    pub fn at(self, keys: &str) -> Self {
        keys.split(['.']).fold(self, Self::get)
    }

    pub fn follow(self, path: &[Segment]) -> Self {
        path.iter().fold(self, |node, segment| match segment {
            Segment::Key(key) => node.get(key),
            _ => node.pick(segment).unwrap_or_default().1,
        })
    }

    /// The first item of a list that the segment picks, and its index.
    pub(super) fn pick(self, segment: &Segment) -> Option<(usize, Self)> {
        match segment {
            Segment::Index(index) => self.items().enumerate().nth(*index),
            Segment::Item { key, value } => self.find_item(key, value),
            Segment::Key(_) | Segment::Each => None,
        }
    }

    /// The first item of a list whose `key` is `value`.
    pub fn item(self, key: &str, value: &str) -> Self {
        self.find_item(key, value).unwrap_or_default().1
    }

    /// The same, with its index.
    pub fn find_item(self, key: &str, value: &str) -> Option<(usize, Self)> {
        self.may_hold(value).then(|| self.items().enumerate().find(|(_, item)| item.get(key).is(value)))?
    }

    /// Without escapes, a string that is there is in the text as it is. Searching that is quicker than a pass.
    fn may_hold(self, text: &str) -> bool {
        self.0.contains(text) || self.0.contains('\\')
    }

    pub fn str(self) -> Option<Cow<'a, str>> {
        let inside = self.0.strip_prefix('"')?.strip_suffix('"')?;
        if inside.contains('\\') { self.read().map(Cow::Owned) } else { Some(inside.into()) }
    }

    /// Empty unless this is a string.
    pub fn string(self) -> Cow<'a, str> {
        self.str().unwrap_or_default()
    }

    /// The string, unless it is empty.
    pub fn text(self) -> Option<Cow<'a, str>> {
        self.str().filter(|text| !text.is_empty())
    }

    pub fn is(self, text: &str) -> bool {
        // A key is compared with many others. Most differ at the first byte, unless an escape starts there.
        let may_be =
            self.0.as_bytes().get(1).is_some_and(|own| b"\\\"".contains(own) || text.bytes().next() == Some(*own));
        may_be && self.str().is_some_and(|own| own == text)
    }

    pub fn is_true(self) -> bool {
        self.0 == "true"
    }

    /// For a message: a scalar as it is, anything larger by its type.
    pub fn describe(self) -> String {
        match (self.kind(), self.str()) {
            (_, Some(text)) => quoted(&text),
            (Type::Number | Type::Boolean, None) => brief(self.0),
            (other, None) => other.to_string(),
        }
    }

    /// `None` if it is absent or is no `T`.
    pub fn read<T: Deserialize<'a>>(self) -> Option<T> {
        self.exists().then(|| serde_json::from_str(self.0).ok())?
    }

    /// The whole value as a tree; `None` if it is nested too deeply.
    pub fn to_tree(self) -> Option<Json<'a>> {
        Json::parse(self.0)
    }

    /// The same with the keys in their order, to be printed.
    pub fn to_value(self) -> Option<Value> {
        self.value_within(MAX_DEPTH)
    }

    fn value_within(self, depth: usize) -> Option<Value> {
        let inner = |node: Self| node.value_within(depth.checked_sub(1)?);
        match self.kind() {
            Type::List => self.items().map(inner).collect(),
            Type::Mapping => self.members().map(|(key, value)| key.str().zip(inner(value))).collect(),
            _ => serde_json::from_str(self.0).ok(),
        }
    }
}

/// Ignores key order and escapes.
impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        let is_composite = |node: &Self| matches!(node.kind(), Type::Mapping | Type::List | Type::String);
        self.0 == other.0
            || (is_composite(self)
                && is_composite(other)
                && self.to_tree().is_some_and(|own| Some(own) == other.to_tree()))
    }
}
