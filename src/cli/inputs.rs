//! The arguments that name manifests, shared by the commands that read them.

use std::path::PathBuf;

use anyhow::ensure;

use crate::manifest::{self, Loaded, Manifest};

#[derive(clap::Args)]
pub struct Inputs {
    /// A file, a folder, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// The objects as they were; one of the same group, kind, namespace and name makes the change an update
    #[arg(long, value_name = "PATH")]
    old: Vec<PathBuf>,

    /// The namespace of objects that name none
    #[arg(short, long, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    namespace: Option<String>,
}

pub struct Manifests {
    pub new: Loaded,
    pub old: Vec<Manifest>,
    pub context: Vec<Manifest>,
}

impl Inputs {
    pub fn load(&self, context: &[PathBuf]) -> anyhow::Result<Manifests> {
        let from_stdin = self.paths.iter().chain(&self.old).chain(context).filter(|path| path.as_os_str() == "-");
        ensure!(from_stdin.count() <= 1, "standard input can be read only once, but - is given more than once");

        let load = |paths| manifest::load(paths, self.namespace.as_deref());
        let new = load(&self.paths)?;
        let names: Vec<_> = self.paths.iter().map(|path| path.display().to_string()).collect();
        ensure!(!new.manifests.is_empty(), "found no Kubernetes object in {}", names.join(", "));
        Ok(Manifests { new, old: load(&self.old)?.manifests, context: load(context)?.manifests })
    }
}
