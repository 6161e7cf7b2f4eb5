//! What one place gets, and how that was found.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Resource;
use crate::rules::Version;
use crate::source::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoundBy {
    Policy,
    Cluster,
    Render,
    Flux,
    Destination,
    Helmfile,
    Fleet,
    Terraform,
    /// A Terraform plan.
    Plan,
    Compose,
    /// A chart with one environment's values.
    Chart,
    Kustomization,
    Files,
    /// It holds the files that join no environment.
    Nothing,
}

/// Why a part is in its environment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Joined {
    AsItsOwn,
    ByName,
    AsTheOnlyOne,
}

pub struct Environment {
    pub name: String,
    pub found_by: FoundBy,
    /// It is known to be another cluster than every other environment that is distinct.
    pub is_distinct: bool,
    /// As a policy declares it.
    pub kubernetes: Option<Version>,
    /// The file that each of its parts starts from.
    pub roots: Vec<(Arc<Source>, Joined)>,
    pub resources: Vec<Resource>,
}

/// What a part is to a cluster.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// Its core: a Flux entry point, or its control plane in Terraform.
    Cluster,
    /// One application among many.
    Member,
    /// Nothing, as a managed database or a Compose project. It has no say in how other parts are grouped.
    Alone,
}

/// Resources that surely go to one cluster.
#[derive(Clone)]
pub struct Part {
    pub found_by: FoundBy,
    pub root: Arc<Source>,
    /// The folder whose names say which cluster it may be for.
    pub home: PathBuf,
    /// The name that its tool gives the place where it goes.
    pub target: Option<String>,
    pub role: Role,
    pub resources: Vec<Resource>,
}

impl Part {
    pub fn new(found_by: FoundBy, root: &Arc<Source>, resources: Vec<Resource>) -> Self {
        let folder = root.file.key.parent().unwrap_or(Path::new(""));
        let home = folder.parent().filter(|_| folder.ends_with("flux-system")).unwrap_or(folder).to_owned();
        Self { found_by, root: root.clone(), home, target: None, role: Role::Member, resources }
    }

    pub fn for_target(self, name: &str) -> Self {
        Self { home: name.replace('/', "").into(), target: Some(name.to_owned()), ..self }
    }
}

impl Environment {
    pub fn new(name: String, found_by: FoundBy, is_distinct: bool) -> Self {
        Self { name, found_by, is_distinct, kubernetes: None, roots: Vec::new(), resources: Vec::new() }
    }

    /// Whether it is known to be no part of any other.
    pub fn is_alone(&self) -> bool {
        matches!(self.found_by, FoundBy::Destination | FoundBy::Compose)
    }

    /// `None` for the files that join no environment.
    pub fn shown_name(&self) -> Option<&str> {
        (self.found_by != FoundBy::Nothing).then_some(&self.name)
    }

    /// The name that its Talos or eksctl configuration gives the cluster, and the file of that.
    pub fn cluster_name(&self) -> Option<(String, &Path)> {
        self.resources.iter().find_map(|Resource { document, .. }| {
            let name = match document.object.group() {
                "eksctl.io" => document.object.name()?.into(),
                _ if document.file().name().starts_with("talconfig") => document.object.at("clusterName").text()?,
                _ => return None,
            };
            Some((name.into_owned(), &*document.file().key))
        })
    }
}
