//! For each version that is written: its next legal step, and what holds that back.

use std::collections::HashSet;

use super::Stock;
use crate::catalog::{Catalog, Role, System};
use crate::finding::{Finding, Severity};
use crate::guards::fit::FitSide;
use crate::judge::Engine;
use crate::object::{Change, Origin};
use crate::offline::Surroundings;
use crate::offline::pins::PlacedFinding;
use crate::offline::pins::case::Case;
use crate::offline::pins::fits::Fits;
use crate::offline::pins::survey::Located;
use crate::policy::format::fit::KUBERNETES;
use crate::rules::version::Version;
use crate::source::{Document, Locator, Place};
use crate::text::brief;

pub struct UpgradeStatus {
    pub system: String,
    /// As it is written.
    pub version: String,
    /// The document in which it is written, and the place there if that is a file.
    pub manifest: Document,
    pub place: Option<Place>,
    /// By the system's own rule. `None` if no later release is known, or none can be reached.
    pub next: Option<String>,
    pub holds: Vec<Hold>,
}

pub struct Hold {
    /// The name of a system, which may be its own.
    pub by: String,
    /// Else the step would pass with a warning.
    pub denies: bool,
    pub message: String,
}

/// Also gives the misfits that stand.
pub fn of(engine: &Engine, stock: &Stock) -> (Vec<UpgradeStatus>, Vec<PlacedFinding>) {
    let (catalog, inventory) = (engine.catalog(), stock.inventory());
    let fits =
        Fits::new(catalog, &inventory, Surroundings { api_servers: &stock.api_servers, ..Surroundings::default() });
    let (mut outlooks, mut findings) = (Vec::new(), Vec::new());
    let (mut locator, mut seen) = (Locator::default(), HashSet::new());
    let mut installations = inventory.installations.iter().enumerate().peekable();
    for located in &stock.pins {
        let installed = installations.next_if(|(_, it)| std::ptr::eq(it.located, located));
        let Located { pin, host, .. } = located;
        let (system, manifest) = (pin.system.name(), located.manifest());
        let settings = engine.settings_for(system, &Change::baseline(&host.object, Origin::File));
        let spot = (system, manifest.position(), &pin.written.spot.field, &pin.written.text);
        let is_bystander = installed.is_none() && pin.version().is_some();
        if (settings.is_none() && system != KUBERNETES)
            || is_bystander
            || !pin.written.is_version()
            || !seen.insert(spot)
        {
            continue;
        }
        let place = located.place(&mut locator);
        let (version, manifest) =
            (pin.version().map_or(pin.written.text.clone(), |it| it.to_string()), manifest.clone());
        let mut outlook =
            UpgradeStatus { system: system.into(), version, manifest, place, next: None, holds: Vec::new() };
        let Some((index, installation)) = installed else {
            outlook.holds.push(Hold::own(&pin.system, false, "its release cannot be told from what is written".into()));
            outlooks.push(outlook);
            continue;
        };
        let (party, misfits) = (&installation.party, |party: &FitSide<'_>, roles: &[Role]| {
            let found = fits.judge_as(index, party, roles).into_iter();
            Vec::from_iter(found.filter(|it| it.severity != Severity::Note))
        });
        if let Some(settings) = &settings {
            let case = Case { engine, settings, new: located, old: None };
            let standing =
                case.settle(misfits(&FitSide { before: None, ..party.clone() }, &[Role::Tenant]), &mut locator);
            let placed =
                |finding| PlacedFinding { finding, manifest: outlook.manifest.clone(), place: outlook.place.clone() };
            findings.extend(standing.into_iter().map(placed));
        }
        let held = |to: &Version| {
            Vec::from_iter(misfits(&FitSide { version: to.clone(), ..party.clone() }, &Role::BOTH).iter().map(Hold::of))
        };
        outlook.look_ahead(catalog, located, &party.version, &held);
        outlooks.push(outlook);
    }
    outlooks.sort_by(|a, b| a.system.cmp(&b.system));
    (outlooks, findings)
}

impl UpgradeStatus {
    /// Takes the furthest step that nothing speaks against, or else the nearest that is legal.
    fn look_ahead(
        &mut self,
        catalog: &Catalog,
        located: &Located,
        written: &Version,
        held: &dyn Fn(&Version) -> Vec<Hold>,
    ) {
        let (system, runs) =
            (&*located.pin.system, located.pin.status.running.as_ref().filter(|it| it.series != written.series));
        if let Some(runs) = runs {
            return self.holds.push(Hold::own(
                system,
                true,
                format!("{runs} still runs, so the last change has not rolled out"),
            ));
        }
        let mut later = catalog.known_versions(system);
        let counted = system.ladder().furthest(written.series);
        let counted = counted.filter(|next| system.clauses.newest.is_none_or(|newest| *next <= newest));
        later.extend(counted.filter(|next| later.iter().all(|it| it.series != *next)).map(Version::latest_of));
        later.retain(|version| version.series > written.series);
        later.sort_by_key(Version::numbers);
        let is_plain = |to: &&Version| system.objection(written, to).is_none();
        if let Some(next) = later.iter().rev().filter(is_plain).find(|to| held(to).is_empty()) {
            return self.next = Some(next.to_string());
        }
        let is_legal = |to: &&Version| system.objection(written, to).is_none_or(|strength| !strength.denies());
        let nearest = later.iter().find(is_legal);
        let in_series = later.iter().rfind(|to| is_legal(to) && nearest.is_some_and(|it| it.series == to.series));
        self.next = in_series.map(Version::to_string);
        self.holds = in_series.map(held).unwrap_or_default();
        if let Some((to, breach)) =
            in_series.or(later.first()).and_then(|to| Some((to, system.clauses.breach(written, to)?)))
        {
            let way = breach.clause.way.as_deref().map_or("`skewgate path` gives the way".to_owned(), brief);
            self.holds.push(Hold::own(system, breach.strength().denies(), format!("{to} is no plain upgrade; {way}")));
        }
    }
}

impl Hold {
    fn own(system: &System, denies: bool, message: String) -> Self {
        Self { by: system.name().into(), denies, message: format!("{}: {message}", brief(system.title())) }
    }

    fn of(finding: &Finding) -> Self {
        Self { by: finding.subject.clone(), denies: finding.is_error(), message: finding.text() }
    }
}
