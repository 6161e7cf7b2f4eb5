//! Routes over small random catalogues, held against `check` and against a search that knows no shortcut.

use std::collections::{HashSet, VecDeque};

use proptest::prelude::*;
use serde_json::{Value, json};

use super::itinerary::{UpgradeRequest, plan};
use super::survey::Survey;
use crate::build::{Build, FoundBy};
use crate::finding::{Finding, Severity};
use crate::judge::{Comparison, Engine, Judge, Namespaces, Old, Side, Surroundings};
use crate::policy::{Policy, Settings};
use crate::rules::{Skew, Version};
use crate::source::Earlier;
use crate::testing::{documents_in, object, seeded};

/// Each has the versions 1.0 to 1.4.
const NAMES: [&str; 5] = ["kube", "os", "operator", "operand", "addon"];
const LAST: u32 = 4;
/// The owner of each table, and its other side.
const TABLES: [(usize, usize); 4] = [(1, 0), (2, 0), (2, 3), (4, 0)];

type State = [u32; 5];

#[derive(Debug)]
struct World {
    /// How many minors each may take at once.
    strides: [u32; 5],
    /// For each table whether it denies, and for each minor of its owner the first and last that it takes.
    tables: [(bool, [(u32, u32); 5]); 4],
    target: usize,
    goal: u32,
}

fn worlds() -> impl Strategy<Value = World> {
    let rows = prop::array::uniform5((0..3u32, 0..3u32)).prop_map(|widths| {
        std::array::from_fn(|minor| {
            ((minor as u32).saturating_sub(widths[minor].0), (minor as u32 + widths[minor].1).min(LAST))
        })
    });
    let tables = prop::array::uniform4((prop::bool::weighted(0.7), rows));
    (prop::array::uniform5(1..4u32), tables, 0..5usize, 1..=LAST).prop_map(|(mut strides, tables, target, goal)| {
        strides[0] = 1;
        World { strides, tables, target, goal }
    })
}

impl World {
    fn engine(&self) -> Engine {
        let system = |(index, name): (usize, &&str)| {
            let fits = TABLES.iter().zip(&self.tables).filter(|((owner, _), _)| *owner == index).map(|((_, other), (denies, rows))| {
                let row = |(minor, (first, last)): (usize, &(u32, u32))| json!({"of": format!("1.{minor}"), "takes": format!("1.{first} - 1.{last}")});
                json!({
                    "with": if *other == 0 && index != 1 { "kubernetes" } else { NAMES[*other] },
                    "strength": if *denies { "Enforced" } else { "Recommended" },
                    "rows": Value::from_iter(rows.iter().enumerate().map(row)),
                })
            });
            json!({
                "name": name, "isKubernetes": index == 0, "charts": [{"names": [name]}], "fits": Value::from_iter(fits),
                "releases": ["1.0", "1.1", "1.2", "1.3", "1.4"],
                "upgrades": [{"maxMinors": self.strides[index], "strength": "Enforced"}],
            })
        };
        let spec = json!({"systems": Value::from_iter(NAMES.iter().enumerate().map(system))});
        let policy = json!({"apiVersion": "skewgate.dev/v1alpha1", "kind": "GatePolicy", "metadata": {"name": "a"}, "spec": spec});
        Engine::new(Settings::merge([&Policy::read(&object(&policy)).unwrap()], &[]).unwrap().named_only())
    }

    /// How many warnings a step gets. `None` if it is denied.
    fn warnings(&self, before: State, after: State) -> Option<usize> {
        let mut warnings = 0;
        for ((owner, other), (denies, rows)) in TABLES.into_iter().zip(self.tables) {
            let excess = |state: State| {
                let ((first, last), at) = (rows[state[owner] as usize], state[other]);
                i64::from(at.saturating_sub(last)) - i64::from(first.saturating_sub(at))
            };
            let (old, new) = (excess(before), excess(after));
            if new != 0 && (old.signum() != new.signum() || new.abs() > old.abs()) {
                warnings += (!denies).then_some(1)?;
            }
        }
        Some(warnings)
    }

    /// The fewest warnings, and then the fewest steps, by trying every order.
    fn best(&self) -> Option<(usize, usize)> {
        let (mut seen, mut queue, mut ends) = (HashSet::new(), VecDeque::from([([0; 5], 0, 0)]), Vec::new());
        while let Some((state, warnings, steps)) = queue.pop_front() {
            if state[self.target] == self.goal {
                ends.push((warnings, steps));
                continue;
            }
            for (index, stride) in self.strides.into_iter().enumerate() {
                for minor in
                    state[index] + 1..=(state[index] + stride).min(if index == self.target { self.goal } else { LAST })
                {
                    let mut next = state;
                    next[index] = minor;
                    let reached = self.warnings(state, next).map(|more| (next, warnings + more));
                    queue.extend(
                        reached.filter(|it| seen.insert(*it)).map(|(next, warnings)| (next, warnings, steps + 1)),
                    );
                }
            }
        }
        ends.into_iter().min()
    }
}

fn releases(state: State) -> Build {
    let release = |(name, minor)| {
        let spec = json!({"chart": {"spec": {"chart": name, "version": format!("1.{minor}.0")}}});
        json!({"apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": "HelmRelease", "metadata": {"name": name}, "spec": spec}).to_string()
    };
    let releases = Vec::from_iter(NAMES.into_iter().zip(state).map(release)).join("\n---\n");
    Build::of_clusters(FoundBy::Files, [("all".to_owned(), documents_in("all.yaml", &releases))])
}

fn check(engine: &Engine, before: State, after: State) -> Vec<Finding> {
    let (builds, namespaces) = ([before, after].map(releases), Namespaces::default());
    let [old, new] = builds.each_ref().map(|build| Side::new(engine, build, &namespaces));
    let comparison = Comparison::of_all(&new, Old { side: &old, earlier: &Earlier::default(), is_base: false });
    let outcome = Judge::new(&new, &comparison, Surroundings::default()).run(|_| true, None);
    outcome.entries.into_values().map(|entry| entry.finding).collect()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_route_passes_check_step_by_step_and_none_is_shorter(world in worlds()) {
        let engine = world.engine();
        let (build, namespaces) = (releases([0; 5]), Namespaces::default());
        let side = Side::new(&engine, &build, &namespaces);
        let [from, to] = [0, world.goal].map(|minor| Version::parse(&format!("1.{minor}.0")).unwrap());
        let (component, catalog) = (NAMES[world.target], &engine.catalog);
        let system = catalog.get(component);
        let request = UpgradeRequest { system, component, from: &from, to: &to, workers: None, skew: Skew::Kubernetes };
        let comparison = Comparison::audit(&side);
        let judge = Judge::new(&side, &comparison, Surroundings::default());
        let route = plan(&Survey::new(&judge, system, component), &[0], &request).unwrap();

        let (mut state, mut warnings) = ([0; 5], 0);
        for stop in route.iter().flatten() {
            let mut next = state;
            next[NAMES.iter().position(|name| *name == stop.component).unwrap()] = Version::parse(&stop.to).unwrap().series.minor;
            let findings = check(&engine, state, next);
            prop_assert!(!findings.iter().any(Finding::is_error), "{state:?} -> {next:?}: {findings:?}");
            warnings += findings.iter().filter(|it| it.severity == Severity::Warning && it.waiver.is_none()).count();
            state = next;
        }
        prop_assert!(route.is_err() || state[world.target] == world.goal);
        prop_assert_eq!(route.as_ref().ok().map(|stops| (warnings, stops.len())), world.best());
    }
}
