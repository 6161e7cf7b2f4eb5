apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: doks
spec:
  presets: [doks]
  cases:
    - name: the next minor
      terraform:
        code: &code1 |
          resource "digitalocean_kubernetes_cluster" "a" {
            version = "$VERSION"
          }
        from: "1.32.5-do.1"
        to: "1.33.1-do.0"
      expect: {matched: true}
    - name: a skip
      terraform: {code: *code1, from: "1.31.9-do.1", to: "1.33.1-do.0"}
      expect: {warnings: [version-skip], says: [via 1.32], matched: true}
    - name: an earlier patch
      terraform: {code: *code1, from: "1.33.2-do.0", to: "1.33.1-do.3"}
      expect: {errors: [version-replaces], matched: true}
