//! What to do about the pods of one owner. No I/O and no clock.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use itertools::Itertools;

use super::member::{Gate, Member};
use super::owner::{Kind, Seating};
use crate::guards::topology::Placement;
use crate::text::quoted;

/// A ReplicaSet deletes its cheapest pods first. One that was never placed costs 0, so all others cost more.
const TOP_COST: i32 = 1_000_000_000;

/// So many seats are looked through for one that a pod can take.
const MAX_VACANCIES: usize = 100;

/// Groups are known by their index, and a stand-in that cannot join the remainder gets none. A release lifts the gate
/// with no group, for the reason that it holds.
#[derive(Debug, PartialEq)]
pub enum Action {
    Place { group: Option<usize>, instead_of: Option<usize>, cost: Option<i32> },
    Release(String),
    Rank(i32),
}

/// A group that failed to schedule a pod, and that pod's [lineage](Member::lineage).
pub type Owed<'a> = (usize, &'a str);

pub fn decide<'a>(
    placement: &Placement,
    pods: &'a [Arc<Member>],
    seating: &Seating,
    owed: &[Owed<'_>],
) -> Vec<(&'a Member, Action)> {
    match *seating {
        Seating::Counted { size } => by_count(placement, pods, size, owed),
        Seating::Numbered { first } => {
            let placement = placement.by_ordinal();
            let gated = pods.iter().filter_map(|pod| Some((&**pod, pod.gate.as_ref()?)));
            gated.map(|(pod, gate)| (pod, by_ordinal(&placement, pod, gate, first, owed))).collect()
        }
    }
}

fn by_ordinal(placement: &Placement, pod: &Member, gate: &Gate, first: u64, owed: &[Owed<'_>]) -> Action {
    let Some(group) = pod.ordinal().and_then(|ordinal| placement.group_of(ordinal.checked_sub(first)?)) else {
        return Action::Release("its StatefulSet has no such ordinal".to_owned());
    };
    match obstacle(placement, gate, group) {
        Some(why) => Action::Release(why),
        None if owed.contains(&(group, pod.lineage())) => {
            Action::Place { group: stand_in(placement, gate), instead_of: Some(group), cost: None }
        }
        None => Action::Place { group: Some(group), instead_of: None, cost: None },
    }
}

fn obstacle(placement: &Placement, gate: &Gate, group: usize) -> Option<String> {
    let group = placement.groups.get(group)?;
    Some(format!("it cannot join group {}: {}", quoted(&group.name), gate.obstacle(group)?))
}

/// The remainder's group, if the pod can join it.
fn stand_in(placement: &Placement, gate: &Gate) -> Option<usize> {
    Some(placement.shares.len()).filter(|remainder| obstacle(placement, gate, *remainder).is_none())
}

/// `size` is how many pods their owner wants.
fn by_count<'a>(
    placement: &Placement,
    pods: &'a [Arc<Member>],
    size: u64,
    owed: &[Owed<'_>],
) -> Vec<(&'a Member, Action)> {
    let mut seated: HashMap<usize, Vec<_>> = HashMap::new();
    let mut actions = Vec::new();
    for pod in pods.iter().map(Arc::as_ref).filter(|pod| pod.gate.is_none()) {
        match pod.seat().and_then(|group| placement.index_of(group)) {
            Some(group) => seated.entry(group).or_default().push(pod),
            // Its group is gone, so it is the first to go.
            None => actions.extend((pod.seat().is_some() && pod.cost != Some(0)).then_some((pod, Action::Rank(0)))),
        }
    }
    let sizes = |seated: &HashMap<usize, Vec<_>>| {
        Vec::from_iter((0..placement.groups.len()).map(|group| seated.get(&group).map_or(0, Vec::len) as u64))
    };
    let gated = pods.iter().filter_map(|pod| Some((&**pod, pod.gate.as_ref()?)));
    let gated = gated.sorted_by_key(|(pod, gate)| (gate.since, &pod.name));
    let mut vacancies = vacancies(placement, sizes(&seated), size.max(pods.len() as u64), pods.len());
    let (mut owed, mut stand_ins) = (owed.to_vec(), HashMap::new());
    for (pod, gate) in gated {
        let obstacle = |group: &usize| obstacle(placement, gate, *group);
        let Some(at) = vacancies.iter().position(|group| obstacle(group).is_none()) else {
            let why = vacancies.first().and_then(obstacle);
            actions.push((pod, Action::Release(why.unwrap_or_else(|| "no group has room for it".to_owned()))));
            continue;
        };
        let group = vacancies.remove(at);
        if let Some(at) = owed.iter().position(|own| *own == (group, pod.lineage())) {
            owed.swap_remove(at);
            stand_ins.insert(&pod.uid, stand_in(placement, gate));
        }
        seated.entry(group).or_default().push(pod);
    }

    let mut costs =
        placement.order(sizes(&seated)).zip((1..=TOP_COST).rev()).into_grouping_map().collect::<BTreeSet<_>>();
    for (group, mut pods) in seated {
        // A pod whose cost is still one of its group's keeps it, which spares a write.
        let mut free = costs.remove(&group).unwrap_or_default();
        pods.retain(|pod| pod.gate.is_some() || !pod.cost.is_some_and(|cost| free.remove(&cost)));
        for (pod, rank) in pods.into_iter().zip(free.into_iter().rev()) {
            let cost = (!pod.is_of(Kind::Job)).then_some(rank);
            actions.push(match stand_ins.get(&pod.uid) {
                _ if pod.gate.is_none() => (pod, Action::Rank(rank)),
                Some(own) => (pod, Action::Place { group: *own, instead_of: Some(group), cost }),
                None => (pod, Action::Place { group: Some(group), instead_of: None, cost }),
            });
        }
    }
    // A Job does not go by the costs of its pods.
    actions.retain(|(pod, _)| pod.gate.is_some() || !pod.is_of(Kind::Job));
    // Pods that wait come first.
    actions.sort_by_key(|(pod, _)| pod.gate.is_none());
    actions
}

/// The seats that are free, in the order in which they are filled. So a ReplicaSet that a quota stops halfway is
/// split rightly too.
fn vacancies(placement: &Placement, mut taken: Vec<u64>, total: u64, pods: usize) -> Vec<usize> {
    // A ReplicaSet may be scaled to billions, but no group needs more seats than there are pods.
    let wanted = Vec::from_iter(placement.wanted(total).into_iter().map(|seats| seats.min(pods as u64)));
    let is_free =
        |group: &usize| taken.get_mut(*group).is_some_and(|left| std::mem::replace(left, left.saturating_sub(1)) == 0);
    placement.order(wanted).filter(is_free).take(MAX_VACANCIES.max(pods)).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::super::owner::Owner;
    use super::*;
    use crate::guards::topology::Group;
    use crate::rules::Rounding;
    use crate::testing::seeded;

    fn placement(shares: &[&str], rounding: Rounding) -> Placement {
        let groups = (0..=shares.len()).map(|index| Group { name: index.to_string(), ..Group::default() }).collect();
        Placement { groups, shares: shares.iter().map(|it| it.parse().unwrap()).collect(), rounding, is_of_pods: true }
    }

    /// A ReplicaSet, with the controller that Kubernetes runs for it.
    #[derive(Default)]
    struct Set {
        pods: Vec<Arc<Member>>,
        made: usize,
        writes: usize,
    }

    impl Set {
        /// New pods come `batch` at a time, and the cheapest go first.
        fn scale(&mut self, placement: &Placement, size: usize, batch: usize) {
            self.pods.sort_by_key(|pod| std::cmp::Reverse(pod.cost));
            self.pods.truncate(size);
            self.settle(placement, size);
            while self.pods.len() < size {
                for _ in 0..batch.min(size - self.pods.len()) {
                    self.made += 1;
                    let pod = Member { uid: self.made.to_string(), gate: Some(Gate::default()), ..Member::default() };
                    self.pods.push(pod.into());
                }
                self.settle(placement, size);
            }
        }

        fn settle(&mut self, placement: &Placement, size: usize) {
            let pods = self.pods.clone();
            for (pod, action) in by_count(placement, &pods, size as u64, &[]) {
                let (group, cost) = match action {
                    Action::Place { group, cost, .. } => (group.map(|group| group.to_string()), cost),
                    Action::Rank(cost) => (pod.group.clone(), Some(cost)),
                    Action::Release(_) => (None, None),
                };
                let own = self.pods.iter_mut().find(|own| own.uid == pod.uid).unwrap();
                *own = Arc::new(Member { group, cost, gate: None, ..Member::clone(pod) });
                self.writes += 1;
            }
        }

        fn split(&self, placement: &Placement) -> Vec<u64> {
            let size = |group: &Group| self.pods.iter().filter(|pod| pod.seat() == Some(&group.name)).count() as u64;
            placement.groups.iter().map(size).collect()
        }
    }

    #[test]
    fn scaling_up_writes_each_pod_once() {
        let (placement, mut set) = (placement(&["30%"], Rounding::AsWritten), Set::default());
        set.scale(&placement, 100, 7);
        assert_eq!((set.split(&placement), set.writes), (vec![30, 70], 100));
    }

    #[test]
    fn a_group_that_a_pod_cannot_join_leaves_the_others_their_pods() {
        let mut placement = placement(&["30%"], Rounding::AsWritten);
        let requirement = json!({"key": "pool", "operator": "In", "values": []});
        placement.groups[0].node_selector = Some(json!({"nodeSelectorTerms": [{"matchExpressions": [requirement]}]}));
        let mut set = Set::default();
        set.scale(&placement, 10, 1);
        assert_eq!(set.split(&placement), [0, 7]);
    }

    #[test]
    fn a_replacement_never_goes_back_to_the_group_that_failed_it() {
        let mut placement = placement(&["1"], Rounding::AsWritten);
        let pods = [Arc::new(Member { gate: Some(Gate::default()), ..Member::default() })];
        let action = |placement: &Placement| by_count(placement, &pods, 1, &[(0, "")]).remove(0).1;
        assert_eq!(action(&placement), Action::Place { group: Some(1), instead_of: Some(0), cost: Some(TOP_COST) });
        placement.groups[1].node_selector = Some(json!({"nodeSelectorTerms": []}));
        assert_eq!(action(&placement), Action::Place { group: None, instead_of: Some(0), cost: Some(TOP_COST) });
    }

    #[test]
    fn an_ordinal_has_one_group_whatever_other_pods_there_are() {
        let seat = |shares: &[&str], first, ordinal: u64, owed: &[Owed<'_>]| {
            let owner = Some(Owner { kind: Kind::StatefulSet, name: "db-1".into() });
            let pods = [Arc::new(Member {
                name: format!("db-1-{ordinal}"),
                owner,
                gate: Some(Gate::default()),
                ..Member::default()
            })];
            match decide(&placement(shares, Rounding::AsWritten), &pods, &Seating::Numbered { first }, owed).remove(0).1
            {
                Action::Place { group, .. } => group.unwrap().to_string(),
                _ => "-".to_owned(),
            }
        };
        for (shares, first, owed, expected) in [
            (&["1/3"; 3][..], 0, &[][..], "0120120120"),
            (&["30%"], 0, &[], "1110110110"),
            (&["2", "50%"], 0, &[], "0011212121"),
            (&["1"], 2, &[], "--01111111"),
            (&["3"], 0, &[(0, "db-1-1")], "0101111111"),
        ] {
            assert_eq!(
                String::from_iter((0..10).map(|ordinal| seat(shares, first, ordinal, owed))),
                expected,
                "{shares:?}"
            );
        }
        assert_eq!([3_000_000_001, u64::MAX].map(|ordinal| seat(&["1/3"; 3], 0, ordinal, &[])), ["1", "-"]);
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn the_split_holds_through_scaling_and_deletions(
            steps in prop::collection::vec((0..40usize, 1..9usize, prop::collection::vec(any::<prop::sample::Index>(), 0..6)), 1..8),
        ) {
            for (placement, slack) in [
                (placement(&["30%"], Rounding::AsWritten), 0),
                (placement(&["34%", "33%", "33%"], Rounding::Even), 0),
                (placement(&["2", "1/3"], Rounding::Even), 0),
                (placement(&["30%", "30%"], Rounding::AsWritten), 1),
            ] {
                let mut set = Set::default();
                for (size, batch, deletions) in &steps {
                    for victim in deletions.iter().take(set.pods.len()) {
                        set.pods.remove(victim.index(set.pods.len()));
                        let size = set.pods.len() + 1;
                        set.scale(&placement, size, 1);
                    }
                    set.scale(&placement, *size, *batch);
                    let (split, wanted) = (set.split(&placement), placement.wanted(*size as u64));
                    prop_assert!(split.iter().zip(&wanted).all(|(a, b)| a.abs_diff(*b) <= slack), "{split:?} for {wanted:?}");
                }
            }
        }
    }
}
