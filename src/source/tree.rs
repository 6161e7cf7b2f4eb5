//! A parsed document in which every value knows its place in the file.

use std::borrow::Cow;
use std::ops::Range;

use indexmap::IndexMap;
use serde::{Serialize, Serializer};
use serde_json::Number;

use super::Fault;

use crate::finding::Code;
use crate::object::Segment;
use crate::text::quoted;

/// Far above real manifests, whose deepest are CRDs at about 40 levels.
pub const MAX_DEPTH: usize = 250;
/// In one document, keys included. A list of 1,000 Nodes has about half a million.
pub const MAX_VALUES: usize = 1_000_000;

/// For one file. One that has more needs no further proof.
pub const MAX_REMARKS: usize = 100;
pub const MAX_DOCUMENTS: usize = 200_000;

pub fn too_many(span: Range<usize>) -> Fault {
    Fault::new(span, format!("this file has more than {MAX_DOCUMENTS} documents; split it"))
}

/// What a parser passed over as kubectl would, but the author should hear of.
pub type Dropped = Vec<(Code, Fault)>;

/// Counts a document's values, since each takes far more memory than its text.
#[derive(Default)]
pub struct Tally(usize);

impl Tally {
    pub fn add(&mut self, values: usize, span: &Range<usize>) -> Result<(), Fault> {
        self.0 += values;
        if self.0 > MAX_VALUES {
            let message = format!("this document has more than {MAX_VALUES} keys and values; split it");
            return Err(Fault::new(span.clone(), message));
        }
        Ok(())
    }
}

#[derive(Clone, Debug)]
pub struct Tree<'a> {
    /// A scalar's text, or where a collection starts.
    pub span: Range<usize>,
    pub content: Content<'a>,
}

#[derive(Clone, Debug)]
pub enum Content<'a> {
    Null,
    Bool(bool),
    Number(Number),
    Text(Cow<'a, str>),
    List(Vec<Tree<'a>>),
    Mapping(PlacedMembers<'a>),
}

pub type PlacedMembers<'a> = IndexMap<Cow<'a, str>, Member<'a>>;

#[derive(Clone, Debug)]
pub struct Member<'a> {
    pub key_span: Range<usize>,
    pub value: Tree<'a>,
    /// Came through `<<`, so a later key may replace it without a warning.
    pub is_merged: bool,
}

impl<'a> Tree<'a> {
    pub fn member(&self, key: &str) -> Option<&Member<'a>> {
        match &self.content {
            Content::Mapping(members) => members.get(key),
            _ => None,
        }
    }

    /// `None` for null too.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.member(key).map(|member| &member.value).filter(|value| !value.is_null())
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_text()
    }

    pub fn as_text(&self) -> Option<&str> {
        match &self.content {
            Content::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn items(&self) -> Option<&[Self]> {
        match &self.content {
            Content::List(items) => Some(items),
            _ => None,
        }
    }

    /// Gives the path and the bytes of each scalar. `path` is that of this tree.
    pub fn each_scalar(&self, path: &mut Vec<Segment>, visit: &mut impl FnMut(&[Segment], &Range<usize>)) {
        let children: Vec<_> = match &self.content {
            Content::Mapping(members) => {
                members.iter().map(|(key, it)| (Segment::Key(key.to_string()), &it.value)).collect()
            }
            Content::List(items) => items.iter().enumerate().map(|(index, it)| (Segment::Index(index), it)).collect(),
            _ => return visit(path, &self.span),
        };
        for (segment, child) in children {
            path.push(segment);
            child.each_scalar(path, visit);
            path.pop();
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.content, Content::Null)
    }

    pub fn is_mapping(&self) -> bool {
        matches!(self.content, Content::Mapping(_))
    }
}

/// Adds a key. The last one wins, as it does for kubectl.
pub fn insert<'a>(members: &mut PlacedMembers<'a>, key: Cow<'a, str>, member: Member<'a>, dropped: &mut Dropped) {
    let span = member.key_span.clone();
    if let (index, Some(Member { is_merged: false, .. })) = members.insert_full(key, member) {
        if dropped.len() >= MAX_REMARKS {
            return;
        }
        let key = members.get_index(index).map(|(key, _)| quoted(key)).unwrap_or_default();
        let message = format!("{key} is set twice in this mapping, and only the last one counts; remove one");
        dropped.push((Code::DuplicateKey, Fault::new(span, message)));
    }
}

/// Whole floats become integers, as they do on their way through kubectl's JSON.
pub fn number(float: f64) -> Option<Number> {
    let is_whole = float.fract() == 0.0 && float.abs() < i64::MAX as f64;
    if is_whole { Some((float as i64).into()) } else { Number::from_f64(float) }
}

pub fn too_deep(span: Range<usize>) -> Fault {
    Fault::new(span, format!("this is nested more than {MAX_DEPTH} levels deep"))
}

impl Serialize for Tree<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.content {
            Content::Null => serializer.serialize_unit(),
            Content::Bool(value) => serializer.serialize_bool(*value),
            Content::Number(value) => value.serialize(serializer),
            Content::Text(value) => serializer.serialize_str(value),
            Content::List(items) => serializer.collect_seq(items),
            Content::Mapping(members) => {
                serializer.collect_map(members.iter().map(|(key, member)| (key, &member.value)))
            }
        }
    }
}
