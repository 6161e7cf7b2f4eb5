//! Whether the policies are sound, and what they make of each guard.

use anyhow::anyhow;
use indexmap::IndexMap;
use itertools::Itertools;
use k8s_openapi::jiff::Timestamp;
use kube::Api;

use super::{Diagnosis, Health, Installation};
use crate::cluster::api::Error;
use crate::cluster::{GatePolicy, StoredPolicies, api};
use crate::guards::Guard;
use crate::judge::Engine;
use crate::mutators::deployments;
use crate::object::Object;
use crate::policy::files::PolicyFiles;
use crate::policy::format::{BUILT_IN, POLICY_GUARD};
use crate::policy::{Policy, Settings};
use crate::text::{brief, quoted, some_of};

const MAX_NAMED: usize = 5;

pub(super) struct Policies {
    stored: Result<Vec<Object>, Error>,
    of_chart: Option<Object>,
}

impl Policies {
    pub async fn of(installation: &Installation) -> Self {
        let listed = api::briefly(Api::<GatePolicy>::all(installation.client.clone()).list(&Default::default())).await;
        let stored = listed.map(|listed| listed.into_iter().map(|policy| policy.object).collect());
        Self { stored, of_chart: installation.chart_policy() }
    }

    fn listed(&self) -> anyhow::Result<&[Object]> {
        match &self.stored {
            Err(Error::NoResource) => Ok(&[]),
            listed => listed.as_deref().map_err(|error| anyhow!("cannot list gatepolicies: {error}")),
        }
    }

    /// As the server merges them.
    pub fn engine(&self, files: &PolicyFiles) -> anyhow::Result<Engine> {
        let mut stored = StoredPolicies::default();
        stored.replace(self.listed()?);
        let of_chart = self.of_chart.as_ref().and_then(|object| Policy::read(object).ok());
        Ok(Engine::new(Settings::merge(stored.in_force().chain(&of_chart).chain(&files.policies), &files.presets)?))
    }

    pub fn check(&self, files: &PolicyFiles) -> Diagnosis {
        if matches!(self.stored, Err(Error::NoResource)) {
            let message = "the CRDs are missing; run skewgate crds | kubectl apply -f -";
            return Ok(vec![(Health::Warning, message.to_owned())]);
        }
        let invalid = |object: &Object| {
            let faults = some_of(Policy::read(object).err()?.iter(), "; ");
            Some((Health::Failed, format!("GatePolicy {} is not in force as written: {faults}", brief(object.name()?))))
        };
        let mut findings: Vec<_> = self.listed()?.iter().chain(&self.of_chart).filter_map(invalid).collect();
        if findings.is_empty() {
            findings.push((Health::Ok, format!("{} in the cluster, and none is invalid", self.listed()?.len())));
        }
        let engine = self.engine(files)?;
        let Settings { conflicts, exceptions, .. } = &engine.settings;
        findings.extend(engine.settings.cautions.iter().map(|caution| (Health::Warning, caution.message.clone())));
        findings.extend(conflicts.iter().map(|conflict| (Health::Warning, conflict.to_string())));
        for (policy, exception) in exceptions.iter().filter(|(_, it)| it.expires.has_passed(Timestamp::now())) {
            let expired = format!("an exception in policy {} expired on {}", quoted(policy), exception.expires.0);
            findings.push((Health::Warning, format!("{expired}; remove or renew it: {}", brief(&exception.reason))));
        }
        Ok(findings)
    }
}

/// One line for the guards that have the same mode for the same reason. Of many systems it gives only the number.
pub(super) fn modes(engine: &Engine) -> Vec<(Health, String)> {
    let (settings, mut groups) = (&engine.settings, IndexMap::<_, Vec<_>>::new());
    let guards = engine.guards().map(Guard::name).chain([deployments::NAME]);
    for guard in guards.filter(|guard| *guard != POLICY_GUARD) {
        let why = format!("{:?}, {}", settings.of_guard(guard).mode(), settings.reason_for_mode(guard));
        groups.entry(why).or_default().push(guard);
    }
    let line = |(why, guards): (String, Vec<&str>)| {
        let (built_in, others): (Vec<_>, Vec<_>) = guards.into_iter().partition(|guard| BUILT_IN.contains(guard));
        let others =
            if others.len() > MAX_NAMED { format!("{} systems and rules", others.len()) } else { others.join(", ") };
        (
            Health::Ok,
            format!("{why}: {}", built_in.into_iter().chain([&*others]).filter(|it| !it.is_empty()).join(", ")),
        )
    };
    groups.into_iter().map(line).collect()
}
