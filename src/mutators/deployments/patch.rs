//! The JSON patch between two specs.
//!
//! A difference always applies, and a patch that did not would fail the write even under `Ignore`.

use json_patch::jsonptr::PointerBuf;
use json_patch::{PatchOperation, ReplaceOperation};

use crate::object::Json;
use crate::object::patch::{add, remove};

pub fn of_spec(sent: &Json<'_>, wanted: &Json<'_>) -> Vec<PatchOperation> {
    let mut operations = Vec::new();
    compare(&PointerBuf::from_tokens(["spec"]), sent, wanted, &mut operations);
    operations
}

fn compare(path: &PointerBuf, sent: &Json<'_>, wanted: &Json<'_>, operations: &mut Vec<PatchOperation>) {
    match (sent, wanted) {
        (Json::Mapping(sent), Json::Mapping(wanted)) => {
            for (key, _) in sent.iter().filter(|(key, _)| wanted.get(key).is_none()) {
                operations.push(remove(path.with_trailing_token(key)));
            }
            for (key, new) in wanted.iter().filter(|(key, new)| sent.get(key) != Some(new)) {
                let path = path.with_trailing_token(key);
                match sent.get(key) {
                    Some(old) => compare(&path, old, new, operations),
                    None => operations.push(add(path, new.to_value())),
                }
            }
        }
        (Json::List(sent), Json::List(wanted)) if sent.len() == wanted.len() => {
            for (index, (old, new)) in sent.iter().zip(wanted).enumerate().filter(|(_, (old, new))| old != new) {
                compare(&path.with_trailing_token(index), old, new, operations);
            }
        }
        _ => {
            operations.push(PatchOperation::Replace(ReplaceOperation { path: path.clone(), value: wanted.to_value() }))
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::object::Node;
    use crate::testing::{any_json, seeded};

    #[test]
    fn names_only_what_differs() {
        let tree = |text| Node::parse(text).to_tree().unwrap();
        let patch = of_spec(&tree(r#"{"a": [1, {"b/": 2}], "c": 3}"#), &tree(r#"{"a": [1, {"b/": 4}], "c": 3}"#));
        assert_eq!(json!(patch), json!([{"op": "replace", "path": "/spec/a/1/b~1", "value": 4}]));
    }

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn always_applies_and_gives_what_is_wanted(sent in any_json(), wanted in any_json()) {
            let texts = [sent, wanted].map(|value| json!({"a": value}).to_string());
            let [sent, wanted] = texts.each_ref().map(|text| Node::parse(text).to_tree().unwrap());
            let mut object = json!({"spec": sent.to_value()});
            json_patch::patch(&mut object, &of_spec(&sent, &wanted)).unwrap();
            prop_assert_eq!(&object["spec"], &wanted.to_value());
        }
    }
}
