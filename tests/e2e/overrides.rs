//! The overrides that an audit of files lists.

use serde_json::{Value, json};

use crate::support::{Git, repo, run};

#[test]
fn each_override_is_listed_with_the_author_of_its_line() {
    let db = std::fs::read_to_string(repo("examples/postgres/db.yaml")).unwrap();
    let annotated = db.replacen(
        "  name: db\n",
        "  name: db\n  annotations:\n    skewgate.dev/allow: version-skip=15..16.4, a=1\n",
        1,
    );
    let git = Git::branched_from(&[("db.yaml", &db)]);
    git.write("db.yaml", annotated);
    git.git("commit -q -a -m migrated --author=Alice<alice@example.com>");
    let compose = "services:\n  db:\n    # skewgate: allow version-skip=15..17\n    image: postgres:17\n";
    git.write("compose.yaml", compose.replace('\n', "\r\n"));

    let listed = |folder: &str| {
        let report = git.skewgate(&format!("audit {folder} -o json")).ok().json();
        let each = report["overrides"].as_array().unwrap().iter();
        Value::from_iter(each.map(|it| json!([it["override"], it["object"]["name"], it["line"], it["setBy"]])))
    };
    let on_db = |author: Value| [json!(["version-skip=15..16.4", "db", 6, author]), json!(["a=1", "db", 6, author])];
    let uncommitted = json!(["version-skip=15..17", null, 3, null]);
    assert_eq!(listed("."), json!([&[uncommitted][..], &on_db("Alice".into())].concat()));
    git.skewgate("audit db.yaml").says(&["a=1 on StatefulSet db, db.yaml:6\n    set by Alice\n"]);
    git.skewgate("audit . -o markdown").says(&["Overrides that stand", "Alice"]);

    // There the one commit would seem to have written every line.
    run(git.command().args(["clone", "-q", "--depth=1", &format!("file://{}", git.path().display()), "shallow"]), "")
        .ok();
    assert_eq!(listed("shallow"), json!(on_db(Value::Null)));
}
