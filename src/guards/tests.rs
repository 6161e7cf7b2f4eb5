//! What is otherwise seen only through a cluster: pod deletes, and where a stored object stands.

use serde_json::{Value, json};

use crate::facts::{API_SERVERS, Answer, Facts, Query, Related, Stop};
use crate::judge::Engine;
use crate::object::{Action, Change, Deletion, Origin, Sender};
use crate::policy::{Policy, Settings};
use crate::testing::{object, outline, with};

fn engine(spec: Value) -> Engine {
    let policy =
        json!({"apiVersion": "skewgate.dev/v1alpha1", "kind": "GatePolicy", "metadata": {"name": "a"}, "spec": spec});
    Engine::new(Settings::merge([&Policy::read(&object(&policy)).unwrap()], &[]).unwrap())
}

fn among(related: &[Value]) -> impl Fn(&Query) -> Answer {
    |query| {
        let of_kind = related.iter().map(object).filter(|object| object.is_a(&query.resource.kind));
        Answer::Found(of_kind.map(Related::stored).collect())
    }
}

fn pod(patch: Value) -> Value {
    let ready = json!([{"type": "Initialized", "status": "True"}, {"type": "Ready", "status": "True"}]);
    let metadata = json!({"name": "db", "uid": "1", "labels": {"app": "arangodb", "role": "dbserver"}, "finalizers": ["a.database.arangodb.com/b", "other"]});
    let status = json!({"phase": "Running", "conditions": ready, "containerStatuses": [{"name": "server", "state": {"running": {}}}]});
    with(
        json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": {"nodeName": "n"}, "status": status}),
        patch,
    )
}

fn verdict(
    engine: &Engine,
    user: &str,
    action: Action<'_>,
    new: &Value,
    old: Option<&Value>,
) -> Vec<crate::finding::Finding> {
    let (new, old) = (object(new), old.map(object));
    let change = Change::new(&new, old.as_ref(), Origin::Review(Sender { user, ..Sender::default() }, action));
    Facts::gather(|facts| engine.validate(&change, facts), among(&[pod(json!({}))])).findings
}

fn deletion(grace: i64, uid: Option<&str>) -> Deletion<'_> {
    Deletion { grace_seconds: Some(grace), uid }
}

#[test]
#[rustfmt::skip]
fn only_a_live_members_hasty_delete_is_refused() {
    const DENY: &str = "deny forced-shutdown";
    const WARN: &str = "warn forced-shutdown";
    let engine = engine(json!({}));
    let unready = json!([{"type": "Initialized", "status": "True"}, {"type": "Ready", "status": "False"}]);
    for (patch, grace, uid, expected) in [
        (json!({}), 0, None, DENY),
        (json!({}), 1, Some("1"), DENY),
        (json!({}), 2, None, ""),
        (json!({}), 0, Some("2"), ""),
        (json!({"spec": {"terminationGracePeriodSeconds": 1}}), 1, None, ""),
        (json!({"spec": {"nodeName": ""}}), 0, None, ""),
        (json!({"status": {"phase": "Succeeded"}}), 0, None, ""),
        (json!({"status": {"phase": "Failed"}}), 0, None, ""),
        (json!({"status": {"containerStatuses": [{"name": "server", "state": {"waiting": {}}}]}}), 0, None, ""),
        (json!({"status": {"conditions": unready}}), 0, None, WARN),
        (json!({"metadata": {"deletionGracePeriodSeconds": 0}}), 0, None, ""),
        (json!({"metadata": {"deletionTimestamp": "2001-01-01T00:00:00Z"}}), 0, None, WARN),
        (json!({"metadata": {"deletionTimestamp": "9001-01-01T00:00:00Z"}}), 0, None, DENY),
        (json!({"metadata": {"labels": {"role": "coordinator"}}}), 0, None, WARN),
        (json!({"metadata": {"labels": {"role": "id"}}}), 0, None, ""),
        (json!({"metadata": {"labels": {"app": "other"}}}), 0, None, ""),
    ] {
        let findings = verdict(&engine, "someone", Action::Delete(deletion(grace, uid)), &pod(patch.clone()), None);
        assert_eq!(outline(&findings), expected, "{patch} {grace}");
    }
    for (role, noun) in [("single", "single server"), ("gateways", "gateway"), ("agent", "agent")] {
        let member = pod(json!({"metadata": {"labels": {"role": role}}}));
        let finding = verdict(&engine, "someone", Action::Delete(deletion(0, None)), &member, None).remove(0);
        assert!(finding.text().contains(&format!("the {noun} db ")) && finding.guard.as_deref() == Some("shutdown"), "{finding}");
    }
}

#[test]
fn only_the_operators_finalizers_are_held_and_only_from_untrusted_users() {
    let narrowed = json!({"parameters": {"shutdown": {"trustedUsers": ["operator", "ci-*"]}}});
    let (own, bare, other) = ("a.database.arangodb.com/b", "database.arangodb.com/b", "other");
    for (policy, user, role, before, after, expected) in [
        (&json!({}), "someone", "dbserver", own, other, "deny finalizer-removed"),
        (&json!({}), "someone", "dbserver", bare, other, "deny finalizer-removed"),
        (&json!({}), "someone", "gateways", own, other, "warn finalizer-removed"),
        (&json!({}), "someone", "dbserver", own, own, ""),
        (&json!({}), "someone", "dbserver", other, own, ""),
        (&json!({}), "system:serviceaccount:a:b", "dbserver", own, other, ""),
        (&narrowed, "system:serviceaccount:a:b", "dbserver", own, other, "deny finalizer-removed"),
        (&narrowed, "system:node:n", "dbserver", own, other, ""),
        (&narrowed, "operator", "dbserver", own, other, ""),
        (&narrowed, "ci-7", "dbserver", own, other, ""),
    ] {
        let [old, new] =
            [before, after].map(|name| pod(json!({"metadata": {"labels": {"role": role}, "finalizers": [name]}})));
        for action in [Action::Write, Action::WriteStatus] {
            assert_eq!(
                outline(&verdict(&engine(policy.clone()), user, action, &new, Some(&old))),
                expected,
                "{user} {before} {after}"
            );
        }
    }
}

#[test]
#[rustfmt::skip]
fn a_stored_object_stands_at_the_oldest_version_that_runs() {
    let engine = engine(json!({}));
    let of = |api_version: &str, kind: &str, spec: Value, status: Value| json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "a"}, "spec": spec, "status": status});
    let capi = json!({"topology": {"version": "v1.34.0"}, "controlPlaneRef": {"kind": "KubeadmControlPlane", "name": "a"}});
    let related = [
        of("controlplane.cluster.x-k8s.io/v1beta2", "KubeadmControlPlane", json!({"version": "v1.34.0"}), json!({"version": "v1.33.0"})),
        of("cluster.x-k8s.io/v1beta2", "MachineDeployment", json!({"template": {"spec": {"version": "v1.31.0"}}}), json!({})),
        with(of("apps/v1", "StatefulSet", json!({}), json!({})), json!({"metadata": {"annotations": {"crdb.io/version": "v24.1.5"}}})),
    ];
    for (name, stored, expected) in [
        ("cluster-api", of("cluster.x-k8s.io/v1beta2", "Cluster", capi, json!({})), "v1.33.0 1.31"),
        ("cluster-api", related[0].clone(), ""),
        ("kubermatic", of("kubermatic.k8c.io/v1", "Cluster", json!({"version": "1.34.0"}), json!({"versions": {"controlPlane": "1.33.0", "oldestNodeVersion": "1.32.0"}})), "1.33.0 1.32"),
        ("cockroachdb", of("crdb.cockroachlabs.com/v1alpha1", "CrdbCluster", json!({"image": {"name": "c:v24.3.0"}}), json!({})), "v24.1.5"),
        ("arangodb", of("database.arangodb.com/v1", "ArangoDeployment", json!({"image": "a:3.12.0"}), json!({"current-image": {"arangodb-version": "3.11.4"}})), "3.11.4"),
        ("polardbx", of("polardbx.aliyun.com/v1", "PolarDBXCluster", json!({}), json!({})), ""),
    ] {
        let (guard, stored) = (engine.guards().find(|guard| guard.name() == name).unwrap(), object(&stored));
        let attempt = |facts: &Facts| guard.position(&stored, facts).map_err(|stop| if let Stop::Needs(query) = stop { query } else { panic!("{stop:?}") });
        let position = Facts::gather(attempt, among(&related));
        let shown = position.map(|it| format!("{} {}", it.version, it.workers.map(|series| series.to_string()).unwrap_or_default()));
        assert_eq!(shown.unwrap_or_default().trim(), expected, "{name}");
    }
}

#[test]
fn a_user_clusters_workers_count_except_machines_with_an_owner() {
    let engine = engine(json!({"parameters": {"kubermatic": {"listUserCluster": true}}}));
    let kubermatic = engine.guards().find(|guard| guard.name() == "kubermatic").unwrap();
    assert_eq!(kubermatic.reads()[0].name.as_deref(), Some("internal-admin-kubeconfig"));

    let cluster = |version| {
        object(
            &json!({"apiVersion": "kubermatic.k8c.io/v1", "kind": "Cluster", "spec": {"version": version}, "status": {"namespaceName": "a"}}),
        )
    };
    let (old, new) = (cluster("1.33.0"), cluster("1.34.0"));
    let change = Change::in_file(&new, Some(&old));
    let kubelet = json!({"versions": {"kubelet": "1.31.0"}});
    for (kind, owners, expected) in [
        ("Machine", json!([]), "deny worker-too-old"),
        ("Machine", json!([{}]), ""),
        ("MachineDeployment", json!([]), "deny worker-too-old"),
        ("MachineDeployment", json!([{}]), "deny worker-too-old"),
    ] {
        let spec = with(kubelet.clone(), json!({"template": {"spec": kubelet}}));
        let worker = [
            json!({"apiVersion": "cluster.k8s.io/v1alpha1", "kind": kind, "metadata": {"ownerReferences": owners}, "spec": spec}),
        ];
        assert_eq!(
            outline(&Facts::gather(|facts| engine.validate(&change, facts), among(&worker)).findings),
            expected,
            "{kind}"
        );
    }
}

#[test]
fn what_a_cluster_heals_itself_with_never_fails_closed() {
    for (group, kind, fails_closed) in [
        ("apps", "DaemonSet", false),
        ("coordination.k8s.io", "Lease", false),
        ("a.io", "Machine", false),
        ("helm.toolkit.fluxcd.io", "HelmRelease", false),
        ("upgrade.cattle.io", "Plan", false),
        ("notfluxcd.io", "Queue", true),
    ] {
        let rule = json!({"name": "own", "resource": {"group": group, "kind": kind, "plural": "things"}, "version": "spec.version"});
        assert_eq!(
            engine(json!({"rules": [rule]}))
                .bindings_of(kind)
                .iter()
                .any(|it| it.origin.is_some() && it.fails_closed()),
            fails_closed,
            "{kind}"
        );
    }
    let engine = engine(json!({}));
    let sent = engine.bindings().filter(|binding| binding.watch.failure_policy != super::FailurePolicy::OfflineOnly);
    let mut pods = sent.filter(|binding| binding.watch.resource.plural == "pods").peekable();
    assert!(pods.peek().is_some() && pods.all(|binding| binding.watch.exempt_users == ["system:"]));

    // A kubelet's own write is never judged, and a Node stands where the API server does.
    let node =
        |version| json!({"apiVersion": "v1", "kind": "Node", "status": {"nodeInfo": {"kubeletVersion": version}}});
    assert!(verdict(&engine, "kubelet", Action::Write, &node("latest"), Some(&node("v1.19"))).is_empty());
    let mut facts = Facts::default();
    let server = Related::stored(object(&json!({"gitVersion": "v1.34.0"})));
    facts.insert(Query::all(API_SERVERS), Answer::Found(vec![server]));
    let nodes = engine.guards().find(|guard| guard.name() == "kubernetes").unwrap();
    let position = nodes.position(&object(&node("v1.32.0")), &facts).unwrap().unwrap();
    assert_eq!(format!("{} {}", position.version, position.workers.unwrap()), "v1.34.0 1.32");
}

#[test]
fn a_field_that_is_left_alone_raises_nothing_and_a_sound_tag_needs_no_lookup() {
    let control_plane = |etcd: Value, dns: &str| {
        let tags = json!({"etcd": {"local": {"imageTag": etcd}}, "dns": {"imageTag": dns}});
        let spec = json!({"version": "latest", "kubeadmConfigSpec": {"clusterConfiguration": tags}});
        object(
            &json!({"apiVersion": "controlplane.cluster.x-k8s.io/v1beta2", "kind": "KubeadmControlPlane", "metadata": {"name": "a"}, "spec": spec}),
        )
    };
    let (engine, old, new) =
        (engine(json!({})), control_plane(json!(3.5), "v1.11.0"), control_plane(json!(3.5), "v1.12.0"));
    let judged =
        |new| outline(&engine.validate(&Change::in_file(new, Some(&old)), &Facts::default()).unwrap().findings);
    assert_eq!(judged(&new), "");

    // An audit writes the object over itself.
    let audit = Change::standing(&old);
    assert_eq!(
        outline(&Facts::gather(|facts| engine.validate(&audit, facts), among(&[])).findings),
        "deny version-unquoted"
    );
}
