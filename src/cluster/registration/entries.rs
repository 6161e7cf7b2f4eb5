//! The validating entries: one for each resource and failure policy, so that a write costs one call at most.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use k8s_openapi::api::admissionregistration::v1::{
    MatchCondition, RuleWithOperations as Rule, ValidatingWebhook, ValidatingWebhookConfiguration,
};

use super::conditions;
use super::reach::{NAMESPACE_NAME, Reach, requirement, selector};
use crate::guards::{FailurePolicy, Trigger, Watch};
use crate::judge::{Binding, Engine};
use crate::object::Resource;

pub const DOMAIN: &str = "skewgate.dev";
pub const KUBE_SYSTEM: &str = "kube-system";
pub const WRITES: &[&str] = &["CREATE", "UPDATE"];
/// A real write may leave an Event, and a line in a report.
pub const SIDE_EFFECTS: &str = "NoneOnDryRun";
/// Long enough for lookups.
const TIMEOUT_SECONDS: i32 = 10;
/// For what a cluster runs on, which waits this long when skewgate hangs.
pub const SHORT_TIMEOUT_SECONDS: i32 = 3;

/// How much an entry's own name is worth. Audit annotations are filed under it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Standing {
    Added,
    /// A built-in guard's, for the vital namespaces.
    Twin,
    /// A built-in guard's that fails open.
    Open,
    BuiltIn,
}

pub struct Entry {
    pub standing: Standing,
    pub webhook: ValidatingWebhook,
    /// What can take its place when room is short.
    pub smaller: Option<ValidatingWebhook>,
}

/// The bindings of each resource and trigger, built-in ones first.
pub fn by_resource<'a>(bindings: impl Iterator<Item = &'a Binding>) -> impl Iterator<Item = Vec<&'a Binding>> {
    let sent = bindings.filter(|it| it.watch.failure_policy != FailurePolicy::OfflineOnly);
    let in_order = sent.sorted_by_key(|it| (it.origin.is_some(), it.guard.name(), &it.watch.resource.kind.kind));
    let groups = in_order.into_group_map_by(|it| (it.watch.resource.qualified_name(), it.watch.trigger));
    BTreeMap::from_iter(groups).into_values()
}

/// The entries of one group. Where one fails closed, its twin guards the vital namespaces, which
/// must never depend on skewgate. They have no client yet.
pub fn of(group: &[&Binding], vital: &[String]) -> Vec<Entry> {
    let Some(first) = group.first() else { return Vec::new() };
    let reaches: Vec<_> = group.iter().map(|binding| Reach::of(binding)).collect();
    // Selectors cost the API server less than conditions, but an entry has only one set of them.
    let shared = reaches.first().filter(|first| reaches.iter().all(|reach| reach == *first));
    let members = group.iter().zip(&reaches);
    let (closed, open): (Vec<_>, Vec<_>) =
        members.partition(|(binding, reach)| binding.fails_closed() && !reach.is_widened);
    let wanted_by = |members: &[(&&Binding, &Reach)]| {
        conditions::any(members.iter().map(|(binding, reach)| (&binding.watch, shared.is_none().then_some(*reach))))
    };
    let entry = |named_after: &Binding, expression: Option<String>, vital_operator: Option<&str>| {
        let Reach { namespaces, labels, .. } = shared.cloned().unwrap_or_default();
        let narrowed = vital_operator.map(|operator| requirement(NAMESPACE_NAME, operator, vital.to_vec()));
        let webhook = ValidatingWebhook {
            namespace_selector: selector(namespaces.into_iter().chain(narrowed)),
            object_selector: selector(labels),
            match_conditions: expression.map(|expression| vec![condition("may-be-guarded", expression)]),
            ..open_entry(name(named_after), group, &first.watch)
        };
        let standing = match named_after.origin {
            Some(_) => Standing::Added,
            None if closed.is_empty() => Standing::Open,
            None => Standing::BuiltIn,
        };
        Entry { standing, webhook, smaller: None }
    };
    let of_overrides = (first.watch.trigger == Trigger::Write).then(conditions::sets_overrides);
    let failing_open = (!open.is_empty()).then(|| wanted_by(&open)).into_iter().chain(of_overrides).join(" || ");

    let Some((first_closed, _)) = closed.first() else {
        let own = entry(first, Some(failing_open), None);
        let eviction = (first.watch.trigger == Trigger::HastyDelete).then(|| for_evictions(&own.webhook, &first.watch));
        let eviction = eviction.map(|webhook| Entry { webhook, smaller: None, ..own });
        return [own].into_iter().chain(eviction).collect();
    };
    let mut refusing = entry(first_closed, Some(wanted_by(&closed)), Some("NotIn"));
    refusing.webhook.failure_policy = Some("Fail".into());
    // One call runs every guard, so this takes only what the other entry does not.
    let is_vital = conditions::in_namespaces(vital);
    let mut leftover = format!("({}) ? {is_vital} : ({failing_open})", wanted_by(&closed));
    if open.is_empty() {
        // It spares most writes the long condition.
        leftover = format!("({is_vital} || {failing_open}) && ({leftover})");
    }
    let mut twin = entry(first, Some(leftover), None);
    if twin.webhook.name == refusing.webhook.name {
        twin.webhook.name.insert_str(0, "vital.");
        twin.standing = if refusing.standing == Standing::Added { Standing::Added } else { Standing::Twin };
    }
    twin.smaller = open.is_empty().then(|| only_vital(entry(first, None, Some("In")).webhook, &twin.webhook.name));
    vec![refusing, twin]
}

/// A twin with no rules of its own can do without its condition: it fails open, and few writes are made in those namespaces.
fn only_vital(mut twin: ValidatingWebhook, name: &str) -> ValidatingWebhook {
    // A cluster-scoped object matches every namespace selector, and would be sent twice.
    for rule in twin.rules.iter_mut().flatten() {
        rule.scope = Some("Namespaced".into());
    }
    ValidatingWebhook { name: name.into(), ..twin }
}

/// The origins of the rules that a configuration from `skewgate webhooks` does not send.
pub fn unregistered(engine: &Engine, stored: Option<&ValidatingWebhookConfiguration>) -> BTreeSet<String> {
    let stored = Vec::from_iter(stored.into_iter().flat_map(|it| it.webhooks.iter().flatten()));
    let sends = |wanted: &ValidatingWebhook, own: &&ValidatingWebhook| {
        let is_same = |a: &Rule, b: &Rule| a.api_groups == b.api_groups && a.resources == b.resources;
        let conditions = own.match_conditions.as_ref();
        let has = |it: &MatchCondition| {
            conditions.is_none_or(|all| all.iter().any(|own| own.expression.contains(&it.expression)))
        };
        wanted.rules.iter().flatten().all(|rule| own.rules.iter().flatten().any(|own| is_same(own, rule)))
            && wanted.match_conditions.iter().flatten().all(has)
    };
    let is_missing = |group: &Vec<&Binding>| {
        of(group, &[KUBE_SYSTEM.into()]).iter().any(|wanted| !stored.iter().any(|own| sends(&wanted.webhook, own)))
    };
    by_resource(engine.bindings()).filter(is_missing).flatten().filter_map(|binding| binding.origin.clone()).collect()
}

fn name(Binding { guard, watch, origin, .. }: &Binding) -> String {
    let prefix = match watch.trigger {
        Trigger::Write => "",
        Trigger::FinalizerRemoval => "release.",
        Trigger::HastyDelete => "delete.",
    };
    match origin {
        None => format!("{prefix}{}.{}.{DOMAIN}", watch.resource.plural, guard.name()),
        Some(_) => format!("{}.rules.{DOMAIN}", watch.resource.qualified_name()),
    }
}

/// `first` picks the API versions, so that a built-in guard gets objects converted to one that it knows.
fn open_entry(name: String, group: &[&Binding], first: &Watch) -> ValidatingWebhook {
    let is_quick = |Binding { guard, watch, .. }: &&Binding| {
        // A system's lookups can only add to its verdict, and give up in time.
        let needs_no_time = watch.is_of_system() || guard.reads().is_empty();
        watch.is_labelled() || (watch.failure_policy == FailurePolicy::FailOpen && needs_no_time)
    };
    let (operations, subresources): (&[_], &[_]) = match first.trigger {
        Trigger::Write => (WRITES, &[""]),
        Trigger::FinalizerRemoval => (&["UPDATE"], &["", "/status"]),
        Trigger::HastyDelete => (&["DELETE"], &[""]),
    };
    // A policy's rule wants every version, and then none is converted either.
    let api_versions = if first.is_version_exact && group.len() > 1 { Watch::ANY_VERSION } else { first.api_versions };
    ValidatingWebhook {
        name,
        rules: Some(vec![rule(&first.resource, api_versions, operations, subresources)]),
        match_policy: first.is_version_exact.then(|| "Exact".into()),
        failure_policy: Some("Ignore".into()),
        side_effects: SIDE_EFFECTS.into(),
        timeout_seconds: Some(if group.iter().all(is_quick) { SHORT_TIMEOUT_SECONDS } else { TIMEOUT_SECONDS }),
        admission_review_versions: vec!["v1".into()],
        ..ValidatingWebhook::default()
    }
}

/// An eviction deletes a pod without calling the entry for deletes. It has none of the pod's labels.
fn for_evictions(deletes: &ValidatingWebhook, watch: &Watch) -> ValidatingWebhook {
    ValidatingWebhook {
        name: deletes.name.replacen("delete.", "evict.", 1),
        rules: Some(vec![rule(&watch.resource, watch.api_versions, &["CREATE"], &["/eviction"])]),
        object_selector: None,
        match_conditions: Some(vec![condition("may-be-guarded", conditions::is_hasty_eviction(watch))]),
        ..deletes.clone()
    }
}

/// A subresource is sent only if it is named, so status and scale writes do not wait for skewgate.
pub fn rule(resource: &Resource, api_versions: &[&str], operations: &[&str], subresources: &[&str]) -> Rule {
    let owned = |words: &[&str]| Some(words.iter().copied().map(String::from).collect());
    Rule {
        api_groups: Some(vec![resource.kind.group.to_string()]),
        api_versions: owned(api_versions),
        operations: owned(operations),
        resources: Some(subresources.iter().map(|subresource| format!("{}{subresource}", resource.plural)).collect()),
        scope: None,
    }
}

pub fn condition(name: &str, expression: String) -> MatchCondition {
    MatchCondition { name: name.into(), expression }
}
