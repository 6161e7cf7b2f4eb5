//! Takes each refused version back to the furthest one on its way that passes.

use std::collections::HashSet;
use std::path::PathBuf;

use itertools::Itertools;

use super::edit::Edit;
use crate::finding::{Code, Finding};
use crate::judge::{ChangedVersion, Engine, Entry, Tracked};
use crate::releases::Wanted;
use crate::rules::{Ladder, Version, ladder};
use crate::source::Place;
use crate::source::rewrite::Replacement;
use crate::text::{brief, numbers_in};

type Line = (PathBuf, usize);

/// What a check refuses.
pub struct Refusals {
    changes: Vec<ChangedVersion>,
    faults: HashSet<(Option<Line>, Code)>,
}

#[derive(Default)]
pub struct Fixes {
    pub edits: Vec<Edit>,
    pub replacements: Vec<Replacement>,
    /// For each version that stays refused, where it is and why.
    pub left: Vec<String>,
}

/// Checks the change again in every environment, with some replacements made.
pub type Check<'a> = &'a dyn Fn(&[Replacement]) -> anyhow::Result<Refusals>;

impl Refusals {
    pub fn among(changes: Vec<ChangedVersion>, entries: &[Entry]) -> Self {
        let changes = changes.into_iter().filter(|change| change.findings.iter().any(Finding::would_deny));
        let fault = |it: &Entry| (it.place.as_ref().map(Place::line_id), it.finding.code);
        Self {
            changes: changes.unique_by(|it| it.place.as_ref().map(Place::to_string)).collect(),
            faults: entries.iter().filter(|it| it.finding.would_deny()).map(fault).collect(),
        }
    }
}

pub fn find(engine: &Engine, to_mend: Refusals, check: Check<'_>) -> anyhow::Result<Fixes> {
    let (mut faults, mut fixes) = (check(&[])?.faults, Fixes::default());
    'changes: for change in to_mend.changes {
        let line = change.place.as_ref().map(Place::line_id);
        // An earlier fix may have mended this one too.
        if faults.iter().all(|(at, _)| *at != line) {
            continue;
        }
        let (edits, mut cause) = match candidates(engine, &change) {
            Ok(edits) => (edits, "no version on its way passes in every environment that has this line".to_owned()),
            Err(why) => (Vec::new(), why),
        };
        for edit in edits {
            let replacements = match edit.replacement() {
                Ok(replacement) => [&fixes.replacements[..], &[replacement]].concat(),
                Err(why) => {
                    cause = why;
                    continue;
                }
            };
            let after = check(&replacements)?.faults;
            if after.iter().all(|fault| fault.0 != line && faults.contains(fault)) {
                (fixes.replacements, faults) = (replacements, after);
                fixes.edits.push(edit);
                continue 'changes;
            }
        }
        let written_in = change.place.as_ref().map_or(change.system, Place::file_and_line);
        fixes.left.push(format!("{}: {cause}", brief(&written_in)));
    }
    Ok(fixes)
}

/// The furthest first. The last is the newest patch of the old series.
fn candidates(engine: &Engine, change: &ChangedVersion) -> Result<Vec<Edit>, String> {
    let unknown = || "the version that it comes from is not known, or cannot be followed".to_owned();
    let [old, new] = change.ends.as_ref().ok_or_else(unknown)?;
    let (from, to) = old.version().zip(new.version()).ok_or_else(unknown)?;
    let ladder = ladder_of(engine, new).filter(|_| old.system() == new.system()).ok_or_else(unknown)?;
    if to.compare_numbers(&from).is_le() {
        return Err("it is no upgrade, so no version lies on its way".to_owned());
    } else if ladder::route(ladder, from.series, to.series, None).is_none() {
        let breach = new.as_pin().and_then(|pin| pin.system.clauses.breach(&from, &to));
        let way = breach.and_then(|it| it.clause.way.as_deref()).map(|way| format!("; {}", brief(way)));
        return Err(format!("no chain of versions leads there, so it needs a migration{}", way.unwrap_or_default()));
    }
    let of_catalogue = new.as_pin().map(|pin| engine.catalog.known_versions(&pin.system)).unwrap_or_default();
    let known = new.releases().versions().into_iter().chain(of_catalogue).map(|it| it.series);
    let known = known.chain(ladder.furthest(from.series)).chain([from.series]).sorted().dedup();
    let on_the_way = known.filter(|it| (from.series..to.series).contains(it));
    let reachable = on_the_way.filter(|it| *it == from.series || ladder.allows(from.series, *it)).collect_vec();
    let edit = |series| Edit::of(new, Wanted { version: &Version::latest_of(series), is_given: false });
    // Taking the whole step back is for its author to decide. The old version may also be later than the data knows.
    let moves = |edit: &Edit| edit.new.as_ref().ok().is_none_or(|new| numbers_in(new) > numbers_in(&old.text()));
    Ok(reachable.into_iter().rev().map(edit).filter(moves).collect())
}

fn ladder_of<'a>(engine: &'a Engine, tracked: &'a Tracked) -> Option<&'a dyn Ladder> {
    let of_guard = || Some(engine.guards().find(|guard| guard.name() == tracked.system())?.upgrades()?.ladder);
    tracked.as_pin().map(|pin| pin.system.ladder()).or_else(of_guard)
}
