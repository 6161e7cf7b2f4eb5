//! Do the versions that result from a change go together?

pub mod live;
mod party;
mod remedy;

pub use self::party::FitSide;
use super::version_change::by_strength;
use crate::catalog::{Catalog, Fit, Pair, Role, Table};
use crate::finding::{Code, Finding, Severity, Token, Waiver};
use crate::pins::Pin;
use crate::rules::ladder::Strength;
use crate::text::{brief, some_of};

/// A pin that changes, and a table in which it has a side.
#[derive(Clone, Copy)]
pub struct Fitting<'a> {
    pub catalog: &'a Catalog,
    pub table: Table<'a>,
    pub role: Role,
    pub pin: &'a Pin,
    pub own: &'a FitSide<'a>,
}

impl Fitting<'_> {
    /// As a tenant, against the hosts that are equally near.
    pub fn on_one_of(&self, hosts: &[&FitSide<'_>]) -> Option<Finding> {
        let findings = Vec::from_iter(hosts.iter().filter_map(|host| self.against(host)));
        let (mildest, worst) =
            (findings.iter().min_by_key(|it| it.severity)?, findings.iter().max_by_key(|it| it.severity)?);
        if worst.severity == Severity::Note || (findings.len() == hosts.len() && mildest.severity == worst.severity) {
            return findings.into_iter().next();
        }
        let places = some_of(hosts.iter().map(|host| format!("{} in {}", host.version, host.place)), " or ");
        let message = format!("{} (it may run on {places}, so check each cluster on its own)", worst.message);
        Some(Finding { code: Code::AmbiguousObject, severity: Severity::Warning, message, ..worst.clone() })
    }

    pub fn against(&self, other: &FitSide<'_>) -> Option<Finding> {
        let (table, own) = (self.table, self.own);
        let parties = Pair::with(self.role, own, other);
        let (before, after) = (parties.map(|it| it.before.as_ref()), parties.map(|it| &it.version));
        let beside = format!("{} {} in {}", other.title(), other.version, other.place);
        let misfit =
            match table.fit_after(before, after) {
                Fit::Misfit(misfit) => misfit,
                Fit::Beyond if own.changes_series() => {
                    return Some(self.note(format!(
                        "{} was not held against {beside}, since the table ends before them",
                        own.version
                    )));
                }
                Fit::Beyond | Fit::Fits => return None,
            };
        let message = match self.role == table.owners_role() {
            true => format!(
                "{} {}, not {} in {}",
                own.version,
                table.claim(misfit.row, &other.title()),
                other.version,
                other.place
            ),
            false => format!("{} does not fit {beside}, which {}", own.version, table.claim(misfit.row, &own.title())),
        };
        if let Some(reason) = [own, other].iter().find_map(|party| party.pin?.exemption_from(table)) {
            return Some(self.note(format!("{message}, but is exempt: {}", brief(reason))));
        }
        let error = Finding::error(
            Code::VersionMisfit,
            self.pin.written.spot.field.clone(),
            format!("{message}; {}", remedy::of(self, other)),
        )
        .about(table.name_of(self.role.opposite()))
        .with_token(Token::Step { old: own.text_before.to_owned(), new: self.pin.written.text.clone() })
        .depending_on_order();
        let way = table.spec.way.as_ref().map(|way| format!("or {way}"));
        let mut finding = self.titled(by_strength(error, misfit.strength, way.as_deref()));
        if table.is_no_worse(before, misfit) {
            excuse_as_no_worse(&mut finding, misfit.strength);
        }
        finding.doubt(own.doubt.or(other.doubt));
        Some(finding)
    }

    /// Only a bound that would deny is worth a word, and only for a new series.
    pub fn without_host(&self, flag: &str) -> Option<Finding> {
        let is_worth = self.table.spec.strength.denies() && self.own.before.is_some() && self.own.changes_series();
        let has_row = self.role != self.table.owners_role()
            || self.table.spec.rows.iter().any(|row| row.of.admits(&self.own.version));
        let host = self.catalog.get(self.table.name_of(Role::Host)).map_or("Kubernetes", |system| system.title());
        (is_worth && has_row).then(|| {
            self.note(format!(
                "no version of {} was found, so {} was not held against it; pass it with {flag}",
                brief(host),
                self.own.version
            ))
        })
    }

    fn note(&self, message: String) -> Finding {
        self.titled(Finding::not_checked(self.pin.written.spot.field.clone(), message))
    }

    fn titled(&self, finding: Finding) -> Finding {
        Finding { title: Some(brief(self.pin.system.title())), ..finding }
    }
}

/// A pair that was untested before is not worth a warning on each of a bot's patches.
fn excuse_as_no_worse(finding: &mut Finding, strength: Strength) {
    finding.excuse("no worse than before");
    if !strength.denies() {
        (finding.severity, finding.waiver) = (Severity::Note, Some(Waiver::Rule));
    }
}
