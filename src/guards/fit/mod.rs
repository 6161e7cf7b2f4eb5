//! Do the versions that result from a change go together?

pub mod live;
mod pools;
mod remedy;
mod side;

use itertools::Itertools;

pub use self::side::FitSide;
use super::version_change::by_strength;
use crate::catalog::{Catalog, Fit, Pair, Role, System, Table};
use crate::facts::{Attempt, Facts};
use crate::finding::{Code, Finding, Severity, Token, Waiver};
use crate::pins::Pin;
use crate::text::{brief, some_of};

/// A pin that changes, and a table in which it has a side.
#[derive(Clone, Copy)]
pub struct Fitting<'a> {
    pub catalog: &'a Catalog,
    pub table: Table<'a>,
    pub role: Role,
    pub pin: &'a Pin,
    pub own: &'a FitSide,
}

/// Where the other side of a table is found: in a cluster, or in an environment.
pub trait Counterparts {
    fn misfits(&self, fitting: &Fitting<'_>, facts: &Facts) -> Attempt<Vec<Finding>>;

    /// For a control plane its pools, and for a pool its control plane.
    fn skewing_with(&self, _pin: &Pin) -> Vec<FitSide> {
        Vec::new()
    }
}

/// What the tables in which a pin has one of these roles say of it, if it were as `own` describes it.
pub fn judge(
    catalog: &Catalog,
    own: &FitSide,
    roles: &[Role],
    others: &dyn Counterparts,
    facts: &Facts,
) -> Attempt<Vec<Finding>> {
    let Some(pin) = &own.pin else { return Ok(Vec::new()) };
    let tables = catalog.tables_of(&pin.system).filter(|(_, role)| roles.contains(role) && !pin.is_pool);
    let mut findings = Vec::new();
    if pin.system.spec.is_kubernetes && (pin.is_pool || roles.contains(&Role::Host)) {
        findings.extend(others.skewing_with(pin).iter().filter_map(|other| pools::judge(own, other)));
    }
    // Those that deny come first, in case the time runs out.
    for (table, role) in tables.sorted_by_key(|(table, _)| !table.spec.strength.denies()) {
        findings.extend(others.misfits(&Fitting { catalog, table, role, pin, own }, facts)?);
    }
    // One lookup that fails is met by every table that needs it.
    Ok(findings.into_iter().unique_by(Finding::text).collect())
}

impl Fitting<'_> {
    /// As a tenant, against the hosts that it may run on.
    pub fn on_one_of(&self, hosts: &[FitSide]) -> Option<Finding> {
        let findings = Vec::from_iter(hosts.iter().filter_map(|host| self.against(host)));
        let worst = findings.iter().max_by_key(|it| it.severity)?;
        let is_unanimous = findings.len() == hosts.len() && findings.iter().all(|it| it.severity == worst.severity);
        if worst.severity == Severity::Note || is_unanimous {
            return findings.into_iter().next();
        }
        let places = some_of(hosts.iter().map(|host| format!("{} in {}", host.version, host.place)), " or ");
        let asides = vec![format!("it may run on {places}; say which with spec.environments in a policy")];
        Some(Finding { severity: Severity::Warning, asides, waiver: None, ..worst.clone() })
    }

    pub fn against(&self, other: &FitSide) -> Option<Finding> {
        let (table, own) = (self.table, self.own);
        let sides = Pair::with(self.role, own, other);
        let (before, after) = (sides.map(|it| it.before.as_ref()), sides.map(|it| &it.version));
        let beside = format!("{} {} in {}", other.title(), other.version, other.place);
        let version = &own.version;
        let misfit = match table.fit_after(before, after) {
            Fit::Misfit(misfit) => misfit,
            Fit::Beyond if own.changes_series() => {
                let message = format!("{version} was not held against {beside}, since the table ends before them");
                return Some(self.note(message));
            }
            Fit::Beyond | Fit::Fits => return None,
        };
        let message = if self.role == table.owners_role() {
            format!("{version} {}, not {} in {}", table.claim(misfit.row, &other.title()), other.version, other.place)
        } else {
            format!("{version} does not fit {beside}, which {}", table.claim(misfit.row, &own.title()))
        };
        if let Some(reason) = [own, other].iter().find_map(|side| side.pin.as_ref()?.exemption_from(table)) {
            return Some(self.note(format!("{message}, but is exempt: {}", brief(reason))));
        }
        let message = format!("{message}; {}", remedy::of(self, other));
        let error = Finding::error(Code::VersionMisfit, self.pin.written.at.field.clone(), message)
            .about(table.name_of(self.role.opposite()))
            .with_token(Token::Step { old: own.text_before.clone(), new: self.pin.written.text.clone() })
            .depending_on_order();
        let way = table.spec.way.as_ref().map(|way| format!("or {way}"));
        let mut finding = self.titled(by_strength(error, misfit.strength, way.as_deref()));
        if table.is_no_worse(before, misfit) {
            finding.excuse("no worse than before");
            // A pair that was untested before is not worth a warning on each of a bot's patches.
            if !misfit.strength.denies() {
                (finding.severity, finding.waiver) = (Severity::Note, Some(Waiver::Rule));
            }
        }
        finding.doubt(own.doubt.or(other.doubt));
        Some(finding)
    }

    /// Only a bound that would deny is worth a word, and only for a new series.
    pub fn without_host(&self, flag: &str) -> Option<Finding> {
        let Self { catalog, table, role, own, .. } = *self;
        let is_worth = table.spec.strength.denies() && own.before.is_some() && own.changes_series();
        let has_row = role != table.owners_role() || table.spec.rows.iter().any(|row| row.of.admits(&own.version));
        let host = brief(catalog.get(table.name_of(Role::Host)).map_or("Kubernetes", System::title));
        let message = format!("no version of {host} was found, so {} was not held against it", own.version);
        (is_worth && has_row).then(|| self.note(format!("{message}; pass it with {flag}")))
    }

    fn note(&self, message: String) -> Finding {
        self.titled(Finding::not_checked(self.pin.written.at.field.clone(), message))
    }

    fn titled(&self, finding: Finding) -> Finding {
        Finding { title: Some(brief(self.pin.system.title())), ..finding }
    }
}
