//! The AdmissionReview as it arrives.
//!
//! kube's own type fails the whole review, uid included, on one odd field, and builds a tree of
//! each object. This one reads only what is used.

use std::fmt;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, Visitor};

use super::limits::MAX_VALUES;
use crate::model::view::{Flag, Mapping};
use crate::model::{Action, Change, Deletion, Object, Origin, Sender};

#[derive(Deserialize)]
struct Review {
    request: Request,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    pub uid: String,
    #[serde(default)]
    kind: Mapping<Kind>,
    operation: String,
    sub_resource: Option<String>,
    namespace: Option<String>,
    #[serde(default)]
    user_info: Mapping<UserInfo>,
    #[serde(default)]
    dry_run: Flag,
    #[serde(default)]
    options: Mapping<Options>,
    object: Option<Object>,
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
}

#[derive(Default, Deserialize)]
struct Preconditions {
    uid: Option<String>,
}

/// A body that is not a review.
pub struct Malformed {
    /// Present if the body was sound as far as the uid.
    pub uid: Option<String>,
    pub cause: String,
}

impl Request {
    pub fn parse(body: &[u8]) -> Result<Self, Malformed> {
        let malformed = |cause| Malformed { uid: find_uid(body), cause };
        if has_too_many_values(body) {
            return Err(malformed(format!("it holds more than {MAX_VALUES} values")));
        }
        // serde's own message would quote the offending value.
        let Review { mut request } = serde_json::from_slice(body).map_err(|error| {
            let what = if error.is_data() { "a field is missing or has the wrong type" } else { "the JSON is invalid" };
            malformed(format!("{what} at line {}, column {}", error.line(), error.column()))
        })?;
        if request.writes_object() && request.object.is_none() {
            return Err(malformed(format!("a {} has no object", request.operation)));
        }

        if let Some(eviction) = request.object.as_ref().filter(|_| request.sub_resource.as_deref() == Some("eviction"))
        {
            // An Eviction carries the options of the delete that it asks for.
            request.options = eviction.at("deleteOptions").read().unwrap_or_default();
        }
        let Kind { group, version, kind } = &request.kind.0;
        for object in [&mut request.object, &mut request.old_object].into_iter().flatten() {
            if object.kind().is_empty() {
                object.assume_type(format!("{group}/{version}").trim_start_matches('/'), kind);
            }
            if let Some(namespace) = request.namespace.as_deref().filter(|namespace| !namespace.is_empty()) {
                object.assume_namespace(namespace);
            }
        }
        Ok(request)
    }

    fn writes_object(&self) -> bool {
        matches!(self.operation.as_str(), "CREATE" | "UPDATE") && self.sub_resource.as_deref().is_none_or(str::is_empty)
    }

    /// `None` for a request that no guard judges, such as a write to `/scale`.
    pub fn change(&self) -> Option<Change<'_>> {
        let Options { field_manager, grace_period_seconds, preconditions } = &self.options.0;
        let deletion = Deletion { grace_seconds: *grace_period_seconds, uid: preconditions.uid.as_deref() };
        let (object, old) = (self.object.as_ref(), self.old_object.as_ref());
        let (object, old, action) = match (self.operation.as_str(), self.sub_resource.as_deref().unwrap_or_default()) {
            ("CREATE" | "UPDATE", "") => (object?, old, Action::Write),
            ("UPDATE", "status") => (object?, old, Action::WriteStatus),
            ("DELETE", "") => (old?, None, Action::Delete(deletion)),
            ("CREATE", "eviction") => (object?, None, Action::Evict(deletion)),
            _ => return None,
        };
        let user = self.user_info.username.as_deref().unwrap_or_default();
        let sender = Sender { user, field_manager: field_manager.as_deref(), is_dry_run: self.dry_run.0 };
        Some(Change { object, old, origin: Origin::Review(sender, action) })
    }
}

/// Every value follows a comma or opens a list or mapping.
fn has_too_many_values(body: &[u8]) -> bool {
    let is_mark = |byte: &u8| matches!(byte, b',' | b'[' | b'{');
    let (mut is_in_string, mut is_escaped) = (false, false);
    let outside_strings = |byte: &&u8| {
        is_in_string ^= **byte == b'"' && !is_escaped;
        is_escaped = **byte == b'\\' && !is_escaped;
        !is_in_string
    };
    // The first two tests only spare most reviews the slower third.
    body.len() > MAX_VALUES
        && body.iter().copied().filter(is_mark).count() > MAX_VALUES
        && body.iter().filter(outside_strings).copied().filter(is_mark).count() > MAX_VALUES
}

pub fn find_uid(body: &[u8]) -> Option<String> {
    let mut uid = None;
    // Whatever is wrong after the uid does not matter here.
    let _ = Seek { keys: &["request", "uid"], found: &mut uid }
        .deserialize(&mut serde_json::Deserializer::from_slice(body));
    uid
}

/// Reads as far as the string under some keys, and keeps it even if the rest is broken.
struct Seek<'a> {
    keys: &'a [&'a str],
    found: &'a mut Option<String>,
}

impl<'de> DeserializeSeed<'de> for Seek<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        if self.keys.is_empty() {
            *self.found = Some(String::deserialize(deserializer)?);
            return Ok(());
        }
        deserializer.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for Seek<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a mapping")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            match self.keys.split_first() {
                Some((wanted, keys)) if *wanted == key => return map.next_value_seed(Seek { keys, found: self.found }),
                _ => map.next_value::<IgnoredAny>()?,
            };
        }
        Ok(())
    }
}
