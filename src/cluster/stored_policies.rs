//! The policies in the cluster, and which version of each is in force.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::finding::Finding;
use crate::object::Object;
use crate::policy::Policy;

#[derive(Clone, Default)]
pub struct StoredPolicies(pub(super) BTreeMap<String, Arc<Stored>>);

pub(super) struct Stored {
    pub object: Object,
    /// Its spec, or if that has faults the last one that had none.
    pub in_force: Option<Policy>,
    pub faults: Vec<Finding>,
}

impl StoredPolicies {
    pub fn replace<'a>(&mut self, objects: impl IntoIterator<Item = &'a Object>) {
        let mut before = std::mem::take(&mut self.0);
        for object in objects {
            let name = object.name().unwrap_or_default().to_owned();
            let earlier =
                before.remove(&name).filter(|earlier| earlier.object.at("metadata.uid") == object.at("metadata.uid"));
            let version = object.at("metadata.resourceVersion");
            let stored = match earlier {
                Some(same) if same.object.at("metadata.resourceVersion") == version => same,
                earlier => Arc::new(Stored::new(object.clone(), earlier)),
            };
            self.0.insert(name, stored);
        }
    }

    pub fn in_force(&self) -> impl Iterator<Item = &Policy> {
        self.0.values().filter_map(|stored| stored.in_force.as_ref())
    }

    pub fn count_invalid(&self) -> usize {
        self.0.values().filter(|stored| !stored.faults.is_empty()).count()
    }
}

impl Stored {
    fn new(object: Object, earlier: Option<Arc<Self>>) -> Self {
        let (faults, in_force) = match Policy::read(&object) {
            Ok(policy) => (Vec::new(), Some(policy)),
            Err(faults) => {
                if earlier.as_ref().is_none_or(|earlier| earlier.object.at("spec") != object.at("spec")) {
                    let fault = faults.first().map(ToString::to_string);
                    tracing::error!(policy = object.name(), fault, "the policy is invalid");
                }
                // The status remembers the last good spec for a replica that has just started.
                let accepted = Some(object.at("status.lastAccepted")).filter(|spec| spec.exists());
                let remembered = || Policy::from_spec(object.name()?, accepted?).ok();
                (faults, earlier.as_ref().and_then(|earlier| earlier.in_force.clone()).or_else(remembered))
            }
        };
        Self { object, in_force, faults }
    }
}
