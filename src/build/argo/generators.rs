//! The sets of parameters that an ApplicationSet's generators give.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::clusters::{Cluster, is_for_all, selects};
use super::dialect::{Dialect, flat};
use super::paths::without_base;
use super::stand_ins::StandIn;
use crate::build::builder::Builder;
use crate::build::glob::Glob;
use crate::build::template::{self, is_unknown, normalized};
use crate::finding::Doubt;
use crate::source::{File, Source, Value};
use crate::text::quoted;

/// Of one generator. A fleet has some hundreds of clusters.
const MAX_SETS: usize = 50_000;
/// Argo CD lets `matrix` and `merge` nest once.
const MAX_DEPTH: usize = 2;

#[derive(Clone, Default)]
pub struct Parameters {
    pub value: Value,
    /// Those that it was read from.
    pub files: Vec<Arc<Source>>,
    pub doubt: Option<Doubt>,
}

pub struct Generators<'g, 'a> {
    pub builder: &'g mut Builder<'a>,
    pub dialect: Dialect<'g>,
    /// The file of the ApplicationSet.
    pub file: &'g File,
    pub clusters: &'g [Cluster],
    /// No Secret of a cluster is in git.
    pub has_no_secrets: bool,
}

impl Parameters {
    fn of(value: Value) -> Self {
        Self { value, ..Self::default() }
    }

    /// `other` wins.
    fn under(&self, other: &Self) -> Self {
        let value = self.value.clone().merged(&other.value);
        Self { value, files: [&self.files[..], &other.files].concat(), doubt: self.doubt.or(other.doubt) }
    }
}

/// The key under which a generator has its settings, and those.
pub fn kind_of(generator: &Value) -> (&str, &Value) {
    let own = generator.members().find(|(key, _)| *key != "selector");
    own.map_or(("", generator), |(kind, settings)| (kind, settings))
}

fn too_many() -> String {
    format!("a generator gives more than {MAX_SETS} sets of parameters")
}

impl Generators<'_, '_> {
    /// `outer` has the parameters of the first generator of a matrix, which the second may use.
    pub fn run(&mut self, generator: &Value, outer: &Value, depth: usize) -> Result<Vec<Parameters>, String> {
        let (kind, written) = kind_of(generator);
        let mut settings = written.clone();
        // These are filled in later, with more parameters.
        ["values", "template"].iter().for_each(|key| settings.remove(key));
        if outer.exists() && !matches!(kind, "matrix" | "merge") {
            settings = self.dialect.fill(&settings, outer)?;
        }
        let mut sets = match (kind, settings.get("generators").items()) {
            ("list", _) => list(&settings)?,
            ("clusters", _) if !settings.get("flatList").is_true() => self.clusters(settings.get("selector")),
            ("git", _) => self.git(generator, &settings),
            ("matrix" | "merge", _) if depth >= MAX_DEPTH => return Err(format!("{kind} is nested more than once")),
            ("matrix", [first, second]) => self.matrix(first, second, outer, depth)?,
            ("merge", [first, later @ ..]) if !later.is_empty() => self.merge(&settings, first, later, outer, depth)?,
            ("matrix", _) => return Err("a matrix takes exactly two generators".to_owned()),
            ("merge", _) => return Err("a merge takes at least two generators".to_owned()),
            _ => self.unknown(generator, &format!("what the {} generator gives", quoted(kind))),
        };
        if sets.len() > MAX_SETS {
            return Err(too_many());
        }
        for set in sets.iter_mut().filter(|_| written.get("values").exists()) {
            let values = self.dialect.fill(written.get("values"), &outer.clone().merged(&set.value))?;
            set.value.insert("values", set.value.get("values").clone().merged(&values));
        }
        let is_open = |set: &Parameters| template::is_open(&set.value);
        sets.retain(|set| is_open(set) || selects(generator.get("selector"), |name| flat(&set.value, name)));
        Ok(sets)
    }

    /// The template is still judged by what it says itself.
    fn unknown(&mut self, generator: &Value, what: &str) -> Vec<Parameters> {
        let message = format!("{what} is not known here, so only the versions in the template itself were judged");
        self.builder.report(kind_of(generator).1, message, false);
        vec![Parameters::of(Cluster::anything())]
    }

    fn clusters(&self, selector: &Value) -> Vec<Parameters> {
        let mut selected = self.clusters.iter().filter(|it| it.is_selected_by(selector)).cloned().collect_vec();
        let has_own = selected.iter().any(|it| it.parameters.get("server") == Cluster::own().parameters.get("server"));
        if self.has_no_secrets && selected.is_empty() {
            // The selector came out of a template.
            selected.extend(StandIn::all_for(&[selector]).iter().map(|it| it.cluster(&it.name().as_str().into())));
        } else if !self.has_no_secrets && !has_own && is_for_all(selector) {
            selected.push(Cluster::own());
        }
        let set =
            |Cluster { parameters, file, doubt }| Parameters { value: parameters, files: Vec::from_iter(file), doubt };
        selected.into_iter().map(set).collect()
    }

    fn git(&mut self, generator: &Value, settings: &Value) -> Vec<Parameters> {
        let is_of_files = !settings.get("directories").exists();
        let entries = settings.get(if is_of_files { "files" } else { "directories" }).items();
        let tops = self.file.below_any_top("").collect_vec();
        let found =
            tops.into_iter().map(|top| (self.matches(&top, entries, is_of_files), top)).find(|it| !it.0.is_empty());
        let Some((keys, top)) = found else {
            return self.unknown(generator, "what this git generator finds, in no file of this repository,");
        };
        let mut sets = Vec::new();
        for key in keys {
            let path = path_parameters(key.strip_prefix(&top).unwrap_or(&key), is_of_files);
            let path = match settings.get("pathParamPrefix").text() {
                Some(prefix) => Value::mapping([(prefix, path)]),
                None => path,
            };
            let own = if is_of_files { self.sets_in(&key) } else { vec![Parameters::default()] };
            sets.extend(own.iter().map(|set| set.under(&Parameters::of(path.clone()))));
        }
        sets
    }

    /// Any entry that excludes a path wins.
    fn matches(&self, top: &Path, entries: &[Value], is_of_files: bool) -> Vec<PathBuf> {
        let glob = |entry: &Value| {
            Glob::new(&top.join(without_base(entry.get("path").str()).trim_start_matches("./")), is_of_files)
        };
        let (excluded, included): (Vec<_>, Vec<_>) = entries.iter().partition(|entry| entry.get("exclude").is_true());
        let excluded = excluded.into_iter().filter_map(glob).collect_vec();
        let find =
            |glob: Glob| if is_of_files { glob.files(self.builder.files) } else { glob.folders(self.builder.files) };
        let is_hidden = |key: &Path| !is_of_files && key.iter().any(|name| name.as_encoded_bytes().starts_with(b"."));
        let found = included.into_iter().filter_map(glob).flat_map(find).sorted().dedup();
        found.filter(|key| !is_hidden(key) && !excluded.iter().any(|glob| glob.matches(key))).collect()
    }

    /// A list in a file gives several.
    fn sets_in(&mut self, key: &Path) -> Vec<Parameters> {
        let Some(contents) = self.builder.files.get(key) else { return Vec::new() };
        let value = contents.value().map_err(|cause| self.builder.refuse(&Value::of_file(&contents.source), cause));
        let Ok(value) = value else { return Vec::new() };
        let values = if value.is_list() { value.items().to_vec() } else { vec![value] };
        values
            .into_iter()
            .map(|value| Parameters { value, files: vec![contents.source.clone()], doubt: None })
            .collect()
    }

    /// Where the two have the same parameter, the first wins.
    fn matrix(
        &mut self,
        first: &Value,
        second: &Value,
        outer: &Value,
        depth: usize,
    ) -> Result<Vec<Parameters>, String> {
        let firsts = self.run(first, outer, depth + 1)?;
        let fixed = (!second.mentions("{{")).then(|| self.run(second, outer, depth + 1)).transpose()?;
        let mut sets = Vec::new();
        for set in &firsts {
            let own = match &fixed {
                Some(fixed) if fixed.len() * firsts.len() > MAX_SETS => return Err(too_many()),
                Some(fixed) => fixed,
                None => &self.run(second, &outer.clone().merged(&set.value), depth + 1)?,
            };
            sets.extend(own.iter().map(|other| other.under(set)));
            if sets.len() > MAX_SETS {
                return Err(too_many());
            }
        }
        Ok(sets)
    }

    fn merge(
        &mut self,
        settings: &Value,
        first: &Value,
        later: &[Value],
        outer: &Value,
        depth: usize,
    ) -> Result<Vec<Parameters>, String> {
        let key_of = |set: &Parameters| {
            let values =
                settings.get("mergeKeys").items().iter().map(|key| flat(&set.value, key.str()).unwrap_or_default());
            values.map(|value| value.str().to_owned()).collect_vec()
        };
        let mut sets = self.run(first, outer, depth + 1)?;
        for generator in later {
            let own = self.run(generator, outer, depth + 1)?;
            let by_key: HashMap<_, _> = own.iter().map(|set| (key_of(set), set)).collect();
            let is_open = own.iter().any(|set| template::is_open(&set.value));
            for set in &mut sets {
                match by_key.get(&key_of(set)) {
                    _ if is_open => set.doubt = Some(Doubt::Template),
                    Some(other) => *set = set.under(other),
                    None => {}
                }
            }
        }
        Ok(sets)
    }
}

fn list(settings: &Value) -> Result<Vec<Parameters>, String> {
    let text = settings.get("elementsYaml");
    let more = if is_unknown(text) { vec![Value::from_iter([Cluster::anything()])] } else { text.parse()? };
    let elements = settings.get("elements").items().iter().chain(more.iter().flat_map(Value::items));
    Ok(elements.cloned().map(Parameters::of).collect())
}

fn path_parameters(path: &Path, is_file: bool) -> Value {
    let folder =
        if is_file { path.parent().filter(|it| it.file_name().is_some()).unwrap_or(Path::new(".")) } else { path };
    let text = |name: &std::ffi::OsStr| Value::from(&*name.to_string_lossy());
    let segments = folder.iter().map(text).collect();
    let mut members = Value::mapping([("path", text(folder.as_os_str())), ("segments", segments)]);
    let names = [("basename", folder.iter().next_back()), ("filename", path.file_name().filter(|_| is_file))];
    for (key, name) in names.into_iter().filter_map(|(key, name)| Some((key, text(name?)))) {
        members.insert(&format!("{key}Normalized"), normalized(name.str()).as_str().into());
        members.insert(key, name);
    }
    Value::mapping([("path", members)])
}
