//! The containers of Deployments, StatefulSets, DaemonSets and Argo Rollouts.

use super::{Carrier, Holds, Input, OnSighting, Setting, Sighting, Subject, Written};
use crate::object::{DAEMON_SET, DEPLOYMENT, ROLLOUT, STATEFUL_SET};
use crate::rules::Image;

/// Each is held against the whole pod, and no real pod comes near this. Later ones are reported as unread.
const MAX_CONTAINERS: usize = 50;
const HOLDS: &[Holds] = &[Holds::Images("spec.template.spec.containers[*].image")];

pub static CARRIERS: [Carrier; 4] = [
    Carrier { resource: DEPLOYMENT, holds: HOLDS, read },
    Carrier { resource: STATEFUL_SET, holds: HOLDS, read },
    Carrier { resource: DAEMON_SET, holds: HOLDS, read },
    Carrier { resource: ROLLOUT, holds: HOLDS, read },
];

fn read(input: Input<'_>, see: OnSighting<'_>) {
    // It is its operator's business.
    if input.object.has_controller() {
        return;
    }
    let pod = input.root().at("spec.template.spec");
    for (index, container) in pod.get("containers").items().enumerate() {
        let Some(reference) = container.text("image") else { continue };
        let (image, name) = (Image::split(reference.trim()), container.text("name").unwrap_or_default());
        let at = container.get("image").reference();
        if index >= MAX_CONTAINERS {
            see(Sighting::unread(container.node.json(), at));
            continue;
        }
        let sighting = Sighting::new(Subject::Image(image.repository), Written::tag_of(image, at), &name);
        see(Sighting { setting: Setting::Container { container: container.node, pod: pod.node }, ..sighting });
    }
}
