//! Renderings of what a check found.

mod github;
mod headroom;
mod json;
mod junit;
pub mod objects;
mod outlook;
pub mod plan;
pub mod renovate;
pub mod route;
mod sarif;
pub mod systems;
pub mod text;

use std::collections::HashMap;
use std::io::Write;
use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::{Value, json};

use crate::finding::{Code, Finding, Severity};
use crate::judge::{Coverage, Engine, Verdict};
use crate::object::Object;
use crate::offline::audit::Audit;
use crate::offline::headroom::Headroom;
use crate::offline::pins::{Outcome, PlacedFinding};
use crate::offline::stock::outlook::UpgradeStatus;
use crate::source::{File, Loaded, Locator, Place, Unreadable};
use crate::text::{brief, count};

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
}

pub struct Report<'a> {
    pub entries: Vec<Entry<'a>>,
    /// Objects read.
    pub checked: usize,
    /// Those that some rule is about, and their files.
    pub judged: Vec<(&'a Object, Option<&'a File>)>,
    /// Files and documents that are not Kubernetes objects.
    pub passed_over: usize,
    /// How many versions were compared with an old one. Only for a check.
    pub compared: Option<usize>,
    /// Stands in where a format needs a file and a finding has none.
    pub first_file: Option<&'a File>,
    /// Only for an audit.
    pub headrooms: Option<&'a [Headroom]>,
    pub outlooks: Option<&'a [UpgradeStatus]>,
}

/// A finding and where it points.
pub struct Entry<'a> {
    pub finding: Finding,
    pub object: Option<&'a Object>,
    pub place: Option<Place>,
    /// It is about a version in a file that holds no object.
    pub is_in_plain_file: bool,
}

impl<'a> Report<'a> {
    /// Takes one verdict for each manifest. `remarks` are about no one object.
    pub fn new(engine: &Engine, loaded: &'a Loaded, verdicts: Vec<Verdict>, remarks: Vec<Finding>) -> Self {
        let guarded =
            loaded.manifests.iter().zip(&verdicts).filter(|(_, verdict)| verdict.coverage == Coverage::Judged);
        let judged = guarded.map(|(manifest, _)| (&*manifest.object, Some(&manifest.source.file))).collect();
        let overrides = loaded.overrides();
        let remark = |finding, place| Some(Entry::new(engine.settle(finding, None, Some(&overrides))?, None, place));
        let mut entries: Vec<_> =
            loaded.remarks.iter().cloned().filter_map(|(it, place)| remark(it, Some(place))).collect();
        let mut locator = Locator::default();
        for (manifest, verdict) in loaded.manifests.iter().zip(verdicts) {
            for finding in verdict.findings {
                let place = locator.locate(manifest, finding.field.as_ref());
                entries.push(Entry::new(finding, Some(&manifest.object), place));
            }
        }
        entries.extend(remarks.into_iter().filter_map(|finding| remark(finding, None)));
        Self {
            entries,
            checked: loaded.manifests.len(),
            judged,
            passed_over: loaded.passed_over,
            compared: None,
            first_file: loaded.manifests.first().or(loaded.others.first()).map(|first| &first.source.file),
            headrooms: None,
            outlooks: None,
        }
    }

    /// Adds what was found about versions, each among the findings on its object.
    pub fn with_pins(mut self, pins: &'a Outcome, loaded: &Loaded) -> Self {
        self.entries.extend(pins.findings.iter().map(|PlacedFinding { finding, manifest, place }| Entry {
            is_in_plain_file: !manifest.is_object,
            ..Entry::new(finding.clone(), manifest.is_object.then_some(&manifest.object), place.clone())
        }));
        let objects = loaded.manifests.iter().map(|manifest| Arc::as_ptr(&manifest.object));
        let order: HashMap<_, _> = objects.zip(1..).collect();
        self.entries.sort_by_key(|entry| match entry.object {
            None if entry.place.is_some() => 0,
            object => object.and_then(|it| order.get(&std::ptr::from_ref(it))).copied().unwrap_or(usize::MAX),
        });
        Self { compared: Some(pins.compared), ..self }
    }

    pub fn of_audit(audit: &'a Audit) -> Self {
        let entries = audit.verdicts.iter().flat_map(|(object, verdict)| {
            verdict.findings.iter().map(|finding| Entry::new(finding.clone(), Some(object), None))
        });
        let misfits = audit.misfits.iter().map(|it| Entry::new(it.finding.clone(), Some(&it.manifest.object), None));
        Self {
            entries: entries.chain(misfits).collect(),
            checked: audit.read,
            judged: audit.verdicts.iter().map(|(object, _)| (&**object, None)).collect(),
            passed_over: 0,
            compared: None,
            first_file: None,
            headrooms: Some(&audit.headrooms),
            outlooks: Some(&audit.outlooks),
        }
    }

    /// These are errors whatever a policy says, so that no format takes a part of the answer for a pass.
    pub fn add_unreadable(&mut self, faults: &[Unreadable]) {
        for Unreadable { message, place } in faults {
            let finding = Finding::new(Severity::Error, Code::InputUnreadable, None, message.clone());
            self.entries.push(Entry::new(finding, None, place.clone()));
        }
    }

    fn is_complete(&self) -> bool {
        self.entries.iter().all(|entry| entry.finding.code != Code::InputUnreadable)
    }

    /// An error that was let through stays a warning, or there would be no way through.
    pub fn promote_warnings(&mut self) {
        for Entry { finding, .. } in &mut self.entries {
            if finding.severity == Severity::Warning && finding.waiver.is_none() {
                finding.severity = Severity::Error;
            }
        }
    }

    pub fn write(&self, format: Format, out: &mut dyn Write) -> anyhow::Result<()> {
        match format {
            Format::Text => text::write(self, out)?,
            Format::Json => json::write(self, out)?,
            Format::Sarif => sarif::write(self, out)?,
            Format::Junit => junit::write(self, out)?,
            Format::Github => github::write(self, out)?,
        }
        Ok(())
    }

    /// For people to read: a note that is repeated stands once, with how often it came.
    fn folded(&self) -> impl Iterator<Item = (&Entry<'a>, usize)> {
        let mut distinct = IndexMap::new();
        for (index, entry) in self.entries.iter().enumerate() {
            let key = if entry.finding.severity == Severity::Note { Ok(entry.finding.to_string()) } else { Err(index) };
            distinct.entry(key).or_insert((entry, 0)).1 += 1;
        }
        distinct.into_values()
    }

    fn summary(&self) -> String {
        let tally = [Severity::Error, Severity::Warning, Severity::Note]
            .map(|severity| count(self.count(severity) as u64, severity.as_str()));
        let passed_over = match self.passed_over {
            0 => String::new(),
            documents => format!(", {} passed over", count(documents as u64, "other document")),
        };
        let compared = self
            .compared
            .filter(|pins| *pins > 0 || self.judged.is_empty())
            .map(|pins| format!(", {} compared", count(pins as u64, "version")))
            .unwrap_or_default();
        let verdict = match (self.is_complete(), self.is_allowed()) {
            (false, _) => "incomplete",
            (true, true) => "allowed",
            (true, false) => "denied",
        };
        format!(
            "{verdict}: {} read, {} judged by a guard{compared}{passed_over}; {}",
            count(self.checked as u64, "object"),
            self.judged.len(),
            tally.join(", "),
        )
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.entries.iter().filter(|entry| entry.finding.severity == severity).count()
    }

    pub fn is_allowed(&self) -> bool {
        self.count(Severity::Error) == 0
    }
}

impl<'a> Entry<'a> {
    pub fn new(finding: Finding, object: Option<&'a Object>, place: Option<Place>) -> Self {
        Self { finding, object, place, is_in_plain_file: false }
    }

    /// The finding on one line, after the object that it is about.
    fn line(&self) -> String {
        self.object.map_or_else(|| self.finding.to_string(), |object| format!("{}: {}", label(object), self.finding))
    }
}

/// `Kind name in namespace`
pub fn label(object: &Object) -> String {
    object.namespace().map_or_else(|| object.to_string(), |namespace| format!("{object} in {}", brief(namespace)))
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
