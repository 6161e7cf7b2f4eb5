//! Facts about releases: which exist, and when their support ends. They go stale, so no denial rests on them.

mod charts;
mod format;
mod lag;
pub mod outdated;
mod spelling;
mod support;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use anyhow::Context;
use k8s_openapi::jiff::Timestamp;
use k8s_openapi::jiff::civil::Date;
use k8s_openapi::jiff::tz::TimeZone;

pub use self::charts::never_released;
use self::format::{Data, Releases};
pub use self::lag::Lag;
pub use self::spelling::{NoExactVersion, Spelling, Wanted};
pub use self::support::Support;
use crate::catalog::{Scale, System};
use crate::rules::{Series, Version};

/// Most systems have made a new series by then.
const OLD_AFTER_DAYS: i32 = 90;
const DAY_VARIABLE: &str = "SKEWGATE_TODAY";

/// A test makes sure that it can be read.
static DATA: LazyLock<Data> =
    LazyLock::new(|| serde_json::from_str(include_str!("../../releases/data.json")).unwrap_or_default());

/// What is known of the releases of one system or built-in guard. That may be nothing.
#[derive(Clone, Copy)]
pub struct Known<'a> {
    /// `None` for a built-in guard.
    system: Option<&'a System>,
    releases: Option<&'static Releases>,
}

/// The day as of which the user wants support told, if it is not today.
pub fn chosen_day() -> anyhow::Result<Option<Date>> {
    let text = std::env::var(DAY_VARIABLE).ok().filter(|text| !text.is_empty());
    text.map(|text| text.parse().with_context(|| format!("{DAY_VARIABLE} is no date such as 2027-03-31"))).transpose()
}

pub fn today() -> Date {
    chosen_day().ok().flatten().unwrap_or_else(|| Timestamp::now().to_zoned(TimeZone::UTC).date())
}

/// The day on which the data was taken.
pub fn date() -> &'static str {
    &DATA.date
}

/// What to tell the reader if the data is old.
pub fn caution(today: Date) -> Option<String> {
    let days = (today - date().parse::<Date>().ok()?).get_days();
    let advice = "later releases and dates are missing until you upgrade skewgate";
    (days > OLD_AFTER_DAYS).then(|| format!("The release data is of {}, and so {days} days old: {advice}.", date()))
}

impl<'a> Known<'a> {
    pub fn of(system: &'a System) -> Self {
        Self { system: Some(system), releases: DATA.systems.get(system.name()).filter(|_| !system.is_rule()) }
    }

    pub fn of_guard(name: &str) -> Self {
        Self { system: None, releases: DATA.systems.get(name) }
    }

    fn read(self, text: &str) -> Option<Version> {
        match self.system {
            Some(system) => Some(system.read(text, &Scale::Own(None)).ok()?.version),
            None => Version::parse(text),
        }
    }

    /// The newest release of each series, oldest first.
    pub fn versions(self) -> Vec<Version> {
        let mut versions =
            Vec::from_iter(self.releases.iter().flat_map(|it| it.versions.split(' ')).filter_map(|it| self.read(it)));
        // A series of one number has several minors.
        versions.reverse();
        versions.dedup_by_key(|version| version.series);
        versions.reverse();
        versions
    }

    pub fn newest_of(self, series: Series) -> Option<Version> {
        self.versions().into_iter().find(|version| version.series == series)
    }
}
