//! Reads the objects of one resource, at a cost that follows what is found and not what else is there.

use std::time::Duration;

use itertools::Itertools;
use kube::Client;
use kube::api::{DynamicObject, GetParams, ListParams};
use kube::core::{ListMeta, Request, Resource as _};

use super::api::{Error, PAGE_SIZE};
use super::discovery::Served;
use crate::facts::{SAMPLE_SIZE, Select, Shortcut};
use crate::object::{Object, Reader};
use crate::text::{is_dns_name, is_label_key, is_label_value};

/// For more objects than this, one list is cheaper than a request for each.
const MAX_READ_SINGLY: usize = 32;
const BUSY_PAUSE: Duration = Duration::from_millis(100);

type Built = Result<http::Request<Vec<u8>>, kube::core::request::Error>;
/// With the token of the next, if there is one.
type Page = (Vec<Object>, Option<String>);

/// It reads text, and not an `Api<DynamicObject>`, for which one deeply nested object fails a whole list.
pub struct Collection<'a> {
    client: &'a Client,
    served: &'a Served,
    requests: Request,
}

impl<'a> Collection<'a> {
    pub fn new(client: &'a Client, served: &'a Served, namespace: Option<&str>) -> Self {
        let path = DynamicObject::url_path(&served.resource, namespace.filter(|_| served.is_namespaced));
        Self { client, served, requests: Request::new(path) }
    }

    /// In the order of their names. Text from users goes into a request only if it can be a name or a label.
    pub async fn select(&self, select: &Select, keep: &impl Fn(&Object) -> bool) -> Result<Vec<Object>, Error> {
        let keep = &|object: &Object| select.picks(object) && keep(object);
        let everything = ListParams::default().limit(PAGE_SIZE);
        match select {
            Select::All => self.list(everything, keep).await,
            Select::Sample => Ok(self.page(&everything.limit(SAMPLE_SIZE as u32), keep).await?.0),
            Select::Name(name) => Ok(Vec::from_iter(self.get(name).await?.filter(keep))),
            Select::Field { shortcut: Shortcut::Names(names), .. } => {
                for name in names {
                    if let Some(found) = self.get(name).await?.filter(keep) {
                        return Ok(vec![found]);
                    }
                }
                self.list(everything, keep).await
            }
            Select::Field { value, shortcut: Shortcut::Label { key, unwanted }, .. } => {
                let rest: String = unwanted.iter().map(|key| format!(",!{key}")).collect();
                let mut found = self.by_labels(&format!("!{key}{rest}"), keep).await?;
                if is_label_value(value) {
                    found.extend(self.by_labels(&format!("{key}={value}{rest}"), keep).await?);
                }
                found.sort_by(|a, b| a.name().cmp(&b.name()));
                Ok(found)
            }
            Select::Labels(labels) if labels.iter().all(|(key, value)| is_label_key(key) && is_label_value(value)) => {
                let selector = labels.iter().map(|(key, value)| format!("{key}={value}")).join(",");
                self.by_labels(&selector, keep).await
            }
            Select::Labels(_) => Ok(Vec::new()),
        }
    }

    /// Selecting from etcd decodes every object in the namespace. So the API server's own cache says
    /// which objects there are, and each is then read afresh.
    async fn by_labels(&self, selector: &str, keep: &impl Fn(&Object) -> bool) -> Result<Vec<Object>, Error> {
        let params = ListParams::default().labels(selector);
        let cached = self.list(params.clone().match_any(), keep).await?;
        if cached.len() > MAX_READ_SINGLY {
            drop(cached);
            return self.list(params.limit(PAGE_SIZE), keep).await;
        }
        let mut fresh = Vec::new();
        for object in &cached {
            // A list of one name costs what a get does, and needs no second permission.
            let name = format!("metadata.name={}", object.name().unwrap_or_default());
            let own = Self::new(self.client, self.served, object.namespace());
            fresh.extend(own.list(ListParams::default().fields(&name), keep).await?);
        }
        Ok(fresh)
    }

    async fn get(&self, name: &str) -> Result<Option<Object>, Error> {
        if !is_dns_name(name) {
            return Ok(None);
        }
        match self.text(|| self.requests.get(name, &GetParams::default())).await {
            Err(Error::NoObject) => Ok(None),
            text => Ok(Some(self.typed(Object::parse(&text?).ok_or_else(Error::unreadable)?))),
        }
    }

    /// It filters page by page, so that only one page of other objects is in memory at a time.
    async fn list(&self, mut params: ListParams, keep: &impl Fn(&Object) -> bool) -> Result<Vec<Object>, Error> {
        let mut objects = Vec::new();
        loop {
            let (page, next) = self.page(&params, keep).await?;
            objects.extend(page);
            params.continue_token = next;
            if params.continue_token.is_none() {
                return Ok(objects);
            }
        }
    }

    async fn page(&self, params: &ListParams, keep: &impl Fn(&Object) -> bool) -> Result<Page, Error> {
        let (text, mut objects, mut page) =
            (self.text(|| self.requests.list(params)).await?, Vec::new(), ListMeta::default());
        let read = Reader::new(&text).mapping(|reader, key| match &*key {
            "items" => reader.list(|reader| {
                objects.extend(Object::read(reader)?.map(|object| self.typed(object)).filter(keep));
                Ok(())
            }),
            "metadata" => reader.value().map(|metadata| page = metadata),
            _ => reader.skip(),
        });
        read.map_err(|_| Error::unreadable())?;
        Ok((objects, page.continue_.filter(|token| !token.is_empty())))
    }

    /// The API server answers 429 while it fills its cache, as it does on a resource's first request.
    /// The caller's deadline ends the wait.
    async fn text(&self, request: impl Fn() -> Built) -> Result<String, Error> {
        let mut pause = BUSY_PAUSE;
        loop {
            match self.client.request_text(request().map_err(kube::Error::BuildRequest)?).await {
                Err(kube::Error::Api(status)) if status.code == 429 => tokio::time::sleep(pause).await,
                answer => return Ok(answer?),
            }
            pause += pause / 2;
        }
    }

    fn typed(&self, mut object: Object) -> Object {
        object.assume_type(&self.served.resource.api_version, &self.served.resource.kind);
        object
    }
}
