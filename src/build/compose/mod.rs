//! Docker Compose: each project's files are merged, and each service is described as a pod would be.

mod service;
mod variables;

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use self::variables::Variables;
use super::Resource;
use super::builder::Builder;
use super::environment::{FoundBy, Part, Role};
use crate::finding::Doubt;
use crate::source::{Document, DocumentKind, Source, Value, tidy};
use crate::text::quoted;

/// The only key of a service's document.
pub const COMPOSE: &str = "$compose";
/// The first that is there counts.
const MAIN_NAMES: [&str; 4] = ["compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml"];
const OVERRIDE_NAMES: [&str; 4] =
    ["compose.override.yml", "compose.override.yaml", "docker-compose.override.yml", "docker-compose.override.yaml"];
/// Of `include` and `extends`: how deep they go, and how often one project may follow them.
const MAX_DEPTH: usize = 16;
const MAX_REFERENCES: usize = 2000;
const MAX_SERVICES: usize = 1000;

/// Some files that are being merged.
struct Project<'p, 'a> {
    builder: &'p mut Builder<'a>,
    variables: Variables,
    name: Option<String>,
    services: IndexMap<String, Value>,
    volumes: Value,
    /// By their keys.
    files: IndexMap<PathBuf, Arc<Source>>,
    /// Those that `include` takes in.
    included: Vec<PathBuf>,
    references: usize,
    is_partial: bool,
}

pub fn parts(builder: &mut Builder<'_>) -> Vec<Part> {
    let files = builder.files;
    let own = files.listed.values().filter(|it| it.source.file.is_compose() && it.objects().next().is_none());
    let folders = BTreeSet::from_iter(own.map(|it| it.source.file.beside("")));
    let (mut parts, mut inner) = (Vec::new(), HashSet::new());
    for folder in &folders {
        let variables = Variables::read(files, &folder.join(".env"));
        for (home, keys) in ways_to_run(builder, folder, &variables) {
            let mut project = Project::new(builder, variables.clone());
            keys.iter().for_each(|key| project.add_file(key, &Value::default(), 0));
            inner.extend(project.included.iter().cloned());
            let Some(root) = keys.last().and_then(|key| files.get(key)) else { continue };
            let resources = project.resources(folder, &root.source);
            parts.push(Part { home, role: Role::Alone, ..Part::new(FoundBy::Compose, &root.source, resources) });
        }
    }
    parts.retain(|part| !part.resources.is_empty() && !inner.contains(&part.root.file.key));
    parts
}

/// A folder's usual files, and each other one as `-f` would name it. Each list comes with the path that names it.
fn ways_to_run(builder: &Builder<'_>, folder: &Path, variables: &Variables) -> Vec<(PathBuf, Vec<PathBuf>)> {
    let files = builder.files;
    let first_of =
        |names: [&str; 4]| names.map(|name| folder.join(name)).into_iter().find(|key| files.get(key).is_some());
    let main = first_of(MAIN_NAMES);
    let usual = match variables.get("COMPOSE_FILE").text() {
        Some(list) => list
            .split(variables.get("COMPOSE_PATH_SEPARATOR").text().unwrap_or(":"))
            .map(|it| tidy(&folder.join(it)))
            .collect(),
        None => Vec::from_iter(main.iter().flat_map(|main| [main.clone()].into_iter().chain(first_of(OVERRIDE_NAMES)))),
    };
    let other = |key: PathBuf| {
        let contents = files.get(&key)?;
        let name = key.file_name()?.to_str()?;
        let is_usual = MAIN_NAMES.contains(&name) || OVERRIDE_NAMES.contains(&name) || usual.contains(&key);
        (contents.source.file.is_compose() && !is_usual).then_some(())?;
        let words = key
            .file_stem()?
            .to_str()?
            .split(['.', '-', '_'])
            .filter(|word| !["docker", "compose"].contains(word))
            .join("-");
        let base = main.clone().filter(|_| !contents.value().is_ok_and(|value| stands_alone(&value)));
        Some((folder.join(words), base.into_iter().chain([key]).collect()))
    };
    let others = files.in_folder(folder).into_iter().filter_map(other).collect_vec();
    [(folder.to_owned(), usual)].into_iter().chain(others).collect()
}

/// A file that only overrides leaves out a service's image, or its settings.
fn stands_alone(file: &Value) -> bool {
    let has_any = |service: &Value, keys: [&str; 3]| keys.iter().any(|key| service.get(key).exists());
    let services = || file.get("services").members().map(|(_, service)| service);
    services().all(|it| has_any(it, ["image", "build", "extends"]))
        && services().any(|it| has_any(it, ["environment", "env_file", "extends"]))
}

impl<'p, 'a> Project<'p, 'a> {
    fn new(builder: &'p mut Builder<'a>, variables: Variables) -> Self {
        let (services, volumes, files, included) = Default::default();
        Self { builder, variables, name: None, services, volumes, files, included, references: 0, is_partial: false }
    }

    /// With its variables filled in. `by` is the value that names it, if one does.
    fn read(&mut self, key: &Path, by: &Value, depth: usize) -> Option<Value> {
        self.references += 1;
        let is_endless = depth > MAX_DEPTH || self.references > MAX_REFERENCES;
        let contents = self.builder.files.get(key).filter(|_| !is_endless);
        let value = contents.as_ref().and_then(|it| it.value().ok());
        self.files.extend(contents.map(|it| (it.source.file.key.clone(), it.source.clone())));
        if value.is_none() {
            let cause = if is_endless { "leads back to itself, or too far" } else { "cannot be read" };
            self.builder.refuse(by, format!("{} {cause}", quoted(by.str())));
            self.is_partial = true;
        }
        value.map(|value| self.variables.in_value(&value))
    }

    fn add_file(&mut self, key: &Path, by: &Value, depth: usize) {
        let Some(file) = self.read(key, by, depth) else { return };
        file.get("include").items().iter().for_each(|entry| self.include(key, entry, depth));
        self.name = file.get("name").text().filter(|_| depth == 0).map(str::to_owned).or(self.name.take());
        if file.get("volumes").is_mapping() {
            self.volumes = std::mem::take(&mut self.volumes).merged(file.get("volumes"));
        }
        for (name, written) in file.get("services").members() {
            let own = self.extended(key, written, depth);
            let earlier = self.services.entry(name.clone()).or_default();
            *earlier = service::merged(earlier, &own);
        }
    }

    /// What is included has its own `.env`, which loses to the project's.
    fn include(&mut self, from: &Path, entry: &Value, depth: usize) {
        let paths = if entry.is_mapping() { entry.get("path") } else { entry };
        for path in paths.items().iter().chain(paths.is_text().then_some(paths)) {
            let key = tidy(&from.with_file_name(path.str()));
            let own = Variables::read(self.builder.files, &key.with_file_name(".env")).under(&self.variables);
            self.files.extend(own.files.iter().map(|it| (it.file.key.clone(), it.clone())));
            let outer = std::mem::replace(&mut self.variables, own);
            self.included.extend((!self.files.contains_key(&key)).then(|| key.clone()));
            self.add_file(&key, path, depth + 1);
            self.variables = outer;
        }
    }

    /// A service over the one that it extends.
    fn extended(&mut self, key: &Path, written: &Value, depth: usize) -> Value {
        let (own, extends) = (service::normalised(written), written.get("extends"));
        let name = if extends.is_mapping() { extends.get("service") } else { extends };
        if name.text().is_none() {
            return own;
        }
        let file = extends.get("file");
        let key = file.text().map_or(key.to_owned(), |path| tidy(&key.with_file_name(path)));
        let Some(other) = self.read(&key, if file.is_text() { file } else { name }, depth + 1) else { return own };
        service::merged(&self.extended(&key, other.get("services").get(name.str()), depth + 1), &own)
    }

    fn resources(mut self, folder: &Path, root: &Arc<Source>) -> Vec<Resource> {
        let at = Value::of_file(root);
        if self.services.len() > MAX_SERVICES {
            self.builder.refuse(&at, format!("it has more than {MAX_SERVICES} services"));
            self.services.truncate(MAX_SERVICES);
        }
        if !self.builder.make_room(&at, self.services.len()) {
            return Vec::new();
        }
        let given = self.variables.get("COMPOSE_PROJECT_NAME").text().map(str::to_owned).or(self.name);
        let name = given.unwrap_or_else(|| self.builder.files.name_of(folder));
        self.files.shift_remove(&root.file.key);
        let files = Vec::from_iter(self.variables.files.iter().chain(self.files.values()).chain([root]).cloned());
        let resource = |(name, pod): (&String, Value)| {
            let source = pod.place()?.source;
            let document = Document::made_from(&source, DocumentKind::Other, Value::mapping([(COMPOSE, pod)]))?;
            let resource = Resource::with_files(document.addressed("Compose", name), files.clone());
            Some(resource.doubted(self.is_partial.then_some(Doubt::MissingFile)))
        };
        service::pods(&self.services, &self.volumes, &name).into_iter().filter_map(resource).collect()
    }
}
