//! Picks the one replica that decides what the webhook configurations say, and that places pods.
//!
//! Who leads never rests on another machine's clock: a lease is free once it has not changed for a while.

use std::time::Duration;

use k8s_openapi::api::coordination::v1::{Lease, LeaseSpec};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::MicroTime;
use k8s_openapi::jiff::Timestamp;
use kube::{Api, Client};
use tokio::sync::watch;
use tokio::time::Instant;

use super::api::Error;
use super::registration::NAME;
use super::{LogOnce, api};

const POLL: Duration = Duration::from_secs(3);
/// The holder stops writing well before anyone else may take over.
const TRUSTED_FOR: Duration = Duration::from_secs(10);
const FREE_AFTER: Duration = Duration::from_secs(15);
/// After a renewal was seen. One more poll that sees none ends it.
const FRESH_FOR: Duration = Duration::from_secs(7);

/// What a replica knows of the Lease. It lapses by itself if nobody keeps it up.
#[derive(Clone, Copy, Default)]
pub struct Term {
    /// By this replica.
    renewed: Option<Instant>,
    /// By any.
    seen_renewed: Option<Instant>,
}

impl Term {
    pub fn is_own(self) -> bool {
        self.renewed.is_some_and(|renewed| renewed.elapsed() < TRUSTED_FOR)
    }

    /// Whether some replica leads.
    pub fn is_fresh(self) -> bool {
        self.renewed.max(self.seen_renewed).is_some_and(|renewed| renewed.elapsed() < FRESH_FOR)
    }
}

pub struct Leadership {
    api: Api<Lease>,
    identity: String,
    /// The lease's resource version, and since when it has been that.
    observed: Option<(String, Instant)>,
    polled: Option<Instant>,
    term: watch::Sender<Term>,
    failure: LogOnce,
}

/// That of this replica.
pub fn pod_name() -> String {
    std::env::var("HOSTNAME").unwrap_or_else(|_| NAME.to_owned())
}

impl Leadership {
    pub fn new(client: Client, namespace: &str) -> Self {
        let identity = format!("{}_{:x}", pod_name(), Timestamp::now().as_nanosecond());
        let (term, failure) = Default::default();
        Self { api: Api::namespaced(client, namespace), identity, observed: None, polled: None, term, failure }
    }

    pub fn is_held(&self) -> bool {
        self.term.borrow().is_own()
    }

    pub fn is_failing(&self) -> bool {
        self.failure.is_present()
    }

    pub fn follow(&self) -> watch::Receiver<Term> {
        self.term.subscribe()
    }

    /// When it is time to, looks at the lease. If it `may_lead`, it also renews the lease, or takes it if it is free.
    pub async fn poll(&mut self, may_lead: bool) {
        let period = if self.term.borrow().is_fresh() { POLL } else { POLL / 3 };
        if self.polled.is_none_or(|polled| polled.elapsed() >= period) {
            let claimed = self.claim(may_lead).await;
            self.failure.report("cannot use the Lease", claimed);
        }
    }

    /// Lets another replica take over at once.
    pub async fn resign(mut self) {
        if self.term.send_replace(Term::default()).is_own() {
            let released = self.release().await;
            self.failure.report("cannot release the Lease", released);
        }
    }

    async fn claim(&mut self, may_lead: bool) -> Result<(), Error> {
        let started = Instant::now();
        self.polled = Some(started);
        let empty = Lease { metadata: api::named(NAME), spec: None };
        let stored = match api::briefly(self.api.get_opt(NAME)).await? {
            Some(stored) => stored,
            None => api::apply(&self.api, &empty, api::BRIEFLY).await?.ok_or(Error::Conflict)?,
        };
        let version = stored.metadata.resource_version.clone().unwrap_or_default();
        let has_changed = match &self.observed {
            Some((seen, _)) => *seen != version && !holder(&stored).is_empty(),
            None => looks_fresh(&stored),
        };
        let since = self.observed.take().filter(|(seen, _)| *seen == version).map_or(started, |(_, since)| since);
        self.observed = Some((version, since));

        let is_free = ["", &self.identity].contains(&holder(&stored)) || since.elapsed() >= FREE_AFTER;
        let renewed = (may_lead && is_free && self.give(&stored, &self.identity).await?).then_some(started);
        let seen_renewed = has_changed.then_some(started).or(self.term.borrow().seen_renewed);
        self.term.send_replace(Term { renewed, seen_renewed });
        Ok(())
    }

    async fn release(&self) -> Result<(), Error> {
        match api::briefly(self.api.get_opt(NAME)).await? {
            Some(stored) if holder(&stored) == self.identity => self.give(&stored, "").await.map(drop),
            _ => Ok(()),
        }
    }

    /// False if another replica wrote first.
    async fn give(&self, stored: &Lease, holder: &str) -> Result<bool, Error> {
        let spec = LeaseSpec {
            holder_identity: Some(holder.into()),
            lease_duration_seconds: FREE_AFTER.as_secs().try_into().ok(),
            renew_time: (!holder.is_empty()).then(|| MicroTime(Timestamp::now())),
            ..LeaseSpec::default()
        };
        Ok(api::merge(&self.api, &Lease { metadata: api::replacing(stored), spec: Some(spec) }).await?.is_some())
    }
}

fn holder(lease: &Lease) -> &str {
    lease.spec.as_ref().and_then(|spec| spec.holder_identity.as_deref()).unwrap_or_default()
}

/// Only for a first look, and only to gate pods: a wrong clock then delays some by ten seconds at worst.
fn looks_fresh(lease: &Lease) -> bool {
    let renewed = lease.spec.as_ref().and_then(|spec| spec.renew_time.as_ref());
    renewed.is_some_and(|time| Timestamp::now().duration_since(time.0).unsigned_abs() < FRESH_FOR)
}
