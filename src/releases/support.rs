//! When the support of a version ends.

use std::fmt;

use itertools::Itertools;
use k8s_openapi::jiff::civil::Date;

use super::format::{ENDED, OPEN, Schedule};
use super::{DATA, Known};
use crate::rules::{Series, Version};
use crate::text::numbers_in;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Support {
    /// The end of life, if its day is known.
    pub ends: Option<Date>,
    pub has_ended: bool,
    /// The end of the support that follows, which is mostly paid for.
    pub extended: Option<Date>,
    pub is_extended_now: bool,
}

impl Known<'_> {
    fn schedule(self) -> Option<&'static Schedule> {
        DATA.support.get(self.releases?.support.as_ref()?)
    }

    /// The series that have dates of their own.
    pub(super) fn dated_series(self) -> Vec<Series> {
        let starts = self.schedule().into_iter().flat_map(|it| it.ends.keys());
        starts.filter_map(|start| Some(self.read(start)?.series)).unique().collect()
    }

    pub fn support(self, version: &Version, today: Date) -> Support {
        let Some(schedule) = self.schedule() else {
            return Support::default();
        };
        // Some products have dates for a patch, and some only for a major.
        let mut starts = [3, 2, 1].into_iter().map(|count| version.numbers().iter().take(count).join("."));
        if let Some(own) = starts.find_map(|start| schedule.support_of(&start, today)) {
            return own;
        }
        // What is older than all that are listed has ended, if the oldest of those has.
        let oldest = schedule.ends.keys().min_by_key(|start| numbers_in(start));
        let later = oldest.filter(|start| version.all_numbers() < numbers_in(start));
        let has_ended = later.and_then(|start| schedule.support_of(start, today)).is_some_and(|it| it.has_ended);
        Support { has_ended, ..Support::default() }
    }
}

impl Schedule {
    fn support_of(&self, start: &str, today: Date) -> Option<Support> {
        let (ends, has_ended) = match self.ends.get(start)?.as_str() {
            OPEN => (None, false),
            ENDED => (None, true),
            day => (day.parse().ok(), day.parse::<Date>().ok()? < today),
        };
        let extended = self.extended.get(start).and_then(|it| it.parse().ok());
        Some(Support {
            ends,
            has_ended,
            extended,
            is_extended_now: has_ended && extended.is_some_and(|day| day >= today),
        })
    }
}

/// Empty if nothing is known.
impl fmt::Display for Support {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.has_ended, self.ends) {
            (true, Some(day)) => write!(f, "ended {day}")?,
            (true, None) => f.write_str("ended")?,
            (false, Some(day)) => write!(f, "ends {day}")?,
            (false, None) => {}
        }
        self.extended.filter(|_| self.is_extended_now).map_or(Ok(()), |day| write!(f, ", extended to {day}"))
    }
}
