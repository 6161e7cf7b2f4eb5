//! A resource with its old self.

use std::rc::Rc;

use crate::finding::{Code, Doubt, Finding};
use crate::judge::{Engine, Instance, Past, Tracked, pairing};
use crate::object::Object;
use crate::pins::Pin;
use crate::text::some_of;

pub struct Pair {
    pub new: Rc<Instance>,
    pub past: Past<Rc<Instance>>,
    /// For each of the new pins.
    pub pins: Vec<Past<Tracked>>,
    /// What the cluster holds for it, if one was asked.
    pub stored: Option<Rc<Instance>>,
    pub doubt: Option<Doubt>,
    pub is_from_base: bool,
}

impl Pair {
    pub(super) fn of(new: Rc<Instance>, old: Option<Rc<Instance>>) -> Self {
        let pasts = pairing::in_one_object(&new.pins, old.as_ref().map_or(&[], |old| &old.pins));
        let pins =
            pasts.into_iter().map(|it| it.filter_map(|index| Some(Tracked::pin(old.as_ref()?, index)))).collect();
        Self { pins, past: old.map_or(Past::New, Past::Was), new, stored: None, doubt: None, is_from_base: false }
    }

    pub fn unchanged(instance: impl Into<Rc<Instance>>) -> Self {
        let instance = instance.into();
        Self::of(instance.clone(), Some(instance))
    }

    pub fn old_object(&self) -> Option<&Object> {
        self.past.known().map(|old| &**old.object())
    }

    /// Each of its versions, and the one that it was.
    pub fn versions(&self, engine: &Engine) -> Vec<(Tracked, Past<Tracked>)> {
        let pins = Tracked::pins(&self.new).zip(self.pins.iter().cloned());
        let with_past = |new: Tracked| (new.clone(), self.past.clone().filter_map(|old| Some(new.in_other(old))));
        pins.chain(Tracked::fields(&self.new, engine).into_iter().map(with_past)).collect()
    }

    /// For each pin: its address and the version that it goes to, and then the one that it comes from.
    pub(super) fn steps_in_terraform(&self) -> impl Iterator<Item = ((String, String), Option<String>)> {
        let step = |(pin, past): (&Pin, &Past<Tracked>)| {
            Some(((pin.terraform.as_ref()?.address.clone(), pin.written.text.clone()), past.known().map(Tracked::text)))
        };
        self.new.pins.iter().zip(&self.pins).filter_map(step)
    }

    pub(super) fn is_new(&self) -> bool {
        matches!(self.past, Past::New) && self.pins.iter().all(|past| matches!(past, Past::New))
    }

    /// A warning if its old self is not known for sure.
    pub fn ambiguity(&self) -> Option<Finding> {
        if let Past::Ambiguous(rivals) = &self.past { Some(ambiguity(rivals.iter())) } else { None }
    }
}

pub fn ambiguity<'r>(rivals: impl ExactSizeIterator<Item = &'r Rc<Instance>>) -> Finding {
    let files = some_of(rivals.map(|it| it.document.file().brief()), " or ");
    let advice = "move objects and edit them in separate changes";
    let message = format!("its old version could be the one in {files}, so it was judged as new; {advice}");
    Finding::warning(Code::AmbiguousObject, "metadata.name", message)
}
