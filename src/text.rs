//! Puts text from users into messages so that it stays text.

use std::borrow::Cow;
use std::fmt::Display;

use itertools::Itertools;

/// As long as the longest object name.
const MAX_CHARS: usize = 253;

/// Shortened, and with control characters escaped.
pub fn brief(text: &str) -> String {
    one_line(&shortened(text)).into_owned()
}

/// Shortened, escaped and in double quotes.
pub fn quoted(text: &str) -> String {
    format!("{:?}", shortened(text))
}

/// At most so many bytes of it.
pub fn cut(mut text: String, bytes: usize) -> String {
    text.truncate(text.floor_char_boundary(bytes));
    text
}

fn shortened(text: &str) -> Cow<'_, str> {
    match text.char_indices().nth(MAX_CHARS) {
        Some((end, _)) => format!("{}...", text.split_at(end).0).into(),
        None => text.into(),
    }
}

/// Escapes what [`is_unsafe_to_print`].
pub fn one_line(text: &str) -> Cow<'_, str> {
    // With no early exit this is done many bytes at a time.
    if !text.bytes().fold(false, |found, byte| found | !(b' '..=b'~').contains(&byte)) {
        return text.into();
    }
    let escape = |c: char| if is_unsafe_to_print(c) { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(escape).collect()
}

/// The API server drops a warning that holds a control character, and terminals obey them. The others
/// break a line, or change the direction in which the rest of it is shown.
pub fn is_unsafe_to_print(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The first few items joined by `separator`, and a count of the rest.
pub fn some_of(items: impl IntoIterator<Item: Display>, separator: &str) -> String {
    const SHOWN: usize = 8;
    let mut items = items.into_iter();
    let shown = items.by_ref().take(SHOWN).join(separator);
    match items.count() {
        0 => shown,
        hidden => format!("{shown}{separator}{hidden} more"),
    }
}

/// Whether Kubernetes accepts this as the name of most objects, or as an API group.
pub fn is_dns_name(name: &str) -> bool {
    let is_label = |part: &str| {
        part.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-'))
            && !part.is_empty()
            && part.trim_matches('-') == part
    };
    name.len() <= MAX_CHARS && name.split('.').all(is_label)
}

pub fn is_label_key(key: &str) -> bool {
    let (prefix, name) = key.split_once('/').map_or((None, key), |(prefix, name)| (Some(prefix), name));
    prefix.is_none_or(is_dns_name) && !name.is_empty() && is_label_value(name)
}

pub fn is_label_value(text: &str) -> bool {
    let is_filler = |c: char| "-_.".contains(c);
    text.len() <= 63
        && text.chars().all(|c| c.is_ascii_alphanumeric() || is_filler(c))
        && text.trim_matches(is_filler) == text
}

/// Each run of digits.
pub fn numbers_in(text: &str) -> Vec<u32> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}

/// `1 replica`, `2 replicas`.
pub fn count(amount: impl Display, noun: &str) -> String {
    let amount = amount.to_string();
    format!("{amount} {noun}{}", if amount == "1" { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn user_text_cannot_break_a_line_or_flood_it() {
        assert_eq!(brief("a\nb\t\u{1b}[0m"), r"a\nb\t\u{1b}[0m");
        assert_eq!(one_line("\u{85}\u{7f}£"), r"\u{85}\u{7f}£");
        assert_eq!(one_line("a\u{202e}b\u{2066}…"), r"a\u{202e}b\u{2066}…");
        assert_eq!(quoted("a\"\n"), r#""a\"\n""#);
        assert_eq!(brief(&"é".repeat(1000)).chars().count(), MAX_CHARS + 3);
        assert_eq!(some_of(0..10, ", "), "0, 1, 2, 3, 4, 5, 6, 7, 2 more");
    }
}
