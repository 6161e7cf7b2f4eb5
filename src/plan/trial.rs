//! Tries a step's edits out in memory, in every environment that they reach, before any is written.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::edit::Edit;
use crate::build::FoundBy;
use crate::finding::{Code, Finding, Severity};
use crate::judge::{Claims, Comparison, Engine, Judge, Namespaces, Old, Outcome, Side, Surroundings};
use crate::source::rewrite::Replacement;
use crate::source::{Earlier, Files};
use crate::text::{brief, some_of};

pub struct Approved {
    pub replacements: Vec<Replacement>,
    /// The other environments that share an edited line, and so make the step too.
    pub also_in: BTreeSet<String>,
}

/// `environments` are those of `planned` that the step is for. An error says why nothing may be written.
pub fn run(planned: &Judge<'_>, files: &Files<'_>, environments: &[usize], edits: &[Edit]) -> Result<Approved, String> {
    let (engine, surroundings) = (planned.side.engine, planned.surroundings);
    let own = environments.iter().filter_map(|it| planned.side.environment(*it)).map(|it| &it.name).collect_vec();
    let is_stray = |index: usize| planned.side.environment(index).is_some_and(|it| it.found_by == FoundBy::Nothing);
    if edits.is_empty() {
        return Err("no file holds the version of the first step".to_owned());
    } else if let Some(edit) = edits.iter().find(|it| is_stray(it.environment))
        && environments.iter().any(|it| planned.side.environment(*it).is_some_and(|it| it.is_distinct))
    {
        let advice = "edit it by hand, or leave it out of --context";
        return Err(format!("{} is in no environment, and may be only an example; {advice}", brief(&edit.written_in)));
    }
    let replacement = |edit: &Edit| edit.replacement().map_err(|cause| format!("{}: {cause}", brief(&edit.written_in)));
    let replacements: Vec<_> = edits.iter().map(replacement).try_collect()?;
    let Outcome { changes, entries, .. } = judge(engine, files, &files.with(&replacements), surroundings);

    let reached = BTreeSet::from_iter(changes.values().flat_map(|change| &change.environments));
    let is_other = |name: &&String| reached.len() > 1 && !own.contains(name);
    for change in changes.values() {
        let others = some_of(change.environments.iter().filter(is_other).map(|name| brief(name)), ", ");
        let written_in = change.place.as_ref().map(|place| brief(&place.file_and_line())).unwrap_or_default();
        if let Some(finding) = change.findings.iter().find(|it| it.severity > Severity::Note && !others.is_empty()) {
            return Err(format!(
                "{written_in} also sets it for {others}, where the step does not pass: {}",
                finding.cause()
            ));
        }
    }
    let needs_more = |it: &&Finding| it.would_deny() || (it.code == Code::VersionUnsupported && it.waiver.is_none());
    if let Some(finding) = entries.values().map(|entry| &entry.finding).find(needs_more) {
        return Err(format!("an edit alone does not make this step: {}", finding.cause()));
    }
    let has_effect = |edit: &&Edit| changes.values().any(|change| Ok(&change.to) == edit.new.as_ref());
    if let Some(edit) = edits.iter().find(|edit| !has_effect(edit)) {
        return Err(format!("{}: an edit there would not give that version", brief(&edit.written_in)));
    }
    Ok(Approved { replacements, also_in: reached.iter().copied().filter(is_other).cloned().collect() })
}

fn judge(engine: &Engine, old: &Files<'_>, new: &Files<'_>, surroundings: Surroundings<'_>) -> Outcome {
    let (claims, namespaces) = (Claims::new(engine), Namespaces::default());
    let builds = [claims.build_beside(new, Some(old)), claims.build_beside(old, Some(new))];
    let [new, old] = builds.each_ref().map(|build| Side::new(engine, build, &namespaces));
    let old = Old { side: &old, earlier: &Earlier::default(), is_base: false };
    Judge::new(&new, &Comparison::of_changes(&new, old, &|_, _| false), surroundings).run(|_| true, None)
}
