//! Pods placed by two replicas of the chart, under a real scheduler and controller manager.

use std::sync::Mutex;

use serde_json::{Value, json};

use crate::support::nodes::{Nodes, PODS};
use crate::support::{ControlPlane, Installation, Server, eventually, run, while_repeating, with, yaml};

pub const GATED: &str = "skewgate.dev/gated";

pub fn placing(test: impl FnOnce(&ControlPlane, &Nodes, [Server; 2])) {
    let cluster = ControlPlane::start_with(&["--scheduler"]);
    let (nodes, installation) =
        (Nodes::add_to(&cluster).with_kubelet(), Installation::by_helm(&cluster, "--set placement.enabled=true"));
    let servers: [Server; 2] = installation.start();
    eventually("each replica gates", || servers.iter().all(|server| server.metric("skewgate_gating") == 1));
    nodes.await_gate();
    installation.doctor("").ok();
    test(&cluster, &nodes, servers);
}

fn spelt(counts: &[(&str, usize)]) -> String {
    Vec::from_iter(counts.iter().filter(|(_, count)| *count > 0).map(|(group, count)| format!("{group}={count}")))
        .join(" ")
}

pub fn thirty_percent(total: usize) -> String {
    spelt(&[("spot", total * 3 / 10), ("steady", total - total * 3 / 10)])
}

pub fn zones(total: usize) -> String {
    spelt(&[("a", total.div_ceil(3)), ("b", (total + 1) / 3), ("c", total / 3)])
}

pub fn in_zones(name: &str, rounding: &str, shares: &[&str]) -> [Value; 2] {
    let rule = |(zone, share): (&str, &&str)| {
        let terms = json!([{"matchExpressions": [{"key": "zone", "operator": "In", "values": [zone]}]}]);
        json!({"name": zone, "replicas": Some(share).filter(|it| !it.is_empty()), "selector": {"selector": {"nodeSelectorTerms": terms}}})
    };
    let [topology, deployment] = Nodes::example(name, 0);
    let rules = Value::from_iter(["a", "b", "c"].into_iter().zip(shares).map(rule));
    [with(topology, json!({"spec": {"rounding": rounding, "rules": rules}})), deployment]
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn the_split_is_exact_at_every_size_and_after_churn() {
    placing(|cluster, nodes, _servers| {
        let objects = [
            Nodes::example("web", 0),
            in_zones("even", "Even", &["1/3"; 3]),
            in_zones("rounded", "AsWritten", &["30%", "30%", ""]),
        ];
        cluster.send("create", &objects.concat()).ok();
        let assert_exact = |total: usize, after: &str| {
            assert_eq!(
                [nodes.settled("web", total), nodes.settled("even", total)],
                [thirty_percent(total), zones(total)],
                "after {after}"
            );
        };
        let each = |step: &dyn Fn(&str)| ["web", "even"].into_iter().for_each(step);
        for total in [10, 23, 14, 7, 4, 100, 20] {
            ["web", "even", "rounded"].into_iter().for_each(|app| nodes.scale(app, total));
            assert_exact(total, "scaling");
            let split = nodes.settled("rounded", total);
            for (zone, wanted) in [("a", total * 3 / 10), ("b", total * 3 / 10), ("c", total - total * 3 / 10 * 2)] {
                let actual = nodes.pods(&format!("app=rounded,skewgate.dev/group={zone}")).len();
                assert!(actual.abs_diff(wanted) <= 1, "{split} of {total}");
            }
        }
        nodes.scale("rounded", 0);
        each(&|app| drop(cluster.kubectl(&format!("set image deployment/{app} app=web:2")).ok()));
        assert_exact(20, "a rolling update");

        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..4 {
            let mut pods = nodes.pods("app");
            random.shuffle(&mut pods);
            for pod in &pods[..8] {
                nodes
                    .api
                    .call("DELETE", &format!("{PODS}/{}", pod["metadata"]["name"].as_str().unwrap()), &Value::Null)
                    .unwrap();
            }
            assert_exact(20, "random deletions");
        }
        eventually("the status says so", || {
            cluster.kubectl("get topology web").stdout.contains("spot 6/6, steady 14/14   True    True")
        });
        each(&|app| nodes.scale(app, 9));
        assert_exact(9, "scaling down from churn");

        cluster.kubectl("create quota pods --hard=pods=27").ok();
        eventually("the quota counts", || cluster.get("quota pods")["status"]["used"]["pods"] == "18");
        nodes.scale("web", 30);
        assert_eq!(nodes.settled("web", 18), thirty_percent(18));
        cluster.kubectl("delete quota pods").ok();
        each(&|app| nodes.scale(app, 31));
        assert_exact(31, "a quota");
    });
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn helm_adopts_a_topology_with_no_gap_and_then_leaves_the_size_to_an_autoscaler() {
    placing(|cluster, nodes, _servers| {
        let [topology, placed] = Nodes::example("web", 10);
        let placed = with(
            placed,
            json!({"spec": {"replicas": null, "strategy": {"rollingUpdate": {"maxUnavailable": 1, "maxSurge": 3}}}}),
        );
        let plain = with(
            placed.clone(),
            json!({"spec": {"template": {"metadata": {"labels": {"skewgate.dev/topology": null}}}}}),
        );
        let upgrade = |objects: &[Value]| {
            cluster.folder.write("web/Chart.yaml", "apiVersion: v2\nname: web\nversion: 1.0.0\n");
            cluster.folder.write("web/templates/all.yaml", yaml(objects));
            run(cluster.command("helm").args(["upgrade", "--install", "web", "./web"]), "").ok();
        };
        upgrade(&[plain]);
        cluster.kubectl("autoscale deployment web --min=10 --max=50").ok();
        assert_eq!(nodes.settled("web", 10), "-=10");

        let (fewest, both) = (Mutex::new(10), [topology, placed]);
        let count_ready = |_| {
            let ready = nodes.pods("app=web").iter().filter(|pod| pod["status"]["phase"] == "Running").count();
            let mut fewest = fewest.lock().unwrap();
            *fewest = ready.min(*fewest);
        };
        while_repeating(1, count_ready, || {
            upgrade(&both);
            assert_eq!(nodes.settled("web", 10), thirty_percent(10));
        });
        assert!(*fewest.lock().unwrap() >= 9);

        cluster.patch("hpa web", json!({"spec": {"minReplicas": 20}})).ok();
        assert_eq!(nodes.settled("web", 20), thirty_percent(20));
        let generation = || cluster.get("deployment web")["metadata"]["generation"].take();
        let before = generation();
        upgrade(&both);
        assert_eq!((generation(), nodes.split("web")), (before, thirty_percent(20)));
    });
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn a_pod_that_cannot_have_its_group_still_runs_and_an_event_says_why() {
    placing(|cluster, nodes, _servers| {
        let [mut topology, deployment] = Nodes::example("web", 10);
        topology["spec"]["rules"][0]["fallbackAfter"] = "2s".into();
        cluster.kubectl("cordon spot").ok();
        let [own_topology, picky] = Nodes::example("picky", 10);
        let picky = with(picky, json!({"spec": {"template": {"spec": {"nodeSelector": {"pool": "steady"}}}}}));
        let ([unused, _], [_, orphan]) = (Nodes::example("unused", 1), Nodes::example("orphan", 2));
        cluster.send("create", &[topology, deployment, own_topology, picky, unused, orphan]).ok();

        assert_eq!(
            [("web", 10), ("picky", 10), ("orphan", 2)].map(|(app, total)| nodes.settled(app, total)),
            ["steady=10", "-=3 steady=7", "-=2"]
        );
        let events =
            |reason: &str| cluster.kubectl(&format!("get events --field-selector reason={reason} --no-headers")).stdout;
        eventually("each has its Event", || {
            let unplaced = events("Unplaced");
            unplaced.contains("cannot join group \"spot\"")
                && unplaced.contains("no Topology named \"orphan\"")
                && events("Unused").contains("unused")
        });
        let reasons = |name: &str| {
            let status = cluster.get(&format!("topology {name}"))["status"].take();
            json!([status["conditions"][0]["reason"], status["conditions"][1]["reason"], status["unplaced"]])
        };
        let expected =
            [json!(["InUse", "FellBack", 0]), json!(["InUse", "Converging", 3]), json!(["Unused", "AsWanted", 0])];
        eventually("each status says so", || ["web", "picky", "unused"].map(reasons) == expected);
        let audit = cluster.folder.skewgate("audit --kubeconfig kubeconfig -o json");
        assert_eq!(audit.outline(), "note not-checked, warn placement-conflict, warn topology-unused");
        eventually("each fallback has its Event", || events("FellBack").lines().count() == 3);

        cluster.kubectl("set image deployment/web app=web:2").ok();
        assert_eq!(nodes.settled("web", 10), "steady=10");
        cluster.kubectl("uncordon spot").ok();
        cluster.kubectl("set image deployment/web app=web:3").ok();
        assert_eq!(nodes.settled("web", 10), thirty_percent(10));
    });
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn no_pod_waits_long_for_a_leader_that_is_dead() {
    placing(|cluster, nodes, mut servers| {
        servers.sort_by_key(|server| server.metric("skewgate_leader"));
        let [follower, leader] = servers;
        cluster.send("create", &Nodes::example("web", 0)).ok();
        nodes.scale("web", 60);
        eventually("the first pods are there", || !nodes.pods("app=web").is_empty());
        drop(leader);
        // The Lease seems to be renewed, so the follower has to free the pods before it may lead.
        let mut turns = 0..;
        let mut with_no_leader = |what: &str, holds: &dyn Fn() -> bool| {
            eventually(what, || {
                let touched = json!({"metadata": {"annotations": {"turn": turns.next().unwrap().to_string()}}});
                nodes.api.call("PATCH", Installation::LEASE, &touched).unwrap();
                holds()
            })
        };
        nodes.scale("web", 80);
        let others = [("StatefulSet", "db"), ("Job", "batch")]
            .map(|(kind, name)| Nodes::as_kind(&Nodes::example(name, 1)[1], kind));
        cluster.send("create", &others).ok();
        with_no_leader("some pod waits", &|| !nodes.pods(GATED).is_empty());
        with_no_leader("all pods are there", &|| nodes.pods("app").len() == 82);
        with_no_leader("no pod waits", &|| nodes.pods(GATED).is_empty());
        assert_eq!(follower.metric("skewgate_leader"), 0);
        assert!(follower.metric("skewgate_placements_total{outcome=\"overdue\"}") > 0);
        assert_eq!(nodes.ordinals("db", 1), "-");
        nodes.await_split("batch", "-=1");

        eventually("the follower leads", || follower.metric("skewgate_leader") == 1);
        cluster.send("create", &Nodes::example("next", 10)).ok();
        assert_eq!(nodes.settled("next", 10), thirty_percent(10));

        // A pod whose Topology is missing waits a moment, which is time enough to kill the last replica.
        let [_, stranded] = Nodes::example("stranded", 2);
        cluster.send("create", &[stranded]).ok();
        eventually("its pods wait", || nodes.pods(GATED).len() == 2);
        drop(follower);
        cluster.kubectl(&format!("delete pod --all-namespaces -l {GATED} --field-selector spec.nodeName=")).ok();
        nodes.scale("next", 12);
        assert_eq!([nodes.settled("stranded", 2), nodes.settled("next", 12)], ["-=2", "-=2 spot=3 steady=7"]);
    });
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn a_lone_server_is_sent_only_labelled_pods_and_frees_them_before_it_stops() {
    let cluster = ControlPlane::start_with(&["--scheduler"]);
    cluster.install_crds(crate::support::Crds::StandIns, &[], None);
    let nodes = Nodes::add_to(&cluster).with_kubelet();
    let mut server = cluster.serve(&["--place-pods", "--shutdown-delay=0"]);
    cluster.register(&server, "--place-pods");
    nodes.await_gate();
    assert!(cluster.get("lease skewgate")["spec"]["holderIdentity"].is_string());

    let patches = || server.metric("skewgate_review_duration_seconds_count{route=\"mutate\"}");
    let before = patches();
    cluster.kubectl("run plain --image=a").ok();
    assert_eq!(patches(), before);

    let [_, orphan] = Nodes::example("orphan", 3);
    cluster.send("create", &[orphan]).ok();
    eventually("its pods wait", || nodes.pods(GATED).len() == 3);
    assert!(server.terminate().success());
    assert!(nodes.pods(GATED).is_empty());
}
