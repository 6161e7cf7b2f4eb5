//! Versions as clusters really spell them: `v1.33.4`, `1.30`, `v1.36.3-eks-cb19647`, `3.5.15-0`.
//!
//! Strict semver refuses half of these and sorts the rest below their own release, so a suffix
//! is opaque here unless it is a true pre-release.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use semver::Prerelease;

/// Longer text is not a version. This is also the longest image tag.
const MAX_LENGTH: usize = 128;

/// The first two numbers of a version, on which skew and upgrade steps are judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Series {
    pub major: u32,
    pub minor: u32,
}

impl Series {
    /// Stands for every minor of a major.
    const WHOLE: u32 = u32::MAX;

    pub const fn new(major: u32, minor: u32) -> Self {
        Self { major, minor }
    }

    /// A series of one number, such as PostgreSQL 16.
    pub const fn whole(major: u32) -> Self {
        Self::new(major, Self::WHOLE)
    }

    pub fn is_whole(self) -> bool {
        self.minor == Self::WHOLE
    }

    /// How many minors lie between two series. Each major counts for more than any minors can.
    pub fn distance(self, other: Self) -> u64 {
        let rank = |series: Self| (u64::from(series.major) << 32) + u64::from(series.minor);
        rank(self).abs_diff(rank(other))
    }

    /// The series `minors` later, in the same major.
    pub fn plus(self, minors: u32) -> Self {
        Self::new(self.major, self.minor.saturating_add(minors))
    }

    /// The series `minors` earlier, in the same major.
    pub fn minus(self, minors: u32) -> Self {
        Self::new(self.major, self.minor.saturating_sub(minors))
    }
}

/// From exactly two numbers, such as `24.3`.
impl FromStr for Series {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let version = Version::parse(text).filter(|version| version.finer.is_empty() && version.suffix.is_empty());
        version.map(|version| version.series).ok_or("write a series as two numbers in quotes, such as \"7.0\"")
    }
}

impl fmt::Display for Series {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_whole() { write!(f, "{}", self.major) } else { write!(f, "{}.{}", self.major, self.minor) }
    }
}

/// Has no `Ord`, because `v1.34` is neither below nor above `v1.34.6`: use [`Version::compare`].
#[derive(Clone, Debug, derive_more::Display)]
#[display("{text}")]
pub struct Version {
    text: String,
    pub series: Series,
    /// The patch and, for ArangoDB, a fourth number.
    finer: Vec<u32>,
    suffix: String,
}

impl Version {
    /// `None` for what names no one version: `latest`, `${VAR}`, a range, a digest.
    pub fn parse(text: &str) -> Option<Self> {
        Self::parse_or_complete(text, |_| None)
    }

    /// Also reads a lone major, as in the tag `16-alpine`, if `minor_of` gives a minor for it.
    pub fn parse_or_complete(text: &str, minor_of: impl Fn(u32) -> Option<u32>) -> Option<Self> {
        let text = text.trim();
        let is_plain = |c: char| c.is_ascii_alphanumeric() || ".+_-".contains(c);
        if text.len() > MAX_LENGTH || !text.chars().all(is_plain) {
            return None;
        }
        let bare = text.strip_prefix('v').unwrap_or(text);
        let (core, suffix) = bare.split_at(bare.find(['-', '+', '_']).unwrap_or(bare.len()));
        let mut numbers: Vec<u32> = core.split('.').map(|part| part.parse().ok()).collect::<Option<_>>()?;
        if let [major] = numbers.as_slice() {
            numbers.push(minor_of(*major)?);
        }
        let [major, minor, finer @ ..] = numbers.as_slice() else { return None };
        let series = Series::new(*major, *minor);
        (finer.len() <= 2).then(|| Self { text: text.into(), series, finer: finer.into(), suffix: suffix.into() })
    }

    /// Any patch of a series, shown as `text`.
    pub fn of_series(series: Series, text: String) -> Self {
        Self { text, series, finer: Vec::new(), suffix: String::new() }
    }

    /// A series, which stands for its latest patch.
    pub fn latest_of(series: Series) -> Self {
        Self::of_series(series, series.to_string())
    }

    pub fn shown_as(self, text: String) -> Self {
        Self { text, ..self }
    }

    /// For a system whose series is one number, so that the second is a patch.
    pub fn in_whole_major(mut self) -> Self {
        if !self.series.is_whole() {
            self.finer.insert(0, self.series.minor);
            self.series = Series::whole(self.series.major);
        }
        self
    }

    /// The first three numbers. One that is not given floats, and so is the highest.
    pub fn numbers(&self) -> [u32; 3] {
        let minor = (!self.series.is_whole()).then_some(self.series.minor);
        let mut rest = minor.into_iter().chain(self.finer.iter().copied());
        [Some(self.series.major), rest.next(), rest.next()].map(|number| number.unwrap_or(u32::MAX))
    }

    /// As many as it gives.
    pub fn all_numbers(&self) -> Vec<u32> {
        let minor = (!self.series.is_whole()).then_some(self.series.minor);
        [self.series.major].into_iter().chain(minor).chain(self.finer.iter().copied()).collect()
    }

    /// What follows the numbers, such as `+k3s1`.
    pub fn suffix(&self) -> &str {
        &self.suffix
    }

    pub fn patch(&self) -> Option<u32> {
        self.finer.first().copied()
    }

    /// Direction by the numbers that both give.
    pub fn compare_numbers(&self, other: &Self) -> Ordering {
        let mut finer = self.finer.iter().zip(&other.finer).map(|(own, other)| own.cmp(other));
        self.series.cmp(&other.series).then(finer.find(|order| order.is_ne()).unwrap_or(Ordering::Equal))
    }

    /// Direction by the numbers, and then a pre-release before its release.
    pub fn compare(&self, other: &Self) -> Ordering {
        match self.compare_numbers(other) {
            Ordering::Equal if self.finer.len() == other.finer.len() => self.prerelease().cmp(&other.prerelease()),
            order => order,
        }
    }

    /// Whether the two are one release and build, with or without the `v`.
    pub fn is_same(&self, other: &Self) -> bool {
        self.series == other.series && self.finer == other.finer && self.suffix == other.suffix
    }

    /// Whether this is a lower-numbered build of the same release, as `+vendor.1` is of `+vendor.2`.
    pub fn is_earlier_build_of(&self, other: &Self) -> bool {
        let build = |version: &Self| {
            let (label, number) = version.suffix.strip_prefix('+')?.rsplit_once('.')?;
            Some((label.to_owned(), number.parse::<u64>().ok()?))
        };
        self.compare_numbers(other).is_eq()
            && build(self).zip(build(other)).is_some_and(|(own, other)| own.0 == other.0 && own.1 < other.1)
    }

    /// Empty, which sorts last, for a release or a vendor's suffix.
    fn prerelease(&self) -> Prerelease {
        let label = self.suffix.strip_prefix('-').and_then(|rest| rest.split(['+', '_']).next());
        let stage = ["alpha", "beta", "rc"].into_iter().find_map(|stage| {
            // `rc10` is read as `rc.10`, so that it follows `rc2`.
            match label?.strip_prefix(stage)?.trim_start_matches('.') {
                "" => Prerelease::new(stage).ok(),
                n if n.starts_with(|c: char| c.is_ascii_digit()) => Prerelease::new(&format!("{stage}.{n}")).ok(),
                _ => None,
            }
        });
        stage.unwrap_or(Prerelease::EMPTY)
    }
}

impl FromStr for Version {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::parse(text).ok_or("write a version such as 1.33 or v24.3.5")
    }
}

/// The lowest of some versions.
pub fn oldest<'a>(versions: impl IntoIterator<Item = &'a Version>) -> Option<&'a Version> {
    versions.into_iter().min_by(|a, b| a.compare(b))
}

#[cfg(test)]
mod tests {
    use std::cmp::Ordering::*;

    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn the_edges_of_length_series_builds_and_stages() {
        let of_length = |length: usize| Version::parse(&format!("1.2-{}", "a".repeat(length - 4)));
        assert!(of_length(MAX_LENGTH).is_some() && of_length(MAX_LENGTH + 1).is_none());
        assert!(["7.0.1", "7.0-a"].iter().all(|text| text.parse::<Series>().is_err()));
        let version = |text| Version::parse(text).unwrap();
        for (other, is_later_build) in
            [("1.2.3+a.3", true), ("1.2.3+a.2", false), ("1.2.3+b.3", false), ("1.2.3+a.1", false)]
        {
            assert_eq!(version("1.2.3+a.2").is_earlier_build_of(&version(other)), is_later_build, "{other}");
        }
        assert!(version("1.2.3-rc").compare(&version("1.2.3")).is_lt());
    }

    #[test]
    fn reads_every_known_spelling() {
        for (text, major, minor, patch) in [
            ("v1.33.4", 1, 33, Some(4)),
            (" 1.33.4\n", 1, 33, Some(4)),
            ("v1.37.0-rc.1", 1, 37, Some(0)),
            ("v1.37.0-beta.0", 1, 37, Some(0)),
            ("v1.20.0-alpha.0.734_ba502ee555924a", 1, 20, Some(0)),
            ("v1.36.3-eks-cb19647", 1, 36, Some(3)),
            ("v1.34", 1, 34, None),
            ("v1.32.3-gke.1785003", 1, 32, Some(3)),
            ("v1.33.7+k3s3", 1, 33, Some(7)),
            ("v1.26.9+rke2r1", 1, 26, Some(9)),
            ("v1.33.1+k0s.0", 1, 33, Some(1)),
            ("v1.14.6+c4799753c", 1, 14, Some(6)),
            ("v1.28.8+vmware.1-fips.1-tkg.2", 1, 28, Some(8)),
            ("v1.28.8---vmware.1-fips.1-tkg.2", 1, 28, Some(8)),
            ("1.30", 1, 30, None),
            ("3.5.15-0", 3, 5, Some(15)),
            ("v3.5.21-k3s1", 3, 5, Some(21)),
            ("1.6.2-100", 1, 6, Some(2)),
            ("v1.11.3_vendor.1", 1, 11, Some(3)),
            ("3.12.5.2", 3, 12, Some(5)),
            ("22.04", 22, 4, None),
        ] {
            let version = Version::parse(text).unwrap_or_else(|| panic!("{text}"));
            assert_eq!((version.series, version.patch()), (Series::new(major, minor), patch), "{text}");
        }
    }

    #[test]
    fn does_not_invent_a_version() {
        for text in [
            "",
            "v",
            "1",
            "latest",
            "ci/latest-1.37",
            "${KUBERNETES_VERSION}",
            "v1.33.${PATCH}",
            "1.29.x",
            "6.5.*",
            ">=1.28",
            "1.28 - 1.30",
            "vv1.2.3",
            "1..2",
            "1.2.3.4.5",
            "1.99999999999",
            "sha256:0123",
            "1.2.3-a,b",
        ] {
            assert!(Version::parse(text).is_none(), "{text:?}");
        }
    }

    #[test]
    fn orders_by_numbers_and_true_prereleases_only() {
        for (a, b, order) in [
            ("v1.33.4", "1.33.4", Equal),
            ("1.30", "1.9", Greater),
            ("v1.33.10", "v1.33.9", Greater),
            ("v1.34", "v1.34.6", Equal),
            ("v1.34", "v1.34.0-rc.1", Equal),
            ("v1.36.3-eks-cb19647", "v1.36.3", Equal),
            ("v1.32.3-gke.1785003", "v1.32.3", Equal),
            ("v1.33.7+k3s1", "v1.33.7+k3s3", Equal),
            ("v1.33.1+k0s.0", "v1.33.1+k0s", Equal),
            ("3.5.15-0", "v3.5.15", Equal),
            ("1.2.3-alphabet", "1.2.3", Equal),
            ("3.12.5.2", "3.12.5.1", Greater),
            ("v1.37.0-rc.1", "v1.37.0", Less),
            ("v1.37.0-rc.1", "v1.36.9", Greater),
            ("v1.37.0-beta.2", "v1.37.0-rc.1+k3s1", Less),
            ("1.2.3-rc2", "1.2.3-rc10", Less),
            ("v1.20.0-alpha.0.734_ba502ee555924a", "v1.20.0-alpha.1", Less),
        ] {
            let (a, b) = (Version::parse(a).unwrap(), Version::parse(b).unwrap());
            assert_eq!(a.compare(&b), order, "{a} against {b}");
            assert_eq!(b.compare(&a), order.reverse(), "{b} against {a}");
        }
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn a_suffix_never_changes_the_numbers(
            (major, minor, patch) in any::<(u32, u32, u32)>(),
            suffix in "[-+_][a-z0-9.+_-]{0,20}",
        ) {
            let version = Version::parse(&format!("v{major}.{minor}.{patch}{suffix}")).unwrap();
            prop_assert_eq!((version.series, version.patch()), (Series::new(major, minor), Some(patch)));
        }
    }
}
