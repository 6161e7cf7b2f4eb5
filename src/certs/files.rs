//! A certificate in files, which may be replaced at any time.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use k8s_openapi::jiff::Timestamp;

use super::{Certificate, Identity};

pub struct CertificateFiles {
    cert: PathBuf,
    key: PathBuf,
    ca: Option<PathBuf>,
    /// The name that the certificate has to hold, if it is known.
    host: Option<String>,
    /// The chain, key and CAs that last gave an identity.
    last_good: Option<(Vec<Certificate>, Vec<u8>, Vec<Certificate>)>,
}

impl CertificateFiles {
    pub fn new(cert: PathBuf, key: PathBuf, ca: Option<PathBuf>, host: Option<String>) -> Self {
        Self { cert, key, ca, host, last_good: None }
    }

    /// `None` if nothing has changed. Files are read whole by their paths, which also sees a symlink swap.
    pub fn reread(&mut self) -> anyhow::Result<Option<Identity>> {
        let (cert, key, now) = (self.cert.display(), self.key.display(), Timestamp::now());
        let read = (
            Certificate::read(&self.cert)?,
            std::fs::read(&self.key).with_context(|| format!("cannot read a private key from {key}"))?,
            self.ca.as_deref().map(Certificate::read).transpose()?.unwrap_or_default(),
        );
        if self.last_good.as_ref() == Some(&read) {
            return Ok(None);
        }
        let (chain, key_pem, authorities) = &read;
        let identity = Identity::new(chain, key_pem, authorities.clone(), self.host.as_deref(), now)
            .with_context(|| format!("cannot serve {cert} with the key {key}"))?;
        ensure!(self.last_good.is_none() || identity.expires > now, "{cert} expired at {}", identity.expires);
        self.last_good = Some(read);
        Ok(Some(identity))
    }
}
