//! Pods placed beside other webhooks, policies and gates, which refuse or undo skewgate's writes.

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::placement::{GATED, placing, thirty_percent};
use crate::support::nodes::{Nodes, PODS};
use crate::support::{ControlPlane, eventually, register_other_webhook, while_repeating, with};

const GATE: &str = "skewgate.dev/placement";
const OTHER_GATE: &str = "example.com/quota";

/// Registers a webhook for pods, and waits until it is called.
fn beside_webhook(cluster: &ControlPlane, nodes: &Nodes, edit: fn(&mut Value)) {
    register_other_webhook(cluster, "pods", move |pod| match pod["metadata"]["name"].as_str() {
        Some("is-called") => pod["metadata"]["labels"] = json!({"called": "yes"}),
        _ => edit(pod),
    });
    let pod = json!({"metadata": {"name": "is-called"}, "spec": {"containers": [{"name": "a", "image": "a"}]}});
    eventually("the other webhook is called", || {
        nodes.api.call("POST", &format!("{PODS}?dryRun=All"), &pod).unwrap()["metadata"]["labels"]["called"] == "yes"
    });
}

/// A pod gets its uid only after the mutating webhooks have seen its create.
fn is_update(pod: &Value) -> bool {
    pod["metadata"]["uid"].is_string()
}

fn app_of(pod: &Value) -> String {
    pod["metadata"]["labels"]["app"].as_str().unwrap_or_default().to_owned()
}

fn has_gate(pod: &Value, name: &str) -> bool {
    pod["spec"]["schedulingGates"].as_array().is_some_and(|gates| gates.contains(&json!({"name": name})))
}

fn append_variable(pod: &mut Value) {
    let variables = &mut pod["spec"]["containers"][0]["env"];
    let own = variables.as_array().cloned().unwrap_or_default();
    let added = json!({"name": format!("INJECTED_{}", own.len()), "value": "yes"});
    *variables = own.into_iter().chain([added]).collect();
}

pub fn events(cluster: &ControlPlane, reason: &str) -> String {
    cluster.kubectl(&format!("get events --field-selector reason={reason} --no-headers")).stdout
}

fn balanced(cluster: &ControlPlane, topology: &str) -> Value {
    let status = cluster.get(&format!("topology {topology}"))["status"].take();
    json!([status["conditions"][1]["status"], status["pods"], status["unplaced"]])
}

/// How long each pod was seen at skewgate's gate while `work` ran.
fn waits_during(nodes: &Nodes, work: impl FnOnce()) -> Vec<Duration> {
    let sightings = Mutex::new(HashMap::new());
    let look = |_| {
        let pods = nodes.pods("app");
        let now = Instant::now();
        for pod in pods.iter().filter(|pod| has_gate(pod, GATE)) {
            sightings.lock().unwrap().entry(pod["metadata"]["uid"].to_string()).or_insert((now, now)).1 = now;
        }
        std::thread::sleep(Duration::from_millis(100));
    };
    while_repeating(1, look, work);
    sightings.into_inner().unwrap().into_values().map(|(first, last)| last - first).collect()
}

/// Prints the longest wait. The bound is twice the promised one, to leave room for a busy machine.
#[track_caller]
fn assert_short(waits: &[Duration]) {
    let longest = waits.iter().max().unwrap();
    println!("{} pods waited, the longest for {longest:.1?}", waits.len());
    assert!(*longest < Duration::from_secs(40), "{waits:?}");
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn with_pod_updates_refused_pods_are_replaced_and_none_is_gated_until_a_write_works() {
    static TRIALS: AtomicUsize = AtomicUsize::new(0);
    placing(|cluster, nodes, servers| {
        beside_webhook(cluster, nodes, |pod| {
            if app_of(pod) == "other" && pod["metadata"]["annotations"]["skewgate.dev/trial"].is_string() {
                TRIALS.fetch_add(1, Ordering::Relaxed);
            }
            append_variable(pod);
        });
        let waits = waits_during(nodes, || {
            cluster.send("create", &Nodes::example("web", 10)).ok();
            assert_eq!(nodes.settled("web", 10), "-=10");
            nodes.scale("web", 15);
            assert_eq!(nodes.settled("web", 15), "-=15");

            // The trial then has to use a pod of another Topology.
            cluster.send("create", &Nodes::example("other", 2)).ok();
            assert_eq!(nodes.settled("other", 2), "-=2");
            nodes.scale("web", 0);
            eventually("each replica has tried a write", || TRIALS.load(Ordering::Relaxed) >= servers.len());
            nodes.scale("other", 4);
            assert_eq!(nodes.settled("other", 4), "-=4");
        });
        assert_short(&waits);
        assert_eq!(waits.len(), 10, "neither a replacement nor a later pod is gated");
        eventually("an Event says why", || events(cluster, "Replaced").contains("gate could not be lifted"));
        let paused = || servers.each_ref().map(|server| server.metric("skewgate_paused_namespaces"));
        assert_eq!(paused(), [1, 1]);

        cluster.kubectl("delete mutatingwebhookconfiguration zz-other").ok();
        eventually("gating resumes", || paused() == [0, 0]);
        cluster.send("create", &Nodes::example("next", 10)).ok();
        assert_eq!(nodes.settled("next", 10), thirty_percent(10));
    });
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn a_pod_is_replaced_if_a_policy_refuses_only_the_lifting_of_its_gate() {
    placing(|cluster, nodes, _servers| {
        let head = json!({"apiVersion": "admissionregistration.k8s.io/v1", "metadata": {"name": "frozen"}});
        let of_kind = |kind: &str, spec: Value| with(head.clone(), json!({"kind": kind, "spec": spec}));
        let rule = json!({"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE", "UPDATE"], "resources": ["pods"]});
        let frozen =
            "oldObject == null ? object.metadata.?name.orValue('') != 'is-in-force' : object.spec == oldObject.spec";
        let policy = json!({"matchConstraints": {"resourceRules": [rule]}, "validations": [{"expression": frozen, "reason": "Forbidden"}]});
        let binding = json!({"policyName": "frozen", "validationActions": ["Deny"]});
        let objects =
            [of_kind("ValidatingAdmissionPolicy", policy), of_kind("ValidatingAdmissionPolicyBinding", binding)];
        cluster.send("create", &objects).ok();
        eventually("the policy is in force", || {
            cluster.kubectl("run is-in-force --image=a --dry-run=server").stderr.contains("frozen")
        });
        assert_short(&waits_during(nodes, || {
            let [topology, deployment] = Nodes::example("web", 10);
            let others = [("StatefulSet", "db"), ("Job", "batch")].map(|(kind, name)| {
                let [topology, deployment] = Nodes::example(name, 3);
                [topology, Nodes::as_kind(&deployment, kind)]
            });
            cluster.send("create", &[&[topology, deployment], others.as_flattened()].concat()).ok();
            assert_eq!([nodes.settled("web", 10), nodes.ordinals("db", 3)], ["-=10", "- - -"]);
            // It allows no failure.
            nodes.await_split("batch", "-=3");
        }));
        assert!(cluster.get("job batch")["status"]["failed"].is_null());
    });
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn a_pod_is_replaced_too_if_its_update_hangs_or_gets_its_gate_back() {
    placing(|cluster, nodes, _servers| {
        beside_webhook(cluster, nodes, |pod| match app_of(pod).as_str() {
            // For longer than the API server waits.
            "hung" if is_update(pod) => std::thread::sleep(Duration::from_secs(11)),
            "undone" if is_update(pod) => pod["spec"]["schedulingGates"] = json!([{"name": GATE}]),
            _ => {}
        });
        assert_short(&waits_during(nodes, || {
            cluster.send("create", &[Nodes::example("hung", 40), Nodes::example("undone", 3)].concat()).ok();
            assert_eq!([nodes.settled("hung", 40), nodes.settled("undone", 3)], ["-=40", "-=3"]);
        }));
    });
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn replicas_that_stop_replace_the_pods_whose_gates_they_cannot_lift() {
    placing(|cluster, nodes, mut servers| {
        beside_webhook(cluster, nodes, append_variable);
        cluster.send("create", &Nodes::example("web", 3)).ok();
        eventually("its pods wait", || nodes.pods(GATED).len() == 3);
        servers.iter().for_each(|server| server.send_sigterm());
        assert!(servers.iter_mut().all(|server| server.wait().success()));
        assert_eq!(nodes.settled("web", 3), "-=3");
    });
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn a_pod_to_which_a_later_webhook_gives_a_node_is_created_with_no_gate() {
    placing(|cluster, nodes, _servers| {
        beside_webhook(cluster, nodes, |pod| pod["spec"]["nodeName"] = "a".into());
        cluster.send("create", &Nodes::example("web", 3)).ok();
        assert_eq!(nodes.settled("web", 3), "-=3");
        assert_eq!(nodes.pods(GATED), [Value::Null; 0]);
    });
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn a_pod_whose_labels_a_later_webhook_drops_is_created_with_no_gate() {
    placing(|cluster, nodes, _servers| {
        beside_webhook(cluster, nodes, |pod| {
            pod["metadata"]["labels"].as_object_mut().unwrap().retain(|key, _| !key.starts_with("skewgate.dev/"));
        });
        cluster.send("create", &Nodes::example("web", 3)).ok();
        assert_eq!(nodes.settled("web", 3), "-=3");
    });
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn a_pod_is_in_no_group_whose_affinity_a_later_webhook_would_overwrite() {
    placing(|cluster, nodes, _servers| {
        beside_webhook(cluster, nodes, |pod| {
            let spread = json!([{"weight": 1, "podAffinityTerm": {"topologyKey": "zone"}}]);
            let affinity = json!({"podAntiAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": spread}});
            if app_of(pod) == "overwritten" || !is_update(pod) {
                pod["spec"]["affinity"] = affinity;
            }
        });
        cluster.send("create", &[Nodes::example("overwritten", 10), Nodes::example("kept", 10)].concat()).ok();
        assert_eq!([nodes.settled("overwritten", 10), nodes.settled("kept", 10)], ["-=10", &thirty_percent(10)]);
        eventually("each status and an Event say so", || {
            balanced(cluster, "overwritten") == json!(["False", 10, 10])
                && balanced(cluster, "kept") == json!(["True", 10, 0])
                && events(cluster, "Unplaced").contains("would undo its group's node affinity")
        });
    });
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn no_pod_keeps_the_gated_label_if_a_later_webhook_overwrites_its_gates() {
    placing(|cluster, nodes, _servers| {
        beside_webhook(cluster, nodes, |pod| match app_of(pod).as_str() {
            "cleared" => pod["spec"]["schedulingGates"] = json!([]),
            "held" => pod["spec"]["schedulingGates"] = json!([{"name": OTHER_GATE}]),
            _ => {}
        });
        cluster.send("create", &Nodes::example("cleared", 10)).ok();
        assert_eq!(nodes.settled("cleared", 10), thirty_percent(10));
        assert_eq!(nodes.pods(GATED), [Value::Null; 0]);

        // Now the other webhook is called again too, and so has the last word.
        let again = r#"[{"op":"add","path":"/webhooks/0/reinvocationPolicy","value":"IfNeeded"}]"#;
        cluster.kubectl(&format!("patch mutatingwebhookconfiguration zz-other --type=json -p {again}")).ok();
        let mut probe = nodes.pods("app=cleared").remove(0);
        probe["metadata"] = with(
            probe["metadata"].take(),
            json!({"name": "probe", "uid": null, "resourceVersion": null, "labels": {"skewgate.dev/group": null}}),
        );
        probe["spec"]["nodeName"] = Value::Null;
        eventually("it has the last word", || {
            !has_gate(&nodes.api.call("POST", &format!("{PODS}?dryRun=All"), &probe).unwrap(), GATE)
        });
        nodes.scale("cleared", 12);
        cluster.send("create", &Nodes::example("held", 2)).ok();
        assert_eq!(nodes.settled("cleared", 12), "-=2 spot=3 steady=7");
        eventually("the label is gone", || nodes.pods("app=held").len() == 2 && nodes.pods(GATED).is_empty());
        assert!(nodes.pods("app=held").iter().all(|pod| has_gate(pod, OTHER_GATE)));
    });
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn time_behind_another_gate_does_not_count_towards_a_fallback() {
    const FALLBACK_AFTER: Duration = Duration::from_secs(3);
    placing(|cluster, nodes, _servers| {
        let [mut topology, deployment] = Nodes::example("web", 1);
        topology["spec"]["rules"][0]["replicas"] = 1.into();
        topology["spec"]["rules"][0]["fallbackAfter"] = format!("{}s", FALLBACK_AFTER.as_secs()).into();
        let gates = json!({"spec": {"template": {"spec": {"schedulingGates": [{"name": OTHER_GATE}]}}}});
        cluster.kubectl("cordon spot").ok();
        cluster.send("create", &[topology, with(deployment, gates)]).ok();
        let names_in = |group: &str| -> HashSet<_> {
            let pods = nodes.pods(&format!("skewgate.dev/group={group}"));
            pods.iter().map(|pod| pod["metadata"]["name"].as_str().unwrap().to_owned()).collect()
        };
        eventually("the pod has its group", || names_in("spot").len() == 1);
        let (placed, name) = (Instant::now(), names_in("spot").into_iter().next().unwrap());
        eventually("it has waited past the limit", || placed.elapsed() > FALLBACK_AFTER + Duration::from_secs(1));

        let lifted = Instant::now();
        nodes.api.call("PATCH", &format!("{PODS}/{name}"), &json!({"spec": {"schedulingGates": []}})).unwrap();
        eventually("it is deleted", || names_in("spot").is_empty());
        assert!(lifted.elapsed() >= FALLBACK_AFTER, "deleted after {:?}", lifted.elapsed());
        eventually("its replacement is in the remainder", || names_in("steady").len() == 1);
    });
}
