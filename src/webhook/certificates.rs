//! Which certificate is served. A new one waits until the API server trusts its CA, and a broken
//! one leaves the last good one in place.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use k8s_openapi::jiff::Timestamp;

use super::AppState;
use crate::certs::{Certificate, CertificateFiles, Identity};
use crate::cluster::{CertificateSecret, Registrar};

/// For every API server to see a new CA in the webhook configurations before it meets it.
const OVERLAP: Duration = Duration::from_secs(10);

pub enum Source {
    Files(Box<CertificateFiles>),
    Secret(Box<CertificateSecret>),
}

#[derive(Clone, PartialEq)]
struct Loaded {
    identity: Identity,
    client_authorities: Vec<Certificate>,
}

pub struct Certificates {
    source: Source,
    client_ca: Option<PathBuf>,
    served: Option<Loaded>,
    latest: Option<Loaded>,
}

impl Certificates {
    pub fn new(source: Source, client_ca: Option<PathBuf>) -> Self {
        Self { source, client_ca, served: None, latest: None }
    }

    pub(super) async fn refresh(&mut self) -> anyhow::Result<()> {
        let client_authorities = self.client_ca.as_deref().map(Certificate::read).transpose()?.unwrap_or_default();
        let changed = match &mut self.source {
            Source::Files(files) => files.reread()?,
            Source::Secret(secret) => secret.recheck().await?,
        };
        let identity = changed.or_else(|| self.latest.take().map(|latest| latest.identity));
        self.latest = identity.map(|identity| Loaded { identity, client_authorities });
        Ok(())
    }

    /// Of the certificate that is served, and of the next.
    pub(super) fn authorities(&self) -> Vec<Certificate> {
        let loaded = self.served.iter().chain(&self.latest);
        let now = Timestamp::now();
        loaded.flat_map(|loaded| &loaded.identity.authorities).filter(|one| one.expires > now).cloned().collect()
    }

    /// Serves the latest certificate to new connections, if it is safe to.
    pub(super) fn promote(&mut self, state: &AppState, registrar: Option<&Registrar>) -> anyhow::Result<()> {
        let Some(latest) = self.latest.as_ref().filter(|_| self.latest != self.served) else { return Ok(()) };
        let is_trusted = |registrar: &Registrar| {
            let can_wait = match &self.served {
                Some(served) => served.identity.expires > Timestamp::now(),
                // Other replicas may be answering under another CA, as in an upgrade that changes it.
                None => registrar.trusts_other_than(&latest.identity.authorities),
            };
            registrar.trusted_for(&latest.identity.authorities).is_some_and(|time| time >= OVERLAP || !can_wait)
        };
        if registrar.is_none_or(is_trusted) {
            state.tls.store(Some(Arc::new(latest.identity.server_config(&latest.client_authorities)?)));
            state.metrics.certificate_expiry.set(latest.identity.expires.as_second());
            tracing::info!(expires = %latest.identity.expires, "certificate loaded");
            self.served = Some(latest.clone());
        }
        Ok(())
    }
}
