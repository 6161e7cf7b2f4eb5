//! Terraform, OpenTofu and Terragrunt: each root module is evaluated once for each way to run it, and gives the
//! resources that the catalogue knows. No provider is run, and no state is read.

mod calls;
mod collections;
mod description;
mod evaluator;
mod files;
mod module;
mod operations;
mod outcome;
mod plan;
mod references;
mod resources;
mod roots;
mod sources;
mod terragrunt;
mod texts;
mod types;
mod values;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

pub use self::description::{TERRAFORM, TERRAFORM_KIND};
use self::evaluator::{Choice, Evaluator, MAX_STEPS, WORKSPACE};
use self::files::shown_path;
use self::module::Modules;
pub use self::plan::Plan;
use self::resources::Call;
use self::roots::Root;
use self::sources::Origin;
use super::builder::Builder;
use super::environment::{FoundBy, Part, Role};
use super::resource::reroute;
use super::template::unknown;
use super::{RELEASE, Resource};
use crate::finding::Doubt;
use crate::source::hcl::TERRAGRUNT;
use crate::source::{Source, Value};

/// Of the workspaces of one root module.
const MAX_CHOICES: usize = 500;

/// Sets an evaluator's inputs, and gives the module that is run.
type Start<'s> = &'s dyn Fn(&mut Evaluator<'_, '_>) -> Origin;

struct Runner<'r, 'a> {
    builder: &'r mut Builder<'a>,
    modules: Modules,
    parts: Vec<Part>,
    /// The files that have been read for some environment.
    read: HashSet<PathBuf>,
}

pub fn parts(builder: &mut Builder<'_>) -> Vec<Part> {
    let files = builder.files;
    let is_cached = |key: &Path| key.iter().any(|name| name == ".terraform" || name == ".terragrunt-cache");
    let paths = files.paths().filter(|key| !is_cached(key)).collect_vec();
    let mut runner = Runner { builder, modules: Modules::default(), parts: Vec::new(), read: HashSet::new() };

    // The deepest come first, so that a file which they include is not taken for a unit.
    let units =
        paths.iter().filter(|key| key.ends_with(TERRAGRUNT)).sorted_by_key(|key| std::cmp::Reverse(key.iter().count()));
    for key in units {
        if let Some(contents) = files.get(key).filter(|_| !runner.read.contains(*key)) {
            let folder = key.parent().unwrap_or(key);
            runner.run(folder, folder, &contents.source, &|evaluator| evaluator.start_unit(key));
        }
    }
    for root in roots::find(runner.builder, &mut runner.modules, &paths, &runner.read) {
        runner.run(&root.module.folder, &root.home, &root.source, &|evaluator| evaluator.start_root(&root));
    }
    runner.parts
}

impl Runner<'_, '_> {
    /// If the code tells workspaces apart, or the values of a variable that no file sets, each is an environment.
    fn run(&mut self, folder: &Path, home: &Path, source: &Arc<Source>, start: Start<'_>) {
        let (resources, mut choices) = self.evaluate(folder, source, start, None);
        if choices.is_empty() {
            return self.add(home, source, resources);
        } else if choices.len() > MAX_CHOICES {
            self.builder.refuse(&Value::of_file(source), format!("it has more than {MAX_CHOICES} workspaces"));
            choices.truncate(MAX_CHOICES);
        }
        for choice in choices {
            let home = home.join(choice.value.replace('/', ""));
            let (resources, _) = self.evaluate(folder, source, start, Some(choice));
            self.add(&home, source, resources);
        }
    }

    fn evaluate(
        &mut self,
        folder: &Path,
        source: &Arc<Source>,
        start: Start<'_>,
        choice: Option<Choice>,
    ) -> (Vec<Resource>, Vec<Choice>) {
        let (at, mut resources) = (Value::of_file(source), Vec::new());
        if !self.builder.make_room(&at, 1) {
            return Default::default();
        }
        let mut evaluator = Evaluator::new(self.builder, &mut self.modules, folder.to_owned(), choice);
        let origin = start(&mut evaluator);
        let call = Call { is_guess: evaluator.guesses > 0, ..Call::default() };
        evaluator.collect_root(origin, &at, call, &mut resources);

        let is_spent = evaluator.is_spent();
        let Evaluator { mut files, mut choices, .. } = evaluator;
        if is_spent {
            self.builder
                .refuse(&at, format!("it takes more than {MAX_STEPS} steps to work out, or is nested too deeply"));
        }
        self.read.extend(files.keys().cloned());
        files.shift_remove(&source.file.key);
        reroute(&mut resources, |route| {
            route.files.extend(files.values().chain([source]).cloned());
            route.doubt = route.doubt.or(is_spent.then_some(Doubt::Terraform));
        });
        let chosen = choices.swap_remove_entry(WORKSPACE).or_else(|| choices.into_iter().next()).filter(|_| !is_spent);
        let choices = chosen
            .into_iter()
            .flat_map(|(input, values)| values.into_iter().map(move |value| Choice { input: input.clone(), value }));
        (resources, choices.collect())
    }

    fn add(&mut self, home: &Path, source: &Arc<Source>, resources: Vec<Resource>) {
        let catalog = self.builder.catalog;
        let role_of = |resource: &Resource| {
            let places = catalog.terraform(&resource.object().at(TERRAFORM).get("type").string());
            let roles = places.map(|(system, spec)| match system.spec.is_kubernetes {
                true if !spec.is_pool => Role::Cluster,
                false if catalog.tables_of(system).next().is_none() => Role::Alone,
                _ => Role::Member,
            });
            roles.chain(resource.object().at(RELEASE).exists().then_some(Role::Member)).min()
        };
        if let Some(role) = resources.iter().filter_map(role_of).min() {
            self.parts.push(Part { home: home.to_owned(), role, ..Part::new(FoundBy::Terraform, source, resources) });
        }
    }
}

impl Evaluator<'_, '_> {
    fn start_root(&mut self, root: &Root) -> Origin {
        self.add_var_files(
            roots::automatic_files(self.builder.files, &root.module.folder).iter().chain(&root.var_files),
        );
        Origin::Here(root.module.clone())
    }

    /// Terragrunt passes its inputs as `TF_VAR_`, so they lose to every file of variables.
    fn start_unit(&mut self, key: &Path) -> Origin {
        let (configuration, folder) = (self.configuration(&shown_path(key), false), self.folder.clone());
        let origin = match configuration.get("source") {
            source if source.exists() => self.origin_of(source, &folder),
            _ => self.modules.get(self.builder, &folder).map_or(Origin::Elsewhere, Origin::Here),
        };
        self.inputs = configuration.get("inputs").clone();
        if let Origin::Here(module) = &origin {
            self.add_var_files(&roots::automatic_files(self.builder.files, &module.folder));
        }
        self.add_var_files(&roots::automatic_files(self.builder.files, &folder));
        for path in configuration.get("varFiles").items() {
            let variables = self.read(path).map(|contents| self.variables_in(&contents));
            self.add_inputs(&variables.unwrap_or_else(|| unknown("")));
        }
        origin
    }

    fn add_var_files<'k>(&mut self, keys: impl IntoIterator<Item = &'k PathBuf>) {
        let files = self.builder.files;
        for contents in keys.into_iter().filter_map(|key| files.get(key)) {
            let variables = self.variables_in(&contents);
            self.add_inputs(&variables);
        }
    }
}
