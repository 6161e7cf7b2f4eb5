//! What the folders around a file say that it is: a chart's template, or a kustomization's patch.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::files::{File, RealPaths, is_repository};
use super::kustomization;
use super::text::Role;

/// One for each file. Folders above those that were named count too, up to the top of the repository.
pub fn of(files: &[File]) -> Vec<Role> {
    let mut real_paths = RealPaths::default();
    let paths: Vec<_> = files.iter().map(|file| real_paths.of(&file.path).filter(|_| !file.is_stdin())).collect();
    let (mut seen, mut patches, mut templates) = (HashSet::new(), HashSet::<PathBuf>::new(), HashSet::new());
    for path in paths.iter().flatten() {
        for folder in path.ancestors().skip(1).take_while(|folder| seen.insert(*folder)) {
            patches.extend(kustomization::patch_files(folder).iter().filter_map(|patch| real_paths.of(patch)));
            if folder.ends_with("templates") && folder.with_file_name("Chart.yaml").exists() {
                templates.insert(folder);
            }
            if is_repository(folder) {
                break;
            }
        }
    }
    let role = |(file, path): (&File, Option<&Path>)| match path {
        Some(path) if file.is_in_folder && path.ancestors().any(|folder| templates.contains(folder)) => Role::Template,
        Some(path) if kustomization::is_named_so(path) => Role::Kustomization,
        Some(path) if patches.contains(path) => Role::Patch,
        _ => Role::Manifest,
    };
    files.iter().zip(paths.iter().map(Option::as_deref)).map(role).collect()
}
