//! Names for a kind of object. Kinds collide across groups, so the group is always there.

use std::borrow::Cow;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GroupKind {
    pub group: Cow<'static, str>,
    pub kind: Cow<'static, str>,
}

/// A kind, and the name that webhook rules and RBAC know it by.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Resource {
    pub kind: GroupKind,
    pub plural: Cow<'static, str>,
}

pub const DEPLOYMENT: Resource = Resource::new("apps", "Deployment", "deployments");
pub const STATEFUL_SET: Resource = Resource::new("apps", "StatefulSet", "statefulsets");
pub const DAEMON_SET: Resource = Resource::new("apps", "DaemonSet", "daemonsets");
pub const REPLICA_SET: Resource = Resource::new("apps", "ReplicaSet", "replicasets");
pub const NODE: Resource = Resource::new("", "Node", "nodes");
pub const JOB: Resource = Resource::new("batch", "Job", "jobs");
pub const POD: Resource = Resource::new("", "Pod", "pods");
pub const ROLLOUT: Resource = Resource::new("argoproj.io", "Rollout", "rollouts");
pub const APPLICATION: Resource = Resource::new("argoproj.io", "Application", "applications");
pub const APPLICATION_SET: Resource = Resource::new("argoproj.io", "ApplicationSet", "applicationsets");

impl GroupKind {
    pub const fn new(group: &'static str, kind: &'static str) -> Self {
        Self { group: Cow::Borrowed(group), kind: Cow::Borrowed(kind) }
    }
}

impl Resource {
    pub const fn new(group: &'static str, kind: &'static str, plural: &'static str) -> Self {
        Self { kind: GroupKind::new(group, kind), plural: Cow::Borrowed(plural) }
    }

    /// `plural.group`, as kubectl writes it.
    pub fn qualified_name(&self) -> String {
        format!("{}.{}", self.plural, self.kind.group).trim_end_matches('.').to_owned()
    }
}
