//! The text of one file, and places in it.

use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use itertools::Itertools;

use super::File;
use super::lines::{after_mark, is_comment};
use crate::object::{FieldPath, Object};

const BLOCK_BYTES: usize = 1024;
/// Of a longer line, an excerpt has only the part around its place.
const MAX_EXCERPT_BYTES: usize = 1000;
const CONTEXT_BYTES: usize = 50;

#[derive(Debug)]
pub struct Source {
    pub file: File,
    pub text: String,
    /// Made for the first place, so that each place costs the same however long its line is.
    index: OnceLock<Index>,
    /// By a byte, what has been found to hold it. One line may give its version to a thousand clusters.
    pub(super) holders: Mutex<HashMap<usize, Holder>>,
}

/// A field, and its document if that is an object.
pub type Holder = (FieldPath, Option<Arc<Object>>);

#[derive(Debug)]
struct Index {
    line_starts: Vec<usize>,
    /// How many characters come before each block.
    chars_before: Vec<usize>,
    /// Where JSON names the kind Secret.
    secrets: Vec<usize>,
    may_hold_secret: bool,
}

impl Index {
    fn of(text: &str) -> Self {
        let after_breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        let totals = text.as_bytes().chunks(BLOCK_BYTES).scan(0, |total, block| {
            *total += count_chars(block);
            Some(*total)
        });
        let secrets = Vec::from_iter(text.match_indices("\"Secret\"").map(|(at, _)| at));
        Self {
            line_starts: [0].into_iter().chain(after_breaks).filter(|start| *start < text.len()).collect(),
            chars_before: [0].into_iter().chain(totals).collect(),
            may_hold_secret: !secrets.is_empty() || ["kind: Secret", "'Secret'"].iter().any(|mark| text.contains(mark)),
            secrets,
        }
    }
}

/// Every byte of UTF-8 starts a character, but for those of the form `10xxxxxx`.
fn count_chars(bytes: &[u8]) -> usize {
    bytes.iter().filter(|byte| **byte >> 6 != 0b10).count()
}

impl Source {
    pub fn new(file: File, bytes: impl AsRef<[u8]>) -> Self {
        let mut text = super::file::decode(bytes.as_ref());
        if !text.ends_with('\n') {
            text.reserve_exact(1);
            text.push('\n');
        }
        Self { file, text, index: OnceLock::new(), holders: Mutex::default() }
    }

    /// What follows `mark` in each comment that starts with it.
    pub fn comments<'a>(self: &'a Arc<Self>, mark: &'a str) -> impl Iterator<Item = (&'a str, Place)> {
        let lines = self.text.match_indices(mark).map(|(offset, _)| self.line_at(offset).1).dedup();
        lines.filter_map(|line| Some((after_mark(self.text.get(line.clone())?, mark)?, Place::new(self, line))))
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::of(&self.text))
    }

    fn chars_before(&self, offset: usize) -> usize {
        let in_block = self.text.as_bytes().get(offset - offset % BLOCK_BYTES..offset).unwrap_or_default();
        self.index().chars_before.get(offset / BLOCK_BYTES).unwrap_or(&0) + count_chars(in_block)
    }

    /// The number, from 1, and the bytes of the line that holds this offset.
    fn line_at(&self, offset: usize) -> (usize, Range<usize>) {
        let starts = &self.index().line_starts;
        let number = starts.partition_point(|start| *start <= offset).max(1);
        let end = starts.get(number).copied().unwrap_or(self.text.len()).saturating_sub(1);
        (number, starts.get(number - 1).copied().unwrap_or_default()..end)
    }
}

/// Some bytes of one line of a file.
#[derive(Clone, Debug, derive_more::Display)]
#[display("{}:{line}:{column}", self.file())]
pub struct Place {
    pub source: Arc<Source>,
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    line_bytes: Range<usize>,
    span: Range<usize>,
    pub may_be_secret: bool,
}

impl Place {
    /// A place in an object that is known not to be a Secret.
    pub(super) fn new(source: &Arc<Source>, span: Range<usize>) -> Self {
        let (line, line_bytes) = source.line_at(span.start);
        let clamp = |offset: usize| source.text.floor_char_boundary(offset.clamp(line_bytes.start, line_bytes.end));
        let span = clamp(span.start)..clamp(span.end.max(span.start));
        let column = source.chars_before(span.start) - source.chars_before(line_bytes.start) + 1;
        // A whole list can stand on one line of JSON.
        let secrets = &source.index().secrets;
        let may_be_secret =
            secrets.get(secrets.partition_point(|at| *at < line_bytes.start)).is_some_and(|at| *at < line_bytes.end);
        Self { source: source.clone(), line, column, line_bytes, span, may_be_secret }
    }

    /// A place that could be in any of the file's objects.
    pub(super) fn outside_objects(source: &Arc<Source>, span: Range<usize>) -> Self {
        Self { may_be_secret: source.index().may_hold_secret, ..Self::new(source, span) }
    }

    pub(super) fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// As `file:line`, with no leading `./`.
    pub fn file_and_line(&self) -> String {
        format!("{}:{}", self.source.file.bare_shown(), self.line)
    }

    pub fn file(&self) -> String {
        self.source.file.shown.display().to_string()
    }

    /// The same for all places on one line.
    pub fn line_id(&self) -> (PathBuf, usize) {
        (self.source.file.key.clone(), self.line)
    }

    /// What follows `mark` in a comment on its line, or on the line above.
    pub fn comments(&self, mark: &str) -> impl Iterator<Item = &str> {
        let text = &self.source.text;
        let (before, own) = (text.get(..self.line_bytes.start), text.get(self.line_bytes.clone()));
        let above = before.and_then(|before| before.lines().next_back()).filter(|it| is_comment(it));
        own.into_iter().chain(above).filter_map(move |line| after_mark(line, mark))
    }

    /// Whether it stands within a `${...}`, as a variable's default does.
    pub fn is_in_variable(&self) -> bool {
        let before = self.source.text.get(self.line_bytes.start..self.span.start).unwrap_or_default();
        before.rsplit_once("${").is_some_and(|(_, inside)| !inside.contains('}'))
    }

    /// One past the last character that is meant.
    pub fn end_column(&self) -> usize {
        self.column + self.source.text.get(self.span.clone()).unwrap_or_default().chars().count().max(1)
    }

    /// `None` if it could show a Secret's data in a CI log.
    pub fn excerpt(&self) -> Option<Excerpt<'_>> {
        let (text, line) = (&self.source.text, self.line_bytes.clone());
        let is_whole_line = line.len() <= MAX_EXCERPT_BYTES;
        let around = |offset: usize| text.floor_char_boundary(offset.clamp(line.start, line.end));
        let part = around(self.span.start.saturating_sub(CONTEXT_BYTES))..around(self.span.start + CONTEXT_BYTES);
        let shown = if is_whole_line { line.clone() } else { part };
        let span = self.span.start - shown.start..self.span.end.min(shown.end) - shown.start;
        Some(Excerpt { text: text.get(shown).filter(|_| !self.may_be_secret)?, span, is_whole_line })
    }
}

pub struct Excerpt<'a> {
    pub text: &'a str,
    /// The bytes of it that are meant.
    pub span: Range<usize>,
    pub is_whole_line: bool,
}
