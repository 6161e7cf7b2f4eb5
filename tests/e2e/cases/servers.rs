//! Whether an image is a server with data. What is unclear is judged or doubted, and never dropped.

use serde_json::{Value, json};

use super::carriers::{ARGO, edited, object, release, step, workload};
use super::{Case, assert_verdicts};
use crate::support::with;

pub(super) const SKIP: &str = "deny version-skip";
pub(super) const DOUBTED: &str = "warn version-skip";
const UNREAD: &str = "warn version-unreadable";

pub(super) fn assert_enforced(cases: impl IntoIterator<Item = Case>) {
    assert_verdicts(cases.into_iter().map(|case| case.under(json!({"presets": ["all"]}))));
}

pub(super) fn parse(yaml: &str, version: &str) -> Value {
    serde_saphyr::from_str(&yaml.replace("@V@", version)).unwrap()
}

/// PostgreSQL's major in a chart's values, which have `@V@` for its tag.
pub(super) fn in_values((values, expected): (&str, &str)) -> Case {
    step(values, ["16.4", "17.2"], |tag| release("app", "1.0.0", parse(values, tag)), expected)
}

#[test]
fn a_command_line_and_a_mount_say_whether_it_is_a_server() {
    let (mysql, mongo, vault) = (
        ["mysql:5.7.44", "mysql:8.4.3"],
        ["mongo:5.0", "mongo:7.0"],
        ["hashicorp/vault:1.18.0", "hashicorp/vault:1.15.0"],
    );
    let (data, script) = ("/var/lib/mysql", |text: &str| json!(["sh", "-c", text]));
    let cases = [
        (mongo, json!(["mongod", "--config", "/etc/mongod.conf"]), "/mongo", SKIP),
        (mongo, json!(["numactl", "--interleave=all", "mongod", "-f", "/mongod"]), "/srv", SKIP),
        (mongo, json!(["mongod", "--bind_ip_all"]), "/logs", DOUBTED),
        (mongo, json!(["mongod", "--bind_ip_all"]), "/etc/localtime", ""),
        (mongo, script("sleep 5; /start.sh --dbpath /mongo"), "/mongo", SKIP),
        (mongo, json!(["/start.sh", "--dbpath", "/mongo"]), "/mongo", SKIP),
        (mongo, json!(["/start.sh"]), "/mongo", DOUBTED),
        (mysql, script("chown -R mysql /var/lib/mysql && exec docker-entrypoint.sh mysqld"), data, SKIP),
        (mysql, script("chown -R 999 /var/lib/mysql; /start.sh"), data, SKIP),
        (mysql, json!(["mysqld", "-u", "mysql"]), data, SKIP),
        (mysql, json!(["gosu", "mysql", "mysqld"]), data, SKIP),
        (mysql, script("until mysqladmin ping -h primary; do sleep 1; done\nexec mysqld"), data, SKIP),
        (mysql, script("mysqladmin ping; exec /start.sh"), data, DOUBTED),
        (mysql, script("HOST=\"mysqld\"\nwhile true; do mysqldump >/backups/a; sleep 1d; done"), "/backups", ""),
        (mysql, script("mysqldump -h db | gzip >/backups/db.gz"), "/backups", ""),
        (mysql, json!(["sleep", "infinity"]), data, ""),
        (mysql, json!(["docker-entrypoint.sh", "mysql", "-h", "db"]), data, ""),
        (
            ["etcd-development/etcd:v3.4.30", "etcd-development/etcd:v3.6.0"],
            json!(["etcd", "--data-dir=/x"]),
            "/x",
            SKIP,
        ),
        (vault, json!(["vault", "agent"]), "/vault/data", ""),
        (vault, json!(["vault", "server"]), "/vault/data", "deny version-downgrade"),
    ];
    assert_enforced(cases.map(|(images, command, point, expected)| {
        let make = |image: &str| {
            let mounted =
                edited(workload("StatefulSet", image), "/containers/0/volumeMounts/0/mountPath", point.into());
            edited(mounted, "/containers/0/command", command.clone())
        };
        step(&command.to_string(), images, make, expected)
    }));
}

#[test]
fn a_claim_beside_a_scratch_volume_at_the_usual_place_may_hold_the_data() {
    let make = |image: &str| {
        let mounts = json!([{"name": "data", "mountPath": "/srv"}, {"name": "scratch", "mountPath": "/data/configdb"}]);
        let volumes = json!([{"name": "scratch", "emptyDir": {}}]);
        edited(edited(workload("StatefulSet", image), "/containers/0/volumeMounts", mounts), "/volumes", volumes)
    };
    assert_enforced([step("MongoDB", ["mongo:5.0", "mongo:7.0"], make, DOUBTED)]);
}

#[test]
fn a_server_whose_data_may_be_in_another_service_is_warned_of_without_a_volume() {
    let make = |image: &str| edited(workload("Deployment", image), "/containers/0/volumeMounts", json!([]));
    assert_enforced([step("Nextcloud", ["nextcloud:28.0.1", "nextcloud:30.0.0"], make, DOUBTED)]);
}

#[test]
fn a_key_in_the_values_only_hints_at_a_helper() {
    let in_controller = "{controllers: {agent: {containers: {db: {image: 'postgres:@V@'}}}}, persistence: {data: {globalMounts: [{path: /var/lib/postgresql}]}}}";
    assert_enforced(
        [
            ("agentDb: {image: 'postgres:@V@', persistence: {existingClaim: db}}", SKIP),
            ("jobs-db: {image: 'postgres:@V@', primary: {persistence: {size: 1Gi}}}", SKIP),
            (in_controller, SKIP),
            ("agentDb: {image: 'postgres:@V@'}", DOUBTED),
            ("backup: {image: 'postgres:@V@', persistence: {size: 1Gi}}", DOUBTED),
            ("{clientImage: 'postgres:@V@', persistence: {size: 1Gi}}", DOUBTED),
            ("initDb: {image: 'postgres:@V@', persistence: {size: 1Gi}}", DOUBTED),
            ("backup: {image: 'postgres:@V@', command: [pg_dump]}", ""),
            ("test: {image: 'postgres:@V@', persistence: {enabled: false}}", ""),
            ("jobs: {postgresql: {image: 'postgres:@V@'}}", DOUBTED),
            ("jobs: {db: {image: 'postgres:@V@'}}", DOUBTED),
            ("migrationJob: {image: 'postgres:@V@'}", ""),
            ("db: {type: agent, image: 'postgres:@V@'}", SKIP),
        ]
        .map(in_values),
    );
}

#[test]
fn a_cache_in_another_chart_is_denied_only_if_it_has_a_volume() {
    let cases = [
        ("argo-cd", "redis: {image: '@V@'}", ""),
        ("umbrella", "argo-cd: {redis: {image: '@V@'}}", ""),
        ("argo-cd", "redis-ha: {image: '@V@', persistentVolume: {enabled: true}}", "deny version-unsupported"),
        ("app", "redis: {image: '@V@'}", "warn version-unsupported"),
        ("app", "redis: {image: '@V@', persistence: {enabled: true}}", "deny version-unsupported"),
    ];
    assert_enforced(cases.map(|(chart, values, expected)| {
        let make = |image: &str| release(chart, "8.3.0", parse(values, image));
        step(&format!("{chart} {values}"), ["redis:7.4.2", "valkey/valkey:8.1.3"], make, expected)
    }));
}

#[test]
fn every_image_of_big_values_is_compared() {
    let padding = || (0..600).map(|index| (format!("a{index}"), json!({"host": "x".repeat(100)})));
    let databases = |count: usize, tag: &str| {
        let database = |index| (format!("db{index}"), json!({"image": {"repository": "postgres", "tag": tag}}));
        release("app", "1.0.0", Value::from_iter(padding().chain((0..count).map(database))))
    };
    let listed = |tag: &str| {
        let hosts = padding().map(|(_, host)| host).chain([json!({"image": format!("postgres:{tag}")})]);
        release("app", "1.0.0", json!({"services": Value::from_iter(hosts)}))
    };
    assert_enforced([
        step("300 databases", ["16.4", "17.2"], |tag| databases(300, tag), &[SKIP; 300].join(", ")),
        step("the last of a long list", ["16.4", "17.2"], listed, SKIP),
    ]);
}

#[test]
fn a_change_in_what_is_past_a_limit_warns() {
    let deep = |tag: &str| {
        let values = (0..20).fold(json!({"image": format!("postgres:{tag}")}), |inner, _| json!({"a": inner}));
        release("app", "1.0.0", values)
    };
    let crowded = |tag: &str| {
        let container = |index, image: &str| json!({"name": format!("c{index}"), "image": image});
        let containers =
            (0..60).map(|index| container(index, "app:1")).chain([container(60, &format!("postgres:{tag}"))]);
        edited(workload("Deployment", "app:1"), "/containers", Value::from_iter(containers))
    };
    let many = |tag: &str| {
        let database = |index| json!({"image": format!("postgres:{}", if index < 1000 { "16.4" } else { tag })});
        release("app", "1.0.0", json!({"databases": Value::from_iter((0..1010).map(database))}))
    };
    let embedded = |rest: String| {
        move |tag: &str| {
            let values = format!("db:\n  image: postgres:{tag}\n{rest}");
            object(ARGO, json!({"source": {"path": "app", "helm": {"values": values}}}))
        }
    };
    let (long, templated) = (embedded("# text\n".repeat(20_000)), embedded("{{ if .x }}\na: b\n".into()));
    let of_own_chart = |helm: Value| {
        let source = json!({"repoURL": "https://charts.bitnami.com/bitnami", "chart": "postgresql"});
        object(ARGO, json!({"source": with(source, json!({"targetRevision": "15.5.0", "helm": helm}))}))
    };
    let own_tag = |tag: &str| of_own_chart(json!({"values": format!("image:\n  tag: {tag}\n{{{{ if .x }}}}\na: b\n")}));
    let late_parameter = |tag: &str| {
        let parameters = (0..200).map(|index| json!({"name": format!("a{index}"), "value": "x"}));
        of_own_chart(
            json!({"parameters": Value::from_iter(parameters.chain([json!({"name": "image.tag", "value": tag})]))}),
        )
    };
    let both = |name: &str, make: &dyn Fn(&str) -> Value| {
        [step(name, ["16.4", "17.2"], make, UNREAD), step(name, ["16.4", "16.4"], make, "")]
    };
    let cases = [
        both("deep", &deep),
        both("crowded", &crowded),
        both("many", &many),
        both("long", &long),
        both("templated", &templated),
        both("the chart's own tag", &own_tag),
        both("a late parameter", &late_parameter),
    ];
    let elsewhere = Case::new("no version", templated("16.4"), embedded("{{ if .x }}\na: c\n".into())("16.4"), "");
    assert_enforced(cases.into_iter().flatten().chain([elsewhere]));
}
