use std::path::Path;

use serde_json::json;

use super::*;

/// Makes a commit for each file, and tags the last.
fn repository(folder: &Path, name: &str, files: &[(&str, &str)], tags: &[&str]) {
    let (copies, clone) = (Copies::new(folder.to_owned(), false), folder.join(name.replace('/', "+")));
    let git =
        |words: &[&str]| copies.git(name, &[&["-c", "user.name=a", "-c", "user.email=a@b"], words].concat()).unwrap();
    fs::create_dir_all(&clone).unwrap();
    git(&["init", "-q"]);
    for (path, text) in files {
        fs::create_dir_all(clone.join(path).parent().unwrap()).unwrap();
        fs::write(clone.join(path), text).unwrap();
        git(&["add", "."]);
        git(&["commit", "-qm", "a"]);
    }
    tags.iter().for_each(|tag| drop(git(&["tag", tag])));
}

fn gathered(sources: &str) -> anyhow::Result<serde_json::Value> {
    let folder = tempfile::tempdir()?;
    let page = "---\nreleases:\n- {releaseCycle: '3', eol: false}\n- {releaseCycle: '2', eol: 2025-01-31, eoes: 2026-01-31}\n\
                - {releaseCycle: '1.9', eol: true}\n- {releaseCycle: 1-lts, eol: true}\n---\nProse.\n";
    repository(folder.path(), "endoflife-date/endoflife.date", &[("products/db.md", page)], &[]);
    let product = r#"{"versions": {"9.6.2": {}, "9.6.10": {}, "10.9": {}, "10.23": {}, "11.0-beta1": {}}}"#;
    repository(folder.path(), "endoflife-date/release-data", &[("releases/db.json", product)], &[]);
    let files = [
        (
            "index.yaml",
            "entries: {db: [{version: 1.10.0}, {version: 1.9.3}, {version: 2.0.0-rc1}], other: [{version: 7.0.0}]}",
        ),
        ("Chart.yaml", "version: 0.1.0\nappVersion: 5.0.0\n"),
        ("Chart.yaml", "version: \"0.2.1\" # next\n"),
    ];
    repository(folder.path(), "acme/db", &files, &["v1.2.3+k3s2", "v1.2.3+k3s10", "v1.2.4-rc1+k3s1"]);
    Ok(serde_json::to_value(gather(sources, &Copies::new(folder.path().to_owned(), false))?)?)
}

#[test]
fn each_sort_of_source_gives_the_newest_release_of_each_series() {
    let data = gathered(
        r"
        db:
          support: db
          versions: {product: db}
          charts:
            - {name: db, repository: a, versions: {index: acme/db, file: 'HEAD:index.yaml'}}
            - {name: db, repository: b, versions: {history: acme/db, file: Chart.yaml}}
            - {name: db, repository: c, versions: {tags: acme/db, pattern: '^v([\d.]+\+k3s\d+)$'}}",
    )
    .unwrap();
    let charts = data["systems"]["db"]["charts"].as_array().unwrap().iter().map(|chart| &chart["versions"]);
    assert_eq!(charts.collect_vec(), ["1.9.3 1.10.0", "0.1.0 0.2.1", "1.2.3+k3s10"]);
    assert_eq!(data["systems"]["db"]["versions"], "9.6.10 10.23");
    assert_eq!(
        data["support"]["db"],
        json!({"ends": {"3": "open", "2": "2025-01-31", "1.9": "ended"}, "extended": {"2": "2026-01-31"}})
    );
}

#[test]
fn a_source_that_gives_nothing_stops_it_and_is_named() {
    for (sources, cause) in [
        ("db: {versions: {tags: acme/gone}}", "no clone of acme/gone"),
        ("db: {versions: {tags: acme/db}}", "none of the 3 names"),
        ("db: {versions: {tags: acme/db, product: db}}", "exactly one of"),
        ("db: {support: gone}", "products/gone.md"),
    ] {
        let error = format!("{:#}", gathered(sources).unwrap_err());
        assert!(error.contains("sources of db") && error.contains(cause), "{error}");
    }
}
