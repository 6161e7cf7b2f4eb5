//! What is read in a folder, what is passed over, and the limits.

use std::os::unix::fs::symlink;
use std::process::Command;

use serde_json::json;

use crate::cases::cluster_api::kcp;
use crate::cases::polardbx::cn;
use crate::cases::policy;
use crate::support::{Folder, crd, run, with, yaml};

#[test]
fn what_is_no_manifest_is_passed_over_and_counted() {
    let folder = Folder::new();
    let bad = yaml(&[cn(1, "a=2")]);
    for (name, content) in [
        ("values.yaml", "replicas: 3\nkind: Deployment\n"),
        (".github/workflows/ci.yml", "on: push\njobs: {a: {if: '${{ x }}'}}\n"),
        ("kustomization.yaml", "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n"),
        ("secret.sops.yaml", &format!("{bad}sops: {{mac: x}}\n")),
        ("chart/Chart.yaml", "apiVersion: v2\nname: a\n"),
        ("chart/templates/deep/a.yaml", "apiVersion: v1\nkind: {{ .Values.kind }}\n"),
        ("tsconfig.json", "// not JSON\n{\"a\": [}"),
        ("playbook.yml", "- hosts: all\n"),
    ] {
        folder.write(name, content);
    }
    folder.skewgate("check .").ok().says(&["0 objects read", "8 other documents"]);
    folder.skewgate("check . --exclude chart").exits(2).says(&["found no Kubernetes object"]);
    folder.write(".gitignore", "build/\n");
    folder.write("build/bad.yaml", &bad);
    symlink(".", folder.path().join("loop")).unwrap();
    // Neither the folder's name nor the braces make this a template.
    folder
        .write("templates/a.yaml", yaml(&[with(cn(1, "a=2"), json!({"metadata": {"annotations": {"a": "{{ b }}"}}}))]));
    let run = folder.skewgate("check . -o json").exits(1);
    assert_eq!(run.by_file(), "./templates/a.yaml deny replicas-exceed-total");
    assert_eq!([&run.json()["checked"], &run.json()["passedOver"]], [1, 9]);
    folder.skewgate("check build/bad.yaml").exits(1);
}

#[test]
fn a_bad_document_is_found_however_it_is_set_apart() {
    let (good, bad) = (yaml(&[kcp("v1.33.0")]), yaml(&[cn(1, "a=2")]));
    for separator in ["--- # comment\n", "--- \n", "---\r\n", "---#x\n", "...\n---\n", "---\n---\n"] {
        let run = Folder::new().pipe("check - -o json", &format!("{good}{separator}{bad}")).exits(1);
        assert_eq!(run.json()["checked"], 2, "{separator:?}");
    }
}

#[test]
fn a_near_miss_of_a_guarded_type_warns() {
    for (patch, expected) in [
        (json!({"kind": "PolarDbXCluster"}), "warn kind-misspelt"),
        (json!({"apiVersion": "polardbx.aliyn.com/v1"}), "warn kind-misspelt"),
        (json!({"apiVersion": "polardbx.alyn.com/v1"}), "warn kind-misspelt"),
        (json!({"apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "KubeadmControlPlane"}), "warn kind-misspelt"),
        (json!({"apiVersion": "postgresql.cnpg.io/v1", "kind": "Cluster"}), ""),
        (json!({"apiVersion": "machine.openshift.io/v1beta1", "kind": "Machine"}), ""),
    ] {
        let object = with(cn(1, "a=2"), patch).to_string();
        assert_eq!(Folder::new().pipe("check - -o json", &object).ok().outline(), expected, "{object}");
        Folder::new().pipe("check - --warnings-as-errors", &object).exits(i32::from(!expected.is_empty()));
    }
}

#[test]
fn a_real_group_that_is_nearly_a_guarded_one_is_no_misspelling() {
    let folder = Folder::new();
    let service = json!({"group": "serving.knative.dev", "kind": "Service", "plural": "services"});
    let rules = json!({"rules": [{"name": "services", "resource": service, "version": "spec.version"}]});
    folder.write(".skewgate.yaml", policy("mine", rules).to_string());
    let check = |objects: &[_]| folder.pipe("check - --preset all -o json", &yaml(objects)).ok().outline();
    let object = |api_version, kind| json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "a"}});
    for (api_version, kind, expected) in [
        ("keycloak.org/v1alpha1", "Keycloak", ""),
        ("rds.aws.upbound.io/v1beta1", "Cluster", ""),
        ("ecs.services.k8s.aws/v1alpha1", "Cluster", ""),
        ("kubermatic.k8s.io/v1", "Cluster", ""),
        ("cluster.k8s.io/v1alpha1", "Cluster", ""),
        ("v1", "Service", ""),
        ("k8s.keycloack.org/v2alpha1", "Keycloak", "warn kind-misspelt"),
        ("eks.aws.upbond.io/v1beta1", "Cluster", "warn kind-misspelt"),
        ("v1", "Keycloak", "warn kind-misspelt"),
    ] {
        assert_eq!(check(&[object(api_version, kind)]), expected, "{api_version} {kind}");
    }
    let fork = "k8s.keycloack.org/v1";
    assert_eq!(check(&[crd(fork, "Keycloak", "keycloaks"), object(fork, "Keycloak")]), "");
}

#[test]
fn input_past_a_limit_is_refused_within_512_mib() {
    const HEAD: &str = "apiVersion: v1\nkind: ConfigMap\n";
    let bomb: String = (1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)).collect();
    let folder = Folder::new();
    for (text, says) in [
        (format!("{HEAD}a0: &a0 x\n{bomb}"), "expand to more than 64 MiB"),
        (format!("{HEAD}a: &a {}\nb: [{}]", "x".repeat(1 << 20), "*a,".repeat(5000)), "expand to more than 64 MiB"),
        (format!("{HEAD}a: {}", "[".repeat(1 << 20)), "a.yaml:3:"),
        (format!("{HEAD}a:\n{}", "- ".repeat(1 << 20)), "a.yaml:4:"),
        (format!("{}1{}", "{\"a\":".repeat(100_000), "}".repeat(100_000)), "250 levels deep"),
        (format!("{HEAD}a:\n{}", "- 1\n".repeat(1_100_000)), "more than 1000000 keys and values"),
        (format!("{{\"a\": [{}1]}}", "1,".repeat(5_000_000)), "more than 1000000 keys and values"),
        ("---\n".repeat(5_000_000), "more than 200000 documents"),
        ("#".repeat(65 << 20), "larger than 64 MiB"),
    ] {
        folder.write("a.yaml", text);
        let mut capped = Command::new("sh");
        capped.current_dir(folder.path()).args(["-c", "ulimit -d 524288 && exec \"$0\" check a.yaml"]);
        run(capped.arg(env!("CARGO_BIN_EXE_skewgate")), "").exits(2).says(&[says]);
    }
}
