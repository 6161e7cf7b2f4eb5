//! Each version is held against the other side in its own cluster.

use super::{CHECK, ceph, change, release, talconfig};
use crate::support::Folder;

fn clusters(east: [&str; 2], west: [&str; 2]) -> Vec<(&'static str, String)> {
    vec![
        ("talos/east/talconfig.yaml", talconfig(east[0], east[1])),
        ("talos/west/talconfig.yaml", talconfig(west[0], west[1])),
        ("apps/east/rook.yaml", release("rook-ceph", "v1.17.2")),
        ("apps/west/rook.yaml", release("rook-ceph", "v1.19.0")),
    ]
}

#[test]
fn each_cluster_meets_its_own_and_both_sides_may_rise_together() {
    let (east, west) = (["1.10.5", "1.33.4"], ["1.13.0", "1.34.1"]);
    let check = |east_now, west_now| change(&clusters(east, west), &clusters(east_now, west_now)).skewgate(CHECK);
    assert_eq!(check(east, ["1.13.0", "1.35.0"]).ok().outline(), "");

    let alone = check(["1.10.5", "1.34.0"], west).exits(1);
    assert_eq!(
        alone.by_file(),
        "./talos/east/talconfig.yaml deny version-misfit, ./talos/east/talconfig.yaml warn version-misfit"
    );
    alone.says(&["upgrade Talos Linux to 1.11 first", "Rook v1.17.2 in apps/east/rook.yaml"]);

    let mut together = clusters(["1.11.0", "1.34.0"], west);
    together[2].1 = release("rook-ceph", "v1.18.1");
    assert_eq!(change(&clusters(east, west), &together).skewgate(CHECK).ok().outline(), "");
}

#[test]
fn only_a_change_for_the_worse_is_denied() {
    for (old, new, expected, says) in [
        (["1.10.5", "1.34.0"], ["1.10.5", "1.34.1"], "warn version-misfit", "no worse than before"),
        (["1.9.5", "1.34.0"], ["1.10.5", "1.34.0"], "warn version-misfit", "no worse than before"),
        (
            ["1.9.5", "1.33.0"],
            ["1.9.5", "1.34.0"],
            "deny version-misfit",
            "first upgrade Talos Linux to 1.10, then to 1.11, and then make this change",
        ),
        (["1.11.0", "1.29.0"], ["1.12.0", "1.29.0"], "deny version-misfit", "upgrade Kubernetes to 1.30 first"),
        (["1.15.0", "1.38.0"], ["1.15.0", "1.39.0"], "deny version-misfit", "no later Talos Linux is known"),
        (["1.19.0", "1.40.0"], ["1.19.0", "1.41.0"], "note not-checked", "the table ends before them"),
    ] {
        let [old, new] = [old, new].map(|[talos, kubernetes]| [("talconfig.yaml", talconfig(talos, kubernetes))]);
        assert_eq!(change(&old, &new).skewgate(CHECK).says(&[says]).outline(), expected, "{new:?}");
    }
}

#[test]
fn a_tie_is_reported_unless_the_control_plane_settles_it() {
    let files = |rancher| {
        [
            ("east/talconfig.yaml", talconfig("1.12.0", "1.32.0")),
            ("west/talconfig.yaml", talconfig("1.12.0", "1.35.0")),
            ("base/rancher.yaml", release("rancher", rancher)),
        ]
    };
    let git = change(&files("2.14.0")[..2], &files("2.12.0"));
    let tie = git.skewgate(CHECK).says(&["v1.32.0 in east/talconfig.yaml or v1.35.0 in west/talconfig.yaml"]);
    assert_eq!(tie.outline(), "warn version-misfit");
    let settled = |version| git.skewgate(&format!("{CHECK} --control-plane {version}")).outline();
    assert_eq!([settled("1.32"), settled("1.35")], ["", "deny version-misfit"]);
}

#[test]
fn an_operator_of_another_cluster_denies_nothing() {
    let files = |version| {
        [
            ("east/talconfig.yaml", talconfig("1.9.0", "1.29.0")),
            ("east/rook.yaml", release("rook-ceph", "v1.14.12")),
            ("west/talconfig.yaml", talconfig("1.12.0", "1.35.0")),
            ("west/ceph.yaml", ceph(version)),
        ]
    };
    let run = change(&files("18.2.4"), &files("19.2.1")).skewgate(CHECK).ok().says(&["no version of Rook was found"]);
    assert_eq!(run.outline(), "note not-checked");
}

#[test]
fn a_cluster_whose_own_host_cannot_be_seen_is_not_denied_for_its_neighbours() {
    let twins = |version| {
        vec![
            ("prod/rook.yaml", release("rook-ceph", "v1.14.9")),
            ("prod/ceph.yaml", ceph("18.2.4")),
            ("staging/ceph.yaml", ceph(version)),
        ]
    };
    let run = change(&twins("18.2.4"), &twins("19.2.1")).skewgate(CHECK).ok();
    assert_eq!(run.outline(), "note not-checked");
}

#[test]
fn the_other_side_may_come_from_the_context() {
    let folder = Folder::new();
    for (name, text) in [
        ("old/ceph.yaml", ceph("18.2.4")),
        ("new/ceph.yaml", ceph("19.2.1")),
        ("rook.yaml", release("rook-ceph", "v1.14.12")),
    ] {
        folder.write(name, text);
    }
    let check = |flags: &str| folder.skewgate(&format!("check new --old old --preset all -o json {flags}"));
    assert_eq!(check("").says(&["pass it with --context"]).outline(), "note not-checked");
    assert_eq!(check("--context rook.yaml").says(&["upgrade Rook to 1.15 first"]).outline(), "deny version-misfit");
    folder.write("off.yaml", "apiVersion: skewgate.dev/v1alpha1\nkind: GatePolicy\nmetadata: {name: a}\nspec: {guards: {rook: {mode: 'Off'}}}\n");
    assert_eq!(check("--context rook.yaml --policy off.yaml").outline(), "");
}
