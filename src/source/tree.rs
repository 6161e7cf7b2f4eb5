//! A parsed document in which every value knows its place in the file.

use std::borrow::Cow;
use std::ops::Range;

use indexmap::IndexMap;
use serde::{Serialize, Serializer};
use serde_json::Number;

use super::Fault;
use crate::finding::Code;
use crate::object::{FieldPath, Segment};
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

pub type PlacedMembers<'a> = IndexMap<Cow<'a, str>, Member<'a>, foldhash::fast::RandomState>;

#[derive(Clone, Debug)]
pub struct Member<'a> {
    pub key_span: Range<usize>,
    pub value: Tree<'a>,
    /// Came through `<<`, so a later key may replace it without a warning.
    pub is_merged: bool,
}

impl<'a> Tree<'a> {
    /// `None` for null too.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let Content::Mapping(members) = &self.content else { return None };
        Some(&members.get(key)?.value).filter(|value| !value.is_null())
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_text()
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Content::Text(text) = &self.content { Some(text) } else { None }
    }

    /// The path and the bytes of each scalar that `is_wanted` by its bytes.
    pub fn scalars(&self, is_wanted: &impl Fn(&Range<usize>) -> bool) -> Vec<(FieldPath, Range<usize>)> {
        let under = |segment: Segment, child: &Self| {
            let scalars = child.scalars(is_wanted).into_iter();
            scalars.map(move |(path, span)| (FieldPath::default().then(segment.clone()).join(&path), span))
        };
        match &self.content {
            Content::Mapping(all) => all.iter().flat_map(|(key, it)| under(key.as_ref().into(), &it.value)).collect(),
            Content::List(all) => all.iter().zip(0..).flat_map(|(it, at)| under(Segment::Index(at), it)).collect(),
            _ => Vec::from_iter(is_wanted(&self.span).then(|| (FieldPath::default(), self.span.clone()))),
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
    let (index, earlier) = members.insert_full(key, member);
    if earlier.is_some_and(|earlier| !earlier.is_merged)
        && dropped.len() < MAX_REMARKS
        && let Some((key, member)) = members.get_index(index)
    {
        let message = format!("{} is set twice in this mapping, and only the last one counts; remove one", quoted(key));
        dropped.push((Code::DuplicateKey, Fault::new(member.key_span.clone(), message)));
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
            Content::Mapping(members) => serializer.collect_map(members.iter().map(|(key, it)| (key, &it.value))),
        }
    }
}
