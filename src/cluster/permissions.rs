//! What skewgate's account has to be allowed, derived from what the guards declare.

use std::collections::{BTreeMap, BTreeSet};

use k8s_openapi::api::rbac::v1::{ClusterRole, PolicyRule};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;

use super::registration::NAME;
use super::{report_apis, standing_faults};
use crate::facts::Permission;
use crate::judge::Engine;
use crate::object::{APPLICATION, APPLICATION_SET, JOB, NODE, REPLICA_SET, STATEFUL_SET};

/// The chart's aggregated ClusterRole takes in every ClusterRole with this label.
const AGGREGATE_LABEL: &str = "skewgate.dev/aggregate-to-skewgate";

/// Those of the guards, and of the mutator, that are not switched off.
pub fn reads(engine: &Engine) -> BTreeSet<Permission> {
    let active: BTreeMap<_, _> = engine.bindings().map(|binding| (binding.guard.name(), &binding.guard)).collect();
    let of_mutator = engine.patches_deployments().then(|| Permission::list(&REPLICA_SET));
    let of_overrides = engine.bindings_of(&APPLICATION.kind.kind).first().map(|_| Permission::get(&APPLICATION_SET));
    active.values().flat_map(|guard| guard.reads()).chain(of_mutator).chain(of_overrides).collect()
}

/// What `serve --audit-interval` needs besides the lookups.
pub fn of_audit(engine: &Engine) -> BTreeSet<Permission> {
    let resources = standing_faults::watches(engine).into_iter().map(|watch| &watch.resource);
    resources.flat_map(|resource| [Permission::get(resource), Permission::list(resource)]).collect()
}

/// To write Events, and the reports of one name.
pub fn of_records() -> Vec<Permission> {
    let of_reports = report_apis::ALL.into_iter().flat_map(|api| {
        api.plurals.map(|plural| on(&["get", "list", "patch", "create"], api.group, plural, Some(NAME))).concat()
    });
    on(&["create", "patch"], "events.k8s.io", "events", None).into_iter().chain(of_reports).collect()
}

/// What `serve --place-pods` needs. Deleting is for `fallbackAfter`, and for a pod whose gate cannot be lifted.
pub fn of_placement() -> Vec<Permission> {
    let of_pods = on(&["list", "watch", "patch", "delete"], "", "pods", None);
    [
        of_pods,
        [REPLICA_SET, STATEFUL_SET, JOB].iter().map(Permission::get).collect(),
        // To see on which nodes a pod's volumes can be used.
        ["persistentvolumeclaims", "persistentvolumes"].map(|plural| Permission::new("get", "", plural)).into(),
        vec![Permission::new("get", "storage.k8s.io", "storageclasses"), Permission::list(&NODE)],
        on_own_kind("topologies"),
    ]
    .concat()
}

/// What the server needs in the whole cluster, whatever its guards.
pub fn of_server() -> Vec<Permission> {
    let keeping = |plural| on(&["list", "watch", "patch"], "admissionregistration.k8s.io", plural, Some(NAME));
    let configurations = ["validatingwebhookconfigurations", "mutatingwebhookconfigurations"].map(keeping);
    [configurations.concat(), on_own_kind("gatepolicies")].concat()
}

fn on_own_kind(plural: &str) -> Vec<Permission> {
    let of_status = on(&["patch"], "skewgate.dev", &format!("{plural}/status"), None);
    [on(&["list", "watch"], "skewgate.dev", plural, None), of_status].concat()
}

/// In its own namespace. With a name, `create` allows only a server-side apply of that one object.
pub fn on_lease() -> Vec<Permission> {
    on(&["get", "patch", "create"], "coordination.k8s.io", "leases", Some(NAME))
}

pub fn on_own_secret(name: &str) -> Vec<Permission> {
    on(&["list", "watch", "patch", "create"], "", "secrets", Some(name))
}

fn on(verbs: &[&'static str], group: &str, plural: &str, name: Option<&str>) -> Vec<Permission> {
    verbs.iter().map(|verb| Permission { name: name.map(Into::into), ..Permission::new(verb, group, plural) }).collect()
}

pub fn rules(permissions: impl IntoIterator<Item = Permission>) -> Vec<PolicyRule> {
    let mut verbs: BTreeMap<_, Vec<String>> = BTreeMap::new();
    for Permission { group, plural, name, verb } in permissions {
        verbs.entry((group, plural, name)).or_default().push(verb.into());
    }
    let mut plurals: BTreeMap<_, Vec<String>> = BTreeMap::new();
    for ((group, plural, name), verbs) in verbs {
        plurals.entry((group, verbs, name)).or_default().push(plural);
    }
    let rule = |((group, verbs, name), plurals): ((_, _, Option<String>), _)| PolicyRule {
        api_groups: Some(vec![group]),
        resources: Some(plurals),
        resource_names: name.map(|name| vec![name]),
        verbs,
        non_resource_urls: None,
    };
    plurals.into_iter().map(rule).collect()
}

pub fn cluster_role(permissions: BTreeSet<Permission>) -> ClusterRole {
    let labels = Some([(AGGREGATE_LABEL.into(), "true".into())].into());
    ClusterRole {
        metadata: ObjectMeta { name: Some("skewgate-lookups".into()), labels, ..ObjectMeta::default() },
        rules: Some(rules(permissions)),
        aggregation_rule: None,
    }
}
