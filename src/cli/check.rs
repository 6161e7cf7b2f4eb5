//! `skewgate check`

use std::path::PathBuf;

use super::inputs::{Inputs, Manifests};
use super::{Format, Output};
use crate::engine::Engine;
use crate::offline;
use crate::report::{self, Report};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,

    /// Related objects, which are looked at but not judged
    #[arg(long, value_name = "PATH")]
    context: Vec<PathBuf>,

    /// How to print the findings
    #[arg(short, long, value_enum, default_value_t, value_name = "FORMAT")]
    output: Format,
}

pub fn run(args: &Args, engine: &Engine) -> anyhow::Result<Output> {
    let Manifests { new, old, context } = args.inputs.load(&args.context)?;
    let report = Report::new(&new, offline::judge(engine, &new.manifests, &old, &context));

    let mut output = Output { is_denied: !report.is_allowed(), ..Output::default() };
    match args.output {
        Format::Text => report::text::write(&report, &mut output.styled())?,
        Format::Json => report::json::write(&report, &mut output.text)?,
    }
    Ok(output)
}
