//! Keeps a live ArangoDB member from being killed before its graceful shutdown is over.
//!
//! Only a pod that is running and Ready is protected. Whatever looks like recovery passes, and so
//! does everything that the operator and the cluster's own components do.

use k8s_openapi::jiff::Timestamp;

use super::{FailurePolicy, Guard, Label, Trigger, Watch};
use crate::facts::{Facts, Permission, Stop};
use crate::finding::{Code, Finding, Findings, Token};
use crate::object::{Action, Change, Deletion, Node, Object, POD};
use crate::policy::format::ShutdownParameters;
use crate::text::{brief, count};

pub const NAME: &str = "shutdown";
const FINALIZERS: &str = "metadata.finalizers";
pub const GRACE: &str = "gracePeriodSeconds";
const DELETE_NOW: &str = "deployment.arangodb.com/delete_now";
const ROTATE: &str = "deployment.arangodb.com/rotate";
/// The API server's, for a pod that names none.
const DEFAULT_GRACE_SECONDS: i64 = 30;

/// The operator's account differs by installation, so by default every machine passes.
const EVERY_MACHINE: &[&str] = &["system:"];
/// Kubelets and the control plane, which no policy can shut out.
const CLUSTER_COMPONENTS: &[&str] =
    &["system:node:", "system:kube-", "system:apiserver", "system:serviceaccount:kube-system:"];

pub struct Shutdown {
    exempt_users: &'static [&'static str],
    operators: Vec<String>,
}

impl Shutdown {
    pub fn new(parameters: &ShutdownParameters) -> Self {
        match &parameters.trusted_users {
            Some(users) => Self { exempt_users: CLUSTER_COMPONENTS, operators: users.clone() },
            None => Self { exempt_users: EVERY_MACHINE, operators: Vec::new() },
        }
    }

    fn trusts(&self, user: &str) -> bool {
        let is_user =
            |pattern: &String| pattern.strip_suffix('*').map_or(pattern == user, |start| user.starts_with(start));
        self.exempt_users.iter().any(|start| user.starts_with(start)) || self.operators.iter().any(is_user)
    }
}

impl Guard for Shutdown {
    fn name(&self) -> &str {
        NAME
    }

    fn watches(&self) -> Vec<Watch> {
        let watch = |trigger, field| Watch {
            trigger,
            label: Some(Label { key: "app", value: Some("arangodb") }),
            exempt_users: self.exempt_users,
            ..Watch::new(POD, &["v1"]).fields_at(&[field]).on_failure(FailurePolicy::FailOpen)
        };
        vec![watch(Trigger::FinalizerRemoval, FINALIZERS), watch(Trigger::HastyDelete, GRACE)]
    }

    fn reads(&self) -> Vec<Permission> {
        vec![Permission::get(&POD)]
    }

    fn concerns(&self, change: &Change<'_>, _: &Watch) -> bool {
        change.sender().is_some_and(|sender| !self.trusts(sender.user))
    }

    fn validate(&self, change: &Change<'_>, _: &Facts, findings: &mut Findings) -> Result<(), Stop> {
        match (change.action(), change.old) {
            (Action::Delete(deletion), _) => {
                findings.extend(Member::of(change.object).and_then(|member| member.deleted(deletion)))
            }
            // The stored pod is the one to believe, since the same write can change labels and status.
            (_, Some(stored)) => findings.extend(Member::of(stored).and_then(|member| member.released(change.object))),
            (_, None) => {}
        }
        Ok(())
    }
}

struct Member<'a> {
    pod: &'a Object,
    role: &'static str,
}

impl<'a> Member<'a> {
    /// `None` for the operator's other pods, such as its version probe.
    fn of(pod: &'a Object) -> Option<Self> {
        let label = pod.label("role")?;
        let role =
            ["single", "agent", "dbserver", "coordinator", "gateways"].into_iter().find(|role| label == *role)?;
        Some(Self { pod, role })
    }

    fn deleted(&self, deletion: Deletion<'_>) -> Option<Finding> {
        let (pod, grace) = (self.pod, deletion.grace_seconds?);
        let own_grace = pod.at("spec.terminationGracePeriodSeconds").read().unwrap_or(DEFAULT_GRACE_SECONDS);
        let means_earlier_pod = deletion.uid.is_some_and(|uid| !pod.at("metadata.uid").is(uid));
        // A plain delete shows the pod's own grace period, however short.
        if grace >= own_grace || means_earlier_pod || self.is_already_forced() || !self.is_running() {
            return None;
        }
        let message = format!(
            "{} kills the {} {} before its graceful shutdown, which may take {}; delete it without --force or --now, or annotate it with {ROTATE}=true for an orderly restart",
            count(grace.max(0).unsigned_abs(), "second"),
            self.noun(),
            brief(pod.name().unwrap_or_default()),
            count(own_grace.unsigned_abs(), "second"),
        );
        let is_stateless = matches!(self.role, "coordinator" | "gateways");
        Some(self.verdict(Finding::error(Code::ForcedShutdown, GRACE, message), is_stateless, pod))
    }

    fn released(&self, written: &Object) -> Option<Finding> {
        let finalizers = |pod: &Object| -> Vec<_> {
            pod.at(FINALIZERS).items().into_iter().filter_map(Node::str).map(String::from).collect()
        };
        let kept = finalizers(written);
        let is_operators = |name: &str| {
            name.split('/')
                .next()
                .is_some_and(|domain| domain == "database.arangodb.com" || domain.ends_with(".database.arangodb.com"))
        };
        let removed = finalizers(self.pod).into_iter().find(|name| is_operators(name) && !kept.contains(name))?;
        let message = format!(
            "removing {} ends the graceful shutdown of the {} {} early; let the operator remove it, or annotate the pod with {ROTATE}=true for an orderly restart",
            brief(&removed),
            self.noun(),
            brief(self.pod.name().unwrap_or_default()),
        );
        Some(self.verdict(
            Finding::error(Code::FinalizerRemoved, FINALIZERS, message),
            self.role == "gateways",
            written,
        ))
    }

    fn verdict(&self, finding: Finding, is_stateless: bool, written: &Object) -> Finding {
        let uid = self.pod.at("metadata.uid").str().unwrap_or_default();
        let mut finding = finding.with_token(Token::Uid(brief(&uid)));
        let excuses = [
            (!self.is_running(), "the server has stopped"),
            (!self.is_ready(), "the pod is not Ready"),
            (self.is_overdue(), "the pod's grace period is over"),
            (
                [self.pod, written].iter().any(|pod| pod.annotation(DELETE_NOW).is_some()),
                "the pod has the delete_now annotation",
            ),
            (is_stateless, "this member holds no data"),
        ];
        if let Some((_, reason)) = excuses.into_iter().find(|(holds, _)| *holds) {
            finding.excuse(reason);
        }
        finding
    }

    fn noun(&self) -> &str {
        match self.role {
            "single" => "single server",
            "gateways" => "gateway",
            other => other,
        }
    }

    fn is_running(&self) -> bool {
        let phase = self.pod.at("status.phase");
        let server = self.pod.at("status.containerStatuses").find_item("name", "server");
        self.pod.at("spec.nodeName").str().is_some_and(|node| !node.is_empty())
            && !(phase.is("Succeeded") || phase.is("Failed"))
            && server.map_or_else(|| self.is_ready(), |(_, server)| server.at("state.running").exists())
    }

    /// On a lost node this turns false, while the containers' status goes stale.
    fn is_ready(&self) -> bool {
        self.pod.condition("Ready").get("status").is("True")
    }

    /// A forced delete is reviewed twice. Refusing only the second would leave the pod stuck.
    fn is_already_forced(&self) -> bool {
        self.pod.at("metadata.deletionGracePeriodSeconds").read() == Some(0)
    }

    fn is_overdue(&self) -> bool {
        let deadline = self.pod.at("metadata.deletionTimestamp").str().and_then(|time| time.parse::<Timestamp>().ok());
        self.is_already_forced() || deadline.is_some_and(|deadline| deadline <= Timestamp::now())
    }
}
