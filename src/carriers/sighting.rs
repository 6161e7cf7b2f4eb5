//! A version that a carrier has seen, before anyone knows whose it is.

use super::{ChartStatus, View, Written};
use crate::object::Node;

pub struct Sighting<'a> {
    pub subject: Subject<'a>,
    pub written: Written,
    /// Tells it from the document's other versions, and stays when lists are reordered.
    pub slot: &'a str,
    /// The name of its release, where a document holds several.
    pub release: Option<&'a str>,
    /// Where that release goes: each sort of place, and its name.
    pub destination: &'a [(&'static str, String)],
    pub status: Option<&'a ChartStatus>,
    pub setting: Setting<'a>,
}

#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Image {
        repository: &'a str,
    },
    /// `repository` is whatever shows where the chart is from: a URL, a name or both.
    Chart {
        name: &'a str,
        repository: &'a str,
    },
    /// Values under this key set a tag and no repository.
    Subchart {
        name: &'a str,
    },
    /// What a Renovate comment calls it.
    Dependency {
        name: &'a str,
    },
    /// What follows the `+` of the version.
    Build {
        label: &'a str,
    },
}

/// What stands around it, which shows how the software is used.
#[derive(Clone, Copy)]
pub enum Setting<'a> {
    Bare,
    Container {
        container: Node<'a>,
        volumes: Node<'a>,
    },
    /// A chart's values, or the mapping in them that holds an image.
    Values(&'a View<'a>),
}

impl<'a> Sighting<'a> {
    pub fn new(subject: Subject<'a>, written: Written, slot: &'a str) -> Self {
        Self { subject, written, slot, release: None, destination: &[], status: None, setting: Setting::Bare }
    }
}

impl<'a> Setting<'a> {
    /// A key of the container, or of the mapping that stands for it.
    pub fn get(self, key: &str) -> Node<'a> {
        match self {
            Self::Container { container, .. } => container.get(key),
            Self::Values(view) => view.node_at(key),
            Self::Bare => Node::default(),
        }
    }
}
