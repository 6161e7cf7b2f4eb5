apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: azure-postgres
spec:
  presets: [azure-postgres]
  cases:
    - name: a skip
      terraform:
        code: &code1 |
          resource "azurerm_postgresql_flexible_server" "a" {
            version = "$VERSION"
          }
        from: "13"
        to: "17"
      expect: {matched: true}
    - name: an earlier major
      terraform: {code: *code1, from: "17", to: "16"}
      expect: {errors: [version-replaces], matched: true}
