//! Follows Flux Kustomizations from their entry points. An outermost kustomization is an entry point that may have none.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use super::builder::{Builder, is_top};
use super::environment::{Part, Role};
use super::grouping::most_alike;
use super::resource::{Edit, edit_later, reroute};
use super::variables::Variables;
use super::{FoundBy, Resource, other_cluster};
use crate::object::GroupKind;
use crate::source::{Document, DocumentId};
use crate::text::quoted;

/// A source of this name is the repository that Flux was bootstrapped from.
const OWN_SOURCE: &str = "flux-system";
const KUSTOMIZATION: GroupKind = GroupKind::new("kustomize.toolkit.fluxcd.io", "Kustomization");
const SUBSTITUTE: &str = "kustomize.toolkit.fluxcd.io/substitute";

fn is_flux_kustomization(document: &Document) -> bool {
    document.object.is_a(&KUSTOMIZATION) && !document.is_partial()
}

/// A part that may turn out to be deployed by another, and the documents which show that.
struct Start {
    part: Part,
    documents: Vec<DocumentId>,
}

/// One for each start that nothing else deploys.
pub fn parts(builder: &mut Builder<'_>) -> Vec<Part> {
    let mut starts = starts(builder);
    // Those that deploy others come first, so that most of the others need not be followed.
    starts.sort_by_cached_key(|it| (it.part.found_by != FoundBy::Flux, it.part.root.file.key.iter().count()));
    let (mut followed, mut reached_by) = (Vec::new(), HashMap::new());
    let holders =
        builder.files.documents().filter(|it| matches!(it.object.kind(), "ConfigMap" | "Secret")).collect_vec();
    for mut start in starts {
        if start.documents.iter().all(|id| reached_by.contains_key(id)) {
            continue;
        }
        for Resource { document, .. } in follow(builder, &mut start.part, &holders) {
            if !document.is_object() || is_flux_kustomization(document) {
                reached_by.insert(document.written_id, followed.len());
            }
        }
        followed.push(start);
    }
    let is_outermost =
        |(index, start): &(usize, Start)| !start.documents.iter().all(|id| reached_by.get(id) > Some(index));
    let mut parts = Vec::from_iter(followed.into_iter().enumerate().filter(is_outermost).map(|(_, start)| start.part));

    // These include one another, or are Components that nothing uses.
    let kustomizations = |part: &Part| {
        let documents = part.resources.iter().map(|it| &it.document);
        documents.filter(|it| !it.is_object()).map(|it| it.written_id).collect_vec()
    };
    let mut reached: HashSet<_> = parts.iter().flat_map(kustomizations).collect();
    for document in builder.kustomizations() {
        if !reached.contains(&document.id) {
            let part = Part::new(FoundBy::Kustomization, &document.source, builder.kustomize(document));
            reached.extend(kustomizations(&part));
            parts.push(part);
        }
    }
    parts
}

/// The kustomizations that no other includes, and by folder the files of Flux Kustomizations that none includes.
fn starts(builder: &mut Builder<'_>) -> Vec<Start> {
    let kustomizations = Vec::from_iter(builder.kustomizations().filter(|it| !it.object.at("kind").is("Component")));
    let built = Vec::from_iter(kustomizations.into_iter().map(|document| (document, builder.kustomize(document))));
    let mut starts = Vec::new();
    for (document, resources) in built.into_iter().filter(|(it, _)| !builder.used.contains(&it.file().key)) {
        let has_flux = resources.iter().any(|it| is_flux_kustomization(&it.document));
        let found_by = if has_flux { FoundBy::Flux } else { FoundBy::Kustomization };
        starts.push(Start { part: Part::new(found_by, &document.source, resources), documents: vec![document.id] });
    }
    let mut by_folder: IndexMap<_, Vec<_>> = IndexMap::new();
    for (key, contents) in builder.files.listed.iter().filter(|(key, _)| !builder.used.contains(*key)) {
        if contents.documents.iter().any(|it| is_flux_kustomization(it)) {
            by_folder.entry(key.parent()).or_default().push(contents);
        }
    }
    for files in by_folder.into_values() {
        let flux = files.iter().flat_map(|it| &it.documents).filter(|it| is_flux_kustomization(it));
        // With the same Kustomization in two files, each is a cluster.
        let are_clusters = !flux.map(|it| it.object.identity()).all_unique();
        for own in files.chunks(if are_clusters { 1 } else { files.len() }) {
            let Some(first) = own.first() else { continue };
            let documents = own.iter().flat_map(|it| &it.documents);
            let mut part =
                Part::new(FoundBy::Flux, &first.source, documents.clone().cloned().map(Resource::new).collect());
            part.home.extend(first.source.file.key.file_stem().filter(|_| are_clusters));
            let documents = documents.filter(|it| is_flux_kustomization(it)).map(|it| it.id).collect();
            starts.push(Start { part, documents });
        }
    }
    starts
}

/// Adds all that the part's Flux Kustomizations reach, and gives that.
fn follow<'p>(builder: &mut Builder<'_>, part: &'p mut Part, holders: &[&Arc<Document>]) -> &'p [Resource] {
    let (own, mut done, mut seen) = (part.resources.len(), 0, HashSet::new());
    let mut sources = HashSet::from([OWN_SOURCE.to_owned()]);
    builder.renew_budget();
    // Level by level, since the ConfigMap of a Kustomization's variables often comes with it or with its neighbour.
    while done < part.resources.len() {
        let level = part.resources.iter().skip(done).filter(|it| is_flux_kustomization(&it.document));
        let level = Vec::from_iter(level.map(|it| Resource { document: it.built(), route: it.route.clone() }));
        if done > 0 && !level.is_empty() {
            part.role = Role::Cluster;
        }
        done = part.resources.len();
        let mut deployed = Vec::new();
        for deployer in level {
            let (object, cluster) = (deployer.object(), &deployer.route.cluster);
            if seen.insert(format!("{:?}{}{cluster:?}", object.identity(), object.at("spec.path").json())) {
                let start = part.resources.len();
                part.resources.extend(deploy(builder, &deployer, &mut sources));
                deployed.push((deployer, start..part.resources.len()));
            }
        }
        for (deployer, range) in deployed.into_iter().filter(|(it, _)| it.object().at("spec.postBuild").exists()) {
            let variables = Edit::Variables(variables(builder, &deployer, &part.resources, holders));
            edit_later(part.resources.get_mut(range).into_iter().flatten().filter(|it| takes_variables(it)), variables);
        }
    }
    // An entry point that deploys itself counts once, as it is deployed.
    let deployed = part.resources.split_off(own);
    let again: HashSet<_> = deployed.iter().map(|it| it.document.written_id).collect();
    part.resources.retain(|it| !again.contains(&it.document.written_id));
    let own = part.resources.len();
    part.resources.extend(deployed);
    part.resources.get(own..).unwrap_or_default()
}

fn takes_variables(resource: &Resource) -> bool {
    let is_disabled = |key| resource.metadata(key, SUBSTITUTE).is_some_and(|it| it == "disabled");
    resource.object().node().json().contains("${") && !is_disabled("labels") && !is_disabled("annotations")
}

/// `sources` are the names of those that are known to be this repository.
fn deploy(builder: &mut Builder<'_>, deployer: &Resource, sources: &mut HashSet<String>) -> Vec<Resource> {
    let (document, files) = (&deployer.document, builder.files);
    let spec = document.value().get("spec");
    let (path, source) = (spec.get("path").str(), spec.at("sourceRef.name").str());
    // Every repository has a top, so that path alone does not show that this one is meant.
    let is_own = sources.contains(source);
    let is_there = |folder: &Path| files.has_any_under(folder);
    let is_top = is_top(path);
    let Some(folder) = document.file().below_any_top(path).find(|it| (is_own || !is_top) && is_there(it)) else {
        if is_own && !path.contains("${") {
            builder.refuse(spec.get("path"), format!("there is nothing at {}", quoted(path)));
        }
        return Vec::new();
    };
    sources.insert(source.to_owned());

    let mut resources = builder.kustomize_with(&folder, spec, document);
    for key in ["labels", "annotations"] {
        let pairs = spec.get("commonMetadata").get(key).clone();
        if pairs.exists() {
            edit_later(&mut resources, Edit::Metadata { key, pairs, in_templates: false, in_selectors: false });
        }
    }
    let cluster = other_cluster(&document.object).or(deployer.route.cluster.clone());
    reroute(&mut resources, |route| {
        route.files.push(document.source.clone());
        route.files.extend(deployer.route.files.iter().cloned());
        route.cluster.clone_from(&cluster);
    });
    resources
}

/// A ConfigMap or a Secret that the cluster is not seen to get may have been applied by hand, from elsewhere in the repository.
fn variables(
    builder: &mut Builder<'_>,
    deployer: &Resource,
    deployed: &[Resource],
    holders: &[&Arc<Document>],
) -> Variables {
    let (post_build, mut variables) = (deployer.document.value().at("spec.postBuild"), Variables::default());
    for source in post_build.get("substituteFrom").items() {
        let [kind, name] = ["kind", "name"].map(|key| source.get(key).str());
        builder.secrets_in_use.extend((kind == "Secret").then(|| name.to_owned()));
        let named = deployed.iter().filter(|it| it.kind() == kind && it.has_had_name(name));
        let namespace = deployer.object().namespace();
        let own = named.map(|it| (it.built(), it)).max_by_key(|(it, _)| it.object.namespace() == namespace);
        variables.files.extend(own.iter().flat_map(|(_, it)| it.route.files.iter().cloned()));
        let elsewhere = || {
            let named = holders.iter().filter(|it| it.object.kind() == kind && it.object.name() == Some(name));
            most_alike(&deployer.files().last()?.key, named.map(|it| (&*it.file().key, Arc::clone(it))))
        };
        let Some(holder) = own.map(|(document, _)| document).or_else(elsewhere) else {
            variables.is_partial = true;
            continue;
        };
        if kind == "Secret" {
            ["data", "stringData"].iter().for_each(|key| variables.add_hidden(holder.value().get(key)));
        } else {
            variables.add(holder.value().get("data"));
        }
        variables.files.push(holder.source.clone());
    }
    variables.add(post_build.get("substitute"));
    variables
}
