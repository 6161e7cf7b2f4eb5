//! Every pin on one side of a change.

use std::collections::HashSet;

use super::files::{Files, path_of};
use super::overlays::{Built, Overlays};
use super::variables::Variables;
use crate::carriers::{Input, values_file};
use crate::catalog::Catalog;
use crate::pins::{self, Pin};
use crate::source::{Document, Locator, Place};

/// A pin in the files.
#[derive(Clone)]
pub struct Located {
    pub pin: Pin,
    /// The document that holds it, or that uses its variable.
    pub host: Document,
    /// The outermost one that includes its host.
    pub kustomization: Option<Document>,
    /// The Flux Kustomization that fills in its variables.
    pub deployer: Option<Document>,
}

impl Located {
    /// The document in which its version is written.
    pub fn manifest(&self) -> &Document {
        self.pin.written.spot.manifest.as_ref().unwrap_or(&self.host)
    }

    /// The outermost document through which it is deployed, which shows its cluster best.
    pub fn anchor(&self) -> &Document {
        self.deployer.as_ref().or(self.kustomization.as_ref()).unwrap_or(&self.host)
    }

    /// Where its version stands. `None` outside files.
    pub fn place<'a>(&'a self, locator: &mut Locator<'a>) -> Option<Place> {
        let manifest = Some(self.manifest()).filter(|manifest| manifest.is_in_file())?;
        locator.locate_text(manifest, &self.pin.written.spot.field, &self.pin.written.text)
    }

    /// For messages.
    pub fn file(&self) -> String {
        self.manifest().source.file.bare_shown()
    }
}

impl AsRef<Pin> for Located {
    fn as_ref(&self) -> &Pin {
        &self.pin
    }
}

#[derive(Default)]
pub struct Survey {
    pub pins: Vec<Located>,
    /// How many of the documents that are no objects a carrier has read.
    pub others_read: usize,
}

pub fn of(catalog: &Catalog, documents: &[&Document]) -> Survey {
    let files = Files::new(documents);
    let (variables, mut overlays, mut survey) = (Variables::new(&files), Overlays::new(&files), Survey::default());
    let find = |manifest: &Document| pins::find(catalog, Input::in_file(manifest, &files));
    let mut add = |pin: Pin, host: &Document, root: Option<&Document>| {
        for (pin, deployer) in variables.fill(pin, root.unwrap_or(host)) {
            survey.pins.push(Located {
                pin,
                host: host.clone(),
                kustomization: root.cloned(),
                deployer: deployer.cloned(),
            });
        }
    };
    for root in overlays.roots() {
        let mut objects = Vec::new();
        overlays.build(root, &mut objects);
        let hides_values = std::mem::take(&mut overlays.has_regenerated) || objects.iter().any(Built::hides_values);
        for built in objects {
            for mut pin in find(&built.original.with_object(built.object.clone())).pins {
                built.attribute(&mut pin);
                pin.places.extend(built.places());
                if hides_values {
                    pin.doubt_values();
                }
                add(pin, &built.original, Some(root));
            }
        }
    }
    // Values files come last, since any other document may claim one.
    let (values, others): (Vec<&Document>, Vec<_>) =
        documents.iter().partition(|it| !it.is_object && it.source.file.is_values());
    let is_alone = |it: &&Document| !overlays.used.contains(path_of(it));
    let is_unclaimed = |it: &&Document| !files.is_consumed(it) && !values_file::is_for_tests(it);
    let mut others_read = 0;
    for manifest in others.into_iter().chain(values.into_iter().filter(is_unclaimed)).filter(is_alone) {
        let found = find(manifest);
        others_read += usize::from(found.is_carrier && !manifest.is_object && !manifest.is_kustomization());
        let is_applied = |pin: &Pin| overlays.used_images.contains(&(path_of(manifest).to_owned(), pin.slot.clone()));
        found.pins.into_iter().filter(|pin| !is_applied(pin)).for_each(|pin| add(pin, manifest, None));
    }
    survey.drop_marks_in_use();
    Survey { others_read, ..survey }
}

impl Survey {
    /// A variable that is marked is also found where it is used, which tells more.
    fn drop_marks_in_use(&mut self) {
        let spot = |Located { pin, .. }: &Located| {
            let (path, start, _) = pin.written.spot.manifest.as_ref()?.position();
            Some((path.to_owned(), start, pin.written.spot.field.clone()))
        };
        let in_use: HashSet<_> = self.pins.iter().filter(|it| !it.pin.is_marked).filter_map(spot).collect();
        self.pins.retain(|it| !it.pin.is_marked || spot(it).is_none_or(|spot| !in_use.contains(&spot)));
    }
}
