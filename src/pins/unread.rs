//! What a limit kept from being read. Each system that it may hold gets one pin for all of it, which changes when
//! the text does.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{Basis, Pin};
use crate::carriers::{FieldRef, Form, Written};
use crate::catalog::{Catalog, Scale, System};
use crate::digest::sha256_hex;

const DIGITS: usize = 16;
/// Parts of the keys under which an image's version stands.
const KEY_PARTS: [&str; 4] = ["mage", "tag", "Tag", "version"];

/// By the name of the system.
#[derive(Default)]
pub struct UnreadParts(IndexMap<String, Pin>);

impl UnreadParts {
    /// For each system whose image the text names.
    pub fn add_text(&mut self, catalog: &Catalog, text: &str, at: &FieldRef) {
        let is_named = |system: &&Arc<System>| {
            let mut repositories = system.spec.images.iter().flat_map(|image| &image.repositories);
            repositories.any(|it| it.as_str().split('/').all(|segment| segment == "*" || text.contains(segment)))
        };
        self.add_versions(catalog.systems().filter(is_named), text, at);
    }

    /// Only the entries of the text that may hold a version count.
    pub fn add_versions<'a>(&mut self, systems: impl IntoIterator<Item = &'a Arc<System>>, text: &str, at: &FieldRef) {
        let entries = text.split("\\n").flat_map(|line| line.split(','));
        let versions: String = entries.filter(|entry| KEY_PARTS.iter().any(|part| entry.contains(part))).collect();
        if !versions.is_empty() {
            for system in systems {
                self.add(system, &versions, at);
            }
        }
    }

    pub fn add(&mut self, system: &Arc<System>, text: &str, at: &FieldRef) {
        let pin = self.0.entry(system.name().to_owned()).or_insert_with(|| {
            let written = Written { text: String::new(), form: Form::Unread, at: at.clone() };
            Pin { slot: format!("unread {}", system.name()), ..Pin::new(system, written, Scale::Own(None), Basis::Tag) }
        });
        pin.written.text = sha256_hex(format!("{}{text}", pin.written.text).as_bytes(), DIGITS);
    }

    pub fn into_pins(self) -> impl Iterator<Item = Pin> {
        self.0.into_values()
    }
}
