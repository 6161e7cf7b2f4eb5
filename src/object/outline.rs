//! Remembers where the keys of a mapping stand in its text, once someone has asked for one.
//!
//! A guard reads a dozen fields under `spec`, and would otherwise pass over all of it for each.

use std::ops::Range;
use std::sync::OnceLock;

use smol_str::SmolStr;

use super::{Malformed, Node, Reader};

#[derive(Clone, Debug, Default)]
pub struct Outline(OnceLock<Vec<Entry>>);

#[derive(Clone, Debug)]
struct Entry {
    key: SmolStr,
    /// In the text of the mapping.
    place: Range<usize>,
    inner: Outline,
}

impl Outline {
    /// Reads a mapping, and outlines it and the mappings under the keys `inner` on the way.
    pub fn read(reader: &mut Reader<'_>, inner: &[&str]) -> Result<Self, Malformed> {
        let (length, mut entries) = (reader.rest().len(), Vec::new());
        let origin = reader.position();
        reader.mapping(|reader, key| {
            let start = length - reader.rest().len();
            let is_outlined = inner.contains(&&*key) && reader.rest().starts_with('{');
            let inner = if is_outlined { Self::read(reader, &[])? } else { reader.skip().map(|()| Self::default())? };
            entries.push(Entry { key: key.into(), place: start..reader.position() - origin, inner });
            Ok(())
        })?;
        Ok(Self(entries.into()))
    }

    /// The value under these keys, if the last one is there. An outline has to be given the same node each time.
    pub fn descend<'a, 'k>(&self, node: Node<'a>, keys: impl IntoIterator<Item = &'k str>) -> Option<Node<'a>> {
        let found = keys.into_iter().try_fold((self, node), |(outline, node), key| {
            let entry = outline.entries(node).iter().rfind(|entry| entry.key == key)?;
            Some((&entry.inner, Node::from_valid(node.json().get(entry.place.clone())?)))
        });
        found.map(|(_, node)| node)
    }

    fn entries(&self, node: Node<'_>) -> &[Entry] {
        self.0.get_or_init(|| {
            let entry = |(key, value): (Node<'_>, Node<'_>)| Entry {
                key: key.string().into(),
                place: value.place_in(node.json()),
                inner: Self::default(),
            };
            node.members().map(entry).collect()
        })
    }
}
