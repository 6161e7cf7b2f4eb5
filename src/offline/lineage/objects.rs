//! The history of the versions that built-in guards and policies' rules judge.

use std::path::PathBuf;

use super::{Edit, Lineages, Traceable, TracedChange};
use crate::facts::{Answer, Facts};
use crate::finding::Finding;
use crate::guards::version_change::{tag_of, version_in};
use crate::judge::{Engine, Verdict};
use crate::object::{Change, FieldPath, Origin};
use crate::offline::pairing::{Past, pair_in_history};
use crate::rules::version::Version;
use crate::source::{Document, History, Loaded};

#[derive(Clone)]
struct VersionField<'a> {
    engine: &'a Engine,
    manifest: Document,
    path: &'a FieldPath,
}

impl Traceable for VersionField<'_> {
    fn version(&self) -> Option<Version> {
        let node = self.manifest.object.follow(self.path);
        version_in(node).or_else(|| tag_of(&node.str()?))
    }

    fn field(&self) -> FieldPath {
        self.manifest.object.locate(self.path)
    }

    fn written(&self) -> (PathBuf, String) {
        (self.manifest.source.file.key.clone(), self.version().map(|it| it.to_string()).unwrap_or_default())
    }

    fn other_files(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    fn edit_in(&self, new: &Loaded, history: &History) -> Edit<Self> {
        let Document { object, source, .. } = &self.manifest;
        let is_alike = |it: &Document| {
            (it.object.kind(), it.object.name(), &it.source.file.key)
                == (object.kind(), object.name(), &source.file.key)
        };
        let pairs = new.manifests.iter().zip(pair_in_history(self.engine, &new.manifests, history));
        let with = |manifest: &Document| Self { manifest: manifest.clone(), ..*self };
        match pairs.filter(|(it, _)| is_alike(it)).min_by_key(|(it, _)| it.object.namespace() != object.namespace()) {
            Some((after, Past::Was(before))) => Edit::Changed { before: with(before), after: with(after) },
            Some((_, Past::New)) => Edit::Added,
            _ => Edit::Unknown,
        }
    }
}

/// `pasts` and `verdicts` have one for each of `new`.
pub fn revise(
    lineages: &Lineages<'_>,
    engine: &Engine,
    new: &[Document],
    pasts: &[Past<'_>],
    verdicts: &mut [Verdict],
) {
    for ((new, past), verdict) in new.iter().zip(pasts).zip(verdicts) {
        // A status says more than history can.
        let Some(old) = past.manifest().filter(|old| !old.object.at("status").exists() && lineages.holds(old)) else {
            continue;
        };
        let bindings = engine.bindings_of(new.object.kind()).iter().filter(|it| !it.watch.version_fields.is_empty());
        for binding in bindings.filter(|it| new.object.is_a(&it.watch.resource.kind) && it.watch.matches(&new.object)) {
            let guard = binding.guard.name();
            for path in
                binding.watch.version_fields.iter().filter(|path| old.object.follow(path) != new.object.follow(path))
            {
                let [base, new] = [old, new].map(|manifest| VersionField { engine, manifest: manifest.clone(), path });
                let is_own = |of: &VersionField<'_>, it: &Finding| {
                    it.guard.as_deref() == Some(guard) && it.field == Some(of.field())
                };
                let judge = |from: &VersionField<'_>, to: &VersionField<'_>| {
                    let change = Change::new(&to.manifest.object, Some(&from.manifest.object), Origin::File);
                    let alone = Facts::gather(|facts| engine.validate(&change, facts), |_| Answer::Found(Vec::new()));
                    alone
                        .findings
                        .into_iter()
                        .filter(|it| is_own(to, it) && (it.would_deny() || it.waiver.is_some()))
                        .collect()
                };
                let settle =
                    |it: Finding| Vec::from_iter(engine.settle(it.raised_by(guard), Some(&new.manifest.object), None));
                let mut own = Vec::from_iter(verdict.findings.extract_if(.., |it| is_own(&new, it)));
                let subject = TracedChange {
                    base: &base,
                    new: &new,
                    title: String::new(),
                    misfits: &|_, _| Vec::new(),
                    judge: &judge,
                    settle: &settle,
                };
                lineages.revise(&subject, &mut own);
                verdict.findings.splice(..0, own);
            }
        }
    }
}
