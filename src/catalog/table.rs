//! A fit table: which versions of one system go with which of another.
//!
//! One side is the host, such as Kubernetes, Talos or an operator. The other is a tenant that runs on it.

use std::sync::Arc;

use super::System;
use crate::catalog::SystemId;
use crate::policy::format::{FitSpec, KUBERNETES, Row};
use crate::rules::{Mark, Series, Strength, Version};
use crate::text::brief;

#[derive(Clone, Copy)]
pub struct Table<'a> {
    /// The system that states it.
    pub owner: &'a Arc<System>,
    pub spec: &'a FitSpec,
    /// Among its owner's tables.
    index: usize,
}

pub type TableId = (SystemId, usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Host,
    Tenant,
}

/// One thing for each side of a table.
#[derive(Clone, Copy)]
pub struct Pair<T> {
    pub host: T,
    pub tenant: T,
}

pub enum Fit<'a> {
    /// Or the table has nothing to say.
    Fits,
    /// The table ends before one of the versions.
    Beyond,
    Misfit(Misfit<'a>),
}

#[derive(Clone, Copy)]
pub struct Misfit<'a> {
    pub row: &'a Row,
    pub strength: Strength,
    is_too_new: bool,
    /// How far the other side is from what the row takes.
    size: u64,
}

impl Role {
    pub const BOTH: [Self; 2] = [Self::Host, Self::Tenant];

    pub fn opposite(self) -> Self {
        if self == Self::Host { Self::Tenant } else { Self::Host }
    }
}

impl<T> Pair<T> {
    /// With `own` in this role.
    pub fn with(role: Role, own: T, other: T) -> Self {
        if role == Role::Host { Self { host: own, tenant: other } } else { Self { host: other, tenant: own } }
    }

    pub fn get(self, role: Role) -> T {
        if role == Role::Host { self.host } else { self.tenant }
    }

    pub fn map<U>(self, change: impl Fn(T) -> U) -> Pair<U> {
        Pair { host: change(self.host), tenant: change(self.tenant) }
    }
}

impl<'a> Table<'a> {
    pub(super) fn all_of(owner: &'a Arc<System>) -> impl Iterator<Item = Self> {
        owner.spec.fits.iter().enumerate().map(move |(index, spec)| Self { owner, spec, index })
    }

    pub fn id(self) -> TableId {
        (self.owner.id, self.index)
    }

    /// A system states what runs on it, unless the table says what it needs itself.
    pub fn owners_role(self) -> Role {
        if self.is_about_kubernetes() || self.spec.only_to_change_series { Role::Tenant } else { Role::Host }
    }

    pub fn is_about_kubernetes(self) -> bool {
        self.spec.with.as_str() == KUBERNETES
    }

    /// That of a system, or `kubernetes`.
    pub fn name_of(self, role: Role) -> &'a str {
        if role == self.owners_role() { self.owner.name() } else { self.spec.with.as_str() }
    }

    pub fn role_of(self, system: &System) -> Option<Role> {
        let is_cluster = self.is_about_kubernetes() && system.spec.is_kubernetes;
        Role::BOTH.into_iter().find(|role| self.name_of(*role) == system.name()).or(is_cluster.then_some(Role::Host))
    }

    /// The owner's first.
    fn sides<T: Copy>(self, pair: Pair<T>) -> (T, T) {
        (pair.get(self.owners_role()), pair.get(self.owners_role().opposite()))
    }

    /// Of two versions that stand together.
    pub fn fit(self, versions: Pair<&Version>) -> Fit<'a> {
        if self.spec.only_to_change_series { Fit::Fits } else { self.need(versions) }
    }

    /// Of the versions that a change results in. `before` has those that it starts from, where they are known.
    pub fn fit_after(self, before: Pair<Option<&Version>>, after: Pair<&Version>) -> Fit<'a> {
        let ((old, _), (new, _)) = (self.sides(before), self.sides(after));
        if old.is_some_and(|old| old.series < new.series) { self.need(after) } else { self.fit(after) }
    }

    /// Whether the versions before a change had this misfit too, at no smaller size.
    pub fn is_no_worse(self, before: Pair<Option<&Version>>, misfit: Misfit<'_>) -> bool {
        let old = before.host.zip(before.tenant).map(|(host, tenant)| self.fit(Pair { host, tenant }));
        matches!(old, Some(Fit::Misfit(old)) if old.is_too_new == misfit.is_too_new && old.size >= misfit.size)
    }

    /// What the rows say, whether or not anything moves.
    pub fn need(self, versions: Pair<&Version>) -> Fit<'a> {
        let (own, other) = self.sides(versions);
        let sure = self.spec.rows.iter().find(|row| row.of.contains(own.numbers()));
        // With no patch named, the latest is taken, and the table may not reach that far.
        let Some(row) = sure.or_else(|| self.spec.rows.iter().rfind(|row| row.of.admits(own))) else {
            return if self.ends_before(own) { Fit::Beyond } else { Fit::Fits };
        };
        let newest = self.spec.newest.map(|series| series.0.0).filter(|newest| other.series > *newest);
        if row.takes.admits(other) {
            return Fit::Fits;
        } else if newest.is_some_and(|newest| row.takes.admits(&Version::of_series(newest, String::new()))) {
            return Fit::Beyond;
        }
        let distance = |mark: Mark| other.series.distance(Series::new(mark.major, mark.minor.unwrap_or(0)));
        Fit::Misfit(Misfit {
            row,
            strength: if sure.is_some() { self.spec.strength } else { self.spec.strength.min(Strength::Unconfirmed) },
            is_too_new: row.takes.marks().all(|mark| mark.numbers() <= other.numbers()),
            size: row.takes.marks().map(distance).min().unwrap_or_default(),
        })
    }

    /// A table of one exceptional release has not ended while its siblings go on.
    fn ends_before(self, own: &Version) -> bool {
        let siblings = self.owner.spec.fits.iter().filter(|other| other.with == self.spec.with);
        let is_passed = |row: &Row| !row.of.admits(own) && row.of.marks().all(|mark| mark.numbers() <= own.numbers());
        siblings.flat_map(|table| &table.rows).all(is_passed)
    }

    /// What a row says of the owner, such as `takes Kubernetes 1.30 to 1.35`. `other` is the other side's title.
    pub fn claim(self, row: &Row, other: &str) -> String {
        let range = brief(&row.takes.in_words());
        let verb = if self.spec.strength.denies() { "takes" } else { "supports" };
        let only = "can be reached from an earlier series only with";
        format!("{} {other} {range}", if self.spec.only_to_change_series { only } else { verb })
    }
}
