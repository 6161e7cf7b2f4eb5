//! A value that knows where it stands, and a version as it was written there.

use std::borrow::Cow;

use crate::object::{FieldPath, Node, Object, Segment, Type};
use crate::rules::Image;

#[derive(Clone)]
pub struct Field<'a> {
    object: &'a Object,
    pub path: FieldPath,
    pub node: Node<'a>,
}

/// Where a finding points.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FieldRef {
    pub field: FieldPath,
    /// Where the field is a string of YAML, the path in that.
    pub inner: FieldPath,
}

#[derive(Clone, Debug)]
pub struct Written {
    pub text: String,
    pub form: Form,
    pub at: FieldRef,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// A string or an integer.
    Text,
    /// A number with a point, or any number in the field of a rule. Its trailing zeros may be lost.
    Fraction,
    Digest,
    /// Nothing is written, so the newest is taken.
    Absent,
    /// The text describes what stands there instead.
    Mistyped,
    /// The text is a digest of what could not be read, so that a change of it shows.
    Unread,
    /// It could not be worked out, or must not be shown. The text changes when it may have, and says no more.
    Hidden,
}

impl<'a> Field<'a> {
    pub fn root(object: &'a Object) -> Self {
        Self { object, path: FieldPath::default(), node: object.node() }
    }

    pub fn get(&self, key: &str) -> Self {
        self.descend(self.path.joined(&[key.into()]))
    }

    /// Under keys that are joined by dots.
    pub fn at(&self, keys: &str) -> Self {
        self.descend(keys.split('.').fold(self.path.clone(), FieldPath::key))
    }

    pub fn follow(&self, path: &FieldPath) -> Self {
        self.descend(self.path.joined(path))
    }

    /// `path` starts with this field's own.
    fn descend(&self, path: FieldPath) -> Self {
        let node = match path.split_at_checked(self.path.len()) {
            // The object knows where its keys stand, and so does not pass over its metadata again.
            Some(([] | [Segment::Key(_)], _)) | None => self.object.follow(&path),
            Some((_, rest)) => self.node.follow(rest),
        };
        Self { path, node, ..*self }
    }

    pub fn items(&self) -> impl Iterator<Item = Self> {
        let items = self.node.items().enumerate();
        items.map(|(index, node)| Self { path: self.path.clone().index(index), node, ..*self })
    }

    pub fn members(&self) -> impl Iterator<Item = Self> {
        let members = self.node.members().filter_map(|(key, node)| Some((key.str()?, node)));
        members.map(|(key, node)| Self { path: self.path.clone().key(&key), node, ..*self })
    }

    /// The fields that a path with one `[*]` stands for. Each comes with the key or the name of its item, which is empty if there is none.
    pub fn each_at(&self, path: &[Segment]) -> Vec<(String, Self)> {
        let mut sides = path.split(|segment| *segment == Segment::Each).map(|side| side.iter().cloned().collect());
        let start = self.follow(&sides.next().unwrap_or_default());
        let Some(rest) = sides.next() else { return vec![(String::new(), start)] };
        let of_item = |item: Self| {
            let key = item.path.last().and_then(Segment::as_key).map(str::to_owned);
            let name = key.or_else(|| item.text("name").map(String::from)).unwrap_or_default();
            Some((format!("{} {name}", start.path), item.follow(&rest))).filter(|(_, field)| field.node.exists())
        };
        start.items().chain(start.members()).filter_map(of_item).collect()
    }

    /// The string under these keys, unless it is empty.
    pub fn text(&self, keys: &str) -> Option<Cow<'a, str>> {
        self.node.at(keys).text()
    }

    /// As `text`, but empty if there is none.
    pub fn string(&self, keys: &str) -> String {
        self.text(keys).unwrap_or_default().into_owned()
    }

    /// Those of these keys that hold a string, each with it.
    pub fn texts(&self, keys: &[&'static str]) -> Vec<(&'static str, String)> {
        keys.iter().filter_map(|key| Some((*key, self.text(key)?.into_owned()))).collect()
    }

    pub fn reference(&self) -> FieldRef {
        FieldRef { field: self.path.clone(), inner: FieldPath::default() }
    }

    /// With `is_image`, it holds an image, whose tag is meant.
    pub fn version_or_tag(&self, is_image: bool) -> Written {
        match self.node.str().filter(|_| is_image) {
            Some(reference) => Written::tag_of(Image::split(reference.trim()), self.reference()),
            None => self.written(),
        }
    }

    pub fn written(&self) -> Written {
        Written::of(self.node, self.reference())
    }
}

impl Written {
    /// A digest after the version is left out.
    pub fn of(node: Node<'_>, at: FieldRef) -> Self {
        let (form, text) = match (node.kind(), node.str()) {
            (_, Some(text)) => match text.trim().split_once('@') {
                Some(("", digest)) => (Form::Digest, digest.to_owned()),
                Some((version, _)) => (Form::Text, version.to_owned()),
                None if text.trim().is_empty() => (Form::Absent, String::new()),
                None => (Form::Text, text.trim().to_owned()),
            },
            (Type::Absent, _) => (Form::Absent, String::new()),
            (Type::Number, _) if node.json().contains('.') => (Form::Fraction, node.json().to_owned()),
            (Type::Number, _) => (Form::Text, node.json().to_owned()),
            _ => (Form::Mistyped, node.describe()),
        };
        Self { text, form, at }
    }

    pub fn tag_of(image: Image<'_>, at: FieldRef) -> Self {
        let (form, text) = match (image.tag, image.digest) {
            (Some(tag), _) => (Form::Text, tag),
            (None, Some(digest)) => (Form::Digest, digest),
            (None, None) => (Form::Absent, ""),
        };
        Self { text: text.to_owned(), form, at }
    }

    pub fn is_version(&self) -> bool {
        matches!(self.form, Form::Text | Form::Fraction)
    }
}
