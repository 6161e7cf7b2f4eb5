//! Picks the guards or the mutator for a change, and turns what they find into a verdict.
//!
//! The webhook and `check` both call this, so they apply the same rules.

use std::sync::Arc;

use foldhash::HashMap;
use json_patch::Patch;
use smol_str::StrExt;

use super::pipeline::Pipeline;
use super::{Binding, application_sets, misspelling, scope};
use crate::catalog::Catalog;
use crate::facts::{Attempt, Facts, Stop};
use crate::finding::{Doubt, Finding, Findings, Token};
use crate::guards;
use crate::guards::custom::Custom;
use crate::guards::step::SystemGuard;
use crate::guards::{AskedBy, Guard};
use crate::mutators::deployments;
use crate::mutators::deployments::{Intent, Stamping};
use crate::object::{Action, Change, DEPLOYMENT, Object};
use crate::policy::Settings;
use crate::policy::format::{GuardRule, GuardSettings, Mode};

#[derive(Debug, Default)]
pub struct Verdict {
    pub findings: Vec<Finding>,
    pub patch: Patch,
    pub coverage: Coverage,
}

/// How closely an object was looked at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Coverage {
    #[default]
    Unguarded,
    /// Its kind can carry a system's version, and it has none.
    Carrier,
    /// A guard watches its kind, but no rule of that guard is about it.
    Unmatched,
    Judged,
}

impl Verdict {
    pub fn judged(findings: Vec<Finding>) -> Self {
        Self { findings, coverage: Coverage::Judged, ..Self::default() }
    }

    pub fn is_allowed(&self) -> bool {
        !self.findings.iter().any(Finding::is_error)
    }
}

pub struct Engine {
    /// Those that are switched off too.
    guards: Vec<Arc<dyn Guard>>,
    /// By kind in lower case, so that a review pays only for its own guards. One guard's stand together, and systems last.
    bindings: HashMap<String, Vec<Binding>>,
    deployments: GuardSettings,
    pub catalog: Arc<Catalog>,
    pub settings: Settings,
}

impl Engine {
    pub fn new(settings: Settings) -> Self {
        let mut guards = guards::built_in(&settings);
        for (name, rules) in settings.rules.clone() {
            guards.push(Arc::new(Custom { name, rules }));
        }
        let of_rules = settings.rules.values().flatten().filter_map(GuardRule::to_system).map(Arc::new);
        let is_on = |system: &str| settings.has_system(system) && settings.of_guard(system).mode() != Mode::Off;
        let catalog = Arc::new(Catalog::new(settings.systems.iter().cloned().chain(of_rules), is_on));
        for system in catalog.systems().filter(|system| settings.has_system(system.name())) {
            let is_named = !settings.of_guard(system.name()).is_advisory;
            guards.push(Arc::new(SystemGuard { system: system.clone(), catalog: catalog.clone(), is_named }));
        }
        Self { catalog, ..Self::with_guards(guards, settings) }
    }

    pub fn with_guards(guards: Vec<Arc<dyn Guard>>, settings: Settings) -> Self {
        let mut bindings: HashMap<String, Vec<Binding>> = HashMap::default();
        for guard in &guards {
            let own = Arc::new(settings.of_guard(guard.name()));
            let origin = settings.origins.get(guard.name()).map_or(guard.name(), String::as_str);
            for watch in guard.watches().into_iter().filter(|_| own.mode() != Mode::Off) {
                let of_kind = bindings.entry(watch.resource.kind.kind.to_lowercase()).or_default();
                let origin = (watch.asked_by != AskedBy::BuiltIn).then(|| origin.into());
                of_kind.push(Binding { guard: guard.clone(), watch, settings: own.clone(), origin });
            }
        }
        bindings.values_mut().for_each(|of_kind| of_kind.sort_by_key(|binding| binding.watch.looks_for));
        Self { guards, bindings, deployments: settings.of_guard(deployments::NAME), catalog: Arc::default(), settings }
    }

    pub fn guards(&self) -> impl Iterator<Item = &dyn Guard> {
        self.guards.iter().map(Arc::as_ref)
    }

    /// Switched off, it still keeps the defaults that it once set.
    pub fn patches_deployments(&self) -> bool {
        self.deployments.mode() != Mode::Off
    }

    /// In no particular order.
    pub fn bindings(&self) -> impl Iterator<Item = &Binding> {
        self.bindings.values().flatten()
    }

    /// In any API group, and whatever the letter case.
    pub fn bindings_of(&self, kind: &str) -> &[Binding] {
        self.bindings.get(kind.to_lowercase_smolstr().as_str()).map(Vec::as_slice).unwrap_or_default()
    }

    /// Those of `bindings_of` that are not for a system.
    fn guards_of(&self, kind: &str) -> &[Binding] {
        let of_kind = self.bindings_of(kind);
        of_kind.split_at(of_kind.partition_point(|binding| !binding.watch.is_of_system())).0
    }

    /// Those that would judge a write of this object, besides the versions in it.
    pub fn bindings_for<'a>(&'a self, object: &'a Object) -> impl Iterator<Item = &'a Binding> {
        let change = Change::in_file(object, None);
        self.guards_of(object.kind()).iter().filter(move |it| it.covers(&change) && it.watch.matches(object))
    }

    /// Whether an audit of this object could find anything, besides the versions in it.
    pub fn is_guarded(&self, object: &Object) -> bool {
        self.bindings_for(object).next().is_some() || (self.patches_deployments() && deployments::is_stamped(object))
    }

    /// In no particular order: those that are built in, or that somebody asked for.
    pub fn chosen_bindings(&self) -> impl Iterator<Item = &Binding> {
        self.bindings().filter(|binding| !binding.watch.is_implied())
    }

    /// Whether two objects of one kind differ in nothing that a verdict rests on.
    pub fn sees_alike(&self, a: &Object, b: &Object) -> bool {
        let watches = self.bindings_of(a.kind()).iter().map(|binding| &binding.watch);
        let mut paths = watches.flat_map(|watch| watch.fields().chain(&watch.consulted_fields));
        ["spec", "status"].iter().all(|key| a.at(key) == b.at(key))
            && paths.all(|path| a.follow(path) == b.follow(path))
    }

    /// A warning if the object's kind or group is nearly a guarded one.
    pub fn misspelling(&self, change: &Change<'_>) -> Option<Finding> {
        let finding = misspelling::check(change.object, self.bindings_of(change.object.kind()))?;
        // An old object is of the same kind, and so was misspelt too.
        self.apply_policy_after(
            Vec::from_iter(change.old.map(|_| finding.clone())),
            finding.into(),
            Some(change.object),
        )
    }

    /// Judges a change against a cluster, or names a fact that it needs first.
    pub fn validate(&self, change: &Change<'_>, facts: &Facts) -> Attempt<Verdict> {
        let judge = |change: &Change<'_>| -> Attempt<Verdict> {
            let mut verdict = self.judge_object(change, None, facts)?;
            verdict.findings.extend(self.judge_versions_in(change, facts)?);
            Ok(verdict)
        };
        let mut verdict = judge(change)?;
        // Only a refusal is worth the lookup.
        let Some(refusal) = verdict.findings.iter_mut().find(|it| it.would_deny()) else { return Ok(verdict) };
        match application_sets::with_overrides_of_set(change.object, facts) {
            Ok(Some(object)) => return judge(&Change { object: &object, ..*change }),
            Err(Stop::Needs(query)) => return Err(query),
            Err(Stop::Failed(failure)) => {
                refusal.asides.push(format!("no override of its ApplicationSet counts, since {failure}"))
            }
            Ok(None) | Err(Stop::Unknown(_)) => {}
        }
        Ok(verdict)
    }

    /// All but the versions of the catalogue. `doubt` says why the objects may not be what the cluster gets.
    pub(super) fn judge_object(&self, change: &Change<'_>, doubt: Option<Doubt>, facts: &Facts) -> Attempt<Verdict> {
        let mut verdict = Verdict::default();
        for of_one_guard in self.guards_of(change.object.kind()).chunk_by(|a, b| a.guard.name() == b.guard.name()) {
            let is_concerned = |binding: &&Binding| {
                let is_known = binding.watch.knows(change.object.version());
                let is_match = binding.watch.matches(change.object);
                let coverage = if is_match { Coverage::Judged } else { Coverage::Unmatched };
                verdict.coverage = verdict.coverage.max(if is_known { coverage } else { Coverage::Unguarded });
                is_match && (!is_known || change.is_baseline || binding.guard.concerns(change, &binding.watch))
            };
            if let Some(binding) = of_one_guard.iter().filter(|binding| binding.covers(change)).find(is_concerned) {
                let mut found = binding.run(change, facts)?;
                found.list.iter_mut().for_each(|finding| finding.doubt(doubt));
                let pipeline = self.pipeline(binding.guard.name(), &binding.settings, change);
                let old = change.old.filter(|_| !change.is_baseline && pipeline.has_error(&found));
                let before = old.map(|old| binding.run(&Change::baseline(old, change.origin), facts)).transpose()?;
                verdict.findings.extend(pipeline.run(found, before.unwrap_or_default().list, Some(change.object)));
            }
        }
        if change.is_baseline && self.patches_deployments() && deployments::is_stamped(change.object) {
            let stale = deployments::check_hashes(change.object, &self.settings.parameters().deployments);
            verdict
                .findings
                .extend(self.apply_policy_to(change.object, stale.map(|it| it.raised_by(deployments::NAME))));
            verdict.coverage = Coverage::Judged;
        }
        Ok(verdict)
    }

    /// Patches an object, or names a fact that it needs first.
    pub fn mutate(&self, change: &Change<'_>, facts: &Facts, stamping: Stamping) -> Attempt<Verdict> {
        if change.action() != Action::Write || !change.object.is_a(&DEPLOYMENT.kind) {
            return Ok(Verdict::default());
        }
        let settings = &self.deployments;
        // Dropping a Deployment's defaults on its next `replace` would roll it, so they are always kept.
        let intent = match settings.mode() {
            _ if !scope::includes(&settings.scope, change) => Intent::Maintain,
            Mode::Enforce => Intent::Apply,
            Mode::Warn | Mode::Audit => Intent::Advise,
            Mode::Off => Intent::Maintain,
        };
        let mut found = Findings::default();
        let policy = &self.settings.parameters().deployments;
        let patch = deployments::mutate(change, facts, policy, intent, stamping, &mut found)?;
        let findings = self.pipeline(deployments::NAME, settings, change).run(found, Vec::new(), Some(change.object));
        Ok(Verdict { patch, ..Verdict::judged(findings) })
    }

    /// The settings of a system's guard, if it is on and the change is in its scope.
    pub fn settings_for(&self, system: &str, change: &Change<'_>) -> Option<GuardSettings> {
        let settings = self.settings.has_system(system).then(|| self.settings.of_guard(system))?;
        let is_included = settings.mode() != Mode::Off && scope::includes(&settings.scope, change);
        is_included.then_some(settings)
    }

    /// Takes a finding that arose outside `validate` and `mutate` through the same pipeline, under
    /// the settings of the guard that it names. `overrides` count besides the object's own.
    pub fn apply_policy(&self, finding: Finding, object: Option<&Object>, overrides: Option<&str>) -> Option<Finding> {
        self.apply_policy_after(
            Vec::new(),
            Findings { owner_overrides: overrides.map(Into::into), ..finding.into() },
            object,
        )
    }

    /// The same, for one about an object.
    pub fn apply_policy_to(&self, object: &Object, finding: Option<Finding>) -> Option<Finding> {
        self.apply_policy(finding?, Some(object), None)
    }

    fn apply_policy_after(&self, before: Vec<Finding>, mut one: Findings, object: Option<&Object>) -> Option<Finding> {
        let finding = one.list.first_mut()?;
        if finding.token == Token::Content(String::new()) {
            finding.token = Token::Content(finding.message.clone());
        }
        let guard = finding.guard.take();
        let settings = &self.settings.of_guard(guard.as_deref().unwrap_or_default());
        let exceptions = &self.settings.exceptions;
        Pipeline { guard: guard.as_deref(), settings, exceptions, change: None }.run(one, before, object).pop()
    }

    pub(super) fn pipeline<'a>(&'a self, guard: &'a str, own: &'a GuardSettings, change: &'a Change) -> Pipeline<'a> {
        Pipeline { guard: Some(guard), settings: own, exceptions: &self.settings.exceptions, change: Some(change) }
    }
}
