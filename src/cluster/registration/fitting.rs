//! Fits the validating entries into one object.
//!
//! Every entry carries the CAs, which are most of its size. So when room is short, several
//! resources share an entry. Only if that is not enough are rules left out, the largest policy's first.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use itertools::Itertools;
use k8s_openapi::api::admissionregistration::v1::ValidatingWebhook;
use serde::Serialize;

use super::entries::{DOMAIN, Entry, Standing};
use super::{conditions, entries};
use crate::cluster::api::stored_size;
use crate::judge::Engine;

/// Of etcd's 1.5 MiB, the rest is left for `managedFields`.
const ETCD_BYTES: usize = 1200 << 10;
/// `kubectl apply` keeps a copy of the object in an annotation.
const ANNOTATION_BYTES: usize = 255 << 10;
/// An RSA-4096 certificate in a `caBundle`.
const AUTHORITY_BYTES: usize = 2800;
/// The rest of a `clientConfig`.
const ADDRESS_BYTES: usize = 200;
/// An entry may have 64 conditions, and each resource takes one.
const RESOURCES_PER_ENTRY: usize = 64;

#[derive(Clone, Copy)]
pub struct Room {
    /// Entries are shared until they take no more than this.
    preferred: usize,
    per_client: usize,
}

impl Room {
    pub fn in_annotation(ca_bundle: &[u8]) -> Self {
        Self { preferred: ANNOTATION_BYTES, per_client: ADDRESS_BYTES + ca_bundle.len() * 4 / 3 }
    }

    /// A replica with a new CA cannot serve until it has added that CA to every entry, so one more always fits.
    pub fn in_etcd(ca_bundle: &[u8]) -> Self {
        let bundle = (ca_bundle.len() * 4 / 3).max(2 * AUTHORITY_BYTES);
        Self { preferred: ETCD_BYTES, per_client: ADDRESS_BYTES + bundle + AUTHORITY_BYTES }
    }
}

pub fn fits_client_side_apply(configuration: &impl Serialize) -> bool {
    stored_size(configuration) <= ANNOTATION_BYTES
}

/// The entries, and the origins of the rules that are left out.
pub fn fit(engine: &Engine, vital: &[String], room: Room) -> (Vec<ValidatingWebhook>, BTreeSet<String>) {
    let mut bindings = Vec::from_iter(engine.bindings());
    let weights = engine.bindings().filter_map(|binding| binding.origin.as_ref()).counts();
    bindings.sort_by_cached_key(|it| {
        (it.origin.as_ref().map(|origin| (weights.get(origin), origin)), it.watch.resource.qualified_name())
    });

    let packed = |count: usize| {
        let entries: Vec<_> =
            entries::by_resource(bindings.iter().take(count).copied()).flat_map(|it| entries::of(&it, vital)).collect();
        let bytes = |webhooks: &Vec<_>| stored_size(webhooks) + webhooks.len() * room.per_client;
        let first_that_fits = |entries: &[Entry], levels: &[Standing]| {
            levels.iter().map(|kept| share(entries, *kept)).find(|it| bytes(it) <= room.preferred)
        };
        let webhooks = first_that_fits(&entries, &[Standing::Added, Standing::Twin, Standing::Open]);
        let webhooks = webhooks.unwrap_or_else(|| {
            let small = with_small_twins(entries);
            first_that_fits(&small, &[Standing::Open]).unwrap_or_else(|| share(&small, Standing::BuiltIn))
        });
        (bytes(&webhooks) <= ETCD_BYTES, webhooks)
    };
    if let (true, webhooks) = packed(bindings.len()) {
        return (webhooks, BTreeSet::new());
    }
    let built_in = bindings.partition_point(|binding| binding.origin.is_none());
    let count = built_in + Vec::from_iter(built_in + 1..bindings.len()).partition_point(|count| packed(*count).0);
    (packed(count).1, bindings.iter().skip(count).filter_map(|binding| binding.origin.clone()).collect())
}

fn with_small_twins(entries: Vec<Entry>) -> Vec<Entry> {
    entries.into_iter().map(|it| Entry { webhook: it.smaller.unwrap_or(it.webhook), smaller: None, ..it }).collect()
}

/// Joins the entries below `lowest_kept` that differ only in their resource and its condition.
fn share(entries: &[Entry], lowest_kept: Standing) -> Vec<ValidatingWebhook> {
    let (mut kept, mut shared) = (Vec::new(), Vec::<(ValidatingWebhook, Vec<&ValidatingWebhook>)>::new());
    for Entry { standing, webhook, .. } in entries {
        if *standing >= lowest_kept {
            kept.push(webhook.clone());
            continue;
        }
        let frame = ValidatingWebhook { name: String::new(), rules: None, match_conditions: None, ..webhook.clone() };
        match shared.iter_mut().rfind(|(own, members)| *own == frame && members.len() < RESOURCES_PER_ENTRY) {
            Some((_, members)) => members.push(webhook),
            None => shared.push((frame, vec![webhook])),
        }
    }
    let join = |(index, (frame, members)): (usize, (ValidatingWebhook, Vec<&ValidatingWebhook>))| {
        let rules = members.iter().flat_map(|it| it.rules.iter().flatten()).cloned().collect();
        let parts = members.iter().flat_map(|it| it.rules.iter().flatten().zip(it.match_conditions.iter().flatten()));
        // Workloads have one condition between them, and it is the longest.
        let mut by_expression: IndexMap<_, Vec<_>> = IndexMap::new();
        for (rule, own) in parts {
            by_expression.entry(&own.expression).or_default().push(rule);
        }
        let own = by_expression.iter().map(|(expression, rules)| conditions::only_for(rules, expression));
        let conditions = Vec::from_iter(own.enumerate().map(|(index, it)| entries::condition(&index.to_string(), it)));
        ValidatingWebhook {
            name: format!("shared-{index}.{DOMAIN}"),
            rules: Some(rules),
            match_conditions: Some(conditions).filter(|it| !it.is_empty()),
            ..frame
        }
    };
    kept.extend(shared.into_iter().enumerate().map(join));
    kept
}
