apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: vcluster
spec:
  systems:
    - name: vcluster
      title: vCluster
      summary: vCluster recommends one minor at a time, and does not test longer moves.
      sources:
        - https://github.com/loft-sh/vcluster-docs/blob/main/vcluster/manage/upgrade/upgrade-version.mdx
      checked: "2026-12-29"
      limits:
        - A virtual cluster on etcd needs 0.24.2 or later before 0.29, and that skip warns like any other.
        - The Kubernetes version inside the virtual cluster is not checked.
        - Downgrades are not checked.
      newest: "0.38"
      images:
        - repositories: [loft-sh/vcluster, loft-sh/vcluster-oss, loft-sh/vcluster-pro, loftsh/vcluster]
      charts:
        - names: [vcluster]
          tags: [controlPlane.statefulSet.image.tag]
      upgrades:
        - {maxMinors: 1, strength: Recommended}
