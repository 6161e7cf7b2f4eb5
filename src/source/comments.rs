//! The values that comments speak of.

use super::Document;
use super::text::after_mark;
use super::tree::{Content, Tree};
use crate::object::FieldPath;

impl Document {
    /// Each scalar that has a comment starting with `mark` on its line or alone on the line above, and
    /// the rest of that comment.
    pub fn commented(&self, mark: &str) -> Vec<(FieldPath, &str)> {
        let (whole, bytes) = (&self.source.text, self.section.bytes());
        let Some(text) = whole.get(bytes.clone()).filter(|text| self.item.is_none() && text.contains(mark)) else {
            return Vec::new();
        };
        let (mut lines, mut start, mut pending) = (Vec::new(), bytes.start, None);
        for line in text.split_inclusive('\n') {
            let (own, end) = (after_mark(line, mark), start + line.len());
            match line.trim_start().starts_with('#') {
                true => pending = own.or(pending),
                false => lines.extend(own.or(pending.take()).map(|comment| (start..end, comment))),
            }
            start = end;
        }
        let mut found = Vec::new();
        let mut visit = |path: &FieldPath, at: usize| {
            let line = lines.get(lines.partition_point(|(line, _)| line.end <= at));
            found.extend(line.filter(|(line, _)| line.contains(&at)).map(|(_, comment)| (at, path.clone(), *comment)));
        };
        if let Ok(tree) = self.section.parse(whole, &mut Vec::new()) {
            each_scalar(&tree, &FieldPath::default(), &mut visit);
        }
        // An alias repeats a value at its anchor's place.
        found.sort_by_key(|(at, ..)| *at);
        found.dedup_by_key(|(at, ..)| *at);
        found.into_iter().map(|(_, path, comment)| (path, comment)).collect()
    }
}

fn each_scalar(tree: &Tree<'_>, path: &FieldPath, visit: &mut impl FnMut(&FieldPath, usize)) {
    match &tree.content {
        Content::Mapping(members) => {
            members.iter().for_each(|(key, it)| each_scalar(&it.value, &path.clone().key(key), visit))
        }
        Content::List(items) => {
            items.iter().enumerate().for_each(|(at, it)| each_scalar(it, &path.clone().index(at), visit))
        }
        _ => visit(path, tree.span.start),
    }
}
