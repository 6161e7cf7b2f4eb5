use std::process::Command;

use super::{Folder, Run, run};

/// A real repository, on the branch `main`.
pub struct Git(Folder);

impl std::ops::Deref for Git {
    type Target = Folder;

    fn deref(&self) -> &Folder {
        &self.0
    }
}

impl Git {
    pub fn new() -> Self {
        let repository = Self(Folder::new());
        repository.git("init -q -b main");
        repository
    }

    /// `main` holds these files, and the branch `change` is checked out.
    pub fn branched_from(files: &[(&str, impl AsRef<[u8]>)]) -> Self {
        let repository = Self::new();
        for (name, content) in files {
            repository.write(name, content);
        }
        repository.commit();
        repository.git("checkout -q -b change");
        repository
    }

    /// The arguments are split at spaces.
    #[track_caller]
    pub fn git(&self, args: &str) -> Run {
        let mut git = Command::new("git");
        git.current_dir(self.path()).env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "protocol.file.allow=always"]);
        run(git.args(args.split_whitespace()), "").ok()
    }

    pub fn commit(&self) {
        self.git("add -A");
        self.git("commit -q --allow-empty -m change");
    }

    pub fn remove(&self, name: &str) {
        std::fs::remove_file(self.path().join(name)).unwrap();
    }
}
