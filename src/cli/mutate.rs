//! `skewgate mutate`, and `skewgate render`, which splits Topologies first

use std::collections::HashMap;

use anyhow::Context;
use clap::ArgAction;

use super::Output;
use super::inputs::{Inputs, Manifests};
use crate::facts::{Answer, Facts, Query};
use crate::judge::{Coverage, Engine, Verdict};
use crate::mutators::Stamping;
use crate::object::{Change, Object, Origin};
use crate::offline;
use crate::report::{self, Report, objects};
use crate::source::{Document, Loaded};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,

    /// Leave out the hash labels and the record of defaults, for files kept in git
    #[arg(long)]
    no_stamps: bool,

    /// Leave alone a Deployment unless it, or its Namespace among the inputs, has skewgate.dev/defaults=enabled; =false patches all
    #[arg(long, value_name = "BOOL", action = ArgAction::Set, num_args = 0..=1, require_equals = true)]
    #[arg(default_value_t = true, default_missing_value = "true", hide_possible_values = true)]
    opted_in_only: bool,

    /// How to print the objects
    #[arg(short, long, value_enum, default_value_t, value_name = "FORMAT")]
    output: objects::Format,
}

pub fn run(args: &Args, engine: &Engine) -> anyhow::Result<Output> {
    let Manifests { new, old } = args.inputs.load(engine)?;
    print_patched(args, engine, &new, &old)
}

/// Prints nothing if a Topology has an error, so that no half of a release is applied.
pub fn render(args: &Args, engine: &Engine) -> anyhow::Result<Output> {
    let Manifests { new, old } = args.inputs.load(engine)?;
    let (manifests, verdicts) = offline::render::split(engine, &new.manifests)?;
    let report = Report::new(engine, &new, verdicts, Vec::new());
    report::text::write_entries(&report, &mut anstream::stderr())?;
    if !report.is_allowed() {
        return Ok(Output { is_denied: true, ..Output::default() });
    }
    print_patched(args, engine, &Loaded { manifests, ..Loaded::default() }, &offline::render::split(engine, &old)?.0)
}

fn print_patched(args: &Args, engine: &Engine, new: &Loaded, old: &[Document]) -> anyhow::Result<Output> {
    let stamping = if args.no_stamps { Stamping::Off } else { Stamping::On };

    let (mut patched, mut verdicts, mut unasked) = (Vec::new(), Vec::new(), Vec::new());
    let namespaces =
        new.manifests.iter().map(|manifest| &*manifest.object).filter(|object| object.kind() == "Namespace");
    let namespaces: HashMap<_, _> = namespaces.filter_map(|object| Some((object.name()?, object))).collect();
    for (manifest, past) in new.manifests.iter().zip(offline::pair(engine, &new.manifests, old)) {
        let object = &*manifest.object;
        let change = Change::new(object, past.object(), Origin::File);
        let nowhere = |_: &Query| Answer::nowhere("related objects are not read here");
        let is_asked = is_opted_in(engine, &change, object.namespace().and_then(|name| namespaces.get(name).copied()));
        let mut verdict = match manifest.is_patch() || (args.opted_in_only && !is_asked) {
            true => Verdict::default(),
            false => Facts::gather(|facts| engine.mutate(&change, facts, stamping), nowhere),
        };
        unasked.extend((!is_asked && !verdict.patch.is_empty()).then(|| report::label(object)));
        let mut value = object.to_value().with_context(|| format!("{object} is nested too deeply to print"))?;
        json_patch::patch(&mut value, &verdict.patch).with_context(|| format!("cannot patch {object}"))?;
        patched.push(value);

        verdict.findings.extend(past.warning(engine, object).filter(|_| verdict.coverage == Coverage::Judged));
        verdicts.push(verdict);
    }
    let report = Report::new(engine, new, verdicts, Vec::new());
    report::text::write_entries(&report, &mut anstream::stderr())?;
    if !report.is_allowed() {
        return Ok(Output { is_denied: true, ..Output::default() });
    }
    if !unasked.is_empty() {
        let names = unasked.join(", ");
        anstream::eprintln!("note: patched without having opted in, which rolls pods that run already: {names}");
    }
    Output::of(|out| objects::write(patched, args.output, out))
}

/// Whether the API server would send this write to the webhook, as far as the files show.
fn is_opted_in(engine: &Engine, change: &Change<'_>, namespace: Option<&Object>) -> bool {
    engine.mutators_by_mode().map(|(mutator, _)| mutator.target()).any(|target| {
        namespace.is_some_and(|namespace| target.is_opted_in(namespace))
            || [change.object].into_iter().chain(change.old).any(|it| target.is_opted_in(it) || target.is_stamped(it))
    })
}
