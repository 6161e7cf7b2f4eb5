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
