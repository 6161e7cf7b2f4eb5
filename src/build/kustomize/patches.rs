//! One entry of `patches`, or of the older lists of patches.

use std::sync::Arc;

use super::selection::{Selector, is_namesake};
use super::{Kustomization, Kustomize, has_unseen, json_patch, strategic_merge};
use crate::build::Resource;
use crate::finding::Doubt;
use crate::object::FieldPath;
use crate::source::{DocumentKind, Source, Value};
use crate::text::brief;

const UNSEEN: &str = "this patch of an object that cannot be seen";

impl Kustomize<'_> {
    pub(super) fn patch(&mut self, kustomization: &Kustomization<'_>, entry: &Value, resources: &mut Vec<Resource>) {
        let selector = Some(entry.get("target")).filter(|it| it.exists()).map(Selector::new);
        let (patches, source) = match self.read_patches(kustomization, entry) {
            Ok(read) => read,
            Err(cause) => {
                let targets = resources.iter_mut().filter(|it| selector.as_ref().is_some_and(|own| own.selects(it)));
                targets.for_each(|it| Arc::make_mut(&mut it.route).doubt = Some(Doubt::NotApplied));
                return self.refuse(entry, cause);
            }
        };
        for patch in &patches {
            let is_target =
                |it: &Resource| selector.as_ref().map_or_else(|| is_namesake(patch, it), |own| own.selects(it));
            let mut has_target = false;
            resources.retain_mut(|resource| {
                if !is_target(resource) {
                    return true;
                }
                has_target = true;
                apply(patch, entry.get("options"), resource, &source).unwrap_or_else(|cause| {
                    if resource.document.is_partial() {
                        self.leave_out(entry, UNSEEN);
                    } else {
                        self.refuse(entry, format!("the patch does not fit {}: {cause}", resource.document.object));
                    }
                    Arc::make_mut(&mut resource.route).doubt = Some(Doubt::NotApplied);
                    true
                })
            });
            if !has_target {
                self.without_target(kustomization, entry, (patch, &source), resources);
            }
        }
    }

    fn read_patches(
        &mut self,
        kustomization: &Kustomization<'_>,
        entry: &Value,
    ) -> Result<(Vec<Value>, Arc<Source>), String> {
        let own = kustomization.document.source.clone();
        // A bare string is a file's name, unless it is a whole patch.
        let is_path = !entry.str().is_empty() && !entry.str().contains(['\n', '{']);
        let path = if is_path { entry } else { entry.get("path") };
        if !path.exists() {
            let inline = [entry.get("patch"), entry.get("jsonOp")].into_iter().find(|it| it.exists()).unwrap_or(entry);
            return Ok((if inline.str().is_empty() { vec![inline.clone()] } else { inline.parse()? }, own));
        }
        let (text, source) = self.text_of(kustomization, path)?;
        let patches = text.parse()?;
        self.used.insert(source.file.key.clone());
        self.patch_files.insert(source.file.key.clone());
        // What SOPS has encrypted is not known.
        let clear = self.files.get(&source.file.key).filter(|_| patches.iter().any(|it| it.get("sops").exists()));
        Ok((clear.map_or(patches, |it| it.documents.iter().map(|it| it.value().clone()).collect()), source))
    }

    /// Its object may be one that cannot be seen. Then the patch is judged by what it sets.
    fn without_target(
        &mut self,
        kustomization: &Kustomization<'_>,
        entry: &Value,
        (patch, source): (&Value, &Arc<Source>),
        resources: &mut Vec<Resource>,
    ) {
        let (kind, target) = (patch.get("kind").str(), entry.get("target"));
        match (has_unseen(resources), target.exists()) {
            (false, true) => return,
            (false, false) => {
                self.refuse(entry, format!("the patch has no target, or there is no such {}", brief(kind)))
            }
            (true, _) => {}
        }
        let is_as_named =
            ["", kind].contains(&target.get("kind").str()) && !kind.is_empty() && !patch.get("$patch").exists();
        let written =
            self.files.get(&source.file.key).and_then(|it| it.documents.iter().find(|it| it.value() == patch).cloned());
        match written.as_deref().unwrap_or(kustomization.document).rebuilt(DocumentKind::Patch, patch.clone()) {
            Some(document) if is_as_named => resources.push(Resource::new(document)),
            _ => self.leave_out(entry, UNSEEN),
        }
    }
}

/// False if the patch deletes the object.
fn apply(patch: &Value, options: &Value, resource: &mut Resource, source: &Arc<Source>) -> Result<bool, String> {
    let document = resource.built();
    let patched = if patch.is_list() {
        json_patch::apply(document.value(), patch)?
    } else {
        // With a target, a patch's own type and name are only for show.
        let mut patch = patch.clone();
        let is_kept = |option| options.get(option).is_true();
        for (key, is_kept) in [
            ("apiVersion", false),
            ("kind", is_kept("allowKindChange")),
            ("metadata.name", is_kept("allowNameChange")),
            ("metadata.namespace", false),
        ] {
            if !is_kept {
                patch.set(&FieldPath::from(key), document.value().at(key).clone());
            }
        }
        strategic_merge::apply(&document.object, document.value(), &patch)
    };
    Ok(patched.exists() && resource.replace(patched, source).map(|()| true)?)
}
