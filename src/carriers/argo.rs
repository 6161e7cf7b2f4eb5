//! Argo CD: an Application, and the template of an ApplicationSet.

use std::borrow::Cow;

use super::values::Values;
use super::{Carrier, ChartStatus, Field, Holds, Input, OnSighting, Release, Revision, Sighting, Subject, Written};
use crate::build::CONTENT;
use crate::object::{APPLICATION, APPLICATION_SET};
use crate::rules::Image;

/// Argo CD keeps this many unless it is told otherwise.
const MAX_SYNCS: usize = 10;

pub static CARRIERS: [Carrier; 2] = [
    Carrier {
        resource: APPLICATION,
        holds: &[
            Holds::Chart("spec.source.chart", &["spec.source"]),
            Holds::Chart("spec.source.repoURL", &["spec.source"]),
            Holds::Chart("spec.sources[*].chart", &["spec.sources"]),
            Holds::Chart("spec.sources[*].repoURL", &["spec.sources"]),
            Holds::Values(&["spec.source.helm", "spec.sources[*].helm"]),
        ],
        read: |input, see| read(input, "spec", see),
    },
    Carrier {
        resource: APPLICATION_SET,
        // These are written seldom, and every list of charts takes room in the webhook configuration.
        holds: &[Holds::Values(&["spec.template.spec.source", "spec.template.spec.sources"])],
        read: read_template,
    },
];

/// Where a builder has made its Applications, those are read.
fn read_template(input: Input<'_>, see: OnSighting<'_>) {
    if !input.object.at(CONTENT).exists() {
        read(input, "spec.template.spec", see);
    }
}

fn read(input: Input<'_>, path: &str, see: OnSighting<'_>) {
    for source in sources_of(&input.root().at(path)) {
        // A builder has put those of a folder that is at hand into its objects.
        for image in source
            .at("kustomize.images")
            .items()
            .filter(|_| input.document.is_some() && !source.node.get(CONTENT).exists())
        {
            let argument = image.node.string();
            let own = Image::split(argument.rsplit('=').next().unwrap_or_default());
            let slot = argument.split('=').next().map_or(own, Image::split).repository;
            see(Sighting::new(Subject::Image(own.repository), Written::tag_of(own, image.reference()), slot));
        }
        let chart = chart_of(&source).unwrap_or_default().into_owned();
        let status = status_of(&input.root(), &chart);
        let release = Release::new(chart, source.string("repoURL"), source.get("targetRevision").written());
        Release { status, ..release }.read(&values_of(&source).root(), see);
    }
}

/// Argo CD ignores `source` beside `sources`.
fn sources_of<'a>(holder: &Field<'a>) -> Vec<Field<'a>> {
    let sources = Vec::from_iter(holder.get("sources").items());
    if sources.is_empty() { vec![holder.get("source")] } else { sources }
}

fn chart_of<'a>(source: &Field<'a>) -> Option<Cow<'a, str>> {
    source.text("chart").or_else(|| source.text("repoURL").filter(|url| url.starts_with("oci://")))
}

/// The history holds only the syncs that succeeded, oldest first.
fn status_of(application: &Field<'_>, chart: &str) -> ChartStatus {
    let syncs = Vec::from_iter(application.at("status.history").items());
    let revision = |sync: &Field<'_>| {
        Some(Revision::new(version_in(sync, application, chart)?.into_owned(), sync.node.get("deployedAt")))
    };
    let revisions = Vec::from_iter(syncs.iter().rev().take(MAX_SYNCS).map_while(revision));
    let status = application.node.get("status");
    let is_healthy = status.at("health.status").is("Healthy");
    let troubled = status.at(if is_healthy { "operationState.startedAt" } else { "health.lastTransitionTime" });
    let troubled = if troubled.exists() { troubled } else { status.get("reconciledAt") };
    ChartStatus::new(revisions.first().map(|last| last.version.clone()), revisions, troubled)
}

fn version_in<'a>(sync: &Field<'a>, application: &Field<'a>, chart: &str) -> Option<Cow<'a, str>> {
    let has_sources = ["source", "sources"].iter().any(|key| sync.node.get(key).exists());
    let sources = if has_sources { sources_of(sync) } else { sources_of(&application.get("spec")) };
    let index = sources.iter().position(|source| chart_of(source).is_some_and(|own| own == chart))?;
    match sync.node.get("revisions").items().nth(index) {
        Some(revision) => revision.str(),
        None => sync.text("revision").filter(|_| sources.len() == 1),
    }
}

fn values_of<'a>(source: &Field<'a>) -> Values<'a> {
    let (helm, mut values) = (source.get("helm"), Values::default());
    values.add_files(helm.get("valueFiles").items());
    values.add(&helm.get(if helm.node.get("valuesObject").exists() { "valuesObject" } else { "values" }));
    values.set_each(&helm.get("parameters"));
    values
}
