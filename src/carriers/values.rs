//! Helm values, which come in layers, and the images in them.

use std::borrow::Cow;
use std::cell::Cell;

use indexmap::IndexMap;
use serde_json::Value;

use super::{Field, Form, Spot, Written};
use crate::manifest::{self, Manifest};
use crate::object::{FieldPath, Node, Segment, Type};
use crate::rules::image::Image;

/// Deeper than any chart goes.
pub const MAX_DEPTH: usize = 16;
/// A release has a few files and some dozens of parameters.
const MAX_LAYERS: usize = 200;
/// Of one mapping or list. More are data, such as a list of hosts.
const MAX_CHILDREN: usize = 500;
/// Real values are passed over a few dozen times. Crafted ones could hold a review up.
const MAX_PASSES: usize = 256;
const REPOSITORY_KEYS: [&str; 4] = ["repository", "repo", "name", "image"];

#[derive(Default)]
pub struct Values {
    /// A later one wins.
    layers: Vec<Layer>,
    /// Some layer could not be seen.
    pub is_partial: bool,
    /// How many more bytes may be passed over in looking for keys.
    budget: Cell<usize>,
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
    nodes: Vec<(Node<'a>, &'a Layer)>,
}

impl Values {
    fn push(&mut self, json: Option<String>, field: &Field<'_>, is_embedded: bool) {
        match json.filter(|_| self.layers.len() < MAX_LAYERS) {
            Some(json) => {
                *self.budget.get_mut() += MAX_PASSES * (json.len() + 1000);
                self.layers.push(Layer { json, spot: field.spot(), is_embedded });
            }
            None => self.is_partial = true,
        }
    }

    /// A mapping, or a string of YAML.
    pub fn add(&mut self, field: &Field<'_>) {
        match (field.node.kind(), field.node.str()) {
            (Type::Mapping, _) => self.push(Some(field.node.json().to_owned()), field, false),
            (_, Some(yaml)) => self.push(manifest::embedded_json(&yaml), field, true),
            _ => {}
        }
    }

    pub fn add_file(&mut self, file: Option<Manifest>) {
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

    fn can_pass_over(&self, node: Node<'_>) -> bool {
        self.budget.replace(self.budget.get().saturating_sub(node.json().len())) > 0
    }

    pub fn root(&self) -> View<'_> {
        let nodes = self.layers.iter().map(|layer| (Node::from_valid(&layer.json), layer)).collect();
        View { values: self, path: FieldPath::default(), nodes }
    }
}

impl<'a> View<'a> {
    pub fn follow(&self, path: &[Segment]) -> Self {
        let nodes = self.nodes.iter().filter(|(node, _)| self.values.can_pass_over(*node));
        let nodes = nodes.map(|(node, layer)| (node.follow(path), *layer)).filter(|(node, _)| node.exists());
        let path = path.iter().cloned().fold(self.path.clone(), FieldPath::then);
        Self { values: self.values, path, nodes: nodes.collect() }
    }

    /// Under keys that are joined by dots.
    pub fn at(&self, keys: &str) -> Self {
        self.follow(&FieldPath::from(keys))
    }

    /// As `at(keys).node()`, without the cost of a view.
    pub fn node_at(&self, keys: &str) -> Node<'a> {
        let nodes = self.nodes.iter().rev().filter(|(node, _)| self.values.can_pass_over(*node));
        nodes.map(|(node, _)| node.at(keys)).find(|node| node.exists()).unwrap_or_default()
    }

    /// The view at the first `depth` steps of its path.
    pub fn ancestor(&self, depth: usize) -> Self {
        self.values.root().follow(self.path.get(..depth).unwrap_or_default())
    }

    /// What the last layer that has anything here says.
    pub fn node(&self) -> Node<'a> {
        self.nodes.last().map(|(node, _)| *node).unwrap_or_default()
    }

    pub fn is_partial(&self) -> bool {
        self.values.is_partial
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.nodes.iter().any(|(node, _)| self.values.can_pass_over(*node) && node.json().contains(word))
    }

    pub fn is_switched_off(&self) -> bool {
        self.mentions("enabled") && self.node_at("enabled").json() == "false"
    }

    fn spot(&self) -> Option<Spot> {
        let (_, Layer { spot, is_embedded, .. }) = self.nodes.last()?;
        Some(if *is_embedded {
            spot.clone()
        } else {
            Spot { field: spot.field.clone().join(&self.path), ..spot.clone() }
        })
    }

    /// The tag at a path, alone or in an image, and the repository if that is given too.
    pub fn tag(&self, path: &[Segment]) -> Option<(Option<String>, Written)> {
        let (last, parent) = path.split_last()?;
        let beside = self.follow(parent);
        let own = beside.follow(std::slice::from_ref(last));
        let (node, spot) = (own.node(), own.spot()?);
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
        let child = |segment, nodes| Self { values: self.values, path: self.path.clone().then(segment), nodes };
        // A later layer replaces a list whole.
        if let Some((list, layer)) = self.nodes.last().filter(|(node, _)| node.kind() == Type::List) {
            let items = list.parts(Type::List).take(MAX_CHILDREN).enumerate().filter(|(_, item)| is_wanted("", *item));
            let name = |index, item: Node<'a>| item.get("name").str().unwrap_or_else(|| format!("[{index}]").into());
            return items
                .map(|(index, item)| (name(index, item), child(Segment::Index(index), vec![(item, *layer)])))
                .collect();
        }
        let mut members: IndexMap<_, Vec<_>> = IndexMap::new();
        for (node, layer) in &self.nodes {
            let own = node.members().filter_map(|(key, value)| Some((key.str()?, value)));
            for (key, value) in own.filter(|(_, value)| value.exists()).take(MAX_CHILDREN) {
                members.entry(key).or_default().push((value, *layer));
            }
        }
        let wanted = members.into_iter().filter(|(key, nodes)| nodes.iter().any(|(node, _)| is_wanted(key, *node)));
        wanted.map(|(key, nodes)| (key.clone(), child(Segment::Key(key.into_owned()), nodes))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::object::Object;

    #[test]
    fn looking_for_keys_ends_after_a_bounded_number_of_passes() {
        let object = Object::of_mapping(&serde_json::json!({"a": "x".repeat(100_000)})).unwrap();
        let mut values = Values::default();
        values.add(&Field::root(&object, None));
        let passes = (0..2 * MAX_PASSES).take_while(|_| values.root().node_at("a").exists()).count();
        assert!((MAX_PASSES..MAX_PASSES + 10).contains(&passes), "{passes}");
    }
}
