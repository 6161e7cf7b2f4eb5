apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: elasticache
spec:
  systems:
    - name: elasticache
      title: Amazon ElastiCache
      summary: >-
        It is upgraded in place. For any lower version, Terraform's provider destroys it.
      sources:
        - https://github.com/hashicorp/terraform-provider-aws/blob/main/internal/service/elasticache/engine_version.go
      checked: "2026-12-31"
      limits:
        - The code does not show which minor 6.x stands for, so a move from it to 6.0 only warns.
      releases: ["4.0", "5.0", "6.0", "6.2", "7.0", "7.1", "7.2", "8.0", "8.1", "8.2"]
      terraform:
        - resources: [aws_elasticache_replication_group]
          modules: [terraform-aws-modules/elasticache/aws]
          version: engine_version
          pattern: &numbers '^(\d+(?:\.\d+)*)'
          name: replication_group_id
          replaces: Down
        - {resources: [aws_elasticache_cluster], version: engine_version, pattern: *numbers, name: cluster_id, replaces: Down}
      downgrades:
        - {never: true, strength: Enforced, way: "keep this version, or move the data to a new cache first"}
