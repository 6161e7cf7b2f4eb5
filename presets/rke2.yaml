apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: rke2
spec:
  systems:
    - name: rke2
      title: RKE2
      isKubernetes: true
      summary: >-
        RKE2 servers move one minor at a time, and an earlier minor needs an etcd snapshot. Nothing in RKE2 checks either.
      sources:
        - https://github.com/rancher/rke2-docs/blob/main/docs/upgrades/automated.md
      checked: "2026-12-29"
      newest: "1.37"
      limits:
        - A Plan that follows the stable or latest channel has no version to compare.
        - A Plan does not show what the nodes run, so a step starts from the version written before.
        - A Plan is for agents, which may skip, only if it waits for another Plan and leaves out the control plane by its role.
        - A version for clusters that are always created anew, as in CI, is judged like any other.
      resources:
        - resource: {group: upgrade.cattle.io, kind: Plan, plural: plans, scope: Namespaced}
          when: [{path: spec.upgrade.image, endsWith: [rke2-upgrade]}]
          version: spec.version
        # The controller runs an image that has a tag as it is, whatever spec.version says.
        - resource: {group: upgrade.cattle.io, kind: Plan, plural: plans, scope: Namespaced}
          when: [{path: spec.upgrade.image, contains: ["rke2-upgrade:v"]}]
          image: spec.upgrade.image
        # A channel of one minor gives its newest patch. Those such as stable name no version.
        - resource: {group: upgrade.cattle.io, kind: Plan, plural: plans, scope: Namespaced}
          when: [{path: spec.upgrade.image, endsWith: [rke2-upgrade]}, {path: spec.channel, contains: [/channels/v1.]}]
          version: spec.channel
          pattern: '/channels/v(\d+\.\d+)'
      projects: [rancher/rke2]
      builds: [rke2]
      variables: [rke2_version, rke2_install_version, install_rke2_version]
      upgrades:
        - {maxMinors: 1, strength: Documented}
      downgrades:
        - {maxMinors: 0, strength: Documented, way: install the older release by hand and restore an etcd snapshot}
      exemptions:
        - reason: &agents agents may skip minors, and this Plan waits for the servers
          moves: Up
          isOrdinary: true
          when:
            - &waits {path: "spec.prepare.args[*]", equals: [prepare]}
            - path: "spec.nodeSelector.matchExpressions[key=node-role.kubernetes.io/control-plane].operator"
              equals: [DoesNotExist, NotIn]
        - reason: *agents
          moves: Up
          isOrdinary: true
          when:
            - *waits
            - path: "spec.nodeSelector.matchExpressions[key=node-role.kubernetes.io/master].operator"
              equals: [DoesNotExist, NotIn]
