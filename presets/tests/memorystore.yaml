apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: memorystore
spec:
  presets: [memorystore]
  cases:
    - name: a later major
      terraform:
        code: &code1 |
          resource "google_redis_instance" "a" {
            redis_version = "$VERSION"
          }
        from: "REDIS_5_0"
        to: "REDIS_7_2"
      expect: {matched: true}
    - name: an earlier minor
      terraform: {code: *code1, from: "REDIS_7_2", to: "REDIS_7_0"}
      expect: {errors: [version-replaces], matched: true}
    - name: back to 6, which the provider does not compare
      terraform: {code: *code1, from: "REDIS_7_0", to: "REDIS_6_X"}
      expect: {warnings: [version-rollback], matched: true}
