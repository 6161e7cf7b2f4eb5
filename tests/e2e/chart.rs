//! What the chart renders, and the metrics that its alerts read.

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::{Value, json};

use crate::cases::polardbx::cn;
use crate::cases::policy;
use crate::support::{Folder, Run, Server, objects_in, repo, review, run};

const EVERYTHING: &str = "--set networkPolicy.enabled=true,serviceMonitor.enabled=true,prometheusRule.enabled=true";

fn render(flags: &str) -> Run {
    let mut helm = Command::new("helm");
    run(
        helm.args(["template", "skewgate", "-n", "skewgate"])
            .arg(repo("manifests/chart"))
            .args(flags.split_whitespace()),
        "",
    )
}

fn rendered(flags: &str) -> Vec<Value> {
    objects_in(&Folder::new().write("all.yaml", render(flags).ok().stdout))
}

fn of_kind<'a>(objects: &'a [Value], kind: &str) -> &'a Value {
    objects.iter().find(|object| object["kind"] == kind).unwrap_or_else(|| panic!("no {kind}"))
}

#[test]
#[ignore = "needs Helm: run scripts/test"]
fn rendering_twice_gives_the_same_bytes_and_the_plain_manifests_are_current() {
    for flags in ["", EVERYTHING, "--set tls.source=cert-manager,policy.mode=Warn"] {
        assert_eq!(render(flags).ok().stdout, render(flags).stdout);
    }
    let sorted = |mut objects: Vec<Value>| {
        objects.sort_by_key(|object| format!("{} {}", object["kind"], object["metadata"]["name"]));
        objects
    };
    let plain = sorted(objects_in(&repo("manifests/skewgate.yaml")));
    assert!(
        plain == sorted(rendered("--set crds.install=false")),
        "manifests/skewgate.yaml is stale; run scripts/generate"
    );
    let chart = objects_in(&repo("manifests/chart/Chart.yaml")).remove(0);
    assert_eq!([&chart["version"], &chart["appVersion"]], [env!("CARGO_PKG_VERSION"); 2]);
    assert_eq!(rendered("").len(), plain.len() + 2);
}

#[test]
#[ignore = "needs Helm: run scripts/test"]
fn one_port_runs_throughout_and_every_selector_finds_the_pods() {
    let all =
        rendered(&format!("{EVERYTHING},port=10250,adminPort=9090,podLabels.team=a,tolerations[0].operator=Exists"));
    let (pod, service) = (&of_kind(&all, "Deployment")["spec"]["template"], of_kind(&all, "Service"));
    let container = &pod["spec"]["containers"][0];
    for (index, (port, flag)) in
        [(10250, "--listen=[::]:10250"), (9090, "--admin-listen=[::]:9090")].into_iter().enumerate()
    {
        let allowed = &of_kind(&all, "NetworkPolicy")["spec"]["ingress"][index]["ports"][0]["port"];
        let exposed = &service["spec"]["ports"][index];
        assert_eq!(
            [&container["ports"][index]["containerPort"], &exposed["port"], &exposed["targetPort"], allowed],
            [port; 4]
        );
        assert!(container["args"].as_array().unwrap().contains(&json!(flag)));
    }
    assert!(container["args"].as_array().unwrap().contains(&json!("--register=skewgate/skewgate:10250")));
    let scraped = &of_kind(&all, "ServiceMonitor")["spec"]["endpoints"][0]["port"];
    assert_eq!(
        [&container["readinessProbe"]["httpGet"]["port"], scraped],
        [&container["ports"][1]["name"], &service["spec"]["ports"][1]["name"]]
    );

    for (kind, pointer, selected) in [
        ("Service", "/spec/selector", pod),
        ("PodDisruptionBudget", "/spec/selector/matchLabels", pod),
        ("NetworkPolicy", "/spec/podSelector/matchLabels", pod),
        ("ServiceMonitor", "/spec/selector/matchLabels", service),
    ] {
        let selector = of_kind(&all, kind).pointer(pointer).unwrap().as_object().unwrap();
        assert!(
            !selector.is_empty() && selector.iter().all(|(key, value)| selected["metadata"]["labels"][key] == *value),
            "{kind}"
        );
    }
    assert_eq!(pod["spec"]["tolerations"], json!([{"operator": "Exists"}]));
}

#[test]
#[ignore = "needs Helm: run scripts/test"]
fn cert_manager_fills_the_secret_that_is_mounted() {
    let all = rendered("--set tls.source=cert-manager");
    let certificate = &of_kind(&all, "Certificate")["spec"];
    let volume = &of_kind(&all, "Deployment")["spec"]["template"]["spec"]["volumes"][0];
    assert_eq!(certificate["secretName"], volume["secret"]["secretName"]);
    assert_eq!(certificate["dnsNames"], json!(["skewgate.skewgate.svc"]));
    assert_eq!(certificate["issuerRef"]["name"], of_kind(&all, "Issuer")["metadata"]["name"]);
    assert!(rendered("--set tls.source=cert-manager,tls.issuerRef.name=ours").iter().all(|it| it["kind"] != "Issuer"));
}

#[test]
#[ignore = "needs Helm: run scripts/test"]
fn a_bad_value_is_refused_by_name() {
    for (value, says) in [
        ("port=443", "port"),
        ("port=8080", "port and adminPort have to differ"),
        ("replica=3", "replica"),
        ("tls.source=secret", "secretName"),
        ("policy.mode=warn", "mode"),
    ] {
        render(&format!("--set {value}")).exits(1).says(&[says]);
    }
    // The values schema lists a policy's keys, so it has to follow the format.
    let keys = |file, pointer| {
        let schema: Value = serde_json::from_slice(&std::fs::read(repo(file)).unwrap()).unwrap();
        schema.pointer(pointer).unwrap().as_object().unwrap().keys().cloned().collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(
        keys("manifests/chart/values.schema.json", "/properties/policy/properties"),
        keys("schemas/gatepolicy.json", "/properties/spec/properties")
    );
}

#[test]
#[ignore = "needs promtool: run scripts/test"]
fn promtool_accepts_the_metrics_and_the_alerts_which_name_only_real_series() {
    let server = Server::start(&[]);
    server.answer("/validate", review(&cn(1, "a=2"), None));
    let metrics = server.admin("/metrics");
    run(Command::new("promtool").args(["check", "metrics"]), &metrics).ok();

    let alerts = repo("manifests/chart/files/alerts.yaml");
    run(Command::new("promtool").args(["check", "rules"]).arg(&alerts), "").ok();
    let names = |text: &str| -> Vec<String> {
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        words.filter(|word| word.starts_with("skewgate_")).map(String::from).collect()
    };
    let (served, read) = (names(&metrics), names(&std::fs::read_to_string(&alerts).unwrap()));
    assert!(read.len() > 5 && read.iter().all(|name| served.contains(name)), "{read:?}");
    assert_eq!(of_kind(&rendered(EVERYTHING), "PrometheusRule")["spec"], objects_in(&alerts)[0]);

    let page = std::fs::read_to_string(repo("docs/operations.md")).unwrap();
    for name in metrics.lines().filter_map(|line| line.strip_prefix("# TYPE skewgate_")?.split(' ').next()) {
        assert!(page.contains(&format!("`{name}`")), "docs/operations.md leaves out {name}");
    }
}

/// Argo CD renders as `helm template` does, and warns of every object of a kind that it excludes.
#[test]
#[ignore = "needs Helm: run scripts/test"]
fn a_blind_render_has_no_kind_that_argo_cd_excludes() {
    let objects = rendered(EVERYTHING);
    assert!(objects.iter().all(|it| !["Lease", "Endpoints", "EndpointSlice"].contains(&it["kind"].as_str().unwrap())));
}

/// Each as `verb resource.group`.
fn grants(objects: &[Value]) -> BTreeSet<String> {
    let words = |rule: &Value, key: &str| {
        Vec::from_iter(rule[key].as_array().unwrap().iter().map(|it| it.as_str().unwrap().to_owned()))
    };
    let rules =
        objects.iter().filter(|it| it["kind"] == "ClusterRole").filter_map(|it| it["rules"].as_array()).flatten();
    let all = rules.flat_map(|rule| {
        itertools::iproduct!(words(rule, "verbs"), words(rule, "resources"), words(rule, "apiGroups"))
    });
    all.map(|(verb, resource, group)| format!("{verb} {resource}.{group}")).collect()
}

#[test]
#[ignore = "needs Helm: run scripts/test"]
fn the_permissions_follow_the_policy() {
    let (folder, by_default) = (Folder::new(), grants(&rendered("")));
    let resource = |group: Option<&str>| json!({"group": group, "kind": "Queue", "plural": "queues"});
    let field = json!({"resource": resource(Some("example.com")), "version": "spec.version"});
    for (spec, granted, withheld) in [
        (json!({}), "create events.events.k8s.io", "list applications.argoproj.io"),
        (json!({"presets": ["all"]}), "list applications.argoproj.io", "list secrets."),
        (json!({"presets": ["longhorn"]}), "list applications.argoproj.io", "get kafkas.kafka.strimzi.io"),
        (
            json!({"guards": {"postgres": {"mode": "Enforce"}}}),
            "list rollouts.argoproj.io",
            "get kafkas.kafka.strimzi.io",
        ),
        (
            json!({"rules": [{"name": "a", "resource": resource(None), "version": "spec.version"}]}),
            "list queues.",
            "list rollouts.argoproj.io",
        ),
        (
            json!({"systems": [{"name": "a", "resources": [field], "charts": [{"names": ["a"]}]}]}),
            "list queues.example.com",
            "list queues.",
        ),
        (json!({"extend": [{"system": "longhorn", "resources": [field]}]}), "list queues.example.com", "list queues."),
        (
            json!({"parameters": {"cluster-api": {"controlPlanes": [field["resource"]]}}}),
            "list queues.example.com",
            "list queues.",
        ),
    ] {
        let values = folder.write("values.json", json!({"policy": spec}).to_string());
        let given = grants(&rendered(&format!("-f {}", values.display())));
        folder.write("policy.json", policy("chart", spec.clone()).to_string());
        let needed = grants(&objects_in(
            &folder.write("role.yaml", folder.skewgate("rbac --audit --policy policy.json").ok().stdout),
        ));
        assert_eq!(Vec::from_iter(needed.difference(&given)), [""; 0], "{spec}");
        assert!(given.contains(granted) && !given.contains(withheld), "{spec}");
    }
    assert_eq!(grants(&rendered("--set policy.rules[0].resource.plural=secrets")), by_default);
    assert!(grants(&rendered("--set auditIntervalSeconds=0,policy.presets[0]=all")).is_subset(&by_default));
}

#[test]
#[ignore = "needs Helm: run scripts/test"]
fn pods_may_be_written_only_when_placement_is_asked_for() {
    let may_patch_pods = |flags| {
        let has = |rule: &Value, key: &str, word: &str| rule[key].as_array().unwrap().contains(&word.into());
        let objects = rendered(flags);
        let mut rules = objects.iter().filter_map(|it| it["rules"].as_array()).flatten();
        rules.any(|rule| has(rule, "resources", "pods") && has(rule, "verbs", "patch"))
    };
    assert_eq!(["", "--set placement.enabled=true"].map(may_patch_pods), [false, true]);
}
