//! The command line: one file per command.

mod audit;
mod check;
mod doctor;
mod explain;
mod help;
mod inputs;
mod mutate;
mod path;
mod plan;
mod policy_change;
mod rbac;
mod renovate;
mod serve;
mod terraform_plans;
mod test;
mod webhooks;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::policy_change::Policies;
use crate::cluster::Snapshot;
use crate::facts::Failure;
use crate::finding::{Code, Finding, Severity};
use crate::judge::Engine;
use crate::policy::files::PolicyFiles;
use crate::policy::{Policy, Settings, files, presets, schema};
use crate::releases::outdated;
use crate::report;
use crate::report::text::write_unreadable;
use crate::report::{Report, objects};
use crate::source::{LoadError, Unreadable};
use crate::text::{one_line, some_of};

/// Stops Kubernetes upgrades and layouts that cannot work: in a pull request, in Terraform and at admission.
#[derive(Parser)]
#[command(version, after_help = "Exit status: 0 allowed, 1 denied, 2 could not judge.")]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// A file or folder of GatePolicies [default for commands on files: .skewgate.yaml]
    #[arg(long, global = true, value_name = "PATH")]
    policy: Vec<PathBuf>,

    /// A built-in system to enforce, or all; the others only warn
    #[arg(long, global = true, value_delimiter = ',', value_parser = presets::checked, value_name = "NAME")]
    preset: Vec<String>,
}

#[derive(Subcommand)]
enum Command {
    /// Judge a change to a repository, or manifests
    Check(check::Args),
    /// Show what a repository or a cluster runs, when its support ends, what to write next, and the faults that stand
    Audit(audit::Args),
    /// Run test suites for policies
    Test(test::Args),
    /// Print manifests as the webhook would patch them
    Mutate(mutate::Args),
    /// Print manifests as `mutate` does, with each Topology's Deployment split into its groups
    Render(mutate::Args),
    /// Show where the replicas go
    Plan(plan::Args),
    /// Show the shortest legal upgrade, and write its first step
    Path(path::Args),
    /// Print a Renovate preset that proposes only the next legal step
    Renovate(renovate::Args),
    /// Say what a finding code means, or what a system's rule is
    Explain(explain::Args),
    /// Run the admission webhook
    Serve(serve::Args),
    /// Print the webhook configurations, ready for `kubectl apply -f -`
    Webhooks(webhooks::Args),
    /// Print a ClusterRole for the lookups that the active guards make
    Rbac(rbac::Args),
    /// Check an installation from outside, and say what to mend
    Doctor(doctor::Args),
    /// Print skewgate's CustomResourceDefinitions
    Crds,
    /// Print the JSON Schema of GatePolicy, for editors
    Schema,
    /// Print completions for a shell
    Completions(help::Args),
    /// Print the help of every command as Markdown
    Reference,
    /// Print the list of systems as Markdown
    #[command(hide = true)]
    Systems,
    /// Print the finding codes as Markdown
    #[command(hide = true)]
    Codes,
    /// Name the systems whose rules or tables end before their newest release
    #[command(hide = true)]
    Outdated,
}

impl Command {
    fn is_on_files(&self) -> bool {
        match self {
            Self::Check(_) | Self::Mutate(_) | Self::Render(_) | Self::Plan(_) => true,
            Self::Path(_) | Self::Explain(_) | Self::Renovate(_) => true,
            Self::Audit(args) => !args.paths.is_empty(),
            _ => false,
        }
    }
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

#[derive(clap::Args)]
struct Reporting {
    /// How to print the findings
    #[arg(short, long, value_enum, default_value_t, value_name = "FORMAT")]
    output: report::Format,
    /// Deny on a warning too, unless it is an error that was let through
    #[arg(long)]
    warnings_as_errors: bool,
}

impl Reporting {
    /// With anything `unreadable`, the findings on the rest are printed and the exit status is 2.
    fn print(&self, mut report: Report<'_>, unreadable: &[Unreadable]) -> anyhow::Result<Output> {
        report.add_unreadable(unreadable);
        if self.warnings_as_errors {
            report.promote_warnings();
        }
        let mut output = Output::denied_if(!report.is_allowed());
        if !unreadable.is_empty() {
            let causes = some_of(unreadable.iter(), "; ");
            output.unjudged = Some(anyhow::anyhow!("could not judge all of the input: {causes}"));
        }
        match self.output {
            report::Format::Text => report.write(self.output, &mut output.styled())?,
            _ => report.write(self.output, &mut output.text)?,
        }
        Ok(output)
    }
}

/// What a command has to show. Nothing is printed until it is complete.
#[derive(Default)]
struct Output {
    text: Vec<u8>,
    is_denied: bool,
    /// Why the text is not the whole answer.
    unjudged: Option<anyhow::Error>,
}

const ALLOWED: u8 = 0;
const DENIED: u8 = 1;
const COULD_NOT_JUDGE: u8 = 2;

pub fn run() -> ExitCode {
    execute(Cli::parse()).and_then(print).unwrap_or_else(|error| {
        // With standard error gone too, the status is all that is left.
        let _ = show(&error, &mut anstream::stderr());
        ExitCode::from(COULD_NOT_JUDGE)
    })
}

fn execute(Cli { command, policy, preset }: Cli) -> anyhow::Result<Output> {
    crate::releases::chosen_day()?;
    let mut paths = policy.clone();
    if policy.is_empty()
        && command.is_on_files()
        && let Some(path) = files::default_paths().into_iter().find(|path| path.exists())
    {
        anstream::eprintln!("note: using the policies in {}", path.display());
        paths.push(path);
    }
    let files = PolicyFiles::load(paths, preset)?;
    let cluster = match &command {
        Command::Check(check::Args { kubeconfig: Some(path), .. })
        | Command::Path(path::Args { kubeconfig: Some(path), .. }) => Some(Snapshot::open(Some(path))?),
        Command::Audit(args) if args.paths.is_empty() => Some(Snapshot::open(args.kubeconfig.as_deref())?),
        _ => None,
    };
    let stored = cluster.as_ref().map(stored_policies).transpose()?.unwrap_or_default();
    let engine = Engine::new(Settings::merge(stored.iter().chain(&files.policies), &files.presets)?);
    // The server logs them as JSON instead.
    let conflicts = engine
        .settings
        .conflicts
        .iter()
        .map(|it| Finding::new(Severity::Warning, Code::PolicyConflict, it.to_string()));
    for warning in conflicts.chain(engine.settings.cautions.clone()).filter(|_| !matches!(command, Command::Serve(_))) {
        if let Some(finding) = engine.apply_policy(warning, None, None) {
            anyhow::ensure!(!finding.is_error(), "{finding}");
            writeln!(io::stderr(), "{}: {finding}", finding.severity.as_ref())?;
        }
    }
    let policies = Policies { named: &policy, files: &files, stored: &stored };
    match command {
        Command::Check(args) => check::run(&args, &engine, &policies, cluster.as_ref()),
        Command::Audit(args) => audit::run(&args, &engine, cluster.as_ref()),
        Command::Test(args) => test::run(&args, &files),
        Command::Completions(args) => help::completions(&args),
        Command::Systems => Output::of(|out| report::systems::write_markdown(&engine.catalog, out)),
        Command::Codes => Output::of(|out| explain::table_of_codes(out)),
        Command::Reference => help::reference(),
        Command::Mutate(args) => mutate::run(&args, &engine),
        Command::Render(args) => mutate::render(&args, &engine),
        Command::Plan(args) => plan::run(&args, &engine),
        Command::Path(args) => path::run(&args, &engine, cluster.as_ref()),
        Command::Explain(args) => explain::run(&args, &engine),
        Command::Serve(args) => serve::run(args, engine, files),
        Command::Webhooks(args) => webhooks::run(&args, &engine),
        Command::Rbac(args) => rbac::run(&args, &engine),
        Command::Doctor(args) => doctor::run(&args, &files),
        Command::Renovate(args) => renovate::run(&args, &engine),
        Command::Outdated => {
            Output::of(|out| outdated::all(&engine.catalog).iter().try_for_each(|it| writeln!(out, "{it}")))
        }
        Command::Crds => Output::of(|out| objects::write(schema::crds(), objects::Format::Yaml, out)),
        Command::Schema => Output::of(|out| writeln!(out, "{:#}", schema::json_schema())),
    }
}

/// In the order in which the webhook merges them.
fn stored_policies(cluster: &Snapshot) -> anyhow::Result<Vec<Policy>> {
    let mut policies = match cluster.policies() {
        Err(Failure::Forbidden { permission }) => {
            anstream::eprintln!("warning: this account may not {permission}, so the cluster's policies do not apply");
            Vec::new()
        }
        listed => listed?,
    };
    match cluster.chart_policy() {
        Ok(policy) => policies.extend(policy),
        Err(error) => anstream::eprintln!("warning: {error:#}, so a policy among the chart's values does not apply"),
    }
    Ok(policies)
}

/// Nobody asked for these kinds, so the rest of the answer stands.
fn warn_of_gaps(failures: &[Failure]) {
    if !failures.is_empty() {
        anstream::eprintln!("warning: some objects were not seen: {}", some_of(failures.iter(), "; "));
    }
}

fn print(output: Output) -> anyhow::Result<ExitCode> {
    // A reader that has seen enough, such as `head`, does not change the verdict.
    let written = io::stdout().write_all(&output.text).err().filter(|error| error.kind() != io::ErrorKind::BrokenPipe);
    let failure = written.map(|error| anyhow::Error::new(error).context("cannot write the output")).or(output.unjudged);
    failure.map_or(Ok(ExitCode::from(if output.is_denied { DENIED } else { ALLOWED })), Err)
}

fn show(error: &anyhow::Error, out: &mut dyn Write) -> io::Result<()> {
    for unreadable in error.downcast_ref::<LoadError>().into_iter().flat_map(|error| &error.0) {
        write_unreadable(unreadable, out)?;
    }
    writeln!(out, "skewgate: {}", one_line(&format!("{error:#}")))
}

impl Output {
    fn denied_if(is_denied: bool) -> Self {
        Self { is_denied, ..Self::default() }
    }

    fn of<E: Into<anyhow::Error>>(write: impl FnOnce(&mut Vec<u8>) -> Result<(), E>) -> anyhow::Result<Self> {
        let mut text = Vec::new();
        write(&mut text).map_err(Into::into).map(|()| Self { text, ..Self::default() })
    }

    /// A writer that keeps colours only if standard output shows them.
    fn styled(&mut self) -> anstream::AutoStream<&mut Vec<u8>> {
        anstream::AutoStream::new(&mut self.text, anstream::AutoStream::choice(&io::stdout()))
    }
}
