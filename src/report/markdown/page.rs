//! A page of Markdown in which users' text stays text, and which never grows past a limit.

use itertools::Itertools;

use crate::text::{count, one_line, some_of};

/// A comment on GitHub holds 65,536 characters, and a job's summary 1 MiB.
const MAX_BYTES: usize = 64_000;
/// So that one long table leaves room for those after it.
const MAX_TABLE_BYTES: usize = MAX_BYTES / 4;
const MAX_CELL_CHARS: usize = 1000;

/// Safe in a line of its own and in a cell of a table.
#[derive(Clone, Default, derive_more::Display)]
pub struct Markup(String);

#[derive(Default)]
pub struct Page {
    text: String,
    is_cut: bool,
}

fn shortened(text: &str) -> String {
    let line = one_line(text);
    line.char_indices().nth(MAX_CELL_CHARS).map_or(line.to_string(), |(end, _)| format!("{}...", line.split_at(end).0))
}

/// A code host turns some plain words into links and mentions, so those are set as code.
pub fn text(text: &str) -> Markup {
    let escape = |c: char| if "\\`*_[]<>|~&!$".contains(c) { format!("\\{c}") } else { c.to_string() };
    let word = |word: &str| {
        let may_link = word.len() > 1 && (word.contains(['@', '#']) || word.contains("://") || word.contains("www."));
        if may_link { code(word).0 } else { word.chars().map(escape).collect() }
    };
    Markup(shortened(text).trim().split(' ').map(word).join(" "))
}

pub fn code(text: &str) -> Markup {
    let text = shortened(text).replace('|', "\\|");
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let (fence, pad) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    Markup(if text.is_empty() { text } else { format!("{fence}{pad}{text}{pad}{fence}") })
}

/// The first few.
pub fn codes<'a>(texts: impl IntoIterator<Item = &'a String>) -> Markup {
    Markup(some_of(texts.into_iter().map(|text| code(text)), ", "))
}

pub fn joined(parts: impl IntoIterator<Item = Markup>, separator: &'static str) -> Markup {
    Markup(parts.into_iter().filter(|part| !part.0.is_empty()).join(separator))
}

impl Markup {
    pub fn bold(self) -> Self {
        if self.0.is_empty() { self } else { Self(format!("**{self}**")) }
    }
}

impl Page {
    fn push(&mut self, block: &str) {
        self.is_cut |= self.text.len() + block.len() > MAX_BYTES;
        if !self.is_cut {
            self.text += &format!("{block}\n\n");
        }
    }

    pub fn heading(&mut self, level: usize, title: &Markup) {
        self.push(&format!("{} {title}", "#".repeat(level)));
    }

    pub fn paragraph(&mut self, words: &Markup) {
        self.push(&words.0);
    }

    pub fn table(&mut self, titles: &[Markup], rows: &[Vec<Markup>]) {
        let line = |cells: &[Markup]| format!("| {} |", cells.iter().join(" | "));
        let (mut table, mut shown) = (format!("{}\n|{}", line(titles), "---|".repeat(titles.len())), 0);
        for row in rows.iter().map(|row| line(row)) {
            if table.len() + row.len() > MAX_TABLE_BYTES {
                break;
            }
            table += &format!("\n{row}");
            shown += 1;
        }
        self.push(&table);
        if shown < rows.len() {
            self.push(&format!("{} left out. `-o json` has no limit.", count(rows.len() - shown, "more row")));
        }
    }

    /// Nothing, if there are no rows.
    pub fn section(&mut self, title: &str, titles: &[&str], rows: &[Vec<Markup>]) {
        if !rows.is_empty() {
            self.heading(3, &text(title));
            self.table(&titles.iter().map(|title| text(title)).collect_vec(), rows);
        }
    }

    pub fn finish(self) -> String {
        let end =
            if self.is_cut { "The rest is left out, to keep this page small. `-o json` has no limit." } else { "" };
        format!("{}\n", format!("{}{end}", self.text).trim_end())
    }
}
