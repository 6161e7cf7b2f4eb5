//! The modules are layered as `docs/architecture.md` says.

use std::collections::{BTreeMap, BTreeSet};

use crate::support::{files_in, repo};

type Module = Vec<String>;

/// The code of each module, without its tests and comments.
fn modules() -> BTreeMap<Module, String> {
    let read = |file: std::path::PathBuf| {
        let path = file.strip_prefix(repo("src")).unwrap().with_extension("");
        let module: Module =
            path.iter().map(|part| part.to_str().unwrap().to_owned()).filter(|part| part != "mod").collect();
        let text = std::fs::read_to_string(&file).unwrap();
        let code = text
            .split("#[cfg(test)]\nmod tests {")
            .next()
            .unwrap()
            .lines()
            .filter(|line| !line.trim().starts_with("//"));
        (module, code.collect())
    };
    files_in(&repo("src"))
        .into_iter()
        .map(read)
        .filter(|(module, _)| !module.iter().any(|it| it.starts_with("test")))
        .collect()
}

/// Every path in the code that starts with `root`, with braces multiplied out.
fn paths(code: &str, root: &str) -> Vec<Module> {
    let expand = |rest: &str| {
        let (stem, after) = rest.split_at(rest.find(|c: char| !c.is_alphanumeric() && !"_:".contains(c)).unwrap());
        let names = after
            .strip_prefix('{')
            .filter(|_| stem.is_empty() || stem.ends_with(':'))
            .map_or("", |it| it.split('}').next().unwrap());
        Vec::from_iter(
            names.split(',').map(|name| format!("{stem}{}", name.trim()).split("::").map(String::from).collect()),
        )
    };
    code.split(root).skip(1).flat_map(expand).collect()
}

/// Each module, with each sibling that it or a part of it imports.
fn imports() -> BTreeSet<(String, String)> {
    let modules = modules();
    let mut imports = BTreeSet::new();
    for (module, code) in &modules {
        let parent = &module[..module.len() - 1];
        let from_parent = paths(code, "super::").into_iter().map(|path| {
            // The parent may pass on a name from a sibling.
            let passed_on = modules
                .get(parent)
                .into_iter()
                .flat_map(|code| paths(code, "use self::"))
                .find(|it| it.last() == path.first());
            [parent, &passed_on.unwrap_or(path)].concat()
        });
        for target in paths(code, "crate::").into_iter().chain(from_parent) {
            let depth = module.iter().zip(&target).take_while(|(a, b)| a == b).count() + 1;
            let siblings = module.get(..depth).zip(target.get(..depth)).filter(|(_, to)| modules.contains_key(*to));
            imports.extend(siblings.map(|(from, to)| (from.join("::"), to.join("::"))));
        }
    }
    assert!(
        imports.contains(&("judge".into(), "guards".into()))
            && imports.contains(&("object::node".into(), "object::json".into()))
    );
    imports
}

#[test]
fn the_table_lists_every_module_below_those_that_it_imports() {
    let page = std::fs::read_to_string(repo("docs/architecture.md")).unwrap();
    let first_cells = page.lines().filter_map(|line| line.strip_prefix("| ")?.split('|').next()).skip(1);
    let names = first_cells.flat_map(|cell| cell.split('`').skip(1).step_by(2));
    let listed = Vec::from_iter(names.map(|name| name.trim_end_matches('/').trim_end_matches(".rs").to_owned()));
    let top_level = modules().into_keys().map(|module| module[0].clone()).filter(|name| name != "main");
    assert_eq!(BTreeSet::from_iter(listed.clone()), top_level.collect());

    let row = |name: &String| listed.iter().position(|own| own == name);
    let upwards = imports().into_iter().filter(|(from, to)| row(from).is_some() && row(from) < row(to));
    assert_eq!(Vec::from_iter(upwards), []);
}

#[test]
fn imports_between_siblings_form_no_circle() {
    let mut imports = imports();
    // What is left once every module at the end of a chain is gone lies on a circle.
    loop {
        let before = imports.clone();
        imports.retain(|(from, to)| before.iter().any(|it| it.0 == *to) && before.iter().any(|it| it.1 == *from));
        if imports == before {
            break;
        }
    }
    assert_eq!(imports, BTreeSet::new());
}
