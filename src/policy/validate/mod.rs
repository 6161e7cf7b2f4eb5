//! The faults of a policy that no single value shows.

mod systems;

use std::collections::HashSet;

use itertools::Itertools;

use super::{invalid, presets};
use crate::finding::Finding;
use crate::object::{FieldPath, Segment};
use crate::policy::format::{BUILT_IN, Condition, GuardRule, KUBERNETES, POLICY_GUARD, PolicySpec, ResourceRef};
use crate::text::quoted;

const BUILT_IN_NAME: &str = "a built-in guard has this name; choose another";
const ONE_RUNNING_PATH: &str = "set running or runningImage, not both";

struct Faults {
    found: Vec<Finding>,
    /// The list item in which the checks are being made.
    item: FieldPath,
}

impl Faults {
    /// At a path inside the current item. An empty one is the item itself.
    fn add(&mut self, path: impl Into<FieldPath>, message: &str) {
        self.found.push(invalid(self.item.clone().join(&path.into()), message));
    }

    fn add_if(&mut self, is_faulty: bool, path: &str, message: &str) {
        if is_faulty {
            self.add(path, message);
        }
    }

    fn in_each<'a, T>(&mut self, list: &'static str, items: &'a [T], mut check: impl FnMut(&mut Self, &'a T)) {
        let outer = self.item.clone();
        for (index, item) in items.iter().enumerate() {
            self.item = outer.clone().join(&FieldPath::from(list)).index(index);
            check(self, item);
        }
        self.item = outer;
    }
}

pub fn faults(spec: &PolicySpec) -> Vec<Finding> {
    let mut faults = Faults { found: Vec::new(), item: "spec".into() };
    faults.in_each("presets", &spec.presets, |faults, name| {
        if let Err(message) = presets::checked(name) {
            faults.add(FieldPath::default(), &message);
        }
    });
    let has_system = |name: &str| spec.systems.iter().any(|system| system.name.as_str() == name);
    let mut names: HashSet<_> = spec.rules.iter().map(|rule| rule.name.as_str()).collect();
    for name in spec.guards.keys().map(String::as_str) {
        if !(BUILT_IN.contains(&name) || names.contains(name) || has_system(name) || presets::has_guard(name)) {
            let choices = format!("a preset, a rule or system of this policy, or one of {}", BUILT_IN.join(", "));
            let message = format!("no guard is named {}; use {choices}", quoted(name));
            faults.add(FieldPath::from("guards").key(name), &message);
        }
    }
    let mut environments = HashSet::new();
    faults.in_each("environments", &spec.environments, |faults, environment| {
        faults.add_if(!environments.insert(environment.name.as_str()), "name", "another environment has this name");
        faults.add_if(environment.paths.is_empty(), "paths", "name at least one folder or file");
    });
    faults.in_each("exceptions", &spec.exceptions, |faults, exception| {
        faults.add_if(exception.codes.is_empty(), "codes", "name at least one finding code");
        faults.add_if(exception.reason.trim().is_empty(), "reason", "say why the exception is needed");
    });
    let control_planes = &spec.parameters.cluster_api.control_planes;
    faults.in_each("parameters.cluster-api.controlPlanes", control_planes, |faults, it| check_kind(faults, "kind", it));
    faults.in_each("rules", &spec.rules, check_rule);
    faults.in_each("systems", &spec.systems, |faults, system| {
        faults.in_each("fits", &system.fits, |faults, fit| {
            let other = fit.with.as_str();
            if other != KUBERNETES && !presets::names().any(|name| name == other) && !has_system(other) {
                let choices = "kubernetes, a preset, or a system of this policy";
                faults.add("with", &format!("no system is named {}; use {choices}", quoted(other)));
            }
        });
        let name = system.name.as_str();
        faults.add_if(is_built_in(name), "name", BUILT_IN_NAME);
        faults.add_if(!names.insert(name), "name", "another rule or system of this policy has this name");
        systems::check(faults, system);
    });
    faults.in_each("extend", &spec.extend, |faults, extension| {
        let name = extension.system.as_str();
        let unknown = format!("no system is named {}; `skewgate explain systems` lists them", quoted(name));
        faults.add_if(!presets::has_guard(name) && !has_system(name), "system", &unknown);
        faults.add_if(extension.is_empty(), "system", "add a place, such as images, charts, resources or files");
        systems::check_places(faults, &extension.images, &extension.charts, &extension.resources, &extension.files);
        faults.in_each("terraform", &extension.terraform, systems::check_terraform);
    });
    faults.found
}

fn is_built_in(name: &str) -> bool {
    name == POLICY_GUARD || BUILT_IN.contains(&name)
}

fn check_kind(faults: &mut Faults, path: &str, ResourceRef { kind, group, .. }: &ResourceRef) {
    if !kind.starts_with(|c: char| c.is_ascii_uppercase()) || !kind.chars().all(|c| c.is_ascii_alphanumeric()) {
        faults.add(path, "write the kind as manifests do, such as StatefulSet");
    } else if kind == "Secret" && group.is_none() {
        faults.add(path, "findings quote values and are logged, so Secrets cannot be guarded");
    }
}

fn check_rule(faults: &mut Faults, rule: &GuardRule) {
    let is_about_versions = rule.ladder.is_some() || rule.downgrades.is_some() || rule.running_path().is_some();
    let lacks_version = rule.version_path().is_none() && (is_about_versions || rule.replicas.is_empty());
    faults.add_if(is_built_in(rule.name.as_str()), "name", BUILT_IN_NAME);
    faults.add_if(rule.version.is_some() && rule.image.is_some(), "image", "set version or image, not both");
    faults.add_if(rule.running.is_some() && rule.running_image.is_some(), "runningImage", ONE_RUNNING_PATH);
    faults.add_if(lacks_version, "version", "say where the version is, with version or image");
    check_kind(faults, "resource.kind", &rule.resource);
    faults.in_each("when", &rule.when, check_condition);
    faults.in_each("when", &rule.when, |faults, condition| {
        let is_whole =
            matches!(&condition.path[..], [Segment::Key(top)] if ["metadata", "apiVersion", "kind"].contains(&&**top));
        faults.add_if(is_whole, "path", "name a field under spec, status or metadata");
    });
    faults.in_each("replicas", &rule.replicas, |faults, replicas| {
        for (key, path) in [("rules", &replicas.rules), ("total", &replicas.total)] {
            faults.add_if(path.to_string().contains('['), key, "write only keys joined by dots here");
        }
    });

    let Some(ladder) = &rule.ladder else { return };
    let series = &ladder.series;
    let out_of_order = series.iter().tuple_windows().position(|(earlier, later)| earlier >= later);
    let unknown_stop = ladder.stops.iter().flatten().position(|stop| !series.is_empty() && !series.contains(stop));
    for (list, index, message) in [
        ("series", out_of_order.map(|index| index + 1), "list each series once, oldest first"),
        ("stops", unknown_stop, "this stop is not among the series"),
        ("floors", ladder.floors.iter().position(|floor| floor.from >= floor.to), "from has to be below to"),
    ] {
        if let Some(index) = index {
            faults.add(FieldPath::from("ladder").key(list).index(index), message);
        }
    }
}

fn check_condition(faults: &mut Faults, condition: &Condition) {
    if condition.is_empty() {
        faults.add(FieldPath::default(), "give equals, startsWith or endsWith, or contains or images");
    }
}
