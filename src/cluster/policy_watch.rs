//! Follows the GatePolicies in the cluster.
//!
//! The watch only says when to list again. It is short, so one that has stalled unnoticed delays a
//! change by no more than its length.

use std::pin::pin;
use std::time::Duration;

use futures_util::AsyncBufReadExt;
use kube::Client;
use kube::core::Request;
use kube::core::params::WatchParams;
use tokio::sync::mpsc::Sender;
use tokio::time::{sleep, timeout};

use super::api::{self, Error};
use crate::model::Object;

pub const COLLECTION: &str = "/apis/skewgate.dev/v1alpha1/gatepolicies";

const WATCH_LENGTH: Duration = Duration::from_secs(20);
const LIST_TIMEOUT: Duration = Duration::from_secs(10);
/// Also how soon a new CRD or permission is noticed.
const RETRY: Duration = Duration::from_secs(2);
/// Lets a burst of changes cost one list.
const SETTLE: Duration = Duration::from_millis(100);

/// Sends every policy, each time they are listed, until the receiver is gone. A failure sends
/// nothing, so that the policies last seen stay in force.
pub async fn run(client: Client, lists: Sender<Vec<Object>>) {
    let (mut last_error, mut has_sent) = (None, false);
    loop {
        let listing = timeout(LIST_TIMEOUT, api::list(&client, COLLECTION, Some));
        let (objects, watch_from) = match listing.await.unwrap_or_else(|_| Err(Error::timed_out())) {
            Ok(listed) => {
                last_error = None;
                (Some(listed.objects), listed.resource_version)
            }
            Err(error) => {
                if last_error.as_ref() != Some(&error) {
                    tracing::warn!(%error, "cannot list gatepolicies.skewgate.dev");
                }
                // An account that was never meant to read policies should not keep the server unready.
                let objects = (error == Error::Forbidden && !has_sent).then(Vec::new);
                last_error = Some(error);
                (objects, None)
            }
        };
        if let Some(objects) = objects {
            has_sent = true;
            if lists.send(objects).await.is_err() {
                return;
            }
        }
        let has_changed = match watch_from {
            Some(version) => timeout(WATCH_LENGTH, next_event(&client, &version)).await.unwrap_or(true),
            None => false,
        };
        sleep(if has_changed { SETTLE } else { RETRY }).await;
    }
}

/// False if the watch fails or ends first.
async fn next_event(client: &Client, resource_version: &str) -> bool {
    let Ok(request) = Request::new(COLLECTION).watch(&WatchParams::default().disable_bookmarks(), resource_version)
    else {
        return false;
    };
    let Ok(events) = client.request_stream(request).await else { return false };
    pin!(events).fill_buf().await.is_ok_and(|event| !event.is_empty())
}
