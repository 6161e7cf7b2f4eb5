//! Terragrunt: a unit's `terragrunt.hcl`, with the files that it includes, names a module and gives it inputs.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::evaluator::{Evaluator, Frame, Scope};
use super::files::shown_path;
use super::module::{Module, body_of};
use crate::build::template::{is_open, is_unknown, open, unknown};
use crate::source::hcl::{Block, Body, Expression, TERRAGRUNT};
use crate::source::{Value, tidy};

/// In a frame: the folder of the first file that the unit includes, or of the included file itself.
const INCLUDED: &str = "$included";

impl Evaluator<'_, '_> {
    /// What a file comes to: its `locals`, `inputs`, `source` and `varFiles`. Unknown if it cannot be read.
    pub fn configuration(&mut self, path: &Value, is_included: bool) -> Value {
        let Some(contents) = self.read(path) else { return unknown("") };
        let name = format!("{} in {}", contents.source.file.key.display(), self.folder.display());
        self.once(usize::MAX, &name, path, |this| {
            let Some(body) = body_of(this.builder, &contents) else { return unknown("") };
            let mut module = Module::empty(contents.source.file.beside(""));
            module.add_file(this.builder, &contents);
            let module = Rc::new(module);
            let scope = this.add_scope(Scope { module: module.clone(), prefix: String::new(), caller: None });
            this.unit_of(body, &module, scope, is_included)
        })
    }

    fn unit_of(&mut self, body: &Body, module: &Module, scope: usize, is_included: bool) -> Value {
        let (mut frame, mut exposed, mut included) = (Frame::of(scope), Value::mapping([]), Vec::new());
        // Terragrunt allows one level.
        for block in body.blocks_of("include").filter(|_| !is_included) {
            let path = self.argument(&block.body, "path", &frame);
            let configuration = self.configuration(&path, true);
            if let Some(key) = self.key_of(&path).filter(|_| included.is_empty()) {
                frame = frame.with(INCLUDED, shown_path(key.parent().unwrap_or(&key)));
            }
            exposed = if block.labels.is_empty() {
                configuration.clone()
            } else {
                exposed.and(block.label(0), configuration.clone())
            };
            included.push((configuration, self.argument(&block.body, "merge_strategy", &frame)));
        }
        if is_included {
            frame = frame.with(INCLUDED, shown_path(&module.folder));
        }
        let frame = frame.with("include", exposed);
        self.frames.insert(scope, frame.clone());

        let at = module.files.first().map(Value::of_file).unwrap_or_default();
        let locals = Value::mapping(module.local_names().map(|name| (name.as_str(), self.local(scope, name, &at))));
        let terraform = body.blocks_of("terraform").next();
        let own = Value::mapping([
            ("locals", locals),
            ("inputs", self.argument(body, "inputs", &frame)),
            (
                "source",
                terraform.and_then(|it| it.body.get("source")).map(|it| self.source(it, &frame)).unwrap_or_default(),
            ),
            ("varFiles", terraform.map(|it| self.var_files(it, &frame)).unwrap_or_default()),
        ]);
        included.iter().rev().fold(own, |own, (parent, strategy)| self.over(own, parent, strategy.str()))
    }

    /// If it is not known which of two sources is meant, both are taken for one module.
    fn source(&mut self, source: &Expression, frame: &Frame) -> Value {
        match (self.value(source, frame), source) {
            (value, Expression::If(parts)) if is_unknown(&value) => {
                self.guesses += 1;
                let [_, _, otherwise] = &**parts;
                self.source(otherwise, frame)
            }
            (value, _) => value,
        }
    }

    fn var_files(&mut self, terraform: &Block, frame: &Frame) -> Value {
        let mut paths = Vec::new();
        for block in terraform.body.blocks_of("extra_arguments") {
            let [arguments, required, optional] = ["arguments", "required_var_files", "optional_var_files"]
                .map(|name| self.argument(&block.body, name, frame));
            let path_in = |it: &Value| {
                it.str().strip_prefix("-var-file=").map(|path| it.slice(it.str().len() - path.len()..it.str().len()))
            };
            paths.extend(arguments.items().iter().filter_map(path_in).chain(required.items().iter().cloned()));
            for path in optional.items() {
                paths.extend((is_unknown(path) || self.read(path).is_some()).then(|| path.clone()));
            }
        }
        Value::from_iter(paths)
    }

    /// A configuration over one that it includes.
    fn over(&mut self, own: Value, parent: &Value, strategy: &str) -> Value {
        let (inputs, inherited) = (own.get("inputs"), parent.get("inputs"));
        if strategy == "no_merge" {
            return own;
        }
        let is_hidden = |inputs: &Value| is_unknown(inputs) || is_open(inputs);
        self.guesses += usize::from(is_hidden(inputs) && inherited.members().next().is_some());
        let mut merged = if inherited.is_mapping() { inherited.clone() } else { Value::mapping([]) };
        for (name, value) in inputs.members() {
            merged
                .insert(name, if strategy == "deep" { deeply_merged(merged.get(name), value) } else { value.clone() });
        }
        let merged = if [inputs, inherited, parent].into_iter().any(is_hidden) { open(merged) } else { merged };
        let source =
            [&own, parent].map(|it| it.get("source")).into_iter().find(|it| it.exists()).cloned().unwrap_or_default();
        let var_files = [parent, &own].iter().flat_map(|it| it.get("varFiles").items()).cloned().collect();
        own.and("inputs", merged).and("source", source).and("varFiles", var_files)
    }

    /// `None` if it is none of Terragrunt's functions, or has no result that is known.
    pub fn call_of_terragrunt(&mut self, name: &Value, arguments: &[Value], frame: &Frame) -> Option<Value> {
        let included =
            frame.get(INCLUDED).map_or(self.folder.clone(), |path| path.str().trim_start_matches('/').into());
        let text = |path: PathBuf| Some(if path == Path::new("") { "." } else { path.to_str()? }.into());
        match (name.str(), arguments) {
            ("get_terragrunt_dir" | "get_original_terragrunt_dir", []) => Some(shown_path(&self.folder)),
            ("get_parent_terragrunt_dir", _) => Some(shown_path(&included)),
            ("get_repo_root", []) => Some(shown_path(Path::new(""))),
            ("get_path_from_repo_root", []) => text(self.folder.clone()),
            ("get_path_to_repo_root", []) => text(relative(&self.folder, Path::new(""))),
            ("path_relative_to_include", _) => text(relative(&included, &self.folder)),
            ("path_relative_from_include", _) => text(relative(&self.folder, &included)),
            ("get_env", [_]) => Some(unknown("")),
            ("get_env", [_, default]) => Some(default.clone()),
            ("find_in_parent_folders", _) => {
                let name = arguments.first().map_or(TERRAGRUNT, Value::str);
                let mut keys = self.folder.ancestors().skip(1).map(|folder| tidy(&folder.join(name)));
                let files = self.builder.files;
                let found = keys.find(|key| files.get(key).is_some() || files.has_any_under(key));
                found
                    .map(|key| arguments.first().unwrap_or(&Value::default()).with(shown_path(&key)))
                    .or(arguments.get(1).cloned())
            }
            ("read_terragrunt_config", [path, default @ ..]) => {
                let Some(contents) = self.read(path) else {
                    return default.first().filter(|_| !is_unknown(path)).cloned();
                };
                // Its functions speak of its own folder.
                let outer = std::mem::replace(&mut self.folder, contents.source.file.beside(""));
                let configuration = self.configuration(&name.with(shown_path(&contents.source.file.key)), false);
                self.folder = outer;
                Some(configuration)
            }
            _ => None,
        }
    }
}

/// Maps merge, and lists are joined.
fn deeply_merged(earlier: &Value, later: &Value) -> Value {
    if earlier.is_list() && later.is_list() {
        earlier.items().iter().chain(later.items()).cloned().collect()
    } else if earlier.is_mapping() && later.is_mapping() {
        later.members().fold(earlier.clone(), |merged, (key, it)| merged.and(key, deeply_merged(earlier.get(key), it)))
    } else {
        later.clone()
    }
}

fn relative(from: &Path, to: &Path) -> PathBuf {
    let shared = from.iter().zip(to).take_while(|(a, b)| a == b).count();
    from.iter().skip(shared).map(|_| "..".as_ref()).chain(to.iter().skip(shared)).collect()
}
