use serde_json::{Value, json};

use super::{Case, assert_verdicts};
use crate::support::with;

fn object(api_version: &str, kind: &str, spec: Value) -> Value {
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "a"}, "spec": spec})
}

pub fn helm_release(chart: &str, version: &str) -> Value {
    object("helm.toolkit.fluxcd.io/v2", "HelmRelease", json!({"chart": {"spec": {"chart": chart, "version": version}}}))
}

/// Each place where a GitOps repository keeps a chart's version.
fn forms(chart: &str, version: &str) -> [Value; 6] {
    let url = format!("oci://charts.example.com/{chart}");
    let oci =
        |key: &str| object("source.toolkit.fluxcd.io/v1", "OCIRepository", json!({"url": url, "ref": {key: version}}));
    let argo = |spec| object("argoproj.io/v1alpha1", "Application", spec);
    let source = json!({"chart": chart, "targetRevision": version});
    [
        helm_release(chart, version),
        oci("tag"),
        oci("semver"),
        argo(json!({"source": source})),
        argo(json!({"source": {"repoURL": url, "targetRevision": version}})),
        argo(json!({"sources": [{"ref": "values", "targetRevision": "main"}, source]})),
    ]
}

#[test]
fn charts_are_guarded_in_every_form() {
    for (preset, chart, from, to, expected) in [
        ("longhorn", "longhorn", "1.7.3", "1.8.1", ""),
        ("longhorn", "longhorn", "1.7.3", "1.9.0", "deny version-skip"),
        ("longhorn", "longhorn", "1.7.3", "1.7.2", "deny version-patch-downgrade"),
        ("longhorn", "longhorn", "1.7.3", "1.8.*", "warn version-unreadable"),
        ("longhorn", "other", "1.0.0", "9.0.0", ""),
        ("cilium", "cilium", "1.16.5", "1.18.0", "deny version-skip"),
        ("cilium", "cilium", "1.17.0", "1.16.5", "warn version-rollback"),
        ("cilium", "cilium", "1.18.0", "1.16.5", "deny version-downgrade"),
        ("rook", "rook-ceph", "v1.16.2", "1.17.0", ""),
        ("rook", "rook-ceph", "v1.16.2", "v1.18.0", "deny version-skip"),
    ] {
        let changes = forms(chart, from).into_iter().zip(forms(chart, to));
        assert_verdicts(
            changes
                .map(|(old, new)| Case::new(new.to_string(), old, new, expected).flags(format!("--preset {preset}"))),
        );
    }
}

#[test]
#[rustfmt::skip]
fn databases_are_guarded() {
    let mongo = |tag: &str| object("psmdb.percona.com/v1", "PerconaServerMongoDB", json!({"image": format!("percona/percona-server-mongodb:{tag}")}));
    let operator = |version: &str| with(mongo("8.0.19-7"), json!({"spec": {"crVersion": version}}));
    let ceph = |tag: &str| object("ceph.rook.io/v1", "CephCluster", json!({"cephVersion": {"image": format!("ceph/ceph:{tag}")}}));
    let elastic = |version: &str| object("elasticsearch.k8s.elastic.co/v1", "Elasticsearch", json!({"version": version}));
    let running = |object, status| with(object, json!({"status": status}));
    let history = json!({"history": [{"status": "failed", "chartVersion": "1.9.0"}, {"status": "deployed", "chartVersion": "1.7.3"}]});
    let rows = [
        ("percona-mongodb", mongo("6.0.19-16"), mongo("7.0.14-8-multi"), ""),
        ("percona-mongodb", mongo("6.0.19-16"), mongo("8.0.19-7"), "deny version-skip"),
        ("percona-mongodb", mongo("8.0.19-7"), mongo("8.3.1-1"), ""),
        ("percona-mongodb", mongo("8.3.1-1"), mongo("9.0.1-1"), "warn version-assumed"),
        ("percona-mongodb", mongo("8.0.19-7"), mongo("7.0.14-8"), "warn version-rollback"),
        ("percona-mongodb", running(mongo("7.0.14-8"), json!({"mongoVersion": "6.0.19-16"})), mongo("8.0.19-7"), "deny upgrade-unfinished"),
        ("percona-mongodb", operator("1.18.0"), operator("1.20.0"), "warn version-skip"),
        ("rook-ceph", ceph("v17.2.7"), ceph("v19.2.0-20240927"), ""),
        ("rook-ceph", ceph("v17.2.7"), ceph("v20.2.0"), "deny version-skip"),
        ("rook-ceph", ceph("v19.2.1"), ceph("v18.2.4"), "deny version-downgrade"),
        ("rook-ceph", ceph("v19.2.1"), ceph("v19.2.0"), "warn version-patch-downgrade"),
        ("rook-ceph", ceph("v19.2.1"), ceph("v19"), ""),
        ("rook-ceph", ceph("v16"), ceph("v19"), "deny version-skip"),
        ("eck-elasticsearch", elastic("7.17.9"), elastic("8.19.0"), ""),
        ("eck-elasticsearch", elastic("7.16.3"), elastic("8.0.0"), "deny version-skip"),
        ("eck-elasticsearch", elastic("8.17.0"), elastic("9.0.0"), "deny version-skip"),
        ("eck-elasticsearch", elastic("8.19.1"), elastic("8.19.0"), "deny version-patch-downgrade"),
        ("eck-elasticsearch", running(elastic("8.18.0"), json!({"version": "8.17.0"})), elastic("9.0.0"), "deny upgrade-unfinished"),
        ("eck-elasticsearch", running(elastic("8.71.0"), json!({"version": "8.17.0"})), elastic("8.17.0"), "warn version-rollback"),
        ("longhorn", running(helm_release("longhorn", "1.9.0"), history), helm_release("longhorn", "1.8.1"), ""),
        ("longhorn", helm_release("other", "9.0.0"), helm_release("longhorn", "1.8.1"), ""),
    ];
    assert_verdicts(rows.map(|(preset, old, new, expected)| Case::new(new.to_string(), old, new, expected).under(json!({"presets": [preset]}))));
}
