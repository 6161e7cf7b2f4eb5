//! The chart and the plain manifests, from install to uninstall.

use serde_json::{Value, json};

use crate::cases::polardbx::cn;
use crate::cases::{kubermatic, policy};
use crate::policies::{own_crd_policy, queue};
use crate::support::{
    Authority, ControlPlane, Crds, Folder, Installation, connect, eventually, exchange, objects_in, repo, run, with,
};

const STOP: &str = "delete validatingwebhookconfiguration,mutatingwebhookconfiguration skewgate";
const LEFTOVERS: &str =
    "get validatingwebhookconfigurations,mutatingwebhookconfigurations,clusterroles,clusterrolebindings -o name";

fn may(cluster: &ControlPlane, what: &str) -> bool {
    cluster.kubectl(&format!("auth can-i {what} --as=system:serviceaccount:skewgate:skewgate")).code == 0
}

#[track_caller]
fn assert_guards(cluster: &ControlPlane) {
    cluster.send("create --dry-run=server", &[cn(1, "a=2")]).exits(1).says(&["[replicas-exceed-total]"]);
    cluster.send("create --dry-run=server", &[cn(2, "a=2")]).ok();
}

fn failure_policies(installation: &Installation<'_>, resource: &str) -> Vec<Value> {
    let entries = installation.entries().into_iter();
    let named = entries.filter(|entry| resource.is_empty() || entry["rules"][0]["resources"][0] == resource);
    named.map(|entry| entry["failurePolicy"].clone()).collect()
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn the_chart_guards_keeps_its_ca_through_upgrades_and_uninstalls_with_the_server_dead() {
    let cluster = ControlPlane::with_controllers();
    let installation = Installation::by_helm(&cluster, "");
    cluster.kubectl(&format!("create -f {}", repo("tests/fixtures/crds/polardbx.yaml").display())).ok();
    cluster.await_crds();
    // Until a replica is ready, nothing waits for one.
    cluster.send("create --dry-run=server", &[cn(1, "a=2")]).ok();

    let replicas = installation.start::<2>();
    assert_guards(&cluster);
    assert_eq!(replicas.iter().map(|it| it.log().matches("issued a certificate").count()).sum::<usize>(), 1);
    assert_eq!(installation.ca_bundle(), installation.secret("skewgate-tls")["ca.crt"]);
    installation.doctor("").ok();

    let before = (installation.secret("skewgate-tls"), installation.entries());
    installation.upgrade("--set replicas=3");
    installation.upgrade("--server-side=false");
    cluster.helm("rollback skewgate -n skewgate").ok();
    assert!(before == (installation.secret("skewgate-tls"), installation.entries()));
    for replica in &replicas {
        assert!(!replica.log().contains("PRIVATE KEY") && !replica.log().contains(r#""ERROR""#), "{}", replica.log());
    }

    cluster.send("apply", &[policy("mine", json!({}))]).ok();
    drop(replicas);
    cluster.helm("uninstall skewgate -n skewgate").ok();
    assert!(!cluster.kubectl(LEFTOVERS).ok().stdout.contains("skewgate"));
    assert_eq!(cluster.kubectl("get secrets,leases -n skewgate -o name").ok().stdout, "");
    cluster.send("create", &[cn(1, "a=2")]).ok();
    cluster.kubectl("delete namespace skewgate --timeout=80s").ok();
    cluster.get("gatepolicy mine");
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn the_plain_manifests_guard_follow_the_policies_and_stop_in_one_line() {
    let cluster = ControlPlane::start();
    cluster.install_crds(Crds::Best, &["polardbx"], None);
    let installation = Installation::by_kustomize(&cluster);
    let [replica] = installation.start();
    assert_guards(&cluster);

    assert_eq!(failure_policies(&installation, "queues"), [""; 0]);
    cluster.send("apply", &[own_crd_policy(), queue("2.1.0")]).ok();
    eventually("queues are guarded", || cluster.send("apply --dry-run=server", &[queue("2.3.0")]).code == 1);
    assert_eq!(failure_policies(&installation, "queues"), ["Fail", "Ignore"]);
    eventually("the status is written", || cluster.get("gatepolicy queues")["status"]["observedGeneration"] == 1);
    cluster.send("apply", &[policy("off", json!({"guards": {"arangodb": {"mode": "Off"}}}))]).ok();
    eventually("arangodb is not sent", || failure_policies(&installation, "arangodeployments").is_empty());

    let before = (installation.secret("skewgate-tls"), installation.entries());
    installation.apply();
    assert!(before == (installation.secret("skewgate-tls"), installation.entries()));
    let tampering =
        json!([{"op": "replace", "path": "/webhooks/0/rules/0/resources", "value": ["others"]}]).to_string();
    cluster.kubectl(&format!("patch validatingwebhookconfiguration skewgate --type=json -p {tampering}")).ok();
    eventually("the entry is mended", || installation.entries() == before.1);

    cluster.kubectl(STOP).ok();
    eventually("the server has noticed", || replica.log().contains("MutatingWebhookConfiguration skewgate is gone"));
    eventually("the metric shows it", || replica.metric("skewgate_registration_failing") == 1);
    cluster.send("create --dry-run=server", &[cn(1, "a=2")]).ok();
    assert!(!cluster.kubectl(LEFTOVERS).ok().stdout.contains("webhookconfiguration"));

    cluster.kubectl("delete secret/skewgate-tls lease/skewgate -n skewgate").ok();
    eventually("both are back", || cluster.kubectl("get secret/skewgate-tls lease/skewgate -n skewgate").code == 0);
    eventually("the new CA is in use", || replica.log().matches("certificate loaded").count() == 2);
    installation.apply();
    installation.await_guard();
    assert_guards(&cluster);
    assert_ne!(installation.ca_bundle(), before.0["ca.crt"]);

    // The way to retire a CA.
    for kind in ["validating", "mutating"] {
        cluster.patch(&format!("{kind}webhookconfiguration skewgate"), json!({"webhooks": null})).ok();
    }
    installation.await_guard();
    assert_eq!(installation.ca_bundle(), installation.secret("skewgate-tls")["ca.crt"]);

    drop(replica);
    cluster.kubectl(&format!("delete -f {}", repo("manifests/skewgate.yaml").display())).ok();
    assert!(!cluster.kubectl(LEFTOVERS).ok().stdout.contains("skewgate"));
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn the_account_may_do_no_more_than_it_needs() {
    let cluster = ControlPlane::with_controllers();
    cluster.install_crds(Crds::StandIns, &["cluster-api"], None);
    let installation = Installation::by_helm(&cluster, "");
    let user_cluster = "get secrets/internal-admin-kubeconfig -n cluster-shop";
    for forbidden in [
        user_cluster,
        "list secrets -n skewgate",
        "create secrets -n skewgate",
        "get secrets/skewgate-tls -n default",
        "create validatingwebhookconfigurations/skewgate",
        "delete validatingwebhookconfigurations/skewgate",
        "patch mutatingwebhookconfigurations/other",
        "patch gatepolicies",
        "patch deployments",
        "list pods",
        "get queues.example.com",
    ] {
        assert!(!may(&cluster, forbidden), "{forbidden}");
    }
    assert!(may(&cluster, "get pods"));

    installation.upgrade("--set kubermatic.listUserCluster=true");
    assert!(may(&cluster, user_cluster) && !may(&cluster, "get secrets/other -n cluster-shop"));
    let pod = cluster.get("deployment skewgate -n skewgate")["spec"]["template"].take();
    assert!(
        pod["metadata"]["annotations"]["skewgate.dev/policy.yaml"].as_str().unwrap().contains("listUserCluster: true")
    );
    let moved =
        cluster.helm(&format!("upgrade skewgate {} -n skewgate --set port=10250", repo("manifests/chart").display()));
    moved.exits(1).says(&["uninstall and install again"]);

    let own_secret =
        policy("a", json!({"parameters": {"kubermatic": {"listUserCluster": true, "kubeconfigSecret": "other"}}}));
    let role = Folder::new().pipe("rbac --policy -", &own_secret.to_string()).ok();
    run(cluster.command("kubectl").args(["apply", "-f", "-"]), &role.stdout).ok();
    eventually("the role is aggregated", || may(&cluster, "get secrets/other -n cluster-shop"));
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn in_warn_mode_nothing_is_denied_or_fails_closed_and_the_audit_log_says_what_would_be() {
    let audit = Folder::new();
    let rules = json!({"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "rules": [{"level": "Metadata", "verbs": ["create"]}]});
    let log = audit.path().join("log");
    let cluster = ControlPlane::start_with(&[
        &format!("--audit-policy-file={}", audit.write("policy", rules.to_string()).display()),
        &format!("--audit-log-path={}", log.display()),
    ]);
    cluster.install_crds(Crds::Best, &["polardbx"], None);
    let installation = Installation::by_helm(&cluster, "--set policy.mode=Warn");
    let [replica] = installation.start();

    assert!(!failure_policies(&installation, "").contains(&json!("Fail")));
    cluster.send("create --dry-run=server", &[cn(1, "a=2")]).ok().says(&["Warning: [replicas-exceed-total]"]);
    let annotation = r#""polardbxclusters.polardbx.skewgate.dev/would-deny":"replicas-exceed-total""#;
    eventually("the audit log has it", || std::fs::read_to_string(&log).unwrap().contains(annotation));
    installation.doctor("").ok();
    drop(replica);
    cluster.send("create", &[cn(1, "a=2")]).ok();
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn with_the_server_dead_a_cluster_can_still_heal_itself() {
    let cluster = ControlPlane::start();
    cluster.install_crds(Crds::StandIns, &["polardbx", "cluster-api", "machine-controller"], None);
    // Even a policy cannot put Kubernetes' own kinds behind a dead server.
    let rule = |(group, kind): (Option<&str>, &str)| {
        let resource = json!({"group": group, "kind": kind, "plural": format!("{}s", kind.to_lowercase())});
        json!({"name": "own", "resource": resource, "version": "metadata.labels.version"})
    };
    let rules = [(None, "Pod"), (None, "Node"), (Some("coordination.k8s.io"), "Lease"), (Some("apps"), "Deployment")];
    cluster.send("create", &[policy("own", json!({"rules": rules.map(rule)}))]).ok();
    let installation = Installation::by_helm(&cluster, "");
    let [replica] = installation.start();
    let placed = |object, namespace: &str| with(object, json!({"metadata": {"namespace": namespace}}));
    cluster.send("create", &[placed(cn(1, "a=2"), "kube-system")]).exits(1).says(&["[replicas-exceed-total]"]);
    cluster.send("create", &[with(cn(2, "a=2"), json!({"metadata": {"finalizers": ["example.com/hold"]}}))]).ok();
    drop(replica);

    let guarded = "polardbxcluster orders";
    let growth = json!({"spec": {"topology": {"nodes": {"cn": {"replicas": 3}}}}});
    cluster.patch(guarded, growth).exits(1).says(&["failed calling webhook"]);
    let object = |api_version: &str, kind: &str, spec: Value| {
        let labels = json!({"app": "arangodb", "version": "1.0.0"});
        json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "a", "labels": labels}, "spec": spec})
    };
    let vital = [
        object("v1", "Pod", json!({"containers": [{"name": "a", "image": "a"}]})),
        object("v1", "Node", json!({})),
        object("coordination.k8s.io/v1", "Lease", json!({})),
        object("cluster.x-k8s.io/v1beta2", "Machine", json!({"version": "v1.33.0"})),
        kubermatic::machine("1.33.0"),
        objects_in(&repo("examples/deployments")).remove(0),
        placed(kubermatic::md("1.33.0"), "kube-system"),
        placed(cn(2, "a=2"), "kube-system"),
        placed(cn(2, "a=2"), "skewgate"),
        policy("new", json!({"mode": "Warn"})),
    ];
    cluster.send("create", &vital).ok();
    cluster.send("label --overwrite version=2.0.0", &vital).ok();
    cluster.send("delete --force", &vital).ok();
    installation.upgrade("--set image.tag=mended");

    cluster.kubectl(&format!("label {guarded} team=a")).ok();
    cluster.kubectl(&format!("delete {guarded} --wait=false")).ok();
    cluster.patch(guarded, json!({"metadata": {"finalizers": null}})).ok();
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn a_users_own_secret_works_and_only_the_api_server_gets_in() {
    let (folder, serving, callers) = (Folder::new(), Authority::lasting(900), Authority::lasting(900));
    let api_server = callers.issue("kube-apiserver", 90);
    let user = json!({"client-certificate": folder.write("crt", api_server.cert), "client-key": folder.write("key", api_server.key)});
    let kubeconfig = json!({"apiVersion": "v1", "kind": "Config", "users": [{"name": "*", "user": user}]});
    let plugin = |name| {
        let configuration = json!({
            "apiVersion": "apiserver.config.k8s.io/v1", "kind": "WebhookAdmissionConfiguration",
            "kubeConfigFile": folder.write("kubeconfig", kubeconfig.to_string()),
        });
        json!({"name": name, "configuration": configuration})
    };
    let plugins = ["ValidatingAdmissionWebhook", "MutatingAdmissionWebhook"].map(plugin);
    let admission =
        json!({"apiVersion": "apiserver.config.k8s.io/v1", "kind": "AdmissionConfiguration", "plugins": plugins});
    let flag =
        format!("--admission-control-config-file={}", folder.write("admission", admission.to_string()).display());
    let cluster = ControlPlane::start_with(&[&flag]);
    cluster.install_crds(Crds::Best, &["polardbx"], None);

    let client_ca = folder.write("callers", &callers.0.cert);
    let flags = format!("--set tls.source=secret,tls.secretName=mine --set-file tls.clientCA={}", client_ca.display());
    let installation = Installation::by_helm(&cluster, &flags);
    let pair = serving.issue(Installation::HOST, 90);
    installation.put_secret("mine", json!({"tls.crt": pair.cert, "tls.key": pair.key, "ca.crt": serving.0.cert}));
    let _replicas = installation.start::<1>();

    assert_guards(&cluster);
    installation.doctor("").ok().says(&["the certificate in the Secret mine is trusted until"]);
    assert!(!may(&cluster, "list secrets/skewgate-tls -n skewgate"));
    let stranger = connect(installation.service.address, Installation::HOST, &serving.0.cert, None);
    assert!(exchange(&mut stranger.unwrap(), "/validate", "").is_err());
}
