//! What an exemption needs as evidence, and what a version needs of the settings around it.

use serde_json::json;

use super::carriers::{edited, object, release, step, workload};
use super::servers::{DOUBTED, SKIP, assert_enforced, in_values, parse};
use super::{Case, allowing};

const EXEMPT: &str = "note not-checked";
const UNSUPPORTED: &str = "deny version-unsupported";

#[test]
fn a_major_is_exempt_only_beside_something_that_upgrades_the_data_to_it() {
    let init_containers = [
        ("image: 'pgautoupgrade/pgautoupgrade:17-bookworm'", "data", EXEMPT),
        ("image: 'tianon/postgres-upgrade:16-to-17'", "data", EXEMPT),
        ("image: 'postgres:17', command: [sh, -c, 'gosu postgres pg_upgrade --link']", "data", EXEMPT),
        ("image: 'acme/tools:1', command: [/usr/lib/postgresql/17/bin/pg_upgrade]", "data", EXEMPT),
        ("image: 'postgres:16', command: [/usr/lib/postgresql/17/bin/pg_upgrade]", "data", EXEMPT),
        ("image: 'postgres:17', command: [/scripts/pg_upgrade.sh]", "data", DOUBTED),
        ("image: 'postgres:17', command: [pg_upgrade, --check]", "data", SKIP),
        ("image: 'pgautoupgrade/pgautoupgrade:17-bookworm', command: ['true']", "data", DOUBTED),
        ("image: 'pgautoupgrade/pgautoupgrade:latest'", "data", DOUBTED),
        ("image: 'pgautoupgrade/pgautoupgrade:16-bookworm'", "data", SKIP),
        ("image: 'tianon/postgres-upgrade:15-to-16'", "data", SKIP),
        ("image: 'postgres:16', command: [pg_upgrade]", "data", SKIP),
        ("image: 'pgautoupgrade/pgautoupgrade:17-bookworm'", "other", SKIP),
        ("image: 'busybox:1', command: [echo, run pg_upgrade by hand]", "data", SKIP),
        ("image: 'busybox:1', env: [{name: PGAUTO_ONESHOT, value: 'yes'}]", "data", SKIP),
    ];
    assert_enforced(init_containers.map(|(container, volume, expected)| {
        let list =
            parse(&format!("[{{name: up, {container}, volumeMounts: [{{name: {volume}, mountPath: /a}}]}}]"), "");
        let make = |image: &str| edited(workload("StatefulSet", image), "/initContainers", list.clone());
        step(&format!("{container} on {volume}"), ["postgres:16.4", "postgres:17.2"], make, expected)
    }));
    let itself = |tag: &str| workload("StatefulSet", &format!("pgautoupgrade/pgautoupgrade:{tag}"));
    assert_enforced([step("the server itself", ["16-bookworm", "17-bookworm"], itself, EXEMPT)]);

    let upgrader = "{name: up, image: 'pgautoupgrade/pgautoupgrade:17-bookworm'}";
    let values = [
        (format!("db: {{image: 'postgres:@V@', initContainers: [{upgrader}]}}"), EXEMPT),
        (format!("{{a: {{image: 'postgres:@V@'}}, b: {{initContainers: [{upgrader}]}}}}"), SKIP),
        (format!("{{db: {{image: 'postgres:@V@'}}, upgradeJob: {upgrader}}}"), DOUBTED),
        (format!("{{image: 'postgres:@V@', upgradeJob: {{enabled: false, pod: {upgrader}}}}}"), SKIP),
        ("{image: 'postgres:@V@', initContainers: '- image: pgautoupgrade/pgautoupgrade:{{ .v }}'}".into(), DOUBTED),
        ("{image: 'postgres:@V@', podAnnotations: {runbook: pg_upgrade}}".into(), SKIP),
        ("{image: 'postgres:@V@', note: moving to an ImageCatalog}".into(), SKIP),
        ("catalog: {images: [{major: 17, image: 'postgres:@V@'}]}".into(), EXEMPT),
    ];
    assert_enforced(values.iter().map(|(values, expected)| in_values((values, expected))));
}

#[test]
fn a_setting_exempts_only_where_it_is_set_and_not_undone() {
    let refused = "deny version-downgrade";
    let values = [
        ("args: [--save, '']", EXEMPT),
        (r#"config: "appendonly no\nsave \"\"""#, EXEMPT),
        (r#"config: "appendonly yes\nsave \"\"""#, refused),
        (r##"config: "# save \"\"""##, refused),
        ("cache: {image: 'app:1', args: [--save, '']}", refused),
        ("args: [--rdb-version-check, relaxed]", EXEMPT),
        ("args: [--rdb-version-check, strict]", refused),
    ];
    assert_enforced(values.map(|(setting, expected)| {
        let make = |tag: &str| release("app", "1.0.0", parse(&format!("image: valkey/valkey:@V@\n{setting}"), tag));
        step(setting, ["9.0.0", "8.1.3"], make, expected)
    }));
}

#[test]
fn postgres_18_does_not_start_with_a_volume_where_17_had_it() {
    let old = workload("Deployment", "postgres:17");
    let on_new_claim =
        |image: &str| edited(workload("Deployment", image), "/volumes/0/persistentVolumeClaim/claimName", "new".into());
    let new = on_new_claim("postgres:18");
    let having = |path: &str, value| edited(new.clone(), path, value);
    let moved = having("/containers/0/volumeMounts/0/mountPath", "/var/lib/postgresql".into());
    let scratch =
        |image: &str| edited(workload("Deployment", image), "/volumes", json!([{"name": "data", "emptyDir": {}}]));
    let in_chart = "{controllers: {a: {containers: {db: {image: 'postgres:@V@'}}}}, persistence: {data: {existingClaim: 'pg-@V@', globalMounts: [{path: /var/lib/postgresql/data/}]}}}";
    let [denied, doubted] = ["deny", "warn"].map(|verdict| format!("{EXEMPT}, {verdict} version-unsupported"));
    assert_enforced([
        Case::new("a new claim", old.clone(), new.clone(), &denied),
        Case::new("a new workload", None, new.clone(), UNSUPPORTED),
        Case::new("only the mount changes", moved.clone(), new.clone(), UNSUPPORTED),
        step("an emptyDir", ["postgres:17", "postgres:18"], scratch, UNSUPPORTED),
        step("an emptyDir before 18", ["postgres:16", "postgres:17"], scratch, ""),
        step("in values", ["17", "18"], |tag| release("app", "1.0.0", parse(in_chart, tag)), &denied),
        Case::new("the new mount", old.clone(), moved, EXEMPT),
        Case::new(
            "PGDATA",
            old.clone(),
            having("/containers/0/env", json!([{"name": "PGDATA", "value": "/var/lib/postgresql/data"}])),
            EXEMPT,
        ),
        Case::new(
            "envFrom",
            old.clone(),
            having("/containers/0/envFrom", json!([{"secretRef": {"name": "a"}}])),
            &doubted,
        ),
        Case::new("overridden", old.clone(), allowing(new.clone(), "version-unsupported=17..18"), &doubted),
        Case::new("another publisher", old, on_new_claim("bitnami/postgresql:18.0.0"), EXEMPT),
        Case::new(
            "it was the latest",
            on_new_claim("postgres:latest"),
            new.clone(),
            "warn version-assumed, warn version-unsupported",
        ),
        Case::new("it has been running", new.clone(), on_new_claim("postgres:18.1"), "warn version-unsupported"),
    ]);
}

#[test]
fn a_mongodb_has_to_read_its_feature_compatibility_version() {
    let mongo = |(version, held): (&str, &str)| {
        let spec = json!({"version": version, "featureCompatibilityVersion": Some(held).filter(|it| !it.is_empty())});
        object(("mongodbcommunity.mongodb.com/v1", "MongoDBCommunity"), spec)
    };
    let (advice, back) = ("note upgrade-advice", "warn version-rollback");
    let cases = [
        (("5.0.23", "4.4"), ("6.0.12", "4.4"), format!("{advice}, {UNSUPPORTED}")),
        (("5.0.23", "4.4"), ("6.0.12", ""), format!("{advice}, {UNSUPPORTED}")),
        (("5.0.23", "4.4"), ("6.0.12", "5.0"), format!("{advice}, warn version-unsupported")),
        (("5.0.23", "5.0"), ("6.0.12", "5.0"), advice.into()),
        (("5.0.23", "5.0"), ("6.0.12", "6.0"), advice.into()),
        (("5.0.23", "4.4"), ("5.0.24", "4.4"), String::new()),
        (("6.0.12", "5.0"), ("5.0.23", "5.0"), back.into()),
        (("6.0.12", "6.0"), ("5.0.23", "6.0"), format!("{back}, {UNSUPPORTED}")),
    ];
    assert_enforced(
        cases.map(|(old, new, expected)| Case::new(format!("{old:?} {new:?}"), mongo(old), mongo(new), &expected)),
    );
}
