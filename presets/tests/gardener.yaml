apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: gardener
spec:
  presets: [gardener]
  cases:
    - name: a patch
      old: &shoot
        apiVersion: core.gardener.cloud/v1beta1
        kind: Shoot
        metadata: {name: a}
        spec: {kubernetes: {version: 1.33.5}}
      patch: {spec: {kubernetes: {version: 1.33.7}}}
      expect: {matched: true}
    - name: the next minor
      old: *shoot
      patch: {spec: {kubernetes: {version: 1.34.1}}}
      expect: {matched: true}
    - name: the next minor, with no patch
      old: *shoot
      patch: {spec: {kubernetes: {version: "1.34"}}}
      expect: {matched: true}
    - name: the patch is left out
      old: *shoot
      patch: {spec: {kubernetes: {version: "1.33"}}}
      expect: {matched: true}
    - name: a patch back
      old: *shoot
      patch: {spec: {kubernetes: {version: 1.33.4}}}
      expect: {errors: [version-patch-downgrade], matched: true}
    - name: a minor back
      old: *shoot
      patch: {spec: {kubernetes: {version: 1.32.9}}}
      expect: {errors: [version-downgrade], matched: true}
    - name: a skip
      old:
        apiVersion: core.gardener.cloud/v1beta1
        kind: Shoot
        metadata: {name: a}
        spec: {kubernetes: {version: 1.32.4}}
      patch: {spec: {kubernetes: {version: 1.34.1}}}
      expect: {errors: [version-skip], says: ["via 1.33"], matched: true}
    - name: a worker pool catches up by two minors
      old:
        apiVersion: core.gardener.cloud/v1beta1
        kind: Shoot
        metadata: {name: a}
        spec: {kubernetes: {version: 1.34.1}, provider: {workers: [{name: pool, kubernetes: {version: 1.32.4}}]}}
      patch: {spec: {provider: {workers: [{name: pool, kubernetes: {version: 1.34.1}}]}}}
      expect: {matched: true}
    - name: a worker pool goes ahead of its control plane
      old: &pooled
        apiVersion: core.gardener.cloud/v1beta1
        kind: Shoot
        metadata: {name: a}
        spec: {kubernetes: {version: 1.33.1}, provider: {workers: [{name: pool, kubernetes: {version: 1.30.4}}]}}
      patch: {spec: {provider: {workers: [{name: pool, kubernetes: {version: 1.34.1}}]}}}
      expect: {matched: true, errors: [worker-too-new]}
    - name: the control plane leaves a worker pool behind
      old: *pooled
      patch: {spec: {kubernetes: {version: 1.34.1}}}
      expect: {matched: true, errors: [worker-too-old]}
    - name: a worker pool goes back
      old: *pooled
      patch: {spec: {provider: {workers: [{name: pool, kubernetes: {version: 1.30.3}}]}}}
      expect: {matched: true, errors: [version-patch-downgrade]}
    - name: a worker pool skips minors
      old: *pooled
      patch: {spec: {provider: {workers: [{name: pool, kubernetes: {version: 1.33.1}}]}}}
      expect: {matched: true}
    - name: a pool that is upgraded in place skips minors
      old: *pooled
      patch: {spec: {provider: {workers: [{name: pool, updateStrategy: AutoInPlaceUpdate, kubernetes: {version: 1.32.1}}]}}}
      expect: {matched: true, errors: [version-skip], says: ["via 1.31"]}
    - name: a pool that is upgraded in place takes the next minor
      old: *pooled
      patch: {spec: {provider: {workers: [{name: pool, updateStrategy: ManualInPlaceUpdate, kubernetes: {version: 1.31.1}}]}}}
      expect: {matched: true}
    - name: a pool catches up by naming no version
      old: *pooled
      patch: {spec: {provider: {workers: [{name: pool}]}}}
      expect: {matched: true}
    - name: a pool that is upgraded in place skips minors by naming no version
      old: *pooled
      patch: {spec: {provider: {workers: [{name: pool, updateStrategy: AutoInPlaceUpdate}]}}}
      expect: {matched: true, errors: [version-skip]}
    - name: a pool first names a version below the one that it ran
      old: &following
        apiVersion: core.gardener.cloud/v1beta1
        kind: Shoot
        metadata: {name: a}
        spec: {kubernetes: {version: 1.33.1}, provider: {workers: [{name: pool}]}}
      patch: {spec: {provider: {workers: [{name: pool, kubernetes: {version: 1.32.4}}]}}}
      expect: {matched: true, errors: [version-downgrade]}
    - name: a pool stays behind as its control plane moves
      old: *following
      patch: {spec: {kubernetes: {version: 1.34.1}, provider: {workers: [{name: pool, kubernetes: {version: 1.33.1}}]}}}
      expect: {matched: true}
    - name: a pool that follows its control plane adds no finding to it
      old: *following
      patch: {spec: {kubernetes: {version: 1.32.4}}}
      expect: {matched: true, errors: [version-downgrade]}
    - name: a new pool starts below its control plane
      old: *following
      patch: {spec: {provider: {workers: [{name: pool}, {name: other, kubernetes: {version: 1.32.4}}]}}}
      expect: {matched: true}
    - name: a new pool takes the place of a later one
      old: *pooled
      patch: {spec: {provider: {workers: [{name: other, kubernetes: {version: 1.30.1}}]}}}
      expect: {matched: true}
