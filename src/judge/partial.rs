//! A patch of an object that cannot be seen is a part of one, as is what SOPS leaves in clear. Only what it sets can be
//! held against it.

use super::{Coverage, Engine, Verdict};
use crate::finding::{Code, Finding};
use crate::object::{Change, FieldPath};
use crate::source::DocumentKind;

/// These follow from what the rest of the object lacks.
const ABOUT_THE_WHOLE: [Code; 3] = [Code::RuleIgnored, Code::QuorumInvalid, Code::MemberStrays];

pub fn narrow(engine: &Engine, part: &Change<'_>, kind: DocumentKind, verdict: &mut Verdict) {
    let is_set = |field: &FieldPath| part.object.follow(field).exists();
    verdict.findings.retain(|finding| {
        !ABOUT_THE_WHOLE.contains(&finding.code) && finding.field.iter().chain(&finding.premise).all(is_set)
    });
    let what = match kind {
        _ if verdict.coverage == Coverage::Unguarded => return,
        DocumentKind::Encrypted => "SOPS has encrypted this, so only the fields in clear were judged",
        _ if part.alters("spec") => "this is a patch, so only the fields that it sets were judged",
        _ => return,
    };
    let note = Finding::not_checked("spec", format!("{what}; use --render to judge the result"));
    verdict.findings.extend(engine.apply_policy(note, Some(part.object), None));
}
