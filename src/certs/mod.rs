//! Certificates: reading them, checking them, and making them.

mod certificate;
pub mod development;
mod files;
mod identity;
mod issue;
mod own;

use rustls::crypto::CryptoProvider;

pub use self::certificate::Certificate;
pub use self::files::CertificateFiles;
pub use self::identity::Identity;
pub use self::own::OwnCertificates;

/// What ring and rustls can work with. Their own errors do not say.
const SUPPORTED: &str = "keys have to be RSA of 2048 to 4096 bits, ECDSA on P-256 or P-384, or Ed25519, in X.509 v3 \
    certificates; P-521, Ed448, DSA, SHA-1 signatures and X.509 v1 are not supported";

#[expect(deprecated, reason = "ring has no post-quantum key exchange, but it is kube's choice and builds quickly")]
fn crypto() -> CryptoProvider {
    rustls::crypto::ring::default_provider()
}

/// kube's client takes its cryptography from the process default.
pub fn install_crypto() {
    // This fails only if there is a default already.
    let _ = crypto().install_default();
}
