//! The servers under test, and what the kernel says they cost.

use std::fs::{self, File};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use serde_json::Value;

use crate::https;
use crate::objects::Job;

/// The unit of the times in /proc, on every Linux.
const TICKS_PER_SECOND: f64 = 100.0;

pub struct Server {
    pub name: &'static str,
    process: Child,
    address: SocketAddr,
    /// The one route of a server that has only one.
    route: Option<&'static str>,
    ca_file: PathBuf,
}

impl Server {
    /// Start this one first: the others use the certificate that it makes.
    pub fn skewgate(folder: &Path) -> anyhow::Result<Self> {
        Self::start("skewgate", None, folder, |address| {
            let mut command = Command::new(env!("CARGO_BIN_EXE_skewgate"));
            command.args(["serve", "--listen", address, "--admin-listen", "127.0.0.1:0"]).env_clear();
            command
        })
    }

    /// With the collector tuned in its favour, and no line logged for each request.
    pub fn opa(folder: &Path) -> anyhow::Result<Self> {
        Self::start("OPA", Some("/v0/data/admission/review"), folder, |address| {
            let mut command = Command::new("opa");
            command.args(["run", "--server", "--skip-version-check", "--log-level", "error", "--addr", address]);
            command.args(["--tls-cert-file", "certs/tls.crt", "--tls-private-key-file", "certs/tls.key"]);
            command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/admission.rego")).env("GOGC", "800");
            command
        })
    }

    fn start(
        name: &'static str,
        route: Option<&'static str>,
        folder: &Path,
        command: impl Fn(&str) -> Command,
    ) -> anyhow::Result<Self> {
        let address = TcpListener::bind("127.0.0.1:0")?.local_addr()?;
        let log = File::create(folder.join(format!("{name}.log")))?;
        let process = command(&address.to_string()).current_dir(folder).stdout(log.try_clone()?).stderr(log).spawn();
        let server = Self {
            name,
            process: process.with_context(|| format!("cannot start {name}"))?,
            address,
            route,
            ca_file: folder.join("certs/ca.crt"),
        };
        let deadline = Instant::now() + Duration::from_secs(30);
        while TcpStream::connect(address).is_err() {
            ensure!(Instant::now() < deadline, "{name} does not listen");
            std::thread::sleep(Duration::from_millis(50));
        }
        Ok(server)
    }

    pub fn url(&self, job: &Job) -> String {
        format!("https://{}{}", self.address, self.route.unwrap_or(job.route))
    }

    /// `allowed`, `denied` or `patched`.
    pub fn outcome(&self, job: &Job) -> anyhow::Result<&'static str> {
        let mut reply = https::agent(&fs::read(&self.ca_file)?)?.post(self.url(job)).send(&job.review)?;
        let reply: Value = serde_json::from_reader(reply.body_mut().as_reader())?;
        let allowed = reply.pointer("/response/allowed").and_then(Value::as_bool).context("no verdict")?;
        Ok(match (allowed, reply.pointer("/response/patch")) {
            (false, _) => "denied",
            (true, Some(_)) => "patched",
            (true, None) => "allowed",
        })
    }

    /// User and system time.
    pub fn cpu_seconds(&self) -> anyhow::Result<f64> {
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.process.id()))?;
        let after_name = stat.rsplit_once(") ").context("no process name")?.1;
        let ticks: Result<f64, _> = after_name.split(' ').skip(11).take(2).map(str::parse::<f64>).sum();
        Ok(ticks? / TICKS_PER_SECOND)
    }

    pub fn peak_mib(&self) -> anyhow::Result<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process.id()))?;
        let peak =
            status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB")).context("no VmHWM")?;
        Ok(peak.trim().parse::<f64>()? / 1024.0)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
