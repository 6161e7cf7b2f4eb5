use serde_json::{Value, json};

use super::{Case, assert_verdicts};
use crate::support::with;

pub fn deployment(spec: Value) -> Value {
    json!({"apiVersion": "database.arangodb.com/v1", "kind": "ArangoDeployment", "metadata": {"name": "graph"}, "spec": spec})
}

fn community(tag: &str) -> Value {
    deployment(json!({"image": format!("arangodb/arangodb:{tag}")}))
}

fn enterprise(tag: &str) -> Value {
    deployment(json!({"image": format!("arangodb/enterprise:{tag}")}))
}

fn info(version: &str) -> Value {
    json!({"image": format!("arangodb/arangodb:{version}"), "arangodb-version": version})
}

fn running(spec: Value, version: &str) -> Value {
    with(spec, json!({"status": {"current-image": info(version)}}))
}

const SKIP: &str = "deny version-skip";
const DOWNGRADE: &str = "deny version-downgrade";
const COUNT: &str = "deny member-count";

#[rustfmt::skip]
pub fn cases() -> Vec<Case> {
    let case = |name: &str, old: Option<Value>, new, expected| Case::new(format!("arangodb {name}"), old, new, expected);
    let edit = |name, old, new, expected| case(name, Some(old), new, expected);
    let step = |name, from, to, expected| edit(name, running(community(from), from), community(to), expected);
    let create = |name, spec, expected| case(name, None, deployment(spec), expected);
    let failover = |tag| with(community(tag), json!({"spec": {"mode": "ActiveFailover"}}));
    let rolling = || with(running(community("3.12.4"), "3.12.4"), json!({"status": {"members": {"dbservers": [{"image": info("3.11.14")}]}}}));
    let inspected = json!({"status": {"arangodb-images": [{"image": "shop/db:stable", "arangodb-version": "3.12.4"}]}});
    let agents = |count: i32| deployment(json!({"agents": {"count": count}}));
    let accepted = |spec| with(spec, json!({"status": {"accepted-spec": {"mode": "Cluster", "agents": {"count": 3}}}}));
    vec![
        step("1", "3.11.8", "3.11.14", ""),
        step("2", "3.11.14", "3.11.8", ""),
        step("3", "3.11.14", "3.12.4", ""),
        step("4", "3.9.2", "3.10.0", ""),
        step("5", "3.10.5", "3.12.4", SKIP),
        step("6", "3.12.4", "3.11.14", DOWNGRADE),
        step("7", "3.12.4", "4.0.0", ""),
        step("8", "3.11.14", "4.0.0", SKIP),
        step("9", "3.12.4", "5.0.0", SKIP),
        step("10", "4.0.0", "3.12.4", DOWNGRADE),
        step("11", "4.0.0", "4.3.0", ""),
        step("11, back", "4.3.0", "4.0.0", ""),
        step("12", "4.1.0", "5.2.0", ""),
        step("13", "4.1.0", "6.0.0", SKIP),
        step("13, back", "5.0.0", "4.1.0", DOWNGRADE),
        step("14", "2.8.0", "3.0.0", SKIP),
        edit("15", community("3.11.8"), enterprise("3.12.4"), ""),
        edit("16", enterprise("3.11.8"), community("3.11.8"), "deny edition-downgrade"),
        edit("17", failover("3.11.14"), failover("3.12.4"), "deny version-unsupported"),
        step("18", "3.12.5", "3.12.5.2", ""),
        edit("19", running(community("3.12.4"), "3.10.5"), community("3.10.5"), ""),
        edit("19, one step", running(community("3.12.4"), "3.10.5"), community("3.11.14"), ""),

        edit("a second upgrade", rolling(), community("4.0.0"), "deny upgrade-unfinished"),
        edit("the way back", rolling(), community("3.11.14"), "warn version-rollback"),
        edit("a floating tag that the operator knows", with(running(community("3.10.5"), "3.10.5"), inspected), deployment(json!({"image": "shop/db:stable"})), SKIP),
        edit("Enterprise by the status", with(running(community("3.11.8"), "3.11.8"), json!({"status": {"current-image": {"enterprise": true}}})), community("3.11.9"), "deny edition-downgrade"),
        edit("a mirror's name", enterprise("3.11.8"), deployment(json!({"image": "mirror.example.com/db:3.11.8"})), ""),
        edit("one build for both editions", enterprise("3.12.5"), community("3.12.6"), "warn edition-downgrade"),
        edit("latest", community("3.11.8"), community("latest"), "warn version-unreadable"),
        edit("no image any more", community("3.11.8"), deployment(json!({})), "warn version-unreadable"),

        create("nothing set", json!({}), ""),
        create("one DB server", json!({"dbservers": {"count": 1}}), COUNT),
        create("zero is the default", json!({"dbservers": {"count": 0}}), ""),
        create("a negative count", json!({"coordinators": {"count": -1}}), COUNT),
        create("one agent in development", json!({"agents": {"count": 1}, "coordinators": {"count": 1}}), ""),
        create("one agent in production", json!({"environment": "Production", "agents": {"count": 1}}), COUNT),
        create("an even number of agents", json!({"environment": "Production", "agents": {"count": 4}}), ""),
        create("two singles", json!({"mode": "Single", "single": {"count": 2}}), COUNT),
        create("one single for failover", json!({"mode": "ActiveFailover", "single": {"count": 1}}), COUNT),
        create("below minCount", json!({"dbservers": {"count": 3, "minCount": 4}}), COUNT),
        create("above maxCount", json!({"dbservers": {"count": 5, "maxCount": 4}}), COUNT),
        create("an unused group", json!({"mode": "Single", "dbservers": {"count": 1}}), "warn rule-ignored"),
        edit("more agents", accepted(agents(3)), agents(5), "deny field-immutable"),
        edit("the operator puts them back", accepted(agents(5)), agents(3), ""),
        edit("the operator writes its defaults", deployment(json!({})), deployment(json!({"mode": "Cluster", "agents": {"count": 3}})), ""),
        edit("more agents before the first start", agents(3), agents(5), "warn field-immutable"),

        create("a count as text", json!({"dbservers": {"count": "3"}}), "deny field-type"),
        create("a group as a list", json!({"agents": [3]}), "deny field-type"),
        create("an image as a number", json!({"image": 3.12}), "deny field-type"),
        create("an unknown mode", json!({"mode": "cluster"}), "deny field-type"),
        create("a spec as a list", json!([{"image": "arangodb/arangodb:3.12.4"}]), "deny field-type"),
    ]
}

#[test]
fn verdicts() {
    assert_verdicts(cases());
}
