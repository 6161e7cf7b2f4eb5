//! No surprise rollout beside another webhook, from a restore, beside a claim, or with the guard switched off.

use serde_json::{Value, json};

use super::app::{App, CLIENTS, Client, manifest, opted_in_cluster, pod};
use crate::cases::policy;
use crate::support::{Api, ControlPlane, Installation, Server, eventually, register_other_webhook, with};

fn guard_under(cluster: &ControlPlane, parameters: Value) -> Server {
    let spec = json!({"parameters": {"deployments": parameters}});
    let file = cluster.folder.write("policy.json", policy("a", spec).to_string());
    let server = cluster.serve(&["--policy", file.to_str().unwrap()]);
    cluster.register(&server, "");
    server
}

/// Appends an anti-affinity term and moves images to a mirror, each once.
fn spread_and_mirror(deployment: &mut Value) {
    let pod = &mut deployment["spec"]["template"]["spec"];
    let term = json!({"weight": 5, "podAffinityTerm": {"topologyKey": "zone"}});
    let terms = &mut pod["affinity"]["podAntiAffinity"]["preferredDuringSchedulingIgnoredDuringExecution"];
    let own = terms.as_array().cloned().unwrap_or_default();
    if !own.contains(&term) {
        *terms = own.into_iter().chain([term]).collect();
    }
    for container in pod["containers"].as_array_mut().unwrap() {
        if let Some(image) = container["image"].as_str().filter(|image| !image.starts_with("mirror/")) {
            container["image"] = format!("mirror/{image}").into();
        }
    }
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn what_a_later_webhook_makes_of_a_default_is_kept_through_a_change_of_policy() {
    let cluster = opted_in_cluster();
    let images = |version| json!({"images": {"engine": {"repository": "sql", "version": version}}});
    let first = guard_under(&cluster, images("v1"));
    register_other_webhook(&cluster, "deployments", spread_and_mirror);
    eventually("the other webhook is called", || {
        cluster.send("create --dry-run=server -o json", &[manifest("probe", "web:1")]).stdout.contains("mirror/")
    });
    let apps = CLIENTS.map(|client| App { has_engine: true, ..App::new(&cluster, client, "web") });
    let assert_kept = |app: &App<'_>, image: &str, replica_sets| {
        app.deploy(&app.manifest(image));
        app.assert_stable(&app.manifest(image), replica_sets);
        assert!(app.record().contains("anti-affinity,dns-policy,image.engine"), "{}: {}", app.name, app.record());
        assert_eq!(app.settled()["spec"]["template"]["spec"]["containers"][2]["image"], "mirror/sql:v1");
    };
    apps.iter().for_each(|app| assert_kept(app, "web:1", 1));

    drop(first);
    let _second = guard_under(&cluster, images("v2"));
    for app in &apps {
        assert_kept(app, "web:1", 1);
        assert_kept(app, "web:2", 2);
    }
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn a_deployment_that_is_created_beside_its_replica_set_adopts_it() {
    let cluster = opted_in_cluster();
    let ways = ["backup", "manifest"];
    let [older, defaulted] =
        ["older", "defaulted"].map(|age| ways.map(|way| App::new(&cluster, Client::Replace, &format!("{age}-{way}"))));
    older.iter().for_each(|app| app.deploy(&app.manifest("web:1")));
    let first = guard_under(&cluster, json!({"terminationGracePeriodSeconds": 60}));
    defaulted.iter().for_each(|app| app.deploy(&app.manifest("web:1")));
    drop(first);

    let _second =
        guard_under(&cluster, json!({"antiAffinity": false, "terminationGracePeriodSeconds": 90, "portLock": true}));
    for app in older.iter().chain(&defaulted) {
        let (stored, record) = (app.settled(), app.record());
        app.kubectl("delete -- --cascade=orphan").ok();
        if app.name.contains("backup") {
            app.deploy(&with(
                stored.clone(),
                json!({"metadata": {"uid": null, "resourceVersion": null}, "status": null}),
            ));
            assert_eq!(app.record(), record, "{}", app.name);
        } else {
            app.deploy(&app.manifest("web:1"));
        }
        app.assert_stable(&app.manifest("web:1"), 1);
        assert_eq!(app.settled()["spec"]["template"], stored["spec"]["template"], "{}", app.name);
    }
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn defaults_that_were_set_are_kept_in_every_mode() {
    let cluster = opted_in_cluster();
    let installation = Installation::by_helm(&cluster, "");
    let _replica = installation.start::<1>();
    let app = App::new(&cluster, Client::Replace, "web");
    app.deploy(&app.manifest("web:1"));
    for mode in ["Warn", "Audit", "Off"] {
        cluster.send("apply", &[policy("mode", json!({"mode": mode}))]).ok();
        cluster.await_condition("mode", "Ready", "the policy is in force");
        app.assert_stable(&app.manifest("web:1"), 1);
        assert_eq!(app.record(), "anti-affinity,dns-policy,rolling-update,service-links", "{mode}");
    }
    let fresh = cluster.send("create -o json", &[manifest("fresh", "web:1")]).ok();
    assert!(!fresh.stdout.contains("skewgate.dev"), "{}", fresh.stdout);
}

fn with_claim(deployment: Value) -> Value {
    pod(deployment, json!({"volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]}))
}

/// Whether it has the default, on which its record has to agree.
#[track_caller]
fn has_anti_affinity(app: &App<'_>) -> bool {
    let is_set = app.settled()["spec"]["template"]["spec"]["affinity"]["podAntiAffinity"].is_object();
    assert_eq!(app.record().contains("anti-affinity"), is_set, "{}", app.name);
    is_set
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn the_anti_affinity_gives_way_to_a_claim_that_is_there_from_the_start_or_comes_later() {
    let cluster = opted_in_cluster();
    let _server = cluster.guard();
    for client in CLIENTS {
        let app = App::new(&cluster, client, "first");
        app.deploy(&with_claim(app.manifest("web:1")));
        assert!(!has_anti_affinity(&app), "{}", app.name);

        let app = App::new(&cluster, client, "later");
        app.deploy(&app.manifest("web:1"));
        let first = app.settled()["spec"]["template"].take();
        app.deploy(&with_claim(app.manifest("web:1")));
        app.assert_stable(&with_claim(app.manifest("web:1")), 2);
        assert!(!has_anti_affinity(&app), "{}", app.name);
        app.kubectl("rollout undo").ok();
        assert!(has_anti_affinity(&app), "{}", app.name);
        assert_eq!(app.settled()["spec"]["template"], first, "{}", app.name);
    }

    register_other_webhook(&cluster, "deployments", |deployment| *deployment = with_claim(deployment.take()));
    eventually("the other webhook is called", || {
        cluster.send("create --dry-run=server -o json", &[manifest("probe", "web:1")]).stdout.contains("claimName")
    });
    let app = App::new(&cluster, Client::Replace, "injected");
    app.deploy(&app.manifest("web:1"));
    app.assert_stable(&app.manifest("web:1"), 1);
    assert!(!has_anti_affinity(&app));
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn a_deployment_that_has_the_anti_affinity_beside_a_claim_keeps_it_until_redefault() {
    let cluster = opted_in_cluster();
    let apps = [Client::Apply, Client::Replace].map(|client| App::new(&cluster, client, "web"));
    for app in &apps {
        // The defaults and their record come from outside the author's manifest, as they did from the webhook.
        app.deploy(&with_claim(app.manifest("web:1")));
        let printed = cluster.folder.pipe("mutate - --opted-in-only=false -o json", &app.manifest("web:1").to_string());
        cluster.patch(&format!("deployment {}", app.name), printed.ok().json()["items"][0].take()).ok();
        app.assert_replica_sets(2, "the defaults");
    }
    let _server = cluster.guard();
    for app in &apps {
        let manifest = with_claim(app.manifest("web:1"));
        app.kubectl("label -- team=a").ok();
        app.deploy(&manifest);
        app.assert_replica_sets(2, "a label and the same manifest");
        assert!(has_anti_affinity(app), "{}", app.name);

        app.deploy(&with(manifest, json!({"metadata": {"annotations": {"skewgate.dev/redefault": "1"}}})));
        assert!(!has_anti_affinity(app), "{}", app.name);
        app.kubectl("rollout undo").ok();
        app.assert_replica_sets(3, "rollout undo");
        assert!(has_anti_affinity(app), "{}", app.name);
    }
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn a_new_template_from_a_client_that_names_no_field_manager_is_not_taken_for_a_rollback() {
    let cluster = opted_in_cluster();
    let _server = cluster.guard();
    let app = App::new(&cluster, Client::Apply, "web");
    app.deploy(&pod(app.manifest("web:1"), json!({"hostNetwork": null})));
    eventually("it has a revision", || app.settled().to_string().contains("deployment.kubernetes.io/revision"));

    let path = format!("/apis/apps/v1/namespaces/default/deployments/{}", app.name);
    Api::of(&cluster).call("PATCH", &path, &with_claim(pod(json!({}), json!({"hostNetwork": true})))).unwrap();
    assert_eq!(app.record(), "dns-policy,rolling-update,service-links");
}
