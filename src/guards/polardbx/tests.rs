use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::testing::{check, object, outline, seeded, share_text, with};

/// `a=2; b=*; c@group="50%"`: `*` leaves replicas out, and the rest is JSON.
fn rules(short: &str) -> Value {
    let rule = |rule: &str| {
        let (name, replicas) = rule.split_once('=').unwrap();
        let (name, group) = name.split_once('@').map_or((name, None), |(name, group)| (name, Some(group)));
        json!({"name": name, "extraName": group, "replicas": serde_json::from_str::<Value>(replicas).ok()})
    };
    short.split("; ").filter(|rule| !rule.is_empty()).map(rule).collect()
}

fn cluster(nodes: Value, components: Value) -> Value {
    json!({
        "apiVersion": "polardbx.aliyun.com/v1", "kind": "PolarDBXCluster", "metadata": {"name": "orders"},
        "spec": {"topology": {"nodes": nodes, "rules": {"components": components}}},
    })
}

fn cn(total: i64, short: &str) -> Value {
    cluster(json!({"cn": {"replicas": total}}), json!({"cn": rules(short)}))
}

/// `_:3 a:2`, where `_` is the unnamed group.
fn groups(cluster: &Value, component: &str) -> String {
    let object = object(cluster);
    let spec = read_spec(&object).unwrap();
    let layouts = layouts(&spec, &mut Findings::default());
    let groups =
        layouts.iter().filter(|layout| layout.pool.component.starts_with(component)).flat_map(|layout| &layout.groups);
    groups
        .map(|group| format!("{}:{}", if group.name.is_empty() { "_" } else { &group.name }, group.replicas))
        .collect::<Vec<_>>()
        .join(" ")
}

fn verdict(new: &Value, old: Option<Value>) -> String {
    outline(&check(std::slice::from_ref(new), old.as_slice(), &[]))
}

/// The numbers are those of the vectors that were run against the operator's own factory.
#[test]
fn resolves_compute_nodes_as_the_operator_does() {
    const ZERO: &str = "warn replicas-round-to-zero, warn replicas-round-to-zero, warn replicas-round-to-zero";
    for (vector, total, short, expected, findings) in [
        (1, 3, "", "_:3", ""),
        (2, 0, "", "", ""),
        (3, 5, "a=2", "_:3 a:2", ""),
        (4, 5, "b=*; a=2", "a:2 b:3", ""),
        (4, 5, "a=2; b=*", "a:2 b:3", ""),
        (5, 5, "a=5; b=*", "a:5", ""),
        (6, 5, r#"a="3""#, "_:2 a:3", ""),
        (6, 5, r#"a="+3""#, "_:2 a:3", ""),
        (7, 9, r#"a="007""#, "_:2 a:7", ""),
        (9, 5, r#"a="50%""#, "_:3 a:2", ""),
        (10, 5, r#"a="50%+""#, "_:2 a:3", ""),
        (11, 5, r#"a="50%+"; b="50%""#, "a:3 b:2", ""),
        (12, 4, r#"a="50%+"; b="50%+""#, "a:2 b:2", "warn replicas-fragile"),
        (14, 3, r#"a="33%"; b="33%"; c="33%""#, "_:3", ZERO),
        (15, 3, r#"a="1/3"; b="1/3"; c="1/3""#, "a:1 b:1 c:1", ""),
        (16, 4, r#"a="1/3"; b="1/3"; c="1/3""#, "_:1 a:1 b:1 c:1", ""),
        (17, 1, r#"a="1%+""#, "a:1", ""),
        (18, 5, r#"a="0%+""#, "_:5", ""),
        (18, 5, r#"a="0/3""#, "_:5", ""),
        (19, 100, r#"a="99%""#, "_:1 a:99", ""),
        (21, 10, r#"a=" 50 %""#, "_:5 a:5", ""),
        (23, 7, r#"a=" 2 / 3 ""#, "_:3 a:4", ""),
        (37, 2, r#"a="4611686018427387904/4611686018427387905""#, "_:1 a:1", ""),
    ] {
        let cluster = cn(total, short);
        assert_eq!((&*groups(&cluster, "cn"), &*verdict(&cluster, None)), (expected, findings), "vector {vector}");
    }
}

#[test]
fn denies_what_the_operator_fails_on_or_gets_wrong() {
    const INVALID: &str = "deny replicas-invalid";
    const EXCEEDS: &str = "deny replicas-exceed-total";
    for (vector, total, short, findings) in [
        (8, 5, r#"a=" 3""#, INVALID),
        (8, 5, r#"a="""#, INVALID),
        (13, 5, r#"a="50%+"; b="50%+""#, EXCEEDS),
        (20, 5, r#"a="100%""#, INVALID),
        (22, 10, r#"a="50% ""#, INVALID),
        (22, 10, r#"a="12.5%""#, INVALID),
        (22, 10, r#"a="%""#, INVALID),
        (24, 5, r#"a="1/1""#, INVALID),
        (24, 5, r#"a="1/0""#, INVALID),
        (24, 5, r#"a="-1/2""#, INVALID),
        (25, 5, r#"a="1/2/3""#, INVALID),
        (25, 5, r#"a="1/2+""#, INVALID),
        (26, 5, "a=6", EXCEEDS),
        (26, 5, "a=3; b=3", EXCEEDS),
        (27, 0, "a=1", EXCEEDS),
        (28, 5, "a=*; b=*", "deny default-rule-duplicate"),
        (29, 5, "a=1; a=1", "deny name-duplicate"),
        (30, 3, r#"a="9223372036854775808""#, INVALID),
        (31, 5, "=1", "deny name-missing"),
        (32, 5, "a=0; a=2", "deny name-duplicate"),
        (33, 5, "a=*; a=2", "deny name-duplicate"),
        (34, 3, "a=-1", INVALID),
        (35, 4, r#"a="-50%""#, INVALID),
        (35, 4, r#"a="-50%+""#, INVALID),
        (36, 3, "a=5; b=-2", "deny replicas-invalid, deny replicas-exceed-total"),
        (36, 3, "b=-2; a=5", "deny replicas-invalid, deny replicas-exceed-total"),
        (38, 3, r#"a=1; b="9223372036854775807""#, EXCEEDS),
        (39, 3, "default=1", "deny name-collision"),
    ] {
        assert_eq!(verdict(&cn(total, short), None), findings, "vector {vector}");
    }
}

#[test]
fn resolves_cdc_as_the_operator_does() {
    let binlog_x = |replicas: i32, x: i32| json!({"replicas": replicas, "xReplicas": x});
    let grouped =
        |replicas: i32, in_group: i32| json!({"replicas": replicas, "groups": [{"name": "g", "replicas": in_group}]});
    for (vector, cdc, short, expected, findings) in [
        (45, binlog_x(2, 3), "", "g-0:2 g-1:3", ""),
        (46, binlog_x(0, 2), "", "g-0:0 g-1:2", ""),
        (47, binlog_x(2, 2), "a=3; b=*", "ag-0:2 ag-1:1 bg-1:1", ""),
        (48, binlog_x(2, 2), r#"a="50%""#, "g-0:2 ag-1:2", ""),
        (49, binlog_x(-2, 2), "", "", "deny total-invalid"),
        (49, binlog_x(-1, 2), "", "", "deny total-invalid"),
        (50, grouped(1, 2), "", "_:1 g:2", ""),
        (51, with(grouped(1, 2), json!({"xReplicas": 1})), "", "g-0:1 g-1:1", "warn rule-ignored"),
        (52, grouped(1, 3), "a@g=2", "_:1 a:2 g:1", ""),
        (53, grouped(2, 2), "a=*; b@g=*", "a:2 b:2", ""),
        (54, grouped(2, 3), "g=1", "_:1 g:1 g:3", "deny name-collision"),
        (55, json!({"replicas": 2}), "a@nope=1", "_:2", "warn rule-ignored"),
    ] {
        let cluster = cluster(json!({"cdc": cdc}), json!({"cdc": rules(short)}));
        assert_eq!((&*groups(&cluster, "cdc"), &*verdict(&cluster, None)), (expected, findings), "vector {vector}");
    }
}

#[test]
fn applies_the_defaults_of_the_crd() {
    let three = rules("a=3");
    for (nodes, components, findings) in [
        (json!(null), json!({"cn": rules("a=2")}), ""),
        (json!({"cn": {"replicas": null}}), json!({"cn": three}), "deny replicas-exceed-total"),
        (json!({"cdc": {}}), json!({"cdc": three}), "deny replicas-exceed-total"),
        (json!({"cdc": {"replicas": "3"}}), json!({"cdc": three}), ""),
        (json!({"cdc": {"replicas": "50%"}}), json!({}), "warn total-invalid"),
        (json!({"columnar": {}}), json!({"columnar": three}), "deny replicas-exceed-total"),
        (json!({}), json!({"cdc": three, "columnar": three}), "warn rule-ignored, warn rule-ignored"),
    ] {
        assert_eq!(verdict(&cluster(nodes.clone(), components), None), findings, "{nodes}");
    }
    assert_eq!(groups(&with(cn(1, ""), json!({"spec": null})), "cn"), "_:2");

    let switched_on = cluster(json!({"cdc": {}}), json!({"cdc": three}));
    assert_eq!(verdict(&switched_on, Some(cluster(json!({}), json!({"cdc": three})))), "deny replicas-exceed-total");
    assert_eq!(verdict(&switched_on, Some(cluster(json!({"cdc": {"replicas": 2}}), json!({"cdc": three})))), "");
}

#[test]
fn checks_selector_references() {
    let inline = json!({"nodeSelectorTerms": []});
    for (selectors, selector, findings) in [
        (json!([{"name": "zone-a"}]), json!({"reference": "zone-a"}), ""),
        (json!([{"name": "zone-a"}]), json!({"reference": "zone-b"}), "deny selector-unknown"),
        (json!(null), json!({"reference": "zone-b", "selector": inline}), "warn selector-unknown"),
        (json!(null), json!({"reference": ""}), ""),
        (json!([{"name": "a"}, {"name": "a"}, {}]), json!(null), "deny name-duplicate, deny name-missing"),
    ] {
        let cluster = cluster(json!({}), json!({"cn": [{"name": "a", "selector": selector}]}));
        let cluster = with(cluster, json!({"spec": {"topology": {"rules": {"selectors": selectors}}}}));
        assert_eq!(verdict(&cluster, None), findings, "{selector}");
    }
}

#[test]
fn warns_of_names_that_cannot_name_a_deployment() {
    for name in ["Zone", "zone_a", "-a", "a-", "a..b", &"a".repeat(64)] {
        assert_eq!(verdict(&cn(3, &format!("{name}=1")), None), "warn name-unusable", "{name}");
    }
    for short in ["eu-west-1.a=1", "default=*", "default=3"] {
        assert_eq!(verdict(&cn(3, short), None), "", "{short}");
    }
    let per_pod = json!({"cn": {"replicas": 3, "template": {"hostNetwork": true}}});
    assert_eq!(verdict(&cluster(per_pod, json!({"cn": rules("Zone=1; default=1")})), None), "");
}

#[test]
fn denies_only_what_makes_things_worse() {
    for (old, new, findings) in [
        (cn(3, "a=6"), cn(3, "a=5"), "warn replicas-exceed-total"),
        (cn(3, "a=6"), cn(3, "a=7"), "deny replicas-exceed-total"),
        (cn(3, "a=6"), cn(2, "a=6"), "deny replicas-exceed-total"),
        (cn(3, "a=6"), cn(6, "a=6"), ""),
        (
            cn(3, "a=6"),
            with(cn(3, "a=6"), json!({"metadata": {"labels": {"a": "b"}}, "spec": {"serviceName": "x"}})),
            "",
        ),
        (cn(3, "a=-1"), cn(3, "b=1; a=-1"), "warn replicas-invalid"),
        (cn(3, "a=-1"), cn(3, "b=-1; a=-1"), "deny replicas-invalid, warn replicas-invalid"),
        (cn(3, "a=*; b=*"), cn(3, "b=*; a=*"), "warn default-rule-duplicate"),
        (cn(3, "a=*; b=*"), cn(3, "a=*; b=*; c=*"), "warn default-rule-duplicate, deny default-rule-duplicate"),
    ] {
        assert_eq!(verdict(&new, Some(old)), findings, "{new}");
    }
}

#[test]
fn a_refusal_shows_the_arithmetic_and_an_override_that_fits_nothing_else() {
    let faulty = cn(5, r#"a="50%+"; b=3"#);
    assert_eq!(
        check(std::slice::from_ref(&faulty), &[], &[])[0].to_string(),
        "[replicas-exceed-total] spec.topology.rules.components.cn: the rules ask for 3 (\"a\": 50%+ of 5) + 3 (\"b\") \
         = 6 replicas, but spec.topology.nodes.cn.replicas is 5; take 1 off the rules, or leave replicas out of one so \
         that it takes the remainder (to override, annotate with skewgate.dev/allow: replicas-exceed-total=47b17037)",
    );
    let allow = json!({"metadata": {"annotations": {"skewgate.dev/allow": "other=1, replicas-exceed-total=47b17037"}}});
    assert_eq!(verdict(&with(faulty, allow.clone()), None), "warn replicas-exceed-total");
    assert_eq!(verdict(&with(cn(4, r#"a="50%+"; b=3"#), allow), None), "deny replicas-exceed-total");
}

#[test]
fn names_the_field_of_a_wrong_type() {
    for (nodes, components, line) in [
        (
            json!({"cn": {"replicas": "3"}}),
            json!({}),
            "spec.topology.nodes.cn.replicas: is a string; write a whole number below 2^31 here",
        ),
        (json!({"cn": [5]}), json!({}), "spec.topology.nodes.cn: is a list; write a mapping here"),
        (
            json!({"cdc": {"replicas": 1.5}}),
            json!({}),
            "spec.topology.nodes.cdc.replicas: is the number 1.5; write a whole",
        ),
        (json!({}), json!({"cn": {"name": "a"}}), "spec.topology.rules.components.cn: is a mapping; write a list here"),
        (
            json!({}),
            json!({"cn": [{"replicas": 1, "name": true}]}),
            "spec.topology.rules.components.cn[0].name: is a boolean; write a string here",
        ),
    ] {
        let found = check(&[cluster(nodes, components)], &[], &[])[0].to_string();
        assert!(found.starts_with(&format!("[field-type] {line}")), "{found}");
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn groups_always_sum_to_the_total(
        total in prop_oneof![0..40i32, 0..i32::MAX],
        x_replicas in prop_oneof![Just(0), 0..i32::MAX],
        shares in prop::collection::vec(share_text(), 0..4),
        has_default in any::<bool>(),
    ) {
        let mut rules: Vec<_> = shares.iter().enumerate().map(|(at, share)| json!({"name": format!("r{at}"), "replicas": share})).collect();
        rules.extend(has_default.then(|| json!({"name": "rest"})));
        let object = object(&cluster(json!({"cdc": {"replicas": total, "xReplicas": x_replicas}}), json!({"cdc": rules})));
        let (spec, mut findings) = (read_spec(&object).unwrap(), Findings::default());

        match layouts(&spec, &mut findings).iter().find(|layout| layout.pool.component == "cdc") {
            Some(layout) => {
                let sum: u64 = layout.groups.iter().map(|group| group.replicas).sum();
                prop_assert_eq!(sum, total as u64 + x_replicas as u64);
            }
            None => prop_assert!(findings.list.iter().any(|finding| finding.code == Code::ReplicasExceedTotal)),
        }
    }
}
