//! Policies from files, in the CLI and in the server.

use serde_json::{Value, json};

use crate::cases::cluster_api::{cluster, kcp, md};
use crate::cases::polardbx::cn;
use crate::cases::{Case, allowing, assert_verdicts, policy};
use crate::support::{Folder, Server, eventually, files_in, list, objects_in, repo, review, with};

pub fn queue(version: &str) -> Value {
    json!({"apiVersion": "example.com/v1", "kind": "Queue", "metadata": {"name": "jobs"}, "spec": {"version": version}})
}

pub fn own_crd_policy() -> Value {
    objects_in(&repo("examples/policies/own-crd.yaml")).remove(0)
}

#[rustfmt::skip]
pub fn settings_cases() -> Vec<Case> {
    let placed = |object| with(object, json!({"metadata": {"namespace": "prod", "labels": {"tier": "gold"}}}));
    let edit = |new, policy: Value, expected| Case::new(&policy, kcp("v1.32.0"), new, expected).among([cluster()]).map(placed).under(policy);
    let skip = |policy, expected| edit(kcp("v1.34.0"), policy, expected);
    let overridden = |policy, expected| edit(allowing(kcp("v1.34.0"), "version-skip=v1.32.0..v1.34.0"), policy, expected);
    let guard = |settings| json!({"guards": {"cluster-api": settings}});
    let exception = |patch| json!({"exceptions": [with(json!({"codes": ["version-skip"], "reason": "rebuilt", "expires": "2999-01-01"}), patch)]});
    let lagging = |names, expected| {
        let policy = exception(with(json!({"codes": ["worker-too-old"]}), names));
        Case::new(&policy, kcp("v1.32.0"), kcp("v1.33.0"), expected).among([cluster(), md("v1.29.0")]).map(placed).under(policy)
    };
    let mut unlabelled = skip(guard(json!({"scope": {"selector": {"matchLabels": {"tier": "gold"}}}})), "deny version-skip");
    unlabelled.new["metadata"]["labels"] = json!({});
    vec![
        skip(json!({}), "deny version-skip"),
        skip(guard(json!({"mode": "Warn"})), "warn version-skip"),
        skip(guard(json!({"mode": "Audit"})), "note version-skip"),
        skip(guard(json!({"mode": "Off"})), ""),
        skip(json!({"guards": {"polardbx": {"mode": "Off"}}}), "deny version-skip"),
        skip(guard(json!({"scope": {"namespaces": ["prod"]}})), "deny version-skip"),
        skip(guard(json!({"scope": {"namespaces": ["test"]}})), ""),
        skip(guard(json!({"scope": {"excludeNamespaces": ["prod"]}})), ""),
        skip(guard(json!({"scope": {"selector": {"matchLabels": {"tier": "tin"}}}})), ""),
        unlabelled,
        skip(json!({"severities": {"version-skip": "warning"}}), "warn version-skip"),
        edit(kcp("latest"), json!({"severities": {"version-unreadable": "error"}}), "deny version-unreadable"),
        overridden(json!({}), "warn version-skip"),
        overridden(json!({"forbidOverrides": true}), "deny version-skip"),
        overridden(with(guard(json!({"forbidOverrides": false})), json!({"forbidOverrides": true})), "warn version-skip"),
        skip(exception(json!({"kind": "KubeadmControlPlane", "namespace": "prod", "name": "cp"})), "warn version-skip"),
        skip(exception(json!({"name": "other"})), "deny version-skip"),
        skip(exception(json!({"codes": ["version-downgrade"]})), "deny version-skip"),
        skip(exception(json!({"expires": "2020-01-01"})), "deny version-skip"),
        lagging(json!({"kind": "MachineDeployment", "name": md("v1.29.0")["metadata"]["name"]}), "warn worker-too-old"),
        lagging(json!({"name": "other"}), "deny worker-too-old"),
        // A raised severity is ratcheted like any other error.
        Case::new("raised", cn(3, r#"a="1%""#), cn(4, r#"a="1%""#), "warn replicas-round-to-zero").under(json!({"severities": {"replicas-round-to-zero": "error"}})),
    ]
}

#[test]
fn settings_shape_the_verdict() {
    assert_verdicts(settings_cases());
    let skip = |spec| Case::new("", kcp("v1.32.0"), kcp("v1.34.0"), "").under(spec).check();
    let until = |expires| json!({"exceptions": [{"codes": ["version-skip"], "reason": "rebuilt", "expires": expires}]});
    skip(until("2999-01-01")).says(&["excepts it until 2999-01-01: rebuilt"]);
    skip(until("2020-01-01")).says(&["expired on 2020-01-01"]);
    assert!(!skip(json!({"forbidOverrides": true})).says(&["only an exception"]).stdout.contains("to override"));
    let misspelt = allowing(kcp("v1.34.0"), "version-skipp=v1.32.0..v1.34.0");
    Case::new("", kcp("v1.32.0"), misspelt, "").check().exits(1).says(&["no finding has the code \\\"version-skipp"]);
}

#[test]
fn the_documented_policy_guards_a_crd_of_ones_own() {
    let text = std::fs::read_to_string(repo("examples/policies/own-crd.yaml")).unwrap();
    assert!(std::fs::read_to_string(repo("docs/policies.md")).unwrap().contains(&text));
    assert_verdicts(own_crd_cases());
}

pub fn own_crd_cases() -> Vec<Case> {
    let pools = |total: i32| {
        with(
            queue("2.1.0"),
            json!({"spec": {"replicas": total, "pools": [{"name": "a", "replicas": 2}, {"name": "b", "replicas": "50%"}]}}),
        )
    };
    let cases = [
        Case::new("a create", None, queue("2.1.0"), ""),
        Case::new("a minor", queue("2.1.0"), queue("2.2.0"), ""),
        Case::new("two minors", queue("2.1.0"), queue("2.3.0"), "deny version-skip"),
        Case::new("a major", queue("2.9.0"), queue("3.0.0"), "warn version-assumed"),
        Case::new("back", queue("2.1.0"), queue("2.0.0"), "deny version-downgrade"),
        Case::new(
            "from what runs",
            with(queue("2.2.0"), json!({"status": {"version": "2.1.0"}})),
            queue("2.3.0"),
            "deny upgrade-unfinished",
        ),
        Case::new("rules that fit", None, pools(10), ""),
        Case::new("rules that do not", pools(10), pools(2), "deny replicas-exceed-total"),
    ];
    cases.map(|case| case.under(own_crd_policy()["spec"].take())).into()
}

#[test]
fn an_image_is_found_by_its_containers_name() {
    let set = |images: [(&str, &str); 2]| {
        let containers = images.map(|(name, image)| json!({"name": name, "image": image}));
        json!({"apiVersion": "apps/v1", "kind": "StatefulSet", "metadata": {"name": "pg"}, "spec": {"template": {"spec": {"containers": containers}}}})
    };
    let rules = json!({"rules": [{
        "name": "postgres", "resource": {"group": "apps", "kind": "StatefulSet", "plural": "statefulsets"},
        "image": "spec.template.spec.containers[name=db].image", "ladder": {"maxMajors": 0},
    }]});
    let from = |new| {
        Case::new("", set([("db", "postgres:16.4"), ("proxy", "proxy:1.0")]), new, "").under(rules.clone()).check()
    };
    assert_eq!(from(set([("proxy", "proxy:9.0"), ("db", "localhost:5000/postgres:16-alpine")])).outline(), "");
    let denial = from(set([("proxy", "proxy:1.0"), ("db", "postgres:17-alpine")])).exits(1).json();
    assert_eq!(denial["findings"][0]["field"], "spec.template.spec.containers[1].image");
}

#[test]
fn a_bad_policy_stops_every_command_at_its_position() {
    let folder = Folder::new();
    folder.write("a.json", cn(3, "").to_string());
    let head = "apiVersion: skewgate.dev/v1alpha1\nkind: GatePolicy\nmetadata: {name: a}\n";
    for (text, says) in [
        (format!("{head}spec:\n  guards:\n    polardbx:\n      mod: Warn\n"), "policy.yaml:7:"),
        (format!("{head}sepc: {{}}\n"), "policy.yaml:4:"),
        (format!("{head}spec: {{}}\nspec: {{}}\n"), "policy.yaml:5:"),
        (format!("{head}---\n{head}"), "another policy file has this name"),
        (head.replace("GatePolicy", "Gatepolicy"), "only objects of kind GatePolicy"),
        (String::new(), "found no GatePolicy in policy.yaml"),
    ] {
        folder.write("policy.yaml", text);
        for command in ["check a.json", "mutate a.json", "plan a.json", "path kubernetes 1.30 1.31", "serve", "explain"]
        {
            folder.skewgate(&format!("{command} --policy policy.yaml")).exits(2).says(&[says]);
        }
    }
    folder
        .pipe("check -", &policy("a", json!({"presets": ["calicko"]})).to_string())
        .exits(1)
        .says(&["[policy-invalid] spec.presets[0]"]);
    for example in files_in(&repo("examples/policies")) {
        folder.skewgate(&format!("check a.json --policy {}", example.display())).ok();
    }
}

#[test]
fn a_conflict_is_said_and_the_last_name_wins() {
    let folder = Folder::new();
    let mode = |name, mode| policy(name, json!({"guards": {"polardbx": {"mode": mode}}}));
    folder.write("policies.json", list(&[mode("b", "Warn"), mode("a", "Enforce")]));
    let run = folder.pipe("check - --policy policies.json", &cn(1, "a=2").to_string()).ok();
    run.says(&[r#"[policy-conflict] policies "a" and "b" both set spec.guards.polardbx.mode; "b" wins"#]);
}

#[test]
fn outside_enforce_mode_deployments_only_keep_what_they_have() {
    let folder = Folder::new();
    let web = objects_in(&repo("examples/deployments")).remove(0);
    let stored = folder.pipe("mutate - -o json", &web.to_string()).json()["items"][0].take();
    folder.write("stored.json", stored.to_string());
    folder.write("warn.json", policy("a", json!({"guards": {"deployments": {"mode": "Warn"}}})).to_string());

    let new = folder.pipe("mutate - -o json --policy warn.json", &web.to_string()).says(&["[defaults-withheld]"]);
    assert_eq!(new.json()["items"][0], web);
    assert_eq!(
        folder.pipe("mutate - -o json --policy warn.json --old stored.json", &web.to_string()).json()["items"][0],
        stored
    );
}

#[test]
fn the_server_reloads_files_and_keeps_the_last_good_ones() {
    let folder = Folder::new();
    let mode = |mode| policy("a", json!({"guards": {"polardbx": {"mode": mode}}})).to_string();
    let file = folder.write("policy.json", mode("Audit"));
    let server = Server::start(&["--policy", file.to_str().unwrap()]);
    let answer = || server.answer("/validate", review(&cn(1, "a=2"), None));
    let audited = json!({"would-deny": "replicas-exceed-total"});
    assert_eq!(answer(), json!({"uid": "test-uid", "allowed": true, "auditAnnotations": audited}));
    eventually("it is logged", || server.log().contains("would deny"));

    folder.write("policy.json", mode("Warn"));
    eventually("the change is in force", || answer().get("warnings").is_some());
    folder.write("policy.json", mode("Enforcing"));
    eventually("the fault is logged", || server.log().contains("unknown variant `Enforcing`"));
    assert!(answer()["warnings"][0].as_str().unwrap().contains("Warn mode"));
}

#[test]
fn webhooks_follow_the_policy() {
    let server = Server::start(&[]);
    let scope = json!({"excludeNamespaces": ["sandbox"]});
    let guards = json!({"polardbx": {"mode": "Warn", "scope": scope}, "arangodb": {"mode": "Off"}, "deployments": {"mode": "Off"}});
    server.folder.write("policy.json", policy("a", json!({"guards": guards, "presets": ["rook-ceph"]})).to_string());
    let printed = server
        .folder
        .skewgate("webhooks --url https://localhost:1 --ca-file certs/ca.crt --policy policy.json -o json")
        .json();
    let of = |resource: &str| {
        printed["items"][0]["webhooks"]
            .as_array()
            .unwrap()
            .iter()
            .find(|webhook| webhook["rules"][0]["resources"][0] == resource)
    };

    assert_eq!(of("polardbxclusters").unwrap()["failurePolicy"], "Ignore");
    assert_eq!(
        of("polardbxclusters").unwrap()["namespaceSelector"]["matchExpressions"][0]["values"],
        json!(["sandbox"])
    );
    assert_eq!(of("cephclusters").unwrap()["failurePolicy"], "Fail");
    assert_eq!((of("arangodeployments"), of("nodes")), (None, None));

    // In Off mode, defaults are only kept, so only Deployments that have some are sent.
    let mutating = printed["items"][1]["webhooks"].as_array().unwrap().iter();
    assert_eq!(
        Vec::from_iter(mutating.map(|entry| entry["objectSelector"]["matchExpressions"][0].clone())),
        ["template", "spec"].map(|hash| json!({"key": format!("skewgate.dev/{hash}-hash"), "operator": "Exists"}))
    );
}

#[test]
fn generated_files_are_current() {
    for (command, file) in [
        ("crds", "manifests/crds/skewgate.yaml"),
        ("schema", "schemas/gatepolicy.json"),
        ("systems", "docs/systems.md"),
        ("codes", "docs/codes.md"),
        ("crds", "manifests/chart/files/crds.yaml"),
        ("rbac --chart", "manifests/chart/files/permissions.yaml"),
    ] {
        let committed = std::fs::read_to_string(repo(file)).unwrap();
        assert!(Folder::new().skewgate(command).ok().stdout == committed, "{file} is stale; run scripts/generate");
    }
}

#[test]
fn kubectl_explain_has_words_for_every_field() {
    fn undescribed(schema: &Value, path: &str) -> Vec<String> {
        let fields = schema["properties"].as_object().into_iter().flatten().flat_map(|(key, field)| {
            let path = format!("{path}.{key}");
            undescribed(field, &path).into_iter().chain(field.get("description").is_none().then_some(path))
        });
        let inner = ["items", "additionalProperties"].into_iter().filter_map(|key| schema.get(key));
        fields.chain(inner.flat_map(|inner| undescribed(inner, path))).collect()
    }
    for crd in objects_in(&repo("manifests/crds")) {
        assert_eq!(undescribed(&crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"], ""), [""; 0]);
    }
}

#[test]
fn every_code_is_explained() {
    let folder = Folder::new();
    let listing = folder.skewgate("explain").ok().stdout;
    let codes: Vec<_> = listing.lines().filter(|line| !line.starts_with(' ')).collect();
    assert!(codes.contains(&"version-skip"));
    for code in codes {
        assert!(folder.skewgate(&format!("explain {code}")).ok().stdout.len() > code.len() + 40, "{code}");
    }
    folder.skewgate("explain version-skipp").exits(2).says(&["no finding has the code"]);
}
