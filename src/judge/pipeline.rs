//! What is done with every finding, whoever raised it: in this order, severity settings, ratchet,
//! sender, exceptions, overrides and mode.

use super::{exceptions, overrides, ratchet, senders};
use crate::finding::{Finding, Findings, Severity, Waiver};
use crate::object::{Change, Object};
use crate::policy::format::{Exception, GuardSettings, Mode, Parsed};

pub struct Pipeline<'a> {
    /// `None` for findings about the input, which no guard raised.
    pub guard: Option<&'a str>,
    pub settings: &'a GuardSettings,
    /// Each with the name of its policy.
    pub exceptions: &'a [(String, Exception)],
    /// `None` for findings that arose outside a guard's or a mutator's look at a write.
    pub change: Option<&'a Change<'a>>,
}

impl Pipeline<'_> {
    /// `before` gives the findings on the old object, and is called only if there is an error.
    pub fn run<E>(
        &self,
        mut found: Findings,
        object: Option<&Object>,
        before: impl FnOnce() -> Result<Findings, E>,
    ) -> Result<Vec<Finding>, E> {
        self.set_severities(&mut found);
        if found.list.iter().any(Finding::is_error) {
            let mut before = before()?;
            self.set_severities(&mut before);
            ratchet::apply(&mut found.list, &before.list);
            let takes_overrides = self.settings.forbid_overrides != Some(true);
            if let Some(change) = self.change {
                senders::apply(&mut found, change, takes_overrides);
            }
            exceptions::apply(&mut found.list, self.exceptions, object);
            if takes_overrides {
                let is_create = self.change.is_some_and(|change| change.old.is_none());
                overrides::apply(&mut found, object, is_create, !self.settings.is_advisory);
            } else if self.settings.mode() == Mode::Enforce {
                overrides::refuse(&mut found);
            }
        }
        found.list.retain_mut(|finding| self.apply_mode(finding));
        Ok(found.list)
    }

    /// What a guard has itself excused is a legitimate write, whatever a policy thinks of the code.
    fn set_severities(&self, found: &mut Findings) {
        for finding in found.list.iter_mut().filter(|finding| finding.waiver.is_none()) {
            finding.severity = self.settings.severities.get(&Parsed(finding.code)).copied().unwrap_or(finding.severity);
        }
    }

    /// False if the finding is dropped.
    fn apply_mode(&self, finding: &mut Finding) -> bool {
        finding.guard = self.guard.map(str::to_owned);
        match (self.settings.mode(), self.guard) {
            (Mode::Enforce, _) => {}
            // Some guard may enforce all the same, and then its user has to hear of what was not read.
            (_, None) => finding.waive(Waiver::Mode, "the mode is not Enforce"),
            (Mode::Warn, Some(system)) if self.settings.is_advisory => {
                finding.waive(Waiver::Mode, &format!("to deny this, enforce the preset {system}"));
                // Nobody's pipeline turns red by an upgrade of skewgate, not even with --warnings-as-errors.
                finding.waiver.get_or_insert(Waiver::Advisory);
            }
            (Mode::Warn, _) => finding.waive(Waiver::Mode, "the guard is in Warn mode"),
            (Mode::Audit, _) => {
                finding.waive(Waiver::Mode, "the guard is in Audit mode");
                finding.severity = Severity::Note;
            }
            (Mode::Off, _) => return false,
        }
        true
    }
}
