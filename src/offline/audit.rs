//! Judges what a cluster already stores, and says how far each of its clusters and databases can go.

use std::collections::HashSet;
use std::sync::Arc;

use indexmap::IndexMap;

use super::headroom::{self, Headroom};
use super::pins::PlacedFinding;
use super::stock::Stock;
use super::stock::outlook::{self, UpgradeStatus};
use crate::cluster::Snapshot;
use crate::facts::{Facts, Failure, Query};
use crate::finding::{Code, Finding};
use crate::guards::{Trigger, topology};
use crate::judge::{Engine, Verdict};
use crate::labels::TOPOLOGY_LABEL;
use crate::object::{Change, DEPLOYMENT, NODE, Object, Origin, Resource};
use crate::policy::format::TOPOLOGY;

#[derive(Default)]
pub struct Audit {
    pub read: usize,
    /// The objects that a guard looked at.
    pub verdicts: Vec<(Arc<Object>, Verdict)>,
    pub headrooms: Vec<Headroom>,
    /// The resources that could not be listed.
    pub failures: Vec<Failure>,
    /// The same, of those that only the catalogue asks for.
    pub gaps: Vec<Failure>,
    pub outlooks: Vec<UpgradeStatus>,
    pub misfits: Vec<PlacedFinding>,
}

/// `progress` hears of each resource, and how many of its objects have been read.
pub fn run(
    engine: &Engine,
    cluster: &Snapshot,
    namespace: Option<&str>,
    progress: &dyn Fn(&Resource, usize),
) -> anyhow::Result<Audit> {
    let (mut audit, mut stock, chosen) = (Audit::default(), Vec::new(), resources(engine));
    let implied = Stock::resources(engine).into_iter().filter(|resource| !chosen.contains_key(resource));
    for (resource, version) in chosen.clone().into_iter().chain(implied.map(|resource| (resource, ""))) {
        let read = std::cell::Cell::new(0);
        let is_guarded = |object: &Object| {
            engine.bindings_for(object).any(|binding| !binding.watch.is_implied())
                || engine.mutators().any(|it| it.target().is_stamped(object))
        };
        let keep = |object: &Object| {
            read.set(read.get() + 1);
            progress(&resource, read.get());
            is_guarded(object) || Stock::is_of_interest(engine, object)
        };
        progress(&resource, 0);
        let query = Query { namespace: namespace.map(str::to_owned), ..Query::all(resource.clone()) };
        match cluster.scan(&query, version, &keep) {
            Ok(objects) => stock.extend(objects.into_iter().map(Arc::new).inspect(|object| {
                if is_guarded(object) {
                    audit.add(engine, cluster, object.clone());
                }
            })),
            Err(failure) if chosen.contains_key(&resource) => audit.failures.push(failure),
            Err(failure) => audit.gaps.push(failure),
        }
        audit.read += read.get();
    }
    if audit.failures.is_empty() {
        let objects = Vec::from_iter(audit.verdicts.iter().map(|(object, _)| object.clone()));
        note_unused(
            engine,
            &Vec::from_iter(objects.iter().map(Arc::as_ref)),
            audit.verdicts.iter_mut().map(|(_, it)| it),
        );
    }
    (audit.outlooks, audit.misfits) = outlook::of(engine, &Stock::of_objects(engine, cluster, &stock)?);
    // One Node stands for them all: the one that holds the control plane back.
    let nodes = audit.headrooms.extract_if(.., |headroom| headroom.object.is_a(&NODE.kind));
    let oldest = nodes.min_by_key(|headroom| headroom.workers);
    audit.headrooms.extend(oldest);
    audit.headrooms.iter_mut().for_each(|headroom| headroom.heed(&audit.outlooks));
    Ok(audit)
}

/// Warns of each Topology that none of these objects uses. `verdicts` has one for each object.
pub fn note_unused<'a>(engine: &Engine, objects: &[&Object], verdicts: impl Iterator<Item = &'a mut Verdict>) {
    let deployments = || objects.iter().filter(|object| object.is_a(&DEPLOYMENT.kind));
    let labelled: HashSet<_> = deployments().filter_map(|it| Some((it.namespace(), topology::used_by(it)?))).collect();
    // One in a file is split when it is rendered.
    let to_split: HashSet<_> =
        deployments().filter(|it| !it.at("metadata.uid").exists()).map(|it| (it.namespace(), it.name())).collect();
    for (object, verdict) in objects.iter().zip(verdicts).filter(|(object, _)| object.is_a(&TOPOLOGY.kind)) {
        let (namespace, name, is_of_pods) = (object.namespace(), object.name(), object.at("spec.placement").is("Pods"));
        let is_used = labelled.contains(&(namespace, name.unwrap_or_default().into()));
        let message = match is_of_pods {
            true if !is_used => {
                format!("nothing uses it; put its name in the label {TOPOLOGY_LABEL} of a pod template")
            }
            true if object.at("metadata.uid").exists() && !object.at("status").exists() => {
                "no skewgate has placed its pods; set the chart's value placement.enabled".to_owned()
            }
            false if !is_used && !to_split.contains(&(namespace, name)) => {
                "nothing uses it; run skewgate render on it and its Deployment, or set spec.placement to Pods"
                    .to_owned()
            }
            _ => continue,
        };
        let finding = Finding::warning(Code::TopologyUnused, "metadata.name", message).raised_by(topology::NAME);
        verdict.findings.extend(engine.settle(finding, Some(object), None));
    }
}

/// Each with the newest API version that its guard knows.
fn resources(engine: &Engine) -> IndexMap<Resource, &'static str> {
    let watches =
        engine.chosen_bindings().map(|binding| &binding.watch).filter(|watch| watch.trigger == Trigger::Write);
    let watched = watches.map(|watch| (watch.resource.clone(), watch.api_versions.last().copied().unwrap_or_default()));
    let mut resources: IndexMap<_, _> =
        watched.chain(engine.mutators().map(|it| (it.target().resource.clone(), "v1"))).collect();
    resources.sort_by_cached_key(|resource, _| resource.qualified_name());
    resources
}

impl Audit {
    fn add(&mut self, engine: &Engine, cluster: &Snapshot, object: Arc<Object>) {
        let answer = |query: &Query| cluster.answer(query, object.version());
        let standing = Change::baseline(&object, Origin::File);
        let mut verdict = Facts::gather(|facts| engine.validate(&standing, facts), answer);
        for mutator in engine.mutators().filter(|mutator| mutator.target().is_stamped(&object)) {
            let stale = mutator.audit(&object).map(|finding| finding.raised_by(mutator.name()));
            verdict.findings.extend(stale.and_then(|finding| engine.settle(finding, Some(&object), None)));
        }
        self.headrooms.extend(headroom::of(engine, &object, &answer));
        self.verdicts.push((object, verdict));
    }
}
