//! Puts parts together into environments. This is the only place where the names of folders count.
//!
//! A policy or a Flux entry point says what a cluster is. Parts that claim the same thing are in different ones, named
//! by the words in which their paths differ. Any other part joins one by a name that they share, or by there being
//! only one.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use indexmap::IndexSet;
use itertools::Itertools;

use super::environment::{Part, Role};
use super::{ClaimsOf, Environment, FoundBy, Joined, Resource, destinations};
use crate::policy::format::EnvironmentSpec;
use crate::source::File;

type Words = IndexSet<String>;

/// What each part claims that makes a cluster, whatever its resources are called.
const CONTROL_PLANE: u64 = 0;

/// A part, what it claims, and the words that tell it from the parts that claim the same.
struct Candidate {
    part: Part,
    claims: Vec<u64>,
    label: Option<Words>,
}

#[derive(Default)]
struct Groups {
    environments: Vec<Environment>,
    /// For each environment: the words that a part has to have in its path, and all that its parts claim.
    traits: Vec<(Words, HashSet<u64>)>,
    by_first_word: HashMap<String, Vec<usize>>,
    /// Those that a policy, an entry point or a control plane in Terraform makes.
    clusters: IndexSet<usize>,
}

pub fn group(parts: Vec<Part>, declared: &[EnvironmentSpec], claims: ClaimsOf<'_>) -> Vec<Environment> {
    let candidate = |part: Part| {
        let control_plane =
            (part.found_by == FoundBy::Terraform && part.role == Role::Cluster).then_some(CONTROL_PLANE);
        Candidate { claims: part.resources.iter().flat_map(claims).chain(control_plane).collect(), part, label: None }
    };
    let mut candidates = destinations::split(parts).into_iter().map(candidate).collect_vec();
    label_rivals(&mut candidates);

    let mut groups = Groups::default();
    groups.add_declared(declared, &mut candidates);
    let is_entry_point = |it: &mut Candidate| it.part.role == Role::Cluster && it.part.found_by != FoundBy::Terraform;
    groups.add_entry_points(candidates.extract_if(.., is_entry_point).collect());
    // What can make an environment comes before what can only join one, and a short name before a longer one.
    candidates.sort_by_key(|Candidate { part, label, .. }| match (part.found_by, label) {
        _ if part.target.is_some() => (2, 0),
        (_, Some(label)) if !label.is_empty() => (0, label.len()),
        (FoundBy::Files, _) => (3, 0),
        _ if part.role == Role::Cluster => (1, 0),
        _ => (1, 1 + part.home.iter().count()),
    });
    let is_loose = |it: &mut Candidate| it.part.found_by == FoundBy::Files && it.label.iter().all(Words::is_empty);
    let loose = candidates.extract_if(.., is_loose).collect();
    let alone = candidates.extract_if(.., |it| it.part.role == Role::Alone).collect_vec();
    candidates.into_iter().for_each(|candidate| groups.add_or_found(candidate));
    groups.add_loose(loose);
    alone.into_iter().for_each(|candidate| groups.add_or_found(candidate));
    groups.environments
}

fn words_of(folder: &Path) -> Words {
    folder.iter().map(|word| word.to_string_lossy().into_owned()).collect()
}

fn stem_of(part: &Part) -> Option<String> {
    Some(part.root.file.key.file_stem()?.to_string_lossy().into_owned())
}

/// Of some paths, the one that shares the most names with `own`. `None` if several do.
pub fn most_alike<'a, T>(own: &Path, others: impl Iterator<Item = (&'a Path, T)>) -> Option<T> {
    let own = words_of(own);
    only_best(others.map(|(path, item)| (words_of(path).intersection(&own).count(), item)))
}

fn only_best<T>(scored: impl Iterator<Item = (usize, T)>) -> Option<T> {
    Some(scored.max_set_by_key(|(score, _)| *score).into_iter().exactly_one().ok()?.1)
}

fn label_rivals(candidates: &mut [Candidate]) {
    let local = candidates.iter().enumerate().filter(|(_, it)| it.part.target.is_none());
    let claimants = local.flat_map(|(index, it)| it.claims.iter().unique().map(move |claim| (claim, index)));
    let mut differing: HashMap<usize, HashSet<String>> = HashMap::new();
    for rivals in claimants.into_group_map().into_values().filter(|rivals| rivals.len() > 1).unique() {
        let parts = Vec::from_iter(rivals.iter().filter_map(|index| Some((*index, &candidates.get(*index)?.part))));
        let in_folder = parts.iter().counts_by(|(_, part)| &part.home);
        let with_word = parts.iter().flat_map(|(_, part)| words_of(&part.home)).counts();
        for (index, part) in &parts {
            let folders = words_of(&part.home).into_iter().filter(|word| with_word.get(word) != Some(&parts.len()));
            let stem = stem_of(part).filter(|_| in_folder.get(&part.home) > Some(&1));
            differing.entry(*index).or_default().extend(folders.chain(stem));
        }
    }
    for (index, Candidate { part, label, .. }) in candidates.iter_mut().enumerate() {
        let in_order = words_of(&part.home).into_iter().chain(stem_of(part));
        *label = differing.get(&index).map(|words| in_order.filter(|word| words.contains(word)).collect());
    }
}

impl Groups {
    fn found(&mut self, label: Words, found_by: FoundBy, is_distinct: bool) -> usize {
        let (index, name) = (self.environments.len(), label.iter().join("/"));
        let namesakes = self.by_first_word.entry(label.first().cloned().unwrap_or_default()).or_default();
        let copies = namesakes.iter().filter(|it| self.traits.get(**it).is_some_and(|it| it.0 == label)).count();
        let name = if name.is_empty() { ".".to_owned() } else { name };
        let name = if copies == 0 { name } else { format!("{name}-{}", copies + 1) };
        namesakes.push(index);
        self.environments.push(Environment::new(name, found_by, is_distinct));
        self.traits.push((label, HashSet::new()));
        index
    }

    fn add(&mut self, index: usize, part: Part, claims: &[u64], joined: Joined) {
        if let Some((environment, (_, own))) = self.environments.get_mut(index).zip(self.traits.get_mut(index)) {
            own.extend(claims);
            environment.roots.push((part.root, joined));
            environment.resources.extend(part.resources);
        }
    }

    fn has_room(&self, index: usize, candidate: &Candidate) -> bool {
        let is_claimed = |own: &HashSet<u64>| candidate.claims.iter().any(|claim| own.contains(claim));
        candidate.label.is_none() || self.traits.get(index).is_some_and(|(_, own)| !is_claimed(own))
    }

    /// The environment whose name is in the candidate's path. Of several, the one with the longest name.
    fn sharing_a_name(&self, candidate: &Candidate, is_eligible: impl Fn(&Environment) -> bool) -> Option<usize> {
        let mut words = words_of(&candidate.part.home);
        words.extend(stem_of(&candidate.part).filter(|_| candidate.part.target.is_none()));
        let named = words.iter().filter_map(|word| self.by_first_word.get(word)).flatten().copied();
        let eligible = named.filter(|it| self.environments.get(*it).is_some_and(&is_eligible));
        let labels =
            eligible.filter(|it| self.has_room(*it, candidate)).filter_map(|it| Some((&self.traits.get(it)?.0, it)));
        only_best(labels.filter(|(label, _)| label.is_subset(&words)).map(|(label, index)| (label.len(), index)))
    }

    /// Its paths name where parts start. If they name no such start, any file that a part deploys. One part may be in several.
    fn add_declared(&mut self, declared: &[EnvironmentSpec], candidates: &mut Vec<Candidate>) {
        let mut taken = HashSet::new();
        for spec in declared {
            let index = self.found([spec.name.to_string()].into(), FoundBy::Policy, true);
            self.clusters.insert(index);
            let local = || candidates.iter().enumerate().filter(|(_, it)| it.part.target.is_none());
            let is_named = |file: &File| spec.paths.iter().any(|glob| glob.covers(&file.key));
            let mut own = Vec::from_iter(local().filter(|(_, it)| is_named(&it.part.root.file)));
            if own.iter().all(|(_, it)| it.part.found_by == FoundBy::Files) {
                let deploys = |part: &Part| part.resources.iter().flat_map(Resource::files).any(is_named);
                own.extend(local().filter(|(_, it)| it.part.found_by != FoundBy::Files && deploys(&it.part)));
            }
            for (position, Candidate { part, claims, .. }) in own {
                self.add(index, part.clone(), claims, Joined::AsItsOwn);
                taken.insert(position);
            }
            if let Some(environment) = self.environments.last_mut() {
                environment.kubernetes = spec.kubernetes.as_deref().cloned();
            }
        }
        let mut positions = 0..;
        candidates.retain(|_| positions.next().is_some_and(|position| !taken.contains(&position)));
    }

    /// Each is named after its folder. If others are too, after a word that only its path has.
    fn add_entry_points(&mut self, entry_points: Vec<Candidate>) {
        let homes = IndexSet::<_>::from_iter(entry_points.iter().map(|it| it.part.home.clone()));
        let with_word = homes.iter().flat_map(|home| words_of(home)).counts();
        let mut by_home = HashMap::new();
        for Candidate { part, claims, .. } in entry_points {
            let index = *by_home.entry(part.home.clone()).or_insert_with(|| {
                let words = words_of(&part.home);
                let own = words.last().into_iter().chain(&words).find(|word| with_word.get(*word) == Some(&1));
                let differing = words.iter().filter(|word| with_word.get(*word) != Some(&homes.len()));
                let label = own.map_or_else(|| differing.cloned().collect(), |word| [word.clone()].into());
                let index = self.found(label, FoundBy::Flux, true);
                self.clusters.insert(index);
                index
            });
            self.add(index, part, &claims, Joined::AsItsOwn);
        }
    }

    fn add_or_found(&mut self, candidate: Candidate) {
        let Part { found_by, role, .. } = candidate.part;
        let is_distinct = candidate.label.is_some() || candidate.part.target.is_some();
        let is_eligible =
            |it: &Environment| (it.is_distinct || !is_distinct) && ![found_by, it.found_by].contains(&FoundBy::Compose);
        let (index, joined) =
            match (self.sharing_a_name(&candidate, is_eligible), self.only_cluster_for(&candidate.part)) {
                (Some(index), _) => (index, Joined::ByName),
                (None, Some(only)) if !is_distinct => (only, Joined::AsTheOnlyOne),
                (None, _) => {
                    let tool = (role == Role::Alone).then(|| format!("{found_by:?}").to_lowercase());
                    let folder = || words_of(&candidate.part.home).pop().or(tool).into_iter().collect();
                    let label = candidate.label.filter(|label| !label.is_empty()).unwrap_or_else(folder);
                    (self.found(label, found_by, is_distinct), Joined::AsItsOwn)
                }
            };
        self.clusters.extend((role == Role::Cluster).then_some(index));
        self.add(index, candidate.part, &candidate.claims, joined);
    }

    /// Flux says what it deploys, so an overlay that it does not reach is not its cluster's. Terraform does not say.
    fn only_cluster_for(&self, part: &Part) -> Option<usize> {
        let only = *self.clusters.iter().exactly_one().ok()?;
        let has_terraform = [part.found_by, self.environments.get(only)?.found_by].contains(&FoundBy::Terraform);
        (has_terraform && part.role != Role::Alone).then_some(only)
    }

    fn add_loose(&mut self, loose: Vec<Candidate>) {
        let only = match (self.clusters.iter().exactly_one(), &self.environments[..]) {
            (Ok(only), _) => Some(*only),
            (_, [only]) if !only.is_distinct => Some(0),
            _ => None,
        };
        let has_cluster = !self.clusters.is_empty();
        let is_environment = self.environments.iter().all(|it| it.found_by == FoundBy::Destination)
            || (!has_cluster && loose.iter().any(|it| it.label.is_some()));
        let mut rest = None;
        for candidate in loose {
            let by_name = self.sharing_a_name(&candidate, |it| it.is_distinct || !has_cluster);
            let (index, joined) = match (by_name, only.filter(|only| self.has_room(*only, &candidate))) {
                (Some(index), _) => (index, Joined::ByName),
                (None, Some(only)) => (only, Joined::AsTheOnlyOne),
                (None, None) => {
                    let found_by = if is_environment { FoundBy::Files } else { FoundBy::Nothing };
                    (*rest.get_or_insert_with(|| self.found(Words::new(), found_by, false)), Joined::AsItsOwn)
                }
            };
            self.add(index, candidate.part, &candidate.claims, joined);
        }
    }
}
