//! Reads files as kubectl would, and keeps the exact place of every value.
//!
//! The text of a file is cut into sections, and each syntax parses its sections into the same tree. A tree becomes a
//! [`Document`], which holds the same [`Object`](crate::object::Object) that the webhook reads. Only a document that is
//! patched or pointed into is parsed again, into a [`Value`] that knows its origin.

mod allowance;
pub mod archive;
mod base;
mod before;
mod comments;
mod contents;
mod document;
mod edits;
mod exclusions;
mod fault;
mod file;
mod files;
mod git;
pub mod hcl;
mod json;
pub mod lines;
mod listing;
mod loaded;
mod log;
mod objects;
mod origin;
pub mod rendered;
pub mod rewrite;
mod scalar;
mod sections;
mod sops;
mod template;
#[cfg(test)]
mod tests;
mod text;
mod tree;
mod value;
mod yaml;

pub use self::base::{Base, Earlier};
pub use self::before::Before;
pub use self::comments::Commented;
pub use self::contents::Contents;
pub use self::document::{Document, DocumentId, DocumentKind, Location, fingerprint};
pub use self::edits::Edited;
pub use self::exclusions::Exclusions;
use self::fault::Fault;
pub use self::fault::{LoadError, Unreadable};
pub use self::file::{File, KUSTOMIZATION_NAMES, tidy};
pub use self::files::Files;
pub use self::git::{UNSHALLOW, author_of};
pub use self::listing::{Listing, is_go_template, is_repository};
pub use self::loaded::{Leniency, Loaded, load};
pub use self::log::Commit;
pub use self::sections::embedded_json;
pub use self::text::{Place, Source};
pub use self::tree::number;
pub use self::value::Value;
