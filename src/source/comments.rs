//! The values that comments speak of.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use super::{Document, DocumentKind, Source, Value, lines};
use crate::object::{FieldPath, Node};

/// The key under which the document of a text file lists its marked lines.
const LINES: &str = "$lines";

/// A value that a comment speaks of.
pub struct Commented {
    pub path: FieldPath,
    /// What the file calls it: its keys, or in a text file the code before it.
    pub name: String,
    /// What follows the mark.
    pub comment: String,
}

impl Document {
    /// The versions in any text that a comment starting with `mark` speaks of. `None` if there are none.
    pub fn of_lines(
        source: &Arc<Source>,
        mark: &str,
        version_in: impl Fn(&Value) -> Option<Range<usize>>,
    ) -> Option<Arc<Self>> {
        let text = Value::of_file(source);
        let entry = |lines::Mark { comment, code }| {
            let code = text.slice(code);
            let version = version_in(&code)?;
            let name = code.str().get(..version.start)?.trim();
            Some(Value::mapping([("name", name.into()), (mark, comment.into()), ("version", code.slice(version))]))
        };
        let entries = Value::from_iter(lines::marks(&source.text, mark).into_iter().filter_map(entry));
        entries.items().first()?;
        Self::made_from(source, DocumentKind::Other, Value::mapping([(LINES, entries)]))
    }

    /// Whether it holds nothing but the marked versions of a text file.
    pub fn is_of_lines(&self) -> bool {
        !self.is_object() && self.object.at(LINES).exists()
    }

    /// Each scalar that has a comment starting with `mark` on its line or alone on the line above.
    pub fn commented(&self, mark: &str) -> Vec<Commented> {
        if self.is_of_lines() {
            let commented = |(index, entry): (usize, Node<'_>)| {
                let path = FieldPath::from(LINES).index(index).key("version");
                Some(Commented { path, name: entry.get("name").string().into(), comment: entry.get(mark).read()? })
            };
            return self.object.at(LINES).items().enumerate().filter_map(commented).collect();
        }
        let Some(section) = self.section.as_ref().filter(|_| self.item.is_none()) else { return Vec::new() };
        let (whole, start) = (&self.source.text, section.bytes().start);
        let Some(text) = whole.get(section.bytes()).filter(|text| text.contains(mark)) else { return Vec::new() };
        let marks = lines::marks(text, mark);
        let comment_at = |span: &Range<usize>| {
            let mark = marks.get(marks.partition_point(|it| start + it.code.end <= span.start))?;
            (start + mark.code.start <= span.start).then_some(mark.comment)
        };
        let Ok(tree) = section.parse(whole, &mut Vec::new()) else { return Vec::new() };
        let found = tree.scalars(&|span| comment_at(span).is_some()).into_iter().sorted_by_key(|(_, span)| span.start);
        let commented = |(path, span): (FieldPath, Range<usize>)| {
            Some(Commented { name: path.keys_only().to_string(), path, comment: comment_at(&span)?.into() })
        };
        // An alias repeats a value at its anchor's place.
        found.unique_by(|(_, span)| span.start).filter_map(commented).collect()
    }
}
