//! Examines an installation from outside. It only reads, and sends dry runs.

mod access;
mod certificates;
mod policies;
mod probe;
mod wiring;

use std::path::Path;

use serde::Serialize;

pub use self::probe::PROBE_NAME;
use super::installation::Installation;
use crate::policy::files::PolicyFiles;

#[derive(Serialize)]
pub struct Check {
    pub topic: &'static str,
    #[serde(rename = "status")]
    pub health: Health,
    /// What was found, and what to do about it.
    pub message: String,
}

#[derive(Clone, Copy, PartialEq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Health {
    Ok,
    /// Works for now, or could not be checked.
    Warning,
    Failed,
}

/// What one topic's checks found. An error says what could not be read.
type Diagnosis = anyhow::Result<Vec<(Health, String)>>;

pub async fn examine(kubeconfig: Option<&Path>, files: &PolicyFiles) -> anyhow::Result<Vec<Check>> {
    let installation = Installation::find(super::connect(kubeconfig).await?).await?;
    if !installation.exists().await {
        let message = "skewgate is not installed in this cluster; install its chart with helm install".to_owned();
        return Ok(vec![Check { topic: "registration", health: Health::Failed, message }]);
    }
    let (policies, mut checks) = (policies::Policies::of(&installation).await, Vec::new());
    for (topic, findings) in [
        ("registration", wiring::registration(&installation).await),
        ("replicas", wiring::replicas(&installation).await),
        ("certificates", certificates::check(&installation).await),
        ("policies", policies.check(files)),
        ("modes", policies.engine(files).map(|engine| policies::modes(&engine))),
        ("placement", wiring::gates(&installation).await),
        ("records", wiring::records(&installation).await),
        ("permissions", access::permissions(&installation, &policies, files).await),
        ("probe", probe::check(&installation).await),
    ] {
        let findings = findings.unwrap_or_else(|error| vec![not_checked(error)]);
        checks.extend(findings.into_iter().map(|(health, message)| Check { topic, health, message }));
    }
    Ok(checks)
}

fn not_checked(error: anyhow::Error) -> (Health, String) {
    (Health::Warning, format!("not checked: {error:#}"))
}
