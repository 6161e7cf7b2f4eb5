//! Deployments: defaults and hash labels, with no rollout that the author did not ask for.
//!
//! A default is set once, when what it applies to first appears, and its name goes into a record.
//! Later writes only keep it or withdraw it.

mod authorship;
mod defaults;
mod field;
mod hash;
mod lifecycle;
mod patch;
mod prior;
mod stamps;
#[cfg(test)]
mod tests;

use json_patch::Patch;

use self::hash::Hashes;
use self::lifecycle::Write;
use self::prior::{Prior, spec_of};
use self::stamps::Stamps;
pub use self::stamps::{HASH_LABELS, SPEC_HASH, check_hashes, is_stamped};
use crate::facts::{Attempt, Facts};
use crate::finding::{Code, Finding, Findings};
use crate::object::{Change, Object};
use crate::policy::format::DeploymentParameters;

/// The name under which policies configure it.
pub const NAME: &str = "deployments";
/// `enabled` on a Deployment or its namespace opts in; `disabled` on a Deployment opts out.
pub const OPT_IN: &str = "skewgate.dev/defaults";

/// Whether the hash labels and the record are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stamping {
    On,
    /// For files kept in git, where they would go stale.
    Off,
}

/// What is done about defaults that are due. Those that are recorded are kept in every case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intent {
    Apply,
    /// Names them in a warning.
    Advise,
    Maintain,
}

/// Of a Deployment or a Namespace.
pub fn is_opted_in(object: &Object) -> bool {
    object.label(OPT_IN).as_deref() == Some("enabled")
}

/// As its controller sees it. No path is volatile here, since the controller knows none.
pub fn has_new_template(old: &Object, new: &Object) -> bool {
    let template = |it: &Object| Some(Hashes::of(spec_of(it)?, &[])?.template);
    // The hash leaves this out.
    let restart = |it: &Object| {
        it.at("spec.template.metadata.annotations").get("kubectl.kubernetes.io/restartedAt").string().into_owned()
    };
    template(old) != template(new) || restart(old) != restart(new)
}

/// Like a guard, it stops with a query when it lacks the Deployment's ReplicaSets, and is then called again.
pub fn mutate(
    change: &Change<'_>,
    facts: &Facts,
    policy: &DeploymentParameters,
    intent: Intent,
    stamping: Stamping,
    findings: &mut Findings,
) -> Attempt<Patch> {
    let deployment = change.object;
    if deployment.label(OPT_IN).as_deref() == Some("disabled") {
        return Ok(Patch(Stamps::default().patch(deployment)));
    }
    // An operator would see the defaults as drift, and roll its pods to undo them.
    if !is_opted_in(deployment) && deployment.has_controller() {
        return Ok(Patch::default());
    }
    let prior = Prior::of(change, facts)?;
    let Some(sent) = spec_of(deployment) else {
        let message = "is missing or is not a mapping, so the Deployment got no defaults and no hashes";
        findings.push(Finding::warning(Code::DefaultsSkipped, "spec.template.spec", message));
        return Ok(Patch::default());
    };
    let old_spec = prior.spec();
    let write = Write::new(change, intent, &sent, prior, old_spec.as_ref());
    let (spec, record) = lifecycle::apply(&write, policy, findings);

    let spec_patch = patch::of_spec(&sent, &spec);
    let stored_spec = change.old.and(old_spec.as_ref());
    let stamps = match stamping {
        Stamping::On => Stamps::for_write(change, policy, intent, spec, stored_spec).recording(&record),
        Stamping::Off => Stamps::default(),
    };
    Ok(Patch(stamps.patch(deployment).into_iter().chain(spec_patch).collect()))
}
