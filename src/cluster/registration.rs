//! The two webhook configurations, derived from what the guards declare.

use std::collections::HashSet;

use k8s_openapi::api::admissionregistration::v1::{
    MatchCondition, MutatingWebhook, MutatingWebhookConfiguration, RuleWithOperations, ValidatingWebhook,
    ValidatingWebhookConfiguration, WebhookClientConfig,
};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{LabelSelector, LabelSelectorRequirement, ObjectMeta};

use super::conditions;
use crate::engine::{Engine, Post};
use crate::guards::deployments::{self, DEPLOYMENT, OPT_IN};
use crate::guards::{Label, Registration, Trigger};
use crate::model::Resource;
use crate::model::policy::{Mode, Scope};

const NAME: &str = "skewgate";
const DOMAIN: &str = "skewgate.dev";
/// Long enough for lookups.
const VALIDATE_TIMEOUT_SECONDS: i32 = 10;
/// For Pods and Deployments, which need one lookup at most and wait this long when skewgate hangs.
const SHORT_TIMEOUT_SECONDS: i32 = 3;

const WRITES: &[&str] = &["CREATE", "UPDATE"];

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
    let (prefix, operations, subresources): (_, &[_], &[_]) = match watch.trigger {
        Trigger::Write => ("", WRITES, &[""]),
        Trigger::Release => ("release.", &["UPDATE"], &["", "/status"]),
        Trigger::HastyDelete => ("delete.", &["DELETE"], &[""]),
        Trigger::HastyEviction => ("evict.", &["CREATE"], &["/eviction"]),
    };
    let has_label = watch.label.map(|Label { key, value }| match value {
        Some(value) => requirement(key, "In", vec![value.into()]),
        None => LabelSelectorRequirement { key: key.into(), operator: "Exists".into(), values: None },
    });
    let in_scope = settings
        .scope
        .selector
        .iter()
        .flat_map(|selector| selector.written.match_expressions.iter().flatten())
        .cloned();
    ValidatingWebhook {
        name: format!("{prefix}{}.{}.{DOMAIN}", watch.resource.plural, guard.name()),
        client_config: endpoint.client_config("/validate"),
        rules: Some(vec![rule(&watch.resource, watch.api_versions, operations, subresources)]),
        namespace_selector: namespaces_in(&settings.scope),
        // An Eviction has no labels.
        object_selector: selector(has_label.into_iter().chain(in_scope))
            .filter(|_| watch.trigger != Trigger::HastyEviction),
        match_conditions: Some(
            conditions::of(watch).into_iter().map(|(name, expression)| condition(name, expression)).collect(),
        ),
        failure_policy: Some(if fails_closed { "Fail" } else { "Ignore" }.into()),
        side_effects: "None".into(),
        timeout_seconds: Some(if watch.label.is_some() { SHORT_TIMEOUT_SECONDS } else { VALIDATE_TIMEOUT_SECONDS }),
        admission_review_versions: vec!["v1".into()],
        ..ValidatingWebhook::default()
    }
}

/// Two entries that split the namespaces between them, so that no Deployment is sent twice.
pub fn mutating(engine: &Engine, endpoint: &Endpoint) -> MutatingWebhookConfiguration {
    let webhook = |name: &str, namespaces: &str, match_conditions| MutatingWebhook {
        name: format!("{name}.deployments.{DOMAIN}"),
        client_config: endpoint.client_config("/mutate"),
        rules: Some(vec![rule(&DEPLOYMENT, &["v1"], WRITES, &[""])]),
        namespace_selector: selector([requirement(OPT_IN, namespaces, vec!["enabled".into()])]),
        match_conditions,
        failure_policy: Some("Ignore".into()),
        // A later webhook may add a sidecar, which the hashes have to cover.
        reinvocation_policy: Some("IfNeeded".into()),
        side_effects: "None".into(),
        timeout_seconds: Some(SHORT_TIMEOUT_SECONDS),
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

/// A subresource is sent only if it is named, so status and scale writes do not wait for skewgate.
fn rule(resource: &Resource, api_versions: &[&str], operations: &[&str], subresources: &[&str]) -> RuleWithOperations {
    let owned = |words: &[&str]| Some(words.iter().copied().map(String::from).collect());
    RuleWithOperations {
        api_groups: Some(vec![resource.kind.group.to_string()]),
        api_versions: owned(api_versions),
        operations: owned(operations),
        resources: Some(subresources.iter().map(|subresource| format!("{}{subresource}", resource.plural)).collect()),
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
