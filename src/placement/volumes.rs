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
/// The scheduler holds a pod to these labels of its volume too. The older spelling stands for the newer.
const ZONE_LABELS: [(&str, &str); 2] = [
    ("topology.kubernetes.io/zone", "failure-domain.beta.kubernetes.io/zone"),
    ("topology.kubernetes.io/region", "failure-domain.beta.kubernetes.io/region"),
];

/// A node's name and labels.
type Labelled = Arc<(String, BTreeMap<String, String>)>;

/// Where all of a pod's volumes can be used.
#[derive(Clone, Debug, Default)]
pub struct Reach {
    /// With none, anywhere.
    selectors: Vec<Value>,
    /// Those that meet them all.
    nodes: Vec<Labelled>,
}

impl Reach {
    /// Whether a pod with this spec can still use its volumes once it has joined the group.
    pub fn allows(&self, group: &Group, spec: &Value) -> bool {
        let Some(wanted) = group.node_selector.as_ref().filter(|_| !self.selectors.is_empty()) else { return true };
        // The first holds for a zone that is scaled to zero too.
        self.selectors.iter().any(|own| is_confined(own, wanted))
            || self.nodes.iter().any(|node| group.admits_on(spec, &node.0, &node.1))
    }

    /// Whether the volumes are on none but the group's nodes, so that the pod needs its tolerations in any group.
    pub fn is_within(&self, group: &Group) -> bool {
        let has_all = |wanted| self.nodes.iter().all(|node| selects(wanted, &node.0, &node.1));
        !self.nodes.is_empty() && group.node_selector.as_ref().is_some_and(has_all)
    }
}

pub struct Volumes {
    client: Client,
    nodes: Mutex<Option<(Instant, Vec<Labelled>)>>,
}

impl Volumes {
    pub fn new(client: Client) -> Self {
        Self { client, nodes: Mutex::default() }
    }

    /// An error says why there is no telling yet.
    pub async fn reach(&self, namespace: &str, claims: &[String]) -> Result<Reach, String> {
        let mut selectors = Vec::new();
        for claim in claims {
            let own = self.selectors_of(namespace, claim).await;
            selectors.extend(own.map_err(|why| format!("its claim {} {why}", quoted(claim)))?);
        }
        if selectors.is_empty() {
            return Ok(Reach::default());
        }
        let mut nodes = self.nodes().await.map_err(|error| format!("the nodes cannot be listed ({error})"))?;
        nodes.retain(|node| selectors.iter().all(|selector| selects(selector, &node.0, &node.1)));
        Ok(Reach { selectors, nodes })
    }

    async fn selectors_of(&self, namespace: &str, name: &str) -> Result<Vec<Value>, String> {
        let claims = Api::<PersistentVolumeClaim>::namespaced(self.client.clone(), namespace);
        let claim = get(claims, name).await.map_err(|error| format!("cannot be read ({error})"))?;
        let spec = claim.spec.clone().unwrap_or_default();
        if let Some(volume) = spec.volume_name.filter(|name| !name.is_empty()) {
            let volume = get(Api::all(self.client.clone()), &volume).await;
            return volume.map(of_volume).map_err(|error| format!("has a volume that cannot be read ({error})"));
        }
        if let Some(node) = claim.annotations().get(SELECTED_NODE) {
            return Ok(vec![json!({"nodeSelectorTerms": [{"matchFields": [among("metadata.name", [node])]}]})]);
        }
        let unbound =
            || "is not bound, and may be bound anywhere; give it a class with WaitForFirstConsumer".to_owned();
        let class = spec.storage_class_name.filter(|name| !name.is_empty()).ok_or_else(unbound)?;
        let class = get::<StorageClass>(Api::all(self.client.clone()), &class).await;
        let class = class.map_err(|error| format!("is not bound, and its class cannot be read ({error})"))?;
        if class.volume_binding_mode.as_deref() != Some("WaitForFirstConsumer") {
            return Err(unbound());
        }
        Ok(Vec::from_iter(class.allowed_topologies.filter(|terms| !terms.is_empty()).map(of_topologies)))
    }

    async fn nodes(&self) -> Result<Vec<Labelled>, Error> {
        let mut known = self.nodes.lock().await;
        if let Some((_, nodes)) = known.as_ref().filter(|(listed, _)| listed.elapsed() < NODES_LAST) {
            return Ok(nodes.clone());
        }
        let labelled = |it: ObjectMeta| Arc::new((it.name.unwrap_or_default(), it.labels.unwrap_or_default()));
        let nodes = api::list_metadata(&Api::<Node>::all(self.client.clone()), ListParams::default(), labelled).await?;
        Ok(known.insert((Instant::now(), nodes)).1.clone())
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
    fn a_group_needs_a_node_that_can_use_the_volumes_unless_it_adds_nothing_to_them() {
        let node = |pool: &str| {
            Arc::new((pool.to_owned(), [("zone".into(), "a".into()), ("pool".into(), pool.into())].into()))
        };
        let steady_only = json!({"nodeSelector": {"pool": "steady"}});
        for (pools, spec, (key, value), expected) in [
            (&["spot", "steady"][..], json!({}), ("pool", "spot"), (true, false)),
            (&["spot", "steady"], steady_only, ("pool", "spot"), (false, false)),
            (&["spot"], json!({}), ("pool", "spot"), (true, true)),
            (&["steady"], json!({}), ("pool", "spot"), (false, false)),
            (&["steady"], json!({}), ("zone", "b"), (false, false)),
            (&[], json!({}), ("zone", "a"), (true, false)),
            (&[], json!({}), ("pool", "spot"), (false, false)),
        ] {
            let reach =
                Reach { selectors: vec![selector("zone", "a")], nodes: pools.iter().copied().map(node).collect() };
            let group = Group { node_selector: Some(selector(key, value)), ..Group::default() };
            assert_eq!((reach.allows(&group, &spec), reach.is_within(&group)), expected, "{pools:?} {key}={value}");
            assert!(Reach::default().allows(&group, &spec) && reach.allows(&Group::default(), &spec));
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
