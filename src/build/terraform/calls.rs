//! Calls of functions. Those that need more than their arguments' values are here.

use super::evaluator::{Evaluator, Frame};
use super::outcome::Outcome;
use super::values::unknown_from;
use super::{collections, texts};
use crate::build::template::{UNKNOWN, is_open, is_unknown, open, unknown};
use crate::source::Value;
use crate::source::hcl::Expression;

impl Evaluator<'_, '_> {
    pub fn call(&mut self, name: &Value, arguments: &[Expression], expands: bool, frame: &Frame) -> Option<Value> {
        match (name.str(), arguments) {
            ("try", _) => return self.first_without_error(arguments, frame),
            ("can", [only]) => {
                return Some(
                    self.attempt(only, frame)
                        .map_or(false.into(), |it| if is_unknown(&it) { unknown("") } else { true.into() }),
                );
            }
            _ => {}
        }
        let mut values = self.parts(arguments, frame)?;
        if let Some(last) = values.pop_if(|last| expands && last.is_list()) {
            values.extend_from_slice(last.items());
        }
        let size = |it: &Value| it.items().len() + it.members().size_hint().0 + it.str().len() / 64;
        if name.str() != "lookup" && !self.spend(values.iter().map(size).sum()) {
            return Some(unknown(""));
        }
        let outcome = match (name.str(), &values[..]) {
            ("lookup", [map, key, default @ ..]) => Outcome::or_error(self.look_up(map, key, default.first())),
            ("merge", _) => Outcome::Value(self.merge(&values)),
            ("contains", [list, wanted]) if list.is_list() => {
                Outcome::or_unknown(self.contains(list, wanted).map(Value::from))
            }
            ("sensitive" | "nonsensitive" | "tolist" | "tomap" | "abspath", [only]) => Outcome::Value(only.clone()),
            // The tree stands for its text, so that each value in it keeps its origin.
            ("yamlencode" | "jsonencode", [only]) if only.is_mapping() || only.is_list() => {
                Outcome::Value(only.clone())
            }
            ("yamldecode" | "jsondecode", [only]) if only.is_text() => Outcome::or_unknown(only.embedded()),
            ("yamldecode" | "jsondecode", [only]) => Outcome::Value(only.clone()),
            _ => match self.call_on_files(name, &values, frame) {
                Some(value) => Outcome::Value(value),
                None => collections::call(name.str(), &values).unwrap_or_else(|| texts::call(name.str(), &values)),
            },
        };
        match outcome {
            Outcome::Value(value) => Some(value),
            Outcome::Error => None,
            Outcome::Unknown => Some(unknown_from(&values)),
        }
    }

    fn first_without_error(&mut self, arguments: &[Expression], frame: &Frame) -> Option<Value> {
        let mut doubtful = Vec::new();
        for argument in arguments {
            match self.attempt(argument, frame) {
                Some(value) if is_unknown(&value) => doubtful.push(value),
                Some(value) if doubtful.is_empty() => return Some(value),
                // `try(aws_eks_cluster.this[0].id, null)` still says whose id it is.
                Some(value) if !value.exists() || value == "".into() => break,
                Some(value) => return Some(unknown_from(doubtful.iter().chain([&value]))),
                None => {}
            }
        }
        if doubtful.len() > 1 { Some(unknown_from(&doubtful)) } else { doubtful.pop() }
    }

    fn look_up(&mut self, map: &Value, key: &Value, default: Option<&Value>) -> Option<Value> {
        let found = self.pick(map, key);
        if default.is_some() {
            self.offer(key, ["default"]);
        }
        match (found, default) {
            (Some(found), Some(default)) if is_unknown(&found) => Some(unknown_from([&found, default])),
            (found, default) => found.or(default.cloned()),
        }
    }

    /// A later argument that cannot be seen may replace any member, so those before it are a guess.
    fn merge(&mut self, maps: &[Value]) -> Value {
        let mut merged = Value::mapping([]);
        for map in maps.iter().filter(|map| map.exists()) {
            if !map.is_mapping() || is_open(map) {
                self.guesses += usize::from(merged.members().any(|(key, _)| key != UNKNOWN));
                merged = open(merged);
            }
            map.members().for_each(|(key, member)| merged.insert(key, member.clone()));
        }
        merged
    }

    fn contains(&mut self, list: &Value, wanted: &Value) -> Option<bool> {
        let answers = Vec::from_iter(list.items().iter().map(|item| self.are_equal(item, wanted)));
        answers.contains(&Some(true)).then_some(true).or((!answers.contains(&None)).then_some(false))
    }
}
