//! Writes each GatePolicy's status. A policy is Ready only once the API server sends what its rules guard.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use itertools::Itertools;
use json_patch::jsonptr::PointerBuf;
use k8s_openapi::api::admissionregistration::v1::ValidatingWebhookConfiguration;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use kube::Api;
use kube::api::{Patch, PatchParams};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::api::Error;
use super::conditions::condition;
use super::registration::NAME;
use super::stored_policies::Stored;
use super::{Discovery, GatePolicy, Registration, StoredPolicies, api, conditions, registration};
use crate::judge::Engine;
use crate::object::patch::add;
use crate::object::{Object, Resource};
use crate::policy::{Conflict, Policy};
use crate::text::some_of;

/// The policies as the server has loaded them.
#[derive(Clone)]
pub struct InForce {
    pub engine: Arc<Engine>,
    pub stored: StoredPolicies,
    /// A file replaces a stored policy of the same name.
    pub names_of_files: BTreeSet<String>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Status {
    observed_generation: i64,
    conditions: Vec<Condition>,
    last_accepted: Option<Value>,
}

/// Replicas with different files may disagree. Each says its word once, so that they do not fight.
#[derive(Default)]
pub struct StatusWriter(HashMap<String, Status>);

/// The reason and the message of the condition Ready.
type Readiness = (&'static str, String);

impl StatusWriter {
    /// `registration` is `None` if the server does not register itself. It stops at a failure.
    pub async fn report(
        &mut self,
        cluster: &Discovery,
        loaded: &InForce,
        registration: Option<&Registration>,
    ) -> Result<(), Error> {
        let (left_out, why) = match registration {
            Some(Registration { left_out, .. }) => {
                (left_out.clone(), "the webhook configuration has no room for all its rules; guard fewer resources")
            }
            None => (
                Ok(unregistered(cluster, &loaded.engine).await?),
                "the webhook configuration does not send what its rules guard; apply what skewgate webhooks prints for all policies",
            ),
        };
        let added = loaded.engine.chosen_bindings().map(|it| (it.origin.as_deref(), &it.watch.resource));
        let added = added.into_grouping_map().collect::<BTreeSet<_>>();
        let uid = |stored: &Stored| stored.object.at("metadata.uid").json().to_owned();
        let mut said = std::mem::take(&mut self.0);
        for (name, stored) in &loaded.stored.0 {
            let origins = || stored.in_force.iter().flat_map(Policy::origins);
            let resources = origins().filter_map(|it| added.get(&Some(it))).flatten().copied().collect();
            let faults = some_of(stored.faults.iter(), "; ");
            let is_replaced = loaded.names_of_files.contains(name);
            let readiness = match (&stored.in_force, &left_out) {
                _ if is_replaced => ("ReplacedByFile", "a policy file of the same name is in force instead".into()),
                (None, _) => ("Invalid", format!("the policy is not in force: {faults}")),
                _ if !faults.is_empty() => ("Invalid", format!("the last good version stays in force: {faults}")),
                (_, Err(cause)) => ("NotRegistered", cause.clone()),
                (_, Ok(left_out)) if origins().any(|origin| left_out.contains(origin)) => ("NotRegistered", why.into()),
                _ => check_resources(cluster, resources).await?,
            };
            let is_own = |it: &&Conflict| !is_replaced && [&it.winner, &it.loser].contains(&name);
            let conflicts = Vec::from_iter(loaded.engine.settings.conflicts.iter().filter(is_own));
            let status = status(stored, readiness, some_of(conflicts.iter(), "; "));
            if said.remove(&uid(stored)).as_ref() != Some(&status) {
                write(cluster, &stored.object, status.clone()).await?;
            }
            self.0.insert(uid(stored), status);
        }
        Ok(())
    }
}

/// None are known to be missing if the account may not look.
async fn unregistered(cluster: &Discovery, engine: &Engine) -> Result<BTreeSet<String>, Error> {
    match api::briefly(Api::<ValidatingWebhookConfiguration>::all(cluster.client.clone()).get_opt(NAME)).await {
        Err(Error::Forbidden) => Ok(BTreeSet::new()),
        stored => Ok(registration::unregistered(engine, stored?.as_ref())),
    }
}

/// The API server registers any plural, and sends nothing for a wrong one. A CRD may well come after its policy.
async fn check_resources(cluster: &Discovery, resources: Vec<&Resource>) -> Result<Readiness, Error> {
    let mut missing = Vec::new();
    for resource @ Resource { kind, plural } in resources {
        let served = api::briefly(cluster.all(&kind.group, |it| it.kind == kind.kind || it.plural == *plural)).await?;
        match served.iter().map(|served| &served.resource).find(|it| it.kind != kind.kind || it.plural != *plural) {
            Some(other) => {
                let written = format!("a rule names kind {} and plural {plural}", kind.kind);
                let served = format!("the cluster serves {} as {}", other.kind, other.plural);
                return Ok(("WrongResource", format!("{written}, but {served}")));
            }
            None => missing.extend(served.is_empty().then(|| resource.qualified_name())),
        }
    }
    let missing = (!missing.is_empty()).then(|| format!(", but the cluster does not serve {}", some_of(missing, ", ")));
    Ok(("InForce", format!("the policy is in force{}", missing.unwrap_or_default())))
}

/// Without the times.
fn status(stored: &Stored, (reason, message): Readiness, conflicts: String) -> Status {
    let has_conflict = !conflicts.is_empty();
    let conflict = condition("Conflict", has_conflict, if has_conflict { "SameKey" } else { "NoConflict" }, conflicts);
    Status {
        observed_generation: stored.object.at("metadata.generation").read().unwrap_or_default(),
        conditions: vec![condition("Ready", reason == "InForce", reason, message), conflict],
        last_accepted: stored.in_force.as_ref().map(|policy| policy.written.clone()).filter(|spec| !spec.is_null()),
    }
}

async fn write(cluster: &Discovery, policy: &Object, mut status: Status) -> Result<(), Error> {
    let stored: Status = policy.at("status").read().unwrap_or_default();
    conditions::set_times(&mut status.conditions, &stored.conditions);
    if status == stored {
        return Ok(());
    }
    let value = serde_json::to_value(status).map_err(kube::Error::SerdeError)?;
    let patch = Patch::<()>::Json(json_patch::Patch(vec![add(PointerBuf::from_tokens(["status"]), value)]));
    let policies = Api::<GatePolicy>::all(cluster.client.clone());
    let name = policy.name().unwrap_or_default();
    match api::briefly(policies.patch_status(name, &PatchParams::default(), &patch)).await {
        Ok(_) | Err(Error::NoObject) => Ok(()),
        Err(error) => Err(error),
    }
}
