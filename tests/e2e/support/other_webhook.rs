use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::{Value, json};

use super::{Authority, ControlPlane};

/// Registers someone else's mutating webhook for `deployments` or `pods`, which is called after skewgate.
pub fn register_other_webhook(
    cluster: &ControlPlane,
    resource: &str,
    edit: impl Fn(&mut Value) + Copy + Send + 'static,
) {
    let (authority, listener) = (Authority::lasting(9), TcpListener::bind("127.0.0.1:0").unwrap());
    let (pair, url) = (authority.issue("127.0.0.1", 9), format!("https://{}", listener.local_addr().unwrap()));
    let chain = vec![CertificateDer::from_pem_slice(pair.cert.as_bytes()).unwrap()];
    #[expect(deprecated, reason = "the product uses ring too")]
    let config = ServerConfig::builder_with_provider(rustls::crypto::ring::default_provider().into())
        .with_safe_default_protocol_versions()
        .and_then(|it| {
            it.with_no_client_auth()
                .with_single_cert(chain, PrivateKeyDer::from_pem_slice(pair.key.as_bytes()).unwrap())
        });
    let config = Arc::new(config.unwrap());
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let stream = StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), stream);
            std::thread::spawn(move || answer(stream, edit));
        }
    });

    let rule = json!({"apiGroups": ["", "apps"], "apiVersions": ["v1"], "operations": ["CREATE", "UPDATE"], "resources": [resource]});
    let entry = json!({
        "name": "other.example.com", "rules": [rule], "sideEffects": "None", "admissionReviewVersions": ["v1"],
        "clientConfig": {"url": url, "caBundle": BASE64_STANDARD.encode(&authority.0.cert)},
    });
    let configuration = json!({
        "apiVersion": "admissionregistration.k8s.io/v1", "kind": "MutatingWebhookConfiguration",
        "metadata": {"name": "zz-other"}, "webhooks": [entry],
    });
    cluster.send("create", &[configuration]).ok();
}

fn answer(stream: StreamOwned<ServerConnection, TcpStream>, edit: impl Fn(&mut Value)) -> Option<()> {
    let mut stream = BufReader::new(stream);
    let head = Vec::from_iter(stream.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()));
    let length = head.iter().find_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok())?;
    let request = serde_json::from_reader::<_, Value>(stream.by_ref().take(length)).ok()?["request"].take();
    let mut edited = request["object"].clone();
    edit(&mut edited);
    let patch = BASE64_STANDARD.encode(json_patch::diff(&request["object"], &edited).to_string());
    let response = json!({"uid": request["uid"], "allowed": true, "patchType": "JSONPatch", "patch": patch});
    let body =
        json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": response}).to_string();
    let head = format!(
        "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nConnection: close\r\nContent-Length: {}",
        body.len()
    );
    write!(stream.get_mut(), "{head}\r\n\r\n{body}").ok()
}
