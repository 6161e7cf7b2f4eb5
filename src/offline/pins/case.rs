//! One pin's change, taken through its guard's pipeline.

use super::survey::Located;
use crate::finding::{ALLOW_COMMENT, Finding, Findings};
use crate::guards::step::Move;
use crate::judge::Engine;
use crate::pins::Pin;
use crate::policy::format::GuardSettings;
use crate::source::Locator;

#[derive(Clone, Copy)]
pub struct Case<'a, 's> {
    pub engine: &'a Engine,
    pub settings: &'s GuardSettings,
    pub new: &'a Located,
    pub old: Option<&'s Pin>,
}

impl<'a> Case<'a, '_> {
    pub fn step(&self) -> Move<'_> {
        Move { old: self.old, new: &self.new.pin, is_standing: false }
    }

    pub fn settle(&self, list: Vec<Finding>, locator: &mut Locator<'a>) -> Vec<Finding> {
        let (host, mut found) = (&self.new.host, Findings { list, ..Findings::default() });
        if found.list.is_empty() {
            return Vec::new();
        }
        // A version that a patch file sets is known only by its line.
        found.list.iter_mut().for_each(|it| drop(it.field.take_if(|field| field.is_empty())));
        // The webhook sees no comment, so an object's own override has to be an annotation.
        if !host.is_object {
            let place = self.new.place(locator);
            let comments = place.iter().flat_map(|place| place.comments(ALLOW_COMMENT));
            (found.owner_overrides, found.is_in_plain_file) = (Some(Vec::from_iter(comments).join(",")), true);
        } else if self.new.manifest().position() != host.position() {
            found.list.iter_mut().for_each(|it| it.asides.push(format!("used by {}", host.object)));
        }
        let standing = self.old.map(|old| Move { old: Some(old), new: old, is_standing: true }.judge());
        let before = Findings { list: standing.unwrap_or_default(), ..Findings::default() };
        let guard = (self.new.pin.system.name(), self.settings);
        self.engine.settle_pin(guard, [found, before], host.is_object.then_some(&host.object))
    }
}
