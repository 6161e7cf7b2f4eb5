//! Each form of each carrier that exists at admission.

use serde_json::{Value, json};

use super::{Case, allowing, assert_verdicts};
use crate::support::{crd, with};

const FLUX: (&str, &str) = ("helm.toolkit.fluxcd.io/v2", "HelmRelease");
const FLUX_1: (&str, &str) = ("helm.fluxcd.io/v1", "HelmRelease");
const OCI: (&str, &str) = ("source.toolkit.fluxcd.io/v1", "OCIRepository");
const FLUX_CHART: (&str, &str) = ("source.toolkit.fluxcd.io/v1", "HelmChart");
pub(super) const ARGO: (&str, &str) = ("argoproj.io/v1alpha1", "Application");
const ROLLOUT: (&str, &str) = ("argoproj.io/v1alpha1", "Rollout");
const ARGO_SET: (&str, &str) = ("argoproj.io/v1alpha1", "ApplicationSet");
pub(super) const K3S: (&str, &str) = ("helm.cattle.io/v1", "HelmChart");
const SKIP: &str = "deny version-skip";
const ASSUMED: &str = "warn version-assumed";
const UNREADABLE: &str = "warn version-unreadable";

/// Those that the other stand-ins lack.
pub fn crds() -> Vec<Value> {
    let plural = |kind: &str| format!("{}s", kind.to_lowercase()).replace("ys", "ies");
    [FLUX_1, OCI, FLUX_CHART, ARGO, ARGO_SET, ROLLOUT, K3S]
        .map(|(api_version, kind)| crd(api_version, kind, &plural(kind)))
        .into()
}

pub(super) fn object((api_version, kind): (&str, &str), spec: Value) -> Value {
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "app"}, "spec": spec})
}

pub fn release(chart: &str, version: &str, values: Value) -> Value {
    let publisher = if ["postgresql", "mongodb", "mysql", "redis"].contains(&chart) { "bitnami" } else { "charts" };
    let chart = json!({"chart": chart, "version": version, "sourceRef": {"kind": "HelmRepository", "name": publisher}});
    object(FLUX, json!({"chart": {"spec": chart}, "values": values}))
}

/// With its data on the claim `data`.
pub fn workload(kind: &str, image: &str) -> Value {
    let mounts = json!([{"name": "data", "mountPath": "/var/lib/postgresql/data"}]);
    let pod = json!({
        "containers": [{"name": "db", "image": image, "volumeMounts": mounts}],
        "volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}],
    });
    let labels = json!({"app": "db"});
    let spec = json!({"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": pod}});
    // Kubernetes 1.30 requires a service's name.
    object(("apps/v1", kind), with(spec, json!({"serviceName": (kind == "StatefulSet").then_some("db")})))
}

pub(super) fn edited(mut object: Value, path: &str, value: Value) -> Value {
    let (parent, key) = path.rsplit_once('/').unwrap();
    object.pointer_mut(&format!("/spec/template/spec{parent}")).unwrap()[key] = value;
    object
}

pub(super) fn step(name: &str, [from, to]: [&str; 2], make: impl Fn(&str) -> Value, expected: &str) -> Case {
    Case::new(name, make(from), make(to), expected)
}

fn workloads() -> Vec<Case> {
    let majors = ["postgres:16.4", "postgres:17.2"];
    let of = |kind: &'static str| move |image: &str| workload(kind, image);
    let having = |path: &'static str, value: Value| {
        move |image: &str| edited(workload("Deployment", image), path, value.clone())
    };
    let [old, new] = majors.map(of("Deployment"));
    let sidecar = json!({"name": "proxy", "image": "envoy:1"});
    let containers = json!([sidecar, new["spec"]["template"]["spec"]["containers"][0]]);
    let owners = json!([{"apiVersion": "example.com/v1", "kind": "Db", "name": "a", "uid": "1", "controller": true}]);
    let as_init = |image: &str| {
        edited(workload("Deployment", "app:1"), "/initContainers", json!([{"name": "a", "image": image}]))
    };
    let script = |image: &str| {
        let backups = having("/containers/0/volumeMounts", json!([{"name": "data", "mountPath": "/backups"}]))(image);
        edited(backups, "/containers/0/command", json!(["/scripts/nightly.sh"]))
    };
    let data = json!([{"name": "data", "mountPath": "/var/lib/postgresql/data"}]);
    let upgrader = json!([{"name": "up", "image": "pgautoupgrade/pgautoupgrade:17-bookworm", "volumeMounts": data}]);
    let in_folder = |workload: &Value, folder: &str| {
        edited(workload.clone(), "/containers/0/env", json!([{"name": "PGDATA", "value": folder}]))
    };
    let both = ["data", "wal"];
    let mounts = both.map(|name| json!({"name": name, "mountPath": format!("/var/lib/postgresql/{name}")}));
    let claims = both.map(|name| json!({"name": name, "persistentVolumeClaim": {"claimName": name}}));
    let with_wal = edited(edited(new.clone(), "/containers/0/volumeMounts", json!(mounts)), "/volumes", json!(claims));
    let valkey = |image: &str| {
        edited(
            workload("StatefulSet", image),
            "/containers/0/volumeMounts",
            json!([{"name": "data", "mountPath": "/data"}]),
        )
    };
    vec![
        step("a Deployment", majors, of("Deployment"), SKIP),
        step("a StatefulSet", majors, of("StatefulSet"), SKIP),
        step("a DaemonSet", majors, of("DaemonSet"), SKIP),
        step("a Rollout", majors, |image| object(ROLLOUT, workload("Deployment", image)["spec"].take()), SKIP),
        step("a patch back", ["postgres:16.4", "postgres:16.3"], of("Deployment"), ""),
        step(
            "to a mirror",
            ["postgres:16", "mirror.example.com:5000/hub/library/postgres:17@sha256:ab"],
            of("Deployment"),
            SKIP,
        ),
        step("to another image of it", ["postgres:16", "pgvector/pgvector:0.8.6-pg17"], of("Deployment"), SKIP),
        step("somebody's namesake", ["acme/postgres:1.0", "acme/postgres:2.0"], of("Deployment"), ""),
        step("to latest", ["postgres:16", "postgres:latest"], of("Deployment"), UNREADABLE),
        step("to no tag", ["postgres:16", "postgres"], of("Deployment"), UNREADABLE),
        step("an emptyDir", majors, having("/volumes", json!([{"name": "data", "emptyDir": {}}])), ""),
        step("no volume", majors, having("/containers/0/volumeMounts", json!([])), ""),
        step("a client", majors, having("/containers/0/command", json!(["sh", "-c", "/usr/bin/pg_dump -h db"])), ""),
        step("a server with flags", majors, having("/containers/0/args", json!(["-c", "fsync=off"])), SKIP),
        step(
            "a flag that names a client",
            majors,
            having("/containers/0/args", json!(["--user", "psql", "--dir=/a/psql"])),
            SKIP,
        ),
        step("a script with another volume", majors, script, "warn version-skip"),
        Case::new(
            "the default PGDATA",
            old.clone(),
            edited(new.clone(), "/containers/0/env", json!([{"name": "PGDATA", "value": "/var/lib/postgresql/data"}])),
            SKIP,
        ),
        step("an init container", majors, as_init, ""),
        step(
            "an operator's",
            majors,
            |image| with(workload("StatefulSet", image), json!({"metadata": {"ownerReferences": owners}})),
            "",
        ),
        step("to another system", ["redis:7.4", "valkey/valkey:8.0"], valkey, "deny version-unsupported"),
        Case::new("a sidecar comes first", old.clone(), edited(new.clone(), "/containers", containers), SKIP),
        Case::new("renamed", old.clone(), edited(new.clone(), "/containers/0/name", json!("pg")), SKIP),
        Case::new(
            "a new claim",
            old.clone(),
            edited(new.clone(), "/volumes/0/persistentVolumeClaim", json!({"claimName": "b"})),
            "note not-checked",
        ),
        Case::new(
            "a new PGDATA",
            old.clone(),
            edited(
                new.clone(),
                "/containers/0/env",
                json!([{"name": "PGDATA", "value": "/var/lib/postgresql/data/17"}]),
            ),
            "note not-checked",
        ),
        Case::new("the same PGDATA", in_folder(&old, "/data/pg"), in_folder(&new, "/data/pg/"), SKIP),
        Case::new("one more volume", old.clone(), with_wal, SKIP),
        Case::new(
            "upgraded on the way",
            old.clone(),
            edited(new.clone(), "/initContainers", upgrader),
            "note not-checked",
        ),
        Case::new("overridden", old, allowing(new.clone(), "version-skip=16.4..17.2"), "warn version-skip"),
        Case::new("created", None, new, ""),
    ]
}

fn charts() -> Vec<Case> {
    let (skip, next) = (["1.6.2", "1.8.1"], ["1.6.2", "1.7.3"]);
    let longhorn = |version: &str| release("longhorn", version, json!({}));
    let raised_with = |name, spec: Value, expected| {
        Case::new(name, longhorn("1.6.2"), with(longhorn("1.8.1"), json!({"spec": spec})), expected)
    };
    let oci = |reference: Value| object(OCI, json!({"url": "oci://example.com/charts/longhorn", "ref": reference}));
    let source = |version: &str| json!({"repoURL": "https://charts.longhorn.io", "chart": "longhorn", "targetRevision": version});
    let in_git = |version: &str| {
        with(longhorn(version), json!({"spec": {"chart": {"spec": {"sourceRef": {"kind": "GitRepository"}}}}}))
    };
    let postgres = |values: Value| move |version: &str| release("postgresql", version, values.clone());
    let (major, hidden) = (["15.5.38", "16.4.13"], json!({"spec": {"valuesFrom": [{"kind": "Secret", "name": "a"}]}}));
    vec![
        step("a HelmRelease", skip, longhorn, SKIP),
        step("its next minor", next, longhorn, ""),
        step("a range within a series", ["1.6.x", "~1.8"], longhorn, SKIP),
        step("a wide range", ["1.6.2", ">=1.6.0"], longhorn, UNREADABLE),
        step("no version", ["1.6.2", ""], longhorn, UNREADABLE),
        step("Rancher's numbers", ["104.2.0+up1.6.2", "106.2.0+up1.8.1"], longhorn, SKIP),
        step("a chart in git", skip, in_git, ""),
        raised_with("a first release name", json!({"releaseName": "storage"}), "note not-checked"),
        raised_with("the default release name", json!({"releaseName": "app"}), SKIP),
        raised_with("a first target namespace", json!({"targetNamespace": "storage"}), "note not-checked"),
        Case::new(
            "Argo CD's first release name",
            object(ARGO, json!({"source": source("1.6.2")})),
            object(ARGO, json!({"source": with(source("1.8.1"), json!({"helm": {"releaseName": "storage"}}))})),
            "note not-checked",
        ),
        step("a chart in a folder", skip, |it| object(K3S, json!({"chart": "./longhorn", "version": it})), ""),
        step("the first Flux", skip, |it| object(FLUX_1, json!({"chart": {"name": "longhorn", "version": it}})), SKIP),
        step("a tag", skip, |it| oci(json!({"tag": it})), SKIP),
        step("a range beats a tag", skip, |it| oci(json!({"tag": it, "semver": "1.6.2"})), ""),
        Case::new(
            "a digest beats both",
            oci(json!({"tag": "1.6.2"})),
            oci(json!({"tag": "1.6.2", "digest": "sha256:ab"})),
            UNREADABLE,
        ),
        step("Flux's HelmChart", skip, |it| object(FLUX_CHART, json!({"chart": "longhorn", "version": it})), SKIP),
        step(
            "k3s's HelmChart",
            skip,
            |it| object(K3S, json!({"chart": "oci://example.com/longhorn", "version": it})),
            SKIP,
        ),
        step("one source", skip, |it| object(ARGO, json!({"source": source(it)})), SKIP),
        step("several sources", skip, |it| object(ARGO, json!({"sources": [{"ref": "values"}, source(it)]})), SKIP),
        step(
            "a registry",
            skip,
            |it| object(ARGO, json!({"source": {"repoURL": "oci://example.com/longhorn", "targetRevision": it}})),
            SKIP,
        ),
        Case::new(
            "source to sources",
            object(ARGO, json!({"source": source("1.6.2")})),
            object(ARGO, json!({"sources": [source("1.8.1")]})),
            SKIP,
        ),
        step("a template", skip, |it| object(ARGO_SET, json!({"template": {"spec": {"source": source(it)}}})), SKIP),
        step("a chart with its own numbers", major, postgres(json!({})), SKIP),
        step("a major of the chart alone", ["14.3.3", "15.5.38"], postgres(json!({})), ""),
        step("ranges of its majors", ["15.x.x", "16.x.x"], postgres(json!({})), SKIP),
        step("past the table, from its last series", ["18.0.8", "99.0.0"], postgres(json!({})), ASSUMED),
        step("past the table, from an earlier one", ["15.5.38", "99.0.0"], postgres(json!({})), SKIP),
        step("back into its last series", ["99.0.0", "18.0.8"], postgres(json!({})), ASSUMED),
        step("back below that", ["99.0.0", "15.5.38"], postgres(json!({})), "deny version-downgrade"),
        step("before the table", ["15.5.38", "1.0.0"], postgres(json!({})), ASSUMED),
        step("a first version", ["", "1.6.2"], longhorn, ASSUMED),
        step("a tag wins", major, postgres(json!({"image": {"tag": "16.4.0"}})), ""),
        step("persistence is off", major, postgres(json!({"primary": {"persistence": {"enabled": false}}})), ""),
        step("values out of sight", major, |it| with(postgres(json!({}))(it), hidden.clone()), "warn version-skip"),
        Case::new(
            "a tag is dropped",
            postgres(json!({"image": {"tag": "15.4.0"}}))("16.4.13"),
            postgres(json!({}))("16.4.13"),
            SKIP,
        ),
    ]
}

fn values() -> Vec<Case> {
    let majors = ["16.4", "17.2"];
    let shaped = |name: &str, shape: &str, expected: &str| {
        step(
            name,
            majors,
            |tag| release("app", "1.0.0", serde_saphyr::from_str(&shape.replace("@V@", tag)).unwrap()),
            expected,
        )
    };
    let (yaml, helm) = (
        |tag: &str| format!("db:\n  image: postgres:{tag}\n"),
        |helm: Value| object(ARGO, json!({"source": {"path": "app", "helm": helm}})),
    );
    let in_pod = |name: &str, persistence: &str, expected: &str| {
        shaped(
            name,
            &format!(
                "controllers: {{a: {{containers: {{db: {{image: 'postgres:@V@'}}}}}}}}\npersistence: {persistence}"
            ),
            expected,
        )
    };
    let parameters =
        |tag: &str| json!([{"name": "image.repository", "value": "postgres"}, {"name": "image.tag", "value": tag}]);
    vec![
        shaped("one string", "db: {image: 'postgres:@V@'}", SKIP),
        shaped("repository and tag", "a: {b: {image: {repository: postgres, tag: '@V@'}}}", SKIP),
        shaped(
            "with a registry and a digest",
            "image: {registry: docker.io, repository: bitnami/postgresql, tag: '@V@@sha256:ab'}",
            SKIP,
        ),
        shaped("a tag beside the image", "{image: postgres, imageTag: '@V@'}", SKIP),
        shaped("a number", "image: {repository: postgres, tag: @V@}", SKIP),
        shaped("in a list", "sidecars: [{name: db, image: 'postgres:@V@'}]", SKIP),
        shaped("a subchart's tag", "postgresql: {image: {tag: '@V@'}}", SKIP),
        shaped("two of one version", "{a: {image: 'postgres:@V@'}, b: {image: 'postgres:@V@'}}", &[SKIP; 2].join(", ")),
        shaped("a type that is no job's", "db: {type: statefulset, image: 'postgres:@V@'}", SKIP),
        shaped("a repository that is no image", "source: {repository: postgres, tag: '@V@'}", ""),
        step(
            "a tag that is the chart's too",
            majors,
            |it| release("postgresql", "15.5.38", json!({"image": {"repository": "bitnami/postgresql", "tag": it}})),
            SKIP,
        ),
        step(
            "a digest for a tag",
            ["16.4", "@sha256:ab"],
            |it| release("app", "1.0.0", json!({"image": {"repository": "postgres", "tag": it}})),
            UNREADABLE,
        ),
        shaped("switched off", "db: {enabled: false, image: 'postgres:@V@'}", ""),
        shaped("an init container", "controllers: {a: {initContainers: {b: {image: 'postgres:@V@'}}}}", ""),
        shaped("a job", "controllers: {a: {type: cronjob, containers: {b: {image: 'postgres:@V@'}}}}", ""),
        shaped("a client", "a: {image: 'postgres:@V@', command: [psql]}", ""),
        shaped(
            "only an emptyDir",
            "{controllers: {a: {containers: {b: {image: 'postgres:@V@'}}}}, persistence: {data: {type: emptyDir}}}",
            "",
        ),
        shaped("a new claim", "{image: 'postgres:@V@', persistence: {existingClaim: 'data-@V@'}}", "note not-checked"),
        shaped("the parent keeps no files", "{db: {image: 'postgres:@V@'}, persistence: {enabled: false}}", SKIP),
        shaped("a new name", "{image: 'postgres:@V@', fullnameOverride: 'db-@V@'}", "note not-checked"),
        shaped("a helper", "waitForDb: {image: 'postgres:@V@'}", ""),
        in_pod(
            "its own claim",
            "{data: {globalMounts: [{path: /var/lib/postgresql}]}, media: {existingClaim: 'm-@V@'}}",
            SKIP,
        ),
        in_pod(
            "a new folder of it",
            "{data: {advancedMounts: {a: {db: [{path: /var/lib/postgresql, subPath: 'v@V@'}]}}}}",
            "note not-checked",
        ),
        in_pod("a new claim at an unknown path", "{data: {existingClaim: 'pg-@V@'}}", "note not-checked"),
        in_pod("another container's claim", "{data: {advancedMounts: {a: {app: [{path: /var/lib/postgresql}]}}}}", ""),
        step(
            "a cache with no volume",
            ["redis:7.4", "valkey/valkey:8.0"],
            |it| release("app", "1.0.0", json!({"controllers": {"a": {"containers": {"b": {"image": it}}}}})),
            "",
        ),
        step(
            "another namespace",
            majors,
            |it| {
                with(
                    release("app", "1.0.0", json!({"image": format!("postgres:{it}")})),
                    json!({"spec": {"targetNamespace": it}}),
                )
            },
            "note not-checked",
        ),
        step("valuesObject", majors, |it| helm(json!({"valuesObject": {"image": format!("postgres:{it}")}})), SKIP),
        step("a string of values", majors, |it| helm(json!({"values": yaml(it)})), SKIP),
        step("parameters", majors, |it| helm(json!({"parameters": parameters(it)})), SKIP),
        step("valuesContent", majors, |it| object(K3S, json!({"chart": "app", "valuesContent": yaml(it)})), SKIP),
        step(
            "set",
            majors,
            |it| object(K3S, json!({"chart": "app", "set": {"db.image": format!("postgres:{it}")}})),
            SKIP,
        ),
    ]
}

pub fn cases() -> Vec<Case> {
    let enforced =
        [workloads(), charts(), values()].into_iter().flatten().map(|case| case.under(json!({"presets": ["all"]})));
    let unasked = || {
        step(
            "with no policy",
            ["postgres:16", "postgres:17"],
            |image| workload("StatefulSet", image),
            "warn version-skip",
        )
    };
    let under = |policy, expected: &str| Case { expected: expected.into(), ..unasked().under(policy) };
    let settings = [
        unasked(),
        under(json!({"mode": "Enforce", "presets": ["longhorn"]}), "warn version-skip"),
        under(json!({"presets": ["postgres"]}), SKIP),
        under(json!({"guards": {"postgres": {"mode": "Enforce"}}}), SKIP),
        under(json!({"presets": ["all"], "guards": {"postgres": {"mode": "Off"}}}), ""),
        under(
            json!({"presets": ["all"], "guards": {"postgres": {"scope": {"selector": {"matchLabels": {"a": "b"}}}}}}),
            "",
        ),
        under(
            json!({"systems": [{"name": "postgres", "oneNumberSeriesFrom": 10, "images": [{"repositories": ["postgres"]}], "upgrades": [{"maxMajors": 1, "strength": "Enforced"}]}]}),
            "",
        ),
    ];
    enforced.chain(settings).collect()
}

#[test]
fn verdicts() {
    assert_verdicts(cases());
}
