apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: aws-opensearch
spec:
  presets: [aws-opensearch]
  cases:
    - name: a later minor
      terraform:
        code: &code1 |
          resource "aws_opensearch_domain" "a" {
            engine_version = "$VERSION"
          }
        from: "OpenSearch_2.11"
        to: "OpenSearch_2.19"
      expect: {matched: true}
    - name: a skip
      terraform: {code: *code1, from: "OpenSearch_2.11", to: "OpenSearch_3.1"}
      expect: {errors: [version-replaces], says: [via 2.19], matched: true}
    - name: an earlier minor
      terraform: {code: *code1, from: "OpenSearch_2.19", to: "OpenSearch_2.17"}
      expect: {errors: [version-replaces], matched: true}
    - name: a version that does not exist
      terraform: {code: *code1, from: "OpenSearch_2.11", to: "OpenSearch_2.12"}
      expect: {warnings: [version-assumed], matched: true}
    - name: from Elasticsearch
      terraform: {code: *code1, from: "Elasticsearch_7.10", to: "OpenSearch_1.3"}
      expect: {matched: true}
    - name: too far from Elasticsearch
      terraform: {code: *code1, from: "Elasticsearch_7.10", to: "OpenSearch_2.19"}
      expect: {errors: [version-replaces], matched: true}
    - name: 3.9 from 2.19
      terraform: {code: *code1, from: "OpenSearch_2.19", to: "OpenSearch_3.9"}
      expect: {matched: true}
    - name: 3.9 from before 2.19
      terraform: {code: *code1, from: "OpenSearch_2.17", to: "OpenSearch_3.9"}
      expect: {errors: [version-replaces], says: [via 2.19], matched: true}
