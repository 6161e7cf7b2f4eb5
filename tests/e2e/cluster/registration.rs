//! The webhook entries that policies become, and what a policy's status says of them.

use std::process::Command;

use serde_json::{Value, json};

use crate::cases::polardbx::cn;
use crate::cases::policy;
use crate::engine::queue_rule;
use crate::policies::queue;
use crate::released::FIRST_RELEASE;
use crate::support::{Authority, ControlPlane, Crds, Installation, Server, crd, eventually, named, run, with};

const IN_FORCE: &str = "the policy is in force";

fn calls(server: &Server) -> u64 {
    let metrics = server.admin("/metrics");
    let counts = metrics.lines().filter(|line| line.starts_with("skewgate_reviews_total") && line.contains("validate"));
    counts.map(|line| line.rsplit(' ').next().unwrap().parse::<u64>().unwrap()).sum()
}

fn names(entries: &[Value]) -> Vec<&str> {
    entries.iter().map(|entry| entry["name"].as_str().unwrap()).collect()
}

/// One rule for each of so many kinds that nothing serves.
fn many_resources(name: &str, count: usize) -> Value {
    let resource =
        |index| json!({"group": "example.com", "kind": format!("Kind{index}"), "plural": format!("{name}{index}s")});
    policy(
        name,
        json!({"rules": Value::from_iter((0..count).map(|index| queue_rule(name, json!({"resource": resource(index)}))))}),
    )
}

fn release(chart: &str, version: &str) -> Value {
    let spec = json!({"chart": {"spec": {"chart": chart, "version": version}}});
    json!({"apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": "HelmRelease", "metadata": {"name": chart}, "spec": spec})
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn with_100_rules_on_a_resource_a_guarded_write_makes_one_call_and_any_other_none() {
    let cluster = ControlPlane::start();
    cluster.install_crds(Crds::StandIns, &[], None);
    cluster.kubectl("create namespace sandbox").ok();
    let installation = Installation::by_helm(&cluster, "");
    let [replica] = installation.start();

    // First the rules differ only in a value, as presets do, and then in every path too.
    for is_alike in [true, false] {
        let key = |name: &str, index: usize| if is_alike { name.to_owned() } else { format!("{name}{index}") };
        let rule = |index| {
            let when = json!([{"path": format!("spec.{}", key("chart", index)), "equals": [format!("chart-{index}")]}]);
            queue_rule(
                &format!("rule-{index}"),
                json!({"when": when, "version": format!("spec.{}", key("version", index))}),
            )
        };
        let scope = json!({"excludeNamespaces": ["sandbox"], "selector": {"matchLabels": {"guarded": "yes"}}});
        let guards = json!({"rule-1": {"mode": "Warn"}, "rule-2": {"scope": scope}, "both": {"mode": "Warn"}});
        let rules = (0..100).map(rule).chain([with(rule(0), json!({"name": "both"}))]);
        cluster.send("apply", &[policy("hundred", json!({"rules": Value::from_iter(rules), "guards": guards}))]).ok();
        cluster.await_condition("hundred", "Ready", IN_FORCE);
        assert_eq!(installation.entries().iter().filter(|it| it["rules"][0]["resources"][0] == "queues").count(), 2);

        for (number, (index, namespace, guarded, expected, says)) in [
            (0, "default", "no", 1, "denied the request"),
            (99, "default", "no", 1, "denied the request"),
            (0, "kube-system", "no", 1, "denied the request"),
            (1, "default", "no", 1, "Warn mode"),
            (1, "kube-system", "no", 1, "Warn mode"),
            (2, "default", "yes", 1, "denied the request"),
            (2, "default", "no", 0, "patched"),
            (2, "sandbox", "yes", 0, "patched"),
            (100, "default", "no", 0, "patched"),
        ]
        .into_iter()
        .enumerate()
        {
            let (name, before) = (format!("{is_alike}-{number}"), calls(&replica));
            let metadata = json!({"name": name, "namespace": namespace, "labels": {"guarded": guarded}});
            let spec = json!({key("chart", index): format!("chart-{index}"), key("version", index): "1.0"});
            cluster.send("create", &[with(queue("1.0"), json!({"metadata": metadata, "spec": spec}))]).ok();
            let target = format!("queue {name} -n {namespace}");
            cluster.patch(&target, json!({"spec": {key("version", index): "1.2"}})).says(&[says]);
            cluster.patch(&target, json!({"spec": {"unguarded": 1}})).ok();
            assert_eq!(calls(&replica) - before, 2 * expected, "{name}");
        }
    }
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn an_upgrade_keeps_the_built_in_entries_names_and_lets_flux_work_with_skewgate_dead() {
    let cluster = ControlPlane::start();
    cluster.install_crds(Crds::StandIns, &[], None);
    let installation = Installation::by_helm(&cluster, "--set policy.presets[0]=longhorn");
    let client = json!({"clientConfig": {"service": {"namespace": "skewgate", "name": "skewgate", "port": 8443, "path": "/validate"}}});
    let released: Vec<_> =
        FIRST_RELEASE.json("entries.json").into_iter().map(|entry| with(entry, client.clone())).collect();
    let configuration = json!({
        "apiVersion": "admissionregistration.k8s.io/v1", "kind": "ValidatingWebhookConfiguration",
        "metadata": {"name": "skewgate"}, "webhooks": released,
    });
    cluster.send("apply --server-side --field-manager=skewgate", &[configuration]).ok();

    let [replica] = installation.start();
    let is_of_preset = |name: &&str| name.contains("longhorn") || name.contains("cilium");
    eventually("the entries are today's", || !names(&installation.entries()).iter().any(is_of_preset));
    let entries = installation.entries();
    assert!(
        names(&released).into_iter().filter(|name| !is_of_preset(name)).all(|name| names(&entries).contains(&name))
    );
    assert!(entries.iter().all(|entry| entry["matchConditions"].as_array().unwrap().len() == 1));
    cluster.send("apply", &[release("longhorn", "1.7.0"), release("skewgate", "0.2.0")]).ok();
    cluster.send("apply", &[release("longhorn", "1.9.0")]).exits(1).says(&["[version-skip]"]);

    drop(replica);
    cluster
        .send("apply", &[release("skewgate", "0.1.0"), release("other", "1.0.0"), release("longhorn", "1.8.0")])
        .ok();
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn a_policy_is_ready_only_once_it_is_registered_and_a_bad_one_stops_no_other() {
    let cluster = ControlPlane::start();
    cluster.install_crds(Crds::StandIns, &["polardbx"], None);
    let scoped = |name: &str, namespaces: Value| {
        let rule = queue_rule(name, json!({"version": format!("spec.{name}")}));
        policy(
            name,
            json!({"rules": [rule], "guards": {name: {"scope": {"namespaces": namespaces}}, "polardbx": {"scope": {"excludeNamespaces": ["a".repeat(64)]}}}}),
        )
    };
    let deep = format!(
        r#"{{"apiVersion": "skewgate.dev/v1alpha1", "kind": "GatePolicy", "metadata": {{"name": "deep"}}, "spec": {{"a": {}1{}}}}}"#,
        r#"{"a": "#.repeat(200),
        "}".repeat(200)
    );
    run(cluster.command("kubectl").args(["create", "--validate=false", "-f", "-"]), &deep).ok();
    let policies = [
        scoped("long", json!(["a".repeat(64)])),
        scoped("wide", Value::from_iter((0..5000).map(|index| format!("team-{index}")))),
        policy("path", json!({"rules": [queue_rule("path", json!({"version": format!("spec{}", ".a".repeat(500))}))]})),
        policy("plural", json!({"rules": [queue_rule("plural", json!({"resource": {"plural": "queuez"}}))]})),
        policy("queues", json!({"rules": [queue_rule("queues", json!({}))]})),
        many_resources("large", 500),
        many_resources("huge", 3000),
    ];
    cluster.send("create", &[&policies[..], &[queue("2.1.0")]].concat()).ok();
    let installation = Installation::by_helm(&cluster, "");
    let [replica] = installation.start();

    for (name, is_ready, says) in [
        ("queues", "True", IN_FORCE),
        ("long", "True", IN_FORCE),
        ("wide", "True", IN_FORCE),
        ("path", "True", IN_FORCE),
        ("large", "True", "but the cluster does not serve large0s.example.com"),
        ("plural", "False", "the cluster serves Queue as queues"),
        ("huge", "False", "no room for all its rules"),
    ] {
        assert_eq!(cluster.await_condition(name, "Ready", says)["status"], is_ready, "{name}");
    }
    assert_eq!(replica.metric("skewgate_registration_failing"), 1);
    cluster.send("create", &[crd("example.com/v1", "Kind499", "large499s")]).ok();
    cluster.await_crds();
    let last = |version| with(queue(version), json!({"kind": "Kind499"}));
    let assert_guards = || {
        cluster.send("apply", &[last("2.1.0")]).ok();
        for skip in [queue("2.3.0"), last("2.3.0")] {
            cluster.send("apply", &[skip]).exits(1).says(&["[version-skip]"]);
        }
        cluster.send("create", &[named(cn(1, "a=2"), "db")]).exits(1).says(&["[replicas-exceed-total]"]);
    };
    assert_guards();

    // The configuration is as full as it gets, and a replica with a new CA still starts.
    let authority = Authority::lasting(900);
    let pair = authority.issue(Installation::HOST, 90);
    installation.put_secret("mine", json!({"tls.crt": pair.cert, "tls.key": pair.key, "ca.crt": authority.0.cert}));
    installation.upgrade("--set tls.source=secret,tls.secretName=mine");
    let _second = installation.start::<1>();
    assert!(installation.ca_bundle().contains(&authority.0.cert));
    assert_guards();

    cluster.kubectl("delete validatingwebhookconfiguration skewgate").ok();
    assert_eq!(cluster.await_condition("queues", "Ready", "is gone")["reason"], "NotRegistered");
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn what_webhooks_prints_fits_kubectl_apply_with_two_large_cas_and_every_preset() {
    let cluster = ControlPlane::start();
    cluster.install_crds(Crds::StandIns, &["polardbx"], None);
    let presets = format!("--preset={}", "all");
    let server = cluster.serve(&[&presets]);
    cluster.register(&server, &presets);

    let mut bundle = std::fs::read_to_string(server.folder.path().join("certs/ca.crt")).unwrap();
    for name in ["old", "new"] {
        let args = format!(
            "req -x509 -newkey rsa:4096 -nodes -keyout {name}.key -subj /O=example/CN={name}-webhook-authority"
        );
        bundle += &run(Command::new("openssl").current_dir(server.folder.path()).args(args.split(' ')), "").ok().stdout;
    }
    server.folder.write("certs/ca.crt", bundle);
    cluster.register(&server, &presets);
    let entries = cluster.get("validatingwebhookconfiguration skewgate")["webhooks"].take();
    assert!(names(entries.as_array().unwrap()).contains(&"polardbxclusters.polardbx.skewgate.dev"));

    let before = calls(&server);
    cluster.send("apply", &[release("longhorn", "1.7.0"), release("other", "1.0.0")]).ok();
    cluster.send("apply", &[release("longhorn", "1.9.0")]).exits(1).says(&["[version-skip]"]);
    for namespace in ["default", "kube-system"] {
        cluster.send(&format!("create -n {namespace}"), &[cn(1, "a=2")]).exits(1).says(&["[replicas-exceed-total]"]);
    }
    assert_eq!(calls(&server) - before, 4);
}
