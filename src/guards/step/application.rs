//! Joins an Application and the ApplicationSet that made it, whose overrides count for it.

use crate::carriers::argo::{APPLICATION, APPLICATION_SET};
use crate::facts::{Attempt, Facts, Permission, Query};
use crate::object::Object;

pub fn reads() -> Permission {
    Permission::get(&APPLICATION_SET)
}

/// `None` for any other object, and if it cannot be had.
pub fn set_of<'f>(application: &Object, facts: &'f Facts) -> Attempt<Option<&'f Object>> {
    let owner = application.owners().find(|owner| owner.get("kind").is(&APPLICATION_SET.kind.kind));
    let name = owner.filter(|_| application.is_a(&APPLICATION.kind)).and_then(|owner| owner.get("name").text());
    let Some(name) = name else { return Ok(None) };
    Ok(facts.all_or_none(Query::named_beside(application, APPLICATION_SET, name))?.next())
}
