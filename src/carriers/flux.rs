//! Flux: a HelmRelease, and the OCIRepository or HelmChart that its `chartRef` names.

use super::release::Release;
use super::values::Values;
use super::{Carrier, ChartStatus, Field, Form, Holds, Input, Links, OnSighting, Revision, Written};
use crate::object::{Node, Object, Resource};
use crate::source::{Document, KUSTOMIZATION_NAMES};

pub const RELEASE: Resource = releases_of("helm.toolkit.fluxcd.io");
pub const SOURCES: &str = "source.toolkit.fluxcd.io";
pub const OCI_REPOSITORY: Resource = Resource::new(SOURCES, "OCIRepository", "ocirepositories");
pub const HELM_CHART: Resource = Resource::new(SOURCES, "HelmChart", "helmcharts");
const FIRST_GENERATION: &[Holds] =
    &[Holds::Chart { name: "spec.chart.name", fields: &["spec.chart"] }, Holds::Values(&["spec.values"])];

pub static CARRIERS: [Carrier; 5] = [
    Carrier {
        resource: RELEASE,
        holds: &[
            Holds::Chart { name: "spec.chart.spec.chart", fields: &["spec.chart"] },
            Holds::Values(&["spec.values", "spec.chartRef"]),
        ],
        read: read_release,
    },
    Carrier { resource: releases_of("helm.fluxcd.io"), holds: FIRST_GENERATION, read: read_first_generation },
    Carrier { resource: releases_of("flux.weave.works"), holds: FIRST_GENERATION, read: read_first_generation },
    Carrier {
        resource: OCI_REPOSITORY,
        holds: &[Holds::Chart { name: "spec.url", fields: &["spec.url", "spec.ref"] }],
        read: read_source,
    },
    Carrier {
        resource: HELM_CHART,
        holds: &[Holds::Chart { name: "spec.chart", fields: &["spec.chart", "spec.version", "spec.sourceRef"] }],
        read: read_source,
    },
];

const fn releases_of(group: &'static str) -> Resource {
    Resource::new(group, "HelmRelease", "helmreleases")
}

/// A chart's name, where it is from, and its version.
struct Chart {
    name: String,
    repository: String,
    version: Written,
}

fn read_release(document: Input<'_>, see: OnSighting<'_>) {
    let root = document.root();
    let chart = match document.chart_source {
        Some(source) => {
            let chart = chart_in_source(Input::alone(source));
            Chart { version: Written { spot: root.at("spec.chartRef").spot(), ..chart.version }, ..chart }
        }
        None => chart_in(&root.at("spec.chart.spec"), document),
    };
    chart.as_release(&status_of(document.object)).read(&values_of(document).root(), see);
}

fn read_first_generation(document: Input<'_>, see: OnSighting<'_>) {
    let source = document.root().at("spec.chart");
    let [chart, repository] = ["name", "repository"].map(|key| source.text(key).unwrap_or_default());
    Release {
        name: None,
        chart: &chart,
        repository: &repository,
        version: source.get("version").written(),
        status: None,
    }
    .read(&values_of(document).root(), see);
}

/// A source's values and status are in the release that refers to it.
fn read_source(source: Input<'_>, see: OnSighting<'_>) {
    let release = source.in_file.and_then(|(own, links)| Some(Input::in_file(links.release_of(own)?, links)));
    let mut values = release.map(values_of).unwrap_or_default();
    values.is_partial |= release.is_none();
    let status = release.map(|release| status_of(release.object)).unwrap_or_default();
    chart_in_source(source).as_release(&status).read_chart(&values.root(), see);
}

fn chart_in_source(source: Input<'_>) -> Chart {
    let spec = source.root().get("spec");
    if source.object.is_a(&HELM_CHART.kind) {
        return chart_in(&spec, source);
    }
    // The first that is set wins.
    let version = match ["digest", "semver", "tag"].map(|key| spec.get("ref").get(key).written()) {
        [digest, ..] if digest.form != Form::Absent => Written { form: Form::Digest, ..digest },
        [_, range, _] if range.form != Form::Absent => range,
        [.., tag] => tag,
    };
    Chart { name: spec.text("url").unwrap_or_default().into_owned(), repository: String::new(), version }
}

/// In the spec of a HelmChart. Flux ignores the version of a chart in git, so that has no name here.
fn chart_in(spec: &Field<'_>, document: Input<'_>) -> Chart {
    let [chart, kind, name] =
        ["chart", "sourceRef.kind", "sourceRef.name"].map(|keys| spec.text(keys).unwrap_or_default());
    let source = document.in_file.and_then(|(manifest, links)| links.object(manifest, "HelmRepository", &name));
    let url = source.and_then(|source| source.object.at("spec.url").str()).unwrap_or_default();
    let is_versioned = !matches!(&*kind, "GitRepository" | "Bucket");
    Chart {
        name: if is_versioned { chart.into_owned() } else { String::new() },
        repository: format!("{name} {url}"),
        version: spec.get("version").written(),
    }
}

impl Chart {
    fn as_release<'a>(&'a self, status: &'a ChartStatus) -> Release<'a> {
        let version = self.version.clone();
        Release { name: None, chart: &self.name, repository: &self.repository, version, status: Some(status) }
    }
}

/// The entry of a release's history that runs.
pub fn deployed(release: &Object) -> Node<'_> {
    release.at("status.history").find_item("status", "deployed").map(|(_, entry)| entry).unwrap_or_default()
}

/// Flux lists the history newest first.
pub fn status_of(release: &Object) -> ChartStatus {
    let version = |entry: Node<'_>| Some(entry.get("chartVersion").str()?.into_owned());
    let revision = |entry| Some(Revision::new(version(entry)?, entry.get("lastDeployed")));
    let revisions = release.at("status.history").items().into_iter().filter_map(revision).collect();
    let troubled = release.condition("Ready").get("lastTransitionTime");
    ChartStatus::new(version(deployed(release)), revisions, troubled)
}

fn values_of(release: Input<'_>) -> Values {
    let (spec, mut values) = (release.root().get("spec"), Values::default());
    for reference in spec.get("valuesFrom").items() {
        let [kind, name] = ["kind", "name"].map(|key| reference.text(key).unwrap_or_default());
        let key = reference.text("valuesKey").unwrap_or("values.yaml".into());
        let Some((manifest, links)) = release.in_file.filter(|_| kind == "ConfigMap") else {
            values.is_partial = true;
            continue;
        };
        let entry = links.object(manifest, &kind, &name).map(|config_map| Field::of(config_map).get("data").get(&key));
        match (entry, reference.text("targetPath")) {
            (Some(entry), Some(path)) => values.set(&path, &entry),
            (Some(entry), None) => values.add(&entry),
            (None, _) => values.add_file(generated_from(manifest, links, &name, &key)),
        }
    }
    values.add(&spec.get("values"));
    values
}

/// The file from which the kustomization beside a release makes this entry of a ConfigMap.
fn generated_from(release: &Document, links: &dyn Links, name: &str, key: &str) -> Option<Document> {
    let kustomization = KUSTOMIZATION_NAMES.iter().find_map(|name| links.file(release, name))?;
    let (_, generator) = kustomization.object.at("configMapGenerator").find_item("name", name)?;
    generator.get("files").items().into_iter().find_map(|entry| {
        let entry = entry.str()?;
        let (own_key, path) = entry.split_once('=').or_else(|| Some((entry.rsplit('/').next()?, &entry)))?;
        links.file(&kustomization, Some(path).filter(|_| own_key == key)?)
    })
}
