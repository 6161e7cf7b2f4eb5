//! What a policy can tune in the built-in guards.

use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{DeploymentParameters, Name, Parsed, ResourceRef};

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Parameters {
    /// For the guard of Cluster API.
    pub cluster_api: ClusterApiParameters,
    /// For the guard of Kubermatic.
    pub kubermatic: KubermaticParameters,
    /// The defaults that Deployments get.
    pub deployments: DeploymentParameters,
    /// For the guard against forced shutdowns.
    pub shutdown: ShutdownParameters,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct ClusterApiParameters {
    /// The Cluster variable that holds etcd's image tag. By default etcdImageTag.
    pub etcd_variable: Option<String>,
    /// The Cluster variable that holds CoreDNS's image tag. By default coreDNSImageTag.
    pub core_dns_variable: Option<String>,
    /// Only warn about a Cluster that has Cluster API's disable-update-version-check annotation.
    pub honour_unsafe_annotation: bool,
    /// More control-plane kinds to guard by their spec.version.
    pub control_planes: Vec<ResourceRef>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct KubermaticParameters {
    /// How many minors a kubelet may lag. By default 2.
    pub max_lag: Option<NonZeroU32>,
    /// How many minors one edit may move, if the installation has such update rules. By default 1.
    pub max_minors: Option<NonZeroU32>,
    /// Also list the user cluster's MachineDeployments and ownerless Machines, through its kubeconfig Secret.
    pub list_user_cluster: bool,
    /// The name of that Secret. By default internal-admin-kubeconfig.
    pub kubeconfig_secret: Option<Parsed<Name>>,
}

impl KubermaticParameters {
    pub fn max_lag(&self) -> u32 {
        self.max_lag.map_or(2, NonZeroU32::get)
    }

    pub fn max_minors(&self) -> u32 {
        self.max_minors.map_or(1, NonZeroU32::get)
    }
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct ShutdownParameters {
    /// The users that may force a shutdown, such as the operator's account; a * at the end matches any rest.
    /// By default system:*. Kubelets and the control plane always may.
    pub trusted_users: Option<Vec<String>>,
}
