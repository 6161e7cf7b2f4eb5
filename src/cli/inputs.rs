//! The arguments that name manifests, shared by the commands that read them.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use itertools::Itertools;

use crate::build;
use crate::build::{Build, Problem};
use crate::finding::{Code, Finding, Severity};
use crate::judge::{Claims, Engine, Namespaces};
use crate::render::Objects;
use crate::source::{DocumentKind, Earlier, Exclusions, Files, Leniency, LoadError, Loaded, Place, Unreadable, hcl};
use crate::text::{brief, one_line, quoted};

#[derive(clap::Args)]
pub struct Inputs {
    /// A file, a folder, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,

    /// Leave out the files and folders that this pattern names, written as in .gitignore
    #[arg(long, value_name = "PATTERN")]
    pub exclude: Vec<String>,

    /// The objects as they were; one of the same group, kind, namespace and name makes the change an update
    #[arg(long, value_name = "PATH")]
    pub old: Vec<PathBuf>,

    /// The namespace of objects that name none
    #[arg(short, long, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub namespace: Option<String>,
}

impl Inputs {
    /// The new and the old objects as they are written, and the remarks on the new ones.
    pub fn load(&self, engine: &Engine) -> anyhow::Result<(Objects, Loaded)> {
        refuse_second_stdin(&[&self.paths, &self.old])?;
        let exclusions = Exclusions::new(&self.exclude)?;
        let (new, old) = (Files::read(&self.paths, &exclusions)?, Files::read(&self.old, &exclusions)?);
        let namespaces =
            Namespaces::new(engine, self.namespace.as_deref(), new.documents().chain(old.documents()), None);
        let load = |files: &Files<'_>| {
            let patches = build::patch_files(files, &engine.catalog);
            let mut loaded = files.loaded(Leniency::Strict, |key| patches.contains(key)).complete()?;
            for document in &mut loaded.objects {
                let is_patch = patches.contains(&document.file().key);
                let patch = is_patch.then(|| document.rebuilt(DocumentKind::Patch, document.value().clone())).flatten();
                *document = namespaces.place(patch.as_ref().unwrap_or(document));
            }
            anyhow::Ok(loaded)
        };
        let (loaded, old_objects) = (load(&new)?, load(&old)?.objects);
        require_objects(&loaded, &self.paths)?;
        let renames = Earlier::copy(old, &new).renames;
        Ok((Objects { new: loaded.objects.clone(), old: old_objects, renames }, loaded))
    }
}

pub fn loaded(files: &Files<'_>, build: &Build, leniency: Leniency<'_>) -> Loaded {
    files.loaded(leniency, |key| build.fragments.contains(key))
}

/// Those in the files that were named. One that the base had too is no news, and one of a file that is not modelled is
/// told only when that file changes.
pub fn problems(files: &Files<'_>, build: &Build, base: Option<&Build>) -> Vec<(Finding, Option<Place>)> {
    let old = base.into_iter().flat_map(|base| &base.problems);
    let known: HashSet<_> = old.clone().map(|it| (it.place.source.file.name(), &it.message)).collect();
    let untouched: HashSet<_> = old.map(|it| (&it.place.source.file.key, &it.place.source.text)).collect();
    let has_base = base.is_some_and(|it| !it.environments.is_empty());
    let finding = |Problem { message, place, is_failure }: &Problem| {
        let (file, is_known) = (&place.source.file, known.contains(&(place.source.file.name(), message)));
        let (severity, code) = match (is_failure, is_known) {
            // A file that was deleted may break one that was not named.
            (true, false) if has_base || files.is_named(&file.key) => (Severity::Warning, Code::BuildFailed),
            _ if !files.is_named(&file.key) => return None,
            (true, _) => (Severity::Note, Code::BuildFailed),
            (false, true) if untouched.contains(&(&file.key, &place.source.text)) => return None,
            (false, _) => (Severity::Note, Code::NotChecked),
        };
        Some((Finding::new(severity, code, message.clone()), Some(place.clone())))
    };
    build.problems.iter().filter_map(finding).collect()
}

/// Builds the files of `--context`, and tells on standard error what that leaves out.
pub fn context(engine: &Engine, files: &Files<'_>) -> anyhow::Result<Build> {
    let build = Claims::new(engine).build(files);
    let mut remarks = loaded(files, &build, Leniency::InFolders).complete()?.remarks;
    remarks.extend(problems(files, &build, None));
    for (note, place) in remarks.into_iter().filter(|it| matches!(it.0.code, Code::NotChecked | Code::BuildFailed)) {
        anstream::eprintln!("note: {}", one_line(&Unreadable::new(note.message, place).to_string()));
    }
    Ok(build)
}

/// The index of the one that `--env` names.
pub fn environment_named(build: &Build, name: Option<&str>) -> anyhow::Result<Option<usize>> {
    let Some(name) = name else { return Ok(None) };
    let found = build.environments.iter().find_position(|it| it.shown_name() == Some(name));
    let known = build.environments.iter().filter_map(|it| it.shown_name().map(brief)).join(", ");
    let (index, own) =
        found.with_context(|| format!("no environment is named {}; there are: {known}", quoted(name)))?;
    let is_empty = own.resources.is_empty();
    ensure!(!is_empty, "the environment {} has nothing in the files that were read; check its paths", quoted(name));
    Ok(Some(index))
}

pub fn refuse_second_stdin(lists: &[&[PathBuf]]) -> anyhow::Result<()> {
    let from_stdin = lists.iter().copied().flatten().filter(|path| path.as_os_str() == "-");
    ensure!(from_stdin.count() <= 1, "standard input can be read only once, but - is given more than once");
    Ok(())
}

/// Whether Terraform or Compose is among the files that were named. That is ordinary input, whatever it declares.
pub fn has_infrastructure(files: &Files<'_>) -> bool {
    files.listed.iter().any(|(key, it)| files.is_named(key) && (hcl::is_terraform(key) || it.source.file.is_compose()))
}

pub fn require_objects(loaded: &Loaded, paths: &[PathBuf]) -> anyhow::Result<()> {
    if loaded.objects.is_empty() && !loaded.remarks.is_empty() {
        let causes = loaded.remarks.iter().map(|(note, place)| Unreadable::new(&note.message, place.clone()));
        return Err(LoadError(causes.collect()).into());
    }
    let names = paths.iter().map(|path| path.display()).join(", ");
    ensure!(!loaded.objects.is_empty(), "found no Kubernetes object in {names}");
    Ok(())
}
