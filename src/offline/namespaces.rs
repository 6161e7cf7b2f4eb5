//! Puts objects that name no namespace into one, as kubectl would, unless their kind has none.

use std::collections::HashMap;
use std::sync::Arc;

use crate::cluster::Snapshot;
use crate::guards::Guard;
use crate::judge::Engine;
use crate::object::{GroupKind, Object};
use crate::source::Document;

/// Whether a kind has namespaces is known from its guard, its CustomResourceDefinition among the
/// files, or the cluster.
pub fn place(files: &mut [&mut [Document]], namespace: Option<&str>, engine: &Engine, cluster: Option<&Snapshot>) {
    let objects = files.iter().flat_map(|manifests| manifests.iter()).map(|manifest| &*manifest.object);
    let declared =
        engine.guards().flat_map(Guard::watches).filter_map(|it| Some((it.resource.kind, it.is_namespaced?)));
    let mut is_namespaced: HashMap<_, _> = objects.filter_map(defined_by).chain(declared).collect();
    if let Some(cluster) = cluster {
        let kinds =
            engine.chosen_bindings().map(|binding| &binding.watch).filter(|watch| watch.is_namespaced.is_none());
        is_namespaced
            .extend(kinds.filter_map(|it| Some((it.resource.kind.clone(), cluster.is_namespaced(&it.resource)?))));
    }
    for manifest in files.iter_mut().flat_map(|manifests| manifests.iter_mut()) {
        let object = Arc::make_mut(&mut manifest.object);
        let kind = GroupKind { group: object.group().to_owned().into(), kind: object.kind().to_owned().into() };
        match (is_namespaced.get(&kind), namespace) {
            (Some(false), _) => object.ignore_namespace(),
            (known, Some(namespace)) => object.assume_namespace(namespace, known.is_none()),
            (_, None) => {}
        }
    }
}

/// The kind that a CustomResourceDefinition defines, and whether it has namespaces.
pub(super) fn defined_by(definition: &Object) -> Option<(GroupKind, bool)> {
    let text = |keys| Some(definition.at(keys).str()?.into_owned().into());
    let kind = (definition.kind() == "CustomResourceDefinition")
        .then(|| text("spec.group").zip(text("spec.names.kind")))??;
    Some((GroupKind { group: kind.0, kind: kind.1 }, !definition.at("spec.scope").is("Cluster")))
}
