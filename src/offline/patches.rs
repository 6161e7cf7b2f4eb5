//! A kustomization's patch is a part of an object, as is what SOPS leaves in clear. Only what it sets
//! can be held against it.

use std::collections::HashSet;

use crate::finding::{Code, Finding, Severity};
use crate::judge::{Coverage, Engine, Verdict};
use crate::object::{Change, FieldPath};
use crate::source::{Document, Loaded, OpaquePatch, Place, Target};
use crate::text::brief;

pub const RENDER_HINT: &str = "use --render to judge the result";
/// These follow from what the rest of the object lacks.
const ABOUT_THE_WHOLE: [Code; 3] = [Code::RuleIgnored, Code::QuorumInvalid, Code::MemberStrays];

pub fn narrow(engine: &Engine, patch: &Change<'_>, is_encrypted: bool, verdict: &mut Verdict) {
    let is_set = |field: &FieldPath| patch.object.follow(field).exists();
    verdict.findings.retain(|finding| {
        !ABOUT_THE_WHOLE.contains(&finding.code) && finding.field.iter().chain(&finding.premise).all(is_set)
    });
    if verdict.coverage != Coverage::Unguarded && (is_encrypted || patch.alters("spec")) {
        let message = match is_encrypted {
            true => format!("SOPS has encrypted this, so only the fields in clear were judged; {RENDER_HINT}"),
            false => format!("this is a patch, so only the fields that it sets were judged; {RENDER_HINT}"),
        };
        verdict.findings.extend(engine.settle(Finding::not_checked("spec", message), Some(patch.object), None));
    }
}

/// Takes up the encrypted objects that are guarded and may have a past, so that a version in clear is compared.
pub fn take_up_encrypted<'a>(engine: &Engine, new: &mut Loaded, old: impl Iterator<Item = &'a Document>) {
    if new.encrypted.is_empty() {
        return;
    }
    let known: HashSet<_> = old.map(|old| (old.object.kind(), old.object.name())).collect();
    let is_wanted = |Document { object, .. }: &Document| {
        engine.bindings_for(object).next().is_some() && known.contains(&(object.kind(), object.name()))
    };
    let wanted = Vec::from_iter(std::mem::take(&mut new.encrypted).into_iter().filter(is_wanted));
    new.passed_over = new.passed_over.saturating_sub(wanted.len());
    new.manifests.extend(wanted);
}

/// A note for each patch and replacement that is not read and may change a guarded object.
pub fn unread(engine: &Engine, loaded: &Loaded) -> Vec<(Finding, Place)> {
    let watches = engine
        .bindings()
        .map(|binding| &binding.watch)
        .filter(|it| it.label.is_none() && it.pod_label.is_none() && !it.is_of_system());
    let guarded: HashSet<&str> = watches.map(|watch| &*watch.resource.kind.kind).collect();
    let may_be_guarded = |target: &Target| match &target.kind {
        Some(kind) => guarded.iter().any(|guarded| kind.matches(guarded)),
        // A name that no file has is that of an object in a base elsewhere, which could be of any kind.
        None => {
            let mut named =
                loaded.manifests.iter().map(|it| &it.object).filter(|object| target.may_be(object)).peekable();
            named.peek().is_none() || named.any(|object| guarded.contains(object.kind()))
        }
    };
    let note = |OpaquePatch { noun, target, place }: &OpaquePatch| {
        let of = target.kind.as_ref().or(target.name.as_ref()).map(|pattern| format!(" of {}", brief(&pattern.text)));
        let message = format!("this {noun}{} was not judged; {RENDER_HINT}", of.unwrap_or_default());
        (Finding::new(Severity::Note, Code::NotChecked, None, message), place.clone())
    };
    loaded.opaque_patches.iter().filter(|patch| may_be_guarded(&patch.target)).map(note).collect()
}
