//! What a guard knows about objects other than the one being written.
//!
//! Guards do no I/O. One that lacks a fact stops with the query; the door answers it, from the
//! live API or from files, and runs the guard again.

use std::sync::Arc;

use super::{Finding, Object, Resource};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Query {
    pub resource: Resource,
    pub namespace: Option<String>,
    pub select: Select,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Select {
    Name(String),
    /// Every object whose field at this dotted path is this string.
    Field {
        path: &'static str,
        value: String,
    },
}

impl Query {
    /// Objects in the same namespace as `object`.
    pub fn beside(object: &Object, resource: Resource, select: Select) -> Self {
        Self { resource, namespace: object.namespace().map(str::to_owned), select }
    }
}

/// An object that a query found.
#[derive(Clone, Debug)]
pub struct Related {
    pub object: Arc<Object>,
    /// Offline, the same object before the change. It shows what runs when a file has no status.
    pub previous: Option<Arc<Object>>,
}

#[derive(Clone, Debug)]
pub enum Answer {
    /// May be empty. A missing CRD has no objects.
    Found(Vec<Related>),
    /// There is nowhere to look, or no telling which object is meant. The finding says which.
    Unknown(Box<Finding>),
    Failed(Failure),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    #[error("skewgate may not {permission}; grant its account that permission")]
    Forbidden { permission: String },
    #[error("skewgate could not {attempt} ({cause}); retry")]
    Unavailable { attempt: String, cause: String },
}

/// Why a guard could not finish. What it had found until then stands.
#[derive(Clone, Debug)]
pub enum Stop {
    Needs(Box<Query>),
    Unknown(Box<Finding>),
    Failed(Failure),
}

/// The answers gathered for one change.
#[derive(Debug, Default)]
pub struct Facts(Vec<(Query, Answer)>);

impl Facts {
    pub fn insert(&mut self, query: Query, answer: Answer) {
        self.0.push((query, answer));
    }

    pub fn all(&self, query: Query) -> Result<&[Related], Stop> {
        match self.0.iter().find(|(asked, _)| *asked == query) {
            None => Err(Stop::Needs(Box::new(query))),
            Some((_, Answer::Found(found))) => Ok(found),
            Some((_, Answer::Unknown(finding))) => Err(Stop::Unknown(finding.clone())),
            Some((_, Answer::Failed(failure))) => Err(Stop::Failed(failure.clone())),
        }
    }

    pub fn one(&self, query: Query) -> Result<Option<&Related>, Stop> {
        self.all(query).map(<[Related]>::first)
    }
}
