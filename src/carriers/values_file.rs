//! A values file that no other document names, and a Talos machine configuration, which holds images alike.

use super::values::Values;
use super::{Field, Links, OnSighting};
use crate::object::Type;
use crate::source::Document;

pub fn read(manifest: &Document, links: &dyn Links, see: OnSighting<'_>) {
    let name = manifest.source.file.name();
    let is_machine =
        ["machine.install", "machine.kubelet"].iter().any(|it| manifest.object.at(it).kind() == Type::Mapping);
    if !is_machine && !manifest.source.file.is_values() {
        return;
    }
    let mut values = Values::default();
    // An environment's file may set only a tag, and leave the repository to the defaults.
    let defaults = (!is_machine && name != "values.yaml").then(|| links.file(manifest, "values.yaml")).flatten();
    defaults.iter().chain([manifest]).for_each(|file| values.add(&Field::of(file)));
    // The defaults are judged by themselves.
    values.root().read_images("", &mut |sighting| {
        if sighting.written.spot.manifest.as_ref().is_some_and(|own| own.source.file.path == manifest.source.file.path)
        {
            see(sighting);
        }
    });
}

/// A chart tests itself with the values in these folders, on a cluster that it throws away.
pub fn is_for_tests(manifest: &Document) -> bool {
    let folder = manifest.source.file.path.parent();
    folder.is_some_and(|it| (it.ends_with("ci") || it.ends_with("tests")) && it.with_file_name("Chart.yaml").exists())
}
