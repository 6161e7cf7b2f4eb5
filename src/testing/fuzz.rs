//! Bad input for the parsers that this project wrote. `tests/e2e/fuzz.rs` has the server and the guards.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use k8s_openapi::api::admissionregistration::v1::ValidatingWebhookConfiguration;

use super::fuzzer::Fuzzer;
use super::{object, objects};
use crate::cluster::registration::{Address, Configuration, Endpoint};
use crate::judge::{Claims, Engine};
use crate::object::FieldPath;
use crate::policy::{Policy, Settings};
use crate::rules::{Image, Quantity, Share, Version};
use crate::source::{Contents, File, Files, Loaded, Source};

/// `read` says whether it took the input. Both answers have to come up, or the inputs show nothing.
fn feed<T: std::fmt::Debug>(quick: usize, mut make: impl FnMut(&mut Fuzzer) -> T, read: impl Fn(&T) -> bool) {
    let (mut fuzzer, cases) = (Fuzzer::new(), Fuzzer::cases(quick));
    let is_taken =
        |input: T| catch_unwind(AssertUnwindSafe(|| read(&input))).unwrap_or_else(|_| panic!("on {input:?}"));
    let taken = (0..cases).map(|_| make(&mut fuzzer)).map(is_taken).filter(|taken| *taken).count();
    println!("{cases} inputs, {taken} taken");
    assert!(taken > cases / 200 && taken < cases);
}

fn feed_text(samples: &[&str], read: impl Fn(&str) -> bool) {
    let make = |fuzzer: &mut Fuzzer| {
        let sample = *fuzzer.pick(samples);
        fuzzer.text(sample)
    };
    feed(5000, make, |text| read(text));
}

#[test]
fn shares() {
    feed_text(&["3", "30%", "30%+", "1/3"], |text| {
        let Ok(share) = text.parse::<Share>() else { return false };
        assert!(share.of(7) <= share.of(i32::MAX as u64));
        true
    });
}

#[test]
fn versions() {
    feed_text(&["v1.33.4", "24.3", "1.2.3-rc.1+k3s2", "v1.31.4-eks-cb19647"], |text| {
        let Some(version) = Version::parse(text) else { return false };
        assert!(Version::parse(&version.to_string()).unwrap().compare(&version).is_eq());
        true
    });
}

#[test]
fn image_references() {
    feed_text(&["db:1.2", "example.com:5000/a/b:v1@sha256:00ff", "db"], |text| {
        let image = Image::split(text);
        assert!(image.tag.is_none_or(|tag| text.contains(tag) && !tag.contains(['/', '@', ':'])));
        !image.is_latest()
    });
}

#[test]
fn quantities() {
    feed_text(&["500m", "1.5Gi", "1e3", "+.5"], |text| {
        let Some(amount) = Quantity::parse(text) else { return false };
        assert_eq!(Quantity::parse(&amount.to_string()), Some(amount));
        assert!(amount.rounded_up_to_millis() >= amount);
        true
    });
}

#[test]
fn field_paths() {
    let deployment = objects(include_str!("../../examples/deployments/web.yaml")).remove(0);
    feed_text(&["spec.template.spec.containers[name=app].image", r#"spec.a["b.c/d"][0]"#, "spec.x[*].y"], |text| {
        let Ok(path) = FieldPath::parse(text) else { return false };
        assert!(deployment.follow(&deployment.locate(&path)).exists() >= deployment.follow(&path).exists());
        !deployment.node().to_tree().unwrap().remove_all(&path)
    });
}

#[test]
fn manifests() {
    let samples = [
        include_str!("../../examples/topology/web.yaml"),
        include_str!("../../examples/polardbx/three-zones.yaml"),
        "apiVersion: v1\r\nkind: List\r\nitems:\r\n- &a {apiVersion: v1, kind: A, spec: !!binary YQ==}\r\n- <<: *a\r\n  b: |\r\n    é\r\n--- # b\r\n",
        r#"{"apiVersion": "v1", "kind": "A", "spec": {"a": [1e3, "\u00e9", null]}} {"apiVersion": "v1", "kind": "B"}"#,
    ];
    let make = |fuzzer: &mut Fuzzer| {
        let sample = *fuzzer.pick(&samples);
        fuzzer.bytes(sample.as_bytes())
    };
    feed(2000, make, |bytes| match Loaded::read("a.yaml", bytes.clone()) {
        Ok(loaded) => {
            let field = FieldPath::from("spec.rules").index(1).key("name");
            loaded.objects.iter().for_each(|document| drop(document.place_of(&field)));
            true
        }
        Err(unreadable) => crate::report::text::write_unreadable(&unreadable, &mut std::io::sink()).is_err(),
    });
}

#[test]
fn deployers() {
    let samples = [
        (
            "helmfile.yaml.gotmpl",
            "environments: {a: {values: [{v: [1.7.2, {b: é}]}]}}\n---\n{{ define \"c\" }}{{ . | toYaml | nindent 4 }}{{ end }}\nreleases:\n{{- range $i, $v := .Values.v }}\n- name: {{ printf \"%s-%d\" \"a\" $i | trunc 3 }}\n  chart: {{ env \"A\" | default \"a/longhorn\" | replace \"a\" \"b\" }}\n  version: {{ include \"c\" $v }}\n{{ end }}\n",
        ),
        ("set.yaml", include_str!("../../examples/argo-cd/longhorn.yaml")),
        (
            "fleet.yaml",
            "helm: {chart: a, version: 1.2}\ntargetCustomizations: [{clusterName: b, helm: {valuesFiles: [fleet.yaml]}}]",
        ),
        ("a.sh", "# skewgate: system=longhorn chart=é/b\nV='v1.2.3+é' // renovate: depName=a\n"),
    ];
    let engine = Engine::new(Settings::merge([], &[]).unwrap());
    let make = |fuzzer: &mut Fuzzer| {
        let (name, text) = *fuzzer.pick(&samples);
        (name, fuzzer.text(text))
    };
    feed(2000, make, |(name, text)| {
        let files = Files::new(vec![Contents::of(Source::new(File::named(name), text)).into()], None);
        Claims::new(&engine).build(&files).problems.is_empty()
    });
}

#[test]
fn terraform_and_compose() {
    let expressions = include_str!("../../tests/e2e/differential/expressions.txt");
    let modules = expressions.lines().map(|it| {
        let locals = "locals {\n  list = [\"x\", \"y\"]\n  map = { a = \"1\", a = 1.30 }\n  on = var.a.b\n  series = local.map[terraform.workspace]\n}";
        let variable = "variable \"a\" {\n  type = object({ b = optional(bool, true) })\n  default = {}\n}";
        let call = "module \"m\" { source = \"./m\" }\nmoved {\n  from = a.b[0]\n  to = helm_release.a\n}";
        ("main.tf", format!("{locals}\n{variable}\n{call}\nresource \"helm_release\" \"a\" {{\n  count = 2\n  version = {it}\n}}\n"))
    });
    let others = [
        ("main.tf", include_str!("../../examples/terraform/main.tf")),
        (
            "terragrunt.hcl",
            "include { path = \"terragrunt.hcl\" }\nterraform { source = \"tfr:///terraform-aws-modules/eks/aws\" }\ninputs = merge(read_terragrunt_config(\"a\", {}), { cluster_version = <<-A\n  é${get_env(\"A\", 1.2)}\n  A\n})\n",
        ),
        (
            "compose.yaml",
            "include: [é]\nservices:\n  a: {image: \"postgres:${A:-${B+é}$$1}\", extends: b, volumes: [\"./é:/a:ro\"]}\n  b: {command: \"a 'b c'\", tmpfs: /a}\n",
        ),
    ];
    let samples =
        Vec::from_iter(modules.chain(others.into_iter().cycle().take(30).map(|(name, text)| (name, text.to_owned()))));
    let engine = Engine::new(Settings::merge([], &[]).unwrap());
    let make = |fuzzer: &mut Fuzzer| {
        let (name, text) = fuzzer.pick(&samples);
        (*name, fuzzer.text(text))
    };
    feed(5000, make, |(name, text)| {
        let file = |name: &str, text: &str| {
            Contents::of(Source::new(File::below(Path::new(""), Path::new(name)), text)).into()
        };
        let files = Files::new(vec![file(name, text), file("m/main.tf", "output \"a\" { value = 1 }")], None);
        let build = Claims::new(&engine).build(&files);
        build.problems.is_empty() && !build.environments.is_empty()
    });
}

#[test]
fn policies() {
    let texts = [
        include_str!("../../examples/policies/own-crd.yaml"),
        include_str!("../../examples/policies/settings.yaml"),
        include_str!("../../examples/policies/stateless-sql.yaml"),
        include_str!("../../presets/percona-mongodb.yaml"),
    ];
    let samples = texts.map(|text| objects(text)[0].to_value().unwrap());
    let make = |fuzzer: &mut Fuzzer| {
        let mut policy = fuzzer.pick(&samples).clone();
        fuzzer.value(&mut policy["spec"]);
        policy
    };
    let endpoint =
        Endpoint { address: Address::Url("https://localhost".into()), ca_bundle: Vec::new(), places_pods: true };
    feed(400, make, |policy| {
        let Ok(policy) = Policy::read(&object(policy)) else { return false };
        // What is accepted can be used.
        let engine = Engine::new(Settings::merge([&policy], &[]).unwrap());
        ValidatingWebhookConfiguration::desired(&engine, &endpoint).1.is_empty()
    });
}
