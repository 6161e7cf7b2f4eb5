//! Answers guards' queries from the live API. Nothing is cached: a stale fact gives a wrong verdict.

use std::sync::Arc;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{APIGroup, APIResourceList};
use kube::Client;
use kube::core::Request;
use kube::core::params::ListParams;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tokio::time::{Instant, timeout_at};

use crate::model::text::brief;
use crate::model::{Answer, Failure, Object, Query, Related, Select};

const PAGE_SIZE: u32 = 500;

pub struct Lookup<'a> {
    pub client: &'a Client,
    /// The API version of the object under review. Related objects are read in it where it is
    /// served, which spares a conversion.
    pub preferred_version: &'a str,
    pub deadline: Instant,
}

#[derive(Debug, thiserror::Error)]
enum Error {
    #[error("forbidden")]
    Forbidden,
    #[error("{0}")]
    Other(String),
}

#[derive(Deserialize)]
struct Page {
    #[serde(default)]
    metadata: kube::core::ListMeta,
    items: Option<Vec<Object>>,
}

impl Lookup<'_> {
    pub async fn answer(&self, query: &Query) -> Answer {
        let timed_out = || Err(Error::Other("no answer in time".to_owned()));
        match timeout_at(self.deadline, self.fetch(query)).await.unwrap_or_else(|_| timed_out()) {
            Ok(objects) => Answer::Found(
                objects.into_iter().map(|object| Related { object: Arc::new(object), previous: None }).collect(),
            ),
            Err(Error::Forbidden) => Answer::Failed(Failure::Forbidden { permission: describe(query) }),
            Err(Error::Other(cause)) => {
                Answer::Failed(Failure::Unavailable { attempt: describe(query), cause: brief(&cause) })
            }
        }
    }

    async fn fetch(&self, query: &Query) -> Result<Vec<Object>, Error> {
        let kind = &query.resource.kind;
        // These come from users' objects and go into a URL. What is no name cannot exist.
        let name = if let Select::Name(name) = &query.select { Some(name.as_str()) } else { None };
        if ![Some(&*kind.group), query.namespace.as_deref(), name].into_iter().flatten().all(is_path_segment) {
            return Ok(Vec::new());
        }
        let Some((api_version, plural)) = self.discover(query).await? else { return Ok(Vec::new()) };
        let scope = query.namespace.as_ref().map(|namespace| format!("/namespaces/{namespace}")).unwrap_or_default();
        let collection = format!("/apis/{api_version}{scope}/{plural}");

        let mut objects = match &query.select {
            Select::Name(name) => Vec::from_iter(self.get::<Object>(&format!("{collection}/{name}")).await?),
            Select::Field { path, value } => self.list(&collection, |object| object.at(path).is(value)).await?,
        };
        objects.iter_mut().for_each(|object| object.assume_type(&api_version, &kind.kind));
        Ok(objects)
    }

    /// The API version and plural under which the kind is served. `None` if it is not.
    async fn discover(&self, query: &Query) -> Result<Option<(String, String)>, Error> {
        let kind = &query.resource.kind;
        let Some(group) = self.get::<APIGroup>(&format!("/apis/{}", kind.group)).await? else { return Ok(None) };
        let mut versions = group.versions;
        versions.sort_by_key(|served| served.version != self.preferred_version);
        for served in versions {
            let listed = self.get::<APIResourceList>(&format!("/apis/{}", served.group_version)).await?;
            let mut resources = listed.into_iter().flat_map(|listed| listed.resources);
            if let Some(resource) =
                resources.find(|resource| resource.kind == kind.kind && !resource.name.contains('/'))
            {
                return Ok(Some((served.group_version, resource.name)));
            }
        }
        Ok(None)
    }

    /// Filters page by page, so that only one page of other objects is in memory at a time.
    async fn list(&self, collection: &str, keep: impl Fn(&Object) -> bool) -> Result<Vec<Object>, Error> {
        let mut objects = Vec::new();
        let mut params = ListParams::default().limit(PAGE_SIZE);
        loop {
            let request = Request::new(collection).list(&params).map_err(other)?;
            let Some(page) = self.send::<Page>(request).await? else { return Ok(objects) };
            objects.extend(page.items.into_iter().flatten().filter(&keep));
            params.continue_token = page.metadata.continue_.filter(|token| !token.is_empty());
            if params.continue_token.is_none() {
                return Ok(objects);
            }
        }
    }

    async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<Option<T>, Error> {
        self.send(http::Request::get(path).body(Vec::new()).map_err(other)?).await
    }

    /// `None` for a 404.
    async fn send<T: DeserializeOwned>(&self, request: http::Request<Vec<u8>>) -> Result<Option<T>, Error> {
        // Not `Client::request`, which logs the whole body when it cannot be parsed.
        match self.client.request_text(request).await {
            Ok(body) => serde_json::from_str(&body).map(Some).map_err(|_| other("the answer could not be read")),
            Err(kube::Error::Api(status)) => match status.code {
                404 => Ok(None),
                403 => Err(Error::Forbidden),
                code => Err(other(format!("HTTP {code}"))),
            },
            Err(error) => Err(other(error)),
        }
    }
}

fn other(cause: impl ToString) -> Error {
    Error::Other(cause.to_string())
}

fn is_path_segment(text: &str) -> bool {
    text.len() <= 253
        && text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "-.".contains(c))
}

/// In the words of RBAC: `list machinepools.cluster.x-k8s.io in namespace prod`.
fn describe(query: &Query) -> String {
    let verb = if matches!(query.select, Select::Name(_)) { "get" } else { "list" };
    let scope =
        query.namespace.as_ref().map(|namespace| format!(" in namespace {}", brief(namespace))).unwrap_or_default();
    format!("{verb} {}{scope}", brief(&query.resource.qualified_name()))
}
