//! What every request shares.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use arc_swap::{ArcSwap, ArcSwapOption};
use kube::Client;
use tokio::sync::{Mutex, Semaphore, watch};

use super::budget::Budget;
use super::limits;
use super::metrics::Metrics;
use crate::cluster::Discovery;
use crate::judge::Engine;
use crate::placement::Placer;
use crate::records::Records;

pub struct AppState {
    pub engine: ArcSwap<Engine>,
    /// `None` until there is a certificate that the API server trusts.
    pub tls: ArcSwapOption<rustls::ServerConfig>,
    /// False until the cluster's policies have been listed once.
    pub has_policies: AtomicBool,
    pub is_stopping: watch::Sender<bool>,
    pub cluster: Option<Discovery>,
    pub placer: Option<Arc<Placer>>,
    /// `None` if decisions are not recorded.
    pub records: Option<Arc<Records>>,
    pub budget: Budget,
    /// Held while a large review is worked on, which takes many times the memory of its body.
    pub large_work: Mutex<()>,
    pub lists: Semaphore,
    pub metrics: Metrics,
}

impl AppState {
    pub fn new(engine: Engine, cluster: Option<Client>) -> anyhow::Result<Self> {
        Ok(Self {
            engine: ArcSwap::from_pointee(engine),
            tls: ArcSwapOption::empty(),
            has_policies: cluster.is_none().into(),
            is_stopping: watch::Sender::new(false),
            cluster: cluster.map(Discovery::new),
            placer: None,
            records: None,
            budget: Budget::new(),
            large_work: Mutex::new(()),
            lists: Semaphore::new(limits::LISTS_IN_FLIGHT),
            metrics: Metrics::new()?,
        })
    }

    /// Why no review should be sent here, if so.
    pub fn unready(&self) -> Option<&'static str> {
        let reasons = [
            (*self.is_stopping.borrow(), "shutting down"),
            (self.tls.load().is_none(), "no certificate that the API server trusts is loaded yet"),
            (!self.has_policies.load(Ordering::Relaxed), "the cluster's policies are not loaded yet"),
        ];
        reasons.into_iter().find_map(|(holds, reason)| holds.then_some(reason))
    }
}
