//! `path --write` and `check --fix`.

use std::collections::BTreeMap;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;

use rayon::prelude::*;
use regex_lite::Regex;

use crate::support::rows::{as_on_windows, change};
use crate::support::{Git, files_in};

const LONGHORN: &str = "@RELEASE@\n  chart:\n    spec:\n      chart: longhorn\n      version:";
const CHECK: &str = "check . --base HEAD --preset all";
/// It ends before the version of its workers.
const CLUSTER: &str = "---\napiVersion: cluster.x-k8s.io/v1beta1\nkind: Cluster\nmetadata: {name: a}\n\
                       spec: {controlPlaneRef: {kind: KubeadmControlPlane, name: a}}\n\
                       ---\napiVersion: cluster.x-k8s.io/v1beta1\nkind: MachineDeployment\nmetadata: {name: a}\n\
                       spec: {clusterName: a, template: {spec: {version:";
const K3S_IMAGE: &str = "upgrade: {image: rancher/k3s-upgrade}";

fn repository(files: &str) -> Git {
    change(&format!("\n-- {}", files.replace("@LONGHORN_CHART@", LONGHORN)).replace("@DATA@", DATA), |text| text)
}

const DATA: &str = "volumes: ['./data:/var/lib/postgresql/data']";

fn contents(git: &Git) -> BTreeMap<PathBuf, Vec<u8>> {
    let files = files_in(git.path()).into_iter().filter(|path| !path.iter().any(|name| name == ".git"));
    files.map(|path| (path.clone(), std::fs::read(path).unwrap())).collect()
}

fn read(git: &Git, name: &str) -> String {
    std::fs::read_to_string(git.path().join(name)).unwrap()
}

/// A cluster, with each version in some spelling and some kind of file. Gives the system and its goal too.
fn random_cluster(seed: u64) -> (Git, String, u32) {
    let random = &mut fastrand::Rng::with_seed(seed);
    let minor = random.u32(29..=31);
    let quoted =
        |random: &mut fastrand::Rng, text: String| format!("{0}{text}{0}", random.choice(["", "\"", "'"]).unwrap());
    let patch = random.u32(0..4);
    let (system, kubernetes) = match seed % 4 {
        0 => (
            "talos-kubernetes",
            format!(
                "talconfig.yaml\ntalosVersion: v1.{}.1\nkubernetesVersion: {} # ours",
                minor - 23,
                quoted(random, format!("v1.{minor}.{patch}"))
            ),
        ),
        1 => (
            "k3s",
            format!(
                "plan.yaml\napiVersion: upgrade.cattle.io/v1\nkind: Plan\nmetadata: {{name: server}}\nspec:\n  {K3S_IMAGE}\n  version:   {}",
                quoted(random, format!("v1.{minor}.{patch}+k3s1"))
            ),
        ),
        2 => (
            "eks",
            format!("main.tf\n@EKS@ \"1.${{var.minor}}\"\n}}\nvariable \"minor\" {{ default = {minor} }} # 1.{minor}"),
        ),
        _ => (
            "cluster-api",
            format!(
                "cp.yaml\napiVersion: controlplane.cluster.x-k8s.io/v1beta1\nkind: KubeadmControlPlane\nmetadata: {{name: a}}\nspec: {{version: {}}}\n{CLUSTER} v1.{}.0}}}}}}",
                quoted(random, format!("v1.{minor}.{patch}")),
                minor - 3
            ),
        ),
    };
    let mut files = vec![kubernetes];
    let add_ons = [
        ("cert-manager", format!("v1.{}.0", minor - 15)),
        ("kyverno", format!("3.{}.0", minor - 27)),
        ("longhorn", format!("1.{}.0", minor - 23)),
    ];
    for (chart, version) in add_ons.into_iter().filter(|_| random.u8(0..4) > 0).collect::<Vec<_>>() {
        let version = quoted(random, version);
        files.push(match random.u8(0..3) {
            0 => format!("{chart}.yaml\napiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: {chart}}}\nspec:\n  chart: {{spec: {{chart: {chart}, version: {version}}}}}"),
            1 => format!("{chart}.yaml\n# Pinned é\napiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: {chart}}}\nspec:\n  source:\n    repoURL: https://charts.{chart}.io\n    chart: {chart}\n    targetRevision: {version}  # pinned"),
            _ => format!("{chart}.yaml\napiVersion: helm.cattle.io/v1\nkind: HelmChart\nmetadata: {{name: {chart}}}\nspec: {{repo: 'https://{chart}.io', chart: {chart}, version: {version}}}"),
        });
    }
    let save = if random.bool() { as_on_windows } else { |text| text };
    let files = files
        .join("\n-- ")
        .replace("chart: cert-manager, version", "chart: cert-manager, sourceRef: {name: jetstack}, version");
    (change(&format!("\n-- {files}"), save), system.to_owned(), minor + random.u32(1..=3))
}

#[test]
fn repeating_a_write_reaches_the_goal_by_steps_that_pass_and_changes_only_versions() {
    (0..16).into_par_iter().for_each(|seed| {
        let (git, system, goal) = random_cluster(seed);
        let write = format!("path {system} 1.{goal} --context . --write -o json");
        for steps in 0.. {
            let (mut expected, run) = (contents(&git), git.skewgate(&write));
            assert!(run.code == 0 && steps < 30, "seed {seed}: {run:?}");
            let written = run.json()["written"].as_array().unwrap().clone();
            for edit in &written {
                let [file, from, to] = ["file", "from", "write"].map(|key| edit[key].as_str().unwrap());
                let bytes = expected.get_mut(&git.path().join(file)).unwrap();
                let mut lines = Vec::from_iter(std::str::from_utf8(bytes).unwrap().split('\n').map(str::to_owned));
                // In Terraform, the line has only the minor.
                let [from, to] =
                    [from, to].map(|it| if file.ends_with(".tf") { it.trim_start_matches("1.") } else { it });
                let line = &mut lines[edit["line"].as_u64().unwrap() as usize - 1];
                *line = line.replacen(from, to, 1);
                *bytes = lines.join("\n").into_bytes();
            }
            assert!(contents(&git) == expected, "seed {seed}: {}", git.git("diff").stdout);
            if written.is_empty() {
                assert!(steps > 0, "seed {seed}");
                break;
            }
            git.skewgate(CHECK).ok();
            git.commit();
        }
        let audit = git.skewgate("audit . -o json").json();
        let own = audit["pins"].as_array().unwrap().iter().find(|pin| pin["system"] == system).unwrap();
        assert!(
            Regex::new(&format!(r"^v?1\.{goal}\b")).unwrap().is_match(own["version"].as_str().unwrap()),
            "seed {seed}"
        );
    });
}

#[test]
fn an_edited_file_keeps_its_encoding_its_line_ends_and_its_mode() {
    let text = |version: &str| {
        format!("# 1.5.1 é\napiVersion: v2\ndependencies:\n- {{name: longhorn, version: \"{version}\"}} # 1.5.1")
    };
    let utf16 =
        |text: String, bytes: fn(u16) -> [u8; 2]| Vec::from_iter(as_on_windows(text).encode_utf16().flat_map(bytes));
    let ways: [&dyn Fn(String) -> Vec<u8>; 6] = [
        &|text| format!("{text}\n").replace('\n', "\r").into_bytes(),
        &|text| as_on_windows(text).into_bytes(),
        &|text| text.replacen('\n', "\r\n", 1).into_bytes(),
        // Latin-1
        &|text| text.chars().map(|c| c as u8).collect(),
        &|text| utf16(text, u16::to_le_bytes),
        &|text| utf16(text, u16::to_be_bytes),
    ];
    for save in ways {
        let git = Git::new();
        let path = git.write("Chart.yaml", save(text("1.5.1")));
        std::fs::set_permissions(&path, PermissionsExt::from_mode(0o750)).unwrap();
        git.skewgate("path longhorn 1.6 --context . --write").ok();
        assert_eq!(std::fs::read(&path).unwrap(), save(text("1.6.4")));
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o750);
    }
}

#[test]
fn with_one_read_only_file_none_is_written() {
    let plan = |name| {
        format!(
            "{name}.yaml\napiVersion: upgrade.cattle.io/v1\nkind: Plan\nmetadata: {{name: {name}}}\nspec: {{{K3S_IMAGE}, version: v1.27.4+k3s1}}"
        )
    };
    let git = repository(&["agent", "server"].map(plan).join("\n-- "));
    let set_mode =
        |mode| std::fs::set_permissions(git.path().join("server.yaml"), PermissionsExt::from_mode(mode)).unwrap();
    let before = contents(&git);
    set_mode(0o444);
    git.skewgate("path k3s 1.28 --context . --write")
        .exits(2)
        .says(&["server.yaml, so no file was changed: it is read-only"]);
    assert_eq!(contents(&git), before);
    set_mode(0o644);
    git.skewgate("path k3s 1.28 --context . --write")
        .ok()
        .says(&["agent.yaml:4: v1.27.4+k3s1 -> v1.28.15+k3s1", "server.yaml:4"]);
}

#[test]
fn a_link_stays_a_link() {
    let git = repository("real/release.yaml\n@LONGHORN_CHART@ 1.5.1");
    symlink("real/release.yaml", git.path().join("link.yaml")).unwrap();
    git.skewgate("path longhorn 1.6 --context link.yaml --write").ok();
    assert!(git.path().join("link.yaml").is_symlink() && read(&git, "real/release.yaml").contains("1.6.4"));
}

#[test]
fn what_an_edit_cannot_do_is_left_alone_with_the_reason() {
    let digest = format!("sha256:{}", "a".repeat(64));
    for (files, route, reason) in [
        (
            format!("compose.yaml\nservices: {{db: {{image: 'postgres:12.1@{digest}', @DATA@}}}}"),
            "postgres 12.22",
            "a digest decides",
        ),
        ("compose.yaml\nservices: {db: {image: 'postgres:12.1', @DATA@}}".into(), "postgres 13", "run pg_upgrade"),
        ("compose.yaml\nservices: {db: {image: 'postgres:12.3', @DATA@}}".into(), "postgres 12.1", "only upgrades"),
        ("a.yaml\n@LONGHORN_CHART@ 103.3.0+up1.5.1".into(), "longhorn 1.6", "no exact version to write"),
        ("a.yaml\n@LONGHORN_CHART@ 1.5.1\n  values: {a: 'ENC[AES256_GCM,data:a]'}".into(), "longhorn 1.6", "SOPS"),
        ("main.tf\n@EKS@ 1.29\n}".into(), "eks 1.30", "quote the version"),
        ("main.tf\n@EKS@ \"1.${10 + 19}\"\n}".into(), "eks 1.30", "put together from parts"),
    ] {
        let git = repository(&files);
        let before = contents(&git);
        git.skewgate(&format!("path {route} --context . --write")).exits(1).says(&["Nothing was written", reason]);
        assert_eq!(contents(&git), before, "{files}");
    }
}

#[test]
fn a_shared_line_is_edited_only_if_the_step_is_legal_in_every_environment() {
    let cluster = |name, talos| {
        format!(
            "clusters/{name}/kustomization.yaml\nresources: [../../base]\n-- clusters/{name}/talconfig.yaml\ntalosVersion: v1.9.0\nkubernetesVersion: {talos}"
        )
    };
    let base = "base/kustomization.yaml\nresources: [a.yaml]\n-- base/a.yaml\n@RELEASE@ {chart: {spec: {chart: kyverno, version: 3.2.0}}}";
    let with_prod_at =
        |version| repository(&[base.to_owned(), cluster("dev", "v1.29.0"), cluster("prod", version)].join("\n-- "));
    // The other environment counts, even if the context leaves it out.
    for context in [". --env dev", "clusters/dev"] {
        let (git, write) = (with_prod_at("v1.27.0"), format!("path kyverno 1.13 --write --context {context}"));
        git.skewgate(&write).exits(1).says(&["base/a.yaml:4 also sets it for prod", "Kubernetes 1.28 to 1.31"]);
        assert_eq!(git.git("status --porcelain").stdout, "");
        let git = with_prod_at("v1.28.0");
        git.skewgate(&write).ok().says(&["3.2.0 -> 3.3.9", "That makes the step in prod too."]);
    }
}

#[test]
fn a_route_starts_from_the_context_and_at_the_goal_changes_nothing() {
    let git = repository("a.yaml\n@LONGHORN_CHART@ 1.5.1");
    git.skewgate("path longhorn 1.7 --context .").ok().says(&[
        "1.5.1 -> 1.7: 2 steps",
        "Longhorn to 1.6",
        "write 1.6.4 in a.yaml:8",
    ]);
    for versions in ["1.5", "1.4 1.5"] {
        git.skewgate(&format!("path longhorn {versions} --context . --write")).ok().says(&["0 steps"]);
    }
    assert_eq!(git.git("status --porcelain").stdout, "");
    git.skewgate("path longhorn 1.7").exits(2).says(&["give the version that runs"]);
    git.skewgate("path cilium 1.17 --context .").exits(2).says(&["no version of that system"]);
}

#[test]
fn a_fix_goes_as_far_as_passes_or_says_why_it_cannot() {
    let talos = "talconfig.yaml\ntalosVersion: v1.7.0\nkubernetesVersion:";
    for (files, code, said) in [
        ("a.yaml\n@LONGHORN_CHART@ \"<<1.5.1|1.8.1>>\" # a".to_owned(), 0, "fixed a.yaml:8: 1.8.1 -> 1.6.4"),
        (format!("{talos} v<<1.29.1|1.32.0>>"), 0, "v1.32.0 -> v1.30.14"),
        (format!("{talos} v<<1.30.1|1.31.0>>"), 0, "v1.31.0 -> v1.30.14"),
        (format!("{talos} v<<1.30.14|1.31.0>>"), 1, "no version on its way passes"),
        (format!("{talos} v<<1.30.99|1.31.0>>"), 1, "no version on its way passes"),
        ("a.yaml\n@LONGHORN_CHART@ <<1.8.1|1.5.1>>".to_owned(), 1, "it is no upgrade"),
        ("compose.yaml\nservices: {db: {image: 'postgres:<<12.1|14.1>>', @DATA@}}".to_owned(), 1, "needs a migration; run pg_upgrade"),
        ("Chart.yaml\napiVersion: v2\ndependencies:\n- name: longhorn\n  version: <<1.5.1|1.7.1>> # skewgate: allow version-skip=1.5.1..1.7.1".to_owned(), 0, "1 warning"),
    ] {
        let git = repository(&files);
        let before = contents(&git);
        git.skewgate(&format!("{CHECK} --fix")).exits(code).says(&[said]);
        assert_eq!(contents(&git) != before, said.contains("->"), "{files}");
        git.skewgate(CHECK).exits(code);
    }
    repository("a.yaml\na: 1").skewgate("check . --fix").exits(2).says(&["--fix needs the old versions"]);
}

#[test]
fn a_fix_for_one_environment_breaks_no_other() {
    let git = repository(
        "base/kustomization.yaml\nresources: [a.yaml]\n-- base/a.yaml\n@LONGHORN_CHART@ <<1.5.1|1.8.1>>\n\
         -- dev/kustomization.yaml\nresources: [../base]\n-- prod/kustomization.yaml\nresources: [../base]\n\
         <<patches: [{target: {kind: HelmRelease}, patch: '[{op: replace, path: /spec/chart/spec/version, value: 1.7.1}]'}]|>>",
    );
    let before = contents(&git);
    for narrowed in [". --env dev", "dev"] {
        git.skewgate(&format!("check {narrowed} --base HEAD --preset all --fix"))
            .exits(1)
            .says(&["passes in every environment"]);
        assert_eq!(contents(&git), before);
    }
}

#[test]
fn a_fix_mends_every_refused_line_also_of_a_system_that_only_warns() {
    let git = repository(
        "a.yaml\n@LONGHORN_CHART@ <<1.5.1|1.8.1>>\n-- Chart.yaml\napiVersion: v2\ndependencies: [{name: cilium, version: <<1.13.0|1.16.0>>}]",
    );
    let report = git.skewgate("check . --base HEAD --fix -o json").ok().json();
    let changes = report["changes"].as_array().unwrap().iter().map(|it| format!("{} {}", it["to"], it["verdict"]));
    assert_eq!(Vec::from_iter(changes), ["\"1.6.4\" \"allowed\"", "\"1.14.19\" \"allowed\""]);
}
