//! Sets aside what both builds have alike.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use crate::build::{Links, Resource};
use crate::judge::Side;
use crate::judge::environments::Succession;
use crate::judge::side::Position;
use crate::source::Earlier;

/// A build to compare with.
#[derive(Clone, Copy)]
pub struct Old<'a> {
    pub side: &'a Side<'a>,
    pub earlier: &'a Earlier<'a>,
    /// It is the base in git, so its versions have a history.
    pub is_base: bool,
}

pub type Listed<'a> = Vec<(Position, &'a Resource)>;

/// The new and the old resources that their environment does not have alike on the other side.
pub fn differing<'a>(new: &Side<'a>, old: Old<'a>, succession: &Succession<'_>) -> (Listed<'a>, Listed<'a>) {
    let is_relinked =
        |it: &Resource| !old.earlier.relinked.is_empty() && old.earlier.relinked.contains_key(&it.document.file().key);
    let compare = |is_affected: &dyn Fn(&Resource) -> bool| {
        let (mut changed, mut gone) = (Listed::new(), Listed::new());
        for environment in 0..new.build.environments.len() {
            let predecessor = succession.predecessors.get(&environment).into_iter();
            let mut before = predecessor.flat_map(|it| old.side.resources_of(*it)).map(Some).collect_vec();
            let mut by_content: HashMap<_, _> =
                before.iter().flatten().map(|(at, it)| (it.fingerprint(), at.1)).collect();
            for (position, resource) in new.resources_of(environment) {
                let same =
                    (!before.is_empty() && !is_affected(resource)).then(|| by_content.remove(&resource.fingerprint()));
                if same.flatten().and_then(|index| before.get_mut(index)?.take()).is_none() {
                    changed.push((position, resource));
                }
            }
            gone.extend(before.into_iter().flatten());
        }
        gone.extend(old.side.resources().filter(|(position, _)| !succession.succeeded.contains(&position.0)));
        (changed, gone)
    };
    let (changed, gone) = compare(&is_relinked);
    // A change also reaches what refers to it: a ConfigMap reaches its release, and that its source.
    let mut links: HashSet<_> = changed.iter().chain(&gone).flat_map(|(_, it)| Links::to(it)).collect();
    if links.is_empty() || succession.predecessors.is_empty() {
        return (changed, gone);
    }
    let refers_to = |it: &Resource, links: &HashSet<_>| {
        Links::from(it.object()).any(|link| link.1.contains('$') || links.contains(&link))
    };
    let referrers = new.resources().filter(|(_, it)| refers_to(it, &links));
    links.extend(referrers.flat_map(|(_, it)| Links::to(it)).collect_vec());
    compare(&|it| is_relinked(it) || refers_to(it, &links))
}
