//! What skewgate says about an object in the cluster: Events, and the conditions in its status.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, Time};
use k8s_openapi::jiff::Timestamp;
use kube::Client;
use kube::runtime::events::{Event, EventType, Recorder, Reporter};

/// The API server's limit on an Event's note.
const MAX_NOTE_BYTES: usize = 1024;

pub fn recorder(client: Client) -> Recorder {
    Recorder::new(client, Reporter { controller: "skewgate".into(), instance: std::env::var("HOSTNAME").ok() })
}

pub fn event(type_: EventType, action: &str, reason: &str, mut note: String) -> Event {
    note.truncate(note.floor_char_boundary(MAX_NOTE_BYTES));
    Event { type_, reason: reason.into(), action: action.into(), note: Some(note), secondary: None }
}

/// It has no time until [`set_times`] gives it one.
pub fn condition(kind: &str, holds: bool, reason: &str, message: String) -> Condition {
    Condition {
        type_: kind.into(),
        status: if holds { "True" } else { "False" }.into(),
        reason: reason.into(),
        message,
        last_transition_time: Time(Timestamp::UNIX_EPOCH),
        observed_generation: None,
    }
}

/// A condition whose status is as stored keeps its time.
pub fn set_times(conditions: &mut [Condition], stored: &[Condition]) {
    for condition in conditions {
        let same = stored.iter().find(|old| old.type_ == condition.type_ && old.status == condition.status);
        condition.last_transition_time = same.map_or(Time(Timestamp::now()), |old| old.last_transition_time.clone());
    }
}
