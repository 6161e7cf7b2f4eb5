//! The AdmissionReview as it goes back.

use std::collections::BTreeMap;

use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde::Serialize;

use super::audit;
use crate::finding::{Finding, Severity};
use crate::judge::Verdict;

/// More lines than this help nobody, and a large object could make megabytes of them.
const MAX_LINES: usize = 100;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct AdmissionReview {
    api_version: &'static str,
    kind: &'static str,
    response: AdmissionResponse,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AdmissionResponse {
    uid: String,
    allowed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<Status>,
    #[serde(skip_serializing_if = "Option::is_none")]
    patch_type: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    patch: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    audit_annotations: BTreeMap<&'static str, String>,
    #[serde(skip)]
    is_of_probe: bool,
}

#[derive(Serialize)]
struct Status {
    code: u16,
    reason: &'static str,
    message: String,
}

impl AdmissionResponse {
    /// Denies if any finding is an error. Notes stay behind.
    pub fn new(uid: &str, Verdict { findings, patch, .. }: &Verdict) -> Self {
        let errors = lines(findings, Severity::Error);
        let status =
            (!errors.is_empty()).then(|| Status { code: 403, reason: "Forbidden", message: errors.join("\n") });
        let patch = (status.is_none() && !patch.is_empty()).then(|| serde_json::to_vec(patch).ok()).flatten();
        let warnings = lines(findings, Severity::Warning);
        Self {
            uid: uid.to_owned(),
            allowed: status.is_none(),
            status,
            patch_type: patch.as_ref().map(|_| "JSONPatch"),
            patch: patch.map(|json| BASE64_STANDARD.encode(json)),
            warnings,
            audit_annotations: audit::annotations(findings),
            is_of_probe: false,
        }
    }

    /// It counts as no denial, here or in the API server's audit log.
    pub fn of_probe(self) -> Self {
        Self { is_of_probe: true, audit_annotations: BTreeMap::new(), ..self }
    }

    pub fn outcome(&self) -> &'static str {
        match (self.allowed, &self.patch) {
            _ if self.is_of_probe => "probe",
            (false, _) => "denied",
            (true, Some(_)) => "patched",
            (true, None) => "allowed",
        }
    }
}

/// Always HTTP 200: the API server shows users nothing of any other reply.
impl IntoResponse for AdmissionResponse {
    fn into_response(self) -> Response {
        let review = AdmissionReview { api_version: "admission.k8s.io/v1", kind: "AdmissionReview", response: self };
        let json = serde_json::to_vec(&review).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR);
        json.map(|json| ([(CONTENT_TYPE, HeaderValue::from_static("application/json"))], json)).into_response()
    }
}

fn lines(findings: &[Finding], severity: Severity) -> Vec<String> {
    let mut chosen = findings.iter().filter(|finding| finding.severity == severity);
    let mut lines: Vec<_> = chosen.by_ref().take(MAX_LINES).map(Finding::to_string).collect();
    if let Some(next) = chosen.next() {
        lines.push(format!("[{}] and {} more; skewgate check lists them all", next.code, chosen.count() + 1));
    }
    lines
}
