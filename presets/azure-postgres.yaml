apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: azure-postgres
spec:
  systems:
    - name: azure-postgres
      title: Azure Database for PostgreSQL
      summary: >-
        A flexible server is upgraded in place. For a lower version, Terraform's provider destroys it.
      sources:
        - https://github.com/hashicorp/terraform-provider-azurerm/blob/main/internal/services/postgres/postgresql_flexible_server_resource.go
      checked: "2026-12-31"
      limits:
        - An old provider may replace the server for an upgrade too, which only a plan shows.
      newest: "18"
      oneNumberSeriesFrom: 10
      terraform:
        - {resources: [azurerm_postgresql_flexible_server], version: version, name: name, replaces: Down}
      downgrades:
        - {never: true, strength: Enforced, way: "keep this version, or move the data to a new server first"}
