//! One build, as the judge reads it.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;

use super::{Binding, Engine, Namespaces};
use crate::build::{Build, Environment, Links, Resource, TERRAFORM};
use crate::carriers::Input;
use crate::catalog::System;
use crate::facts::Cluster;
use crate::object::{Node, Object};
use crate::pins;
use crate::pins::Pin;
use crate::rules::{Version, version};
use crate::source::{Document, DocumentId, File};

/// What is known besides the files that are being judged.
#[derive(Clone, Copy, Default)]
pub struct Surroundings<'a> {
    pub context: Option<&'a Side<'a>>,
    pub api_servers: &'a [Version],
    pub cluster: Option<&'a dyn Cluster>,
}

impl<'a> Surroundings<'a> {
    /// As a flag gives them, or else a policy.
    pub fn api_servers_of(&self, environment: Option<&'a Environment>) -> &'a [Version] {
        environment.filter(|_| self.api_servers.is_empty()).map_or(self.api_servers, |it| it.kubernetes.as_slice())
    }
}

/// The index of an environment, and that of a resource in it.
pub type Position = (usize, usize);

/// One resource as its cluster gets it.
#[derive(Clone)]
pub struct Instance {
    pub position: Position,
    pub resource: Resource,
    /// Those that were put into it.
    linked: Vec<Resource>,
    pub document: Arc<Document>,
    pub pins: Vec<Pin>,
    /// It is of a kind that carries versions, whether or not it has one that is known.
    pub is_carrier: bool,
}

/// What is the same for a document in every environment, unless its route changes more than its name.
#[derive(Clone)]
pub struct Summary {
    pub matters: bool,
    pub systems: Rc<[Arc<System>]>,
}

pub struct Side<'a> {
    pub engine: &'a Engine,
    pub build: &'a Build,
    pub namespaces: &'a Namespaces,
    pub links: Links<'a>,
    /// A document whose name is a variable is a template, with a summary for each name.
    summaries: RefCell<HashMap<(DocumentId, Option<String>), Summary>>,
}

impl Instance {
    pub fn object(&self) -> &Arc<Object> {
        &self.document.object
    }

    pub fn is_terraform(&self) -> bool {
        Input::of(&self.document).is_terraform()
    }

    /// Those that it has had in Terraform, the latest first.
    pub fn former_addresses(&self) -> Vec<Cow<'_, str>> {
        let about = self.is_terraform().then(|| self.object().at(TERRAFORM));
        about.into_iter().flat_map(|it| it.get("formerly").items()).filter_map(Node::str).collect()
    }

    /// All that have a say in it.
    pub fn files(&self) -> impl Iterator<Item = &File> {
        [&self.resource].into_iter().chain(&self.linked).flat_map(Resource::files)
    }

    /// The outermost file through which it is deployed.
    pub fn root(&self) -> &Path {
        &self.resource.files().last().unwrap_or(self.document.file()).key
    }
}

impl<'a> Side<'a> {
    pub fn new(engine: &'a Engine, build: &'a Build, namespaces: &'a Namespaces) -> Self {
        Self { engine, build, namespaces, links: Links::new(build), summaries: RefCell::default() }
    }

    pub fn environment(&self, index: usize) -> Option<&'a Environment> {
        self.build.environments.get(index)
    }

    pub fn resources_of(&self, environment: usize) -> impl Iterator<Item = (Position, &'a Resource)> + use<'a> {
        let resources = self.environment(environment).into_iter().flat_map(|it| &it.resources);
        resources.enumerate().map(move |(index, resource)| ((environment, index), resource))
    }

    pub fn resources(&self) -> impl Iterator<Item = (Position, &'a Resource)> {
        (0..self.build.environments.len()).flat_map(|environment| self.resources_of(environment))
    }

    pub fn instance(&self, position: Position, resource: &Resource) -> Instance {
        let (document, linked) = self.links.complete(position.0, resource);
        let (resource, document) = (resource.clone(), self.namespaces.place(&document));
        let mut instance = Instance { position, resource, linked, document, pins: Vec::new(), is_carrier: false };
        self.find_pins(&mut instance, None);
        instance
    }

    /// The oldest of these, as the only version in a resource of its own. `origin` names it in messages.
    pub fn api_server(&self, environment: usize, versions: &[Version], origin: &str) -> Option<Rc<Instance>> {
        let resource = Resource::new(Document::detached(Object::parse("{}")?.into(), origin));
        let pins = vec![Pin::of_api_server(version::oldest(versions)?)?];
        Some(Instance { pins, ..self.instance((environment, usize::MAX), &resource) }.into())
    }

    pub fn find_pins(&self, instance: &mut Instance, chart_source: Option<&Object>) {
        let found = pins::find(&self.engine.catalog, Input { chart_source, ..Input::of(&instance.document) });
        (instance.pins, instance.is_carrier) = (found.pins, found.is_carrier);
        // No namespace is not another one, since Flux or Argo CD may have been giving it the same.
        let (route, is_object) = (&instance.resource.route, instance.document.is_object());
        let namespace = route.namespace.as_ref().and(instance.document.object.namespace());
        for pin in instance.pins.iter_mut().filter(|_| is_object) {
            pin.places.extend(namespace.map(|namespace| ("kustomize namespace", namespace.to_owned())));
            pin.places.extend((!route.files.is_empty()).then(|| ("affixes", format!("{:?}", route.affixes))));
        }
    }

    /// Whether there may be anything to say about it.
    pub fn matters(&self, instance: &Instance) -> bool {
        let is_guard = |it: &Binding| !it.watch.is_implied() && !it.watch.is_labelled();
        !instance.pins.is_empty()
            || instance.object().at("spec.chartRef").exists()
            || (instance.is_carrier && !instance.document.is_object())
            || self.engine.bindings_of(instance.object().kind()).iter().any(is_guard)
            || self.engine.is_guarded(instance.object())
    }

    /// That of the first environment in which the document was met.
    pub fn summary(&self, position: Position, resource: &Resource) -> Summary {
        let is_template = resource.object().name().is_some_and(|name| name.contains('$'));
        let key = (resource.document.id, is_template.then(|| resource.ids().pop()).flatten().map(|id| id.name));
        let summarise = || {
            let instance = self.instance(position, resource);
            Summary {
                matters: self.matters(&instance),
                systems: instance.pins.into_iter().map(|it| it.system).collect(),
            }
        };
        self.summaries.borrow_mut().entry(key).or_insert_with(summarise).clone()
    }

    /// `None` if there can be nothing to say about it.
    pub fn instance_that_matters(&self, position: Position, resource: &Resource) -> Option<Instance> {
        let is_like_others = !resource.awaits_content() && Links::from(&resource.document.object).next().is_none();
        // Only in a second environment does the summary save any work.
        if position.0 > 0 && is_like_others && !self.summary(position, resource).matters {
            return None;
        }
        Some(self.instance(position, resource)).filter(|instance| self.matters(instance))
    }

    /// For a context: the environments that a file may belong to, by their names.
    pub fn environments_near(&self, file: &Path) -> Vec<usize> {
        let is_named = |it: &Environment| it.name.split('/').all(|word| file.iter().any(|own| own == word));
        let has_named = self.build.environments.iter().any(|it| it.is_distinct && is_named(it));
        self.build.environments.iter().positions(|it| !has_named || !it.is_distinct || is_named(it)).collect()
    }
}
