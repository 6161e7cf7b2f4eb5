//! What a kustomization does to the objects that it has gathered, in kustomize's own order.

use super::{Kustomization, Kustomize, has_unseen, is_for};
use crate::build::resource::{Edit, Resource, edit_later, reroute};
use crate::finding::Doubt;
use crate::object::FieldPath;
use crate::source::Value;
use crate::text::{brief, quoted};

const KINDS_WITH_REPLICAS: [&str; 4] = ["Deployment", "ReplicaSet", "ReplicationController", "StatefulSet"];

impl Kustomize<'_> {
    pub(super) fn transform(&mut self, kustomization: &Kustomization<'_>, resources: &mut Vec<Resource>) {
        let value = kustomization.value;
        for entry in ["patchesStrategicMerge", "patches"].into_iter().flat_map(|key| value.get(key).items()) {
            self.patch(kustomization, entry, resources);
        }
        edit_metadata(value, resources);
        value.get("patchesJson6902").items().iter().for_each(|entry| self.patch(kustomization, entry, resources));
        for entry in value.get("replicas").items() {
            let is_meant = |it: &&mut Resource| {
                KINDS_WITH_REPLICAS.contains(&it.document.object.kind()) && it.has_had_name(entry.get("name").str())
            };
            if !has_unseen(resources) && !resources.iter().any(|it| it.has_had_name(entry.get("name").str())) {
                self.refuse(entry, format!("there is no workload {}", quoted(entry.get("name").str())));
            }
            for resource in resources.iter_mut().filter(is_meant) {
                let mut scaled = resource.document.value().clone();
                scaled.set(&FieldPath::from("spec.replicas"), entry.get("count").clone());
                resource.document =
                    resource.document.rebuilt(resource.document.kind, scaled).unwrap_or(resource.document.clone());
            }
        }
        value
            .get("images")
            .items()
            .iter()
            .for_each(|entry| super::images::set(entry, value.get("fieldSpecs"), resources));
        value.get("replacements").items().iter().for_each(|entry| self.replace(kustomization, entry, resources));

        for entry in value.get("transformers").items() {
            for plugin in self.plugins(kustomization, entry) {
                match as_kustomization(&plugin) {
                    Some(value) => {
                        let folder = kustomization.folder.clone();
                        self.transform(&Kustomization { value: &value, folder, ..*kustomization }, resources);
                    }
                    None => self.cannot_apply(entry, &format!("this {}", brief(plugin.get("kind").str())), resources),
                }
            }
        }
    }

    /// The configurations in an entry of `transformers` or `generators`: inline, in a file, or built from a folder.
    pub(super) fn plugins(&mut self, kustomization: &Kustomization<'_>, entry: &Value) -> Vec<Value> {
        let parsed = if entry.str().contains('\n') {
            entry.parse()
        } else if let Ok((text, source)) = self.text_of(kustomization, entry) {
            self.used.insert(source.file.key.clone());
            text.parse()
        } else {
            let built =
                self.included(kustomization, entry).map(|it| self.build_with(&it, it.value())).unwrap_or_default();
            Ok(built.iter().filter(|it| it.document.is_object()).map(|it| it.built().value().clone()).collect())
        };
        parsed.unwrap_or_else(|cause| {
            self.refuse(entry, cause);
            Vec::new()
        })
    }

    /// For what may change any object.
    pub(super) fn cannot_apply(&mut self, at: &Value, what: &str, resources: &mut [Resource]) {
        self.leave_out(at, what);
        reroute(resources, |route| route.doubt = Some(Doubt::NotApplied));
    }
}

fn edit_metadata(kustomization: &Value, resources: &mut [Resource]) {
    let [namespace, prefix, suffix] =
        ["namespace", "namePrefix", "nameSuffix"].map(|key| kustomization.get(key).to_text().str().to_owned());
    let mut edits = Vec::from_iter((!namespace.is_empty()).then_some(Edit::Namespace(namespace)));
    edits.extend((!prefix.is_empty() || !suffix.is_empty()).then_some(Edit::Name { prefix, suffix }));
    let mut add = |key, pairs: &Value, in_templates, in_selectors| {
        edits.extend(pairs.exists().then(|| Edit::Metadata { key, pairs: pairs.clone(), in_templates, in_selectors }));
    };
    for entry in kustomization.get("labels").items() {
        let in_selectors = entry.get("includeSelectors").is_true();
        add("labels", entry.get("pairs"), in_selectors || entry.get("includeTemplates").is_true(), in_selectors);
    }
    add("labels", kustomization.get("commonLabels"), true, true);
    add("annotations", kustomization.get("commonAnnotations"), true, false);
    let fields = kustomization.get("fieldSpecs").items();
    for edit in edits {
        let is_for_all = fields.is_empty() || matches!(edit, Edit::Namespace(_));
        let is_meant = |it: &&mut Resource| is_for_all || fields.iter().any(|field| is_for(field, &it.document.object));
        edit_later(resources.iter_mut().filter(is_meant), edit);
    }
}

/// The kustomization that does what a built-in plugin does.
pub(super) fn as_kustomization(plugin: &Value) -> Option<Value> {
    let list = |item: &Value| Value::from_iter([item.clone()]);
    let own = |key: &str| plugin.at(key).clone();
    let fields = match plugin.get("kind").str() {
        _ if plugin.get("apiVersion").str() != "builtin" => return None,
        "ImageTagTransformer" => vec![("images", list(plugin.get("imageTag")))],
        "PatchTransformer" | "PatchJson6902Transformer" => vec![("patches", list(plugin))],
        "PatchStrategicMergeTransformer" => {
            let inline = Some(own("patches")).filter(Value::exists);
            vec![("patchesStrategicMerge", plugin.get("paths").items().iter().cloned().chain(inline).collect())]
        }
        "ReplacementTransformer" => vec![("replacements", own("replacements"))],
        "ReplicaCountTransformer" => vec![("replicas", list(plugin.get("replica")))],
        "NamespaceTransformer" if !plugin.get("unsetOnly").is_true() => vec![("namespace", own("metadata.namespace"))],
        "PrefixTransformer" | "SuffixTransformer" | "PrefixSuffixTransformer" => {
            vec![("namePrefix", own("prefix")), ("nameSuffix", own("suffix"))]
        }
        "LabelTransformer" => {
            let mut entry = Value::default();
            entry.insert("pairs", own("labels"));
            vec![("labels", list(&entry))]
        }
        "AnnotationsTransformer" => vec![("commonAnnotations", own("annotations"))],
        "ConfigMapGenerator" => {
            let mut entry = plugin.clone();
            entry.insert("name", own("metadata.name"));
            vec![("configMapGenerator", list(&entry))]
        }
        _ => return None,
    };
    let mut kustomization = Value::default();
    kustomization.insert("fieldSpecs", own("fieldSpecs"));
    fields.into_iter().for_each(|(key, value)| kustomization.insert(key, value));
    Some(kustomization)
}
