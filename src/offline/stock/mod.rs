//! What a repository or a cluster runs, with no change in view.

pub mod itinerary;
pub mod outlook;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::sync::Arc;

use anyhow::Context;
use indexmap::IndexSet;
use serde_json::json;

use super::pins::inventory::{Installation, Inventory};
use super::pins::survey::{self, Located};
use crate::carriers::Input;
use crate::catalog::Catalog;
use crate::cluster::Snapshot;
use crate::facts::{API_SERVERS, Answer, Failure, Query};
use crate::guards::FailurePolicy;
use crate::guards::kubernetes::KUBELET;
use crate::guards::version_change::version_in;
use crate::judge::Engine;
use crate::object::{NODE, Object, Resource};
use crate::pins;
use crate::policy::format::fit::KUBERNETES;
use crate::rules::version::{self, Version};
use crate::source::{Document, Loaded};

#[derive(Default)]
pub struct Stock {
    pub pins: Vec<Located>,
    /// As a flag or a cluster gives them.
    pub api_servers: Vec<Version>,
    /// The oldest kubelet.
    pub workers: Option<Version>,
}

impl Stock {
    pub fn of_files(engine: &Engine, loaded: &Loaded) -> Self {
        let pins = survey::of(engine.catalog(), &Vec::from_iter(loaded.manifests.iter().chain(&loaded.others))).pins;
        let kubelets = Vec::from_iter(loaded.manifests.iter().filter_map(|it| kubelet_of(&it.object)));
        Self { pins, api_servers: Vec::new(), workers: version::oldest(&kubelets).cloned() }
    }

    /// Of a cluster's objects, which [`Self::is_of_interest`] picks.
    pub fn of_objects(engine: &Engine, cluster: &Snapshot, objects: &[Arc<Object>]) -> anyhow::Result<Self> {
        // As a path, so that what shares a namespace is nearest.
        let path = |object: &Object| {
            Vec::from_iter([object.namespace(), Some(object.kind()), object.name()].into_iter().flatten()).join("/")
        };
        let manifests = Vec::from_iter(objects.iter().map(|object| Document::detached(object.clone(), &path(object))));
        let mut stock =
            Self { pins: survey::of(engine.catalog(), &Vec::from_iter(&manifests)).pins, ..Self::default() };
        if let Answer::Found(servers) = cluster.answer(&Query::all(API_SERVERS), "") {
            let versions = Vec::from_iter(servers.iter().filter_map(|it| version_in(it.object.at("gitVersion"))));
            stock.add_api_servers(&versions, "the API server")?;
        }
        Ok(stock)
    }

    /// With the resources that could not be listed.
    pub fn of_cluster(engine: &Engine, cluster: &Snapshot) -> anyhow::Result<(Self, Vec<Failure>)> {
        let (mut objects, mut failures, oldest) = (Vec::new(), Vec::new(), RefCell::new(None::<Version>));
        let keep = |object: &Object| {
            let kubelets = Vec::from_iter(oldest.take().into_iter().chain(kubelet_of(object)));
            oldest.replace(version::oldest(&kubelets).cloned());
            Self::is_of_interest(engine, object)
        };
        for resource in Self::resources(engine).into_iter().chain([NODE]) {
            match cluster.scan(&Query::all(resource), "", &keep) {
                Ok(found) => objects.extend(found.into_iter().map(Arc::new)),
                Err(failure) => failures.push(failure),
            }
        }
        Ok((Self { workers: oldest.take(), ..Self::of_objects(engine, cluster, &objects)? }, failures))
    }

    /// Those in which a cluster stores the versions of systems.
    pub fn resources(engine: &Engine) -> IndexSet<Resource> {
        let watches = engine.bindings().map(|binding| &binding.watch);
        let stored = watches.filter(|watch| watch.is_of_system() && watch.failure_policy != FailurePolicy::OfflineOnly);
        let mut resources = IndexSet::from_iter(stored.map(|watch| watch.resource.clone()));
        resources.sort();
        resources
    }

    /// A release shows what runs of the chart that it refers to.
    pub fn is_of_interest(engine: &Engine, object: &Object) -> bool {
        object.at("spec.chartRef").exists() || !pins::find(engine.catalog(), Input::alone(object)).pins.is_empty()
    }

    /// The oldest joins the pins, as the system `kubernetes`.
    pub fn add_api_servers(&mut self, versions: &[Version], origin: &str) -> anyhow::Result<()> {
        self.api_servers.extend_from_slice(versions);
        let Some(oldest) = version::oldest(versions) else { return Ok(()) };
        let spec = json!({
            "name": KUBERNETES,
            "title": "Kubernetes",
            "isKubernetes": true,
            "resources": [{"resource": {"kind": "APIServer", "plural": "apiservers"}, "version": "spec.version"}],
            "upgrades": [{"maxMinors": 1, "strength": "Documented"}],
        });
        let catalog = Catalog::new([Arc::new(serde_json::from_value(spec)?)].into_iter(), |_| false);
        let server = json!({"apiVersion": "v1", "kind": "APIServer", "spec": {"version": oldest.to_string()}});
        let host = Document::detached(Object::of(&server).context("cannot describe the API server")?.into(), origin);
        self.pins.extend(survey::of(&catalog, &[&host]).pins);
        Ok(())
    }

    /// Where the API server is known, it alone is the cluster.
    pub fn inventory(&self) -> Inventory<'_> {
        let installations = self.pins.iter().filter_map(|located| Installation::of(located, Some(located)));
        let is_cluster =
            |it: &Installation<'_>| it.is_cluster && (self.api_servers.is_empty() || it.system() == KUBERNETES);
        installations.map(|it| Installation { is_cluster: is_cluster(&it), ..it }).collect()
    }
}

fn kubelet_of(object: &Object) -> Option<Version> {
    object.is_a(&NODE.kind).then(|| version_in(object.at(KUBELET)))?
}
