//! What each environment runs, and which installation stands on which.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use itertools::Itertools;

use super::{Comparison, Instance, Past, Side, Surroundings, Tracked};
use crate::build::{FoundBy, UNKNOWN};
use crate::catalog::{Role, System};
use crate::facts::{Answer, Attempt, Facts, Query};
use crate::finding::{Doubt, Finding};
use crate::guards::fit::live::Live;
use crate::guards::fit::{Counterparts, FitSide, Fitting};
use crate::pins::Pin;
use crate::policy::format::KUBERNETES;
use crate::text::brief;

#[derive(Clone)]
pub struct Installation {
    pub tracked: Tracked,
    pub side: FitSide,
}

type Installations = Rc<[Installation]>;

pub struct Inventory<'a> {
    pub side: &'a Side<'a>,
    comparison: &'a Comparison,
    surroundings: Surroundings<'a>,
    /// By environment, the name of a system, and whether they are its pools of nodes. Every distribution of Kubernetes
    /// stands under `kubernetes` too.
    known: RefCell<HashMap<(usize, String, bool), Installations>>,
    context: Option<Box<Self>>,
}

/// The inventory as one resource sees it.
#[derive(Clone, Copy)]
pub struct Around<'a> {
    inventory: &'a Inventory<'a>,
    own: &'a Instance,
    /// The others are wanted as they were before the change.
    pub is_earlier: bool,
}

impl Installation {
    /// `None` for a pin that stands for no installation, or names no version.
    pub fn of(tracked: Tracked, past: &Past<Tracked>) -> Option<Self> {
        let source = tracked.location().map_or_else(|| tracked.instance.document.source.clone(), |it| it.place.source);
        let side =
            FitSide::of(tracked.as_pin()?, past.known().and_then(Tracked::as_pin), brief(&source.file.bare_shown()))?;
        let doubt =
            matches!(past, Past::Ambiguous(_)).then_some(Doubt::OldUnknown).or(tracked.instance.resource.route.doubt);
        Some(Self { side: side.doubted(doubt), tracked })
    }
}

impl<'a> Inventory<'a> {
    pub fn new(side: &'a Side<'a>, comparison: &'a Comparison, surroundings: Surroundings<'a>) -> Self {
        let unchanged = const { &Comparison { pairs: Vec::new(), is_audit: false } };
        let context = surroundings.context.map(|side| Self::new(side, unchanged, Surroundings::default()).into());
        Self { side, comparison, surroundings, known: RefCell::default(), context }
    }

    pub fn around<'i>(&'i self, own: &'i Instance) -> Around<'i> {
        Around { inventory: self, own, is_earlier: false }
    }

    /// Only a cluster knows what runs.
    pub fn answer(&self, query: &Query) -> Answer {
        self.surroundings.cluster.map_or(Answer::Found(Vec::new()), |cluster| cluster.answer(query, ""))
    }

    fn named(&self, environment: usize, name: &str) -> Installations {
        self.listed(environment, name, false)
    }

    fn listed(&self, environment: usize, name: &str, are_pools: bool) -> Installations {
        let is_it = |system: &System| system.name() == name || (name == KUBERNETES && system.spec.is_kubernetes);
        let find = || {
            let mut found = Vec::new();
            for (position, resource) in self.side.resources_of(environment) {
                let pair = self.comparison.at(position);
                if pair.is_none() && !self.side.summary(position, resource).systems.iter().any(|it| is_it(it)) {
                    continue;
                }
                let instance =
                    pair.map_or_else(|| self.side.instance(position, resource).into(), |pair| pair.new.clone());
                for (index, own) in Tracked::pins(&instance)
                    .enumerate()
                    .filter(|(_, it)| it.as_pin().is_some_and(|pin| is_it(&pin.system) && pin.is_pool == are_pools))
                {
                    let past = pair.and_then(|pair| pair.pins.get(index));
                    found.extend(Installation::of(own.clone(), past.unwrap_or(&Past::Was(own))));
                }
            }
            found.into()
        };
        self.known.borrow_mut().entry((environment, name.to_owned(), are_pools)).or_insert_with(find).clone()
    }
}

impl Around<'_> {
    /// In its own environment, in those that `is_near` picks of the ones that may be the same cluster, or else in the context.
    fn installations(&self, name: &str, is_near: impl Fn(usize) -> bool) -> Vec<Installation> {
        let (Inventory { side, context, .. }, environment) = (self.inventory, self.own.position.0);
        let mut found = self.inventory.named(environment, name).to_vec();
        for other in side.build.others_that_may_be(environment).filter(|other| is_near(*other)) {
            for it in self.inventory.named(other, name).iter() {
                found.push(Installation { side: it.side.doubted(Some(Doubt::OtherCluster)), ..it.clone() });
            }
        }
        if let Some(context) = context.as_ref().filter(|_| found.is_empty()) {
            let near = context.side.environments_near(self.own.root());
            found.extend(near.into_iter().flat_map(|it| context.named(it, name).to_vec()));
        }
        found
    }

    fn hosts(&self, name: &str) -> Vec<FitSide> {
        let has_own = !self.inventory.named(self.own.position.0, name).is_empty();
        let hosts = self.installations(name, |_| !has_own);
        let sides = likeliest(&hosts, self.own).into_iter().map(|it| it.side.clone());
        let as_it_was = |side: FitSide| Some(FitSide { version: side.before.clone()?, ..side });
        if self.is_earlier { sides.filter_map(as_it_was).collect() } else { sides.collect() }
    }

    /// Those for which its own resource is among the likeliest hosts.
    fn tenants(&self, fitting: &Fitting<'_>) -> Vec<FitSide> {
        let (inventory, host) = (self.inventory, fitting.table.name_of(Role::Host));
        let hosts = inventory.named(self.own.position.0, host);
        let tenants =
            self.installations(fitting.table.name_of(Role::Tenant), |other| inventory.named(other, host).is_empty());
        let standing_on_it = |tenant: &Installation| {
            let likeliest = likeliest(&hosts, &tenant.tracked.instance);
            let is_api_server = fitting.pin.system.name() == KUBERNETES;
            let sides = Vec::from_iter(likeliest.iter().map(|it| it.side.clone()).filter(|_| !is_api_server));
            (is_api_server || likeliest.iter().any(|it| it.tracked.instance.position == self.own.position))
                .then(|| tenant.side.doubted(differ(&sides).then_some(Doubt::OtherInstallation)))
        };
        tenants.iter().filter_map(standing_on_it).collect()
    }
}

impl Counterparts for Around<'_> {
    fn skewing_with(&self, pin: &Pin) -> Vec<FitSide> {
        let (inventory, environment, name) = (self.inventory, self.own.position.0, pin.system.name());
        let has_one_cluster = inventory.named(environment, name).len() == 1;
        let is_related = |other: &Installation| {
            let Some(other_pin) = other.tracked.as_pin() else { return false };
            let (pool, plane) = if pin.is_pool { (pin, other_pin) } else { (other_pin, pin) };
            let [called, names] = [pool, plane].map(|it| it.provided().map_or(&[][..], |it| &it.cluster_names));
            let is_near = other.tracked.instance.position.0 == environment;
            match called.first() {
                None => other.tracked.instance.position == self.own.position,
                Some(called) if called.contains(UNKNOWN) => is_near && (has_one_cluster || names.contains(called)),
                Some(called) => names.contains(called),
            }
        };
        let in_environment = |index| {
            inventory
                .listed(index, name, !pin.is_pool)
                .iter()
                .filter(|it| is_related(it))
                .map(|it| it.side.clone())
                .collect_vec()
        };
        let own = in_environment(environment);
        if !own.is_empty() {
            return own;
        }
        let others = inventory.side.build.others_that_may_be(environment).flat_map(in_environment);
        others.map(|side| side.doubted(Some(Doubt::OtherCluster))).collect()
    }

    fn misfits(&self, fitting: &Fitting<'_>, facts: &Facts) -> Attempt<Vec<Finding>> {
        let Fitting { catalog, table, role, .. } = *fitting;
        let Inventory { side, comparison, surroundings, .. } = self.inventory;
        let (name, environment) = (table.name_of(role.opposite()), side.environment(self.own.position.0));
        // In an audit, what the API server says replaces what the files say.
        let is_replaced =
            comparison.is_audit && table.name_of(Role::Host) == KUBERNETES && !surroundings.api_servers.is_empty();
        let mut others = match role {
            Role::Host if is_replaced && fitting.pin.system.name() != KUBERNETES => return Ok(Vec::new()),
            Role::Host => self.tenants(fitting),
            Role::Tenant => self.hosts(name),
        };
        let is_kubernetes = catalog.get(name).is_none_or(|it| it.spec.is_kubernetes);
        let is_elsewhere = environment.is_some_and(|it| it.found_by == FoundBy::Destination);
        let is_unsettled = others.is_empty()
            || (role == Role::Tenant
                && (differ(&others) || others.iter().all(|it| it.doubt == Some(Doubt::OtherCluster))));
        let servers = surroundings.api_servers_of(environment);
        if is_kubernetes && !is_elsewhere && (is_unsettled || is_replaced) && !servers.is_empty() {
            let origin = if surroundings.api_servers.is_empty() { "the policy" } else { "the cluster" };
            others = servers.iter().map(|version| FitSide::of_api_server(version.clone(), origin)).collect();
        }
        Ok(match role {
            _ if others.is_empty() && surroundings.cluster.is_some() && !comparison.is_audit => {
                return Live(self.own.object()).misfits(fitting, facts);
            }
            Role::Host => others.iter().filter_map(|tenant| fitting.against(tenant)).collect(),
            Role::Tenant if others.is_empty() => {
                let way = match (is_kubernetes, is_elsewhere) {
                    (true, true) => "spec.environments in a policy",
                    (true, false) => "--control-plane",
                    (false, _) => "--context",
                };
                Vec::from_iter(fitting.without_host(way))
            }
            Role::Tenant => Vec::from_iter(fitting.on_one_of(&others)),
        })
    }
}

/// Of some hosts: those that more than a comment speaks for, then the tenant's own document, then its namespace.
fn likeliest<'h>(hosts: &'h [Installation], tenant: &Instance) -> Vec<&'h Installation> {
    hosts.iter().max_set_by_key(|Installation { tracked, .. }| {
        let (host, namespace) = (&tracked.instance.document, tenant.object().namespace());
        let is_beside = namespace.is_some() && host.object.namespace() == namespace;
        let is_in_file = host.file().key == tenant.document.file().key;
        (!tracked.as_pin().is_some_and(|pin| pin.is_from_comment()), is_in_file, is_beside)
    })
}

fn differ(sides: &[FitSide]) -> bool {
    !sides.iter().map(|side| side.version.series).all_equal()
}
