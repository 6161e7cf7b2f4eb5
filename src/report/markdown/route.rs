//! A route, as a table of steps.

use std::io::{self, Write};

use super::page::{Markup, Page, code, joined, text};
use crate::plan::edit::Edit;
use crate::plan::itinerary::RouteStep;
use crate::report::route::Route;

pub fn write(route: &Route<'_>, out: &mut dyn Write) -> io::Result<()> {
    let mut page = Page::default();
    page.heading(2, &text(&format!("{}: {}", route.title, route.summary())));
    let row = |(number, step): (usize, &RouteStep)| {
        let warnings = step.caveats.iter().map(|caveat| format!("warning: {caveat}"));
        let edits = step.edits.iter().map(edit).chain(step.release.as_deref().map(code));
        let why = step.reason.iter().cloned().chain(warnings).map(|line| text(&line));
        vec![text(&number.to_string()), text(&route.name_of(step)), joined(edits, "<br>"), joined(why, "<br>")]
    };
    let rows = Vec::from_iter((1..).zip(route.stops.iter().flatten()).map(row));
    if !rows.is_empty() {
        page.table(&["Step", "Upgrade", "Write", "Why"].map(text), &rows);
    }
    route.closing().iter().for_each(|line| page.paragraph(&text(line)));
    out.write_all(page.finish().as_bytes())
}

fn edit(edit: &Edit) -> Markup {
    let what = edit.new.as_ref().map_or_else(|cause| text(&format!("no exact version, as {cause},")), |new| code(new));
    joined([what, text("in"), code(&edit.written_in)], " ")
}
