//! One installation of a chart, as helmfile, Fleet or Argo CD describes it, in the one form that a carrier reads.

use std::sync::Arc;

use super::Resource;
use super::builder::InFile;
use super::template::is_open;
use crate::source::{Document, DocumentKind, Source, Value};

/// The only key of such a document.
pub const RELEASE: &str = "$release";
/// Set beside some values if a layer that cannot be seen may add to them.
pub const IS_PARTIAL: &str = "$isPartial";
/// Of a path such as `image.tag`.
const MAX_KEYS: usize = 32;

/// The values that a deployer gives a chart.
#[derive(Clone, Default)]
pub struct Layers {
    pub values: Value,
    /// Some cannot be seen.
    pub is_partial: bool,
    pub files: Vec<Arc<Source>>,
}

#[derive(Default)]
pub struct Release {
    pub name: String,
    pub namespace: Option<String>,
    /// The kubeconfig's context, where a tool names one for the release.
    pub context: Option<String>,
    /// Those of the object that installs it.
    pub overrides: Option<String>,
    pub chart: Value,
    pub repository: Value,
    pub version: Value,
    pub layers: Layers,
}

impl Layers {
    /// A later one wins.
    pub fn add(&mut self, values: &Value) {
        self.is_partial |= values.is_text() || has_unknown_members(values);
        if values.is_mapping() {
            self.values = std::mem::take(&mut self.values).merged(values);
        }
    }

    /// `None` for a file that cannot be read.
    pub fn add_file(&mut self, file: Option<InFile>) {
        self.is_partial |= file.is_none();
        if let Some((values, source)) = file {
            self.add(&values);
            self.files.push(source);
        }
    }

    /// Each `name` and `value`, as `--set image.tag=1.2` would.
    pub fn set_each(&mut self, parameters: &Value, as_text: bool) {
        for parameter in parameters.items() {
            let value = parameter.get("value").to_text();
            let is_text = as_text || parameter.get("forceString").is_true();
            let value =
                if !is_text && matches!(value.str(), "true" | "false" | "null") { value.unquoted() } else { value };
            let keys = parameter.get("name").str().rsplitn(MAX_KEYS, '.');
            self.add(&keys.fold(value, |inner, key| Value::mapping([(key, inner)])));
        }
    }
}

impl Release {
    /// Of a chart that is not at hand. `deployer` is the file that describes it.
    pub(super) fn described(self, deployer: &Arc<Source>) -> Option<Resource> {
        let release = self.places().and("chart", self.chart).and("repository", self.repository);
        describe(deployer, release.and("version", self.version), self.layers)
    }

    /// Its name, and where it goes.
    pub(super) fn places(&self) -> Value {
        let text = |text: Option<&str>| text.map(Value::from).unwrap_or_default();
        let places = [("namespace", self.namespace.as_deref()), ("kubeContext", self.context.as_deref())];
        let own = [("name", Some(&*self.name)), ("overrides", self.overrides.as_deref())];
        Value::mapping(own.into_iter().chain(places).map(|(key, it)| (key, text(it))))
    }
}

fn has_unknown_members(values: &Value) -> bool {
    is_open(values) || values.members().any(|(_, member)| has_unknown_members(member))
}

/// `release` has its name and its places, and its chart or that chart's dependencies.
pub(super) fn describe(source: &Arc<Source>, release: Value, layers: Layers) -> Option<Resource> {
    let (name, namespace) = (release.get("name").clone(), release.get("namespace").clone());
    let release = release.and("values", layers.values).and(IS_PARTIAL, layers.is_partial.into());
    let document = Document::made_from(source, DocumentKind::Other, Value::mapping([(RELEASE, release)]))?;
    let document = name.text().map_or(document.clone(), |name| document.named(name, namespace.text()));
    Some(Resource::with_files(document, layers.files))
}
