//! Remembers where the keys of a mapping stand in its text, once someone has asked for one.
//!
//! A guard reads a dozen fields under `spec`, and would otherwise pass over all of it for each.

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use serde::de::{Deserializer, MapAccess, Visitor};

use super::node::{Node, Text, Type};

#[derive(Clone, Debug, Default)]
pub struct Outline(OnceLock<Box<[Entry]>>);

#[derive(Clone, Debug)]
struct Entry {
    key: Box<str>,
    /// In the text of the mapping.
    place: Range<usize>,
    inner: Outline,
}

impl Outline {
    /// The value under these keys. An outline has to be given the same node each time.
    pub fn descend<'a, 'k>(&self, node: Node<'a>, keys: impl IntoIterator<Item = &'k str>) -> Node<'a> {
        let found = keys.into_iter().try_fold((self, node), |(outline, node), key| {
            let entry = outline.entries(node).iter().rfind(|entry| &*entry.key == key)?;
            Some((&entry.inner, Node::from_valid(node.json().get(entry.place.clone())?)))
        });
        found.map(|(_, node)| node).unwrap_or_default()
    }

    fn entries(&self, node: Node<'_>) -> &[Entry] {
        if node.kind() != Type::Mapping {
            return &[];
        }
        let text = node.json();
        self.0.get_or_init(|| serde_json::Deserializer::from_str(text).deserialize_map(Cut(text)).unwrap_or_default())
    }
}

struct Cut<'a>(&'a str);

impl<'de> Visitor<'de> for Cut<'de> {
    type Value = Box<[Entry]>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a mapping")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut entries = Vec::new();
        while let Some((Text(key), super::Raw(value))) = map.next_entry()? {
            // The value is a slice of the mapping's text.
            let start = value.as_ptr().addr().wrapping_sub(self.0.as_ptr().addr());
            entries.push(Entry {
                key: key.into(),
                place: start..start.wrapping_add(value.len()),
                inner: Outline::default(),
            });
        }
        Ok(entries.into())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{any_json, seeded};

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn finds_what_a_pass_over_the_text_finds(value in any_json()) {
            let (text, outline) = (format!("{value:#}"), Outline::default());
            let node = Node::parse(&text);
            for first in node.keys() {
                for second in node.get(&first).keys().into_iter().chain(["other".to_owned()]) {
                    prop_assert_eq!(outline.descend(node, [&*first, &*second]).json(), node.get(&first).get(&second).json());
                }
            }
        }
    }
}
