//! `skewgate path`

use std::path::PathBuf;

use anyhow::{Context, ensure};

use super::{Format, Output};
use crate::cluster::Snapshot;
use crate::finding::Code;
use crate::guards::Upgrades;
use crate::judge::Engine;
use crate::offline::pins::survey::Located;
use crate::offline::stock::Stock;
use crate::offline::stock::itinerary::{self, Stop, UpgradeRequest};
use crate::report::route::{self, Route};
use crate::route::NO_ROUTE;
use crate::rules::ladder::{self, Descent, Step, Workers};
use crate::rules::skew::Skew;
use crate::rules::version::Version;
use crate::source::Listing;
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
    #[arg(long, value_parser = super::version, value_name = "VERSION")]
    workers: Option<Version>,

    /// Manifests of the cluster, to add the steps of all else that has to move
    #[arg(long, value_name = "PATH")]
    context: Vec<PathBuf>,

    /// The same, from this cluster, read-only
    #[arg(long, value_name = "FILE", conflicts_with = "context")]
    pub kubeconfig: Option<PathBuf>,

    /// The API server's version, in place of any that the context gives
    #[arg(long, value_parser = super::version, value_name = "VERSION", requires = "context")]
    control_plane: Option<Version>,

    /// How to print the route
    #[arg(short, long, value_enum, default_value_t, value_name = "FORMAT")]
    output: Format,
}

pub fn run(args: &Args, engine: &Engine, cluster: Option<&Snapshot>) -> anyhow::Result<Output> {
    let systems = || engine.guards().filter_map(|guard| Some((guard.name(), guard.upgrades()?)));
    let (_, upgrades) = systems().find(|(name, _)| *name == args.system).with_context(|| {
        let known: Vec<_> =
            systems().map(|(name, _)| name).filter(|name| engine.catalog().get(name).is_none()).collect();
        format!(
            "{} has no upgrade rules; use one that `skewgate explain systems` lists, or one of {}",
            quoted(&args.system),
            known.join(", ")
        )
    })?;
    let stock = args.stock(engine, cluster)?;
    let has_workers = upgrades.skew.is_some() || stock.is_some();
    ensure!(args.workers.is_none() || has_workers, "{} has no workers; leave out --workers", args.system);

    let system = engine.catalog().get(&args.system);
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
    let stops = match (steps, &stock) {
        (Ok(_), Some(stock)) if has_tables && to.compare_numbers(from).is_ge() => {
            let (workers, skew) =
                (args.workers.as_ref().or(stock.workers.as_ref()), upgrades.skew.unwrap_or(Skew::Kubernetes));
            let wish = UpgradeRequest { system: system.map(|it| &**it), component, from, to, workers, skew };
            itinerary::plan(engine.catalog(), stock, &wish)?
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
    fn stock(&self, engine: &Engine, cluster: Option<&Snapshot>) -> anyhow::Result<Option<Stock>> {
        if let Some(cluster) = cluster {
            let (stock, gaps) = Stock::of_cluster(engine, cluster)?;
            super::warn_of_gaps(&gaps);
            return Ok(Some(stock));
        } else if self.context.is_empty() {
            return Ok(None);
        }
        let loaded = Listing::of(&self.context).load_leniently().complete()?;
        for (note, place) in loaded.remarks.iter().filter(|(note, _)| note.code == Code::NotChecked) {
            anstream::eprintln!("note: {}", one_line(&format!("{place}: {}", note.message)));
        }
        let mut stock = Stock::of_files(engine, &loaded);
        let has_table = |it: &&Located| engine.catalog().tables_of(&it.pin.system).next().is_some();
        for located in stock.pins.iter().filter(has_table).filter(|it| it.pin.version().is_none()) {
            let (system, file) = (located.pin.system.name(), located.file());
            anstream::eprintln!(
                "note: the route leaves out {system} in {}, whose version cannot be read",
                one_line(&file)
            );
        }
        stock.add_api_servers(self.control_plane.as_slice(), "--control-plane")?;
        Ok(Some(stock))
    }
}

/// The last step ends in the version that was asked for.
fn stop(step: &Step, component: &str, goal: &Version) -> Stop {
    let (component, to) = match step {
        Step::Main(series) if *series == goal.series => (component, goal.to_string()),
        Step::Main(series) => (component, series.to_string()),
        Step::Workers(series) => ("workers", series.to_string()),
    };
    Stop { component: component.into(), to, ..Stop::default() }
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
