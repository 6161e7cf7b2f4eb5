//! The pods of StatefulSets, Jobs and Rollouts, and those of kinds that are not placed.

use serde_json::{Value, json};

use super::placement::{in_zones, placing, thirty_percent, zones};
use super::placement_beside_others::events;
use crate::support::nodes::{Nodes, PODS};
use crate::support::{crd, eventually, named, volumes, with};

/// In three zones, and written as people do, with no word of rounding.
fn database(name: &str, class: &str) -> [Value; 2] {
    let [topology, deployment] = in_zones(name, "AsWritten", &["1/3"; 3]);
    [topology, volumes::claiming(Nodes::as_kind(&deployment, "StatefulSet"), class)]
}

fn in_turn(total: usize) -> String {
    Vec::from_iter(["a", "b", "c"].into_iter().cycle().take(total)).join(" ")
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn a_stateful_set_is_exact_at_every_size_and_each_pod_returns_to_its_zone() {
    placing(|cluster, nodes, _servers| {
        volumes::provide(cluster, nodes);
        let [topology, bare] = database("bare", "zonal");
        let spec = json!({"volumeClaimTemplates": null, "podManagementPolicy": "Parallel", "ordinals": {"start": 5}});
        cluster.send("create", &[database("db", "zonal"), [topology, with(bare, json!({"spec": spec}))]].concat()).ok();
        let assert_exact = |total: usize, after: &str| {
            assert_eq!(
                [nodes.ordinals("db", total), nodes.ordinals("bare", total)],
                [in_turn(total), in_turn(total)],
                "after {after}"
            );
        };
        for total in [0, 3, 7, 12, 4] {
            cluster.kubectl(&format!("scale statefulset db bare --replicas={total}")).ok();
            assert_exact(total, "scaling");
        }
        cluster.kubectl("set image statefulset db bare app=web:2").ok();
        assert_exact(4, "a rolling update");
        cluster.kubectl("delete pods --all").ok();
        assert_exact(4, "deleting its pods");
        eventually("the status says so", || {
            cluster.kubectl("get topology db").stdout.contains("a 2/2, b 1/1, c 1/1   True    True")
        });
        assert_eq!(events(cluster, "Unplaced"), "");
    });
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn no_pod_is_sent_where_its_volume_is_not() {
    placing(|cluster, nodes, _servers| {
        volumes::provide(cluster, nodes);
        for (ordinal, zone) in ["a", "a", "c", "b"].into_iter().enumerate() {
            volumes::create(&nodes.api, &format!("data-db-{ordinal}"), zone).unwrap();
        }
        let [topology, placed] = database("db", "zonal");
        let placed = with(placed, json!({"spec": {"replicas": 4}}));
        let plain = json!({"spec": {"template": {"metadata": {"labels": {"skewgate.dev/topology": null}}}}});
        cluster.send("apply", &[with(placed.clone(), plain)]).ok();
        assert_eq!(nodes.ordinals("db", 4), "- - - -");
        cluster.send("apply", &[topology, placed]).ok();
        assert_eq!(nodes.ordinals("db", 4), "a - c -");
        eventually("an Event says why", || {
            let why = |it: &str| {
                it.contains("pod/db-1") && it.contains("group \"b\": no node of that group can use its volumes")
            };
            events(cluster, "Unplaced").lines().any(why)
        });

        // Groups and volumes go by different labels. The first volume is on the tainted node, and its pod is to be steady.
        let [topology, deployment] = Nodes::example("pools", 4);
        for (ordinal, zone) in ["spot", "a", "b", "c"].into_iter().enumerate() {
            volumes::create(&nodes.api, &format!("data-pools-{ordinal}"), zone).unwrap();
        }
        let set = volumes::claiming(Nodes::as_kind(&deployment, "StatefulSet"), "zonal");
        let claims = (0..4).map(|ordinal| {
            let (name, template) = (format!("data-pools-{ordinal}"), set["spec"]["volumeClaimTemplates"][0].clone());
            with(template, json!({"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": name}, "spec": {"volumeName": name}}))
        });
        cluster.send("create", &Vec::from_iter(claims.chain([topology, set.clone()]))).ok();
        assert_eq!(nodes.ordinals("pools", 4), "- steady steady -");

        // A Deployment's pods are held by a volume too.
        let [topology, deployment] = in_zones("shared", "Even", &["1/3"; 3]);
        let pod = json!({"volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": "data-db-3"}}]});
        cluster
            .send("create", &[topology, with(deployment, json!({"spec": {"replicas": 3, "template": {"spec": pod}}}))])
            .ok();
        assert_eq!(nodes.settled("shared", 3), "-=2 b=1");

        // The first of them decides where a new one is made.
        let [topology, deployment] = in_zones("fresh", "Even", &["1/3"; 3]);
        let pod = json!({"volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]});
        let claim = with(
            set["spec"]["volumeClaimTemplates"][0].clone(),
            json!({"apiVersion": "v1", "kind": "PersistentVolumeClaim"}),
        );
        cluster
            .send(
                "create",
                &[claim, topology, with(deployment, json!({"spec": {"replicas": 3, "template": {"spec": pod}}}))],
            )
            .ok();
        assert_eq!(nodes.settled("fresh", 3), "-=2 a=1");

        // This class may put the volume anywhere.
        cluster.send("create", &database("eager", "eager")).ok();
        cluster.kubectl("scale statefulset eager --replicas=1").ok();
        eventually("an Event says why", || events(cluster, "Unplaced").contains("\"data-eager-0\" is not bound"));
        assert!(nodes.pods("app=eager")[0]["spec"]["affinity"].is_null());
    });
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn a_job_is_counted_and_a_fallback_fails_neither_it_nor_a_stateful_set() {
    placing(|cluster, nodes, _servers| {
        let [topology, deployment] = in_zones("batch", "Even", &["1/3"; 3]);
        let job = with(Nodes::as_kind(&deployment, "Job"), json!({"spec": {"parallelism": 7, "completions": 20}}));
        cluster.send("create", &[topology, job]).ok();
        nodes.await_split("batch", &zones(7));
        for pod in nodes.pods("skewgate.dev/group=a") {
            let path = format!("{PODS}/{}", pod["metadata"]["name"].as_str().unwrap());
            nodes.api.call("PATCH", &format!("{path}/status"), &json!({"status": {"phase": "Succeeded"}})).unwrap();
        }
        // Those that have ended count as pending there.
        nodes.await_split("batch", &format!("{} pending=3", zones(7)));

        eventually("its Topology is in use", || cluster.get("topology batch")["status"]["pods"] == 7);
        cluster.kubectl("delete job batch").ok();
        eventually("that stays ready between Jobs", || {
            let status = &cluster.get("topology batch")["status"];
            status["pods"] == 0 && status["conditions"][0]["status"] == "True"
        });

        cluster.kubectl("cordon spot").ok();
        for (name, kind) in [("work", "Job"), ("db", "StatefulSet")] {
            let [mut topology, deployment] = Nodes::example(name, 4);
            topology["spec"]["rules"][0]["fallbackAfter"] = "1s".into();
            cluster.send("create", &[topology, Nodes::as_kind(&deployment, kind)]).ok();
        }
        nodes.await_split("work", "steady=4");
        assert_eq!(nodes.ordinals("db", 4), "steady steady steady steady");
        eventually("each has fallen back once", || events(cluster, "FellBack").lines().count() == 2);
        assert!(cluster.get("job work")["status"]["failed"].is_null());
    });
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn each_replica_set_of_a_rollout_is_split_and_a_kind_that_is_not_placed_is_warned() {
    placing(|cluster, nodes, _servers| {
        cluster.send("create", &[crd("argoproj.io/v1alpha1", "Rollout", "rollouts")]).ok();
        cluster.await_crds();
        let [topology, deployment] = Nodes::example("web", 0);
        let rollout = with(deployment.clone(), json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "Rollout"}));
        assert_eq!(cluster.send("create", &[topology, rollout]).ok().stderr, "");
        // This plays the controller of Argo Rollouts, which scales one ReplicaSet for each revision.
        let uid = cluster.get("rollout web")["metadata"]["uid"].take();
        let owner = json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "Rollout", "name": "web", "uid": uid, "controller": true});
        let revisions = ["stable", "canary"].map(|name| {
            let labels = json!({"app": name});
            let spec = json!({"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}}});
            with(
                named(Nodes::as_kind(&deployment, "ReplicaSet"), name),
                json!({"metadata": {"ownerReferences": [owner]}, "spec": spec}),
            )
        });
        cluster.send("create", &revisions).ok();
        for sizes in [[20, 0], [16, 4], [10, 10], [0, 20]] {
            for (name, size) in ["stable", "canary"].into_iter().zip(sizes) {
                cluster.kubectl(&format!("scale replicaset {name} --replicas={size}")).ok();
                nodes.await_split(name, &thirty_percent(size));
            }
        }
        cluster.folder.skewgate("audit --kubeconfig kubeconfig").ok().says(&["0 warnings"]);

        let [topology, deployment] = Nodes::example("agent", 0);
        cluster
            .send("create", &[topology, Nodes::as_kind(&deployment, "DaemonSet")])
            .ok()
            .says(&["[placement-unsupported]"]);
        cluster
            .kubectl("run bare --image=a --labels=skewgate.dev/topology=agent")
            .ok()
            .says(&["[placement-unsupported]"]);
        nodes.await_split("agent", "-=3");
        eventually("its Topology is not ready", || {
            let ready = &cluster.get("topology agent")["status"]["conditions"][0];
            ready["status"] == "False" && ready["message"].as_str().unwrap().starts_with("no pod that names it is of")
        });
    });
}
