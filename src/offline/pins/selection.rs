//! Which objects a kustomize patch or replacement is meant for.

use std::borrow::Cow;

use crate::object::{Node, Object};
use crate::source::Pattern;

/// An object's name and namespace after some of the kustomizations that include it.
#[derive(Clone, Default)]
pub struct Id {
    pub name: String,
    pub namespace: Option<String>,
}

impl Id {
    pub fn of(object: Node<'_>) -> Self {
        let metadata = object.get("metadata");
        let [name, namespace] = ["name", "namespace"].map(|key| metadata.get(key).text().map(Cow::into_owned));
        Self { name: name.unwrap_or_default(), namespace }
    }

    fn namespace_or_default(&self) -> &str {
        self.namespace.as_deref().unwrap_or("default")
    }
}

/// A patch with no target is for the object that has, or once had, its name and namespace.
pub fn is_namesake(patch: Node<'_>, object: &Object, ids: &[Id]) -> bool {
    if !patch.get("kind").is(object.kind()) {
        return false;
    }
    let own = Id::of(patch);
    ids.iter().any(|id| id.name == own.name && id.namespace_or_default() == own.namespace_or_default())
}

pub fn is_selected(selector: Node<'_>, object: &Object, ids: &[Id]) -> bool {
    let pattern = |key| selector.get(key).text().map(|text| Pattern::new(&text));
    pattern("kind").is_none_or(|kind| kind.matches(object.kind()))
        && pattern("group").is_none_or(|group| group.matches(object.group()))
        && pattern("name").is_none_or(|name| ids.iter().any(|id| name.matches(&id.name)))
        && pattern("namespace")
            .is_none_or(|namespace| ids.iter().any(|id| namespace.matches(id.namespace_or_default())))
        && selector.get("labelSelector").text().is_none_or(|terms| all_hold(&terms, |key| object.label(key)))
        && selector.get("annotationSelector").text().is_none_or(|terms| all_hold(&terms, |key| object.annotation(key)))
}

/// A selector as kubectl takes it, such as `app=db,tier notin (test, cache),!legacy`.
fn all_hold<'a>(selector: &str, value_of: impl Fn(&str) -> Option<Cow<'a, str>>) -> bool {
    let mut is_in_set = false;
    let ends_term = |c| {
        is_in_set = c == '(' || (is_in_set && c != ')');
        c == ',' && !is_in_set
    };
    selector.split(ends_term).all(|term| {
        let mut words = term.split(|c: char| c.is_whitespace() || "!=(),".contains(c)).filter(|it| !it.is_empty());
        let Some(key) = words.next() else { return true };
        let is_negated = if term.contains('(') { words.next() == Some("notin") } else { term.contains('!') };
        let names_values = term.contains(['=', '(']);
        value_of(key).is_some_and(|own| !names_values || words.any(|value| value == own)) != is_negated
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_form_of_a_label_selector() {
        let holds = |selector| all_hold(selector, |key| (key == "app").then(|| "db".into()));
        for selector in
            ["app=db", "app == db", "app", "!tier", "app!=web", "tier!=a", "app in (web, db),tier notin (a)"]
        {
            assert!(holds(selector), "{selector}");
        }
        for selector in
            ["app=web", "tier", "!app", "app!=db", "app notin (web,db)", "app in (a,b),app", "app=db,tier=a"]
        {
            assert!(!holds(selector), "{selector}");
        }
    }
}
