//! One line's part in a step: what to write there, and whether skewgate can.

use crate::judge::Tracked;
use crate::releases::{NoExactVersion, Wanted};
use crate::source::Place;
use crate::source::rewrite::{NotEditable, Replacement};
use crate::text::brief;

#[derive(Clone)]
pub struct Edit {
    /// As `file:line`, or as an object of a cluster.
    pub written_in: String,
    pub place: Option<Place>,
    pub environment: usize,
    pub old: String,
    pub new: Result<String, NoExactVersion>,
    has_digest: bool,
}

impl Edit {
    pub fn of(tracked: &Tracked, wanted: Wanted<'_>) -> Self {
        let (instance, field) = (&tracked.instance, tracked.field());
        let place = tracked.location().map(|location| location.place);
        let around = instance.object().follow(field.split_last().map_or(&[], |(_, parent)| parent));
        let is_whole_field = tracked.as_pin().is_none_or(|pin| pin.written.at.inner.is_empty());
        let is_pinned = instance.object().follow(&field).string().contains("@sha256:");
        Self {
            written_in: place
                .as_ref()
                .map_or_else(|| brief(&instance.document.file().bare_shown()), Place::file_and_line),
            place,
            environment: instance.position.0,
            old: tracked.text(),
            new: tracked.spell(wanted),
            has_digest: is_whole_field && (is_pinned || around.get("digest").text().is_some()),
        }
    }

    /// Or why it is left alone.
    pub fn replacement(&self) -> Result<Replacement, String> {
        let new = self.new.as_ref().map_err(|cause| format!("there is no exact version to write: {cause}"))?;
        let replacement = match &self.place {
            _ if self.has_digest => Err(NotEditable::Digest),
            Some(place) => Replacement::new(place.clone(), &self.old, new),
            None => Err(NotEditable::NoFile),
        };
        replacement.map_err(|cause| cause.to_string())
    }

    /// As it is told once it is made.
    pub fn summary(&self) -> String {
        format!(
            "{}: {} -> {}",
            brief(&self.written_in),
            brief(&self.old),
            brief(self.new.as_deref().unwrap_or_default())
        )
    }
}
