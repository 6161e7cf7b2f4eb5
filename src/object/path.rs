//! The path of a field: `spec.containers[name=db].image`, `status.history[0].version`,
//! `metadata.labels["app.kubernetes.io/version"]`.

use std::fmt;

use derive_more::Deref;
use smol_str::SmolStr;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deref)]
#[deref(forward)]
pub struct FieldPath(Vec<Segment>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, derive_more::From)]
pub enum Segment {
    #[from(&str)]
    Key(SmolStr),
    Index(usize),
    /// The first item of a list whose `key` is `value`.
    Item {
        key: String,
        value: String,
    },
    /// Every item of a list.
    Each,
}

impl FieldPath {
    /// Reads a path as a policy writes it. The error says how to mend it.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let (mut path, dotted) = (Self::default(), format!(".{text}"));
        let mut rest = dotted.as_str();
        while !rest.is_empty() {
            (path, rest) = if let Some(after) = rest.strip_prefix("[\"") {
                let (key, after) = after.split_once("\"]").ok_or("a [\" has no \"]")?;
                (path.key(key), after)
            } else if let Some(after) = rest.strip_prefix('[') {
                let (inside, after) = after.split_once(']').ok_or("a [ has no ]")?;
                (path.then(list_segment(inside).ok_or("pick a list item with [0] or [name=db]")?), after)
            } else {
                let after = rest.strip_prefix('.').ok_or("put a dot after ]")?;
                let (key, after) = after.split_at(after.find(['.', '[']).unwrap_or(after.len()));
                if !(key.is_ascii() && is_plain(key)) {
                    return Err("write keys joined by dots, such as spec.version, and any other key as [\"a.b/c\"]");
                }
                (path.key(key), after)
            };
        }
        Ok(path)
    }

    pub fn then(mut self, segment: Segment) -> Self {
        self.0.push(segment);
        self
    }

    /// Adds one key, which may hold dots.
    pub fn key(self, key: &str) -> Self {
        self.then(key.into())
    }

    pub fn index(self, index: usize) -> Self {
        self.then(Segment::Index(index))
    }

    pub fn join(mut self, tail: &[Segment]) -> Self {
        self.0.extend_from_slice(tail);
        self
    }

    /// As `join`, into a new path.
    pub fn joined(&self, tail: &[Segment]) -> Self {
        Self([&self.0, tail].concat())
    }

    /// The path without its list items, which stays the same when a list is reordered.
    pub fn keys_only(&self) -> Self {
        Self(self.0.iter().filter(|segment| matches!(segment, Segment::Key(_))).cloned().collect())
    }
}

impl Segment {
    pub fn as_key(&self) -> Option<&str> {
        if let Self::Key(key) = self { Some(key) } else { None }
    }
}

fn is_plain(key: &str) -> bool {
    !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
}

fn list_segment(inside: &str) -> Option<Segment> {
    match inside.split_once('=') {
        Some((key, value)) => {
            let is_bare = !value.is_empty() && !value.contains(['=', '"', '\'', ' ']);
            (is_plain(key) && is_bare).then(|| Segment::Item { key: key.to_owned(), value: value.to_owned() })
        }
        None if inside == "*" => Some(Segment::Each),
        None => inside.parse().ok().map(Segment::Index),
    }
}

impl FromIterator<Segment> for FieldPath {
    fn from_iter<I: IntoIterator<Item = Segment>>(segments: I) -> Self {
        Self(segments.into_iter().collect())
    }
}

/// From keys joined by dots.
impl From<&str> for FieldPath {
    fn from(dotted: &str) -> Self {
        dotted.split('.').fold(Self::default(), Self::key)
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(position, segment)| match segment {
            Segment::Index(index) => write!(f, "[{index}]"),
            Segment::Item { key, value } => write!(f, "[{key}={value}]"),
            Segment::Each => f.write_str("[*]"),
            Segment::Key(key) if !is_plain(key) => write!(f, "[{key:?}]"),
            Segment::Key(key) if position == 0 => f.write_str(key),
            Segment::Key(key) => write!(f, ".{key}"),
        })
    }
}
