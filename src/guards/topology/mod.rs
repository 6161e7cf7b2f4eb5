//! A Topology: replica rules for any workload.
//!
//! With `placement: Pods` the server places the pods whose template names it. Otherwise `skewgate render`
//! splits the Deployment of the same name into members, one for each group, and those are held against
//! their shares when they are written.

mod affinity;
mod division;
mod placement;
mod shape;
mod split;
mod workloads;

pub use self::affinity::{is_confined, selects, tolerations};
pub use self::division::{Division, divide};
pub use self::placement::{Group, Placement};
pub use self::split::members;
use self::workloads::named_by_pods;
pub use self::workloads::{Workload, used_by};
use super::layout::{Plan, spelt};
use super::{FailurePolicy, Guard, Label, Watch};
use crate::facts::{Facts, Permission, Query, Stop};
use crate::finding::{Code, Finding, Findings};
use crate::labels::{GROUP_LABEL, TOPOLOGY_LABEL};
use crate::object::{Change, DAEMON_SET, DEPLOYMENT, FieldPath, Object, Origin};
use crate::policy::format::{API_VERSION, TOPOLOGY};
use crate::text::{count, quoted};

pub const NAME: &str = "topology";
const REPLICAS: &str = "spec.replicas";
const RULES: &str = "spec.rules";
const SELECTORS: &str = "spec.selectors";

pub struct TopologyGuard;

impl Guard for TopologyGuard {
    fn name(&self) -> &str {
        NAME
    }

    /// `/scale` is not watched, so an autoscaler never waits for skewgate.
    fn watches(&self) -> Vec<Watch> {
        let own = Watch::new(TOPOLOGY, &[API_VERSION]).fields_at(&["spec"]);
        [own].into_iter().chain(workloads::ALL.iter().flat_map(watches_of)).collect()
    }

    fn reads(&self) -> Vec<Permission> {
        vec![Permission::get(&TOPOLOGY)]
    }

    /// In files a workload whose pods are placed counts though it is unchanged, since its Topology may not be.
    fn concerns(&self, change: &Change<'_>, watch: &Watch) -> bool {
        match watch.failure_policy {
            FailurePolicy::OfflineOnly => change.origin == Origin::File && !workloads::has_group(change.object),
            _ => watch.is_altered_by(change),
        }
    }

    fn validate(&self, change: &Change<'_>, facts: &Facts, findings: &mut Findings) -> Result<(), Stop> {
        if change.object.is_a(&TOPOLOGY.kind) {
            divide(change.object, None, findings);
            return Ok(());
        }
        let Some(workload) = Workload::of(change.object).filter(|_| !workloads::is_made_by_another(change.object))
        else {
            return Ok(());
        };
        findings.extend(unsupported(change.object, workload));
        check_workload(change.object, workload, facts, findings)
    }
}

/// One for the label on the object, and one for that in its pod template. Of what is not a member, the API server
/// sends only a DaemonSet: the others either work, or are told of by their pods.
fn watches_of(workload: &Workload) -> impl Iterator<Item = Watch> {
    let in_files = Watch::new(workload.resource.clone(), Watch::ANY_VERSION).on_failure(FailurePolicy::OfflineOnly);
    let sent = Watch::new(workload.resource.clone(), &["v1"]).on_failure(FailurePolicy::FailOpen);
    let on_object =
        if workload.resource == DEPLOYMENT { sent.clone().fields_at(&[REPLICAS]) } else { in_files.clone() };
    let in_template = if workload.resource == DAEMON_SET {
        Watch { other_fields: vec![workload.pod_label()], ..sent }
    } else {
        in_files
    };
    let in_template =
        workload.has_template().then(|| Watch { required_field: Some(workload.pod_label()), ..in_template });
    [Watch { label: Some(Label { key: TOPOLOGY_LABEL, value: None }), ..on_object }].into_iter().chain(in_template)
}

/// A warning if the object names a Topology to no effect.
fn unsupported(object: &Object, workload: &Workload) -> Option<Finding> {
    let own_label = object.label(TOPOLOGY_LABEL).map(|_| FieldPath::from("metadata.labels").key(TOPOLOGY_LABEL));
    let in_template = object.follow(&workload.pod_label()).exists().then(|| workload.pod_label());
    if !workload.is_placed {
        Some(unplaceable(in_template.or(own_label)?))
    } else if in_template.is_none() && workload.resource != DEPLOYMENT {
        let message = format!("has no effect here; put it in {}", workload.in_pod("metadata.labels"));
        Some(Finding::warning(Code::PlacementUnsupported, own_label?, message))
    } else {
        None
    }
}

pub fn unplaceable(label: FieldPath) -> Finding {
    let message =
        "has no effect, since only the pods of Deployments, ReplicaSets, Rollouts, StatefulSets and Jobs are placed";
    Finding::warning(Code::PlacementUnsupported, label, message).raised_by(NAME)
}

fn check_workload(object: &Object, workload: &Workload, facts: &Facts, findings: &mut Findings) -> Result<(), Stop> {
    let Some(name) = used_by(object) else { return Ok(()) };
    let is_whole = named_by_pods(object).is_some();
    let mut skip = |reason: String| {
        let (field, what) = if is_whole {
            (workload.pod_label(), "the placing of its pods")
        } else {
            (REPLICAS.into(), "this member's share")
        };
        findings.push(Finding::not_checked(field, format!("{reason}, so {what} was not checked")));
        Ok(())
    };
    let Some(topology) = facts.object(Query::named_beside(object, TOPOLOGY, &*name))? else {
        return skip(format!("found no Topology named {}", quoted(&name)));
    };

    let Some(Division { plan, placement, .. }) = divide(topology, Some(object), &mut Findings::default()) else {
        return skip(format!("{topology} has errors"));
    };
    let unplaced = |field, why: &str| {
        let message = format!("{topology} places no pod of this {}; {why}", workload.resource.kind.kind);
        Finding::warning(Code::TopologyUnused, field, message)
    };
    match (placement.is_of_pods, is_whole) {
        (true, true) => findings.extend(conflicts(object, workload, &placement)),
        (false, true) => findings.push(unplaced(workload.pod_label(), "set its spec.placement to Pods")),
        (true, false) => {
            let advice = format!("give the pod template the label {TOPOLOGY_LABEL}, and no group");
            findings.push(unplaced(workload.in_pod("metadata.labels"), &advice));
        }
        (false, false) => findings.extend(check_member(object, topology, &plan)),
    }
    Ok(())
}

fn conflicts(object: &Object, workload: &Workload, placement: &Placement) -> Vec<Finding> {
    let spec = object.follow(&workload.in_pod("spec")).to_value().unwrap_or_default();
    let conflict = |group: &Group| {
        let message =
            format!("the pods of group {} will go on unplaced: {}", quoted(&group.name), group.obstacle(&spec)?);
        let key = if affinity::of_pod(&spec).is_some() { "affinity" } else { "nodeSelector" };
        let field = workload.in_pod("spec").key(key);
        Some(Finding::warning(Code::PlacementConflict, field, message).about(&group.name))
    };
    placement.groups.iter().filter_map(conflict).collect()
}

fn check_member(member: &Object, topology: &Object, plan: &Plan) -> Option<Finding> {
    let group = member.label(GROUP_LABEL).unwrap_or_default();
    let share = plan.groups.iter().find(|planned| spelt(&planned.name) == group).map(|planned| planned.replicas);
    let replicas = member.at(REPLICAS).read().unwrap_or(1);
    let (given, advice) = match share {
        _ if replicas == share.unwrap_or(0) => return None,
        Some(share) => {
            (format!("{} of {}", count(share, "replica"), plan.total), "change the Topology and render it again")
        }
        None => ("no replicas".to_owned(), "delete this Deployment"),
    };
    let message = format!("{topology} gives group {} {given}, not {replicas}; {advice}", quoted(&group));
    Some(Finding::warning(Code::MemberStrays, REPLICAS, message).about(topology))
}
