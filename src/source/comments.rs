//! The values that comments speak of.

use std::ops::Range;

use super::Document;
use super::text::after_mark;
use crate::object::{FieldPath, Segment};

impl Document {
    /// Each scalar that has a comment starting with `mark` on its line or alone on the line above, and
    /// the rest of that comment.
    pub fn commented(&self, mark: &str) -> Vec<(FieldPath, &str)> {
        let (Some(section), whole) = (&self.section, &self.source.text) else { return Vec::new() };
        let bytes = section.bytes();
        let Some(text) = whole.get(bytes.clone()).filter(|text| self.item.is_none() && text.contains(mark)) else {
            return Vec::new();
        };
        let (mut lines, mut start, mut pending) = (Vec::new(), bytes.start, None);
        for line in text.split_inclusive('\n') {
            let (own, end) = (after_mark(line, mark), start + line.len());
            if line.trim_start().starts_with('#') {
                pending = own.or(pending);
            } else {
                lines.extend(own.or(pending.take()).map(|comment| (start..end, comment)));
            }
            start = end;
        }
        let mut found = Vec::new();
        let mut visit = |path: &[Segment], span: &Range<usize>| {
            let at = span.start;
            let line = lines.get(lines.partition_point(|(line, _)| line.end <= at));
            found.extend(
                line.filter(|(line, _)| line.contains(&at))
                    .map(|(_, comment)| (at, path.iter().cloned().collect(), *comment)),
            );
        };
        if let Ok(tree) = section.parse(whole, &mut Vec::new()) {
            tree.each_scalar(&mut Vec::new(), &mut visit);
        }
        // An alias repeats a value at its anchor's place.
        found.sort_by_key(|(at, ..)| *at);
        found.dedup_by_key(|(at, ..)| *at);
        found.into_iter().map(|(_, path, comment)| (path, comment)).collect()
    }
}
