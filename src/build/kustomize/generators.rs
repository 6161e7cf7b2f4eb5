//! Generated ConfigMaps. Their names get no hash, so whatever refers to one still finds it.

use itertools::Itertools;

use super::transformers::as_kustomization;
use super::{Kustomization, has_unseen};
use crate::build::Resource;
use crate::build::builder::Builder;
use crate::object::FieldPath;
use crate::source::{DocumentKind, Value};
use crate::text::quoted;

impl Builder<'_> {
    /// Whether some objects cannot be seen, with those that it generates. Secrets are never read.
    pub(super) fn generate(
        &mut self,
        from: &Kustomization<'_>,
        resources: &mut Vec<Resource>,
        any_unseen: bool,
    ) -> bool {
        let plugins = from.value.get("generators").items().iter().flat_map(|it| self.plugins(from, it)).collect_vec();
        let modelled = plugins.iter().filter_map(as_kustomization).collect_vec();
        for entry in [from.value].into_iter().chain(&modelled).flat_map(|it| it.get("configMapGenerator").items()) {
            let behavior = Some(entry.get("behavior").str()).filter(|it| matches!(*it, "merge" | "replace"));
            let old =
                behavior.and_then(|_| resources.iter().position(|it| it.kind() == "ConfigMap" && it.has_had(entry)));
            if let Some(behavior) = behavior.filter(|_| old.is_none() && !any_unseen && !has_unseen(resources)) {
                self.refuse(entry, format!("there is no ConfigMap {} to {behavior}", quoted(entry.get("name").str())));
            } else if let Err(cause) = self.generate_config_map(from, entry, old, resources) {
                self.refuse(entry, cause);
            }
        }
        any_unseen || modelled.len() < plugins.len() || from.value.get("secretGenerator").exists()
    }

    /// `old` is the index of the one that it changes.
    fn generate_config_map(
        &mut self,
        from: &Kustomization<'_>,
        entry: &Value,
        old: Option<usize>,
        resources: &mut Vec<Resource>,
    ) -> Result<(), String> {
        let earlier = old.and_then(|index| resources.get(index));
        let mut config_map = earlier.map_or_else(|| empty_config_map(entry), |it| it.built().value().clone());
        if entry.get("behavior").str() == "replace" {
            config_map.remove("data");
        }
        let options = [from.value.get("generatorOptions"), entry.get("options")];
        let has_hashed_name = earlier.is_none_or(|it| it.route.has_hashed_name)
            && !options.iter().any(|it| it.get("disableNameSuffixHash").is_true());
        for key in ["labels", "annotations"] {
            for (name, text) in options.into_iter().flat_map(|it| it.get(key).members()) {
                config_map.set(&FieldPath::from("metadata").key(key).key(name), text.clone());
            }
        }

        let (mut pairs, mut sources) = (Vec::new(), Vec::new());
        for path in entry.get("envs").items().iter().chain(Some(entry.get("env")).filter(|it| it.exists())) {
            let (text, source) = self.text_of(from, path)?;
            let lines = text.split("\n").into_iter().filter(|line| !line.str().trim_start().starts_with('#'));
            pairs.extend(lines.filter_map(|line| key_and_value(&line)));
            sources.push(source);
        }
        for (key, value) in entry.get("literals").items().iter().filter_map(key_and_value) {
            let text = value.str();
            let is_quoted = text.len() > 1 && ['"', '\''].iter().any(|it| text.starts_with(*it) && text.ends_with(*it));
            pairs.push((key, if is_quoted { value.slice(1..text.len() - 1) } else { value.clone() }));
        }
        let name = entry.get("name").str();
        let is_values = resources.iter().any(|it| it.object().at("spec.valuesFrom").item("name", name).exists());
        for file in entry.get("files").items() {
            let by_itself = || (file.str().rsplit('/').next().unwrap_or_default().to_owned(), file.clone());
            let (key, path) = key_and_value(file).unwrap_or_else(by_itself);
            let (text, source) = self.text_of(from, &path)?;
            self.used.extend(is_values.then(|| source.file.key.clone()));
            pairs.push((key, text));
            sources.push(source);
        }
        pairs.into_iter().for_each(|(key, value)| config_map.set(&FieldPath::from("data").key(&key), value));

        let document = from.document.rebuilt(DocumentKind::Object, config_map.clone()).ok_or("it is no ConfigMap")?;
        let index = old.unwrap_or(resources.len());
        resources.extend(old.is_none().then(|| Resource::new(document)));
        if let Some(resource) = resources.get_mut(index) {
            resource.replace(config_map, &from.document.source)?;
            let route = std::sync::Arc::make_mut(&mut resource.route);
            route.files.splice(..0, sources);
            route.has_hashed_name = has_hashed_name;
        }
        Ok(())
    }
}

fn empty_config_map(entry: &Value) -> Value {
    let mut new = entry.with(Value::default()).and("apiVersion", "v1".into()).and("kind", "ConfigMap".into());
    for key in ["name", "namespace"].into_iter().filter(|key| entry.get(key).exists()) {
        new.set(&FieldPath::from("metadata").key(key), entry.get(key).clone());
    }
    new
}

fn key_and_value(pair: &Value) -> Option<(String, Value)> {
    let (key, _) = pair.str().split_once('=')?;
    Some((key.trim_start().to_owned(), pair.slice(key.len() + 1..pair.str().len())))
}
