//! Which old pin a new one was, though it may have moved to another carrier, file or registry.

use std::collections::HashMap;
use std::path::Path;

use super::survey::Located;
use crate::offline::Past;
use crate::pins::Pin;
use crate::pins::pairing::Pairing;
use crate::source::{Document, History};
use crate::text::is_dns_name;

/// A pin, with its places named as they were before the change.
pub struct Instance<'a> {
    pub located: &'a Located,
    /// The host's old self, if it is an object that has one.
    host: &'a Document,
    host_file: &'a Path,
    /// Its kustomization and its deployer, each by file and name.
    through: [Option<(&'a Path, Option<&'a str>)>; 2],
    spot_file: Option<&'a Path>,
}

impl AsRef<Pin> for Instance<'_> {
    fn as_ref(&self) -> &Pin {
        &self.located.pin
    }
}

/// The past of each new object, by its position.
pub type Pasts<'a> = HashMap<(&'a Path, usize, Option<usize>), &'a Past<'a>>;

impl<'a> Instance<'a> {
    pub fn old(located: &'a Located) -> Self {
        Self::of(located, None, &|manifest| &manifest.source.file.key)
    }

    pub fn new(located: &'a Located, pasts: &Pasts<'a>, history: &'a History) -> Self {
        let old_path = |manifest: &'a Document| {
            let key = &manifest.source.file.key;
            &**history.relinked.get(key).or(history.renames.get(key)).unwrap_or(key)
        };
        Self::of(located, pasts.get(&located.host.position()).and_then(|past| past.manifest()), &old_path)
    }

    fn of(located: &'a Located, old_self: Option<&'a Document>, old_path: &dyn Fn(&'a Document) -> &'a Path) -> Self {
        Self {
            located,
            host: old_self.unwrap_or(&located.host),
            host_file: old_self.map_or_else(|| old_path(&located.host), |old| &old.source.file.key),
            through: [&located.kustomization, &located.deployer]
                .map(|it| it.as_ref().map(|it| (old_path(it), it.object.name()))),
            spot_file: located.pin.written.spot.manifest.as_ref().map(old_path),
        }
    }

    fn document(&self) -> impl Eq + std::hash::Hash {
        (self.host_file, self.host.object.identity())
    }

    /// That of its release or object, or else of its folder.
    fn name(&self) -> Option<&str> {
        let folder = || self.host_file.parent()?.file_name()?.to_str();
        self.located.pin.release.as_deref().or(self.host.object.name()).or_else(folder)
    }

    /// A database of the same name in another namespace is another database.
    pub fn may_have_been(&self, old: &Self) -> bool {
        let [own, others] = [self, old].map(|it| it.host.object.namespace().filter(|name| is_dns_name(name)));
        !self.is_one_of_many() || own.zip(others).is_none_or(|(own, others)| own == others)
    }

    /// A cluster has one of most systems, but any number of databases and custom resources.
    fn is_one_of_many(&self) -> bool {
        let (spec, object) = (&self.located.pin.system.spec, &self.host.object);
        let is_own_kind = spec.resources.iter().any(|field| field.resource.kind == object.kind());
        spec.builds.is_empty() && spec.projects.is_empty() && (spec.data.is_some() || is_own_kind)
    }
}

pub fn pair<'a>(new: &'a [Instance<'a>], old: &'a [Instance<'a>]) -> Pairing<'a, Instance<'a>> {
    let slot = |it: &'a Instance<'a>| &it.located.pin.slot;
    Pairing::new(new, old)
        // One document may be deployed several times over, in different places.
        .by(|it| Some((it.through, it.document(), slot(it), &it.located.pin.places)))
        .by(|it| Some((it.through, it.document(), slot(it))))
        .by(|it| Some((it.through, it.document(), &it.located.pin.release)))
        .by(|it| Some((it.document(), slot(it))))
        .by(|it| Some((it.spot_file?, &it.located.pin.written.spot.field, it.host.object.name())))
        .across_systems_by(|it| Some((it.through, it.document(), slot(it))))
        .by(|it| Some((it.name()?, it.host.object.namespace()?)))
        .by(|it| Some((it.name()?, it.host_file.parent())))
        .by(|it| it.name().filter(|_| !it.is_one_of_many()))
        .by(|it| (!it.is_one_of_many()).then_some(()))
}
