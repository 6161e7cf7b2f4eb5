//! Every case goes to the webhook and to `check`, and their findings must match word for word.
//! Only those about Nodes, which are never sent, about API versions that nothing serves, and about
//! having no cluster to look in stay offline.

use indexmap::IndexMap;

use serde_json::{Value, json};

use crate::cases::{Case, all_cases, carriers, cluster_api, cluster_api_providers, edges, policy, preset_cases};
use crate::policies::{own_crd_cases, settings_cases};
use crate::released::FIRST_RELEASE;
use crate::support::{Api, ControlPlane, Crds, Installation, crd, objects_in, repo, with};

#[derive(Debug, Default, PartialEq)]
struct Lines {
    errors: Vec<String>,
    warnings: Vec<String>,
}

impl Lines {
    /// Less those about the other side of a fit, which live is any other case's object.
    fn sorted(mut self) -> Self {
        let is_of_fit = |line: &String| line.starts_with("[version-misfit]") || line.contains("(it may run on ");
        let is_own = |line: &String| !is_of_fit(line) || (line.contains(" in the cluster") && !line.contains("Talos"));
        self.errors.retain(is_own);
        self.warnings.retain(is_own);
        self.errors.sort();
        self.warnings.sort();
        self
    }
}

/// The one thing that only the CLI says, since only it has the flag.
const CONTEXT_HINT: &str = r#", or if ClusterClass "standard" chains upgrades, pass it with --context"#;

fn offline(case: &Case) -> Lines {
    let report = case.check().json();
    let of = |severity: &str| {
        let findings = report["findings"].as_array().unwrap().iter().filter(|finding| finding["severity"] == severity);
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        findings
            .map(|finding| {
                let message = text(&finding["message"]).replace(CONTEXT_HINT, "");
                format!("[{}] {}: {message}", text(&finding["code"]), text(&finding["field"]))
            })
            .collect()
    };
    Lines { errors: of("error"), warnings: of("warning") }.sorted()
}

fn live(api: &Api, case: &Case) -> Lines {
    let (refusal, mut warnings) = api.write(&case.new, case.old.is_some());
    // A refusal that is not skewgate's stays whole, and so matches nothing.
    let refusal = refusal.unwrap_or_default();
    let denial = refusal.split_once("denied the request: ").map_or(&*refusal, |(_, lines)| lines);
    warnings.retain(|warning| warning.starts_with('['));
    Lines { errors: denial.lines().map(String::from).collect(), warnings }.sorted()
}

fn assert_parity(cluster: &ControlPlane, cases: impl Iterator<Item = Case>) {
    let namespace = |index: usize| format!("case-{index}");
    let place = |index, object: Value| match object["apiVersion"].as_str().unwrap().starts_with("kubermatic") {
        true => with(object, json!({"metadata": {"name": namespace(index)}})),
        false => with(object, json!({"metadata": {"namespace": namespace(index)}})),
    };
    let version = format!("--control-plane {}", cluster.version());
    let placed = |(index, case): (usize, Case)| {
        // A policy's `prod` stands for the namespace of its case.
        let moved =
            |spec: &Value| spec.to_string().replace("\"prod\"", &format!("{:?}", namespace(index))).parse().unwrap();
        Case { policy: case.policy.as_ref().map(moved), ..case.map(|object| place(index, object)).flags(&version) }
    };
    let cases: Vec<_> = cases.enumerate().map(placed).collect();
    let namespaces = (0..cases.len())
        .map(|index| json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace(index)}}));
    // Stored before the webhook is there, since many of them are faulty.
    let stored = cases.iter().flat_map(|case| case.context.iter().chain(&case.old).cloned());
    cluster.store(&namespaces.chain(stored).collect::<Vec<_>>());

    // With the chart's account, so that a lookup that no guard declares fails here.
    let installation = Installation::by_helm(cluster, "");
    let _replicas = installation.start::<1>();
    let mut by_policy: IndexMap<_, Vec<_>> = IndexMap::from([(None, Vec::new())]);
    cases.iter().for_each(|case| by_policy.entry(case.policy.clone()).or_default().push(case));
    for (spec, cases) in by_policy {
        if let Some(spec) = spec {
            cluster.send("apply --server-side", &[policy("test", spec)]).ok();
            cluster.await_condition("test", "Ready", "the policy is in force");
        }
        for case in cases {
            assert_eq!(live(&installation.api, case), offline(case), "{}", case.name);
        }
    }
}

pub const SYSTEMS: &[&str] =
    &["polardbx", "cluster-api", "cockroachdb", "arangodb", "kubermatic", "machine-controller"];

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn on_the_operators_crds() {
    let cluster = ControlPlane::start();
    cluster.install_crds(Crds::Best, SYSTEMS, None);
    assert_parity(&cluster, all_cases().filter(|case| !case.breaks_schema && !case.name.ends_with("offline")));
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn on_crds_that_store_v1beta1() {
    let cluster = ControlPlane::start();
    cluster.install_crds(Crds::Best, &["cluster-api"], Some("v1beta1"));
    let cases = cluster_api::cases().into_iter().filter(|case| !case.breaks_schema);
    assert_parity(&cluster, cases.map(|case| case.map(cluster_api::to_v1beta1)));
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn on_crds_that_let_any_type_through() {
    let cluster = ControlPlane::start();
    cluster.install_crds(Crds::StandIns, SYSTEMS, None);
    let edges = edges::table()
        .into_iter()
        .map(|(case, _)| case)
        .filter(|case| !case.new["apiVersion"].as_str().unwrap().ends_with("/v9"));
    assert_parity(&cluster, all_cases().filter(|case| case.breaks_schema).chain(edges));
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn under_policies_and_presets() {
    let cluster = ControlPlane::start();
    cluster.install_crds(Crds::StandIns, &["cluster-api", "polardbx", "presets"], None);
    assert_parity(
        &cluster,
        [settings_cases(), own_crd_cases(), crate::engine::cases(), preset_cases(&FIRST_RELEASE.path("presets/tests"))]
            .into_iter()
            .flatten(),
    );
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn on_other_providers_crds() {
    let cluster = ControlPlane::start();
    let of = |(group, kind): (&str, &str)| {
        crd(&format!("{group}.cluster.x-k8s.io/v1beta2"), kind, &format!("{}s", kind.to_lowercase()))
    };
    cluster.send("create", &cluster_api_providers::PROVIDERS.map(of)).ok();
    cluster.install_crds(Crds::Best, &["cluster-api"], None);
    assert_parity(&cluster, cluster_api_providers::cases().into_iter());
}

#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn in_every_carrier() {
    let cluster = ControlPlane::start();
    cluster.send("create", &carriers::crds()).ok();
    cluster.install_crds(Crds::StandIns, &[], None);
    assert_parity(&cluster, carriers::cases().into_iter());
}

/// For each kind in the catalogue, one case of its suite that finds something and one that does not.
#[test]
#[ignore = "needs a control plane: run scripts/test"]
fn in_every_systems_own_resource() {
    let systems =
        objects_in(&repo("presets")).into_iter().filter_map(|it| it["spec"]["systems"].as_array().cloned()).flatten();
    let fields = Vec::from_iter(
        systems.filter_map(|it| it["resources"].as_array().cloned()).flatten().filter(|it| it["isFile"] != true),
    );
    let (mut crds, mut cases) = (IndexMap::new(), IndexMap::new());
    for case in preset_cases(&repo("presets/tests")) {
        let [api_version, kind] = ["apiVersion", "kind"].map(|key| case.new[key].as_str().unwrap().to_owned());
        let group = api_version.split('/').next().unwrap().to_owned();
        let resources = fields.iter().map(|field| &field["resource"]);
        let Some(resource) = resources.into_iter().find(|it| it["group"] == *group && it["kind"] == *kind) else {
            continue;
        };
        let definition = crd(&api_version, &kind, resource["plural"].as_str().unwrap());
        if *crds.entry((group.clone(), kind.clone())).or_insert(definition.clone()) == definition {
            let key = (case.policy.clone(), group, kind, case.expected.clone());
            cases.entry(key).or_insert(case.under(json!({"presets": ["all"]})));
        }
    }
    assert!(crds.len() > 25, "{}", crds.len());
    let cluster = ControlPlane::start();
    cluster.send("create", &Vec::from_iter(crds.into_values())).ok();
    cluster.install_crds(Crds::StandIns, &[], None);
    assert_parity(&cluster, cases.into_values());
}
