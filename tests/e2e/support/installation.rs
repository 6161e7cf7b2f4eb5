use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::{Api, ControlPlane, Folder, Proxy, Run, Server, eventually, https, repo};

const PORT: u16 = 8443;
/// Far quicker than the chart's probe, but slow enough for a replica that quits at once to fail requests.
const PROBE_PERIOD: Duration = Duration::from_millis(500);

/// The shipped manifests in the namespace `skewgate`. There is no kubelet or kube-proxy, so this plays both.
pub struct Installation<'a> {
    cluster: &'a ControlPlane,
    pub api: Api,
    pub service: Proxy,
    /// The review address and the admin URL of each replica that runs.
    pods: Arc<Mutex<Vec<(SocketAddr, String)>>>,
}

impl<'a> Installation<'a> {
    pub const HOST: &'static str = "skewgate.skewgate.svc";
    pub const LEASE: &'static str = "/apis/coordination.k8s.io/v1/namespaces/skewgate/leases/skewgate";

    pub fn by_helm(cluster: &'a ControlPlane, flags: &str) -> Self {
        let installation = Self::new(cluster);
        installation.upgrade(&format!("--install --create-namespace {flags}"));
        installation
    }

    pub fn by_kustomize(cluster: &'a ControlPlane) -> Self {
        let installation = Self::new(cluster);
        installation.apply();
        installation
    }

    /// With nothing installed yet.
    pub fn new(cluster: &'a ControlPlane) -> Self {
        // The port is the shipped one, so each test takes a loopback address of its own where there are several.
        let addresses = (2..250).chain([1]).map(|last| Ipv4Addr::new(127, 0, 0, last));
        let mut listener = None;
        eventually("the port is free", || {
            listener = addresses.clone().find_map(|address| TcpListener::bind((address, PORT)).ok());
            listener.is_some()
        });
        Self::listening(cluster, listener.unwrap())
    }

    /// At the address that the Service was given, which is on loopback, so that nothing in it has to be changed.
    /// Two clusters may give the same one, so this is for a test that runs alone.
    pub fn behind_its_service(cluster: &'a ControlPlane) -> Self {
        let service = cluster.get("service skewgate -n skewgate");
        Self::listening(cluster, TcpListener::bind((service["spec"]["clusterIP"].as_str().unwrap(), PORT)).unwrap())
    }

    fn listening(cluster: &'a ControlPlane, listener: TcpListener) -> Self {
        let service = Proxy::start(listener, Vec::new());
        let pods: Arc<Mutex<Vec<(SocketAddr, String)>>> = Arc::default();
        let (probed, backends, agent) =
            (Arc::downgrade(&pods), Arc::downgrade(&service.backends), https::agent(b"").unwrap());
        std::thread::spawn(move || {
            let is_ready = |url| agent.get(format!("{url}/readyz")).call().is_ok_and(|reply| reply.status() == 200);
            while let Some((pods, backends)) = probed.upgrade().zip(backends.upgrade()) {
                // A replica that has ended is forgotten, since another test's server may be given its ports.
                pods.lock().unwrap().retain(|(_, url)| TcpStream::connect(url.trim_start_matches("http://")).is_ok());
                let pods = pods.lock().unwrap().clone();
                let ready = pods.into_iter().filter_map(|(address, url)| is_ready(url).then_some(address)).collect();
                *backends.lock().unwrap() = ready;
                drop(backends);
                std::thread::sleep(PROBE_PERIOD);
            }
        });
        Self { cluster, api: Api::of(cluster), service, pods }
    }

    pub fn upgrade(&self, flags: &str) {
        self.cluster.helm(&format!("upgrade skewgate {} -n skewgate {flags}", repo("manifests/chart").display())).ok();
        self.point_service_here();
    }

    pub fn apply(&self) {
        let applied = self.cluster.kubectl(&format!("apply -k {}", repo("manifests").display())).ok();
        // The namespace demands the restricted Pod Security Standard.
        assert!(!applied.stderr.contains("PodSecurity"), "{}", applied.stderr);
        self.point_service_here();
    }

    pub fn point_service_here(&self) {
        let spec = json!({"type": "ExternalName", "externalName": self.service.address.ip().to_string()});
        self.cluster.patch("service skewgate -n skewgate", json!({"spec": spec})).ok();
        self.cluster.await_crds();
    }

    /// Runs the binary as the Deployment says: its arguments, its volumes and its account, but on loopback.
    pub fn launch(&self) -> Server {
        let template = self.cluster.get("deployment skewgate -n skewgate")["spec"]["template"].take();
        let pod = &template["spec"];
        let downward = |item: &Value| {
            let key = item["fieldRef"]["fieldPath"].as_str().unwrap().split('\'').nth(1).unwrap();
            (item["path"].as_str().unwrap().to_owned(), template["metadata"]["annotations"][key].clone())
        };
        let (container, folder) = (&pod["containers"][0], Folder::new());
        for (mount, volume) in container["volumeMounts"]
            .as_array()
            .into_iter()
            .flatten()
            .zip(pod["volumes"].as_array().into_iter().flatten())
        {
            assert_eq!(mount["name"], volume["name"]);
            let files = match volume["secret"]["secretName"].as_str() {
                Some(name) => self.secret(name),
                None => volume["downwardAPI"]["items"].as_array().unwrap().iter().map(downward).collect(),
            };
            let files: Vec<_> =
                files.as_object().unwrap().iter().map(|(name, text)| (&**name, text.as_str().unwrap())).collect();
            folder.mount(mount["mountPath"].as_str().unwrap().trim_start_matches('/'), &files);
        }
        let token =
            self.cluster.kubectl(&format!("create token {} -n skewgate", pod["serviceAccountName"].as_str().unwrap()));
        let mut kubeconfig = self.cluster.portable_kubeconfig(None);
        kubeconfig["users"][0]["user"] = json!({"token": token.ok().stdout.trim()});
        folder.write("kubeconfig", kubeconfig.to_string());

        let args = container["args"].as_array().unwrap().iter().map(|arg| arg.as_str().unwrap().replace("=/", "="));
        let args: Vec<_> =
            args.skip(1).filter(|arg| !arg.contains("listen=")).chain(["--kubeconfig=kubeconfig".into()]).collect();
        let server = Server::start_in(folder, &Vec::from_iter(args.iter().map(String::as_str)));
        self.pods.lock().unwrap().push((server.address, server.admin_url.clone()));
        server
    }

    /// Launches replicas together, and waits until they guard the cluster.
    pub fn start<const N: usize>(&self) -> [Server; N] {
        let servers =
            std::thread::scope(|scope| [(); N].map(|()| scope.spawn(|| self.launch())).map(|it| it.join().unwrap()));
        for server in &servers {
            eventually("the replica is behind the Service", || {
                self.service.backends.lock().unwrap().contains(&server.address)
            });
        }
        self.await_guard();
        servers
    }

    pub fn await_guard(&self) {
        let mut probe = super::objects_in(&repo("examples/deployments/web.yaml")).remove(0);
        probe["metadata"]["name"] = "registration-probe".into();
        probe["metadata"]["labels"]["skewgate.dev/spec-hash"] = "stale".into();
        let policy = json!({"apiVersion": "skewgate.dev/v1alpha1", "kind": "GatePolicy", "metadata": {"name": "probe"}, "spec": {"presets": ["x"]}});
        eventually("the webhooks are in force", || {
            self.api
                .dry_run(&probe)
                .is_ok_and(|stored| stored["metadata"]["labels"]["skewgate.dev/spec-hash"] != "stale")
                && self.api.dry_run(&policy).is_err_and(|refusal| refusal.contains("[policy-invalid]"))
        });
    }

    /// `kind` is `validating` or `mutating`.
    pub fn configuration(&self, kind: &str) -> Value {
        let path = format!("/apis/admissionregistration.k8s.io/v1/{kind}webhookconfigurations/skewgate");
        self.api.call("GET", &path, &Value::Null).unwrap()
    }

    pub fn entries(&self) -> Vec<Value> {
        self.configuration("validating")["webhooks"].as_array().cloned().unwrap_or_default()
    }

    pub fn ca_bundle(&self) -> String {
        decoded(&self.entries()[0]["clientConfig"]["caBundle"])
    }

    /// Its data, decoded.
    pub fn secret(&self, name: &str) -> Value {
        let secret =
            self.api.call("GET", &format!("/api/v1/namespaces/skewgate/secrets/{name}"), &Value::Null).unwrap();
        secret["data"].as_object().into_iter().flatten().map(|(key, value)| (key.clone(), decoded(value))).collect()
    }

    pub fn put_secret(&self, name: &str, data: Value) {
        let secret = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name, "namespace": "skewgate"}, "stringData": data});
        self.cluster.send("apply", &[secret]).ok();
    }

    pub fn doctor(&self, flags: &str) -> Run {
        self.cluster.folder.skewgate(&format!("doctor --kubeconfig kubeconfig {flags}"))
    }
}

fn decoded(value: &Value) -> String {
    String::from_utf8(BASE64_STANDARD.decode(value.as_str().unwrap()).unwrap()).unwrap()
}
