//! The search behind every route.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::hash::Hash;

/// A user's catalogue could join any number of systems in one search.
const MAX_STATES: usize = 200_000;

pub enum NoPath {
    Unreachable,
    TooManyStates,
}

/// Dijkstra's algorithm. Gives the lowest cost of a goal, and the states from `start` to it. Where costs are equal,
/// the lower state comes first, by way of the lower predecessor.
///
/// `successors` is given a state, its cost, and a test for the states whose cheapest path is known already. It gives
/// the next states, each with the cost of the whole path to it.
pub fn cheapest_path<S: Clone + Hash + Ord, C: Default + Ord>(
    start: S,
    is_goal: impl Fn(&S) -> bool,
    mut successors: impl FnMut(&S, &C, &dyn Fn(&S) -> bool) -> Vec<(S, C)>,
) -> Result<(C, Vec<S>), NoPath> {
    let mut queue = BinaryHeap::from([Reverse((C::default(), start, None))]);
    let mut reached_from: HashMap<S, Option<S>> = HashMap::new();
    while let Some(Reverse((cost, state, previous))) = queue.pop() {
        if reached_from.len() == MAX_STATES {
            return Err(NoPath::TooManyStates);
        } else if reached_from.contains_key(&state) {
            continue;
        }
        reached_from.insert(state.clone(), previous);
        if is_goal(&state) {
            let mut path = Vec::from_iter(std::iter::successors(Some(state), |it| reached_from.get(it)?.clone()));
            path.reverse();
            return Ok((cost, path));
        }
        let next = successors(&state, &cost, &|it| reached_from.contains_key(it));
        queue.extend(next.into_iter().map(|(next, cost)| Reverse((cost, next, Some(state.clone())))));
    }
    Err(NoPath::Unreachable)
}
