//! What to do about a misfit: the version of the other side that would do, and the first step there.

use itertools::Itertools;

use super::{FitSide, Fitting};
use crate::catalog::{Fit, Pair, Role, Table};
use crate::route::{Component, Leg, Problem, TARGET};
use crate::rules::Version;

/// Of Kubernetes, whose series no system has to list.
const MINORS_AHEAD: u32 = 30;
const MAX_STEPS_NAMED: usize = 4;

pub fn of(fitting: &Fitting<'_>, other: &FitSide) -> String {
    let (Fitting { catalog, table, role, own, .. }, title) = (*fitting, other.title());
    let system = other.system().or_else(|| catalog.get(table.name_of(role.opposite())));
    let later = match system.filter(|system| !system.spec.is_kubernetes) {
        Some(system) => catalog.known_versions(system),
        None => (1..=MINORS_AHEAD).map(|minors| Version::latest_of(other.version.series.plus(minors))).collect(),
    };
    let siblings = catalog.tables().filter(|it| {
        it.owner.name() == table.owner.name()
            && it.spec.with == table.spec.with
            && (it.spec.strength.denies() || it.id() == table.id())
            && [own, other].iter().all(|side| side.pin.as_ref().is_none_or(|pin| pin.exemption_from(*it).is_none()))
    });
    let siblings = Vec::from_iter(siblings);
    // Those of the `known` versions after one side's own that fit the opposite side.
    let fitting_after = |role: Role, known: Vec<Version>| {
        let sides = Pair::with(fitting.role, &own.version, &other.version);
        let fits =
            |table: &Table<'_>, it| matches!(table.need(Pair::with(role, it, sides.get(role.opposite()))), Fit::Fits);
        let later = known.iter().filter(|it| it.numbers() > sides.get(role).numbers());
        later.filter(|it| siblings.iter().all(|table| fits(table, it))).cloned().collect_vec()
    };
    let candidates = fitting_after(role.opposite(), later);
    let Some(needed) = candidates.first().cloned() else {
        let own_later = own.system().map(|system| catalog.known_versions(system)).unwrap_or_default();
        return match fitting_after(role, own_later).first() {
            Some(better) => format!("the first {} that fits is {better}", own.title()),
            None => format!("no later {title} is known to fit, so choose another version"),
        };
    };
    // In its own series the first patch that will do says the most, and in another any will.
    let is_series_enough = needed.series != other.version.series
        && candidates.iter().any(|it| it.series == needed.series && it.patch().is_none());
    let needed = if is_series_enough { Version::latest_of(needed.series) } else { needed };

    let Some(start) = own.before.clone().filter(|before| before.series <= own.version.series) else {
        return format!("upgrade {title} to {needed} first");
    };
    let components = [
        Component { system: own.system(), versions: vec![start] },
        Component { system, versions: vec![other.version.clone()] },
    ];
    let problem = Problem::new(catalog, &components, &siblings, &own.version);
    let legs = problem.solve().unwrap_or_default();
    let is_this_change = |leg: &Leg| leg.component == TARGET && leg.to.series == own.version.series;
    let mut last = None;
    let step = |leg: &Leg| {
        let is_named = last.replace(leg.component) == Some(leg.component);
        let title = components.get(leg.component).filter(|_| !is_named).map(|it| format!("{} ", it.title()));
        format!("{}to {}", title.unwrap_or_default(), leg.to)
    };
    match &Vec::from_iter(legs.iter().take_while(|leg| !is_this_change(leg)).map(step))[..] {
        [only] => format!("upgrade {only} first"),
        steps @ [_, _, ..] if steps.len() <= MAX_STEPS_NAMED => {
            format!("first upgrade {}, and then make this change", steps.join(", then "))
        }
        [first, second, ..] => format!("first upgrade {first}, then {second}; `skewgate path --context` has the rest"),
        _ => format!("upgrade {title} to {needed} in the same change"),
    }
}
