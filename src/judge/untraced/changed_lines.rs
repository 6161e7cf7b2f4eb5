//! The lines of a file on which a version has changed.

use std::collections::HashMap;
use std::ops::Range;

use itertools::Itertools;

use crate::catalog::Catalog;
use crate::source::{Edited, Source, lines};

/// Of one file. A generated one may change every line.
const MAX_LINES: usize = 5000;

pub struct ChangedLine<'a> {
    /// From 0.
    pub index: usize,
    pub from: &'a str,
    pub to: &'a str,
    /// Those of the new version in the file.
    pub bytes: Range<usize>,
}

/// A line with a version in it.
struct Line<'a> {
    index: usize,
    hunk: usize,
    version: &'a str,
    /// Its letters and digits less the version, which a change of quotes or indentation leaves alone.
    outline: String,
    /// Where the version starts in the file.
    start: usize,
}

pub fn without_v(version: &str) -> &str {
    version.trim_start_matches('v')
}

/// A new line was an old one like it, or else the only one in its place.
pub fn of<'a>(file: &'a Edited, catalog: &Catalog) -> Vec<ChangedLine<'a>> {
    let mut old = lines_in(&file.old, catalog, file.hunks.iter().map(|[old, _]| old.clone()));
    let mut new = lines_in(&file.new, catalog, file.hunks.iter().map(|[_, new]| new.clone()));
    let sizes: HashMap<_, _> = old.iter().chain(&new).counts_by(|line| line.hunk);
    let mut changed = Vec::new();
    let mut pair_by = |are_one: &dyn Fn(&Line<'_>, &Line<'_>) -> bool| {
        for line in std::mem::take(&mut new) {
            let Some(index) = old.iter().position(|it| are_one(it, &line)) else {
                new.push(line);
                continue;
            };
            let bytes = line.start..line.start + line.version.len();
            changed.push(ChangedLine { index: line.index, from: old.remove(index).version, to: line.version, bytes });
        }
    };
    pair_by(&|a, b| a.outline == b.outline && a.hunk == b.hunk && a.version == b.version);
    pair_by(&|a, b| a.outline == b.outline && a.hunk == b.hunk);
    pair_by(&|a, b| a.outline == b.outline && a.version == b.version);
    pair_by(&|a, b| a.hunk == b.hunk && sizes.get(&a.hunk) == Some(&2));
    pair_by(&|a, b| a.outline == b.outline);
    changed.into_iter().filter(|it| without_v(it.from) != without_v(it.to)).sorted_by_key(|it| it.index).collect()
}

fn lines_in<'a>(source: &'a Source, catalog: &Catalog, hunks: impl Iterator<Item = Range<usize>>) -> Vec<Line<'a>> {
    let with_start = |end: &mut usize, line| Some((std::mem::replace(end, *end + str::len(line)), line));
    let all = source.text.split_inclusive('\n').scan(0, with_start).collect_vec();
    let line = |(hunk, index): (usize, usize)| {
        let (start, text) = all.get(index)?;
        let code = lines::code_of(text);
        let bytes = catalog.version_in(code)?;
        let rest = [code.get(..bytes.start)?, code.get(bytes.end..)?.split("@sha").next()?].concat();
        let outline = rest.chars().filter(|c| c.is_alphanumeric()).collect();
        Some(Line { index, hunk, outline, start: start + bytes.start, version: code.get(bytes)? })
    };
    let indexes = hunks.enumerate().flat_map(|(hunk, lines)| lines.map(move |index| (hunk, index)));
    indexes.filter_map(line).take(MAX_LINES).collect()
}
