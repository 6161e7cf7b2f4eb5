//! What skewgate does while the API server is silent or gone.

use std::net::TcpListener;

use serde_json::json;

use crate::cases::cluster_api::kcp;
use crate::cases::polardbx::cn;
use crate::cases::policy;
use crate::support::{Api, ControlPlane, Crds, Proxy, Server, eventually, review};

fn allows_a_bad_layout(server: &Server) -> bool {
    server.answer("/validate", review(&cn(1, "a=2"), None))["allowed"] == true
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn a_stalled_watch_resyncs_and_an_outage_stops_only_lookups() {
    let cluster = ControlPlane::start();
    cluster.install_crds(Crds::StandIns, &["cluster-api"], None);
    cluster.send("apply", &[policy("a", json!({"guards": {"polardbx": {"mode": "Warn"}}}))]).ok();
    let api_server = Api::of(&cluster).url.trim_start_matches("https://").parse().unwrap();
    let network = Proxy::start(TcpListener::bind("127.0.0.1:0").unwrap(), vec![api_server]);
    let mut kubeconfig = cluster.portable_kubeconfig(None);
    kubeconfig["clusters"][0]["cluster"]["server"] = format!("https://{}", network.address).into();
    let server =
        Server::start(&["--kubeconfig", cluster.folder.write("proxied", kubeconfig.to_string()).to_str().unwrap()]);
    eventually("skewgate is ready", || server.is_ready());
    assert!(allows_a_bad_layout(&server));

    network.stall_open_connections();
    cluster.kubectl("delete gatepolicy a").ok();
    assert!(allows_a_bad_layout(&server), "the watch was to be stalled");
    let mut oldest = 0;
    eventually("the deletion is noticed", || {
        oldest = oldest.max(server.metric("skewgate_policy_age_seconds"));
        !allows_a_bad_layout(&server)
    });
    assert!((5..=35).contains(&oldest), "the policies were {oldest} seconds old");

    cluster.send("apply", &[policy("b", json!({"guards": {"polardbx": {"mode": "Warn"}}}))]).ok();
    eventually("the policy is in force", || allows_a_bad_layout(&server));
    let upgrade = || server.answer("/validate", review(&kcp("v1.34.0"), Some(&kcp("v1.33.0"))));
    cluster.outage(|| {
        eventually("the outage is noticed", || server.log().contains("cannot list"));
        assert!(server.is_ready() && allows_a_bad_layout(&server));
        assert!(upgrade()["status"]["message"].as_str().unwrap().starts_with("[lookup-failed]"));
        assert_eq!(server.metric("skewgate_lookup_failures_total"), 1);
    });
    cluster.kubectl("delete gatepolicy b").ok();
    eventually("the watch is back", || !allows_a_bad_layout(&server));
    assert_eq!(upgrade()["allowed"], true);
}
