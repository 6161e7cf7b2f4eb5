//! ApplicationSets against Argo CD's real controller and repository server.

use std::collections::BTreeSet;
use std::process::Command;
use std::sync::Mutex;

use serde_json::{Value, json};

use super::{AUDIT, each_row};
use crate::support::{ControlPlane, Folder, argo_cd, eventually, objects_in, run, yaml};

/// What the controller makes of `set.yaml`, in a repository of the row's files.
fn applications(cluster: &ControlPlane, folder: &Folder) -> Result<Vec<Value>, String> {
    for arguments in ["init -q -b main", "add .", "-c user.name=test -c user.email=test@example.com commit -q -m start"]
    {
        run(Command::new("git").current_dir(folder.path()).args(arguments.split(' ')), "").ok();
    }
    let set = objects_in(&folder.path().join("set.yaml"))[0].to_string();
    let set = serde_json::from_str(
        &set.replace("https://git.example.com/fleet.git", &format!("file://{}", folder.path().display())),
    )
    .unwrap();
    cluster.send("apply", &objects_in(&folder.path().join("clusters.yaml"))).ok();
    cluster.send("apply", &[set]).ok();
    let mut conditions = Value::Null;
    eventually("the controller has seen the set", || {
        conditions = cluster.get("applicationset/set")["status"]["conditions"].take();
        conditions.is_array() && !conditions.to_string().contains("connection refused")
    });
    let made = cluster.get("applications")["items"].as_array().unwrap().clone();
    cluster.kubectl("delete applicationset set").ok();
    for application in &made {
        let name = application["metadata"]["name"].as_str().unwrap();
        cluster.patch(&format!("application/{name}"), json!({"metadata": {"finalizers": null}})).ok();
    }
    cluster.kubectl("delete applications --all").ok();
    if made.is_empty() { Err(format!("the controller makes nothing: {conditions}")) } else { Ok(made) }
}

/// Each is `environment=version`.
fn deployed(folder: &Folder) -> BTreeSet<String> {
    let report = folder.skewgate(AUDIT).json();
    let of_pin = |pin: &Value| {
        let environments = pin["environments"].as_array().unwrap().clone();
        let version = pin["version"].as_str().unwrap().to_owned();
        environments.into_iter().map(move |name| format!("{}={version}", name.as_str().unwrap()))
    };
    report["pins"].as_array().unwrap().iter().flat_map(of_pin).collect()
}

#[test]
#[ignore = "needs Argo CD: run scripts/test-argocd"]
fn a_set_has_the_applications_that_argo_cd_makes_in_a_network_namespace() {
    let cluster = ControlPlane::start();
    let _processes = argo_cd::install(&cluster);
    let cluster = Mutex::new(&cluster);
    each_row("argo_cd", |folder, expected| {
        // A row gives only the spec.
        let spec = std::fs::read_to_string(folder.path().join("spec")).unwrap().replace('\n', "\n  ");
        let template = std::fs::read_to_string(folder.path().join("template")).unwrap().replace('\n', "\n    ");
        let head = "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {name: set}\nspec:\n  ";
        folder.write("set.yaml", format!("{head}{spec}template:\n    {template}"));
        let own = deployed(folder);
        let made = applications(&cluster.lock().unwrap(), folder)?;
        folder.write("set.yaml", yaml(&made));
        let real = deployed(folder);
        let is_right = own == real && real.iter().eq(expected.split(' '));
        is_right
            .then_some(())
            .ok_or_else(|| format!("the controller gives {real:?}, and skewgate {own:?}, not {expected}"))
    });
}
