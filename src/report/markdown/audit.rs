//! An audit, as a plan that can be handed over.

use std::collections::HashSet;

use itertools::Itertools;

use super::findings::{self, Topic};
use super::page::{Markup, Page, code, joined, text};
use crate::plan::status::UpgradeStatus;
use crate::report::Report;
use crate::report::audit::{
    OVERRIDES, about_the_data, behind, charts_without_rule, fleet, heading, holder, holder_of, name_of, sections,
    sentence, setter_of, written_in,
};

/// More would not fit beside each other.
const FLEET_COLUMNS: usize = 8;

pub fn page(report: &Report<'_>) -> Page {
    let (mut page, sections) = (Page::default(), sections(report));
    page.heading(2, &text(&format!("skewgate audit: {}", report.verdict())));
    page.paragraph(&text(&format!("{}. {}", report.tally(), about_the_data())));
    findings::add(&mut page, report, &[Topic::Errors]);

    let columns = fleet::columns(&sections);
    if !columns.is_empty() {
        page.heading(3, &text("All environments"));
        for rows in columns.chunks(FLEET_COLUMNS).map(fleet::rows) {
            let rows = rows.iter().map(|row| row.iter().map(|cell| text(cell)).collect_vec()).collect_vec();
            rows.split_first().into_iter().for_each(|(titles, rows)| page.table(titles, rows));
        }
        fleet::groups(&columns).chain([fleet::LEGEND.to_owned()]).for_each(|line| page.paragraph(&text(&line)));
    }
    let objects = report.upgrades().map(|status| vec![text(&sentence(status))]).collect_vec();
    page.section("Clusters and databases", &["How far each can go"], &objects);

    let mut explained = HashSet::new();
    for section in &sections {
        let title = heading(section.environment).into_iter().next().unwrap_or_default();
        let rows = section.statuses.iter().map(|status| row(status, &mut explained)).collect_vec();
        page.section(&title, &["System", "Version", "Behind", "Support", "Write next", "In", "What holds it"], &rows);
    }
    let overrides = report.overrides.iter().map(|it| vec![code(&it.entry), text(&holder_of(it)), text(&setter_of(it))]);
    page.section(OVERRIDES, &["Override", "On", "Set by"], &overrides.collect_vec());
    charts_without_rule(report).into_iter().for_each(|line| page.paragraph(&text(&line)));
    findings::add(&mut page, report, &[Topic::LetThrough, Topic::Warnings, Topic::NotJudged, Topic::Notes]);
    page
}

/// Why a step is held is told the first time.
fn row(status: &UpgradeStatus, explained: &mut HashSet<(String, Option<String>, String)>) -> Vec<Markup> {
    let holds = status.holds.iter().map(|hold| {
        let holder = holder(status, hold);
        let is_first = explained.insert((name_of(status), status.next.clone(), holder.clone()));
        text(&if is_first { format!("{holder}: {}", hold.message) } else { holder })
    });
    let write = match &status.write {
        Some(Ok(exact)) => code(exact),
        Some(Err(cause)) => text(&format!("series {}, but {cause}", status.next.as_deref().unwrap_or_default())),
        None => Markup::default(),
    };
    let support = text(&status.support.to_string());
    vec![
        text(&name_of(status)),
        code(&status.version),
        text(&behind(status)),
        if status.support.has_ended { support.bold() } else { support },
        write,
        code(&written_in(status)),
        joined(holds, "<br>"),
    ]
}
