//! Fills in `${VAR}`, from a Flux Kustomization's `postBuild` or from a file that the catalogue names.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::files::{Files, Nearest, by_nearness, nearest, path_of};
use crate::carriers::{Field, Links, Written};
use crate::offline::pairing::group;
use crate::pins::Pin;
use crate::source::Document;

/// The name, and a default as in `${VAR:=1.2}`.
static VARIABLE: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"\$\{(\w+)(?::?[=-]([^}]*))?\}").ok());

pub struct Variables<'a> {
    files: &'a Files<'a>,
    /// Flux Kustomizations by their `spec.path`.
    deployers: HashMap<PathBuf, Vec<&'a Document>>,
    /// ConfigMaps by each of their keys.
    definitions: Nearest<'a, String>,
}

fn folders(path: &Path) -> impl Iterator<Item = Component<'_>> {
    path.components().filter(|part| matches!(part, Component::Normal(_)))
}

impl<'a> Variables<'a> {
    pub fn new(files: &'a Files<'a>) -> Self {
        let of_kind = |group, kind| {
            files.documents.iter().copied().filter(move |it| (it.object.group(), it.object.kind()) == (group, kind))
        };
        let deployers = group(of_kind("kustomize.toolkit.fluxcd.io", "Kustomization"), |it| {
            Some(folders(Path::new(&*it.object.at("spec.path").str().unwrap_or_default())).collect())
        });
        let mut definitions: HashMap<_, Vec<_>> = HashMap::new();
        for config_map in of_kind("", "ConfigMap").filter(|_| !deployers.is_empty()) {
            config_map
                .object
                .at("data")
                .keys()
                .for_each(|key| definitions.entry(key.into()).or_default().push(config_map));
        }
        Self { files, deployers, definitions: by_nearness(definitions) }
    }

    /// The pin as each Kustomization that deploys `file` would have it, with that Kustomization.
    pub fn fill(&self, pin: Pin, file: &Document) -> Vec<(Pin, Option<&'a Document>)> {
        if !pin.written.text.contains("${") {
            return vec![(pin, None)];
        }
        let deployers = self.deployers_of(file);
        if deployers.is_empty() || !pin.variable_files.is_empty() {
            let beside = Vec::from_iter(pin.variable_files.iter().filter_map(|name| self.files.file(file, name)));
            let define =
                |name: &str| beside.iter().map(|it| Field::of(it).get(name).written()).find(Written::is_version);
            return vec![(filled(&pin, define), None)];
        }
        deployers.iter().map(|deployer| (filled(&pin, |name| self.define(deployer, name)), Some(*deployer))).collect()
    }

    /// Those with the longest path that leads to the file. The top of the repository may be any folder above it.
    fn deployers_of(&self, file: &Document) -> &[&'a Document] {
        let parts = Vec::from_iter(folders(path_of(file).parent().unwrap_or(Path::new(""))));
        let stretches = (1..=parts.len()).rev().flat_map(|length| parts.windows(length).rev()).chain([&[][..]]);
        stretches
            .into_iter()
            .find_map(|stretch| self.deployers.get(&PathBuf::from_iter(stretch)))
            .map_or(&[], Vec::as_slice)
    }

    fn define(&self, deployer: &Document, name: &str) -> Option<Written> {
        let post_build = Field::of(deployer).at("spec.postBuild");
        let sources = Vec::from_iter(post_build.get("substituteFrom").items());
        let named = sources.iter().rev().filter(|source| source.node.get("kind").is("ConfigMap"));
        let named = named.filter_map(|source| self.files.object(deployer, "ConfigMap", &source.text("name")?));
        // A parent Kustomization often patches `substituteFrom` into its children.
        let config_maps = named.chain(nearest(self.definitions.get(name), deployer));
        let mappings =
            [post_build.get("substitute")].into_iter().chain(config_maps.map(|it| Field::of(it).get("data")));
        mappings.map(|mapping| mapping.get(name).written()).find(Written::is_version)
    }
}

/// It then stands where its last variable is defined.
fn filled(pin: &Pin, define: impl Fn(&str) -> Option<Written>) -> Pin {
    let mut pin = pin.clone();
    pin.places.iter_mut().for_each(|(_, name)| *name = substitute(name, &define).0);
    let (text, last) = substitute(&pin.written.text, &define);
    // A number is one only where it is the whole version.
    let form = last.as_ref().filter(|value| value.text == text).map_or(pin.written.form, |value| value.form);
    pin.written = Written { text, form, spot: last.map_or(pin.written.spot, |value| value.spot) };
    pin
}

/// The text, and the last value that went into it.
fn substitute(text: &str, define: impl Fn(&str) -> Option<Written>) -> (String, Option<Written>) {
    let (Some(variable), mut last) = (&*VARIABLE, None) else { return (text.to_owned(), None) };
    let text = variable.replace_all(text, |found: &Captures<'_>| {
        let [whole, name, default] = [0, 1, 2].map(|group| found.get(group).map(|it| it.as_str()));
        match name.and_then(&define) {
            Some(value) => last.insert(value).text.clone(),
            None => default.or(whole).unwrap_or_default().to_owned(),
        }
    });
    (text.into_owned(), last)
}
