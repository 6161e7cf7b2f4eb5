//! Guards that policies describe: a version on a ladder, and replica rules, at given paths.

use super::layout::{Pool, ReplicaRule, checked_total};
use super::version_change::VersionChange;
use super::{AskedBy, FailurePolicy, Guard, Position, Upgrades, Watch};
use crate::facts::{Facts, Stop};
use crate::finding::{Finding, Findings};
use crate::guards::typed;
use crate::object::view::{List, Mapping};
use crate::object::{Change, FieldPath, Object, Resource, Segment};
use crate::policy::format::{Condition, GuardRule, Parsed, ReplicaRules, ResourceScope};
use crate::rules::image::Image;
use crate::rules::ladder::Clauses;
use crate::rules::version::Version;

/// The rules of one name.
pub struct Custom {
    name: String,
    rules: Vec<Compiled>,
}

struct Compiled {
    rule: GuardRule,
    resource: Resource,
    ladder: Clauses,
}

impl Custom {
    pub fn new(name: &str, rules: &[GuardRule]) -> Self {
        let compile = |rule: &GuardRule| Compiled {
            rule: rule.clone(),
            resource: rule.resource.to_resource(),
            ladder: rule.to_ladder(),
        };
        Self { name: name.to_owned(), rules: rules.iter().map(compile).collect() }
    }
}

impl Guard for Custom {
    fn name(&self) -> &str {
        &self.name
    }

    fn watches(&self) -> Vec<Watch> {
        self.rules.iter().map(Compiled::watch).collect()
    }

    fn validate(&self, change: &Change<'_>, _: &Facts, findings: &mut Findings) -> Result<(), Stop> {
        for compiled in self.rules.iter().filter(|compiled| compiled.applies_to(change.object)) {
            compiled.check_version(change, findings);
            let is_new_to_it = change.is_baseline() || change.old.is_some_and(|old| !compiled.applies_to(old));
            for replicas in &compiled.rule.replicas {
                if is_new_to_it || change.alters_path(&replicas.rules) || change.alters_path(&replicas.total) {
                    let checked = check_replicas(replicas, change.object, findings);
                    findings.extend(checked.err().map(|mistyped| *mistyped));
                }
            }
        }
        Ok(())
    }

    fn position(&self, object: &Object, _: &Facts) -> Result<Option<Position>, Stop> {
        let Some(Compiled { rule, .. }) = self.rules.iter().find(|compiled| compiled.applies_to(object)) else {
            return Ok(None);
        };
        let read = |path: Option<(&FieldPath, bool)>| {
            let (path, is_image) = path?;
            Version::parse(version_text(&object.follow(path).str()?, is_image)?)
        };

        Ok(Position::of([rule.running_path(), rule.version_path()].map(read), None))
    }

    fn upgrades(&self) -> Option<Upgrades<'_>> {
        let first = self.rules.iter().find(|compiled| compiled.rule.version_path().is_some())?;
        Some(Upgrades { ladder: &first.ladder, component: "application", skew: None })
    }
}

/// A version under `sources[chart=longhorn]` is there only if that item is.
fn has_item(path: &FieldPath) -> Option<Condition> {
    let at = path.iter().position(|segment| segment.as_key().is_none())?;
    let Segment::Item { key, value } = path.get(at)? else { return None };
    let list = path.iter().take(at).cloned().fold(FieldPath::default(), FieldPath::then);
    Some(Condition { equals: vec![value.clone()], ..Condition::at(list.then(Segment::Each).key(key)) })
}

impl Compiled {
    fn watch(&self) -> Watch {
        let Self { rule, resource, .. } = self;
        let version = rule.version_path().map(|(path, _)| path);
        let others = rule.replicas.iter().flat_map(|replicas| [&replicas.rules, &replicas.total]);
        let others = others.map(|Parsed(path)| &path.0).chain(rule.when.iter().map(|condition| &condition.path.0.0));
        let by_kubernetes = matches!(&*resource.kind.group, "" | "apps" | "batch")
            .then(|| !matches!(&*resource.kind.kind, "Namespace" | "Node" | "PersistentVolume"));
        Watch {
            other_fields: version.into_iter().chain(others).cloned().collect(),
            consulted_fields: Vec::from_iter(rule.running_path().map(|(path, _)| path.clone())),
            when: rule
                .when
                .iter()
                .cloned()
                .chain(version.filter(|_| rule.replicas.is_empty()).and_then(has_item))
                .collect(),
            is_namespaced: by_kubernetes.or(rule.resource.scope.map(|scope| scope == ResourceScope::Namespaced)),
            asked_by: AskedBy::Policy,
            failure_policy: FailurePolicy::for_added(&resource.kind),
            ..Watch::new(resource.clone(), Watch::ANY_VERSION)
        }
    }

    fn applies_to(&self, object: &Object) -> bool {
        object.is_a(&self.resource.kind) && self.rule.when.iter().all(|condition| condition.holds(object))
    }

    fn check_version(&self, change: &Change<'_>, findings: &mut Findings) {
        let Some((path, is_image)) = self.rule.version_path() else { return };
        // An object that held other software before has no version to step from.
        let old_object = change.old.filter(|old| self.applies_to(old));
        let (new, old) = (change.object.follow(path), old_object.map(|old| old.follow(path)).unwrap_or_default());
        if new == old && !change.is_baseline() {
            return;
        }
        let running = self
            .rule
            .running_path()
            .zip(old_object)
            .and_then(|((path, is_image), old)| Some((old.follow(path).str()?, is_image)));

        let exact = |text: &str, is_image| Version::parse(version_text(text, is_image)?);
        let known = [running.clone(), old.str().zip(Some(is_image)), new.str().zip(Some(is_image))];
        let known: Vec<_> = known.iter().flatten().filter_map(|(text, is_image)| exact(text, *is_image)).collect();
        let parse = |text: &str, is_image| {
            Version::parse_or_complete(version_text(text, is_image)?, |major| Some(self.minor_of(major, &known)))
        };

        let field = change.object.locate(path);
        let Some(mut version) = VersionChange::read(field, new, old, &|text| parse(text, is_image), findings) else {
            return;
        };
        version.running.extend(running.and_then(|(text, is_image)| parse(&text, is_image)));
        if (old.exists() || !version.running.is_empty()) && !version.is_respelling(change) {
            findings.extend(version.step(&self.ladder));
        }
    }

    /// A tag such as `v19` floats within its major, so it is no step from any other `19.x`.
    fn minor_of(&self, major: u32, known: &[Version]) -> u32 {
        let mut candidates =
            known.iter().map(|version| version.series).chain(self.ladder.releases.iter().rev().copied());
        candidates.find(|series| series.major == major).map_or(0, |series| series.minor)
    }
}

fn version_text(text: &str, is_image: bool) -> Option<&str> {
    if is_image { Image::split(text).tag } else { Some(text) }
}

fn check_replicas(replicas: &ReplicaRules, object: &Object, findings: &mut Findings) -> Result<(), Box<Finding>> {
    let (rules_field, total_field) = (&*replicas.rules.to_string(), &*replicas.total.to_string());
    let rules: List<Mapping<ReplicaRule<'_>>> = typed::read(object, rules_field)?;
    let total = match typed::read::<Option<i32>>(object, total_field)? {
        Some(total) => checked_total(total, rules_field, || total_field.into(), findings),
        None if replicas.default_total.is_none() && !rules.is_empty() => {
            findings.push(Finding::not_checked(
                rules_field,
                format!("{total_field} is not set, so these rules were not checked"),
            ));
            None
        }
        None => replicas.default_total.map(u64::from),
    };
    if let Some(total) = total {
        let rules = rules.iter().map(|rule| &rule.0).enumerate().collect();
        Pool {
            component: rules_field.to_owned(),
            total,
            total_field,
            rules_field,
            rules,
            remainder_name: "",
            method: Default::default(),
        }
        .resolve(None, findings);
    }
    Ok(())
}
