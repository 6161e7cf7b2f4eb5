//! Which folders are root modules, and which files of variables each is run with.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use super::module::{Module, Modules, body_of, is_json};
use super::sources::local_folder;
use crate::build::builder::Builder;
use crate::source::hcl::{self, Expression};
use crate::source::{Files, Source};

/// A file of this name is taken to be passed before each of the others beside it.
const SHARED_NAMES: [&str; 7] = ["base", "common", "default", "defaults", "global", "globals", "shared"];

/// One way to run a root module.
pub struct Root {
    pub module: Rc<Module>,
    /// Those that `-var-file` would name, in order.
    pub var_files: Vec<PathBuf>,
    /// The path whose names say which environment it is.
    pub home: PathBuf,
    pub source: Arc<Source>,
}

/// Its name without `.tfvars` or `.tfvars.json`.
fn stem_of(key: &Path) -> Option<&str> {
    let name = key.file_name()?.to_str()?;
    name.strip_suffix(".json").unwrap_or(name).strip_suffix(".tfvars")
}

fn is_automatic(key: &Path) -> bool {
    stem_of(key).is_some_and(|stem| stem == "terraform" || stem.ends_with(".auto"))
}

/// Those that Terraform reads unasked, in its order.
pub fn automatic_files(files: &Files<'_>, folder: &Path) -> Vec<PathBuf> {
    let keys = files.in_folder(folder).into_iter().filter(|key| is_automatic(key));
    keys.sorted_by_key(|key| stem_of(key) != Some("terraform")).collect()
}

/// `taken` has the files that Terragrunt has read.
pub fn find(
    builder: &mut Builder<'_>,
    modules: &mut Modules,
    paths: &[&PathBuf],
    taken: &HashSet<PathBuf>,
) -> Vec<Root> {
    let is_code = |key: &Path| hcl::is_module_file(key) || is_json(key);
    let folders = paths.iter().filter(|key| is_code(key)).filter_map(|key| key.parent()).unique();
    let all = folders.filter_map(|folder| modules.get(builder, folder)).collect_vec();
    let all =
        all.into_iter().filter(|module| !module.files.iter().all(|it| taken.contains(&it.file.key))).collect_vec();
    let mut roots = IndexMap::<_, _>::from_iter(
        outermost(builder.files, &all).into_iter().map(|it| (it.folder.clone(), (it, Vec::new()))),
    );

    let declaring = roots.values().flat_map(|(root, _)| root.variables().map(|name| (name.to_owned(), root.clone())));
    let declaring = declaring.into_group_map();
    for key in paths.iter().filter(|key| stem_of(key).is_some() && !taken.contains(**key)) {
        for owner in owners_of(builder, modules, key, &declaring) {
            roots.entry(owner.folder.clone()).or_insert((owner, Vec::new())).1.push((*key).clone());
        }
    }
    roots.into_values().flat_map(|(module, var_files)| ways_to_run(builder.files, &module, var_files)).collect()
}

/// Those that no other calls. Of a circle that nothing else reaches, one is taken, so that it gets reported.
fn outermost(files: &Files<'_>, all: &[Rc<Module>]) -> Vec<Rc<Module>> {
    let called_by = |module: &Module| {
        let calls = module.blocks.values().filter(|block| block.kind.str() == "module");
        let sources = calls.filter_map(|call| call.body.get("source").and_then(Expression::as_literal));
        sources
            .filter_map(|source| local_folder(source.str(), &module.folder))
            .map(|it| files.real_path(&it))
            .collect_vec()
    };
    let calls: HashMap<_, _> = all.iter().map(|module| (&module.folder, called_by(module))).collect();
    let called: HashSet<_> = calls.values().flatten().collect();
    let (free, others): (Vec<_>, Vec<_>) = all.iter().partition(|it| it.has_backend || !called.contains(&it.folder));

    let (mut roots, mut reached) = (Vec::new(), HashSet::new());
    for (module, is_free) in free.into_iter().map(|it| (it, true)).chain(others.into_iter().map(|it| (it, false))) {
        if is_free || !reached.contains(&module.folder) {
            roots.push(module.clone());
            let mut waiting = vec![&module.folder];
            while let Some(folder) = waiting.pop() {
                waiting.extend(calls.get(folder).filter(|_| reached.insert(folder)).into_iter().flatten());
            }
        }
    }
    roots
}

/// The nearest module above a file, if that has one of its variables. Otherwise the root modules that have them all.
/// None for a file that Terraform reads unasked.
fn owners_of(
    builder: &mut Builder<'_>,
    modules: &mut Modules,
    key: &Path,
    declaring: &HashMap<String, Vec<Rc<Module>>>,
) -> Vec<Rc<Module>> {
    let Some(contents) = builder.files.get(key) else { return Vec::new() };
    let names: Option<Vec<String>> = match &contents.hcl {
        Some(body) => body.as_ref().ok().map(|body| body.attributes.iter().map(|(name, _)| name.clone()).collect()),
        None => contents.value().ok().map(|value| value.members().map(|(name, _)| name.clone()).collect()),
    };
    let nearest = key.ancestors().skip(1).find_map(|folder| modules.get(builder, folder));
    match (nearest, names) {
        (Some(module), _) if is_automatic(key) && key.parent() == Some(&module.folder) => Vec::new(),
        (Some(module), Some(names)) if names.is_empty() || names.iter().any(|name| module.declares(name)) => {
            vec![module]
        }
        (_, Some(names)) => {
            let fewest =
                names.iter().map(|name| declaring.get(name).map_or(&[][..], Vec::as_slice)).min_by_key(|it| it.len());
            fewest.into_iter().flatten().filter(|root| names.iter().all(|name| root.declares(name))).cloned().collect()
        }
        (Some(module), None) => vec![module],
        (None, None) => {
            body_of(builder, &contents);
            Vec::new()
        }
    }
}

/// Once for each file of variables, or once if it has none.
fn ways_to_run(files: &Files<'_>, module: &Rc<Module>, var_files: Vec<PathBuf>) -> Vec<Root> {
    let is_shared = |key: &PathBuf| stem_of(key).is_some_and(|stem| SHARED_NAMES.contains(&stem));
    let (shared, own): (Vec<_>, Vec<_>) = var_files.into_iter().partition(is_shared);
    let root = |var_files, home, source: &Arc<Source>| Root {
        module: module.clone(),
        var_files,
        home,
        source: source.clone(),
    };
    if own.is_empty() {
        return Vec::from_iter(module.files.first().map(|source| root(shared, module.folder.clone(), source)));
    }
    let with = |key: PathBuf| {
        let folder = key.parent()?;
        let home = module.folder.join(folder.strip_prefix(&module.folder).unwrap_or(folder));
        let home = if is_automatic(&key) { home } else { home.join(stem_of(&key)?) };
        let before = shared.iter().filter(|it| it.parent().is_some_and(|above| key.starts_with(above)));
        let source = files.get(&key)?.source.clone();
        Some(root(before.cloned().chain([key.clone()]).collect(), home, &source))
    };
    own.into_iter().filter_map(with).collect()
}
