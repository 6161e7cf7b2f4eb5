//! A version that a carrier has seen, before anyone knows whose it is.

use super::{ChartStatus, FieldRef, Form, View, Written};
use crate::object::Node;

pub struct Sighting<'a> {
    pub subject: Subject<'a>,
    pub written: Written,
    /// Tells it from the document's other versions, and stays when lists are reordered.
    pub slot: &'a str,
    /// The release whose chart it is, or in whose values it stands.
    pub release: Option<&'a Release<'a>>,
    pub setting: Setting<'a>,
    pub hint: Hint,
}

/// An entry of kustomize's `images`.
pub struct PinnedImage {
    pub name: String,
    /// What it becomes.
    pub repository: String,
    pub written: Written,
}

/// What the place of an image suggests, from a server to none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hint {
    Server,
    /// A key such as `agentDb`, which servers have too.
    MayBeHelper,
    /// A key such as `backup`, whose volume would hold no server's data.
    LikelyHelper,
    /// A key such as `migrationJob` or `waitForDb`.
    Helper,
    /// An init container or a Job, by Kubernetes' own terms.
    RunsOnce,
}

#[derive(Clone, Copy)]
pub enum Subject<'a> {
    /// Its repository.
    Image(&'a str),
    /// Its name, and whatever shows where it is from: a URL, a name or both.
    Chart(&'a str, &'a str),
    /// Values under this key set a tag and no repository.
    Subchart(&'a str),
    /// What a Renovate comment calls it.
    Dependency(&'a str),
    /// The repository on a code host that it is fetched from.
    Project(&'a str),
    /// A comment gives the name of its system, and may give that of the chart whose number it is.
    Named { system: &'a str, chart: Option<&'a str> },
    /// One of Ansible's.
    Variable(&'a str),
    /// What follows the `+` of the version.
    Build(&'a str),
    /// A field that the catalogue itself names.
    Field,
    /// Text that may hold images, but is too much to read or cannot be parsed.
    Unread(&'a str),
}

/// What stands around it, which shows how the software is used.
/// Values are a chart's, or the mapping in them that holds an image.
#[derive(Clone, Copy)]
pub enum Setting<'a> {
    Bare,
    Container { container: Node<'a>, pod: Node<'a> },
    Values(&'a View<'a>),
}

impl<'a> Sighting<'a> {
    pub fn new(subject: Subject<'a>, written: Written, slot: &'a str) -> Self {
        Self { subject, written, slot, release: None, setting: Setting::Bare, hint: Hint::Server }
    }

    pub fn unread(text: &'a str, at: FieldRef) -> Self {
        Self::new(Subject::Unread(text), Written { text: String::new(), form: Form::Unread, at }, "")
    }
}

impl<'a> Setting<'a> {
    pub fn values(self) -> Option<&'a View<'a>> {
        if let Self::Values(view) = self { Some(view) } else { None }
    }

    /// A key of the container, or of the mapping that stands for it.
    pub fn get(self, key: &str) -> Node<'a> {
        match self {
            Self::Container { container, .. } => container.get(key),
            Self::Values(view) => view.get(key),
            Self::Bare => Node::default(),
        }
    }
}

/// The installation of a chart.
pub struct Release<'a> {
    /// `None` where the document is the release.
    pub name: Option<String>,
    /// The chart's name, which may follow its path or URL.
    pub chart: String,
    pub repository: String,
    pub version: Written,
    /// Where it goes: each sort of place, and its name.
    pub destination: Vec<(&'static str, String)>,
    pub status: ChartStatus,
    /// The images that kustomize sets in what its chart renders.
    pub pinned_images: &'a [PinnedImage],
}
