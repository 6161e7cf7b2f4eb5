//! One X.509 certificate, and how long a chain of them is trusted.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use k8s_openapi::jiff::Timestamp;
use rustls::RootCertStore;
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;

use super::SUPPORTED;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Certificate {
    pub(super) der: CertificateDer<'static>,
    pub expires: Timestamp,
}

impl Certificate {
    /// The certificates in PEM text, and nothing else that it may hold, such as a key.
    pub fn all_in(pem: &[u8]) -> anyhow::Result<Vec<Self>> {
        let parse = |der: CertificateDer<'static>| {
            let (_, parsed) = x509_parser::parse_x509_certificate(&der).context("a certificate is malformed")?;
            let expires = Timestamp::from_second(parsed.validity().not_after.timestamp()).unwrap_or(Timestamp::MAX);
            Ok(Self { der, expires })
        };
        let blocks =
            CertificateDer::pem_slice_iter(pem).map(|block| block.map_err(|_| anyhow!("the PEM is malformed")));
        let certificates = blocks.map(|der| parse(der?)).collect::<anyhow::Result<Vec<_>>>()?;
        ensure!(!certificates.is_empty(), "it holds no PEM certificate");
        Ok(certificates)
    }

    pub fn read(path: &Path) -> anyhow::Result<Vec<Self>> {
        let read = || Self::all_in(&std::fs::read(path)?);
        read().with_context(|| format!("cannot read certificates from {}", path.display()))
    }

    pub fn to_pem(certificates: &[Self]) -> Vec<u8> {
        let blocks: Vec<_> = certificates.iter().map(|one| pem::Pem::new("CERTIFICATE", one.der.as_ref())).collect();
        pem::encode_many_config(&blocks, pem::EncodeConfig::new().set_line_ending(pem::LineEnding::LF)).into_bytes()
    }

    /// When a client that trusts `authorities` will stop accepting `chain`, or why it does not now.
    pub fn trusted_until(
        chain: &[Self],
        authorities: &[Self],
        host: Option<&str>,
        now: Timestamp,
    ) -> anyhow::Result<Timestamp> {
        let (leaf, intermediates) = chain.split_first().context("there is no certificate")?;
        let expires = Self::earliest_expiry(chain);
        ensure!(expires > now, "the certificate expired at {expires}");
        let parsed = ParsedCertificate::try_from(&leaf.der)?;
        if let Some(host) = host {
            let name = ServerName::try_from(host)?;
            verify_server_name(&parsed, &name).map_err(|_| anyhow!("the certificate does not name {host}"))?;
        }

        let intermediates: Vec<_> = intermediates.iter().map(|one| one.der.clone()).collect();
        let time = UnixTime::since_unix_epoch(Duration::from_secs(now.as_second().unsigned_abs()));
        let algorithms = super::crypto().signature_verification_algorithms.all;
        let mut refusal = anyhow!("every CA has expired");
        let mut vouches = |authority: &&Self| {
            let mut roots = RootCertStore::empty();
            let verified = roots.add(authority.der.clone()).and_then(|()| {
                verify_server_cert_signed_by_trust_anchor(&parsed, &roots, &intermediates, time, algorithms)
            });
            if let Err(error) = &verified {
                refusal = anyhow!("the CA does not vouch for it ({error}); if it did sign it, {SUPPORTED}");
            }
            // The API server accepts a certificate that is itself in the bundle, which rustls may not.
            verified.is_ok() || *authority == leaf
        };
        let vouchers = authorities.iter().filter(|authority| authority.expires > now).filter(&mut vouches);
        vouchers.map(|authority| authority.expires.min(expires)).max().ok_or(refusal)
    }

    pub(super) fn earliest_expiry(chain: &[Self]) -> Timestamp {
        chain.iter().map(|one| one.expires).min().unwrap_or(Timestamp::MIN)
    }
}
