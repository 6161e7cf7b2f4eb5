//! What can be learnt of a body without reading it whole, or when that has failed.

use crate::object::{Malformed, Reader};

/// Every value follows a comma or opens a list or mapping. Up to `exact_above`, it may count too many.
pub fn count_values(body: &[u8], exact_above: usize) -> usize {
    let is_mark = |byte: &&u8| matches!(byte, b',' | b'[' | b'{');
    let (mut is_in_string, mut is_escaped) = (false, false);
    let outside_strings = |byte: &&u8| {
        is_in_string ^= **byte == b'"' && !is_escaped;
        is_escaped = **byte == b'\\' && !is_escaped;
        !is_in_string
    };
    // The first two counts only spare most reviews the slower third.
    let marks = || b",[{".iter().map(|mark| memchr::memchr_iter(*mark, body).count()).sum();
    let at_most = if body.len() > exact_above { marks() } else { body.len() };
    if at_most > exact_above { body.iter().filter(outside_strings).filter(is_mark).count() } else { at_most }
}

pub fn uid(body: &[u8]) -> Option<String> {
    find(body, &["request", "uid"])
}

pub fn kind(body: &[u8]) -> Option<String> {
    find(body, &["request", "kind", "kind"])
}

/// The string under some keys. Whatever is wrong after it does not matter here.
fn find(body: &[u8], keys: &[&str]) -> Option<String> {
    let mut found = None;
    let _ = seek(&mut Reader::new(body.utf8_chunks().next()?.valid()), keys, &mut found);
    found
}

fn seek(reader: &mut Reader<'_>, keys: &[&str], found: &mut Option<String>) -> Result<(), Malformed> {
    let Some((wanted, rest)) = keys.split_first() else { return reader.value().map(|text| *found = Some(text)) };
    reader.mapping(|reader, key| match found {
        // Failing is the way to stop.
        Some(_) => Err(Malformed::Syntax(reader.position())),
        None if key == *wanted => seek(reader, rest, found),
        None => reader.skip(),
    })
}
