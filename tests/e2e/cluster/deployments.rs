//! No surprise rollout from routine writes, with any client and any default.

use serde_json::json;

use super::app::{App, CLIENTS, Client, SPEC_HASH, manifest, opted_in_cluster, pod};
use crate::support::{ControlPlane, Run, Server, objects_in, repo, run, skewgate, with};

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn routine_writes_roll_neither_a_new_deployment_nor_an_older_one() {
    let cluster = opted_in_cluster();
    let older = CLIENTS.map(|client| App::new(&cluster, client, "older"));
    older.iter().for_each(|app| app.deploy(&app.manifest("web:1")));
    let _server = cluster.guard();

    for app in older {
        app.assert_no_surprise();
        assert_eq!(app.record(), "", "{}", app.name);
    }
    for app in CLIENTS.map(|client| App::new(&cluster, client, "new")) {
        app.deploy(&app.manifest("web:1"));
        app.assert_no_surprise();
        assert_eq!(app.record(), "anti-affinity,dns-policy,rolling-update,service-links", "{}", app.name);
    }
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn an_author_can_take_over_from_any_default() {
    let cluster = opted_in_cluster();
    let _server = cluster.guard();
    let own = json!({"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [{"topologyKey": "zone"}]}});
    for app in CLIENTS.map(|client| App::new(&cluster, client, "own")) {
        app.deploy(&pod(app.manifest("web:1"), json!({})));
        let edited =
            pod(app.manifest("web:1"), json!({"affinity": own, "enableServiceLinks": true, "hostNetwork": null}));
        let edited =
            with(edited, json!({"spec": {"strategy": {"type": "RollingUpdate", "rollingUpdate": {"maxSurge": 1}}}}));
        app.settled();
        app.deploy(&edited);
        app.assert_stable(&edited, 2);

        let spec = app.settled()["spec"].take();
        assert_eq!(spec["strategy"]["rollingUpdate"], json!({"maxSurge": 1, "maxUnavailable": "25%"}), "{}", app.name);
        assert_eq!(
            [&spec["template"]["spec"]["affinity"], &spec["template"]["spec"]["dnsPolicy"]],
            [&own, &json!("ClusterFirst")]
        );
        assert_eq!(app.record(), "", "{}", app.name);

        app.kubectl("rollout undo").ok();
        app.assert_replica_sets(2, "rollout undo");
        assert_eq!(app.record(), "anti-affinity,dns-policy,service-links", "{}", app.name);
    }
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn undo_returns_to_a_template_from_before_the_webhook() {
    let cluster = opted_in_cluster();
    let app = App::new(&cluster, Client::Apply, "host");
    app.deploy(&app.manifest("web:1"));
    let _server = cluster.guard();
    app.deploy(&pod(app.manifest("web:1"), json!({"hostNetwork": null})));
    app.assert_replica_sets(2, "leaving the host's network");
    app.kubectl("rollout undo").ok();
    app.assert_replica_sets(2, "rollout undo");
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn mutate_gives_the_hashes_that_the_api_server_stores() {
    let cluster = ControlPlane::start();
    cluster.kubectl("label namespace default skewgate.dev/defaults=enabled").ok();
    let _server = cluster.guard();
    let explicit = pod(manifest("explicit", "web:1"), json!({"dnsPolicy": "ClusterFirst"}));
    let explicit = cluster.folder.write(
        "explicit.json",
        with(explicit, json!({"spec": {"strategy": {"rollingUpdate": {"maxSurge": "25%"}}}})).to_string(),
    );
    let fixture = |name| repo(&format!("tests/fixtures/deployment-{name}.yaml"));

    for (file, verbs) in [
        (fixture("authored"), &["create", "apply", "apply --server-side"][..]),
        (fixture("empty-values"), &["create"]),
        (explicit, &["apply", "apply --server-side"]),
    ] {
        let offline = run(skewgate(&repo("")).args(["mutate", "--opted-in-only=false", "-o", "json"]).arg(&file), "")
            .ok()
            .json()["items"][0]
            .take();
        assert!(offline["metadata"]["labels"][SPEC_HASH].is_string());
        for verb in verbs {
            let stored =
                run(cluster.command("kubectl").args(verb.split(' ')).args(["-o", "json", "-f"]).arg(&file), "")
                    .ok()
                    .json();
            assert_eq!(stored["metadata"]["labels"], offline["metadata"]["labels"], "{verb} {}", file.display());
            cluster.kubectl("delete deployments --all").ok();
        }
    }
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn only_deployments_that_opt_in_are_sent_and_only_once() {
    let cluster = ControlPlane::start();
    let server = cluster.guard();
    let calls = || server.metric("skewgate_review_duration_seconds_count{route=\"mutate\"}");
    let calls_for = |write: &dyn Fn() -> Run| {
        let before = calls();
        write().ok();
        calls() - before
    };
    let labels = || cluster.get("deployment web")["metadata"]["labels"].take();

    assert_eq!(calls_for(&|| cluster.send("create", &[manifest("plain", "web:1")])), 0);
    assert_eq!(calls_for(&|| cluster.send("create", &objects_in(&repo("examples/deployments")))), 1);

    // Without the label, the hashes are still kept true.
    cluster.kubectl("label deployment web skewgate.dev/defaults-").ok();
    let before = labels();
    assert_eq!(calls_for(&|| cluster.kubectl("set image deployment/web app=web:2")), 1);
    assert_ne!(labels()[SPEC_HASH], before[SPEC_HASH]);
    for hash in ["skewgate.dev/template-hash", SPEC_HASH] {
        let alone = with(manifest("copy", "web:1"), json!({"metadata": {"labels": {hash: "stale"}}}));
        let stored = cluster.send("create --dry-run=server -o json", &[alone]).ok().json();
        assert!(stored["metadata"]["labels"][hash].as_str().unwrap().starts_with("v1-"), "{hash}");
    }

    cluster.kubectl("label namespace default skewgate.dev/defaults=enabled").ok();
    assert_eq!(calls_for(&|| cluster.kubectl("label deployment web skewgate.dev/defaults=enabled")), 1);
    assert_eq!(calls_for(&|| cluster.kubectl("scale deployment web --replicas=9")), 0);

    cluster.kubectl("label deployment web skewgate.dev/defaults=disabled --overwrite").ok();
    assert_eq!(labels(), json!({"skewgate.dev/defaults": "disabled"}));
}

const EVERY_DEFAULT: &str = "anti-affinity,dns-policy,grace-period,image.engine,port-lock,recreate,service-links,share-process-namespace,sidecar-limits.engine,sidecar-limits.proxy";

fn guard_with_every_default(cluster: &ControlPlane) -> Server {
    let server = cluster.serve(&["--policy", repo("examples/policies/stateless-sql.yaml").to_str().unwrap()]);
    cluster.register(&server, "");
    server
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn every_default_at_once_rolls_nothing_and_gives_way_to_a_larger_request() {
    let cluster = opted_in_cluster();
    let _server = guard_with_every_default(&cluster);
    for app in CLIENTS.map(|client| App { has_engine: true, ..App::new(&cluster, client, "all") }) {
        app.deploy(&app.manifest("web:1"));
        app.assert_no_surprise();
        assert_eq!(app.record(), EVERY_DEFAULT, "{}", app.name);

        // A fresh one, since `rollout undo` has taken the image's field from the applier.
        let app = App { has_engine: true, ..App::new(&cluster, app.client, "larger") };
        app.deploy(&app.manifest("web:1"));
        let mut larger = app.manifest("web:1");
        larger["spec"]["template"]["spec"]["containers"][1]["resources"] = json!({"requests": {"memory": "512Mi"}});
        app.deploy(&larger);
        app.assert_stable(&larger, 2);
        assert_eq!(
            app.settled()["spec"]["template"]["spec"]["containers"][1]["resources"],
            json!({"requests": {"memory": "512Mi"}})
        );
        assert_eq!(app.record(), EVERY_DEFAULT.replace(",sidecar-limits.proxy", ""), "{}", app.name);
    }
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn a_new_policy_rolls_nothing_until_redefault_asks_and_undo_takes_that_back() {
    let cluster = opted_in_cluster();
    let apps = [Client::Apply, Client::Replace].map(|client| App::new(&cluster, client, "web"));
    let standard = cluster.guard();
    apps.iter().for_each(|app| app.deploy(&app.manifest("web:1")));
    drop(standard);

    let every = guard_with_every_default(&cluster);
    for app in &apps {
        let (template, record) = (app.settled()["spec"]["template"].take(), app.record());
        // The new volatile paths change the hash labels once, and nothing else.
        app.deploy(&app.manifest("web:1"));
        app.assert_stable(&app.manifest("web:1"), 1);
        let redefaulted =
            with(app.manifest("web:1"), json!({"metadata": {"annotations": {"skewgate.dev/redefault": "1"}}}));
        app.deploy(&redefaulted);
        app.assert_stable(&redefaulted, 2);
        assert_eq!(app.settled()["spec"]["strategy"], json!({"type": "Recreate"}));
        assert!(app.record().contains("grace-period,port-lock,recreate"), "{}", app.record());

        app.kubectl("rollout undo").ok();
        app.assert_replica_sets(2, "rollout undo");
        assert_eq!(app.settled()["spec"]["template"], template);
        assert!(record.contains("anti-affinity") && !app.record().contains("grace-period"), "{}", app.record());
        app.kubectl("annotate -- skewgate.dev/redefault=2 --overwrite").ok();
        app.assert_replica_sets(2, "a second redefault");
    }

    // Without the policy, what it set is still kept.
    drop(every);
    let _standard = cluster.guard();
    for app in &apps {
        app.deploy(&app.manifest("web:1"));
        app.assert_stable(&app.manifest("web:1"), 2);
        assert!(app.record().contains("sidecar-limits.proxy"));
    }
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn a_controllers_deployment_is_left_alone_and_a_dry_run_shows_the_stored_hash() {
    let cluster = ControlPlane::start();
    cluster.kubectl("label namespace default skewgate.dev/defaults=enabled").ok();
    let _server = cluster.guard();
    let owner =
        json!({"apiVersion": "example.com/v1", "kind": "Queue", "name": "jobs", "uid": "1", "controller": true});
    let owned = with(manifest("owned", "web:1"), json!({"metadata": {"ownerReferences": [owner]}}));
    let stored = cluster.send("create -o json", &[owned]).ok();
    assert!(
        !stored.stdout.contains("skewgate.dev") && !stored.stdout.contains("enableServiceLinks"),
        "{}",
        stored.stdout
    );

    let labels = |verb| cluster.send(verb, &[manifest("web", "web:1")]).ok().json()["metadata"]["labels"].take();
    let foreseen = labels("create -o json --dry-run=server");
    assert!(foreseen["skewgate.dev/spec-hash"].is_string());
    assert_eq!([labels("create -o json"), labels("replace -o json")], [foreseen.clone(), foreseen]);
}
