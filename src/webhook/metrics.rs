//! Prometheus metrics. No label takes its value from a request, so their number is bounded.

use std::time::{Duration, Instant};

use k8s_openapi::jiff::Timestamp;
use parking_lot::Mutex;
use prometheus::{
    Gauge, HistogramOpts, HistogramVec, IntCounter, IntCounterVec, IntGauge, IntGaugeVec, Opts, Registry, TextEncoder,
    exponential_buckets,
};
use strum::VariantArray;

use super::limits::Limit;
use crate::finding::Finding;
use crate::metrics::register;
use crate::{placement, records};

pub struct Metrics {
    registry: Registry,
    reviews: IntCounterVec,
    durations: HistogramVec,
    findings: IntCounterVec,
    refusals: IntCounterVec,
    standing_faults: IntGaugeVec,
    policy_age: Gauge,
    policies_read: Mutex<Instant>,
    pub lookups: IntCounter,
    pub lookup_failures: IntCounter,
    pub panics: IntCounter,
    pub dropped_log_lines: IntCounter,
    pub invalid_policies: IntGauge,
    pub certificate_expiry: IntGauge,
    pub certificate_failing: IntGauge,
    pub registration_failing: IntGauge,
    pub audited: IntGauge,
    pub audit_failing: IntGauge,
    pub leader: IntGauge,
    pub placement: placement::Metrics,
    pub records: records::Metrics,
    ready: IntGauge,
}

impl Metrics {
    pub fn new() -> prometheus::Result<Self> {
        let registry = Registry::new_custom(Some("skewgate".into()), None)?;
        let counters = |name, help, labels| register(&registry, IntCounterVec::new(Opts::new(name, help), labels));
        let counter = |name, help| register(&registry, IntCounter::new(name, help));
        let gauge = |name, help| register(&registry, IntGauge::new(name, help));
        let durations = HistogramOpts::new("review_duration_seconds", "Time from a review's body to its answer.")
            .buckets(exponential_buckets(0.000_1, 4.0, 10)?);
        let policy_age = Opts::new("policy_age_seconds", "Time since the policies were last read.");
        let standing_faults = Opts::new("standing_faults", "Faults of stored objects in the last audit.");

        let metrics = Self {
            reviews: counters("reviews_total", "Admission reviews answered.", &["route", "outcome"])?,
            durations: register(&registry, HistogramVec::new(durations, &["route"]))?,
            findings: counters("findings_total", "Findings of reviews.", &["guard", "code", "severity"])?,
            refusals: counters("refusals_total", "Requests and connections that went past a limit.", &["limit"])?,
            standing_faults: register(&registry, IntGaugeVec::new(standing_faults, &["guard", "code"]))?,
            audited: gauge("audit_timestamp_seconds", "When this replica last finished an audit, or 0.")?,
            audit_failing: gauge("audit_failing", "1 if the last audit could not read all that it should.")?,
            policy_age: register(&registry, Gauge::with_opts(policy_age))?,
            policies_read: Mutex::new(Instant::now()),
            lookups: counter("lookups_total", "Queries for related objects.")?,
            lookup_failures: counter("lookup_failures_total", "Queries for related objects that failed.")?,
            panics: counter("panics_total", "Reviews that a bug ended, and that were let through.")?,
            dropped_log_lines: counter("dropped_log_lines_total", "Log lines that standard error did not take.")?,
            invalid_policies: gauge("invalid_policies", "Policies whose latest version is not in force.")?,
            certificate_expiry: gauge(
                "certificate_expiry_timestamp_seconds",
                "The earliest expiry of the served certificate and its CA, or 0 before there is one.",
            )?,
            certificate_failing: gauge("certificate_failing", "1 while the certificate cannot be read or renewed.")?,
            registration_failing: gauge(
                "registration_failing",
                "1 while a webhook configuration is missing, lacks entries or cannot be written.",
            )?,
            leader: gauge("leader", "1 on the replica that holds the Lease.")?,
            ready: gauge("ready", "1 while the replica is ready and its certificate has not expired.")?,
            placement: placement::Metrics::new(&registry)?,
            records: records::Metrics::new(&registry)?,
            registry,
        };
        // A series that starts at 1 shows no increase, and would raise no alert.
        for limit in Limit::VARIANTS {
            metrics.refusals.with_label_values(&[limit.as_ref()]).reset();
        }
        Ok(metrics)
    }

    pub fn count_refusal(&self, limit: Limit) {
        self.refusals.with_label_values(&[limit.as_ref()]).inc();
    }

    pub fn count_review(&self, route: &str, outcome: &'static str, took: Duration) {
        self.reviews.with_label_values(&[route, outcome]).inc();
        self.durations.with_label_values(&[route]).observe(took.as_secs_f64());
    }

    pub fn count_findings(&self, findings: &[Finding]) {
        for Finding { guard, code, severity, .. } in findings {
            let guard = guard.as_deref().unwrap_or_default();
            self.findings.with_label_values(&[guard, code.as_str(), severity.as_ref()]).inc();
        }
    }

    pub fn set_standing_faults<'a>(&self, faults: impl IntoIterator<Item = &'a Finding>) {
        self.standing_faults.reset();
        for Finding { guard, code, .. } in faults {
            self.standing_faults.with_label_values(&[guard.as_deref().unwrap_or_default(), code.as_str()]).inc();
        }
    }

    pub fn note_policies_read(&self) {
        *self.policies_read.lock() = Instant::now();
    }

    pub fn render(&self, is_ready: bool) -> String {
        self.ready.set((is_ready && self.certificate_expiry.get() > Timestamp::now().as_second()).into());
        self.policy_age.set(self.policies_read.lock().elapsed().as_secs_f64());
        // So that a sum over no faults is 0, and not absent.
        self.standing_faults.with_label_values(&["", ""]).set(0);
        TextEncoder::new().encode_to_string(&self.registry.gather()).unwrap_or_default()
    }
}
