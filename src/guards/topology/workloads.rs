//! The kinds that may name a Topology, and which of them have their pods placed.

use std::borrow::Cow;

use crate::labels::{GROUP_LABEL, TOPOLOGY_LABEL};
use crate::object::{
    DAEMON_SET, DEPLOYMENT, FieldPath, JOB, Node, Object, POD, REPLICA_SET, ROLLOUT, Resource, STATEFUL_SET,
};

const TEMPLATE: &str = "spec.template";

pub struct Workload {
    pub resource: Resource,
    /// The path of its pod template, which for a pod is empty.
    template: &'static str,
    /// Its pods belong to a ReplicaSet, a StatefulSet or a Job.
    pub is_placed: bool,
}

/// A kind that is not here may well make one that is, so nothing is said of it.
pub static ALL: [Workload; 13] = [
    placed(DEPLOYMENT, TEMPLATE),
    placed(REPLICA_SET, TEMPLATE),
    placed(STATEFUL_SET, TEMPLATE),
    placed(JOB, TEMPLATE),
    placed(Resource::new("batch", "CronJob", "cronjobs"), "spec.jobTemplate.spec.template"),
    placed(ROLLOUT, TEMPLATE),
    unplaced(POD, ""),
    unplaced(DAEMON_SET, TEMPLATE),
    unplaced(Resource::new("", "ReplicationController", "replicationcontrollers"), TEMPLATE),
    unplaced(Resource::new("apps.openshift.io", "DeploymentConfig", "deploymentconfigs"), TEMPLATE),
    unplaced(Resource::new("apps.kruise.io", "CloneSet", "clonesets"), TEMPLATE),
    unplaced(Resource::new("apps.kruise.io", "StatefulSet", "statefulsets"), TEMPLATE),
    unplaced(Resource::new("apps.kruise.io", "DaemonSet", "daemonsets"), TEMPLATE),
];

const fn placed(resource: Resource, template: &'static str) -> Workload {
    Workload { resource, template, is_placed: true }
}

const fn unplaced(resource: Resource, template: &'static str) -> Workload {
    Workload { resource, template, is_placed: false }
}

impl Workload {
    pub fn of(object: &Object) -> Option<&'static Self> {
        ALL.iter().find(|it| object.is_a(&it.resource.kind))
    }

    pub fn has_template(&self) -> bool {
        !self.template.is_empty()
    }

    /// The path of a field in its pods.
    pub fn in_pod(&self, keys: &str) -> FieldPath {
        FieldPath::from(format!("{}.{keys}", self.template).trim_start_matches('.'))
    }

    pub fn pod_label(&self) -> FieldPath {
        self.in_pod("metadata.labels").key(TOPOLOGY_LABEL)
    }
}

fn pod_labels(object: &Object) -> Node<'_> {
    Workload::of(object).map(|own| object.follow(&own.in_pod("metadata.labels"))).unwrap_or_default()
}

/// The Topology that an object's pods name, unless they have their group already.
pub fn named_by_pods(object: &Object) -> Option<Cow<'_, str>> {
    pod_labels(object).get(TOPOLOGY_LABEL).str().filter(|_| !has_group(object))
}

pub fn has_group(object: &Object) -> bool {
    pod_labels(object).get(GROUP_LABEL).exists()
}

/// Such as the Job of a CronJob, which is judged in its place.
pub fn is_made_by_another(object: &Object) -> bool {
    object.owners().any(|owner| ALL.iter().any(|it| it.resource.kind.kind == owner.get("kind").string()))
}

/// The Topology that places an object's pods, or that a Deployment is a member of.
pub fn used_by(object: &Object) -> Option<Cow<'_, str>> {
    let as_member = || object.label(TOPOLOGY_LABEL).filter(|_| object.is_a(&DEPLOYMENT.kind));
    named_by_pods(object).or_else(as_member).filter(|_| Workload::of(object).is_some_and(|it| it.is_placed))
}
