//! skewgate as it is installed in a cluster, seen from outside.

use anyhow::Context;
use k8s_openapi::NamespaceResourceScope;
use k8s_openapi::api::admissionregistration::v1::{
    MutatingWebhookConfiguration, ServiceReference, ValidatingWebhookConfiguration, WebhookClientConfig,
};
use k8s_openapi::api::apps::v1::Deployment;
use k8s_openapi::api::core::v1::{PodSpec, PodTemplateSpec};
use kube::api::ListParams;
use kube::{Api, Client, ResourceExt};

use super::api;
use super::api::Kept;
use super::registration::{Configuration, NAME, Service};
use crate::object::Object;
use crate::source::Loaded;

pub struct Installation {
    pub client: Client,
    pub validating: Registered,
    pub mutating: Registered,
    /// `None` if skewgate is registered by URL, or not at all.
    pub service: Option<Service>,
    /// The one named as the Service is.
    deployment: anyhow::Result<Option<Deployment>>,
}

/// One of the two webhook configurations.
pub struct Registered {
    pub kind: String,
    /// The client of each of skewgate's entries, and whether it fails closed. `None` if the configuration is missing.
    pub entries: Option<Vec<(WebhookClientConfig, bool)>>,
    service: Option<Service>,
}

impl Registered {
    async fn find<C: Configuration>(client: &Client) -> anyhow::Result<Self> {
        let stored = get(Api::<C>::all(client.clone()), NAME).await?;
        let entries = stored.as_ref().map(C::own_entries);
        // Before there are any entries, the chart's annotation names the Service.
        let spelt = |it: &ServiceReference| format!("{}/{}:{}", it.namespace, it.name, it.port.unwrap_or(443));
        let service = match entries.iter().flatten().next() {
            Some((client, _)) => client.service.as_ref().map(spelt),
            None => stored.and_then(|stored| stored.annotations().get("skewgate.dev/service").cloned()),
        };
        Ok(Self { kind: C::kind(&()).into(), entries, service: service.and_then(|service| service.parse().ok()) })
    }
}

impl Installation {
    pub async fn find(client: Client) -> anyhow::Result<Self> {
        let validating = Registered::find::<ValidatingWebhookConfiguration>(&client).await?;
        let mutating = Registered::find::<MutatingWebhookConfiguration>(&client).await?;
        let service = validating.service.clone().or(mutating.service.clone());
        let mut found = Self { client, validating, mutating, service, deployment: Ok(None) };
        if let Some(service) = &found.service {
            found.deployment = found.get(service, &service.name).await;
        }
        Ok(found)
    }

    /// An object in the Service's namespace.
    pub async fn get<K: Kept<Scope = NamespaceResourceScope>>(
        &self,
        to: &Service,
        name: &str,
    ) -> anyhow::Result<Option<K>> {
        get(Api::namespaced(self.client.clone(), &to.namespace), name).await
    }

    pub fn pod(&self) -> Option<&PodSpec> {
        self.template()?.spec.as_ref()
    }

    fn template(&self) -> Option<&PodTemplateSpec> {
        Some(&self.deployment.as_ref().ok()?.as_ref()?.spec.as_ref()?.template)
    }

    /// Fails if the Deployment could not be read, so that its policy is not taken to be missing.
    pub fn into_chart_policy(self) -> anyhow::Result<Option<Object>> {
        let policy = self.chart_policy();
        self.deployment.map(|_| policy)
    }

    /// The Secret in which the server keeps the certificates that it makes.
    pub fn own_secret(&self) -> Option<&str> {
        self.arguments().find_map(|argument| argument.strip_prefix("--tls-secret="))
    }

    pub fn audits(&self) -> bool {
        self.arguments().filter_map(|argument| argument.strip_prefix("--audit-interval=")).any(|seconds| seconds != "0")
    }

    pub fn places_pods(&self) -> bool {
        self.arguments().any(|argument| argument == "--place-pods")
    }

    fn arguments(&self) -> impl Iterator<Item = &String> {
        self.pod().into_iter().flat_map(|pod| &pod.containers).flat_map(|container| container.args.iter().flatten())
    }

    /// False if neither webhook configuration is there, and no Deployment of the chart in any namespace.
    pub async fn exists(&self) -> bool {
        let deployments = Api::<Deployment>::all(self.client.clone());
        let of_chart = ListParams::default().labels("app.kubernetes.io/name=skewgate");
        self.validating.entries.is_some()
            || self.mutating.entries.is_some()
            || !api::briefly(deployments.list(&of_chart)).await.is_ok_and(|found| found.items.is_empty())
    }

    /// The chart's `policy` value, which its pods carry as an annotation and read as a file.
    pub fn chart_policy(&self) -> Option<Object> {
        let annotations = self.template()?.metadata.as_ref()?.annotations.as_ref()?;
        let loaded = Loaded::read("chart", annotations.get("skewgate.dev/policy.yaml")?).ok()?;
        Some(Object::clone(&loaded.objects.first()?.object))
    }
}

async fn get<K: Kept>(api: Api<K>, name: &str) -> anyhow::Result<Option<K>> {
    api::briefly(api.get_opt(name)).await.with_context(|| format!("cannot get the {} {name}", K::kind(&())))
}
