//! The two webhook configurations, derived from what the guards declare and the mutator needs.

mod conditions;
mod entries;
mod fitting;
mod reach;

use std::collections::BTreeSet;
use std::str::FromStr;

use k8s_openapi::api::admissionregistration::v1::{
    MutatingWebhook, MutatingWebhookConfiguration, ServiceReference, ValidatingWebhookConfiguration,
    WebhookClientConfig,
};
use k8s_openapi::{ByteString, ClusterResourceScope};
use serde::Serialize;

pub use self::entries::unregistered;
use self::entries::{DOMAIN, SHORT_TIMEOUT_SECONDS, WRITES};
pub use self::fitting::fits_client_side_apply;
use self::reach::{NAMESPACE_NAME, presence, requirement, selector};
use super::api;
use super::api::Kept;
use crate::guards::topology;
use crate::judge::Engine;
use crate::labels::{GATE, GROUP_LABEL, TOPOLOGY_LABEL};
use crate::mutators::deployments;
use crate::mutators::deployments::{HASH_LABELS, OPT_IN};
use crate::object::{DEPLOYMENT, POD, Resource};
use crate::policy::format::Mode;
use crate::text::is_dns_name;

pub const NAME: &str = "skewgate";

/// Where the API server finds skewgate.
#[derive(Clone)]
pub struct Endpoint {
    pub address: Address,
    pub ca_bundle: Vec<u8>,
    pub places_pods: bool,
}

#[derive(Clone)]
pub enum Address {
    /// With no slash at the end.
    Url(String),
    Service(Service),
}

#[derive(Clone, Debug)]
pub struct Service {
    pub namespace: String,
    pub name: String,
    pub port: u16,
}

impl Service {
    /// The one name that the API server accepts in a certificate.
    pub fn host(&self) -> String {
        format!("{}.{}.svc", self.name, self.namespace)
    }
}

impl FromStr for Service {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let (namespace, rest) = text.split_once('/')?;
            let (name, port) = rest.split_once(':')?;
            let port = port.parse().ok().filter(|port| *port > 0)?;
            let service = Self { namespace: namespace.into(), name: name.into(), port };
            (is_dns_name(namespace) && is_dns_name(name)).then_some(service)
        };
        parse().ok_or("write NAMESPACE/SERVICE:PORT, such as skewgate/skewgate:8443")
    }
}

impl Endpoint {
    fn client_config(&self, route: &str) -> WebhookClientConfig {
        let ca_bundle = Some(ByteString(self.ca_bundle.clone()));
        match &self.address {
            Address::Url(url) => WebhookClientConfig { url: Some(format!("{url}{route}")), service: None, ca_bundle },
            Address::Service(Service { namespace, name, port }) => {
                let (namespace, name, path) = (namespace.clone(), name.clone(), Some(route.to_owned()));
                let service = Some(ServiceReference { namespace, name, path, port: Some((*port).into()) });
                WebhookClientConfig { url: None, service, ca_bundle }
            }
        }
    }

    /// Those that a cluster, or skewgate itself, needs in order to come back.
    fn vital_namespaces(&self) -> Vec<String> {
        let mut namespaces = vec![entries::KUBE_SYSTEM.to_owned()];
        if let Address::Service(service) = &self.address {
            namespaces.push(service.namespace.clone());
        }
        namespaces.dedup();
        namespaces
    }
}

/// What the validating and the mutating kind have in common.
pub trait Configuration: Kept + kube::Resource<Scope = ClusterResourceScope> + Serialize {
    /// The configuration, and the origins of the rules for which it has no room.
    fn desired(engine: &Engine, endpoint: &Endpoint) -> (Self, BTreeSet<String>);

    /// Drops the entries that are not skewgate's or that `keep` refuses. That gets each one's client, which it may
    /// change, and its failure policy.
    fn retain_own(&mut self, keep: impl FnMut(&mut WebhookClientConfig, Option<&str>) -> bool);

    /// The client of each of skewgate's entries, and whether it fails closed.
    fn own_entries(&self) -> Vec<(WebhookClientConfig, bool)> {
        let mut entries = Vec::new();
        self.clone().retain_own(|client, failure_policy| {
            entries.push((client.clone(), failure_policy == Some("Fail")));
            true
        });
        entries
    }
}

impl Configuration for ValidatingWebhookConfiguration {
    fn desired(engine: &Engine, endpoint: &Endpoint) -> (Self, BTreeSet<String>) {
        let room = match endpoint.address {
            Address::Url(_) => fitting::Room::in_annotation(&endpoint.ca_bundle),
            Address::Service(_) => fitting::Room::in_etcd(&endpoint.ca_bundle),
        };
        let (mut webhooks, left_out) = fitting::fit(engine, &endpoint.vital_namespaces(), room);
        for webhook in &mut webhooks {
            webhook.client_config = endpoint.client_config("/validate");
        }
        (Self { metadata: api::named(NAME), webhooks: Some(webhooks) }, left_out)
    }

    fn retain_own(&mut self, mut keep: impl FnMut(&mut WebhookClientConfig, Option<&str>) -> bool) {
        let webhooks = self.webhooks.get_or_insert_default();
        webhooks
            .retain_mut(|it| it.name.ends_with(DOMAIN) && keep(&mut it.client_config, it.failure_policy.as_deref()));
    }
}

impl Configuration for MutatingWebhookConfiguration {
    fn desired(engine: &Engine, endpoint: &Endpoint) -> (Self, BTreeSet<String>) {
        let mut webhooks = for_deployments(engine, endpoint);
        let is_placing = endpoint.places_pods && engine.settings.of_guard(topology::NAME).mode() != Mode::Off;
        webhooks.extend(is_placing.then(|| for_pods(endpoint)));
        (Self { metadata: api::named(NAME), webhooks: Some(webhooks) }, BTreeSet::new())
    }

    fn retain_own(&mut self, mut keep: impl FnMut(&mut WebhookClientConfig, Option<&str>) -> bool) {
        let webhooks = self.webhooks.get_or_insert_default();
        webhooks
            .retain_mut(|it| it.name.ends_with(DOMAIN) && keep(&mut it.client_config, it.failure_policy.as_deref()));
    }
}

/// One entry for each reason to send an object. Selectors say them all, since a match condition makes the
/// API server convert every object of the kind. They overlap only for a write that changes these labels.
fn for_deployments(engine: &Engine, endpoint: &Endpoint) -> Vec<MutatingWebhook> {
    let opted = |operator| engine.patches_deployments().then(|| requirement(OPT_IN, operator, vec!["enabled".into()]));
    let webhook = |reason: &str, namespaces, labels: Vec<_>| MutatingWebhook {
        namespace_selector: selector(opted(namespaces)),
        object_selector: selector(labels),
        // A later webhook may add a sidecar, which the hashes have to cover.
        reinvocation_policy: Some("IfNeeded".into()),
        ..patching(&format!("by-{reason}.{}", deployments::NAME), &DEPLOYMENT, WRITES, endpoint)
    };
    let by_stamp = HASH_LABELS.iter().enumerate().map(|(index, stamp)| {
        let lacks_earlier = HASH_LABELS.iter().take(index).map(|earlier| presence(earlier, "DoesNotExist"));
        let labels = [presence(stamp, "Exists")].into_iter().chain(lacks_earlier).chain(opted("NotIn"));
        webhook(stamp.rsplit('/').next().unwrap_or(stamp), "NotIn", labels.collect())
    });
    let by_choice =
        opted("In").map(|label| [webhook("label", "NotIn", vec![label]), webhook("namespace", "In", Vec::new())]);
    by_choice.into_iter().flatten().chain(by_stamp).collect()
}

/// Only new pods that name a Topology and have no group yet. What a cluster needs to come back never waits at a gate.
fn for_pods(endpoint: &Endpoint) -> MutatingWebhook {
    let has_label = |key| format!("object.metadata.?labels[?'{key}'].hasValue()");
    let needs_group = format!("{} && !{}", has_label(TOPOLOGY_LABEL), has_label(GROUP_LABEL));
    // A condition in place of a selector, which would miss a gated pod whose labels a later webhook has dropped.
    // No watch finds such a pod, so it would wait for ever.
    let has_gate = format!("object.spec.?schedulingGates.orValue([]).exists(gate, gate.name == '{GATE}')");
    MutatingWebhook {
        namespace_selector: selector([requirement(NAMESPACE_NAME, "NotIn", endpoint.vital_namespaces())]),
        match_conditions: Some(vec![entries::condition("may-be-placed", format!("{needs_group} || {has_gate}"))]),
        // A later webhook may give the pod a node, beside which the API server refuses a gate.
        reinvocation_policy: Some("IfNeeded".into()),
        // No such review leaves an Event.
        side_effects: "None".into(),
        ..patching("pods.topology", &POD, &["CREATE"], endpoint)
    }
}

/// It fails open.
fn patching(name: &str, resource: &Resource, operations: &[&str], endpoint: &Endpoint) -> MutatingWebhook {
    MutatingWebhook {
        name: format!("{name}.{DOMAIN}"),
        client_config: endpoint.client_config("/mutate"),
        rules: Some(vec![entries::rule(resource, &["v1"], operations, &[""])]),
        failure_policy: Some("Ignore".into()),
        side_effects: entries::SIDE_EFFECTS.into(),
        timeout_seconds: Some(SHORT_TIMEOUT_SECONDS),
        admission_review_versions: vec!["v1".into()],
        ..MutatingWebhook::default()
    }
}
