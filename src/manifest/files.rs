//! Turns the paths on a command line into text.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use super::{Source, Unreadable};

/// The endings that kubectl reads in a folder.
const EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];

pub fn read(paths: &[PathBuf]) -> impl Iterator<Item = Result<Source, Unreadable>> {
    paths.iter().flat_map(|path| -> Box<dyn Iterator<Item = _>> {
        if path.as_os_str() != "-" && path.is_dir() {
            Box::new(read_folder(path))
        } else {
            Box::new(std::iter::once(read_file(path, None)))
        }
    })
}

/// Every level, in name order, without hidden files.
fn read_folder(folder: &Path) -> impl Iterator<Item = Result<Source, Unreadable>> {
    let walk = WalkBuilder::new(folder).standard_filters(false).hidden(true).sort_by_file_name(Ord::cmp).build();
    walk.filter_map(move |entry| match entry {
        Ok(entry) => {
            let path = entry.path();
            let is_manifest = path.extension().is_some_and(|ending| EXTENSIONS.iter().any(|known| ending == *known));
            (is_manifest && !path.is_dir()).then(|| read_file(path, path.strip_prefix(folder).ok()))
        }
        Err(error) => Some(Err(Unreadable { message: format!("cannot read {error}"), place: None })),
    })
}

fn read_file(path: &Path, below_folder: Option<&Path>) -> Result<Source, Unreadable> {
    let bytes = if path.as_os_str() == "-" {
        let mut bytes = Vec::new();
        io::stdin().read_to_end(&mut bytes).map(|_| bytes)
    } else {
        std::fs::read(path)
    };
    match bytes {
        Ok(bytes) => Ok(Source::new(path.to_owned(), below_folder.map(Path::to_owned), &bytes)),
        Err(error) => Err(Unreadable { message: format!("cannot read {}: {error}", path.display()), place: None }),
    }
}
