//! `skewgate completions` and `skewgate reference`, which both come from the parser

use std::io::Write;

use clap::CommandFactory;

use super::{Cli, Output};

#[derive(clap::Args)]
pub struct Args {
    /// The shell to complete in
    shell: clap_complete::Shell,
}

pub fn completions(args: &Args) -> anyhow::Result<Output> {
    let mut output = Output::default();
    clap_complete::generate(args.shell, &mut Cli::command(), "skewgate", &mut output.text);
    Ok(output)
}

pub fn reference() -> anyhow::Result<Output> {
    let (mut output, mut top) = (Output::default(), Cli::command().disable_help_subcommand(true));
    top.build();
    writeln!(output.text, "# CLI reference")?;
    for command in [&top].into_iter().chain(top.get_subcommands()).filter(|command| !command.is_hide_set()) {
        let help = command.clone().render_help().to_string();
        writeln!(output.text, "\n## {}\n\n```text\n{}\n```", command.get_name(), help.trim_end())?;
    }
    Ok(output)
}
