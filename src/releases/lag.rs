//! How far behind a version is.

use std::collections::BTreeSet;

use super::Known;
use crate::rules::Version;

pub struct Lag {
    /// How many series lie after its own.
    pub series: usize,
    pub newest: Option<Version>,
    /// The newest release of its own series, if that is a later one.
    pub patch: Option<Version>,
}

impl Known<'_> {
    /// `of_rules` are the later versions that the catalogue knows.
    pub fn lag(self, from: &Version, of_rules: &[Version]) -> Lag {
        // Another system's table may name a series before it is out.
        let is_out =
            |it: &&Version| self.system.and_then(|it| it.clauses.newest).is_none_or(|newest| it.series <= newest);
        let mut all = Vec::from_iter(of_rules.iter().filter(is_out).cloned().chain(self.versions()));
        all.retain(|it| it.series >= from.series);

        let mut later = BTreeSet::from_iter(all.iter().map(|it| it.series).chain(self.dated_series()));
        later.retain(|series| *series > from.series);
        let last_minor = later.iter().rfind(|it| it.major == from.series.major).filter(|_| self.has_every_minor());
        let minors = last_minor.map_or(0, |last| last.minor.saturating_sub(from.series.minor) as usize);

        let patch = self.newest_of(from.series).filter(|it| from.patch().is_some() && it.compare_numbers(from).is_gt());
        Lag { series: later.len().max(minors), newest: all.into_iter().max_by_key(|it| it.series), patch }
    }

    /// Kubernetes does. So does any system, for all that is known, whose series nothing lists.
    fn has_every_minor(self) -> bool {
        let is_in_data = !self.versions().is_empty() || !self.dated_series().is_empty();
        self.system.is_some_and(|it| it.spec.is_kubernetes || (!is_in_data && it.clauses.releases.is_empty()))
    }
}
