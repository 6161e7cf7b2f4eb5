//! Finds the old self of each new thing in rounds, from the surest sign to the weakest. A round sees only what the
//! earlier ones left.

use std::hash::Hash;
use std::path::Path;

use itertools::Itertools;

use crate::object::Identity;
use crate::pins::Pin;
use crate::text::is_dns_name;

/// So many are named in a warning.
const MAX_RIVALS: usize = 8;

#[derive(Clone)]
pub enum Past<T> {
    New,
    Was(T),
    /// It could have been any of these.
    Ambiguous(Vec<T>),
}

impl<T> Past<T> {
    pub fn known(&self) -> Option<&T> {
        if let Self::Was(old) = self { Some(old) } else { None }
    }

    pub fn filter_map<U>(self, keep: impl Fn(T) -> Option<U>) -> Past<U> {
        match self {
            Self::New => Past::New,
            Self::Was(old) => keep(old).map_or(Past::New, Past::Was),
            Self::Ambiguous(rivals) => {
                let rivals = Vec::from_iter(rivals.into_iter().filter_map(keep));
                if rivals.is_empty() { Past::New } else { Past::Ambiguous(rivals) }
            }
        }
    }
}

pub struct Pairing<'a, T> {
    new: &'a [T],
    old: &'a [T],
    are_alike: &'a dyn Fn(&T, &T) -> bool,
    /// For each of `new`, as indexes into `old`.
    pub pasts: Vec<Past<usize>>,
    is_taken: Vec<bool>,
}

impl<'a, T> Pairing<'a, T> {
    pub fn new(new: &'a [T], old: &'a [T], are_alike: &'a dyn Fn(&T, &T) -> bool) -> Self {
        Self { new, old, are_alike, pasts: vec![Past::New; new.len()], is_taken: vec![false; old.len()] }
    }

    /// Those with the same key pair if it does not matter which goes with which.
    pub fn by<K: Eq + Hash>(mut self, key: impl Fn(&'a T) -> Option<K>) -> Self {
        for [new, old] in self.groups(key) {
            let are_alike =
                |side: &[(usize, &T)]| side.windows(2).all(|it| matches!(it, [a, b] if (self.are_alike)(a.1, b.1)));
            let is_certain = are_alike(&new) && are_alike(&old);
            for (position, (index, _)) in new.iter().enumerate() {
                match (old.get(position).or(old.last()), self.pasts.get_mut(*index)) {
                    (Some((past, _)), _) if is_certain => self.link(*index, *past),
                    (Some(_), Some(past)) => {
                        *past = Past::Ambiguous(old.iter().take(MAX_RIVALS).map(|it| it.0).collect())
                    }
                    _ => {}
                }
            }
        }
        self
    }

    /// Those with the same key pair one to one.
    fn one_to_one_by<K: Eq + Hash>(mut self, key: impl Fn(&'a T) -> Option<K>) -> Self {
        for [new, old] in self.groups(key) {
            new.into_iter().zip(old).for_each(|((new, _), (old, _))| self.link(new, old));
        }
        self
    }

    /// Of what is left, the new and the old of each key, with their indexes.
    fn groups<K: Eq + Hash>(&self, key: impl Fn(&'a T) -> Option<K>) -> Vec<[Vec<(usize, &'a T)>; 2]> {
        if !self.is_taken.contains(&false) {
            return Vec::new();
        }
        let untaken = self.old.iter().enumerate().zip(&self.is_taken).filter(|(_, is_taken)| !**is_taken);
        let mut old = untaken.filter_map(|(item, _)| Some((key(item.1)?, item))).into_group_map();
        let unpaired =
            self.new.iter().enumerate().zip(&self.pasts).filter(|(_, it)| !old.is_empty() && it.known().is_none());
        let new = unpaired.filter_map(|(item, _)| Some((key(item.1)?, item))).into_group_map();
        new.into_iter().filter_map(|(key, new)| Some([new, old.remove(&key)?])).collect()
    }

    fn link(&mut self, new: usize, old: usize) {
        if let Some((past, is_taken)) = self.pasts.get_mut(new).zip(self.is_taken.get_mut(old)) {
            (*past, *is_taken) = (Past::Was(old), true);
        }
    }
}

/// A pin, with its places named as they were before the change.
pub struct Candidate<'a> {
    pub pin: &'a Pin,
    /// The same for a resource and its old self.
    pub holder: Option<usize>,
    pub environment: Option<usize>,
    /// The file and the identity that its holder is written with.
    pub written: Option<(&'a Path, Option<Identity<'a>>)>,
    /// That of its release or object, or else of its folder.
    pub name: Option<&'a str>,
    pub namespace: Option<&'a str>,
    pub is_one_of_many: bool,
}

impl Candidate<'_> {
    /// A database of the same name in another namespace is another database.
    pub fn may_have_been(&self, old: &Self) -> bool {
        let namespace = |it: &Self| it.written?.1?.namespace.filter(|it| is_dns_name(it));
        !self.is_one_of_many || self.holder == old.holder || [self, old].into_iter().filter_map(namespace).all_equal()
    }
}

/// For an object and its old self, with no other around.
pub fn in_one_object(new: &[Pin], old: &[Pin]) -> Vec<Past<usize>> {
    let (holder, is_one_of_many) = (Some(0), true);
    let alone =
        |pin| Candidate { pin, holder, environment: None, written: None, name: None, namespace: None, is_one_of_many };
    pins(&new.iter().map(alone).collect_vec(), &old.iter().map(alone).collect_vec())
}

impl<'a> Pairing<'a, Candidate<'a>> {
    /// Within one system. What is written alike on both sides has not changed.
    fn pins_by<K: Eq + Hash>(self, key: impl Fn(&'a Candidate<'a>) -> Option<K>) -> Self {
        self.one_to_one_by(|it| Some((it.pin.system.id, key(it)?, &it.pin.written.text)))
            .by(|it| Some((it.pin.system.id, key(it)?)))
    }
}

/// Which old pin each new one was, though it may have moved to another carrier, file or registry.
pub fn pins<'a>(new: &'a [Candidate<'a>], old: &'a [Candidate<'a>]) -> Vec<Past<usize>> {
    let only_one = |it: &Candidate<'_>| (!it.is_one_of_many).then_some(());
    Pairing::new(new, old, &|a, b| a.pin.written.text == b.pin.written.text)
        // One document may install the same thing in several places.
        .pins_by(|it| Some((it.holder?, &it.pin.slot, &it.pin.places)))
        .pins_by(|it| Some((it.holder?, &it.pin.slot)))
        .pins_by(|it| Some((it.holder?, &it.pin.release)))
        .pins_by(|it| Some((it.environment?, it.written?, &it.pin.slot)))
        // One image may take the place of another.
        .by(|it| Some((it.holder?, &it.pin.slot)))
        .pins_by(|it| Some((it.written?, &it.pin.slot)))
        .pins_by(|it| Some((it.environment?, it.name?, it.namespace?)))
        .pins_by(|it| Some((it.name?, it.written?.0.parent())))
        .pins_by(|it| Some((it.environment?, it.name?, only_one(it)?)))
        .pins_by(|it| Some((it.environment?, only_one(it)?)))
        .pins_by(|it| Some((it.name?, only_one(it)?)))
        .pins_by(only_one)
        .pasts
}
