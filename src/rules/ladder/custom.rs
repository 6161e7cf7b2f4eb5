//! A ladder that a policy describes. A step has to satisfy every limit that is set.

use super::{Descent, Ladder};
use crate::rules::version::Series;

#[derive(Clone, Debug, Default)]
pub struct CustomLadder {
    pub max_minors: Option<u32>,
    pub max_majors: Option<u32>,
    /// The series that are known to exist, oldest first. May be empty.
    pub series: Vec<Series>,
    /// Series that cannot be passed over.
    pub stops: Vec<Series>,
    pub floors: Vec<Floor>,
    pub downgrades: Downgrades,
}

/// An upgrade to `to` or later has to start from `from` or later.
#[derive(Clone, Copy, Debug)]
pub struct Floor {
    pub from: Series,
    pub to: Series,
}

/// How far back a version may go. Deny: not at all. Patch: to an earlier patch, with a warning.
/// OneStep: also as far as one upgrade, with a warning. Allow: anywhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
pub enum Downgrades {
    Deny,
    #[default]
    Patch,
    OneStep,
    Allow,
}

impl CustomLadder {
    /// A limit on minors means little if majors can be skipped, so it brings a limit of one major.
    fn major_limit(&self) -> u32 {
        self.max_majors.unwrap_or(if self.max_minors.is_some() { 1 } else { u32::MAX })
    }

    /// The highest series of `major` that the limit on minors lets a step from `from` end in.
    /// A new major's `.0` counts as the next minor.
    fn highest_in(&self, major: u32, from: Series) -> Series {
        let minors = self.max_minors.unwrap_or(u32::MAX);
        if major == from.major { from.plus(minors) } else { Series::new(major, minors.saturating_sub(1)) }
    }

    fn permits(&self, from: Series, to: Series) -> bool {
        to.major - from.major <= self.major_limit()
            && to <= self.highest_in(to.major, from)
            && !self.stops.iter().any(|stop| from < *stop && *stop < to)
            && !self.floors.iter().any(|floor| from < floor.from && floor.to <= to)
    }
}

impl Ladder for CustomLadder {
    fn reach(&self, from: Series, goal: Series) -> Option<Series> {
        // Where nothing lists the series, a route stops only at those that must exist.
        let major = from.major.saturating_add(self.major_limit()).min(goal.major);
        let counted = [
            (major > from.major).then_some(Series::new(major, 0)),
            (major == goal.major).then(|| self.highest_in(major, from)),
        ];
        let counted = counted.into_iter().flatten().filter(|_| self.series.last().is_none_or(|last| *last <= from));
        let named = self.series.iter().chain(&self.stops).copied().chain(self.floors.iter().map(|floor| floor.from));
        named.chain(counted).chain([goal]).filter(|to| from < *to && *to <= goal && self.permits(from, *to)).max()
    }

    fn furthest(&self, from: Series) -> Option<Series> {
        let listed = self.series.last().copied().filter(|last| *last > from);
        self.reach(from, listed.or(self.max_minors.map(|minors| from.plus(minors)))?)
    }

    fn descent(&self, from: Series, to: Series) -> Descent {
        match self.downgrades {
            Downgrades::Allow => Descent::Fine,
            Downgrades::Patch if from == to => Descent::Risky,
            Downgrades::OneStep if self.allows(to, from) => Descent::Risky,
            _ => Descent::Refused,
        }
    }

    /// Nothing says which minor was the last of its major, or what lies around an unlisted series.
    fn is_guess(&self, from: Series, to: Series) -> bool {
        if self.series.is_empty() {
            self.max_minors.is_some() && from.major != to.major
        } else {
            !self.series.contains(&to)
        }
    }
}
