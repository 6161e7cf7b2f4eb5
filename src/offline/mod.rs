//! Judges a set of files as one change. A cluster, if one is given, is only read.

pub mod audit;
pub mod headroom;
pub mod lineage;
pub mod namespaces;
mod nearness;
mod order;
mod pairing;
pub mod patches;
pub mod pins;
mod related;
pub mod render;
pub mod stock;
pub mod suite;

pub use self::pairing::{Past, pair, pair_in_history};
use self::related::Store;
use crate::cluster::Snapshot;
use crate::facts::Facts;
use crate::judge::{Coverage, Engine, Verdict};
use crate::object::{Change, Origin};
use crate::rules::version::Version;
use crate::source::{Document, OpaquePatch};

/// Where related objects come from, after those that are being checked.
#[derive(Clone, Copy, Default)]
pub struct Surroundings<'a> {
    pub context: &'a [Document],
    /// The context's documents that are no objects.
    pub other_context: &'a [Document],
    pub opaque_patches: &'a [OpaquePatch],
    pub api_servers: &'a [Version],
    pub cluster: Option<&'a Snapshot>,
}

/// One verdict for each of `new`, in order. `pasts` has one for each, too.
pub fn judge(engine: &Engine, new: &[Document], pasts: &[Past<'_>], surroundings: Surroundings<'_>) -> Vec<Verdict> {
    let judge = Judge { engine, new, pasts, store: Store::new(engine, new, pasts, surroundings) };
    let mut judgements: Vec<_> = (0..new.len()).map(|index| judge.object(index, &|_| true)).collect();
    order::check(&judge, &mut judgements);

    let definitions = new.iter().chain(surroundings.context).filter_map(|it| namespaces::defined_by(&it.object));
    let defined = Vec::from_iter(definitions.map(|(kind, _)| kind));
    let verdicts =
        judgements.into_iter().zip(new.iter().zip(pasts)).map(|(Judgement { mut verdict, .. }, (new, past))| {
            verdict.findings.extend(match verdict.coverage {
                // A kind that has a CustomResourceDefinition is spelt as it was meant.
                Coverage::Unguarded => engine
                    .misspelling(&Change::new(&new.object, past.object(), Origin::File))
                    .filter(|_| !defined.iter().any(|kind| new.object.is_a(kind))),
                _ => past.warning(engine, &new.object),
            });
            verdict
        });
    verdicts.collect()
}

struct Judge<'a> {
    engine: &'a Engine,
    new: &'a [Document],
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
        let change = Change::new(&manifest.object, past.object(), Origin::File);
        let mut depends_on = Vec::new();
        let mut verdict = Facts::gather(
            |facts| self.engine.validate(&change, facts),
            |query| self.store.answer(query, manifest, is_applied, &mut depends_on),
        );
        if manifest.is_partial() {
            patches::narrow(self.engine, &change, manifest.is_encrypted, &mut verdict);
        }
        Judgement { verdict, depends_on }
    }
}
