//! A document on its way to one cluster.
//!
//! Many clusters get the same base under another namespace or with other variables. Such edits wait in a route that
//! the resources share, and are made only where somebody reads the result.

use std::borrow::Cow;
use std::sync::Arc;

use super::variables::Variables;
use crate::finding::Doubt;
use crate::object::{FieldPath, Object};
use crate::source::{Document, File, Source, Value, fingerprint};

/// The key under which a document gets what it refers to, where there is no path to replace.
pub const CONTENT: &str = "$content";
/// Those of Kubernetes' own kinds that kustomize gives no namespace.
const CLUSTER_KINDS: &str = "APIService CSIDriver ClusterRole ClusterRoleBinding CustomResourceDefinition IngressClass \
    MutatingWebhookConfiguration Namespace Node PersistentVolume PriorityClass RuntimeClass StorageClass \
    ValidatingWebhookConfiguration";
const KINDS_WITH_FIXED_NAMES: [&str; 3] = ["APIService", "CustomResourceDefinition", "Namespace"];
const WORKLOAD_KINDS: [&str; 4] = ["DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"];

#[derive(Clone)]
pub struct Resource {
    /// Without the edits that wait in its route.
    pub document: Arc<Document>,
    pub route: Arc<Route>,
}

#[derive(Clone, Default)]
pub struct Route {
    /// The files that have a say in it, the outermost last.
    pub files: Vec<Arc<Source>>,
    /// The namespace that a kustomization gave it.
    pub namespace: Option<String>,
    /// What kustomizations put before and after its name.
    pub affixes: (String, String),
    /// The cluster that a hub sends it to.
    pub cluster: Option<String>,
    pub doubt: Option<Doubt>,
    /// Some of its variables come from outside the repository, so a default may not count.
    pub has_unseen_variables: bool,
    /// It is a generated ConfigMap, to whose name kustomize adds a hash of its data.
    pub has_hashed_name: bool,
    former_ids: Vec<Id>,
    waiting: Vec<Arc<Edit>>,
    waiting_fingerprint: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Id {
    pub name: String,
    pub namespace: Option<String>,
}

impl Id {
    pub fn namespace(&self) -> &str {
        self.namespace.as_deref().unwrap_or("default")
    }
}

/// The `key` of metadata is `labels` or `annotations`.
#[derive(serde::Serialize)]
pub enum Edit {
    Namespace(String),
    Name { prefix: String, suffix: String },
    Metadata { key: &'static str, pairs: Value, in_templates: bool, in_selectors: bool },
    Variables(Variables),
}

/// Changes the route of each resource. Neighbours that shared one still do.
pub fn reroute<'r>(resources: impl IntoIterator<Item = &'r mut Resource>, change: impl Fn(&mut Route)) {
    let mut last: Option<(Arc<Route>, Arc<Route>)> = None;
    for resource in resources {
        last.take_if(|(before, _)| !Arc::ptr_eq(before, &resource.route));
        let (_, after) = last.get_or_insert_with(|| {
            let mut route = Route::clone(&resource.route);
            change(&mut route);
            (resource.route.clone(), route.into())
        });
        resource.route = after.clone();
    }
}

pub fn edit_later<'r>(resources: impl IntoIterator<Item = &'r mut Resource>, edit: Edit) {
    let (own_fingerprint, edit) = (fingerprint(serde_json::to_string(&edit).ok()), Arc::new(edit));
    reroute(resources, |route| {
        match &*edit {
            Edit::Namespace(namespace) => route.namespace = Some(namespace.clone()),
            Edit::Name { prefix, suffix } => {
                route.affixes = (format!("{prefix}{}", route.affixes.0), format!("{}{suffix}", route.affixes.1));
            }
            Edit::Variables(variables) => {
                route.files.splice(..0, variables.files.iter().cloned());
                route.has_unseen_variables |= variables.is_partial;
            }
            Edit::Metadata { .. } => {}
        }
        route.waiting.push(edit.clone());
        route.waiting_fingerprint = fingerprint((route.waiting_fingerprint, own_fingerprint));
    });
}

impl Resource {
    pub fn new(document: Arc<Document>) -> Self {
        static DIRECT: std::sync::LazyLock<Arc<Route>> = std::sync::LazyLock::new(Arc::default);
        Self { document, route: DIRECT.clone() }
    }

    /// One that was made from these files too, the outermost last.
    pub fn with_files(document: Arc<Document>, files: Vec<Arc<Source>>) -> Self {
        Self { document, route: Route { files, ..Route::default() }.into() }
    }

    /// A document that was made of [`Self::built`] and of these files, and that goes the same way.
    pub fn made_into(&self, document: Arc<Document>, mut files: Vec<Arc<Source>>) -> Self {
        let Route { namespace, affixes, cluster, doubt, has_unseen_variables, .. } = Route::clone(&self.route);
        files.extend(self.route.files.iter().cloned());
        let route = Route { files, namespace, affixes, cluster, doubt, has_unseen_variables, ..Route::default() };
        Self { document, route: route.into() }
    }

    pub fn doubted(mut self, doubt: Option<Doubt>) -> Self {
        if doubt.is_some() {
            Arc::make_mut(&mut self.route).doubt = doubt;
        }
        self
    }

    /// Without the edits that wait.
    pub fn object(&self) -> &Object {
        &self.document.object
    }

    pub fn kind(&self) -> &str {
        self.object().kind()
    }

    /// Keeps it as it is if the value is no object.
    pub fn set_value(&mut self, value: Value) {
        self.document = self.document.with_value(value).unwrap_or(self.document.clone());
    }

    pub fn doubt_patches(&mut self) {
        Arc::make_mut(&mut self.route).doubt = Some(Doubt::NotApplied);
    }

    /// Resources with the same one are built alike.
    pub fn fingerprint(&self) -> (u64, u64) {
        (self.document.fingerprint(), self.route.waiting_fingerprint)
    }

    /// Its own, and then those of its route.
    pub fn files(&self) -> impl Iterator<Item = &File> {
        [self.document.file()].into_iter().chain(self.route.files.iter().map(|source| &source.file))
    }

    /// Whether more than its name and namespace is still to change.
    pub fn awaits_content(&self) -> bool {
        self.route.waiting.iter().any(|edit| matches!(**edit, Edit::Metadata { .. } | Edit::Variables(_)))
    }

    /// All that it has had, the present one last.
    pub fn ids(&self) -> Vec<Id> {
        let (object, mut ids) = (&self.document.object, self.route.former_ids.clone());
        let mut id =
            Id { name: object.name().unwrap_or_default().into(), namespace: object.namespace().map(Into::into) };
        for edit in &self.route.waiting {
            let next = edit.rename(object, &id);
            ids.extend(next.map(|next| std::mem::replace(&mut id, next)));
        }
        ids.push(id);
        ids
    }

    /// Whether it has had the `name` and the `namespace` of this mapping at one time.
    pub fn has_had(&self, metadata: &Value) -> bool {
        let (name, namespace) = (metadata.get("name").str(), metadata.get("namespace").text().unwrap_or("default"));
        self.ids().iter().any(|id| id.name == name && id.namespace() == namespace)
    }

    pub fn has_had_name(&self, name: &str) -> bool {
        self.ids().iter().any(|id| id.name == name)
    }

    /// An entry of its `labels` or `annotations`.
    pub fn metadata(&self, wanted: &str, name: &str) -> Option<Cow<'_, str>> {
        let added = self.route.waiting.iter().rev().find_map(|edit| match &**edit {
            Edit::Metadata { key, pairs, .. } if *key == wanted => Some(pairs.get(name)).filter(|it| it.exists()),
            _ => None,
        });
        added.map(|value| value.str().into()).or_else(|| self.object().at("metadata").get(wanted).get(name).str())
    }

    /// With every edit made.
    pub fn built(&self) -> Arc<Document> {
        let Self { document, route } = self;
        if route.waiting.is_empty() || !document.is_object() {
            return document.clone();
        }
        let mut value = document.value().clone();
        route.waiting.iter().for_each(|edit| edit.apply(&document.object, &mut value));
        let id = self.ids().pop().unwrap_or_default();
        let (name, namespace) = (Some(id.name).filter(|it| !it.is_empty()), id.namespace);
        for (key, text) in Some("metadata.name").zip(name).into_iter().chain(Some("metadata.namespace").zip(namespace))
        {
            value.set(&FieldPath::from(key), value.at(key).with(&*text));
        }
        document.with_value(value).unwrap_or(document.clone())
    }

    /// Gives it the value that `by` has made of [`Self::built`].
    pub fn replace(&mut self, value: Value, by: &Arc<Source>) -> Result<(), String> {
        let former_ids = self.ids();
        self.document = self.document.with_value(value).ok_or("the result is no object")?;
        let route = Arc::make_mut(&mut self.route);
        (route.former_ids, route.waiting, route.waiting_fingerprint) = (former_ids, Vec::new(), 0);
        route.files.push(by.clone());
        Ok(())
    }
}

impl Edit {
    fn rename(&self, object: &Object, Id { name, namespace }: &Id) -> Option<Id> {
        let (kind, is_cluster_kind) = (object.kind(), || CLUSTER_KINDS.split(' ').any(|it| it == object.kind()));
        let (name, namespace) = match self {
            Self::Namespace(given) if kind == "Namespace" => (given.clone(), None),
            Self::Namespace(given) if !is_cluster_kind() => (name.clone(), Some(given.clone())),
            Self::Name { .. } if KINDS_WITH_FIXED_NAMES.contains(&kind) => return None,
            Self::Name { prefix, suffix } => (format!("{prefix}{name}{suffix}"), namespace.clone()),
            Self::Variables(given) => (given.in_text(name), namespace.as_deref().map(|it| given.in_text(it))),
            _ => return None,
        };
        Some(Id { name, namespace })
    }

    /// All but the name and the namespace.
    fn apply(&self, object: &Object, value: &mut Value) {
        match self {
            Self::Metadata { key, pairs, in_templates, in_selectors } => {
                let is_workload = object.group() == "apps" && WORKLOAD_KINDS.contains(&object.kind());
                let places = [
                    (true, FieldPath::from("metadata").key(key)),
                    (is_workload && *in_templates, FieldPath::from("spec.template.metadata").key(key)),
                    (is_workload && *in_selectors, FieldPath::from("spec.selector.matchLabels")),
                ];
                for (_, place) in places.iter().filter(|(is_wanted, _)| *is_wanted) {
                    pairs.members().for_each(|(name, text)| value.set(&place.clone().key(name), text.clone()));
                }
            }
            Self::Variables(variables) => *value = variables.in_value(value),
            Self::Namespace(_) | Self::Name { .. } => {}
        }
    }
}
