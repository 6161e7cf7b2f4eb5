//! What a stored workload's or release's status says about the version that runs.

use serde_json::{Value, json};

use super::carriers::{ARGO, K3S, object, release, workload};
use super::{Case, assert_verdicts};
use crate::support::with;

const GOES_BACK: &str = "warn version-rollback";
const REFUSED: &str = "deny version-downgrade";

fn case(old: Value, status: Value, new: Value, expected: &str) -> Case {
    let name = format!("{} with {status}", old["kind"]);
    Case::new(name, with(old, json!({"status": status})), new, expected).under(json!({"presets": ["all"]}))
}

fn source(chart: &str, version: &str) -> Value {
    json!({"repoURL": "https://charts.example.com", "chart": chart, "targetRevision": version})
}

fn condition(kind: &str, status: &str, reason: &str) -> Value {
    json!({"conditions": [{"type": kind, "status": status, "reason": reason}]})
}

/// With PostgreSQL's tag or Longhorn's chart, whichever the kind carries.
fn at(kind: &str, [tag, version]: [&str; 2]) -> Value {
    match kind {
        "HelmRelease" => release("longhorn", version, json!({})),
        "HelmChart" => object(K3S, json!({"chart": "longhorn", "version": version})),
        "Application" => object(ARGO, json!({"source": source("longhorn", version)})),
        _ => workload(kind, &format!("postgres:{tag}")),
    }
}

#[test]
fn only_what_may_never_have_started_goes_back_and_by_one_series() {
    let set = |ready: u32, updated: u32, current: &str| {
        let revisions = json!({"currentRevision": current, "updateRevision": "new"});
        with(json!({"replicas": 3, "readyReplicas": ready, "updatedReplicas": updated}), revisions)
    };
    let daemons = |ready: u32, updated: u32| json!({"desiredNumberScheduled": 3, "numberReady": ready, "updatedNumberScheduled": updated});
    let rolled_out = with(
        json!({"replicas": 3, "updatedReplicas": 3, "readyReplicas": 2}),
        condition("Available", "False", "MinimumReplicasUnavailable"),
    );
    let failed_to_sync = |tried: Value, wanted: Value| json!({"operationState": {"phase": "Failed", "syncResult": tried}, "sync": wanted});
    let statuses = [
        ("StatefulSet", set(2, 1, "old"), GOES_BACK),
        ("StatefulSet", set(3, 0, "old"), GOES_BACK),
        ("StatefulSet", set(0, 3, "new"), GOES_BACK),
        ("StatefulSet", set(2, 3, "new"), REFUSED),
        ("StatefulSet", set(3, 1, "old"), REFUSED),
        ("StatefulSet", json!({"replicas": 3, "readyReplicas": 2}), REFUSED),
        ("Deployment", condition("Available", "False", "MinimumReplicasUnavailable"), GOES_BACK),
        ("Deployment", condition("Progressing", "False", "ProgressDeadlineExceeded"), GOES_BACK),
        ("Deployment", condition("Progressing", "True", "NewReplicaSetAvailable"), REFUSED),
        ("Deployment", rolled_out, REFUSED),
        ("DaemonSet", daemons(2, 1), GOES_BACK),
        ("DaemonSet", daemons(2, 3), REFUSED),
        ("HelmRelease", condition("Ready", "False", "UpgradeFailed"), GOES_BACK),
        ("HelmRelease", condition("Released", "False", "UpgradeFailed"), GOES_BACK),
        ("HelmRelease", condition("Ready", "Unknown", "Progressing"), GOES_BACK),
        ("HelmRelease", condition("Ready", "False", "DependencyNotReady"), REFUSED),
        ("HelmRelease", condition("Ready", "False", "SourceNotReady"), REFUSED),
        ("HelmChart", condition("Failed", "True", "Job failed"), GOES_BACK),
        ("HelmChart", condition("Failed", "False", ""), REFUSED),
        ("Application", json!({"health": {"status": "Degraded"}}), GOES_BACK),
        ("Application", json!({"health": {"status": "Progressing"}}), GOES_BACK),
        ("Application", json!({"operationState": {"phase": "Failed"}}), GOES_BACK),
        ("Application", failed_to_sync(json!({"revision": "1.9.0"}), json!({"revision": "1.9.0"})), GOES_BACK),
        ("Application", failed_to_sync(json!({"revision": "1.10.0"}), json!({"revision": "1.9.0"})), REFUSED),
        ("Application", failed_to_sync(json!({"revisions": ["1.10.0"]}), json!({"revisions": ["1.9.0"]})), REFUSED),
        ("Application", json!({"health": {"status": "Missing"}}), REFUSED),
    ];
    assert_verdicts(statuses.into_iter().flat_map(|(kind, status, one_back)| {
        [(["16.4", "1.8.2"], one_back), (["15.4", "1.7.3"], REFUSED)]
            .map(|(to, expected)| case(at(kind, ["17.2", "1.9.0"]), status.clone(), at(kind, to), expected))
    }));
}

#[test]
fn what_is_not_healthy_goes_back_to_the_version_before_it_and_no_lower() {
    let day = |number: u32| format!("2026-01-{number:02}T00:00:00Z");
    let synced = |unhealthy_since: u32| {
        let history = [("1.6.2", 1), ("1.9.0", 2)].map(|(to, on)| json!({"revision": to, "deployedAt": day(on)}));
        json!({"health": {"status": "Degraded", "lastTransitionTime": day(unhealthy_since)}, "history": history})
    };
    let released = |entries: &[(&str, &str, u32)]| {
        let entry = |(version, status, on): &(_, _, _)| json!({"chartVersion": version, "status": status, "lastDeployed": day(*on)});
        with(condition("Ready", "False", "TestFailed"), json!({"history": Vec::from_iter(entries.iter().map(entry))}))
    };
    let lately = released(&[("1.9.0", "deployed", 2), ("1.8.2", "superseded", 1)]);
    let long_ago = released(&[("1.9.0", "deployed", 30), ("1.9.0", "superseded", 2), ("1.8.2", "superseded", 1)]);
    let mut waiting = with(lately.clone(), condition("Ready", "Unknown", "Progressing"));
    waiting["conditions"][0]["lastTransitionTime"] = day(30).into();
    let patched = released(&[("1.9.0", "failed", 30), ("1.9.0", "deployed", 1)]);
    let undated = with(synced(2), json!({"health": {"lastTransitionTime": null}, "reconciledAt": day(30)}));
    let failed = json!({"health": {"status": "Healthy"}, "operationState": {"phase": "Failed", "startedAt": day(30)}});
    let cases = [
        ("HelmRelease", waiting, "1.8.2", REFUSED),
        ("HelmRelease", patched, "1.8.2", REFUSED),
        ("Application", undated, "1.6.2", REFUSED),
        ("Application", with(synced(2), failed), "1.6.2", REFUSED),
        ("Application", synced(2), "1.6.2", GOES_BACK),
        ("Application", synced(2), "1.7.3", GOES_BACK),
        ("Application", synced(2), "1.5.0", REFUSED),
        ("Application", synced(30), "1.6.2", REFUSED),
        ("HelmRelease", lately.clone(), "1.8.2", GOES_BACK),
        ("HelmRelease", lately, "1.7.3", REFUSED),
        ("HelmRelease", long_ago, "1.8.2", REFUSED),
    ];
    assert_verdicts(
        cases.map(|(kind, status, to, expected)| case(at(kind, ["", "1.9.0"]), status, at(kind, ["", to]), expected)),
    );
}

#[test]
fn a_spec_that_no_pod_has_is_no_start_for_the_next_step() {
    let status = json!({"replicas": 3, "readyReplicas": 3, "currentRevision": "old", "updateRevision": "new"});
    let [old, new] = ["mongo:6.0", "mongo:7.0"].map(|image| workload("StatefulSet", image));
    assert_verdicts([case(old, status, new, "note upgrade-advice, warn upgrade-unfinished")]);
}

#[test]
fn an_applications_step_is_judged_from_its_last_sync() {
    let alone = |version| object(ARGO, json!({"source": source("longhorn", version)}));
    let sources = |version| json!([source("other", "1.0.0"), source("longhorn", version)]);
    let second = |version| object(ARGO, json!({"sources": sources(version)}));
    let history = |last: Value| json!({"history": [{"revision": "1.5.0"}, last]});
    let (unfinished, both) = ("deny upgrade-unfinished", json!(["1.0.0", "1.7.3"]));
    assert_verdicts([
        case(alone("1.8.2"), history(json!({"revision": "1.7.3"})), alone("1.9.0"), unfinished),
        case(alone("1.8.2"), history(json!({"revision": "1.8.2"})), alone("1.9.0"), ""),
        case(
            alone("1.8.2"),
            history(json!({"revision": "1.0.0", "source": source("other", "1.0.0")})),
            alone("1.9.0"),
            "",
        ),
        case(
            second("1.8.2"),
            history(json!({"revisions": both, "sources": sources("1.7.3")})),
            second("1.9.0"),
            unfinished,
        ),
        // One revision does not say which of several sources it is of.
        case(second("1.8.2"), history(json!({"revision": "1.0.0"})), second("1.9.0"), ""),
    ]);
}
