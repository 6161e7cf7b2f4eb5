//! Restarts, renewals and upgrades under steady writes, none of which may fail.

use std::collections::HashSet;
use std::time::Duration;

use serde_json::{Value, json};

use crate::cases::polardbx::cn;
use crate::support::{
    Api, Authority, ControlPlane, Crds, Installation, Pair, Server, connect, eventually, named, objects_in, repo,
    while_repeating,
};

const EXPIRY: &str = "skewgate_certificate_expiry_timestamp_seconds";
/// Between one writer's rounds.
const PACE: Duration = Duration::from_millis(100);
/// How old an API server's view of the CA bundle may be.
const LAG: Duration = Duration::from_secs(2);

/// Fail-open entries hide a failed call, so each answer is checked to be skewgate's.
fn under_steady_writes(installation: &Installation<'_>, work: impl FnOnce()) {
    let (api, deployment) = (&installation.api, objects_in(&repo("examples/deployments")).remove(0));
    let step = |number: usize| {
        let name = format!("db-{number}");
        api.create(&named(cn(2, "a=2"), &name)).unwrap();
        let shrink = json!({"spec": {"topology": {"nodes": {"cn": {"replicas": 1}}}}});
        let refusal = api.call("PATCH", &format!("{}/{name}", Api::collection(&cn(2, "a=2"))), &shrink).unwrap_err();
        assert!(refusal.contains("[replicas-exceed-total]"), "{refusal}");
        assert!(api.dry_run(&deployment).unwrap()["metadata"]["labels"]["skewgate.dev/spec-hash"].is_string());
        std::thread::sleep(PACE);
    };
    // The API server keeps its connections, so this plays one that has none and whose view lags.
    // The callers are set apart in time, so that one of them reads just before any change.
    let lagging_call = |turn: usize| {
        std::thread::sleep(LAG * (turn % 8) as u32 / 8);
        let bundle = installation.ca_bundle();
        std::thread::sleep(LAG);
        let replicas = installation.service.backends.lock().unwrap().clone();
        // Through the Service too, which fails if no replica is ready.
        for address in replicas.into_iter().chain([installation.service.address]) {
            connect(address, Installation::HOST, &bundle, None).unwrap();
        }
    };
    let mut steps = 0;
    while_repeating(8, lagging_call, || steps = while_repeating(4, step, work));
    println!("{} writes", steps * 3);
    assert!(steps > 20, "only {steps} rounds of writes");
}

fn two_replicas(cluster: &ControlPlane) -> (Installation<'_>, [Server; 2]) {
    cluster.install_crds(Crds::StandIns, &["polardbx"], None);
    let installation = Installation::by_helm(cluster, "");
    let replicas = installation.start();
    (installation, replicas)
}

fn is_leader(replica: &Server) -> bool {
    replica.metric("skewgate_leader") == 1
}

/// What the Secret holds once both replicas serve it, after it was made to hold these.
fn renewed_from(installation: &Installation<'_>, replicas: &[Server], authority: &Pair, serving: &Pair) -> Value {
    let data =
        json!({"ca.crt": authority.cert, "ca.key": authority.key, "tls.crt": serving.cert, "tls.key": serving.key});
    let before = replicas[0].metric(EXPIRY);
    installation.put_secret("skewgate-tls", data);
    eventually("both serve a renewed certificate", || replicas.iter().all(|replica| replica.metric(EXPIRY) > before));
    let renewed = installation.secret("skewgate-tls");
    assert_ne!(renewed["tls.crt"], serving.cert);
    for replica in replicas {
        connect(replica.address, Installation::HOST, renewed["ca.crt"].as_str().unwrap(), None).unwrap();
    }
    renewed
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn restarts_and_renewals_fail_no_request() {
    let cluster = ControlPlane::start();
    let (installation, mut replicas) = two_replicas(&cluster);
    under_steady_writes(&installation, || {
        for replica in &mut replicas {
            assert!(replica.terminate().success());
            [*replica] = installation.start();
        }

        let stored = installation.secret("skewgate-tls");
        let text = |key: &str| stored[key].as_str().unwrap().to_owned();
        let own = Authority(Pair { cert: text("ca.crt"), key: text("ca.key"), expires: 0 });
        let renewed = renewed_from(&installation, &replicas, &own.0, &own.issue(Installation::HOST, 20));
        assert_eq!(renewed["ca.crt"], own.0.cert);

        // A CA that ends long before the certificate that it signed.
        let ending = Authority::lasting(20);
        let renewed = renewed_from(&installation, &replicas, &ending.0, &ending.issue(Installation::HOST, 900));
        assert!(renewed["ca.crt"] != ending.0.cert && renewed["ca.crt"] != own.0.cert);
        assert!(installation.ca_bundle().contains(&own.0.cert));
    });
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn old_and_new_replicas_do_not_fight_and_the_new_ones_have_the_last_word() {
    let cluster = ControlPlane::start();
    let (installation, mut old) = two_replicas(&cluster);
    let is_for_ceph = |entry: &serde_json::Value| {
        entry["failurePolicy"] == "Fail" && entry["rules"].to_string().contains("cephclusters")
    };
    let enforces_ceph = || installation.entries().iter().any(is_for_ceph);
    let generation = || installation.configuration("validating")["metadata"]["generation"].as_u64().unwrap();

    // The new release wants other entries, and takes its certificate from another CA.
    let authority = Authority::lasting(900);
    let pair = authority.issue(Installation::HOST, 90);
    installation.put_secret("mine", json!({"tls.crt": pair.cert, "tls.key": pair.key, "ca.crt": authority.0.cert}));
    installation.upgrade("--set tls.source=secret,tls.secretName=mine,policy.presets[0]=rook-ceph");
    let before = generation();

    let mut new = None;
    under_steady_writes(&installation, || {
        let replicas = new.insert(installation.start::<2>());
        // All replicas look at the Lease equally often, so by then each new one has stood for it.
        let mut renewals = HashSet::new();
        eventually("the Lease is renewed twice", || {
            let lease = installation.api.call("GET", Installation::LEASE, &Value::Null).unwrap();
            renewals.insert(lease["spec"]["renewTime"].to_string());
            renewals.len() > 2
        });
        assert_eq!((generation(), enforces_ceph()), (before + 1, false));
        assert_eq!(old.iter().chain(&*replicas).filter(|replica| is_leader(replica)).count(), 1);

        old.iter().for_each(Server::send_sigterm);
        assert!(old.iter_mut().all(|replica| replica.wait().success()));
        eventually("a new replica has taken over", enforces_ceph);
    });
    assert_eq!(generation(), before + 2);

    let (leaders, others): (Vec<_>, Vec<_>) = new.unwrap().into_iter().partition(is_leader);
    drop(leaders);
    eventually("the lease of a killed replica is taken", || is_leader(&others[0]));
    assert_eq!(generation(), before + 2);
}
