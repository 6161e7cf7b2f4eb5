//! Argo CD's real controllers. One of them listens on every interface, so they need a network namespace.

use std::process::{Child, Stdio};

use serde_json::json;

use super::{ControlPlane, crd, upstream_crds};

/// The namespace is the tests' own and they run one at a time, so no port can be taken.
const REDIS: &str = "127.0.0.1:16379";
const REPOSITORY_SERVER: &str = "127.0.0.1:18081";

pub struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

fn start(cluster: &ControlPlane, program: &str, name: &str, arguments: &str) -> Process {
    let routes = std::fs::read_to_string("/proc/self/net/route").unwrap();
    assert!(routes.lines().count() <= 1, "there is a route to another host; run scripts/test-argocd");
    let folder = cluster.folder.path();
    let mut command = cluster.command(program);
    command.args(arguments.split(' ')).env("ARGOCD_BINARY_NAME", name);
    command.envs([("ARGOCD_GPG_ENABLED", "false"), ("ARGOCD_FAKE_IN_CLUSTER", "true")]);
    for variable in ["ARGOCD_ASK_PASS_SOCK", "ARGOCD_TLS_DATA_PATH", "ARGOCD_SSH_DATA_PATH"] {
        command.env(variable, folder.join(variable));
    }
    let log = std::fs::File::create(format!("{}/{name}.log", env!("CARGO_TARGET_TMPDIR"))).unwrap();
    Process(command.env("TMPDIR", folder).stdout(Stdio::null()).stderr(log).spawn().unwrap())
}

/// In the namespace `default`, with all that it takes to make Applications of a set.
pub fn install(cluster: &ControlPlane) -> [Process; 3] {
    let kinds = [("Application", "applications"), ("ApplicationSet", "applicationsets"), ("AppProject", "appprojects")];
    let mut stand_ins = kinds.map(|(kind, plural)| crd("argoproj.io/v1alpha1", kind, plural));
    // The controller writes an Application's status with the rest of it.
    stand_ins[0]["spec"]["versions"][0]["subresources"] = json!({});
    cluster.send("create", &upstream_crds("argoproj.io").unwrap_or(stand_ins.into())).ok();
    cluster.await_crds();
    let metadata = |name| json!({"name": name, "labels": {"app.kubernetes.io/part-of": "argocd"}});
    let anything = json!({"sourceRepos": ["*"], "destinations": [{"server": "*", "namespace": "*"}], "clusterResourceWhitelist": [{"group": "*", "kind": "*"}]});
    let settings = [
        json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata("argocd-cm")}),
        json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata("argocd-secret"), "stringData": {"server.secretkey": "test"}}),
        json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "AppProject", "metadata": {"name": "default"}, "spec": anything}),
    ];
    cluster.send("apply", &settings).ok();
    let on = |address: &str| address.replace(':', " --port ");
    let of_repositories = format!("--address {} --metrics-address 127.0.0.1 --redis {REDIS}", on(REPOSITORY_SERVER));
    let of_sets = format!(
        "--argocd-repo-server {REPOSITORY_SERVER} --namespace default --metrics-addr 0 --probe-addr 0 --webhook-addr 127.0.0.1:17000"
    );
    [
        start(cluster, "redis-server", "redis", &format!("--bind {}", on(REDIS))),
        start(cluster, "argocd", "argocd-repo-server", &of_repositories),
        start(cluster, "argocd", "argocd-applicationset-controller", &of_sets),
    ]
}

/// The controller that syncs Applications.
pub fn start_syncing(cluster: &ControlPlane) -> Process {
    let arguments = format!("--repo-server {REPOSITORY_SERVER} --redis {REDIS} --namespace default");
    start(cluster, "argocd", "argocd-application-controller", &arguments)
}
