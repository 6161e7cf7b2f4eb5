//! What a variable's `type` makes of its value. `optional` supplies defaults, so a version can stand in a type.

use super::evaluator::{Evaluator, Frame};
use super::values::{self, with_text};
use crate::build::template::is_open;
use crate::source::Value;
use crate::source::hcl::Expression;

impl Evaluator<'_, '_> {
    /// A value that does not fit is left as it is.
    pub fn converted(&mut self, value: Value, kind: &Expression, frame: &Frame) -> Value {
        if !self.spend(1) {
            return value;
        }
        let (name, arguments) = match kind {
            Expression::Name(name) => (name.str(), &[][..]),
            Expression::Call { name, arguments, .. } => (name.str(), &arguments[..]),
            _ => return value,
        };
        match (name, arguments) {
            ("string", _) => with_text(&value),
            ("bool", _) => values::bool_of(&value).map_or(value.clone(), |it| value.with(it)),
            ("number", _) => {
                values::number_of(&value).and_then(values::number).map_or(value.clone(), |it| value.with(it))
            }
            ("list" | "set", [inner]) if value.is_list() => {
                value.items().iter().map(|item| self.converted(item.clone(), inner, frame)).collect()
            }
            ("map", [inner]) if value.is_mapping() => Value::mapping(
                value.members().map(|(key, it)| (key.as_str(), self.converted(it.clone(), inner, frame))),
            ),
            ("object", [Expression::Object(members)]) if value.is_mapping() => {
                members.iter().fold(value, |object, [key, kind]| self.with_converted(object, key, kind, frame))
            }
            ("optional", [inner, default]) if !value.exists() => {
                let default = self.value(default, frame);
                self.converted(default, inner, frame)
            }
            ("optional", [inner, ..]) => self.converted(value, inner, frame),
            _ => value,
        }
    }

    fn with_converted(&mut self, object: Value, key: &Expression, kind: &Expression, frame: &Frame) -> Value {
        let key = key.as_literal().map(Value::str).unwrap_or_default();
        if is_open(&object) && values::member(&object, key).is_none() {
            return object;
        }
        let member = self.converted(object.get(key).clone(), kind, frame);
        object.and(key, member)
    }
}
