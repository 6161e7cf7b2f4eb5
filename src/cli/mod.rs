//! The command line: one file per command.

mod check;
mod inputs;
mod mutate;
mod plan;
mod serve;
mod webhooks;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::engine::Engine;
use crate::manifest::LoadError;
use crate::model::text::one_line;
use crate::report::text::write_unreadable;

/// Guards replica layouts, version skew and Deployment defaults, at admission and offline.
#[derive(Parser)]
#[command(version, after_help = "Exit status: 0 allowed, 1 denied, 2 could not judge.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Judge manifests as the webhook would
    Check(check::Args),
    /// Print manifests as the webhook would patch them
    Mutate(mutate::Args),
    /// Show where the replicas go
    Plan(plan::Args),
    /// Run the admission webhook
    Serve(serve::Args),
    /// Print the webhook configurations, ready for `kubectl apply -f -`
    Webhooks(webhooks::Args),
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

/// What a command has to show. Nothing is printed until it is complete.
#[derive(Default)]
struct Output {
    text: Vec<u8>,
    is_denied: bool,
}

const DENIED: u8 = 1;
const COULD_NOT_JUDGE: u8 = 2;

pub fn run() -> ExitCode {
    let engine = Engine::new();
    let output = match Cli::parse().command {
        Command::Check(args) => check::run(&args, &engine),
        Command::Mutate(args) => mutate::run(&args, &engine),
        Command::Plan(args) => plan::run(&args, &engine),
        Command::Serve(args) => serve::run(args, engine),
        Command::Webhooks(args) => webhooks::run(&args, &engine),
    };
    output.and_then(print).unwrap_or_else(|error| {
        // With standard error gone too, the status is all that is left.
        let _ = explain(&error, &mut anstream::stderr());
        ExitCode::from(COULD_NOT_JUDGE)
    })
}

fn print(output: Output) -> anyhow::Result<ExitCode> {
    match io::stdout().write_all(&output.text) {
        // A reader that has seen enough, such as `head`, does not change the verdict.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(anyhow::Error::new(error).context("cannot write the output"))
        }
        _ if output.is_denied => Ok(ExitCode::from(DENIED)),
        _ => Ok(ExitCode::SUCCESS),
    }
}

fn explain(error: &anyhow::Error, out: &mut dyn Write) -> io::Result<()> {
    for unreadable in error.downcast_ref::<LoadError>().into_iter().flat_map(|error| &error.0) {
        write_unreadable(unreadable, out)?;
    }
    writeln!(out, "skewgate: {}", one_line(&format!("{error:#}")))
}

impl Output {
    /// A writer that keeps colours only if standard output shows them.
    fn styled(&mut self) -> anstream::AutoStream<&mut Vec<u8>> {
        anstream::AutoStream::new(&mut self.text, anstream::AutoStream::choice(&io::stdout()))
    }
}
