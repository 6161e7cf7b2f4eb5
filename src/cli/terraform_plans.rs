//! `skewgate check --tf-plan`

use std::cell::LazyCell;
use std::path::PathBuf;

use itertools::Itertools;

use crate::build::Plan;
use crate::finding::ALLOW_COMMENT;
use crate::judge::{Comparison, Engine, Entry, Judge, Namespaces, Old, Outcome, Side, Surroundings};
use crate::source::{Earlier, Files, hcl};

/// Judges each plan, and lets it overrule what `of_code` takes to run. `files` are those that are checked beside them.
pub fn judge(
    paths: &[PathBuf],
    engine: &Engine,
    files: &Files<'_>,
    surroundings: Surroundings<'_>,
    of_code: &mut Comparison,
) -> anyhow::Result<Outcome> {
    let (mut outcome, overrides) = (Outcome::default(), LazyCell::new(|| overrides_in(files)));
    for path in paths {
        let (plan, namespaces) = (Plan::read(path, &engine.catalog, &overrides)?, Namespaces::default());
        let [new, old] = [&plan.after, &plan.before].map(|build| Side::new(engine, build, &namespaces));
        let comparison = Comparison::of_all(&new, Old { side: &old, earlier: &Earlier::default(), is_base: false });
        of_code.defer_to(&comparison);
        let mut own = Judge::new(&new, &comparison, surroundings).run(|_| true, None);
        for finding in own
            .entries
            .values_mut()
            .map(|entry| &mut entry.finding)
            .filter(|it| it.is_error() && it.override_entry.is_some())
        {
            finding.asides.push("for a plan, that comment counts in any Terraform file under PATH".into());
        }
        for remark in plan.remarks.iter().filter_map(|it| engine.apply_policy(it.clone(), None, None)) {
            own.add(Entry::new(remark, None), None);
        }
        outcome.extend(own);
    }
    Ok(outcome)
}

/// A plan has no comments, so those of the code count.
fn overrides_in(files: &Files<'_>) -> String {
    let sources =
        files.listed.iter().filter(|(key, _)| hcl::is_terraform(key) && files.is_named(key)).map(|(_, it)| &it.source);
    sources.flat_map(|source| source.comments(ALLOW_COMMENT)).map(|(entries, _)| entries).join(",")
}
