//! Plays a storage driver, under the real scheduler and volume binder.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use super::nodes::Nodes;
use super::{Api, ControlPlane, with};

/// Adds the class `zonal`, whose volumes are made in the zone of their first pod, and `eager`, which makes none.
pub fn provide(cluster: &ControlPlane, nodes: &Nodes) {
    let class = |(name, mode)| json!({"apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "metadata": {"name": name}, "provisioner": "example.com/disk", "volumeBindingMode": mode});
    cluster.send("create", &[("zonal", "WaitForFirstConsumer"), ("eager", "Immediate")].map(class)).ok();
    let api = Arc::downgrade(&nodes.api);
    std::thread::spawn(move || {
        while let Some(api) = api.upgrade() {
            let claims = api.call("GET", "/api/v1/persistentvolumeclaims", &Value::Null);
            for claim in claims.iter().flat_map(|list| list["items"].as_array().unwrap()) {
                let node = claim["metadata"]["annotations"]["volume.kubernetes.io/selected-node"].as_str();
                // Each node is in the zone of its name. The volume may be there already.
                if let Some(zone) = node.filter(|_| claim["spec"]["volumeName"].is_null()) {
                    let _ = create(&api, claim["metadata"]["name"].as_str().unwrap(), zone);
                }
            }
            drop(api);
            std::thread::sleep(Duration::from_millis(100));
        }
    });
}

/// A volume that only this claim can have.
pub fn create(api: &Api, claim: &str, zone: &str) -> Result<Value, String> {
    let terms = json!([{"matchExpressions": [{"key": "zone", "operator": "In", "values": [zone]}]}]);
    let spec = json!({
        "storageClassName": "zonal", "capacity": {"storage": "1Gi"}, "accessModes": ["ReadWriteOnce"], "local": {"path": "/data"},
        "claimRef": {"namespace": "default", "name": claim}, "nodeAffinity": {"required": {"nodeSelectorTerms": terms}},
    });
    api.call("POST", "/api/v1/persistentvolumes", &json!({"metadata": {"name": claim}, "spec": spec}))
}

/// Each of its pods gets the claim `data-POD`.
pub fn claiming(stateful_set: Value, class: &str) -> Value {
    let spec = json!({"storageClassName": class, "accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}});
    with(stateful_set, json!({"spec": {"volumeClaimTemplates": [{"metadata": {"name": "data"}, "spec": spec}]}}))
}
