//! Everything that faces the API server: lookups, policies, and the webhook configurations.

mod api;
mod conditions;
mod lookup;
pub mod policy_watch;
pub mod registration;
mod snapshot;
mod stored_policies;
mod user_cluster;

use std::path::Path;

use anyhow::Context;
use kube::config::{KubeConfigOptions, Kubeconfig};
use kube::{Client, Config};

pub use self::lookup::Lookup;
pub use self::snapshot::Snapshot;
pub use self::stored_policies::StoredPolicies;

pub async fn connect(kubeconfig: &Path) -> anyhow::Result<Client> {
    let load = async {
        client(Config::from_custom_kubeconfig(Kubeconfig::read_from(kubeconfig)?, &KubeConfigOptions::default()).await?)
            .map_err(anyhow::Error::new)
    };
    load.await.with_context(|| format!("cannot use the kubeconfig {}", kubeconfig.display()))
}

/// A client for the given kubeconfig, or for the pod's own cluster. `None` anywhere else:
/// `$KUBECONFIG` and `~/.kube/config` are never used unasked.
pub async fn connect_if_any(kubeconfig: Option<&Path>) -> anyhow::Result<Option<Client>> {
    match kubeconfig {
        Some(path) => connect(path).await.map(Some),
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
