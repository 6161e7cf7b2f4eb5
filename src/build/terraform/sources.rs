//! Where the `source` of a module leads.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::evaluator::Evaluator;
use super::module::Module;
use crate::build::template::is_unknown;
use crate::catalog::module_name;
use crate::source::{File, Files, Value, tidy};
use crate::text::quoted;

pub enum Origin {
    Here(Rc<Module>),
    /// A remote one that the catalogue knows by this name.
    Known(String),
    Elsewhere,
}

/// The folder that a source names, if it is a path. One that starts with a slash starts at the top.
pub fn local_folder(source: &str, from: &Path) -> Option<PathBuf> {
    let is_relative = ["./", "../"].iter().any(|start| source.starts_with(start)) || source == "." || source == "..";
    is_relative
        .then(|| tidy(&from.join(source)))
        .or_else(|| Some(tidy(Path::new(source.strip_prefix('/')?.trim_start_matches('/')))))
}

/// The folders here that the `//` of a source in git could name, if its repository is this one.
pub fn possible_folders(source: &str, from: &Path, files: &Files<'_>) -> Vec<PathBuf> {
    let name = module_name(source);
    let is_git = source.contains("git") && name.split('/').next().is_some_and(|host| host.contains('.'));
    let folder = name.split_once("//").and(source.split('?').next()).and_then(|it| it.rsplit("//").next());
    let caller = File::below(Path::new(""), &from.join("main.tf"));
    let folders = folder.filter(|_| is_git).into_iter().flat_map(|folder| caller.below_any_top(folder));
    folders.filter(|folder| folder != from && files.has_any_under(folder)).collect()
}

impl Evaluator<'_, '_> {
    pub fn origin_of(&mut self, source: &Value, from: &Path) -> Origin {
        if let Some(folder) = local_folder(source.str(), from).filter(|_| !is_unknown(source)) {
            let module = self.modules.get(self.builder, &folder);
            if module.is_none() {
                self.builder.refuse(source, format!("there is no module at {}", quoted(source.str())));
            }
            return module.map_or(Origin::Elsewhere, Origin::Here);
        }
        let name = module_name(source.str());
        if self.builder.catalog.terraform(&name).next().is_some() {
            return Origin::Known(name);
        }
        // At another revision the module may differ from the one here.
        let folders = possible_folders(source.str(), from, self.builder.files);
        let module = folders.iter().find_map(|folder| self.modules.get(self.builder, folder));
        self.guesses += usize::from(module.is_some());
        module.map_or(Origin::Elsewhere, Origin::Here)
    }
}
