//! The `images` and `helmCharts` of a kustomization.

use super::release::Release;
use super::values::Values;
use super::{Field, Form, Links, OnSighting, Sighting, Subject, Written};
use crate::source::Document;

pub fn read(manifest: &Document, links: &dyn Links, see: OnSighting<'_>) -> bool {
    if !manifest.is_kustomization() {
        return false;
    }
    let root = Field::of(manifest);
    for image in root.get("images").items() {
        let name = image.text("name").unwrap_or_default();
        let written = match (image.get("newTag").written(), image.get("digest").written()) {
            (tag, _) if tag.is_version() => tag,
            (_, digest) if digest.is_version() => Written { form: Form::Digest, ..digest },
            _ => continue,
        };
        see(Sighting::new(
            Subject::Image { repository: &image.text("newName").unwrap_or(name.clone()) },
            written,
            &name,
        ));
    }
    for entry in root.get("helmCharts").items() {
        let mut values = Values::default();
        let add_file = |values: &mut Values, path: Field<'_>| {
            path.node.str().inspect(|path| values.add_file(links.file(manifest, path)));
        };
        add_file(&mut values, entry.get("valuesFile"));
        values.add(&entry.get("valuesInline"));
        entry.get("additionalValuesFiles").items().for_each(|path| add_file(&mut values, path));
        let [chart, repository] = ["name", "repo"].map(|key| entry.text(key).unwrap_or_default());
        let (name, version) = (entry.text("releaseName").unwrap_or(chart.clone()), entry.get("version").written());
        let destination = entry.texts(&["releaseName", "namespace"]);
        Release { name: Some(&name), chart: &chart, repository: &repository, version, status: None }
            .read(&values.root(), &mut |sighting| see(Sighting { destination: &destination, ..sighting }));
    }
    true
}
