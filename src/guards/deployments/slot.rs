//! One place in a Deployment's spec that a default fills.

use serde_json::{Map, Value};

use crate::model::FieldPath;

#[derive(Clone, Debug)]
pub struct Slot {
    /// Keys from `spec` down.
    pub path: Vec<&'static str>,
    /// Today's value.
    pub value: Value,
    /// What the API server puts here when the author writes nothing.
    pub server_default: Option<Value>,
}

impl Slot {
    pub fn new(dotted: &'static str, value: impl Into<Value>) -> Self {
        Self { path: dotted.split('.').collect(), value: value.into(), server_default: None }
    }

    pub fn over(self, server_default: impl Into<Value>) -> Self {
        Self { server_default: Some(server_default.into()), ..self }
    }

    pub fn field(&self) -> FieldPath {
        self.path.iter().fold(FieldPath::from("spec"), |field, key| field.key(key))
    }

    pub fn read<'v>(&self, spec: &'v Value) -> Option<&'v Value> {
        self.path.iter().try_fold(spec, |value, key| value.get(key)).filter(|value| is_set(value))
    }

    /// False if something other than a mapping stands in the way.
    pub fn is_reachable(&self, spec: &Value) -> bool {
        let mut value = spec;
        for key in &self.path {
            match value {
                Value::Object(members) => value = members.get(*key).unwrap_or(&Value::Null),
                other => return other.is_null(),
            }
        }
        true
    }

    pub fn write(&self, spec: &mut Value, value: Value) {
        let place = self.path.iter().try_fold(spec, |parent, key| {
            if parent.is_null() {
                *parent = Map::new().into();
            }
            Some(parent.as_object_mut()?.entry(*key).or_insert(Value::Null))
        });
        if let Some(place) = place {
            *place = value;
        }
    }

    /// Takes `ours` out, and leaves what the author has put in its place or beside it.
    pub fn take_out(&self, spec: &mut Value, ours: &Value) {
        take_out(spec, &self.path, ours);
    }
}

/// The API server takes null and an empty string to mean unset.
pub fn is_set(value: &Value) -> bool {
    !value.is_null() && value != ""
}

/// True if nothing is left of `value`, so that its parent can drop it.
fn take_out(value: &mut Value, path: &[&str], ours: &Value) -> bool {
    match (path, value, ours) {
        ([key, rest @ ..], Value::Object(members), _) => {
            let emptied = members.get_mut(*key).is_some_and(|child| take_out(child, rest, ours));
            emptied && members.shift_remove(*key).is_some() && members.is_empty()
        }
        ([], Value::Array(items), Value::Array(ours)) => {
            items.retain(|item| !ours.contains(item));
            items.is_empty()
        }
        ([], value, _) => value == ours,
        _ => false,
    }
}
