variable "name" {}
variable "kubernetes" {}
variable "nodes" {}
variable "kafka" {}

module "eks" {
  source             = "terraform-aws-modules/eks/aws"
  version            = "~> 21.0"
  name               = var.name
  kubernetes_version = var.kubernetes

  eks_managed_node_groups = {
    work = { kubernetes_version = var.nodes }
  }
}

module "events" {
  source = "./modules/kafka"
  name   = "${var.name}-events"
  kafka  = var.kafka
}
