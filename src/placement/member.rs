//! What is kept of a pod that names a Topology, and the patches that place it.

use k8s_openapi::api::core::v1::{Pod, PodSpec, Toleration, Volume};
use k8s_openapi::jiff::Timestamp;
use kube::ResourceExt;
use serde_json::{Value, json};

use super::owner::{Kind, Owner};
use super::volumes::Reach;
use crate::guards::topology::{Group, tolerations};
use crate::labels::{GATE, GATED_LABEL, GROUP_LABEL, TOPOLOGY_LABEL};
use crate::records::Subject;

const COST: &str = "controller.kubernetes.io/pod-deletion-cost";
/// On a pod in the remainder's group: the group that could not schedule the pod that it replaces.
const INSTEAD_OF: &str = "skewgate.dev/instead-of";

/// A Topology's namespace and name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Key {
    pub namespace: String,
    pub name: String,
}

#[derive(Clone, Debug, Default)]
pub struct Member {
    pub topology: Key,
    pub name: String,
    pub uid: String,
    pub version: String,
    pub owner: Option<Owner>,
    pub finalizers: Vec<String>,
    pub group: Option<String>,
    pub instead_of: Option<String>,
    pub cost: Option<i32>,
    pub gate: Option<Gate>,
    /// Someone else may have removed the gate and left this.
    pub has_gated_label: bool,
    /// The scheduler has found no node for it.
    pub is_unschedulable: bool,
    /// Those of its volumes, until it has a node.
    pub claims: Vec<String>,
    /// Likewise.
    pub tolerations: Vec<Toleration>,
}

#[derive(Clone, Debug, Default)]
pub struct Gate {
    pub since: Timestamp,
    /// The part of the pod's spec that a group adds to.
    pub spec: Value,
    /// Anywhere, until the leader has looked at its volumes.
    pub reach: Reach,
    /// Those of other controllers.
    others: Vec<String>,
}

impl Gate {
    /// Why the pod cannot join this group.
    pub fn obstacle(&self, group: &Group) -> Option<&'static str> {
        let of_volumes =
            || (!self.reach.allows(group, &self.spec)).then_some("no node of that group can use its volumes");
        group.obstacle(&self.spec).or_else(of_volumes)
    }
}

impl Member {
    /// `None` for a pod that has ended or is ending.
    pub fn of(pod: &Pod) -> Option<Self> {
        let (spec, status) = (pod.spec.as_ref()?, pod.status.as_ref());
        let has_ended =
            status.and_then(|it| it.phase.as_deref()).is_some_and(|it| ["Succeeded", "Failed"].contains(&it));
        if has_ended || pod.metadata.deletion_timestamp.is_some() {
            return None;
        }
        let gates = || spec.scheduling_gates.iter().flatten().map(|gate| &gate.name);
        let gate = gates().any(|name| name == GATE).then(|| Gate {
            since: pod.creation_timestamp().map(|time| time.0).unwrap_or_default(),
            spec: scheduling_of(spec),
            others: gates().filter(|name| *name != GATE).cloned().collect(),
            reach: Reach::default(),
        });
        let mut conditions = status.into_iter().flat_map(|it| it.conditions.iter().flatten());
        let refusal = conditions.find(|it| it.type_ == "PodScheduled" && it.reason.as_deref() == Some("Unschedulable"));

        let label = |key| pod.labels().get(key).cloned();
        let unscheduled = Some(spec).filter(|spec| spec.node_name.is_none());
        Some(Self {
            topology: Key { namespace: pod.namespace()?, name: label(TOPOLOGY_LABEL).unwrap_or_default() },
            name: pod.name_any(),
            uid: pod.uid()?,
            version: pod.resource_version()?,
            owner: Owner::among(pod.owner_references()),
            finalizers: pod.finalizers().into(),
            group: label(GROUP_LABEL),
            instead_of: pod.annotations().get(INSTEAD_OF).cloned(),
            cost: pod.annotations().get(COST).and_then(|cost| cost.parse().ok()),
            has_gated_label: pod.labels().contains_key(GATED_LABEL),
            is_unschedulable: refusal.is_some() && spec.node_name.is_none(),
            claims: unscheduled
                .into_iter()
                .flat_map(|it| it.volumes.iter().flatten())
                .filter_map(|it| claim_of(pod, it))
                .collect(),
            tolerations: unscheduled.and_then(|it| it.tolerations.clone()).unwrap_or_default(),
            gate,
        })
    }

    /// The group whose share it fills.
    pub fn seat(&self) -> Option<&str> {
        self.instead_of.as_deref().or(self.group.as_deref()).filter(|_| self.gate.is_none())
    }

    pub fn is_of(&self, kind: Kind) -> bool {
        self.owner.as_ref().is_some_and(|owner| owner.kind == kind)
    }

    /// What it has in common with the pod that would replace it.
    pub fn lineage(&self) -> &str {
        self.owner.as_ref().filter(|owner| owner.kind != Kind::StatefulSet).map_or(&self.name, |owner| &owner.name)
    }

    /// If it is of a StatefulSet.
    pub fn ordinal(&self) -> Option<u64> {
        self.name.rsplit_once('-')?.1.parse().ok()
    }

    pub fn confined_to(&self, reach: Reach) -> Self {
        Self { gate: self.gate.clone().map(|gate| Gate { reach, ..gate }), ..self.clone() }
    }

    pub fn subject(&self) -> Subject {
        let (namespace, name, uid) = (Some(self.topology.namespace.clone()), self.name.clone(), Some(self.uid.clone()));
        Subject { api_version: "v1".into(), kind: "Pod".into(), namespace, name, uid }
    }

    /// Each patch names the version that it was made from, and so fails if the pod has changed since.
    pub fn with_cost(&self, cost: i32) -> Value {
        json!({"metadata": {"resourceVersion": self.version, "annotations": {COST: cost.to_string()}}})
    }

    /// `None` if it has them all.
    pub fn tolerating(&self, wanted: &[Value]) -> Option<Value> {
        let all = tolerations(&json!({"tolerations": self.tolerations}), wanted);
        (all.len() > self.tolerations.len())
            .then(|| json!({"metadata": {"resourceVersion": self.version}, "spec": {"tolerations": all}}))
    }

    pub fn without_gate(&self) -> Value {
        let others = |gate: &Gate| Value::from_iter(gate.others.iter().map(|it| json!({"name": it})));
        // If only the label is left, any gate that it has is another controller's.
        let spec = Value::from_iter(self.gate.iter().map(|gate| ("schedulingGates", others(gate))));
        json!({"metadata": {"resourceVersion": self.version, "labels": {GATED_LABEL: null}}, "spec": spec})
    }

    pub fn placed(&self, group: Option<&Group>, instead_of: Option<&Group>, cost: Option<i32>) -> Value {
        let mut patch = json!({
            "metadata": {
                "resourceVersion": self.version,
                "labels": {GROUP_LABEL: group.map(|group| &group.name), GATED_LABEL: null},
                "annotations": {COST: cost.or(self.cost).map(|cost| cost.to_string()), INSTEAD_OF: instead_of.map(|group| &group.name)},
            },
            "spec": self.without_gate().get("spec"),
        });
        if let Some((group, gate)) = group.zip(self.gate.as_ref()) {
            json_patch::merge(&mut patch, &json!({"spec": group.applied_to(&gate.spec)}));
        }
        patch
    }
}

/// What `pod` lacks of being placed in `group`, as when another webhook has overwritten a part of the write.
pub fn missing_part(pod: &Pod, group: Option<&Group>) -> Option<&'static str> {
    let spec = pod.spec.as_ref()?;
    if spec.scheduling_gates.iter().flatten().any(|gate| gate.name == GATE) {
        return Some("the removal of its gate");
    }
    let group = group?;
    if pod.labels().get(GROUP_LABEL) != Some(&group.name) {
        return Some("its group's label");
    }
    group.missing_from(&scheduling_of(spec))
}

fn claim_of(pod: &Pod, volume: &Volume) -> Option<String> {
    let own = volume.ephemeral.as_ref().map(|_| format!("{}-{}", pod.name_any(), volume.name));
    own.or(volume.persistent_volume_claim.as_ref().map(|it| it.claim_name.clone()))
}

fn scheduling_of(spec: &PodSpec) -> Value {
    json!({"affinity": spec.affinity, "nodeSelector": spec.node_selector, "tolerations": spec.tolerations})
}
