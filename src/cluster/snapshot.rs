//! A cluster as one command sees it: read-only, and asked each question once.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use itertools::Itertools;
use tokio::runtime::Runtime;
use tokio::time::Instant;

use super::installation::Installation;
use super::{Discovery, Lookup, StoredPolicies, api};
use crate::facts::{Answer, Cluster, Failure, Query, Related, Select};
use crate::object::{Object, Resource};
use crate::policy::Policy;
use crate::policy::format::{API_VERSION, GATE_POLICY};

const QUERY_TIMEOUT: Duration = Duration::from_secs(60);
/// For every page of one resource together.
const SCAN_TIMEOUT: Duration = Duration::from_secs(600);

type ByValue = HashMap<String, Vec<Related>>;

pub struct Snapshot {
    cluster: Discovery,
    runtime: Runtime,
    answers: RefCell<HashMap<Query, Answer>>,
    /// Whole lists by the value of one field, so that many clusters in a namespace cost one list.
    indexes: RefCell<HashMap<(Query, &'static str), ByValue>>,
}

impl Snapshot {
    /// With no kubeconfig, that of kubectl.
    pub fn open(kubeconfig: Option<&Path>) -> anyhow::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let client = runtime.block_on(super::connect(kubeconfig))?;
        Ok(Self { cluster: Discovery::new(client), runtime, answers: RefCell::default(), indexes: RefCell::default() })
    }

    /// That of the kubeconfig's context.
    pub fn default_namespace(&self) -> &str {
        self.cluster.client.default_namespace()
    }

    fn lookup<'a>(&'a self, preferred_version: &'a str, timeout: Duration) -> Lookup<'a> {
        Lookup { cluster: &self.cluster, preferred_version, deadline: Instant::now() + timeout }
    }

    pub fn scan(&self, query: &Query, version: &str, keep: &dyn Fn(&Object) -> bool) -> Result<Vec<Object>, Failure> {
        self.runtime.block_on(self.lookup(version, SCAN_TIMEOUT).scan(query, keep))
    }

    /// Runs other reads of the same cluster.
    pub fn read<T>(&self, read: impl AsyncFnOnce(&Discovery) -> T) -> T {
        self.runtime.block_on(read(&self.cluster))
    }

    pub fn policies(&self) -> Result<Vec<Policy>, Failure> {
        let (mut stored, lookup) = (StoredPolicies::default(), self.lookup(API_VERSION, QUERY_TIMEOUT));
        stored.replace(&self.runtime.block_on(lookup.scan(&Query::all(GATE_POLICY), |_| true))?);
        Ok(stored.in_force().cloned().collect())
    }

    /// The chart's `policy` value, which the webhook reads as a file.
    pub fn chart_policy(&self) -> anyhow::Result<Option<Policy>> {
        let object = self.runtime.block_on(Installation::find(self.cluster.client.clone()))?.into_chart_policy()?;
        // An invalid one reaches no replica that serves.
        Ok(object.and_then(|object| Policy::read(&object).ok()))
    }
}

impl Cluster for Snapshot {
    fn is_namespaced(&self, resource: &Resource) -> Option<bool> {
        let served = self.runtime.block_on(async { api::briefly(self.cluster.find(&resource.kind, "")).await });
        Some(served.ok()??.is_namespaced)
    }

    fn stored(&self, object: &Object, resource: &Resource) -> Result<Option<Object>, Failure> {
        let Some(name) = object.name() else { return Ok(None) };
        let query = Query::named_beside(object, resource.clone(), name);
        Ok(self.runtime.block_on(self.lookup(object.version(), QUERY_TIMEOUT).scan(&query, |_| true))?.pop())
    }

    fn answer(&self, query: &Query, version: &str) -> Answer {
        let Select::Field { path, value, .. } = &query.select else {
            let ask = || self.runtime.block_on(self.lookup(version, QUERY_TIMEOUT).answer(query));
            return self.answers.borrow_mut().entry(query.clone()).or_insert_with(ask).clone();
        };
        let key = (Query { select: Select::All, ..query.clone() }, *path);
        if !self.indexes.borrow().contains_key(&key) {
            let answer = self.answer(&key.0, version);
            let Answer::Found(found) = answer else { return answer };
            let by_value = found.into_iter().into_group_map_by(|it| it.object.at(path).string().into_owned());
            self.indexes.borrow_mut().insert(key.clone(), by_value);
        }
        Answer::Found(self.indexes.borrow().get(&key).and_then(|index| index.get(value)).cloned().unwrap_or_default())
    }
}
