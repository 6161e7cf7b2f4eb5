//! Versions in files: where they are found, which old one each is compared with, and how they are enforced.

mod copies;
mod enforcing;
mod environments;
mod fits;
pub mod forms;
mod history;
mod moves;
mod renovate;
mod routes;
mod spellings;

use crate::support::{Git, Run};

const CHECK: &str = "check . --base main --preset all -o json";

/// The base has the files `old`, and the working tree only those of `new`.
fn change(old: &[(&str, String)], new: &[(&str, String)]) -> Git {
    let git = Git::branched_from(old);
    old.iter().for_each(|(name, _)| git.remove(name));
    new.iter().for_each(|(name, text)| drop(git.write(name, text)));
    git.commit();
    git
}

/// With `version` in place of each `@V@`.
fn at<'a>(files: &[(&'a str, &str)], version: &str) -> Vec<(&'a str, String)> {
    files.iter().map(|(name, text)| (*name, text.replace("@V@", version))).collect()
}

/// The text of the line that the first finding points at.
fn line_of(git: &Git, run: &Run) -> String {
    let finding = &run.json()["findings"][0];
    let text = std::fs::read_to_string(git.path().join(finding["file"].as_str().unwrap())).unwrap();
    text.lines().nth(finding["line"].as_u64().unwrap() as usize - 1).unwrap().to_owned()
}

fn release(chart: &str, version: &str) -> String {
    let release = crate::cases::carriers::release(chart, version, serde_json::json!({}));
    crate::support::yaml(&[crate::support::named(release, chart)])
}

fn talconfig(talos: &str, kubernetes: &str) -> String {
    format!("clusterName: home\ntalosVersion: v{talos}\nkubernetesVersion: v{kubernetes}\n")
}

fn ceph(version: &str) -> String {
    format!(
        "apiVersion: ceph.rook.io/v1\nkind: CephCluster\nmetadata: {{name: a}}\nspec:\n  cephVersion:\n    image: quay.io/ceph/ceph:v{version}\n"
    )
}
