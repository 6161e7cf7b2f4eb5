//! Makes a CA, and a serving certificate under it.

use std::ops::Range;

use k8s_openapi::jiff::Timestamp;
use rcgen::{
    BasicConstraints, CertificateParams, DnType, ExtendedKeyUsagePurpose, IsCa, Issuer, KeyPair, KeyUsagePurpose,
};
use time::OffsetDateTime;

/// As PEM. It has no `Debug`, so that the key cannot end up in a log.
#[derive(Clone, Default, PartialEq)]
pub struct Pair {
    pub certificate: String,
    pub key: String,
}

pub fn authority(name: &str, validity: Range<Timestamp>) -> anyhow::Result<Pair> {
    let (mut params, key) = (parameters(name, &[], validity)?, KeyPair::generate()?);
    params.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
    params.key_usages = vec![KeyUsagePurpose::KeyCertSign];
    Ok(Pair { certificate: params.self_signed(&key)?.pem(), key: key.serialize_pem() })
}

pub fn serving(hosts: &[&str], validity: Range<Timestamp>, authority: &Pair) -> anyhow::Result<Pair> {
    let (mut params, key) = (parameters("skewgate", hosts, validity)?, KeyPair::generate()?);
    params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
    params.use_authority_key_identifier_extension = true;
    let issuer = Issuer::from_ca_cert_pem(&authority.certificate, KeyPair::from_pem(&authority.key)?)?;
    Ok(Pair { certificate: params.signed_by(&key, &issuer)?.pem(), key: key.serialize_pem() })
}

fn parameters(name: &str, hosts: &[&str], validity: Range<Timestamp>) -> anyhow::Result<CertificateParams> {
    let mut params = CertificateParams::new(Vec::from_iter(hosts.iter().copied().map(String::from)))?;
    params.distinguished_name.push(DnType::CommonName, name);
    params.not_before = OffsetDateTime::from_unix_timestamp(validity.start.as_second())?;
    params.not_after = OffsetDateTime::from_unix_timestamp(validity.end.as_second())?;
    Ok(params)
}
