apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: azure-mysql
spec:
  systems:
    - name: azure-mysql
      title: Azure Database for MySQL
      summary: >-
        A flexible server is upgraded in place, one series at a time as MySQL itself is. No way back is known.
      sources:
        - https://github.com/hashicorp/terraform-provider-azurerm/blob/main/internal/services/mysql/mysql_flexible_server_resource.go
      checked: "2026-12-31"
      limits:
        - An old provider may replace the server for any new version, which only a plan shows.
      releases: ["5.7", "8.0", "8.4"]
      terraform:
        - {resources: [azurerm_mysql_flexible_server], version: version, name: name}
      upgrades:
        - {maxSteps: 1, strength: Unconfirmed}
      downgrades:
        - {maxMinors: 0, strength: Unconfirmed, way: restore a backup of the older version into a new instance}
