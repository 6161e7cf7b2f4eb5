//! `skewgate serve`

use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use tracing_subscriber::EnvFilter;

use super::Output;
use crate::cluster;
use crate::engine::Engine;
use crate::policy::files::PolicyFiles;
use crate::webhook::{self, Settings, dev_certs, tls};

#[derive(clap::Args)]
pub struct Args {
    /// Where to serve /validate and /mutate, over TLS
    #[arg(long, default_value = "127.0.0.1:8443", value_name = "ADDR")]
    listen: SocketAddr,

    /// Where to serve /healthz, /readyz and /metrics, over plain HTTP
    #[arg(long, default_value = "127.0.0.1:8080", value_name = "ADDR")]
    admin_listen: SocketAddr,

    /// The serving certificate chain, as PEM [default: one made under certs/]
    #[arg(long, requires = "tls_key", value_name = "FILE")]
    tls_cert: Option<PathBuf>,

    /// Its private key, as PEM
    #[arg(long, requires = "tls_cert", value_name = "FILE")]
    tls_key: Option<PathBuf>,

    /// The cluster in which to look up related objects [default: the pod's own, else none]
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,

    /// Write each GatePolicy's status: whether it is in force, its faults and its conflicts
    #[arg(long)]
    report_status: bool,

    /// What to log, as a level or a list of `module=level`
    #[arg(long, env = "SKEWGATE_LOG", default_value = "warn,skewgate=info", value_name = "FILTER")]
    log: String,
}

pub fn run(args: Args, engine: Engine, policy_files: PolicyFiles) -> anyhow::Result<Output> {
    let Args { listen, admin_listen, report_status: reports_status, .. } = args;
    let filter = EnvFilter::try_new(&args.log)?;
    tracing_subscriber::fmt().json().flatten_event(true).with_env_filter(filter).with_writer(std::io::stderr).init();

    let (cert, key) = match args.tls_cert.zip(args.tls_key) {
        Some(given) => given,
        None => dev_certs::ensure(Path::new("certs"))?,
    };
    let tls = tls::server_config(&cert, &key)?;
    tokio::runtime::Runtime::new()?.block_on(async {
        let cluster = cluster::connect_if_any(args.kubeconfig.as_deref()).await?;
        webhook::serve(Settings { listen, admin_listen, tls, engine, policy_files, cluster, reports_status }).await
    })?;
    Ok(Output::default())
}
