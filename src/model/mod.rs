//! What the guards, the engine and both doors talk about: objects, changes, facts and findings.

mod change;
mod code;
pub mod digest;
mod facts;
mod finding;
mod json;
mod node;
mod object;
mod outline;
mod path;
mod pointer;
pub mod policy;
mod raw;
mod resource;
mod scan;
pub mod text;
pub mod view;

pub use change::{Action, Change, Deletion, Origin, Sender};
pub use code::Code;
pub use facts::{API_SERVERS, Answer, Facts, Failure, KubeconfigSecret, Query, Related, Select, Stop, or_nothing};
pub use finding::{ALLOW_ANNOTATION, Finding, Findings, Severity, Token, Waiver};
pub use json::{Json, Members};
pub use node::{Node, Type};
pub use object::{Identity, Object};
pub use path::{FieldPath, Segment};
pub use pointer::{Pattern, Pointer};
pub use raw::Raw;
pub use resource::{GroupKind, Resource};
