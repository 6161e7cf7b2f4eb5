//! Holds a changed pin against the other side of each of its tables: in the files, else as the flags
//! or the cluster give it.

use std::cell::RefCell;
use std::collections::HashSet;

use super::inventory::{Installation, Inventory};
use crate::catalog::{Catalog, Pair, Role, Table};
use crate::facts::Facts;
use crate::finding::{Code, Doubt, Finding};
use crate::guards::fit::{FitSide, Fitting, live};
use crate::offline::Surroundings;
use crate::pins::Pin;

pub struct Fits<'a> {
    catalog: &'a Catalog,
    inventory: &'a Inventory<'a>,
    surroundings: Surroundings<'a>,
    /// A version that is written in three files need not be warned of in each.
    heard: RefCell<HashSet<String>>,
}

impl<'a> Fits<'a> {
    pub fn new(catalog: &'a Catalog, inventory: &'a Inventory<'a>, surroundings: Surroundings<'a>) -> Self {
        Self { catalog, inventory, surroundings, heard: RefCell::default() }
    }

    pub fn judge(&self, index: usize) -> Vec<Finding> {
        let own = self.inventory.installations.get(index).filter(|it| it.party.is_changed());
        let mut findings = own.map(|own| self.judge_as(index, &own.party, &Role::BOTH)).unwrap_or_default();
        findings.retain(|it| {
            it.is_error() || it.code != Code::VersionMisfit || self.heard.borrow_mut().insert(it.message.clone())
        });
        findings
    }

    /// As if the installation were `party`, in the tables where it has one of these roles.
    pub fn judge_as(&self, index: usize, party: &FitSide<'_>, roles: &[Role]) -> Vec<Finding> {
        let Some(own) = self.inventory.installations.get(index) else { return Vec::new() };
        let (pin, mut findings) = (&own.located.pin, Vec::<Finding>::new());
        for (table, role) in self.catalog.tables_of(&pin.system).filter(|(_, role)| roles.contains(role)) {
            let found = self.by_table(&Fitting { catalog: self.catalog, table, role, pin, own: party }, index, own);
            for finding in found {
                if findings.iter().all(|heard| heard.message != finding.message) {
                    findings.push(finding);
                }
            }
        }
        findings
    }

    fn by_table(&self, fitting: &Fitting<'_>, index: usize, own: &Installation<'_>) -> Vec<Finding> {
        let (Fitting { table, role, .. }, Surroundings { api_servers, cluster, .. }) = (*fitting, self.surroundings);
        // Doubts take some searching, and matter only where there is something to deny.
        let mut others =
            Vec::from_iter(self.inventory.counterparts(table, role, index).map(|(other, installation)| {
                let is_denied = fitting.against(&installation.party).is_some_and(|it| it.is_error());
                installation
                    .party
                    .doubted(is_denied.then(|| self.doubt(table, Pair::with(role, index, other))).flatten())
            }));
        let is_kubernetes = self.catalog.get(table.name_of(role.opposite())).is_none_or(|it| it.spec.is_kubernetes);
        let is_unsettled = others.is_empty() || (role == Role::Tenant && differ(&others));
        if is_kubernetes && is_unsettled && !api_servers.is_empty() {
            others = api_servers.iter().map(|version| FitSide::of_api_server(version.clone(), "the cluster")).collect();
        }
        match (role, cluster) {
            (_, Some(cluster)) if others.is_empty() => Facts::gather(
                |facts| live::judge(fitting, &own.located.host.object, facts),
                |query| cluster.answer(query, ""),
            ),
            (Role::Host, _) => others.iter().filter_map(|tenant| fitting.against(tenant)).collect(),
            (Role::Tenant, _) if others.is_empty() => {
                let flag = if is_kubernetes { "--control-plane" } else { "--context" };
                Vec::from_iter(fitting.without_host(flag))
            }
            (Role::Tenant, _) => Vec::from_iter(fitting.on_one_of(&Vec::from_iter(&others))),
        }
    }

    fn doubt(&self, table: Table<'_>, Pair { host, tenant }: Pair<usize>) -> Option<Doubt> {
        let hosts =
            Vec::from_iter(self.inventory.counterparts(table, Role::Tenant, tenant).map(|(_, it)| it.party.clone()));
        let is_changed = self.inventory.installations.get(host).is_some_and(|it| it.party.is_changed());
        match self.inventory.may_be_apart(Pair { host, tenant }) {
            true => Some(Doubt::OtherCluster),
            false => (is_changed && differ(&hosts)).then_some(Doubt::OtherInstallation),
        }
    }

    /// What its hosts, as they are in the base, would say of an earlier change of an installation.
    pub fn judge_earlier(&self, index: usize, old: &Pin, pin: &Pin) -> Vec<Finding> {
        let Some(own) = FitSide::of(pin, Some(old), String::new()) else { return Vec::new() };
        let tables = self
            .catalog
            .tables_of(&pin.system)
            .filter(|(table, role)| *role == Role::Tenant && table.spec.strength.denies());
        let by_table = |(table, role)| {
            let hosts = self.inventory.counterparts(table, role, index).map(|(_, host)| &host.party);
            let hosts = Vec::from_iter(
                hosts.filter_map(|host| Some(FitSide { version: host.before.clone()?, ..host.clone() })),
            );
            Fitting { catalog: self.catalog, table, role, pin, own: &own }.on_one_of(&Vec::from_iter(&hosts))
        };
        tables.filter_map(by_table).collect()
    }
}

fn differ(parties: &[FitSide<'_>]) -> bool {
    parties.windows(2).any(|two| matches!(two, [a, b] if a.version.series != b.version.series))
}
