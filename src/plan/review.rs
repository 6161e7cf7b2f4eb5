//! What a reviewer should know of a change besides its faults.

use std::collections::HashSet;

use itertools::Itertools;

use super::rollouts::{self, Rollout};
use super::status::{self, UpgradeStatus};
use crate::finding::{Code, Finding, Severity};
use crate::guards::fit::FitSide;
use crate::judge::{Entry, IsWanted, Judge, Old, Outcome, Past, Tracked};
use crate::releases;
use crate::rules::Version;

#[derive(Default)]
pub struct Review {
    /// Of the versions that change, as the change leaves them.
    pub statuses: Vec<UpgradeStatus>,
    pub rollouts: Vec<Rollout>,
    /// Whether there were older files to compare with.
    pub has_past: bool,
}

impl Review {
    pub fn of(judge: &Judge<'_>, old: Old<'_>, outcome: &Outcome, is_wanted: IsWanted<'_>) -> Self {
        let ends = outcome.changes.values().filter_map(|change| change.ends.as_ref());
        let changed: HashSet<_> = ends.map(|[_, new]| new.instance.document.written_id).collect();
        let statuses = status::all(judge, |it| is_wanted(it) && changed.contains(&it.document.written_id));
        let has_past = !old.side.build.environments.is_empty();
        Self { statuses, rollouts: rollouts::all(judge, old, is_wanted), has_past }
    }
}

/// Adds a note for each version that a change picks though its support has ended.
pub fn note_ends_of_life(judge: &Judge<'_>, is_wanted: IsWanted<'_>, outcome: &mut Outcome) {
    let (engine, today) = (judge.side.engine, releases::today());
    for pair in judge.comparison.pairs.iter().filter(|pair| is_wanted(&pair.new)) {
        let picked =
            pair.versions(engine).into_iter().filter_map(|(new, past)| Some((newly_picked(&new, &past)?, new)));
        for (version, new) in picked.collect_vec() {
            let support = new.releases().support(&version, today);
            let is_on = new.as_pin().is_none_or(|pin| engine.is_on(pin, new.instance.object()));
            if !support.has_ended || !is_on {
                continue;
            }
            let message = format!("{version} is past its end of life: support {support}");
            let note = Finding::new(Severity::Note, Code::VersionEndOfLife, message).at(new.field());
            let note = Finding { title: new.as_pin().and_then(|pin| pin.system.message_title()), ..note };
            if let Some(note) = engine.apply_policy(note.raised_by(new.system()), None, None) {
                outcome.add(Entry::at(&new.instance.document, note, new.location()), judge.environment_of(&pair.new));
            }
        }
    }
}

/// `None` if it stays in its series, or is no installation.
fn newly_picked(new: &Tracked, past: &Past<Tracked>) -> Option<Version> {
    if past.known().is_some_and(|old| old.text() == new.text()) {
        return None;
    }
    let version = new.as_pin().map_or(new.version(), |pin| Some(FitSide::of(pin, None, String::new())?.version))?;
    Some(version).filter(|it| past.known().and_then(Tracked::version).is_none_or(|old| old.series != it.series))
}
