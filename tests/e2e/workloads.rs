//! The label that names a Topology, on each kind in a file.

use serde_json::{Value, json};

use crate::support::nodes::Nodes;
use crate::support::{Folder, list, with};

#[test]
fn a_kind_is_placed_or_warned() {
    let [topology, deployment] = Nodes::example("web", 3);
    let template = &deployment["spec"]["template"];
    let picky = with(template.clone(), json!({"spec": {"nodeSelector": {"pool": "steady"}}}));
    let (labelled, conflicting) = (json!({"spec": {"template": template}}), json!({"spec": {"template": picky}}));
    let unsupported = "warn topology-unused, warn placement-unsupported";
    let made = json!({"metadata": {"ownerReferences": [{"kind": "CronJob", "name": "a"}]}});
    for (api_version, kind, body, expected) in [
        ("apps/v1", "StatefulSet", &labelled, ""),
        ("apps/v1", "StatefulSet", &conflicting, "warn placement-conflict"),
        ("apps/v1", "StatefulSet", &json!({"metadata": template["metadata"]}), unsupported),
        ("batch/v1", "Job", &conflicting, "warn placement-conflict"),
        ("batch/v1", "Job", &with(conflicting.clone(), made), ""),
        ("batch/v1", "CronJob", &json!({"spec": {"jobTemplate": conflicting}}), "warn placement-conflict"),
        ("argoproj.io/v1alpha1", "Rollout", &labelled, ""),
        ("apps/v1", "DaemonSet", &labelled, unsupported),
        ("apps.kruise.io/v1beta1", "StatefulSet", &labelled, unsupported),
        ("v1", "Pod", template, unsupported),
        ("v1", "DeploymentConfig", &json!({}), "warn topology-unused"),
    ] {
        let object: Value =
            with(body.clone(), json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "a"}}));
        let audit = Folder::new().pipe("audit - -o json", &list(&[topology.clone(), object]));
        assert_eq!(audit.ok().outline(), expected, "{kind}");
    }
}
