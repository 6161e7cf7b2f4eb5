//! Whole repositories for `check`: an ordinary one, and shapes that tempt it to compare everything with everything.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::files;
use crate::support::{Git, list, named, objects_in, repo, with, yaml};

/// Every site has objects of the same names, in one folder for each kind. Each control plane skips a minor.
pub fn sites_by_kind(count: usize) -> anyhow::Result<f64> {
    let (git, objects) = (Git::new(), objects_in(&repo("examples/cluster-api/before")));
    let write = |object: &serde_json::Value| {
        let (kind, text) = (object["kind"].as_str().unwrap(), yaml(std::slice::from_ref(object)));
        (0..count).for_each(|site| drop(git.write(&format!("sites/{kind}/{site}.yaml"), &text)));
    };
    objects.iter().for_each(write);
    git.commit();
    write(&with(objects[1].clone(), json!({"spec": {"version": "v1.34.0"}})));
    let mut check = skewgate();
    check.current_dir(git.path()).args(["--base", "main"]);
    Ok(files::measure(&mut check, &git.path().join("sites"), &mentions("error: [version-skip]"), count)?.cpu_seconds)
}

/// A List on one line, as kubectl and jq print it, with a fault in every item.
pub fn findings_on_one_line(parent: &Path, count: usize) -> anyhow::Result<f64> {
    let file = parent.join("one-line.json");
    // Small, or 15,000 of them would pass the limit on values in one document.
    let topology =
        json!({"nodes": {"cn": {"replicas": 1}}, "rules": {"components": {"cn": [{"name": "a", "replicas": 2}]}}});
    let faulty =
        json!({"apiVersion": "polardbx.aliyun.com/v1", "kind": "PolarDBXCluster", "spec": {"topology": topology}});
    fs::write(&file, list(&Vec::from_iter((0..count).map(|index| named(faulty.clone(), &format!("db-{index}"))))))?;
    Ok(files::measure(&mut skewgate(), &file, &mentions("error: ["), count)?.cpu_seconds)
}

/// Documents of 100 kB, each of which its aliases make 25 MB. The run is refused from the third on.
pub fn documents_of_aliases(parent: &Path, count: usize) -> anyhow::Result<f64> {
    let (file, text, aliases) = (parent.join("aliases.yaml"), "x".repeat(100_000), "*a,".repeat(250));
    let document =
        format!("---\napiVersion: v1\nkind: ConfigMap\nmetadata: {{name: a}}\na: &a {text}\nb: [{aliases}]\n");
    fs::write(&file, document.repeat(count))?;
    Ok(files::measure(&mut skewgate(), &file, &mentions("[input-unreadable] with this document, the aliases"), 1)?
        .cpu_seconds)
}

fn skewgate() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_skewgate"));
    command.arg("check");
    command
}

fn mentions(words: &'static str) -> impl Fn(&str) -> usize {
    move |report| report.matches(words).count()
}

/// Applications as Flux users lay them out, four files each. One in ten has a database whose major is raised.
pub fn with_catalogue(_: &Path) -> anyhow::Result<()> {
    println!("| Files | Seconds | CPU-seconds | Peak MiB |\n|--:|--:|--:|--:|");
    for count in [1000, 10_000] {
        let git = Git::new();
        let write = |major| {
            (0..count / 4).for_each(|index| write_application(&git, index, if index % 10 == 0 { major } else { 16 }))
        };
        write(16);
        git.commit();
        write(17);
        let mut check = skewgate();
        check.current_dir(git.path()).args(["--base", "main", "--preset", "all"]);
        let run = files::measure(&mut check, git.path(), &mentions("error: [version-skip]"), count / 40)?;
        println!("| {count} | {:.2} | {:.2} | {:.0} |", run.seconds, run.cpu_seconds, run.peak_mib);
    }
    Ok(())
}

fn write_application(git: &Git, index: usize, major: u32) {
    let (name, folder) = (format!("app-{index}"), format!("apps/app-{index}"));
    let object = |api_version: &str, kind: &str, spec| {
        yaml(&[json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, "spec": spec})])
    };
    let container = |repository: &str, tag: &str| {
        let env = serde_json::Value::from_iter((0..20).map(|number| (format!("SETTING_{number}"), "value")));
        json!({"image": {"repository": repository, "tag": tag}, "env": env, "resources": {"limits": {"memory": "1Gi"}}})
    };
    let containers = json!({"app": container("example.com/app", "1.2.3"), "db": container("postgres", "${DB}")});
    let values =
        json!({"controllers": {"main": {"containers": containers}}, "persistence": {"data": {"existingClaim": name}}});
    let release = json!({"chart": {"spec": {"chart": "app-template", "version": "4.0.0"}}, "values": values});
    let deployer =
        json!({"path": format!("./{folder}/app"), "postBuild": {"substitute": {"DB": format!("{major}.2")}}});
    let web = with(objects_in(&repo("examples/deployments/web.yaml")).remove(0), json!({"metadata": {"name": name}}));
    git.write(&format!("{folder}/ks.yaml"), object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", deployer));
    git.write(&format!("{folder}/app/release.yaml"), object("helm.toolkit.fluxcd.io/v2", "HelmRelease", release));
    git.write(&format!("{folder}/app/web.yaml"), yaml(&[web]));
    git.write(&format!("{folder}/app/kustomization.yaml"), "resources: [release.yaml, web.yaml]\n");
}
