//! The shutdown guard. There is no kubelet and no operator, so the tests play both.

use k8s_openapi::jiff::Timestamp;
use serde_json::{Value, json};

use crate::cases::{allowing, policy};
use crate::support::{ControlPlane, Crds, Run, eventually, run, with};

const FINALIZER: &str = "database.arangodb.com/graceful-shutdown";
const FORCE: &str = "delete --wait=false --force";
const KUBELET: &str = "--as=system:node:n1 --as-group=system:masters";
const OPERATOR: &str = "--as=system:serviceaccount:db:arango-operator --as-group=system:masters";
const FORCED: &str = "deny forced-shutdown";
const WARNED: &str = "warn forced-shutdown";

pub fn member(role: &str) -> Value {
    let server = json!({"name": "server", "ready": true, "restartCount": 0, "image": "a", "imageID": "a", "state": {"running": {}}});
    json!({
        "apiVersion": "v1", "kind": "Pod",
        "metadata": {"labels": {"app": "arangodb", "role": role}, "finalizers": [FINALIZER, "example.com/other"]},
        "spec": {"nodeName": "n1", "terminationGracePeriodSeconds": 3600, "containers": [{"name": "server", "image": "a"}]},
        "status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}], "containerStatuses": [server]},
    })
}

fn dbserver(patch: Value) -> Value {
    with(member("dbserver"), patch)
}

fn named(pod: Value, name: &str) -> Value {
    with(pod, json!({"metadata": {"name": name, "labels": {"name": name}}}))
}

/// Does one thing to a pod: `evict OPTIONS`, `collection`, `keep FINALIZERS FLAGS`, `wait`, or a kubectl command.
fn act(cluster: &ControlPlane, name: &str, action: &str) -> Run {
    let raw = |verb: &str, path: String, body: Value| {
        run(cluster.command("kubectl").args([verb, "--raw", &path, "-f", "-"]), &body.to_string())
    };
    let pods = "/api/v1/namespaces/default/pods";
    match action.split_once(' ').unwrap_or((action, "")) {
        ("evict", options) => {
            let options: Value = serde_json::from_str(options).unwrap();
            raw(
                "create",
                format!("{pods}/{name}/eviction"),
                json!({"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": name}, "deleteOptions": options}),
            )
        }
        ("collection", _) => {
            raw("delete", format!("{pods}?labelSelector=name%3D{name}"), json!({"gracePeriodSeconds": 0}))
        }
        ("keep", rest) => {
            let (kept, flags) = rest.split_once(' ').unwrap_or((rest, ""));
            cluster.patch(&format!("pod {name} {flags}"), json!({"metadata": {"finalizers": [kept]}}))
        }
        ("wait", _) => {
            let pod = cluster.get(&format!("pod {name}"));
            let due: Timestamp = pod["metadata"]["deletionTimestamp"].as_str().unwrap().parse().unwrap();
            eventually("its grace period is over", || Timestamp::now().as_second() > due.as_second());
            cluster.kubectl(&format!("get pod {name}"))
        }
        (verb, flags) => cluster.kubectl(&format!("{verb} pod {name} {flags}")),
    }
}

fn outline(run: &Run) -> String {
    let verdict = ["forced-shutdown", "finalizer-removed", "lookup-failed"]
        .into_iter()
        .find(|code| run.stderr.contains(&format!("[{code}] ")));
    assert!(run.code == 0 || verdict.is_some(), "{}", run.stderr);
    verdict.map(|code| format!("{} {code}", if run.code == 0 { "warn" } else { "deny" })).unwrap_or_default()
}

/// The vector, the pod, what is done to it (steps are split at `;`), and the verdict on the last step.
#[rustfmt::skip]
fn vectors() -> Vec<(u8, Value, String, &'static str)> {
    let live = || member("dbserver");
    let unready = || dbserver(json!({"status": {"conditions": [{"type": "Ready", "status": "False"}]}}));
    let stopped = || {
        let server = with(live()["status"]["containerStatuses"][0].take(), json!({"state": {"running": null, "waiting": {}}}));
        dbserver(json!({"status": {"containerStatuses": [server]}}))
    };
    let (release, released) = ("keep example.com/other", "warn finalizer-removed");
    let overdue = "delete --wait=false --grace-period=2; wait";
    vec![
        (1, live(), "delete --wait=false".into(), ""),
        (1, dbserver(json!({"spec": {"terminationGracePeriodSeconds": 1}})), "delete --wait=false".into(), ""),
        (2, live(), FORCE.into(), FORCED),
        (2, member("agent"), FORCE.into(), FORCED),
        (2, member("single"), FORCE.into(), FORCED),
        (3, live(), "delete --now".into(), FORCED),
        (4, live(), "delete --wait=false --grace-period=300".into(), ""),
        (5, member("coordinator"), FORCE.into(), WARNED),
        (5, member("gateways"), FORCE.into(), WARNED),
        (6, member("id"), FORCE.into(), ""),
        (6, dbserver(json!({"spec": {"nodeName": null}})), FORCE.into(), ""),
        (6, dbserver(json!({"status": {"phase": "Failed"}})), FORCE.into(), ""),
        (6, stopped(), FORCE.into(), ""),
        (6, dbserver(json!({"metadata": {"labels": {"app": "other"}}})), FORCE.into(), ""),
        (7, live(), format!("{FORCE} {KUBELET}"), ""),
        (7, live(), format!("{FORCE} {OPERATOR}"), ""),
        (7, live(), format!("{release} {OPERATOR}"), ""),
        (8, dbserver(json!({"metadata": {"annotations": {"deployment.arangodb.com/delete_now": ""}}})), FORCE.into(), WARNED),
        (9, live(), format!("delete --wait=false; {FORCE}"), FORCED),
        (10, unready(), FORCE.into(), WARNED),
        (10, live(), format!("{overdue}; {FORCE}"), WARNED),
        (11, live(), format!("{FORCE} {OPERATOR}; {FORCE}"), ""),
        (12, live(), release.into(), "deny finalizer-removed"),
        (12, live(), format!("{release} --subresource=status"), "deny finalizer-removed"),
        (13, stopped(), release.into(), released),
        (13, unready(), release.into(), released),
        (13, live(), format!("{overdue}; {release}"), released),
        (14, live(), "label team=a".into(), ""),
        (14, live(), format!("keep {FINALIZER}"), ""),
        (15, live(), "evict {}".into(), ""),
        (15, live(), r#"evict {"gracePeriodSeconds": 60}"#.into(), ""),
        (16, live(), r#"evict {"gracePeriodSeconds": 0}"#.into(), FORCED),
        (16, live(), r#"evict {"gracePeriodSeconds": 1}"#.into(), FORCED),
        (16, dbserver(json!({"metadata": {"labels": {"app": "other"}}})), r#"evict {"gracePeriodSeconds": 0}"#.into(), ""),
        (17, live(), "collection".into(), FORCED),
    ]
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn pod_vectors() {
    let cluster = ControlPlane::start();
    let _server = cluster.guard();
    let name = |index: usize| format!("pod-{index}");
    let vectors = vectors();
    cluster.store(&Vec::from_iter(
        vectors.iter().enumerate().map(|(index, (_, pod, ..))| named(pod.clone(), &name(index))),
    ));
    for (index, (vector, _, actions, expected)) in vectors.iter().enumerate() {
        let verdicts: Vec<_> =
            actions.split("; ").map(|action| outline(&act(&cluster, &name(index), action))).collect();
        assert_eq!(verdicts.last().unwrap(), expected, "vector {vector}: {actions}");
    }
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn overrides_preconditions_narrowed_users_and_failures() {
    let cluster = ControlPlane::start();
    cluster.install_crds(Crds::StandIns, &[], None);
    let narrow = policy("a", json!({"parameters": {"shutdown": {"trustedUsers": ["system:serviceaccount:db:*"]}}}));
    let flags = format!("--policy {}", cluster.folder.write("policy.json", narrow.to_string()).display());
    cluster.store(&[narrow, named(member("dbserver"), "a")]);
    let server = cluster.serve(&[]);
    cluster.register(&server, &flags);
    let rehearse = |flags: &str| outline(&act(&cluster, "a", &format!("{FORCE} --dry-run=server {flags}")));
    let evict = |options: Value| {
        act(&cluster, "a", &format!("evict {}", with(json!({"gracePeriodSeconds": 0, "dryRun": ["All"]}), options)))
    };

    assert_eq!([rehearse(KUBELET), rehearse(OPERATOR)], ["", ""]);
    assert_eq!(rehearse("--as=system:serviceaccount:ci:deployer --as-group=system:masters"), FORCED);
    // The API server itself turns this down, with a conflict that the sender expects.
    evict(json!({"preconditions": {"uid": "earlier"}})).exits(1).says(&["Conflict"]);

    let allow = format!("forced-shutdown={}", cluster.get("pod a")["metadata"]["uid"].as_str().unwrap());
    evict(json!({})).exits(1).says(&["deployment.arangodb.com/rotate", &allow]);
    cluster.patch("pod a", allowing(json!({}), &allow)).ok();
    assert_eq!([rehearse(""), outline(&evict(json!({})))], [WARNED; 2]);
    cluster.patch("pod a", allowing(json!({}), "forced-shutdown=another-pod")).ok();
    assert_eq!(rehearse(""), FORCED);

    let blind = cluster.folder.write("blind", cluster.portable_kubeconfig(Some("nobody")).to_string());
    let blind = crate::support::Server::start(&["--kubeconfig", blind.to_str().unwrap()]);
    drop(server);
    cluster.register(&blind, "");
    assert_eq!(outline(&evict(json!({}))), "warn lookup-failed");
    drop(blind);
    assert_eq!(rehearse(""), "");
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn the_orderly_ways_all_go_through() {
    let cluster = ControlPlane::with_controllers();
    let _server = cluster.guard();
    cluster.kubectl("create namespace db").ok();
    cluster.send("create", &[json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": "n1"}})]).ok();
    let pod = || named(dbserver(json!({"metadata": {"namespace": "db", "finalizers": [FINALIZER]}})), "a");

    for command in ["delete pod a -n db", "drain n1 --force", "delete namespace db"] {
        cluster.store(&[pod()]);
        let before = cluster.get("pod a -n db");
        cluster.kubectl("delete pod a -n db --force").exits(1).says(&["[forced-shutdown]"]);
        cluster.kubectl("drain n1 --force --grace-period=0").exits(1).says(&["[forced-shutdown]"]);
        assert_eq!(cluster.get("pod a -n db"), before);

        std::thread::scope(|scope| {
            let user = scope.spawn(|| cluster.kubectl(&format!("{command} --timeout=80s")));
            eventually("the pod is terminating", || {
                cluster.get("pod a -n db")["metadata"]["deletionGracePeriodSeconds"] == 3600
            });
            cluster.patch(&format!("pod a -n db {OPERATOR}"), json!({"metadata": {"finalizers": null}})).ok();
            cluster.kubectl(&format!("delete pod a -n db --force {KUBELET}")).ok();
            // The namespace controller comes back only after half the grace period, unless something changes.
            cluster.kubectl("label namespace db nudged=yes --overwrite");
            user.join().unwrap().ok();
        });
        cluster.kubectl("get pod a -n db").exits(1).says(&["NotFound"]);
    }
}
