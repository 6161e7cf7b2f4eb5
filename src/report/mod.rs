//! Renderings of what a check found.

mod audit;
mod github;
mod json;
mod junit;
pub mod markdown;
pub mod objects;
pub mod plan;
pub mod renovate;
pub mod route;
mod sarif;
pub mod systems;
pub mod text;

use std::collections::HashMap;
use std::io::{self, Write};
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::{Value, json};

use crate::build::Environment;
use crate::finding::{Code, Finding, Severity};
use crate::judge::{ChangedVersion, Engine, Entry, Outcome};
use crate::object::Object;
use crate::plan::charts::OtherChart;
use crate::plan::review::Review;
use crate::plan::status::UpgradeStatus;
use crate::records::overrides::Override;
use crate::source::{Document, File, Loaded, Unreadable};
use crate::text::{brief, count, some_of};

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Format {
    /// For people, with source lines
    #[default]
    Text,
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// JUnit XML, with one test case for each judged object
    Junit,
    /// Annotations for GitHub Actions
    Github,
    /// A page for a job's summary, a comment or a ticket
    Markdown,
}

pub struct Report<'a> {
    pub entries: Vec<Entry>,
    /// Objects read.
    pub checked: usize,
    /// Those that some rule is about.
    pub judged: Vec<Arc<Document>>,
    /// Files and documents that are not Kubernetes objects.
    pub passed_over: usize,
    /// Stands in where a format needs a file and a finding has none.
    pub first_file: Option<File>,
    pub environments: Vec<&'a Environment>,
    /// For a check: how many versions were compared with an old one, and those that changed.
    pub changes: Option<(usize, Vec<ChangedVersion>)>,
    /// For an audit.
    pub statuses: Option<Vec<UpgradeStatus>>,
    pub other_charts: Vec<OtherChart>,
    pub overrides: Vec<Override>,
    /// For a check's page of Markdown.
    pub review: Review,
}

impl Report<'_> {
    /// The findings come in the order of the objects that were loaded, after the remarks that have a place.
    pub fn new(engine: &Engine, loaded: &Loaded, outcome: Outcome) -> Self {
        let overrides = loaded.overrides();
        let remarks = loaded.remarks.iter().cloned();
        let remarks =
            remarks.filter_map(|(it, place)| Some(Entry::new(engine.apply_policy(it, None, Some(&overrides))?, place)));
        let mut entries = Vec::from_iter(remarks.chain(outcome.entries.into_values()));
        let order: HashMap<_, _> = loaded.objects.iter().map(|it| it.id).zip(1..).collect();
        entries.sort_by_key(|entry| match (&entry.object, &entry.place) {
            (None, Some(_)) => 0,
            _ => entry.document.and_then(|id| order.get(&id)).copied().unwrap_or(usize::MAX),
        });
        let mut judged = Vec::from_iter(outcome.judged.into_values());
        judged.sort_by_key(|it| order.get(&it.written_id).copied().unwrap_or(usize::MAX));
        Self {
            entries,
            checked: loaded.objects.len() + judged.iter().filter(|it| !order.contains_key(&it.written_id)).count(),
            judged,
            passed_over: loaded.passed_over,
            first_file: loaded.objects.first().map(|first| first.file().clone()),
            environments: Vec::new(),
            changes: Some((outcome.compared.len(), outcome.changes.into_values().collect())),
            statuses: None,
            other_charts: Vec::new(),
            overrides: Vec::new(),
            review: Review::default(),
        }
    }

    /// These are errors whatever a policy says, so that no format takes a part of the answer for a pass.
    pub fn add_unreadable(&mut self, faults: &[Unreadable]) {
        for Unreadable { message, place } in faults {
            let finding = Finding::new(Severity::Error, Code::InputUnreadable, message.clone());
            self.entries.push(Entry::new(finding, place.clone()));
        }
    }

    /// An error that was let through stays a warning, or there would be no way through.
    pub fn promote_warnings(&mut self) {
        let of_changes = self.changes.iter_mut().flat_map(|(_, changes)| changes).flat_map(|it| &mut it.findings);
        for finding in self.entries.iter_mut().map(|entry| &mut entry.finding).chain(of_changes) {
            if finding.severity == Severity::Warning && finding.waiver.is_none() {
                finding.severity = Severity::Error;
            }
        }
    }

    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Text => text::write(self, out),
            Format::Json => json::write(self, out),
            Format::Sarif => sarif::write(self, out),
            Format::Junit => junit::write(self, out).map_err(io::Error::other),
            Format::Github => github::write(self, out),
            Format::Markdown => markdown::write(self, out),
        }
    }

    /// On standard error, for a command that prints something else. False if one is an error.
    pub fn show_findings(&self) -> io::Result<bool> {
        text::write_entries(self, &mut anstream::stderr()).map(|()| self.is_allowed())
    }

    /// For people to read: a note that is repeated stands once, with how often it came.
    fn folded(&self) -> impl Iterator<Item = (&Entry, usize)> {
        let mut distinct = IndexMap::new();
        for (index, entry) in self.entries.iter().enumerate() {
            let key = if entry.finding.severity == Severity::Note { Ok(entry.finding.to_string()) } else { Err(index) };
            distinct.entry(key).or_insert((entry, 0)).1 += 1;
        }
        distinct.into_values()
    }

    /// The environments of an entry, where there are several to tell apart.
    fn whereabouts(&self, entry: &Entry) -> Option<String> {
        let is_news = self.environments.iter().filter_map(|it| it.shown_name()).nth(1).is_some()
            && entry.environments.iter().any(|name| name != ".");
        is_news.then(|| format!("in {}", some_of(entry.environments.iter().map(|name| brief(name)), ", ")))
    }

    fn summary(&self) -> String {
        format!("{}: {}", self.verdict(), self.tally())
    }

    fn verdict(&self) -> &'static str {
        if self.entries.iter().any(|entry| entry.finding.code == Code::InputUnreadable) {
            "incomplete"
        } else if self.is_allowed() {
            "allowed"
        } else {
            "denied"
        }
    }

    /// How much was looked at, and how much was found.
    fn tally(&self) -> String {
        let tally = [Severity::Error, Severity::Warning, Severity::Note].map(|it| count(self.count(it), it.as_ref()));
        let mut seen = format!("{} read, {} judged by a guard", count(self.checked, "object"), self.judged.len());
        if let Some((pins, _)) = self.changes.as_ref().filter(|(pins, _)| *pins > 0 || self.judged.is_empty()) {
            seen += &format!(", {} compared", count(pins, "version"));
        }
        let changed = self.changes.as_ref().map_or(0, |(_, changes)| changes.len());
        if changed + self.untraced() > 0 {
            seen += &format!(", {changed} changed, {} not followed", self.untraced());
        }
        if self.passed_over > 0 {
            seen += &format!(", {} passed over", count(self.passed_over, "other document"));
        }
        format!("{seen}; {}", tally.join(", "))
    }

    /// How many versions seem to change where they cannot be followed.
    fn untraced(&self) -> usize {
        self.entries.iter().filter(|entry| entry.finding.code == Code::VersionUntraced).count()
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.entries.iter().filter(|entry| entry.finding.severity == severity).count()
    }

    pub fn is_allowed(&self) -> bool {
        self.count(Severity::Error) == 0
    }
}

/// The finding on one line, after the object that it is about.
fn line(entry: &Entry) -> String {
    entry.object.as_deref().map(label).into_iter().chain([entry.finding.to_string()]).join(": ")
}

/// `Kind name in namespace`
pub fn label(object: &Object) -> String {
    object.namespace().map_or_else(|| object.to_string(), |namespace| format!("{object} in {}", brief(namespace)))
}

/// The width of each column of a table, in characters.
fn widths(rows: &[impl AsRef<[String]>]) -> Vec<usize> {
    let cells = |column: usize| rows.iter().filter_map(move |row| row.as_ref().get(column));
    (0..).map_while(|column| cells(column).map(|cell| cell.chars().count()).max()).collect()
}

/// A table's lines, with its columns in line.
fn aligned(rows: &[Vec<String>]) -> Vec<String> {
    let widths = widths(rows);
    let line = |row: &Vec<String>| row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}")).join("  ");
    rows.iter().map(|row| line(row).trim_end().to_owned()).collect()
}

/// How JSON output names an object.
fn reference(object: Option<&Object>) -> Value {
    json!({
        "apiVersion": object.map(Object::api_version),
        "kind": object.map(Object::kind),
        "namespace": object.and_then(Object::namespace),
        "name": object.and_then(Object::name),
    })
}
