variable "name" {}
variable "kafka" {}

resource "aws_msk_cluster" "this" {
  cluster_name           = var.name
  kafka_version          = var.kafka
  number_of_broker_nodes = 3
}
