//! The faults of a policy that no single value shows.

mod systems;

use std::collections::HashSet;

use super::{invalid, presets};
use crate::finding::Finding;
use crate::object::{FieldPath, Segment};
use crate::policy::format::fit::KUBERNETES;
use crate::policy::format::{BUILT_IN, Condition, Exception, GuardRule, POLICY_GUARD, PolicySpec, ResourceRef};
use crate::text::quoted;

pub fn faults(spec: &PolicySpec) -> Vec<Finding> {
    let at = |key: &str| FieldPath::from("spec").join(&key.into());

    let mut faults = Vec::new();

    for (index, name) in spec.presets.iter().enumerate() {
        faults.extend(presets::checked(name).err().map(|fault| invalid(at("presets").index(index), fault)));
    }
    let is_guard = |name: &String| {
        BUILT_IN.contains(&name.as_str())
            || spec.rules.iter().any(|rule| rule.name.as_str() == name)
            || spec.systems.iter().any(|system| system.name.as_str() == name)
            || presets::has_guard(name)
    };
    for name in spec.guards.keys().filter(|name| !is_guard(name)) {
        let message = format!(
            "no guard is named {}; use a preset, a rule or system of this policy, or one of {}",
            quoted(name),
            BUILT_IN.join(", ")
        );
        faults.push(invalid(at("guards").key(name), message));
    }
    let mut environments = HashSet::new();
    for (index, environment) in spec.environments.iter().enumerate() {
        let own = those_that_hold([
            (!environments.insert(environment.name.as_str()), "name", "another environment has this name"),
            (environment.paths.is_empty(), "paths", "name at least one folder or file"),
        ]);
        faults.extend(within(at("environments").index(index), own));
    }
    for (index, exception) in spec.exceptions.iter().enumerate() {
        faults.extend(within(at("exceptions").index(index), exception_faults(exception)));
    }
    for (index, resource) in spec.parameters.cluster_api.control_planes.iter().enumerate() {
        faults.extend(within(
            at("parameters.cluster-api.controlPlanes").index(index),
            Vec::from_iter(kind_fault(resource).map(|fault| ("kind".into(), fault))),
        ));
    }
    for (index, rule) in spec.rules.iter().enumerate() {
        let name = rule.name.as_str();
        if name == POLICY_GUARD || BUILT_IN.contains(&name) {
            faults
                .push(invalid(at("rules").index(index).key("name"), "a built-in guard has this name; choose another"));
        }
        faults.extend(within(at("rules").index(index), [rule_faults(rule), ladder_faults(rule)].concat()));
    }
    let mut names = HashSet::<_>::from_iter(spec.rules.iter().map(|rule| rule.name.as_str()));
    for (index, system) in spec.systems.iter().enumerate() {
        let name = system.name.as_str();
        let naming = those_that_hold([
            (
                name == POLICY_GUARD || BUILT_IN.contains(&name),
                "name",
                "a built-in guard has this name; choose another",
            ),
            (!names.insert(name), "name", "another rule or system of this policy has this name"),
        ]);
        for (number, fit) in system.fits.iter().enumerate() {
            let other = fit.with.as_str();
            if other != KUBERNETES
                && !presets::names().any(|name| name == other)
                && !spec.systems.iter().any(|it| it.name == fit.with)
            {
                let message = format!(
                    "no system is named {}; use kubernetes, a preset, or a system of this policy",
                    quoted(other)
                );
                faults.push(invalid(at("systems").index(index).key("fits").index(number).key("with"), message));
            }
        }
        faults.extend(within(at("systems").index(index), [naming, systems::faults(system)].concat()));
    }
    faults
}

/// Faults by their path inside one list item.
type Faults = Vec<(FieldPath, &'static str)>;

fn within(item: FieldPath, faults: Faults) -> impl Iterator<Item = Finding> {
    faults.into_iter().map(move |(path, message)| invalid(item.clone().join(&path), message))
}

fn those_that_hold<const N: usize>(checks: [(bool, &str, &'static str); N]) -> Faults {
    checks.into_iter().filter(|(holds, ..)| *holds).map(|(_, path, message)| (path.into(), message)).collect()
}

fn exception_faults(exception: &Exception) -> Faults {
    those_that_hold([
        (exception.codes.is_empty(), "codes", "name at least one finding code"),
        (exception.reason.trim().is_empty(), "reason", "say why the exception is needed"),
    ])
}

fn kind_fault(resource: &ResourceRef) -> Option<&'static str> {
    let kind = &resource.kind;
    if !kind.starts_with(|c: char| c.is_ascii_uppercase()) || !kind.chars().all(|c| c.is_ascii_alphanumeric()) {
        Some("write the kind as manifests do, such as StatefulSet")
    } else {
        (kind == "Secret" && resource.group.is_none())
            .then_some("findings quote values and are logged, so Secrets cannot be guarded")
    }
}

fn rule_faults(rule: &GuardRule) -> Faults {
    let has_version = rule.version_path().is_some();
    let about_versions = rule.ladder.is_some() || rule.downgrades.is_some() || rule.running_path().is_some();
    let mut faults = those_that_hold([
        (rule.version.is_some() && rule.image.is_some(), "image", "set version or image, not both"),
        (
            rule.running.is_some() && rule.running_image.is_some(),
            "runningImage",
            "set running or runningImage, not both",
        ),
        (
            !has_version && (about_versions || rule.replicas.is_empty()),
            "version",
            "say where the version is, with version or image",
        ),
    ]);
    faults.extend(kind_fault(&rule.resource).map(|fault| ("resource.kind".into(), fault)));
    faults.extend(condition_faults("when", &rule.when));
    for (index, condition) in rule.when.iter().enumerate() {
        let is_whole =
            matches!(&condition.path[..], [Segment::Key(top)] if ["metadata", "apiVersion", "kind"].contains(&&**top));
        faults.extend(is_whole.then(|| {
            (FieldPath::from("when").index(index).key("path"), "name a field under spec, status or metadata")
        }));
    }
    for (index, replicas) in rule.replicas.iter().enumerate() {
        for (key, _) in [("rules", &replicas.rules), ("total", &replicas.total)]
            .into_iter()
            .filter(|(_, path)| path.to_string().contains('['))
        {
            faults.push((FieldPath::from("replicas").index(index).key(key), "write only keys joined by dots here"));
        }
    }
    faults
}

fn condition_faults(key: &str, conditions: &[Condition]) -> Faults {
    let empty = conditions.iter().enumerate().filter(|(_, condition)| condition.is_empty());
    empty
        .map(|(index, _)| {
            (FieldPath::from(key).index(index), "give equals, startsWith or endsWith, or contains or images")
        })
        .collect()
}

fn ladder_faults(rule: &GuardRule) -> Faults {
    let ladder = rule.ladder.clone().unwrap_or_default();
    let mut faults = Faults::new();
    let mut add = |list: &str, index: Option<usize>, message| {
        faults.extend(index.map(|index| (FieldPath::from("ladder").key(list).index(index), message)))
    };
    let out_of_order =
        ladder.series.iter().zip(ladder.series.iter().skip(1)).position(|(earlier, later)| earlier >= later);
    add("series", out_of_order.map(|index| index + 1), "list each series once, oldest first");
    add(
        "stops",
        ladder.stops.iter().flatten().position(|stop| !ladder.series.is_empty() && !ladder.series.contains(stop)),
        "this stop is not among the series",
    );
    add("floors", ladder.floors.iter().position(|floor| floor.from >= floor.to), "from has to be below to");
    faults
}
