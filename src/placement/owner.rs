//! The controllers whose pods are placed.

use k8s_openapi::api::apps::v1::{ReplicaSet, StatefulSet};
use k8s_openapi::api::batch::v1::Job;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::OwnerReference;
use kube::{Api, Client};

use crate::cluster::api::{self, Error};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Owner {
    pub kind: Kind,
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// That of a Deployment or an Argo Rollout too.
    ReplicaSet,
    StatefulSet,
    Job,
}

/// What decides a new pod's group, besides the Topology.
pub enum Seating {
    /// By the pods that are there, of so many in all.
    Counted { size: u64 },
    /// By the pod's ordinal.
    Numbered { first: u64 },
}

impl Owner {
    /// Other API groups have kinds of these names, which behave otherwise.
    pub fn among(owners: &[OwnerReference]) -> Option<Self> {
        let owner = owners.iter().find(|it| it.controller == Some(true))?;
        let kind = match (&*owner.api_version, &*owner.kind) {
            ("apps/v1", "ReplicaSet") => Kind::ReplicaSet,
            ("apps/v1", "StatefulSet") => Kind::StatefulSet,
            ("batch/v1", "Job") => Kind::Job,
            _ => return None,
        };
        Some(Self { kind, name: owner.name.clone() })
    }

    /// It is read afresh, since its pods often arrive before a watch would tell of its new size.
    pub async fn seating(&self, client: &Client, namespace: &str) -> Result<Seating, Error> {
        let number = |number: Option<i32>| number.and_then(|it| it.try_into().ok()).unwrap_or_default();
        let (client, name) = (client.clone(), &self.name);
        Ok(match self.kind {
            Kind::ReplicaSet => {
                let set = api::briefly(Api::<ReplicaSet>::namespaced(client, namespace).get(name)).await?;
                Seating::Counted { size: number(set.spec.and_then(|spec| spec.replicas)) }
            }
            Kind::Job => {
                let spec =
                    api::briefly(Api::<Job>::namespaced(client, namespace).get(name)).await?.spec.unwrap_or_default();
                Seating::Counted { size: number(spec.parallelism.into_iter().chain(spec.completions).min()) }
            }
            Kind::StatefulSet => {
                let set = api::briefly(Api::<StatefulSet>::namespaced(client, namespace).get(name)).await?;
                Seating::Numbered { first: number(set.spec.and_then(|spec| spec.ordinals?.start)) }
            }
        })
    }
}
