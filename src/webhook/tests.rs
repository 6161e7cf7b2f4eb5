//! The routers, called in-process.

use std::sync::Arc;

use axum::Router;
use axum::http::Request;
use http_body_util::BodyExt;
use serde_json::{Value, json};
use tower::ServiceExt;

use super::{AppState, routes};
use crate::facts::{Facts, Stop};
use crate::finding::{Code, Finding, Findings};
use crate::guards::{Guard, Watch};
use crate::judge::Engine;
use crate::object::{Change, POD};

/// Denies an object that has a name, and panics on one that has none.
struct Buggy;

impl Guard for Buggy {
    fn name(&self) -> &str {
        "buggy"
    }

    fn watches(&self) -> Vec<Watch> {
        vec![Watch::new(POD, &["v1"])]
    }

    fn validate(&self, change: &Change<'_>, _: &Facts, findings: &mut Findings) -> Result<(), Stop> {
        findings.push(Finding::error(Code::FieldType, "spec", change.object.name().unwrap()));
        Ok(())
    }
}

fn state() -> Arc<AppState> {
    Arc::new(AppState::new(Engine::with_guards(vec![Arc::new(Buggy)], Default::default()), None).unwrap())
}

fn review(name: Value, padding: usize) -> String {
    let object = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": "a".repeat(padding)});
    json!({"request": {"uid": "u", "operation": "CREATE", "object": object}}).to_string()
}

/// The status and the body.
async fn call(router: Router, line: &str, body: String) -> String {
    let (method, uri) = line.split_once(' ').unwrap();
    let reply = router.oneshot(Request::builder().method(method).uri(uri).body(body).unwrap()).await.unwrap();
    format!(
        "{} {}",
        reply.status().as_u16(),
        String::from_utf8_lossy(&reply.into_body().collect().await.unwrap().to_bytes())
    )
}

#[tokio::test]
#[rustfmt::skip]
async fn each_port_has_its_own_routes() {
    let (state, named) = (state(), || review(json!("a"), 0));
    let (reviews, admin) = (routes::reviews(state.clone()), routes::admin(state));
    for (router, line, body, status, says) in [
        (&reviews, "POST /validate?timeout=3s", named(), "200", r#""uid":"u","allowed":false"#),
        (&reviews, "POST /mutate", named(), "200", r#""uid":"u","allowed":true"#),
        (&reviews, "POST /validate", "{}".into(), "400", "not an AdmissionReview"),
        (&reviews, "POST /validate", " ".repeat(41 << 20), "413", "larger than 40 MiB"),
        (&reviews, "GET /validate", named(), "405", ""),
        (&reviews, "GET /metrics", named(), "404", "/validate and /mutate"),
        (&admin, "POST /validate", named(), "404", "/healthz, /readyz and /metrics"),
        (&admin, "GET /healthz", named(), "200", "ok"),
        (&admin, "GET /readyz", named(), "503", "no certificate"),
        (&admin, "GET /metrics", named(), "200", r#"reviews_total{outcome="malformed",route="validate"} 2"#),
    ] {
        let reply = call(router.clone(), line, body).await;
        assert!(reply.starts_with(status) && reply.contains(says), "{line}: {reply}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_panic_lets_that_one_write_through_and_is_counted() {
    let state = state();
    for (panics, padding) in [(1, 0), (2, 300 << 10)] {
        let validate = |name| call(routes::reviews(state.clone()), "POST /validate", review(name, padding));
        assert!(validate(Value::Null).await.contains(r#""uid":"u","allowed":true,"warnings":["[internal-error]"#));
        assert!(validate(json!("sound")).await.contains(r#""allowed":false"#));
        assert_eq!(state.metrics.panics.get(), panics);
    }
}
