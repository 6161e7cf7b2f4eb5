//! A certificate for loopback, so that `skewgate serve` needs no set-up.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use anyhow::Context;
use rcgen::{
    BasicConstraints, CertificateParams, CertifiedIssuer, DnType, ExtendedKeyUsagePurpose, IsCa, KeyPair,
    KeyUsagePurpose,
};

/// The certificate and key in `folder`. They are made once, so that a registered CA stays valid.
pub fn ensure(folder: &Path) -> anyhow::Result<(PathBuf, PathBuf)> {
    let (cert, key) = (folder.join("tls.crt"), folder.join("tls.key"));
    if !cert.exists() && !key.exists() {
        create(folder, &cert, &key).with_context(|| {
            format!("cannot make a development certificate in {}; pass --tls-cert and --tls-key", folder.display())
        })?;
        tracing::info!(ca_file = %folder.join("ca.crt").display(), "made a development certificate");
    }
    Ok((cert, key))
}

/// The CA's key is thrown away, so the CA can vouch for nothing else.
fn create(folder: &Path, cert: &Path, key: &Path) -> anyhow::Result<()> {
    let mut ca = CertificateParams::default();
    ca.distinguished_name.push(DnType::CommonName, "skewgate development CA");
    ca.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
    ca.key_usages = vec![KeyUsagePurpose::KeyCertSign];
    let ca = CertifiedIssuer::self_signed(ca, KeyPair::generate()?)?;

    let mut leaf = CertificateParams::new(["localhost", "127.0.0.1", "::1"].map(String::from))?;
    leaf.distinguished_name.push(DnType::CommonName, "skewgate");
    leaf.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
    leaf.use_authority_key_identifier_extension = true;
    let leaf_key = KeyPair::generate()?;
    let leaf = leaf.signed_by(&leaf_key, &ca)?;

    fs::create_dir_all(folder)?;
    OpenOptions::new()
        .write(true)
        .create_new(true)
        .mode(0o600)
        .open(key)?
        .write_all(leaf_key.serialize_pem().as_bytes())?;
    fs::write(folder.join("ca.crt"), ca.pem())?;
    Ok(fs::write(cert, leaf.pem())?)
}
