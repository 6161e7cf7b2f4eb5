//! Variations on JSON values, shared by the unit tests and the end-to-end tests.

use serde_json::Value;

/// The object with a JSON merge patch applied.
pub fn with(mut object: Value, patch: Value) -> Value {
    json_patch::merge(&mut object, &patch);
    object
}

/// Copies of `value`, each with one of its parts replaced by a value of another type.
pub fn mistyped(value: &Value) -> Vec<Value> {
    let strangers = serde_json::json!([null, true, -1, 1.5, 1e30, "", "x\n", [], [[1]], {}, {"a": {}}]);
    let mut copies = strangers.as_array().unwrap().clone();
    let mut vary = |child: &Value, put: &dyn Fn(&mut Value, Value)| {
        for stranger in mistyped(child) {
            let mut copy = value.clone();
            put(&mut copy, stranger);
            copies.push(copy);
        }
    };
    match value {
        Value::Object(members) => members.iter().for_each(|(key, child)| vary(child, &|copy, new| copy[key] = new)),
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(at, child)| vary(child, &|copy, new| copy[at] = new))
        }
        _ => {}
    }
    copies
}
