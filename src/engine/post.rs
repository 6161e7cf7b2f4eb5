//! One guard's watch on one resource, and what is done with its findings: in this order, severity
//! settings, ratchet, exceptions, overrides and mode.

use std::sync::Arc;

use super::{exceptions, overrides, ratchet, scope};
use crate::guards::version_change::step_token;
use crate::guards::{Guard, Watch};
use crate::model::policy::{Exception, GuardSettings, Mode, Parsed};
use crate::model::{Change, Code, Facts, Failure, FieldPath, Finding, Findings, Query, Severity, Stop, Waiver};

pub struct Post {
    pub guard: Arc<dyn Guard>,
    pub watch: Watch,
    pub settings: Arc<GuardSettings>,
}

impl Post {
    pub(super) fn covers(&self, change: &Change<'_>) -> bool {
        change.object.is_a(&self.watch.resource.kind)
            && !(self.watch.is_ownerless_only && change.object.has_owner())
            && scope::includes(&self.settings.scope, change)
    }

    pub(super) fn unknown_api_version(&self) -> Finding {
        let (name, known) = (self.guard.name(), self.watch.api_versions.join(" and "));
        Finding::not_checked("apiVersion", format!("the {name} guard knows only {known}, so this was not checked"))
            .raised_by(name)
    }

    pub(super) fn judge(
        &self,
        change: &Change<'_>,
        facts: &Facts,
        exceptions: &[(String, Exception)],
    ) -> Result<Vec<Finding>, Box<Query>> {
        if !self.guard.concerns(change, &self.watch) {
            return Ok(Vec::new());
        }
        let mut found = self.run(change, facts)?;
        if found.list.iter().any(Finding::is_error) {
            if let Some(baseline) = change.baseline() {
                ratchet::apply(&mut found.list, &self.run(&baseline, facts)?.list);
            }
            exceptions::apply(&mut found.list, exceptions, change.object);
            if self.settings.forbid_overrides != Some(true) {
                overrides::apply(&mut found, change.object);
            }
        }
        apply_mode(&mut found.list, self.settings.mode);
        Ok(found.list.into_iter().map(|finding| finding.raised_by(self.guard.name())).collect())
    }

    fn run(&self, change: &Change<'_>, facts: &Facts) -> Result<Findings, Box<Query>> {
        let mut found = Findings::default();
        match self.guard.validate(change, facts, &mut found) {
            Ok(()) => {}
            Err(Stop::Needs(query)) => return Err(query),
            Err(Stop::Unknown(finding)) => found.push(Finding { field: self.altered_field(change), ..*finding }),
            Err(Stop::Failed(failure)) => found.push(self.lookup_failed(change, &failure)),
        }
        // What the guard itself has excused is a legitimate write, whatever a policy thinks of the code.
        for finding in found.list.iter_mut().filter(|finding| finding.waiver.is_none()) {
            finding.severity = self.settings.severities.get(&Parsed(finding.code)).copied().unwrap_or(finding.severity);
        }
        Ok(found)
    }

    fn altered_field(&self, change: &Change<'_>) -> Option<FieldPath> {
        self.watch.fields().find(|path| change.alters(path)).or(self.watch.fields().next()).map(Into::into)
    }

    /// A version change that could not be checked is refused. Any other write passes.
    fn lookup_failed(&self, change: &Change<'_>, failure: &Failure) -> Finding {
        let is_moved = |path: &&String| change.old.is_some() && change.object.at(path).exists() && change.alters(path);
        match self.watch.version_fields.iter().find(is_moved) {
            Some(path) => {
                Finding::error(Code::LookupFailed, path.as_str(), format!("the change cannot be checked: {failure}"))
                    .with_token(step_token(change.old_at(path), change.object.at(path)))
                    .about(path)
            }
            None => Finding::new(
                Severity::Warning,
                Code::LookupFailed,
                self.altered_field(change),
                format!("the write was not checked: {failure}"),
            ),
        }
    }
}

pub(super) fn apply_mode(findings: &mut [Finding], mode: Mode) {
    for finding in findings {
        match mode {
            Mode::Enforce | Mode::Off => {}
            Mode::Warn => finding.waive(Waiver::Mode, "the guard is in Warn mode"),
            Mode::Audit => {
                finding.waive(Waiver::Mode, "the guard is in Audit mode");
                finding.severity = Severity::Note;
            }
        }
    }
}
