//! The conditions in an object's status.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, Time};
use k8s_openapi::jiff::Timestamp;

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
