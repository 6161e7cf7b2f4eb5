apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: msk
spec:
  systems:
    - name: msk
      title: Amazon MSK
      summary: >-
        It is upgraded in place. For any lower version, Terraform's provider destroys it.
      sources:
        - https://github.com/hashicorp/terraform-provider-aws/blob/main/internal/service/kafka/cluster.go
      checked: "2026-12-31"
      newest: "4.2"
      limits:
        - A later version of the same mode is taken to be one that AWS offers. If it is not, apply fails and changes nothing.
      terraform:
        - {resources: [aws_msk_cluster], version: kafka_version, pattern: &numbers '^(\d+(?:\.\d+)*)', name: cluster_name, replaces: Down}
        - {modules: [terraform-aws-modules/msk-kafka-cluster/aws], version: kafka_version, pattern: *numbers, name: name, replaces: Down}
      downgrades:
        - {never: true, strength: Enforced, way: "keep this version, or move the data to a new cluster first"}
      keeps:
        - {pattern: kraft, otherwise: ZooKeeper, strength: Unconfirmed, way: check that aws kafka get-compatible-kafka-versions lists it}
