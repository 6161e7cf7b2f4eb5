//! One write to one object, whichever door it came through.

use super::{Node, Object};

#[derive(Clone, Copy, Debug)]
pub struct Change<'a> {
    pub object: &'a Object,
    /// `None` on a create.
    pub old: Option<&'a Object>,
    pub origin: Origin<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin<'a> {
    /// An AdmissionReview: the API server has already filled in its defaults.
    Review { dry_run: bool, field_manager: Option<&'a str> },
    /// A file, as its author wrote it.
    File,
}

impl<'a> Change<'a> {
    /// Whether this write sets or alters the field at a dotted path.
    pub fn alters(&self, path: &str) -> bool {
        self.object.at(path) != self.old_at(path)
    }

    /// Whether faults in this field are wanted: it is altered, or this is a [`baseline`](Self::baseline).
    pub fn touches(&self, path: &str) -> bool {
        self.is_baseline() || self.alters(path)
    }

    pub fn is_baseline(&self) -> bool {
        self.old.is_some_and(|old| std::ptr::eq(old, self.object))
    }

    /// Absent on a create.
    pub fn old_at(&self, path: &str) -> Node<'a> {
        self.old.map(|old| old.at(path)).unwrap_or_default()
    }

    /// The old object written over itself, which shows the faults that it already had.
    pub fn baseline(&self) -> Option<Self> {
        self.old.map(|old| Self { object: old, ..*self })
    }

    pub fn is_dry_run(&self) -> bool {
        matches!(self.origin, Origin::Review { dry_run: true, .. })
    }
}
