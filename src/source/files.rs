//! The files of one revision, each known by its path from their top. Builders read only through this.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use parking_lot::Mutex;
use rayon::prelude::*;

use super::allowance::Allowance;
use super::listing::{RealPaths, is_listed};
use super::{
    Contents, Document, Exclusions, File, KUSTOMIZATION_NAMES, Listing, Source, Unreadable, is_repository, lines, tidy,
};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// Where the files come from. No path that it is given has a link in it.
pub trait Store: Sync {
    fn open(&self, key: &Path) -> Option<Arc<Contents>>;

    /// The folder on disk that the keys start from.
    fn top(&self) -> &Path;

    fn link_target(&self, _key: &Path) -> Option<PathBuf> {
        None
    }

    /// The files under a folder that was not listed.
    fn list(&self, _folder: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The files under a folder, whatever their names.
    fn list_all(&self, _folder: &Path) -> Vec<PathBuf> {
        Vec::new()
    }
}

#[derive(Default)]
pub struct Files<'a> {
    /// Those that a build starts from, in the order in which they were named. Others are read as they are asked for.
    pub listed: IndexMap<PathBuf, Arc<Contents>>,
    sorted: BTreeSet<PathBuf>,
    /// The links to files, which are listed under the keys of their targets.
    pub(super) links: BTreeSet<PathBuf>,
    /// The files and folders that were named.
    named: HashSet<PathBuf>,
    /// For each file that was named or found in a folder that was, its path from there.
    pub(super) relative_paths: HashMap<PathBuf, PathBuf>,
    /// How many links to folders and templates of charts were not listed.
    pub(super) passed_over: usize,
    /// The folders that could not be listed.
    pub(super) unreadable: Vec<Unreadable>,
    store: Option<Box<dyn Store + 'a>>,
    opened: Mutex<HashMap<PathBuf, Option<Arc<Contents>>>>,
    real_paths: Mutex<HashMap<PathBuf, PathBuf>>,
}

pub(super) struct Disk<'a> {
    top: PathBuf,
    exclusions: &'a Exclusions,
    allowance: Allowance,
    is_all_listed: bool,
}

impl<'a> Disk<'a> {
    pub fn new(top: &Path, exclusions: &'a Exclusions, is_all_listed: bool) -> Self {
        Self { top: top.to_owned(), exclusions, allowance: Allowance::default(), is_all_listed }
    }

    /// `more` are listed too, but not checked unless they are under one of `paths`.
    pub fn files(self, paths: &[PathBuf], more: BTreeSet<PathBuf>) -> Files<'a> {
        let (top, listing, mut real_paths) = (&self.top, Listing::of(paths), RealPaths::default());
        let key_of = |real: PathBuf| real.strip_prefix(top).map_or(real.clone(), Path::to_owned);
        let (mut relative_paths, mut files, mut links) = (HashMap::new(), IndexMap::new(), BTreeSet::new());
        // A link to another file of the repository is that file.
        let target =
            |path: &Path| path.is_symlink().then(|| path.canonicalize().ok())?.filter(|it| it.starts_with(top));
        let has_marks = |file: &File| file.read_code().is_some_and(|text| lines::has_marks(&text));
        let listed = listing.files.into_par_iter().chain(listing.others.into_par_iter().filter(has_marks));
        for (target, file) in listed.map(|file| (target(&file.path), file)).collect::<Vec<_>>() {
            let own = real_paths.of(&file.path);
            links.extend(target.as_ref().and(own.clone()).map(key_of));
            let real = target.or(own).filter(|_| !file.is_stdin());
            let key = real.map_or(file.path.clone(), key_of);
            relative_paths.insert(key.clone(), file.key.clone());
            files.entry(key.clone()).or_insert(File { key, ..file });
        }
        let folders = paths.iter().filter(|path| path.is_dir()).filter_map(|path| path.canonicalize().ok());
        let folders = Vec::from_iter(folders.map(key_of));
        let is_walked = |key: &Path| folders.iter().any(|folder| key.starts_with(folder));
        for key in more {
            let is_wanted = |key: &Path| is_listed(key) || (!is_walked(key) && has_marks(&File::below(top, key)));
            if !files.contains_key(&key) && is_wanted(&key) && top.join(&key).is_file() {
                let target = target(&top.join(&key));
                links.extend(target.as_ref().map(|_| key.clone()));
                let key = target.map_or(key, key_of);
                files.entry(key).or_insert_with_key(|key| file_at(top, key));
            }
        }
        files.retain(|_, file| file.is_stdin() || !self.exclusions.names(&file.path));
        let is_template = |file: &File| file.is_in_folder && is_in_chart(&file.key, |it| top.join(it).exists());
        let (templates, files): (Vec<_>, Vec<_>) = files.into_values().partition(is_template);

        let contents = files.into_par_iter().map(|file| Arc::new(Contents::read(file, &self.allowance)));
        let named = folders.into_iter().chain(relative_paths.keys().cloned()).collect();
        let mut read = Files { named, links, relative_paths, ..Files::new(contents.collect(), Some(Box::new(self))) };
        read.passed_over = listing.links + templates.iter().filter(|file| read.is_named(&file.key)).count();
        read.unreadable = listing.unreadable;
        read
    }
}

impl Store for Disk<'_> {
    fn open(&self, key: &Path) -> Option<Arc<Contents>> {
        let file = file_at(&self.top, key);
        let is_there = file.path.is_file() && !self.exclusions.names(&file.path);
        is_there.then(|| Contents::read(file, &self.allowance).into())
    }

    fn top(&self) -> &Path {
        &self.top
    }

    fn link_target(&self, key: &Path) -> Option<PathBuf> {
        self.top.join(key).read_link().ok()
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let paths = Vec::from_iter(Some(self.top.join(folder)).filter(|path| !self.is_all_listed && path.is_dir()));
        Listing::of(&paths).files.iter().map(|file| folder.join(&file.key)).collect()
    }

    fn list_all(&self, folder: &Path) -> Vec<PathBuf> {
        let Listing { files, others, .. } =
            Listing::of(Some(self.top.join(folder)).filter(|it| it.is_dir()).as_slice());
        files.iter().chain(&others).map(|file| folder.join(&file.key)).collect()
    }
}

/// Other files, some of which have another text.
struct Overlay<'a> {
    under: &'a Files<'a>,
    edited: HashMap<PathBuf, Arc<Contents>>,
}

impl Store for Overlay<'_> {
    fn open(&self, key: &Path) -> Option<Arc<Contents>> {
        self.edited.get(key).cloned().or_else(|| self.under.get(key))
    }

    fn top(&self) -> &Path {
        self.under.store.as_ref().map_or(Path::new(""), |store| store.top())
    }

    fn link_target(&self, key: &Path) -> Option<PathBuf> {
        self.under.store.as_ref()?.link_target(key)
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        self.under.store.iter().flat_map(|store| store.list(folder)).collect()
    }

    fn list_all(&self, folder: &Path) -> Vec<PathBuf> {
        self.under.store.iter().flat_map(|store| store.list_all(folder)).collect()
    }
}

/// Messages name it from the working directory, if it is under that.
pub(super) fn file_at(top: &Path, key: &Path) -> File {
    let path = tidy(&top.join(key));
    let shown = std::env::current_dir().ok().and_then(|here| Some(path.strip_prefix(here).ok()?.to_owned()));
    File { shown: shown.unwrap_or(path.clone()), path, key: key.to_owned(), is_in_folder: true }
}

impl<'a> Files<'a> {
    /// Some paths, and the kustomizations in the folders above them. The top is that of their repository, or else
    /// the nearest folder that holds them and the working directory.
    pub fn read(paths: &[PathBuf], exclusions: &'a Exclusions) -> std::io::Result<Self> {
        let real = Vec::from_iter(paths.iter().filter_map(|path| path.canonicalize().ok()));
        let here = Path::new(".").canonicalize()?;
        let holds_all = |top: &&Path| real.iter().all(|it| it.starts_with(top));
        let repository = real.first().and_then(|it| it.ancestors().find(|it| is_repository(it))).filter(holds_all);
        let top = repository.or_else(|| here.ancestors().find(holds_all)).unwrap_or(&here);
        let above = real.iter().flat_map(|path| path.ancestors().skip(1)).filter_map(|it| it.strip_prefix(top).ok());
        let above = BTreeSet::from_iter(above.flat_map(|folder| KUSTOMIZATION_NAMES.map(|name| folder.join(name))));
        Ok(Disk::new(top, exclusions, false).files(paths, above))
    }

    /// All of the repository that these are in, with the same keys. `None` if that would be no more than these.
    pub fn whole_repository(&self, exclusions: &'a Exclusions) -> Option<Self> {
        let top = self.store.as_ref()?.top();
        if !is_repository(top) || self.is_named(Path::new("")) {
            return None;
        }
        let Listing { files, others, .. } = Listing::of(&[top.to_owned()]);
        let keys = files.into_iter().chain(others).map(|file| file.key).chain(self.listed.keys().cloned());
        Some(Disk::new(top, exclusions, true).files(&[], keys.collect()))
    }

    /// The same, with these in the place of the files that they were made from.
    pub(super) fn with_sources(&'a self, sources: impl Iterator<Item = Source>) -> Self {
        let edited = HashMap::from_iter(sources.map(|it| (it.file.key.clone(), Arc::new(Contents::of(it)))));
        let overlay = Overlay { under: self, edited };
        let listed = self.listed.keys().filter_map(|key| overlay.open(key)).collect();
        Self {
            links: self.links.clone(),
            named: self.named.clone(),
            relative_paths: self.relative_paths.clone(),
            passed_over: self.passed_over,
            unreadable: self.unreadable.clone(),
            ..Self::new(listed, Some(Box::new(overlay)))
        }
    }

    pub fn new(listed: Vec<Arc<Contents>>, store: Option<Box<dyn Store + 'a>>) -> Self {
        let listed = IndexMap::from_iter(listed.into_iter().map(|it| (it.source.file.key.clone(), it)));
        let named = [PathBuf::new()].into();
        Self { sorted: listed.keys().cloned().collect(), listed, named, store, ..Self::default() }
    }

    /// Lists those of these files that the store has.
    pub(super) fn list<'k>(&mut self, keys: impl IntoIterator<Item = &'k Path>) {
        let found = Vec::from_iter(keys.into_iter().filter_map(|key| self.get(key)));
        self.listed.extend(found.into_iter().map(|it| (it.source.file.key.clone(), it)));
        self.sorted = self.listed.keys().cloned().collect();
    }

    /// Whether it is under a path that was named.
    pub fn is_named(&self, key: &Path) -> bool {
        key.ancestors().any(|above| self.named.contains(above))
    }

    pub fn documents(&self) -> impl Iterator<Item = &Arc<Document>> {
        self.listed.values().flat_map(|contents| &contents.documents)
    }

    pub fn get(&self, path: &Path) -> Option<Arc<Contents>> {
        let listed = |key: &Path| self.listed.get(key).cloned();
        listed(path).or_else(|| {
            let key = self.real_path(path);
            let open = |key: &PathBuf| self.store.as_ref()?.open(key);
            listed(&key).or_else(|| self.opened.lock().entry(key).or_insert_with_key(open).clone())
        })
    }

    pub fn kustomization_in(&self, folder: &Path) -> Option<Arc<Contents>> {
        KUSTOMIZATION_NAMES.iter().find_map(|name| self.get(&folder.join(name)))
    }

    /// The files under a folder, at every level and in the order of their names.
    pub fn under(&self, folder: &Path) -> BTreeSet<PathBuf> {
        let folder = self.real_path(folder);
        let listed = self.sorted.range(folder.clone()..).take_while(|key| key.starts_with(&folder));
        let unlisted = self.store.iter().filter(|_| !self.is_named(&folder)).flat_map(|store| store.list(&folder));
        listed.filter(|key| **key != folder).cloned().chain(unlisted).collect()
    }

    /// Those directly in it, links too.
    pub fn in_folder(&self, folder: &Path) -> BTreeSet<PathBuf> {
        let folder = self.real_path(folder);
        let links = self.links.range(folder.clone()..).take_while(|key| key.starts_with(&folder)).cloned();
        self.under(&folder).into_iter().chain(links).filter(|key| key.parent() == Some(&folder)).collect()
    }

    /// The paths of the files that are listed, links too.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.sorted.iter().chain(&self.links)
    }

    /// What a folder is called on disk, even if it is the top.
    pub fn name_of(&self, folder: &Path) -> String {
        let name = folder.file_name().or_else(|| self.store.as_ref()?.top().file_name());
        name.unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Whether a folder holds a file that is read.
    pub fn has_any_under(&self, folder: &Path) -> bool {
        let real = self.real_path(folder);
        let first = self.sorted.range(real.clone()..).find(|key| **key != real);
        first.is_some_and(|key| key.starts_with(&real))
            || self.kustomization_in(folder).is_some()
            || !self.under(folder).is_empty()
    }

    /// The templates of the chart in a folder, which are never listed.
    pub fn templates_of(&self, chart: &Path) -> impl Iterator<Item = Arc<Contents>> + use<'_, 'a> {
        let folder = self.real_path(&chart.join("templates"));
        self.store.iter().flat_map(move |store| store.list_all(&folder)).filter_map(|key| self.get(&key))
    }

    /// With every link in it followed.
    pub fn real_path(&self, path: &Path) -> PathBuf {
        let follow = |path: &PathBuf| self.follow_links(PathBuf::new(), path, &mut 0);
        self.real_paths.lock().entry(path.to_owned()).or_insert_with_key(follow).clone()
    }

    fn follow_links(&self, mut real: PathBuf, path: &Path, followed: &mut usize) -> PathBuf {
        for component in path.components() {
            let next = tidy(&real.join(component));
            let store =
                self.store.as_ref().filter(|_| matches!(component, Component::Normal(_)) && *followed < MAX_LINKS);
            real = match store.and_then(|store| store.link_target(&next)) {
                Some(target) => {
                    *followed += 1;
                    self.follow_links(real, &target, followed)
                }
                None => next,
            };
        }
        real
    }
}

/// Whether a file is one of a Helm chart's templates.
pub(super) fn is_in_chart(key: &Path, exists: impl Fn(&Path) -> bool) -> bool {
    key.ancestors().any(|folder| folder.ends_with("templates") && exists(&folder.with_file_name("Chart.yaml")))
}
