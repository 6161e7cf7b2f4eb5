//! The files that `--exclude` leaves out.

use std::path::Path;

use anyhow::Context;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::text::quoted;

/// Patterns as in a `.gitignore` in the working directory.
pub struct Exclusions(Gitignore);

impl Exclusions {
    pub fn new(patterns: &[String]) -> anyhow::Result<Self> {
        let mut builder = GitignoreBuilder::new(std::env::current_dir()?);
        for pattern in patterns {
            // A shell completes a path with `./`, which a `.gitignore` would take literally.
            let anchored = pattern.strip_prefix('.').filter(|rest| rest.starts_with('/')).unwrap_or(pattern);
            builder.add_line(None, anchored).with_context(|| format!("cannot read --exclude {}", quoted(pattern)))?;
        }
        Ok(Self(builder.build()?))
    }

    /// Whether a pattern names this file, or a folder that holds it but not the working directory too.
    pub fn names(&self, file: &Path) -> bool {
        if self.0.is_empty() {
            return false;
        }
        let Ok(file) = std::path::absolute(file) else { return false };
        let paths = file.ancestors().take_while(|path| !self.0.path().starts_with(path));
        let mut verdicts = paths.map(|path| self.0.matched(path, path != file));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }
}
