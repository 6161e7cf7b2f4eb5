//! The names and places of folders decide no verdict. `SKEWGATE_FUZZ_TIMES` multiplies the number of fleets.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;

use crate::support::{Fuzzer, Git};

/// Habits, names of environments, and names that mean nothing.
const WORDS: [&str; 16] = [
    "clusters", "envs", "overlays", "apps", "base", "infra", "prod", "staging", "dev", "eu", "us", "k8s", "a", "b",
    "x", "y",
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    /// One kustomization holds all of a cluster.
    Overlay,
    /// An entry point deploys a folder of add-ons and one with the control plane.
    Flux,
    /// The same, and the entry point also deploys itself from `flux-system`.
    BootstrappedFlux,
}

/// The minors that a cluster runs.
#[derive(Clone, Copy, Debug)]
struct Cluster {
    kubernetes: u32,
    /// `None` leaves it to the base.
    cilium: Option<u32>,
}

#[derive(Clone, Debug)]
struct Fleet {
    shape: Shape,
    base_cilium: u32,
    clusters: Vec<Cluster>,
}

/// The folder of the base, and for each cluster those of its entry point, its add-ons and its control plane.
#[derive(Clone, Debug)]
struct Layout {
    base: String,
    clusters: Vec<[String; 3]>,
}

impl Fleet {
    fn random(fuzzer: &mut Fuzzer) -> Self {
        let shape = *fuzzer.pick(&[Shape::Overlay, Shape::Flux, Shape::BootstrappedFlux]);
        let (base_cilium, size) = (*fuzzer.pick(&[15, 16, 17]), *fuzzer.pick(&[1, 2, 3]));
        let cluster = |_| Cluster {
            kubernetes: *fuzzer.pick(&[29, 30, 31, 32]),
            cilium: *fuzzer.pick(&[None, Some(15), Some(16), Some(17)]),
        };
        Self { shape, base_cilium, clusters: (0..size).map(cluster).collect() }
    }

    /// Each version stays, takes a step or skips one.
    fn upgraded(&self, fuzzer: &mut Fuzzer) -> Self {
        let (mut fleet, mut raise) = (self.clone(), |minor: &mut u32| *minor += fuzzer.pick(&[0, 0, 1, 1, 2]));
        raise(&mut fleet.base_cilium);
        for cluster in &mut fleet.clusters {
            raise(&mut cluster.kubernetes);
            cluster.cilium.iter_mut().for_each(&mut raise);
        }
        fleet
    }

    fn write(&self, git: &Git, layout: &Layout) {
        git.git("rm -rfq --ignore-unmatch .");
        let write = |folder: &str, name: &str, text: String| drop(git.write(&format!("{folder}/{name}"), text));
        write(&layout.base, "kustomization.yaml", "resources: [cilium.yaml]\n".to_owned());
        write(&layout.base, "cilium.yaml", cilium(self.base_cilium));
        for (cluster, [entry, add_ons, nodes]) in self.clusters.iter().zip(&layout.clusters) {
            let from_add_ons = |folder: &str| format!("{}{folder}", "../".repeat(add_ons.split('/').count()));
            let mut overlay = format!("resources:\n  - {}\n", from_add_ons(&layout.base));
            write(nodes, "control-plane.yaml", k3s(cluster.kubernetes));
            if self.shape == Shape::Overlay {
                write(nodes, "kustomization.yaml", "resources: [control-plane.yaml]\n".to_owned());
                overlay += &format!("  - {}\n", from_add_ons(nodes));
            } else {
                write(entry, "sync.yaml", format!("{}---\n{}", flux("add-ons", add_ons), flux("nodes", nodes)));
            }
            if self.shape == Shape::BootstrappedFlux {
                write(entry, "flux-system/kustomization.yaml", "resources: [gotk-sync.yaml]\n".to_owned());
                write(entry, "flux-system/gotk-sync.yaml", flux("flux-system", entry));
            }
            if let Some(minor) = cluster.cilium {
                write(add_ons, "pin.yaml", cilium(minor));
                overlay += "patches: [{path: pin.yaml}]\n";
            }
            write(add_ons, "kustomization.yaml", overlay);
        }
        git.commit();
    }
}

impl Layout {
    fn random(fuzzer: &mut Fuzzer, fleet: &Fleet) -> Self {
        let mut taken = Vec::new();
        let mut folder = || new_folder(fuzzer, &mut taken);
        Self { base: folder(), clusters: fleet.clusters.iter().map(|_| [folder(), folder(), folder()]).collect() }
    }

    /// Every folder keeps its name, and moves under another top.
    fn moved(&self, fuzzer: &mut Fuzzer) -> Self {
        let (mut layout, top) = (self.clone(), fuzzer.pick(&["kubernetes", "gitops/fleet"]));
        layout.clusters.iter_mut().flatten().chain([&mut layout.base]).for_each(|it| *it = format!("{top}/{it}"));
        layout
    }

    /// The base and one cluster get other folders.
    fn with_one_renamed(&self, fuzzer: &mut Fuzzer) -> Self {
        let mut taken = Vec::from_iter(self.clusters.iter().flatten().chain([&self.base]).cloned());
        let (mut layout, mut folder) = (self.clone(), || new_folder(fuzzer, &mut taken));
        (layout.base, layout.clusters[0]) = (folder(), [folder(), folder(), folder()]);
        layout
    }

    /// A file, by what its folder is for.
    fn role_of(&self, file: &str) -> String {
        let (folder, name) = file.trim_start_matches("./").rsplit_once('/').unwrap();
        let cluster = self.clusters.iter().position(|own| own.iter().any(|it| it == folder));
        cluster.map_or(format!("shared {name}"), |index| format!("cluster {index} {name}"))
    }
}

/// It neither holds one that is taken nor lies in one.
fn new_folder(fuzzer: &mut Fuzzer, taken: &mut Vec<String>) -> String {
    loop {
        let depth = *fuzzer.pick(&[1, 2, 2, 3]);
        let new = Vec::from_iter((0..depth).map(|_| *fuzzer.pick(&WORDS))).join("/");
        if !taken.iter().any(|old| Path::new(old).starts_with(&new) || Path::new(&new).starts_with(old)) {
            taken.push(new.clone());
            return new;
        }
    }
}

fn cilium(minor: u32) -> String {
    format!(
        "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: cilium}}\nspec:\n  chart:\n    \
         spec:\n      chart: cilium\n      version: 1.{minor}.1\n      sourceRef: {{kind: HelmRepository, name: cilium}}\n"
    )
}

fn k3s(minor: u32) -> String {
    format!(
        "apiVersion: upgrade.cattle.io/v1\nkind: Plan\nmetadata: {{name: server}}\nspec:\n  \
         upgrade: {{image: rancher/k3s-upgrade}}\n  version: v1.{minor}.0+k3s1\n"
    )
}

fn flux(name: &str, path: &str) -> String {
    format!(
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata:\n  name: {name}\n  \
         namespace: flux-system\nspec:\n  sourceRef: {{kind: GitRepository, name: flux-system}}\n  path: ./{path}\n"
    )
}

/// The exit code and each finding, with no name of a folder.
fn verdicts(git: &Git, command: &str, layout: &Layout) -> Vec<String> {
    let run = git.skewgate(&format!("{command} --preset all -o json"));
    let line = |finding: &Value| {
        let [severity, code, file] = ["severity", "code", "file"].map(|key| finding[key].as_str().unwrap());
        let environments = finding["environments"].as_array().unwrap().len();
        format!("{severity} {code} in {} for {environments}", layout.role_of(file))
    };
    let mut lines = Vec::from_iter(run.json()["findings"].as_array().unwrap().iter().map(line));
    lines.push(format!("exit {}", run.code));
    lines.sort();
    lines
}

/// The verdicts of `check --base` and of `audit`.
fn judge(old: (&Fleet, &Layout), new: (&Fleet, &Layout)) -> [Vec<String>; 2] {
    let git = Git::new();
    old.0.write(&git, old.1);
    git.git("checkout -q -b change");
    new.0.write(&git, new.1);
    ["check . --base main", "audit ."].map(|command| verdicts(&git, command, new.1))
}

#[test]
fn renaming_or_moving_folders_changes_no_verdict() {
    let (mut fuzzer, mut seen, mut failures) = (Fuzzer::new(), BTreeSet::new(), Vec::new());
    for _ in 0..Fuzzer::cases(10) {
        let old = Fleet::random(&mut fuzzer);
        let new = old.upgraded(&mut fuzzer);
        let [first, second] = [(); 2].map(|()| Layout::random(&mut fuzzer, &old));
        let expected = judge((&old, &first), (&new, &first));
        let (moved, renamed) = (first.moved(&mut fuzzer), first.with_one_renamed(&mut fuzzer));
        for (before, after) in [(&second, &second), (&first, &moved), (&first, &renamed)] {
            let found = judge((&old, before), (&new, after));
            if found != expected {
                failures.push(format!("{old:?}\n{new:?}\n{first:?}\n{before:?}\n{after:?}\n{expected:?}\n{found:?}\n"));
            }
        }
        // Nothing tells which cluster became which, so a denial may become a warning. None may be added.
        let [all_renamed, _] = judge((&old, &first), (&new, &second));
        if all_renamed.iter().any(|line| line.starts_with("error") && !expected[0].contains(line)) {
            failures.push(format!("{old:?}\n{new:?}\n{first:?}\n{second:?}\n{expected:?}\n{all_renamed:?}\n"));
        }
        seen.extend(expected[0].iter().flat_map(|line| line.split(" in ").next()).map(str::to_owned));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    for verdict in ["exit 0", "exit 1", "error version-skip", "warning version-misfit"] {
        assert!(seen.contains(verdict), "no fleet had {verdict}: {seen:?}");
    }
}
