//! Guards GatePolicies themselves.

use super::Policy;
use crate::guards::{Guard, Registration, Watch};
use crate::model::policy::{API_VERSION, GATE_POLICY};
use crate::model::{Change, Facts, Findings, Stop};

pub const NAME: &str = "policy";

pub struct PolicyGuard;

impl Guard for PolicyGuard {
    fn name(&self) -> &str {
        NAME
    }

    /// Fails open, since a policy may be what mends a broken skewgate.
    fn watches(&self) -> Vec<Watch> {
        vec![Watch::new(GATE_POLICY, &[API_VERSION]).fields_at(&["spec"]).registered(Registration::FailOpen)]
    }

    fn validate(&self, change: &Change<'_>, _: &Facts, findings: &mut Findings) -> Result<(), Stop> {
        findings.extend(Policy::read(change.object).err().unwrap_or_default());
        Ok(())
    }
}
