//! Objects of ordinary size, and reviews of them as an API server would send.

use serde_json::{Value, json};

use crate::support::with;

pub struct Job {
    pub name: &'static str,
    pub route: &'static str,
    pub review: String,
    /// What every server has to answer before it is measured.
    pub outcome: &'static str,
}

pub fn jobs() -> Vec<Job> {
    let job = |name, route, new, old, outcome| Job { name, route, review: review(new, old), outcome };
    vec![
        job("Layout, allowed", "/validate", polardbx("orders", &good_shares()), None, "allowed"),
        job("Layout, denied", "/validate", polardbx("orders", &bad_shares()), None, "denied"),
        job("Upgrade, allowed", "/validate", cluster("east", "v1.32.1"), Some(cluster("east", "v1.31.4")), "allowed"),
        job("Upgrade, denied", "/validate", cluster("east", "v1.33.0"), Some(cluster("east", "v1.31.4")), "denied"),
        job("HelmRelease, allowed", "/validate", release("16.5"), Some(release("16.4")), "allowed"),
        job("HelmRelease with texts", "/validate", with_texts("16.5"), Some(with_texts("16.4")), "allowed"),
        job("Deployment, patched", "/mutate", deployment("web"), None, "patched"),
    ]
}

pub fn good_shares() -> Vec<Value> {
    vec![json!(2), json!("25%"), json!("10%+"), json!("1/4"), Value::Null]
}

pub fn bad_shares() -> Vec<Value> {
    vec![json!("60%"), json!("1/2"), json!(1)]
}

fn metadata(name: &str) -> Value {
    json!({"name": name, "namespace": "prod", "labels": {"app.kubernetes.io/name": name, "team": "platform", "env": "prod"}})
}

pub fn polardbx(name: &str, shares: &[Value]) -> Value {
    let zones = ["a", "b", "c", "d", "e"].map(|zone| format!("zone-{zone}"));
    let rule = |(zone, share)| with(json!({"name": zone, "selector": {"reference": zone}}), json!({"replicas": share}));
    let selector = |zone| {
        let expression = json!({"key": "topology.kubernetes.io/zone", "operator": "In", "values": [zone]});
        json!({"name": zone, "nodeSelector": {"nodeSelectorTerms": [{"matchExpressions": [expression]}]}})
    };
    let node = |(role, replicas): (&'static str, u8)| {
        let template =
            json!({"image": format!("polardbx-{role}:2.4.0"), "resources": {"limits": {"cpu": "4", "memory": "16Gi"}}});
        (role, json!({"replicas": replicas, "template": template}))
    };
    json!({
        "apiVersion": "polardbx.aliyun.com/v1", "kind": "PolarDBXCluster", "metadata": metadata(name),
        "spec": {"topology": {
            "nodes": Value::from_iter([("cn", 12), ("dn", 4), ("cdc", 2)].map(node)),
            "rules": {
                "selectors": Value::from_iter(zones.iter().map(selector)),
                "components": {"cn": Value::from_iter(zones.iter().zip(shares).map(rule))},
            },
        }},
    })
}

pub fn cluster(name: &str, version: &str) -> Value {
    let variables = (0..8).map(|index| json!({"name": format!("setting{index}"), "value": format!("value-{index}")}));
    let workers = (0..4).map(|index| {
        json!({"class": "worker", "name": format!("md-{index}"), "replicas": 5, "failureDomain": format!("zone-{index}")})
    });
    json!({
        "apiVersion": "cluster.x-k8s.io/v1beta1", "kind": "Cluster", "metadata": metadata(name),
        "spec": {
            "clusterNetwork": {"pods": {"cidrBlocks": ["192.168.0.0/16"]}, "serviceDomain": "cluster.local"},
            "topology": {
                "class": "standard", "version": version, "controlPlane": {"replicas": 3},
                "variables": Value::from_iter(variables), "workers": {"machineDeployments": Value::from_iter(workers)},
            },
        },
    })
}

pub fn deployment(name: &str) -> Value {
    let container = |(name, port): (&str, u16)| {
        let env = (0..12).map(|index| json!({"name": format!("SETTING_{index}"), "value": format!("value-{index}")}));
        json!({
            "name": name, "image": format!("{name}:1.2.3"), "ports": [{"containerPort": port, "protocol": "TCP"}],
            "env": Value::from_iter(env), "readinessProbe": {"httpGet": {"path": "/ready", "port": port}}, "resources": {},
        })
    };
    let containers = [("app", 8080), ("sidecar", 8081)].map(container);
    json!({
        "apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata(name),
        "spec": {
            "replicas": 3, "selector": {"matchLabels": {"app": name}},
            "template": {"metadata": {"labels": {"app": name}}, "spec": {"containers": containers}},
        },
    })
}

/// An application with its database, whose patch a bot has raised.
pub fn release(postgres: &str) -> Value {
    let container = |repository: &str, tag: &str| {
        let env = Value::from_iter((0..12).map(|index| (format!("SETTING_{index}"), "value")));
        json!({"image": {"repository": repository, "tag": tag}, "env": env, "resources": {"limits": {"memory": "1Gi"}}})
    };
    let containers = json!({"app": container("example.com/app", "1.2.3"), "db": container("postgres", postgres)});
    let chart =
        json!({"chart": "app-template", "version": "4.0.0", "sourceRef": {"kind": "HelmRepository", "name": "charts"}});
    let values =
        json!({"controllers": {"main": {"containers": containers}}, "persistence": {"data": {"existingClaim": "app"}}});
    json!({
        "apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": "HelmRelease", "metadata": metadata("app"),
        "spec": {"interval": "30m", "chart": {"spec": chart}, "values": values},
    })
}

/// The same, with a script and a file of settings that name other systems.
fn with_texts(postgres: &str) -> Value {
    let hosts = ["redis", "mysql", "kafka", "elasticsearch", "rabbitmq", "vault", "mongodb", "keycloak"];
    let settings = hosts.map(|host| format!("{host}:\n  host: {host}.prod.svc\n  timeout: 5s\n")).concat();
    let script = "#!/bin/sh\nset -e\nuntil pg_isready -h localhost; do\n  sleep 1\ndone\nexec /app/start\n";
    let texts = json!({"config": {"data": {"settings.yaml": settings, "start.sh": script}}});
    with(release(postgres), json!({"spec": {"values": {"configMaps": texts}}}))
}

/// With the metadata that `kubectl apply` and the API server add, which is most of a review.
fn as_stored(object: Value) -> Value {
    fn fields(value: &Value) -> Value {
        value.as_object().into_iter().flatten().map(|(key, member)| (format!("f:{key}"), fields(member))).collect()
    }
    let managed = json!({
        "manager": "kubectl", "operation": "Update", "apiVersion": object.get("apiVersion"),
        "fieldsType": "FieldsV1", "fieldsV1": fields(&object),
    });
    let added = json!({"metadata": {
        "uid": "0b1d6c1e-52a4-4f0b-9d57-6d2f1c7e3a10", "generation": 1, "creationTimestamp": "2026-01-01T00:00:00Z",
        "annotations": {"kubectl.kubernetes.io/last-applied-configuration": object.to_string()},
        "managedFields": [managed],
    }});
    with(object, added)
}

pub fn review(new: Value, old: Option<Value>) -> String {
    let text = |pointer| new.pointer(pointer).and_then(Value::as_str).unwrap_or_default().to_owned();
    let (api_version, kind, name) = (text("/apiVersion"), text("/kind"), text("/metadata/name"));
    let (group, version) = api_version.split_once('/').unwrap_or_default();
    let resource = json!({"group": group, "version": version, "resource": format!("{}s", kind.to_lowercase())});
    let kind = json!({"group": group, "version": version, "kind": kind});
    let request = json!({
        "uid": "705ab4f5-6393-41e8-b7cc-42010a800002", "kind": kind, "resource": resource,
        "requestKind": kind, "requestResource": resource, "name": name, "namespace": "prod",
        "operation": if old.is_some() { "UPDATE" } else { "CREATE" }, "dryRun": false,
        "userInfo": {"username": "deployer", "groups": ["system:authenticated"]},
        "object": as_stored(new), "oldObject": old.map(as_stored),
    });
    json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request}).to_string()
}
