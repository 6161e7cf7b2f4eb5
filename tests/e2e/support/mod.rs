//! Runs skewgate, kubectl and a control plane for the tests.

mod api;
pub mod argo_cd;
mod command;
mod control_plane;
pub mod fleet;
#[path = "../../../src/testing/fuzzer.rs"]
mod fuzzer;
mod git;
#[path = "../../../scripts/lib/https.rs"]
pub mod https;
mod installation;
pub mod nodes;
mod other_webhook;
mod pki;
mod proxy;
pub mod rows;
mod server;
pub mod tofu;
#[path = "../../../src/testing/values.rs"]
mod values;
pub mod volumes;
mod wire;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

pub use self::api::Api;
pub use self::command::{END_OF_2026, Folder, Run, run, skewgate};
pub use self::control_plane::{ControlPlane, Crds};
pub use self::fuzzer::Fuzzer;
pub use self::git::Git;
pub use self::installation::Installation;
pub use self::other_webhook::register_other_webhook;
pub use self::pki::{Authority, Pair};
pub use self::proxy::Proxy;
pub use self::server::{Server, review};
pub use self::values::{mistyped, with};
pub use self::wire::{connect, connect_offering, exchange, finish, send_head};

pub fn repo(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A folder with the operators' real `crds` and `examples`.
pub fn upstream() -> Option<PathBuf> {
    std::env::var_os("SKEWGATE_UPSTREAM").map(PathBuf::from)
}

/// Those of one API group, if that folder has them.
pub fn upstream_crds(group: &str) -> Option<Vec<Value>> {
    Some(objects_in(&upstream().map(|it| it.join("crds").join(group)).filter(|folder| folder.is_dir())?))
}

/// The objects in a file or folder, with no default added.
pub fn objects_in(path: &Path) -> Vec<Value> {
    let files = if path.is_dir() { files_in(path) } else { vec![path.to_owned()] };
    let read = |file: PathBuf| {
        let text = std::fs::read_to_string(&file).unwrap();
        serde_saphyr::from_multiple::<Value>(&text).unwrap_or_else(|error| panic!("{}: {error}", file.display()))
    };
    files.into_iter().flat_map(read).collect()
}

pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let files = ignore::WalkBuilder::new(folder).standard_filters(false).sort_by_file_name(Ord::cmp).build();
    files.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file()).collect()
}

pub fn list(objects: &[Value]) -> String {
    json!({"apiVersion": "v1", "kind": "List", "items": objects}).to_string()
}

pub fn yaml(objects: &[Value]) -> String {
    objects.iter().map(|object| serde_saphyr::to_string(object).unwrap()).collect::<Vec<_>>().join("---\n")
}

/// A namespaced CRD without a schema.
pub fn crd(api_version: &str, kind: &str, plural: &str) -> Value {
    let (group, version) = api_version.split_once('/').unwrap();
    let schema = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
    let version =
        json!({"name": version, "served": true, "storage": true, "subresources": {"status": {}}, "schema": schema});
    let spec = json!({"group": group, "names": {"kind": kind, "plural": plural}, "scope": "Namespaced", "versions": [version]});
    json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": format!("{plural}.{group}")}, "spec": spec})
}

pub fn named(object: Value, name: &str) -> Value {
    with(object, json!({"metadata": {"name": name}}))
}

/// Runs `work` while `step` is called over and over on `threads` other threads. Returns how often it was.
pub fn while_repeating(threads: usize, step: impl Fn(usize) + Sync, work: impl FnOnce()) -> usize {
    let (is_done, steps) = (AtomicBool::new(false), AtomicUsize::new(0));
    std::thread::scope(|scope| {
        for _ in 0..threads {
            scope.spawn(|| {
                while !is_done.load(Ordering::Relaxed) {
                    step(steps.fetch_add(1, Ordering::Relaxed));
                }
            });
        }
        let worked = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
        is_done.store(true, Ordering::Relaxed);
        worked.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    });
    steps.into_inner()
}

pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(90), "gave up waiting until {what}");
        // A look may start a program, so a long wait looks less often.
        std::thread::sleep((started.elapsed() / 5).clamp(Duration::from_millis(50), Duration::from_millis(500)));
    }
}

/// Prints what there is in the meantime, for a test that fails.
pub fn await_lines(expected: &[&str], lines: impl Fn() -> Vec<String>) {
    let mut last = None;
    eventually(&format!("there is {expected:?}"), || {
        let now = lines();
        if last.replace(now.clone()).as_ref() != Some(&now) {
            println!("there is {now:?}");
        }
        now == expected
    });
}
