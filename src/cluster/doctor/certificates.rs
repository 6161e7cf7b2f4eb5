//! Whether the API server will accept the stored certificate, and for how long.

use anyhow::Context;
use k8s_openapi::jiff::{SignedDuration, Timestamp};

use super::{Diagnosis, Health, Installation};
use crate::certs::Certificate;
use crate::cluster::certificate_secret::entry;
use crate::cluster::registrar::decode_bundles;

const EXPIRES_SOON: SignedDuration = SignedDuration::from_hours(14 * 24);

pub(super) async fn check(installation: &Installation) -> Diagnosis {
    let entries =
        [&installation.validating, &installation.mutating].into_iter().flat_map(|it| it.entries.iter().flatten());
    let bundles = decode_bundles(entries.map(|(client, _)| client.ca_bundle.clone()));
    let now = Timestamp::now();
    let newest = |bundle: &Vec<Certificate>| bundle.iter().map(|one| one.expires).max();
    let Some(authority_expiry) = bundles.iter().map(newest).min() else { return Ok(Vec::new()) };
    let Some(authority_expiry) = authority_expiry.filter(|expires| *expires > now) else {
        return Ok(vec![(Health::Failed, "a caBundle holds no CA that is valid; register the right one".to_owned())]);
    };
    let Some(service) = &installation.service else { return Ok(vec![lasting("the registered CA", authority_expiry)]) };

    let name = secret_name(installation).context("no Deployment names the certificate's Secret")?;
    let secret = installation.get(service, name).await?;
    let subject = format!("the certificate in the Secret {name}");
    let trusted_until = || {
        let chain = Certificate::all_in(entry(secret.as_ref().context("it is missing")?, "tls.crt").as_bytes())?;
        let each = bundles.iter().map(|bundle| Certificate::trusted_until(&chain, bundle, Some(&service.host()), now));
        each.collect::<anyhow::Result<Vec<_>>>()?.into_iter().min().context("no CA is registered")
    };
    Ok(vec![match trusted_until() {
        Ok(expires) => lasting(&subject, expires),
        Err(error) => {
            let mend = "the pods' logs say why it is not renewed or registered";
            (Health::Failed, format!("the API server will not accept {subject}: {error:#}; {mend}"))
        }
    }])
}

fn lasting(subject: &str, expires: Timestamp) -> (Health, String) {
    if expires.duration_since(Timestamp::now()) > EXPIRES_SOON {
        (Health::Ok, format!("{subject} is trusted until {expires}"))
    } else {
        (Health::Warning, format!("{subject} is trusted only until {expires}; see that it is renewed"))
    }
}

fn secret_name(installation: &Installation) -> Option<&str> {
    let volume = || installation.pod()?.volumes.iter().flatten().find(|volume| volume.name == "tls");
    installation.own_secret().or_else(|| volume()?.secret.as_ref()?.secret_name.as_deref())
}
