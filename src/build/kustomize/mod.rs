//! Builds a kustomization as kustomize does, as far as verdicts need it. Nothing is fetched or run.

mod generators;
mod images;
mod json_patch;
mod patches;
mod replacements;
mod selection;
mod strategic_merge;
mod transformers;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Resource;
use super::builder::{Builder, InFile};
use super::resource::reroute;
use crate::object::Object;
use crate::source::{Document, DocumentKind, Value, tidy};
use crate::text::quoted;

/// For one outermost kustomization or one cluster.
const MAX_STEPS: usize = 20_000;
/// For one kustomization. Components that include one another twice could take any time,
const MAX_COMPONENTS: usize = 200;
/// and such bases any memory.
const MAX_RESOURCES: usize = 200_000;
const MAX_DEPTH: usize = 100;
/// Set in a kustomization that has objects which cannot be seen, such as those of a chart or a remote base.
const HAS_UNSEEN: &str = "$hasUnseen";
const LOCAL: &str = "config.kubernetes.io/local-config";

/// A kustomization, or what stands for one.
#[derive(Clone)]
struct Kustomization<'k> {
    value: &'k Value,
    folder: PathBuf,
    /// The document in which it is written.
    document: &'k Document,
}

impl<'k> Kustomization<'k> {
    fn of(document: &'k Document) -> Self {
        Self { value: document.value(), folder: document.file().beside(""), document }
    }

    fn path(&self, entry: &Value) -> PathBuf {
        tidy(&self.folder.join(entry.str()))
    }
}

fn has_unseen(resources: &[Resource]) -> bool {
    resources.iter().any(|it| !it.document.is_object() && it.object().at(HAS_UNSEEN).exists())
}

/// Local configuration serves the build, and is left out of its result.
fn deployed(mut resources: Vec<Resource>) -> Vec<Resource> {
    resources.retain(|it| !it.document.is_object() || it.metadata("annotations", LOCAL).is_none_or(|it| it == "false"));
    resources
}

/// Whether an entry of `fieldSpecs` or of a configuration is for this type of object.
fn is_for(field: &Value, object: &Object) -> bool {
    let own = [("group", object.group()), ("version", object.version()), ("kind", object.kind())];
    own.iter().all(|(key, own)| ["", own].contains(&field.get(key).str()))
}

pub fn is_remote(path: &str) -> bool {
    path.contains("://") || path.contains("?ref=") || path.starts_with("git@") || path.starts_with("github.com/")
}

impl<'a> Builder<'a> {
    pub fn kustomizations(&self) -> impl Iterator<Item = &'a Arc<Document>> + use<'a> {
        self.files
            .listed
            .values()
            .filter(|it| it.source.file.is_kustomization())
            .filter_map(|it| it.documents.first())
            .filter(|it| !it.is_of_lines())
    }

    pub fn renew_budget(&mut self) {
        self.steps = 0;
    }

    /// The text of a file that an entry names.
    fn text_of(&self, from: &Kustomization<'_>, entry: &Value) -> Result<InFile, String> {
        let contents = self.files.get(&from.path(entry));
        let source = &contents.ok_or_else(|| format!("there is no file {}", quoted(entry.str())))?.source;
        Ok((Value::of_file(source), source.clone()))
    }

    /// The documents in the file at `path`, or without one those that stand in the kustomization itself.
    fn read_entries(&self, from: &Kustomization<'_>, own: &Value, path: &Value) -> Result<InFile<Vec<Value>>, String> {
        let (text, file) =
            if path.exists() { self.text_of(from, path)? } else { (own.clone(), from.document.source.clone()) };
        Ok((if text.text().is_some() { text.parse()? } else { vec![text] }, file))
    }

    /// Its own document comes with the objects, since it may hold charts and images.
    pub fn kustomize(&mut self, document: &Document) -> Vec<Resource> {
        if self.stack.is_empty() {
            self.renew_budget();
        }
        deployed(self.build_with(document, document.value()))
    }

    /// `value` is the document's own, or what Flux has made of that.
    fn build_with(&mut self, document: &Document, value: &Value) -> Vec<Resource> {
        let (key, is_plain) = (&document.file().key, value == document.value());
        if let Some(built) = self.built.get(key).filter(|_| is_plain) {
            return built.clone();
        }
        let from = Kustomization { value, ..Kustomization::of(document) };
        self.stack.push(key.clone());
        let mut resources = self.gathered.get(key).cloned().unwrap_or_else(|| {
            let mut resources = Vec::new();
            self.gather(&from, &mut resources);
            self.gathered.insert(key.clone(), resources.clone());
            resources
        });
        self.finish(&from, &mut resources, &mut 0);
        self.stack.pop();
        self.built.extend(is_plain.then(|| (key.clone(), resources.clone())));
        resources
    }

    /// `spec` has a deployer's settings as a Flux Kustomization spells them. They are written into the folder's
    /// kustomization, which is made if there is none.
    pub fn kustomize_with(&mut self, folder: &Path, spec: &Value, deployer: &Document) -> Vec<Resource> {
        if !self.spend(spec.get("path")) {
            return Vec::new();
        }
        let own = self.files.kustomization_in(folder).and_then(|contents| contents.documents.first().cloned());
        let mut value = own.as_ref().map(|it| it.value().clone()).unwrap_or_default();
        for (from, to) in [("targetNamespace", "namespace"), ("namePrefix", "namePrefix"), ("nameSuffix", "nameSuffix")]
        {
            if spec.get(from).text().is_some() {
                value.insert(to, spec.get(from).clone());
            }
        }
        for key in ["components", "patches", "patchesStrategicMerge", "patchesJson6902", "images"] {
            let may_be_missing = key == "components" && spec.get("ignoreMissingComponents").is_true();
            let is_there = |it: &Value| self.files.kustomization_in(&tidy(&folder.join(it.str()))).is_some();
            for new in spec.get(key).items().iter().filter(|it| !may_be_missing || is_there(it)) {
                let mut entries = value.get(key).items().to_vec();
                match entries.iter_mut().find(|old| key == "images" && old.get("name") == new.get("name")) {
                    Some(old) => *old = new.clone(),
                    None => entries.push(new.clone()),
                }
                value.insert(key, Value::from_iter(entries));
            }
        }
        if let Some(own) = own {
            return deployed(self.build_with(&own, &value));
        }
        let mut resources = self.gathered.get(folder).cloned().unwrap_or_else(|| self.scan(folder));
        let generated = Kustomization { value: &value, folder: folder.to_owned(), document: deployer };
        self.finish(&generated, &mut resources, &mut 0);
        deployed(resources)
    }

    /// Every object under a folder. A subfolder with a kustomization is taken as a whole.
    fn scan(&mut self, folder: &Path) -> Vec<Resource> {
        let (mut resources, keys) = (Vec::new(), self.files.under(folder));
        let files = Vec::from_iter(keys.iter().filter_map(|key| Some((key, self.files.get(key)?))));
        let kustomizations = files.iter().filter(|(_, it)| it.source.file.is_kustomization());
        let wholes: HashSet<_> = kustomizations.filter_map(|(key, _)| key.parent()).collect();
        for (key, contents) in &files {
            let outermost = key.ancestors().filter(|above| wholes.contains(above)).last();
            match contents.documents.first() {
                Some(first) if first.file().is_kustomization() && outermost == key.parent() => {
                    resources.extend(self.build_with(first, first.value()));
                }
                _ if outermost.is_some() || key.extension().is_some_and(|ending| ending == "json") => {}
                _ => resources.extend(contents.objects().cloned().map(Resource::new)),
            }
        }
        self.gathered.insert(folder.to_owned(), resources.clone());
        resources
    }

    fn spend(&mut self, at: &Value) -> bool {
        self.steps += 1;
        if self.steps > MAX_STEPS && self.steps <= MAX_STEPS + MAX_DEPTH {
            self.refuse(at, format!("it takes more than {MAX_STEPS} kustomizations"));
        }
        self.steps <= MAX_STEPS
    }

    /// The kustomization of the folder that an entry names.
    fn included(&mut self, from: &Kustomization<'_>, entry: &Value) -> Option<Arc<Document>> {
        let (name, depth) = (quoted(entry.str()), self.stack.len());
        let cause = match self.files.kustomization_in(&from.path(entry)) {
            _ if is_remote(entry.str()) || entry.str().contains("${") => return None,
            None => format!("there is no file or kustomization {name}"),
            Some(it) if self.stack.contains(&it.source.file.key) => format!("{name} includes this one in turn"),
            Some(_) if depth >= MAX_DEPTH => format!("{name} lies more than {MAX_DEPTH} kustomizations deep"),
            Some(contents) => {
                self.used.insert(contents.source.file.key.clone());
                return contents.documents.first().cloned().filter(|_| self.spend(entry));
            }
        };
        self.refuse(entry, cause);
        None
    }

    fn gather(&mut self, from: &Kustomization<'_>, resources: &mut Vec<Resource>) {
        let Kustomization { value, document, .. } = from;
        // A Component that is built by itself lacks the objects that it is meant for.
        let mut has_unseen =
            value.get("helmCharts").exists() || (resources.is_empty() && value.get("kind").str() == "Component");
        let mut seen = HashSet::new();
        for entry in ["resources", "bases"].into_iter().flat_map(|key| value.get(key).items()) {
            let path = from.path(entry);
            if resources.len() > MAX_RESOURCES {
                self.refuse(entry, format!("it has more than {MAX_RESOURCES} objects"));
                resources.truncate(MAX_RESOURCES);
                break;
            } else if !seen.insert(path.clone()) {
                self.refuse(entry, format!("{} is listed twice", quoted(entry.str())));
            } else if let Some(contents) = self.files.get(&path) {
                has_unseen |= contents.fault.is_some() || contents.documents.is_empty();
                self.used.extend(contents.objects().next().map(|it| it.file().key.clone()));
                resources.extend(contents.objects().cloned().map(Resource::new));
            } else if let Some(base) = self.included(from, entry) {
                if base.object.at("kind").is("Component") {
                    self.refuse(entry, format!("{} is a Component", quoted(entry.str())));
                }
                resources.extend(self.build_with(&base, base.value()));
            } else {
                has_unseen = true;
            }
        }
        let has_unseen = self.generate(from, resources, has_unseen);
        // Its `images` go to the objects, and what is left of them to the kustomizations with unseen ones.
        let mut rest = document.value().clone();
        rest.remove("images");
        if has_unseen {
            rest.insert(HAS_UNSEEN, "true".into());
        }
        rest.insert("configurations", self.image_fields(from));
        resources.extend(document.rebuilt(DocumentKind::Other, rest).map(Resource::new));
    }

    /// `applied` counts the Components that these resources have been through.
    fn finish(&mut self, from: &Kustomization<'_>, resources: &mut Vec<Resource>, applied: &mut usize) {
        for entry in from.value.get("components").items() {
            let Some(document) = self.included(from, entry) else {
                if is_remote(entry.str()) {
                    self.cannot_apply(entry, "this remote Component", resources);
                }
                continue;
            };
            *applied += 1;
            if *applied > MAX_COMPONENTS {
                self.refuse(entry, format!("it takes more than {MAX_COMPONENTS} Components"));
                break;
            } else if !document.object.at("kind").is("Component") {
                self.refuse(entry, format!("{} is no Component", quoted(entry.str())));
            }
            let component = Kustomization::of(&document);
            self.stack.push(document.file().key.clone());
            self.gather(&component, resources);
            self.finish(&component, resources, applied);
            self.stack.pop();
        }
        self.transform(from, resources);
        let source = &from.document.source;
        reroute(resources, |route| {
            route.files.retain(|it| it.file.key != source.file.key);
            route.files.push(source.clone());
        });
    }
}
