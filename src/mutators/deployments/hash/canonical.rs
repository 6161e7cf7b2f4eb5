//! RFC 8785 JSON. The crate for it sorts and buffers every mapping, which the tree has done already.

use std::io::Write;
use std::ops::Range;

use crate::object::Json;

/// Up to here a double holds every integer, so it is written as it is.
const EXACT_INTEGERS: u64 = 1 << 53;

/// The text of a mapping, and where in it the value of one of its own keys stands.
pub fn with_place_of(whole: &Json<'_>, key: &str) -> Option<(Vec<u8>, Range<usize>)> {
    let mut writer = Writer { text: Vec::with_capacity(4096), depth: 0, wanted_key: key, place: None };
    writer.value(whole)?;
    Some((writer.text, writer.place?))
}

struct Writer<'a> {
    text: Vec<u8>,
    depth: usize,
    wanted_key: &'a str,
    place: Option<Range<usize>>,
}

impl Writer<'_> {
    fn value(&mut self, value: &Json<'_>) -> Option<()> {
        match value {
            Json::Null => self.text.extend(b"null"),
            Json::Bool(on) => write!(self.text, "{on}").ok()?,
            Json::Number(number) if number.as_i64().is_some_and(|it| it.unsigned_abs() <= EXACT_INTEGERS) => {
                serde_json::to_writer(&mut self.text, number).ok()?
            }
            Json::Number(number) => serde_json_canonicalizer::to_writer(number, &mut self.text).ok()?,
            Json::Text(text) => self.string(text)?,
            Json::List(items) => self.collection(*b"[]", items.iter().map(|item| (None, item)))?,
            Json::Mapping(members) if members.iter().all(|(key, _)| key.is_ascii()) => {
                self.collection(*b"{}", members.iter().map(|(key, member)| (Some(key), member)))?
            }
            Json::Mapping(members) => {
                let mut members: Vec<_> = members.iter().collect();
                members.sort_by(|(a, _), (b, _)| a.encode_utf16().cmp(b.encode_utf16()));
                self.collection(*b"{}", members.into_iter().map(|(key, member)| (Some(key), member)))?
            }
        }
        Some(())
    }

    fn string(&mut self, text: &str) -> Option<()> {
        if text.bytes().any(|byte| matches!(byte, ..b' ' | b'"' | b'\\')) {
            return serde_json::to_writer(&mut self.text, text).ok();
        }
        self.text.push(b'"');
        self.text.extend_from_slice(text.as_bytes());
        self.text.push(b'"');
        Some(())
    }

    fn collection<'v>(
        &mut self,
        [open, close]: [u8; 2],
        entries: impl Iterator<Item = (Option<&'v str>, &'v Json<'v>)>,
    ) -> Option<()> {
        self.text.push(open);
        for (index, (key, value)) in entries.enumerate() {
            self.text.extend((index > 0).then_some(b','));
            if let Some(key) = key {
                self.string(key)?;
                self.text.push(b':');
            }
            let start = self.text.len();
            self.depth += 1;
            self.value(value)?;
            self.depth -= 1;
            if self.depth == 0 && key == Some(self.wanted_key) {
                self.place = Some(start..self.text.len());
            }
        }
        self.text.push(close);
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::object::Node;
    use crate::testing::{any_json, seeded};

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn is_what_the_crate_writes(part in any_json(), other in any_json()) {
            let text = json!({"z": {"part": other}, "part": part, "a": [EXACT_INTEGERS, EXACT_INTEGERS + 1]}).to_string();
            let whole = Node::parse(&text).to_tree().unwrap();
            let part = whole.get("part").unwrap();
            let (ours, place) = with_place_of(&whole, "part").unwrap();
            prop_assert_eq!(&ours[place], serde_json_canonicalizer::to_vec(&part.to_value()).unwrap());
            prop_assert_eq!(ours, serde_json_canonicalizer::to_vec(&whole.to_value()).unwrap());
        }
    }
}
