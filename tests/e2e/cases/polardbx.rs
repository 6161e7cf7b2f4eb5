use serde_json::{Value, json};

use super::{Case, allowing, assert_verdicts};
use crate::support::{Folder, with};

/// `a=2; b=*; c@group="50%"`: `*` leaves replicas out, and the rest is JSON.
fn rules(short: &str) -> Value {
    let rule = |rule: &str| {
        let (name, replicas) = rule.split_once('=').unwrap();
        let (name, group) = name.split_once('@').map_or((name, None), |(name, group)| (name, Some(group)));
        with(
            json!({"name": name}),
            json!({"extraName": group, "replicas": serde_json::from_str::<Value>(replicas).ok()}),
        )
    };
    short.split("; ").filter(|rule| !rule.is_empty()).map(rule).collect()
}

fn cluster(nodes: Value, components: Value) -> Value {
    json!({
        "apiVersion": "polardbx.aliyun.com/v1", "kind": "PolarDBXCluster", "metadata": {"name": "orders"},
        "spec": {"topology": {"nodes": nodes, "rules": {"components": components}}},
    })
}

pub fn cn(total: i64, short: &str) -> Value {
    cluster(json!({"cn": {"replicas": total}}), json!({"cn": rules(short)}))
}

fn per_pod(total: i64, short: &str) -> Value {
    cluster(json!({"cn": {"replicas": total, "template": {"hostNetwork": true}}}), json!({"cn": rules(short)}))
}

fn cdc(nodes: Value, short: &str) -> Value {
    cluster(json!({"cdc": nodes}), json!({"cdc": rules(short)}))
}

fn binlog_x(replicas: i32, x_replicas: i32, short: &str) -> Value {
    cdc(json!({"replicas": replicas, "xReplicas": x_replicas}), short)
}

fn grouped(replicas: i32, in_group: i32, short: &str) -> Value {
    cdc(json!({"replicas": replicas, "groups": [{"name": "g", "replicas": in_group}]}), short)
}

const INVALID: &str = "deny replicas-invalid";
const EXCEEDS: &str = "deny replicas-exceed-total";
const DUPLICATE: &str = "deny name-duplicate";

/// Vector, cluster, its groups (`_` is the unnamed one), findings.
#[rustfmt::skip]
fn resolved() -> Vec<(u8, Value, &'static str, &'static str)> {
    let zero = "warn replicas-round-to-zero, warn replicas-round-to-zero, warn replicas-round-to-zero";
    let both = with(grouped(1, 2, ""), json!({"spec": {"topology": {"nodes": {"cdc": {"xReplicas": 1}}}}}));
    vec![
        (1, cn(3, ""), "_:3", ""),
        (2, cn(0, ""), "", ""),
        (3, cn(5, "a=2"), "_:3 a:2", ""),
        (4, cn(5, "b=*; a=2"), "a:2 b:3", ""),
        (4, cn(5, "a=2; b=*"), "a:2 b:3", ""),
        (5, cn(5, "a=5; b=*"), "a:5", ""),
        (6, cn(5, r#"a="3""#), "_:2 a:3", ""),
        (6, cn(5, r#"a="+3""#), "_:2 a:3", ""),
        (7, cn(9, r#"a="007""#), "_:2 a:7", ""),
        (9, cn(5, r#"a="50%""#), "_:3 a:2", ""),
        (10, cn(5, r#"a="50%+""#), "_:2 a:3", ""),
        (11, cn(5, r#"a="50%+"; b="50%""#), "a:3 b:2", ""),
        (12, cn(4, r#"a="50%+"; b="50%+""#), "a:2 b:2", "warn replicas-fragile"),
        (14, cn(3, r#"a="33%"; b="33%"; c="33%""#), "_:3", zero),
        (15, cn(3, r#"a="1/3"; b="1/3"; c="1/3""#), "a:1 b:1 c:1", ""),
        (16, cn(4, r#"a="1/3"; b="1/3"; c="1/3""#), "_:1 a:1 b:1 c:1", ""),
        (17, cn(1, r#"a="1%+""#), "a:1", ""),
        (18, cn(5, r#"a="0%+""#), "_:5", ""),
        (18, cn(5, r#"a="0/3""#), "_:5", ""),
        (19, cn(100, r#"a="99%""#), "_:1 a:99", ""),
        (21, cn(10, r#"a=" 50 %""#), "_:5 a:5", ""),
        (23, cn(7, r#"a=" 2 / 3 ""#), "_:3 a:4", ""),
        (37, cn(2, r#"a="4611686018427387904/4611686018427387905""#), "_:1 a:1", ""),
        (40, per_pod(3, ""), "host-0:1(_) host-1:1(_) host-2:1(_)", ""),
        (41, per_pod(4, "b=1; a=2"), "host-0:1(_) host-1:1(a) host-2:1(a) host-3:1(b)", ""),
        (42, per_pod(3, "z=1; m=*"), "host-0:1(m) host-1:1(m) host-2:1(z)", ""),
        (43, per_pod(0, ""), "", ""),
        (45, binlog_x(2, 3, ""), "g-0:2(_) g-1:3(_)", ""),
        (46, binlog_x(0, 2, ""), "g-0:0(_) g-1:2(_)", ""),
        (47, binlog_x(2, 2, "a=3; b=*"), "ag-0:2(a) ag-1:1(a) bg-1:1(b)", ""),
        (48, binlog_x(2, 2, r#"a="50%""#), "g-0:2(_) ag-1:2(a)", ""),
        (50, grouped(1, 2, ""), "_:1 g:2(_)", ""),
        (51, both, "g-0:1(_) g-1:1(_)", "warn rule-ignored"),
        (52, grouped(1, 3, "a@g=2"), "_:1 a:2 g:1(_)", ""),
        (53, grouped(2, 2, "a=*; b@g=*"), "a:2 b:2", ""),
        (55, cdc(json!({"replicas": 2}), "a@nope=1"), "_:2", "warn rule-ignored"),
    ]
}

/// What the operator fails on, or gets wrong.
#[rustfmt::skip]
fn refused() -> Vec<(u8, Value, &'static str)> {
    vec![
        (8, cn(5, r#"a=" 3""#), INVALID),
        (8, cn(5, r#"a="""#), INVALID),
        (13, cn(5, r#"a="50%+"; b="50%+""#), EXCEEDS),
        (20, cn(5, r#"a="100%""#), INVALID),
        (22, cn(10, r#"a="50% ""#), INVALID),
        (22, cn(10, r#"a="12.5%""#), INVALID),
        (22, cn(10, r#"a="%""#), INVALID),
        (24, cn(5, r#"a="1/1""#), INVALID),
        (24, cn(5, r#"a="1/0""#), INVALID),
        (24, cn(5, r#"a="-1/2""#), INVALID),
        (25, cn(5, r#"a="1/2/3""#), INVALID),
        (25, cn(5, r#"a="1/2+""#), INVALID),
        (26, cn(5, "a=6"), EXCEEDS),
        (26, cn(5, "a=3; b=3"), EXCEEDS),
        (27, cn(0, "a=1"), EXCEEDS),
        (28, cn(5, "a=*; b=*"), "deny default-rule-duplicate"),
        (29, cn(5, "a=1; a=1"), DUPLICATE),
        (30, cn(3, r#"a="9223372036854775808""#), INVALID),
        (31, cn(5, "=1"), "deny name-missing"),
        (32, cn(5, "a=0; a=2"), DUPLICATE),
        (33, cn(5, "a=*; a=2"), DUPLICATE),
        (34, cn(3, "a=-1"), INVALID),
        (35, cn(4, r#"a="-50%""#), INVALID),
        (35, cn(4, r#"a="-50%+""#), INVALID),
        (36, cn(3, "a=5; b=-2"), "deny replicas-invalid, deny replicas-exceed-total"),
        (36, cn(3, "b=-2; a=5"), "deny replicas-invalid, deny replicas-exceed-total"),
        (38, cn(3, r#"a=1; b="9223372036854775807""#), EXCEEDS),
        (39, cn(3, "default=1"), "deny name-collision"),
        (44, per_pod(5, "a=*; a=2"), DUPLICATE),
        (49, binlog_x(-2, 2, ""), "deny total-invalid"),
        (49, binlog_x(-1, 2, ""), "deny total-invalid"),
        (54, grouped(2, 3, "g=1"), "deny name-collision"),
    ]
}

#[rustfmt::skip]
fn others() -> Vec<Case> {
    let three = || rules("a=3");
    let selecting = |selectors: Value, selector: Value| {
        let cluster = cluster(json!({}), json!({"cn": [{"name": "a", "selector": selector}]}));
        with(cluster, json!({"spec": {"topology": {"rules": {"selectors": selectors}}}}))
    };
    let zone = || json!({"name": "zone-a"});
    let inline = json!({"reference": "zone-b", "selector": {"nodeSelectorTerms": []}});
    let relabelled = with(cn(3, "a=6"), json!({"metadata": {"labels": {"a": "b"}}, "spec": {"serviceName": "x"}}));
    let overridden = |total| allowing(cn(total, r#"a="50%+"; b=3"#), "other=1, replicas-exceed-total=47b17037");
    vec![
        Case::new("no spec", None, with(cn(1, ""), json!({"spec": null})), ""),
        Case::new("CN defaults to 2", None, cluster(json!({}), json!({"cn": rules("a=2")})), ""),
        Case::new("CN defaults to no more", None, cluster(json!({"cn": {}}), json!({"cn": three()})), EXCEEDS),
        Case::new("CDC defaults to 2", None, cdc(json!({}), "a=3"), EXCEEDS),
        Case::new("columnar defaults to 2", None, cluster(json!({"columnar": {}}), json!({"columnar": three()})), EXCEEDS),
        Case::new("a default written out", cdc(json!({}), "a=3"), cdc(json!({"replicas": 2}), "a=3"), ""),
        Case::new("CDC switched on", cluster(json!({}), json!({"cdc": three()})), cdc(json!({}), "a=3"), EXCEEDS),
        Case::new("a CDC total as text", None, cdc(json!({"replicas": "3"}), "a=3"), ""),
        Case::new("a CDC total read as 0", None, cdc(json!({"replicas": "50%"}), ""), "warn total-invalid"),
        Case::new("rules of absent parts", None, cluster(json!({}), json!({"cdc": three(), "columnar": three()})), "warn rule-ignored, warn rule-ignored"),
        Case::new("a known selector", None, selecting(json!([zone()]), json!({"reference": "zone-a"})), ""),
        Case::new("an unknown selector", None, selecting(json!([zone()]), json!({"reference": "zone-b"})), "deny selector-unknown"),
        Case::new("an inline selector wins", None, selecting(json!([]), inline), "warn selector-unknown"),
        Case::new("selector names", None, selecting(json!([zone(), zone(), {}]), json!({})), "deny name-duplicate, deny name-missing"),
        Case::new("upper case", None, cn(3, "Zone=1"), "warn name-unusable"),
        Case::new("an underscore", None, cn(3, "zone_a=1"), "warn name-unusable"),
        Case::new("a leading dash", None, cn(3, "-a=1"), "warn name-unusable"),
        Case::new("a long name", None, cn(3, &format!("{}=1", "a".repeat(64))), "warn name-unusable"),
        Case::new("a line break in a name", None, cn(3, "a\n\tb=1"), "warn name-unusable"),
        Case::new("dots", None, cn(3, "eu-west-1.a=1"), ""),
        Case::new("default with no rival", None, cn(3, "default=*"), ""),
        Case::new("names do not matter per pod", None, per_pod(3, "Zone=1; default=1"), ""),
        Case::new("less over", cn(3, "a=6"), cn(3, "a=5"), "warn replicas-exceed-total"),
        Case::new("more over", cn(3, "a=6"), cn(3, "a=7"), EXCEEDS),
        Case::new("a smaller total", cn(3, "a=6"), cn(2, "a=6"), EXCEEDS),
        Case::new("mended", cn(3, "a=6"), cn(6, "a=6"), ""),
        Case::new("nothing guarded", cn(3, "a=6"), relabelled, ""),
        Case::new("an old fault moves", cn(3, "a=-1"), cn(3, "b=1; a=-1"), "warn replicas-invalid"),
        Case::new("a second fault", cn(3, "a=-1"), cn(3, "b=-1; a=-1"), "deny replicas-invalid, warn replicas-invalid"),
        Case::new("default rules swap", cn(3, "a=*; b=*"), cn(3, "b=*; a=*"), "warn default-rule-duplicate"),
        Case::new("a third default rule", cn(3, "a=*; b=*"), cn(3, "a=*; b=*; c=*"), "warn default-rule-duplicate, deny default-rule-duplicate"),
        Case::new("an override", None, overridden(5), "warn replicas-exceed-total"),
        Case::new("a forgotten override", overridden(5), overridden(3), EXCEEDS),
        Case::new("half a replica", None, cn(3, "a=0.5"), INVALID).schemaless(),
        Case::new("a list for a mapping", cn(3, ""), cluster(json!({"cn": [5]}), json!({})), "deny field-type").schemaless(),
        Case::new("a wrong type mended", cluster(json!([]), json!({})), cn(3, ""), "").schemaless(),
    ]
}

#[rustfmt::skip]
fn storage() -> Vec<Case> {
    const QUORUM: &str = "deny quorum-invalid";
    let dn = |rule: Value| cluster(json!({}), json!({"dn": rule}));
    let gms = |rule: Value| cluster(json!({}), json!({"gms": rule}));
    let rolling = |replicas: i32| json!({"rolling": {"replicas": replicas}});
    let sets = |sets: &[(&str, &str, Option<i32>)]| {
        let set = |(name, role, replicas): &(_, _, _)| with(json!({"name": name, "role": role}), json!({"replicas": replicas}));
        json!({"nodeSets": Value::from_iter(sets.iter().map(set))})
    };
    let readonly = |cluster| with(cluster, json!({"spec": {"readonly": true}}));
    let (two, voter, learner) = (("c", "Candidate", Some(2)), ("v", "Voter", None), ("l", "Learner", None));
    vec![
        Case::new("rolling, odd", None, dn(rolling(3)), ""),
        Case::new("rolling, even", None, dn(rolling(2)), QUORUM),
        Case::new("rolling, no replicas", None, gms(json!({"rolling": {}})), QUORUM),
        Case::new("rolling, negative", None, dn(rolling(-1)), QUORUM),
        Case::new("rolling, an unknown selector", None, dn(with(rolling(3), json!({"rolling": {"selector": {"reference": "x"}}}))), "deny selector-unknown"),
        Case::new("rolling wins", None, dn(with(rolling(3), sets(&[two]))), "warn rule-ignored"),
        Case::new("two and a voter", None, dn(sets(&[two, voter])), ""),
        Case::new("learners do not vote", None, dn(sets(&[two, learner])), QUORUM),
        Case::new("no candidate", None, gms(sets(&[voter])), QUORUM),
        Case::new("no node sets", None, dn(sets(&[])), ""),
        Case::new("a node set twice", None, dn(sets(&[two, ("c", "Voter", None)])), DUPLICATE),
        Case::new("an unnamed node set", None, dn(sets(&[two, ("", "Voter", None)])), "warn name-missing"),
        Case::new("two unnamed node sets", None, dn(sets(&[("", "Candidate", Some(2)), ("", "Voter", None)])), "warn name-missing, deny name-missing"),
        Case::new("an empty node set", None, dn(sets(&[two, voter, ("l", "Learner", Some(0))])), INVALID).schemaless(),
        Case::new("read-only learners", None, readonly(dn(sets(&[learner]))), ""),
        Case::new("read-only with a vote", None, readonly(dn(sets(&[learner, voter]))), QUORUM),
        Case::new("made read-only", dn(sets(&[two, voter])), readonly(dn(sets(&[two, voter]))), QUORUM),
        Case::new("read-only has no GMS", None, readonly(gms(sets(&[two, voter]))), "warn rule-ignored"),
        Case::new("a shared GMS", None, with(gms(rolling(2)), json!({"spec": {"shareGMS": true}})), "warn rule-ignored"),
        Case::new("an old even quorum", dn(rolling(2)), dn(rolling(4)), "warn quorum-invalid"),
    ]
}

pub fn cases() -> Vec<Case> {
    let vectors =
        resolved().into_iter().map(|(vector, cluster, _, findings)| (vector, cluster, findings)).chain(refused());
    vectors
        .map(|(vector, cluster, findings)| Case::new(format!("polardbx {vector}"), None, cluster, findings))
        .chain(others())
        .chain(storage())
        .collect()
}

#[test]
fn verdicts() {
    assert_verdicts(cases());
}

#[test]
fn groups() {
    let spelt = |name: &Value| name.as_str().filter(|name| !name.is_empty()).unwrap_or("_").to_owned();
    for (vector, cluster, expected, _) in resolved() {
        let component = if vector < 45 { "cn" } else { "cdc" };
        let plans = Folder::new().pipe("plan - -o json", &cluster.to_string()).ok().json();
        let plans = plans["plans"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|plan| plan["component"].as_str().unwrap().starts_with(component));
        let groups = plans.flat_map(|plan| plan["groups"].as_array().unwrap()).map(|group| {
            let (name, rule) = (spelt(&group["name"]), spelt(&group["rule"]));
            format!("{name}:{}{}", group["replicas"], if rule == name { String::new() } else { format!("({rule})") })
        });
        assert_eq!(groups.collect::<Vec<_>>().join(" "), expected, "vector {vector}");
    }
}

#[test]
fn messages_give_the_field_the_arithmetic_and_the_way_forward() {
    let mistyped = |nodes, rules| cluster(nodes, json!({"cn": rules}));
    for (cluster, line) in [
        (
            cn(5, r#"a="50%+"; b=3"#),
            "[replicas-exceed-total] spec.topology.rules.components.cn: the rules ask for 3 (\"a\": 50%+ of 5) + 3 (\"b\") \
             = 6 replicas, but spec.topology.nodes.cn.replicas is 5; take 1 off the rules, or leave replicas out of one so \
             that it takes the remainder (to override, annotate with skewgate.dev/allow: replicas-exceed-total=47b17037)",
        ),
        (
            mistyped(json!({"cn": {"replicas": "3"}}), json!([])),
            "nodes.cn.replicas: is a string; write a whole number below 2^31 here",
        ),
        (
            mistyped(json!({"cdc": {"replicas": 1.5}}), json!([])),
            "nodes.cdc.replicas: is the number 1.5; write a whole number",
        ),
        (mistyped(json!({}), json!({"name": "a"})), "components.cn: is a mapping; write a list here"),
        (
            mistyped(json!({}), json!([{"replicas": 1, "name": true}])),
            "components.cn[0].name: is a boolean; write a string here",
        ),
    ] {
        Folder::new().pipe("check -", &cluster.to_string()).exits(1).says(&[line]);
    }
}

#[test]
fn the_largest_total_is_exact_and_one_deployment_for_each_pod_has_a_limit() {
    let plan = |cluster: Value| Folder::new().pipe("plan - -o json", &cluster.to_string());
    let groups = plan(cn(i32::MAX.into(), r#"a="33%+"; b="1/3"; c=*"#)).ok().json()["plans"][0]["groups"].take();
    let replicas: Vec<_> = groups.as_array().unwrap().iter().map(|group| &group["replicas"]).collect();
    assert_eq!(replicas, [708_669_604, 715_827_882, 722_986_161]);

    assert_eq!(plan(per_pod(10_000, "")).ok().json()["plans"][0]["groups"][9999]["name"], "host-9999");
    for total in [10_001, i32::MAX.into()] {
        plan(per_pod(total, "")).exits(1).says(&["[total-too-large]", "the limit is 10000"]);
    }
}
