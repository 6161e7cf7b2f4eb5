//! Who set an override in a cluster, by what skewgate recorded then.

use std::cmp::Reverse;
use std::collections::HashMap;

use itertools::Itertools;
use k8s_openapi::api::events::v1::Event;
use kube::api::ListParams;
use kube::{Api, ResourceExt};

use super::notice::Outcome;
use super::overrides::Override;
use super::{Subject, events, reports};
use crate::cluster::api::Error;
use crate::cluster::{Discovery, api};
use crate::text::brief;

/// Takes each one's user from an Event, or else from its namespace's report. An error is the first read that failed.
pub async fn find(cluster: &Discovery, overrides: &mut [Override]) -> Result<(), Error> {
    let subject_of = |it: &Override| it.object.as_deref().map(Subject::of).unwrap_or_default();
    let by_namespace: HashMap<_, _> = overrides.iter_mut().into_group_map_by(|it| subject_of(it).namespace);
    let mut outcome = Ok(());
    for (namespace, overrides) in by_namespace {
        let (report, events) =
            (reports::read(cluster, namespace.as_deref()).await, events_in(cluster, namespace.as_deref()).await);
        for it in overrides {
            let subject = subject_of(it);
            let by_event = events.iter().flatten().find_map(|event| setter_in(event, &subject, &it.entry));
            let by_report = || report.as_ref().ok()?.setter_of(&subject, &it.entry);
            it.set_by = by_event.or_else(by_report).map(|user| brief(user));
        }
        outcome = outcome.and(report.map(drop)).and(events.map(drop));
    }
    outcome
}

/// Newest first.
async fn events_in(cluster: &Discovery, namespace: Option<&str>) -> Result<Vec<Event>, Error> {
    let events = Api::<Event>::namespaced(cluster.client.clone(), namespace.unwrap_or("default"));
    let params = ListParams::default().fields(&format!("reason={}", <&str>::from(Outcome::OverrideSet)));
    let last_seen =
        |it: &Event| it.series.as_ref().map(|it| it.last_observed_time.0).or(it.event_time.as_ref().map(|it| it.0));
    Ok(api::briefly(events.list(&params)).await?.into_iter().sorted_by_key(|it| Reverse(last_seen(it))).collect())
}

fn setter_in<'e>(event: &'e Event, subject: &Subject, entry: &str) -> Option<&'e String> {
    let is_of_it = event.regarding.as_ref()?.uid == subject.uid && event.annotations().get(events::ENTRY)? == entry;
    event.annotations().get(events::USER).filter(|_| is_of_it)
}
