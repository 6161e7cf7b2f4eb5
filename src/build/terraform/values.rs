//! Terraform's view of a value: what is not known, and how one type becomes another.

use serde_json::Number;

use crate::build::template::{UNKNOWN, is_unknown, open, unknown};
use crate::source::Value;

/// Of one text.
pub const MAX_TEXT_BYTES: usize = 1 << 20;
/// Of the possible versions that an unknown value remembers, and of all the values among which they are looked for.
const MAX_TRACES: usize = 200;
const MAX_SEARCHED: usize = 2000;
const MAX_TRACE_BYTES: usize = 2000;

/// A value that cannot be worked out from these. It keeps those that could be versions, with their origins, so that it
/// changes when they do and can say which lines may decide it.
pub fn unknown_from<'v>(inputs: impl IntoIterator<Item = &'v Value>) -> Value {
    let (mut waiting, mut parts) = (Vec::from_iter(inputs), vec![unknown("")]);
    for _ in 0..MAX_SEARCHED {
        let Some(value) = waiting.pop().filter(|_| parts.len() < 2 * MAX_TRACES) else { break };
        waiting.extend(value.items().iter().chain(value.members().map(|(_, member)| member)).take(MAX_SEARCHED));
        let text = value.str();
        let is_word = is_unknown(value) || text.chars().all(|c| c.is_alphanumeric() || "._-+:/".contains(c));
        if text.len() <= MAX_TRACE_BYTES && text.contains(|c: char| c.is_ascii_digit()) && is_word {
            parts.extend([" ".into(), value.clone()]);
        }
    }
    Value::join(parts)
}

/// What [`unknown`] was given, if the value is nothing but that.
pub fn name_of_unknown(value: &Value) -> Option<&str> {
    let name = value.str().strip_prefix(UNKNOWN)?.strip_prefix('(')?.strip_suffix(')')?;
    Some(name).filter(|name| !name.is_empty() && !name.contains(')'))
}

/// `None` if it is not there, which is not the same as null.
pub fn member<'v>(mapping: &'v Value, key: &str) -> Option<&'v Value> {
    mapping.child(&key.into())
}

/// A scalar as Terraform spells it, so `1.30` gives `1.3`.
pub fn text_of(value: &Value) -> Option<Value> {
    match (value.as_number(), value.as_bool()) {
        (Some(number), _) => Some(value.with(&*number.to_string())),
        (_, Some(_)) => Some(value.to_text()),
        _ => value.is_text().then(|| value.clone()),
    }
}

/// As [`text_of`], but a fraction that would lose a zero stays a number, which is a finding wherever it is a version.
pub fn with_text(value: &Value) -> Value {
    let is_lossy = |text: &Value| text.str().contains('.') && value.to_text().str().ends_with('0') && !value.is_text();
    text_of(value).filter(|text| !is_lossy(text)).unwrap_or(value.clone())
}

pub fn number_of(value: &Value) -> Option<f64> {
    value.as_number().map_or_else(|| value.str().parse().ok(), Number::as_f64)
}

pub fn index_of(value: &Value) -> Option<usize> {
    number_of(value).filter(|number| number.fract() == 0.0 && *number >= 0.0).map(|number| number as usize)
}

pub fn number(number: f64) -> Option<Value> {
    crate::source::number(number).map(Value::from)
}

pub fn bool_of(value: &Value) -> Option<bool> {
    value.as_bool().or_else(|| value.str().parse().ok())
}

/// Texts, one after the other.
pub fn joined(parts: &[Value]) -> Value {
    let texts: Option<Vec<_>> = parts.iter().map(text_of).collect();
    let is_short = |texts: &Vec<Value>| texts.iter().map(|text| text.str().len()).sum::<usize>() <= MAX_TEXT_BYTES;
    texts.filter(is_short).map_or_else(|| unknown_from(parts), Value::join)
}

/// A key that is not known may be any.
pub fn with_member(object: Value, key: &Value, member: Value) -> Value {
    match text_of(key).filter(|key| !is_unknown(key)) {
        Some(key) => object.and(key.str(), member),
        None => open(object),
    }
}
