apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: aws-elasticsearch
spec:
  systems:
    - name: aws-elasticsearch
      title: Elasticsearch on Amazon OpenSearch Service
      summary: >-
        6.x is entered from 5.6, and 7.x from 6.8. For a move that AWS does not list, Terraform's provider destroys the domain.
      sources:
        - https://docs.aws.amazon.com/opensearch-service/latest/developerguide/version-migration.html
        - https://github.com/hashicorp/terraform-provider-aws/blob/main/internal/service/elasticsearch/domain.go
      checked: "2026-12-31"
      releases: ["5.1", "5.3", "5.5", "5.6", "6.0", "6.2", "6.3", "6.4", "6.5", "6.7", "6.8", "7.1", "7.4", "7.7", "7.8", "7.9", "7.10"]
      terraform:
        - {resources: [aws_elasticsearch_domain], version: elasticsearch_version, unless: [{path: elasticsearch_version, startsWith: [OpenSearch_]}], name: domain_name, replaces: Any}
        - resources: [aws_opensearch_domain]
          modules: [terraform-aws-modules/opensearch/aws]
          version: engine_version
          when: [{path: engine_version, startsWith: [Elasticsearch_]}]
          pattern: '^Elasticsearch_(\d+\.\d+)$'
          name: domain_name
          replaces: Any
      upgrades:
        - {stops: ["5.6", "6.8"], strength: Enforced}
      downgrades:
        - {never: true, strength: Enforced, way: &way "keep this version, or move the data to a new domain first"}
      migrations:
        - {system: aws-opensearch, strength: Enforced, way: *way}
