//! Plain requests to an API server.

use kube::Client;
use kube::core::params::ListParams;
use kube::core::{ListMeta, Request};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::model::Object;

const PAGE_SIZE: u32 = 500;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("forbidden")]
    Forbidden,
    #[error("{0}")]
    Other(String),
}

impl Error {
    pub fn other(cause: impl ToString) -> Self {
        Self::Other(cause.to_string())
    }

    pub fn timed_out() -> Self {
        Self::other("no answer in time")
    }
}

#[derive(Deserialize)]
struct Page {
    #[serde(default)]
    metadata: ListMeta,
    items: Option<Vec<Object>>,
}

#[derive(Default)]
pub struct Listed {
    pub objects: Vec<Object>,
    /// Where a watch goes on from. `None` if there is no such resource.
    pub resource_version: Option<String>,
}

/// Filters page by page, so that only one page of other objects is in memory at a time.
pub async fn list(client: &Client, collection: &str, pick: impl Fn(Object) -> Option<Object>) -> Result<Listed, Error> {
    let mut listed = Listed::default();
    let mut params = ListParams::default().limit(PAGE_SIZE);
    loop {
        let request = Request::new(collection).list(&params).map_err(Error::other)?;
        let Some(page) = send::<Page>(client, request).await? else { return Ok(listed) };
        listed.objects.extend(page.items.into_iter().flatten().filter_map(&pick));
        listed.resource_version = page.metadata.resource_version;
        params.continue_token = page.metadata.continue_.filter(|token| !token.is_empty());
        if params.continue_token.is_none() {
            return Ok(listed);
        }
    }
}

pub async fn get<T: DeserializeOwned>(client: &Client, path: &str) -> Result<Option<T>, Error> {
    send(client, http::Request::get(path).body(Vec::new()).map_err(Error::other)?).await
}

/// `None` for a 404.
pub async fn send<T: DeserializeOwned>(client: &Client, request: http::Request<Vec<u8>>) -> Result<Option<T>, Error> {
    // Not `Client::request`, which logs the whole body when it cannot be parsed.
    match client.request_text(request).await {
        Ok(body) => serde_json::from_str(&body).map(Some).map_err(|_| Error::other("the answer could not be read")),
        Err(kube::Error::Api(status)) => match status.code {
            404 => Ok(None),
            403 => Err(Error::Forbidden),
            code => Err(Error::other(format!("HTTP {code}"))),
        },
        Err(error) => Err(Error::other(error)),
    }
}
