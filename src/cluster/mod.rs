//! Everything that faces the API server: lookups, policies, certificates and the webhook configurations.

pub mod api;
mod certificate_secret;
mod collection;
pub mod conditions;
mod discovery;
pub mod doctor;
mod installation;
pub mod lease;
mod log_once;
mod lookup;
pub mod mirror;
pub mod own_kinds;
pub mod permissions;
mod policy_status;
mod registrar;
pub mod registration;
pub mod report_apis;
pub mod scan;
mod snapshot;
pub mod standing_faults;
mod stored_policies;
mod user_cluster;

use std::path::Path;

use anyhow::Context;
use kube::config::{KubeConfigOptions, Kubeconfig};
use kube::{Client, Config};

pub use self::certificate_secret::CertificateSecret;
pub use self::discovery::Discovery;
pub use self::lease::Leadership;
pub use self::log_once::LogOnce;
pub use self::lookup::Lookup;
pub use self::mirror::{Listing, Mirror};
pub use self::own_kinds::GatePolicy;
pub use self::policy_status::{InForce, StatusWriter};
pub use self::registrar::{Registrar, Registration};
pub use self::snapshot::Snapshot;
pub use self::stored_policies::StoredPolicies;

/// With no path, the kubeconfig is the one that kubectl would use.
pub async fn connect(kubeconfig: Option<&Path>) -> anyhow::Result<Client> {
    let load = async {
        let kubeconfig = kubeconfig.map_or_else(Kubeconfig::read, Kubeconfig::read_from)?;
        anyhow::Ok(client(Config::from_custom_kubeconfig(kubeconfig, &KubeConfigOptions::default()).await?)?)
    };
    let named = kubeconfig.map(|path| format!(" {}", path.display())).unwrap_or_default();
    load.await.with_context(|| format!("cannot use the kubeconfig{named}"))
}

/// A client for the given kubeconfig, or for the pod's own cluster. `None` anywhere else:
/// `$KUBECONFIG` and `~/.kube/config` are never used unasked.
pub async fn connect_if_any(kubeconfig: Option<&Path>) -> anyhow::Result<Option<Client>> {
    match kubeconfig {
        Some(_) => connect(kubeconfig).await.map(Some),
        None if std::env::var_os("KUBERNETES_SERVICE_HOST").is_some() => {
            Ok(Some(client(Config::incluster().context("cannot use the pod's service account")?)?))
        }
        None => Ok(None),
    }
}

fn client(mut config: Config) -> kube::Result<Client> {
    // A review has seconds to live, and its sender is told to retry.
    config.default_retry = false;
    Client::try_from(config)
}
