//! `path --context` and `audit PATH`.

use serde_json::{Value, json};

use super::{ceph, release, talconfig};
use crate::cases::cockroachdb::crdb;
use crate::support::{Folder, yaml};

fn repository() -> Folder {
    let folder = Folder::new();
    for (name, text) in [
        ("east/talconfig.yaml", talconfig("1.10.5", "1.33.4")),
        ("east/rook.yaml", release("rook-ceph", "v1.17.2")),
        ("east/ceph.yaml", ceph("18.2.4")),
        ("west/talconfig.yaml", talconfig("1.12.0", "1.35.0")),
        ("west/rancher.yaml", release("rancher", "2.14.0")),
        ("west/db.yaml", yaml(&[crdb("v24.1.5")])),
    ] {
        folder.write(name, text);
    }
    folder
}

fn steps(route: &Value) -> String {
    let step = |step: &Value| format!("{} {}", step["component"].as_str().unwrap(), step["to"].as_str().unwrap());
    Vec::from_iter(route["steps"].as_array().unwrap().iter().map(step)).join(", ")
}

#[test]
fn a_route_has_every_step_of_one_cluster_with_its_reason_and_file() {
    let route = repository().skewgate("path kubernetes 1.33 1.35 --context . --workers 1.31 -o json").ok().json();
    let expected = "talos 1.11, rook 1.18, control-plane 1.34, talos 1.12, rook-ceph 19.2, rook 1.19, workers 1.34, control-plane 1.35";
    assert_eq!(steps(&route), expected);
    assert_eq!(route["steps"][0]["reason"], "Talos Linux v1.10.5 takes Kubernetes 1.28 to 1.33");
    assert_eq!(
        [0, 2].map(|index| &route["steps"][index]["files"][0]),
        ["east/talconfig.yaml:2", "east/talconfig.yaml:3"]
    );
}

#[test]
fn where_there_is_no_route_it_names_what_blocks_it() {
    let folder = repository();
    folder
        .skewgate("path kubernetes 1.35 1.37 --context .")
        .exits(1)
        .says(&["cannot go to 1.37: Rancher 2.15 takes Kubernetes 1.36 or earlier"]);
    folder
        .skewgate("path kubernetes 1.34 1.35 --context .")
        .exits(2)
        .says(&["v1.33.4 in east/talconfig.yaml", "narrow --context"]);
    folder.skewgate("path kubernetes 1.35 1.33 --context .").exits(1).says(&["downgrade is not supported"]);
}

#[test]
fn an_audit_of_files_shows_each_version_its_next_step_and_what_holds_it() {
    let folder = repository();
    folder.write("east/broken.yaml", "apiVersion: v1\nkind: [");
    let audit = folder.skewgate("audit . -o json").ok().json();
    let row = |pin: &Value| {
        let holds =
            Value::from_iter(pin["heldBy"].as_array().unwrap().iter().map(|it| json!([it["system"], it["denies"]])));
        json!([pin["system"], pin["version"], pin["file"], pin["next"], holds])
    };
    let expected = json!([
        ["cockroachdb", "v24.1.5", "./west/db.yaml", "24.3", []],
        ["rancher", "2.14.0", "./west/rancher.yaml", "2.15", []],
        ["rook", "v1.17.2", "./east/rook.yaml", "1.18", []],
        ["rook-ceph", "v18.2.4", "./east/ceph.yaml", "19.2", []],
        ["talos", "v1.10.5", "./east/talconfig.yaml", "1.11", []],
        ["talos", "v1.12.0", "./west/talconfig.yaml", "1.13", []],
        ["talos-kubernetes", "v1.33.4", "./east/talconfig.yaml", "1.34", [["talos", true], ["rook", false]]],
        ["talos-kubernetes", "v1.35.0", "./west/talconfig.yaml", "1.36", [["rancher", true], ["talos", true]]],
    ]);
    assert_eq!(Value::from_iter(audit["pins"].as_array().unwrap().iter().map(row)), expected);
    folder.skewgate("audit east").ok().says(&["held by talos: ", "not supported with rook: ", "east/broken.yaml"]);

    folder.write("east/talconfig.yaml", talconfig("1.9.0", "1.33.4"));
    folder.skewgate("audit east").ok().says(&["warning: [version-misfit]"]);
    folder.skewgate("audit east --preset all").exits(1).says(&["error: [version-misfit]"]);
}

fn shoot(plane: &str, pool: &str, strategy: &str) -> Folder {
    let pools =
        json!([{"name": "old", "updateStrategy": strategy, "kubernetes": {"version": pool}}, {"name": "follows"}]);
    let spec = json!({"kubernetes": {"version": plane}, "provider": {"workers": pools}});
    let shoot =
        json!({"apiVersion": "core.gardener.cloud/v1beta1", "kind": "Shoot", "metadata": {"name": "a"}, "spec": spec});
    let folder = Folder::new();
    folder.write("shoot.yaml", yaml(&[shoot]));
    folder
}

#[test]
fn a_pool_that_is_upgraded_in_place_is_taken_through_every_minor() {
    for (strategy, next, expected) in [
        ("AutoRollingUpdate", "1.36", "workers 1.33, application 1.34"),
        ("AutoInPlaceUpdate", "1.35", "workers 1.31, workers 1.32, workers 1.33, application 1.34"),
    ] {
        let route = shoot("1.33", "1.30", strategy).skewgate("path gardener 1.34 --context . -o json").ok();
        assert_eq!((steps(&route.json()).as_str(), route.stderr.as_str()), (expected, ""));

        let audit = shoot("1.36", "1.34", strategy).skewgate("audit . -o json").ok().json();
        let pools = Vec::from_iter(audit["pins"].as_array().unwrap().iter().filter(|pin| pin["isPool"] == true));
        assert_eq!(pools.len(), 1, "a pool that names no version has no row");
        assert_eq!(pools[0]["next"], next);
    }
}

#[test]
fn an_audit_does_not_offer_a_kafka_without_zookeeper_to_one_that_has_it() {
    for (version, next, is_held) in [("3.6.0", "3.9", false), ("3.9.x", "4.0", true), ("3.7.x.kraft", "4.2", false)] {
        let folder = Folder::new();
        folder.write("main.tf", format!("resource \"aws_msk_cluster\" \"a\" {{ kafka_version = \"{version}\" }}\n"));
        let pin = &folder.skewgate("audit . -o json").ok().json()["pins"][0];
        assert_eq!((&pin["next"], pin["heldBy"] != json!([])), (&json!(next), is_held), "{version}");
    }
}
