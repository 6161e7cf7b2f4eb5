//! In a cluster, an Application takes the overrides of the ApplicationSet that made it. In files the builder gives it those.

use serde_json::json;

use crate::facts::{Facts, Query, Stop};
use crate::finding::{ALLOW_ANNOTATION, overrides_on};
use crate::object::{APPLICATION, APPLICATION_SET, Object};

/// The Application with its set's overrides beside its own. `None` for any other object, and if the set has none.
pub fn with_overrides_of_set(object: &Object, facts: &Facts) -> Result<Option<Object>, Stop> {
    if !object.is_a(&APPLICATION.kind) {
        return Ok(None);
    }
    let owner = object.owners().find(|owner| owner.get("kind").is(&APPLICATION_SET.kind.kind));
    let Some(name) = owner.and_then(|owner| owner.get("name").text()) else { return Ok(None) };
    let of_set = facts.object(Query::named_beside(object, APPLICATION_SET, name))?.map(overrides_on);
    Ok(of_set.filter(|overrides| !overrides.is_empty()).zip(object.to_value()).and_then(|(of_set, mut value)| {
        let both = format!("{of_set},{}", overrides_on(object));
        json_patch::merge(&mut value, &json!({"metadata": {"annotations": {ALLOW_ANNOTATION: both}}}));
        Some(Object::of(&value)?.placed(object.namespace(), false))
    }))
}
