//! Answers guards' queries from the live API. Nothing is cached: a stale fact gives a wrong verdict.

use std::sync::Arc;

use k8s_openapi::api::core::v1::Secret;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{APIGroup, APIResourceList};
use kube::Client;
use tokio::time::{Instant, timeout_at};

use super::api::{self, Error};
use super::user_cluster;
use crate::model::text::{brief, is_dns_name};
use crate::model::{API_SERVERS, Answer, Failure, KubeconfigSecret, Object, Query, Related, Select};

pub struct Lookup<'a> {
    pub client: &'a Client,
    /// The API version of the object under review. Related objects are read in it where it is
    /// served, which spares a conversion.
    pub preferred_version: &'a str,
    pub deadline: Instant,
}

impl Lookup<'_> {
    pub async fn answer(&self, query: &Query) -> Answer {
        self.try_answer(query).await.unwrap_or_else(Answer::Failed)
    }

    async fn try_answer(&self, query: &Query) -> Result<Answer, Failure> {
        let client = match &query.through {
            None => self.client.clone(),
            Some(secret) => match self.open(secret).await? {
                Some(client) => client,
                None => {
                    return Ok(Answer::nowhere(format!(
                        "there is no Secret {secret}, so the user cluster was not listed"
                    )));
                }
            },
        };
        let objects = self.in_time(describe(query), self.fetch(&client, query)).await?;
        Ok(Answer::Found(
            objects.into_iter().map(|object| Related { object: Arc::new(object), previous: None }).collect(),
        ))
    }

    /// `attempt` is in the words of RBAC, so that a 403 names the permission.
    async fn in_time<T>(&self, attempt: String, request: impl Future<Output = Result<T, Error>>) -> Result<T, Failure> {
        timeout_at(self.deadline, request).await.unwrap_or_else(|_| Err(Error::timed_out())).map_err(
            |error| match error {
                Error::Forbidden => Failure::Forbidden { permission: attempt },
                Error::Other(cause) => Failure::Unavailable { attempt, cause: brief(&cause) },
            },
        )
    }

    async fn open(&self, secret: &KubeconfigSecret) -> Result<Option<Client>, Failure> {
        let KubeconfigSecret { namespace, name } = secret;
        if !is_dns_name(namespace) {
            return Ok(None);
        }
        let path = format!("/api/v1/namespaces/{namespace}/secrets/{name}");
        let attempt = format!("get secrets named {name} in namespace {namespace}");
        let Some(found) = self.in_time(attempt, api::get::<Secret>(self.client, &path)).await? else { return Ok(None) };
        let connected = match found.data.unwrap_or_default().get("kubeconfig") {
            Some(kubeconfig) => user_cluster::connect(&kubeconfig.0).await,
            None => Err("has no key kubeconfig"),
        };
        connected.map(Some).map_err(|reason| Failure::BadKubeconfig { secret: secret.to_string(), reason })
    }

    async fn fetch(&self, client: &Client, query: &Query) -> Result<Vec<Object>, Error> {
        if query.resource == API_SERVERS {
            return api::get(client, "/version").await.map(Vec::from_iter);
        }
        // These come from users' objects and go into a URL. What is no name cannot exist.
        let name = if let Select::Name(name) = &query.select { Some(name.as_str()) } else { None };
        if ![query.namespace.as_deref(), name].into_iter().flatten().all(is_dns_name) {
            return Ok(Vec::new());
        }
        let Some((api_version, plural)) = self.discover(client, query).await? else { return Ok(Vec::new()) };
        let root = if api_version.contains('/') { "apis" } else { "api" };
        let scope = query.namespace.as_ref().map(|namespace| format!("/namespaces/{namespace}")).unwrap_or_default();
        let collection = format!("/{root}/{api_version}{scope}/{plural}");

        let mut objects = match &query.select {
            Select::All => api::list(client, &collection, |_| true).await?.objects,
            Select::Name(name) => Vec::from_iter(api::get::<Object>(client, &format!("{collection}/{name}")).await?),
            Select::Field { path, value } => {
                api::list(client, &collection, |object| object.at(path).is(value)).await?.objects
            }
        };
        objects.iter_mut().for_each(|object| object.assume_type(&api_version, &query.resource.kind.kind));
        Ok(objects)
    }

    /// The API version and plural under which the kind is served. `None` if it is not.
    async fn discover(&self, client: &Client, query: &Query) -> Result<Option<(String, String)>, Error> {
        let kind = &query.resource.kind;
        if matches!(&*kind.group, "" | "apps") {
            let api_version = format!("{}/v1", kind.group).trim_start_matches('/').to_owned();
            return Ok(Some((api_version, query.resource.plural.to_string())));
        }
        let Some(group) = api::get::<APIGroup>(client, &format!("/apis/{}", kind.group)).await? else {
            return Ok(None);
        };
        let mut versions = group.versions;
        versions.sort_by_key(|served| served.version != self.preferred_version);
        for served in versions {
            let listed = api::get::<APIResourceList>(client, &format!("/apis/{}", served.group_version)).await?;
            let mut resources = listed.into_iter().flat_map(|listed| listed.resources);
            if let Some(resource) =
                resources.find(|resource| resource.kind == kind.kind && !resource.name.contains('/'))
            {
                return Ok(Some((served.group_version, resource.name)));
            }
        }
        Ok(None)
    }
}

/// `list machinepools.cluster.x-k8s.io in namespace prod`
fn describe(query: &Query) -> String {
    let verb = if matches!(query.select, Select::Name(_)) || query.resource == API_SERVERS { "get" } else { "list" };
    let scope = match (&query.namespace, &query.through) {
        (_, Some(_)) => " in the user cluster".to_owned(),
        (Some(namespace), None) => format!(" in namespace {}", brief(namespace)),
        (None, None) => String::new(),
    };
    format!("{verb} {}{scope}", brief(&query.resource.qualified_name()))
}
