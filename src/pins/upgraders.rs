//! The containers around a server that upgrade its data, and the series that each leads to.

use std::cell::Cell;

use itertools::Itertools;

use super::{command, shell, storage};
use crate::carriers::{Hint, Setting, Sighting, Subject, View};
use crate::catalog::System;
use crate::finding::Doubt;
use crate::object::{Node, Segment};
use crate::policy::format::Upgraders;
use crate::rules::{Image, Series};

/// With these, an upgrader changes nothing.
const DRY_RUN_FLAGS: [&str; 2] = ["--check", "--dry-run"];
/// In one document. Each is a pass over all of the values.
const MAX_SEARCHES: usize = 20;

#[derive(Clone)]
pub struct Upgrader {
    /// `None` if it may lead to any.
    pub target: Option<Series>,
    /// Why it may leave the data as it is.
    pub doubt: Option<Doubt>,
}

pub struct Search<'a> {
    pub system: &'a System,
    pub spec: &'a Upgraders,
    pub searches: &'a Cell<usize>,
}

impl Search<'_> {
    pub fn around(&self, server: &Sighting<'_>) -> Vec<Upgrader> {
        match server.setting {
            Setting::Container { container, pod } => self.in_pod(container, pod),
            Setting::Values(view) => self.in_values(view),
            Setting::Bare => Vec::from_iter(self.of_sighting(server)),
        }
    }

    fn in_pod(&self, server: Node<'_>, pod: Node<'_>) -> Vec<Upgrader> {
        let volumes =
            |it: Node<'_>| it.get("volumeMounts").items().filter_map(|it| it.get("name").read()).collect_vec();
        let of_server: Vec<String> = volumes(server);
        let upgrader = |container: Node<'_>| {
            let reference = container.get("image").str()?;
            let upgrader = self.of(Image::split(reference.trim()), Setting::Container { container, pod })?;
            match volumes(container) {
                own if own.is_empty() => Some(Upgrader { doubt: Some(Doubt::UpgraderWithoutVolume), ..upgrader }),
                own => own.iter().any(|name| of_server.contains(name)).then_some(upgrader),
            }
        };
        pod.get("initContainers").items().chain([server]).filter_map(upgrader).collect()
    }

    fn in_values(&self, server: &View<'_>) -> Vec<Upgrader> {
        let mut found = Vec::new();
        if !self.words().any(|word| server.is_among(word)) {
            return found;
        }
        if self.searches.replace(self.searches.get() + 1) >= MAX_SEARCHES {
            return vec![Upgrader { target: None, doubt: Some(Doubt::UpgraderAmongMany) }];
        }
        // In a chart that describes whole pods, another controller has other data.
        let depth = storage::release_depth(server) + if storage::is_in_controller(server) { 2 } else { 0 };
        let own_part = server.path.get(..depth).unwrap_or_default();
        server.ancestor(0).read_images("", &mut |sighting| {
            let Some(upgrader) = self.of_sighting(&sighting) else { return };
            let Setting::Values(view) = sighting.setting else { return found.push(upgrader) };
            let is_init = view.path.iter().filter_map(Segment::as_key).any(|key| key.ends_with("nitContainers"));
            if view.path.starts_with(own_part) {
                found.push(upgrader);
            } else if !is_init && (sighting.hint != Hint::Server || !self.is_server(&sighting)) {
                found.push(Upgrader { doubt: Some(Doubt::UpgraderElsewhere), ..upgrader });
            }
        });
        found
    }

    /// An upgrader's image may be another server, with data of its own.
    fn is_server(&self, sighting: &Sighting<'_>) -> bool {
        let (data, mounts) = (self.system.spec.data.as_ref(), storage::mounts(sighting.setting));
        let storage = data.map(|data| storage::of(data, sighting.setting, mounts.as_deref(), false));
        matches!(storage, Some(storage::Storage::Volume { evidence: storage::Evidence::Own, .. }))
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        let images = self.spec.images.iter().flat_map(|image| &image.repositories).map(|it| it.word());
        images.chain(self.spec.commands.iter().map(String::as_str))
    }

    fn of_sighting(&self, sighting: &Sighting<'_>) -> Option<Upgrader> {
        match sighting.subject {
            Subject::Image(repository) | Subject::Dependency(repository) => {
                self.of(Image { repository, tag: Some(&sighting.written.text), digest: None }, sighting.setting)
            }
            Subject::Unread(text) if self.words().any(|word| text.contains(word)) => {
                Some(Upgrader { target: None, doubt: Some(Doubt::UpgraderInTemplate) })
            }
            _ => None,
        }
    }

    fn of(&self, image: Image<'_>, setting: Setting<'_>) -> Option<Upgrader> {
        let calls = shell::calls(&command::words(setting));
        let is_named = |call: &&shell::Call| self.spec.commands.iter().any(|name| call.program().contains(name));
        let is_dry_run = |call: &&shell::Call| call.arguments.iter().any(|it| DRY_RUN_FLAGS.contains(&it.as_str()));
        let call = calls.iter().filter(is_named).find(|call| !is_dry_run(call));
        if self.spec.images.iter().any(|spec| spec.lists(image.repository)) {
            let target = self.system.read_image(&self.spec.images, image).map(|version| version.series);
            let is_replaced = command::has_own(setting) && call.is_none() && !calls.iter().any(|it| it.is_entrypoint());
            let doubts = [(target.is_none(), Doubt::UpgraderTag), (is_replaced, Doubt::UpgraderInScript)];
            return Some(Upgrader { target, doubt: Doubt::first_of(doubts) });
        }
        let call = call?;
        // Debian installs each series in a folder of its number.
        let in_path = call.path.split('/').find_map(|folder| self.system.read_any(folder));
        let target =
            in_path.or_else(|| self.system.read_image(&self.system.spec.images, image)).map(|version| version.series);
        let is_itself = self.spec.commands.iter().any(|name| name == call.program());
        Some(Upgrader { target, doubt: (!is_itself).then_some(Doubt::UpgraderInScript) })
    }
}
