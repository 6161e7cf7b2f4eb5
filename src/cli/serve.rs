//! `skewgate serve`

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::ensure;

use super::Output;
use crate::certs::{CertificateFiles, development};
use crate::cluster;
use crate::cluster::registration::Service;
use crate::cluster::{CertificateSecret, Leadership, Registrar};
use crate::judge::Engine;
use crate::policy::files::PolicyFiles;
use crate::text::is_dns_name;
use crate::webhook::{Certificates, Log, PolicySources, Server, Source};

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

    /// The CA that signed it, as PEM, to register and to watch for expiry
    #[arg(long, requires = "tls_cert", value_name = "FILE")]
    ca_file: Option<PathBuf>,

    /// Make and renew the certificates, and share them in this Secret in the Service's namespace
    #[arg(long, requires = "register", conflicts_with = "tls_cert", value_parser = object_name, value_name = "NAME")]
    tls_secret: Option<String>,

    /// Answer only callers whose certificate this CA signed
    #[arg(long, value_name = "FILE")]
    client_ca: Option<PathBuf>,

    /// Fill the two webhook configurations named skewgate for this Service, and keep them in step
    #[arg(long, value_name = "NAMESPACE/SERVICE:PORT")]
    register: Option<Service>,

    /// How long to go on serving after SIGTERM, while unready
    #[arg(long, default_value_t = 5, value_name = "SECONDS")]
    shutdown_delay: u16,

    /// The cluster in which to look up related objects and to record decisions [default: the pod's own, else none]
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,

    /// Write each GatePolicy's status: whether it is in force, its faults and its conflicts
    #[arg(long)]
    report_status: bool,

    /// Leave an Event, and a line in a report, for each real write that is denied or let through
    #[arg(long, default_value_t = true, action = clap::ArgAction::Set, value_name = "BOOL")]
    record_decisions: bool,

    /// Judge what the cluster stores this often, and show its faults as a metric, as Events and in reports; 0 for never
    #[arg(long, default_value_t = 0, value_name = "SECONDS")]
    audit_interval: u32,

    /// Place the pods that name a Topology; without --register, the Lease is in the kubeconfig's namespace
    #[arg(long)]
    place_pods: bool,

    /// What to log, as a level or a list of `module=level`
    #[arg(long, env = "SKEWGATE_LOG", default_value = "warn,skewgate=info", value_name = "FILTER")]
    log: String,
}

pub fn run(args: Args, engine: Engine, files: PolicyFiles) -> anyhow::Result<Output> {
    ensure!(
        args.register.is_none() || args.tls_secret.is_some() || args.ca_file.is_some(),
        "--register needs a CA to register: add --tls-secret, or --ca-file with --tls-cert and --tls-key"
    );
    let log = Log::start(&args.log)?;
    tokio::runtime::Runtime::new()?.block_on(async { server(args, engine, files).await?.run(&log).await })?;
    Ok(Output::default())
}

async fn server(args: Args, engine: Engine, files: PolicyFiles) -> anyhow::Result<Server> {
    let connect = || cluster::connect_if_any(args.kubeconfig.as_deref());
    let cluster = connect().await?;
    ensure!(args.register.is_none() || cluster.is_some(), "--register needs --kubeconfig, or a pod to run in");
    let registering = cluster.as_ref().zip(args.register.as_ref());
    ensure!(!args.place_pods || cluster.is_some(), "--place-pods needs --kubeconfig, or a pod to run in");
    let leadership = cluster.as_ref().filter(|_| args.place_pods || registering.is_some()).map(|client| {
        Leadership::new(client.clone(), args.register.as_ref().map_or(client.default_namespace(), |it| &it.namespace))
    });
    let source = match args.tls_secret.zip(registering) {
        Some((name, (client, service))) => Source::Secret(Box::new(CertificateSecret::follow(client, service, name))),
        None => {
            let given = args.tls_cert.zip(args.tls_key);
            let (cert, key) = given.map_or_else(|| development::ensure(Path::new("certs")), Ok)?;
            let host = args.register.as_ref().map(Service::host);
            Source::Files(Box::new(CertificateFiles::new(cert, key, args.ca_file, host)))
        }
    };
    let start_registrar = |((client, to), leadership): ((_, &Service), _)| {
        Registrar::start(client, to.clone(), leadership, args.place_pods)
    };
    Ok(Server {
        listen: args.listen,
        admin_listen: args.admin_listen,
        engine,
        policies: PolicySources { files, cluster: connect().await?, needs_list: registering.is_some() },
        certificates: Certificates::new(source, args.client_ca),
        registrar: registering.zip(leadership.as_ref()).map(start_registrar),
        leadership,
        placing: if args.place_pods { connect().await? } else { None },
        recording: connect().await?,
        cluster,
        reports_status: args.report_status,
        records_decisions: args.record_decisions,
        audit_interval: (args.audit_interval > 0).then(|| Duration::from_secs(args.audit_interval.into())),
        shutdown_delay: Duration::from_secs(args.shutdown_delay.into()),
    })
}

fn object_name(text: &str) -> Result<String, &'static str> {
    is_dns_name(text).then(|| text.to_owned()).ok_or("write a name of lower-case letters, digits, - and .")
}
