//! The findings on a page, sorted by what a reader has to do about them.

use super::page::{Markup, Page, code, codes, joined, text};
use crate::finding::{Code, Finding, Severity, Waiver};
use crate::judge::Entry;
use crate::report::{Report, label};

#[derive(Clone, Copy, PartialEq)]
pub enum Topic {
    Errors,
    LetThrough,
    NotJudged,
    Warnings,
    Notes,
}

fn topic_of(finding: &Finding) -> Topic {
    match (finding.severity, finding.code, finding.waiver) {
        (Severity::Error, ..) => Topic::Errors,
        (_, Code::PolicyLoosened, _) | (.., Some(Waiver::Override | Waiver::Exception)) => Topic::LetThrough,
        (_, Code::VersionUntraced | Code::VersionUnreadable | Code::BuildFailed | Code::NotChecked, _) => {
            Topic::NotJudged
        }
        (Severity::Warning, ..) => Topic::Warnings,
        (Severity::Note, ..) => Topic::Notes,
    }
}

pub fn add(page: &mut Page, report: &Report<'_>, topics: &[Topic]) {
    for topic in topics {
        let title = match topic {
            Topic::Errors => "Errors",
            Topic::LetThrough => "Overrides, exceptions and a loosened policy",
            Topic::NotJudged => "What could not be followed or judged",
            Topic::Warnings => "Warnings",
            Topic::Notes => "Notes",
        };
        let own = report.folded().filter(|(entry, _)| topic_of(&entry.finding) == *topic);
        page.section(title, &["Where", "Environments", "Finding"], &Vec::from_iter(own.map(row)));
    }
}

fn row((entry, times): (&Entry, usize)) -> Vec<Markup> {
    let written_in = entry.place.as_ref().map(|it| it.file_and_line()).or(entry.object.as_deref().map(label));
    let repeats = if times > 1 { format!("({times} times)") } else { String::new() };
    let finding = [code(entry.finding.code.as_str()), text(&entry.finding.text()), text(&repeats)];
    vec![code(&written_in.unwrap_or_default()), codes(&entry.environments), joined(finding, " ")]
}
