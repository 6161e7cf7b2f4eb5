//! A service of Docker Compose, which a builder has described as a pod.

use super::{Field, OnSighting, Setting, Sighting, Subject, Written};
use crate::build::COMPOSE;
use crate::rules::Image;
use crate::source::Document;

pub fn read(document: &Document, see: OnSighting<'_>) {
    let pod = Field::root(&document.object).get(COMPOSE);
    let container = pod.get("container");
    let Some(reference) = container.text("image") else { return };
    let image = Image::split(reference.trim());
    let sighting =
        Sighting::new(Subject::Image(image.repository), Written::tag_of(image, container.get("image").reference()), "");
    see(Sighting { setting: Setting::Container { container: container.node, pod: pod.node }, ..sighting });
}
