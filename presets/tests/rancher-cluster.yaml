apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: rancher-cluster
spec:
  presets: [rancher-cluster]
  cases:
    - name: the next minor
      old: &provisioned
        apiVersion: provisioning.cattle.io/v1
        kind: Cluster
        metadata: {name: a}
        spec: {kubernetesVersion: v1.33.1+rke2r1}
      patch: {spec: {kubernetesVersion: v1.34.2+rke2r1}}
      expect: {matched: true}
    - name: a new build
      old: *provisioned
      patch: {spec: {kubernetesVersion: v1.33.1+rke2r2}}
      expect: {matched: true}
    - name: a skip
      old: *provisioned
      patch: {spec: {kubernetesVersion: v1.35.0+rke2r1}}
      expect: {errors: [version-skip], says: ["via 1.34"], matched: true}
    - name: a patch back
      old: *provisioned
      patch: {spec: {kubernetesVersion: v1.33.0+rke2r1}}
      expect: {matched: true}
    - name: a minor back
      old: *provisioned
      patch: {spec: {kubernetesVersion: v1.32.5+rke2r1}}
      expect: {errors: [version-downgrade], matched: true}
    - name: a minor back by restoring the version
      old: *provisioned
      patch:
        spec:
          kubernetesVersion: v1.32.5+rke2r1
          rkeConfig: {etcdSnapshotRestore: {name: before, generation: 1, restoreRKEConfig: kubernetesVersion}}
      expect: {warnings: [version-downgrade], matched: true}
    - name: a minor back by restoring everything
      old: *provisioned
      patch:
        spec:
          kubernetesVersion: v1.32.5+rke2r1
          rkeConfig: {etcdSnapshotRestore: {name: before, generation: 1, restoreRKEConfig: all}}
      expect: {warnings: [version-downgrade], matched: true}
    - name: a minor back with a restore of etcd alone
      old: *provisioned
      patch:
        spec:
          kubernetesVersion: v1.32.5+rke2r1
          rkeConfig: {etcdSnapshotRestore: {name: before, generation: 1, restoreRKEConfig: none}}
      expect: {errors: [version-downgrade], matched: true}
    - name: a restore does not excuse a skip
      old: *provisioned
      patch:
        spec:
          kubernetesVersion: v1.35.0+rke2r1
          rkeConfig: {etcdSnapshotRestore: {name: before, generation: 1, restoreRKEConfig: all}}
      expect: {errors: [version-skip], matched: true}
    - name: a skip of provisioned K3s
      old:
        apiVersion: provisioning.cattle.io/v1
        kind: Cluster
        metadata: {name: a}
        spec: {kubernetesVersion: v1.31.4+k3s1}
      patch: {spec: {kubernetesVersion: v1.33.1+k3s1}}
      expect: {errors: [version-skip], matched: true}
    - name: the next minor of imported K3s
      old: &k3s
        apiVersion: management.cattle.io/v3
        kind: Cluster
        metadata: {name: a}
        spec: {k3sConfig: {kubernetesVersion: v1.31.4+k3s1}}
      patch: {spec: {k3sConfig: {kubernetesVersion: v1.32.5+k3s1}}}
      expect: {matched: true}
    - name: a skip of imported K3s
      old: *k3s
      patch: {spec: {k3sConfig: {kubernetesVersion: v1.33.1+k3s1}}}
      expect: {errors: [version-skip], matched: true}
    - name: imported K3s steps on from what runs
      old:
        apiVersion: management.cattle.io/v3
        kind: Cluster
        metadata: {name: a}
        spec: {k3sConfig: {kubernetesVersion: v1.31.4+k3s1}}
        status: {version: {gitVersion: v1.32.5+k3s1}}
      patch: {spec: {k3sConfig: {kubernetesVersion: v1.33.1+k3s1}}}
      expect: {matched: true}
    - name: the next minor of imported RKE2
      old: &rke2
        apiVersion: management.cattle.io/v3
        kind: Cluster
        metadata: {name: a}
        spec: {rke2Config: {kubernetesVersion: v1.31.4+rke2r1}}
      patch: {spec: {rke2Config: {kubernetesVersion: v1.32.5+rke2r1}}}
      expect: {matched: true}
    - name: a skip of imported RKE2
      old: *rke2
      patch: {spec: {rke2Config: {kubernetesVersion: v1.33.1+rke2r1}}}
      expect: {errors: [version-skip], matched: true}
    - name: imported RKE2 steps on from what runs
      old:
        apiVersion: management.cattle.io/v3
        kind: Cluster
        metadata: {name: a}
        spec: {rke2Config: {kubernetesVersion: v1.31.4+rke2r1}}
        status: {version: {gitVersion: v1.32.5+rke2r1}}
      patch: {spec: {rke2Config: {kubernetesVersion: v1.33.1+rke2r1}}}
      expect: {matched: true}
