//! The objects of a kustomization with its `images`, patches and replacements applied, as far as
//! versions need it. Remote bases and generators are left out.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::files::{Files, path_of};
use super::rewriting;
use super::selection::{self, Id};
use crate::carriers::{Field, Spot};
use crate::object::{Node, Object};
use crate::pins::Pin;
use crate::rules::image::Image;
use crate::source::{self, Document, KUSTOMIZATION_NAMES};

/// Bases that include one another several times over could make any number.
const MAX_OBJECTS: usize = 500_000;
const MAX_DEPTH: usize = 20;

pub struct Built {
    pub original: Document,
    pub object: Arc<Object>,
    /// Where each change that was made to it is written, and its text.
    edits: Vec<(Spot, String)>,
    /// All that it has had, the latest last. A patch may name any of them.
    ids: Vec<Id>,
    /// The one that a kustomization gave it.
    namespace: Option<String>,
    /// The prefixes and suffixes that its name was given, around a `*`.
    affixes: String,
}

pub struct Overlays<'a> {
    files: &'a Files<'a>,
    /// The files that some kustomization has taken in, or applied.
    pub used: HashSet<PathBuf>,
    /// The entries of `images` that met their image, each with its file.
    pub used_images: HashSet<(PathBuf, String)>,
    /// An overlay has changed a generated ConfigMap, which may hold a release's values.
    pub has_regenerated: bool,
    /// The kustomizations that are being built, outermost first.
    stack: Vec<PathBuf>,
    budget: usize,
}

impl Built {
    fn new(original: Document) -> Self {
        let (object, ids) = (original.object.clone(), vec![Id::of(original.object.node())]);
        Self { original, object, edits: Vec::new(), ids, namespace: None, affixes: "*".to_owned() }
    }

    /// Points a pin at the edit that gave it its version, if one did.
    pub fn attribute(&self, pin: &mut Pin) {
        let (text, spot) = (&pin.written.text, &mut pin.written.spot);
        let is_own = spot.manifest.as_ref().is_some_and(|it| it.position() == self.original.position());
        if is_own && self.original.object.follow(&spot.field) != self.object.follow(&spot.field) {
            let edit = self.edits.iter().rfind(|(_, edit)| edit.contains(text)).or(self.edits.last());
            edit.inspect(|(place, _)| *spot = place.clone());
        }
    }

    /// Whether it is a release whose values have changed, which the source of its chart does not see.
    pub fn hides_values(&self) -> bool {
        self.object.at("spec.chartRef").exists()
            && self.object.at("spec.values") != self.original.object.at("spec.values")
    }

    fn edit(&mut self, by: &Field<'_>, change: impl FnOnce(&mut Value) -> Option<()>) {
        let Some(mut value) = self.object.node().to_value() else { return };
        if let Some(object) = change(&mut value).and_then(|()| Object::of(&value)) {
            self.object = object.into();
            self.edits.push((by.spot(), by.node.json().to_owned()));
        }
    }

    fn is_selected_by(&self, selector: Node<'_>) -> bool {
        selection::is_selected(selector, &self.object, &self.ids)
    }

    fn rename(&mut self, kustomization: &Object) {
        let [namespace, prefix, suffix] =
            ["namespace", "namePrefix", "nameSuffix"].map(|key| kustomization.at(key).str().unwrap_or_default());
        let last = self.ids.last().cloned().unwrap_or_default();
        self.affixes = format!("{prefix}{}{suffix}", self.affixes);
        if !namespace.is_empty() {
            self.namespace = Some(namespace.into_owned());
        }
        let namespace = self.namespace.clone().or(last.namespace);
        self.ids.push(Id { name: format!("{prefix}{}{suffix}", last.name), namespace });
    }

    /// What tells this copy of a base's object from others.
    pub fn places(&self) -> impl Iterator<Item = (&'static str, String)> {
        // No namespace is not another one, since Flux or Argo CD may have been giving it the same.
        let namespace = self.namespace.clone().map(|namespace| ("kustomize namespace", namespace));
        namespace.into_iter().chain([("affixes", self.affixes.clone())])
    }
}

impl<'a> Overlays<'a> {
    pub fn new(files: &'a Files<'a>) -> Self {
        Self {
            files,
            used: HashSet::new(),
            used_images: HashSet::new(),
            has_regenerated: false,
            stack: Vec::new(),
            budget: MAX_OBJECTS,
        }
    }

    /// The kustomizations that no other one includes.
    pub fn roots(&self) -> Vec<&'a Document> {
        let all = || self.files.documents.iter().copied().filter(|it| it.is_kustomization());
        let included = all().flat_map(|it| ["resources", "bases", "components"].map(|key| self.included(it, key)));
        let included: HashSet<_> =
            included.flatten().filter(Document::is_kustomization).map(|it| path_of(&it).to_owned()).collect();
        all().filter(|it| !included.contains(path_of(it)) && !it.object.at("kind").is("Component")).collect()
    }

    fn included(&self, kustomization: &Document, key: &str) -> Vec<Document> {
        let paths = kustomization.object.at(key).items().into_iter().filter_map(Node::str);
        let read = |path: &Path| {
            let candidates = [path.to_owned()].into_iter().chain(KUSTOMIZATION_NAMES.map(|name| path.join(name)));
            candidates.map(|path| self.files.beside(kustomization, path)).find(|found| !found.is_empty())
        };
        paths.filter(|path| !path.contains("://")).filter_map(|path| read(Path::new(&*path))).flatten().collect()
    }

    /// Adds a kustomization's objects to those that are there, and applies it to them all.
    pub fn build(&mut self, kustomization: &Document, objects: &mut Vec<Built>) {
        let path = path_of(kustomization).to_owned();
        if self.stack.len() == MAX_DEPTH || self.stack.contains(&path) {
            return;
        }
        self.stack.push(path);
        for included in ["resources", "bases"].map(|key| self.included(kustomization, key)).into_iter().flatten() {
            let Some(rest) = self.budget.checked_sub(1) else { break };
            self.budget = rest;
            if included.is_kustomization() {
                let mut own = Vec::new();
                self.build(&included, &mut own);
                objects.append(&mut own);
            } else if included.is_object {
                self.used.insert(path_of(&included).to_owned());
                objects.push(Built::new(included));
            }
        }
        self.included(kustomization, "components").iter().for_each(|component| self.build(component, objects));
        let root = Field::of(kustomization);
        self.has_regenerated |= root.get("configMapGenerator").items().any(|it| it.node.get("behavior").exists());
        // In kustomize's own order.
        for key in ["patchesStrategicMerge", "patches"] {
            root.get(key).items().for_each(|entry| self.patch(kustomization, &entry, objects));
        }
        objects.iter_mut().for_each(|built| built.rename(&kustomization.object));
        root.get("patchesJson6902").items().for_each(|entry| self.patch(kustomization, &entry, objects));
        root.get("images").items().for_each(|entry| self.set_image(kustomization, &entry, objects));
        root.get("replacements").items().for_each(|entry| self.replace(kustomization, &entry, objects));
        self.stack.pop();
    }

    fn patch(&mut self, kustomization: &Document, entry: &Field<'_>, objects: &mut [Built]) {
        let target = entry.node.get("target");
        let mut apply = |patch: Node<'_>, by: &Field<'_>| {
            let is_namesake = |it: &Built| selection::is_namesake(patch, &it.object, &it.ids);
            let targets = objects
                .iter_mut()
                .filter(|it| if target.exists() { it.is_selected_by(target) } else { is_namesake(it) });
            targets.map(|built| built.edit(by, |value| rewriting::patch(value, patch.to_value()?))).count() > 0
        };
        let Some(text) = entry.text("path").or(entry.text("patch")).or(entry.node.str()) else { return };
        if entry.node.get("patch").exists() || text.contains('\n') {
            source::embedded_json(&text).inspect(|json| _ = apply(Node::from_valid(json), entry));
            return;
        }
        // A file is read again, since a JSON patch is no object.
        for file in source::linked(kustomization.source.file.beside(&*text)) {
            let (root, operations) = (Field::of(&file), file.object.at("items"));
            if apply(if operations.exists() { operations } else { root.node }, &root) {
                self.used.insert(path_of(&file).to_owned());
            }
        }
    }

    fn set_image(&mut self, kustomization: &Document, entry: &Field<'_>, objects: &mut [Built]) {
        let Some(name) = entry.text("name") else { return };
        let (tag, digest) = (entry.get("newTag").written(), entry.text("digest"));
        let rewrite = |reference: &str| {
            let old = Some(Image::split(reference)).filter(|image| image.repository == name)?;
            let (tag, digest) = match (Some(&*tag.text).filter(|_| tag.is_version()), digest.as_deref()) {
                (None, None) => (old.tag, old.digest),
                given => given,
            };
            let ends = [(':', tag), ('@', digest)]
                .map(|(mark, part)| part.map(|it| format!("{mark}{it}")).unwrap_or_default());
            Some(format!("{}{}", entry.text("newName").unwrap_or(name.clone()), ends.concat()))
        };
        let by = if tag.is_version() { entry.get("newTag") } else { entry.clone() };
        for built in objects.iter_mut().filter(|it| it.object.at("spec").json().contains(&*name)) {
            built.edit(&by, |value| {
                rewriting::images(value, &rewrite)?;
                self.used_images.insert((path_of(kustomization).to_owned(), name.to_string()));
                Some(())
            });
        }
    }

    fn replace(&mut self, kustomization: &Document, entry: &Field<'_>, objects: &mut [Built]) {
        let files = entry.text("path").map(|path| source::linked(kustomization.source.file.beside(&*path)));
        let in_files =
            files.iter().flatten().flat_map(|it| it.object.at("items").items().into_iter().chain([it.object.node()]));
        for replacement in in_files.chain([entry.node]).filter(|it| it.get("source").exists()) {
            let source = replacement.get("source");
            let path = rewriting::path(&source.get("fieldPath").str().unwrap_or("metadata.name".into()));
            let Some(origin) = objects.iter().find(|it| it.is_selected_by(source)) else { continue };
            let origin = origin.original.with_object(origin.object.clone());
            let by = Field::of(&origin).follow(&origin.object.locate(&path));
            let Some(new) = rewriting::part(by.node, source.get("options")) else { continue };
            for target in replacement.get("targets").items().into_iter().filter(|it| it.get("select").exists()) {
                let is_rejected =
                    |it: &Built| target.get("reject").items().into_iter().any(|own| it.is_selected_by(own));
                for built in objects.iter_mut().filter(|it| it.is_selected_by(target.get("select")) && !is_rejected(it))
                {
                    for path in target.get("fieldPaths").items().into_iter().filter_map(Node::str) {
                        let path = built.object.locate(&rewriting::path(&path));
                        built.edit(&by, |value| rewriting::replace(value, &path, &new, target.get("options")));
                    }
                }
            }
        }
    }
}
