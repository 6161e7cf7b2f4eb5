//! The arguments that name manifests, shared by the commands that read them.

use std::path::PathBuf;

use anyhow::ensure;

use crate::finding::Finding;
use crate::judge::Engine;
use crate::offline::namespaces;
use crate::source::{Document, Exclusions, Listing, LoadError, Loaded, Place, Unreadable};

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

pub struct Manifests {
    pub new: Loaded,
    pub old: Vec<Document>,
}

impl Inputs {
    /// Less what is excluded.
    pub fn list(&self, paths: &[PathBuf]) -> anyhow::Result<Listing> {
        Ok(Listing::of(paths).without(&Exclusions::new(&self.exclude)?))
    }

    pub fn load(&self, engine: &Engine) -> anyhow::Result<Manifests> {
        refuse_second_stdin(&[&self.paths, &self.old])?;
        let (mut new, mut old) = (self.list(&self.paths)?.load()?, self.list(&self.old)?.load()?.manifests);
        require_objects(&new, &self.paths)?;
        namespaces::place(&mut [&mut new.manifests, &mut old], self.namespace.as_deref(), engine, None);
        Ok(Manifests { new, old })
    }
}

pub fn refuse_second_stdin(lists: &[&[PathBuf]]) -> anyhow::Result<()> {
    let from_stdin = lists.iter().copied().flatten().filter(|path| path.as_os_str() == "-");
    ensure!(from_stdin.count() <= 1, "standard input can be read only once, but - is given more than once");
    Ok(())
}

pub fn require_objects(loaded: &Loaded, paths: &[PathBuf]) -> anyhow::Result<()> {
    if loaded.manifests.is_empty() && !loaded.remarks.is_empty() {
        let cause =
            |(note, place): &(Finding, Place)| Unreadable { message: note.message.clone(), place: Some(place.clone()) };
        return Err(LoadError(loaded.remarks.iter().map(cause).collect()).into());
    }
    let names: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
    ensure!(!loaded.manifests.is_empty(), "found no Kubernetes object in {}", names.join(", "));
    Ok(())
}
