apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: k3s
spec:
  systems:
    - name: k3s
      title: K3s
      isKubernetes: true
      summary: >-
        K3s servers move one minor at a time, although nothing in K3s checks it. An earlier minor needs a snapshot of the
        datastore.
      sources:
        - https://docs.k3s.io/upgrades/automated
        - https://github.com/k3s-io/docs/blob/main/docs/upgrades/roll-back.md
        - https://github.com/k3s-io/k3s-upgrade/blob/master/scripts/upgrade.sh
      checked: "2026-12-29"
      newest: "1.37"
      limits:
        - A Plan that follows the stable or latest channel has no version to compare.
        - A Plan does not show what the nodes run, so a step starts from the version written before.
        - A Plan is for agents, which may skip, only if it waits for another Plan and leaves out the control plane by its role.
        - An earlier patch only warns, since the install script accepts it while a Plan's job fails.
        - A Plan's job also fails on a higher version with an earlier build date, which is not checked.
        - A version for clusters that are always created anew, as in CI, is judged like any other.
      images:
        - repositories: [rancher/k3s]
      resources:
        - resource: {group: upgrade.cattle.io, kind: Plan, plural: plans, scope: Namespaced}
          when: [{path: spec.upgrade.image, endsWith: [k3s-upgrade]}]
          version: spec.version
        # The controller runs an image that has a tag as it is, whatever spec.version says.
        - resource: {group: upgrade.cattle.io, kind: Plan, plural: plans, scope: Namespaced}
          when: [{path: spec.upgrade.image, contains: ["k3s-upgrade:v"]}]
          image: spec.upgrade.image
        # A channel of one minor gives its newest patch. Those such as stable name no version.
        - resource: {group: upgrade.cattle.io, kind: Plan, plural: plans, scope: Namespaced}
          when: [{path: spec.upgrade.image, endsWith: [k3s-upgrade]}, {path: spec.channel, contains: [/channels/v1.]}]
          version: spec.channel
          pattern: '/channels/v(\d+\.\d+)'
      projects: [k3s-io/k3s, rancher/k3s]
      builds: [k3s]
      variables: [k3s_version, k3s_release_version]
      upgrades:
        - {maxMinors: 1, strength: Documented}
      downgrades:
        - {maxMinors: 0, strength: Documented, way: install the older binary by hand and restore a snapshot of the datastore}
        - {never: true, strength: Recommended, way: "install the older binary by hand, since a Plan's job refuses it"}
      data:
        paths: [/var/lib/rancher/k3s]
      servers: [k3s]
      clients: [kubectl, crictl, ctr]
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
