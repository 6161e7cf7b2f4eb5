apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: openshift
spec:
  presets: [openshift]
  cases:
    - name: the next minor
      old: &cluster
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        metadata: {name: version}
        spec: {desiredUpdate: {version: 4.16.20}}
      patch: {spec: {desiredUpdate: {version: 4.17.5}}}
      expect: {matched: true}
    - name: a skip
      old: *cluster
      patch: {spec: {desiredUpdate: {version: 4.18.1}}}
      expect: {errors: [version-skip], says: ["via 4.17"], matched: true}
    - name: a forced skip
      old: *cluster
      patch: {spec: {desiredUpdate: {version: 4.18.1, force: true}}}
      expect: {warnings: [version-skip], matched: true}
    - name: a minor back
      old: *cluster
      patch: {spec: {desiredUpdate: {version: 4.15.9}}}
      expect: {errors: [version-downgrade], matched: true}
    - name: a patch back
      old: *cluster
      patch: {spec: {desiredUpdate: {version: 4.16.19}}}
      expect: {warnings: [version-patch-downgrade], matched: true}
    - name: from 4 to 5.0
      old: *cluster
      patch: {spec: {desiredUpdate: {version: 5.0.1}}}
      expect: {warnings: [version-assumed], matched: true}
    - name: from 4 past 5.0
      old: *cluster
      patch: {spec: {desiredUpdate: {version: 5.1.0}}}
      expect: {errors: [version-skip], matched: true}
    - name: a second upgrade while the first has not begun
      old: {<<: *cluster, status: {desired: {version: 4.15.9}}}
      patch: {spec: {desiredUpdate: {version: 4.17.5}}}
      expect: {errors: [upgrade-unfinished], matched: true}
