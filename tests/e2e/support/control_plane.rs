use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

use super::{Api, Folder, Run, Server, eventually, objects_in, repo, run, upstream, upstream_crds};

/// What the system `presets` stands for.
const PRESETS_KINDS: [(&str, &str, &str); 5] = [
    ("source.toolkit.fluxcd.io/v1", "OCIRepository", "ocirepositories"),
    ("argoproj.io/v1alpha1", "Application", "applications"),
    ("ceph.rook.io/v1", "CephCluster", "cephclusters"),
    ("elasticsearch.k8s.elastic.co/v1", "Elasticsearch", "elasticsearches"),
    ("psmdb.percona.com/v1", "PerconaServerMongoDB", "perconaservermongodbs"),
];

/// etcd and kube-apiserver on loopback, for one test.
pub struct ControlPlane {
    pub folder: Folder,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Crds {
    /// The operators' own where `SKEWGATE_UPSTREAM` is set, else the stand-ins.
    Best,
    /// The small ones without a schema.
    StandIns,
}

impl ControlPlane {
    pub fn start() -> Self {
        Self::start_with(&[])
    }

    pub fn with_controllers() -> Self {
        Self::start_with(&["--controllers"])
    }

    /// Flags of `scripts/control-plane up`.
    pub fn start_with(flags: &[&str]) -> Self {
        let cluster = Self { folder: Folder::new() };
        run(cluster.script("up").args(flags), "").ok();
        cluster
    }

    fn script(&self, action: &str) -> Command {
        let mut command = Command::new(repo("scripts/control-plane"));
        command.arg(action).arg(self.folder.path());
        command
    }

    /// Runs `during` with the API server dead.
    pub fn outage(&self, during: impl FnOnce()) {
        run(&mut self.script("stop-api"), "").ok();
        during();
        run(&mut self.script("start-api"), "").ok();
    }

    /// The arguments are split at spaces.
    pub fn helm(&self, args: &str) -> Run {
        run(self.command("helm").args(args.split_whitespace()), "")
    }

    pub fn kubeconfig(&self) -> PathBuf {
        self.folder.path().join("kubeconfig")
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.folder.path()).env("KUBECONFIG", self.kubeconfig()).env("HOME", self.folder.path());
        command
    }

    /// The arguments are split at spaces.
    pub fn kubectl(&self, args: &str) -> Run {
        run(self.command("kubectl").args(args.split_whitespace()), "")
    }

    /// `kubectl ARGS -f -`. They go one after the other: for a List, kubectl would fetch every schema.
    pub fn send(&self, args: &str, objects: &[Value]) -> Run {
        let text = String::from_iter(objects.iter().map(Value::to_string));
        run(self.command("kubectl").args(args.split_whitespace()).args(["-f", "-"]), &text)
    }

    pub fn patch(&self, target: &str, patch: Value) -> Run {
        let mut kubectl = self.command("kubectl");
        run(kubectl.arg("patch").args(target.split_whitespace()).args(["--type=merge", "-p", &patch.to_string()]), "")
    }

    pub fn get(&self, target: &str) -> Value {
        self.kubectl(&format!("get {target} -o json")).ok().json()
    }

    /// By the API server's own count, of the series that `is_wanted` picks.
    pub fn count_requests(&self, is_wanted: impl Fn(&str) -> bool) -> f64 {
        let metrics = self.kubectl("get --raw /metrics").ok().stdout;
        let series = metrics.lines().filter(|line| line.starts_with("apiserver_request_total") && is_wanted(line));
        series.map(|line| line.rsplit(' ').next().unwrap().parse::<f64>().unwrap()).sum()
    }

    pub fn version(&self) -> String {
        self.kubectl("get --raw /version").ok().json()["gitVersion"].as_str().unwrap().to_owned()
    }

    /// A kubeconfig that holds all it needs, and that acts as `user` if one is given.
    pub fn portable_kubeconfig(&self, user: Option<&str>) -> Value {
        let mut config = self.kubectl("config view --raw --flatten -o json").ok().json();
        if let Some(user) = user {
            config["users"][0]["user"]["as"] = user.into();
        }
        config
    }

    /// Creates objects, and then writes the status of those that have one.
    pub fn store(&self, objects: &[Value]) {
        self.send("create", objects).ok();
        let statuses: Vec<_> = objects.iter().filter(|object| object.get("status").is_some()).cloned().collect();
        if !statuses.is_empty() {
            self.send("replace --subresource=status", &statuses).ok();
        }
    }

    /// With no conversion webhook only the stored version keeps all its fields, so `stores` picks it.
    pub fn install_crds(&self, which: Crds, systems: &[&str], stores: Option<&str>) {
        let source = |system| match upstream().filter(|_| which == Crds::Best) {
            Some(upstream) => upstream.join("crds").join(system),
            None => repo(&format!("tests/fixtures/crds/{system}.yaml")),
        };
        let mut crds: Vec<_> = systems
            .iter()
            .filter(|system| **system != "presets")
            .flat_map(|system| objects_in(&source(system)))
            .collect();
        crds.extend(objects_in(&repo("tests/fixtures/crds/others.yaml")));
        crds.extend(objects_in(&repo("manifests/crds")));
        if systems.contains(&"presets") {
            crds.extend(PRESETS_KINDS.map(|(api_version, kind, plural)| super::crd(api_version, kind, plural)));
        }
        for versions in crds.iter_mut().map(|crd| crd["spec"]["versions"].as_array_mut().unwrap()) {
            if let Some(stores) = stores.filter(|stores| versions.iter().any(|version| version["name"] == *stores)) {
                versions.iter_mut().for_each(|version| version["storage"] = (version["name"] == stores).into());
            }
        }
        self.send("create --validate=false", &crds).ok();
        self.await_crds();
    }

    /// `group` is `openreports.io` or `wgpolicyk8s.io`. Its own CRDs are used where `SKEWGATE_UPSTREAM` has them.
    pub fn install_report_crds(&self, group: &str) {
        self.install_report_crd(group, "Namespaced");
        self.install_report_crd(group, "Cluster");
    }

    pub fn install_report_crd(&self, group: &str, scope: &str) {
        let (version, kind) =
            if group == "openreports.io" { ("v1alpha1", "Report") } else { ("v1alpha2", "PolicyReport") };
        let stand_in = |(kind, scope): (String, &str)| {
            let (mut crd, plural) =
                (objects_in(&repo("tests/fixtures/crds/reports.yaml")).remove(0), kind.to_lowercase() + "s");
            crd["spec"]["versions"][0]["name"] = version.into();
            let spec = json!({"group": group, "names": {"kind": kind, "plural": plural}, "scope": scope});
            super::with(crd, json!({"metadata": {"name": format!("{plural}.{group}")}, "spec": spec}))
        };
        let stand_ins = [(kind.to_owned(), "Namespaced"), (format!("Cluster{kind}"), "Cluster")].map(stand_in);
        let mut crds = upstream_crds(group).unwrap_or(stand_ins.into());
        crds.retain(|crd| crd["spec"]["scope"] == scope);
        self.send("create", &crds).ok();
        self.await_crds();
    }

    /// Waits until the policy's present version has a condition whose message says this.
    #[track_caller]
    pub fn await_condition(&self, policy: &str, kind: &str, says: &str) -> Value {
        let (api, mut found) = (Api::of(self), None);
        eventually(&format!("{policy} says {says}"), || {
            let path = format!("/apis/skewgate.dev/v1alpha1/gatepolicies/{policy}");
            let stored = api.call("GET", &path, &Value::Null).unwrap();
            let mut conditions = stored["status"]["conditions"].as_array().into_iter().flatten();
            found = conditions.find(|it| it["type"] == kind && it["message"].as_str().unwrap().contains(says)).cloned();
            found.is_some() && stored["status"]["observedGeneration"] == stored["metadata"]["generation"]
        });
        found.unwrap()
    }

    pub fn await_crds(&self) {
        let (api, path) = (Api::of(self), "/apis/apiextensions.k8s.io/v1/customresourcedefinitions");
        let is_served = |crd: &Value| {
            let mut conditions = crd["status"]["conditions"].as_array().into_iter().flatten();
            conditions.any(|it| it["type"] == "Established" && it["status"] == "True")
        };
        eventually("the CRDs are served", || {
            api.call("GET", path, &Value::Null).unwrap()["items"].as_array().unwrap().iter().all(is_served)
        });
    }

    /// Starts skewgate with an admin's access and registers it.
    pub fn guard(&self) -> Server {
        let server = self.serve(&[]);
        self.register(&server, "");
        server
    }

    pub fn serve(&self, args: &[&str]) -> Server {
        let server = Server::start(&[&["--kubeconfig", self.kubeconfig().to_str().unwrap()], args].concat());
        eventually("skewgate is ready", || server.is_ready());
        server
    }

    /// Applies `skewgate webhooks FLAGS` and waits until it is in force.
    pub fn register(&self, server: &Server, flags: &str) {
        let printed =
            server.folder.skewgate(&format!("webhooks --url {} --ca-file certs/ca.crt {flags}", server.url)).ok();
        run(self.command("kubectl").args(["apply", "-f", "-"]), &printed.stdout).ok();
        // The mutating configuration is applied last, so the other is in force by then.
        let probe = objects_in(&repo("examples/deployments/web.yaml")).remove(0);
        let probe = super::with(probe, json!({"metadata": {"name": "registration-probe"}}));
        let (api, is_stamped) = (Api::of(self), |stored: Value| stored.to_string().contains("spec-hash"));
        eventually("the webhooks are in force", || api.dry_run(&probe).is_ok_and(is_stamped));
    }
}

impl Drop for ControlPlane {
    fn drop(&mut self) {
        let _ = self.script("down").status();
    }
}
