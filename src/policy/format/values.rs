//! Values in a policy that are checked as they are read, so that a fault is reported at its own field.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use derive_more::{Deref, Display};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{LabelSelector, LabelSelectorRequirement};
use k8s_openapi::jiff::Timestamp;
use k8s_openapi::jiff::civil::Date;
use k8s_openapi::jiff::tz::TimeZone;
use kube::core::{Selector, SelectorExt};
use regex_lite::Regex;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;
use serde::de::{self, Deserializer, Visitor};

use crate::object::{FieldPath, Segment};
use crate::rules::Series;
use crate::text::{is_dns_name, is_label_key, is_label_value, quoted};

/// A string that has to parse as a `T`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deref, Display)]
pub struct Parsed<T>(pub T);

impl<'de, T: FromStr<Err: fmt::Display>> Deserialize<'de> for Parsed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(InQuotes)?.parse().map(Self).map_err(de::Error::custom)
    }
}

struct InQuotes;

impl Visitor<'_> for InQuotes {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string in quotes")
    }

    fn visit_str<E>(self, text: &str) -> Result<String, E> {
        Ok(text.to_owned())
    }
}

impl<T> JsonSchema for Parsed<T> {
    fn schema_name() -> Cow<'static, str> {
        String::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        String::json_schema(generator)
    }
}

/// A regular expression. Its copies share the memory that a search needs, which each would otherwise set up anew.
#[derive(Clone, Debug, Deref, Display)]
pub struct Pattern(Arc<Regex>);

impl FromStr for Pattern {
    type Err = regex_lite::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(Self(Regex::new(text)?.into()))
    }
}

/// A series of two numbers, or of one.
#[derive(Clone, Copy, Debug)]
pub struct AnySeries(pub Series);

impl FromStr for AnySeries {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Series::whole).or_else(|_| text.parse()).map(Self)
    }
}

/// Defines a string that has to pass a test, and says what it is not if it fails.
macro_rules! checked_text {
    ($(#[$doc:meta])* $name:ident, $is_sound:expr, $wanted:literal) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, derive_more::Deref, derive_more::Display)]
        pub struct $name(String);

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                let fault = || format!("{} is not {}", crate::text::quoted(text), $wanted);
                $is_sound(text).then(|| Self(text.to_owned())).ok_or_else(fault)
            }
        }
    };
}
pub(super) use checked_text;

checked_text!(
    /// A name that may go into a webhook configuration or a URL.
    Name,
    |text: &str| text.len() <= 100 && is_dns_name(text),
    "a name; use lower-case letters, digits, '-' and '.'"
);

checked_text!(
    /// An image repository without its registry, which may go into a regular expression.
    Repository,
    is_repository_pattern,
    "a repository; write one such as bitnami/redis, with no tag"
);

impl Repository {
    /// A word that every reference to it holds.
    pub fn word(&self) -> &str {
        self.0.rsplit('/').find(|segment| *segment != "*").unwrap_or_default()
    }
}

fn is_repository_pattern(text: &str) -> bool {
    let is_name = |it: &str| !it.is_empty() && it.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '.' | '_' | '-'));
    text.len() <= 100 && text.split('/').any(is_name) && text.split('/').all(|it| it == "*" || is_name(it))
}

/// The path of one field that a rule reads.
#[derive(Clone, Debug, PartialEq, Deref)]
pub struct RulePath(pub FieldPath);

impl FromStr for RulePath {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let fault = |path: &[Segment]| match path {
            _ if path.contains(&Segment::Each) => Some("pick a list item with [0] or [name=db]"),
            [_, Segment::Key(_), ..] => None,
            [Segment::Key(top), ..] if !["metadata", "apiVersion", "kind"].contains(&top.as_str()) => None,
            _ => Some("name a field under spec, status or metadata"),
        };
        checked_path(text, fault).map(Self)
    }
}

/// The path of a field in a document of any shape, which may pick any item of one list.
#[derive(Clone, Debug, PartialEq, Deref)]
pub struct ConditionPath(pub FieldPath);

impl FromStr for ConditionPath {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let has_two = |path: &[Segment]| path.iter().filter(|segment| **segment == Segment::Each).count() > 1;
        checked_path(text, |path| has_two(path).then_some("use [*] at most once")).map(Self)
    }
}

/// The path of fields that the hashes leave out, which may pick every item of a list.
#[derive(Clone, Debug)]
pub struct VolatilePath(pub FieldPath);

impl FromStr for VolatilePath {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        checked_path(text, |path| match path {
            [_, Segment::Key(only)] if only == "template" => Some("name a field inside the template"),
            [Segment::Key(top), _, ..] if top == "spec" => None,
            _ => Some("name a field under spec"),
        })
        .map(Self)
    }
}

fn checked_path(text: &str, fault: impl Fn(&[Segment]) -> Option<&'static str>) -> Result<FieldPath, String> {
    let checked = FieldPath::parse(text).and_then(|path| fault(&path).map_or(Ok(path), Err));
    checked.map_err(|why| format!("{} is not a path: {why}", quoted(text)))
}

#[derive(Clone, Debug, Display)]
#[display("{text}")]
pub struct Expiry {
    text: String,
    last_moment: Timestamp,
}

impl Expiry {
    pub fn has_passed(&self, now: Timestamp) -> bool {
        now > self.last_moment
    }

    pub fn is_after(&self, other: &Self) -> bool {
        self.last_moment > other.last_moment
    }
}

impl FromStr for Expiry {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let end_of_day = || {
            let day = text.parse::<Date>().ok().filter(|day| day.to_string() == text)?;
            TimeZone::UTC.to_timestamp(day.at(23, 59, 59, 999_999_999)).ok()
        };
        let fault = || format!("{} is not a date; write 2027-01-31 or 2027-01-31T12:00:00Z", quoted(text));
        Ok(Self { text: text.to_owned(), last_moment: text.parse().ok().or_else(end_of_day).ok_or_else(fault)? })
    }
}

/// A label selector that the API server would accept.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "SelectorSpec")]
#[schemars(with = "SelectorSpec")]
pub struct ObjectSelector {
    pub(super) requirements: Vec<LabelSelectorRequirement>,
    selector: Selector,
}

/// Kubernetes' own type would pass over a misspelt key, and so select everything.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[schemars(description = "A label selector.")]
struct SelectorSpec {
    /// Labels that an object has to have.
    match_labels: BTreeMap<String, String>,
    /// Requirements, all of which have to hold.
    match_expressions: Vec<Requirement>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Requirement {
    /// A label's key.
    key: String,
    /// In, NotIn, Exists or DoesNotExist.
    operator: String,
    /// For In and NotIn.
    #[serde(default)]
    values: Vec<String>,
}

impl ObjectSelector {
    pub fn matches(&self, labels: &BTreeMap<String, String>) -> bool {
        self.selector.matches(labels)
    }
}

impl TryFrom<SelectorSpec> for ObjectSelector {
    type Error = String;

    fn try_from(spec: SelectorSpec) -> Result<Self, String> {
        let equality = |(key, value)| Requirement { key, operator: "In".into(), values: vec![value] };
        let all = spec.match_labels.into_iter().map(equality).chain(spec.match_expressions);
        let requirements = all.map(Requirement::checked).collect::<Result<Vec<_>, _>>()?;
        let written = LabelSelector { match_expressions: Some(requirements.clone()), match_labels: None };
        Ok(Self { selector: written.try_into().map_err(|error| format!("{error}"))?, requirements })
    }
}

impl Requirement {
    fn checked(self) -> Result<LabelSelectorRequirement, String> {
        let Self { key, operator, values } = self;
        if !is_label_key(&key) {
            return Err(format!("{} is not a label key", quoted(&key)));
        }
        if let Some(value) = values.iter().find(|value| !is_label_value(value)) {
            return Err(format!("{} is not a label value", quoted(value)));
        }
        match (operator.as_str(), values.is_empty()) {
            ("In" | "NotIn", false) => Ok(LabelSelectorRequirement { key, operator, values: Some(values) }),
            ("Exists" | "DoesNotExist", true) => Ok(LabelSelectorRequirement { key, operator, values: None }),
            _ => Err("write In or NotIn with values, or Exists or DoesNotExist without".to_owned()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_in_another_syntax_is_refused() {
        let texts = "|.spec|spec.|spec..a|$.spec|{.spec}|/spec/a|spec[|spec[*]|spec[-1]|spec[a==b]|spec[0]a|spec.a b|metadata|[0]";
        texts.split('|').for_each(|text| assert!(text.parse::<RulePath>().is_err(), "{text:?}"));
    }

    #[test]
    fn a_date_lasts_to_the_end_of_its_day() {
        for (expiry, now, has_passed) in [
            ("2027-01-31", "2027-01-31T23:59:59Z", false),
            ("2027-01-31", "2027-02-01T00:00:00Z", true),
            ("2027-01-31T12:00:00+01:00", "2027-01-31T11:00:01Z", true),
        ] {
            let parsed: Expiry = expiry.parse().unwrap();
            assert_eq!(parsed.has_passed(now.parse().unwrap()), has_passed, "{expiry} at {now}");
        }
        for text in ["never", "2027-02-30", "31.01.2027", "2027-01-31T12:00:00"] {
            assert!(text.parse::<Expiry>().is_err(), "{text}");
        }
    }
}
