//! Joins a group's node selector with a pod's own.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

pub const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
/// The lists in a term.
const REQUIREMENTS: [&str; 2] = ["matchExpressions", "matchFields"];
/// Each of the pod's terms is held against each of the group's.
const MAX_PAIRS: usize = 1000;

/// The required node affinity in a pod's spec.
pub fn of_pod(spec: &Value) -> Option<&Value> {
    spec.pointer("/affinity/nodeAffinity")?.get(REQUIRED)
}

/// The nodes that both select. Terms are alternatives, so each of one is joined with each of the other.
pub fn both(own: Option<&Value>, group: &Value) -> Value {
    let own_terms = own.map(|own| list(own, "nodeSelectorTerms")).unwrap_or_default();
    if own_terms.is_empty() {
        return group.clone();
    }
    let join = |a: &Value, b: &Value| -> Value {
        let joined = REQUIREMENTS.map(|key| (key, [list(a, key), list(b, key)].concat()));
        // An empty term selects nothing, and joining must not change that.
        let selects = joined.iter().any(|(key, _)| !list(a, key).is_empty());
        joined.into_iter().filter(|(_, requirements)| selects && !requirements.is_empty()).collect()
    };
    let terms = own_terms.iter().flat_map(|a| list(group, "nodeSelectorTerms").iter().map(|b| join(a, b)));
    json!({"nodeSelectorTerms": Value::from_iter(terms)})
}

/// Whether `own` selects only nodes that `group` does: each of its terms has all of one of the group's.
pub fn is_confined(own: &Value, group: &Value) -> bool {
    let is_same = |a: &Value, b: &Value| {
        ["key", "operator"].iter().all(|key| text(a, key) == text(b, key)) && list(a, "values") == list(b, "values")
    };
    let includes = |own: &Value, term: &Value| {
        let has_all = |key| list(term, key).iter().all(|wanted| list(own, key).iter().any(|it| is_same(it, wanted)));
        REQUIREMENTS.into_iter().all(has_all)
    };
    let selects_nothing = |own: &Value| REQUIREMENTS.iter().all(|key| list(own, key).is_empty());
    let is_within = |own: &Value| {
        let mut terms = list(group, "nodeSelectorTerms").iter().filter(|term| !selects_nothing(term));
        selects_nothing(own) || terms.any(|term| includes(own, term))
    };
    list(own, "nodeSelectorTerms").iter().all(is_within)
}

/// Whether a node with this name and these labels meets one of the selector's terms.
pub fn selects(selector: &Value, name: &str, labels: &BTreeMap<String, String>) -> bool {
    let holds = |requirement: &Value, own: Option<&str>| {
        let values = Vec::from_iter(list(requirement, "values").iter().filter_map(Value::as_str));
        let numbers = own.zip(values.first()).and_then(|(own, bound)| own.parse::<i64>().ok().zip(bound.parse().ok()));
        match text(requirement, "operator") {
            "In" => own.is_some_and(|own| values.contains(&own)),
            "NotIn" => own.is_none_or(|own| !values.contains(&own)),
            "Exists" => own.is_some(),
            "DoesNotExist" => own.is_none(),
            "Gt" => numbers.is_some_and(|(own, bound)| own > bound),
            "Lt" => numbers.is_some_and(|(own, bound)| own < bound),
            _ => false,
        }
    };
    list(selector, "nodeSelectorTerms").iter().any(|term| {
        let [on_labels, on_name] = REQUIREMENTS.map(|key| list(term, key));
        on_labels.len() + on_name.len() > 0
            && on_labels.iter().all(|it| holds(it, labels.get(text(it, "key")).map(String::as_str)))
            && on_name.iter().all(|it| holds(it, Some(name)))
    })
}

/// Why a pod that exists already cannot be given a group's selector.
pub fn obstacle(spec: &Value, group: &Value) -> Option<&'static str> {
    let [own_terms, terms] =
        [of_pod(spec), Some(group)].map(|it| it.map_or(0, |it| list(it, "nodeSelectorTerms").len()));
    if own_terms > 0 && terms > 1 {
        return Some("it has a required node affinity of its own, to which Kubernetes lets only one term be added");
    } else if own_terms.max(1) * terms > MAX_PAIRS {
        return None;
    }
    let labels = spec.get("nodeSelector").and_then(Value::as_object).into_iter().flatten();
    let labels = Vec::from_iter(labels.map(|(key, value)| json!({"key": key, "operator": "In", "values": [value]})));
    let joined = both(of_pod(spec), group);
    let can_hold = |term: &Value| can_all_hold(list(term, "matchExpressions").iter().chain(&labels));
    (!list(&joined, "nodeSelectorTerms").iter().any(can_hold))
        .then_some("no node can meet both its own selector and the group's")
}

#[derive(Default)]
struct Demands<'a> {
    among: Option<BTreeSet<&'a str>>,
    not_among: BTreeSet<&'a str>,
    is_present: bool,
    is_absent: bool,
}

fn can_all_hold<'a>(requirements: impl Iterator<Item = &'a Value>) -> bool {
    let mut by_key: BTreeMap<_, Demands<'_>> = BTreeMap::new();
    for requirement in requirements {
        let [key, operator] = ["key", "operator"].map(|key| requirement.get(key).and_then(Value::as_str));
        let values = BTreeSet::from_iter(list(requirement, "values").iter().filter_map(Value::as_str));
        let demands = by_key.entry(key).or_default();
        match operator {
            Some("In") => demands.among = Some(demands.among.as_ref().map_or(values.clone(), |it| it & &values)),
            Some("NotIn") => demands.not_among.extend(values),
            Some("DoesNotExist") => demands.is_absent = true,
            _ => demands.is_present = true,
        }
    }
    by_key.values().all(|it| match &it.among {
        Some(among) => !it.is_absent && !among.is_subset(&it.not_among),
        None => !(it.is_absent && it.is_present),
    })
}

/// A pod's tolerations, and those of the group that it lacks.
pub fn tolerations(spec: &Value, group: &[Value]) -> Vec<Value> {
    let own = list(spec, "tolerations");
    own.iter().chain(group.iter().filter(|toleration| !own.contains(toleration))).cloned().collect()
}

/// Whether a pod has this toleration or a wider one, into which an admission plugin may have merged it.
pub fn tolerates(spec: &Value, wanted: &Value) -> bool {
    let takes_any_value = |toleration: &Value| text(toleration, "operator") == "Exists";
    list(spec, "tolerations").iter().any(|own| {
        let has_value = !takes_any_value(wanted) && text(own, "value") == text(wanted, "value");
        ["key", "effect"].iter().all(|key| ["", text(wanted, key)].contains(&text(own, key)))
            && (takes_any_value(own) || has_value)
    })
}

/// The API server drops an empty string, so that is the same as none.
fn text<'v>(parent: &'v Value, key: &str) -> &'v str {
    parent.get(key).and_then(Value::as_str).unwrap_or_default()
}

fn list<'v>(parent: &'v Value, key: &str) -> &'v [Value] {
    parent.get(key).and_then(Value::as_array).map(Vec::as_slice).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn selector(terms: &[(&str, &[&str])]) -> Value {
        let term = |(operator, values): &(&str, &[&str])| json!({"matchExpressions": [{"key": "pool", "operator": operator, "values": values}]});
        json!({"nodeSelectorTerms": Value::from_iter(terms.iter().map(term))})
    }

    #[test]
    fn a_pod_is_confined_to_a_group_only_if_each_of_its_terms_is() {
        let (at, any) = (("In", &["at"][..]), ("Exists", &[][..]));
        let pod = |required: Value| json!({"affinity": {"nodeAffinity": {REQUIRED: required}}});
        let as_stored = json!({"nodeSelectorTerms": [{"matchExpressions": [{"key": "pool", "operator": "Exists"}]}]});
        for (spec, group, expected) in [
            (pod(selector(&[at])), &[at, any][..], true),
            (pod(both(Some(&selector(&[any, ("NotIn", &["a"])])), &selector(&[at]))), &[at], true),
            (pod(as_stored), &[any], true),
            (pod(selector(&[at, any])), &[at], false),
            (pod(selector(&[("In", &["at", "steady"])])), &[at], false),
            (json!({"affinity": {"podAntiAffinity": {}}}), &[at], false),
        ] {
            assert_eq!(
                of_pod(&spec).is_some_and(|own| is_confined(own, &selector(group))),
                expected,
                "{spec} {group:?}"
            );
        }
    }

    #[test]
    fn a_node_is_selected_by_any_one_term() {
        for (pool, terms, expected) in [
            (Some("at"), &[("In", &["a", "at"][..])][..], true),
            (Some("at"), &[("NotIn", &["at"]), ("DoesNotExist", &[])], false),
            (None, &[("NotIn", &["at"])], true),
            (None, &[("Exists", &[]), ("In", &[""])], false),
            (Some("10"), &[("Lt", &["9"]), ("Gt", &["9"])], true),
            (Some("x"), &[("Lt", &["9"]), ("Gt", &["9"])], false),
            (Some("at"), &[], false),
        ] {
            let labels = pool.map(|pool| ("pool".to_owned(), pool.to_owned())).into_iter().collect();
            assert_eq!(selects(&selector(terms), "a", &labels), expected, "{pool:?} {terms:?}");
        }
        let by_name = json!({"nodeSelectorTerms": [{}, {"matchFields": [{"operator": "In", "values": ["a"]}]}]});
        assert_eq!(["a", "b"].map(|name| selects(&by_name, name, &BTreeMap::new())), [true, false]);
    }

    #[test]
    fn a_wider_toleration_stands_for_a_narrower_one() {
        let wanted = json!({"key": "at", "operator": "Equal", "value": "yes", "effect": "NoSchedule"});
        for (own, expected) in [
            (json!({"key": "at", "value": "yes"}), true),
            (json!({"operator": "Exists"}), true),
            (json!({"key": "at", "value": "no"}), false),
            (json!({"key": "at", "operator": "Exists", "effect": "NoExecute"}), false),
            (json!({"key": "gpu", "operator": "Exists"}), false),
        ] {
            assert_eq!(tolerates(&json!({"tolerations": [own]}), &wanted), expected, "{own}");
        }
    }

    #[test]
    fn a_group_is_refused_only_where_the_pod_could_not_take_it_or_never_run() {
        let at = ("In", &["at"][..]);
        let own = |terms: &[_]| json!({"affinity": {"nodeAffinity": {REQUIRED: selector(terms)}}});
        for (spec, group, is_possible) in [
            (json!({}), &[at, ("Exists", &[])][..], true),
            (own(&[("Exists", &[])]), &[at, ("Exists", &[])], false),
            (own(&[("In", &["at", "steady"])]), &[at], true),
            (own(&[("In", &["steady"]), ("Exists", &[])]), &[at], true),
            (own(&[("NotIn", &["at"])]), &[at], false),
            (own(&[("DoesNotExist", &[])]), &[at], false),
            (own(&[("DoesNotExist", &[])]), &[("NotIn", &["at"])], true),
            (own(&[("DoesNotExist", &[])]), &[("Exists", &[])], false),
            (json!({"nodeSelector": {"pool": "steady"}}), &[at], false),
            (json!({"nodeSelector": {"os": "linux"}}), &[at], true),
        ] {
            assert_eq!(obstacle(&spec, &selector(group)).is_none(), is_possible, "{spec} {group:?}");
        }
    }
}
