//! From the versions that a pin has had, to the one that probably runs.

use crate::finding::{Code, Finding};
use crate::manifest::Commit;
use crate::rules::version::{Series, Version};

const DAY: i64 = 24 * 60 * 60;
/// For how long an upgrade may be taken back, and a refused one go unnoticed.
const PROMPT_DAYS: i64 = 14;
const OF_STEPS: [Code; 5] = [
    Code::VersionSkip,
    Code::VersionDowngrade,
    Code::VersionPatchDowngrade,
    Code::VersionUnsupported,
    Code::VersionUnknown,
];

/// A step that was overridden or excused is one that somebody stood for. One that only a mode let through is not.
pub fn is_refusal(finding: &Finding) -> bool {
    OF_STEPS.contains(&finding.code) && finding.would_deny()
}

/// A version that it once had.
pub struct Era<T> {
    pub value: T,
    pub version: Version,
    pub ended_by: Commit,
}

pub struct DatedStep<'a, T> {
    pub to: &'a T,
    pub version: &'a Version,
    /// From the version just before.
    pub is_refused: bool,
    pub time: i64,
}

pub struct Timeline<T> {
    base: Version,
    /// Newest first.
    eras: Vec<Era<T>>,
    /// If the base's series was not reached legally: the index of the last era that was.
    last_good: Option<usize>,
}

pub enum Ruling<'a, T> {
    /// The base's version probably never ran.
    Doubt {
        good: &'a Era<T>,
        /// The series that the refused step went to.
        reached: Series,
    },
    Rollback {
        undone: &'a Commit,
        days: u64,
    },
}

type Refuses<'a, T> = &'a dyn Fn(&T, &T) -> bool;

impl<T> Timeline<T> {
    /// Reads `earlier` back to a change of series that was legal, and then replays what came since.
    /// `misfits` says whether its host would not have let a step through.
    pub fn read(
        base: (T, Version),
        earlier: impl Iterator<Item = Era<T>>,
        refuses: Refuses<'_, T>,
        misfits: Refuses<'_, T>,
    ) -> Self {
        let (mut eras, mut legal_at) = (Vec::<Era<T>>::new(), None);
        for era in earlier {
            // A bot's next bump may follow a refused one before anybody has noticed.
            if legal_at.is_some_and(|time| !is_prompt(era.ended_by.time, time)) {
                break;
            }
            let (next, version) = eras.last().map_or((&base.0, &base.1), |it| (&it.value, &it.version));
            let is_legal =
                era.version.series != version.series && !refuses(&era.value, next) && !misfits(&era.value, next);
            let is_enough = is_legal && legal_at.replace(era.ended_by.time).is_some();
            eras.push(era);
            if is_enough {
                break;
            }
        }
        // With the time of the last change of series.
        let mut last_good: Option<(usize, i64)> = None;
        for (index, era) in eras.iter().enumerate().rev() {
            let next = index.checked_sub(1).and_then(|later| eras.get(later));
            let (to, version) = next.map_or((&base.0, &base.1), |it| (&it.value, &it.version));
            if era.version.series == version.series {
                continue;
            }
            let step = DatedStep { to, version, is_refused: refuses(&era.value, to), time: era.ended_by.time };
            let is_repair =
                last_good.and_then(|(good, _)| eras.get(good)).is_some_and(|good| !refuses(&good.value, to));
            let has_run = match step.is_refused {
                _ if misfits(&era.value, to) => false,
                _ if is_repair => true,
                true => rollback(&era.version, eras.get(index + 1..).unwrap_or_default(), &step, refuses).is_some(),
                false => last_good.is_none_or(|(_, since)| !is_prompt(since, step.time)),
            };
            last_good = (!has_run).then(|| (last_good.map_or(index, |(good, _)| good), step.time));
        }
        Self { base: base.1, eras, last_good: last_good.map(|(good, _)| good) }
    }

    pub fn rule_on(&self, step: &DatedStep<'_, T>, refuses: Refuses<'_, T>) -> Option<Ruling<'_, T>> {
        let undone = rollback(&self.base, &self.eras, step, refuses);
        let Some((index, good)) = self.last_good.and_then(|index| Some((index, self.eras.get(index)?))) else {
            return undone;
        };
        let reached =
            index.checked_sub(1).and_then(|later| self.eras.get(later)).map_or(&self.base, |it| &it.version).series;
        // What is no repair may still be the prompt return from a step that did run.
        undone.filter(|_| refuses(&good.value, step.to)).or(Some(Ruling::Doubt { good, reached }))
    }
}

fn is_prompt(earlier: i64, later: i64) -> bool {
    later.saturating_sub(earlier) <= PROMPT_DAYS * DAY
}

/// A prompt return from `from` to the version or the series just before it, or to a series that lies between the two.
fn rollback<'a, T>(
    from: &Version,
    eras: &'a [Era<T>],
    step: &DatedStep<'_, T>,
    refuses: Refuses<'_, T>,
) -> Option<Ruling<'a, T>> {
    let before = eras.iter().find(|era| step.version.series == from.series || era.version.series != from.series)?;
    let age = step.time.saturating_sub(before.ended_by.time);
    let is_return = before.version.series <= step.version.series && step.version.compare(from).is_lt();
    (step.is_refused && is_return && is_prompt(before.ended_by.time, step.time) && !refuses(&before.value, step.to))
        .then(|| Ruling::Rollback { undone: &before.ended_by, days: (age / DAY).max(0).unsigned_abs() })
}
