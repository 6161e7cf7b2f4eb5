//! Test suites for policies: changes, and the codes that each should get.
//!
//! Users store these documents: add optional fields, and never change or remove one.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::finding::{Code, Finding, Severity};
use crate::judge::{Claims, Comparison, Coverage, Engine, Judge, Namespaces, Old, Side, Surroundings};
use crate::object::{FieldPath, Object, view};
use crate::policy::Settings;
use crate::policy::files::PolicyFiles;
use crate::policy::format::{API_VERSION, Parsed, TEST_SUITE};
use crate::rules::Version;
use crate::source;
use crate::source::{Contents, Document, Earlier, File, Files, LoadError, Place, Source, Unreadable};
use crate::text::{brief, quoted};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a mapping with cases")]
struct Spec {
    #[serde(default)]
    policies: Vec<PathBuf>,
    #[serde(default)]
    presets: Vec<String>,
    cases: Vec<Case>,
}

/// Each value is an object, a list of them, or a path.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Case {
    name: String,
    #[serde(default)]
    old: Value,
    #[serde(default)]
    new: Value,
    /// In place of `new`: a JSON merge patch on `old`.
    #[serde(default)]
    patch: Value,
    /// In place of `old` and `new`: an image in a release's values, before and after.
    image: Option<ImageMove>,
    /// Or a chart's version.
    chart: Option<ChartMove>,
    /// Or a version in Terraform's code.
    terraform: Option<TerraformMove>,
    #[serde(default)]
    context: Value,
    control_plane: Option<String>,
    expect: Expected,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ImageMove {
    from: String,
    to: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ChartMove {
    name: String,
    #[serde(default)]
    repository: String,
    from: String,
    to: String,
    #[serde(default)]
    values: Value,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TerraformMove {
    /// A root module, in which `$VERSION` stands for `from` and then for `to`.
    code: String,
    from: String,
    to: String,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Expected {
    errors: BTreeSet<Parsed<Code>>,
    warnings: BTreeSet<Parsed<Code>>,
    /// Texts, each of which some finding has to hold.
    says: Vec<String>,
    /// The case is about an object that no guard should look at.
    unguarded: bool,
    /// Whether some rule has to be about the object, or none may be.
    matched: Option<bool>,
}

pub struct Outcome {
    pub name: String,
    pub place: Option<Place>,
    /// Empty if it passed.
    pub mismatches: Vec<String>,
    pub findings: Vec<Finding>,
}

/// Runs a suite under its own policies, on top of those on the command line.
pub fn run(suite: &Document, given: &PolicyFiles) -> anyhow::Result<Vec<Outcome>> {
    let spec = read(suite).map_err(|(field, cause)| {
        LoadError::from(Unreadable::new(format!("{field}: {cause}"), suite.place_of(&field)))
    })?;
    let beside = |path: &PathBuf| suite.source.file.path.with_file_name(path);
    let own =
        PolicyFiles::load(spec.policies.iter().map(beside).collect(), [&given.presets[..], &spec.presets].concat())?;
    let engine = Engine::new(Settings::merge(given.policies.iter().chain(&own.policies), &own.presets)?.named_only());
    let outcome = |(index, case): (usize, &Case)| {
        let place = suite.place_of(&FieldPath::from("spec.cases").index(index).key("name"));
        let at =
            || format!("{}: case {}", place.as_ref().map(Place::to_string).unwrap_or_default(), quoted(&case.name));
        let (findings, coverage) = case.judge(&engine, &beside).with_context(at)?;
        let mismatches = case.expect.mismatches(&findings, coverage);
        Ok(Outcome { name: case.name.clone(), place, mismatches, findings })
    };
    spec.cases.iter().enumerate().map(outcome).collect()
}

fn read(suite: &Document) -> Result<Spec, (FieldPath, String)> {
    let object = &suite.object;
    if !object.is_a(&TEST_SUITE.kind) || object.version() != API_VERSION {
        return Err(("kind".into(), format!("write apiVersion: skewgate.dev/{API_VERSION} and kind: TestSuite")));
    }
    if let Some(key) = object.body_keys().find(|key| key != "spec") {
        return Err((FieldPath::default().key(&key), "unknown field, expected `spec`".to_owned()));
    }
    match view::parse::<Spec>(object.at("spec")) {
        Ok(spec) if spec.cases.is_empty() => Err(("spec.cases".into(), "a suite needs at least one case".to_owned())),
        other => other.map_err(|(path, cause)| (FieldPath::from("spec").join(&path), brief(&cause))),
    }
}

impl Case {
    fn judge(&self, engine: &Engine, beside: &dyn Fn(&PathBuf) -> PathBuf) -> anyhow::Result<(Vec<Finding>, Coverage)> {
        if let Some(TerraformMove { code, from, to }) = &self.terraform {
            let has_other =
                !(self.old.is_null() && self.new.is_null() && self.patch.is_null()) || self.as_releases().is_some();
            ensure!(!has_other, "write terraform alone, with no old, new, patch, image or chart");
            return judge_code(engine, [to, from].map(|version| code.replace("$VERSION", version)));
        }
        let objects = |value: &Value| match value {
            Value::Null => Ok(Vec::new()),
            Value::String(path) => Ok(source::load(&[beside(&path.into())])?.objects),
            _ => inline(value),
        };
        let (before, after) = match self.as_releases() {
            Some([before, after]) if self.old.is_null() && self.new.is_null() => (before, after),
            Some(_) => bail!("write old and new, or else image or chart"),
            None => (self.old.clone(), self.new.clone()),
        };
        let (old, context) = (objects(&before)?, objects(&self.context)?);
        let new = match (after.is_null(), self.patch.is_null(), old.as_slice()) {
            (false, true, _) => objects(&after)?,
            (true, false, [old]) => {
                let mut value = old.object.to_value().context("it is nested too deeply")?;
                json_patch::merge(&mut value, &self.patch);
                inline(&value)?
            }
            _ => bail!("write either new, or a patch on one old object"),
        };
        ensure!(!new.is_empty(), "new holds no object");
        let parse = |text: &String| Version::parse(text).context("controlPlane is not a version");
        let api_servers = self.control_plane.iter().map(parse).collect::<Result<Vec<_>, _>>()?;
        let namespaces = Namespaces::new(engine, None, new.iter().chain(&old).chain(&context), None);
        let builds = [&new, &old, &context].map(|documents| Claims::new(engine).as_written(documents));
        let [new, before, context] = builds.each_ref().map(|build| Side::new(engine, build, &namespaces));
        let comparison = Comparison::of_all(&new, Old { side: &before, earlier: &Earlier::default(), is_base: false });
        // Some kinds of configuration have no name.
        let has_named = old.iter().any(|old| old.object.name().is_some());
        let is_paired = comparison.pairs.iter().any(|pair| pair.old_object().is_some());
        ensure!(is_paired || !has_named, "no old object has the group, kind, namespace and name of a new one");
        let surroundings = Surroundings { context: Some(&context), api_servers: &api_servers, cluster: None };
        let outcome = Judge::new(&new, &comparison, surroundings).run(|_| true, None);
        Ok((outcome.entries.into_values().map(|entry| entry.finding).collect(), outcome.coverage))
    }

    /// The old and the new HelmRelease that `image` or `chart` stands for.
    fn as_releases(&self) -> Option<[Value; 2]> {
        let specs = match (&self.image, &self.chart) {
            (Some(ImageMove { from, to }), _) => [from, to].map(|image| json!({"values": {"image": image}})),
            (_, Some(ChartMove { name, repository, from, to, values })) => [from, to].map(|version| {
                let chart = json!({"chart": name, "version": version, "sourceRef": {"name": repository}});
                json!({"chart": {"spec": chart}, "values": values})
            }),
            _ => return None,
        };
        let api_version = "helm.toolkit.fluxcd.io/v2";
        Some(specs.map(|spec| json!({"apiVersion": api_version, "kind": "HelmRelease", "metadata": {"name": "case"}, "spec": spec})))
    }
}

/// The new text of a root module, and the old.
fn judge_code(engine: &Engine, texts: [String; 2]) -> anyhow::Result<(Vec<Finding>, Coverage)> {
    let files =
        texts.map(|text| Files::new(vec![Contents::of(Source::new(File::named("main.tf"), text)).into()], None));
    let (builds, namespaces) = (files.each_ref().map(|files| Claims::new(engine).build(files)), Namespaces::default());
    if let Some(problem) = builds.iter().flat_map(|build| &build.problems).next() {
        bail!("line {} of its code: {}", problem.place.line, problem.message);
    }
    let [new, old] = builds.each_ref().map(|build| Side::new(engine, build, &namespaces));
    let comparison = Comparison::of_all(&new, Old { side: &old, earlier: &Earlier::default(), is_base: false });
    let outcome = Judge::new(&new, &comparison, Surroundings::default()).run(|_| true, None);
    Ok((outcome.entries.into_values().map(|entry| entry.finding).collect(), outcome.coverage))
}

/// An object, or a list of them in either form.
fn inline(value: &Value) -> anyhow::Result<Vec<Arc<Document>>> {
    let items = value.get("items").unwrap_or(value).as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let item_kind = value.get("kind").and_then(Value::as_str).and_then(|kind| kind.strip_suffix("List"));
    let read = |item| {
        let mut object = Object::of(item).context("write each object as a mapping")?;
        if let (Some(api_version), Some(kind)) = (value.get("apiVersion").and_then(Value::as_str), item_kind) {
            object.assume_type(api_version, kind);
        }
        let is_typed = !object.kind().is_empty() && !object.api_version().is_empty();
        ensure!(is_typed, "an object has no kind or no apiVersion");
        Ok(Document::detached(object.into(), "inline"))
    };
    items.iter().map(read).collect()
}

impl Expected {
    fn mismatches(&self, findings: &[Finding], coverage: Coverage) -> Vec<String> {
        let is_unguarded = coverage == Coverage::Unguarded && !self.unguarded && self.matched != Some(false);
        let of_coverage = [
            (is_unguarded, "no guard looked at it; if that is meant, expect unguarded: true"),
            (coverage >= Coverage::Unmatched && self.unguarded, "a guard looked at it"),
            (coverage != Coverage::Judged && self.matched == Some(true), "no rule matched it"),
            (coverage == Coverage::Judged && self.matched == Some(false), "a rule matched it"),
        ];
        let mut mismatches =
            of_coverage.iter().filter(|(holds, _)| *holds).map(|(_, text)| text.to_string()).collect_vec();
        for (severity, expected) in [(Severity::Error, &self.errors), (Severity::Warning, &self.warnings)] {
            let found: BTreeSet<_> =
                findings.iter().filter(|it| it.severity == severity).map(|it| Parsed(it.code)).collect();

            mismatches.extend(expected.difference(&found).map(|code| format!("missing {severity} {}", code.0)));
            mismatches.extend(found.difference(expected).map(|code| format!("unexpected {severity} {}", code.0)));
        }
        let unsaid =
            self.says.iter().filter(|text| !findings.iter().any(|finding| finding.to_string().contains(*text)));
        mismatches.extend(unsaid.map(|text| format!("no finding says {}", quoted(text))));
        mismatches
    }
}
