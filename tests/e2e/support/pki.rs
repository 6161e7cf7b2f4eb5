use std::net::{SocketAddr, TcpStream};
use std::sync::Arc;
use std::time::Duration;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, Issuer, KeyPair};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};
use time::OffsetDateTime;

/// As PEM.
#[derive(Clone)]
pub struct Pair {
    pub cert: String,
    pub key: String,
    /// In seconds since 1970.
    pub expires: u64,
}

pub struct Authority(pub Pair);

fn parameters(hosts: &[&str], days: i64) -> CertificateParams {
    let mut params = CertificateParams::new(Vec::from_iter(hosts.iter().map(|host| host.to_string()))).unwrap();
    params.not_after = OffsetDateTime::from(std::time::SystemTime::now()) + time::Duration::days(days);
    params
}

impl Authority {
    pub fn lasting(days: i64) -> Self {
        let mut params = parameters(&[], days);
        params.distinguished_name.push(DnType::CommonName, "test CA");
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        let expires = params.not_after.unix_timestamp() as u64;
        let issuer = CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap();
        Self(Pair { cert: issuer.pem(), key: issuer.key().serialize_pem(), expires })
    }

    pub fn issue(&self, host: &str, days: i64) -> Pair {
        let (params, key) = (parameters(&[host], days), KeyPair::generate().unwrap());
        let issuer = Issuer::from_ca_cert_pem(&self.0.cert, KeyPair::from_pem(&self.0.key).unwrap()).unwrap();
        let cert = params.signed_by(&key, &issuer).unwrap().pem();
        Pair { cert, key: key.serialize_pem(), expires: params.not_after.unix_timestamp() as u64 }
    }
}

/// A new TLS connection, with its handshake done.
pub fn connect(
    address: SocketAddr,
    host: &str,
    authorities: &str,
    client: Option<&Pair>,
) -> std::io::Result<StreamOwned<ClientConnection, TcpStream>> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(CertificateDer::pem_slice_iter(authorities.as_bytes()).map(Result::unwrap));
    #[expect(deprecated, reason = "the server uses ring too")]
    let config = ClientConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let config = config.with_safe_default_protocol_versions().unwrap().with_root_certificates(roots);
    let config = match client {
        Some(Pair { cert, key, .. }) => {
            let chain = vec![CertificateDer::from_pem_slice(cert.as_bytes()).unwrap()];
            config.with_client_auth_cert(chain, PrivateKeyDer::from_pem_slice(key.as_bytes()).unwrap()).unwrap()
        }
        None => config.with_no_client_auth(),
    };
    let mut tls = ClientConnection::new(Arc::new(config), host.to_owned().try_into().unwrap()).unwrap();
    let mut socket = TcpStream::connect(address)?;
    socket.set_read_timeout(Some(Duration::from_secs(60)))?;
    socket.set_nodelay(true)?;
    tls.complete_io(&mut socket)?;
    Ok(StreamOwned::new(tls, socket))
}
