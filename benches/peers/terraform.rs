//! A Terraform repository: root modules of ten files each, over two shared modules.

use std::path::Path;
use std::process::Command;

use crate::files;
use crate::support::Git;

pub fn run(_: &Path) -> anyhow::Result<()> {
    println!("| Root modules that change | Root modules | Seconds | CPU-seconds | Peak MiB |\n|--:|--:|--:|--:|--:|");
    for (changed, every) in [("one in 200", 200), ("all", 1)] {
        let [few, many] = [measure(200, every)?, measure(2000, every)?];
        for (count, cost) in [(200, &few), (2000, &many)] {
            println!("| {changed} | {count} | {:.2} | {:.2} | {:.0} |", cost.seconds, cost.cpu_seconds, cost.peak_mib);
        }
        many.print_over(&few, "ten times the files");
    }
    Ok(())
}

/// Each root module that changes raises its cluster and lowers its Kafka, and that has to be denied.
fn measure(roots: usize, every: usize) -> anyhow::Result<files::Cost> {
    let git = Git::new();
    git.write("modules/cluster/main.tf", CLUSTER);
    git.write("modules/kafka/main.tf", KAFKA);
    let versions = |index: usize, kubernetes: &str, kafka: &str| {
        let text = format!(
            "name = \"site-{index}\"\nversions = {{\n  kubernetes = \"{kubernetes}\"\n  kafka = \"{kafka}\"\n}}\n"
        );
        git.write(&format!("sites/site-{index}/terraform.tfvars"), text);
    };
    for index in 0..roots {
        versions(index, "1.32", "3.6.0");
        git.write(&format!("sites/site-{index}/main.tf"), ROOT);
        for file in 0..8 {
            let buckets = (0..6).map(|bucket| BUCKET.replace("NAME", &format!("b{index}_{file}_{bucket}")));
            git.write(&format!("sites/site-{index}/storage-{file}.tf"), String::from_iter(buckets));
        }
    }
    git.commit();
    (0..roots).step_by(every).for_each(|index| versions(index, "1.33", "3.5.1"));

    let denials = |report: &str| report.matches("\"code\": \"version-replaces\"").count();
    let mut check = Command::new(env!("CARGO_BIN_EXE_skewgate"));
    check.current_dir(git.path()).args(["check", "--base", "main", "--preset", "all", "-o", "json"]);
    files::measure(&mut check, git.path(), &denials, roots / every)
}

const ROOT: &str = r#"
variable "name" { type = string }
variable "versions" { type = map(string) }
locals { tags = merge({ site = var.name }, { owner = "platform" }) }
module "cluster" {
  source     = "../../modules/cluster"
  name       = var.name
  kubernetes = var.versions["kubernetes"]
}
module "kafka" {
  source = "../../modules/kafka"
  name   = "${var.name}-events"
  kafka  = lookup(var.versions, "kafka", "3.6.0")
}
resource "helm_release" "cert_manager" {
  name       = "cert-manager"
  repository = "https://charts.jetstack.io"
  chart      = "cert-manager"
  version    = "v1.18.2"
  values     = [yamlencode({ crds = { enabled = true } })]
}
"#;

const CLUSTER: &str = r#"
variable "name" {}
variable "kubernetes" {}
resource "aws_eks_cluster" "this" {
  name    = var.name
  version = var.kubernetes
}
resource "aws_eks_node_group" "this" {
  for_each     = toset(["system", "work"])
  cluster_name = aws_eks_cluster.this.name
  version      = aws_eks_cluster.this.version
}
"#;

const KAFKA: &str = r#"
variable "name" {}
variable "kafka" {}
resource "aws_msk_cluster" "this" {
  cluster_name  = var.name
  kafka_version = var.kafka
}
"#;

const BUCKET: &str = r#"
# Holds the exports of one team.
resource "aws_s3_bucket" "NAME" {
  bucket        = "${var.name}-NAME"
  force_destroy = false
  tags          = merge(local.tags, { purpose = "exports", retention = 30 })

  lifecycle {
    ignore_changes = [tags["audited"]]
  }
}
"#;
