//! The labels and the gate that tie a Deployment or a pod to its Topology. Users store these, so they never change.

pub const TOPOLOGY_LABEL: &str = "skewgate.dev/topology";
pub const GROUP_LABEL: &str = "skewgate.dev/group";
/// On a pod while it waits to be placed, so that one `kubectl delete` finds all that do.
pub const GATED_LABEL: &str = "skewgate.dev/gated";
/// The scheduling gate at which it waits.
pub const GATE: &str = "skewgate.dev/placement";
