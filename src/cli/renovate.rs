//! `skewgate renovate`

use std::collections::HashSet;
use std::io::Write;
use std::path::PathBuf;

use itertools::Itertools;

use super::{Output, inputs};
use crate::judge::{Engine, Namespaces, Side};
use crate::report::renovate;
use crate::source::{Exclusions, Files};

#[derive(clap::Args)]
pub struct Args {
    /// Give rules only for the systems that these files have
    #[arg(long, value_name = "PATH")]
    context: Vec<PathBuf>,
}

pub fn run(args: &Args, engine: &Engine) -> anyhow::Result<Output> {
    let only = (!args.context.is_empty()).then(|| systems_in(&args.context, engine)).transpose()?;
    Output::of(|out| writeln!(out, "{:#}", renovate::preset(engine, only.as_ref())))
}

fn systems_in(paths: &[PathBuf], engine: &Engine) -> anyhow::Result<HashSet<String>> {
    let (exclusions, namespaces) = (Exclusions::new(&[])?, Namespaces::default());
    let build = inputs::context(engine, &Files::read(paths, &exclusions)?)?;
    let side = Side::new(engine, &build, &namespaces);
    let distinct = side.resources().unique_by(|(_, resource)| resource.document.id);
    let pins = distinct.flat_map(|(position, resource)| side.instance(position, resource).pins);
    let names = HashSet::from_iter(pins.map(|pin| pin.system.name().to_owned()));
    if names.is_empty() {
        anstream::eprintln!("note: no known system was found there, so the preset has no rules");
    }
    Ok(names)
}
