//! Argo CD's real controllers install skewgate, and then deploy through it.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::{
    ControlPlane, Git, Installation, argo_cd, await_lines, eventually, files_in, objects_in, repo, run, with, yaml,
};

const HERE: &str = "https://kubernetes.default.svc";
const VERSIONS: [&str; 4] = ["1.7.1", "1.7.2", "1.9.1", STUCK];
/// Its hook never ends.
const STUCK: &str = "1.10.0";

struct Argo<'a> {
    cluster: &'a ControlPlane,
    git: Git,
    charts: String,
    sync_policy: Value,
}

impl Argo<'_> {
    fn application(&self, name: &str, namespace: &str, source: Value) -> Value {
        let destination = json!({"server": HERE, "namespace": namespace});
        let spec =
            json!({"project": "default", "destination": destination, "source": source, "syncPolicy": self.sync_policy});
        json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {"name": name}, "spec": spec})
    }

    fn set(&self, version: &str, overrides: Option<&str>) -> Value {
        let source = json!({"repoURL": self.charts, "chart": "longhorn", "targetRevision": "{{version}}"});
        let template = with(self.application("longhorn", "storage", source), json!({"apiVersion": null, "kind": null}));
        let spec = json!({"generators": [{"list": {"elements": [{"version": version}]}}], "template": template});
        let metadata = with(
            json!({"name": "longhorn", "namespace": "default"}),
            json!({"annotations": {"skewgate.dev/allow": overrides}}),
        );
        json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "ApplicationSet", "metadata": metadata, "spec": spec})
    }

    fn status(&self, application: &str) -> Value {
        let stored = self.cluster.kubectl(&format!("get application {application} -o json"));
        if stored.code == 0 { stored.json()["status"].take() } else { Value::Null }
    }

    /// Has it compare afresh, and gives its status then.
    fn refreshed(&self, application: &str) -> Value {
        let target = format!("application {application}");
        self.cluster.kubectl(&format!("annotate --overwrite {target} argocd.argoproj.io/refresh=hard")).ok();
        eventually("Argo CD has compared", || {
            self.cluster.get(&target)["metadata"]["annotations"]["argocd.argoproj.io/refresh"].is_null()
        });
        self.status(application)
    }

    fn await_sync(&self, application: &str, revision: &str) {
        eventually(&format!("{application} is synced to {revision}"), || {
            let operation = &self.status(application)["operationState"];
            assert_ne!(operation["phase"], "Error", "{operation}");
            operation["phase"] == "Succeeded" && operation["syncResult"]["revision"] == revision
        });
        self.assert_no_drift(application);
    }

    /// It does not heal by itself, so a difference stays. Only its cache may be a moment behind.
    fn assert_no_drift(&self, application: &str) {
        await_lines(&[], || {
            let status = self.refreshed(application);
            let drifting = status["resources"].as_array().unwrap().iter().filter(|it| it["status"] != "Synced");
            drifting.chain(status["conditions"].as_array().into_iter().flatten()).map(Value::to_string).collect()
        });
    }

    /// Commits skewgate's chart as this release, and waits until that is synced.
    fn release_skewgate(&self, version: &str) {
        for file in files_in(&repo("manifests/chart")) {
            let name = file.strip_prefix(repo("manifests")).unwrap().to_str().unwrap().to_owned();
            let text = std::fs::read_to_string(&file).unwrap();
            self.git.write(
                &name,
                if name.ends_with("Chart.yaml") { text.replace(env!("CARGO_PKG_VERSION"), version) } else { text },
            );
        }
        self.git.commit();
        let values = json!({"policy": {"presets": ["longhorn"]}, "auditIntervalSeconds": 1, "shutdownDelaySeconds": 1});
        let source = json!({"repoURL": format!("file://{}", self.git.path().display()), "path": "chart", "helm": {"valuesObject": values}});
        self.cluster.send("apply", &[self.application("skewgate", "skewgate", source)]).ok();
        self.refreshed("skewgate");
        self.await_sync("skewgate", self.git.git("rev-parse HEAD").stdout.trim());
    }

    /// Judges a change of the set as a pull request would, and applies it in any case. Gives the findings.
    fn propose(&self, set: &Value) -> Value {
        self.git.write("sets/longhorn.yaml", yaml(std::slice::from_ref(set)));
        let findings = self.git.skewgate("check sets --base HEAD --preset longhorn -o json").json()["findings"].take();
        self.cluster.send("apply", std::slice::from_ref(set)).ok();
        findings
    }
}

/// A Helm repository with a stand-in for Longhorn's chart, whose Deployment asks for the defaults. Gives its URL.
fn serve_charts(cluster: &ControlPlane) -> String {
    let (listener, folder) = (TcpListener::bind("127.0.0.1:0").unwrap(), &cluster.folder);
    let url = format!("http://{}", listener.local_addr().unwrap());
    let deployment = objects_in(&repo("examples/deployments/web.yaml")).remove(0);
    // With no pods it is healthy, so that no step back passes for that reason.
    let edit = json!({"metadata": {"annotations": {"chart": "{{ .Chart.Version }}"}}, "spec": {"replicas": 0}});
    let deployment = with(deployment, edit);
    folder.write("longhorn/templates/web.json", deployment.to_string());
    for version in VERSIONS {
        folder.write("longhorn/Chart.yaml", format!("apiVersion: v2\nname: longhorn\nversion: {version}\n"));
        if version == STUCK {
            let pod = json!({"restartPolicy": "Never", "containers": [{"name": "a", "image": "a"}]});
            let metadata = json!({"name": "migrate", "annotations": {"helm.sh/hook": "pre-upgrade"}});
            let hook = json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": metadata, "spec": {"template": {"spec": pod}}});
            folder.write("longhorn/templates/hook.yaml", yaml(&[hook]));
        }
        cluster.helm("package longhorn -d charts").ok();
    }
    run(cluster.command("helm").args(["repo", "index", "charts", "--url", &url]), "").ok();
    let charts: PathBuf = folder.path().join("charts");
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head = Vec::from_iter(
                BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()),
            );
            let name = head.first().and_then(|line| line.split([' ', '/']).nth(2)).unwrap_or_default();
            let body = std::fs::read(charts.join(name)).unwrap_or_default();
            let head = format!("HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {}\r\n\r\n", body.len());
            let _ = stream.write_all(&[head.as_bytes(), &body].concat());
        }
    });
    url
}

fn deploy_with(options: &[&str]) {
    let cluster = ControlPlane::with_controllers();
    let _controllers = (argo_cd::install(&cluster), argo_cd::start_syncing(&cluster));
    let sync_policy = json!({"automated": {"prune": true}, "syncOptions": options});
    let argo = Argo { cluster: &cluster, git: Git::new(), charts: serve_charts(&cluster), sync_policy };

    // It installs and upgrades skewgate, and takes nothing that the server writes for drift.
    argo.release_skewgate("0.1.0");
    let installation = Installation::behind_its_service(&cluster);
    let mut old = installation.start::<2>();
    argo.assert_no_drift("skewgate");
    let registered = || (installation.entries(), installation.secret("skewgate-tls"));
    let before = registered();
    argo.release_skewgate("0.2.0");
    assert_eq!(
        cluster.get("deployment skewgate -n skewgate")["spec"]["template"]["spec"]["containers"][0]["image"],
        "skewgate:0.2.0"
    );
    let new = installation.start::<2>();
    assert!(old.iter_mut().all(|replica| replica.terminate().success()));
    argo.assert_no_drift("skewgate");
    assert!(registered() == before, "the upgrade has changed the entries or the certificates");

    // Nor the defaults, which no later sync takes away.
    argo.propose(&argo.set("1.7.1", None));
    argo.git.commit();
    argo.await_sync("longhorn", "1.7.1");
    let pods = || cluster.get("deployment web -n storage")["spec"]["template"].take();
    let defaulted = pods();
    assert_eq!(defaulted["spec"]["dnsPolicy"], "ClusterFirstWithHostNet");
    assert_eq!(argo.propose(&argo.set("1.7.2", None)), json!([]));
    argo.git.commit();
    argo.await_sync("longhorn", "1.7.2");

    // A bad step is refused in the words of the pull request's check, and the override that this prints works.
    let [finding] = <[Value; 1]>::try_from(argo.propose(&argo.set("1.9.1", None)).as_array().unwrap().clone()).unwrap();
    let mut refusal = String::new();
    eventually("the set says that its Application was refused", || {
        refusal =
            cluster.get("applicationset longhorn")["status"]["conditions"][0]["message"].as_str().unwrap().to_owned();
        refusal.contains("denied the request")
    });
    // The check points at the set's line, and so says whose that is.
    let message = finding["message"].as_str().unwrap().replace(" (used by Application longhorn)", "");
    assert!(refusal.contains("[version-skip]") && refusal.ends_with(&message), "{refusal}\n{message}");
    assert_eq!(argo.status("longhorn")["sync"]["revision"], "1.7.2");
    let overrides = finding["override"].as_str();
    assert_eq!(argo.propose(&argo.set("1.9.1", overrides))[0]["severity"], "warning");
    argo.await_sync("longhorn", "1.9.1");
    eventually("the denial and the override are on record", || {
        let events = cluster
            .kubectl("get events --field-selector=involvedObject.kind=Application,reportingComponent=skewgate")
            .stdout;
        events.contains("Denied") && events.contains("Overridden")
    });

    // A sync that is stuck can be taken back, though one that has succeeded cannot.
    cluster.send("apply", &[argo.set(STUCK, None)]).ok();
    eventually("the hook runs", || cluster.kubectl("get job migrate -n storage").code == 0);
    cluster.send("apply", &[argo.set("1.9.1", None)]).ok();
    eventually("the step is taken back", || {
        cluster.get("application longhorn")["spec"]["source"]["targetRevision"] == "1.9.1"
    });
    assert_eq!(argo.status("longhorn")["operationState"]["phase"], "Running");
    cluster.patch("application longhorn", json!({"status": {"operationState": {"phase": "Terminating"}}})).ok();
    eventually("it is in step again", || {
        let status = argo.status("longhorn");
        status["operationState"]["phase"] != "Terminating"
            && status["sync"]["status"] == "Synced"
            && status["sync"]["revision"] == "1.9.1"
    });
    cluster
        .patch("application longhorn --dry-run=server", json!({"spec": {"source": {"targetRevision": "1.7.2"}}}))
        .exits(1);
    for replica in &new {
        assert!(!replica.log().contains("may not") && replica.metric("skewgate_audit_failing") == 0);
    }

    // With skewgate dead nothing is judged, and it can itself be rolled back.
    drop(new);
    cluster.send("apply", &[argo.set("1.7.1", None)]).ok();
    argo.await_sync("longhorn", "1.7.1");
    argo.release_skewgate("0.1.0");
    assert_eq!(pods(), defaulted, "a sync has rolled the pods");
}

#[test]
#[ignore = "needs Argo CD: run scripts/test-argocd"]
fn argo_cd_deploys_by_client_side_apply_in_a_network_namespace() {
    deploy_with(&["CreateNamespace=true"]);
}

#[test]
#[ignore = "needs Argo CD: run scripts/test-argocd"]
fn argo_cd_deploys_by_server_side_apply_in_a_network_namespace() {
    deploy_with(&["CreateNamespace=true", "ServerSideApply=true"]);
}
