//! Finds the old self of each resource that differs, and of each version in it.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use itertools::Itertools;

use super::differing::{Listed, Old};
use super::pair::Pair;
use crate::build::{FoundBy, Resource};
use crate::finding::Doubt;
use crate::judge::environments::{Kinship, Succession};
use crate::judge::pairing::{Candidate, Pairing};
use crate::judge::side::Position;
use crate::judge::{Instance, Past, Side, Tracked, pairing};
use crate::object::Identity;
use crate::source::DocumentKind;
use crate::text::is_dns_name;

/// An instance, with its places named as they were before the change.
struct Placed<'a> {
    instance: &'a Rc<Instance>,
    environment: Option<usize>,
    file: &'a Path,
    root: &'a Path,
    /// The addresses that it has had in Terraform, the latest first. An old one has only its own.
    former_addresses: Vec<Cow<'a, str>>,
}

pub fn pair_up(
    new: &Side,
    after: &[Rc<Instance>],
    before: &[Rc<Instance>],
    old: Old,
    succession: &Succession,
) -> Vec<Pair> {
    let olds = Vec::from_iter(before.iter().map(|instance| Placed {
        instance,
        environment: Some(instance.position.0),
        file: &instance.document.file().key,
        root: instance.root(),
        former_addresses: Vec::from_iter(instance.object().name().filter(|_| instance.is_terraform()).map(Cow::from)),
    }));
    let news = Vec::from_iter(after.iter().map(|instance| Placed {
        instance,
        environment: succession.predecessors.get(&instance.position.0).copied(),
        file: old.earlier.old_path(&instance.document.file().key),
        root: old.earlier.old_path(instance.root()),
        former_addresses: instance.former_addresses(),
    }));
    let kinship = |new: &Instance, old: &Instance| succession.kinship(new.position.0, old.position.0);
    let narrow = |(past, own): (Past<usize>, &Rc<Instance>)| {
        let past =
            past.filter_map(|index| Some(index).zip(before.get(index).filter(|it| kinship(own, it) != Kinship::Apart)));
        across_namespaces(own, past)
    };
    let pasts = pair_resources(new, &news, &olds).into_iter().zip(after).map(narrow).collect_vec();

    let holders = pasts.iter().map(|past| past.known().map(|(index, _)| *index));
    let new_pins = Vec::from_iter(news.iter().zip(holders).flat_map(|(it, holder)| it.candidates(holder)));
    let old_pins = Vec::from_iter(olds.iter().enumerate().flat_map(|(index, it)| it.candidates(Some(index))));
    let tracked = before.iter().flat_map(Tracked::pins).collect_vec();
    let mut pin_pasts = pairing::pins(&new_pins, &old_pins).into_iter().zip(&new_pins);

    let loose = LazyCell::new(|| loose_objects(old.side));
    let pair = |(own, past): (&Rc<Instance>, Past<(usize, &Rc<Instance>)>)| {
        let pins = pin_pasts.by_ref().take(own.pins.len()).map(|(past, candidate)| {
            let is_kin = |old: &&Tracked| kinship(own, &old.instance) != Kinship::Apart;
            let past = past.filter_map(|index| candidate.may_have_been(old_pins.get(index)?).then_some(index));
            past.filter_map(|index| tracked.get(index).filter(is_kin).cloned())
        });
        let past = past.filter_map(|(_, it)| Some(it.clone()));
        let mut pair = Pair { pins: pins.collect(), past, ..Pair::of(own.clone(), None) };
        let olds = pair.past.known().into_iter().chain(pair.pins.iter().filter_map(|it| Some(&it.known()?.instance)));
        let doubt = olds.clone().any(|old| kinship(own, old) == Kinship::Unknown).then_some(Doubt::NewEnvironment);
        let doubt = doubt.or(olds.chain([own]).find_map(|it| it.resource.route.doubt));

        let key = &own.document.file().key;
        let in_folder = |folder: Option<&Path>| {
            let copies = loose.get(&(folder?.to_owned(), own.resource.object().identity()?))?;
            Some(Vec::from_iter(copies.iter().map(|(at, it)| Rc::new(old.side.instance(*at, it))).take(2)))
        };
        if let Some(path) = old.earlier.relinked.get(key) {
            let led_to = in_folder(path.parent()).into_iter().flatten().find(|it| it.document.file().key == *path);
            pair = led_to.map_or(pair, |old| Pair::of(own.clone(), Some(old)));
        } else if old.is_base
            && pair.is_new()
            && let Some([only]) = in_folder(key.parent()).as_deref()
        {
            // A second copy in a folder replaces the first. Among several, it is one more environment.
            if !new.engine.sees_alike(only.object(), own.object()) {
                pair.past = Past::Ambiguous(vec![only.clone()]);
            }
        }
        Pair { doubt, is_from_base: old.is_base, ..with_sources(pair, new, old.side) }
    };
    after.iter().zip(pasts).map(pair).collect()
}

fn pair_resources<'a>(side: &Side<'_>, new: &[Placed<'a>], old: &[Placed<'a>]) -> Vec<Past<usize>> {
    // A patch is never the past of a whole object, nor the other way round.
    let id = |it: &Placed<'a>| (it.instance.object().identity(), it.instance.document.kind == DocumentKind::Patch);
    let named = |it: &Placed<'a>| Some(id(it)).filter(|(identity, _)| identity.is_some());
    let anywhere = |it: &Placed<'a>| Some((Identity { namespace: None, ..id(it).0? }, id(it).1));
    let kind = |it: &Placed<'a>| it.instance.object().kind();
    let are_alike = |a: &Placed<'_>, b: &Placed<'_>| side.engine.sees_alike(a.instance.object(), b.instance.object());
    let mut pairing = Pairing::new(new, old, &are_alike)
        .by(|it| Some((it.environment?, it.root, it.file, kind(it), id(it))))
        .by(|it| Some((it.environment?, named(it)?)));
    for age in 0..new.iter().map(|it| it.former_addresses.len()).max().unwrap_or_default() {
        pairing = pairing
            .by(|it| Some((it.environment?, it.former_addresses.get(age).or(it.former_addresses.last())?.clone())));
    }
    pairing
        .by(|it| Some((it.root, it.file, kind(it), id(it))))
        .by(|it| Some((it.environment?, it.file, kind(it), id(it))))
        .by(|it| Some((it.file, kind(it), id(it))))
        .by(named)
        .by(|it| Some((it.environment?, anywhere(it)?)))
        .by(anywhere)
        .pasts
}

/// Naming a namespace that a variable or a flag used to set may or may not make it another object.
fn across_namespaces<'a>(own: &Instance, past: Past<(usize, &'a Rc<Instance>)>) -> Past<(usize, &'a Rc<Instance>)> {
    let lacks_one = |it: &Instance| !it.object().namespace().is_some_and(is_dns_name);
    let is_same = |old: &Instance| old.object().namespace() == own.object().namespace();
    let is_written_alike = |old: &Instance| old.resource.object().identity() == own.resource.object().identity();
    match past.filter_map(|old| Some(old).filter(|(_, it)| is_same(it) || lacks_one(it) || lacks_one(own))) {
        Past::Was(old) if !is_same(old.1) && !is_written_alike(old.1) && own.resource.route.namespace.is_none() => {
            Past::Ambiguous(vec![old])
        }
        other => other,
    }
}

/// The objects that no tool deploys, by folder and identity.
fn loose_objects<'a>(side: &Side<'a>) -> HashMap<(PathBuf, Identity<'a>), Listed<'a>> {
    let is_read = |at: &Position| side.environment(at.0).is_some_and(|it| it.found_by != FoundBy::Render);
    let loose = side.resources().filter(|(at, it)| is_read(at) && it.route.files.is_empty());
    let key = |it: &'a Resource| Some((it.document.file().beside(""), it.object().identity()?));
    loose.filter_map(|(at, it)| Some((key(it)?, (at, it)))).into_group_map()
}

/// A release that is pointed at another source gets that source's version, though neither source has changed.
fn with_sources(pair: Pair, new: &Side<'_>, old: &Side<'_>) -> Pair {
    let is_repointed = |old: &&Rc<Instance>| old.object().at("spec.chartRef") != pair.new.object().at("spec.chartRef");
    let with_source = |side: &Side<'_>, instance: &Instance| {
        let source = side.links.chart_source(instance.position.0, instance.object())?;
        let mut instance = instance.clone();
        side.find_pins(&mut instance, Some(&source.object));
        Some(Rc::new(instance))
    };
    let repointed = pair.past.known().filter(is_repointed);
    let sides = repointed.and_then(|past| with_source(new, &pair.new).zip(with_source(old, past)));
    sides.map_or(pair, |(after, before)| Pair::of(after, Some(before)))
}

impl<'a> Placed<'a> {
    fn candidates(&self, holder: Option<usize>) -> impl Iterator<Item = Candidate<'a>> + use<'a> {
        let Self { instance, environment, file, .. } = *self;
        let (object, folder) = (instance.object(), file.parent().and_then(|it| it.file_name()?.to_str()));
        instance.pins.iter().map(move |pin| Candidate {
            pin,
            holder,
            environment,
            written: Some((
                file,
                instance
                    .resource
                    .object()
                    .identity()
                    .filter(|_| instance.document.is_object() || instance.is_terraform()),
            )),
            name: pin.release.as_deref().or(object.name()).or(folder),
            namespace: object.namespace(),
            is_one_of_many: pin.is_one_of_many(object),
        })
    }
}
