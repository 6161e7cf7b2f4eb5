apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: elasticache
spec:
  presets: [elasticache]
  cases:
    - name: a later major
      terraform:
        code: &code1 |
          resource "aws_elasticache_replication_group" "a" {
            engine_version = "$VERSION"
          }
        from: "6.x"
        to: "7.1"
      expect: {matched: true}
    - name: any minor of its major
      terraform: {code: *code1, from: "6.2", to: "6.x"}
      expect: {matched: true}
    - name: an earlier minor
      terraform: {code: *code1, from: "7.1", to: "7.0"}
      expect: {errors: [version-replaces], matched: true}
    - name: an earlier major
      terraform: {code: *code1, from: "7.0", to: "6.x"}
      expect: {errors: [version-replaces], matched: true}
    - name: from any minor to the first
      terraform: {code: *code1, from: "6.x", to: "6.0"}
      expect: {warnings: [version-replaces], matched: true}
    - name: an earlier patch of Memcached
      terraform:
        code: |
          resource "aws_elasticache_cluster" "a" {
            engine_version = "$VERSION"
          }
        from: "1.6.22"
        to: "1.6.17"
      expect: {errors: [version-replaces], matched: true}
