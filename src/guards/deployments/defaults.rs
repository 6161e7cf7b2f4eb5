//! The defaults themselves. Their names are stored in the record, so they never change.

use serde_json::{Value, json};

use super::slot::{Slot, is_set};

/// Tells the Deployments of one Topology apart. Their pods should spread as one set.
const GROUP_LABEL: &str = "skewgate.dev/group";

pub struct SpecDefault {
    pub name: String,
    pub slots: Vec<Slot>,
    /// Written along with the slots, and never taken out.
    pub companion: Option<Slot>,
    /// Whether the thing that it applies to is there. A default is set when this first holds.
    pub trigger: fn(&Value) -> bool,
    /// Whether the spec, as its author wrote it, leaves room for the default.
    pub fits: fn(&Value) -> bool,
}

impl SpecDefault {
    fn new(name: &str, slots: Vec<Slot>) -> Self {
        Self { name: name.to_owned(), slots, companion: None, trigger: |_| true, fits: |_| true }
    }

    /// Whether changing it starts a rollout.
    pub fn is_in_template(&self) -> bool {
        self.slots.iter().any(|slot| slot.path.first() == Some(&"template"))
    }
}

pub fn standard(spec: &Value) -> Vec<SpecDefault> {
    let service_links = SpecDefault::new("service-links", vec![Slot::new("template.spec.enableServiceLinks", false)]);
    [Some(rolling_update()), anti_affinity(spec), Some(service_links), Some(dns_policy())]
        .into_iter()
        .flatten()
        .collect()
}

fn rolling_update() -> SpecDefault {
    let half = |path| Slot::new(path, "50%").over("25%");
    let slots = vec![half("strategy.rollingUpdate.maxSurge"), half("strategy.rollingUpdate.maxUnavailable")];
    SpecDefault {
        companion: Some(Slot::new("strategy.type", "RollingUpdate")),
        fits: |spec| set(spec, "/strategy/type").is_none_or(|kind| kind == "RollingUpdate"),
        ..SpecDefault::new("rolling-update", slots)
    }
}

fn anti_affinity(spec: &Value) -> Option<SpecDefault> {
    let term = json!({
        "weight": 100,
        "podAffinityTerm": {"labelSelector": peers(spec.get("selector")?)?, "topologyKey": "kubernetes.io/hostname"},
    });
    let path = "template.spec.affinity.podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution";
    Some(SpecDefault {
        fits: |spec| set(spec, "/template/spec/affinity/podAntiAffinity").is_none(),
        ..SpecDefault::new("anti-affinity", vec![Slot::new(path, vec![term])])
    })
}

/// The selector less the group label. `None` if nothing is left, which would match every pod.
fn peers(selector: &Value) -> Option<Value> {
    let mut labels = selector.get("matchLabels").and_then(Value::as_object).cloned().unwrap_or_default();
    labels.shift_remove(GROUP_LABEL);
    let mut expressions = selector.get("matchExpressions").and_then(Value::as_array).cloned().unwrap_or_default();
    expressions.retain(|expression| expression.get("key").is_none_or(|key| key != GROUP_LABEL));

    let labels = (!labels.is_empty()).then(|| ("matchLabels", Value::from(labels)));
    let expressions = (!expressions.is_empty()).then(|| ("matchExpressions", Value::from(expressions)));
    (labels.is_some() || expressions.is_some()).then(|| labels.into_iter().chain(expressions).collect())
}

fn dns_policy() -> SpecDefault {
    let slot = Slot::new("template.spec.dnsPolicy", "ClusterFirstWithHostNet").over("ClusterFirst");
    SpecDefault { trigger: uses_host_network, ..SpecDefault::new("dns-policy", vec![slot]) }
}

fn uses_host_network(spec: &Value) -> bool {
    set(spec, "/template/spec/hostNetwork").is_some_and(|on| on == true)
}

fn set<'v>(spec: &'v Value, pointer: &str) -> Option<&'v Value> {
    spec.pointer(pointer).filter(|value| is_set(value))
}
