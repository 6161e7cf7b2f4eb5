//! A Topology's status: the pods that each group should have, and those that it has.

use std::sync::Arc;

use itertools::Itertools;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use serde::{Deserialize, Serialize};

use super::member::Member;
use super::owner::Kind;
use crate::cluster::conditions;
use crate::guards::layout::UNNAMED_GROUP;
use crate::guards::topology::Division;
use crate::labels::TOPOLOGY_LABEL;
use crate::text::{count, some_of};

const USED_BY_JOBS: &str = "UsedByJobs";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Status {
    observed_generation: i64,
    pods: u64,
    unplaced: u64,
    groups: Vec<GroupStatus>,
    summary: String,
    conditions: Vec<Condition>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct GroupStatus {
    name: String,
    wanted: u64,
    actual: u64,
}

impl Status {
    /// `division` has the first fault of a Topology that is not sound. A condition that stays keeps its time in `stored`.
    pub fn of(generation: i64, division: &Result<Division, String>, pods: &[Arc<Member>], stored: &Self) -> Self {
        let (groups, total) = (division.as_ref().map(|it| groups(it, pods)).unwrap_or_default(), pods.len() as u64);
        let is_of_pods = division.as_ref().is_ok_and(|it| it.placement.is_of_pods);
        let unplaced = total - groups.iter().map(|group| group.actual).sum::<u64>();
        let summary = some_of(groups.iter().map(|it| format!("{} {}/{}", it.name, it.actual, it.wanted)), ", ");
        let is_user = |pod: &Arc<Member>| pod.group.is_some() || (is_of_pods && pod.owner.is_some());
        let was_of_jobs = stored.conditions.first().is_some_and(|ready| ready.reason == USED_BY_JOBS);
        let is_of_jobs = pods.iter().all(|pod| pod.is_of(Kind::Job)) && (was_of_jobs || !pods.is_empty());
        let ready = match division {
            Err(fault) => (false, "Invalid", fault.clone()),
            // Between the runs of a CronJob there is no pod, which is no fault.
            Ok(_) if is_of_pods && is_of_jobs => {
                (true, USED_BY_JOBS, format!("it is named by {}", count(total, "pod")))
            }
            Ok(_) if pods.iter().any(is_user) => (true, "InUse", format!("it is named by {}", count(total, "pod"))),
            Ok(_) if is_of_pods && !pods.is_empty() => {
                (false, "Unused", "no pod that names it is of a ReplicaSet, a StatefulSet or a Job".to_owned())
            }
            Ok(_) if is_of_pods => (false, "Unused", format!("no pod has its name in the label {TOPOLOGY_LABEL}")),
            Ok(_) => (false, "Unused", "no pod is of a Deployment that skewgate render split by it".to_owned()),
        };
        let stand_ins = pods.iter().filter(|pod| pod.instead_of.is_some()).count();
        let balanced = if unplaced == 0 && groups.iter().all(|group| group.actual == group.wanted) {
            (true, "AsWanted", "each group has its share".to_owned())
        } else if stand_ins > 0 {
            (false, "FellBack", format!("{} fell back to the remainder's group", count(stand_ins, "pod")))
        } else {
            (false, "Converging", format!("{summary}, and {unplaced} in no group; only new pods are placed"))
        };
        let condition = |kind, (holds, reason, message)| Condition {
            observed_generation: Some(generation),
            ..conditions::condition(kind, holds, reason, message)
        };
        let mut conditions = vec![condition("Ready", ready), condition("Balanced", balanced)];
        conditions::set_times(&mut conditions, &stored.conditions);
        Self { observed_generation: generation, pods: total, unplaced, groups, summary, conditions }
    }

    /// The condition Ready, if its reason is not the one that is stored.
    pub fn news(&self, stored: &Self) -> Option<&Condition> {
        self.conditions.first().filter(|new| stored.conditions.first().is_none_or(|old| old.reason != new.reason))
    }
}

fn groups(Division { plan, placement, .. }: &Division, pods: &[Arc<Member>]) -> Vec<GroupStatus> {
    let actual = pods.iter().counts_by(|pod| pod.group.as_deref());
    let of_owner = |(kind, size)| match kind {
        Some(Kind::StatefulSet) => placement.by_ordinal().wanted(size as u64),
        _ => placement.wanted(size as u64),
    };
    let sizes = pods
        .iter()
        .counts_by(|pod| &pod.owner)
        .into_iter()
        .map(|(owner, size)| (owner.as_ref().map(|it| it.kind), size));
    let shares = if placement.is_of_pods { sizes.map(of_owner).collect() } else { vec![placement.wanted(plan.total)] };
    let groups = placement.groups.iter().enumerate().map(|(index, group)| GroupStatus {
        name: group.name.clone(),
        wanted: shares.iter().filter_map(|wanted| wanted.get(index)).sum(),
        actual: actual.get(&Some(group.name.as_str())).map_or(0, |count| *count as u64),
    });
    groups.filter(|it| it.name != UNNAMED_GROUP || it.wanted + it.actual > 0).collect()
}
