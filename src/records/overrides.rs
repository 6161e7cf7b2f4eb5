//! The overrides that stand, and who set each.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;
use k8s_openapi::api::events::v1::Event;
use kube::api::ListParams;
use kube::{Api, ResourceExt};
use rayon::prelude::*;

use super::decision::Outcome;
use super::{Subject, events, reports};
use crate::cluster::api::Error;
use crate::cluster::{Discovery, api};
use crate::finding::{ALLOW_ANNOTATION, ALLOW_COMMENT, override_entries, overrides_on};
use crate::object::{FieldPath, Node, Object};
use crate::source::{Files, Place, author_of};
use crate::text::brief;

#[derive(Clone, Default)]
pub struct Override {
    /// `CODE=TOKEN`
    pub entry: String,
    /// `None` for one in a comment.
    pub object: Option<Arc<Object>>,
    /// `None` in a cluster.
    pub place: Option<Place>,
    /// The user whose write skewgate saw, or the author of the line.
    pub set_by: Option<String>,
    /// The program that wrote the annotation, as the API server noted it.
    pub manager: Option<String>,
}

impl Override {
    pub fn all_in(entries: &str) -> impl Iterator<Item = Self> {
        override_entries(entries)
            .unique()
            .map(|(code, token)| Self { entry: brief(&format!("{code}={token}")), ..Self::default() })
    }

    /// The caller adds the object.
    pub fn all_on(object: &Object) -> Vec<Self> {
        let key = format!("f:{ALLOW_ANNOTATION}");
        let owns = |it: &Node<'_>| it.get("fieldsV1").get("f:metadata").get("f:annotations").get(&key).exists();
        let manager = object.at("metadata.managedFields").items().find(owns).and_then(|it| it.get("manager").text());
        Self::all_in(&overrides_on(object)).map(|it| Self { manager: manager.as_deref().map(brief), ..it }).collect()
    }
}

/// Those on objects and in comments, each with the author of its line.
pub fn in_files(files: &Files<'_>) -> Vec<Override> {
    let mut found = Vec::new();
    for contents in files.listed.iter().filter(|(key, _)| files.is_named(key)).map(|(_, contents)| contents) {
        for document in contents.documents.iter().filter(|it| it.is_object()) {
            let place = || document.place_of(&FieldPath::from("metadata.annotations").key(ALLOW_ANNOTATION));
            let own = Override::all_on(&document.object).into_iter();
            found.extend(own.map(|it| Override { object: Some(document.object.clone()), place: place(), ..it }));
        }
        for (entries, place) in contents.source.comments(ALLOW_COMMENT) {
            found.extend(Override::all_in(entries).map(|it| Override { place: Some(place.clone()), ..it }));
        }
    }
    found.par_iter_mut().for_each(|it| {
        it.set_by =
            it.place.as_ref().and_then(|place| author_of(&place.source.file.path, place.line)).map(|it| brief(&it));
    });
    found
}

/// Takes each one's user from an Event, or else from its namespace's report. An error is the first read that failed.
pub async fn find_setters(cluster: &Discovery, overrides: &mut [Override]) -> Result<(), Error> {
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
