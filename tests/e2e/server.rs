//! `skewgate serve` with no cluster: the wire format, and bad input.

use std::os::unix::fs::PermissionsExt;

use base64::prelude::{BASE64_STANDARD, Engine};
use kube::core::DynamicObject;
use kube::core::admission::AdmissionReview;
use serde_json::{Value, json};

use crate::cases::allowing;
use crate::cases::cluster_api::{kcp, md};
use crate::cases::polardbx::cn;
use crate::support::{Folder, Server, eventually, mistyped, objects_in, repo, review, with};

fn deployment() -> Value {
    objects_in(&repo("examples/deployments/web.yaml")).remove(0)
}

#[test]
fn a_denial_is_a_403_with_one_line_for_each_finding() {
    let server = Server::start(&[]);
    let request = review(&cn(3, r#"a=-1; b=9; c="1%""#), None);
    let response = server.answer("/validate", &request);
    let codes =
        |lines: Vec<&str>| lines.iter().map(|line| line.split(' ').next().unwrap().to_owned()).collect::<Vec<_>>();
    assert_eq!((&response["allowed"], &response["status"]["code"]), (&json!(false), &json!(403)));
    assert_eq!(
        codes(response["status"]["message"].as_str().unwrap().lines().collect()),
        ["[replicas-invalid]", "[replicas-exceed-total]"]
    );
    assert_eq!(codes(vec![response["warnings"][0].as_str().unwrap()]), ["[replicas-round-to-zero]"]);

    // kube's own types read both directions too.
    serde_json::from_value::<AdmissionReview<DynamicObject>>(request.clone()).unwrap();
    let reply: AdmissionReview<DynamicObject> =
        serde_json::from_str(&server.post("/validate", request.to_string()).1).unwrap();
    assert_eq!(reply.response.unwrap().result.code, 403);
}

#[test]
fn the_patch_is_base64_and_is_what_mutate_prints() {
    let server = Server::start(&[]);
    let mut patched = deployment();
    let response = server.answer("/mutate", review(&patched, None));
    assert_eq!(response["patchType"], "JSONPatch");
    let patch: json_patch::Patch =
        serde_json::from_slice(&BASE64_STANDARD.decode(response["patch"].as_str().unwrap()).unwrap()).unwrap();
    json_patch::patch(&mut patched, &patch).unwrap();

    assert_eq!(patched, Folder::new().pipe("mutate - -o json", &deployment().to_string()).json()["items"][0]);
    assert_eq!(server.answer("/mutate", review(&patched, None)), json!({"uid": "test-uid", "allowed": true}));
}

#[test]
fn what_no_guard_judges_passes_in_silence() {
    let server = Server::start(&[]);
    let faulty = || review(&cn(1, "a=2"), Some(&cn(2, "a=2")));
    let dry_run = with(kcp("v1.34.0"), json!({"metadata": {"annotations": {"topology.cluster.x-k8s.io/dry-run": ""}}}));
    let dry_run = review(&dry_run, Some(&kcp("v1.30.0")));
    assert_eq!(server.answer("/validate", &dry_run)["allowed"], false);
    for request in [
        with(faulty(), json!({"request": {"operation": "DELETE", "object": null}})),
        with(faulty(), json!({"request": {"operation": "CONNECT"}})),
        with(faulty(), json!({"request": {"subResource": "status"}})),
        with(dry_run, json!({"request": {"dryRun": true}})),
        review(&json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}}), None),
        // With no cluster there is only a note, and notes stay off the wire.
        review(&md("v1.20.0"), None),
    ] {
        for route in ["/validate", "/mutate"] {
            assert_eq!(server.answer(route, &request), json!({"uid": "test-uid", "allowed": true}), "{request}");
        }
    }
}

#[test]
fn a_malformed_review_gets_an_answer() {
    let server = Server::start(&[]);
    for body in [&b""[..], b"null", b"{}", b"\xff\xfe", br#"{"request": {"uid": 7}}"#, "[".repeat(1 << 20).as_bytes()] {
        let (status, text) = server.post("/validate", body);
        assert!(status == 400 && text.starts_with("not an AdmissionReview"), "{status} {text}");
    }
    for rest in ["}}", r#", "operation": "CREATE"}}"#, r#", "operation": "CREATE", "object": {"kind": "cut of"#] {
        let body = format!(r#"{{"request": {{"uid": "test-uid"{rest}"#);
        let denial = server.answer("/validate", &body);
        assert!(denial["status"]["message"].as_str().unwrap().starts_with("[review-unreadable] request: "), "{denial}");
        assert_eq!(server.answer("/mutate", &body)["allowed"], true);
    }
}

#[test]
fn a_wrong_type_in_any_field_gets_an_answer() {
    let server = Server::start(&[]);
    let layout = objects_in(&repo("examples/polardbx/three-zones.yaml")).remove(0);
    let rolling = with(kcp("v1.32.0"), json!({"status": {"version": "v1.31.0", "versions": [{"version": "v1.31.0"}]}}));
    for (route, request) in [
        ("/validate", review(&layout, Some(&cn(3, "a=1")))),
        ("/validate", review(&allowing(kcp("v1.34.0"), "a=b"), Some(&rolling))),
        ("/validate", review(&md("v1.34.0"), Some(&md("v1.33.0")))),
        ("/mutate", review(&deployment(), Some(&deployment()))),
    ] {
        for odd in mistyped(&request) {
            let (status, body) = server.post(route, odd.to_string());
            match odd.pointer("/request/uid").filter(|uid| uid.is_string()) {
                Some(uid) => {
                    assert_eq!(&serde_json::from_str::<Value>(&body).unwrap()["response"]["uid"], uid, "{odd}")
                }
                None => assert_eq!(status, 400, "{odd}"),
            }
        }
    }
}

#[test]
fn odd_but_storable_objects_are_judged_as_usual() {
    let server = Server::start(&[]);
    let deep = format!("{}{}", "[".repeat(5000), "]".repeat(5000));
    for extra in [deep.as_str(), r#"{"$serde_json::private::RawValue": "x"}"#] {
        for (total, allowed) in [(3, true), (1, false)] {
            let request = review(&with(cn(total, "a=2"), json!({"spec": {"extra": "EXTRA"}})), None);
            assert_eq!(server.answer("/validate", request.to_string().replace("\"EXTRA\"", extra))["allowed"], allowed);
        }
    }
}

#[test]
fn updates_of_3_and_18_megabytes_are_judged() {
    let server = Server::start(&[]);
    for (filler, megabytes) in [("a", 3), ("\\u003c", 18)] {
        let grown = |new: Value, old: Value| {
            let pad =
                |object| with(object, json!({"spec": {"template": {"metadata": {"annotations": {"pad": "PAD"}}}}}));
            let body = review(&pad(new), Some(&pad(old))).to_string().replace("PAD", &filler.repeat(1_500_000));
            assert_eq!(body.len() / 1_000_000, megabytes);
            body
        };
        assert_eq!(server.answer("/validate", grown(cn(1, "a=2"), cn(2, "a=2")))["allowed"], false);
        let changed = with(deployment(), json!({"spec": {"minReadySeconds": 5}}));
        assert_eq!(server.answer("/mutate", grown(changed, deployment()))["patchType"], "JSONPatch");
    }
}

#[test]
fn a_flood_of_findings_is_cut_short() {
    let response = Server::start(&[]).answer("/validate", review(&cn(3, &vec!["=-1"; 4_000].join("; ")), None));
    let lines: Vec<_> = response["status"]["message"].as_str().unwrap().lines().collect();
    assert_eq!((lines.len(), lines[100]), (101, "[name-missing] and 7900 more; skewgate check lists them all"));
}

#[test]
fn denials_and_overrides_are_logged_and_counted_without_the_object() {
    let server = Server::start(&[]);
    let new = with(kcp("v1.34.0"), json!({"spec": {"token": "hunter2"}}));
    server.answer("/validate", review(&new, Some(&kcp("v1.32.0"))));
    server.answer("/validate", review(&allowing(new, "version-skip=v1.32.0..v1.34.0"), Some(&kcp("v1.32.0"))));

    eventually("the log is written", || server.log().contains("overridden"));
    let log = server.log();
    let lines: Vec<Value> = log
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .filter(|line: &Value| line["uid"] == "test-uid")
        .collect();
    let summary: Vec<_> = lines.iter().map(|line| [&line["message"], &line["code"], &line["user"]]).collect();
    assert_eq!(summary, [["denied", "version-skip", "tester"], ["overridden", "version-skip", "tester"]]);
    assert!(!log.contains("hunter2"));

    assert!(server.admin("/metrics").contains("skewgate_reviews_total{outcome=\"denied\",route=\"validate\"} 1\n"));
    assert_eq!([server.admin("/healthz"), server.admin("/readyz")], ["ok\n", "ok\n"]);
}

#[test]
fn makes_a_private_key_once_and_stops_cleanly() {
    let mut server = Server::start(&["--shutdown-delay=0"]);
    let key = server.folder.path().join("certs/tls.key");
    let made = std::fs::read(&key).unwrap();
    assert_eq!(key.metadata().unwrap().permissions().mode() & 0o777, 0o600);

    let taken = server.url.trim_start_matches("https://");
    server.folder.skewgate(&format!("serve --listen {taken}")).exits(2).says(&["cannot listen on"]);
    assert_eq!(std::fs::read(&key).unwrap(), made);
    server
        .folder
        .skewgate("serve --tls-cert certs/ca.crt --tls-key certs/tls.key")
        .exits(2)
        .says(&["cannot serve certs/ca.crt"]);
    assert!(server.terminate().success());
}

#[test]
fn only_validation_of_custom_resources_fails_closed() {
    let server = Server::start(&[]);
    let read = |name: &str| std::fs::read_to_string(server.folder.path().join("certs").join(name)).unwrap();
    server.folder.write("bundle.pem", read("ca.crt") + &read("tls.key"));
    let printed =
        server.folder.skewgate("webhooks --url https://localhost:8443/ --ca-file bundle.pem -o json").ok().json();

    let webhooks: Vec<_> =
        printed["items"].as_array().unwrap().iter().flat_map(|item| item["webhooks"].as_array().unwrap()).collect();
    assert!(webhooks.len() > 4);
    for webhook in webhooks {
        let resource = webhook["rules"][0]["resources"][0].as_str().unwrap();
        let fails_open = ["daemonsets", "deployments", "machines", "pods", "pods/eviction", "gatepolicies"]
            .contains(&resource)
            || webhook["name"].as_str().unwrap().ends_with(".rules.skewgate.dev")
            || webhook["name"].as_str().unwrap().starts_with("vital.");
        assert_eq!(webhook["failurePolicy"], if fails_open { "Ignore" } else { "Fail" }, "{resource}");
        assert_eq!(webhook["clientConfig"]["caBundle"], BASE64_STANDARD.encode(read("ca.crt")));
    }
}
