//! The evaluator against the plans of OpenTofu and Terragrunt. Only the built-in `terraform_data` is used, so
//! nothing is downloaded.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{AUDIT, build, each_row, table};
use crate::support::Folder;
use crate::support::tofu::{POLICY, plan};

/// By address.
type Versions = BTreeMap<String, String>;

fn planned(plan: &str) -> Versions {
    let plan: Value = serde_json::from_str(plan).unwrap();
    let entry = |it: &Value| {
        let version = &it["change"]["after"]["input"]["version"];
        (it["address"].as_str().unwrap().to_owned(), version.as_str().map_or(version.to_string(), str::to_owned))
    };
    plan["resource_changes"].as_array().unwrap().iter().map(entry).collect()
}

fn audited(folder: &Folder) -> Versions {
    folder.write(".skewgate.yaml", POLICY);
    let report = folder.skewgate(AUDIT).json();
    assert!(super::files_that_fail(&report).is_empty(), "{}", report["findings"]);
    let entry =
        |it: &Value| (it["object"]["name"].as_str().unwrap().to_owned(), it["version"].as_str().unwrap().to_owned());
    report["pins"].as_array().unwrap().iter().map(entry).collect()
}

fn agree(own: Versions, real: Versions, expected: &str) -> Result<(), String> {
    let mut versions = Vec::from_iter(real.values().cloned());
    versions.sort();
    (own == real && versions.join(" ") == expected)
        .then_some(())
        .ok_or(format!("the program gives {real:?}, and skewgate {own:?}"))
}

#[test]
#[ignore = "needs OpenTofu: run scripts/test"]
fn each_expression_has_the_value_that_opentofu_gives_it() {
    let (folder, expressions) = (Folder::new(), table("expressions"));
    let resource = |(index, it)| {
        format!("resource \"terraform_data\" \"e{index}\" {{ input = {{ version = \"e{index}(${{{it}}})\" }} }}\n")
    };
    folder.write("main.tf", String::from_iter(expressions.lines().enumerate().map(resource)));
    folder.write("locals.tf", LOCALS);
    folder.write("versions.yaml", "db: '16.4'\n");
    folder.write("VERSION", "1.2.3\n");
    folder.write("template.tftpl", "%{ for it in items ~}\n  - ${upper(it)}\n%{ endfor ~}\n");
    let (own, real) = (audited(&folder), planned(&plan(&folder, "")));
    assert_eq!(real.len(), expressions.lines().count());
    let differing = Vec::from_iter(
        real.iter().map(|(address, it)| (it, own.get(address))).filter(|(real, own)| Some(*real) != *own),
    );
    assert!(differing.is_empty(), "OpenTofu's, and skewgate's: {differing:#?}");
}

const LOCALS: &str = r#"
locals {
  series  = "1.33"
  on      = true
  list    = ["x", "y", "z"]
  map     = { b = "2", a = "1" }
  objects = [{ name = "a", size = 1 }, { name = "b", size = 2 }]
  heredoc = <<-TEXT
    first:
      second: ${local.series}
  TEXT
}
"#;

#[test]
#[ignore = "needs OpenTofu: run scripts/test"]
fn a_root_module_has_the_addresses_and_versions_that_opentofu_plans() {
    each_row("terraform", |folder, expected| {
        let flags = if folder.path().join("prod.tfvars").exists() { "-var-file=prod.tfvars" } else { "" };
        agree(audited(folder), planned(&plan(folder, flags)), expected)
    });
}

#[test]
#[ignore = "needs Terragrunt: run scripts/test"]
fn a_unit_has_the_versions_that_terragrunt_plans() {
    each_row("terragrunt", |folder, expected| {
        let own = audited(folder);
        let run = |arguments| {
            build(
                folder,
                &format!("terragrunt run --non-interactive --tf-path tofu --working-dir live/prod/db -- {arguments}"),
            )
            .ok()
        };
        run("plan -out=plan");
        agree(own, planned(&run("show -json plan").stdout), expected)
    });
}
