//! Judges what the cluster stores, one object at a time, so that a large fleet takes time and not memory.

use std::time::Duration;

use itertools::Itertools;
use parking_lot::Mutex;
use tokio::time::Instant;

use super::{Discovery, Lookup};
use crate::facts::{Facts, Failure, Query};
use crate::finding::Finding;
use crate::guards::{FailurePolicy, Trigger, Watch};
use crate::judge::{Binding, Engine};
use crate::object::{Change, Object};

const LIST_TIMEOUT: Duration = Duration::from_secs(600);
/// For one object and all its lookups.
const OBJECT_TIMEOUT: Duration = Duration::from_secs(30);

/// One for each resource on which a guard can deny. Nodes are left to `skewgate audit`, and so are workloads until
/// a system is enforced: a cluster has too many to read every few minutes for nothing.
pub fn watches(engine: &Engine) -> Vec<&Watch> {
    let is_audited = |Binding { watch, settings, .. }: &&Binding| {
        let is_sent = watch.trigger == Trigger::Write && watch.failure_policy != FailurePolicy::OfflineOnly;
        is_sent && !watch.is_labelled() && !settings.is_advisory
    };
    let watches = engine.bindings().filter(is_audited).map(|binding| &binding.watch);
    let in_order = watches.sorted_by_cached_key(|watch| (watch.resource.qualified_name(), watch.asked_by));
    in_order.unique_by(|watch| watch.resource.qualified_name()).collect()
}

/// `on_listed` sees every object. `on_faults` gets the errors of one, and what would be errors in Enforce mode, but
/// only if somebody has asked for its kind.
pub async fn find(
    engine: &Engine,
    cluster: &Discovery,
    watch: &Watch,
    on_listed: impl Fn(&Object),
    mut on_faults: impl FnMut(&Object, Vec<Finding>),
) -> Result<(), Failure> {
    let preferred_version = watch.newest_version();
    let lookup = |timeout| Lookup { cluster, preferred_version, deadline: Instant::now() + timeout };
    let guarded = Mutex::new(Vec::new());
    let note = |object: &Object| {
        on_listed(object);
        let is_judged =
            !watch.is_implied() && (engine.bindings_for(object).next().is_some() || engine.has_pins(object));
        if let Some(name) = object.name().filter(|_| is_judged) {
            guarded.lock().push(Query::named_beside(object, watch.resource.clone(), name));
        }
        false
    };
    lookup(LIST_TIMEOUT).scan(&Query::all(watch.resource.clone()), note).await?;

    for query in guarded.into_inner() {
        // Read again, so that it is as fresh as the objects that it is held against.
        let lookup = lookup(OBJECT_TIMEOUT);
        let Some(object) = lookup.scan(&query, |object| !object.is_being_deleted()).await?.pop() else { continue };
        let faults = faults_of(engine, &object, &lookup).await;
        if !faults.is_empty() {
            on_faults(&object, faults);
        }
    }
    Ok(())
}

async fn faults_of(engine: &Engine, object: &Object, lookup: &Lookup<'_>) -> Vec<Finding> {
    let (standing, mut facts) = (Change::standing(object), Facts::default());
    loop {
        match engine.validate(&standing, &facts) {
            Ok(verdict) => return verdict.findings.into_iter().filter(Finding::would_deny).collect(),
            Err(query) => facts.insert(Query::clone(&query), lookup.answer(&query).await),
        }
    }
}
