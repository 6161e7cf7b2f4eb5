//! `skewgate path`

use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use itertools::Itertools;

use super::{Output, inputs};
use crate::catalog::System;
use crate::cluster::scan::Scan;
use crate::cluster::{Snapshot, scan};
use crate::guards::Upgrades;
use crate::judge::{Comparison, Engine, Judge, Namespaces, Pair, Side, Surroundings};
use crate::pins::Pin;
use crate::plan::edit::Edit;
use crate::plan::itinerary::{Itinerary, RouteStep, UpgradeRequest};
use crate::plan::survey::Survey;
use crate::plan::{itinerary, trial};
use crate::releases::{Known, Wanted};
use crate::report::route::{APPLICATION, Route, Written};
use crate::report::{markdown, route};
use crate::route::NO_ROUTE;
use crate::rules::{Descent, Skew, Step, Version, Workers, ladder};
use crate::source::{Exclusions, Files, rewrite};
use crate::text::{one_line, quoted};

const NO_WAY_BACK: &str = "this downgrade is not supported";

#[derive(clap::Args)]
#[command(override_usage = "skewgate path [OPTIONS] <SYSTEM> [FROM] <TO>")]
pub struct Args {
    /// cockroachdb, arangodb, cluster-api, kubermatic, kubernetes, a system of the catalogue, or a rule of a policy
    system: String,

    /// The version that runs, which a context can give instead, and the version to reach
    #[arg(value_name = "VERSION", required = true, num_args = 1..=2)]
    versions: Vec<String>,

    /// The oldest workers' version, to add the worker upgrades that skew forces
    #[arg(long, value_name = "VERSION")]
    workers: Option<Version>,

    /// Manifests of the cluster, to add the steps of all else that has to move
    #[arg(long, value_name = "PATH")]
    context: Vec<PathBuf>,

    /// The same, from this cluster, read-only
    #[arg(long, value_name = "FILE", conflicts_with = "context")]
    pub kubeconfig: Option<PathBuf>,

    /// The API server's version, in place of any that the context gives
    #[arg(long, value_name = "VERSION", requires = "context")]
    control_plane: Option<Version>,

    /// The environment of the context to plan for
    #[arg(long, value_name = "NAME", requires = "context")]
    env: Option<String>,

    /// Make the first step's edits in the files of the context
    #[arg(long, requires = "context")]
    write: bool,

    /// How to print the route
    #[arg(short, long, value_enum, default_value_t, value_name = "FORMAT")]
    output: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Markdown,
}

/// What is asked for, as far as the arguments say.
struct Request<'a> {
    args: &'a Args,
    /// `None` for a built-in guard.
    system: Option<&'a System>,
    upgrades: Upgrades<'a>,
    from: Option<Version>,
    to: Version,
}

pub fn run(args: &Args, engine: &Engine, cluster: Option<&Snapshot>) -> anyhow::Result<Output> {
    let (request, exclusions) = (Request::read(args, engine)?, Exclusions::new(&[])?);
    let files = Files::read(&args.context, &exclusions)?;
    let Some(context) = args.read_context(engine, &files, cluster)? else {
        ensure!(
            args.workers.is_none() || request.upgrades.skew.is_some(),
            "{} has no workers; leave out --workers",
            args.system
        );
        let from = request.from.as_ref().context("give the version that runs before the one to reach, or --context")?;
        return request.print(from, request.by_itself(from), None);
    };
    let namespaces = Namespaces::default();
    let side = Side::new(engine, &context.build, &namespaces);
    let comparison = Comparison::audit(&side);
    let surroundings = Surroundings { api_servers: &context.api_servers, ..Surroundings::default() };
    let judge = Judge::new(&side, &comparison, surroundings);
    let asked = inputs::environment_named(&context.build, args.env.as_deref())?;
    note_unread_versions(&judge, asked);

    let survey = Survey::new(&judge, request.system, &args.system);
    let environments = survey.environments(asked, request.from.as_ref())?;
    let from = match &request.from {
        Some(given) if !args.write => given.clone(),
        given => survey.start(&environments, given.as_ref())?,
    };
    let stops = request.in_context(&survey, &environments, &from)?;
    let written = match stops.as_deref().map(<[_]>::first) {
        _ if !args.write => None,
        Ok(None) => Some(Ok(Written::default())),
        Err(_) => Some(Err("there is no route".to_owned())),
        _ if request.to.compare_numbers(&from).is_lt() => Some(Err("it writes only upgrades".to_owned())),
        Ok(Some(step)) => {
            let whole = files.whole_repository(&exclusions);
            Some(write(&judge, whole.as_ref().unwrap_or(&files), &environments, &step.edits)?)
        }
    };
    request.print(&from, stops, written)
}

/// Gives what it wrote, or why it may not.
fn write(
    judge: &Judge<'_>,
    files: &Files<'_>,
    environments: &[usize],
    edits: &[Edit],
) -> anyhow::Result<Result<Written, String>> {
    let approved = trial::run(judge, files, environments, edits);
    if let Ok(approved) = &approved {
        rewrite::write_all(&approved.replacements)?;
    }
    Ok(approved.map(|it| Written { edits: edits.to_vec(), also_in: it.also_in.into_iter().collect() }))
}

impl Args {
    fn read_context(&self, engine: &Engine, files: &Files, cluster: Option<&Snapshot>) -> anyhow::Result<Option<Scan>> {
        if let Some(cluster) = cluster {
            let scan = scan::run(engine, cluster, None, &|_, _| {});
            super::warn_of_gaps(&[&scan.failures[..], &scan.gaps].concat());
            return Ok(Some(scan));
        } else if self.context.is_empty() {
            return Ok(None);
        }
        let build = inputs::context(engine, files)?;
        Ok(Some(Scan { build, api_servers: Vec::from_iter(self.control_plane.clone()), ..Scan::default() }))
    }
}

fn note_unread_versions(judge: &Judge<'_>, environment: Option<usize>) {
    let has_table = |pin: &Pin| judge.side.engine.catalog.tables_of(&pin.system).next().is_some();
    let is_left_out = |pin: &&Pin| pin.spelt_out().version().is_none() && has_table(pin);
    let pairs = judge.comparison.pairs.iter().filter(|it| environment.is_none_or(|own| own == it.new.position.0));
    for Pair { new, .. } in pairs {
        let file = one_line(&new.document.file().bare_shown()).into_owned();
        for system in new.pins.iter().filter(is_left_out).map(|pin| pin.system.name()) {
            anstream::eprintln!("note: the route leaves out {system} in {file}, whose version cannot be read");
        }
    }
}

impl<'a> Request<'a> {
    fn read(args: &'a Args, engine: &'a Engine) -> anyhow::Result<Self> {
        let system = engine.catalog.get(&args.system).filter(|system| engine.settings.has_system(system.name()));
        let of_system = system.map(|system| Upgrades { ladder: system.ladder(), component: APPLICATION, skew: None });
        let of_guard = || engine.guards().find(|guard| guard.name() == args.system)?.upgrades();
        let Some(upgrades) = of_system.or_else(of_guard) else {
            let guards = engine.guards().filter(|guard| guard.upgrades().is_some()).map(|guard| guard.name());
            let known = guards.chain(engine.settings.rules.keys().map(String::as_str)).join(", ");
            let name = quoted(&args.system);
            bail!("{name} has no upgrade rules; use one that `skewgate explain systems` lists, or one of {known}");
        };
        let read = |text: &String| {
            let version = system.map_or_else(|| Version::parse(text), |system| system.read_any(text));
            let advice = "write a version such as 1.33 or v24.3.5";
            version.with_context(|| format!("{} is no version of {}; {advice}", quoted(text), args.system))
        };
        let mut versions: Vec<_> = args.versions.iter().map(read).try_collect()?;
        let to = versions.pop().context("give the version to reach")?;
        Ok(Self { args, system, upgrades, from: versions.pop(), to })
    }

    /// By its own rule alone.
    fn by_itself(&self, from: &Version) -> Itinerary {
        let Self { args, system, upgrades, to, .. } = self;
        let breach = system.and_then(|system| system.clauses.breach(from, to));
        let way = breach.and_then(|it| it.clause.way.as_ref()).map(|way| format!("it cannot be done in place; {way}"));
        let steps = steps(from, to, args.workers.as_ref(), upgrades).map_err(|why| way.unwrap_or(why))?;
        // A clause may rest on the patches, which a route does not see.
        if breach.is_some_and(|it| it.strength().denies()) && to.compare_numbers(from).is_lt() {
            return Err(NO_WAY_BACK.to_owned());
        }
        let known = system.map_or(Known::of_guard(&args.system), Known::of);
        let stop = |step: &Step| {
            let (component, version) = self.goal_of(step);
            let release = known.newest_of(version.series).filter(|_| version.patch().is_none());
            RouteStep { release: release.map(|it| it.to_string()), ..RouteStep::new(component, version) }
        };
        Ok(steps.iter().map(stop).collect())
    }

    /// The last step ends in the version that was asked for.
    fn goal_of(&self, step: &Step) -> (&str, Version) {
        match *step {
            Step::Main(series) if series == self.to.series => (self.upgrades.component, self.to.clone()),
            Step::Main(series) => (self.upgrades.component, Version::latest_of(series)),
            Step::Workers(series) => ("workers", Version::latest_of(series)),
        }
    }

    fn in_context(&self, survey: &Survey<'_>, environments: &[usize], from: &Version) -> anyhow::Result<Itinerary> {
        let Self { args, system, upgrades, to, .. } = self;
        let is_from_context = args.write || self.from.is_none();
        if is_from_context && to.compare_numbers(from).is_eq() {
            return Ok(Ok(Vec::new()));
        }
        let mut stops = self.by_itself(from);
        if stops.is_ok() && (system.is_some() || upgrades.skew.is_some()) && to.compare_numbers(from).is_ge() {
            let (workers, skew) = (args.workers.as_ref(), upgrades.skew.unwrap_or(Skew::Kubernetes));
            let request = UpgradeRequest { system: *system, component: upgrades.component, from, to, workers, skew };
            stops = itinerary::plan(survey, environments, &request)?;
        }
        let is_at_start = |version: Version| version.series == from.series;
        let fields = survey.fields.iter().filter(|it| environments.contains(&it.instance.position.0));
        let fields = fields.filter(|it| it.version().is_some_and(is_at_start));
        for step in stops.iter_mut().flatten().filter(|step| step.component == upgrades.component) {
            let Some(version) = Version::parse(&step.to) else { continue };
            step.edits.extend(itinerary::edits_of(
                fields.clone(),
                Wanted { version: &version, is_given: version.is_same(to) },
            ));
        }
        Ok(stops)
    }

    fn print(
        &self,
        from: &Version,
        stops: Itinerary,
        written: Option<Result<Written, String>>,
    ) -> anyhow::Result<Output> {
        let mut output = Output::denied_if(stops.is_err() || written.as_ref().is_some_and(Result::is_err));
        let title = self.system.map_or(self.args.system.clone(), |system| System::title_in_fit(Some(system)));
        let route = Route { from, to: &self.to, component: self.upgrades.component, title, stops, written };
        match self.args.output {
            Format::Text => route::write_text(&route, &mut output.text)?,
            Format::Json => route::write_json(&route, &mut output.text)?,
            Format::Markdown => markdown::write_route(&route, &mut output.text)?,
        }
        Ok(output)
    }
}

/// The steps, or why there are none.
fn steps(from: &Version, to: &Version, workers: Option<&Version>, upgrades: &Upgrades) -> Result<Vec<Step>, String> {
    if let Some(workers) = workers.filter(|workers| upgrades.skew.is_some() && workers.series > from.series) {
        return Err(format!("workers at {workers} are newer than the control plane, which is not supported"));
    }
    if to.compare_numbers(from).is_lt() && upgrades.ladder.descent(from.series, to.series) == Descent::Refused {
        return Err(NO_WAY_BACK.to_owned());
    }
    if to.series <= from.series {
        return Ok(Vec::from_iter((!to.is_same(from)).then_some(Step::Main(to.series))));
    }
    let workers = workers.zip(upgrades.skew).map(|(workers, skew)| Workers { series: workers.series, skew });
    ladder::route(upgrades.ladder, from.series, to.series, workers).ok_or_else(|| NO_ROUTE.to_owned())
}
