//! Helm values, which come in layers, and the images in them.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use indexmap::IndexMap;
use serde_json::Value;

use super::{Field, Form, Spot, Written};
use crate::object::{FieldPath, Node, Segment, Type};
use crate::rules::image::Image;
use crate::source::{self, Document};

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
pub struct Values {
    /// A later one wins.
    layers: Vec<Layer>,
    /// Some layer could not be seen.
    pub is_partial: bool,
    /// The layers that are one too many or cannot be parsed, as text.
    unread: Vec<(String, Spot)>,
    /// How many bytes may be passed over in looking for keys, and how many have been.
    budget: usize,
    spent: Cell<usize>,
    /// Whether a word is anywhere in them. Each image asks for the same few.
    words: RefCell<HashMap<String, bool>>,
}

struct Layer {
    json: String,
    spot: Spot,
    /// It stands in one string, so a finding can point no further into it.
    is_embedded: bool,
}

/// One place in the values, through all layers.
#[derive(Clone)]
pub struct View<'a> {
    values: &'a Values,
    pub path: FieldPath,
    nodes: Nodes<'a>,
    /// The place whose children it was listed among. Going back up from there costs no pass over the values.
    parent: Option<Rc<Self>>,
    /// Its nodes by key, once its children have been listed.
    members: Option<Rc<IndexMap<Cow<'a, str>, Nodes<'a>>>>,
}

type Nodes<'a> = Vec<(Node<'a>, &'a Layer)>;

impl Values {
    fn push(&mut self, json: Option<String>, field: &Field<'_>, is_embedded: bool) {
        match json {
            Some(json) if self.layers.len() < MAX_LAYERS => {
                self.budget += MAX_PASSES * json.len();
                self.layers.push(Layer { json, spot: field.spot(), is_embedded });
            }
            json => {
                self.is_partial = true;
                self.unread.push((json.unwrap_or_else(|| field.node.json().to_owned()), field.spot()));
            }
        }
    }

    /// A mapping, or a string of YAML.
    pub fn add(&mut self, field: &Field<'_>) {
        match (field.node.kind(), field.node.str()) {
            (Type::Mapping, _) => self.push(Some(field.node.json().to_owned()), field, false),
            (_, Some(yaml)) => self.push(source::embedded_json(&yaml), field, true),
            _ => {}
        }
    }

    pub fn add_file(&mut self, file: Option<Document>) {
        match file {
            Some(file) => self.add(&Field::of(&file)),
            None => self.is_partial = true,
        }
    }

    /// As `--set image.tag=1.2` would.
    pub fn set(&mut self, dotted: &str, field: &Field<'_>) {
        let nest = |inner, key| Value::from_iter([(key, inner)]);
        let nested = field.node.to_value().map(|value| dotted.rsplitn(MAX_DEPTH, '.').fold(value, nest));
        self.push(nested.map(|value| value.to_string()), field, true);
    }

    /// A list of `name` and `value`.
    pub fn set_each(&mut self, parameters: &Field<'_>) {
        for parameter in parameters.items() {
            self.set(&parameter.text("name").unwrap_or_default(), &parameter.get("value"));
        }
    }

    fn pass_over<'a>(&self, node: Node<'a>) -> Node<'a> {
        self.spent.set(self.spent.get().saturating_add(node.json().len()));
        node
    }

    pub fn root(&self) -> View<'_> {
        let nodes = self.layers.iter().map(|layer| (Node::from_valid(&layer.json), layer)).collect();
        View { values: self, path: FieldPath::default(), nodes, parent: None, members: None }
    }
}

impl<'a> View<'a> {
    pub fn follow(&self, path: &[Segment]) -> Self {
        let (nodes, rest) =
            match path.split_first().and_then(|(first, rest)| Some((self.member(first.as_key()?)?, rest))) {
                Some(found) => found,
                None => (&*self.nodes, path),
            };
        let nodes = nodes.iter().map(|(node, layer)| (self.values.pass_over(*node).follow(rest), *layer));
        Self {
            values: self.values,
            path: path.iter().cloned().fold(self.path.clone(), FieldPath::then),
            nodes: nodes.filter(|(node, _)| node.exists()).collect(),
            parent: None,
            members: None,
        }
    }

    /// `None` unless its children have been listed.
    fn member(&self, key: &str) -> Option<&[(Node<'a>, &'a Layer)]> {
        Some(self.members.as_ref()?.get(key).map_or(&[], Vec::as_slice))
    }

    /// Under keys that are joined by dots.
    pub fn at(&self, keys: &str) -> Self {
        self.follow(&FieldPath::from(keys))
    }

    /// As `at(keys).node()`, without the cost of a view.
    pub fn node_at(&self, keys: &str) -> Node<'a> {
        if let Some(nodes) = self.member(keys).filter(|_| !keys.contains('.')) {
            return nodes.last().map(|(node, _)| *node).unwrap_or_default();
        }
        let nodes = self.nodes.iter().rev().map(|(node, _)| self.values.pass_over(*node).at(keys));
        nodes.into_iter().find(|node| node.exists()).unwrap_or_default()
    }

    pub fn parent(&self) -> Option<&Self> {
        self.parent.as_deref()
    }

    /// The view at the first `depth` steps of its path.
    pub fn ancestor(&self, depth: usize) -> Self {
        match self.parent() {
            _ if depth >= self.path.len() => self.clone(),
            Some(parent) => parent.ancestor(depth),
            None => self.values.root().follow(self.path.get(..depth).unwrap_or_default()),
        }
    }

    /// What the last layer that has anything here says.
    pub fn node(&self) -> Node<'a> {
        self.nodes.last().map(|(node, _)| *node).unwrap_or_default()
    }

    pub fn is_partial(&self) -> bool {
        self.values.is_partial
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.nodes.iter().any(|(node, _)| self.values.pass_over(*node).json().contains(word))
    }

    /// Whether a word is anywhere in the values, not only here.
    pub fn is_among(&self, word: &str) -> bool {
        let known = self.values.words.borrow().get(word).copied();
        known.unwrap_or_else(|| {
            let is_there = self.values.root().mentions(word);
            self.values.words.borrow_mut().insert(word.to_owned(), is_there);
            is_there
        })
    }

    /// Reading more of these values would take too long.
    pub fn is_out_of_budget(&self) -> bool {
        self.values.spent.get() > FREE_BYTES + self.values.budget
    }

    /// What each layer has here, lowest first.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'a>> {
        self.nodes.iter().map(|(node, _)| self.values.pass_over(*node))
    }

    /// The same as JSON, each with where it stands.
    pub fn texts(&self) -> impl Iterator<Item = (&'a str, Spot)> {
        self.nodes.iter().map(|(node, layer)| (node.json(), self.spot_in(layer)))
    }

    pub fn unread_layers(&self) -> impl Iterator<Item = &'a (String, Spot)> {
        self.values.unread.iter()
    }

    pub fn is_switched_off(&self) -> bool {
        self.mentions("enabled") && self.node_at("enabled").json() == "false"
    }

    fn spot_in(&self, Layer { spot, is_embedded, .. }: &Layer) -> Spot {
        if *is_embedded { spot.clone() } else { Spot { field: spot.field.clone().join(&self.path), ..spot.clone() } }
    }

    /// The tag at a path, alone or in an image, and the repository if that is given too.
    pub fn tag(&self, path: &[Segment]) -> Option<(Option<String>, Written)> {
        let (last, parent) = path.split_last()?;
        let beside = if parent.is_empty() { Cow::Borrowed(self) } else { Cow::Owned(self.follow(parent)) };
        let own = beside.follow(std::slice::from_ref(last));
        let (node, spot) = (own.node(), own.spot_in(own.nodes.last()?.1));
        let text = node.str().unwrap_or_default();
        let image = Image::split(text.trim());
        if image.tag.is_some() || image.repository.contains('/') {
            return image
                .tag
                .or(image.digest)
                .map(|_| (Some(image.repository.to_owned()), Written::tag_of(image, spot)));
        }
        let written = Some(Written::of(node, spot)).filter(|it| it.is_version() || it.form == Form::Digest)?;
        let text_at = |key: &str| beside.node_at(key).text();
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

    /// Those for which `is_wanted` holds in some layer. It is given a key, which for an item is empty, and a value.
    pub fn children_where(&self, is_wanted: impl Fn(&str, Node<'_>) -> bool) -> Vec<(Cow<'a, str>, Self)> {
        let child = |parent: &Rc<Self>, segment, nodes| Self {
            values: self.values,
            path: self.path.clone().then(segment),
            nodes,
            parent: Some(parent.clone()),
            members: None,
        };
        // A later layer replaces a list whole.
        if let Some((list, layer)) = self.nodes.last().filter(|(node, _)| node.kind() == Type::List) {
            let parent = Rc::new(self.clone());
            let items = self.values.pass_over(*list).parts(Type::List).enumerate();
            let name = |index, item: Node<'a>| item.get("name").str().unwrap_or_else(|| format!("[{index}]").into());
            return (items.filter(|(_, item)| is_wanted("", *item)))
                .map(|(index, item)| (name(index, item), child(&parent, Segment::Index(index), vec![(item, *layer)])))
                .collect();
        }
        let members = self.members.clone().unwrap_or_else(|| Rc::new(self.list_members()));
        self.values.spent.set(self.values.spent.get().saturating_add(members.len() * BYTES_PER_KEY));
        let parent = Rc::new(Self { members: Some(members.clone()), ..self.clone() });
        let wanted = members.iter().filter(|(key, nodes)| nodes.iter().any(|(node, _)| is_wanted(key, *node)));
        wanted.map(|(key, nodes)| (key.clone(), child(&parent, Segment::Key(key.to_string()), nodes.clone()))).collect()
    }

    fn list_members(&self) -> IndexMap<Cow<'a, str>, Nodes<'a>> {
        let mut members: IndexMap<_, Vec<_>> = IndexMap::new();
        for (node, layer) in &self.nodes {
            let own = self.values.pass_over(*node).members().filter_map(|(key, value)| Some((key.str()?, value)));
            for (key, value) in own.filter(|(_, value)| value.exists()) {
                members.entry(key).or_default().push((value, *layer));
            }
        }
        members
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
        values.add(&Field::root(&object, None));
        let root = values.root();
        let passes = (0..2 * MAX_PASSES).take_while(|_| root.mentions("x") && !root.is_out_of_budget()).count();
        assert_eq!(passes, MAX_PASSES + (FREE_BYTES >> 20) - 1);
    }
}
