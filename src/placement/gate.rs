//! The webhook's patch for a new pod: the scheduling gate, and the label that marks it.
//!
//! The API server calls again if a later webhook has changed the pod, so the patch also mends what an earlier
//! call left: it takes the gate off a pod that has got a node, and puts back one that was overwritten.

use json_patch::Patch;
use json_patch::jsonptr::PointerBuf;
use serde_json::json;

use super::owner::Owner;
use crate::finding::Finding;
use crate::guards::topology;
use crate::labels::{GATE, GATED_LABEL, GROUP_LABEL, TOPOLOGY_LABEL};
use crate::object::patch::{add, remove};
use crate::object::{FieldPath, Object};

/// Unless `is_gating`, it adds no gate.
pub fn patch(pod: &Object, is_gating: bool) -> Patch {
    let gates = pod.at("spec.schedulingGates");
    let position = gates.find_item("name", GATE).map(|(index, _)| index);
    let wants_gate = can_be_placed(pod) && (is_gating || position.is_some());

    let gates_path = PointerBuf::from_tokens(["spec", "schedulingGates"]);
    let of_gate = match position {
        Some(index) if !wants_gate => Some(remove(gates_path.with_trailing_token(index))),
        None if wants_gate && !gates.has_items() => Some(add(gates_path, json!([{"name": GATE}]))),
        None if wants_gate => Some(add(gates_path.with_trailing_token("-"), json!({"name": GATE}))),
        _ => None,
    };
    let label_path = PointerBuf::from_tokens(["metadata", "labels", GATED_LABEL]);
    let of_label = match pod.label(GATED_LABEL) {
        Some(_) if !wants_gate => Some(remove(label_path)),
        None if wants_gate => Some(add(label_path, "true".into())),
        _ => None,
    };
    Patch(of_gate.into_iter().chain(of_label).collect())
}

/// The API server refuses a pod that has both a node and a gate.
fn can_be_placed(pod: &Object) -> bool {
    needs_group(pod) && has_owner(pod) && !pod.at("spec.nodeName").is_set() && pod.at("spec").exists()
}

/// For a pod that names a Topology, and whose kind of owner rules out a group.
pub fn warning(pod: &Object) -> Option<Finding> {
    (needs_group(pod) && !has_owner(pod))
        .then(|| topology::unplaceable(FieldPath::from("metadata.labels").key(TOPOLOGY_LABEL)))
}

fn needs_group(pod: &Object) -> bool {
    pod.label(TOPOLOGY_LABEL).is_some() && pod.label(GROUP_LABEL).is_none()
}

fn has_owner(pod: &Object) -> bool {
    Owner::among(&pod.at("metadata.ownerReferences").read::<Vec<_>>().unwrap_or_default()).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{object, with};

    #[test]
    fn a_second_call_leaves_the_gate_and_its_label_together_and_other_gates_alone() {
        let (ours, theirs) = (json!({"name": GATE}), json!({"name": "example.com/quota"}));
        let gated = json!({
            "apiVersion": "v1", "kind": "Pod",
            "metadata": {
                "labels": {TOPOLOGY_LABEL: "web", GATED_LABEL: "true"},
                "ownerReferences": [{"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "web", "uid": "1", "controller": true}],
            },
            "spec": {"schedulingGates": [theirs, ours]},
        });
        let overwritten = json!({"spec": {"schedulingGates": [theirs]}});
        for (edit, is_gating, stays_gated) in [
            (json!({}), false, true),
            (json!({"spec": {"nodeName": "a"}}), true, false),
            (overwritten.clone(), true, true),
            (overwritten, false, false),
            (json!({"metadata": {"labels": {GATED_LABEL: null}}}), true, true),
            (json!({"metadata": {"labels": null}}), true, false),
            (
                json!({"metadata": {"ownerReferences": [{"apiVersion": "apps.kruise.io/v1beta1", "kind": "StatefulSet", "controller": true}]}}),
                true,
                false,
            ),
            (json!({"metadata": {"labels": {GROUP_LABEL: "spot"}}}), true, false),
        ] {
            let mut pod = with(gated.clone(), edit.clone());
            let operations = patch(&object(&pod), is_gating);
            json_patch::patch(&mut pod, &operations).unwrap();
            let gates = if stays_gated { json!([theirs, ours]) } else { json!([theirs]) };
            assert_eq!(pod["spec"]["schedulingGates"], gates, "{edit}");
            assert_eq!(pod["metadata"]["labels"][GATED_LABEL].is_string(), stays_gated, "{edit}");
        }
    }
}
