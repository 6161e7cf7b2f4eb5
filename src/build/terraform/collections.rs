//! Terraform's functions on lists, maps and numbers.

use itertools::Itertools;

use super::outcome::Outcome;
use super::values::{self, bool_of, index_of, number, number_of, text_of};
use crate::build::template::{is_open, is_unknown, sorted};
use crate::source::Value;

/// Terraform's own limit for `range`.
const MAX_RANGE: usize = 1024;

/// `None` if it is none of these.
pub fn call(name: &str, arguments: &[Value]) -> Option<Outcome> {
    let is_whole = |map: &Value| map.is_mapping() && !is_open(map);
    let is_set = |value: &&Value| value.exists() && **value != "".into();
    let are_lists = arguments.iter().all(Value::is_list);
    Some(match (name, arguments) {
        ("coalesce", _) => match arguments.iter().find(is_set) {
            Some(first) if is_unknown(first) => Outcome::Unknown,
            first => Outcome::or_error(first.cloned()),
        },
        ("coalescelist", _) if are_lists => {
            Outcome::or_error(arguments.iter().find(|it| !it.items().is_empty()).cloned())
        }
        ("concat", _) if are_lists => Outcome::Value(arguments.iter().flat_map(Value::items).cloned().collect()),
        ("keys", [map]) if is_whole(map) => {
            Outcome::Value(sorted(map).map(|(key, _)| Value::from(key.as_str())).collect())
        }
        ("values", [map]) if is_whole(map) => Outcome::Value(sorted(map).map(|(_, it)| it.clone()).collect()),
        ("length", [map]) if is_whole(map) => Outcome::or_unknown(number(map.members().count() as f64)),
        ("zipmap", [keys, items]) if are_lists && !keys.items().iter().any(is_unknown) => {
            Outcome::Value(Value::mapping(keys.items().iter().map(Value::str).zip(items.items().iter().cloned())))
        }
        ("tonumber" | "tobool" | "tostring", [only]) if !only.exists() || is_unknown(only) => {
            Outcome::Value(only.clone())
        }
        ("tonumber", [only]) => Outcome::or_error(number_of(only).and_then(number).map(|it| only.with(it))),
        ("tobool", [only]) => Outcome::or_error(bool_of(only).map(Value::from)),
        ("tostring", [only]) => Outcome::or_error(text_of(only).map(|_| values::with_text(only))),
        ("min" | "max", _) => {
            let numbers: Option<Vec<_>> = arguments.iter().map(|it| Some((number_of(it)?, it))).collect();
            let mut sorted = numbers.into_iter().flatten().sorted_by(|a, b| a.0.total_cmp(&b.0));
            Outcome::or_unknown(
                if name == "min" { sorted.next() } else { sorted.next_back() }.map(|(_, it)| it.clone()),
            )
        }
        ("range", [end]) => Outcome::or_unknown(range(0, end)),
        ("range", [start, end]) => Outcome::or_unknown(index_of(start).and_then(|start| range(start, end))),
        (_, [list, rest @ ..]) if list.is_list() => on_list(name, list.items(), rest),
        _ => return None,
    })
}

fn range(start: usize, end: &Value) -> Option<Value> {
    let end = index_of(end).filter(|end| end.checked_sub(start).is_some_and(|length| length <= MAX_RANGE))?;
    (start..end).map(|it| number(it as f64)).collect()
}

fn on_list(name: &str, items: &[Value], rest: &[Value]) -> Outcome {
    let text = |item: &&Value| serde_json::to_string(item).unwrap_or_default();
    let list = |items: Vec<&Value>| Outcome::Value(items.into_iter().cloned().collect());
    let indexes: Option<Vec<_>> = rest.iter().map(index_of).collect();
    match (name, indexes.as_deref()) {
        ("length", Some([])) => Outcome::or_unknown(number(items.len() as f64)),
        ("one", Some([])) => Outcome::or_error((items.len() < 2).then(|| items.first().cloned().unwrap_or_default())),
        ("element", Some([index])) => {
            Outcome::or_error(index.checked_rem(items.len()).and_then(|it| items.get(it).cloned()))
        }
        ("slice", Some([start, end])) => {
            Outcome::or_error(items.get(*start..*end).map(|it| it.iter().cloned().collect()))
        }
        ("flatten", Some([])) => list(flattened(items)),
        ("reverse", Some([])) => list(items.iter().rev().collect()),
        ("compact", Some([])) => list(items.iter().filter(|it| it.exists() && **it != "".into()).collect()),
        ("distinct", Some([])) => list(items.iter().unique_by(text).collect()),
        ("toset", Some([])) => list(items.iter().unique_by(text).sorted_by_key(|it| it.str()).collect()),
        ("sort", Some([])) if !items.iter().any(is_unknown) => {
            list(items.iter().sorted_by_key(|it| it.str()).collect())
        }
        ("alltrue" | "anytrue", Some([])) => {
            let (answers, deciding) = (items.iter().map(bool_of).collect_vec(), name == "anytrue");
            let result = answers
                .contains(&Some(deciding))
                .then_some(deciding)
                .or((!answers.contains(&None)).then_some(!deciding));
            Outcome::or_unknown(result.map(Value::from))
        }
        _ => Outcome::Unknown,
    }
}

fn flattened(items: &[Value]) -> Vec<&Value> {
    items.iter().flat_map(|item| if item.is_list() { flattened(item.items()) } else { vec![item] }).collect()
}
