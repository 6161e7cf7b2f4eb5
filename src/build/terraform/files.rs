//! The functions that read other files. To the code, the top of the repository is `/`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::evaluator::{Evaluator, Frame};
use super::module::body_of;
use crate::build::template::{is_unknown, open, sorted, unknown};
use crate::source::{Contents, Value, hcl, tidy};

pub fn shown_path(key: &Path) -> Value {
    format!("/{}", key.display()).as_str().into()
}

impl Evaluator<'_, '_> {
    /// `None` if it is none of these, or its file is not at hand.
    pub fn call_on_files(&mut self, name: &Value, arguments: &[Value], frame: &Frame) -> Option<Value> {
        match (name.str(), arguments) {
            ("file", [path]) => Some(Value::of_file(&self.read(path)?.source)),
            ("templatefile", [path, variables]) if variables.is_mapping() => {
                let contents = self.read(path)?;
                self.builder.fragments.insert(contents.source.file.key.clone());
                let own = sorted(variables).fold(Frame::of(frame.scope), |own, (name, it)| own.with(name, it.clone()));
                Some(self.value(&hcl::template(&contents.source)?, &own))
            }
            ("read_tfvars_file", [path]) => self.read(path).map(|contents| self.variables_in(&contents)),
            _ => self.call_of_terragrunt(name, arguments, frame),
        }
    }

    /// A relative path starts at the working directory. If a part of it is not known, as in `${get_env("STAGE")}.tfvars`,
    /// that is taken to be the name of one of the folders above.
    pub fn key_of(&mut self, path: &Value) -> Option<PathBuf> {
        let key = |text: &str| {
            tidy(
                &text
                    .strip_prefix('/')
                    .map_or_else(|| self.folder.join(text), |rest| rest.trim_start_matches('/').into()),
            )
        };
        if !is_unknown(path) {
            return path.text().map(key);
        }
        let with_name = |name: &std::ffi::OsStr| key(&path.str().replace(unknown("").str(), &name.to_string_lossy()));
        let found =
            self.folder.iter().map(with_name).filter(|key| self.builder.files.get(key).is_some()).exactly_one().ok()?;
        self.guesses += 1;
        Some(found)
    }

    pub fn read(&mut self, path: &Value) -> Option<Arc<Contents>> {
        let key = self.key_of(path)?;
        let contents = self.builder.files.get(&key)?;
        self.files.insert(contents.source.file.key.clone(), contents.source.clone());
        // What holds no object means only what the code makes of it.
        self.builder.used.extend(contents.objects().next().is_none().then(|| contents.source.file.key.clone()));
        self.spend(contents.source.text.len() / 64).then_some(contents)
    }

    /// Those of a `.tfvars` or a `.tfvars.json`. Unknown if it is broken, which is reported.
    pub fn variables_in(&mut self, contents: &Contents) -> Value {
        self.files.insert(contents.source.file.key.clone(), contents.source.clone());
        if contents.hcl.is_none() {
            return contents.value().unwrap_or_else(|cause| {
                self.builder.refuse(&Value::of_file(&contents.source), cause);
                unknown("")
            });
        }
        let Some(body) = body_of(self.builder, contents) else { return unknown("") };
        Value::mapping(body.attributes.iter().map(|(name, it)| (name.as_str(), self.value(it, &Frame::of(usize::MAX)))))
    }

    /// They win over those that are there. A file that cannot be read may set anything.
    pub fn add_inputs(&mut self, variables: &Value) {
        let mut inputs = std::mem::take(&mut self.inputs);
        if is_unknown(variables) || variables.get("sops").exists() {
            self.guesses += 1;
            inputs = open(inputs);
        } else {
            variables.members().for_each(|(name, value)| inputs.insert(name, value.clone()));
        }
        self.inputs = inputs;
    }
}
