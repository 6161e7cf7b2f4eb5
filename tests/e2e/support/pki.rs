use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, Issuer, KeyPair};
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
