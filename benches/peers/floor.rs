//! The least that any webhook costs: TLS and HTTP with skewgate's libraries, reading the body and nothing else.

use std::sync::Arc;

use http_body_util::{BodyExt, Full};
use hyper::body::{Bytes, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};

/// With this variable set, the benchmark's binary is this server.
pub const ADDRESS: &str = "SKEWGATE_BENCH_FLOOR";

#[tokio::main]
pub async fn serve(address: &str) -> anyhow::Result<()> {
    #[expect(deprecated, reason = "skewgate uses ring too")]
    let crypto = Arc::new(rustls::crypto::ring::default_provider());
    let tls = rustls::ServerConfig::builder_with_provider(crypto)
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(
            vec![CertificateDer::from_pem_file("certs/tls.crt")?],
            PrivateKeyDer::from_pem_file("certs/tls.key")?,
        )?;
    let (tls, listener) =
        (tokio_rustls::TlsAcceptor::from(Arc::new(tls)), tokio::net::TcpListener::bind(address).await?);
    loop {
        let (stream, _) = listener.accept().await?;
        stream.set_nodelay(true)?;
        let handshake = tls.accept(stream);
        tokio::spawn(async {
            let answer = service_fn(async |request: http::Request<Incoming>| {
                request.into_body().collect().await?;
                Ok::<_, hyper::Error>(http::Response::new(Full::new(Bytes::from_static(b"{}"))))
            });
            anyhow::Ok(http1::Builder::new().serve_connection(TokioIo::new(handshake.await?), answer).await?)
        });
    }
}
