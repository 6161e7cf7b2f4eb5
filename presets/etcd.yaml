apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: etcd
spec:
  systems:
    - name: etcd
      title: etcd
      summary: >-
        etcd moves one minor at a time, best from a late patch. It goes back one minor, and only by its downgrade procedure.
      sources:
        - https://etcd.io/docs/v3.6/upgrades/upgrading-etcd
        - https://etcd.io/docs/v3.7/upgrades/upgrade_3_7/
        - https://etcd.io/docs/v3.6/downgrades/downgrade_3_6
        - https://github.com/etcd-io/etcd/blob/main/server/etcdserver/version/downgrade.go
        - https://github.com/bitnami/charts/tree/main/bitnami/etcd
      checked: "2026-12-29"
      releases: ["3.0", "3.1", "3.2", "3.3", "3.4", "3.5", "3.6", "3.7"]
      images:
        - repositories: [etcd, coreos/etcd, etcd-development/etcd, k0sproject/etcd, bitnami/etcd, bitnamilegacy/etcd]
      charts:
        # Chart 7 did go back to 3.4.
        - names: [etcd]
          repositories: [bitnami, bitnamicharts]
          tags: [image.tag]
          unless: [{path: image.digest, startsWith: ["sha256:"]}]
          versions: {"0.0.1": "3.3", "4.3.5": "3.4", "6.2.9": "3.5", "7.0.0": "3.4", "8.0.0": "3.5", "12.0.0": "3.6"}
          known: ">=0.0.1, <13"
      upgrades:
        - {maxMinors: 1, strength: Documented}
        - {needs: ">=3.5.32", to: ">=3.6", strength: Recommended}
        - {needs: ">=3.6.11", to: ">=3.7", strength: Recommended}
      downgrades:
        - {maxMinors: 1, strength: Enforced, way: "go back one minor at a time, or restore a snapshot"}
        - {maxMinors: 0, strength: Recommended, way: "follow the downgrade guide, which starts with etcdctl downgrade enable"}
      data:
        paths: [/var/lib/etcd, /var/run/etcd, /var/etcd, /etcd-data, /bitnami/etcd]
        variables: [ETCD_DATA_DIR]
      servers: [etcd]
      clients: [etcdctl, etcdutl]
      limits:
        - Whether a downgrade was enabled is not seen.
        - The etcd that a Kubernetes distribution bundles is not checked.
        - Bitnami's charts from 13 on count as the last listed series or later.
