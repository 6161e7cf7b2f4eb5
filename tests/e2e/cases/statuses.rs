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

#[test]
fn only_what_is_not_healthy_may_go_back() {
    let condition = |kind: &str, status: &str| json!({"conditions": [{"type": kind, "status": status}]});
    let at = |kind: &str, [tag, version]: [&str; 2]| match kind {
        "HelmRelease" => release("longhorn", version, json!({})),
        "HelmChart" => object(K3S, json!({"chart": "longhorn", "version": version})),
        "Application" => object(ARGO, json!({"source": source("longhorn", version)})),
        _ => workload(kind, &format!("postgres:{tag}")),
    };
    let cases = [
        ("StatefulSet", json!({"replicas": 2, "readyReplicas": 1}), GOES_BACK),
        ("StatefulSet", json!({"replicas": 2, "readyReplicas": 2}), REFUSED),
        ("Deployment", condition("Available", "False"), GOES_BACK),
        ("Deployment", condition("Progressing", "False"), GOES_BACK),
        ("Deployment", condition("Progressing", "True"), REFUSED),
        ("DaemonSet", json!({"desiredNumberScheduled": 3, "numberReady": 2}), GOES_BACK),
        ("DaemonSet", json!({"desiredNumberScheduled": 3, "numberReady": 3}), REFUSED),
        ("HelmRelease", condition("Ready", "False"), GOES_BACK),
        ("HelmRelease", condition("Released", "False"), GOES_BACK),
        ("HelmRelease", condition("Ready", "Unknown"), REFUSED),
        ("HelmChart", condition("Failed", "True"), GOES_BACK),
        ("HelmChart", condition("Failed", "False"), REFUSED),
        ("Application", json!({"health": {"status": "Degraded"}}), GOES_BACK),
        ("Application", json!({"operationState": {"phase": "Failed"}}), GOES_BACK),
        ("Application", json!({"health": {"status": "Progressing"}}), REFUSED),
    ];
    assert_verdicts(cases.map(|(kind, status, expected)| {
        case(at(kind, ["17.2", "1.9.0"]), status, at(kind, ["16.4", "1.8.2"]), expected)
    }));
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
