//! One thing that skewgate has to say about one object.

use std::borrow::Cow;

use k8s_openapi::api::core::v1::ObjectReference;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use crate::object::{GroupKind, Object};
use crate::text::{brief, cut, is_dns_name};

/// The API server's limit on an Event's note.
const MAX_NOTE_BYTES: usize = 1024;

/// Notices that are equal are folded into one, with a count.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Notice {
    pub subject: Subject,
    /// What skewgate was doing.
    pub action: &'static str,
    pub reason: Cow<'static, str>,
    pub is_warning: bool,
    pub note: String,
    pub decision: Option<Decision>,
}

impl Notice {
    pub fn warning(subject: Subject, action: &'static str, reason: impl Into<Cow<'static, str>>, note: String) -> Self {
        let note = cut(note, MAX_NOTE_BYTES);
        Self { subject, action, reason: reason.into(), is_warning: true, note, decision: None }
    }
}

/// Its name is the reason of the Event, and the category in a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, IntoStaticStr)]
pub enum Outcome {
    Denied,
    WouldDeny,
    Overridden,
    Excepted,
    /// The write adds an entry to the object's overrides.
    OverrideSet,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Decision {
    pub outcome: Outcome,
    pub user: String,
    pub guard: Option<String>,
    pub code: String,
    /// The override that was used or set, as `CODE=TOKEN`.
    pub entry: Option<String>,
}

/// Names an object, and shows nothing else of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Subject {
    pub api_version: String,
    pub kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uid: Option<String>,
}

impl Subject {
    pub fn of(object: &Object) -> Self {
        Self {
            api_version: brief(object.api_version()),
            kind: brief(object.kind()),
            // It goes into a URL.
            namespace: object.namespace().filter(|name| is_dns_name(name)).map(Into::into),
            name: brief(object.name().unwrap_or_default()),
            uid: object.at("metadata.uid").text().map(|uid| brief(&uid)),
        }
    }

    pub fn is_a(&self, GroupKind { group, kind }: &GroupKind) -> bool {
        self.kind == *kind && self.api_version.rsplit_once('/').map_or("", |(group, _)| group) == group
    }

    pub fn reference(&self) -> ObjectReference {
        let Self { api_version, kind, namespace, name, uid } = self.clone();
        let (api_version, kind, name) = (Some(api_version), Some(kind), Some(name));
        ObjectReference { api_version, kind, namespace, name, uid, ..ObjectReference::default() }
    }
}
