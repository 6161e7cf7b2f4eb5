//! Dry runs through the API server, which show that a review gets there and back.

use std::time::Duration;

use anyhow::{anyhow, bail};
use kube::ResourceExt;
use kube::api::{Api, ApiResource, DynamicObject, GroupVersionKind, PostParams};
use serde_json::{Value, json};

use super::{Diagnosis, Health, Installation, not_checked};
use crate::finding::Code;
use crate::mutators::deployments::{OPT_IN, SPEC_HASH};
use crate::object::{DEPLOYMENT, Resource};
use crate::policy::format::{API_VERSION, GATE_POLICY, TOPOLOGY};

pub const PROBE_NAME: &str = "skewgate-doctor";
/// Above the longest that the API server waits for skewgate.
const TIMEOUT: Duration = Duration::from_secs(15);

pub(super) async fn check(installation: &Installation) -> Diagnosis {
    let mut probes = Vec::new();
    if installation.validating.entries.iter().flatten().next().is_some() {
        probes.push(validation(installation).await);
    }
    if installation.mutating.entries.iter().flatten().next().is_some() {
        probes.push(mutation(installation).await);
    }
    Ok(probes.into_iter().map(|probe| probe.unwrap_or_else(not_checked)).collect())
}

/// No mode or scope switches off the check of policies.
async fn validation(installation: &Installation) -> anyhow::Result<(Health, String)> {
    match dry_run(installation, GATE_POLICY, &[], json!({"presets": ["no-such-preset"]})).await? {
        Err(refusal) if !refusal.contains(Code::PolicyInvalid.as_str()) => bail!(refusal),
        Err(_) => Ok((Health::Ok, "a dry run of an invalid policy was denied".to_owned())),
        Ok(_) => {
            // That entry fails open and so hides the cause. This one fails closed and names it.
            let topology = json!({"replicas": 1, "rules": [{"name": "all"}]});
            let cause = dry_run(installation, TOPOLOGY, &[], topology).await?.err();
            let cause = cause.unwrap_or_else(|| "the API server's log has the cause".to_owned());
            let mend = "see that a replica is ready and that the API server may reach its port";
            Ok((Health::Failed, format!("the API server gets no answer from /validate ({cause}); {mend}")))
        }
    }
}

/// A hash label is always worked out afresh, in any mode.
async fn mutation(installation: &Installation) -> anyhow::Result<(Health, String)> {
    let labels = json!({"app": PROBE_NAME});
    let pod = json!({"metadata": {"labels": labels}, "spec": {"containers": [{"name": "none", "image": "none"}]}});
    let spec = json!({"selector": {"matchLabels": labels}, "template": pod});
    let stored = dry_run(installation, DEPLOYMENT, &[(OPT_IN, "enabled"), (SPEC_HASH, "stale")], spec).await?;
    Ok(match stored.map_err(|refusal| anyhow!(refusal))?.labels().get(SPEC_HASH).map(String::as_str) {
        Some("stale") => (Health::Failed, "the API server gets no answer from /mutate; its log has the cause".into()),
        _ => (Health::Ok, "a dry run of a Deployment got its hashes".to_owned()),
    })
}

/// What would be stored, or the API server's refusal.
async fn dry_run(
    installation: &Installation,
    resource: Resource,
    labels: &[(&str, &str)],
    spec: Value,
) -> anyhow::Result<Result<DynamicObject, String>> {
    let version = if resource == DEPLOYMENT { "v1" } else { API_VERSION };
    let kind = GroupVersionKind::gvk(&resource.kind.group, version, &resource.kind.kind);
    let (served, client) = (ApiResource::from_gvk_with_plural(&kind, &resource.plural), installation.client.clone());
    let is_namespaced = resource != GATE_POLICY;
    let api =
        if is_namespaced { Api::namespaced_with(client, "default", &served) } else { Api::all_with(client, &served) };
    let mut object = DynamicObject::new(PROBE_NAME, &served).data(json!({"spec": spec}));
    object.labels_mut().extend(labels.iter().map(|(key, value)| (key.to_string(), value.to_string())));
    let params = PostParams { dry_run: true, ..PostParams::default() };
    match tokio::time::timeout(TIMEOUT, api.create(&params, &object)).await? {
        Err(kube::Error::Api(status)) => Ok(Err(status.message)),
        stored => Ok(Ok(stored?)),
    }
}
