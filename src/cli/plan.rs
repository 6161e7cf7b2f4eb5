//! `skewgate plan`

use super::inputs::{Inputs, Manifests};
use super::{Format, Output};
use crate::engine::Engine;
use crate::guards::layout::Plan;
use crate::guards::polardbx;
use crate::model::{Findings, Object};
use crate::offline;
use crate::report::plan::Planned;
use crate::report::{self, Report};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,

    /// How to print the plans
    #[arg(short, long, value_enum, default_value_t, value_name = "FORMAT")]
    output: Format,
}

pub fn run(args: &Args, engine: &Engine) -> anyhow::Result<Output> {
    let Manifests { mut new, old, .. } = args.inputs.load(&[])?;
    new.manifests.retain(|manifest| manifest.object.is_a(&polardbx::CLUSTER.kind));
    anyhow::ensure!(!new.manifests.is_empty(), "found no PolarDBXCluster to plan");

    let mut plans = Vec::new();
    for (manifest, past) in new.manifests.iter().zip(offline::pair(&new.manifests, &old)) {
        let mut before = past.object().map(plans_of).unwrap_or_default();
        for plan in plans_of(&manifest.object) {
            let old = before.iter().position(|old| old.component == plan.component).map(|at| before.swap_remove(at));
            plans.push(Planned { object: &manifest.object, plan, old });
        }
    }
    // Judged as new, since a fault leaves its component without a plan however old the fault is.
    let findings = Report::new(&new, offline::judge(engine, &new.manifests, Default::default()));
    report::text::write_entries(&findings, &mut anstream::stderr())?;

    let mut output = Output { is_denied: !findings.is_allowed(), ..Output::default() };
    match args.output {
        Format::Text => report::plan::write_text(&plans, &mut output.text)?,
        Format::Json => report::plan::write_json(&plans, &mut output.text)?,
    }
    Ok(output)
}

fn plans_of(object: &Object) -> Vec<Plan> {
    polardbx::plans(object, &mut Findings::default())
}
