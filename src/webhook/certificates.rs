//! Which certificate is served. A new one waits until the API server trusts its CA, and a broken
//! one leaves the last good one in place.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};
use k8s_openapi::jiff::Timestamp;

use super::Gate;
use crate::certs::{Certificate, Identity};
use crate::cluster::{CertificateSecret, Registrar};

/// For every API server to see a new CA in the webhook configurations before it meets it.
const OVERLAP: Duration = Duration::from_secs(10);

pub enum Source {
    Files(CertificateFiles),
    Secret(Box<CertificateSecret>),
}

pub struct CertificateFiles {
    pub cert: PathBuf,
    pub key: PathBuf,
    pub ca: Option<PathBuf>,
    /// The name that the certificate has to hold, if it is known.
    pub host: Option<String>,
}

impl CertificateFiles {
    fn read(&self) -> anyhow::Result<Identity> {
        let (cert, key) = (self.cert.display(), self.key.display());
        let chain = Certificate::read(&self.cert)?;
        let authorities = self.ca.as_deref().map(Certificate::read).transpose()?.unwrap_or_default();
        let key_pem = std::fs::read(&self.key).with_context(|| format!("cannot read a private key from {key}"))?;
        Identity::new(&chain, &key_pem, authorities, self.host.as_deref(), Timestamp::now())
            .with_context(|| format!("cannot serve {cert} with the key {key}"))
    }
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

    /// Files are read whole by their paths, which also sees a Secret volume's symlink swap.
    pub(super) async fn refresh(&mut self) -> anyhow::Result<()> {
        let client_authorities = self.client_ca.as_deref().map(Certificate::read).transpose()?.unwrap_or_default();
        let identity = match &mut self.source {
            Source::Files(files) => Some(files.read()?),
            Source::Secret(secret) => secret.identity().await?,
        };
        if let Some(identity) = identity {
            let expires = identity.expires;
            ensure!(self.served.is_none() || expires > Timestamp::now(), "the certificate expired at {expires}");
            self.latest = Some(Loaded { identity, client_authorities });
        }
        Ok(())
    }

    /// Of the certificate that is served, and of the next.
    pub(super) fn authorities(&self) -> Vec<Certificate> {
        let loaded = self.served.iter().chain(&self.latest);
        let now = Timestamp::now();
        loaded.flat_map(|loaded| &loaded.identity.authorities).filter(|one| one.expires > now).cloned().collect()
    }

    /// Serves the latest certificate to new connections, if it is safe to.
    pub(super) fn promote(&mut self, gate: &Gate, registrar: Option<&Registrar>) -> anyhow::Result<()> {
        let Some(latest) = self.latest.as_ref().filter(|_| self.latest != self.served) else { return Ok(()) };
        let can_wait = self.served.as_ref().is_some_and(|served| served.identity.expires > Timestamp::now());
        let is_trusted = |registrar: &Registrar| {
            registrar.trusted_for(&latest.identity.authorities).is_some_and(|time| time >= OVERLAP || !can_wait)
        };
        if registrar.is_none_or(is_trusted) {
            gate.tls.store(Some(Arc::new(latest.identity.server_config(&latest.client_authorities)?)));
            gate.metrics.certificate_expiry.set(latest.identity.expires.as_second());
            tracing::info!(expires = %latest.identity.expires, "certificate loaded");
            self.served = Some(latest.clone());
        }
        Ok(())
    }
}
