apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: memorystore
spec:
  systems:
    - name: memorystore
      title: Memorystore for Redis
      summary: >-
        It is upgraded in place. For a lower version, Terraform's provider destroys it.
      sources:
        - https://github.com/hashicorp/terraform-provider-google/blob/main/google/services/redis/resource_redis_instance.go
      checked: "2026-12-31"
      newest: "7.2"
      terraform:
        - resources: [google_redis_instance]
          modules: [terraform-google-modules/memorystore/google]
          version: redis_version
          pattern: '^REDIS_(\d+)(?:_(?P<minor>\d+))?'
          name: name
          replaces: Down
      downgrades:
        # The provider compares only versions of two numbers, which REDIS_6_X is not.
        - {never: true, from: ">=6, <7", strength: Unconfirmed, way: check what the plan does}
        - {never: true, to: ">=6, <7", strength: Unconfirmed, way: check what the plan does}
        - {never: true, from: ">=7", to: ">=7", strength: Enforced, way: &way "keep this version, or move the data to a new instance first"}
        - {never: true, from: ">=7", to: "<6", strength: Enforced, way: *way}
        - {never: true, from: "<6", strength: Enforced, way: *way}
