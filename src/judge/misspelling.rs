//! A typo in a kind or a group would take an object past its guard.
//!
//! Many projects use the same kinds, and groups that are nearly the same. Such a group is no typo.

use super::Binding;
use crate::finding::{Code, Finding};
use crate::guards::FailurePolicy;
use crate::object::Object;
use crate::text::quoted;

const MAX_TYPOS: usize = 2;
/// The longest first label that is taken for an acronym, as in `eks.aws.upbound.io` and `ecs.aws.upbound.io`.
const MAX_ACRONYM: usize = 3;
/// The kinds that rightly have no group.
const CORE_KINDS: &str = "Binding ComponentStatus ConfigMap Endpoints Event LimitRange Namespace Node \
    PersistentVolume PersistentVolumeClaim Pod PodTemplate ReplicationController ResourceQuota Secret Service \
    ServiceAccount";
/// Groups and kinds of a project's earlier API that are within [`MAX_TYPOS`] of today's.
const FORMER_KINDS: [(&str, &str); 2] = [("cluster.k8s.io", "Cluster"), ("kubermatic.k8s.io", "Cluster")];

/// `namesakes` watch the kinds that differ from the object's by letter case at most.
pub fn check(object: &Object, namesakes: &[Binding]) -> Option<Finding> {
    let is_core = object.group().is_empty() && CORE_KINDS.split_whitespace().any(|kind| kind == object.kind());
    let is_guarded = namesakes.iter().any(|binding| object.is_a(&binding.watch.resource.kind));
    if is_core || is_guarded || FORMER_KINDS.contains(&(object.group(), object.kind())) {
        return None;
    }
    let group = object.group().to_lowercase();
    let may_be_meant = |binding: &&Binding| {
        let wanted = &binding.watch.resource.kind.group;
        // Such as `cluster.x-k8s.io` for a control plane. Any other parent domain may be a group of its own.
        let is_cut_short = wanted.ends_with(&format!(".{group}"))
            && binding.guard.watches().iter().any(|watch| watch.resource.kind.group == group);
        // Such as a Job: many projects have the kind, and few of its objects opt in.
        let is_opted_out = binding.watch.failure_policy == FailurePolicy::OfflineOnly && binding.watch.is_labelled();
        !binding.watch.is_implied()
            && !is_opted_out
            && (group.is_empty() || is_cut_short || typos(&group, wanted).is_some())
    };
    let distance = |binding: &&Binding| typos(&group, &binding.watch.resource.kind.group).unwrap_or(usize::MAX);
    let nearest = namesakes.iter().filter(may_be_meant).min_by_key(distance)?;
    let meant = &nearest.watch.resource.kind;
    let (field, written, wanted) = if object.kind() == meant.kind {
        ("apiVersion", format!("the group {}", quoted(object.group())), &meant.group)
    } else {
        ("kind", quoted(object.kind()), &meant.kind)
    };
    let message = format!("no guard knows {written} here, so this was not checked; did you mean {}?", quoted(wanted));
    Some(Finding::warning(Code::KindMisspelt, field, message).raised_by(nearest.guard.name()))
}

/// How many typos make one group of the other. `None` if they are two groups.
fn typos(written: &str, wanted: &str) -> Option<usize> {
    let labels = written.split_once('.').zip(wanted.split_once('.'));
    let are_sibling_services =
        labels.is_some_and(|(own, meant)| own.1 == meant.1 && own.0 != meant.0 && meant.0.len() <= MAX_ACRONYM);
    if are_sibling_services || written.len().abs_diff(wanted.len()) > MAX_TYPOS {
        return None;
    }
    Some(strsim::osa_distance(written, wanted)).filter(|typos| *typos <= MAX_TYPOS)
}
