//! Flux: a HelmRelease, and the OCIRepository or HelmChart that its `chartRef` names.

use std::borrow::Cow;

use super::release::Release;
use super::values::Values;
use super::{Carrier, Document, Field, Form, Holds, Links, See, Written};
use crate::manifest::{KUSTOMIZATION_NAMES, Manifest};
use crate::object::{Object, Resource};

pub const RELEASE: Resource = releases_of("helm.toolkit.fluxcd.io");
pub const SOURCES: &str = "source.toolkit.fluxcd.io";
const VALUES: Holds = Holds::Values(&["spec.values"]);
const FIRST_GENERATION: &[Holds] = &[Holds::Chart { name: "spec.chart.name", fields: &["spec.chart"] }, VALUES];

pub static CARRIERS: [Carrier; 5] = [
    Carrier {
        resource: RELEASE,
        holds: &[Holds::Chart { name: "spec.chart.spec.chart", fields: &["spec.chart"] }, VALUES],
        read: read_release,
    },
    Carrier { resource: releases_of("helm.fluxcd.io"), holds: FIRST_GENERATION, read: read_first_generation },
    Carrier { resource: releases_of("flux.weave.works"), holds: FIRST_GENERATION, read: read_first_generation },
    Carrier {
        resource: Resource::new(SOURCES, "OCIRepository", "ocirepositories"),
        holds: &[Holds::Chart { name: "spec.url", fields: &["spec.url", "spec.ref"] }],
        read: read_oci_repository,
    },
    Carrier {
        resource: Resource::new(SOURCES, "HelmChart", "helmcharts"),
        holds: &[Holds::Chart { name: "spec.chart", fields: &["spec.chart", "spec.version", "spec.sourceRef"] }],
        read: read_helm_chart,
    },
];

const fn releases_of(group: &'static str) -> Resource {
    Resource::new(group, "HelmRelease", "helmreleases")
}

fn read_release(document: Document<'_>, see: See<'_>) {
    let (root, values) = (document.root(), values_of(document));
    let template = root.at("spec.chart.spec");
    let ((chart, repository), running) = (chart_of(&template, document), deployed(document.object));
    let version = template.get("version").written();
    Release { name: None, chart: &chart, repository: &repository, version, running: running.as_deref() }
        .read(&values.root(), see);
}

fn read_first_generation(document: Document<'_>, see: See<'_>) {
    let source = document.root().at("spec.chart");
    let [chart, repository] = ["name", "repository"].map(|key| source.text(key).unwrap_or_default());
    Release {
        name: None,
        chart: &chart,
        repository: &repository,
        version: source.get("version").written(),
        running: None,
    }
    .read(&values_of(document).root(), see);
}

fn read_oci_repository(document: Document<'_>, see: See<'_>) {
    let spec = document.root().get("spec");
    // The first that is set wins.
    let version = match ["digest", "semver", "tag"].map(|key| spec.get("ref").get(key).written()) {
        [digest, ..] if digest.form != Form::Absent => Written { form: Form::Digest, ..digest },
        [_, range, _] if range.form != Form::Absent => range,
        [.., tag] => tag,
    };
    read_source(document, &spec.text("url").unwrap_or_default(), "", version, see);
}

fn read_helm_chart(document: Document<'_>, see: See<'_>) {
    let spec = document.root().get("spec");
    let (chart, repository) = chart_of(&spec, document);
    read_source(document, &chart, &repository, spec.get("version").written(), see);
}

/// Its values and what runs are with the release that refers to it.
fn read_source(source: Document<'_>, chart: &str, repository: &str, version: Written, see: See<'_>) {
    let release = source.in_file.and_then(|(manifest, links)| {
        let release = links.release_of(manifest)?;
        Some(Document { object: &release.object, in_file: Some((release, links)) })
    });
    let mut values = release.map(values_of).unwrap_or_default();
    values.is_partial |= release.is_none();
    let running = release.and_then(|release| deployed(release.object));
    Release { name: None, chart, repository, version, running: running.as_deref() }.read_chart(&values.root(), see);
}

/// The chart's name and where it is from. Flux ignores the version of a chart in git, so that has no name here.
fn chart_of(spec: &Field<'_>, document: Document<'_>) -> (String, String) {
    let [chart, kind, name] =
        ["chart", "sourceRef.kind", "sourceRef.name"].map(|keys| spec.text(keys).unwrap_or_default());
    let source = document.in_file.and_then(|(manifest, links)| links.object(manifest, "HelmRepository", &name));
    let url = source.and_then(|source| source.object.at("spec.url").str()).unwrap_or_default();
    let is_versioned = !matches!(&*kind, "GitRepository" | "Bucket");
    (if is_versioned { chart.into_owned() } else { String::new() }, format!("{name} {url}"))
}

/// The version of the chart that a release runs.
pub fn deployed(release: &Object) -> Option<Cow<'_, str>> {
    let (_, entry) = release.at("status.history").find_item("status", "deployed")?;
    entry.get("chartVersion").str()
}

fn values_of(release: Document<'_>) -> Values {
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
fn generated_from(release: &Manifest, links: &dyn Links, name: &str, key: &str) -> Option<Manifest> {
    let kustomization = KUSTOMIZATION_NAMES.iter().find_map(|name| links.file(release, name))?;
    let (_, generator) = kustomization.object.at("configMapGenerator").find_item("name", name)?;
    generator.get("files").items().into_iter().find_map(|entry| {
        let entry = entry.str()?;
        let (own_key, path) = entry.split_once('=').or_else(|| Some((entry.rsplit('/').next()?, &entry)))?;
        links.file(&kustomization, Some(path).filter(|_| own_key == key)?)
    })
}
