//! The document for one resource, whether it comes from the code or from a plan. It has only the arguments that the
//! catalogue reads.

use std::sync::Arc;

use itertools::Itertools;

use super::values::{text_of, with_text};
use crate::build::Resource;
use crate::build::release::{Layers, Release};
use crate::build::template::is_unknown;
use crate::catalog::{Catalog, Match};
use crate::object::Segment;
use crate::policy::format::TerraformSpec;
use crate::source::{Document, DocumentKind, Source, Value};

/// The key under which such a document says what it is.
pub const TERRAFORM: &str = "$terraform";
/// Reports and exceptions know it by this kind and its address.
pub const TERRAFORM_KIND: &str = "Terraform";
pub const HELM_RELEASE: &str = "helm_release";
/// In the order in which they win over `values`.
const HELM_SETTINGS: [&str; 4] = ["set", "set_list", "set_sensitive", "set_wo"];

/// Of a type of resource or a module. None if nothing is known of it.
pub fn arguments_of<'c>(catalog: &'c Catalog, kind: &str) -> Vec<&'c str> {
    if kind == HELM_RELEASE {
        return ["version", "name", "namespace", "chart", "repository", "values"]
            .into_iter()
            .chain(HELM_SETTINGS)
            .collect();
    }
    let of_place = |(system, spec): Match<'c, TerraformSpec>| {
        let conditions = system.spec.exemptions.iter().flat_map(|exemption| &exemption.when);
        spec.arguments().chain(conditions.filter_map(|condition| condition.path.first()?.as_key()))
    };
    catalog.terraform(kind).flat_map(of_place).unique().collect()
}

/// `about` has its `type`, and whatever else is known of it.
pub fn describe(
    catalog: &Catalog,
    source: &Arc<Source>,
    address: &str,
    arguments: Value,
    about: Value,
) -> Option<Resource> {
    let paths = catalog.terraform(about.get("type").str()).filter_map(|(_, spec)| spec.version_path());
    let arguments = paths.fold(arguments, |arguments, (path, _)| as_version(arguments, path));
    let document = Document::made_from(source, DocumentKind::Other, arguments.and(TERRAFORM, about))?;
    Some(Resource::new(document.addressed(TERRAFORM_KIND, address)))
}

/// A number at the end of a path is text to the provider. On the way there, a text is YAML.
fn as_version(value: Value, path: &[Segment]) -> Value {
    let Some((first, rest)) = path.split_first() else { return with_text(&value) };
    let mut value = value.embedded().filter(|it| it.is_mapping()).unwrap_or(value);
    let keys = value.members().map(|(key, _)| Segment::Key(key.into()));
    let own = keys.chain((0..value.items().len()).map(Segment::Index));
    for segment in own.filter(|it| it == first || !matches!(first, Segment::Key(_) | Segment::Index(_))).collect_vec() {
        let inner = value.child(&segment).cloned().unwrap_or_default();
        value.set(&[segment], as_version(inner, rest));
    }
    value
}

/// The same for a release, as a builder has put it together.
pub fn describe_release(mut release: Resource, address: &str, about: Value) -> Option<Resource> {
    let value = release.document.value().clone().and(TERRAFORM, about);
    let document = Document::made_from(&release.document.source, DocumentKind::Other, value)?;
    release.document = document.addressed(TERRAFORM_KIND, address);
    Some(release)
}

/// From the arguments of a `helm_release`.
pub fn release_of(arguments: &Value) -> Release {
    let mut layers = Layers { is_partial: is_unknown(arguments.get("values")), ..Layers::default() };
    for values in arguments.get("values").items() {
        // An empty text sets nothing, and one that is no YAML may have been meant to set anything.
        let parsed = values.is_text().then(|| values.parse().ok()).flatten();
        layers.add(&parsed.map_or(values.clone(), |documents| documents.into_iter().next().unwrap_or_default()));
    }
    for settings in HELM_SETTINGS.map(|name| arguments.get(name)) {
        let is_named = |setting: &&Value| setting.get("name").is_text() && !is_unknown(setting.get("name"));
        layers.is_partial |= is_unknown(settings) || !settings.items().iter().all(|it| is_named(&it));
        let as_text = |it: &Value| it.clone().and("value", text_of(it.get("value")).unwrap_or(it.get("value").clone()));
        layers.set_each(&settings.items().iter().filter(is_named).map(as_text).collect(), false);
    }
    let known = |name| Some(arguments.get(name)).filter(|it| !is_unknown(it)).and_then(Value::text).map(str::to_owned);
    Release {
        name: known("name").unwrap_or_default(),
        namespace: known("namespace"),
        chart: arguments.get("chart").clone(),
        repository: arguments.get("repository").clone(),
        version: with_text(arguments.get("version")),
        layers,
        ..Release::default()
    }
}
