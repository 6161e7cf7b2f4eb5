//! Documents to environments: what each cluster gets, after every patch and variable.
//!
//! Each tool's builder makes [`Part`]s, such as one overlay or all that one Flux entry point reaches. `grouping` puts
//! the parts together. What a document refers to is filled in, so that a carrier follows no link itself.

mod argo;
mod builder;
mod compose;
mod destinations;
mod environment;
mod fleet;
mod flux;
mod glob;
mod grouping;
mod helm;
mod helmfile;
mod kustomize;
mod links;
mod marks;
mod references;
mod release;
mod resource;
mod secret_lines;
mod template;
mod terraform;
mod variables;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;

use self::builder::Builder;
pub use self::builder::Problem;
pub use self::compose::COMPOSE;
pub use self::destinations::other_cluster;
use self::environment::Part;
pub use self::environment::{Environment, FoundBy, Joined};
pub use self::helm::HAS_NO_CLAIM;
pub use self::kustomize::is_remote;
pub use self::links::Links;
pub use self::release::{IS_PARTIAL, RELEASE};
pub use self::resource::{CONTENT, Resource};
pub use self::secret_lines::SecretLines;
pub use self::template::UNKNOWN;
pub use self::terraform::{Plan, TERRAFORM, TERRAFORM_KIND};
use crate::catalog::Catalog;
use crate::policy::format::EnvironmentSpec;
use crate::source::{Document, DocumentId, Files};

#[derive(Default)]
pub struct Build {
    pub environments: Vec<Environment>,
    /// What could not be built, or is not modelled.
    pub problems: Vec<Problem>,
    /// The files that were read as patches or templates, and so need not be sound by themselves.
    pub fragments: HashSet<PathBuf>,
}

/// What a resource is that one cluster cannot have twice. Two parts that share a claim are in two environments.
type ClaimsOf<'a> = &'a dyn Fn(&Resource) -> Vec<u64>;

/// What a build takes from the policies.
pub struct Setup<'a> {
    pub catalog: &'a Catalog,
    pub declared: &'a [EnvironmentSpec],
    pub claims: ClaimsOf<'a>,
}

impl Build {
    /// `counterpart` has the files of the revision that this one will be compared with.
    pub fn of<'a>(files: &'a Files<'a>, counterpart: Option<&'a Files<'a>>, setup: &Setup<'a>) -> Self {
        let mut builder = Builder::new(files, counterpart, setup.catalog);
        let outside_kubernetes = [terraform::parts(&mut builder), compose::parts(&mut builder)].concat();
        let mut parts = [fleet::parts(&mut builder), helmfile::parts(&mut builder)].concat();
        parts.splice(..0, flux::parts(&mut builder));
        let resources = parts.iter().flat_map(|part| &part.resources);
        let reached: HashSet<DocumentId> = resources.map(|it| it.document.written_id).collect();
        let is_free = |it: &&Arc<Document>| {
            it.is_of_lines() || !(reached.contains(&it.id) || builder.used.contains(&it.file().key))
        };
        let secrets = SecretLines::of(files);
        // Of a file of values, only the images are read.
        let is_secret = |it: &Document| secrets.has_whole(&it.file().key) && !it.file().is_values();
        parts.extend(parts_of_files(files.documents().filter(is_free).filter(|it| !is_secret(it))));

        let used_before = builder.used.clone();
        argo::follow(&mut builder, &mut parts);
        let charts = helm::parts(&mut builder);
        let consumed = references::fill(&mut parts, &builder);
        let is_taken =
            |key: &PathBuf| consumed.contains(key) || (builder.used.contains(key) && !used_before.contains(key));
        parts.retain(|part| part.found_by != FoundBy::Files || !is_taken(&part.root.file.key));
        parts.extend(charts.into_iter().chain(outside_kubernetes));
        parts.extend(parts_of_files(&marks::documents(&mut builder, &secrets)));
        secrets.report_changed(&mut builder, &parts);

        let environments = grouping::group(parts, setup.declared, setup.claims);
        Self { environments, problems: builder.problems.into_values().collect(), fragments: builder.fragments }
    }

    /// With no tool applied.
    pub fn as_written(documents: &[Arc<Document>], setup: &Setup<'_>) -> Self {
        Self {
            environments: grouping::group(parts_of_files(documents), setup.declared, setup.claims),
            ..Self::default()
        }
    }

    /// Each list of documents is all that one cluster gets.
    pub fn of_clusters(found_by: FoundBy, clusters: impl IntoIterator<Item = (String, Vec<Arc<Document>>)>) -> Self {
        let environment = |(name, documents): (String, Vec<_>)| Environment {
            resources: documents.into_iter().map(Resource::new).collect(),
            ..Environment::new(name, found_by, true)
        };
        Self { environments: clusters.into_iter().map(environment).collect(), ..Self::default() }
    }

    /// Of some items, in the order of their environments, those of one environment. If it has none, those of the
    /// environments that may be the same cluster.
    pub fn within_reach<'i, T>(&self, environment: usize, items: &'i [(usize, T)]) -> Vec<&'i (usize, T)> {
        let own = items.iter().skip(items.partition_point(|(at, _)| *at < environment));
        let own = Vec::from_iter(own.take_while(|(at, _)| *at == environment));
        if own.is_empty() { items.iter().filter(|(at, _)| self.may_be_one(environment, *at)).collect() } else { own }
    }

    /// A hub's destination has none, so a large fleet is not searched for each of its clusters.
    pub fn others_that_may_be(&self, own: usize) -> impl Iterator<Item = usize> {
        let is_alone = self.environments.get(own).is_some_and(Environment::is_alone);
        let count = if is_alone { 0 } else { self.environments.len() };
        (0..count).filter(move |other| *other != own && self.may_be_one(own, *other))
    }

    pub fn may_be_one(&self, one: usize, other: usize) -> bool {
        let Some((a, b)) = self.environments.get(one).zip(self.environments.get(other)) else { return false };
        !(a.is_alone() || b.is_alone() || (a.is_distinct && b.is_distinct))
    }
}

/// The files that a kustomization names as patches.
pub fn patch_files(files: &Files<'_>, catalog: &Catalog) -> HashSet<PathBuf> {
    let mut builder = Builder::new(files, None, catalog);
    builder.kustomizations().for_each(|document| drop(builder.kustomize(document)));
    builder.fragments
}

/// One for each file.
fn parts_of_files<'d>(documents: impl IntoIterator<Item = &'d Arc<Document>>) -> Vec<Part> {
    let mut parts = IndexMap::new();
    for document in documents {
        let part = parts
            .entry(&document.file().key)
            .or_insert_with(|| Part::new(FoundBy::Files, &document.source, Vec::new()));
        part.resources.push(Resource::new(document.clone()));
    }
    parts.into_values().collect()
}
