//! The APIs in which dashboards look for policy reports. Their CRDs are somebody else's to install.

use super::Discovery;
use super::api::Error;
use super::discovery::Served;

pub struct ReportApi {
    pub group: &'static str,
    version: &'static str,
    /// For a namespace, and for the cluster.
    pub plurals: [&'static str; 2],
}

/// The preferred one first.
pub const ALL: [ReportApi; 2] = [
    ReportApi { group: "openreports.io", version: "v1alpha1", plurals: ["reports", "clusterreports"] },
    ReportApi { group: "wgpolicyk8s.io", version: "v1alpha2", plurals: ["policyreports", "clusterpolicyreports"] },
];

/// In the same order.
pub async fn served(cluster: &Discovery) -> Result<Vec<Served>, Error> {
    let mut served = Vec::new();
    for ReportApi { group, version, plurals } in ALL {
        // Each by itself, so that one CRD does not hide the other's arrival.
        for plural in plurals {
            served.extend(cluster.all(group, |it| it.version == version && it.plural == plural).await?);
        }
    }
    Ok(served)
}
