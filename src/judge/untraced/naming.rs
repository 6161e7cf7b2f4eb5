//! Which system a line of any file is about, from the words in it and around it.
//!
//! The nearest words that name anything decide. So a version under `redis-exporter` is not Redis's, in whatever folder.

use std::collections::HashMap;
use std::net::Ipv4Addr;
use std::path::Path;

use itertools::Itertools;

use super::context::{ancestors, indent, key_of, siblings, statement};
use crate::catalog::Catalog;
use crate::policy::format::KUBERNETES;
use crate::source::{hcl, lines};

/// Words that go with a version, and do not say whose it is.
const FILLERS: &str = "all and app args bash base chart charts cluster clusters common config const create current db \
    default defaults deploy desired dev engine env export final from global helm image images inputs install latest let \
    local locals main major metadata name namespace new overlays prod production readonly ref release releases repo \
    repository revision self server set settings spec stable staging str string tag target this to type update upgrade \
    url repourl val value v values var variable variables vars ver version versions wait yaml yml arg";
/// These list the libraries and tools of a program.
const PACKAGE_FILES: [&str; 16] = [
    "package.json",
    "composer.json",
    "go.mod",
    "go.sum",
    "Cargo.toml",
    "pyproject.toml",
    "Pipfile",
    "setup.py",
    "setup.cfg",
    "Gemfile",
    "pom.xml",
    "mix.exs",
    "mise.toml",
    "aqua.yaml",
    "environment.yml",
    "devbox.json",
];
const PACKAGE_ENDINGS: [&str; 7] = ["lock", "in", "gradle", "kts", "csproj", "gemspec", "snap"];
/// On a line with one of these, a version is a library's, a tool's or a bound.
const PACKAGE_SIGNS: [&str; 14] =
    ["==", ">=", "<=", "~>", "~=", "^", "pip ", "npm ", "apk ", "apt-get ", "go install", "uses:", "ctl", "client"];
/// Beside a version, these keys say what it is the version of.
const SOURCE_KEYS: [&str; 8] = ["chart", "repository", "repo", "repourl", "url", "image", "source", "addonchart"];

#[derive(Clone)]
pub struct Named {
    pub system: String,
    /// The chart whose number the version seems to be, where that differs from the system's.
    pub chart: Option<String>,
}

/// By the words of a name, less the fillers.
pub struct Names<'a> {
    catalog: &'a Catalog,
    systems: HashMap<Vec<String>, Named>,
}

impl<'a> Names<'a> {
    pub fn of(catalog: &'a Catalog) -> Self {
        let named = |system: &str, chart: Option<&String>| Named { system: system.to_owned(), chart: chart.cloned() };
        let mut systems =
            HashMap::from([KUBERNETES, "k8s", "kube"].map(|name| (words_of(name), named(KUBERNETES, None))));
        let aliases = catalog.systems().flat_map(|system| system.spec.aliases.iter().map(move |it| (&**it, system)));
        let own_names = catalog.systems().map(|system| (system.name(), system));
        let charts = catalog
            .systems()
            .flat_map(|system| system.spec.charts.iter().flat_map(|it| &it.names).map(move |it| (&**it, system)));
        // A later kind of name does not replace an earlier one.
        for (name, system) in aliases.chain(own_names).chain(charts).filter(|(name, _)| names_something(name)) {
            let chart =
                system.spec.charts.iter().rfind(|chart| chart.is_mapped()).and_then(|chart| chart.names.first());
            systems.entry(words_of(name)).or_insert_with(|| named(system.name(), chart));
        }
        Self { catalog, systems }
    }

    pub fn of_line(&self, file: &Path, text: &[&str], index: usize) -> Option<Named> {
        let code = lines::code_of(text.get(index)?);
        let lower = code.to_lowercase();
        // A label or an annotation only describes, and a chart's own number is its author's.
        let is_label = key_of(code).is_some_and(|key| key.contains('/'));
        let is_own_number = file.ends_with("Chart.yaml") && indent(code) == 0;
        if is_of_packages(file) || is_label || is_own_number || PACKAGE_SIGNS.iter().any(|sign| lower.contains(sign)) {
            return None;
        }
        if hcl::is_terraform(file) && is_of_terraform_itself(text, index) {
            return None;
        }
        if let Some((system, _)) = self.catalog.series_in_image(code) {
            return Some(Named { system: system.name().to_owned(), chart: None });
        }
        let version = lines::version_in(code)?;
        let before = code.get(..version.start)?;
        if is_password(before, code.get(version.end..)?) {
            return None;
        }
        let repository = before.strip_suffix(':').and_then(|it| it.rsplit([' ', '"', '\'', '=']).next());
        if let Some((system, _)) = repository.and_then(|it| self.catalog.image(it, code.get(version.clone())?)) {
            return Some(Named { system: system.name().to_owned(), chart: None });
        }

        let statement = statement(text, index);
        let beside = siblings(text, index);
        let is_about_version = [code, &statement]
            .iter()
            .any(|it| ["version", "tag", "revision"].iter().any(|word| it.to_lowercase().contains(word)));
        // Some builds have four numbers too, but stand as a tag or a version.
        let is_address = code.get(version.clone())?.parse::<Ipv4Addr>().is_ok();
        if is_address && repository.is_none() && !is_about_version {
            return None;
        }
        let own = self.first_in(repository.unwrap_or(&statement));
        let mut named = match own {
            Some(named) => named,
            None if !is_about_version || repository.is_some_and(|it| it.contains('/')) || names_something(before) => {
                return None;
            }
            None => self.around(file, text, index, &beside)?,
        };
        let says_chart = |text: &str| ["helm", "chart"].iter().any(|word| text.to_lowercase().contains(word));
        let is_chart = repository.is_none()
            && !lower.contains("tag")
            && (file.ends_with("Chart.yaml") || says_chart(&statement) || beside.iter().any(|it| says_chart(it)));
        named.chart = named.chart.filter(|_| is_chart);
        if let Some(chart) =
            named.chart.as_mut().filter(|_| beside.iter().chain([&&*statement]).any(|it| it.contains("bitnami")))
        {
            chart.insert_str(0, "bitnami/");
        }
        Some(named)
    }

    /// For a line that says only `version`: the keys beside it, then those above it, then its file and folders.
    fn around(&self, file: &Path, text: &[&str], index: usize, beside: &[&str]) -> Option<Named> {
        let is_source = |line: &&&str| key_of(line).is_some_and(|key| SOURCE_KEYS.contains(&&*key.to_lowercase()));
        let is_name = |line: &&&str| key_of(line) == Some("name");
        let found = beside.iter().filter(|it| is_name(it) || is_source(it)).find_map(|line| self.first_in(line));
        // In a program, a name or the blocks around a line say little.
        let is_data = file.extension().is_some_and(|it| it == "yaml" || it == "yml" || it == "json");
        let names_other =
            |line: &&str| (is_source(&line) || (is_data && is_name(&line))) && identifiers(line).any(names_something);
        if found.is_some() || beside.iter().any(names_other) {
            return found;
        }
        for above in ancestors(text, index) {
            match self.first_in(above) {
                None if is_data && names_something(above) => return None,
                None => {}
                found => return found,
            }
        }
        let stem = file.file_stem().into_iter();
        let places =
            stem.chain(file.iter().rev().skip(1)).map(|name| name.to_string_lossy()).filter(|it| names_something(it));
        places.take(2).find_map(|name| self.systems.get(&words_of(&name)).cloned())
    }

    fn first_in(&self, code: &str) -> Option<Named> {
        identifiers(code).find_map(|name| self.systems.get(&words_of(name)).cloned())
    }
}

/// Whether a line pins a module, a provider or Terraform.
fn is_of_terraform_itself(text: &[&str], index: usize) -> bool {
    let blocks = ancestors(text, index).collect_vec();
    let is_pin = text.get(index).and_then(|line| key_of(line)).is_some_and(|key| key == "version" || key == "source");
    match blocks.last().and_then(|outermost| outermost.split([' ', '{']).next()) {
        Some("module" | "provider") => is_pin && blocks.len() == 1,
        kind => kind == Some("terraform"),
    }
}

/// Whether what stands between these two lies between the `://` and the `@` of a URL.
fn is_password(before: &str, after: &str) -> bool {
    let ends_it = |c: char| c == '/' || c.is_whitespace();
    before.rsplit_once("://").is_some_and(|(_, start)| !start.contains(ends_it))
        && after.split(ends_it).next().is_some_and(|rest| rest.contains('@'))
}

fn is_of_packages(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    // Workflows, task runners and hooks pin the tools that they run.
    let is_hidden = file
        .iter()
        .map(|it| it.to_string_lossy())
        .any(|it| it.starts_with('.') && !it.starts_with(".env") && !it.starts_with(".argocd"));
    is_hidden
        || PACKAGE_FILES.contains(&&*name)
        || name.contains("-lock.")
        || name.contains(".lock.")
        || file.extension().is_some_and(|ending| PACKAGE_ENDINGS.iter().any(|known| ending == *known))
}

/// Of a URL or an image, neither the host nor the owner after it, which has many projects.
fn identifiers(code: &str) -> impl Iterator<Item = &str> {
    let names = lines::tokens(code).flat_map(|token| {
        let names = token.split('/').filter(|name| !name.is_empty()).collect_vec();
        let has_host = names.len() > 1 && names.first().is_some_and(|first| first.trim_matches('.').contains('.'));
        let is_host = token.starts_with("//");
        let skipped = if has_host { (names.len() - 1).min(2) } else { usize::from(is_host) };
        names.into_iter().skip(skipped)
    });
    names.flat_map(|name| name.split('.'))
}

/// In lower case, less fillers and numbers: `CERT_MANAGER_VERSION` and `certManagerTag` give `cert`, `manager`.
fn words_of(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, c) in [' '].into_iter().chain(name.chars()).tuple_windows() {
        spaced.extend((c.is_uppercase() && before.is_lowercase()).then_some(' '));
        spaced.push(if c.is_alphanumeric() { c.to_ascii_lowercase() } else { ' ' });
    }
    let is_filler =
        |word: &str| FILLERS.split_whitespace().contains(&word) || word.trim_start_matches('v').parse::<u64>().is_ok();
    spaced.split_whitespace().filter(|word| !is_filler(word)).map(str::to_owned).collect()
}

fn names_something(code: &str) -> bool {
    !words_of(code).is_empty()
}
