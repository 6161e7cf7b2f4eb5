//! `skewgate check`

use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::inputs::Inputs;
use super::policy_change::{Policies, PolicyChange};
use super::{Output, Reporting, inputs};
use crate::build::{Build, FoundBy, Resource};
use crate::cluster::Snapshot;
use crate::facts::Cluster;
use crate::finding::Code;
use crate::guards::kubernetes;
use crate::judge::{
    Claims, Comparison, Engine, History, Instance, Judge, Namespaces, Old, Side, Surroundings, untraced,
};
use crate::plan::fix::{self, Refusals};
use crate::plan::review::{self, Review};
use crate::report::{Format, Report};
use crate::rules::Version;
use crate::source::archive::Archive;
use crate::source::rewrite::{self, Replacement};
use crate::source::{Base, Earlier, Exclusions, File, Files, Leniency, Unreadable, rendered};
use crate::text::{one_line, some_of};

#[derive(clap::Args)]
#[command(mut_arg("paths", |paths| paths.required(false).required_unless_present_any(["render", "tf_plan"])))]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// Take old objects from the merge base of this git revision and HEAD
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Judge what this shell command prints, in place of PATH; with --base it runs there too
    #[arg(long, value_name = "COMMAND")]
    render: Vec<String>,
    /// Judge this output of `terraform show -json` or `tofu show -json`, or - for standard input; it needs no PATH
    #[arg(long, value_name = "FILE")]
    tf_plan: Vec<PathBuf>,
    /// Take old objects, related objects and policies from this cluster, read-only
    #[arg(long, value_name = "FILE")]
    pub kubeconfig: Option<PathBuf>,
    /// Related objects, which are looked at but not judged
    #[arg(long, value_name = "PATH")]
    context: Vec<PathBuf>,
    /// The API server's version, for Nodes and machine-controller's workers; repeat it if they differ
    #[arg(long, value_delimiter = ',', value_name = "VERSION")]
    control_plane: Vec<Version>,
    /// Report only on this environment
    #[arg(long, value_name = "NAME")]
    env: Option<String>,
    /// Rewrite each refused version to the furthest one on its way that passes
    #[arg(long, conflicts_with_all = ["render", "tf_plan"])]
    fix: bool,
    #[command(flatten)]
    reporting: Reporting,
}

/// All that a check reads besides the files that it judges.
#[derive(Clone, Copy)]
struct Check<'a> {
    args: &'a Args,
    today: &'a Engine,
    policies: &'a Policies<'a>,
    policy_change: &'a PolicyChange,
    snapshot: Option<&'a Snapshot>,
    exclusions: &'a Exclusions,
    base: Option<&'a Base>,
    in_base: &'a Earlier<'a>,
    /// Those of `--old`.
    given: &'a Earlier<'a>,
    context: &'a Files<'a>,
    /// It reports only on what PATH and `--env` ask for.
    is_narrowed: bool,
}

pub fn run(args: &Args, today: &Engine, policies: &Policies, snapshot: Option<&Snapshot>) -> anyhow::Result<Output> {
    let Inputs { paths, old, exclude, .. } = &args.inputs;
    inputs::refuse_second_stdin(&[paths, old, &args.context, &args.tf_plan])?;
    let has_past = args.base.is_some() || !old.is_empty() || snapshot.is_some();
    ensure!(has_past || !args.fix, "--fix needs the old versions; add --base, --old or --kubeconfig");
    let (base, exclusions) = (args.find_base()?, &Exclusions::new(exclude)?);
    let base = base.as_ref();
    let policy_change = &PolicyChange::find(base, policies, today)?;

    // The process ends sooner than thousands of files are freed.
    let files = ManuallyDrop::new(args.read(base, exclusions)?);
    let in_base = &base.map(|base| args.read_base(base, &files, exclusions)).transpose()?.unwrap_or_default();
    let given = &Earlier::copy(Files::read(old, exclusions)?, &files);
    let context = &Files::read(&args.context, exclusions)?;
    let check = Check {
        args,
        today,
        policies,
        policy_change,
        snapshot,
        exclusions,
        base,
        in_base,
        given,
        context,
        is_narrowed: true,
    };
    let fixed = if args.fix { Some(files.with(&check.fix(&files)?)) } else { None };
    check.judge(fixed.as_ref().unwrap_or(&files), |report, unreadable| args.reporting.print(report, unreadable))
}

impl Check<'_> {
    /// Gives what it has written.
    fn fix(&self, files: &Files<'_>) -> anyhow::Result<Vec<Replacement>> {
        let refusals = |mut report: Report<'_>, unreadable: &[Unreadable]| {
            ensure!(
                unreadable.is_empty(),
                "nothing was fixed, since not all of the input can be read: {}",
                some_of(unreadable, "; ")
            );
            if self.args.reporting.warnings_as_errors {
                report.promote_warnings();
            }
            Ok(Refusals::among(report.changes.unwrap_or_default().1, &report.entries))
        };
        // An edit reaches every environment that has its line.
        let everywhere =
            |edits: &[Replacement]| Self { is_narrowed: false, ..*self }.judge(&files.with(edits), refusals);
        let fixes = fix::find(self.policy_change.judge(self.today), self.judge(files, refusals)?, &everywhere)?;
        rewrite::write_all(&fixes.replacements)?;
        fixes.edits.iter().for_each(|edit| anstream::eprintln!("fixed {}", edit.summary()));
        fixes.left.iter().for_each(|cause| anstream::eprintln!("not fixed: {}", one_line(cause)));
        Ok(fixes.replacements)
    }

    /// `finish` takes the report, and what could not be read.
    fn judge<T>(
        &self,
        files: &Files<'_>,
        finish: impl FnOnce(Report<'_>, &[Unreadable]) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let Self { args, today, policies, policy_change, snapshot, exclusions, base, in_base, given, context, .. } =
            *self;
        let Inputs { paths, old, namespace, .. } = &args.inputs;
        let (engine, cluster) = (policy_change.judge(today), snapshot.map(|it| it as &dyn Cluster));
        let claims = Claims::new(engine);
        let new_build = args.build(&claims, files, if old.is_empty() { &in_base.files } else { &given.files });
        let base_build = args.build(&claims, &in_base.files, files);
        let given_build = claims.build_beside(&given.files, Some(files));
        let context_build = claims.build(context);
        let documents = [files, &in_base.files, &given.files, context].into_iter().flat_map(Files::documents);
        let namespaces = Namespaces::new(
            engine,
            namespace.as_deref().or(snapshot.map(Snapshot::default_namespace)),
            documents,
            cluster,
        );
        let [new, base_side, given_side, context_side] =
            [&new_build, &base_build, &given_build, &context_build].map(|build| Side::new(engine, build, &namespaces));

        let environment = inputs::environment_named(&new_build, args.env.as_deref())?.filter(|_| self.is_narrowed);
        let is_chosen = |index| environment.is_none_or(|own| own == index);
        let is_named = |file: &File| !self.is_narrowed || files.is_named(&file.key);
        let is_counted = |(index, _), resource: &Resource| is_chosen(index) && resource.files().any(is_named);
        let is_wanted = |instance: &Instance| is_chosen(instance.position.0) && instance.files().any(is_named);
        let compare =
            |side, earlier, is_base| Comparison::of_changes(&new, Old { side, earlier, is_base }, &is_counted);
        let with_base = compare(&base_side, in_base, true);
        let mut comparison = if old.is_empty() { with_base } else { compare(&given_side, given, false).or(with_base) };
        for gap in cluster.map(|cluster| comparison.look_up(&new, cluster, &is_wanted)).transpose()?.unwrap_or_default()
        {
            anstream::eprintln!("warning: {gap}");
        }

        let history = base.filter(|_| args.render.is_empty()).map(|base| History::new(Archive::new(base), &claims));
        let surroundings = Surroundings { context: Some(&context_side), api_servers: &args.control_plane, cluster };
        let of_plans = super::terraform_plans::judge(&args.tf_plan, engine, files, surroundings, &mut comparison)?;
        let judge = Judge::new(&new, &comparison, surroundings);
        let mut outcome = judge.run(is_wanted, history.as_ref());
        if base.is_some() || !old.is_empty() || cluster.is_some() {
            review::note_ends_of_life(&judge, &is_wanted, &mut outcome);
        }
        let (side, earlier) = if old.is_empty() { (&base_side, in_base) } else { (&given_side, given) };
        let is_for_reviewer = matches!(args.reporting.output, Format::Markdown);
        let review =
            is_for_reviewer.then(|| Review::of(&judge, Old { side, earlier, is_base: false }, &outcome, &is_wanted));
        if let Some(base) = base.filter(|_| args.render.is_empty() && environment.is_none()) {
            untraced::add(engine, files, &comparison, &base.edited(files, exclusions), &mut outcome);
        }

        let mut loaded = inputs::loaded(files, &new_build, Leniency::Since(in_base));
        for (files, build) in [(&given.files, &given_build), (context, &context_build)] {
            let mut other = inputs::loaded(files, build, Leniency::Templates);
            loaded.unreadable.append(&mut other.unreadable);
            loaded.remarks.extend(other.remarks.into_iter().filter(|(remark, _)| remark.code == Code::NotChecked));
        }
        let problems = inputs::problems(files, &new_build, Some(&base_build));
        let has_other_input = || !args.tf_plan.is_empty() || inputs::has_infrastructure(files);
        if outcome.has_seen_nothing() && loaded.unreadable.is_empty() && problems.is_empty() && !has_other_input() {
            inputs::require_objects(&loaded, paths)?;
        }
        outcome.extend(of_plans);
        loaded.remarks.extend(problems);
        let about_all = in_base.gaps.iter().cloned().chain(kubernetes::check_api_servers(&args.control_plane));
        loaded.remarks.extend(about_all.map(|finding| (finding, None)));
        let mut report =
            Report { environments: new_build.environments.iter().collect(), ..Report::new(engine, &loaded, outcome) };
        report.review = review.unwrap_or_default();
        report.first_file = report.first_file.or_else(|| Some(files.documents().next()?.file().clone()));
        report.entries.extend(policy_change.entries(policies.files, today, &loaded));
        finish(report, &loaded.unreadable)
    }
}

impl Args {
    fn find_base(&self) -> anyhow::Result<Option<Base>> {
        let first = self.inputs.paths.first().filter(|_| self.render.is_empty());
        let path = first.map_or(Path::new("."), PathBuf::as_path);
        self.base.as_ref().map(|revision| Base::find(revision, path)).transpose()
    }

    fn read<'a>(&self, base: Option<&Base>, exclusions: &'a Exclusions) -> anyhow::Result<Files<'a>> {
        let paths = &self.inputs.paths;
        if self.render.is_empty() {
            return base.map_or_else(|| Ok(Files::read(paths, exclusions)?), |base| base.today(paths, exclusions));
        }
        if !paths.is_empty() {
            anstream::eprintln!("note: with --render only the command's output is judged, and PATH is not read");
        }
        let outputs = rendered::files(&self.render, Path::new("."))?;
        for (command, output) in self.render.iter().zip(outputs.listed.values()) {
            let is_empty = output.documents.is_empty() && output.fault.is_none();
            ensure!(!is_empty, "found no Kubernetes object in the output of {command}");
        }
        Ok(outputs)
    }

    fn read_base<'a>(&self, base: &'a Base, today: &'a Files, left_out: &Exclusions) -> anyhow::Result<Earlier<'a>> {
        if self.render.is_empty() {
            return base.earlier(today, left_out);
        }
        let read = || {
            let files = rendered::files(&self.render, &base.export_all()?)?;
            files.loaded(Leniency::Strict, |_| false).complete()?;
            anyhow::Ok(Earlier { files, ..Earlier::default() })
        };
        let advice = "check what is new in this change without --base";
        read().with_context(|| format!("in the base {} ({advice})", base.short_commit()))
    }

    /// Each command's output is an environment.
    fn build<'a>(&self, claims: &Claims<'_>, files: &'a Files<'a>, counterpart: &'a Files<'a>) -> Build {
        if self.render.is_empty() {
            return claims.build_beside(files, Some(counterpart));
        }
        let outputs = self.render.iter().cloned().zip(files.listed.values().map(|output| output.documents.clone()));
        Build::of_clusters(FoundBy::Render, outputs)
    }
}
