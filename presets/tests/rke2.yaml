apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: rke2
spec:
  presets: [rke2]
  cases:
    - name: the next minor
      old: &server
        apiVersion: upgrade.cattle.io/v1
        kind: Plan
        metadata: {name: a}
        spec: {version: v1.32.13+rke2r1, upgrade: {image: rancher/rke2-upgrade}}
      patch: {spec: {version: v1.33.10+rke2r1}}
      expect: {matched: true}
    - name: a channel that skips a minor
      old: &channel
        apiVersion: upgrade.cattle.io/v1
        kind: Plan
        metadata: {name: a}
        spec: {channel: "https://update.rke2.io/v1-release/channels/v1.31", upgrade: {image: rancher/rke2-upgrade}}
      patch: {spec: {channel: "https://update.rke2.io/v1-release/channels/v1.33"}}
      expect: {errors: [version-skip], says: ["via 1.32"], matched: true}
    - name: from a channel to a version that skips a minor
      old: *channel
      patch: {spec: {channel: null, version: v1.33.1+rke2r1}}
      expect: {errors: [version-skip], matched: true}
    - name: from a version to its own minor's channel
      old: *server
      patch: {spec: {version: null, channel: "https://update.rke2.io/v1-release/channels/v1.32"}}
      expect: {matched: true}
    - name: to the stable channel
      old: *channel
      patch: {spec: {channel: "https://update.rke2.io/v1-release/channels/stable"}}
      expect: {warnings: [version-unreadable], matched: true}
    - name: a new build
      old: *server
      patch: {spec: {version: v1.32.13+rke2r2}}
      expect: {matched: true}
    - name: the next minor, spelt as a tag
      old: *server
      patch: {spec: {version: v1.33.10-rke2r1}}
      expect: {matched: true}
    - name: a release candidate of the next minor
      old: *server
      patch: {spec: {version: v1.33.0-rc1+rke2r1}}
      expect: {matched: true}
    - name: a skip, spelt as a tag
      old: *server
      patch: {spec: {version: v1.34.1-rke2r1}}
      expect: {errors: [version-skip], matched: true}
    - name: a patch back
      old: *server
      patch: {spec: {version: v1.32.5+rke2r1}}
      expect: {matched: true}
    - name: a skip
      old:
        apiVersion: upgrade.cattle.io/v1
        kind: Plan
        metadata: {name: a}
        spec: {version: v1.31.4+rke2r1, upgrade: {image: rancher/rke2-upgrade}}
      patch: {spec: {version: v1.33.1+rke2r1}}
      expect: {errors: [version-skip], says: ["via 1.32"], matched: true}
    - name: a minor back
      old:
        apiVersion: upgrade.cattle.io/v1
        kind: Plan
        metadata: {name: a}
        spec: {version: v1.33.1+rke2r1, upgrade: {image: rancher/rke2-upgrade}}
      patch: {spec: {version: v1.32.5+rke2r1}}
      expect: {errors: [version-downgrade], matched: true}
    - name: a skip with a mirrored image
      old:
        apiVersion: upgrade.cattle.io/v1
        kind: Plan
        metadata: {name: a}
        spec: {version: v1.31.4+rke2r1, upgrade: {image: registry.example.com/rancher/rke2-upgrade}}
      patch: {spec: {version: v1.33.1+rke2r1}}
      expect: {errors: [version-skip], matched: true}
    - name: the next minor in the image's tag
      old: &tagged
        apiVersion: upgrade.cattle.io/v1
        kind: Plan
        metadata: {name: a}
        spec: {upgrade: {image: "rancher/rke2-upgrade:v1.31.4-rke2r1"}}
      patch: {spec: {upgrade: {image: "rancher/rke2-upgrade:v1.32.5-rke2r1"}}}
      expect: {matched: true}
    - name: a skip in the image's tag
      old: *tagged
      patch: {spec: {upgrade: {image: "rancher/rke2-upgrade:v1.33.1-rke2r1"}}}
      expect: {errors: [version-skip], matched: true}
    - name: agents catch up by two minors
      old: &agent
        apiVersion: upgrade.cattle.io/v1
        kind: Plan
        metadata: {name: a}
        spec:
          version: v1.31.4+rke2r1
          upgrade: {image: rancher/rke2-upgrade}
          prepare: {image: rancher/rke2-upgrade, args: [prepare, server]}
          nodeSelector: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: DoesNotExist}]}
      patch: {spec: {version: v1.33.1+rke2r1}}
      expect: {matched: true}
    - name: agents go a minor back
      old: *agent
      patch: {spec: {version: v1.30.8+rke2r1}}
      expect: {errors: [version-downgrade], matched: true}
    - name: a skip on servers that wait for another Plan
      old:
        apiVersion: upgrade.cattle.io/v1
        kind: Plan
        metadata: {name: a}
        spec:
          version: v1.31.4+rke2r1
          upgrade: {image: rancher/rke2-upgrade}
          prepare: {image: rancher/rke2-upgrade, args: [prepare, etcd]}
          nodeSelector: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]}
      patch: {spec: {version: v1.33.1+rke2r1}}
      expect: {errors: [version-skip], matched: true}
    - name: a Plan for K3s
      old:
        apiVersion: upgrade.cattle.io/v1
        kind: Plan
        metadata: {name: a}
        spec: {version: v1.31.4+k3s1, upgrade: {image: rancher/k3s-upgrade}}
      patch: {spec: {version: v1.33.1+k3s1}}
      expect: {matched: false}
    - name: the upgrade controller
      image: {from: "rancher/system-upgrade-controller:v0.13.4", to: "rancher/system-upgrade-controller:v0.16.0"}
      expect: {matched: false}
    - name: a skip on servers that wait for another Plan and leave out some nodes
      old:
        apiVersion: upgrade.cattle.io/v1
        kind: Plan
        metadata: {name: a}
        spec:
          version: v1.31.4+rke2r1
          upgrade: {image: rancher/rke2-upgrade}
          prepare: {image: rancher/rke2-upgrade, args: [prepare, first-server]}
          nodeSelector:
            matchExpressions:
              - {key: rke2-upgrade, operator: NotIn, values: [disabled]}
              - {key: node-role.kubernetes.io/control-plane, operator: In, values: ["true"]}
      patch: {spec: {version: v1.33.1+rke2r1}}
      expect: {errors: [version-skip], matched: true}
