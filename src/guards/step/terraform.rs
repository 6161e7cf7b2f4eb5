//! What apply does with a step. What the cloud would refuse does no harm, and people make such steps by hand and
//! commit only the last. So from the code that is a warning, and what destroys is denied. A plan knows what runs.

use crate::finding::{Code, Doubt, Finding, Token};
use crate::guards::version_change::VersionChange;
use crate::pins::{Pin, Planned};

const LOSS: &str = "apply would destroy it with its data, and create an empty one";

/// Why the step does not happen to what runs.
pub fn exemption(new: &Pin) -> Option<&'static str> {
    let is_replaced = new.planned() == Some(Planned::ReplacedForOther);
    let reasons = [
        (new.is_ignored(), "ignore_changes keeps it from being applied"),
        (is_replaced, "the plan replaces it for another reason"),
    ];
    reasons.into_iter().find_map(|(holds, reason)| holds.then_some(reason))
}

/// Adds what only Terraform knows to the findings of the system's rule, and gives each its severity.
pub fn revise(findings: &mut Vec<Finding>, change: &VersionChange, new: &Pin) {
    let (Some(provided), Some(from), to) = (new.provided(), change.start(), &change.new) else { return };
    let is_replaced = new.planned() == Some(Planned::ReplacedForVersion);
    let would_replace = provided.replaces.is_some_and(|moves| moves.includes(to.compare_numbers(from).is_gt()));
    if let Some(switch) = provided.missing_switch.as_ref().filter(|_| to.series > from.series) {
        findings.push(change.error(
            Code::VersionUnsupported,
            format!("{from} -> {to} is a major upgrade, which needs {switch} = true"),
        ));
    }
    for finding in findings.iter_mut().filter(|it| it.is_error()) {
        if is_replaced || (would_replace && new.planned().is_none()) {
            (finding.code, finding.message) = (Code::VersionReplaces, format!("{LOSS}: {}", finding.message));
            finding.doubt(new.terraform.as_ref().is_some_and(|it| it.is_protected).then_some(Doubt::Protected));
        } else if would_replace {
            finding.doubt(Some(Doubt::PlannedInPlace));
        } else {
            new.leave_to_the_cloud(finding);
        }
    }
}

/// A plan that replaces a resource for its version is right, even if no rule says so or the versions cannot be read.
pub fn unforeseen_replacement(findings: &[Finding], old: &Pin, new: &Pin) -> Option<Finding> {
    let is_replaced = new.planned() == Some(Planned::ReplacedForVersion) && new.provided().is_some() && !new.is_pool;
    if !is_replaced || new.is_apart_from(old) || findings.iter().any(|it| it.code == Code::VersionReplaces) {
        return None;
    }
    let message = format!("{LOSS}: its version cannot be changed in place");
    let token = Token::Step { old: old.written.text.clone(), new: new.written.text.clone() };
    Some(Finding { token, ..Finding::error(Code::VersionReplaces, new.written.at.field.clone(), message) })
}
