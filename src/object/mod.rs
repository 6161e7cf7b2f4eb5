//! A Kubernetes object as JSON text, the path of a field in it, and one write to it.

mod change;
mod json;
mod node;
mod outline;
pub mod patch;
mod path;
mod reader;
mod resource;
mod scan;
#[cfg(test)]
mod tests;
pub mod view;
mod whole;

pub use self::change::{Action, Change, Deletion, Origin, SHORT_GRACE_SECONDS, Sender};
pub use self::json::{Json, SortedMembers, Type};
pub use self::node::Node;
pub use self::path::{FieldPath, Segment};
pub use self::reader::{Malformed, Reader};
pub use self::resource::{
    APPLICATION, APPLICATION_SET, DAEMON_SET, DEPLOYMENT, GroupKind, JOB, NODE, POD, REPLICA_SET, ROLLOUT, Resource,
    STATEFUL_SET,
};
pub use self::whole::{Identity, Object};
