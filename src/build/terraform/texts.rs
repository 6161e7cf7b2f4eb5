//! Terraform's functions on texts. A part of a text keeps its origin.

use itertools::Itertools;
use regex_lite::{Captures, Regex};

use super::outcome::Outcome;
use super::values::{MAX_TEXT_BYTES, joined, number, number_of, text_of};
use crate::build::template::is_unknown;
use crate::source::Value;

/// Of a pattern, and of the text that it is matched with.
const MAX_MATCHED_BYTES: usize = 1024;

pub fn call(name: &str, arguments: &[Value]) -> Outcome {
    match (name, arguments) {
        ("join", [separator, lists @ ..]) if lists.iter().all(Value::is_list) => {
            let items = lists.iter().flat_map(Value::items).cloned();
            Outcome::Value(joined(&Itertools::intersperse(items, separator.clone()).collect_vec()))
        }
        ("format", [form, arguments @ ..]) => Outcome::or_unknown(format(form, arguments)),
        _ => {
            let texts: Option<Vec<_>> =
                arguments.iter().map(|it| text_of(it).filter(|text| !is_unknown(text))).collect();
            texts.map_or(Outcome::Unknown, |texts| on_texts(name, &texts))
        }
    }
}

fn on_texts(name: &str, arguments: &[Value]) -> Outcome {
    let Some((first, rest)) = arguments.split_first() else { return Outcome::Unknown };
    let (text, others) = (first.str(), rest.iter().map(Value::str).collect_vec());
    // `part` has to lie in `text`.
    let slice = |part: &str| {
        let start = part.as_ptr().addr().saturating_sub(text.as_ptr().addr());
        first.slice(start..start + part.len())
    };
    Outcome::or_unknown(match (name, &others[..], rest) {
        ("lower", [], _) => Some(first.with(&*text.to_lowercase())),
        ("upper", [], _) => Some(first.with(&*text.to_uppercase())),
        ("length", [], _) => number(text.chars().count() as f64),
        ("trimspace", [], _) => Some(slice(text.trim())),
        ("chomp", [], _) => Some(slice(text.trim_end_matches(['\n', '\r']))),
        ("trim", [cut], _) if cut.len() <= MAX_MATCHED_BYTES => Some(slice(text.trim_matches(|c| cut.contains(c)))),
        ("trimprefix", [prefix], _) => Some(slice(text.strip_prefix(prefix).unwrap_or(text))),
        ("trimsuffix", [suffix], _) => Some(slice(text.strip_suffix(suffix).unwrap_or(text))),
        ("basename", [], _) => text.trim_end_matches('/').rsplit('/').next().map(slice),
        ("dirname", [], _) => {
            text.rsplit_once('/').map(|(folder, _)| if folder.is_empty() { "/".into() } else { slice(folder) })
        }
        ("startswith", [part], _) => Some(text.starts_with(part).into()),
        ("endswith", [part], _) => Some(text.ends_with(part).into()),
        ("strcontains", [part], _) => Some(text.contains(part).into()),
        ("split", _, [whole]) if !text.is_empty() => Some(Value::from_iter(whole.split(text))),
        ("substr", _, [offset, length]) => {
            number_of(offset).zip(number_of(length)).and_then(|(at, length)| substring(text, at, length)).map(slice)
        }
        ("replace", [old, _], [_, new]) => replace(first, old, new),
        ("regex" | "regexall", _, [searched]) => {
            let Some(pattern) = pattern(text, searched) else { return Outcome::Unknown };
            let mut found = pattern.captures_iter(searched.str()).map(|groups| of_match(&pattern, &groups, searched));
            return Outcome::or_error(if name == "regex" { found.next() } else { Some(found.collect()) });
        }
        _ => None,
    })
}

/// A negative offset counts from the end, and a negative length goes to the end.
fn substring(text: &str, offset: f64, length: f64) -> Option<&str> {
    let start = if offset < 0.0 { text.chars().count() as f64 + offset } else { offset };
    let byte_of = |index: f64| text.char_indices().nth(index as usize).map_or(text.len(), |(byte, _)| byte);
    text.get(byte_of(start)..if length < 0.0 { text.len() } else { byte_of(start.max(0.0) + length) })
}

fn pattern(pattern: &str, searched: &Value) -> Option<Regex> {
    let is_short = pattern.len().max(searched.str().len()) <= MAX_MATCHED_BYTES;
    regex_lite::RegexBuilder::new(pattern).size_limit(64 * MAX_MATCHED_BYTES).build().ok().filter(|_| is_short)
}

/// The match, or a list or a map of its groups.
fn of_match(pattern: &Regex, groups: &Captures<'_>, searched: &Value) -> Value {
    let group = |index| groups.get(index).map(|it| searched.slice(it.range())).unwrap_or_default();
    let named =
        pattern.capture_names().enumerate().filter_map(|(index, name)| Some((name?, group(index)))).collect_vec();
    match groups.len() {
        1 => group(0),
        count if named.is_empty() => (1..count).map(group).collect(),
        _ => Value::mapping(named),
    }
}

/// What stands between slashes is a pattern.
fn replace(text: &Value, old: &str, new: &Value) -> Option<Value> {
    match old.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) {
        Some(source) if new.str().len() <= MAX_MATCHED_BYTES => {
            let replaced = pattern(source, text)?.replace_all(text.str(), new.str());
            (replaced.len() <= MAX_TEXT_BYTES).then(|| text.with(&*replaced))
        }
        None if !old.is_empty() => {
            Some(joined(&Itertools::intersperse(text.split(old).into_iter(), new.clone()).collect_vec()))
        }
        _ => None,
    }
}

/// Only `%s`, `%d`, `%v` and `%%` are modelled.
fn format(form: &Value, arguments: &[Value]) -> Option<Value> {
    let (mut pieces, mut arguments) = (form.split("%").into_iter(), arguments.iter());
    let mut parts = Vec::from_iter(pieces.next().filter(|_| form.is_text()));
    while let Some(piece) = pieces.next() {
        match piece.str().chars().next() {
            Some('s' | 'd' | 'v') => parts.extend([arguments.next()?.clone(), piece.slice(1..piece.str().len())]),
            None => parts.extend(["%".into(), pieces.next()?]),
            Some(_) => return None,
        }
    }
    Some(joined(&parts))
}
