//! `skewgate check`

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::inputs::{self, Inputs};
use super::policy_change::{Policies, PolicyChange};
use super::{Output, Reporting};
use crate::cluster::Snapshot;
use crate::finding::Code;
use crate::guards::kubernetes;
use crate::judge::Engine;
use crate::object::Object;
use crate::offline::lineage::{self, Lineages};
use crate::offline::pins::Sides;
use crate::offline::{self, Past, Surroundings};
use crate::report::Report;
use crate::rules::version::Version;
use crate::source::archive::Archive;
use crate::source::{Base, Document, Exclusions, History, Loaded, rendered};

#[derive(clap::Args)]
#[command(mut_arg("paths", |paths| paths.required(false).required_unless_present("render")))]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// Take old objects from the merge base of this git revision and HEAD
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Judge what this shell command prints, in place of PATH; with --base it runs there too
    #[arg(long, value_name = "COMMAND")]
    render: Vec<String>,
    /// Take old objects, related objects and policies from this cluster, read-only
    #[arg(long, value_name = "FILE")]
    pub kubeconfig: Option<PathBuf>,
    /// Related objects, which are looked at but not judged
    #[arg(long, value_name = "PATH")]
    context: Vec<PathBuf>,
    /// The API server's version, for Nodes and machine-controller's workers; repeat it if they differ
    #[arg(long, value_parser = super::version, value_delimiter = ',', value_name = "VERSION")]
    control_plane: Vec<Version>,
    #[command(flatten)]
    reporting: Reporting,
}

pub fn run(args: &Args, today: &Engine, policies: &Policies<'_>, cluster: Option<&Snapshot>) -> anyhow::Result<Output> {
    let Inputs { paths, old, namespace, .. } = &args.inputs;
    inputs::refuse_second_stdin(&[paths, old, &args.context])?;
    let namespace = namespace.as_deref().or(cluster.map(Snapshot::default_namespace));
    // Its files are read until the end, as documents lead to them.
    let base = args.find_base()?;
    let policy_change = PolicyChange::find(base.as_ref(), policies, today)?;
    let engine = policy_change.judge(today);
    let (mut new, mut history) =
        if args.render.is_empty() { read(args, base.as_ref()) } else { render(args, base.as_ref()) }?;
    let mut given = args.inputs.list(old)?.load_without_templates();
    let mut related = args.inputs.list(&args.context)?.load_without_templates();
    for side in [&mut given, &mut related] {
        new.unreadable.append(&mut side.unreadable);
        new.remarks.extend(side.remarks.drain(..).filter(|(remark, _)| remark.code == Code::NotChecked));
    }
    let Loaded { manifests: mut context, others: other_context, .. } = related;
    let (old_others, mut old) = (std::mem::take(&mut given.others), given.into_all());
    offline::patches::take_up_encrypted(engine, &mut new, old.iter().chain(&history.old));
    let all = &mut [&mut *new.manifests, &mut old, &mut context, &mut history.old, &mut history.elsewhere];
    offline::namespaces::place(all, namespace, engine, cluster);
    let stored = new
        .manifests
        .iter()
        .map(|manifest| stored(&manifest.object, engine, cluster))
        .collect::<anyhow::Result<Vec<_>>>()?;

    // They have no identity, so no object pairs with one.
    old.extend(old_others);
    let (given, in_base) =
        (offline::pair(engine, &new.manifests, &old), offline::pair_in_history(engine, &new.manifests, &history));
    let in_cluster = stored.iter().map(|stored| stored.as_ref().map_or(Past::New, Past::Was));
    let pasts: Vec<_> = given
        .into_iter()
        .zip(in_base)
        .zip(in_cluster)
        .map(|((given, in_base), in_cluster)| given.or(in_base).or(in_cluster))
        .collect();

    let surroundings = Surroundings {
        context: &context,
        other_context: &other_context,
        opaque_patches: &new.opaque_patches,
        api_servers: &args.control_plane,
        cluster,
    };
    let mut verdicts = offline::judge(engine, &new.manifests, &pasts, surroundings);
    let lineages = base.as_ref().map(|base| Lineages::new(Archive::new(base)));
    // With a cluster, these guards have looked up what runs.
    if let Some(lineages) = lineages.as_ref().filter(|_| cluster.is_none()) {
        lineage::objects::revise(lineages, engine, &new.manifests, &pasts, &mut verdicts);
    }
    let sides = Sides {
        new: &new.manifests,
        pasts: &pasts,
        new_others: &new.others,
        old: &old,
        history: &history,
        stored: &stored,
        lineages: lineages.as_ref(),
    };
    let pins = offline::pins::judge(engine, sides, surroundings, &mut verdicts);
    if !pins.has_carriers && pins.compared == 0 && new.unreadable.is_empty() {
        inputs::require_objects(&new, paths)?;
    }
    new.remarks.extend(offline::patches::unread(engine, &new));
    let remarks = history.gaps.into_iter().chain(kubernetes::check_api_servers(&args.control_plane)).collect();
    let mut report = Report::new(engine, &new, verdicts, remarks).with_pins(&pins, &new);
    report.entries.extend(policy_change.entries(policies.files, today, &new));
    args.reporting.print(report, &new.unreadable)
}

impl Args {
    fn find_base(&self) -> anyhow::Result<Option<Base>> {
        let first = self.inputs.paths.first().filter(|_| self.render.is_empty());
        self.base
            .as_ref()
            .map(|revision| Base::find(revision, first.map_or(Path::new("."), PathBuf::as_path)))
            .transpose()
    }
}

fn read(Args { inputs, .. }: &Args, base: Option<&Base>) -> anyhow::Result<(Loaded, History)> {
    match base {
        Some(base) => base.compare(&inputs.paths, &Exclusions::new(&inputs.exclude)?),
        None => Ok((inputs.list(&inputs.paths)?.load_without_templates(), History::default())),
    }
}

fn render(args: &Args, base: Option<&Base>) -> anyhow::Result<(Loaded, History)> {
    if !args.inputs.paths.is_empty() {
        anstream::eprintln!("note: with --render only the command's output is judged, and PATH is not read");
    }
    let new = rendered::load(&args.render, Path::new("."))?;
    for command in &args.render {
        let has_printed = new.manifests.iter().any(|manifest| manifest.source.file.key.as_os_str() == command.as_str());
        ensure!(has_printed || !new.unreadable.is_empty(), "found no Kubernetes object in the output of {command}");
    }
    let Some(base) = base else { return Ok((new, History::default())) };
    let old = rendered::load(&args.render, &base.export_all()?).and_then(|old| Ok(old.complete()?));
    let old = old.with_context(|| {
        format!("in the base {} (check what is new in this change without --base)", base.short_commit())
    })?;
    Ok((new, History { old: old.manifests, ..History::default() }))
}

/// What the cluster holds for a guarded object.
fn stored(object: &Object, engine: &Engine, cluster: Option<&Snapshot>) -> anyhow::Result<Option<Document>> {
    let Some(cluster) = cluster else { return Ok(None) };
    let Some(binding) = engine.bindings_for(object).min_by_key(|it| it.watch.is_implied()) else { return Ok(None) };
    let stored = match cluster.stored(object, &binding.watch.resource) {
        Err(failure) if binding.watch.is_implied() => {
            anstream::eprintln!("warning: the versions of {object} were not compared: {failure}");
            None
        }
        stored => stored?,
    };
    Ok(stored.map(|stored| Document::detached(stored.into(), "the cluster")))
}
