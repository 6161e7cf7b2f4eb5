//! The overrides that stand, and who set each.

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use crate::finding::{ALLOW_ANNOTATION, ALLOW_COMMENT, override_entries, overrides_on};
use crate::object::{FieldPath, Node, Object};
use crate::source::{Files, Place, author_of};
use crate::text::brief;

#[derive(Clone, Default)]
pub struct Override {
    /// `CODE=TOKEN`
    pub entry: String,
    /// `None` for one in a comment.
    pub object: Option<Arc<Object>>,
    /// `None` in a cluster.
    pub place: Option<Place>,
    /// The user whose write skewgate saw, or the author of the line.
    pub set_by: Option<String>,
    /// The program that wrote the annotation, as the API server noted it.
    pub manager: Option<String>,
}

impl Override {
    pub fn all_in(entries: &str) -> impl Iterator<Item = Self> {
        override_entries(entries)
            .unique()
            .map(|(code, token)| Self { entry: brief(&format!("{code}={token}")), ..Self::default() })
    }

    /// The caller adds the object.
    pub fn all_on(object: &Object) -> Vec<Self> {
        let key = format!("f:{ALLOW_ANNOTATION}");
        let owns = |it: &Node<'_>| it.get("fieldsV1").get("f:metadata").get("f:annotations").get(&key).exists();
        let manager = object.at("metadata.managedFields").items().find(owns).and_then(|it| it.get("manager").text());
        Self::all_in(&overrides_on(object)).map(|it| Self { manager: manager.as_deref().map(brief), ..it }).collect()
    }
}

/// Those on objects and in comments, each with the author of its line.
pub fn in_files(files: &Files<'_>) -> Vec<Override> {
    let mut found = Vec::new();
    for contents in files.listed.iter().filter(|(key, _)| files.is_named(key)).map(|(_, contents)| contents) {
        for document in contents.documents.iter().filter(|it| it.is_object()) {
            let place = || document.place_of(&FieldPath::from("metadata.annotations").key(ALLOW_ANNOTATION));
            let own = Override::all_on(&document.object).into_iter();
            found.extend(own.map(|it| Override { object: Some(document.object.clone()), place: place(), ..it }));
        }
        for (entries, place) in contents.source.comments(ALLOW_COMMENT) {
            found.extend(Override::all_in(entries).map(|it| Override { place: Some(place.clone()), ..it }));
        }
    }
    found.par_iter_mut().for_each(|it| {
        it.set_by =
            it.place.as_ref().and_then(|place| author_of(&place.source.file.path, place.line)).map(|it| brief(&it));
    });
    found
}
