//! Reads what a cluster stores, as one environment.

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use super::Snapshot;
use crate::build::{Build, FoundBy};
use crate::facts::{API_SERVERS, Answer, Cluster, Failure, Query};
use crate::finding::overrides_on;
use crate::guards::version_change::version_in;
use crate::guards::{FailurePolicy, Trigger, Watch};
use crate::judge::Engine;
use crate::object::{DEPLOYMENT, Object, Resource};
use crate::rules::Version;
use crate::source::Document;

#[derive(Default)]
pub struct Scan {
    /// The objects that a guard is about, or that hold a version or an override.
    pub build: Build,
    pub api_servers: Vec<Version>,
    pub read: usize,
    /// The resources that could not be listed.
    pub failures: Vec<Failure>,
    /// The same, of those that nobody has asked for.
    pub gaps: Vec<Failure>,
}

/// `progress` hears of each resource, and how many of its objects have been read.
pub fn run(engine: &Engine, cluster: &Snapshot, namespace: Option<&str>, progress: &dyn Fn(&Resource, usize)) -> Scan {
    let (mut scan, mut documents) = (Scan::default(), Vec::new());
    for (resource, (version, is_implied)) in resources(engine) {
        let read = std::cell::Cell::new(0);
        let keep = |object: &Object| {
            progress(&resource, read.replace(read.get() + 1));
            // A release shows what runs of the chart that it refers to.
            engine.is_guarded(object)
                || object.at("spec.chartRef").exists()
                || engine.has_pins(object)
                || !overrides_on(object).is_empty()
        };
        let query = Query { namespace: namespace.map(str::to_owned), ..Query::all(resource.clone()) };
        match cluster.scan(&query, version, &keep) {
            Ok(objects) => documents.extend(objects.into_iter().map(as_document)),
            Err(failure) if is_implied => scan.gaps.push(failure),
            Err(failure) => scan.failures.push(failure),
        }
        scan.read += read.get();
    }
    if let Answer::Found(servers) = cluster.answer(&Query::all(API_SERVERS), "") {
        scan.api_servers.extend(servers.iter().filter_map(|it| version_in(it.object.at("gitVersion"))));
    }
    Scan { build: Build::of_clusters(FoundBy::Cluster, [("cluster".to_owned(), documents)]), ..scan }
}

fn as_document(object: Object) -> Arc<Document> {
    let path = [object.namespace(), Some(object.kind()), object.name()].into_iter().flatten().join("/");
    Document::detached(object.into(), &path)
}

/// Each with the newest API version that its guard knows, and whether nobody has asked for it.
fn resources(engine: &Engine) -> IndexMap<Resource, (&'static str, bool)> {
    let is_only_in_files = |it: &Watch| it.is_of_system() && it.failure_policy == FailurePolicy::OfflineOnly;
    // A cluster has too many pods to read, and a workload's kind has another watch, for its template.
    let is_stored = |it: &&Watch| !is_only_in_files(it) && it.label.is_none();
    let is_implied = |it: &Watch| it.is_implied() || (it.is_labelled() && it.resource != DEPLOYMENT);
    let watches = engine.bindings().map(|it| &it.watch).filter(|it| it.trigger == Trigger::Write).filter(is_stored);
    // The last of each resource stays.
    let watches = watches.sorted_by_key(|watch| std::cmp::Reverse((is_implied(watch), watch.asked_by)));
    let watched = watches.map(|it| (it.resource.clone(), (it.newest_version(), is_implied(it))));
    let mut resources: IndexMap<_, _> =
        watched.chain(engine.patches_deployments().then_some((DEPLOYMENT, ("v1", false)))).collect();
    resources.sort_by_cached_key(|resource, (_, is_implied)| (*is_implied, resource.qualified_name()));
    resources
}
