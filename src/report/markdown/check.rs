//! A pull request, for its reviewer.

use std::cmp::Reverse;

use itertools::Itertools;

use super::findings::{self, Topic};
use super::page::{Markup, Page, code, codes, joined, text};
use crate::judge::ChangedVersion;
use crate::plan::rollouts::Rollout;
use crate::plan::status::UpgradeStatus;
use crate::report::audit::holder;
use crate::report::{Report, label};
use crate::source::Place;

pub fn page(report: &Report<'_>) -> Page {
    let mut page = Page::default();
    page.heading(2, &text(&format!("skewgate: {}", report.verdict())));
    page.paragraph(&text(&format!("{}.", report.tally())));

    let statuses = report.review.statuses.iter().into_group_map_by(|it| it.place.as_ref().map(Place::line_id));
    let row = |change: &ChangedVersion| {
        let on_its_line = change.place.as_ref().and_then(|place| statuses.get(&Some(place.line_id())));
        let is_own =
            |it: &&&UpgradeStatus| it.environments.is_empty() || !it.environments.is_disjoint(&change.environments);
        change_row(change, &on_its_line.into_iter().flatten().filter(is_own).copied().collect_vec())
    };
    let changes = report.changes.iter().flat_map(|(_, changes)| changes);
    let changes = changes.sorted_by_key(|it| Reverse(it.findings.iter().map(|finding| finding.severity).max()));
    let titles = ["System", "From", "To", "Environments", "Written in", "Verdict", "Next step"];
    page.section("Versions that move", &titles, &changes.map(row).collect_vec());
    findings::add(&mut page, report, &[Topic::Errors, Topic::LetThrough]);

    let rollout = |it: &Rollout| vec![code(&label(&it.deployment)), codes(&it.environments), code(&it.file)];
    let rollouts = report.review.rollouts.iter().map(rollout).collect_vec();
    page.section("Deployments that will roll", &["Deployment", "Environments", "Written in"], &rollouts);
    let unseen = "Those that a chart renders, or that only a generated Secret rolls, show with --render.";
    let lead = if rollouts.is_empty() { "No Deployment that is written out will roll. " } else { "" };
    if report.review.has_past {
        page.paragraph(&text(&format!("{lead}{unseen}")));
    }
    findings::add(&mut page, report, &[Topic::Warnings, Topic::NotJudged, Topic::Notes]);
    page
}

fn change_row(change: &ChangedVersion, statuses: &[&UpgradeStatus]) -> Vec<Markup> {
    let is_refused = change.findings.iter().find(|finding| finding.would_deny());
    let next = match is_refused {
        Some(finding) => text(&finding.message),
        None => joined(statuses.iter().map(|it| next_step(it)).unique_by(Markup::to_string), "; "),
    };
    vec![
        text(&change.system),
        code(change.from.as_deref().unwrap_or_default()),
        code(&change.to),
        codes(&change.environments),
        code(&change.place.as_ref().map(Place::file_and_line).unwrap_or_default()),
        if change.verdict() == "allowed" { text("allowed") } else { text(change.verdict()).bold() },
        next,
    ]
}

fn next_step(status: &UpgradeStatus) -> Markup {
    let step = match (&status.write, &status.next) {
        (Some(Ok(exact)), _) => code(exact),
        (_, Some(series)) => text(&format!("series {series}")),
        _ if status.holds.is_empty() => text("none is known"),
        _ => Markup::default(),
    };
    // With no next series, a hold is about the one after the patch.
    let is_patch = status.next.is_none() && status.write.is_some();
    let holders = status.holds.iter().filter(|_| !is_patch).map(|hold| holder(status, hold)).unique();
    joined([step].into_iter().chain(holders.map(|holder| text(&holder))), ", ")
}
