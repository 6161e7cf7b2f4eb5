//! Prometheus metrics. No label takes its value from a request, so their number is bounded.

use std::time::Duration;

use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use crate::model::Finding;

type Labels<const N: usize, V = &'static str> = [(&'static str, V); N];

pub struct Metrics {
    registry: Registry,
    reviews: Family<Labels<2>, Counter>,
    durations: Family<Labels<1>, Histogram>,
    findings: Family<Labels<3, String>, Counter>,
    lookups: Counter,
}

impl Metrics {
    pub fn new() -> Self {
        let mut metrics = Self {
            registry: Registry::with_prefix("skewgate"),
            reviews: Family::default(),
            durations: Family::new_with_constructor(|| Histogram::new(exponential_buckets(0.000_1, 4.0, 10))),
            findings: Family::default(),
            lookups: Counter::default(),
        };
        metrics.registry.register("reviews", "Admission reviews answered", metrics.reviews.clone());
        metrics.registry.register(
            "review_duration_seconds",
            "Time from a review's body to its answer",
            metrics.durations.clone(),
        );
        metrics.registry.register("findings", "Findings of reviews", metrics.findings.clone());
        metrics.registry.register("lookups", "Queries for related objects", metrics.lookups.clone());
        metrics
    }

    pub fn count_lookup(&self) {
        self.lookups.inc();
    }

    pub fn count_review(&self, route: &'static str, outcome: &'static str, took: Duration) {
        self.reviews.get_or_create(&[("route", route), ("outcome", outcome)]).inc();
        self.durations.get_or_create(&[("route", route)]).observe(took.as_secs_f64());
    }

    pub fn count_findings(&self, findings: &[Finding]) {
        for Finding { guard, code, severity, .. } in findings {
            let labels = [
                ("guard", guard.as_deref().unwrap_or_default()),
                ("code", code.as_str()),
                ("severity", severity.as_str()),
            ];
            self.findings.get_or_create(&labels.map(|(name, value)| (name, value.to_owned()))).inc();
        }
    }

    pub fn render(&self) -> String {
        let mut text = String::new();
        // Writing to a string cannot fail.
        let _ = encode(&mut text, &self.registry);
        text
    }
}
