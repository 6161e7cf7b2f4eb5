use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use super::{Api, ControlPlane, eventually, objects_in, repo, with};

/// Made-up Nodes under a real scheduler. There is no kubelet, so this says that each pod on one is Ready.
pub struct Nodes {
    pub api: Arc<Api>,
}

impl Nodes {
    /// `spot`, which is tainted, and `a`, `b` and `c`, each in a zone of its name.
    pub fn add_to(cluster: &ControlPlane) -> Self {
        let api = Arc::new(Api::of(cluster));
        for name in ["spot", "a", "b", "c"] {
            let labels = json!({"pool": if name == "spot" { "spot" } else { "steady" }, "zone": name});
            let room = json!({"pods": "20000", "cpu": "1000", "memory": "1Ti"});
            let node = json!({"metadata": {"name": name, "labels": labels}, "status": {"capacity": room, "allocatable": room}});
            api.call("POST", "/api/v1/nodes", &node).unwrap();
            // The API server taints a new Node as not ready.
            let taints = Vec::from_iter((name == "spot").then(|| json!({"key": "spot", "effect": "NoSchedule"})));
            api.call("PATCH", &format!("/api/v1/nodes/{name}"), &json!({"spec": {"taints": taints}})).unwrap();
        }
        Self { api }
    }

    pub fn with_kubelet(self) -> Self {
        let api = Arc::downgrade(&self.api);
        std::thread::spawn(move || {
            while let Some(api) = api.upgrade() {
                let waiting = api.call(
                    "GET",
                    &format!("{PODS}?fieldSelector=status.phase=Pending,spec.nodeName!="),
                    &Value::Null,
                );
                for pod in waiting.iter().flat_map(|list| list["items"].as_array().unwrap()) {
                    let status =
                        json!({"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}});
                    // It may be gone already.
                    let _ = api.call(
                        "PATCH",
                        &format!("{PODS}/{}/status", pod["metadata"]["name"].as_str().unwrap()),
                        &status,
                    );
                }
                drop(api);
                std::thread::sleep(Duration::from_millis(100));
            }
        });
        self
    }

    pub fn pods(&self, selector: &str) -> Vec<Value> {
        let mut list = self.api.call("GET", &format!("{PODS}?labelSelector={selector}"), &Value::Null).unwrap();
        serde_json::from_value(list["items"].take()).unwrap()
    }

    /// Such as `spot=3 steady=7`, of the pods that run. `-` is no group.
    pub fn split(&self, app: &str) -> String {
        let mut counts: BTreeMap<_, usize> = BTreeMap::new();
        for pod in self.pods(&format!("app={app}")) {
            let group = pod["metadata"]["labels"]["skewgate.dev/group"].as_str().unwrap_or("-");
            let node = pod["spec"]["nodeName"].as_str().filter(|_| pod["status"]["phase"] == "Running");
            assert!(
                node.is_none_or(|node| node == group || (["steady", "-"].contains(&group) && node != "spot")),
                "{pod}"
            );
            *counts.entry(node.map_or("pending", |_| group).to_owned()).or_default() += 1;
        }
        Vec::from_iter(counts.iter().map(|(group, count)| format!("{group}={count}"))).join(" ")
    }

    /// Each pod's group in the order of the ordinals, such as `a b -`, once this many are up to date and run.
    pub fn ordinals(&self, app: &str, total: usize) -> String {
        let mut pods = Vec::new();
        eventually(&format!("{total} pods of {app} run"), || {
            let set = self.api.call("GET", &format!("{STATEFUL_SETS}/{app}"), &Value::Null).unwrap();
            let is_done = |pod: &Value| {
                pod["status"]["phase"] == "Running"
                    && pod["metadata"]["labels"]["controller-revision-hash"] == set["status"]["updateRevision"]
            };
            pods = self.pods(&format!("app={app}"));
            set["status"]["observedGeneration"] == set["metadata"]["generation"]
                && pods.len() == total
                && pods.iter().all(is_done)
        });
        let label = |pod: &Value, key: &str| pod["metadata"]["labels"][key].as_str().unwrap_or("-").to_owned();
        pods.sort_by_key(|pod| label(pod, "apps.kubernetes.io/pod-index").parse::<usize>().unwrap());
        for pod in pods.iter().filter(|pod| ["a", "b", "c", "spot"].contains(&&*label(pod, "skewgate.dev/group"))) {
            assert_eq!(pod["spec"]["nodeName"], label(pod, "skewgate.dev/group"));
        }
        Vec::from_iter(pods.iter().map(|pod| label(pod, "skewgate.dev/group"))).join(" ")
    }

    /// Waits for this split, as that of a Job, which has no status to go by.
    pub fn await_split(&self, app: &str, split: &str) {
        eventually(&format!("{app} is split as {split}"), || self.split(app) == split);
    }

    /// The Deployment of `example` as another kind.
    pub fn as_kind(deployment: &Value, kind: &str) -> Value {
        let replicas = &deployment["spec"]["replicas"];
        let edit = match kind {
            "Job" => {
                let template = json!({"spec": {"restartPolicy": "Never"}});
                let spec = json!({"replicas": null, "selector": null, "parallelism": replicas, "backoffLimit": 0, "template": template});
                json!({"apiVersion": "batch/v1", "spec": spec})
            }
            "DaemonSet" => json!({"spec": {"replicas": null}}),
            _ => json!({}),
        };
        with(with(deployment.clone(), json!({"kind": kind})), edit)
    }

    /// The split once this many pods run, and no other is there.
    pub fn settled(&self, app: &str, total: usize) -> String {
        let mut split = String::new();
        eventually(&format!("{total} pods of {app} run"), || {
            let status = self.api.call("GET", &format!("{DEPLOYMENTS}/{app}"), &Value::Null).unwrap();
            let is_current = status["status"]["observedGeneration"] == status["metadata"]["generation"]
                && status["status"]["updatedReplicas"] == status["status"]["replicas"];
            split = self.split(app);
            let counts = split.split_whitespace().map(|it| it.split_once('=').unwrap().1.parse::<usize>().unwrap());
            is_current && !split.contains("pending") && counts.sum::<usize>() == total
        });
        split
    }

    pub fn scale(&self, app: &str, replicas: usize) {
        self.api
            .call("PATCH", &format!("{DEPLOYMENTS}/{app}/scale"), &json!({"spec": {"replicas": replicas}}))
            .unwrap();
    }

    /// The example's Topology and Deployment under this name. Its pods end at once, since no kubelet would end them.
    pub fn example(name: &str, replicas: usize) -> [Value; 2] {
        let [topology, deployment] = objects_in(&repo("examples/placement")).try_into().unwrap();
        let labels = json!({"app": name, "skewgate.dev/topology": name});
        let template = json!({"metadata": {"labels": labels}, "spec": {"terminationGracePeriodSeconds": 0}});
        let spec = json!({"replicas": replicas, "selector": {"matchLabels": {"app": name}}, "template": template});
        [super::named(topology, name), with(super::named(deployment, name), json!({"spec": spec}))]
    }

    /// Waits until a new pod would be gated.
    pub fn await_gate(&self) {
        let owner = json!({"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "a", "uid": "1", "controller": true});
        let metadata = json!({"name": "probe", "labels": {"skewgate.dev/topology": "a"}, "ownerReferences": [owner]});
        let pod = json!({"metadata": metadata, "spec": {"containers": [{"name": "a", "image": "a"}]}});
        let is_gated = || {
            self.api.call("POST", &format!("{PODS}?dryRun=All"), &pod).unwrap()["spec"]["schedulingGates"].is_array()
        };
        eventually("new pods are gated", is_gated);
    }
}

pub const PODS: &str = "/api/v1/namespaces/default/pods";
const STATEFUL_SETS: &str = "/apis/apps/v1/namespaces/default/statefulsets";
const DEPLOYMENTS: &str = "/apis/apps/v1/namespaces/default/deployments";
