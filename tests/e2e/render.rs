//! `skewgate plan` and `skewgate render`.

use serde_json::{Value, json};

use crate::cases::polardbx::cn;
use crate::cases::topology::{deployment, topology};
use crate::support::{Folder, Run, list, objects_in, repo, run, with, yaml};

const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";

fn render(flags: &str, objects: &[Value]) -> Run {
    Folder::new().pipe(&format!("render - {flags}"), &list(objects))
}

fn members(objects: &[Value]) -> Vec<Value> {
    let items = render("--opted-in-only=false -o json", objects).ok().json()["items"].take();
    items.as_array().unwrap().iter().filter(|item| item["kind"] == "Deployment").cloned().collect()
}

fn sizes(members: &[Value]) -> String {
    let size =
        |member: &Value| format!("{}:{}", member["metadata"]["name"].as_str().unwrap(), member["spec"]["replicas"]);
    members.iter().map(size).collect::<Vec<_>>().join(" ")
}

#[test]
fn plan_shows_the_rounding_and_what_moves() {
    let folder = Folder::new();
    folder.write(
        "old.json",
        topology(json!({"replicas": 8, "rules": [{"name": "gone", "replicas": 1}, {"name": "steady"}]})).to_string(),
    );
    let new = topology(json!({})).to_string();
    let expected = "\
Topology web, deployment: 10 replicas (was 8)
  spot    3 (+3) ████████           35% of 10 = 3.5, rounded down to 3
  steady  7      █████████████████  the remainder; with no selector it runs on any node
  gone    0 (-1)                    its Deployment is deleted
";
    assert_eq!(folder.pipe("plan - --old old.json", &new).ok().stdout, expected);
    let plan = folder.pipe("plan - --old old.json -o json", &new).ok().json()["plans"][0].take();
    assert_eq!(plan["moves"], json!([{"name": "spot", "from": 0, "to": 3}, {"name": "gone", "from": 1, "to": 0}]));

    folder.write("cdc.json", with(cn(2, ""), json!({"spec": {"topology": {"nodes": {"cdc": {}}}}})).to_string());
    folder.pipe("plan - --old cdc.json", &cn(2, "").to_string()).ok().says(&["cdc: 0 replicas (was 2)"]);
    folder.pipe("plan -", &deployment(json!({})).to_string()).exits(2).says(&["found no PolarDBXCluster or Topology"]);
}

#[test]
fn members_have_their_own_selector_affinity_defaults_and_hashes() {
    let [spot, steady] = members(&[topology(json!({})), deployment(json!({}))]).try_into().unwrap();
    assert_eq!(sizes(&[spot.clone(), steady.clone()]), "web-spot:3 web-steady:7");
    let labels = json!({"app": "web", "skewgate.dev/topology": "web", "skewgate.dev/group": "spot"});
    assert_eq!(
        [&spot["spec"]["selector"]["matchLabels"], &spot["spec"]["template"]["metadata"]["labels"]],
        [&labels; 2]
    );

    let affinity = |member: &Value| member["spec"]["template"]["spec"]["affinity"].clone();
    assert_eq!(affinity(&spot)["nodeAffinity"][REQUIRED], topology(json!({}))["spec"]["selectors"][0]["nodeSelector"]);
    assert_eq!(affinity(&steady), json!({"podAntiAffinity": affinity(&spot)["podAntiAffinity"]}));
    assert!(steady["metadata"]["labels"]["skewgate.dev/spec-hash"].is_string());
    let bare = render("--opted-in-only=false --no-stamps", &[topology(json!({})), deployment(json!({}))]).ok();
    assert!(!bare.stdout.contains("spec-hash"));
}

#[test]
fn a_deployments_own_node_affinity_still_holds() {
    let require = |key: &str| json!({"key": key, "operator": "Exists"});
    let own =
        json!({"nodeSelectorTerms": [{"matchExpressions": [require("a")]}, {"matchExpressions": [require("b")]}]});
    let members = members(&[topology(json!({})), deployment(json!({"affinity": {"nodeAffinity": {REQUIRED: own}}}))]);
    let spot = json!({"key": "pool", "operator": "In", "values": ["spot"]});
    let both = json!({"nodeSelectorTerms": [{"matchExpressions": [require("a"), spot]}, {"matchExpressions": [require("b"), spot]}]});
    let required: Vec<_> = members
        .iter()
        .map(|member| &member["spec"]["template"]["spec"]["affinity"]["nodeAffinity"][REQUIRED])
        .collect();
    assert_eq!(required, [&both, &own]);
}

#[test]
fn the_unnamed_group_is_default_and_the_hosts_network_takes_one_for_each_pod() {
    let small = || {
        topology(json!({"replicas": 3, "rules": [{"name": "spot", "replicas": 1, "selector": {"reference": "spot"}}]}))
    };
    assert_eq!(sizes(&members(&[small(), deployment(json!({}))])), "web-default:2 web-spot:1");
    let per_pod = members(&[small(), deployment(json!({"hostNetwork": true}))]);
    assert_eq!(sizes(&per_pod), "web-host-0:1 web-host-1:1 web-host-2:1");
    let is_placed: Vec<_> =
        per_pod.iter().map(|member| member.pointer("/spec/template/spec/affinity/nodeAffinity").is_some()).collect();
    assert_eq!(is_placed, [false, false, true]);
}

#[test]
fn the_output_passes_check_and_renders_to_itself() {
    let once = render("--opted-in-only=false", &[deployment(json!({})), cn(3, ""), topology(json!({}))]).ok().stdout;
    let again = Folder::new().pipe("render -", &once).ok();
    assert_eq!((again.stdout, again.stderr.as_str()), (once.clone(), ""));
    assert_eq!(Folder::new().pipe("check - -o json", &once).ok().outline(), "");
}

#[test]
fn what_cannot_be_split_prints_nothing() {
    let faulty = [topology(json!({"replicas": -1})), deployment(json!({}))];
    assert_eq!(render("", &faulty).exits(1).says(&["[total-invalid]"]).stdout, "");
    let huge = [topology(json!({"replicas": i32::MAX})), deployment(json!({"hostNetwork": true}))];
    assert_eq!(render("", &huge).exits(1).says(&["[total-too-large]"]).stdout, "");
    let taken = [
        topology(json!({})),
        deployment(json!({})),
        with(deployment(json!({})), json!({"metadata": {"name": "web-spot"}})),
    ];
    render("", &taken).exits(2).says(&["would become Deployment web-spot"]);
    render("", &[topology(json!({})), topology(json!({"replicas": 4})), deployment(json!({}))])
        .exits(2)
        .says(&["one environment at a time"]);
    render("", &[topology(json!({}))]).ok().says(&["[topology-unused]"]);
}

#[test]
fn deployments_that_did_not_opt_in_are_left_alone_unless_all_are_asked_for() {
    let web = objects_in(&repo("examples/deployments/web.yaml")).remove(0);
    let unlabelled = |name: &str, namespace: &str| {
        with(web.clone(), json!({"metadata": {"name": name, "namespace": namespace, "labels": null}}))
    };
    let opted_in = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "in", "labels": {"skewgate.dev/defaults": "enabled"}}});
    let objects = [unlabelled("a", "out"), unlabelled("b", "in"), web.clone(), opted_in];
    for command in ["mutate", "render"] {
        let print = |flag: &str| Folder::new().pipe(&format!("{command} {flag} - -o json"), &list(&objects)).ok();
        let changed = |run: &Run| [0, 1, 2].map(|index| run.json()["items"][index] != objects[index]);
        for flag in ["", "--opted-in-only", "--opted-in-only=true"] {
            let some = print(flag);
            assert_eq!((changed(&some), some.stderr.as_str()), ([false, true, true], ""), "{command} {flag}");
        }
        let all = print("--opted-in-only=false").says(&["without having opted in", "already: Deployment a in out\n"]);
        assert_eq!(changed(&all), [true; 3]);
    }
}

fn example(folder: &str) -> [Value; 2] {
    objects_in(&repo(&format!("examples/{folder}"))).try_into().unwrap()
}

#[test]
fn shares_that_make_a_whole_are_evened_out_or_warned_of() {
    let [topology, deployment] = example("topology");
    let rules =
        json!([{"name": "a", "replicas": "34%"}, {"name": "b", "replicas": "33%"}, {"name": "c", "replicas": "33%"}]);
    let thirds = |rounding: &str| {
        yaml(&[
            with(topology.clone(), json!({"spec": {"replicas": 6, "rounding": rounding, "rules": rules}})),
            deployment.clone(),
        ])
    };
    let folder = Folder::new();
    folder.pipe("plan -", &thirds("AsWritten")).ok().says(&["[replicas-left-over]", "leaves 2 pods of 6 in no group"]);
    folder.pipe("plan -", &thirds("Even")).ok().says(&["a  2", "33%, rounded evenly"]);
    let rendered = folder.pipe("render - -o json", &thirds("Even")).ok().json();
    assert_eq!([1, 2, 3].map(|index| &rendered["items"][index]["spec"]["replicas"]), [2, 2, 2]);
    assert_eq!(folder.pipe("check - -o json", &thirds("even")).outline(), "deny field-type");
}

#[test]
fn a_split_warns_of_what_names_the_deployment_and_of_a_remainder_with_no_selector() {
    let [mut topology, deployment] = example("topology");
    topology["spec"]["rules"] = json!([{"name": "spot", "replicas": "30%", "selector": {"reference": "spot"}, "tolerations": [{"operator": "Exists"}]}]);
    let scaler = |name: &str| {
        let spec = json!({"scaleTargetRef": {"kind": "Deployment", "name": name}});
        json!({"apiVersion": "autoscaling/v2", "kind": "HorizontalPodAutoscaler", "metadata": {"name": name}, "spec": spec})
    };
    let (folder, input) = (Folder::new(), yaml(&[topology, deployment, scaler("web"), scaler("other")]));
    let rendered = folder.pipe("render - -o json", &input).ok();
    assert_eq!(rendered.stderr.matches("[reference-broken]").count(), 1);
    assert_eq!(rendered.json()["items"][2]["spec"]["template"]["spec"]["tolerations"], json!([{"operator": "Exists"}]));
    folder.pipe("plan -", &input).says(&["the remainder; with no selector it runs on any node"]);
}

#[test]
fn a_deployment_whose_pods_are_placed_stays_whole_and_is_checked_against_its_groups() {
    let ([topology, deployment], folder) = (example("placement"), Folder::new());
    let whole = [topology.clone(), deployment.clone()];
    assert_eq!(folder.pipe("render - -o json", &yaml(&whole)).ok().json()["items"], json!(whole));
    let spot = |patch: Value| json!({"rules": [with(topology["spec"]["rules"][0].clone(), patch)]});
    for (of_topology, of_pod, expected) in [
        (json!({}), json!({}), ""),
        (json!({}), json!({"nodeSelector": {"pool": "spot"}}), "warn placement-conflict"),
        (json!({"rules": [{"name": "a", "replicas": 30}, {"name": "b", "replicas": "50%+"}]}), json!({}), ""),
        (
            json!({"rules": [{"name": "a", "replicas": "60%"}, {"name": "b", "replicas": "1/2"}]}),
            json!({}),
            "deny replicas-exceed-total, note not-checked",
        ),
        (json!({"placement": null, "replicas": 4, "rules": []}), json!({}), "warn topology-unused"),
        (spot(json!({"fallbackAfter": "soon"})), json!({}), "deny placement-invalid, note not-checked"),
        (spot(json!({"replicas": null})), json!({}), "deny placement-invalid, note not-checked"),
        (
            spot(json!({"tolerations": [{"key": "spot", "value": true}]})),
            json!({}),
            "deny placement-invalid, note not-checked",
        ),
        (
            spot(json!({"tolerations": [{"key": "spot", "efect": "NoSchedule"}]})),
            json!({}),
            "deny field-unknown, note not-checked",
        ),
    ] {
        let objects = [
            with(topology.clone(), json!({"spec": of_topology})),
            with(deployment.clone(), json!({"spec": {"template": {"spec": of_pod}}})),
        ];
        assert_eq!(folder.pipe("check - -o json", &yaml(&objects)).outline(), expected, "{of_topology} {of_pod}");
    }
}

#[test]
#[ignore = "needs Helm: run scripts/test"]
fn helm_renders_through_the_plugin() {
    let folder = Folder::new();
    folder.write("web/Chart.yaml", "apiVersion: v2\nname: web\nversion: 1.0.0\n");
    folder.write("web/templates/all.yaml", yaml(&example("topology")));
    let binaries = std::path::Path::new(env!("CARGO_BIN_EXE_skewgate")).parent().unwrap();
    let helm = |args: &[&str]| {
        let mut helm = std::process::Command::new("helm");
        helm.current_dir(folder.path()).env("HOME", folder.path()).env("XDG_DATA_HOME", folder.path());
        run(helm.env("PATH", format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap())).args(args), "").ok()
    };
    helm(&["plugin", "install", repo("integrations/helm").to_str().unwrap()]);
    helm(&["template", "web", "./web", "--post-renderer", "skewgate"]).says(&["name: web-spot", "name: web-steady"]);
}
