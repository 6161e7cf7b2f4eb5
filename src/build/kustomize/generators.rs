//! Generated ConfigMaps. Their names get no hash, so whatever refers to one still finds it.

use super::selection::namespace_of;
use super::transformers::as_kustomization;
use super::{Kustomization, Kustomize, has_unseen};
use crate::build::Resource;
use crate::object::FieldPath;
use crate::source::{DocumentKind, Value};
use crate::text::quoted;

impl Kustomize<'_> {
    /// False if it also generates objects that cannot be seen. Secrets are never read.
    pub(super) fn generate(
        &mut self,
        kustomization: &Kustomization<'_>,
        resources: &mut Vec<Resource>,
        includes_unseen: bool,
    ) -> bool {
        let value = kustomization.value;
        let plugins =
            Vec::from_iter(value.get("generators").items().iter().flat_map(|it| self.plugins(kustomization, it)));
        let modelled = Vec::from_iter(plugins.iter().filter_map(as_kustomization));
        for entry in [value].into_iter().chain(&modelled).flat_map(|it| it.get("configMapGenerator").items()) {
            if let Err(cause) = self.generate_config_map(kustomization, entry, resources, includes_unseen) {
                self.refuse(entry, cause);
            }
        }
        modelled.len() == plugins.len() && !value.get("secretGenerator").exists()
    }

    fn generate_config_map(
        &mut self,
        kustomization: &Kustomization<'_>,
        entry: &Value,
        resources: &mut Vec<Resource>,
        includes_unseen: bool,
    ) -> Result<(), String> {
        let (name, behavior) = (entry.get("name").str(), entry.get("behavior").str());
        let namespace = Some(entry.get("namespace").str()).filter(|it| !it.is_empty()).unwrap_or("default");
        let is_named = |it: &Resource| {
            it.document.object.kind() == "ConfigMap"
                && it.ids().iter().any(|id| id.name == name && namespace_of(id) == namespace)
        };
        let old = resources.iter().position(|it| matches!(behavior, "merge" | "replace") && is_named(it));
        if old.is_none() && matches!(behavior, "merge" | "replace") && !includes_unseen && !has_unseen(resources) {
            return Err(format!("there is no ConfigMap {} to {behavior}", quoted(name)));
        }
        let mut config_map =
            old.and_then(|index| Some(resources.get(index)?.built().value().clone())).unwrap_or_else(|| {
                let mut new = entry.with(Value::default());
                new.insert("apiVersion", "v1".into());
                new.insert("kind", "ConfigMap".into());
                for key in ["name", "namespace"].into_iter().filter(|key| entry.get(key).exists()) {
                    new.set(&FieldPath::from("metadata").key(key), entry.get(key).clone());
                }
                new
            });
        if behavior == "replace" {
            config_map.remove("data");
        }
        for key in ["labels", "annotations"] {
            let options = [kustomization.value.get("generatorOptions"), entry.get("options")];
            for (name, text) in options.into_iter().flat_map(|it| it.get(key).members()) {
                config_map.set(&FieldPath::from("metadata").key(key).key(name), text.clone());
            }
        }

        let (mut pairs, mut sources) = (Vec::new(), Vec::new());
        for path in entry.get("envs").items().iter().chain(Some(entry.get("env")).filter(|it| it.exists())) {
            let (text, source) = self.text_of(kustomization, path)?;
            pairs.extend(
                text.split("\n")
                    .iter()
                    .filter(|line| !line.str().trim_start().starts_with('#'))
                    .filter_map(key_and_value),
            );
            sources.push(source);
        }
        for (key, value) in entry.get("literals").items().iter().filter_map(key_and_value) {
            let text = value.str();
            let is_quoted = text.len() > 1 && ['"', '\''].iter().any(|it| text.starts_with(*it) && text.ends_with(*it));
            pairs.push((key, if is_quoted { value.slice(1..text.len() - 1) } else { value.clone() }));
        }
        let is_values =
            resources.iter().any(|it| it.document.object.at("spec.valuesFrom").find_item("name", name).is_some());
        for file in entry.get("files").items() {
            let by_itself = || (file.str().rsplit('/').next().unwrap_or_default().to_owned(), file.clone());
            let (key, path) = key_and_value(file).unwrap_or_else(by_itself);
            let (text, source) = self.text_of(kustomization, &path)?;
            self.used.extend(is_values.then(|| source.file.key.clone()));
            pairs.push((key, text));
            sources.push(source);
        }
        pairs.into_iter().for_each(|(key, value)| config_map.set(&FieldPath::from("data").key(&key), value));

        let document =
            kustomization.document.rebuilt(DocumentKind::Object, config_map.clone()).ok_or("it is no ConfigMap")?;
        let index = old.unwrap_or(resources.len());
        resources.extend(old.is_none().then(|| Resource::new(document)));
        if let Some(resource) = resources.get_mut(index) {
            resource.replace(config_map, &kustomization.document.source)?;
            std::sync::Arc::make_mut(&mut resource.route).files.splice(..0, sources);
        }
        Ok(())
    }
}

fn key_and_value(pair: &Value) -> Option<(String, Value)> {
    let (key, _) = pair.str().split_once('=')?;
    Some((key.trim_start().to_owned(), pair.slice(key.len() + 1..pair.str().len())))
}
