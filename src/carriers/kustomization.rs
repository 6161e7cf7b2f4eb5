//! The `helmCharts` of a kustomization, and the `images` that it sets in what cannot be seen.

use super::release::Release;
use super::values::Values;
use super::{Field, Form, OnSighting, PinnedImage, Sighting, Subject, Written};
use crate::source::Document;

pub fn read(document: &Document, see: OnSighting<'_>) -> bool {
    if !document.file().is_kustomization() {
        return false;
    }
    let root = Field::root(&document.object);
    with_images(root.get("images").items(), see, |see| {
        root.get("helmCharts").items().for_each(|it| read_chart(&it, see))
    });
    true
}

fn read_chart(entry: &Field<'_>, see: OnSighting<'_>) {
    let (file, inline, mut values) = (entry.get("valuesFile"), entry.get("valuesInline"), Values::default());
    let layers = match entry.text("valuesMerge").as_deref() {
        Some("merge") => vec![inline, file],
        Some("replace") if inline.node.exists() => vec![inline],
        _ => vec![file, inline],
    };
    layers.into_iter().chain(entry.get("additionalValuesFiles").items()).for_each(|layer| values.add_file(&layer));
    let [chart, repository] = ["name", "repo"].map(|key| entry.text(key).unwrap_or_default());
    let (name, version) = (entry.text("releaseName").unwrap_or(chart.clone()), entry.get("version").written());
    let destination = entry.texts(&["releaseName", "namespace"]);
    Release { name: Some(&name), chart: &chart, repository: &repository, version, status: None }
        .read(&values.root(), &mut |sighting| see(Sighting { destination: &destination, ..sighting }));
}

/// Reads charts whose output kustomize gives these `images`, and then the images themselves.
pub fn with_images<'a>(entries: impl Iterator<Item = Field<'a>>, see: OnSighting<'_>, read: impl Fn(OnSighting<'_>)) {
    let image = |entry: Field<'_>| {
        let written = match (entry.get("newTag").written(), entry.get("digest").written()) {
            (tag, _) if tag.is_version() => tag,
            (_, digest) if digest.is_version() => Written { form: Form::Digest, ..digest },
            _ => return None,
        };
        let name = entry.text("name")?.into_owned();
        Some(PinnedImage { repository: entry.text("newName").map_or(name.clone(), String::from), name, written })
    };
    let images = Vec::from_iter(entries.filter_map(image));
    read(&mut |sighting| see(Sighting { pinned_images: &images, ..sighting }));
    for PinnedImage { name, repository, written } in &images {
        see(Sighting::new(Subject::Image { repository }, written.clone(), name));
    }
}
