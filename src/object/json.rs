//! A JSON tree that borrows its text and keeps its keys sorted.
//!
//! Building, copying and comparing it is several times cheaper than for `serde_json::Value`, whose
//! every string is an allocation and every key a hash. That is most of the work on a Deployment.

use std::borrow::Cow;
use std::cell::Cell;
use std::cmp::Ordering;
use std::fmt;

use derive_more::{Display, From};
use serde::de::{Deserialize, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Number, Value};

use super::Segment;
use crate::text::quoted;

/// The deepest JSON that is ever built as a tree. Passing over text has no such limit.
pub(super) const MAX_DEPTH: usize = 512;
/// For a tree inside another type, well within serde_json's own limit of 128.
const MAX_INNER_DEPTH: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
pub enum Type {
    #[display("nothing")]
    Absent,
    #[display("a boolean")]
    Boolean,
    #[display("a number")]
    Number,
    #[display("a string")]
    String,
    #[display("a list")]
    List,
    #[display("a mapping")]
    Mapping,
}

/// A string that borrows from the JSON unless it holds an escape.
#[derive(serde::Deserialize)]
pub(super) struct Text<'a>(#[serde(borrow)] pub Cow<'a, str>);

#[derive(Clone, Debug, Default, PartialEq, From)]
pub enum Json<'a> {
    #[default]
    Null,
    #[from]
    Bool(bool),
    #[from(i64)]
    Number(Number),
    #[from(&'a str, String)]
    Text(Cow<'a, str>),
    List(Vec<Json<'a>>),
    Mapping(SortedMembers<'a>),
}

/// In the order of their keys' bytes, each key once.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SortedMembers<'a>(Vec<(Cow<'a, str>, Json<'a>)>);

impl<'a> Json<'a> {
    /// `None` if it is nested too deeply.
    pub(super) fn parse(text: &'a str) -> Option<Self> {
        let mut deserializer = serde_json::Deserializer::from_str(text);
        deserializer.disable_recursion_limit();
        let was_cut = Cell::new(false);
        let tree = Builder { depth_left: MAX_DEPTH, was_cut: &was_cut }.deserialize(&mut deserializer);
        tree.ok().filter(|_| !was_cut.get())
    }

    pub fn mapping(members: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        Self::Mapping(SortedMembers::sorted(members.into_iter().map(|(key, value)| (key.into(), value)).collect()))
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.as_mapping()?.get(key)
    }

    /// The member or the first item that a segment picks.
    pub fn child(&self, segment: &Segment) -> Option<&Self> {
        match segment {
            Segment::Key(key) => self.get(key),
            _ => self.items().get(self.position(segment)?),
        }
    }

    pub fn child_mut(&mut self, segment: &Segment) -> Option<&mut Self> {
        match (self.position(segment), segment, self) {
            (_, Segment::Key(key), Self::Mapping(members)) => members.get_mut(key),
            (index, _, list) => list.items_mut().get_mut(index?),
        }
    }

    fn position(&self, segment: &Segment) -> Option<usize> {
        self.items().iter().enumerate().position(|(index, item)| item.is_picked_by(segment, index))
    }

    fn is_picked_by(&self, segment: &Segment, index: usize) -> bool {
        match segment {
            Segment::Index(wanted) => index == *wanted,
            Segment::Item { key, value } => self.get(key).is_some_and(|own| own.is(value)),
            Segment::Each => true,
            Segment::Key(_) => false,
        }
    }

    /// Removes all that the path picks. True if that is this value itself, which its parent has to drop.
    pub fn remove_all(&mut self, path: &[Segment]) -> bool {
        match (path, self) {
            ([], _) => return true,
            ([Segment::Key(wanted), rest @ ..], Self::Mapping(members)) => {
                members.retain(|key, member| !(key == wanted && member.remove_all(rest)))
            }
            ([segment, rest @ ..], Self::List(items)) => {
                let mut indexes = 0..;
                items.retain_mut(|item| {
                    !(indexes.next().is_some_and(|at| item.is_picked_by(segment, at)) && item.remove_all(rest))
                });
            }
            _ => {}
        }
        false
    }

    /// For a message: a scalar as it is, anything larger by its type.
    pub fn describe(&self) -> String {
        match self {
            Self::Text(text) => quoted(text),
            Self::List(_) => Type::List.to_string(),
            Self::Mapping(_) => Type::Mapping.to_string(),
            scalar => scalar.to_value().to_string(),
        }
    }

    pub fn as_mapping(&self) -> Option<&SortedMembers<'a>> {
        if let Self::Mapping(members) = self { Some(members) } else { None }
    }

    /// Empty unless this is a list.
    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    pub fn items_mut(&mut self) -> &mut [Self] {
        if let Self::List(items) = self { items } else { &mut [] }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn as_i64(&self) -> Option<i64> {
        if let Self::Number(number) = self { number.as_i64() } else { None }
    }

    pub fn is(&self, text: &str) -> bool {
        self.as_str() == Some(text)
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn to_value(&self) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::Bool(value) => Value::Bool(*value),
            Self::Number(number) => Value::Number(number.clone()),
            Self::Text(text) => Value::from(&**text),
            Self::List(items) => items.iter().map(Self::to_value).collect(),
            Self::Mapping(members) => members.iter().map(|(key, member)| (key, member.to_value())).collect(),
        }
    }
}

impl<'a> SortedMembers<'a> {
    /// Of two members with one key, the later stays.
    fn sorted(mut members: Vec<(Cow<'a, str>, Json<'a>)>) -> Self {
        members.sort_by(|(a, _), (b, _)| order(a, b));
        members.dedup_by(|later, earlier| {
            let is_same = later.0 == earlier.0;
            if is_same {
                std::mem::swap(later, earlier);
            }
            is_same
        });
        Self(members)
    }

    fn position(&self, key: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|(own, _)| order(own, key))
    }

    pub fn get(&self, key: &str) -> Option<&Json<'a>> {
        self.0.get(self.position(key).ok()?).map(|(_, member)| member)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Json<'a>> {
        let index = self.position(key).ok()?;
        self.0.get_mut(index).map(|(_, member)| member)
    }

    pub fn insert(&mut self, key: &str, member: Json<'a>) {
        self.remove(key);
        self.0.insert(self.position(key).unwrap_or_else(|free| free), (key.to_owned().into(), member));
    }

    pub fn remove(&mut self, key: &str) -> Option<Json<'a>> {
        Some(self.0.remove(self.position(key).ok()?).1)
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&str, &mut Json<'a>) -> bool) {
        self.0.retain_mut(|(key, member)| keep(key, member));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Json<'a>)> {
        self.0.iter().map(|(key, member)| (&**key, member))
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Json<'a>> {
        self.0.iter_mut().map(|(_, member)| member)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// As `str::cmp`. Most keys differ in their first byte, which spares the call to compare the rest.
fn order(a: &str, b: &str) -> Ordering {
    a.bytes().next().cmp(&b.bytes().next()).then_with(|| a.cmp(b))
}

impl<'a, T: Into<Json<'a>>> From<Option<T>> for Json<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

/// What lies too deep is passed over and reads as null, so that depth never fails the type around it.
impl<'de: 'a, 'a> Deserialize<'de> for Json<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Builder { depth_left: MAX_INNER_DEPTH, was_cut: &Cell::new(false) }.deserialize(deserializer)
    }
}

#[derive(Clone, Copy)]
struct Builder<'c> {
    depth_left: usize,
    was_cut: &'c Cell<bool>,
}

impl<'de> DeserializeSeed<'de> for Builder<'_> {
    type Value = Json<'de>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Json<'de>, D::Error> {
        match self.depth_left.checked_sub(1) {
            Some(depth_left) => deserializer.deserialize_any(Self { depth_left, ..self }),
            None => {
                self.was_cut.set(true);
                IgnoredAny::deserialize(deserializer).map(|_| Json::Null)
            }
        }
    }
}

impl<'de> Visitor<'de> for Builder<'_> {
    type Value = Json<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Json<'de>, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Json<'de>, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Json<'de>, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Json<'de>, E> {
        Ok(Json::Number(value.into()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Json<'de>, E> {
        Ok(Number::from_f64(value).map_or(Json::Null, Json::Number))
    }

    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Json<'de>, E> {
        Ok(text.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Json<'de>, E> {
        Ok(text.to_owned().into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Json<'de>, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = seq.next_element_seed(self)? {
            items.push(item);
        }
        Ok(Json::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Json<'de>, A::Error> {
        let mut members = Vec::new();
        while let Some(Text(key)) = map.next_key()? {
            members.push((key, map.next_value_seed(self)?));
        }
        Ok(Json::Mapping(SortedMembers::sorted(members)))
    }
}
