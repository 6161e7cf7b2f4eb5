//! A plan, as `terraform show -json` prints it. Its `before` is what runs.
//!
//! A plan holds secrets in clear. So its text is no document's source, and no error repeats a part of it.

use std::path::Path;
use std::sync::Arc;

use anyhow::{anyhow, bail, ensure};
use itertools::Itertools;
use serde::de::IgnoredAny;

use super::description::{self, HELM_RELEASE};
use crate::build::template::unknown;
use crate::build::{Build, FoundBy, Resource};
use crate::catalog::Catalog;
use crate::finding::{Code, Finding, Severity};
use crate::object::Node;
use crate::source::{Document, File, Source, Value};
use crate::text::{brief, quoted};

/// In a resource that the catalogue does not know, these are taken for the version of something that keeps data.
const VERSION_ATTRIBUTES: [&str; 3] = ["version", "engine_version", "database_version"];

pub struct Plan {
    pub before: Build,
    pub after: Build,
    /// About resources that the catalogue does not know, and about the plan as a whole.
    pub remarks: Vec<Finding>,
}

struct Reader<'a> {
    catalog: &'a Catalog,
    /// It has the plan's name, and no text.
    source: Arc<Source>,
    overrides: &'a str,
}

impl Plan {
    /// `overrides` count for each of its resources.
    pub fn read(path: &Path, catalog: &Catalog, overrides: &str) -> anyhow::Result<Self> {
        let file = File::named(path);
        let name = if file.is_stdin() { "standard input".to_owned() } else { file.brief() };
        let text = file.read_text().map_err(|cause| anyhow!(cause))?;
        let plan = checked(&text).map_err(|cause| anyhow!("{name} is no plan that skewgate can read: {cause}"))?;

        let reader = Reader { catalog, source: Source::new(file, "").into(), overrides };
        let changes = plan.get("resource_changes").items().filter(|it| !it.get("deposed").exists()).collect_vec();
        let [before, after] = ["before", "after"].map(|side| {
            let documents = changes.iter().filter_map(|change| reader.document(*change, side));
            Build::of_clusters(FoundBy::Plan, [(name.clone(), documents.collect())])
        });
        let message = format!("planning has failed, so {name} may lack changes");
        let failure = plan.get("errored").is_true().then(|| Finding::new(Severity::Warning, Code::NotChecked, message));
        let remarks = changes.iter().filter_map(|change| reader.other_replacement(*change)).chain(failure).collect();
        Ok(Self { before, after, remarks })
    }
}

fn checked(text: &str) -> anyhow::Result<Node<'_>> {
    const ADVICE: &str = "pass what `terraform show -json PLANFILE` or `tofu show -json PLANFILE` prints";
    if let Err(error) = serde_json::from_str::<IgnoredAny>(text) {
        bail!("it is not one JSON value (line {}, column {}); {ADVICE}", error.line(), error.column());
    }
    let plan = Node::from_valid(text.trim_ascii());
    let format = plan.get("format_version").string();
    let Ok(major) = format.split('.').next().unwrap_or_default().parse::<u16>() else {
        bail!("it has no format_version; {ADVICE}");
    };
    ensure!(major == 1, "its format_version is {major}.x, and only 1.x is known");
    let is_plan = ["planned_values", "resource_changes"].iter().any(|key| plan.get(key).exists());
    ensure!(is_plan, "it lists no changes, so it may be a state; {ADVICE}");
    let is_sound = |it: Node<'_>| {
        it.get("address").text().is_some() && it.get("type").exists() && it.at("change.actions").has_items()
    };
    let changes = plan.get("resource_changes");
    let is_list = !changes.exists() || changes.json().starts_with('[');
    ensure!(is_list && changes.items().all(is_sound), "its resource_changes lack an address, a type or actions");
    Ok(plan)
}

/// The attributes that force a replacement. `None` if there is none.
fn replaced_for(change: Node<'_>) -> Option<Vec<String>> {
    let has = |action| change.get("actions").items().any(|it| it.is(action));
    let paths = change.get("replace_paths").items();
    (has("create") && has("delete")).then(|| paths.filter_map(|path| path.items().next()?.read()).collect())
}

impl Reader<'_> {
    fn document(&self, entry: Node<'_>, side: &str) -> Option<Arc<Document>> {
        let (change, address) = (entry.get("change"), entry.get("address").string());
        let kind = format!("{}{}", if entry.get("mode").is("data") { "data." } else { "" }, entry.get("type").string());
        let names = description::arguments_of(self.catalog, &kind);
        let object = Some(change.get(side)).filter(|object| object.exists() && !names.is_empty())?;
        let is_pending = |name| side == "after" && change.get("after_unknown").get(name).is_true();
        let attribute = |name| if is_pending(name) { unknown("") } else { value_of(object.get(name)) };
        let arguments = Value::mapping(names.into_iter().map(|name| (name, attribute(name))));

        let replaced_for = replaced_for(change).filter(|_| side == "after");
        let about = Value::mapping([
            ("type", kind.as_str().into()),
            ("id", value_of(object.get("id"))),
            ("isPlanned", true.into()),
            (
                "replacedFor",
                replaced_for.map(|names| names.iter().map(|it| Value::from(it.as_str())).collect()).unwrap_or_default(),
            ),
            ("overrides", self.overrides.into()),
        ]);
        let Resource { document, .. } = if kind == HELM_RELEASE {
            description::describe_release(description::release_of(&arguments).described(&self.source)?, &address, about)
        } else {
            description::describe(self.catalog, &self.source, &address, arguments, about)
        }?;
        Some(document.without_place())
    }

    fn other_replacement(&self, entry: Node<'_>) -> Option<Finding> {
        let attribute =
            replaced_for(entry.get("change"))?.into_iter().find(|it| VERSION_ATTRIBUTES.contains(&it.as_str()))?;
        let (address, attribute) = (brief(&entry.get("address").string()), quoted(&attribute));
        let message = format!(
            "{address} is destroyed and created anew because its {attribute} changes; make sure that it keeps no data"
        );
        let is_known = !description::arguments_of(self.catalog, &entry.get("type").string()).is_empty();
        (!is_known).then(|| Finding::new(Severity::Warning, Code::VersionReplaces, message))
    }
}

/// Unknown if it is past the limits of a document.
fn value_of(node: Node<'_>) -> Value {
    if !node.exists() {
        return Value::default();
    }
    let holder = Value::from(format!("{{\"value\":{}}}", node.json()).as_str()).embedded();
    holder.map_or_else(|| unknown(""), |holder| holder.get("value").clone())
}
