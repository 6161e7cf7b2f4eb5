//! The two webhook configurations, derived from what the guards declare.

use k8s_openapi::api::admissionregistration::v1::{
    MatchCondition, MutatingWebhook, MutatingWebhookConfiguration, RuleWithOperations, ValidatingWebhook,
    ValidatingWebhookConfiguration, WebhookClientConfig,
};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{LabelSelector, LabelSelectorRequirement, ObjectMeta};

use super::conditions;
use crate::engine::{Engine, Post};
use crate::guards::deployments::{DEPLOYMENT, OPT_IN};
use crate::model::Resource;

const NAME: &str = "skewgate";
const DOMAIN: &str = "skewgate.dev";
/// Long enough for lookups.
const VALIDATE_TIMEOUT_SECONDS: i32 = 10;
/// Mutation makes no lookup, and every opted-in Deployment waits this long when skewgate hangs.
const MUTATE_TIMEOUT_SECONDS: i32 = 3;

/// Where the API server finds skewgate.
pub struct Endpoint {
    /// With no slash at the end.
    pub url: String,
    pub ca_bundle: Vec<u8>,
}

impl Endpoint {
    fn client_config(&self, route: &str) -> WebhookClientConfig {
        WebhookClientConfig {
            url: Some(format!("{}{route}", self.url)),
            ca_bundle: Some(k8s_openapi::ByteString(self.ca_bundle.clone())),
            service: None,
        }
    }
}

pub fn validating(engine: &Engine, endpoint: &Endpoint) -> ValidatingWebhookConfiguration {
    let mut webhooks: Vec<_> = engine.posts().map(|post| validating_webhook(post, endpoint)).collect();
    webhooks.sort_by(|a, b| a.name.cmp(&b.name));
    ValidatingWebhookConfiguration { metadata: metadata(), webhooks: Some(webhooks) }
}

fn validating_webhook(Post { guard, watch }: &Post, endpoint: &Endpoint) -> ValidatingWebhook {
    ValidatingWebhook {
        name: format!("{}.{}.{DOMAIN}", watch.resource.plural, guard.name()),
        client_config: endpoint.client_config("/validate"),
        rules: Some(vec![rule(&watch.resource, watch.api_versions)]),
        match_conditions: condition("alters-a-guarded-field", conditions::alters_watched_field(watch)),
        failure_policy: Some("Fail".into()),
        side_effects: "None".into(),
        timeout_seconds: Some(VALIDATE_TIMEOUT_SECONDS),
        admission_review_versions: vec!["v1".into()],
        ..ValidatingWebhook::default()
    }
}

/// Two entries that split the namespaces between them, so that no Deployment is sent twice.
pub fn mutating(endpoint: &Endpoint) -> MutatingWebhookConfiguration {
    let webhook = |name: &str, namespaces: &str, match_conditions| MutatingWebhook {
        name: format!("{name}.deployments.{DOMAIN}"),
        client_config: endpoint.client_config("/mutate"),
        rules: Some(vec![rule(&DEPLOYMENT, &["v1"])]),
        namespace_selector: Some(LabelSelector {
            match_expressions: Some(vec![LabelSelectorRequirement {
                key: OPT_IN.into(),
                operator: namespaces.into(),
                values: Some(vec!["enabled".into()]),
            }]),
            match_labels: None,
        }),
        match_conditions,
        failure_policy: Some("Ignore".into()),
        // A later webhook may add a sidecar, which the hashes have to cover.
        reinvocation_policy: Some("IfNeeded".into()),
        side_effects: "None".into(),
        timeout_seconds: Some(MUTATE_TIMEOUT_SECONDS),
        admission_review_versions: vec!["v1".into()],
        ..MutatingWebhook::default()
    };
    let webhooks = vec![
        webhook("by-label", "NotIn", condition("opted-in-or-hashed", conditions::opted_in_or_hashed())),
        webhook("by-namespace", "In", None),
    ];
    MutatingWebhookConfiguration { metadata: metadata(), webhooks: Some(webhooks) }
}

fn metadata() -> ObjectMeta {
    ObjectMeta { name: Some(NAME.into()), ..ObjectMeta::default() }
}

/// No subresources: status and scale writes never wait for skewgate.
fn rule(resource: &Resource, api_versions: &[&str]) -> RuleWithOperations {
    RuleWithOperations {
        api_groups: Some(vec![resource.kind.group.to_string()]),
        api_versions: Some(api_versions.iter().copied().map(String::from).collect()),
        operations: Some(vec!["CREATE".into(), "UPDATE".into()]),
        resources: Some(vec![resource.plural.to_string()]),
        scope: None,
    }
}

fn condition(name: &str, expression: String) -> Option<Vec<MatchCondition>> {
    Some(vec![MatchCondition { name: name.into(), expression }])
}
