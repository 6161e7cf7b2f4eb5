//! What all requests to an API server share: a deadline, and errors in few enough words to log.

use std::fmt::Debug;
use std::time::Duration;

use kube::api::{DynamicObject, ListParams, ObjectMeta, Patch, PatchParams};
use kube::{Api, ResourceExt};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::time::Instant;

use crate::text::brief;

/// For work in the background, which a stalled API server must not hold up for long.
pub const BRIEFLY: Duration = Duration::from_secs(5);
/// The same in every replica and release, so that each can drop what another has applied.
const FIELD_MANAGER: &str = "skewgate";
const CREATOR: &str = "skewgate-create";
pub const PAGE_SIZE: u32 = 500;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("forbidden")]
    Forbidden,
    #[error("another writer came first")]
    Conflict,
    #[error("there is no such object")]
    NoObject,
    #[error("there is no such resource")]
    NoResource,
    /// By the API server's own checks, or by a webhook's.
    #[error("HTTP {0}: {1}")]
    Invalid(u16, String),
    #[error("{0}")]
    Other(String),
}

impl From<kube::Error> for Error {
    fn from(error: kube::Error) -> Self {
        match error {
            kube::Error::Api(status) => match status.code {
                403 if is_terminating(&status) => Self::NoObject,
                403 => Self::Forbidden,
                404 if status.details.is_some_and(|details| !details.name.is_empty()) => Self::NoObject,
                404 => Self::NoResource,
                409 => Self::Conflict,
                code @ (400 | 422) => Self::Invalid(code, brief(&status.message)),
                code => Self::Other(format!("HTTP {code}")),
            },
            // serde's message may quote the answer.
            kube::Error::SerdeError(_) => Self::unreadable(),
            other => Self::Other(other.to_string()),
        }
    }
}

/// Nothing can be created in a namespace that is being deleted.
fn is_terminating(status: &kube::core::Status) -> bool {
    status.details.iter().flat_map(|it| &it.causes).any(|cause| cause.reason == "NamespaceTerminating")
}

impl Error {
    pub fn unreadable() -> Self {
        Self::Other("the answer could not be read".into())
    }

    /// Whether the same request would get the same answer again.
    pub fn is_refusal(&self) -> bool {
        matches!(self, Self::Invalid(..) | Self::Forbidden)
    }
}

pub async fn by<T, E: Into<Error>>(deadline: Instant, request: impl Future<Output = Result<T, E>>) -> Result<T, Error> {
    let answered = tokio::time::timeout_at(deadline, request).await;
    answered.map_err(|_| Error::Other("no answer in time".into()))?.map_err(Into::into)
}

pub async fn briefly<T, E: Into<Error>>(request: impl Future<Output = Result<T, E>>) -> Result<T, Error> {
    by(Instant::now() + BRIEFLY, request).await
}

/// The types of the objects that skewgate keeps up.
pub trait Kept: kube::Resource<DynamicType = ()> + Clone + Debug + DeserializeOwned + Send + Sync + 'static {}

impl<K: kube::Resource<DynamicType = ()> + Clone + Debug + DeserializeOwned + Send + Sync + 'static> Kept for K {}

/// A server-side apply. It creates the object unless that names a uid.
pub async fn apply<K>(api: &Api<K>, object: &K, timeout: Duration) -> Result<Option<K>, Error>
where
    K: kube::Resource + Clone + Debug + DeserializeOwned + Serialize,
{
    let (name, params) = (object.name_any(), PatchParams::apply(FIELD_MANAGER).force());
    unless_beaten(by(Instant::now() + timeout, api.patch(&name, &params, &Patch::Apply(object))).await)
}

/// The same, where the object is large and the answer is not needed.
pub async fn apply_unseen(
    api: &Api<DynamicObject>,
    name: &str,
    object: &(impl Debug + Serialize),
) -> Result<(), Error> {
    let params = PatchParams::apply(FIELD_MANAGER).force();
    briefly(api.patch_metadata(name, &params, &Patch::Apply(object))).await.map(drop)
}

/// For an account that may create only this one name, which takes an apply. It is made as another field manager,
/// so it takes nothing from an object that was created just before.
pub async fn create_if_missing(api: &Api<DynamicObject>, object: &DynamicObject) -> Result<DynamicObject, Error> {
    briefly(api.patch(&object.name_any(), &PatchParams::apply(CREATOR), &Patch::Apply(object))).await
}

/// What `keep` takes of each object's metadata, page by page.
pub async fn list_metadata<K: Clone + Debug + DeserializeOwned, T>(
    api: &Api<K>,
    params: ListParams,
    keep: impl Fn(ObjectMeta) -> T,
) -> Result<Vec<T>, Error> {
    let (mut params, mut kept) = (params.limit(PAGE_SIZE), Vec::new());
    loop {
        let page = briefly(api.list_metadata(&params)).await?;
        kept.extend(page.items.into_iter().map(|it| keep(it.metadata)));
        params.continue_token = page.metadata.continue_.filter(|token| !token.is_empty());
        if params.continue_token.is_none() {
            return Ok(kept);
        }
    }
}

/// As Go writes it, which takes six bytes for each of `&<>`.
pub fn stored_size(value: &impl Serialize) -> usize {
    let json = serde_json::to_vec(value).unwrap_or_default();
    json.len() + 5 * json.iter().filter(|byte| b"&<>".contains(byte)).count()
}

/// Sets the fields that `object` has, if the resource version that it names is still the latest.
pub async fn merge<K: Kept + Serialize>(api: &Api<K>, object: &K) -> Result<Option<K>, Error> {
    unless_beaten(briefly(api.patch(&object.name_any(), &PatchParams::default(), &Patch::Merge(object))).await)
}

/// `None` if another writer came first, which is no failure: the next read shows their version.
fn unless_beaten<K>(written: Result<K, Error>) -> Result<Option<K>, Error> {
    if matches!(written, Err(Error::Conflict)) { Ok(None) } else { written.map(Some) }
}

/// The metadata of a write that is to fail if `stored` has changed or gone in the meantime.
pub fn replacing(stored: &impl kube::Resource) -> ObjectMeta {
    ObjectMeta { uid: stored.uid(), resource_version: stored.resource_version(), ..named(&stored.name_any()) }
}

pub fn named(name: &str) -> ObjectMeta {
    ObjectMeta { name: Some(name.into()), ..Default::default() }
}
