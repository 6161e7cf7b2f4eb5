//! A sound Topology's groups, whatever the total.

use std::collections::BTreeMap;
use std::time::Duration;

use k8s_openapi::jiff::SignedDuration;
use serde_json::{Value, json};

use super::affinity;
use super::affinity::REQUIRED;
use crate::rules::{Rounding, Share, apportion};

#[derive(Clone, Debug, Default)]
pub struct Placement {
    /// In the order of the rules, but with the remainder last.
    pub groups: Vec<Group>,
    /// One for each group but the last.
    pub shares: Vec<Share>,
    pub rounding: Rounding,
    /// skewgate places a workload's pods. Otherwise `render` splits a Deployment.
    pub is_of_pods: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Group {
    /// As its label spells it.
    pub name: String,
    pub node_selector: Option<Value>,
    pub tolerations: Vec<Value>,
    pub fallback_after: Option<Duration>,
}

impl Placement {
    /// One for each group.
    pub fn wanted(&self, total: u64) -> Vec<u64> {
        apportion::apportion(&self.shares, self.rounding, total)
    }

    pub fn order(&self, sizes: Vec<u64>) -> impl Iterator<Item = usize> {
        apportion::order(&self.shares, self.rounding, sizes)
    }

    /// For a StatefulSet, whose pods keep their groups whatever its size.
    pub fn by_ordinal(&self) -> Self {
        Self { rounding: apportion::steady(&self.shares, self.rounding), ..self.clone() }
    }

    /// The group that grows with this pod, counted from 0.
    pub fn group_of(&self, index: u64) -> Option<usize> {
        self.wanted(index)
            .into_iter()
            .zip(self.wanted(index.checked_add(1)?))
            .position(|(before, after)| after > before)
    }

    pub fn index_of(&self, group: &str) -> Option<usize> {
        self.groups.iter().position(|own| own.name == group)
    }
}

impl Group {
    /// A merge patch for a pod's spec.
    pub fn applied_to(&self, spec: &Value) -> Value {
        let joined = self.node_selector.as_ref().map(|own| affinity::both(affinity::of_pod(spec), own));
        let affinity = joined.map(|joined| ("affinity", json!({"nodeAffinity": {REQUIRED: joined}})));
        let tolerations = (!self.tolerations.is_empty()).then(|| affinity::tolerations(spec, &self.tolerations));
        affinity.into_iter().chain(tolerations.map(|all| ("tolerations", all.into()))).collect()
    }

    /// Which part of what `applied_to` adds is not in this spec.
    pub fn missing_from(&self, spec: &Value) -> Option<&'static str> {
        let is_confined = |group| affinity::of_pod(spec).is_some_and(|own| affinity::is_confined(own, group));
        if !self.node_selector.as_ref().is_none_or(is_confined) {
            Some("its group's node affinity")
        } else if !self.tolerations.iter().all(|toleration| affinity::tolerates(spec, toleration)) {
            Some("its group's tolerations")
        } else {
            None
        }
    }

    /// Whether a pod with this spec could run on a node, once it has joined. Taints aside.
    pub fn admits_on(&self, spec: &Value, node: &str, labels: &BTreeMap<String, String>) -> bool {
        let mut wanted = spec.get("nodeSelector").and_then(Value::as_object).into_iter().flatten();
        wanted.all(|(key, value)| labels.get(key).map(String::as_str) == value.as_str())
            && affinity::of_pod(spec)
                .into_iter()
                .chain(&self.node_selector)
                .all(|it| affinity::selects(it, node, labels))
    }

    /// Why a pod with this spec cannot join it.
    pub fn obstacle(&self, spec: &Value) -> Option<&'static str> {
        affinity::obstacle(spec, self.node_selector.as_ref()?)
    }
}

/// Such as `90s` or `1h30m`. At least a second, or a pod would go before the scheduler had tried twice.
pub fn parse_duration(text: &str) -> Option<Duration> {
    let duration = Duration::try_from(text.parse::<SignedDuration>().ok()?).ok()?;
    (1..=u64::from(u32::MAX)).contains(&duration.as_secs()).then_some(duration)
}
