//! Follows a value, or a part of its text, back to some bytes of a file.

use std::ops::Range;
use std::sync::Arc;

use super::value::Origin;
use super::{Place, Source, Value};

/// Some bytes of a file.
pub type Span = (Arc<Source>, Range<usize>);

impl Value {
    pub fn place(&self) -> Option<Place> {
        self.span_of("").map(|(source, span)| Place::outside_objects(&source, span))
    }

    /// Those of all the texts that it was put together from.
    pub fn places(&self) -> Vec<Place> {
        match &self.origin {
            Origin::Joined(parts, _) => {
                parts.iter().filter(|part| part.text().is_some()).flat_map(Self::places).collect()
            }
            _ => Vec::from_iter(self.place()),
        }
    }

    /// Where `version` stands in this value. In an image, it is the last such text before the digest.
    pub(super) fn span_of(&self, version: &str) -> Option<Span> {
        let text = self.str();
        let start = text.split('@').next().and_then(|head| head.rfind(version)).filter(|_| !version.is_empty());
        self.span_of_bytes(start.map_or(0..text.len(), |start| start..start + version.len()))
    }

    /// An origin that stays true when the text is taken for a number.
    pub(super) fn origin_as_one(&self) -> Origin {
        Origin::text(Arc::new(self.clone()), 0..self.str().len())
    }

    fn span_of_bytes(&self, bytes: Range<usize>) -> Option<Span> {
        match &self.origin {
            Origin::Nowhere => None,
            Origin::File(source, span) if bytes.len() == self.str().len() => Some((source.clone(), span.clone())),
            Origin::File(source, span) => Some((source.clone(), self.narrow(&source.text, span, bytes))),
            Origin::Text(host, span, _) => host.span_of_bytes(self.narrow(host.str(), span, bytes)),
            // In `v${MINOR}-alpine`, the version is in the part with the most digits.
            Origin::Joined(parts, _) => {
                let mut start = 0;
                let overlaps = parts.iter().filter(|part| !part.str().is_empty()).filter_map(|part| {
                    let end = start + part.str().len();
                    let own = bytes.start.saturating_sub(start)..bytes.end.min(end).saturating_sub(start);
                    start = end;
                    let digits = part.str().get(own.clone())?.matches(|c: char| c.is_ascii_digit()).count();
                    Some((digits, part.span_of_bytes(Some(own).filter(|own| !own.is_empty())?)?))
                });
                overlaps.max_by_key(|(digits, _)| *digits).map(|(_, span)| span)
            }
        }
    }

    /// Quotes and indentation move a part of a text, but leave it the same occurrence of that part.
    fn narrow(&self, host: &str, span: &Range<usize>, bytes: Range<usize>) -> Range<usize> {
        let found = self.str().get(bytes.clone()).filter(|part| !part.is_empty()).and_then(|part| {
            let occurrence = starts_of(part, self.str()).take_while(|start| *start < bytes.start).count();
            let start = span.start + starts_of(part, host.get(span.clone())?).nth(occurrence)?;
            Some(start..start + part.len())
        });
        found.unwrap_or(span.clone())
    }
}

/// Those that overlap too.
fn starts_of(part: &str, text: &str) -> impl Iterator<Item = usize> {
    (0..text.len()).filter(move |start| text.get(*start..).is_some_and(|rest| rest.starts_with(part)))
}
