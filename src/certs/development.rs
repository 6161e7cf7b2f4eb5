//! A certificate for loopback, so that `skewgate serve` needs no set-up.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use anyhow::Context;
use k8s_openapi::jiff::Timestamp;

use super::issue;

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
    let always = Timestamp::UNIX_EPOCH..Timestamp::MAX;
    let authority = issue::authority("skewgate development CA", always.clone())?;
    let serving = issue::serving(&["localhost", "127.0.0.1", "::1"], always, &authority)?;

    fs::create_dir_all(folder)?;
    OpenOptions::new().write(true).create_new(true).mode(0o600).open(key)?.write_all(serving.key.as_bytes())?;
    fs::write(folder.join("ca.crt"), authority.certificate)?;
    Ok(fs::write(cert, serving.certificate)?)
}
