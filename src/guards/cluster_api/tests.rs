use serde_json::{Value, json};

use crate::testing::{check, outline, with};

const V1BETA1: &str = "v1beta1";
const V1BETA2: &str = "v1beta2";

fn cluster() -> Value {
    json!({
        "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "Cluster", "metadata": {"name": "east"},
        "spec": {"controlPlaneRef": {"apiGroup": "controlplane.cluster.x-k8s.io", "kind": "KubeadmControlPlane", "name": "cp"}},
    })
}

fn kcp(version: impl Into<Value>) -> Value {
    json!({
        "apiVersion": "controlplane.cluster.x-k8s.io/v1beta2", "kind": "KubeadmControlPlane",
        "metadata": {"name": "cp"}, "spec": {"version": version.into()},
    })
}

fn md(version: impl Into<Value>) -> Value {
    json!({
        "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "MachineDeployment", "metadata": {"name": "md"},
        "spec": {"clusterName": "east", "template": {"spec": {"version": version.into()}}},
    })
}

fn mp(version: &str) -> Value {
    with(md(version), json!({"kind": "MachinePool"}))
}

fn kubeadm(worker: Value) -> Value {
    with(
        worker,
        json!({"spec": {"template": {"spec": {"bootstrap": {"configRef": {"kind": "KubeadmConfigTemplate"}}}}}}),
    )
}

fn running(object: Value, versions: &[&str]) -> Value {
    let versions: Vec<_> = versions.iter().map(|version| json!({"version": version})).collect();
    with(object, json!({"status": {"versions": versions}}))
}

fn annotated(object: Value, allow: &str) -> Value {
    with(object, json!({"metadata": {"annotations": {"skewgate.dev/allow": allow}}}))
}

fn in_version(mut object: Value, api_version: &str) -> Value {
    object["apiVersion"] = object["apiVersion"].as_str().unwrap().replace(V1BETA2, api_version).into();
    if let Some(reference) = object.pointer_mut("/spec/controlPlaneRef").filter(|_| api_version == V1BETA1) {
        let group = reference.as_object_mut().unwrap().remove("apiGroup").unwrap();
        reference["apiVersion"] = format!("{}/v1beta1", group.as_str().unwrap()).into();
    }
    object
}

/// The verdict on one write in a cluster that holds `others` too. Both API versions must agree.
fn verdict(old: Option<Value>, new: Value, others: &[Value]) -> String {
    let [first, second] = [V1BETA1, V1BETA2].map(|api_version| {
        let convert = |objects: &[Value]| {
            objects.iter().map(|object| in_version(object.clone(), api_version)).collect::<Vec<_>>()
        };
        let has_cluster = others.iter().any(|other| other["kind"] == "Cluster");
        let context: Vec<_> = others.iter().cloned().chain((!has_cluster).then(cluster)).collect();
        outline(&check(&convert(std::slice::from_ref(&new)), &convert(old.as_slice()), &convert(&context)))
    });
    assert_eq!(first, second);
    second
}

#[test]
fn judges_the_control_plane() {
    let status = |spec: &str, version: &str| with(kcp(spec), json!({"status": {"version": version}}));
    for (vector, old, new, workers, expected) in [
        (19, kcp("v1.20.1"), "v1.21.18", vec![], ""),
        (20, kcp("v1.18.8"), "v1.20.0-alpha.0.734_ba502ee555924a", vec![], "deny version-skip"),
        (21, status("v1.33.0", "v1.32.4"), "v1.34.0", vec![], "deny upgrade-unfinished"),
        (21, running(kcp("v1.33.0"), &["v1.32.4", "v1.33.0"]), "v1.34.0", vec![], "deny upgrade-unfinished"),
        (22, status("v1.33.0", "v1.33.0"), "v1.32.4", vec![], "deny version-downgrade"),
        (23, status("v1.33.0", "v1.32.4"), "v1.32.4", vec![], "warn version-rollback"),
        (24, kcp("v1.33.0"), "v1.34.0", vec![md("v1.30.0")], "deny worker-too-old"),
        (25, kcp("v1.27.3"), "v1.28.0", vec![kubeadm(md("v1.25.9"))], "warn worker-cannot-scale"),
        (25, kcp("v1.27.3"), "v1.28.0", vec![md("v1.25.9")], ""),
        (26, kcp("v1.26.6"), "v1.27.3", vec![md("v1.24.15")], "deny worker-too-old"),
    ] {
        assert_eq!(verdict(Some(old), kcp(new), &workers), expected, "vector {vector}");
    }
}

#[test]
fn judges_workers() {
    let rolling = || running(kcp("v1.34.0"), &["v1.33.0"]);
    let scaled = with(md("v1.29.0"), json!({"spec": {"replicas": 9}}));
    let orphan = with(md("v1.20.0"), json!({"spec": {"clusterName": "west"}}));
    for (vector, control_plane, old, new, expected) in [
        (27, kcp("v1.33.0"), Some(md("v1.33.0")), md("v1.34.0"), "deny worker-too-new"),
        (27, kcp("v1.33.0"), Some(mp("v1.33.0")), mp("v1.34.0"), "deny worker-too-new"),
        (28, rolling(), Some(md("v1.33.0")), md("v1.34.0"), "warn worker-ahead-of-rollout"),
        (28, rolling(), Some(mp("v1.33.0")), mp("v1.34.0"), "deny worker-ahead-of-rollout"),
        (29, kcp("v1.33.0"), Some(md("v1.30.0")), md("v1.33.0"), ""),
        (29, kcp("v1.33.0"), Some(md("v1.33.0")), md("v1.33.2"), ""),
        (30, kcp("v1.33.0"), None, md("v1.29.0"), "deny worker-too-old"),
        (31, kcp("v1.33.0"), None, kubeadm(md("v1.32.0")), "warn worker-cannot-scale"),
        (32, kcp("v1.34.0"), Some(md("v1.29.0")), md("v1.30.0"), "warn worker-too-old"),
        (32, kcp("v1.34.0"), Some(md("v1.29.0")), scaled, ""),
        (33, kcp("v1.33.0"), None, md(Value::Null), "note not-checked"),
        (33, kcp("v1.33.0"), None, orphan, "note not-checked"),
    ] {
        assert_eq!(verdict(old, new, &[control_plane]), expected, "vector {vector}");
    }
}

#[test]
fn lets_legitimate_changes_through() {
    let leaving = with(md("v1.30.0"), json!({"metadata": {"deletionTimestamp": "2026-01-01T00:00:00Z"}}));
    let foreign = with(md("v1.20.0"), json!({"spec": {"clusterName": "west"}}));
    let elsewhere = with(md("v1.20.0"), json!({"metadata": {"namespace": "other"}}));
    let other_group = with(md("v1.20.0"), json!({"apiVersion": "cluster.k8s.io/v1alpha1"}));
    let paused = with(cluster(), json!({"spec": {"paused": true}}));
    for (case, old, new, others, expected) in [
        ("a vendor suffix", Some(kcp("v1.33.4")), kcp("1.33.4-eks-cb19647"), vec![], ""),
        ("an earlier patch", Some(kcp("v1.33.4")), kcp("v1.33.3"), vec![], "warn version-patch-downgrade"),
        ("no patch", Some(kcp("v1.34.6")), kcp("v1.34"), vec![], "warn version-incomplete"),
        ("a patch mid-rollout", Some(running(kcp("v1.33.0"), &["v1.32.4"])), kcp("v1.33.1"), vec![], ""),
        (
            "a patch after a forced skip",
            Some(running(kcp("v1.34.0"), &["v1.32.4"])),
            kcp("v1.34.1"),
            vec![],
            "warn version-skip",
        ),
        ("repair of a stored downgrade", Some(running(kcp("v1.31.0"), &["v1.33.0"])), kcp("v1.33.0"), vec![], ""),
        (
            "a patch with stale workers",
            Some(kcp("v1.34.0")),
            kcp("v1.34.1"),
            vec![md("v1.30.0")],
            "warn worker-too-old",
        ),
        (
            "workers that are not ours",
            Some(kcp("v1.33.0")),
            kcp("v1.34.0"),
            vec![leaving, foreign, elsewhere, other_group],
            "",
        ),
        (
            "the way back",
            Some(running(kcp("v1.34.0"), &["v1.33.0"])),
            kcp("v1.33.0"),
            vec![md("v1.34.0")],
            "warn version-rollback, warn worker-too-new",
        ),
        (
            "a worker's way back",
            Some(running(md("v1.33.0"), &["v1.29.0"])),
            md("v1.29.0"),
            vec![kcp("v1.33.0")],
            "warn worker-too-old",
        ),
        ("a worker downgrade within skew", Some(md("v1.33.0")), md("v1.31.0"), vec![kcp("v1.33.0")], ""),
        ("clusterctl move", None, md("v1.29.0"), vec![paused, kcp("v1.33.0")], "warn worker-too-old"),
        ("a worker before its control plane", None, md("v1.29.0"), vec![], "note not-checked"),
    ] {
        assert_eq!(verdict(old, new, &others), expected, "{case}");
    }
}

#[test]
fn passes_nothing_in_silence() {
    for (old, new, others, expected) in [
        (kcp("v1.33.0"), kcp("${KUBERNETES_VERSION}"), vec![], "warn version-unreadable"),
        (kcp("latest"), kcp("v1.33.0"), vec![], "warn version-unreadable"),
        (kcp("v1.29.0"), kcp(1.30), vec![], "deny version-unquoted"),
        (kcp("v1.29.0"), kcp(json!(["v1.30.0"])), vec![], "deny field-type"),
        (kcp("v1.33.0"), kcp("v2.0.0"), vec![], "deny version-skip"),
        (kcp("v1.33.0"), kcp("v1.34.0"), vec![md("latest")], "note not-checked"),
        (kcp("v1.33.0"), kcp("v1.34.0"), vec![running(md("v1.33.0"), &["v1.30.0"])], "deny worker-too-old"),
        (md("v1.32.0"), md("v1.33.0"), vec![kcp("latest")], "note not-checked"),
    ] {
        assert_eq!(verdict(Some(old), new.clone(), &others), expected, "{new}");
    }
}

#[test]
fn a_denial_names_the_route_and_the_override() {
    assert_eq!(
        check(&[kcp("v1.34.0")], &[kcp("v1.31.4")], &[])[0].to_string(),
        "[version-skip] spec.version: v1.31.4 -> v1.34.0 skips required releases; upgrade via 1.32, then 1.33 \
         (to override, annotate with skewgate.dev/allow: version-skip=v1.31.4..v1.34.0)",
    );
}

#[test]
fn an_override_excuses_one_change_only() {
    for (allow, expected) in [
        ("version-skip=v1.32.4..v1.34.0", "warn version-skip"),
        ("version-skip=1.32.4..1.34.0", "warn version-skip"),
        ("version-skip=v1.30.0..v1.34.0", "deny version-skip"),
        ("version-downgrade=v1.32.4..v1.34.0", "deny version-skip"),
        ("version-skip", "deny version-skip"),
    ] {
        assert_eq!(verdict(Some(kcp("v1.32.4")), annotated(kcp("v1.34.0"), allow), &[]), expected, "{allow}");
    }
}

#[test]
fn what_a_topology_owns_honours_the_override_of_its_cluster() {
    let owned = with(kcp("v1.34.0"), json!({"metadata": {"labels": {"topology.cluster.x-k8s.io/owned": ""}}}));
    for (new, allow, expected) in [
        (&owned, "version-skip=v1.32.4..v1.34.0", "warn version-skip"),
        (&owned, "version-skip=v1.31.0..v1.35.0", "warn version-skip"),
        (&owned, "version-skip=v1.30.0..v1.32.4", "deny version-skip"),
        (&kcp("v1.34.0"), "version-skip=v1.32.4..v1.34.0", "deny version-skip"),
    ] {
        assert_eq!(verdict(Some(kcp("v1.32.4")), new.clone(), &[annotated(cluster(), allow)]), expected, "{allow}");
    }
}

#[test]
fn offline_the_whole_change_is_judged_together() {
    let change = |old: [Value; 2], new: [Value; 2]| check(&new, &old, &[cluster()]);

    let both = change([md("v1.33.0"), kcp("v1.33.0")], [md("v1.34.0"), kcp("v1.34.0")]);
    assert_eq!(outline(&both), "warn worker-ahead-of-rollout, warn apply-order");
    assert!(
        both[1]
            .message
            .starts_with("apply KubeadmControlPlane cp first and let it roll out, then MachineDeployment md")
    );

    let workers_first = change([kcp("v1.33.0"), md("v1.30.0")], [kcp("v1.34.0"), md("v1.33.0")]);
    assert_eq!(outline(&workers_first), "warn apply-order");
    assert!(workers_first[0].message.starts_with("apply MachineDeployment md first"));

    let any_order = change([kcp("v1.33.0"), md("v1.32.0")], [kcp("v1.34.0"), md("v1.33.0")]);
    assert_eq!(outline(&any_order), "");

    let pool = change([kcp("v1.33.0"), mp("v1.33.0")], [kcp("v1.34.0"), mp("v1.34.0")]);
    assert_eq!(outline(&pool), "deny worker-ahead-of-rollout");

    let no_order = change([kcp("v1.33.0"), md("v1.30.0")], [kcp("v1.34.0"), md("v1.34.0")]);
    assert_eq!(outline(&no_order), "deny worker-too-old, warn worker-ahead-of-rollout, deny worker-too-new");
}
