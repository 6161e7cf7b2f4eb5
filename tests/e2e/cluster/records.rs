//! Events and reports, from the chart's installation under its own permissions.

use serde_json::{Value, json};

use crate::cases::polardbx::cn;
use crate::cases::policy;
use crate::support::{ControlPlane, Crds, Installation, Server, await_lines, eventually, named, repo, review};

const ENFORCE: &str = "--set auditIntervalSeconds=1,shutdownDelaySeconds=1,policy.presets[0]=all";
const STEP: &str = "set image statefulset/db postgres=postgres:17.2";
const OVERRIDE: &str = "version-skip=16.4..17.2";

fn with_users() -> ControlPlane {
    let cluster = ControlPlane::start();
    cluster.install_crds(Crds::StandIns, &["polardbx", "presets"], None);
    cluster.kubectl("create clusterrolebinding users --clusterrole=cluster-admin --user=alice --user=bob").ok();
    cluster.kubectl(&format!("apply -f {}", repo("examples/postgres").display())).ok();
    cluster
}

/// Each as `reason kind user xCOUNT`, in order.
fn events(cluster: &ControlPlane) -> Vec<String> {
    let listed = cluster.get("events --field-selector=reportingComponent=skewgate")["items"].take();
    let line = |event: &Value| {
        let user = event["metadata"]["annotations"]["skewgate.dev/user"].as_str()?;
        assert!(event["message"].as_str()?.contains(&format!("by \"{user}\"")), "{event}");
        let count = event["series"]["count"].as_u64().unwrap_or(1);
        Some(format!("{} {} {user} x{count}", event["reason"].as_str()?, event["involvedObject"]["kind"].as_str()?))
    };
    sorted(listed.as_array().unwrap().iter().filter_map(line))
}

/// Each as `category rule result user`, in order.
fn results(cluster: &ControlPlane, report: &str) -> Vec<String> {
    let stored = cluster.kubectl(&format!("get {report} skewgate -o json"));
    let line = |it: &Value| {
        let words = [&it["category"], &it["rule"], &it["result"], &it["properties"]["user"]];
        Vec::from_iter(words.into_iter().filter_map(Value::as_str)).join(" ")
    };
    if stored.code == 0 {
        sorted(stored.json()["results"].as_array().into_iter().flatten().map(line))
    } else {
        Vec::new()
    }
}

fn sorted(lines: impl Iterator<Item = String>) -> Vec<String> {
    let mut lines = Vec::from_iter(lines);
    lines.sort();
    lines
}

fn records(server: &Server, kind: &str, outcome: &str) -> u64 {
    server.metric(&format!("skewgate_records_total{{kind=\"{kind}\",outcome=\"{outcome}\"}}"))
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn a_denial_and_an_override_are_found_with_their_users_after_an_upgrade() {
    let cluster = with_users();
    cluster.install_report_crds("openreports.io");
    cluster.store(&[cn(1, "a=2")]);
    let installation = Installation::by_helm(&cluster, ENFORCE);
    let mut old = installation.start::<2>();
    let exception =
        json!({"codes": ["replicas-exceed-total"], "name": "spare", "reason": "a trial", "expires": "2999-01-01"});
    cluster.send("apply", &[policy("trial", json!({"exceptions": [exception]}))]).ok();
    cluster.await_condition("trial", "Ready", "in force");
    installation.doctor("").ok().says(&["in the reports of openreports.io", "has all that it needs"]);

    cluster.kubectl(&format!("{STEP} --as bob --dry-run=server")).exits(1);
    cluster.kubectl(&format!("{STEP} --as alice")).exits(1);
    cluster.kubectl(&format!("annotate statefulset/db skewgate.dev/allow={OVERRIDE} --as bob")).ok();
    cluster.kubectl(&format!("{STEP} --as alice")).ok();
    cluster.send("create --as bob", &[named(cn(1, "a=2"), "spare")]).ok();
    cluster.kubectl("annotate polardbxcluster/spare skewgate.dev/allow=version-skip=1..2 --as alice").ok();
    // They stop at once, so what they have not written by then is lost.
    old.iter().for_each(Server::send_sigterm);
    assert!(old.iter_mut().all(|server| server.wait().success()));
    installation.upgrade(&format!("{ENFORCE},podLabels.next=yes"));
    let new = installation.start::<2>();

    let expected = [
        "Denied StatefulSet alice x1",
        "Excepted PolarDBXCluster bob x1",
        "Overridden StatefulSet alice x1",
        "OverrideSet PolarDBXCluster alice x1",
        "OverrideSet StatefulSet bob x1",
    ];
    assert_eq!(events(&cluster), expected);
    let mut expected = vec![
        "Denied version-skip fail alice",
        "Excepted replicas-exceed-total skip bob",
        "Overridden version-skip skip alice",
        "OverrideSet version-skip skip alice",
        "OverrideSet version-skip skip bob",
        "StandingFault replicas-exceed-total fail",
        "StandingOverride version-skip skip alice",
        "StandingOverride version-skip skip bob",
    ];
    await_lines(&expected, || results(&cluster, "report"));
    await_lines(&["StandingException replicas-exceed-total skip"], || results(&cluster, "clusterreport"));
    assert_eq!(
        cluster.get("report skewgate")["summary"],
        json!({"pass": 0, "fail": 2, "warn": 0, "error": 0, "skip": 6})
    );

    let audit = |flags: &str| cluster.folder.skewgate(&format!("audit --kubeconfig kubeconfig {flags}"));
    cluster.kubectl("delete events --all").ok();
    audit("").says(&[&format!("{OVERRIDE} on StatefulSet db in default\n    set by bob, with kubectl-annotate")]);
    let setters =
        Value::from_iter(audit("-o json").json()["overrides"].as_array().unwrap().iter().map(|it| it["setBy"].clone()));
    assert_eq!(setters, json!(["alice", "bob"]));

    cluster.kubectl("delete polardbxclusters --all").ok();
    expected.retain(|line| !line.starts_with("StandingFault") && *line != "StandingOverride version-skip skip alice");
    await_lines(&expected, || results(&cluster, "report"));
    let writes =
        || cluster.count_requests(|it| it.contains("group=\"openreports.io\"") && it.contains("verb=\"APPLY\""));
    let audited = || new.iter().map(|it| it.metric("skewgate_audit_timestamp_seconds")).max().unwrap();
    eventually("audits that find nothing new write nothing", || {
        let (before, since) = (writes(), audited());
        eventually("it has audited again", || audited() > since + 3);
        before > 0.0 && writes() == before
    });
    for server in &new {
        assert!(!server.log().contains("may not") && server.metric("skewgate_audit_failing") == 0);
        assert_eq!([records(server, "event", "failed"), records(server, "report", "failed")], [0, 0]);
    }
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn repeats_are_folded_and_a_report_stays_in_the_older_api_when_the_newer_comes() {
    let cluster = with_users();
    let installation = Installation::by_helm(&cluster, "--set policy.mode=Warn");
    let [replica] = installation.start();
    installation.doctor("").ok().says(&["only as Events"]);
    cluster.kubectl("annotate statefulset/db skewgate.dev/allow=a=1 --as bob").ok();
    await_lines(&["OverrideSet StatefulSet bob x1"], || events(&cluster));
    cluster.folder.skewgate("audit --kubeconfig kubeconfig").says(&["set by bob"]);
    cluster.kubectl("delete events --all").ok();

    // skewgate looks between the two CRDs.
    cluster.install_report_crd("wgpolicyk8s.io", "Cluster");
    let invalid = policy("bad", json!({"presets": ["x"]}));
    for user in ["alice", "bob", "alice", "alice"] {
        cluster.send(&format!("create --as {user}"), std::slice::from_ref(&invalid)).exits(1);
    }
    let denials = ["Denied policy-invalid fail alice", "Denied policy-invalid fail bob"];
    await_lines(&denials, || results(&cluster, "clusterpolicyreport"));
    cluster.install_report_crd("wgpolicyk8s.io", "Namespaced");
    cluster.kubectl(&format!("{STEP} --as alice")).ok();
    await_lines(&["WouldDeny version-skip warn alice"], || results(&cluster, "policyreport"));
    let expected = ["Denied GatePolicy alice x3", "Denied GatePolicy bob x1", "WouldDeny StatefulSet alice x1"];
    await_lines(&expected, || events(&cluster));

    cluster.install_report_crds("openreports.io");
    cluster.kubectl("create namespace new").ok();
    for namespace in ["new", "default"] {
        cluster.send(&format!("create --as bob -n {namespace}"), &[cn(1, "a=2")]).ok();
    }
    await_lines(&["WouldDeny replicas-exceed-total warn bob"], || results(&cluster, "report -n new"));
    eventually("the older report has grown", || results(&cluster, "policyreport").len() == 2);
    assert_eq!(results(&cluster, "report"), [""; 0]);

    cluster.kubectl("set image statefulset/db postgres=postgres:latest").ok().says(&["[version-unreadable]"]);
    eventually("the warning is logged", || {
        replica.log().lines().any(|it| it.contains("\"warned\"") && it.contains("version-unreadable"))
    });
    // That is doctor's, which is no denial.
    assert_eq!(replica.metric("skewgate_reviews_total{outcome=\"probe\",route=\"validate\"}"), 1);
    assert!(!replica.log().contains("skewgate-doctor"));
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn what_cannot_be_written_holds_up_no_review_and_is_counted_and_named() {
    let cluster = with_users();
    cluster.install_report_crds("openreports.io");
    let installation = Installation::by_helm(&cluster, "--set auditIntervalSeconds=1");
    let [replica] = installation.start();
    let mut silent = cluster.serve(&["--record-decisions=false", "--shutdown-delay=0"]);
    assert_eq!(silent.answer("/validate", review(&cn(1, "a=2"), None))["allowed"], false);
    assert!(silent.terminate().success() && events(&cluster).is_empty());
    let direct = cluster.serve(&[]);

    // They are written once the API server is back.
    cluster.outage(|| {
        for index in 0..1100 {
            let object = named(cn(1, "a=2"), &format!("db-{index}"));
            assert_eq!(direct.answer("/validate", review(&object, None))["allowed"], false);
        }
        eventually("failures are counted", || {
            ["event", "report"].iter().all(|kind| records(&direct, kind, "failed") > 0)
        });
        assert!(records(&direct, "event", "dropped") > 0);
    });
    eventually("the backlog is written", || !events(&cluster).is_empty() && results(&cluster, "report").len() > 20);
    assert!(cluster.get("report skewgate").to_string().len() < 64 << 10);
    drop(direct);

    let mut role = cluster.get("clusterrole skewgate");
    role["rules"]
        .as_array_mut()
        .unwrap()
        .retain(|rule| !["events.k8s.io", "openreports.io"].contains(&rule["apiGroups"][0].as_str().unwrap()));
    cluster.send("replace", &[role]).ok();
    // The chart knows nothing of a policy in the cluster.
    cluster.send("apply", &[policy("more", json!({"presets": ["longhorn"]}))]).ok();
    eventually("the audit says that it lacks a permission", || replica.metric("skewgate_audit_failing") == 1);
    installation.doctor("").ok().says(&[
        "list applications.argoproj.io",
        "create events.events.k8s.io",
        "decisions are not recorded",
    ]);
    let before = records(&replica, "event", "failed");
    cluster.send("create", &[named(cn(1, "a=2"), "late")]).exits(1).says(&["[replicas-exceed-total]"]);
    eventually("the refusal is counted", || records(&replica, "event", "failed") > before);
}
