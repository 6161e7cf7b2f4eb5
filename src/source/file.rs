//! One file, and the names that it goes by.

use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use super::lines;
use crate::text::brief;

pub const KUSTOMIZATION_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
/// Above the largest charts, whose CRDs come to about 20 MiB.
const MAX_FILE_BYTES: u64 = 64 << 20;

#[derive(Clone, Debug)]
pub struct File {
    /// Where it is on disk, or `-`.
    pub path: PathBuf,
    /// What messages call it.
    pub shown: PathBuf,
    /// Its path from the top of the files that it is read with, by which it is known in an older copy of them too.
    pub key: PathBuf,
    /// Nobody named it, so it may be something other than a manifest.
    pub is_in_folder: bool,
}

impl File {
    pub fn named(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        let key = path.file_name().map_or(path.clone(), PathBuf::from);
        Self { shown: path.clone(), path, key, is_in_folder: false }
    }

    pub fn below(folder: &Path, key: &Path) -> Self {
        let path = folder.join(key);
        Self { shown: path.clone(), path, key: key.to_owned(), is_in_folder: true }
    }

    /// What messages call it, without the leading `./` that keeps code hosts from finding it.
    pub fn bare_shown(&self) -> String {
        self.shown.strip_prefix(".").unwrap_or(&self.shown).display().to_string()
    }

    /// What messages call it, shortened and escaped.
    pub fn brief(&self) -> String {
        brief(&self.shown.to_string_lossy())
    }

    /// What a relative path in this file leads to.
    pub fn beside(&self, path: &str) -> PathBuf {
        tidy(&self.key.with_file_name("").join(path))
    }

    /// The same for a path from the top of a repository, which may be any folder above this file. The highest is first.
    pub fn below_any_top(&self, path: &str) -> impl Iterator<Item = PathBuf> {
        let tops = Vec::from_iter(self.key.ancestors().skip(1));
        tops.into_iter().rev().map(move |top| tidy(&top.join(path.trim_start_matches('/'))))
    }

    pub fn name(&self) -> &str {
        self.path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
    }

    /// Whether its name says that it holds Helm values.
    pub fn is_values(&self) -> bool {
        self.name().contains("values")
    }

    /// Such as `compose.yaml` and `docker-compose.prod.yml`.
    pub fn is_compose(&self) -> bool {
        let is_yaml = self.path.extension().is_some_and(|ending| ending == "yaml" || ending == "yml");
        is_yaml && self.name().split(['.', '-', '_']).any(|word| word == "compose")
    }

    pub fn is_kustomization(&self) -> bool {
        KUSTOMIZATION_NAMES.contains(&self.name())
    }

    /// Whether its name says that it holds versions, and no object.
    pub(super) fn is_known_by_name(&self) -> bool {
        let starts = ["Chart.", "helmfile", "talconfig", "talenv"];
        self.is_values()
            || self.is_kustomization()
            || self.is_compose()
            || starts.iter().any(|it| self.name().starts_with(it))
    }

    pub fn is_stdin(&self) -> bool {
        self.path.as_os_str() == "-"
    }

    /// Its text, unless it is prose, large, binary, a Terraform plan or no plain file.
    pub(super) fn read_code(&self) -> Option<String> {
        let is_small = || self.path.metadata().is_ok_and(|it| it.is_file() && it.len() <= lines::MAX_TEXT_BYTES);
        let bytes = (!lines::is_prose(&self.path) && is_small()).then(|| self.read().ok())??;
        Some(decode(&bytes)).filter(|text| !text.contains('\0') && !lines::is_terraform_plan(text))
    }

    pub fn read_text(&self) -> Result<String, String> {
        self.read().map(|bytes| decode(&bytes))
    }

    pub(super) fn read(&self) -> Result<Vec<u8>, String> {
        let from_disk = || std::fs::File::open(&self.path).and_then(|file| read_limited(&file, file.metadata()?.len()));
        let bytes = if self.is_stdin() { read_limited(io::stdin(), 0) } else { from_disk() };
        bytes.map_err(|error| format!("cannot read {}: {error}", self.shown.display()))
    }
}

/// As kubectl does it: by the byte-order mark, else as UTF-8, replacing what is invalid.
pub(super) fn decode(bytes: &[u8]) -> String {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\r') { text.replace("\r\n", "\n") } else { text.into_owned() }
}

/// Without `.` and `..`, where the path itself shows what that means.
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if tidied.file_name().is_some() => drop(tidied.pop()),
            _ => tidied.push(component),
        }
    }
    tidied
}

pub(super) fn read_limited(reader: impl Read, expected: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected.min(MAX_FILE_BYTES) as usize + 1);
    if reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES {
        return Err(io::Error::other(format!("it is larger than {} MiB; split it", MAX_FILE_BYTES >> 20)));
    }
    Ok(bytes)
}
