//! Finds a pin again on both sides of an earlier commit.

use std::path::PathBuf;

use super::instances::{self, Instance, Pasts};
use super::survey::{self, Located};
use crate::judge::Engine;
use crate::object::FieldPath;
use crate::offline::lineage::{Edit, Traceable};
use crate::offline::pairing::pair_in_history;
use crate::pins::pairing::Past;
use crate::rules::version::Version;
use crate::source::{Document, History, Loaded};

#[derive(Clone)]
pub struct TracedPin<'a> {
    pub engine: &'a Engine,
    pub located: Located,
}

fn key(manifest: &Document) -> PathBuf {
    manifest.source.file.key.clone()
}

impl Traceable for TracedPin<'_> {
    fn version(&self) -> Option<Version> {
        self.located.pin.lowest_version()
    }

    fn field(&self) -> FieldPath {
        self.located.pin.written.spot.field.clone()
    }

    fn written(&self) -> (PathBuf, String) {
        (key(self.located.manifest()), self.located.pin.written.text.clone())
    }

    fn other_files(&self) -> Vec<PathBuf> {
        let Located { host, kustomization, deployer, .. } = &self.located;
        kustomization.iter().chain(deployer).chain([host]).map(key).collect()
    }

    fn edit_in(&self, new: &Loaded, history: &History) -> Edit<Self> {
        let (engine, own) = (self.engine, &self.located);
        let after = survey::of(engine.catalog(), &Vec::from_iter(new.manifests.iter().chain(&new.others)));
        let before = survey::of(engine.catalog(), &Vec::from_iter(history.old.iter().chain(&history.old_others)));
        let pasts = pair_in_history(engine, &new.manifests, history);
        let pasts: Pasts<'_> = new.manifests.iter().map(Document::position).zip(&pasts).collect();
        let new_pins = Vec::from_iter(after.pins.iter().map(|pin| Instance::new(pin, &pasts, history)));
        let old_pins = Vec::from_iter(before.pins.iter().map(Instance::old));

        let is_alike = |it: &Located| it.pin.is_written_like(&own.pin) && key(it.manifest()) == key(own.manifest());
        let differences = |it: &Located| {
            let (host, pin) = (&it.host, &it.pin);
            let in_field = pin.written.spot.field != own.pin.written.spot.field;
            [
                key(host) != key(&own.host),
                host.object.name() != own.host.object.name(),
                pin.slot != own.pin.slot,
                in_field,
            ]
        };
        let pairs = instances::pair(&new_pins, &old_pins).finish().filter(|(it, _)| is_alike(it.located));
        let Some((instance, past)) = pairs.min_by_key(|(it, _)| differences(it.located)) else { return Edit::Unknown };
        let traced = |it: &Instance<'_>| Self { engine, located: it.located.clone() };
        let is_in_old_object = pasts.get(&instance.located.host.position()).is_some_and(|it| it.manifest().is_some());
        match past {
            // An old object may have run it under another image or command.
            Past::New if !is_in_old_object => Edit::Added,
            Past::Was(old) if !instance.may_have_been(old) || instance.located.pin.is_apart_from(&old.located.pin) => {
                Edit::Added
            }
            Past::Was(old) if old.located.pin.system.name() == own.pin.system.name() => {
                Edit::Changed { before: traced(old), after: traced(instance) }
            }
            _ => Edit::Unknown,
        }
    }
}
