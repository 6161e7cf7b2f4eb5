//! Finds the place of a field in the file that its object came from.

use std::ops::Range;
use std::sync::Arc;

use super::tree::{Content, Tree};
use super::{Document, Place};
use crate::object::{FieldPath, Segment};

/// Keeps the last document parsed, since findings come in file order and a list may have thousands.
#[derive(Default)]
pub struct Locator<'a> {
    last: Option<(&'a Document, Tree<'a>)>,
}

impl<'a> Locator<'a> {
    /// A scalar's value, a collection's key, or for a missing field its nearest parent.
    pub fn locate(&mut self, manifest: &'a Document, field: Option<&FieldPath>) -> Option<Place> {
        Some(Place::new(&manifest.source, self.span_of(manifest, field)?))
    }

    /// The same, or where the field is more than this text, such as a string of YAML, the text in it.
    pub fn locate_text(&mut self, manifest: &'a Document, field: &FieldPath, text: &str) -> Option<Place> {
        let (span, document) = (self.span_of(manifest, Some(field))?, manifest.section.bytes());
        let find = |start: usize| Some(start + manifest.source.text.get(start..document.end)?.find(text)?);
        let is_scalar =
            manifest.object.follow(field).str().is_some_and(|own| !own.contains('\n') && own.contains(text));
        let found =
            (!is_scalar && !text.is_empty()).then(|| find(span.start).or_else(|| find(document.start))).flatten();
        Some(Place::new(&manifest.source, found.map_or(span, |start| start..start + text.len())))
    }

    fn span_of(&mut self, manifest: &'a Document, field: Option<&FieldPath>) -> Option<Range<usize>> {
        let is_cached = |(last, _): &(&Document, _)| {
            Arc::ptr_eq(&last.source, &manifest.source) && last.section == manifest.section
        };
        if !self.last.as_ref().is_some_and(is_cached) {
            self.last = Some((manifest, manifest.section.parse(&manifest.source.text, &mut Vec::new()).ok()?));
        }
        let (_, document) = self.last.as_ref()?;

        let item = manifest.item.map(|index| FieldPath::from("items").index(index)).unwrap_or_default();
        let (mut tree, mut span) = (document, &document.span);
        for segment in item.iter().chain(field.into_iter().flat_map(|field| field.iter())) {
            let step = match (segment, &tree.content) {
                (Segment::Index(index), Content::List(items)) => items.get(*index).map(|item| (item, &item.span)),
                (Segment::Key(key), _) => tree.member(key).map(|member| match member.value.content {
                    Content::List(_) | Content::Mapping(_) | Content::Null => (&member.value, &member.key_span),
                    _ => (&member.value, &member.value.span),
                }),
                _ => None,
            };
            let Some(step) = step else { break };
            (tree, span) = step;
        }
        Some(span.clone())
    }
}
