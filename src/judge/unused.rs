//! Topologies that nothing uses. Only an audit sees all that could.

use std::collections::HashSet;

use super::Side;
use crate::finding::{Code, Finding};
use crate::guards::topology;
use crate::guards::topology::Workload;
use crate::labels::TOPOLOGY_LABEL;
use crate::object::{DEPLOYMENT, Object};

/// What the workloads of a build name, each with its namespace.
#[derive(Default)]
pub struct Users {
    labelled: HashSet<(Option<String>, String)>,
    /// One in a file is split when it is rendered.
    to_split: HashSet<(Option<String>, String)>,
}

impl Users {
    pub fn of(side: &Side<'_>) -> Self {
        let mut users = Self::default();
        for (_, resource) in side.resources().filter(|(_, it)| Workload::of(it.object()).is_some()) {
            let workload = &side.namespaces.place(&resource.built()).object;
            let placed = |name: &str| (workload.namespace().map(str::to_owned), name.to_owned());
            users.labelled.extend(topology::used_by(workload).map(|name| placed(&name)));
            let can_be_split = workload.is_a(&DEPLOYMENT.kind) && !workload.at("metadata.uid").exists();
            users.to_split.extend(workload.name().filter(|_| can_be_split).map(placed));
        }
        users
    }

    pub fn warning(&self, object: &Object) -> Option<Finding> {
        let own = (object.namespace().map(str::to_owned), object.name()?.to_owned());
        let (is_of_pods, is_used) = (object.at("spec.placement").is("Pods"), self.labelled.contains(&own));
        let message = if is_of_pods && !is_used {
            format!("nothing uses it; put its name in the label {TOPOLOGY_LABEL} of a pod template")
        } else if is_of_pods && object.at("metadata.uid").exists() && !object.at("status").exists() {
            "no skewgate has placed its pods; set the chart's value placement.enabled".to_owned()
        } else if !is_used && !self.to_split.contains(&own) {
            "nothing uses it; run skewgate render on it and its Deployment, or set spec.placement to Pods".to_owned()
        } else {
            return None;
        };
        Some(Finding::warning(Code::TopologyUnused, "metadata.name", message).raised_by(topology::NAME))
    }
}
