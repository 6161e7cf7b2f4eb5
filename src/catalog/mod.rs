//! The systems whose versions are judged, and how each is recognised. It knows no carrier.

mod ceilings;
mod known;
mod module_source;
mod reading;
mod system;
mod table;

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use serde_json::json;

pub use self::ceilings::{Ceiling, Stretch};
pub use self::module_source::module_name;
pub use self::reading::{Precision, Reading, Scale, Unread};
pub use self::system::{System, SystemId};
pub use self::table::{Fit, Misfit, Pair, Role, Table, TableId};
use crate::object::Object;
use crate::policy::format::{ChartSpec, FieldSpec, FileSpec, ImageSpec, KUBERNETES, SystemSpec, TerraformSpec};
use crate::source::lines;

/// Where two systems claim the same thing, the earlier has it.
#[derive(Default)]
pub struct Catalog {
    systems: Vec<Arc<System>>,
    /// Those whose tables are in force.
    with_tables: Vec<Arc<System>>,
    /// The systems that have an image or a chart of each name, in their order.
    by_word: HashMap<String, Vec<Arc<System>>>,
    /// Those that have a field in each kind of object.
    by_kind: HashMap<String, Vec<Arc<System>>>,
    /// By the type of a resource or the name of a module: a system, and the index of its place.
    by_terraform_type: HashMap<String, Vec<(Arc<System>, usize)>>,
}

/// A system, and the part of its description by which it was recognised.
pub type Match<'a, T> = (&'a Arc<System>, &'a T);

impl Catalog {
    /// The tables of a system count only if it `is_on`.
    pub fn new(specs: impl Iterator<Item = Arc<SystemSpec>>, is_on: impl Fn(&str) -> bool) -> Self {
        let systems = Vec::from_iter(specs.enumerate().map(|(id, spec)| Arc::new(System::new(id, spec))));
        let with_tables = systems.iter().filter(|system| !system.spec.fits.is_empty() && is_on(system.name()));
        let by_word = index(&systems, System::words);
        let by_kind = index(&systems, |system| system.spec.resources.iter().map(|field| field.resource.kind.as_str()));
        let mut by_terraform_type: HashMap<_, Vec<_>> = HashMap::new();
        for system in &systems {
            for (index, spec) in system.spec.terraform.iter().enumerate() {
                for name in spec.resources.iter().cloned().chain(spec.modules.iter().map(|source| module_name(source)))
                {
                    by_terraform_type.entry(name).or_default().push((system.clone(), index));
                }
            }
        }
        Self { with_tables: with_tables.cloned().collect(), by_word, by_kind, by_terraform_type, systems }
    }

    /// Less those that were compiled from rules.
    pub fn systems(&self) -> impl Iterator<Item = &Arc<System>> {
        self.systems.iter().filter(|system| !system.is_rule())
    }

    /// Kubernetes, whoever installs it. Only an API server has this version.
    pub fn kubernetes() -> Option<Arc<System>> {
        let upgrades = json!([{"maxMinors": 1, "strength": "Documented"}]);
        let spec = json!({"name": KUBERNETES, "title": "Kubernetes", "isKubernetes": true, "upgrades": upgrades});
        Some(System::new(SystemId::MAX, serde_json::from_value(spec).ok()?).into())
    }

    pub fn get(&self, name: &str) -> Option<&System> {
        self.systems.iter().map(Arc::as_ref).find(|system| system.name() == name)
    }

    /// As a comment may name it.
    pub fn named(&self, name: &str) -> Option<Arc<System>> {
        let own = self.systems().find(|system| system.name() == name).cloned();
        own.or_else(|| Self::kubernetes().filter(|_| name == KUBERNETES))
    }

    /// By the name of one of Ansible's variables.
    pub fn variable(&self, name: &str) -> Option<&Arc<System>> {
        self.systems.iter().find(|system| system.spec.variables.iter().any(|own| own == name))
    }

    pub fn tables(&self) -> impl Iterator<Item = Table<'_>> {
        self.with_tables.iter().flat_map(Table::all_of)
    }

    /// Those in which a system has a side.
    pub fn tables_of<'a>(&'a self, system: &System) -> impl Iterator<Item = (Table<'a>, Role)> {
        self.tables().filter_map(|table| Some((table, table.role_of(system)?)))
    }

    /// The tag tells apart systems that share a repository.
    pub fn image(&self, repository: &str, tag: &str) -> Option<Match<'_, ImageSpec>> {
        let named = repository.rsplit('/').filter_map(|word| self.by_word.get(word));
        let listed = named.flat_map(|it| parts(it, |spec| &spec.images)).filter(|(_, image)| image.lists(repository));
        let is_misfit = |(_, image): &Match<'_, ImageSpec>| image.pattern.as_ref().is_some_and(|it| !it.is_match(tag));
        listed.exactly_one().map_or_else(|several| several.min_by_key(is_misfit), Some)
    }

    /// An image in some code whose name holds its series, such as `rhel9/postgresql-16`: its system, and the
    /// bytes of the series.
    pub fn series_in_image(&self, code: &str) -> Option<(&System, Range<usize>)> {
        lines::tokens(code).filter(|token| token.contains('/')).find_map(|repository| {
            let (system, image) = self.image(repository, "")?;
            let series = image.series?.0.0.to_string();
            let start = code.find(repository)? + repository.rfind(&series)?;
            Some((&**system, start..start + series.len()))
        })
    }

    /// The bytes of the version in a line. The tag of such an image is none.
    pub fn version_in(&self, code: &str) -> Option<Range<usize>> {
        self.series_in_image(code).map(|(_, bytes)| bytes).or_else(|| lines::version_in(code))
    }

    /// `repository` is its URL or name, or `None` for a subchart, whose origin does not show.
    pub fn charts<'a>(
        &'a self,
        name: &str,
        repository: Option<&str>,
    ) -> impl Iterator<Item = Match<'a, Arc<ChartSpec>>> {
        let named = self.by_word.get(name).map(Vec::as_slice).unwrap_or_default();
        parts(named, |spec| &spec.charts).filter(move |(_, chart)| {
            chart.names.iter().any(|own| own == name) && repository.is_none_or(|it| chart.is_from(it))
        })
    }

    pub fn fields<'a>(&'a self, object: &Object) -> impl Iterator<Item = Match<'a, FieldSpec>> {
        let of_kind = self.by_kind.get(object.kind()).map(Vec::as_slice).unwrap_or_default();
        parts(of_kind, |spec| &spec.resources).filter(|(_, field)| field.resource.names(object))
    }

    pub fn files<'a>(&'a self, path: &Path) -> impl Iterator<Item = Match<'a, FileSpec>> {
        parts(&self.systems, |spec| &spec.files).filter(move |(_, file)| file.glob.matches(path))
    }

    /// By the type of a resource, or the [`module_name`] of a module.
    pub fn terraform(&self, name: &str) -> impl Iterator<Item = Match<'_, TerraformSpec>> + Clone + use<'_> {
        let places = self.by_terraform_type.get(name).into_iter().flatten();
        places.filter_map(|(system, index)| Some((system, system.spec.terraform.get(*index)?)))
    }

    pub fn project(&self, name: &str) -> Option<&Arc<System>> {
        self.systems.iter().find(|system| system.spec.projects.iter().any(|own| own.eq_ignore_ascii_case(name)))
    }

    pub fn build(&self, label: &str) -> Option<&Arc<System>> {
        self.systems.iter().find(|system| system.spec.builds.iter().any(|own| label.starts_with(own)))
    }
}

fn index<'a, Keys>(systems: &'a [Arc<System>], keys: impl Fn(&'a System) -> Keys) -> HashMap<String, Vec<Arc<System>>>
where
    Keys: Iterator<Item = &'a str>,
{
    systems.iter().flat_map(|system| keys(system).unique().map(|key| (key.into(), system.clone()))).into_group_map()
}

fn parts<'a, T: 'a>(systems: &'a [Arc<System>], of: fn(&SystemSpec) -> &[T]) -> impl Iterator<Item = Match<'a, T>> {
    systems.iter().flat_map(move |system| of(&system.spec).iter().map(move |part| (system, part)))
}
