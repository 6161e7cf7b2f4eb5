//! `skewgate test`

use std::io::Write;
use std::path::PathBuf;

use anyhow::ensure;

use super::Output;
use crate::offline::suite::{self, Outcome};
use crate::policy::files::PolicyFiles;
use crate::policy::format::TEST_SUITE;
use crate::source::{self, Document, LoadError, Unreadable};
use crate::text::{brief, count, one_line};

#[derive(clap::Args)]
pub struct Args {
    /// A file or folder of TestSuites
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

pub fn run(args: &Args, policies: &PolicyFiles) -> anyhow::Result<Output> {
    let loaded = source::load(&args.paths)?;
    // A suite with a typo in its type must not be taken for a fixture.
    let is_suite = |Document { object, .. }: &&Document| {
        object.kind().eq_ignore_ascii_case(&TEST_SUITE.kind.kind) || object.at("spec.cases").exists()
    };
    let suites: Vec<_> = loaded.manifests.iter().filter(is_suite).collect();
    for path in &args.paths {
        let has_suite = suites.iter().any(|suite| suite.source.file.path.starts_with(path));
        ensure!(has_suite, "found no TestSuite in {}", path.display());
    }
    // A second `expect` would replace the first.
    let is_in_suite =
        |place: &source::Place| suites.iter().any(|suite| std::sync::Arc::ptr_eq(&suite.source, &place.source));
    if let Some((remark, place)) = loaded.remarks.iter().find(|(_, place)| is_in_suite(place)) {
        return Err(LoadError::from(Unreadable { message: remark.to_string(), place: Some(place.clone()) }).into());
    }
    let (mut output, mut cases, mut failed) = (Output::default(), 0u64, 0);
    for suite in &suites {
        for Outcome { name, place, mismatches, findings } in suite::run(suite, policies)? {
            cases += 1;
            if !mismatches.is_empty() {
                failed += 1;
                let place = place.map(|place| place.to_string()).unwrap_or_default();
                writeln!(output.text, "FAIL {}: {}", one_line(&place), brief(&name))?;
                let found = findings.iter().map(|finding| format!("found {}: {finding}", finding.severity.as_str()));
                mismatches.into_iter().chain(found).try_for_each(|line| writeln!(output.text, "  {line}"))?;
            }
        }
    }
    let suites = count(suites.len() as u64, "suite");
    writeln!(output.text, "{} in {suites}: {} passed, {failed} failed", count(cases, "case"), cases - failed)?;
    Ok(Output { is_denied: failed > 0, ..output })
}
