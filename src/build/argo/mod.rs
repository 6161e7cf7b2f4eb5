//! Argo CD: ApplicationSets become Applications, and each Application brings what its sources hold in this repository.

mod application;
mod application_set;
mod clusters;
mod dialect;
mod generators;
mod paths;
mod stand_ins;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use itertools::Itertools;

use self::application_set::Fleet;
use super::builder::Builder;
use super::environment::Part;
use super::{FoundBy, Resource};
use crate::object::{APPLICATION, APPLICATION_SET};

/// That Applications deploy from one part.
const MAX_RESOURCES: usize = 5_000_000;

fn is_deployer(resource: &Resource) -> bool {
    let object = resource.object();
    (object.is_a(&APPLICATION.kind) || object.is_a(&APPLICATION_SET.kind)) && !resource.document.is_partial()
}

/// Adds to each part what its Applications deploy, and drops the parts that are deployed in this way.
pub fn follow(builder: &mut Builder<'_>, parts: &mut Vec<Part>) {
    if !parts.iter().flat_map(|part| &part.resources).any(is_deployer) {
        return;
    }
    let fleet = Fleet::new(builder, parts, &APPLICATION_SET.kind);
    let may_be_inner = |part: &Part| matches!(part.found_by, FoundBy::Files | FoundBy::Kustomization);
    // An app of apps is mostly nearer to the top than those that it deploys, which then need not be followed twice.
    let order = parts.iter_mut().sorted_by_cached_key(|part| (may_be_inner(part), part.root.file.key.iter().count()));
    let mut reached_by: HashMap<PathBuf, PathBuf> = HashMap::new();
    for part in order {
        let root = part.root.file.key.clone();
        if !may_be_inner(part) || !reached_by.contains_key(&root) {
            reached_by.extend(deploy_all(builder, &fleet, part).into_iter().map(|key| (key, root.clone())));
        }
    }
    parts.retain(|part| {
        !may_be_inner(part) || reached_by.get(&part.root.file.key).is_none_or(|by| *by == part.root.file.key)
    });
}

/// Gives the files of what was added.
fn deploy_all(builder: &mut Builder<'_>, fleet: &Fleet<'_>, part: &mut Part) -> HashSet<PathBuf> {
    let mut reached = HashSet::new();
    let mut seen = HashSet::new();
    let own: HashSet<_> = part.resources.iter().map(|it| it.document.written_id).collect();
    let mut next = 0;
    while let Some(resource) = part.resources.get_mut(next) {
        next += 1;
        if !is_deployer(resource) || !seen.insert((resource.fingerprint(), resource.route.cluster.clone())) {
            continue;
        }
        let added = if resource.kind() == "Application" {
            application::deploy(builder, fleet, resource)
        } else {
            application_set::expand(builder, fleet, resource)
        };
        let is_generated = resource.kind() != "Application";
        let (at, cluster) = (resource.document.clone(), resource.route.cluster.clone());
        if part.resources.len() + added.len() > MAX_RESOURCES {
            builder.refuse(at.value(), format!("its Applications deploy more than {MAX_RESOURCES} objects"));
            break;
        }
        reached.extend(added.iter().map(|it| &it.document.file().key).dedup().cloned());
        // An Application that deploys itself counts once.
        let is_repeat =
            |it: &Resource| !is_generated && it.route.cluster == cluster && own.contains(&it.document.written_id);
        part.resources.extend(added.into_iter().filter(|it| !is_repeat(it)));
    }
    reached
}
