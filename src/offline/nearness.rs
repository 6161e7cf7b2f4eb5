//! Finds what lies nearest to a file, at a cost that does not grow with what lies further away.

use std::path::Path;

use crate::source::Source;

/// Sorted by path, so that all that is under one folder stands together.
pub struct ByPath<'a, T>(Vec<(&'a Path, T)>);

impl<'a, T> FromIterator<(&'a Source, T)> for ByPath<'a, T> {
    fn from_iter<I: IntoIterator<Item = (&'a Source, T)>>(items: I) -> Self {
        let mut items = Vec::from_iter(items.into_iter().map(|(source, item)| (source.file.bare_path(), item)));
        items.sort_by_key(|(path, _)| *path);
        Self(items)
    }
}

impl<'a, T> ByPath<'a, T> {
    /// What is in this file, or under this folder.
    pub fn under(&self, place: &Path) -> &[(&'a Path, T)] {
        let rest = self.0.split_at(self.0.partition_point(|(path, _)| *path < place)).1;
        rest.split_at(rest.partition_point(|(path, _)| path.starts_with(place))).0
    }

    /// The file itself or the nearest folder above it that holds anything, and what that is.
    pub fn nearest<'s>(&self, to: &'s Source) -> (&'s Path, &[(&'a Path, T)]) {
        upwards(to)
            .map(|place| (place, self.under(place)))
            .find(|(_, found)| !found.is_empty())
            .unwrap_or((Path::new(""), &[]))
    }
}

/// The file that both are, or the nearest folder that holds both.
pub fn shared_place<'s>(a: &'s Source, b: &Source) -> &'s Path {
    upwards(a).find(|place| b.file.bare_path().starts_with(place)).unwrap_or(Path::new(""))
}

/// It ends with the empty path, which holds everything.
fn upwards(source: &Source) -> impl Iterator<Item = &Path> {
    source.file.bare_path().ancestors().chain([Path::new("")])
}
