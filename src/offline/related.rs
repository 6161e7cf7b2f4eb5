//! Answers guards' queries from files: those being checked first, then the context, then the cluster.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use serde_json::json;

use super::Surroundings;
use super::nearness::{ByPath, shared_place};
use super::pairing::{Past, files_of, group, if_alike, in_any_namespace};
use super::patches::RENDER_HINT;
use crate::cluster::Snapshot;
use crate::facts::{API_SERVERS, Answer, Query, Related, Select};
use crate::finding::{Code, Finding, Severity};
use crate::judge::Engine;
use crate::object::{GroupKind, Identity, Object};
use crate::rules::version::Version;
use crate::source::{Document, OpaquePatch};

struct Entry<'a> {
    manifest: &'a Document,
    /// Its old version, or else its copy in the context.
    previous: Option<&'a Document>,
    /// Its index among the objects being checked, if the change updates it.
    update: Option<usize>,
    is_new: bool,
}

/// An index into the entries, or why there is no telling which one is meant.
type Pick = Result<Option<usize>, Box<Finding>>;

/// The entries of one name. Several are several environments.
struct Copies<'a> {
    entries: ByPath<'a, usize>,
    /// Askers of one identity that meet the same copies get the same answer.
    picks: HashMap<(&'a Path, Option<Identity<'a>>), Pick>,
}

/// By namespace and the value of one field, and then in the order of their names, as the API server lists them.
type FieldIndex<'a> = HashMap<(Option<String>, String), Vec<Copies<'a>>>;

pub struct Store<'a> {
    engine: &'a Engine,
    entries: Vec<Entry<'a>>,
    /// Where the objects being checked are, by identity.
    checked: HashMap<Identity<'a>, ByPath<'a, ()>>,
    /// By identity without the namespace, which patches often leave out.
    patches: HashMap<Identity<'a>, ByPath<'a, ()>>,
    opaque_patches: ByPath<'a, &'a OpaquePatch>,
    api_servers: &'a [Version],
    cluster: Option<&'a Snapshot>,
    /// Built on first use, so that a query costs only as much as it finds.
    indexes: RefCell<HashMap<(GroupKind, Option<&'static str>), FieldIndex<'a>>>,
}

impl<'a> Store<'a> {
    pub fn new(
        engine: &'a Engine,
        new: &'a [Document],
        pasts: &[Past<'a>],
        Surroundings { context, opaque_patches, api_servers, cluster, .. }: Surroundings<'a>,
    ) -> Self {
        let whole = |manifest: &'a Document| manifest.object.identity().filter(|_| !manifest.is_patch());
        let (copies, in_context) = (group(new.iter(), whole), group(context.iter(), whole));
        let is_patch_of_spec = |manifest: &&Document| manifest.is_patch() && manifest.object.at("spec").exists();
        let patches = places(group(new.iter().chain(context).filter(is_patch_of_spec), in_any_namespace));
        // One that names neither a kind nor an object would leave nothing to check against.
        let is_aimed = |patch: &&OpaquePatch| patch.target.kind.is_some() || patch.target.name.is_some();
        let opaque_patches =
            opaque_patches.iter().filter(is_aimed).map(|patch| (&*patch.place.source, patch)).collect();
        let checked = new.iter().zip(pasts).enumerate().map(|(index, (manifest, past))| Entry {
            manifest,
            previous: past.manifest().or_else(|| if_alike(engine, in_context.get(&manifest.object.identity()?)?)),
            update: past.manifest().map(|_| index),
            is_new: past.manifest().is_none(),
        });
        let unshadowed = context
            .iter()
            .filter(|other| other.object.identity().is_some_and(|identity| !copies.contains_key(&identity)));
        let entries =
            checked.chain(unshadowed.map(|manifest| Entry { manifest, previous: None, update: None, is_new: false }));
        let entries = entries.filter(|entry| !entry.manifest.is_patch()).collect();
        Self {
            engine,
            entries,
            checked: places(copies),
            patches,
            opaque_patches,
            api_servers,
            cluster,
            indexes: RefCell::default(),
        }
    }

    /// An update that is not applied yet shows its old version. Updates that were found go into `updates`.
    pub fn answer(
        &self,
        query: &Query,
        asker: &'a Document,
        is_applied: &dyn Fn(usize) -> bool,
        updates: &mut Vec<usize>,
    ) -> Answer {
        let live = || self.cluster.map(|cluster| cluster.answer(query, asker.object.version()));
        if query.through.is_some() {
            return live().unwrap_or_else(|| Answer::nowhere("the user cluster can be listed only with --kubeconfig"));
        }
        if query.resource == API_SERVERS {
            return self.api_servers.is_empty().then(live).flatten().unwrap_or_else(|| self.api_servers());
        }
        let mut found = Vec::new();
        for pick in self.picks(query, asker) {
            let entry = match pick.map(|index| self.entries.get(index?)) {
                Ok(Some(entry)) => entry,
                Ok(None) => continue,
                Err(ambiguous) => return Answer::Unknown(ambiguous),
            };
            if self.is_patched_for(entry.manifest, asker) {
                let object = &entry.manifest.object;
                return Answer::nowhere(format!(
                    "{object} is patched, so what depends on it was not checked; {RENDER_HINT}"
                ));
            }
            updates.extend(entry.update);
            let previous = entry.previous.map(|previous| previous.object.clone());
            found.push(match previous {
                Some(object) if entry.update.is_some_and(|index| !is_applied(index)) => Related::stored(object),
                previous => Related { object: entry.manifest.object.clone(), previous, is_new: entry.is_new },
            });
        }
        match live() {
            None => Answer::Found(found),
            Some(Answer::Found(stored)) => Answer::Found(over_stored(found, stored)),
            Some(other) => other,
        }
    }

    /// Whether an overlay that the asker may belong to changes this object's spec.
    fn is_patched_for(&self, related: &Document, asker: &Document) -> bool {
        let shared = shared_place(&asker.source, &related.source);
        let in_files = in_any_namespace(related).and_then(|identity| self.patches.get(&identity));
        in_files.is_some_and(|patches| !patches.under(shared).is_empty())
            || self.opaque_patches.under(shared).iter().any(|(_, patch)| patch.target.may_be(&related.object))
    }

    fn api_servers(&self) -> Answer {
        if self.api_servers.is_empty() {
            return Answer::nowhere(
                "the control plane's version is not known, so skew was not checked; pass it with --control-plane",
            );
        }
        let info = |version: &Version| Object::of(&json!({"gitVersion": version.to_string()}));
        Answer::Found(self.api_servers.iter().filter_map(info).map(Related::stored).collect())
    }

    /// One for each name that the query finds.
    fn picks(&self, query: &Query, asker: &'a Document) -> Vec<Pick> {
        let (path, value) = match &query.select {
            Select::All | Select::Sample | Select::Labels(_) => (None, ""),
            Select::Name(name) => (Some("metadata.name"), name.as_str()),
            Select::Field { path, value, .. } => (Some(*path), value.as_str()),
        };
        let mut indexes = self.indexes.borrow_mut();
        let index = indexes
            .entry((query.resource.kind.clone(), path))
            .or_insert_with(|| self.index(&query.resource.kind, path));
        let pick = |Copies { entries, picks }: &mut Copies<'a>| match entries.nearest(&asker.source) {
            (place, one @ [_]) => self.pick(place, one, asker),
            (place, several) => picks
                .entry((place, asker.object.identity()))
                .or_insert_with(|| self.pick(place, several, asker))
                .clone(),
        };
        index.get_mut(&(query.namespace.clone(), value.to_owned())).into_iter().flatten().map(pick).collect()
    }

    /// With no path, every object of the kind is under one key.
    fn index(&self, kind: &GroupKind, path: Option<&str>) -> FieldIndex<'a> {
        let mut index: HashMap<_, BTreeMap<_, Vec<_>>> = HashMap::new();
        let manifests = self.entries.iter().map(|entry| entry.manifest).enumerate();
        for (position, Document { object, source, .. }) in manifests.filter(|(_, it)| it.object.is_a(kind)) {
            let key = match path {
                Some(path) => {
                    object.at(path).str().map(|value| (object.namespace().map(str::to_owned), value.into_owned()))
                }
                None => Some(Default::default()),
            };
            if let Some(key) = key {
                index.entry(key).or_default().entry(object.name()).or_default().push((&**source, position));
            }
        }
        let copies = |entries: Vec<_>| Copies { entries: entries.into_iter().collect(), picks: HashMap::new() };
        index.into_iter().map(|(key, by_name)| (key, by_name.into_values().map(copies).collect())).collect()
    }

    /// Of the copies under the `place` that is nearest to the asker, those count that lie no nearer to
    /// another environment's copy of it.
    fn pick(&self, place: &Path, nearest: &[(&Path, usize)], asker: &'a Document) -> Pick {
        let rivals = asker.object.identity().and_then(|identity| self.checked.get(&identity));
        let is_ours =
            |manifest: &Document| rivals.is_none_or(|rivals| place.starts_with(rivals.nearest(&manifest.source).0));
        let nearest = nearest.iter().filter_map(|(_, index)| Some((*index, self.entries.get(*index)?.manifest)));
        let (indexes, manifests): (Vec<_>, Vec<_>) = nearest.filter(|(_, manifest)| is_ours(manifest)).unzip();
        match manifests.last() {
            Some(last) if if_alike(self.engine, &manifests).is_none() => {
                let message = format!(
                    "{} could be the one in {}, so what depends on it was not checked; check each environment on its own",
                    last.object,
                    files_of(&manifests),
                );
                Err(Box::new(Finding::new(Severity::Warning, Code::AmbiguousObject, None, message)))
            }
            _ => Ok(indexes.last().copied()),
        }
    }
}

fn places<'a>(groups: HashMap<Identity<'a>, Vec<&'a Document>>) -> HashMap<Identity<'a>, ByPath<'a, ()>> {
    let by_path = |copies: Vec<&'a Document>| copies.into_iter().map(|copy| (&*copy.source, ())).collect();
    groups.into_iter().map(|(identity, copies)| (identity, by_path(copies))).collect()
}

/// A file's object takes the place of the stored one, which then shows what runs.
fn over_stored(in_files: Vec<Related>, stored: Vec<Related>) -> Vec<Related> {
    let name = |related: &Related| related.object.name().map(str::to_owned);
    let mut by_name: BTreeMap<_, _> = stored.into_iter().map(|related| (name(&related), related)).collect();
    for related in in_files {
        let previous = by_name.remove(&name(&related)).map(|stored| stored.object);
        by_name.insert(name(&related), Related { previous: related.previous.or(previous), ..related });
    }
    by_name.into_values().collect()
}
