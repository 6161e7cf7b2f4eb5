apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: vault
spec:
  systems:
    - name: vault
      title: Vault
      summary: Vault may skip any number of versions. Going back to an earlier minor takes the snapshot from before the upgrade.
      sources:
        - https://developer.hashicorp.com/vault/docs/upgrade/rollback
        - https://github.com/hashicorp/vault-helm
        - https://github.com/bitnami/charts/tree/main/bitnami/vault
      checked: "2026-12-29"
      newest: "2.1"
      images:
        - repositories: [hashicorp/vault, hashicorp/vault-enterprise, vault]
        # A lone major stopped moving when Bitnami froze its images, so it is not read as the last release.
        - repositories: [bitnami/vault, bitnamilegacy/vault]
          pattern: '^(\d+\.\d+(?:\.\d+)?)'
      charts:
        - names: [vault]
          repositories: [bitnami]
          tags: [server.image.tag]
          unless:
            - {path: server.enabled, equals: ["false"]}
            - {path: server.image.digest, startsWith: ["sha256:"]}
          versions: {
            "0.1.0": "1.13", "0.2.5": "1.14", "0.3.5": "1.15", "1.0.1": "1.16", "1.4.6": "1.17", "1.4.26": "1.18",
            "1.6.10": "1.19", "1.7.17": "1.20"}
          known: ">=0.1.0, <1.9.2"
        - names: [vault]
          repositories: [hashicorp]
          tags: [server.image.tag]
          unless:
            - {path: server.dev.enabled, equals: ["true"]}
            - {path: server.enabled, equals: ["false"]}
            - {path: global.externalVaultAddr, startsWith: [http]}
            - {path: injector.externalVaultAddr, startsWith: [http]}
          versions: {
            "0.3.0": "1.3", "0.5.0": "1.4", "0.7.0": "1.5", "0.9.0": "1.6", "0.10.0": "1.7", "0.14.0": "1.8", "0.18.0": "1.9",
            "0.20.0": "1.10", "0.21.0": "1.11", "0.22.1": "1.12", "0.24.0": "1.13", "0.25.0": "1.14", "0.26.0": "1.15",
            "0.28.0": "1.16", "0.28.1": "1.17", "0.29.0": "1.18", "0.30.0": "1.19", "0.30.1": "1.20", "0.32.0": "1.21",
            "0.33.0": "2.0"}
          known: ">=0.3.0, <0.34.2"
      downgrades:
        - {maxMinors: 0, strength: Documented, way: restore the snapshot from before the upgrade}
        - {never: true, strength: Recommended, way: keep the snapshot from before the upgrade at hand}
      data:
        mayBeExternal: true
        paths: [/vault/data, /vault/file, /bitnami/vault/data]
      servers: [vault]
      clients: [agent, proxy]
      limits:
        - The chart's pods are replaced only when they are deleted, so the version that is asked for may never have run.
