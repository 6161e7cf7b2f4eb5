apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: openshift
spec:
  systems:
    - name: openshift
      title: OpenShift
      summary: OpenShift's cluster version operator refuses to skip a minor, and to go back to an earlier one.
      sources:
        - https://github.com/openshift/cluster-version-operator/blob/main/pkg/payload/precondition/clusterversion/gianthop.go
        - https://github.com/openshift/cluster-version-operator/blob/main/pkg/payload/precondition/clusterversion/rollback.go
      checked: "2026-12-31"
      newest: "4.22"
      limits:
        - Whether the cluster's channel offers the target version is not checked.
        - An update that names only an image is not compared, and an image wins over a version beside it.
        - Its version is not that of Kubernetes, so no add-on is held against it.
        - The operator lets any release of 4 go to 5.0, so that move only warns.
      resources:
        - resource: {group: config.openshift.io, kind: ClusterVersion, plural: clusterversions, scope: Cluster}
          version: spec.desiredUpdate.version
          running: status.desired.version
      upgrades:
        - {from: "<5", to: "<5", maxMinors: 1, strength: Enforced}
        - {from: "<5", to: ">=5.1", maxMinors: 1, strength: Enforced}
        - {from: ">=5", maxMinors: 1, strength: Enforced}
      downgrades:
        - {maxMinors: 0, strength: Enforced, way: restore an etcd backup of the older version}
        - {never: true, strength: Recommended, way: go back only to the version that ran just before}
      exemptions:
        - reason: force makes the operator skip its checks
          isUnsure: true
          when: [{path: spec.desiredUpdate.force, equals: ["true"]}]
