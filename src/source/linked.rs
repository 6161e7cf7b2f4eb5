//! YAML that a document refers to: another file, or a string of its own.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::text::Role;
use super::tree::Tree;
use super::{Document, File, Source, kustomization, objects, sections, sops, yaml};
use crate::object::Object;

/// A string comes from a review too, and its tree takes far more memory than its text.
const MAX_EMBEDDED_BYTES: usize = 128 << 10;
/// What the aliases in such a string may copy.
const EMBEDDED_COPY_BUDGET: usize = 1 << 20;

/// A string of YAML as JSON. `None` if it cannot be read, or is too large.
pub fn embedded_json(text: &str) -> Option<String> {
    let documents = sections::split(Some(text).filter(|text| text.len() <= MAX_EMBEDDED_BYTES)?).ok()?;
    let parse = |bytes| yaml::parse_within(text, bytes, &mut Vec::new(), EMBEDDED_COPY_BUDGET).ok();
    let tree = documents.iter().map(|it| parse(it.bytes())).find(|tree| !tree.as_ref().is_some_and(Tree::is_null));
    tree.map_or(Some("null".to_owned()), |tree| serde_json::to_string(&tree?).ok())
}

/// The documents of a file, as far as they can be read. A list stands under the key `items`.
pub fn linked(file: File) -> Vec<Document> {
    let Some(bytes) = file.path.is_file().then(|| file.read().ok()).flatten() else { return Vec::new() };
    let role = if kustomization::is_named_so(&file.path) { Role::Kustomization } else { Role::Manifest };
    let source = Arc::new(Source::new(file, bytes).in_role(role));
    let read = |document: sections::Section| {
        let tree = document.parse(&source.text, &mut Vec::new()).ok().filter(|tree| !sops::is_encrypted(tree))?;
        let object = (role == Role::Manifest && objects::looks_like_one(&tree)).then(|| Object::of(&tree)).flatten();
        let is_object = object.is_some();
        let object = match tree.items() {
            Some(items) => Object::of_mapping(&BTreeMap::from([("items", items)]))?,
            None => object.or_else(|| Object::of_mapping(&tree))?,
        };
        Some(Document {
            object: object.into(),
            source: source.clone(),
            section: document,
            item: None,
            is_encrypted: false,
            is_object,
        })
    };
    sections::split(&source.text).unwrap_or_default().into_iter().filter_map(read).collect()
}
