//! The Deployments whose pods a change will replace.

use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;

use crate::judge::{Comparison, Instance, IsWanted, Judge, Old, Pair, Side};
use crate::mutators::deployments;
use crate::object::{DEPLOYMENT, GroupKind, Node, Object};

const CONFIG_MAP: GroupKind = GroupKind::new("", "ConfigMap");

pub struct Rollout {
    pub deployment: Arc<Object>,
    pub file: String,
    pub environments: BTreeSet<String>,
}

pub fn all(judge: &Judge<'_>, old: Old<'_>, is_wanted: IsWanted<'_>) -> Vec<Rollout> {
    let pairs = Comparison::of_kinds(judge.side, old, &[&DEPLOYMENT.kind, &CONFIG_MAP]).pairs;
    let (config_maps, deployments): (Vec<_>, Vec<_>) =
        pairs.into_iter().partition(|it| it.new.object().is_a(&CONFIG_MAP));
    let has_new_template = |pair: &&Pair| {
        is_wanted(&pair.new)
            && pair.old_object().is_some_and(|old| deployments::has_new_template(old, pair.new.object()))
    };
    let edited = deployments.iter().filter(has_new_template).map(|pair| pair.new.clone());

    let created: HashSet<_> =
        deployments.iter().filter(|pair| pair.old_object().is_none()).map(|pair| pair.new.position).collect();
    let renamed = config_maps.iter().filter(|pair| is_wanted(&pair.new) && gets_new_name(pair));
    let users = renamed.flat_map(|pair| users_of(judge.side, &pair.new)).filter(|it| !created.contains(&it.position));

    let mut rollouts = IndexMap::new();
    for instance in edited.chain(users).filter(|it| !it.object().at("spec.paused").is_true()) {
        let (document, deployment) = (&instance.document, instance.object().clone());
        let key = (document.written_id, deployment.to_string(), deployment.namespace().map(str::to_owned));
        let rollout = Rollout { deployment, file: document.file().bare_shown(), environments: BTreeSet::new() };
        rollouts.entry(key).or_insert(rollout).environments.extend(judge.environment_of(&instance).map(str::to_owned));
    }
    rollouts.into_values().collect()
}

/// kustomize takes the hash of a generated ConfigMap before Flux fills in any variable.
fn gets_new_name(Pair { new, past, .. }: &Pair) -> bool {
    let hashed = |it: &Instance| it.resource.route.has_hashed_name.then(|| it.resource.object().at("data").to_value());
    past.known().is_some_and(|old| hashed(old) != hashed(new))
}

fn users_of(side: &Side<'_>, config_map: &Instance) -> Vec<Rc<Instance>> {
    let names_it = |deployment: &Object| {
        config_maps_of(deployment.at("spec.template.spec")).any(|name| config_map.resource.has_had_name(&name.string()))
    };
    let neighbours = side.resources_of(config_map.position.0).filter(|(_, it)| it.object().is_a(&DEPLOYMENT.kind));
    let users = neighbours.filter(|(_, it)| names_it(it.object())).map(|(at, it)| Rc::new(side.instance(at, it)));
    users.filter(|it| it.object().namespace() == config_map.object().namespace()).collect()
}

/// The names of those that a pod mounts or takes variables from.
fn config_maps_of(pod: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let volumes = pod.get("volumes").items().flat_map(|it| it.at("projected.sources").items().chain([it]));
    let containers = pod.get("containers").items().chain(pod.get("initContainers").items());
    let variables = containers.flat_map(|container| {
        let whole = container.get("envFrom").items().map(|it| it.at("configMapRef.name"));
        whole.chain(container.get("env").items().map(|it| it.at("valueFrom.configMapKeyRef.name")))
    });
    volumes.map(|it| it.at("configMap.name")).chain(variables)
}
