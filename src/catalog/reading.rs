//! From a tag or a chart's version to the version of the system.

use std::sync::Arc;

use itertools::Itertools;

use super::System;
use crate::policy::format::{BuiltInLadder, ChartSpec, ChartVersion, ImageSpec, Parsed, Pattern};
use crate::rules::ladder::CockroachDbLadder;
use crate::rules::{Image, Range, Series, Version};

/// A larger major is a date or a build number.
const MAX_MAJOR: u32 = 9999;

/// How a text is to be read.
#[derive(Clone, Debug)]
pub enum Scale {
    /// The version itself, or what a pattern's first group finds.
    Own(Option<Pattern>),
    Chart(Arc<ChartSpec>),
}

#[derive(Clone, Debug)]
pub struct Reading {
    pub version: Version,
    pub precision: Precision,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Precision {
    Exact,
    /// A range within one series.
    Range,
    /// A lone major, read as its newest series.
    Floating,
    /// A lone major whose series are not listed.
    AnyMinor,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unread {
    NoVersion,
    /// A chart's version for which the system's is not known.
    Unmapped,
    /// A chart that is later than all that are known. It holds this series, or a later one.
    AtLeast(Series),
}

impl System {
    pub fn read(&self, text: &str, scale: &Scale) -> Result<Reading, Unread> {
        match scale {
            Scale::Own(pattern) => self.read_own(text, pattern.as_ref()).ok_or(Unread::NoVersion),
            Scale::Chart(chart) => self.read_chart(text, chart),
        }
    }

    /// `None` unless it is one of these images, with a tag that can be read.
    pub fn read_image(&self, specs: &[ImageSpec], image: Image<'_>) -> Option<Version> {
        let mut listed = specs.iter().filter(|spec| spec.lists(image.repository));
        listed.find_map(|spec| self.read_own(image.tag?, spec.pattern.as_deref())).map(|reading| reading.version)
    }

    /// As a user would type it: the version, or a tag of any of its images.
    pub fn read_any(&self, text: &str) -> Option<Version> {
        let of_images = self.spec.images.iter().map(|image| &image.pattern);
        let patterns = of_images.chain(self.spec.terraform.iter().map(|it| &it.pattern)).filter_map(Option::as_deref);
        let readings = patterns.map(Some).chain([None]).filter_map(|pattern| self.read_own(text, pattern));
        // In `0.8.6-pg17`, the extension's number is the lower one.
        readings.map(|reading| reading.version).max_by_key(|version| version.series)
    }

    pub fn has_whole_series(&self, major: u32) -> bool {
        self.spec.one_number_series_from.is_some_and(|first| major >= first)
    }

    pub(super) fn series(&self, major: u32, minor: u32) -> Series {
        if self.has_whole_series(major) { Series::whole(major) } else { Series::new(major, minor) }
    }

    fn read_own(&self, text: &str, pattern: Option<&Pattern>) -> Option<Reading> {
        let captured = |pattern: &Pattern| pattern.captures(text).or_else(|| pattern.captures(text.strip_prefix('v')?));
        let of_groups = |groups: regex_lite::Captures<'_>| {
            let later = ["minor", "patch"].into_iter().filter_map(|name| groups.name(name));
            Some([groups.get(1)?].into_iter().chain(later).map(|group| group.as_str()).join("."))
        };
        let numbers = &pattern.map_or(Some(text.to_owned()), |pattern| of_groups(captured(pattern)?))?;
        let exact = Version::parse(numbers).map(|version| (version, Precision::Exact));
        let (version, precision) = exact.or_else(|| self.read_lone_major(numbers))?;
        let is_own_numbering = match self.spec.ladder {
            Some(BuiltInLadder::CockroachDb) => !CockroachDbLadder::is_calendar(version.series),
            _ => version.series.major > MAX_MAJOR,
        };
        let version = if self.has_whole_series(version.series.major) { version.in_whole_major() } else { version };
        (!is_own_numbering).then(|| Reading { version: version.shown_as(text.to_owned()), precision })
    }

    /// Such as `16-alpine` or `19beta3`.
    fn read_lone_major(&self, text: &str) -> Option<(Version, Precision)> {
        let bare = ["beta", "rc"].iter().fold(text, |text, stage| text.split(stage).next().unwrap_or(text));
        let major = Version::parse_or_complete(bare, |_| Some(0))?.series.major;
        let (series, precision) = match self.clauses.releases.iter().rfind(|series| series.major == major) {
            _ if self.has_whole_series(major) => (Series::whole(major), Precision::Exact),
            Some(last) => (*last, Precision::Floating),
            None => (Series::new(major, 0), Precision::AnyMinor),
        };
        let is_lone = !bare.split(['-', '+', '_']).next()?.contains('.');
        is_lone.then(|| (Version::of_series(series, text.to_owned()), precision))
    }

    fn read_chart(&self, text: &str, chart: &ChartSpec) -> Result<Reading, Unread> {
        // Rancher's catalogue has numbers of its own. A registry's tag has `_` for `+`.
        let upstream = ["+up", "_up"].iter().find_map(|mark| text.split_once(mark)).map_or(text, |(_, after)| after);
        let of_series = |series, precision| {
            let shown = if chart.is_mapped() { format!("{series} (chart {text})") } else { text.to_owned() };
            Reading { version: Version::of_series(series, shown), precision }
        };
        let Some(version) = Version::parse(upstream) else {
            let [first, last] = ends_of(upstream).ok_or(Unread::NoVersion)?.map(|end| self.series_of(chart, end));
            let series = first.filter(|_| first == last).ok_or(Unread::NoVersion)?;
            return Ok(of_series(series, Precision::Range));
        };
        let of_pre_release = chart.pre_releases.get(upstream).map(|series| series.0.0);
        let Some(series) = of_pre_release.or_else(|| self.series_of(chart, version.numbers())) else {
            return Err(self.last_series_before(chart, version.numbers()).map_or(Unread::Unmapped, Unread::AtLeast));
        };
        if chart.is_mapped() {
            return Ok(of_series(series, Precision::Exact));
        }
        let own = self.read_own(upstream, None).ok_or(Unread::NoVersion)?;
        Ok(Reading { version: own.version.shown_as(text.to_owned()), ..own })
    }

    /// The series of the last chart that is known, if these numbers come after that one's.
    fn last_series_before(&self, chart: &ChartSpec, numbers: [u32; 3]) -> Option<Series> {
        let end = chart.known.as_ref()?.marks().max_by_key(|mark| mark.numbers())?;
        let last = match end.numbers() {
            own if !end.is_excluded => own,
            [major, 0, 0] => [major.checked_sub(1)?, 0, 0],
            [major, minor, 0] => [major, minor - 1, 0],
            [major, minor, patch] => [major, minor, patch - 1],
        };
        let by_table = chart.versions.values().next_back().map(|series| series.0.0);
        (numbers >= end.numbers()).then(|| by_table.or_else(|| self.series_of(chart, last)))?
    }

    fn series_of(&self, chart: &ChartSpec, numbers @ [major, minor, _]: [u32; 3]) -> Option<Series> {
        if chart.has_own_numbers || chart.known.as_ref().is_some_and(|known| !known.contains(numbers)) {
            return None;
        }
        if !chart.versions.is_empty() {
            return chart.versions.range(..=Parsed(ChartVersion(numbers))).next_back().map(|(_, series)| series.0.0);
        }
        Some(self.series(major.checked_add_signed(chart.add_majors)?, minor.checked_add_signed(chart.add_minors)?))
    }
}

/// The lowest version of a range within one major, and the end of the minor or major that it stays in.
fn ends_of(text: &str) -> Option<[[u32; 3]; 2]> {
    let range: Range = text.parse().ok()?;
    let lowest @ [major, minor, _] = range.lowest()?;
    let last_minor = if range.contains([major, minor.checked_add(1)?, 0]) { u32::MAX } else { minor };
    (!range.contains([major.checked_add(1)?, 0, 0])).then_some([lowest, [major, last_minor, u32::MAX]])
}
