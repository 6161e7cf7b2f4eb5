//! What the server shows its callers: a certificate, its key, and the CAs behind it.

use std::sync::Arc;

use anyhow::anyhow;
use k8s_openapi::jiff::Timestamp;
use rustls::pki_types::PrivateKeyDer;
use rustls::pki_types::pem::PemObject;
use rustls::server::WebPkiClientVerifier;
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{RootCertStore, ServerConfig};

use super::{Certificate, SUPPORTED};

#[derive(Clone)]
pub struct Identity {
    pair: Arc<CertifiedKey>,
    /// Those that have not expired. Empty if none was given.
    pub authorities: Vec<Certificate>,
    /// The earliest expiry of the chain and its CA.
    pub expires: Timestamp,
}

impl Identity {
    /// With `authorities`, this fails unless a client that trusts them would accept the pair for `host`.
    pub fn new(
        chain: &[Certificate],
        key_pem: &[u8],
        mut authorities: Vec<Certificate>,
        host: Option<&str>,
        now: Timestamp,
    ) -> anyhow::Result<Self> {
        // The parser's own message may quote a line of the key.
        let key = PrivateKeyDer::from_pem_slice(key_pem)
            .map_err(|_| anyhow!("there is no private key in PEM, or it is encrypted"))?;
        let pair = CertifiedKey::from_der(chain.iter().map(|one| one.der.clone()).collect(), key, &super::crypto())
            .map_err(|error| match error {
                rustls::Error::InconsistentKeys(_) => anyhow!(error),
                _ => anyhow!("{error}; {SUPPORTED}"),
            })?;
        let expires = if authorities.is_empty() {
            Certificate::earliest_expiry(chain)
        } else {
            Certificate::trusted_until(chain, &authorities, host, now)?
        };
        authorities.retain(|authority| authority.expires > now);
        Ok(Self { pair: Arc::new(pair), authorities, expires })
    }

    /// With `client_authorities`, only callers whose certificate one of them signed get in.
    pub fn server_config(&self, client_authorities: &[Certificate]) -> anyhow::Result<ServerConfig> {
        let (mut roots, crypto) = (RootCertStore::empty(), Arc::new(super::crypto()));
        client_authorities.iter().try_for_each(|authority| roots.add(authority.der.clone()))?;
        let callers = if roots.is_empty() {
            WebPkiClientVerifier::no_client_auth()
        } else {
            WebPkiClientVerifier::builder_with_provider(roots.into(), crypto.clone()).build()?
        };
        let mut config = ServerConfig::builder_with_provider(crypto)
            .with_safe_default_protocol_versions()?
            .with_client_cert_verifier(callers)
            .with_cert_resolver(Arc::new(SingleCertAndKey::from(self.pair.clone())));
        config.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
        Ok(config)
    }
}

impl PartialEq for Identity {
    fn eq(&self, other: &Self) -> bool {
        (&self.pair.cert, &self.authorities) == (&other.pair.cert, &other.authorities)
    }
}
