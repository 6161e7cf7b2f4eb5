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

use self::prior::{Prior, spec_of};
pub use self::stamps::SPEC_HASH;
use self::stamps::{Stamps, TEMPLATE_HASH};
use super::{Intent, Mutator, Options, Stamping, Target};
use crate::facts::{Facts, Permission, Stop};
use crate::finding::{Code, Finding, Findings};
use crate::object::{Change, DEPLOYMENT, Object, REPLICA_SET};
use crate::policy::format::DeploymentParameters;

/// `enabled` on a Deployment or its namespace opts in; `disabled` on a Deployment opts out.
pub const OPT_IN: &str = "skewgate.dev/defaults";
static TARGET: Target = Target { resource: DEPLOYMENT, opt_in: OPT_IN, stamps: &[TEMPLATE_HASH, SPEC_HASH] };

pub struct Deployments(pub DeploymentParameters);

impl Mutator for Deployments {
    fn name(&self) -> &str {
        "deployments"
    }

    fn target(&self) -> &Target {
        &TARGET
    }

    fn reads(&self) -> Vec<Permission> {
        vec![Permission::list(&REPLICA_SET)]
    }

    fn mutate(
        &self,
        change: &Change<'_>,
        facts: &Facts,
        options: Options,
        findings: &mut Findings,
    ) -> Result<Patch, Stop> {
        let (Self(policy), deployment) = (self, change.object);
        let choice = deployment.label(OPT_IN);
        if choice.as_deref() == Some("disabled") {
            return Ok(Patch(Stamps::default().patch(deployment)));
        }
        // An operator would see the defaults as drift, and roll its pods to undo them.
        if choice.as_deref() != Some("enabled") && deployment.has_controller() {
            return Ok(Patch::default());
        }
        let prior = Prior::of(change, facts)?;
        let Some(sent) = spec_of(deployment) else {
            let message = "is missing or is not a mapping, so the Deployment got no defaults and no hashes";
            findings.push(Finding::warning(Code::DefaultsSkipped, "spec.template.spec", message));
            return Ok(Patch::default());
        };
        let (old_spec, Options { intent, stamping }) = (prior.spec(), options);
        let (spec, record) = lifecycle::apply(change, policy, intent, &sent, (prior, old_spec.as_ref()), findings);

        let spec_patch = patch::of_spec(&sent, &spec);
        let stamps = match stamping {
            Stamping::On => Stamps::for_write(
                change,
                &policy.volatile_paths,
                intent,
                spec,
                change.old.and(old_spec.as_ref()),
                &record,
            ),
            Stamping::Off => Stamps::default(),
        };
        Ok(Patch(stamps.patch(deployment).into_iter().chain(spec_patch).collect()))
    }

    fn audit(&self, stored: &Object) -> Option<Finding> {
        stamps::check_hashes(stored, &self.0)
    }
}
