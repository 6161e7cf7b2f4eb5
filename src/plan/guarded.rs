//! The control planes and databases that built-in guards upgrade, with the fields that hold their versions.

use std::collections::HashMap;
use std::rc::Rc;

use itertools::Itertools;

use crate::facts::{Facts, Stop};
use crate::guards::{Guard, Part, Position};
use crate::judge::{Instance, Judge, Tracked};

pub struct Guarded {
    pub position: Position,
    /// Its own version, which a Cluster may leave to the object of its control plane.
    pub field: Option<Tracked>,
    /// The versions of the workers that do not follow by themselves.
    pub workers: Vec<Tracked>,
}

pub struct Finder<'a> {
    pub judge: &'a Judge<'a>,
    instances: HashMap<Key<'a>, Vec<&'a Rc<Instance>>>,
}

/// A namespace, a kind and a name.
type Key<'a> = (Option<&'a str>, &'a str, &'a str);

impl<'a> Finder<'a> {
    pub fn new(judge: &'a Judge<'a>) -> Self {
        let keyed = |instance: &'a Rc<Instance>| {
            let object = instance.object();
            Some(((object.namespace(), object.kind(), object.name()?), instance))
        };
        Self { judge, instances: judge.comparison.pairs.iter().filter_map(|pair| keyed(&pair.new)).into_group_map() }
    }

    /// `None` unless the object is one that the guard upgrades.
    pub fn find(&self, instance: &Rc<Instance>, guard: &dyn Guard) -> Option<Guarded> {
        let attempt = |facts: &Facts| match guard.position(instance.object(), facts) {
            Err(Stop::Needs(query)) => Err(query),
            // The verdict has said why.
            other => Ok(other.ok().flatten()),
        };
        let position = Facts::gather(attempt, |query| self.judge.answer(query, instance))?;
        let own = Tracked::fields(instance, self.judge.side.engine).into_iter().find(|it| it.system() == guard.name());
        let field = own.or_else(|| self.field_of(position.control_plane.as_ref()?, instance));
        let workers = position.pools.iter().filter_map(|part| self.field_of(part, instance)).collect();
        Some(Guarded { position, field, workers })
    }

    /// It is in the environment of the whole, or else there is only one.
    fn field_of(&self, part: &Part, whole: &Instance) -> Option<Tracked> {
        let named = self.instances.get(&(whole.object().namespace(), &part.kind, &part.name))?;
        let instance =
            named.iter().max_set_by_key(|it| it.position.0 == whole.position.0).into_iter().exactly_one().ok()?;
        Tracked::fields(instance, self.judge.side.engine).into_iter().find(|it| it.field() == part.field.into())
    }
}
