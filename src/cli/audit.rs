//! `skewgate audit`

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use super::{Output, Reporting, inputs};
use crate::cluster::Snapshot;
use crate::facts::Answer;
use crate::judge::Engine;
use crate::object::Resource;
use crate::offline::pins::Outcome;
use crate::offline::stock::{Stock, outlook};
use crate::offline::{self, Past, Surroundings, audit, headroom};
use crate::report::Report;
use crate::rules::version::Version;
use crate::source::{Exclusions, Listing, Locator, Unreadable};

#[derive(clap::Args)]
pub struct Args {
    /// A file, a folder, or - for standard input [default: a cluster]
    #[arg(value_name = "PATH", conflicts_with = "kubeconfig")]
    pub paths: Vec<PathBuf>,
    /// The cluster to scan, read-only [default: that of kubectl]
    #[arg(long, value_name = "FILE")]
    pub kubeconfig: Option<PathBuf>,
    /// Scan only this namespace, and what has none; for files, the namespace of objects that name none
    #[arg(short, long, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    namespace: Option<String>,
    /// Leave out the files and folders that this pattern names, written as in .gitignore
    #[arg(long, value_name = "PATTERN", requires = "paths")]
    exclude: Vec<String>,
    /// The API server's version, in place of any that the files give
    #[arg(long, value_parser = super::version, value_delimiter = ',', value_name = "VERSION", requires = "paths")]
    control_plane: Vec<Version>,
    #[command(flatten)]
    reporting: Reporting,
}

pub fn run(args: &Args, engine: &Engine, cluster: Option<&Snapshot>) -> anyhow::Result<Output> {
    cluster.map_or_else(|| of_files(args, engine), |cluster| of_cluster(args, engine, cluster))
}

fn of_files(args: &Args, engine: &Engine) -> anyhow::Result<Output> {
    inputs::refuse_second_stdin(&[&args.paths])?;
    let mut loaded = Listing::of(&args.paths).without(&Exclusions::new(&args.exclude)?).load_leniently();
    offline::namespaces::place(&mut [&mut loaded.manifests], args.namespace.as_deref(), engine, None);
    let mut stock = Stock::of_files(engine, &loaded);
    if stock.pins.is_empty() && loaded.unreadable.is_empty() {
        inputs::require_objects(&loaded, &args.paths)?;
    }
    stock.add_api_servers(&args.control_plane, "--control-plane")?;
    let ((mut outlooks, findings), mut locator) = (outlook::of(engine, &stock), Locator::default());
    for manifest in loaded.manifests.iter().filter(|it| !it.is_partial()) {
        let headrooms = headroom::of(engine, &manifest.object, &|_| Answer::Found(Vec::new()));
        outlooks.extend(headrooms.into_iter().filter_map(|it| it.into_outlook(manifest, &mut locator)));
    }
    outlooks.sort_by(|a, b| a.system.cmp(&b.system));
    let surroundings = Surroundings {
        api_servers: &args.control_plane,
        opaque_patches: &loaded.opaque_patches,
        ..Surroundings::default()
    };
    let pasts = Vec::from_iter(loaded.manifests.iter().map(|_| Past::New));
    let (mut verdicts, pins) =
        (offline::judge(engine, &loaded.manifests, &pasts, surroundings), Outcome { findings, ..Outcome::default() });
    audit::note_unused(engine, &Vec::from_iter(loaded.manifests.iter().map(|it| &*it.object)), verdicts.iter_mut());
    let report = Report::new(engine, &loaded, verdicts, Vec::new()).with_pins(&pins, &loaded);
    args.reporting.print(Report { outlooks: Some(&outlooks), compared: None, ..report }, &loaded.unreadable)
}

fn of_cluster(args: &Args, engine: &Engine, cluster: &Snapshot) -> anyhow::Result<Output> {
    let is_watched = io::stderr().is_terminal();
    let show = |text: &str| {
        // Progress that cannot be shown is no loss.
        let _ = is_watched.then(|| write!(io::stderr(), "\r\x1b[K{text}"));
    };
    let progress = |resource: &Resource, read: usize| {
        if read.is_multiple_of(100) {
            show(&format!("reading {}: {read}", resource.qualified_name()));
        }
    };
    let audit = audit::run(engine, cluster, args.namespace.as_deref(), &progress);
    show("");
    let audit = audit?;
    super::warn_of_gaps(&audit.gaps);
    let incomplete = |failure| Unreadable::nowhere(format!("the audit is incomplete: {failure}"));
    args.reporting.print(Report::of_audit(&audit), &Vec::from_iter(audit.failures.iter().map(incomplete)))
}
