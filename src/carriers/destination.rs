//! What says where a release goes. If one of these changes, it is installed afresh.

use std::borrow::Cow;

use super::flux;
use crate::object::Object;

/// Each sort of place, and its name. A field that is not set counts as its default, where that is known.
pub fn destination(object: &Object) -> impl Iterator<Item = (&'static str, String)> {
    let text = |keys| object.at(keys).text().map(Cow::into_owned);
    let name = text("metadata.name");
    let is_flux = object.is_a(&flux::RELEASE.kind);
    let prefix = text("spec.targetNamespace").map(|namespace| format!("{namespace}-")).unwrap_or_default();
    let defaults = [
        ("spec.releaseName", name.as_ref().filter(|_| is_flux).map(|name| format!("{prefix}{name}"))),
        ("spec.targetNamespace", text("metadata.namespace").filter(|_| is_flux)),
        ("spec.source.helm.releaseName", name.filter(|_| object.at("spec.source.chart").exists())),
        ("spec.destination.server", None),
        ("spec.destination.name", None),
        ("spec.destination.namespace", None),
    ];
    defaults.into_iter().filter_map(move |(field, default)| Some((field, text(field).or(default)?)))
}
