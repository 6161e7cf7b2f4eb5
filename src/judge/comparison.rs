//! The difference of two builds: each resource with its old self, and each version in it with the one that it was.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use itertools::Itertools;

use super::environments::{Kinship, Succession};
use super::pairing::{Candidate, Pairing};
use super::side::Position;
use super::{Engine, Instance, Past, Side, Tracked, pairing};

use crate::build::{FoundBy, Links, Resource};
use crate::facts::{Cluster, Failure};
use crate::finding::{Code, Doubt, Finding};
use crate::object::{GroupKind, Identity, Object};
use crate::pins::Pin;
use crate::source::{Document, DocumentKind, Earlier};
use crate::text::{is_dns_name, some_of};

/// A build to compare with.
#[derive(Clone, Copy)]
pub struct Old<'a> {
    pub side: &'a Side<'a>,
    pub earlier: &'a Earlier<'a>,
    /// It is the base in git, so its versions have a history.
    pub is_base: bool,
}

/// Picks the resources that are to be reported on.
pub type IsWanted<'a> = &'a dyn Fn(&Instance) -> bool;

pub struct Pair {
    pub new: Rc<Instance>,
    pub past: Past<Rc<Instance>>,
    /// For each of the new pins.
    pub pins: Vec<Past<Tracked>>,
    /// What the cluster holds for it, if one was asked.
    pub stored: Option<Rc<Instance>>,
    pub doubt: Option<Doubt>,
    pub is_from_base: bool,
}

#[derive(Default)]
pub struct Comparison {
    /// In the order of their positions.
    pub pairs: Vec<Pair>,
    /// Nothing changes, and the faults that stand are wanted.
    pub is_audit: bool,
}

/// An instance, with its places named as they were before the change.
struct Placed<'a> {
    instance: &'a Rc<Instance>,
    environment: Option<usize>,
    file: &'a Path,
    root: &'a Path,
    /// The addresses that it has had in Terraform, the latest first. An old one has only its own.
    former_addresses: Vec<Cow<'a, str>>,
}

impl Pair {
    fn of(new: Rc<Instance>, old: Option<Rc<Instance>>) -> Self {
        let pasts = pairing::in_one_object(&new.pins, old.as_ref().map_or(&[], |old| &old.pins));
        let pins =
            pasts.into_iter().map(|it| it.filter_map(|index| Some(Tracked::pin(old.as_ref()?, index)))).collect();
        Self { pins, past: old.map_or(Past::New, Past::Was), new, stored: None, doubt: None, is_from_base: false }
    }

    pub fn unchanged(instance: impl Into<Rc<Instance>>) -> Self {
        let instance = instance.into();
        Self::of(instance.clone(), Some(instance))
    }

    pub fn old_object(&self) -> Option<&Object> {
        self.past.known().map(|old| &**old.object())
    }

    /// Each of its versions, and the one that it was.
    pub fn versions(&self, engine: &Engine) -> Vec<(Tracked, Past<Tracked>)> {
        let pins = Tracked::pins(&self.new).zip(self.pins.iter().cloned());
        let with_past = |new: Tracked| (new.clone(), self.past.clone().filter_map(|old| Some(new.in_other(old))));
        pins.chain(Tracked::fields(&self.new, engine).into_iter().map(with_past)).collect()
    }

    /// For each pin: its address and the version that it goes to, and then the one that it comes from.
    fn steps_in_terraform(&self) -> impl Iterator<Item = ((String, String), Option<String>)> {
        let step = |(pin, past): (&Pin, &Past<Tracked>)| {
            Some(((pin.terraform.as_ref()?.address.clone(), pin.written.text.clone()), past.known().map(Tracked::text)))
        };
        self.new.pins.iter().zip(&self.pins).filter_map(step)
    }

    fn is_new(&self) -> bool {
        matches!(self.past, Past::New) && self.pins.iter().all(|past| matches!(past, Past::New))
    }

    /// A warning if its old self is not known for sure.
    pub fn ambiguity(&self) -> Option<Finding> {
        if let Past::Ambiguous(rivals) = &self.past { Some(ambiguity(rivals.iter())) } else { None }
    }
}

pub fn ambiguity<'r>(rivals: impl ExactSizeIterator<Item = &'r Rc<Instance>>) -> Finding {
    let files = some_of(rivals.map(|it| it.document.file().brief()), " or ");
    let advice = "move objects and edit them in separate changes";
    let message = format!("its old version could be the one in {files}, so it was judged as new; {advice}");
    Finding::warning(Code::AmbiguousObject, "metadata.name", message)
}

impl Comparison {
    /// One build against itself.
    pub fn audit(side: &Side<'_>) -> Self {
        let instances = side.resources().filter_map(|(at, resource)| side.instance_that_matters(at, resource));
        let pairs = instances.filter(|it| it.document.kind != DocumentKind::Encrypted).map(Pair::unchanged).collect();
        Self { pairs, is_audit: true }
    }

    /// Every resource, changed or not.
    pub fn of_all(new: &Side<'_>, old: Old<'_>) -> Self {
        let [after, before] =
            [new, old.side].map(|side| Vec::from_iter(side.resources().map(|(at, it)| Rc::new(side.instance(at, it)))));
        let succession = Succession::new(new.build, old.side.build, old.earlier);
        Self { pairs: pair(new, &after, &before, old, &succession), is_audit: false }
    }

    /// The resources that differ. A document that does not is there once, if it `is_wanted`, so that it is counted.
    pub fn of_changes(new: &Side<'_>, old: Old<'_>, is_wanted: &dyn Fn(Position, &Resource) -> bool) -> Self {
        let succession = Succession::new(new.build, old.side.build, old.earlier);
        let (changed, gone) = differing(new, old, &succession);
        let after = changed.iter().filter_map(|(at, it)| new.instance_that_matters(*at, it)).map(Rc::new).collect_vec();
        let kinds: HashSet<_> = after.iter().map(|it| it.object().kind().to_owned()).collect();
        let of_old = |(at, it): &(Position, &Resource)| {
            let is_wanted = kinds.contains(it.kind());
            if is_wanted { Some(old.side.instance(*at, it)) } else { old.side.instance_that_matters(*at, it) }
        };
        let before = Vec::from_iter(gone.iter().filter(|_| !after.is_empty()).filter_map(of_old).map(Rc::new));
        let mut pairs = pair(new, &after, &before, old, &succession);

        let changed: HashSet<_> = changed.into_iter().map(|(position, _)| position).collect();
        let mut counted = HashSet::new();
        for (position, resource) in new.resources() {
            if !counted.contains(&resource.document.id) && !changed.contains(&position) && is_wanted(position, resource)
            {
                counted.insert(resource.document.id);
                pairs.extend(Some(new.instance(position, resource)).filter(|it| new.matters(it)).map(Pair::unchanged));
            }
        }
        pairs.sort_by_key(|pair| pair.new.position);
        Self { pairs, is_audit: false }
    }

    /// The objects of these kinds that differ, whether or not any guard is about them.
    pub fn of_kinds(new: &Side<'_>, old: Old<'_>, kinds: &[&GroupKind]) -> Self {
        let succession = Succession::new(new.build, old.side.build, old.earlier);
        let (changed, gone) = differing(new, old, &succession);
        let [after, before] = [(new, changed), (old.side, gone)].map(|(side, listed)| {
            let own = listed.into_iter().filter(|(_, it)| kinds.iter().any(|kind| it.object().is_a(kind)));
            Vec::from_iter(own.map(|(at, it)| Rc::new(side.instance(at, it))))
        });
        Self { pairs: pair(new, &after, &before, old, &succession), is_audit: false }
    }

    pub fn at(&self, position: Position) -> Option<&Pair> {
        self.pairs.get(self.pairs.binary_search_by_key(&position, |pair| pair.new.position).ok()?)
    }

    /// Doubts each step in Terraform's code that a plan has too, but from another version.
    pub fn defer_to(&mut self, plan: &Self) {
        let mut starts = HashMap::new();
        for (key, from) in plan.pairs.iter().flat_map(Pair::steps_in_terraform) {
            starts.insert(key, from);
        }
        for pair in &mut self.pairs {
            if pair.steps_in_terraform().any(|(key, from)| starts.get(&key).is_some_and(|planned| *planned != from)) {
                pair.doubt = pair.doubt.or(Some(Doubt::Planned));
            }
        }
    }

    /// Takes from `other` the pasts that it lacks.
    pub fn or(mut self, other: Self) -> Self {
        let mut others: HashMap<_, _> = other.pairs.into_iter().map(|pair| (pair.new.position, pair)).collect();
        for pair in self.pairs.iter_mut().filter(|pair| pair.is_new()) {
            *pair =
                others.remove(&pair.new.position).unwrap_or_else(|| Pair::of(pair.new.clone(), Some(pair.new.clone())));
        }
        self
    }

    /// Asks the cluster what it holds for each object. That is the past of one that has no other.
    /// Gives the lookups that failed where nobody has asked for the kind.
    pub fn look_up(&mut self, side: &Side, cluster: &dyn Cluster, is_wanted: IsWanted) -> Result<Vec<String>, Failure> {
        let (engine, mut gaps) = (side.engine, Vec::new());
        for pair in self.pairs.iter_mut().filter(|pair| is_wanted(&pair.new)) {
            let (object, pins) = (pair.new.object(), &pair.new.pins);
            let is_guarded = engine.bindings_for(object).next().is_some();
            let binding = engine.bindings_of(object.kind()).iter().find(|it| object.is_a(&it.watch.resource.kind));
            let Some(binding) = binding.filter(|_| is_guarded || !pins.is_empty()) else { continue };
            let stored = match cluster.stored(object, &binding.watch.resource) {
                Err(failure) if !is_guarded && !pins.iter().any(|pin| engine.is_asked_for(pin, object)) => {
                    gaps.push(format!("the versions of {object} were not compared: {failure}"));
                    None
                }
                stored => stored?,
            };
            let Some(stored) = stored.map(|it| Document::detached(it.into(), "the cluster")) else { continue };
            let stored = Rc::new(side.instance(pair.new.position, &Resource::new(stored)));
            if pair.is_new() {
                *pair = Pair::of(pair.new.clone(), Some(stored.clone()));
            }
            pair.stored = Some(stored);
        }
        Ok(gaps)
    }
}

type Listed<'a> = Vec<(Position, &'a Resource)>;

/// The new and the old resources that their environment does not have alike on the other side.
fn differing<'a>(new: &Side<'a>, old: Old<'a>, succession: &Succession<'_>) -> (Listed<'a>, Listed<'a>) {
    let is_relinked =
        |it: &Resource| !old.earlier.relinked.is_empty() && old.earlier.relinked.contains_key(&it.document.file().key);
    let compare = |is_affected: &dyn Fn(&Resource) -> bool| {
        let (mut changed, mut gone) = (Listed::new(), Listed::new());
        for environment in 0..new.build.environments.len() {
            let predecessor = succession.predecessors.get(&environment).into_iter();
            let mut before = predecessor.flat_map(|it| old.side.resources_of(*it)).map(Some).collect_vec();
            let mut by_content: HashMap<_, _> =
                before.iter().flatten().map(|(at, it)| (it.fingerprint(), at.1)).collect();
            for (position, resource) in new.resources_of(environment) {
                let same =
                    (!before.is_empty() && !is_affected(resource)).then(|| by_content.remove(&resource.fingerprint()));
                if same.flatten().and_then(|index| before.get_mut(index)?.take()).is_none() {
                    changed.push((position, resource));
                }
            }
            gone.extend(before.into_iter().flatten());
        }
        gone.extend(old.side.resources().filter(|(position, _)| !succession.succeeded.contains(&position.0)));
        (changed, gone)
    };
    let (changed, gone) = compare(&is_relinked);
    // A change also reaches what refers to it: a ConfigMap reaches its release, and that its source.
    let mut links: HashSet<_> = changed.iter().chain(&gone).flat_map(|(_, it)| Links::to(it)).collect();
    if links.is_empty() || succession.predecessors.is_empty() {
        return (changed, gone);
    }
    let refers_to = |it: &Resource, links: &HashSet<_>| {
        Links::from(it.object()).any(|link| link.1.contains('$') || links.contains(&link))
    };
    let referrers = new.resources().filter(|(_, it)| refers_to(it, &links));
    links.extend(referrers.flat_map(|(_, it)| Links::to(it)).collect_vec());
    compare(&|it| is_relinked(it) || refers_to(it, &links))
}

fn pair(new: &Side, after: &[Rc<Instance>], before: &[Rc<Instance>], old: Old, succession: &Succession) -> Vec<Pair> {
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
