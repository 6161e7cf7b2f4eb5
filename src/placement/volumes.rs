//! On which nodes a pod's volumes can be used. A group with none of those would leave the pod Pending for ever.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use k8s_openapi::api::core::v1::{Node, PersistentVolume, PersistentVolumeClaim, TopologySelectorTerm};
use k8s_openapi::api::storage::v1::StorageClass;
use kube::api::{ListParams, ObjectMeta};
use kube::{Api, Client, ResourceExt};
use serde_json::{Value, json};
use tokio::sync::Mutex;
use tokio::time::Instant;

use crate::cluster::api::{self, Error};
use crate::guards::topology::{Group, is_confined, selects};
use crate::text::{is_dns_name, quoted};

/// So that a burst of pods makes one list.
const NODES_LAST: Duration = Duration::from_secs(10);
/// On a claim whose volume is being made for that node.
const SELECTED_NODE: &str = "volume.kubernetes.io/selected-node";
const FIRST_CONSUMER: &str = "WaitForFirstConsumer";
/// The scheduler holds a pod to these labels of its volume too. The older spelling stands for the newer.
const ZONE_LABELS: [(&str, &str); 2] = [
    ("topology.kubernetes.io/zone", "failure-domain.beta.kubernetes.io/zone"),
    ("topology.kubernetes.io/region", "failure-domain.beta.kubernetes.io/region"),
];

/// A node's name and labels.
type Labelled = (String, BTreeMap<String, String>);

/// Where all of a pod's volumes can be used. By default, anywhere.
#[derive(Clone, Debug, Default)]
pub struct Reach {
    /// The node selectors of the volumes that there are.
    of_volumes: Vec<Value>,
    /// Those of the classes in which the others will be made.
    of_classes: Vec<Value>,
    /// The claims of those others.
    pub new_claims: Vec<String>,
    /// All of the cluster's, if there is any selector.
    nodes: Arc<[Labelled]>,
}

impl Reach {
    /// Whether a pod with this spec can still use its volumes once it has joined the group.
    pub fn allows(&self, group: &Group, spec: &Value) -> bool {
        let Some(wanted) = &group.node_selector else { return true };
        let mut in_group = self.nodes.iter().filter(|(name, labels)| group.admits_on(spec, name, labels)).peekable();
        if in_group.peek().is_none() {
            // It may be scaled to zero, so only a volume that is known to be elsewhere counts against it.
            return self.of_volumes.iter().all(|own| is_confined(own, wanted));
        }
        in_group.any(|node| meets(&self.of_volumes, node) && meets(&self.of_classes, node))
    }

    /// Whether the volumes are on none but the group's nodes, so that the pod needs its tolerations in any group.
    pub fn is_within(&self, group: &Group) -> bool {
        let mut usable = self.nodes.iter().filter(|node| meets(&self.of_volumes, node)).peekable();
        let has_some = !self.of_volumes.is_empty() && usable.peek().is_some();
        has_some && group.node_selector.is_some() && usable.all(|node| meets(group.node_selector.as_slice(), node))
    }
}

fn meets(selectors: &[Value], (name, labels): &Labelled) -> bool {
    selectors.iter().all(|selector| selects(selector, name, labels))
}

pub struct Volumes {
    client: Client,
    nodes: Mutex<Option<(Instant, Arc<[Labelled]>)>>,
}

impl Volumes {
    pub fn new(client: Client) -> Self {
        Self { client, nodes: Mutex::default() }
    }

    /// An error says why there is no telling yet.
    pub async fn reach(&self, namespace: &str, claims: &[String]) -> Result<Reach, String> {
        let mut reach = Reach::default();
        for claim in claims {
            self.add(namespace, claim, &mut reach).await.map_err(|why| format!("its claim {} {why}", quoted(claim)))?;
        }
        if !reach.of_volumes.is_empty() || !reach.of_classes.is_empty() {
            reach.nodes = self.nodes().await.map_err(|error| format!("the nodes cannot be listed ({error})"))?;
        }
        Ok(reach)
    }

    async fn add(&self, namespace: &str, name: &str, reach: &mut Reach) -> Result<(), String> {
        let claims = Api::<PersistentVolumeClaim>::namespaced(self.client.clone(), namespace);
        let claim = get(claims, name).await.map_err(|error| format!("cannot be read ({error})"))?;
        let (is_being_made, spec) = (claim.annotations().contains_key(SELECTED_NODE), claim.spec.unwrap_or_default());
        if let Some(volume) = spec.volume_name.filter(|name| !name.is_empty()) {
            let volume = get(Api::all(self.client.clone()), &volume).await;
            reach
                .of_volumes
                .extend(of_volume(volume.map_err(|error| format!("has a volume that cannot be read ({error})"))?));
            return Ok(());
        }
        if is_being_made {
            return Err("is still being bound".to_owned());
        }
        let unbound = || format!("is not bound, and may be bound anywhere; give it a class with {FIRST_CONSUMER}");
        let class = spec.storage_class_name.filter(|name| !name.is_empty()).ok_or_else(unbound)?;
        let class = get::<StorageClass>(Api::all(self.client.clone()), &class).await;
        let class = class.map_err(|error| format!("is not bound, and its class cannot be read ({error})"))?;
        if class.volume_binding_mode.as_deref() != Some(FIRST_CONSUMER) {
            return Err(unbound());
        }
        reach.of_classes.extend(class.allowed_topologies.filter(|terms| !terms.is_empty()).map(of_topologies));
        reach.new_claims.push(name.to_owned());
        Ok(())
    }

    async fn nodes(&self) -> Result<Arc<[Labelled]>, Error> {
        let mut known = self.nodes.lock().await;
        if let Some((_, nodes)) = known.as_ref().filter(|(listed, _)| listed.elapsed() < NODES_LAST) {
            return Ok(nodes.clone());
        }
        let labelled = |it: ObjectMeta| (it.name.unwrap_or_default(), it.labels.unwrap_or_default());
        let nodes = api::list_metadata(&Api::<Node>::all(self.client.clone()), ListParams::default(), labelled).await?;
        Ok(known.insert((Instant::now(), nodes.into())).1.clone())
    }
}

/// The name comes from a user's object, and goes into a URL.
async fn get<K: api::Kept>(api: Api<K>, name: &str) -> Result<K, Error> {
    if is_dns_name(name) { api::briefly(api.get(name)).await } else { Err(Error::NoObject) }
}

fn of_volume(volume: PersistentVolume) -> Vec<Value> {
    let by_label = ZONE_LABELS.into_iter().filter_map(|(key, older)| {
        let zones = volume.labels().get(key).or(volume.labels().get(older))?;
        Some(json!({"nodeSelectorTerms": [{"matchExpressions": [among(key, zones.split("__"))]}]}))
    });
    let required = volume.spec.as_ref().and_then(|spec| spec.node_affinity.as_ref()?.required.as_ref());
    required.map(|it| json!(it)).into_iter().chain(by_label).collect()
}

fn of_topologies(terms: Vec<TopologySelectorTerm>) -> Value {
    let term = |term: TopologySelectorTerm| {
        let requirements = term.match_label_expressions.into_iter().flatten().map(|it| among(&it.key, it.values));
        json!({"matchExpressions": Value::from_iter(requirements)})
    };
    json!({"nodeSelectorTerms": Value::from_iter(terms.into_iter().map(term))})
}

fn among(key: &str, values: impl IntoIterator<Item: ToString>) -> Value {
    json!({"key": key, "operator": "In", "values": Value::from_iter(values.into_iter().map(|it| it.to_string()))})
}

#[cfg(test)]
mod tests {
    use super::*;

    fn selector(key: &str, value: &str) -> Value {
        json!({"nodeSelectorTerms": [{"matchExpressions": [among(key, [value])]}]})
    }

    #[test]
    fn a_group_needs_a_node_that_can_use_the_volumes_unless_it_is_scaled_to_zero() {
        let node = |name: &&str| {
            let (zone, pool) = name.split_once('/').unwrap();
            (name.to_string(), [("zone".into(), zone.into()), ("pool".into(), pool.into())].into())
        };
        let steady_only = json!({"nodeSelector": {"pool": "steady"}});
        // Whether it allows a volume in zone a, has all of its nodes, and allows a class that is held to that zone.
        for (nodes, spec, (key, value), expected) in [
            (&["a/spot", "a/steady"][..], json!({}), ("pool", "spot"), [true, false, true]),
            (&["a/spot", "a/steady"], steady_only, ("pool", "spot"), [false, false, true]),
            (&["a/spot", "b/steady"], json!({}), ("pool", "spot"), [true, true, true]),
            (&["a/steady", "b/spot"], json!({}), ("pool", "spot"), [false, false, false]),
            (&["a/steady", "b/steady"], json!({}), ("zone", "b"), [false, false, false]),
            (&["b/steady"], json!({}), ("zone", "a"), [true, false, true]),
            (&["a/steady"], json!({}), ("pool", "spot"), [false, false, true]),
        ] {
            let anywhere = Reach { nodes: nodes.iter().map(node).collect(), ..Reach::default() };
            let bound = Reach { of_volumes: vec![selector("zone", "a")], ..anywhere.clone() };
            let new = Reach { of_classes: vec![selector("zone", "a")], ..anywhere };
            let group = Group { node_selector: Some(selector(key, value)), ..Group::default() };
            let found = [bound.allows(&group, &spec), bound.is_within(&group), new.allows(&group, &spec)];
            assert_eq!(found, expected, "{nodes:?} {key}={value}");
            assert!(Reach::default().allows(&group, &spec) && bound.allows(&Group::default(), &spec));
        }
    }

    #[test]
    fn a_volume_with_no_affinity_is_held_by_its_zone_label() {
        let volume = json!({"metadata": {"labels": {"failure-domain.beta.kubernetes.io/zone": "a__b"}}});
        let [own] = of_volume(serde_json::from_value(volume).unwrap()).try_into().unwrap();
        let is_in = |zone: &str| selects(&own, "", &[(ZONE_LABELS[0].0.to_owned(), zone.to_owned())].into());
        assert_eq!(["a", "b", "c"].map(is_in), [true, true, false]);
    }
}
