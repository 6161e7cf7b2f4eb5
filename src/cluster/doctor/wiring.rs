//! Whether the API server is told to call skewgate, and whether anyone is there.

use anyhow::Context;
use k8s_openapi::api::coordination::v1::Lease;
use k8s_openapi::api::core::v1 as core;
use k8s_openapi::api::discovery::v1::EndpointSlice;
use k8s_openapi::jiff::{SignedDuration, Timestamp};
use kube::api::{Api, ListParams};

use super::{Diagnosis, Health, Installation};
use crate::cluster::registration::{NAME, Service};
use crate::cluster::{Discovery, api, report_apis};
use crate::labels::GATED_LABEL;
use crate::text::count;

/// Well above the length of a lease and of a wait at a gate, since this machine's clock may be off.
const STALE_AFTER: SignedDuration = SignedDuration::from_secs(60);

pub(super) async fn registration(installation: &Installation) -> Diagnosis {
    let mut findings = Vec::new();
    for (configuration, may_be_empty) in [(&installation.validating, false), (&installation.mutating, true)] {
        let name = format!("the {} {NAME}", configuration.kind);
        findings.push(match configuration.entries.as_deref() {
            None => (Health::Failed, format!("{name} is missing; run helm upgrade or kubectl apply -k again")),
            Some([]) if may_be_empty => {
                (Health::Warning, format!("{name} is empty, which is right only if the deployments guard is Off"))
            }
            Some([]) => (Health::Failed, format!("{name} is empty; a ready replica fills it, so read the pods' logs")),
            Some(entries) => {
                let closed = entries.iter().filter(|(_, fails_closed)| *fails_closed).count();
                (Health::Ok, format!("{name} has {} entries, of which {closed} fail closed", entries.len()))
            }
        });
    }
    if let Some(service) = &installation.service {
        let lease = installation.get(service, NAME).await.ok();
        let renewed = |lease: Lease| Some(lease.spec?.renew_time?.0);
        let is_fresh = |time: Timestamp| Timestamp::now().duration_since(time) < STALE_AFTER;
        if lease.is_some_and(|lease| !lease.and_then(renewed).is_some_and(is_fresh)) {
            let message =
                "no replica holds the Lease, so the configurations do not follow the policies; read the pods' logs";
            findings.push((Health::Failed, message.to_owned()));
        }
    }
    Ok(findings)
}

pub(super) async fn replicas(installation: &Installation) -> Diagnosis {
    let Some(home @ Service { namespace, name, .. }) = &installation.service else { return Ok(Vec::new()) };
    let Some(service) = installation.get::<core::Service>(home, name).await? else {
        let mend = "install skewgate again, or delete its two webhook configurations";
        return Ok(vec![(Health::Failed, format!("the Service {namespace}/{name} is missing; {mend}"))]);
    };
    if service.spec.and_then(|spec| spec.type_).as_deref() == Some("ExternalName") {
        let message = "the Service points outside the cluster, so replicas are not counted";
        return Ok(vec![(Health::Ok, message.to_owned())]);
    }
    let slices = Api::<EndpointSlice>::namespaced(installation.client.clone(), namespace);
    let of_service = ListParams::default().labels(&format!("kubernetes.io/service-name={name}"));
    let slices = api::briefly(slices.list(&of_service)).await.context("cannot list endpointslices")?;
    let endpoints = slices.into_iter().flat_map(|slice| slice.endpoints);
    let ready = endpoints.filter(|endpoint| endpoint.conditions.as_ref().and_then(|it| it.ready) != Some(false));
    // With two IP families a pod is in two slices.
    let pods: std::collections::HashSet<_> =
        ready.map(|it| it.target_ref.and_then(|pod| pod.name).ok_or(it.addresses)).collect();
    Ok(vec![match pods.len() {
        0 => (Health::Failed, format!("none is ready; see kubectl -n {namespace} describe pods")),
        1 => (Health::Warning, "only one is ready, so guarded writes fail if it goes; run two or more".to_owned()),
        count => (Health::Ok, format!("{count} are ready")),
    }])
}

pub(super) async fn records(installation: &Installation) -> Diagnosis {
    let cluster = Discovery::new(installation.client.clone());
    let served = api::briefly(report_apis::served(&cluster)).await.context("cannot look for a report API")?;
    let message = match served.first() {
        Some(it) => format!("decisions are kept as Events, and in the reports of {}", it.resource.group),
        None => "decisions are kept only as Events, which soon lapse; for reports, install the CRDs of OpenReports"
            .to_owned(),
    };
    Ok(vec![(Health::Ok, message)])
}

/// Pods stay at a gate even after the webhook configurations are gone.
pub(super) async fn gates(installation: &Installation) -> Diagnosis {
    const NO_NODE: &str = "spec.nodeName=";
    let pods = Api::<core::Pod>::all(installation.client.clone());
    let gated = ListParams::default().labels(GATED_LABEL).fields(NO_NODE);
    let listed = match api::briefly(pods.list_metadata(&gated.match_any())).await {
        Err(_) if !installation.places_pods() => return Ok(Vec::new()),
        listed => listed.context("cannot list pods")?,
    };
    let created = listed.iter().filter_map(|pod| pod.metadata.creation_timestamp.as_ref());
    Ok(match created.filter(|time| Timestamp::now().duration_since(time.0) > STALE_AFTER).count() {
        0 => Vec::from_iter(installation.places_pods().then(|| (Health::Ok, "no pod is left at a gate".to_owned()))),
        left => {
            let mend = format!("kubectl delete pod --all-namespaces -l {GATED_LABEL} --field-selector {NO_NODE}");
            vec![(
                Health::Failed,
                format!("nobody has lifted the gate of {}; free them with {mend}", count(left, "pod")),
            )]
        }
    })
}
