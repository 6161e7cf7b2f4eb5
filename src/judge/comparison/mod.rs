//! The difference of two builds: each resource with its old self, and each version in it with the one that it was.

mod differing;
mod pair;
mod pasts;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use itertools::Itertools;

pub use self::differing::Old;
use self::differing::differing;
pub use self::pair::{Pair, ambiguity};
use self::pasts::pair_up;
use super::environments::Succession;
use super::side::Position;
use super::{Instance, Side};
use crate::build::Resource;
use crate::facts::{Cluster, Failure};
use crate::finding::Doubt;
use crate::object::GroupKind;
use crate::source::{Document, DocumentKind};

/// Picks the resources that are to be reported on.
pub type IsWanted<'a> = &'a dyn Fn(&Instance) -> bool;

#[derive(Default)]
pub struct Comparison {
    /// In the order of their positions.
    pub pairs: Vec<Pair>,
    /// Nothing changes, and the faults that stand are wanted.
    pub is_audit: bool,
}

impl Comparison {
    /// One build against itself.
    pub fn audit(side: &Side<'_>) -> Self {
        let instances = side.resources().filter_map(|(at, resource)| side.instance_that_matters(at, resource));
        let pairs = instances.filter(|it| it.document.kind != DocumentKind::Encrypted).map(Pair::unchanged).collect();
        Self { pairs, is_audit: true }
    }

    /// Every resource, changed or not.
    pub fn of_all(new: &Side<'_>, old: Old<'_>) -> Self {
        let [after, before] =
            [new, old.side].map(|side| Vec::from_iter(side.resources().map(|(at, it)| Rc::new(side.instance(at, it)))));
        let succession = Succession::new(new.build, old.side.build, old.earlier);
        Self { pairs: pair_up(new, &after, &before, old, &succession), is_audit: false }
    }

    /// The resources that differ. A document that does not is there once, if it `is_wanted`, so that it is counted.
    pub fn of_changes(new: &Side<'_>, old: Old<'_>, is_wanted: &dyn Fn(Position, &Resource) -> bool) -> Self {
        let succession = Succession::new(new.build, old.side.build, old.earlier);
        let (changed, gone) = differing(new, old, &succession);
        let after = changed.iter().filter_map(|(at, it)| new.instance_that_matters(*at, it)).map(Rc::new).collect_vec();
        let kinds: HashSet<_> = after.iter().map(|it| it.object().kind().to_owned()).collect();
        let of_old = |(at, it): &(Position, &Resource)| {
            let is_wanted = kinds.contains(it.kind());
            if is_wanted { Some(old.side.instance(*at, it)) } else { old.side.instance_that_matters(*at, it) }
        };
        let before = Vec::from_iter(gone.iter().filter(|_| !after.is_empty()).filter_map(of_old).map(Rc::new));
        let mut pairs = pair_up(new, &after, &before, old, &succession);

        let changed: HashSet<_> = changed.into_iter().map(|(position, _)| position).collect();
        let mut counted = HashSet::new();
        for (position, resource) in new.resources() {
            if !counted.contains(&resource.document.id) && !changed.contains(&position) && is_wanted(position, resource)
            {
                counted.insert(resource.document.id);
                pairs.extend(Some(new.instance(position, resource)).filter(|it| new.matters(it)).map(Pair::unchanged));
            }
        }
        pairs.sort_by_key(|pair| pair.new.position);
        Self { pairs, is_audit: false }
    }

    /// The objects of these kinds that differ, whether or not any guard is about them.
    pub fn of_kinds(new: &Side<'_>, old: Old<'_>, kinds: &[&GroupKind]) -> Self {
        let succession = Succession::new(new.build, old.side.build, old.earlier);
        let (changed, gone) = differing(new, old, &succession);
        let [after, before] = [(new, changed), (old.side, gone)].map(|(side, listed)| {
            let own = listed.into_iter().filter(|(_, it)| kinds.iter().any(|kind| it.object().is_a(kind)));
            Vec::from_iter(own.map(|(at, it)| Rc::new(side.instance(at, it))))
        });
        Self { pairs: pair_up(new, &after, &before, old, &succession), is_audit: false }
    }

    pub fn at(&self, position: Position) -> Option<&Pair> {
        self.pairs.get(self.pairs.binary_search_by_key(&position, |pair| pair.new.position).ok()?)
    }

    /// Doubts each step in Terraform's code that a plan has too, but from another version.
    pub fn defer_to(&mut self, plan: &Self) {
        let mut starts = HashMap::new();
        for (key, from) in plan.pairs.iter().flat_map(Pair::steps_in_terraform) {
            starts.insert(key, from);
        }
        for pair in &mut self.pairs {
            if pair.steps_in_terraform().any(|(key, from)| starts.get(&key).is_some_and(|planned| *planned != from)) {
                pair.doubt = pair.doubt.or(Some(Doubt::Planned));
            }
        }
    }

    /// Takes from `other` the pasts that it lacks.
    pub fn or(mut self, other: Self) -> Self {
        let mut others: HashMap<_, _> = other.pairs.into_iter().map(|pair| (pair.new.position, pair)).collect();
        for pair in self.pairs.iter_mut().filter(|pair| pair.is_new()) {
            *pair =
                others.remove(&pair.new.position).unwrap_or_else(|| Pair::of(pair.new.clone(), Some(pair.new.clone())));
        }
        self
    }

    /// Asks the cluster what it holds for each object. That is the past of one that has no other.
    /// Gives the lookups that failed where nobody has asked for the kind.
    pub fn look_up(&mut self, side: &Side, cluster: &dyn Cluster, is_wanted: IsWanted) -> Result<Vec<String>, Failure> {
        let (engine, mut gaps) = (side.engine, Vec::new());
        for pair in self.pairs.iter_mut().filter(|pair| is_wanted(&pair.new)) {
            let (object, pins) = (pair.new.object(), &pair.new.pins);
            let is_guarded = engine.bindings_for(object).next().is_some();
            let binding = engine.bindings_of(object.kind()).iter().find(|it| object.is_a(&it.watch.resource.kind));
            let Some(binding) = binding.filter(|_| is_guarded || !pins.is_empty()) else { continue };
            let stored = match cluster.stored(object, &binding.watch.resource) {
                Err(failure) if !is_guarded && !pins.iter().any(|pin| engine.is_asked_for(pin, object)) => {
                    gaps.push(format!("the versions of {object} were not compared: {failure}"));
                    None
                }
                stored => stored?,
            };
            let Some(stored) = stored.map(|it| Document::detached(it.into(), "the cluster")) else { continue };
            let stored = Rc::new(side.instance(pair.new.position, &Resource::new(stored)));
            if pair.is_new() {
                *pair = Pair::of(pair.new.clone(), Some(stored.clone()));
            }
            pair.stored = Some(stored);
        }
        Ok(gaps)
    }
}
