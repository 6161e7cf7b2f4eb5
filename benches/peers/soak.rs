//! Ten minutes of load on the chart's installation, while policies and certificates change and the
//! API server restarts. Any wrong verdict ends it, and so does a failed request while that is up.

use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::ensure;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::objects::{bad_shares, good_shares, jobs, polardbx};
use crate::support::{
    Api, Authority, ControlPlane, Crds, Installation, Server, connect, eventually, exchange, named, objects_in, repo,
    while_repeating, with,
};
use crate::{median, usage};

const LENGTH: Duration = Duration::from_secs(600);
const REVIEWS_PER_CONNECTION: usize = 100;
/// The allocator keeps freed pages for a while.
const HEAP_SLACK_MIB: f64 = 3.5;

pub fn run(_: &Path) -> anyhow::Result<()> {
    let cluster = ControlPlane::start();
    cluster.install_crds(Crds::StandIns, &["polardbx", "cluster-api"], None);
    cluster.kubectl("create namespace prod").ok();
    let fleet = objects_in(&repo("examples/cluster-api/before"));
    cluster.store(&fleet);
    let installation =
        Installation::by_helm(&cluster, "--set tls.source=secret,tls.secretName=mine,policy.mode=Enforce");
    let authority = Authority::lasting(900);
    let pair = authority.issue(Installation::HOST, 30);
    installation.put_secret("mine", json!({"tls.crt": pair.cert, "tls.key": pair.key, "ca.crt": authority.0.cert}));
    let [server] = installation.start();

    // `outages` is odd during one.
    let (trusted, outages) = (Mutex::new(authority.0.cert.clone()), AtomicUsize::new(0));
    let (mut writes, mut rounds, mut memory) = (0, 0, Vec::new());
    let review = |_| {
        let trusted = trusted.lock().unwrap().clone();
        review_directly(&server, &trusted);
    };
    let write = |_| {
        let before = outages.load(Ordering::SeqCst);
        if let Err(failure) = write_through(&installation.api, &fleet) {
            assert!(before % 2 == 1 || before != outages.load(Ordering::SeqCst), "with the API server up: {failure}");
            std::thread::sleep(Duration::from_millis(100));
        }
    };
    let disturb = || {
        let (started, mut authority) = (Instant::now(), authority);
        while started.elapsed() < LENGTH {
            rounds += 1;
            change_policies(&installation, &server, rounds);
            if rounds % 8 == 0 {
                authority = Authority::lasting(900);
                trusted.lock().unwrap().push_str(&authority.0.cert);
            }
            swap_certificate(&server, &authority, 30 + rounds);
            if rounds % 8 == 0 {
                trust_only(&installation, &authority);
            }
            if rounds % 6 == 0 {
                outages.fetch_add(1, Ordering::SeqCst);
                cluster.outage(|| std::thread::sleep(Duration::from_secs(3)));
                eventually("the API server has its CRDs back", || {
                    fleet.iter().all(|object| is_served(&installation.api, object))
                });
                outages.fetch_add(1, Ordering::SeqCst);
            }
            std::thread::sleep(Duration::from_secs(4));
            memory.push(usage::heap_mib(server.id()).unwrap());
        }
    };
    let connections = while_repeating(1, review, || writes = while_repeating(2, write, disturb));

    let fifths: Vec<_> = memory.chunks(memory.len().div_ceil(5)).map(|fifth| median(fifth.iter().copied())).collect();
    println!(
        "{} direct reviews and about {} writes through the API server.",
        connections * REVIEWS_PER_CONNECTION,
        writes * 4
    );
    println!(
        "{rounds} policy changes and certificate swaps, {} new CAs, {} API server restarts.",
        rounds / 8,
        rounds / 6
    );
    println!("No wrong verdict, and no failed request while the API server was up.");
    println!("The heap by fifths of the run: {fifths:.1?} MiB.");
    println!("At the end, the binary and its libraries took {:.1} MiB more.", usage::code_mib(server.id())?);
    ensure!(fifths[fifths.len() - 1] < fifths[1] + HEAP_SLACK_MIB, "the heap grows");
    Ok(())
}

/// These need no lookup, so they hold through an outage too.
fn review_directly(server: &Server, trusted: &str) {
    let mut connection = connect(server.address, Installation::HOST, trusted, None).unwrap();
    let jobs: Vec<_> = jobs().into_iter().filter(|job| !job.name.starts_with("Upgrade")).collect();
    for job in jobs.iter().cycle().take(REVIEWS_PER_CONNECTION) {
        let reply = exchange(&mut connection, job.route, &job.review).unwrap();
        let said = [r#""allowed":true"#, r#""patch":"#].map(|part| reply.contains(part));
        assert!(
            reply.contains("\"uid\"") && said == [job.outcome != "denied", job.outcome == "patched"],
            "{}: {reply}",
            job.name
        );
    }
    // Leaves the API server some of the machine.
    std::thread::sleep(Duration::from_millis(20));
}

/// A wrong verdict panics. An error is a request that got no verdict.
fn write_through(api: &Api, fleet: &[Value]) -> Result<(), String> {
    let worker =
        |version| named(with(fleet[2].clone(), json!({"spec": {"template": {"spec": {"version": version}}}})), "new");
    for (object, code) in [
        (polardbx("a", &good_shares()), None),
        (polardbx("a", &bad_shares()), Some("[replicas-exceed-total]")),
        (worker("v1.32.0"), None),
        (worker("v1.33.0"), Some("[worker-too-new]")),
    ] {
        match (api.dry_run(&object), code) {
            (Ok(_), None) => {}
            (Err(refusal), Some(code)) if refusal.contains(code) => {}
            (Err(failure), _) if !failure.contains("denied the request") => return Err(failure),
            // A create passes with a warning when its lookup fails.
            (Ok(_), Some("[worker-too-new]")) => return Err("a worker was not checked".into()),
            (outcome, _) => panic!("expected {code:?}, got {outcome:?}"),
        }
    }
    Ok(())
}

fn is_served(api: &Api, object: &Value) -> bool {
    api.call("GET", &format!("/apis/{}", object["apiVersion"].as_str().unwrap()), &Value::Null).is_ok()
        && api.call("GET", &Api::collection(object), &Value::Null).is_ok()
}

/// One in a file and one in the cluster. Each guards a new resource, and so changes the webhook configuration.
fn change_policies(installation: &Installation<'_>, server: &Server, round: i64) {
    let policy = |name: &str| {
        let resource = json!({"group": format!("{name}-{round}.example.com"), "kind": "Queue", "plural": "queues"});
        let rule = json!({"name": format!("{name}-{round}"), "resource": resource, "version": "spec.version"});
        named(json!({"apiVersion": "skewgate.dev/v1alpha1", "kind": "GatePolicy", "spec": {"rules": [rule]}}), name)
    };
    server.folder.mount("etc/skewgate/config", &[("policy.yaml", &policy("chart").to_string())]);
    let (api, stored) = (&installation.api, policy("stored"));
    api.call("PATCH", &format!("{}/stored", Api::collection(&stored)), &stored)
        .or_else(|_| api.create(&stored))
        .unwrap();
    eventually("both policies are registered", || {
        let entries = json!(installation.entries()).to_string();
        ["chart", "stored"].iter().all(|name| entries.contains(&format!(".{name}-{round}.")))
    });
}

fn swap_certificate(server: &Server, authority: &Authority, days: i64) {
    let pair = authority.issue(Installation::HOST, days);
    server
        .folder
        .mount("etc/skewgate/tls", &[("tls.crt", &pair.cert), ("tls.key", &pair.key), ("ca.crt", &authority.0.cert)]);
    eventually("the certificate is served", || {
        server.metric("skewgate_certificate_expiry_timestamp_seconds") == pair.expires
    });
}

/// As if the older CAs had expired. Every entry holds every CA, so years' worth of them would look like a leak.
fn trust_only(installation: &Installation<'_>, authority: &Authority) {
    for kind in ["validating", "mutating"] {
        let mut entries = installation.configuration(kind)["webhooks"].take();
        for entry in entries.as_array_mut().unwrap() {
            entry["clientConfig"]["caBundle"] = BASE64_STANDARD.encode(&authority.0.cert).into();
        }
        let path = format!("/apis/admissionregistration.k8s.io/v1/{kind}webhookconfigurations/skewgate");
        installation.api.call("PATCH", &path, &json!({"webhooks": entries})).unwrap();
    }
}
