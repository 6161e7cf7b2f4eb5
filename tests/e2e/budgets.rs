//! Repositories that are large, or that would take for ever to build.

use std::collections::HashSet;

use crate::support::{Folder, Git};

const RELEASE: &str = "\
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: cilium}
spec: {chart: {spec: {chart: cilium, version: 1.15.1, sourceRef: {kind: HelmRepository, name: cilium}}}}
";

#[test]
fn six_hundred_overlays_are_all_judged() {
    let git = Git::new();
    git.write("base/kustomization.yaml", "resources: [cilium.yaml]\n");
    git.write("base/cilium.yaml", RELEASE);
    let pin_all = |version: &str| {
        let patch = format!("- {{op: replace, path: /spec/chart/spec/version, value: {version}}}");
        let overlay = format!("resources: [../../base]\npatches: [{{target: {{name: cilium}}, patch: '{patch}'}}]\n");
        (0..600).for_each(|site| drop(git.write(&format!("sites/{site}/kustomization.yaml"), &overlay)));
    };
    pin_all("1.16.1");
    git.commit();
    pin_all("1.18.1");

    let report = git.skewgate("check . --base main --preset all -o json").exits(1).json();
    let skips = report["findings"].as_array().unwrap().iter().filter(|it| it["code"] == "version-skip");
    assert_eq!(skips.map(|it| it["file"].as_str().unwrap()).collect::<HashSet<_>>().len(), 600);
    let report = git.skewgate("audit . --preset all -o json").ok().json();
    assert_eq!(report["environments"].as_array().unwrap().len(), 600);
    assert_eq!(report["pins"].as_array().unwrap().iter().filter(|it| it["version"] == "1.18.1").count(), 600);
}

/// Each Component includes the next one twice, so the last would be applied a million times.
#[test]
fn components_that_double_at_each_level_run_out_of_budget_and_say_so() {
    let folder = Folder::new();
    folder.write("prod/kustomization.yaml", "resources: [cilium.yaml]\ncomponents: [../1, ../1]\n");
    folder.write("prod/cilium.yaml", RELEASE);
    for level in 1..=20 {
        let next = if level < 20 { format!("../{0}, ../{0}", level + 1) } else { String::new() };
        let text = format!(
            "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\ncomponents: [{next}]\nnamespace: net\n"
        );
        folder.write(&format!("{level}/kustomization.yaml"), text);
    }
    let run = folder.skewgate("audit . -o json").ok().says(&["it takes more than 200 Components"]);
    assert!(run.by_file().contains("kustomization.yaml warn build-failed"), "{}", run.stdout);
    assert_eq!(run.json()["pins"][0]["version"], "1.15.1");
}
