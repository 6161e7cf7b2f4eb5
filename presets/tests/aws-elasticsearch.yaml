apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: aws-elasticsearch
spec:
  presets: [aws-elasticsearch]
  cases:
    - name: the next major
      terraform:
        code: &code1 |
          resource "aws_elasticsearch_domain" "a" {
            elasticsearch_version = "$VERSION"
          }
        from: "6.8"
        to: "7.10"
      expect: {matched: true}
    - name: a skip
      terraform: {code: *code1, from: "6.5", to: "7.10"}
      expect: {errors: [version-replaces], says: [via 6.8], matched: true}
    - name: back from OpenSearch
      terraform:
        code: |
          resource "aws_opensearch_domain" "a" {
            engine_version = "$VERSION"
          }
        from: "OpenSearch_1.3"
        to: "Elasticsearch_7.10"
      expect: {errors: [version-replaces], matched: true}
