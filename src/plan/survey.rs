//! Finds a route's system among the versions of a context: which environment is meant, and what it starts from.

use anyhow::{Context, bail};
use itertools::Itertools;

use super::guarded::Finder;
use crate::build::FoundBy;
use crate::catalog::System;
use crate::guards::Guard;
use crate::judge::{Installation, Judge, Past, Tracked};
use crate::object::NODE;
use crate::pins::Pin;
use crate::policy::format::KUBERNETES;
use crate::rules::{Skew, Version};
use crate::text::{brief, some_of};

pub struct Survey<'a> {
    pub judge: &'a Judge<'a>,
    /// `None` for a built-in guard.
    system: Option<&'a System>,
    /// Its guard upgrades control planes, so any distribution of Kubernetes may be meant.
    is_of_kubernetes: bool,
    pub installations: Vec<Installation>,
    pub pools: Vec<Tracked>,
    /// The versions that the built-in guard upgrades.
    pub fields: Vec<Tracked>,
}

pub(super) fn name_of(system: Option<&System>) -> &str {
    system.filter(|system| !system.spec.is_kubernetes).map_or(KUBERNETES, System::name)
}

pub(super) fn pin_of(installation: &Installation) -> Option<&Pin> {
    installation.tracked.as_pin()
}

pub(super) fn places_of(installations: &[&Installation]) -> String {
    some_of(installations.iter().map(|it| format!("{} in {}", it.side.version, it.side.place)), ", ")
}

impl<'a> Survey<'a> {
    /// `name` is that of the system, or of a built-in guard.
    pub fn new(judge: &'a Judge<'a>, system: Option<&'a System>, name: &str) -> Self {
        let (engine, servers) = (judge.side.engine, super::api_servers(judge));
        let instances = judge.comparison.pairs.iter().chain(&servers).map(|pair| &pair.new);
        let all =
            instances.clone().flat_map(Tracked::pins).filter_map(|it| Installation::of(it.clone(), &Past::Was(it)));
        let (pools, installations): (Vec<_>, _) = all.partition(|it| pin_of(it).is_some_and(|pin| pin.is_pool));
        let mut pools = pools.into_iter().map(|it| it.tracked).collect_vec();

        let skew_of = |guard: &dyn Guard| guard.upgrades()?.skew;
        // Cluster API upgrades Kubernetes by Kubernetes' own rules.
        let is_meant = |guard: &&dyn Guard| {
            guard.name() == name || (name == KUBERNETES && skew_of(*guard) == Some(Skew::Kubernetes))
        };
        let guards = engine.guards().filter(is_meant).filter(|_| system.is_none()).collect_vec();
        let (finder, mut fields) = (Finder::new(judge), Vec::new());
        for instance in instances.filter(|it| !it.object().is_a(&NODE.kind) && !it.document.is_partial()) {
            let own = engine
                .bindings_for(instance.object())
                .map(|it| &*it.guard)
                .find(|own| guards.iter().any(|it| it.name() == own.name()));
            if let Some(guarded) = own.and_then(|guard| finder.find(instance, guard)) {
                fields.extend(guarded.field);
                pools.extend(guarded.workers);
            }
        }
        let is_of_kubernetes = guards.iter().any(|guard| skew_of(*guard).is_some());
        Self { judge, system, is_of_kubernetes, installations, pools, fields }
    }

    /// Another distribution's Kubernetes is not the one that is meant.
    pub(super) fn is_about(&self, installation: &Installation) -> bool {
        pin_of(installation).is_some_and(|pin| match self.system {
            Some(system) if pin.system.name() != KUBERNETES => pin.system.name() == system.name(),
            None if !self.is_of_kubernetes => false,
            _ => name_of(Some(&pin.system)) == name_of(self.system),
        })
    }

    /// Each with its environment. An API server's counts only if no file gives one.
    fn versions(&self) -> Vec<(usize, Version)> {
        let own = self.installations.iter().filter(|it| self.is_about(it)).map(|it| &it.tracked).chain(&self.fields);
        let written = own.max_set_by_key(|it| it.as_pin().is_none() || it.system() != KUBERNETES);
        written.into_iter().filter_map(|it| Some((it.instance.position.0, it.version()?))).collect()
    }

    /// The oldest version in these environments, or if there is one in the series of `hint`, that one.
    pub fn start(&self, environments: &[usize], hint: Option<&Version>) -> anyhow::Result<Version> {
        let own = self.versions().into_iter().filter(|(at, _)| environments.contains(at)).map(|(_, version)| version);
        let start = own.min_by_key(|it| (hint.is_none_or(|hint| hint.series != it.series), it.numbers()));
        start.context("the context has no version of that system that can be read; `skewgate audit` shows what it has")
    }

    /// The one that was asked for, or in which the system is at `from`, and the files that may belong to any.
    pub fn environments(&self, asked: Option<usize>, from: Option<&Version>) -> anyhow::Result<Vec<usize>> {
        let (build, known) = (self.judge.side.build, &self.judge.side.build.environments);
        let loose =
            known.iter().positions(|it| matches!(it.found_by, FoundBy::Nothing | FoundBy::Files) && !it.is_distinct);
        let loose = loose.collect_vec();
        let own = Vec::from_iter(
            self.installations.iter().filter(|it| self.is_about(it) && it.tracked.system() != KUBERNETES),
        );
        let written = own.iter().map(|it| &it.tracked).chain(&self.fields);
        let homes =
            written.max_set_by_key(|it| from.zip(it.version()).is_some_and(|(from, own)| from.series == own.series));
        let candidates = match asked {
            Some(asked) => vec![asked],
            None if homes.is_empty() => known.iter().positions(|it| it.is_distinct).collect(),
            None => homes.iter().map(|it| it.instance.position.0).filter(|it| !loose.contains(it)).unique().collect(),
        };
        if candidates.len() > 1 {
            let name = |index: &usize| known.get(*index).map(|it| brief(&it.name)).unwrap_or_default();
            let names = some_of(candidates.iter().map(name), ", ");
            let found = if own.is_empty() { String::new() } else { format!(" ({})", places_of(&own)) };
            let advice = "pick one with --env, or narrow --context";
            bail!("a route is for one environment, and this could be any of {names}{found}; {advice}");
        }
        let is_member = |index: &usize| match candidates.first() {
            Some(own) => index == own || (loose.contains(index) && build.may_be_one(*own, *index)),
            None => known.get(*index).is_some_and(|it| !it.is_distinct),
        };
        Ok((0..known.len()).filter(is_member).collect())
    }
}
