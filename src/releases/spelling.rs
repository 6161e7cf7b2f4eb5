//! The text that takes a written version to another series: a release that exists, in the file's own spelling.

use std::ops::Range;

use itertools::Itertools;

use super::Known;
use crate::catalog::Scale;
use crate::rules::{Version, is_repository};

/// The words in a tag that name a variant which every release has.
const VARIANTS: [&str; 12] = [
    "alpine",
    "apache",
    "ce",
    "community",
    "debug",
    "developer",
    "distroless",
    "ee",
    "enterprise",
    "fpm",
    "management",
    "slim",
];

/// How a version is written now.
#[derive(Clone, Copy)]
pub struct Spelling<'a> {
    pub text: &'a str,
    pub scale: &'a Scale,
    /// The repository, if it is the tag of an image.
    pub image: Option<&'a str>,
}

#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    /// A series, or one release.
    pub version: &'a Version,
    /// The user has named it, and so vouches that it exists.
    pub is_given: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum NoExactVersion {
    #[error("no such release is known")]
    Release,
    #[error("no chart that holds it is known")]
    Chart,
    #[error("the tags of this image are not known")]
    Image,
    #[error("what stands around the number differs from release to release")]
    Affix,
    #[error("it is not written as the releases are numbered")]
    Numbering,
}

/// A text, cut around its version.
struct Parts<'a> {
    head: &'a str,
    numbers: Vec<&'a str>,
    /// What stands between the numbers.
    separator: &'a str,
    tail: &'a str,
}

impl Known<'_> {
    pub fn spell(self, now: Spelling<'_>, wanted: Wanted<'_>) -> Result<String, NoExactVersion> {
        let parts = Parts::of(now).ok_or(NoExactVersion::Numbering)?;
        let is_upstreams = |image| self.releases.iter().flat_map(|it| &it.images).any(|own| is_repository(image, own));
        let is_named_in_full = wanted.is_given && wanted.version.patch().is_some();
        // Only a chart takes a range. Elsewhere `3.7.x` is a vendor's name for a release.
        let is_vendors_name = parts.tail.starts_with('.') && matches!(now.scale, Scale::Own(_));
        if has_digit(parts.head) || is_vendors_name {
            return Err(NoExactVersion::Affix);
        } else if now.image.is_some_and(|image| !is_upstreams(image)) && !is_named_in_full {
            return Err(NoExactVersion::Image);
        }
        let (release, fewest) = match now.scale {
            Scale::Chart(chart) if chart.is_mapped() => (self.chart_for(chart, wanted.version.series), 2),
            Scale::Chart(chart) => (one_of(wanted, self.chart_for(chart, wanted.version.series)), 2),
            Scale::Own(_) => {
                let count = if wanted.version.series.is_whole() { 1 } else { 2 };
                let is_series = parts.numbers.len() == count && (!is_named_in_full || now.image.is_none());
                let release = one_of(wanted, self.newest_of(wanted.version.series));
                (if is_series { Some(wanted.version.clone()) } else { release }, count)
            }
        };
        let missing =
            if matches!(now.scale, Scale::Chart(_)) { NoExactVersion::Chart } else { NoExactVersion::Release };
        parts.with(&release.ok_or(missing)?, fewest, is_named_in_full)
    }
}

/// The release that is meant, given the newest one of its series.
fn one_of(wanted: Wanted<'_>, newest: Option<Version>) -> Option<Version> {
    let version = wanted.version;
    let is_later = |newest: &Version| newest.compare_numbers(version).is_gt();
    match version.patch() {
        None => newest,
        // The newest one has the label of its build.
        Some(_)
            if version.suffix().is_empty() && newest.as_ref().is_some_and(|it| it.numbers() == version.numbers()) =>
        {
            newest
        }
        Some(_) => (wanted.is_given || newest.as_ref().is_some_and(is_later)).then(|| version.clone()),
    }
}

fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

impl<'a> Parts<'a> {
    fn of(Spelling { text, scale, .. }: Spelling<'a>) -> Option<Self> {
        let groups = match scale {
            Scale::Own(Some(pattern)) => pattern.captures(text),
            _ => None,
        };
        let first = groups.as_ref().and_then(|it| it.get(1));
        let (bytes, separator) = match first.zip(groups.as_ref().and_then(|it| it.name("minor"))) {
            Some((major, minor)) => {
                let last = groups.as_ref().and_then(|it| it.name("patch")).unwrap_or(minor);
                (major.start()..last.end(), text.get(major.end()..minor.start())?)
            }
            None => (numbers_from(text, first.map_or(0, |it| it.start()))?, "."),
        };
        let numbers = text.get(bytes.clone())?.split(separator).collect();
        Some(Self { head: text.get(..bytes.start)?, numbers, separator, tail: text.get(bytes.end..)? })
    }

    /// It keeps its count of numbers, which has to be at least `fewest`, unless the user has named a release.
    fn with(&self, release: &Version, fewest: usize, is_named_in_full: bool) -> Result<String, NoExactVersion> {
        let (numbers, own) = (release.all_numbers(), self.numbers.len());
        let is_range = self.tail.starts_with('.') || self.head.contains(['~', '^']);
        let count = if is_named_in_full && !is_range { numbers.len() } else { own };
        if count < fewest || count > numbers.len() {
            return Err(NoExactVersion::Numbering);
        }
        let tail = self.tail_for(release.suffix()).ok_or(NoExactVersion::Affix)?;
        Ok(format!("{}{}{tail}", self.head, numbers.iter().take(count).join(self.separator)))
    }

    /// `build` is what follows the numbers of the release, such as `+k3s1`.
    fn tail_for(&self, build: &str) -> Option<String> {
        let letters = |text: &str| String::from_iter(text.chars().filter(char::is_ascii_alphabetic));
        let is_plain = |word: &str| ["", "x", "X", "*"].contains(&word) || VARIANTS.contains(&word);
        if self.tail.split(['-', '.']).all(is_plain) {
            return Some(self.tail.to_owned());
        } else if ["alpha", "beta", "rc"].contains(&letters(self.tail).as_str()) && build.is_empty() {
            return Some(String::new());
        }
        // An image's tag cannot hold a `+`, so the file's own sign stays.
        let (sign, label) = (self.tail.get(..1)?, build.get(1..)?);
        (letters(self.tail) == letters(build)).then(|| format!("{sign}{label}"))
    }
}

/// The first numbers at or after a byte, with the dots between them.
fn numbers_from(text: &str, from: usize) -> Option<Range<usize>> {
    let start = from + text.get(from..)?.find(|c: char| c.is_ascii_digit())?;
    let numbers = text.get(start..)?.split(|c: char| !c.is_ascii_digit() && c != '.').next()?;
    Some(start..start + numbers.trim_end_matches('.').len())
}
