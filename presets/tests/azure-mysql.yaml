apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: azure-mysql
spec:
  presets: [azure-mysql]
  cases:
    - name: the next series
      terraform:
        code: &code1 |
          resource "azurerm_mysql_flexible_server" "a" {
            version = "$VERSION"
          }
        from: "5.7"
        to: "8.0.21"
      expect: {matched: true}
    - name: a skip
      terraform: {code: *code1, from: "5.7", to: "8.4"}
      expect: {warnings: [version-skip], matched: true}
