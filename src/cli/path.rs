//! `skewgate path`

use std::path::PathBuf;

use anyhow::{Context, ensure};

use super::inputs;
use super::{Format, Output};
use crate::build::Build;
use crate::cluster::{Snapshot, scan};
use crate::finding::Code;
use crate::guards::Upgrades;
use crate::judge::{Claims, Comparison, Engine, Judge, Namespaces, Side, Surroundings};
use crate::plan::itinerary::{self, RouteStep, UpgradeRequest};
use crate::report::route::{self, Route};
use crate::route::NO_ROUTE;
use crate::rules::ladder::{self, Descent, Step, Workers};
use crate::rules::skew::Skew;
use crate::rules::version::Version;
use crate::source::{Exclusions, Files, Leniency};
use crate::text::{one_line, quoted};

const NO_WAY_BACK: &str = "this downgrade is not supported";

#[derive(clap::Args)]
pub struct Args {
    /// cockroachdb, arangodb, cluster-api, kubermatic, kubernetes, a system of the catalogue, or a rule of a policy
    system: String,

    /// The version that runs
    from: String,

    /// The version to reach
    to: String,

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

    /// How to print the route
    #[arg(short, long, value_enum, default_value_t, value_name = "FORMAT")]
    output: Format,
}

pub fn run(args: &Args, engine: &Engine, cluster: Option<&Snapshot>) -> anyhow::Result<Output> {
    let system = engine.catalog().get(&args.system).filter(|system| engine.settings().has_system(system.name()));
    let of_system = system.map(|system| Upgrades { ladder: system.ladder(), component: "application", skew: None });
    let of_guard = || engine.guards().find(|guard| guard.name() == args.system)?.upgrades();
    let upgrades = of_system.or_else(of_guard).with_context(|| {
        let guards = engine.guards().filter(|guard| guard.upgrades().is_some()).map(|guard| guard.name());
        let known = Vec::from_iter(guards.chain(engine.settings().rules.keys().map(String::as_str)));
        format!(
            "{} has no upgrade rules; use one that `skewgate explain systems` lists, or one of {}",
            quoted(&args.system),
            known.join(", ")
        )
    })?;
    let context = args.read_context(engine, cluster)?;
    let has_workers = upgrades.skew.is_some() || context.is_some();
    ensure!(args.workers.is_none() || has_workers, "{} has no workers; leave out --workers", args.system);

    let read = |text: &str| {
        let version = system.map_or_else(|| Version::parse(text), |system| system.read_any(text));
        version.with_context(|| {
            format!("{} is no version of {}; write a version such as 1.33 or v24.3.5", quoted(text), args.system)
        })
    };
    let (from, to) = (&read(&args.from)?, &read(&args.to)?);
    let breach = system.and_then(|system| system.clauses.breach(from, to));
    let steps = match (steps(from, to, args.workers.as_ref().filter(|_| upgrades.skew.is_some()), &upgrades), breach) {
        (Err(why), Some(breach)) => {
            Err(breach.clause.way.as_deref().map_or(why, |way| format!("it cannot be done in place; {way}")))
        }
        // A clause may rest on the patches, which a route does not see.
        (Ok(_), Some(breach)) if breach.strength().denies() && to.compare_numbers(from).is_lt() => {
            Err(NO_WAY_BACK.to_owned())
        }
        (steps, _) => steps,
    };
    let component = upgrades.component;
    let has_tables = system.is_some() || upgrades.skew.is_some();
    let stops = match (steps, &context) {
        (Ok(_), Some(context)) if has_tables && to.compare_numbers(from).is_ge() => {
            let (workers, skew) = (args.workers.as_ref(), upgrades.skew.unwrap_or(Skew::Kubernetes));
            args.plan(
                engine,
                context,
                &UpgradeRequest { system: system.map(|it| &**it), component, from, to, workers, skew },
            )?
        }
        (steps, _) => steps.map(|steps| steps.iter().map(|step| stop(step, component, to)).collect()),
    };
    let route = Route { from, to, component, stops };
    let mut output = Output { is_denied: route.stops.is_err(), ..Output::default() };
    match args.output {
        Format::Text => route::write_text(&route, &mut output.text)?,
        Format::Json => route::write_json(&route, &mut output.text)?,
    }
    Ok(output)
}

impl Args {
    /// What runs, and the versions of its API servers.
    fn read_context(
        &self,
        engine: &Engine,
        cluster: Option<&Snapshot>,
    ) -> anyhow::Result<Option<(Build, Vec<Version>)>> {
        if let Some(cluster) = cluster {
            let scan = scan::run(engine, cluster, None, &|_, _| {});
            super::warn_of_gaps(&[scan.failures, scan.gaps].concat());
            return Ok(Some((scan.build, scan.api_servers)));
        } else if self.context.is_empty() {
            return Ok(None);
        }
        let exclusions = Exclusions::new(&[])?;
        let files = Files::read(&self.context, &exclusions)?;
        let build = Claims::new(engine).build(|builder| builder.build(&files));
        let remarks = [
            inputs::loaded(&files, &build, Leniency::InFolders).complete()?.remarks,
            inputs::problems(&files, &build, None),
        ];
        for (note, place) in
            remarks.concat().iter().filter(|(it, _)| matches!(it.code, Code::NotChecked | Code::BuildFailed))
        {
            let place = place.as_ref().map(|place| format!("{place}: ")).unwrap_or_default();
            anstream::eprintln!("note: {}", one_line(&format!("{place}{}", note.message)));
        }
        inputs::environment_named(&build, self.env.as_deref())?;
        Ok(Some((build, Vec::from_iter(self.control_plane.clone()))))
    }

    fn plan(
        &self,
        engine: &Engine,
        (build, api_servers): &(Build, Vec<Version>),
        request: &UpgradeRequest<'_>,
    ) -> anyhow::Result<Result<Vec<RouteStep>, String>> {
        let (namespaces, environment) = (Namespaces::default(), inputs::environment_named(build, self.env.as_deref())?);
        let side = Side::new(engine, build, &namespaces);
        let comparison = Comparison::audit(&side);
        for instance in comparison
            .pairs
            .iter()
            .map(|pair| &pair.new)
            .filter(|it| environment.is_none_or(|own| own == it.position.0))
        {
            for pin in instance
                .pins
                .iter()
                .filter(|it| it.version().is_none() && engine.catalog().tables_of(&it.system).next().is_some())
            {
                let (system, file) = (pin.system.name(), instance.document.file().bare_shown());
                anstream::eprintln!(
                    "note: the route leaves out {system} in {}, whose version cannot be read",
                    one_line(&file)
                );
            }
        }
        itinerary::plan(
            &Judge::new(&side, &comparison, Surroundings { api_servers, ..Surroundings::default() }),
            environment,
            request,
        )
    }
}

/// The last step ends in the version that was asked for.
fn stop(step: &Step, component: &str, goal: &Version) -> RouteStep {
    match step {
        Step::Main(series) if *series == goal.series => RouteStep::new(component, goal),
        Step::Main(series) => RouteStep::new(component, series),
        Step::Workers(series) => RouteStep::new("workers", series),
    }
}

/// The steps, or why there are none.
fn steps(
    from: &Version,
    to: &Version,
    workers: Option<&Version>,
    upgrades: &Upgrades<'_>,
) -> Result<Vec<Step>, String> {
    if let Some(workers) = workers.filter(|workers| workers.series > from.series) {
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
