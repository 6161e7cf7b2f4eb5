//! Every finding code. The names are part of the contract: add new ones, never change one.

use itertools::Itertools;
use strum::{Display, EnumMessage, IntoStaticStr, VariantArray};

use crate::text::quoted;

/// Each comment is what `skewgate explain` prints.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display, IntoStaticStr, EnumMessage, VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Code {
    /// A guarded field holds the wrong type, so it cannot be judged. Write the type that the message names.
    FieldType,
    /// A check was skipped because something that it needs is missing, such as a related object.
    /// Offline, pass that object with `--context`.
    NotChecked,
    /// A related object could not be read from the API server. A version change is refused and
    /// other writes pass. Retry, or grant the permission that the message names.
    LookupFailed,
    /// The request is not an AdmissionReview that skewgate can read. It is denied only where skewgate fails closed.
    ReviewUnreadable,
    /// One object has over 10,000 findings. This one stands for the rest, and is as severe as the worst of them.
    FindingsCut,
    /// A bug in skewgate ended the review, so the write was let through unchecked. Please report it.
    InternalError,
    /// The cluster accepts this change only if its objects are applied in the order that the message gives.
    ApplyOrder,
    /// Several files hold the same object, and none is a better match than the others.
    /// Declare `spec.environments` in a policy, or name the namespaces.
    AmbiguousObject,
    /// A mapping has the same key twice. kubectl keeps the last one without saying so. Remove one.
    DuplicateKey,
    /// kubectl ignores what follows the end of a document unless a `---` line comes first. Add that line.
    DocumentDropped,
    /// A manifest, or a resource that `audit` lists, cannot be read. The other findings may not be all, and the exit
    /// status is 2 under any policy. Mend the file or leave it out with `--exclude`, or grant the permission.
    InputUnreadable,
    /// The tool that deploys this would refuse it, or it is past a limit, so what it deploys was not all judged. It is a note if
    /// the base had it too. Mend what the message names.
    BuildFailed,
    /// A file cannot be read as it was in the base, or lies in a submodule, so its objects were judged as new,
    /// or its policies were not compared with today's.
    BaseUnreadable,
    /// The kind or group is nearly that of a guarded resource, so no guard looked at it. Check the spelling.
    KindMisspelt,
    /// A Deployment's hash labels do not fit its spec, because it was written while skewgate was away or
    /// the volatile paths have changed. Any write mends them, such as adding an annotation.
    HashStale,
    /// A GatePolicy has an unknown key, a bad path, a bad ladder or another fault. The message names it.
    PolicyInvalid,
    /// Two policies set the same key to different values. The last by name wins.
    PolicyConflict,
    /// A policy's system has the name of a built-in one and no rule, so it drops all the rules of that one. To give a
    /// built-in system more places, list them under `extend`.
    SystemReplaced,
    /// The change edits a policy that it is judged by, so that more may pass than in the base. If the base
    /// forbids overrides, its policies judge the change: merge the edit on its own first.
    PolicyLoosened,

    /// A rule's `replicas` is not `3`, `30%`, `30%+` or `1/3`, or is negative, or is the whole or more.
    /// Leave `replicas` out to take all that remains.
    ReplicasInvalid,
    /// The rules ask for more replicas than the total. Raise the total or lower a rule.
    ReplicasExceedTotal,
    /// The rules fit this total but not a larger one, because of how they round. Scaling up would be refused.
    ReplicasFragile,
    /// A share rounds down to no replicas, so its group does not exist and its selector is not used.
    ReplicasRoundToZero,
    /// The shares add up to the whole, but rounding each leaves pods in no group. Set `rounding: Even`.
    ReplicasLeftOver,
    /// A replica total is negative, or is text that the operator reads as 0.
    TotalInvalid,
    /// Under `hostNetwork` every pod gets a Deployment of its own, and there would be more than 10,000.
    TotalTooLarge,
    /// A rule, selector, group or node set has no name.
    NameMissing,
    /// Two rules, selectors, groups or node sets in one list have the same name.
    NameDuplicate,
    /// A name cannot be part of a Deployment's name or labels, so that group's pods would never be created.
    NameUnusable,
    /// Two groups would share one Deployment name, so one would replace the other. Rename the rule.
    NameCollision,
    /// More than one rule leaves `replicas` out. Only one can take the remainder.
    DefaultRuleDuplicate,
    /// A rule refers to a selector that is not defined.
    SelectorUnknown,
    /// The operator ignores this rule or group, because what it belongs to is absent or switched off.
    RuleIgnored,

    /// A DN or GMS rule cannot form a quorum. A writable cluster needs a Candidate and an odd number of
    /// Candidates and Voters; a read-only one has only Learners.
    QuorumInvalid,
    /// A Topology has a key that means nothing, which is usually a misspelling.
    FieldUnknown,
    /// A Topology's node selector is one that the API server would refuse, or that matches no node.
    SelectorInvalid,
    /// A Deployment of a Topology has more or fewer replicas than its group's share. Render it again.
    MemberStrays,
    /// Nothing uses a Topology: no pod template has its label, or `render` found no Deployment of its name.
    TopologyUnused,
    /// A Topology's toleration or `fallbackAfter` cannot be used, or it has too many rules to place pods by.
    PlacementInvalid,
    /// A pod's own node affinity cannot be joined with a group's selector, so that group's pods go on unplaced.
    PlacementConflict,
    /// The label that names a Topology is on a kind whose pods are not placed, or not in the pod template.
    PlacementUnsupported,
    /// An autoscaler or another object names a Deployment that `render` replaces. Use `placement: Pods`.
    ReferenceBroken,
    /// A forced or one-second delete would kill a database member before it has handed over its work.
    /// Delete it without `--force` or `--now`, or ask the operator to rotate it.
    ForcedShutdown,
    /// Removing the operator's finalizer ends a database member's graceful shutdown early. The operator
    /// removes it when the member has stopped.
    FinalizerRemoved,
    /// A version is not one that can be compared (`latest`, a digest, `${VAR}`, a range), so it was not checked.
    VersionUnreadable,
    /// A known system's version seems to change in a place that skewgate cannot follow, so it was not judged. It is a
    /// warning if that step would be refused. Add the comment that the message gives, and it will be judged.
    VersionUntraced,
    /// A version was written as a number. YAML reads `1.30` as 1.3, so put it in quotes.
    VersionUnquoted,
    /// Cluster API wants all three numbers of a version, such as `v1.33.0`.
    VersionIncomplete,
    /// The upgrade passes over a release that has to run first. Follow the route in the message.
    VersionSkip,
    /// The new version is in an older series than the one that runs, and the system cannot go back to it.
    VersionDowngrade,
    /// The new version is an earlier patch or build of the series that runs.
    VersionPatchDowngrade,
    /// The change goes back to an earlier version while a newer one may already have run.
    VersionRollback,
    /// Terraform's provider cannot make this change in place, so apply would destroy the resource with its data and create
    /// an empty one. A revert is no exception. Keep the version, or move the data to a new resource first.
    VersionReplaces,
    /// The version in the base was reached by a step that is refused, so it probably never ran. The change is
    /// legal from either it or the last good version, but not from both. Look at what really runs.
    VersionRepair,
    /// The version does not go with that of another system, such as Kubernetes with Talos or an add-on with
    /// Kubernetes. The message names the first step, and `skewgate path` with `--context` gives them all.
    VersionMisfit,
    /// The last upgrade is still rolling out. Wait for it to finish, or go back to the version that runs.
    UpgradeUnfinished,
    /// The system or its chart has no such release, or the ClusterClass does not list it.
    VersionUnknown,
    /// The change picks a version whose support has ended. It is only a note, and may well be a step on the way.
    VersionEndOfLife,
    /// The step passes on an assumption: the old version cannot be read, the release is newer than any
    /// that is known, or something else plans the upgrade. Check the vendor's notes.
    VersionAssumed,
    /// The release does not support how this cluster is set up, such as ActiveFailover from ArangoDB 3.12.
    VersionUnsupported,
    /// The upgrade is legal, and the system's makers advise something with it. The message says what.
    UpgradeAdvice,
    /// A later patch of the current minor is advised before this upgrade, as etcd does.
    VersionPatchFloor,
    /// A CrdbCluster needs exactly one of `image.name` and `cockroachDBVersion`.
    VersionSource,
    /// An image name without a colon crashes the CockroachDB operator. Add a tag or a digest.
    ImageUntagged,
    /// The ArangoDB operator does not go from the Enterprise edition to the Community edition.
    EditionDowngrade,
    /// The CockroachDB operator starts an upgrade only if the last one is finalized, which admission cannot see.
    /// Run `RESET CLUSTER SETTING cluster.preserve_downgrade_option` to finalize.
    UpgradeNeedsFinalizing,
    /// The change will be stored, but the controller will not act on it until old nodes are upgraded.
    UpgradeStalls,
    /// Lowering `nodes` during a rollout removes CockroachDB pods without decommissioning them. Wait for the rollout.
    ScaleDownDuringRollout,
    /// A group has fewer or more members than the system, or its own `minCount` and `maxCount`, allow.
    MemberCount,
    /// The operator silently puts this field back to the value that it first accepted.
    FieldImmutable,
    /// The API servers are more than one minor apart. Finish the upgrade of the oldest first.
    ApiServerSkew,
    /// Workers would be on a newer minor than the control plane. Upgrade the control plane first.
    WorkerTooNew,
    /// Workers would lag further behind the control plane than is supported. Upgrade the workers first.
    WorkerTooOld,
    /// Workers move to a minor that the control plane is still rolling out. Cluster API holds a
    /// MachineDeployment until then; nothing holds a MachinePool, so that is refused.
    WorkerAheadOfRollout,
    /// kubeadm joins only nodes of the control plane's own minor, so these workers keep running but
    /// cannot add or replace a node until they are upgraded.
    WorkerCannotScale,

    /// The Deployment has no pod template that can be read, so it got no defaults and no hashes.
    DefaultsSkipped,
    /// The Deployment would get these defaults if the `deployments` guard were in Enforce mode.
    DefaultsWithheld,
    /// An edit removed a default, or set the API server's own default in its place, and skewgate put
    /// it back. Write another value, or name this one in an applied manifest.
    DefaultRestored,
}

impl Code {
    pub fn as_str(self) -> &'static str {
        self.into()
    }

    pub fn explanation(self) -> String {
        self.get_documentation().unwrap_or_default().lines().join(" ")
    }
}

impl std::str::FromStr for Code {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let known = Self::VARIANTS.iter().copied().find(|code| code.as_str() == name);
        known.ok_or_else(|| format!("no finding has the code {}; `skewgate explain` lists them", quoted(name)))
    }
}
