//! The dependencies in a `Chart.yaml`, with the `values.yaml` beside it.

use super::release::Release;
use super::values::Values;
use super::{Field, OnSighting};
use crate::build::{CONTENT, HAS_OTHER_TAGS};
use crate::object::Segment;
use crate::source::Document;

pub fn read(document: &Document, see: OnSighting<'_>) -> bool {
    let name = document.file().name();
    // Helm 2 kept them in a file of their own.
    if name != "Chart.yaml" && name != "requirements.yaml" {
        return false;
    }
    let (root, mut values) = (Field::root(&document.object), Values::default());
    values.add(&root.get(CONTENT));
    values.hide_if(root.node.get(HAS_OTHER_TAGS).exists());
    let values = values.root();
    for dependency in root.get("dependencies").items() {
        let [chart, repository, conditions] =
            ["name", "repository", "condition"].map(|key| dependency.text(key).unwrap_or_default());
        let is_enabled = conditions.split(',').find_map(|path| values.at(path.trim()).node().read::<bool>());
        // A chart in a folder has numbers of its author's own.
        if is_enabled != Some(false) && !repository.starts_with("file:") {
            let (alias, version) =
                (dependency.text("alias").unwrap_or(chart.clone()), dependency.get("version").written());
            Release { name: Some(&alias), chart: &chart, repository: &repository, version, status: None }
                .read_chart(&values.follow(&[Segment::Key(alias.to_string())]), see);
        }
    }
    values.read_images("", see);
    true
}
