//! What a repository runs, and which installation stands on which. Each cluster meets its own, by nearness.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::files::path_of;
use super::survey::Located;
use crate::catalog::{Pair, Role, Table};
use crate::guards::fit::FitSide;
use crate::offline::nearness::{ByPath, shared_place};
use crate::policy::format::fit::KUBERNETES;
use crate::source::Document;
use crate::text::brief;

pub struct Installation<'a> {
    pub located: &'a Located,
    pub party: FitSide<'a>,
    /// What runs on Kubernetes may be held against it.
    pub is_cluster: bool,
}

/// Installations are known by their index.
pub struct Inventory<'a> {
    pub installations: Vec<Installation<'a>>,
    /// By the name of their system. Those of Kubernetes stand under `kubernetes` too.
    by_name: HashMap<&'a str, Vec<usize>>,
    /// By the names of the host and the tenant.
    relations: RefCell<HashMap<(String, String), Rc<Relation>>>,
}

#[derive(Default)]
struct Relation {
    hosts: HashMap<usize, Vec<usize>>,
    tenants: HashMap<usize, Vec<usize>>,
}

impl<'a> Installation<'a> {
    /// `old` is what the pin was before the change, which is itself if there is no change.
    pub fn of(located: &'a Located, old: Option<&'a Located>) -> Option<Self> {
        let party = FitSide::of(&located.pin, old.map(|old| &old.pin), brief(&located.file()))?;
        Some(Self { located, party, is_cluster: located.pin.system.spec.is_kubernetes })
    }

    pub fn system(&self) -> &'a str {
        self.located.pin.system.name()
    }
}

impl<'a> FromIterator<Installation<'a>> for Inventory<'a> {
    fn from_iter<I: IntoIterator<Item = Installation<'a>>>(installations: I) -> Self {
        let (installations, mut by_name) = (Vec::from_iter(installations), HashMap::<_, Vec<_>>::new());
        for (index, installation) in installations.iter().enumerate() {
            let alias = (installation.is_cluster && installation.system() != KUBERNETES).then_some(KUBERNETES);
            alias
                .into_iter()
                .chain([installation.system()])
                .for_each(|name| by_name.entry(name).or_default().push(index));
        }
        Self { installations, by_name, relations: RefCell::default() }
    }
}

impl<'a> Inventory<'a> {
    pub fn named(&self, name: &str) -> impl Iterator<Item = (usize, &Installation<'a>)> {
        self.all_at(self.by_name.get(name).cloned().unwrap_or_default())
    }

    fn all_at(&self, indexes: Vec<usize>) -> impl Iterator<Item = (usize, &Installation<'a>)> {
        indexes.into_iter().filter_map(|index| Some((index, self.installations.get(index)?)))
    }

    /// The other side of a table, for an installation in this role: its nearest hosts, or those that it is nearest to.
    pub fn counterparts(
        &self,
        table: Table<'_>,
        role: Role,
        index: usize,
    ) -> impl Iterator<Item = (usize, &Installation<'a>)> {
        let relation = self.relation(table.name_of(Role::Host), table.name_of(Role::Tenant));
        let of_role = if role == Role::Host { &relation.tenants } else { &relation.hosts };
        self.all_at(of_role.get(&index).cloned().unwrap_or_default())
    }

    /// Whether a tenant may have a host of its own that the files do not show.
    pub fn may_be_apart(&self, Pair { host, tenant }: Pair<usize>) -> bool {
        let Some((own_host, own)) = self.installations.get(host).zip(self.installations.get(tenant)) else {
            return false;
        };
        let nearness = |it: &Installation<'_>| {
            shared_place(&own_host.located.anchor().source, &it.located.anchor().source).iter().count()
        };
        let name = |it: &Installation<'a>| {
            let host = &it.located.host;
            (host.object.identity().filter(|_| host.is_object), (!host.is_object).then(|| host.source.file.name()))
        };
        // The same object once more is that of another environment.
        let has_nearer_twin =
            self.named(own.system()).any(|(_, other)| name(other) == name(own) && nearness(other) > nearness(own));
        let (one, other) = (path_of(own_host.located.anchor()), path_of(own.located.anchor()));
        let shared = shared_place(&own_host.located.anchor().source, &own.located.anchor().source);
        let are_two_clusters =
            shared.ends_with("clusters") && [one, other].iter().all(|path| path.parent() != Some(shared));
        has_nearer_twin || are_two_clusters || self.differ_in_kubernetes([host, tenant])
    }

    /// Whether the versions of Kubernetes that are nearest to each had nothing in common before the change.
    fn differ_in_kubernetes(&self, indexes: [usize; 2]) -> bool {
        let [one, other] = indexes.map(|index| {
            let relation = self.installations.get(index).map(|own| self.relation(KUBERNETES, own.system()));
            let hosts = relation.and_then(|relation| relation.hosts.get(&index).cloned()).unwrap_or_default();
            HashSet::<_>::from_iter(
                self.all_at(hosts).map(|(_, it)| it.party.before.as_ref().unwrap_or(&it.party.version).series),
            )
        });
        !one.is_empty() && one.is_disjoint(&other)
    }

    fn relation(&self, host: &str, tenant: &str) -> Rc<Relation> {
        let key = (host.to_owned(), tenant.to_owned());
        self.relations.borrow_mut().entry(key).or_insert_with(|| Rc::new(self.relate(host, tenant))).clone()
    }

    fn relate(&self, host: &str, tenant: &str) -> Relation {
        let is_all_hearsay = self.named(host).all(|(_, it)| it.located.pin.is_from_comment());
        let hosts = self.named(host).filter(|(_, it)| is_all_hearsay || !it.located.pin.is_from_comment());
        let hosts = ByPath::from_iter(hosts.map(|(index, it)| (&*it.located.anchor().source, (index, it.located))));
        let mut relation = Relation::default();
        for (index, Installation { located, .. }) in self.named(tenant) {
            let nearest = hosts.nearest(&located.anchor().source).1.iter();
            let ranked = Vec::from_iter(nearest.map(|(_, (host, other))| (likeness(located, other), *host)));
            let best = ranked.iter().map(|(likeness, _)| *likeness).max();
            for (_, host) in ranked.into_iter().filter(|(likeness, _)| Some(*likeness) == best) {
                relation.hosts.entry(index).or_default().push(host);
                relation.tenants.entry(host).or_default().push(index);
            }
        }
        relation
    }
}

/// Among those that are deployed from equally near. The names of folders tell `apps/prod` that `talos/prod` is its own.
fn likeness(own: &Located, other: &Located) -> (usize, usize, bool) {
    let folders =
        |it: &'_ Document| HashSet::<_>::from_iter(path_of(it).parent().into_iter().flatten().map(ToOwned::to_owned));
    let shared_names = folders(own.anchor()).intersection(&folders(other.anchor())).count();
    let is_beside = own.host.object.namespace().is_some_and(|name| other.host.object.namespace() == Some(name));
    (shared_names, shared_place(&own.host.source, &other.host.source).iter().count(), is_beside)
}
