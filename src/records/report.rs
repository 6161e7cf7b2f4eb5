//! What one report holds. Both report APIs spell it alike. No I/O and no clock.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;
use k8s_openapi::jiff::Timestamp;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::Subject;
use super::backlog::Waiting;
use super::notice::Outcome;
use crate::cluster::api::stored_size;
use crate::cluster::registration::NAME;
use crate::object::GroupKind;
use crate::source::fingerprint;

/// For each category. All of them together take under a quarter of what etcd stores of one object.
const CATEGORY_BYTES: usize = 32 << 10;
const DECISIONS_LAST_SECONDS: i64 = 30 * 24 * 3600;

/// The keys of a result's `properties`.
pub const USER: &str = "user";
pub const ENTRY: &str = "override";
const COUNT: &str = "count";

/// The categories of what an audit finds. Those of decisions are their outcomes.
#[derive(Clone, Copy, IntoStaticStr, strum::EnumString)]
pub enum Category {
    StandingFault,
    StandingOverride,
    StandingException,
    AuditIncomplete,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    summary: BTreeMap<String, usize>,
    pub results: Vec<Item>,
}

/// What the API calls a result.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Item {
    source: String,
    category: String,
    /// The guard.
    policy: String,
    /// The finding's code.
    rule: String,
    result: String,
    message: String,
    resources: Vec<Subject>,
    properties: BTreeMap<String, String>,
    timestamp: Time,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Time {
    seconds: i64,
    nanos: i32,
}

impl Item {
    pub fn standing(category: Category, policy: Option<&str>, rule: &str, message: String) -> Self {
        let result = match category {
            Category::StandingFault => "fail",
            Category::StandingOverride | Category::StandingException => "skip",
            Category::AuditIncomplete => "error",
        };
        Self::new(category.into(), result, policy, rule, message)
    }

    fn new(category: &str, result: &str, policy: Option<&str>, rule: &str, message: String) -> Self {
        let [source, category, result, policy, rule] =
            [NAME, category, result, policy.unwrap_or(NAME), rule].map(String::from);
        Self { source, category, result, policy, rule, message, ..Self::default() }
    }

    fn decided((notice, tally): &Waiting) -> Option<Self> {
        let decision = notice.decision.as_ref()?;
        let result = match decision.outcome {
            Outcome::Denied => "fail",
            Outcome::WouldDeny => "warn",
            Outcome::Overridden | Outcome::Excepted | Outcome::OverrideSet => "skip",
        };
        let item = Self::new(&notice.reason, result, decision.guard.as_deref(), &decision.code, notice.note.clone());
        let item =
            item.about(notice.subject.clone()).with(USER, Some(&decision.user)).with(ENTRY, decision.entry.as_ref());
        Some(item.with(COUNT, Some(tally.count)).at(tally.last))
    }

    pub fn about(self, subject: Subject) -> Self {
        Self { resources: vec![subject], ..self }
    }

    pub fn with(mut self, key: &str, value: Option<impl ToString>) -> Self {
        self.properties.extend(value.map(|value| (key.to_owned(), value.to_string())));
        self
    }

    fn at(self, time: Timestamp) -> Self {
        Self { timestamp: Time { seconds: time.as_second(), nanos: time.subsec_nanosecond() }, ..self }
    }

    fn is_standing(&self) -> bool {
        self.category.parse::<Category>().is_ok()
    }

    fn key(&self) -> ([&str; 3], &[Subject]) {
        ([&self.category, &self.rule, &self.message], &self.resources)
    }

    fn count(&self) -> u64 {
        self.properties.get(COUNT).and_then(|count| count.parse().ok()).unwrap_or(1)
    }
}

impl Report {
    /// The user who set an override on an object, if that was seen.
    pub fn setter_of(&self, subject: &Subject, entry: &str) -> Option<&String> {
        let categories: [&str; 2] = [Outcome::OverrideSet.into(), Category::StandingOverride.into()];
        let is_of_it = |item: &&Item| {
            item.properties.get(ENTRY).is_some_and(|own| own == entry)
                && item.resources.iter().any(|own| own.uid == subject.uid)
        };
        // Decisions stand newest first.
        let setter =
            |category| self.results.iter().filter(is_of_it).find(|it| it.category == category)?.properties.get(USER);
        categories.into_iter().find_map(setter)
    }

    /// A decision that is there already adds to its count.
    pub fn add_decisions(&mut self, decisions: &[Waiting], now: Timestamp) {
        let (standing, stored): (Vec<_>, Vec<_>) = self.results.drain(..).partition(Item::is_standing);
        let all = stored.into_iter().chain(decisions.iter().filter_map(Item::decided));
        let mut all = Vec::from_iter(all.sorted_by(|a, b| a.key().cmp(&b.key())));
        all.dedup_by(|later, earlier| {
            let is_same = later.key() == earlier.key();
            if is_same {
                earlier.timestamp = earlier.timestamp.max(later.timestamp);
                earlier.properties.insert(COUNT.into(), earlier.count().saturating_add(later.count()).to_string());
            }
            is_same
        });
        let is_recent = |item: &Item| item.timestamp.seconds > now.as_second() - DECISIONS_LAST_SECONDS;
        let newest_first = all.into_iter().filter(is_recent).sorted_by_key(|item| Reverse(item.timestamp));
        self.set(standing, Room::from_iter(newest_first).items);
    }

    /// What stood on objects of the `unread` kinds stays. So do the time of what has not changed, and an override's user.
    pub fn replace_standing(&mut self, found: &Room, unread: &[GroupKind], now: Timestamp) {
        let (stored, decisions): (Vec<_>, Vec<_>) = self.results.iter().cloned().partition(Item::is_standing);
        let completed = |item: &Item| {
            let entry = item.resources.first().zip(item.properties.get(ENTRY));
            let item = item.clone().with(USER, entry.and_then(|(subject, entry)| self.setter_of(subject, entry)));
            match stored.iter().find(|old| old.key() == item.key()) {
                Some(old) => Item { timestamp: old.timestamp, ..item },
                None => item.at(now),
            }
        };
        let is_unread = |item: &&Item| item.resources.iter().any(|it| unread.iter().any(|kind| it.is_a(kind)));
        let all = found.items.iter().map(completed).chain(stored.iter().filter(is_unread).cloned());
        let Room { items: mut standing, left_out, .. } = all.unique_by(|it| fingerprint(it.key())).collect();
        let left_out = left_out + found.left_out;
        if left_out > 0 {
            let message =
                format!("There is no room for {left_out} more; skewgate audit lists all faults and overrides.");
            standing.push(completed(&Item::standing(Category::AuditIncomplete, None, "findings-cut", message)));
        }
        self.set(standing, decisions);
    }

    fn set(&mut self, standing: Vec<Item>, decisions: Vec<Item>) {
        self.results = standing;
        self.results.extend(decisions);
        let count = |result: &str| (result.to_owned(), self.results.iter().filter(|it| it.result == result).count());
        self.summary = ["pass", "fail", "warn", "error", "skip"].map(count).into();
    }
}

/// The first results of each category, as far as they fit.
#[derive(Debug, Default)]
pub struct Room {
    items: Vec<Item>,
    bytes: BTreeMap<String, usize>,
    pub left_out: usize,
}

impl Room {
    /// False if it is left out.
    pub fn add(&mut self, item: Item) -> bool {
        let used = self.bytes.entry(item.category.clone()).or_default();
        if *used <= CATEGORY_BYTES {
            *used += stored_size(&item);
        }
        let fits = *used <= CATEGORY_BYTES;
        self.items.extend(fits.then_some(item));
        self.left_out += usize::from(!fits);
        fits
    }
}

impl FromIterator<Item> for Room {
    fn from_iter<I: IntoIterator<Item = Item>>(items: I) -> Self {
        let mut room = Self::default();
        for item in items {
            room.add(item);
        }
        room
    }
}

#[cfg(test)]
mod tests {
    use k8s_openapi::jiff::SignedDuration;

    use super::super::Notice;
    use super::super::backlog::Tally;
    use super::super::notice::Decision;
    use super::*;
    use crate::object::STATEFUL_SET;

    fn subject(name: usize) -> Subject {
        let (api_version, kind) = ("apps/v1".into(), "StatefulSet".into());
        Subject { api_version, kind, namespace: None, name: name.to_string(), uid: Some(name.to_string()) }
    }

    fn day(number: i64) -> Timestamp {
        Timestamp::UNIX_EPOCH + SignedDuration::from_hours(24 * number)
    }

    fn decided(outcome: Outcome, name: usize, note: &str, last: Timestamp) -> Waiting {
        let decision =
            Decision { outcome, user: "alice".into(), guard: None, code: "a".into(), entry: Some("a=1".into()) };
        let notice = Notice::warning(subject(name), "Admit", <&str>::from(outcome), note.into());
        (Notice { decision: Some(decision), ..notice }.into(), Tally { count: 2, last })
    }

    fn standing_override(name: usize) -> Item {
        Item::standing(Category::StandingOverride, None, "a", "stands".into())
            .about(subject(name))
            .with(ENTRY, Some("a=1"))
    }

    #[test]
    fn it_stays_far_below_the_limit_of_etcd_and_a_flood_pushes_out_only_its_own_sort() {
        // etcd takes six bytes for each of these.
        let (mut report, note) = (Report::default(), "<".repeat(5000));
        report.add_decisions(&[decided(Outcome::Overridden, 0, "rare", day(0))], day(0));
        for outcome in [Outcome::Denied, Outcome::WouldDeny, Outcome::Excepted, Outcome::OverrideSet] {
            report.add_decisions(&Vec::from_iter((0..500).map(|name| decided(outcome, name, &note, day(1)))), day(1));
        }
        report.add_decisions(&[decided(Outcome::Denied, 0, "latest", day(2))], day(2));
        let fault = |name| Item::standing(Category::StandingFault, None, "a", "b".into()).about(subject(name));
        report.replace_standing(&(0..5000).flat_map(|it| [fault(it), standing_override(it)]).collect(), &[], day(2));

        assert!(stored_size(&report) < 7 * CATEGORY_BYTES);
        for text in ["rare", "latest", "There is no room for 9"] {
            assert!(report.results.iter().any(|it| it.message.starts_with(text)), "{text}");
        }
        assert_eq!(report.summary.values().sum::<usize>(), report.results.len());
    }

    #[test]
    fn a_decision_is_counted_and_lapses_but_an_override_keeps_its_user_while_it_stands() {
        let mut report = Report::default();
        for time in [day(0), day(1)] {
            report.add_decisions(&[decided(Outcome::OverrideSet, 0, "set", time)], time);
        }
        assert_eq!(Vec::from_iter(report.results.iter().map(Item::count)), [4]);

        let found = Room::from_iter([standing_override(0), standing_override(1)]);
        report.replace_standing(&found, &[], day(2));
        report.add_decisions(&[], day(32));
        let before = report.clone();
        report.replace_standing(&Room::default(), &[STATEFUL_SET.kind], day(33));
        report.replace_standing(&found, &[STATEFUL_SET.kind], day(34));
        assert_eq!((report.results.len(), &report), (2, &before));
        assert_eq!([0, 1].map(|name| report.setter_of(&subject(name), "a=1").cloned()), [Some("alice".into()), None]);

        report.replace_standing(&Room::default(), &[GroupKind::new("apps.kruise.io", "StatefulSet")], day(35));
        assert_eq!(report.results, []);
    }
}
