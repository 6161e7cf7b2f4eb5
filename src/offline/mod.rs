//! The offline door: judges a set of files as one change.

mod order;
mod pairing;
mod related;
pub mod render;

pub use self::pairing::{Past, pair};
use self::related::Store;
use crate::engine::{Engine, Verdict};
use crate::manifest::Manifest;
use crate::model::{Change, Facts, Origin};
use crate::rules::version::Version;

/// What stands in for the cluster.
#[derive(Clone, Copy, Default)]
pub struct Surroundings<'a> {
    pub old: &'a [Manifest],
    pub context: &'a [Manifest],
    pub api_servers: &'a [Version],
}

/// One verdict for each of `new`, in order.
pub fn judge(engine: &Engine, new: &[Manifest], surroundings: Surroundings<'_>) -> Vec<Verdict> {
    let pasts = pair(new, surroundings.old);
    let judge = Judge { engine, new, pasts: &pasts, store: Store::new(new, &pasts, surroundings) };
    let mut judgements: Vec<_> = (0..new.len()).map(|index| judge.object(index, &|_| true)).collect();
    order::check(&judge, &mut judgements);

    let verdicts = judgements.into_iter().zip(&pasts).map(|(Judgement { mut verdict, .. }, past)| {
        if verdict.is_guarded {
            verdict.findings.extend(past.warning());
        }
        verdict
    });
    verdicts.collect()
}

struct Judge<'a> {
    engine: &'a Engine,
    new: &'a [Manifest],
    pasts: &'a [Past<'a>],
    store: Store<'a>,
}

#[derive(Default)]
struct Judgement {
    verdict: Verdict,
    /// The related objects that this change also updates, as indexes into `new`.
    depends_on: Vec<usize>,
}

impl Judge<'_> {
    /// Judges one object, at a moment when only the updates that `is_applied` picks have been made.
    fn object(&self, index: usize, is_applied: &dyn Fn(usize) -> bool) -> Judgement {
        let (Some(manifest), Some(past)) = (self.new.get(index), self.pasts.get(index)) else {
            return Judgement::default();
        };
        let change = Change { object: &manifest.object, old: past.object(), origin: Origin::File };
        let (mut facts, mut depends_on) = (Facts::default(), Vec::new());
        loop {
            match self.engine.validate(&change, &facts) {
                Ok(verdict) => return Judgement { verdict, depends_on },
                Err(query) => {
                    let answer = self.store.answer(&query, manifest, is_applied, &mut depends_on);
                    facts.insert(*query, answer);
                }
            }
        }
    }
}
