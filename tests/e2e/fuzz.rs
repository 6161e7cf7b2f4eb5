//! Bad reviews for the server, and bad objects for the guards. `scripts/fuzz` runs many more.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::cases::{Case, all_cases, carriers, policy, preset_cases};
use crate::policies::{own_crd_policy, queue};
use crate::support::{Folder, Fuzzer, Server, list, objects_in, repo, review, with, yaml};

/// Switches on all that is off by default.
fn policies() -> String {
    let defaults = objects_in(&repo("examples/policies/stateless-sql.yaml")).remove(0);
    list(&[own_crd_policy(), defaults, policy("presets", json!({"presets": ["all"]}))])
}

fn corpus() -> Vec<Case> {
    let mut cases: Vec<_> = all_cases().collect();
    let pools = json!({"spec": {"replicas": 4, "pools": [{"name": "a", "replicas": "50%"}, {"name": "b"}]}});
    cases.push(Case::new("queue", queue("2.1.0"), with(queue("2.3.0"), pools), ""));
    cases.extend(preset_cases(&repo("presets/tests")));
    cases.extend(carriers::cases());
    cases
}

fn other_reviews() -> Vec<(&'static str, Value)> {
    let deployment = |name: &str| objects_in(&repo(&format!("tests/fixtures/deployment-{name}.yaml"))).remove(0);
    let record = json!({"metadata": {"annotations": {"skewgate.dev/defaulted": "anti-affinity,port-lock,rolling-update,sidecar-limits.a"}}});
    let stored = with(deployment("stored"), record);
    let pod = crate::cluster::shutdown::member("dbserver");
    let delete = json!({"request": {"operation": "DELETE", "object": null, "options": {"gracePeriodSeconds": 0}}});
    vec![
        ("/mutate", review(&deployment("authored"), None)),
        ("/mutate", review(&deployment("authored"), Some(&stored))),
        ("/mutate", review(&stored, Some(&stored))),
        ("/validate", with(review(&pod, Some(&pod)), delete)),
        ("/validate", review(&with(pod.clone(), json!({"metadata": {"finalizers": []}})), Some(&pod))),
        ("/validate", review(&own_crd_policy(), None)),
    ]
}

#[test]
fn every_review_gets_an_answer_with_its_uid_and_every_patch_applies() {
    let folder = Folder::new();
    let server = Server::start(&[Server::QUIET, "--policy", folder.write("all.json", policies()).to_str().unwrap()]);
    let updates: Vec<_> = corpus().iter().map(|case| ("/validate", review(&case.new, case.old.as_ref()))).collect();
    let (mut fuzzer, others, cases) = (Fuzzer::new(), other_reviews(), Fuzzer::cases(2000));
    for _ in 0..cases {
        let from = if fuzzer.one_in(4) { &others } else { &updates };
        let (route, mut request) = fuzzer.pick(from).clone();
        let part = *fuzzer.pick(&["", "/request", "/request/object", "/request/object/spec", "/request/oldObject"]);
        request.pointer_mut(part).into_iter().for_each(|part| fuzzer.value(part));
        let sound = request.to_string();
        let body = if fuzzer.one_in(5) { fuzzer.bytes(sound.as_bytes()) } else { sound.clone().into_bytes() };

        let (status, reply) = server.post(route, &body);
        let shown = || format!("{status} {reply}\nfor {}", String::from_utf8_lossy(&body));
        assert!(matches!(status, 200 | 400) && !reply.contains("[internal-error]"), "{}", shown());
        let response = serde_json::from_str::<Value>(&reply).unwrap_or_default()["response"].take();
        // However the rest is broken, a body that is sound as far as its uid has to get that back.
        let head = br#"{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","request":{"uid":"test-uid""#;
        if body == sound.as_bytes() && request["request"]["uid"].is_string() {
            assert_eq!(response["uid"], request["request"]["uid"], "{}", shown());
        } else if body.starts_with(head) {
            assert_eq!(response["uid"], "test-uid", "{}", shown());
        }
        if let Some(patch) = response["patch"].as_str().filter(|_| body == sound.as_bytes()) {
            let patch: json_patch::Patch = serde_json::from_slice(&BASE64_STANDARD.decode(patch).unwrap()).unwrap();
            assert!(json_patch::patch(&mut request["request"]["object"], &patch).is_ok(), "{}", shown());
        }
    }
    let metrics = server.admin("/metrics");
    let outcomes: Vec<_> = metrics.lines().filter(|line| line.starts_with("skewgate_reviews_total")).collect();
    println!("{cases} reviews\n{}", outcomes.join("\n"));
    assert!(["allowed", "denied", "patched", "malformed"].iter().all(|outcome| outcomes.concat().contains(outcome)));
    assert_eq!(server.metric("skewgate_panics_total"), 0);
}

/// With no cluster the server sees no related object, so those are given to `check`, many cases at a time.
#[test]
fn guards_judge_any_type_in_any_field_of_an_object_or_its_relatives() {
    const BATCH: usize = 1000;
    let (mut fuzzer, corpus, folder) = (Fuzzer::new(), corpus(), Folder::new());
    folder.write("policies.json", policies());
    let batches = Fuzzer::cases(2000).div_ceil(BATCH);
    for _ in 0..batches {
        let mut files: [Vec<Value>; 3] = Default::default();
        for index in 0..BATCH {
            let case = fuzzer.pick(&corpus).clone();
            for (file, objects) in files.iter_mut().zip([vec![case.new], Vec::from_iter(case.old), case.context]) {
                for mut object in objects {
                    // The reader would refuse the whole batch for a bad name or kind.
                    let part =
                        *fuzzer.pick(&["/spec", "/spec", "/status", "/metadata/annotations", "/metadata/labels"]);
                    object.pointer_mut(part).into_iter().for_each(|part| fuzzer.value(part));
                    file.push(with(object, json!({"metadata": {"namespace": format!("case-{index}")}})));
                }
            }
        }
        for (name, objects) in ["new.json", "old.json", "context.json"].iter().zip(&files) {
            folder.write(name, list(objects));
        }
        let run = |command: &str| folder.skewgate(&format!("{command} new.json --old old.json --policy policies.json"));
        let report = run("check --context context.json --control-plane 1.33 -o json").exits(1).json();
        assert_eq!(report["checked"], BATCH);
        run("plan").exits(1);
        run("mutate --opted-in-only=false -o json").ok();
    }
    println!("{} cases", batches * BATCH);
}

/// Each case is a folder of its own, whose documents refer to one another.
#[test]
fn carriers_read_any_type_in_any_field_of_a_file() {
    const BATCH: usize = 300;
    let (mut fuzzer, forms) = (Fuzzer::new(), crate::pins::forms::all());
    for _ in 0..Fuzzer::cases(600).div_ceil(BATCH) {
        let folder = Folder::new();
        for index in 0..BATCH {
            let form = fuzzer.pick(&forms);
            for ((side, version), (name, text)) in [("old", form.from), ("new", form.to)]
                .iter()
                .flat_map(|side| form.files.iter().map(move |file| (side, file)))
            {
                let mut documents: Vec<Value> = serde_saphyr::from_multiple(&text.replace("@V@", version)).unwrap();
                for document in &mut documents {
                    // The reader would refuse the whole batch for a bad name or kind.
                    let is_object = document.get("metadata").is_some();
                    let part = document.pointer_mut(if is_object { "/spec" } else { "" });
                    part.filter(|_| fuzzer.one_in(2)).into_iter().for_each(|part| fuzzer.value(part));
                    if let Some(members) = document.as_object_mut().filter(|_| !is_object) {
                        members.retain(|key, _| key != "kind" && key != "metadata");
                    }
                }
                folder.write(&format!("{side}/{index}/{name}"), yaml(&documents));
            }
        }
        let report = folder.skewgate("check new --old old --preset all -o json").exits(1).json();
        assert!(report["compared"].as_u64().unwrap() > BATCH as u64 / 10, "{}", report["compared"]);
    }
}
