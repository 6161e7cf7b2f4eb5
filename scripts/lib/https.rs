//! An HTTPS client for skewgate's review port, shared by the demo, the tests and the benchmark.

use std::time::Duration;

use ureq::tls::{PemItem, RootCerts, TlsConfig, parse_pem};

/// Trusts only these CAs, takes no proxy from the environment, and treats any status as an answer.
pub fn agent(ca_pem: &[u8]) -> Result<ureq::Agent, ureq::Error> {
    #[expect(deprecated, reason = "the server uses ring too")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let mut authorities = Vec::new();
    for item in parse_pem(ca_pem) {
        if let PemItem::Certificate(authority) = item? {
            authorities.push(authority);
        }
    }
    let tls = TlsConfig::builder().root_certs(RootCerts::new_with_certs(&authorities)).build();
    let config = ureq::Agent::config_builder().tls_config(tls).proxy(None).http_status_as_error(false);
    Ok(config.timeout_global(Some(Duration::from_secs(120))).build().into())
}
