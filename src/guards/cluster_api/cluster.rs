//! A Cluster: its `spec.topology.version`, which the topology controller passes on, or the parts that it joins.

use itertools::Itertools;

use super::running::{ControlPlane, Worker};
use super::{Check, incomplete, links, running, workers};
use crate::facts::{Facts, Query, Related, Stop, or_nothing};
use crate::finding::{ALLOW_ANNOTATION, Code, Finding, Findings, Severity};
use crate::guards::version_change::{VersionChange, version_in};
use crate::guards::{Part, Position};
use crate::object::{Change, Object, Origin};
use crate::rules::{ANY_MINOR, EVERY_MINOR, Ladder, Version, version};
use crate::text::{quoted, some_of};

pub const VERSION: &str = "spec.topology.version";
/// Switches off Cluster API's own checks by its presence, whatever its value.
pub const UNSAFE_ANNOTATION: &str = "unsafe.topology.cluster.x-k8s.io/disable-update-version-check";

impl Check<'_> {
    pub(super) fn cluster(&mut self) -> Result<(), Stop> {
        let change = self.change;
        if change.old.is_none() && !change.object.at("spec.topology").exists() {
            return validate_parts(change.object, self.facts, self.findings);
        }
        let mut version = VersionChange::at(change, VERSION, self.findings).filter(|it| !it.is_respelling(change));
        let checked = version.as_mut().map_or(Ok(()), |version| self.topology_version(version));
        self.addon_variables(version.as_ref());
        checked
    }

    fn topology_version(&mut self, version: &mut VersionChange) -> Result<(), Stop> {
        let (change, facts, findings) = (self.change, self.facts, &mut *self.findings);
        findings.extend(incomplete(version).map(|warning| Finding { severity: Severity::Error, ..warning }));
        let around = or_nothing(Surroundings::of(change, facts, findings), &version.field, findings)?;
        let class = Class::of(around.class);
        findings.extend(class.lacks(version));

        let is_owned = |worker: &&Worker<'_>| links::is_topology_owned(worker.object);
        if let Some(stored) = change.old.filter(|stored| stored.at(VERSION).exists()) {
            version.sees_newest = around.control_plane.is_some();
            version.running = around.control_plane.map_or_else(|| reported_by(stored), running::versions_of);
            version.workers = workers::oldest(&around.workers);
            let step = version.step(if class.is_chained() { &ANY_MINOR } else { &EVERY_MINOR });
            match with_upstreams_refusal(step, version, change.object) {
                Some(finding) if around.class.is_none() => findings.push(with_class_hint(finding, change)),
                Some(finding) => findings.push(finding),
                None => {
                    findings.extend(stalls(version));
                    findings.extend(unfinished(version, around.workers.iter().filter(is_owned)));
                    findings.extend(class.is_planned_elsewhere(version));
                }
            }
        }
        // A chain moves its own workers along the way, so they are never held against its final version.
        let by_hand = around.workers.iter().filter(|worker| !(class.is_chained() && is_owned(worker)));
        findings.extend(workers::check_all(version, by_hand));
        Ok(())
    }
}

/// Parts that came before their Cluster could not be held against each other until now.
fn validate_parts(cluster: &Object, facts: &Facts, findings: &mut Findings) -> Result<(), Stop> {
    let control_plane = match ControlPlane::of(cluster, facts) {
        Err(Stop::Unknown(_)) => None,
        found => found?.filter(|it| !it.related.is_new && !it.may_be_ahead()),
    };
    let Some(ControlPlane { related, wanted: Some(wanted), .. }) = control_plane else { return Ok(()) };
    let field = if running::is_made_of_machines(cluster) { "metadata.name" } else { links::CONTROL_PLANE_REF };
    let version = VersionChange::to(field.into(), wanted);
    for worker in Worker::all_of(cluster, facts, findings)?.iter().filter(|worker| !worker.is_new) {
        let Some(mut skew) = workers::skew_of(&version, worker) else { continue };
        skew.message = format!("{} at {}", related.object, skew.message);
        let overrides =
            |part: &Object| part.annotation(ALLOW_ANNOTATION).is_some_and(|it| it.contains(skew.code.as_str()));
        if overrides(&related.object) || overrides(worker.object) {
            skew.excuse("one of the two was admitted by an override");
        }
        findings.push(skew);
    }
    Ok(())
}

pub fn position(cluster: &Object, facts: &Facts) -> Result<Option<Position>, Stop> {
    let own = ControlPlane::of(cluster, facts)?;
    let control_plane = own.as_ref().and_then(|it| Part::of(&it.related.object, links::CONTROL_PLANE_VERSION));
    let running = own.map_or_else(|| reported_by(cluster), |it| it.versions);
    let kubelets = |worker: Worker<'_>| worker.running.into_iter().chain(worker.wanted);
    let workers = Worker::all_of(cluster, facts, &mut Findings::default())?;
    let by_hand = workers.iter().map(|worker| worker.object).filter(|worker| !links::is_topology_owned(worker));
    let pools = by_hand.filter_map(|worker| Part::of(worker, links::version_path(worker.kind()))).collect();
    let workers = workers.into_iter().flat_map(kubelets).map(|kubelet| kubelet.series).min();
    let position = Position::of([version::oldest(&running).cloned(), version_in(cluster.at(VERSION))], workers);
    Ok(position.map(|position| Position { control_plane, pools, ..position }))
}

#[derive(Default)]
struct Surroundings<'f> {
    class: Option<&'f Object>,
    control_plane: Option<&'f Related>,
    workers: Vec<Worker<'f>>,
}

impl<'f> Surroundings<'f> {
    fn of(change: &Change<'_>, facts: &'f Facts, findings: &mut Findings) -> Result<Self, Stop> {
        let class = links::class_of(change.object).map(|query| facts.object(query)).transpose()?.flatten();
        // The controller adds `controlPlaneRef`, so a manifest that replaces the Cluster may lack it.
        let referrer = change.objects().find(|cluster| cluster.at(links::CONTROL_PLANE_REF).exists());
        Ok(Self {
            class,
            control_plane: referrer.map(|cluster| links::control_plane_of(cluster, facts)).transpose()?.flatten(),
            workers: Worker::all_of(change.object, facts, findings)?,
        })
    }
}

/// From Cluster API 1.14 a Cluster's own status shows its control plane's versions.
fn reported_by(cluster: &Object) -> Vec<Version> {
    ["status.controlPlane", "status.v1beta2.controlPlane"].map(|path| running::in_status(cluster.at(path))).concat()
}

/// What a ClusterClass says about upgrades. A missing one counts as unchained.
#[derive(Default)]
struct Class {
    name: String,
    versions: Vec<Version>,
    has_planner: bool,
}

impl Class {
    fn of(class: Option<&Object>) -> Self {
        class.map_or_else(Self::default, |class| Self {
            name: class.to_string(),
            versions: class.at("spec.kubernetesVersions").items().filter_map(version_in).collect(),
            has_planner: class.at("spec.upgrade.external.generateUpgradePlanExtension").text().is_some(),
        })
    }

    /// A chained Cluster may jump any number of minors; the controller takes each step.
    fn is_chained(&self) -> bool {
        self.has_planner || !self.versions.is_empty()
    }

    fn lacks(&self, version: &VersionChange) -> Option<Finding> {
        let new = &version.new;
        (!self.versions.is_empty() && !self.versions.iter().any(|listed| listed.is_same(new))).then(|| {
            let choices = some_of(self.versions.iter().rev().sorted_by_key(|it| it.series.distance(new.series)), ", ");
            let message = format!("{new} is not among the kubernetesVersions of {}; use one of {choices}", self.name);
            version.error(Code::VersionUnknown, message).about(new).depending_on_order()
        })
    }

    fn is_planned_elsewhere(&self, version: &VersionChange) -> Option<Finding> {
        let (from, to) = (version.start()?, &version.new);
        (self.has_planner && !EVERY_MINOR.allows(from.series, to.series)).then(|| {
            let message = format!("{from} -> {to} is planned by an extension of {}, which cannot be asked from here; make sure that it has a route", self.name);
            version.warning(Code::VersionAssumed, message)
        })
    }
}

fn with_class_hint(mut finding: Finding, change: &Change<'_>) -> Finding {
    let class =
        links::class_of(change.object).filter(|_| finding.code == Code::VersionSkip && change.origin == Origin::File);
    if let Some(name) = class.as_ref().and_then(Query::name) {
        finding.message += &format!(", or if ClusterClass {} chains upgrades, pass it with --context", quoted(name));
    }
    finding
}

/// Cluster API's own webhook refuses every decrease, even the way back to what runs.
fn with_upstreams_refusal(step: Option<Finding>, version: &VersionChange, cluster: &Object) -> Option<Finding> {
    let is_refused =
        |old: &&Version| version.new.compare_numbers(old).is_lt() && cluster.annotation(UNSAFE_ANNOTATION).is_none();
    let Some(old) = version.old.as_ref().filter(is_refused) else { return step };
    let way_back = || version.warning(Code::VersionRollback, format!("{old} -> {} takes back an upgrade", version.new));
    let mut finding = step.unwrap_or_else(way_back);
    finding.message +=
        &format!("; Cluster API's own webhook refuses a decrease unless the annotation {UNSAFE_ANNOTATION} is set");
    Some(finding)
}

/// Cluster API admits an earlier build of the same release, and its planner then fails.
fn stalls(version: &VersionChange) -> Option<Finding> {
    let old = version.old.as_ref().filter(|old| version.new.is_earlier_build_of(old))?;
    let message =
        format!("{old} -> {} goes to an earlier build, which Cluster API cannot plan; use a later one", version.new);
    Some(version.warning(Code::UpgradeStalls, message))
}

/// The skew is legal, but Cluster API's own webhook refuses any edit until all parts have caught up.
fn unfinished<'w>(version: &VersionChange, owned: impl Iterator<Item = &'w Worker<'w>>) -> Option<Finding> {
    let old = version.old.as_ref().filter(|old| version.new.compare(old).is_gt())?;
    let is_behind = |part: &Version| part.compare(old).is_lt();
    let control_plane = version.running.iter().find(|it| is_behind(it)).map(|it| format!("the control plane ({it})"));
    let workers = owned.filter_map(|it| Some(format!("{} ({})", it.object, it.wanted.clone().filter(is_behind)?)));
    let (behind, new) = (some_of(control_plane.into_iter().chain(workers), ", "), &version.new);
    let message =
        format!("{old} has not reached {behind} yet, so Cluster API will refuse {new}; finish that upgrade first");
    (!behind.is_empty()).then(|| version.warning(Code::UpgradeUnfinished, message))
}
