use std::fs::{self, File};
use std::net::SocketAddr;
use std::process::{Child, Command, ExitStatus};

use serde_json::{Value, json};

use super::{Folder, eventually, https, skewgate};

/// `skewgate serve` on free ports. It is trusted by `certs/ca.crt`, which it makes itself unless told otherwise.
pub struct Server {
    process: Child,
    pub folder: Folder,
    pub address: SocketAddr,
    pub url: String,
    pub admin_url: String,
    agent: ureq::Agent,
}

impl Server {
    /// Logs no line for each denial.
    pub const QUIET: &str = "--log=warn,skewgate=info,skewgate::webhook::audit=off";

    pub fn start(args: &[&str]) -> Self {
        Self::start_in(Folder::new(), args)
    }

    pub fn start_in(folder: Folder, args: &[&str]) -> Self {
        let log = folder.path().join("log");
        let mut command = skewgate(folder.path());
        command.args(["serve", "--listen", "127.0.0.1:0", "--admin-listen", "127.0.0.1:0"]).args(args);
        let mut process = command.stderr(File::create(&log).unwrap()).spawn().unwrap();

        let mut serving = None;
        eventually("skewgate serves", || {
            let log = fs::read_to_string(&log).unwrap();
            assert!(process.try_wait().unwrap().is_none(), "skewgate exited: {log}");
            serving = log
                .lines()
                .filter_map(|line| serde_json::from_str::<Value>(line).ok())
                .find(|line| line["message"] == "serving");
            serving.is_some()
        });
        let address = |key: &str| serving.as_ref().unwrap()[key].as_str().unwrap().to_owned();
        let agent = https::agent(&fs::read(folder.path().join("certs/ca.crt")).unwrap_or_default()).unwrap();
        Self {
            process,
            folder,
            address: address("listen").parse().unwrap(),
            url: format!("https://{}", address("listen")),
            admin_url: format!("http://{}", address("admin_listen")),
            agent,
        }
    }

    pub fn post(&self, route: &str, body: impl AsRef<[u8]>) -> (u16, String) {
        let mut reply = self.agent.post(format!("{}{route}", self.url)).send(body.as_ref()).unwrap();
        (reply.status().as_u16(), reply.body_mut().read_to_string().unwrap())
    }

    /// The `response` of a reply, which has to be a 200 with the uid.
    #[track_caller]
    pub fn answer(&self, route: &str, review: impl ToString) -> Value {
        let (status, body) = self.post(route, review.to_string());
        assert_eq!(status, 200, "{body}");
        let mut reply: Value = serde_json::from_str(&body).unwrap();
        assert_eq!(
            [&reply["apiVersion"], &reply["kind"], &reply["response"]["uid"]],
            ["admission.k8s.io/v1", "AdmissionReview", "test-uid"]
        );
        reply["response"].take()
    }

    pub fn admin(&self, route: &str) -> String {
        let mut reply = self.agent.get(format!("{}{route}", self.admin_url)).call().unwrap();
        assert_eq!(reply.status(), 200, "{route}");
        reply.body_mut().read_to_string().unwrap()
    }

    pub fn is_ready(&self) -> bool {
        self.agent.get(format!("{}/readyz", self.admin_url)).call().unwrap().status() == 200
    }

    /// The value of one series, such as `skewgate_lookups_total`.
    pub fn metric(&self, series: &str) -> u64 {
        let metrics = self.admin("/metrics");
        metrics
            .lines()
            .find_map(|line| line.strip_prefix(series)?.trim().parse().ok().map(|value: f64| value as u64))
            .unwrap_or_else(|| panic!("no {series} in {metrics}"))
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap()
    }

    /// Prints only the last warnings, because more would bury the reason that the test failed.
    fn keep_log(&self) {
        let (log, kept) = (self.log(), format!("{}/server-{}.log", env!("CARGO_TARGET_TMPDIR"), self.id()));
        let warnings = log.lines().rev().filter(|line| !line.contains(r#""level":"INFO""#));
        warnings.take(3).for_each(|line| eprintln!("logged, newest first: {line}"));
        if fs::write(&kept, &log).is_ok() {
            eprintln!("the whole log is in {kept}");
        }
    }

    pub fn id(&self) -> u32 {
        self.process.id()
    }

    pub fn send_sigterm(&self) {
        let kill = format!("kill -TERM {}", self.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    pub fn wait(&mut self) -> ExitStatus {
        self.process.wait().unwrap()
    }

    pub fn terminate(&mut self) -> ExitStatus {
        self.send_sigterm();
        self.wait()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
        match std::thread::panicking() {
            true => self.keep_log(),
            false => assert!(!self.log().contains("panicked"), "{}", self.log()),
        }
    }
}

/// A create, or with `old` an update.
pub fn review(new: &Value, old: Option<&Value>) -> Value {
    let api_version = new["apiVersion"].as_str().unwrap();
    let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
    let resource = format!("{}s", new["kind"].as_str().unwrap().to_lowercase());
    json!({
        "apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview",
        "request": {
            "uid": "test-uid",
            "kind": {"group": group, "version": version, "kind": new["kind"]},
            "resource": {"group": group, "version": version, "resource": resource},
            "name": new["metadata"]["name"], "namespace": "default",
            "operation": if old.is_some() { "UPDATE" } else { "CREATE" },
            "userInfo": {"username": "tester"}, "dryRun": false, "options": {"fieldManager": "test"},
            "object": new, "oldObject": old,
        },
    })
}
