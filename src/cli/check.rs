//! `skewgate check`

use std::path::PathBuf;

use super::inputs::{Inputs, Manifests};
use super::{Format, Output};
use crate::engine::Engine;
use crate::guards::kubernetes;
use crate::offline::{self, Surroundings};
use crate::report::{self, Entry, Report};
use crate::rules::version::Version;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,

    /// Related objects, which are looked at but not judged
    #[arg(long, value_name = "PATH")]
    context: Vec<PathBuf>,

    /// The API server's version, for Nodes and machine-controller's workers; repeat it if they differ
    #[arg(long, value_parser = super::version, value_delimiter = ',', value_name = "VERSION")]
    control_plane: Vec<Version>,

    /// How to print the findings
    #[arg(short, long, value_enum, default_value_t, value_name = "FORMAT")]
    output: Format,
}

pub fn run(args: &Args, engine: &Engine) -> anyhow::Result<Output> {
    let Manifests { new, old, context } = args.inputs.load(&args.context)?;
    let surroundings = Surroundings { old: &old, context: &context, api_servers: &args.control_plane };
    let mut report = Report::new(&new, offline::judge(engine, &new.manifests, surroundings));
    let among_servers = kubernetes::check_api_servers(&args.control_plane);
    report.entries.extend(among_servers.map(|finding| Entry { finding, object: None, place: None }));

    let mut output = Output { is_denied: !report.is_allowed(), ..Output::default() };
    match args.output {
        Format::Text => report::text::write(&report, &mut output.styled())?,
        Format::Json => report::json::write(&report, &mut output.text)?,
    }
    Ok(output)
}
