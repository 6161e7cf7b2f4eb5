//! Helm values. They come in layers, which are merged once.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use foldhash::HashMap;
use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::Value;
use smol_str::SmolStr;

use super::{Field, FieldRef, Form, Written};
use crate::object::{FieldPath, Node, Segment, Type};
use crate::rules::Image;
use crate::source;

/// Deeper than any chart goes.
pub const MAX_DEPTH: usize = 16;
/// A release has a few files and some dozens of parameters.
const MAX_LAYERS: usize = 200;
/// Real values are passed over a few dozen times. Crafted ones could hold a review up.
const MAX_PASSES: usize = 256;
/// Small values with many images may take more passes than that, and still no time.
const FREE_BYTES: usize = 64 << 20;
/// What looking at one key counts as.
const BYTES_PER_KEY: usize = 16;
const REPOSITORY_KEYS: [&str; 4] = ["repository", "repo", "name", "image"];

#[derive(Default)]
pub struct Values<'a> {
    /// A later one wins.
    layers: Vec<Layer<'a>>,
    merged: OnceCell<String>,
    /// The places at which a layer that cannot be seen may set anything.
    hidden: Vec<FieldPath>,
    /// The layers that are one too many or cannot be parsed, as text.
    unread: Vec<(String, FieldRef)>,
    /// How many bytes may be passed over in looking for keys, and how many have been.
    budget: usize,
    spent: Cell<usize>,
    /// Whether a word is anywhere in them. Each image asks for the same few.
    words: RefCell<HashMap<SmolStr, bool>>,
}

struct Layer<'a> {
    json: Cow<'a, str>,
    field: FieldPath,
    form: LayerForm,
}

enum LayerForm {
    Mapping,
    Yaml,
    /// One value, as after `--set`.
    Parameter,
}

/// One place in the merged values.
#[derive(Clone)]
pub struct View<'a> {
    values: &'a Values<'a>,
    pub path: FieldPath,
    node: Node<'a>,
    /// The place whose children it was listed among. Going back up from there costs no pass over the values.
    parent: Option<Rc<Self>>,
    /// Its members, once its children have been listed.
    members: Option<Rc<Members<'a>>>,
}

type Members<'a> = IndexMap<Cow<'a, str>, Node<'a>, foldhash::fast::RandomState>;

impl<'a> Values<'a> {
    fn push(&mut self, json: Option<Cow<'a, str>>, field: &Field<'_>, form: LayerForm) {
        match json {
            Some(json) if json == "null" => {}
            Some(json) if self.layers.len() < MAX_LAYERS => {
                self.budget += MAX_PASSES * json.len();
                self.layers.push(Layer { json, field: field.path.clone(), form });
            }
            json => {
                self.hide_if(true);
                self.unread.push((json.unwrap_or(field.node.json().into()).into_owned(), field.reference()));
            }
        }
    }

    /// A mapping, or a string of YAML.
    pub fn add(&mut self, field: &Field<'a>) {
        match (field.node.kind(), field.node.str()) {
            (Type::Mapping, _) => self.push(Some(field.node.json().into()), field, LayerForm::Mapping),
            (_, Some(yaml)) => self.push(source::embedded_json(&yaml).map(Cow::from), field, LayerForm::Yaml),
            _ => {}
        }
    }

    /// A builder puts a file's content in the place of its path. A path that is left could not be read.
    pub fn add_files(&mut self, files: impl IntoIterator<Item = Field<'a>>) {
        for file in files {
            if file.node.kind() == Type::String { self.hide_if(true) } else { self.add(&file) }
        }
    }

    pub fn hide_if(&mut self, has_hidden_layer: bool) {
        self.hidden.extend(has_hidden_layer.then(FieldPath::default));
    }

    /// A value that cannot be seen is set here.
    pub fn hide(&mut self, dotted: &str) {
        self.hidden.push(dotted.split(['[', '\\']).next().unwrap_or_default().into());
    }

    /// As `--set image.tag=1.2` would.
    pub fn set(&mut self, dotted: &str, field: &Field<'_>) {
        let nest = |inner, key| Value::from_iter([(key, inner)]);
        let value = field.node.to_value().map(|value| if value == "null" { Value::Null } else { value });
        let nested = value.map(|value| dotted.rsplitn(MAX_DEPTH, '.').fold(value, nest));
        self.push(nested.map(|value| value.to_string().into()), field, LayerForm::Parameter);
    }

    /// A list of `name` and `value`.
    pub fn set_each(&mut self, parameters: &Field<'_>) {
        for parameter in parameters.items() {
            self.set(&parameter.text("name").unwrap_or_default(), &parameter.get("value"));
        }
    }

    fn pass_over<'n>(&self, node: Node<'n>) -> Node<'n> {
        self.spent.set(self.spent.get().saturating_add(node.json().len()));
        node
    }

    pub fn root(&self) -> View<'_> {
        let nodes = Vec::from_iter(self.layers.iter().map(|layer| Node::from_valid(&layer.json)));
        let node = match nodes[..] {
            [] => Node::default(),
            [only] => only,
            _ => Node::from_valid(self.merged.get_or_init(|| merge(&nodes, 0).into_owned())),
        };
        View { values: self, path: FieldPath::default(), node, parent: None, members: None }
    }
}

/// As Helm does it: mappings merge, and anything else replaces what came before. So a null removes it.
fn merge<'n>(layers: &[Node<'n>], depth: usize) -> Cow<'n, str> {
    let mappings = layers.rsplit(|node| node.kind() != Type::Mapping).next().unwrap_or_default();
    if mappings.len() < 2 || depth > MAX_DEPTH {
        return layers.last().copied().unwrap_or_default().json().into();
    }
    let mut members: IndexMap<_, Vec<_>> = IndexMap::new();
    for (key, value) in mappings.iter().flat_map(|mapping| mapping.members()) {
        members.entry(key.json()).or_default().push(value);
    }
    let mut members = members.iter().map(|(key, values)| format!("{key}:{}", merge(values, depth + 1)));
    format!("{{{}}}", members.join(",")).into()
}

impl<'a> View<'a> {
    pub fn follow(&self, path: &[Segment]) -> Self {
        Self { path: self.path.joined(path), node: self.node_under(path), parent: None, members: None, ..*self }
    }

    /// As `follow(path).node()`, without the cost of a view.
    pub fn node_under(&self, path: &[Segment]) -> Node<'a> {
        let (start, rest) = match (path, &self.members) {
            ([Segment::Key(key), rest @ ..], Some(all)) => (all.get(key.as_str()).copied().unwrap_or_default(), rest),
            _ => (self.node, path),
        };
        self.values.pass_over(start).follow(rest)
    }

    /// The same place, with its keys found once for all who ask for one.
    pub fn listed(&self) -> Self {
        let list = || Rc::new(self.whole().members().filter_map(|(key, value)| Some((key.str()?, value))).collect());
        Self { members: Some(self.members.clone().unwrap_or_else(list)), ..self.clone() }
    }

    /// Under keys that are joined by dots.
    pub fn at(&self, keys: &str) -> Self {
        self.follow(&FieldPath::from(keys))
    }

    /// The value under one key.
    pub fn get(&self, key: &str) -> Node<'a> {
        self.node_under(&[key.into()])
    }

    pub fn parent(&self) -> Option<&Self> {
        self.parent.as_deref()
    }

    /// The view at the first `depth` steps of its path.
    pub fn ancestor(&self, depth: usize) -> Cow<'_, Self> {
        match self.parent() {
            _ if depth >= self.path.len() => Cow::Borrowed(self),
            Some(parent) => parent.ancestor(depth),
            None => Cow::Owned(self.values.root().follow(self.path.get(..depth).unwrap_or_default())),
        }
    }

    pub fn node(&self) -> Node<'a> {
        self.node
    }

    /// The same, for one who will read all of it.
    pub fn whole(&self) -> Node<'a> {
        self.values.pass_over(self.node)
    }

    /// Whether a layer that cannot be seen may set something here.
    pub fn is_partial(&self) -> bool {
        self.values.hidden.iter().any(|hidden| hidden.starts_with(&self.path) || self.path.starts_with(hidden))
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.whole().json().contains(word)
    }

    /// Whether a word is anywhere in the values, not only here.
    pub fn is_among(&self, word: &str) -> bool {
        *self.values.words.borrow_mut().entry(word.into()).or_insert_with(|| self.values.root().mentions(word))
    }

    /// Reading more of these values would take too long.
    pub fn is_out_of_budget(&self) -> bool {
        self.values.spent.get() > FREE_BYTES + self.values.budget
    }

    pub fn unread_layers(&self) -> &'a [(String, FieldRef)] {
        &self.values.unread
    }

    pub fn is_switched_off(&self) -> bool {
        self.get("enabled").json() == "false"
    }

    /// In the last layer that sets it.
    pub fn reference(&self) -> FieldRef {
        let sets_it = |it: &&Layer<'_>| self.values.pass_over(Node::from_valid(&it.json)).follow(&self.path).exists();
        let Some((first, later)) = self.values.layers.split_first() else { return FieldRef::default() };
        let mut later = later.iter().rev().take_while(|_| !self.is_out_of_budget());
        let Layer { field, form, .. } = later.find(sets_it).unwrap_or(first);
        match form {
            LayerForm::Mapping => FieldRef { field: field.joined(&self.path), ..FieldRef::default() },
            LayerForm::Yaml => FieldRef { field: field.clone(), inner: self.path.clone() },
            LayerForm::Parameter => FieldRef { field: field.clone(), ..FieldRef::default() },
        }
    }

    /// The tag at a path, alone or in an image, and the repository if that is given too.
    pub fn tag(&self, path: &[Segment]) -> Option<(Option<String>, Written)> {
        let (last, parent) = path.split_last()?;
        let beside = if parent.is_empty() { Cow::Borrowed(self) } else { Cow::Owned(self.follow(parent)) };
        let own = Some(beside.follow(std::slice::from_ref(last))).filter(|own| own.node.exists())?;
        let text = own.node.string();
        let image = Image::split(text.trim());
        if image.tag.is_some() || image.repository.contains('/') {
            image.tag.or(image.digest)?;
            return Some((Some(image.repository.to_owned()), Written::tag_of(image, own.reference())));
        }
        let written =
            Some(Written::of(own.node, own.reference())).filter(|it| it.is_version() || it.form == Form::Digest)?;
        let text_at = |key: &str| beside.get(key).text();
        let repository = REPOSITORY_KEYS.into_iter().find_map(text_at).map(|path| match text_at("registry") {
            Some(registry) => format!("{registry}/{path}"),
            None => path.into_owned(),
        });
        Some((repository, written))
    }

    /// Each with its key, or with an item's name or index.
    pub fn children(&self) -> Vec<(Cow<'a, str>, Self)> {
        self.children_where(|_, _| true)
    }

    /// `is_wanted` is given a key, which for an item is empty, and a value.
    pub fn children_where(&self, is_wanted: impl Fn(&str, Node<'_>) -> bool) -> Vec<(Cow<'a, str>, Self)> {
        let parent = Rc::new(self.listed());
        let members = parent.members.iter().flat_map(|all| all.iter());
        self.values.spent.set(self.values.spent.get().saturating_add(members.clone().count() * BYTES_PER_KEY));
        let child = |segment, node| {
            let path = self.path.joined(&[segment]);
            Self { path, node, parent: Some(parent.clone()), members: None, ..*self }
        };
        let name = |index, item: Node<'a>| item.get("name").str().unwrap_or_else(|| format!("[{index}]").into());
        let items = self.node.items().enumerate().filter(|(_, item)| is_wanted("", *item));
        let members = members.filter(|(key, node)| node.exists() && is_wanted(key, **node));
        let members = members.map(|(key, node)| (key.clone(), child(key.as_ref().into(), *node)));
        members.chain(items.map(|(index, item)| (name(index, item), child(Segment::Index(index), item)))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::object::Object;

    #[test]
    fn the_budget_ends_after_a_bounded_number_of_passes() {
        let object = Object::of_mapping(&serde_json::json!({"a": "x".repeat(1 << 20)})).unwrap();
        let mut values = Values::default();
        values.add(&Field::root(&object));
        let root = values.root();
        let passes = (0..2 * MAX_PASSES).take_while(|_| root.mentions("x") && !root.is_out_of_budget()).count();
        assert_eq!(passes, MAX_PASSES + (FREE_BYTES >> 20) - 1);
    }
}
