//! What a guard declares about one resource.

use crate::object::{Action, Change, FieldPath, GroupKind, Object, Origin, Resource};
use crate::policy::format::Condition;

/// The API groups of GitOps and Helm controllers, package managers, upgrade controllers and workloads.
const DELIVERY_DOMAINS: &str = "fluxcd.io fluxcd.controlplane.io argoproj.io helm.cattle.io fleet.cattle.io \
    upgrade.cattle.io helm.crossplane.io helm.m.crossplane.io kappctrl.k14s.io packaging.carvel.dev \
    operators.coreos.com olm.operatorframework.io addons.cluster.x-k8s.io projectsveltos.io helm.k0sproject.io \
    autopilot.k0sproject.io tuppr.home-operations.com apps.kruise.io apps.openshift.io";

#[derive(Clone, Debug, Default)]
pub struct Watch {
    pub resource: Resource,
    /// The API versions whose fields the guard knows, or [`Watch::ANY_VERSION`].
    pub api_versions: &'static [&'static str],
    /// Other API versions belong to another operator, so a write in one of them is not converted and sent.
    pub is_version_exact: bool,
    /// A failed lookup refuses a change to one of these.
    pub version_fields: Vec<FieldPath>,
    pub other_fields: Vec<FieldPath>,
    /// Fields that bear on the verdict, though a change to them alone is not judged.
    pub consulted_fields: Vec<FieldPath>,
    /// The guard has something to say only where the new object meets all of these.
    pub when: Vec<Condition>,
    /// `None` if nobody has said.
    pub is_namespaced: Option<bool>,
    pub asked_by: AskedBy,
    pub looks_for: LooksFor,
    /// Parents of guarded fields that mean something even when empty, so that adding or removing one counts.
    pub sections: &'static [&'static str],
    pub owners: Owners,
    pub failure_policy: FailurePolicy,
    pub trigger: Trigger,
    /// Only objects that have this label, before or after the write, are looked at.
    pub label: Option<Label>,
    /// Only objects that have this field are looked at, such as a label in a pod template. Its parents' types have
    /// to be certain, as they are in a built-in kind.
    pub required_field: Option<FieldPath>,
    /// Requests by users whose names start with one of these are never sent.
    pub exempt_users: &'static [&'static str],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum AskedBy {
    #[default]
    BuiltIn,
    Policy,
    /// It comes with the catalogue. Nothing may fail for its sake, and only updates are sent.
    Nobody,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum LooksFor {
    /// Whatever its guard finds in the object.
    #[default]
    Faults,
    /// A system's version, in a kind of its own.
    VersionInField,
    /// A system's version, in a kind that may carry any system, such as a workload or a Helm release.
    VersionInCarrier,
}

/// The owners that an object may have and still be looked at. The others are a controller's to write.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Owners {
    #[default]
    Any,
    NoController,
    None,
}

/// The requests that a guard is asked about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Trigger {
    /// A create, or an update of a watched field.
    #[default]
    Write,
    /// An update that removes a finalizer, through the status too.
    FinalizerRemoval,
    /// A delete or an eviction with a short grace period.
    HastyDelete,
}

#[derive(Clone, Copy, Debug)]
pub struct Label {
    pub key: &'static str,
    /// `None` for any.
    pub value: Option<&'static str>,
}

/// What happens to a write while skewgate is down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FailurePolicy {
    /// It is refused. Only for custom resources that a cluster does not need in order to heal.
    #[default]
    FailClosed,
    FailOpen,
    /// It is never sent.
    OfflineOnly,
}

impl FailurePolicy {
    /// For a kind that a policy names. A broken cluster, and a broken skewgate, are mended through
    /// Kubernetes' own kinds, Machines, and the kinds that deliver software.
    pub fn for_added(GroupKind { group, kind }: &GroupKind) -> Self {
        let is_under =
            |domain: &str| group.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
        let is_kubernetes = !group.contains('.') || is_under("k8s.io") || kind == "Machine";
        let is_needed_to_heal = is_kubernetes || DELIVERY_DOMAINS.split_whitespace().any(is_under);
        if is_needed_to_heal { Self::FailOpen } else { Self::FailClosed }
    }
}

impl Watch {
    pub const ANY_VERSION: &[&str] = &["*"];

    pub fn new(resource: Resource, api_versions: &'static [&'static str]) -> Self {
        Self { resource, api_versions, is_namespaced: Some(true), ..Self::default() }
    }

    pub fn versions_at(mut self, paths: &[&str]) -> Self {
        self.version_fields.extend(paths.iter().copied().map(FieldPath::from));
        self
    }

    pub fn fields_at(mut self, paths: &[&str]) -> Self {
        self.other_fields.extend(paths.iter().copied().map(FieldPath::from));
        self
    }

    pub fn cluster_scoped(self) -> Self {
        Self { is_namespaced: Some(false), ..self }
    }

    pub fn on_failure(self, failure_policy: FailurePolicy) -> Self {
        Self { failure_policy, ..self }
    }

    /// A cluster replaces broken nodes by making Machines, so nothing may stand in their way.
    pub fn of_machines(self) -> Self {
        Self { owners: Owners::None, ..self.on_failure(FailurePolicy::FailOpen) }
    }

    pub fn is_implied(&self) -> bool {
        self.asked_by == AskedBy::Nobody
    }

    /// It is for the few objects of its kind that have opted in.
    pub fn is_labelled(&self) -> bool {
        self.label.is_some() || self.required_field.is_some()
    }

    pub fn is_of_system(&self) -> bool {
        self.looks_for != LooksFor::Faults
    }

    pub fn is_triggered_by(&self, change: &Change<'_>) -> bool {
        match (self.trigger, change.action()) {
            (Trigger::Write, Action::Write) => true,
            (Trigger::FinalizerRemoval, Action::Write | Action::WriteStatus) => change.origin != Origin::File,
            (Trigger::HastyDelete, Action::Delete(deletion)) => deletion.has_short_grace(),
            _ => false,
        }
    }

    /// Whether the object is one of those watched.
    pub fn selects(&self, change: &Change<'_>) -> bool {
        let has_label = |Label { key, value }| {
            change.objects().filter_map(|it| it.label(key)).any(|own| value.is_none_or(|value| own == value))
        };
        change.object.is_a(&self.resource.kind)
            && !(self.owners == Owners::None && change.object.has_owner())
            && self.required_field.as_ref().is_none_or(|path| change.object.follow(path).exists())
            && self.label.is_none_or(has_label)
    }

    pub fn matches(&self, object: &Object) -> bool {
        self.when.iter().all(|condition| condition.holds(object))
    }

    pub fn newest_version(&self) -> &'static str {
        self.api_versions.last().copied().unwrap_or_default()
    }

    pub fn knows(&self, api_version: &str) -> bool {
        self.api_versions == Self::ANY_VERSION || self.api_versions.contains(&api_version)
    }

    pub fn fields(&self) -> impl Iterator<Item = &FieldPath> {
        self.version_fields.iter().chain(&self.other_fields)
    }

    pub fn is_altered_by(&self, change: &Change<'_>) -> bool {
        change.old.is_none() || self.fields().any(|path| change.alters_path(path))
    }
}
