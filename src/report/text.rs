//! Findings for people, each with the line that it is about.

use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::Report;
use crate::finding::Severity;
use crate::judge::Entry;
use crate::source::{Place, Unreadable};
use crate::text::{brief, is_unsafe_to_print, one_line};

pub fn write(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    write_entries(report, out)?;
    super::audit::text::write(report, out)?;
    writeln!(out, "{}", report.summary())
}

pub fn write_entries(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    report.folded().try_for_each(|(entry, times)| match times {
        1 => writeln!(out, "{}\n", render_entry(entry, report.whereabouts(entry))),
        _ => {
            let first = entry.place.as_ref().map(|place| format!(", first at {}", one_line(&place.to_string())));
            let title = format!("{} ({times} times{})", entry.finding, first.unwrap_or_default());
            writeln!(out, "{}\n", render(Group::with_title(Level::NOTE.primary_title(title)), None, None))
        }
    })
}

pub fn write_unreadable(unreadable: &Unreadable, out: &mut dyn Write) -> io::Result<()> {
    let group = Group::with_title(Level::ERROR.primary_title(one_line(&unreadable.message)));
    writeln!(out, "{}\n", render(group, unreadable.place.as_ref(), None))
}

fn render_entry(Entry { finding, object, place, .. }: &Entry, whereabouts: Option<String>) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let title = Group::with_title(level.primary_title(finding.to_string()));
    let text = render(title, place.as_ref(), object.as_deref().map(super::label));
    whereabouts.map_or(text.clone(), |whereabouts| format!("{text}\n  = {whereabouts}"))
}

fn render<'a>(group: Group<'a>, place: Option<&'a Place>, label: Option<String>) -> String {
    let origin = |place: &Place| Origin::path(brief(&place.file())).line(place.line).char_column(place.column);
    let group = match place.map(|place| (place, place.excerpt())) {
        Some((place, Some(excerpt))) => {
            let annotation = AnnotationKind::Primary.span(excerpt.span).label(label);
            // The renderer makes ASCII's control characters visible. This keeps the length in bytes.
            let visible = |c: char| match c.len_utf8() {
                2 if is_unsafe_to_print(c) => '¿',
                3 if is_unsafe_to_print(c) => char::REPLACEMENT_CHARACTER,
                _ => c,
            };
            let line = String::from_iter(excerpt.text.chars().map(visible));
            let snippet = Snippet::source(line).line_start(place.line).annotation(annotation);
            if excerpt.is_whole_line {
                group.element(snippet.path(brief(&place.file())))
            } else {
                // The renderer would count the column from the start of the excerpt.
                group.element(origin(place)).element(snippet)
            }
        }
        Some((place, None)) => group.element(origin(place)),
        None => group.elements(label.map(Origin::path)),
    };
    // The writer strips the colours when it is no terminal.
    Renderer::styled().render(&[group])
}
