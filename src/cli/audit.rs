//! `skewgate audit`

use std::collections::HashSet;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use super::{Output, Reporting, inputs};
use crate::cluster::{Snapshot, scan};
use crate::finding::Code;
use crate::judge::{Claims, Comparison, Engine, Instance, IsWanted, Judge, Namespaces, Side, Surroundings};
use crate::object::Resource;
use crate::plan::{charts, status};
use crate::records::overrides::{self, Override};
use crate::records::setters;
use crate::report::Report;
use crate::rules::Version;
use crate::source::{Exclusions, Files, Leniency, Loaded, Unreadable};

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
    #[arg(long, value_delimiter = ',', value_name = "VERSION", requires = "paths")]
    control_plane: Vec<Version>,
    /// Report only on this environment
    #[arg(long, value_name = "NAME", requires = "paths")]
    env: Option<String>,
    #[command(flatten)]
    reporting: Reporting,
}

pub fn run(args: &Args, engine: &Engine, cluster: Option<&Snapshot>) -> anyhow::Result<Output> {
    cluster.map_or_else(|| of_files(args, engine), |cluster| of_cluster(args, engine, cluster))
}

fn report<'a>(side: &Side<'a>, surroundings: Surroundings<'_>, loaded: &Loaded, is_wanted: IsWanted<'_>) -> Report<'a> {
    let comparison = Comparison::audit(side);
    let judge = Judge::new(side, &comparison, surroundings);
    let (statuses, environments) = (Some(status::all(&judge, is_wanted)), side.build.environments.iter().collect());
    Report { statuses, environments, changes: None, ..Report::new(side.engine, loaded, judge.run(is_wanted, None)) }
}

fn of_files(args: &Args, engine: &Engine) -> anyhow::Result<Output> {
    inputs::refuse_second_stdin(&[&args.paths])?;
    let exclusions = Exclusions::new(&args.exclude)?;
    let files = Files::read(&args.paths, &exclusions)?;
    let build = Claims::new(engine).build(&files);
    let loaded = inputs::loaded(&files, &build, Leniency::InFolders);
    let environment = inputs::environment_named(&build, args.env.as_deref())?;
    let namespaces = Namespaces::new(engine, args.namespace.as_deref(), files.documents(), None);
    let is_named = |it: &Instance| it.document.is_detached() || it.files().any(|file| files.is_named(&file.key));
    let is_wanted = |it: &Instance| environment.is_none_or(|own| own == it.position.0) && is_named(it);
    let surroundings = Surroundings { api_servers: &args.control_plane, ..Surroundings::default() };
    let mut with_problems = loaded.clone();
    with_problems.remarks.extend(inputs::problems(&files, &build, None));
    let side = Side::new(engine, &build, &namespaces);
    let mut report = report(&side, surroundings, &with_problems, &is_wanted);
    report.other_charts = charts::without_rule(&side, environment, is_wanted);
    report.overrides = overrides::in_files(&files);
    if let Some(environment) = environment.and_then(|index| build.environments.get(index)) {
        let own: HashSet<_> = environment.resources.iter().flat_map(|it| it.files()).map(|file| &file.key).collect();
        report.overrides.retain(|it| it.place.as_ref().is_some_and(|place| own.contains(&place.source.file.key)));
    }
    let has_versions = report.statuses.iter().flatten().any(|it| it.place.is_some()) || !report.other_charts.is_empty();
    if !has_versions && loaded.unreadable.is_empty() && !inputs::has_infrastructure(&files) {
        inputs::require_objects(&loaded, &args.paths)?;
    }
    report.environments.retain(|it| args.env.is_none() || it.shown_name() == args.env.as_deref());
    args.reporting.print(report, &loaded.unreadable)
}

fn of_cluster(args: &Args, engine: &Engine, cluster: &Snapshot) -> anyhow::Result<Output> {
    let is_watched = io::stderr().is_terminal();
    // Progress that cannot be shown is no loss.
    let show = |text: &str| drop(is_watched.then(|| write!(io::stderr(), "\r\x1b[K{text}")));
    let progress = |resource: &Resource, read: usize| {
        if read.is_multiple_of(100) {
            show(&format!("reading {}: {read}", resource.qualified_name()));
        }
    };
    let scan = scan::run(engine, cluster, args.namespace.as_deref(), &progress);
    show("");
    super::warn_of_gaps(&scan.gaps);
    let (namespaces, surroundings) =
        (Namespaces::default(), Surroundings { api_servers: &scan.api_servers, cluster: Some(cluster), context: None });
    let side = Side::new(engine, &scan.build, &namespaces);
    let mut report = report(&side, surroundings, &Loaded::default(), &|_| true);
    for object in side.resources().map(|(_, resource)| &resource.document.object) {
        let own = Override::all_on(object).into_iter();
        report.overrides.extend(own.map(|it| Override { object: Some(object.clone()), ..it }));
    }
    if let Err(error) = cluster.read(async |cluster| setters::find(cluster, &mut report.overrides).await) {
        anstream::eprintln!("warning: cannot read the Events and reports that say who set an override: {error}");
    }
    // Whatever uses a Topology may be among what could not be listed.
    let is_complete = scan.failures.is_empty() && scan.gaps.is_empty();
    report.entries.retain(|entry| is_complete || entry.finding.code != Code::TopologyUnused);
    let incomplete = |failure| Unreadable::new(format!("the audit is incomplete: {failure}"), None);
    args.reporting.print(Report { checked: scan.read, ..report }, &Vec::from_iter(scan.failures.iter().map(incomplete)))
}
