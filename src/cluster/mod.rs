//! Everything that faces the API server: lookups, policies, and the webhook configurations.

mod api;
mod conditions;
mod lookup;
pub mod policy_watch;
pub mod registration;
mod stored_policies;
mod user_cluster;

use std::path::Path;

use anyhow::Context;
use kube::config::{KubeConfigOptions, Kubeconfig};
use kube::{Client, Config};

pub use self::lookup::Lookup;
pub use self::stored_policies::StoredPolicies;

/// A client for the given kubeconfig, or for the pod's own cluster. `None` anywhere else:
/// `$KUBECONFIG` and `~/.kube/config` are never used unasked.
pub async fn connect(kubeconfig: Option<&Path>) -> anyhow::Result<Option<Client>> {
    let config = match kubeconfig {
        Some(path) => {
            let load = async {
                Config::from_custom_kubeconfig(Kubeconfig::read_from(path)?, &KubeConfigOptions::default()).await
            };
            load.await.with_context(|| format!("cannot use the kubeconfig {}", path.display()))?
        }
        None if std::env::var_os("KUBERNETES_SERVICE_HOST").is_some() => {
            Config::incluster().context("cannot use the pod's service account")?
        }
        None => return Ok(None),
    };
    client(config).map(Some).context("cannot set up the API client")
}

fn client(mut config: Config) -> kube::Result<Client> {
    // A review has seconds to live, and its sender is told to retry.
    config.default_retry = false;
    Client::try_from(config)
}
