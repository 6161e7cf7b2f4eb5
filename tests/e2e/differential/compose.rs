//! A change to a project's files has to get the same findings as the change to what `docker-compose config` makes of them.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::{build, sections, table};
use crate::support::rows::{change, files_of};
use crate::support::{Folder, Git};

fn findings(git: &Git) -> String {
    let report = git.skewgate("check . --base main --preset all -o json").json();
    let line = |it: &serde_json::Value| {
        let verdict = it["severity"].as_str().unwrap().replace("error", "deny").replace("warning", "warn");
        format!("{verdict} {}", it["code"].as_str().unwrap())
    };
    // A line that the usual files leave unused is still told of, since another `-f` may use it.
    let is_judged = |it: &&serde_json::Value| it["code"] != "version-untraced";
    let all = BTreeSet::from_iter(report["findings"].as_array().unwrap().iter().filter(is_judged).map(line));
    all.into_iter().next().unwrap_or("none".to_owned())
}

#[test]
#[ignore = "needs Compose: run scripts/test"]
fn a_project_is_judged_as_what_compose_makes_of_it() {
    let table = table("compose");
    let failure = |(heading, files): &(&str, &str)| {
        let ((title, expected), row, folder) =
            (heading.split_once(" => ").unwrap(), format!("\n{files}"), Folder::new());
        let [old, new] = ["$1", "$2"].map(|side| {
            files_of(&row, side).into_iter().for_each(|(path, text)| drop(folder.write(&format!("shop/{path}"), text)));
            build(&folder, "env -C shop docker-compose config").ok().stdout
        });
        let resolved = Git::branched_from(&[("compose.yaml", old)]);
        resolved.write("compose.yaml", new);
        let (own, real) = (findings(&change(&row, |text| text)), findings(&resolved));
        (own != expected || real != expected)
            .then(|| format!("{title}: the files get {own}, and Compose's output {real}"))
    };
    let rows = Vec::from_iter(sections(&table, "\n== "));
    let failures: Vec<_> = rows.par_iter().filter_map(failure).collect();
    assert!(!rows.is_empty() && failures.is_empty(), "{}", failures.join("\n"));
}

/// Such a file often holds secrets, so it is not read.
#[test]
fn a_switch_that_may_be_in_an_env_file_leaves_a_warning() {
    for (more, expected) in [("", "deny version-skip"), ("env_file: search.env, ", "warn version-skip")] {
        let service = format!("{more}image: 'getmeili/meilisearch:v1.<<20|22>>.0', volumes: ['./data:/meili_data']");
        let git = change(&format!("\n-- compose.yaml\nservices: {{search: {{{service}}}}}"), |text| text);
        assert_eq!(git.skewgate("check . --base main --preset all -o json").outline(), expected);
    }
}
