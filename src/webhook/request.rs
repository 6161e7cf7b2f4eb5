//! The AdmissionReview as it arrives.
//!
//! kube's own type fails the whole review, uid included, on one odd field, and builds a tree of
//! each object. This one reads only what is used.

use serde::Deserialize;

use crate::cluster::doctor::PROBE_NAME;
use crate::facts::Query;
use crate::object::view::{Flag, Mapping};
use crate::object::{Action, Change, Deletion, Malformed, Object, Origin, POD, Reader, Sender};
use crate::records::decision::Write;

#[derive(Default)]
pub struct AdmissionRequest {
    pub uid: String,
    kind: Mapping<Kind>,
    operation: String,
    sub_resource: String,
    namespace: Option<String>,
    user_info: Mapping<UserInfo>,
    dry_run: Flag,
    options: Mapping<Options>,
    pub object: Option<Object>,
    old_object: Option<Object>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Kind {
    group: String,
    version: String,
    kind: String,
}

#[derive(Default, Deserialize)]
struct UserInfo {
    username: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Options {
    field_manager: Option<String>,
    grace_period_seconds: Option<i64>,
    #[serde(default)]
    preconditions: Mapping<Preconditions>,
    /// Only an Eviction's is not in the request's own `dryRun` too.
    dry_run: Option<Vec<String>>,
}

#[derive(Default, Deserialize)]
struct Preconditions {
    uid: Option<String>,
}

impl AdmissionRequest {
    /// The error says why the body is no review, and quotes none of it.
    pub fn parse(body: &[u8]) -> Result<Self, String> {
        let text =
            std::str::from_utf8(body).map_err(|error| format!("it is not UTF-8 at byte {}", error.valid_up_to()))?;
        let (mut request, mut reader, mut has_uid) = (Self::default(), Reader::new(text), false);
        let read = reader.mapping(|reader, key| match &*key {
            "request" => reader.mapping(|reader, key| {
                has_uid |= key == "uid";
                request.read_member(reader, &key)
            }),
            _ => reader.skip(),
        });
        read.and_then(|()| reader.end()).map_err(|malformed| malformed.to_string())?;
        let writes_object = matches!((&*request.operation, &*request.sub_resource), ("CREATE" | "UPDATE", ""));
        if !has_uid || request.operation.is_empty() || (writes_object && request.object.is_none()) {
            return Err("the request lacks its uid, its operation or its object".to_owned());
        }

        if let Some(eviction) = request.object.as_ref().filter(|_| request.sub_resource == "eviction") {
            // An Eviction carries the options of the delete that it asks for.
            request.options = eviction.at("deleteOptions").read().unwrap_or_default();
        }
        let Kind { group, version, kind } = &request.kind.0;
        for object in [&mut request.object, &mut request.old_object].into_iter().flatten() {
            if object.kind().is_empty() {
                object.assume_type(format!("{group}/{version}").trim_start_matches('/'), kind);
            }
            if let Some(namespace) =
                request.namespace.as_deref().filter(|it| !it.is_empty() && object.namespace().is_none())
            {
                *object = std::mem::take(object).placed(Some(namespace), false);
            }
        }
        Ok(request)
    }

    fn read_member(&mut self, reader: &mut Reader<'_>, key: &str) -> Result<(), Malformed> {
        match key {
            "uid" => self.uid = reader.value()?,
            "kind" => self.kind = reader.value()?,
            "operation" => self.operation = reader.value()?,
            "subResource" => self.sub_resource = reader.value::<Option<_>>()?.unwrap_or_default(),
            "namespace" => self.namespace = reader.value()?,
            "userInfo" => self.user_info = reader.value()?,
            "dryRun" => self.dry_run = reader.value()?,
            "options" => self.options = reader.value()?,
            "object" => self.object = Object::read(reader)?,
            "oldObject" => self.old_object = Object::read(reader)?,
            _ => reader.skip()?,
        }
        Ok(())
    }

    fn deletion(&self) -> Deletion<'_> {
        Deletion { grace_seconds: self.options.grace_period_seconds, uid: self.options.preconditions.uid.as_deref() }
    }

    pub fn hastily_evicted_pod(&self) -> Option<Query> {
        let eviction =
            self.object.as_ref().filter(|_| self.sub_resource == "eviction" && self.deletion().has_short_grace())?;
        Some(Query::named_beside(eviction, POD, eviction.name()?))
    }

    pub fn turn_into_delete_of(&mut self, pod: Option<Object>) {
        (self.operation, self.sub_resource, self.old_object) = ("DELETE".into(), String::new(), pod);
    }

    pub fn is_dry_run(&self) -> bool {
        self.dry_run.0 || self.options.dry_run.as_ref().is_some_and(|stages| !stages.is_empty())
    }

    /// `skewgate doctor` sends these to see that a review gets here, and they are nobody's change.
    pub fn is_probe(&self) -> bool {
        self.is_dry_run() && self.object.as_ref().is_some_and(|object| object.name() == Some(PROBE_NAME))
    }

    /// Who asks for what. For a delete, the object is the one that would go.
    pub fn write(&self) -> Option<Write<'_>> {
        let stored = self.old_object.as_ref();
        let object = if self.operation == "DELETE" { stored } else { self.object.as_ref() };
        Some(Write { object: object?, stored, user: self.user() })
    }

    fn user(&self) -> &str {
        self.user_info.username.as_deref().unwrap_or_default()
    }

    /// `None` for a request that no guard judges, such as a write to `/scale`.
    pub fn change(&self) -> Option<Change<'_>> {
        let (object, old) = (self.object.as_ref(), self.old_object.as_ref());
        let (object, old, action) = match (self.operation.as_str(), self.sub_resource.as_str()) {
            ("CREATE" | "UPDATE", "") => (object?, old, Action::Write),
            ("UPDATE", "status") => (object?, old, Action::WriteStatus),
            ("DELETE", "") => (old?, None, Action::Delete(self.deletion())),
            _ => return None,
        };
        let field_manager = self.options.field_manager.as_deref();
        let sender = Sender { user: self.user(), field_manager, is_dry_run: self.is_dry_run() };
        Some(Change::new(object, old, Origin::Review(sender, action)))
    }
}
