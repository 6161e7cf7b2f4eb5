//! From a review's bytes to its verdict.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use futures_util::FutureExt;
use tokio::time::{Instant, timeout_at};

use super::body::ReviewBody;
use super::limits::{MAX_VALUES, SMALL_VALUES};
use super::request::AdmissionRequest;
use super::response::AdmissionResponse;
use super::{AppState, audit, prescan};
use crate::cluster::Lookup;
use crate::facts::{Answer, Facts, Query};
use crate::finding::{Code, Finding, Severity};
use crate::guards::shutdown;
use crate::judge::{Binding, Verdict};
use crate::mutators::deployments::Stamping;
use crate::object::{Action, Object, POD};
use crate::placement;
use crate::text::brief;

#[derive(Clone, Copy, PartialEq, strum::AsRefStr)]
#[strum(serialize_all = "lowercase")]
pub enum Route {
    Validate,
    Mutate,
}

pub struct Admission<'a> {
    pub state: &'a AppState,
    pub route: Route,
}

impl Admission<'_> {
    /// Fails, with the cause, only if there is no uid to answer to.
    pub async fn judge(&self, mut body: ReviewBody) -> Result<AdmissionResponse, String> {
        let bytes = std::mem::take(&mut body.bytes);
        let values = self.compute(body.is_large(), || prescan::count_values(&bytes, SMALL_VALUES)).await;
        if values > MAX_VALUES {
            return self.unreadable(&bytes, format!("it holds more than {MAX_VALUES} values"));
        }
        let is_large = body.is_large() || values > SMALL_VALUES;
        let mut request = match self.compute(is_large, || catch_unwind(|| AdmissionRequest::parse(&bytes))).await {
            Ok(Ok(request)) => request,
            Ok(Err(cause)) => return self.unreadable(&bytes, cause),
            Err(_) => return Ok(self.after_panic(&prescan::uid(&bytes).unwrap_or_default())),
        };
        drop(bytes);
        // Nothing that reviews share is written to, so a panic leaves nothing half done.
        Ok(match AssertUnwindSafe(self.decide(&mut request, is_large, body.lookup_deadline)).catch_unwind().await {
            Ok(verdict) if request.is_probe() => AdmissionResponse::new(&request.uid, &verdict).of_probe(),
            Ok(verdict) => {
                self.leave_trace(&request, &verdict.findings);
                self.respond(&request.uid, &verdict)
            }
            Err(_) => self.after_panic(&request.uid),
        })
    }

    /// What cannot be read is treated as it would be with skewgate down, but never passes in silence.
    pub fn unreadable(&self, body: &[u8], cause: String) -> Result<AdmissionResponse, String> {
        let Some(uid) = prescan::uid(body) else { return Err(cause) };
        let fails_closed = |kind: String| self.state.engine.load().bindings_of(&kind).iter().any(Binding::fails_closed);
        let is_denied = self.route == Route::Validate && prescan::kind(body).is_none_or(fails_closed);
        let severity = if is_denied { Severity::Error } else { Severity::Warning };
        let finding = Finding::new(severity, Code::ReviewUnreadable, format!("cannot be read: {cause}")).at("request");
        let verdict = self.only(finding, None);
        tracing::warn!(uid = brief(&uid), cause, denied = !verdict.is_allowed(), "unreadable");
        Ok(self.respond(&uid, &verdict))
    }

    /// A bug of skewgate's is no reason to block someone's write.
    fn after_panic(&self, uid: &str) -> AdmissionResponse {
        self.state.metrics.panics.inc();
        let message = "a bug in skewgate ended this review, so the write was not checked; please report it";
        self.respond(uid, &self.only(Finding::warning(Code::InternalError, "request", message), None))
    }

    fn only(&self, finding: Finding, object: Option<&Object>) -> Verdict {
        Verdict::judged(Vec::from_iter(self.state.engine.load().apply_policy(finding, object, None)))
    }

    fn leave_trace(&self, request: &AdmissionRequest, findings: &[Finding]) {
        let Some(write) = request.write() else { return };
        audit::log(&request.uid, &write, request.is_dry_run(), findings);

        if let Some(records) = self.state.records.as_ref().filter(|_| !request.is_dry_run()) {
            // A Deployment comes by both routes, and its write is not settled until it is validated.
            let has_passed = self.route == Route::Validate && !findings.iter().any(Finding::is_error);
            let new_overrides = if has_passed { write.new_overrides() } else { Vec::new() };
            write.decisions(findings).into_iter().chain(new_overrides).for_each(|notice| records.tell(notice));
        }
    }

    fn respond(&self, uid: &str, verdict: &Verdict) -> AdmissionResponse {
        self.state.metrics.count_findings(&verdict.findings);
        AdmissionResponse::new(uid, verdict)
    }

    /// Work on a large body must not hold up the small reviews that share its thread.
    async fn compute<T>(&self, is_large: bool, work: impl FnOnce() -> T) -> T {
        if !is_large {
            return work();
        }
        let _alone = self.state.large_work.lock().await;
        tokio::task::block_in_place(work)
    }

    async fn decide(&self, request: &mut AdmissionRequest, is_large: bool, deadline: Instant) -> Verdict {
        // An Eviction only names its pod, whose labels and overrides are what count.
        if let Some(query) = request.hastily_evicted_pod().filter(|_| self.route == Route::Validate) {
            match Box::pin(self.look_up(&query, "v1", deadline)).await {
                Answer::Found(mut pods) => {
                    request.turn_into_delete_of(pods.pop().map(|it| Arc::unwrap_or_clone(it.object)))
                }
                Answer::Unknown(note) => return self.only(note.raised_by(shutdown::NAME), request.object.as_ref()),
                Answer::Failed(failure) => {
                    let warning = failure.warning().at(shutdown::GRACE).raised_by(shutdown::NAME);
                    return self.only(warning, request.object.as_ref());
                }
            }
        }
        let Some(change) = request.change() else { return Verdict::default() };
        let is_new_pod = self.route == Route::Mutate && change.old.is_none() && change.object.is_a(&POD.kind);
        if let Some(placer) = self.state.placer.as_ref().filter(|_| is_new_pod && change.action() == Action::Write) {
            let warning = self.state.engine.load().apply_policy_to(change.object, placement::warning(change.object));
            return Verdict { patch: placer.gate(change.object), ..Verdict::judged(Vec::from_iter(warning)) };
        }
        // One engine for all rounds, even if the policies change between lookups.
        let (engine, mut facts) = (self.state.engine.load_full(), Facts::default());
        loop {
            let attempt = || match self.route {
                Route::Validate => engine.validate(&change, &facts),
                Route::Mutate => engine.mutate(&change, &facts, Stamping::On),
            };
            match self.compute(is_large, attempt).await {
                Ok(verdict) => return verdict,
                Err(query) => {
                    // Boxed, so that the many reviews that make no lookup do not carry its large future.
                    let answer = Box::pin(self.look_up(&query, change.object.version(), deadline)).await;
                    facts.insert(*query, answer);
                }
            }
        }
    }

    async fn look_up(&self, query: &Query, preferred_version: &str, deadline: Instant) -> Answer {
        let AppState { cluster: Some(cluster), metrics, lists, .. } = self.state else {
            return Answer::nowhere("there is no cluster in which to look for related objects");
        };
        metrics.lookups.inc();
        // A list holds whole pages in memory. If no turn comes in time, the lookup fails as too slow.
        let is_list = query.name().is_none() && query.through.is_none();
        let _turn = if is_list { timeout_at(deadline, lists.acquire()).await.ok() } else { None };
        let answer = Lookup { cluster, preferred_version, deadline }.answer(query).await;
        metrics.lookup_failures.inc_by(matches!(answer, Answer::Failed(_)).into());
        answer
    }
}
