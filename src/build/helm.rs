//! A repository's own charts: which dependencies are on, and the values that each gets. Templates are not run.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::builder::Builder;
use super::environment::Part;
use super::release::{Layers, Release, describe};
use super::{FoundBy, Resource};
use crate::catalog::Scale;
use crate::finding::Doubt;
use crate::object::{FieldPath, Segment};
use crate::source::{Contents, Source, Value, tidy};

/// Set in a chart's values: whether its templates are at hand and give no pod a volume that lasts.
pub const HAS_NO_CLAIM: &str = "$hasNoClaim";
/// Without these in its templates, a chart runs its pods itself and gives them no lasting volume.
const CLAIM_WORDS: [&str; 6] = ["Claim", "hostPath", "nfs:", "csi:", "ersistence", "torage"];
/// Helm 2 kept the dependencies in a file of their own.
const DEFINITIONS: [&str; 2] = ["Chart.yaml", "requirements.yaml"];
/// Of charts within charts.
const MAX_DEPTH: usize = 10;
const MAX_CHARTS: usize = 500;

pub struct Chart {
    folder: PathBuf,
    source: Arc<Source>,
    definition: Value,
    dependencies: Vec<Dependency>,
    /// Its own, over those of the dependencies that are at hand.
    defaults: Value,
    /// All that were read for it.
    files: Vec<Arc<Source>>,
}

struct Dependency {
    /// As `Chart.yaml` lists it. Null for a subchart that is only there.
    entry: Value,
    /// The key of its values.
    alias: String,
    chart: Option<Chart>,
}

/// The charts that nothing deploys, each once for every file of values beside it.
pub fn parts(builder: &mut Builder<'_>) -> Vec<Part> {
    let definitions = builder.files.listed.keys().filter(|key| DEFINITIONS.iter().any(|name| key.ends_with(name)));
    let unused =
        definitions.filter(|key| !builder.used.contains(*key)).filter_map(|key| key.parent()).unique().collect_vec();
    let charts = unused.into_iter().filter_map(|folder| builder.read_chart(folder, 0, &mut 0)).collect_vec();
    let inner = charts.iter().flat_map(|chart| chart.files.iter().filter(|it| it.file.beside("") != chart.folder));
    builder.used.extend(inner.map(|source| source.file.key.clone()));

    let mut parts = Vec::new();
    for chart in charts.iter().filter(|chart| !builder.used.contains(&chart.source.file.key)).collect_vec() {
        let environments = builder.environments_of(chart);
        // Unless each environment may set a version of its own, one of them shows what the defaults do.
        let may_differ = |values: &Value| ["tag", "mage", "enabled"].iter().any(|word| values.mentions(word));
        if environments.iter().all(|(_, layers)| may_differ(&layers.values)) {
            let doubt = (!environments.is_empty()).then_some(Doubt::DefaultsAlone);
            let resource = builder.install(chart, Layers::default(), Value::default()).map(|it| it.doubted(doubt));
            let part = Part::new(FoundBy::Files, &chart.source, Vec::from_iter(resource));
            parts.push(if doubt.is_some() {
                Part { found_by: FoundBy::Chart, home: chart.folder.join("defaults"), ..part }
            } else {
                part
            });
        }
        for (name, layers) in environments {
            let Some(root) = layers.files.last().cloned() else { continue };
            builder.used.insert(root.file.key.clone());
            let resources = Vec::from_iter(builder.install(chart, layers, Value::default()));
            parts.push(Part { home: chart.folder.join(name), ..Part::new(FoundBy::Chart, &root, resources) });
        }
    }
    parts
}

impl Builder<'_> {
    /// `deployer` is the file that describes the release. `local` is where its chart is, if that is the repository's own.
    pub fn release(&mut self, mut release: Release, deployer: &Arc<Source>, local: Option<&Path>) -> Option<Resource> {
        self.used.extend(release.layers.files.iter().map(|source| source.file.key.clone()));
        release.layers.files.push(deployer.clone());

        match local.and_then(|folder| self.read_chart(folder, 0, &mut 0)) {
            Some(own) => self.install(&own, std::mem::take(&mut release.layers), release.places()),
            None => release.described(deployer),
        }
    }

    fn install(&mut self, chart: &Chart, mut layers: Layers, places: Value) -> Option<Resource> {
        self.make_room(&chart.definition, 1).then_some(())?;
        let mut values = chart.defaults.clone();
        if layers.values.exists() {
            values = values.merged(&layers.values);
        }
        let mut dependencies = Vec::new();
        let tags = values.get("tags").clone();
        layers.values = self.enabled_part(chart, values, &tags, &FieldPath::default(), &mut dependencies);
        self.used.extend(chart.files.iter().map(|source| source.file.key.clone()));
        layers.files.splice(..0, chart.files.iter().cloned());

        describe(&chart.source, places.and("dependencies", Value::from_iter(dependencies)), layers)
    }

    /// A chart's values less those of the dependencies that are off. The others are listed, with the keys of their values.
    fn enabled_part(&self, chart: &Chart, all: Value, tags: &Value, at: &FieldPath, listed: &mut Vec<Value>) -> Value {
        let mut values = all.clone();
        let has_no_claim = self.has_no_claim(chart, &all);
        for Dependency { entry, alias, chart: inner } in &chart.dependencies {
            if !is_enabled(entry, &all, tags) {
                values.remove(alias);
                continue;
            }
            let at = at.clone().key(alias);
            let mut own = all.get(alias).clone();
            if all.get("global").is_mapping() {
                own.insert("global", own.get("global").clone().merged(all.get("global")));
            }
            if has_no_claim {
                own.insert(HAS_NO_CLAIM, false.into());
            }
            if entry.exists() {
                listed
                    .push(entry.clone().and("keys", at.iter().filter_map(Segment::as_key).map(Value::from).collect()));
            }
            values
                .insert(alias, inner.as_ref().map_or(own.clone(), |it| self.enabled_part(it, own, tags, &at, listed)));
        }
        if has_no_claim { values.and(HAS_NO_CLAIM, true.into()) } else { values }
    }

    /// Templates are many, so they are read only where the values name a system that keeps data.
    fn has_no_claim(&self, chart: &Chart, values: &Value) -> bool {
        let mut words = self.catalog.systems().filter(|it| it.spec.data.is_some()).flat_map(|it| it.words());
        let json = serde_json::to_string(values).unwrap_or_default();
        if !words.any(|word| json.contains(word)) {
            return false;
        }
        let templates = self.files.templates_of(&chart.folder).collect_vec();
        let any_has =
            |words: &[&str]| templates.iter().any(|it| words.iter().any(|word| it.source.text.contains(word)));
        any_has(&["containers:"]) && !any_has(&CLAIM_WORDS)
    }

    /// `count` is that of the charts which have been read for the outermost one.
    fn read_chart(&mut self, folder: &Path, depth: usize, count: &mut usize) -> Option<Chart> {
        let [own, requirements] = DEFINITIONS.map(|name| self.values_in(&folder.join(name)));
        let (definition, source) = own.or(requirements.clone().filter(|(it, _)| it.get("dependencies").exists()))?;
        *count += 1;
        if depth > MAX_DEPTH || *count > MAX_CHARTS {
            let limit = format!("it is among more than {MAX_CHARTS} subcharts, or lies more than {MAX_DEPTH} deep");
            self.refuse(definition.get("name"), limit);
            return None;
        }
        let own = self.values_in(&folder.join("values.yaml"));
        let entries = requirements.as_ref().map_or(&definition, |(listed, _)| listed).get("dependencies").clone();
        let dependencies = self.read_dependencies(folder, entries.items(), depth, count);

        let mut defaults = Value::mapping([]);
        let mut files = Vec::new();
        for Dependency { entry, alias, chart } in &dependencies {
            if let Some(chart) = chart {
                defaults.insert(alias, self.without_implied_tags(entry, chart.defaults.clone()));
                files.extend(chart.files.iter().cloned());
            }
        }
        let defaults = own.iter().fold(defaults, |inner, (own, _)| inner.merged(own));
        files.extend([own, requirements].into_iter().flatten().map(|(_, file)| file).chain([source.clone()]));
        Some(Chart { folder: folder.to_owned(), source, definition, dependencies, defaults, files })
    }

    fn read_dependencies(
        &mut self,
        folder: &Path,
        entries: &[Value],
        depth: usize,
        count: &mut usize,
    ) -> Vec<Dependency> {
        let charts = folder.join("charts");
        let is_subchart = |key: &&PathBuf| key.ends_with("Chart.yaml") && key.ancestors().nth(2) == Some(&charts);
        let keys = self.files.under(&charts);
        let name_and_folder =
            |key: &PathBuf| Some((self.values_in(key)?.0.get("name").str().to_owned(), key.with_file_name("")));
        let unpacked = keys.iter().filter(is_subchart).filter_map(name_and_folder).collect_vec();

        let mut dependencies = Vec::new();
        for entry in entries {
            let name = entry.get("name").str();
            let beside = entry.get("repository").str().strip_prefix("file://").map(|path| tidy(&folder.join(path)));
            let place = beside.or_else(|| Some(unpacked.iter().find(|(own, _)| own == name)?.1.clone()));
            let chart = place.and_then(|place| self.read_chart(&place, depth + 1, count));
            let alias = entry.get("alias").text().unwrap_or(name).to_owned();
            dependencies.push(Dependency { entry: entry.clone(), alias, chart });
        }
        for (alias, place) in unpacked {
            if entries.iter().all(|entry| entry.get("name").str() != alias) {
                let chart = self.read_chart(&place, depth + 1, count);
                dependencies.push(Dependency { entry: Value::default(), alias, chart });
            }
        }
        dependencies
    }

    /// The default tag of a chart that the catalogue knows follows from the chart's version, which is what people edit.
    fn without_implied_tags(&self, entry: &Value, mut defaults: Value) -> Value {
        let version = entry.get("version").to_text();
        for (system, chart) in self.catalog.charts(entry.get("name").str(), entry.get("repository").text()) {
            let is_known = system.read(version.str(), &Scale::Chart(chart.clone())).is_ok();
            for path in chart.tags.iter().filter(|path| is_known && defaults.follow(path).exists()).collect_vec() {
                defaults.set(path, Value::default());
            }
        }
        defaults
    }

    /// Files such as `values-prod.yaml`, `prod.values.yaml` and `values/prod.yaml`, each with the name in it.
    fn environments_of(&self, chart: &Chart) -> Vec<(String, Layers)> {
        let environment = |contents: Arc<Contents>| {
            let key = &contents.source.file.key;
            let stem = key.file_stem()?.to_str()?;
            let is_beside = key.parent() == Some(&chart.folder) && stem.contains("values");
            let is_meant = is_beside || key.parent() == Some(&chart.folder.join("values"));
            let name = stem.replace("values", "").trim_matches(['-', '_', '.']).to_owned();
            let is_yaml = key.extension().is_some_and(|ending| ending == "yaml" || ending == "yml");
            let is_free = is_meant && is_yaml && !name.is_empty() && !self.used.contains(key);
            let mut layers = Layers::default();
            layers.add_file(Some(is_free.then(|| self.values_in(key))??));
            Some((name, layers))
        };
        self.files.under(&chart.folder).iter().filter_map(|key| self.files.get(key)).filter_map(environment).collect()
    }
}

/// The first condition that is a boolean decides. Otherwise one tag that is on is enough.
fn is_enabled(entry: &Value, values: &Value, tags: &Value) -> bool {
    let by_condition = entry.get("condition").str().split(',').find_map(|path| values.at(path.trim()).as_bool());
    let by_tags = entry.get("tags").items().iter().filter_map(|tag| tags.get(tag.str()).as_bool()).max();
    by_condition.or(by_tags).unwrap_or(true)
}
