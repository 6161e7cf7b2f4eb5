//! The two webhook configurations, derived from what the guards declare.

use std::collections::HashSet;

use k8s_openapi::api::admissionregistration::v1::{
    MatchCondition, MutatingWebhook, MutatingWebhookConfiguration, RuleWithOperations, ValidatingWebhook,
    ValidatingWebhookConfiguration, WebhookClientConfig,
};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{LabelSelector, LabelSelectorRequirement, ObjectMeta};

use super::conditions;
use crate::engine::{Engine, Post};
use crate::guards::Registration;
use crate::guards::deployments::{self, DEPLOYMENT, OPT_IN};
use crate::model::Resource;
use crate::model::policy::{Mode, Scope};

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
    let mut posts: Vec<_> =
        engine.posts().filter(|post| post.watch.registration != Registration::OfflineOnly).collect();
    posts.sort_by_cached_key(|post| (post.guard.name(), post.watch.resource.qualified_name()));
    let mut webhooks: Vec<_> = posts.into_iter().map(|post| validating_webhook(post, endpoint)).collect();
    // One guard may watch the same plural in two groups.
    let mut names = HashSet::new();
    for (index, webhook) in webhooks.iter_mut().enumerate() {
        if !names.insert(webhook.name.clone()) {
            webhook.name = format!("{index}.{}", webhook.name);
        }
    }
    ValidatingWebhookConfiguration { metadata: metadata(), webhooks: Some(webhooks) }
}

fn validating_webhook(Post { guard, watch, settings }: &Post, endpoint: &Endpoint) -> ValidatingWebhook {
    // A guard that would deny nothing must not deny by being away.
    let fails_closed = watch.registration == Registration::FailClosed && settings.mode == Mode::Enforce;
    let ownerless = watch.is_ownerless_only.then(|| condition("has-no-owner", conditions::HAS_NO_OWNER.into()));
    let alters = condition("alters-a-guarded-field", conditions::alters_watched_field(watch));
    ValidatingWebhook {
        name: format!("{}.{}.{DOMAIN}", watch.resource.plural, guard.name()),
        client_config: endpoint.client_config("/validate"),
        rules: Some(vec![rule(&watch.resource, watch.api_versions)]),
        namespace_selector: namespaces_in(&settings.scope),
        object_selector: settings.scope.selector.as_ref().map(|selector| selector.written.clone()),
        match_conditions: Some(ownerless.into_iter().chain([alters]).collect()),
        failure_policy: Some(if fails_closed { "Fail" } else { "Ignore" }.into()),
        side_effects: "None".into(),
        timeout_seconds: Some(VALIDATE_TIMEOUT_SECONDS),
        admission_review_versions: vec!["v1".into()],
        ..ValidatingWebhook::default()
    }
}

/// Two entries that split the namespaces between them, so that no Deployment is sent twice.
pub fn mutating(engine: &Engine, endpoint: &Endpoint) -> MutatingWebhookConfiguration {
    let webhook = |name: &str, namespaces: &str, match_conditions| MutatingWebhook {
        name: format!("{name}.deployments.{DOMAIN}"),
        client_config: endpoint.client_config("/mutate"),
        rules: Some(vec![rule(&DEPLOYMENT, &["v1"])]),
        namespace_selector: selector([requirement(OPT_IN, namespaces, vec!["enabled".into()])]),
        match_conditions,
        failure_policy: Some("Ignore".into()),
        // A later webhook may add a sidecar, which the hashes have to cover.
        reinvocation_policy: Some("IfNeeded".into()),
        side_effects: "None".into(),
        timeout_seconds: Some(MUTATE_TIMEOUT_SECONDS),
        admission_review_versions: vec!["v1".into()],
        ..MutatingWebhook::default()
    };
    let mut webhooks = vec![
        webhook("by-label", "NotIn", Some(vec![condition("opted-in-or-hashed", conditions::opted_in_or_hashed())])),
        webhook("by-namespace", "In", None),
    ];
    if engine.settings().of_guard(deployments::NAME).mode == Mode::Off {
        webhooks.clear();
    }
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

fn condition(name: &str, expression: String) -> MatchCondition {
    MatchCondition { name: name.into(), expression }
}

fn namespaces_in(scope: &Scope) -> Option<LabelSelector> {
    let lists = [("In", &scope.namespaces), ("NotIn", &scope.exclude_namespaces)]
        .into_iter()
        .filter(|(_, names)| !names.is_empty());
    selector(lists.map(|(operator, names)| {
        requirement("kubernetes.io/metadata.name", operator, names.iter().map(|name| name.to_string()).collect())
    }))
}

fn requirement(key: &str, operator: &str, values: Vec<String>) -> LabelSelectorRequirement {
    LabelSelectorRequirement { key: key.into(), operator: operator.into(), values: Some(values) }
}

fn selector(requirements: impl IntoIterator<Item = LabelSelectorRequirement>) -> Option<LabelSelector> {
    let requirements = Vec::from_iter(requirements);
    (!requirements.is_empty()).then_some(LabelSelector { match_expressions: Some(requirements), match_labels: None })
}
