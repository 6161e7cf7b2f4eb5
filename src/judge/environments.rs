//! Which old environment each new one was: the one of its name, or else the one whose files it has taken along.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::Path;

use itertools::Itertools;

use crate::build::{Build, Environment, FoundBy, Resource};
use crate::source::Earlier;

#[derive(Clone, Copy, PartialEq)]
pub enum Kinship {
    Same,
    /// One is gone and one is new, and nothing shows whether that is a move.
    Unknown,
    Apart,
}

pub struct Succession<'a> {
    new: &'a [Environment],
    old: &'a [Environment],
    /// By the index of the new one.
    pub predecessors: HashMap<usize, usize>,
    pub succeeded: HashSet<usize>,
    /// All that the old ones were built from.
    old_files: OnceCell<HashSet<&'a Path>>,
}

/// The files of the two say that they are two clusters.
fn is_replaced(new: &Environment, old: &Environment) -> bool {
    new.cluster_name().zip(old.cluster_name()).is_some_and(|(new, old)| new.0 != old.0 && new.1 != old.1)
}

impl<'a> Succession<'a> {
    pub fn new(new: &'a Build, old: &'a Build, earlier: &Earlier<'_>) -> Self {
        let (predecessors, succeeded, old_files) = Default::default();
        let mut succession =
            Self { new: &new.environments, old: &old.environments, predecessors, succeeded, old_files };
        let by_name: HashMap<_, _> = old.environments.iter().map(|it| &it.name).zip(0..).collect();
        let namesakes = new.environments.iter().enumerate().filter_map(|(at, it)| Some((at, *by_name.get(&it.name)?)));
        // What a renamed cluster leaves behind may get its old name, so the way in which each was found counts first.
        let found_by = |build: &Build, index| build.environments.get(index).map(|it: &Environment| it.found_by);
        succession.link(namesakes.clone().filter(|(own, other)| found_by(new, *own) == found_by(old, *other)));

        // A name depends on the others' paths, so the first round may settle all but the one that has moved.
        for _ in 0..2 {
            succession.link(succession.by_files(earlier));
        }
        succession.link(namesakes);
        succession
    }

    /// Of those that are left, each new one with the old ones whose own files it has, the likeliest first.
    fn by_files(&self, earlier: &Earlier<'_>) -> Vec<(usize, usize)> {
        let gone = Vec::from_iter(self.old.iter().enumerate().filter(|(index, _)| !self.succeeded.contains(index)));
        let added = self.new.iter().enumerate().filter(|(index, _)| !self.predecessors.contains_key(index));
        let mut owners: HashMap<&Path, Option<usize>> = HashMap::new();
        for (index, environment) in &gone {
            for file in environment.resources.iter().flat_map(Resource::files) {
                let owner = owners.entry(&file.key).or_insert(Some(*index));
                owner.take_if(|other| other != index);
            }
        }
        let mut votes = Vec::new();
        for (index, environment) in added {
            // git pairs files that look alike as it likes, so its renames say little when several clusters are gone.
            let trusts_renames = gone.iter().filter(|(_, it)| it.found_by == environment.found_by).nth(1).is_none();
            let own = environment.resources.iter().flat_map(Resource::files).filter(|_| trusts_renames);
            let roots = environment.roots.iter().map(|(root, _)| &root.file.key);
            let files: HashSet<_> = own.filter_map(|it| earlier.renames.get(&it.key)).chain(roots).collect();
            votes.extend(files.into_iter().filter_map(|file| Some(index).zip(*owners.get(file.as_path())?)));
        }
        let ranked = votes.into_iter().counts().into_iter().sorted_by_key(|(both, count)| (Reverse(*count), *both));
        ranked.map(|(both, _)| both).collect()
    }

    fn link(&mut self, candidates: impl IntoIterator<Item = (usize, usize)>) {
        for (new, old) in candidates {
            let is_free = !self.predecessors.contains_key(&new) && !self.succeeded.contains(&old);
            if is_free && self.new.get(new).zip(self.old.get(old)).is_some_and(|(new, old)| !is_replaced(new, old)) {
                self.predecessors.insert(new, old);
                self.succeeded.insert(old);
            }
        }
    }

    /// An overlay stands alone once nothing points at it any more. It is not what became of another.
    fn is_left_over(&self, new: &Environment) -> bool {
        let files = self.old.iter().flat_map(|it| &it.resources).flat_map(Resource::files);
        let old_files = self.old_files.get_or_init(|| files.map(|it| it.key.as_path()).collect());
        new.found_by == FoundBy::Kustomization
            && new.roots.iter().all(|(root, _)| old_files.contains(root.file.key.as_path()))
    }

    pub fn kinship(&self, new_index: usize, old_index: usize) -> Kinship {
        let Some((new, old)) = self.new.get(new_index).zip(self.old.get(old_index)) else { return Kinship::Apart };
        let one_stays = self.predecessors.contains_key(&new_index) || self.succeeded.contains(&old_index);
        let is_built = |it: &Environment| {
            matches!(
                it.found_by,
                FoundBy::Flux | FoundBy::Kustomization | FoundBy::Policy | FoundBy::Terraform | FoundBy::Compose
            )
        };
        let is_moved_out = [new, old].iter().any(|it| it.found_by == FoundBy::Destination);
        if self.predecessors.get(&new_index) == Some(&old_index) || (new.name == old.name && !is_replaced(new, old)) {
            Kinship::Same
        } else if is_replaced(new, old) || (one_stays && new.is_distinct && old.is_distinct && !is_moved_out) {
            Kinship::Apart
        } else if !one_stays && is_built(new) && is_built(old) {
            if self.is_left_over(new) { Kinship::Apart } else { Kinship::Unknown }
        } else {
            Kinship::Same
        }
    }
}
