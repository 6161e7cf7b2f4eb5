apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: aws-opensearch
spec:
  systems:
    - name: aws-opensearch
      title: Amazon OpenSearch Service
      summary: >-
        2.x is entered from 1.3, and 3.x from 2.19. For a move that AWS does not list, Terraform's provider destroys the domain.
      sources:
        - https://docs.aws.amazon.com/opensearch-service/latest/developerguide/version-migration.html
        - https://github.com/hashicorp/terraform-provider-aws/blob/main/internal/service/opensearch/domain.go
      checked: "2026-12-31"
      limits:
        - A version that is not among the known releases only warns, though a typo destroys the domain too.
      releases: [
        "1.0", "1.1", "1.2", "1.3", "2.3", "2.5", "2.7", "2.9", "2.11", "2.13", "2.15", "2.17", "2.19", "3.1", "3.3", "3.5",
        "3.7", "3.9"]
      terraform:
        - resources: [aws_opensearch_domain]
          modules: [terraform-aws-modules/opensearch/aws]
          version: engine_version
          unless: [{path: engine_version, startsWith: [Elasticsearch_]}]
          pattern: '^OpenSearch_(\d+\.\d+)$'
          name: domain_name
          replaces: Any
      upgrades:
        - {stops: ["1.3", "2.19"], strength: Enforced}
      downgrades:
        - {never: true, strength: Enforced, way: "keep this version, or move the data to a new domain first"}
      migrations:
        - {system: aws-elasticsearch, from: "<6.8", strength: Enforced, way: upgrade to Elasticsearch 6.8 first}
        - {system: aws-elasticsearch, to: ">=2.0", strength: Enforced, way: upgrade to OpenSearch 1.3 first}
