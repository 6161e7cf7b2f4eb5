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
      releases: ["2.2", "2.3", "2.4", "2.5", "2.6", "2.7", "2.8", "3.1", "3.2", "3.3", "3.4", "3.5", "3.6", "3.7", "3.8", "3.9", "4.0", "4.1", "4.2"]
      limits:
        - A later version of the same mode is taken to be one that AWS offers. If it is not, apply fails and changes nothing.
      terraform:
        - {resources: [aws_msk_cluster], version: kafka_version, pattern: &numbers '^(\d+(?:\.\d+)*)', name: cluster_name, replaces: Down}
        - {modules: [terraform-aws-modules/msk-kafka-cluster/aws], version: kafka_version, pattern: *numbers, name: name, replaces: Down}
      downgrades:
        - {never: true, strength: Enforced, way: "keep this version, or move the data to a new cluster first"}
      keeps:
        - pattern: kraft
          otherwise: ZooKeeper
          alwaysIn: ">=4"
          strength: Unconfirmed
          way: KRaft is another mode, so check that aws kafka get-compatible-kafka-versions lists it
