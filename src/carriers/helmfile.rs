//! The releases of a helmfile.

use super::release::Release;
use super::values::Values;
use super::{Field, OnSighting, Sighting};
use crate::source::Document;

pub fn read(document: &Document, see: OnSighting<'_>) -> bool {
    let root = Field::root(&document.object);
    let releases = Vec::from_iter(root.get("releases").items().filter(|release| release.node.get("chart").exists()));
    for release in releases.iter().filter(|release| release.node.get("installed").json() != "false") {
        let mut values = Values::default();
        values.hide_if(["inherit", "secrets", "valuesTemplate"].iter().any(|key| release.node.get(key).exists()));
        release.get("values").items().for_each(|layer| values.add_file(&layer));
        values.set_each(&release.get("set"));
        let [name, chart] = ["name", "chart"].map(|key| release.text(key).unwrap_or_default());
        let listed = root.node.get("repositories").find_item("name", chart.split('/').next().unwrap_or_default());
        let repository = listed.and_then(|(_, repository)| repository.get("url").str()).unwrap_or_default();
        let version = release.get("version").written();
        let destination = release.texts(&["name", "namespace", "kubeContext"]);
        Release { name: Some(&name), chart: &chart, repository: &repository, version, status: None }
            .read(&values.root(), &mut |sighting| see(Sighting { destination: &destination, ..sighting }));
    }
    !releases.is_empty()
}
