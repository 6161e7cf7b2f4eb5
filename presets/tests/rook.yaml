apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: rook
spec:
  presets: [rook, rook-ceph]
  cases:
    - name: the next minor, without the v
      old: &helmrelease
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: a}
        spec: {chart: {spec: {chart: rook-ceph, version: v1.16.2}}}
      patch: {spec: {chart: {spec: {chart: rook-ceph, version: 1.17.0}}}}
      expect: {matched: true}
    - name: a skip in a HelmRelease
      old:
        <<: *helmrelease
        spec: {chart: {spec: {chart: rook-ceph, version: v1.16.2}}}
      patch: {spec: {chart: {spec: {chart: rook-ceph, version: v1.18.0}}}}
      expect: {errors: [version-skip], matched: true}
    - name: a skip in an OCIRepository's tag
      old: &ocirepository
        apiVersion: source.toolkit.fluxcd.io/v1
        kind: OCIRepository
        metadata: {name: a}
        spec: {url: "oci://charts.example.com/rook-ceph", ref: {tag: v1.16.2}}
      patch: {spec: {url: "oci://charts.example.com/rook-ceph", ref: {tag: v1.18.0}}}
      expect: {errors: [version-skip], matched: true}
    - name: a skip in an OCIRepository's semver
      old:
        <<: *ocirepository
        spec: {url: "oci://charts.example.com/rook-ceph", ref: {semver: v1.16.2}}
      patch: {spec: {url: "oci://charts.example.com/rook-ceph", ref: {semver: v1.18.0}}}
      expect: {errors: [version-skip], matched: true}
    - name: a skip in an Application
      old: &application
        apiVersion: argoproj.io/v1alpha1
        kind: Application
        metadata: {name: a}
        spec: {source: {chart: rook-ceph, targetRevision: v1.16.2}}
      patch: {spec: {source: {chart: rook-ceph, targetRevision: v1.18.0}}}
      expect: {errors: [version-skip], matched: true}
    - name: a skip in an Application from a registry
      old:
        <<: *application
        spec: {source: {repoURL: "oci://charts.example.com/rook-ceph", targetRevision: v1.16.2}}
      patch: {spec: {source: {repoURL: "oci://charts.example.com/rook-ceph", targetRevision: v1.18.0}}}
      expect: {errors: [version-skip], matched: true}
    - name: a skip in an Application with several sources
      old:
        <<: *application
        spec: {sources: [{ref: values, targetRevision: main}, {chart: rook-ceph, targetRevision: v1.16.2}]}
      patch: {spec: {sources: [{ref: values, targetRevision: main}, {chart: rook-ceph, targetRevision: v1.18.0}]}}
      expect: {errors: [version-skip], matched: true}
    - name: a patch back
      chart: {name: rook-ceph, repository: "https://charts.rook.io/release", from: "v1.17.3", to: "v1.17.2"}
      expect: {warnings: [version-patch-downgrade], matched: true}
    - name: one minor back
      chart: {name: rook-ceph, repository: "https://charts.rook.io/release", from: "v1.17.3", to: "v1.16.9"}
      expect: {warnings: [version-rollback], matched: true}
    - name: two minors back
      chart: {name: rook-ceph, repository: "https://charts.rook.io/release", from: "v1.18.0", to: "v1.16.9"}
      expect: {warnings: [version-rollback], matched: true}
    - name: a tag in the values holds the version
      chart:
        name: rook-ceph
        repository: "https://charts.rook.io/release"
        from: "v1.16.2"
        to: "v1.18.0"
        values: {image: {tag: v1.16.2}}
      expect: {matched: true}
    - name: the cluster's chart does not move the operator
      chart: {name: rook-ceph-cluster, repository: "https://charts.rook.io/release", from: "v1.16.2", to: "v1.18.0"}
      expect: {matched: true}
    - name: the next minor, by image
      image: {from: "docker.io/rook/ceph:v1.16.2", to: "docker.io/rook/ceph:v1.17.9"}
      expect: {matched: true}
    - name: a skip, by image
      image: {from: "docker.io/rook/ceph:v1.16.2", to: "docker.io/rook/ceph:v1.18.0"}
      expect: {errors: [version-skip], says: ["via 1.17"], matched: true}
    - name: Ceph itself may skip a major
      image: {from: "quay.io/ceph/ceph:v17.2.7", to: "quay.io/ceph/ceph:v19.2.1"}
      expect: {matched: true}
    - name: a toolbox catches up
      old:
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: rook-ceph-tools}
        spec: {template: {spec: {containers: [{name: main, image: "rook/ceph:v1.10.13"}]}}}
      patch: {spec: {template: {spec: {containers: [{name: main, image: "rook/ceph:v1.16.2"}]}}}}
      expect: {matched: true}
    - name: the next minor still takes the cluster's Ceph
      chart: {name: rook-ceph, repository: "https://charts.rook.io/release", from: "v1.18.8", to: "v1.19.0"}
      context:
        - &squid
          apiVersion: ceph.rook.io/v1
          kind: CephCluster
          metadata: {name: ceph}
          spec: {cephVersion: {image: "quay.io/ceph/ceph:v19.2.3"}}
      expect: {matched: true}
    - name: the next minor drops the cluster's Ceph
      chart: {name: rook-ceph, repository: "https://charts.rook.io/release", from: "v1.18.8", to: "v1.19.0"}
      context: [{<<: *squid, spec: {cephVersion: {image: "quay.io/ceph/ceph:v18.2.7"}}}]
      expect: {errors: [version-misfit], says: ["19.2"], matched: true}
    - name: allowUnsupported does not lift the floor
      chart: {name: rook-ceph, repository: "https://charts.rook.io/release", from: "v1.18.8", to: "v1.19.0"}
      context: [{<<: *squid, spec: {cephVersion: {image: "quay.io/ceph/ceph:v18.2.7", allowUnsupported: true}}}]
      expect: {errors: [version-misfit], says: ["19.2"], matched: true}
    - name: Ceph moves one patch of Rook too early
      old: *squid
      patch: {spec: {cephVersion: {image: "quay.io/ceph/ceph:v20.2.2"}}}
      context:
        - &operator
          apiVersion: apps/v1
          kind: Deployment
          metadata: {name: rook-ceph-operator}
          spec: {template: {spec: {containers: [{name: main, image: "docker.io/rook/ceph:v1.18.7"}]}}}
      expect: {errors: [version-misfit], says: ["19"], matched: true}
    - name: the first patch that takes Ceph 20
      old: *squid
      patch: {spec: {cephVersion: {image: "quay.io/ceph/ceph:v20.2.2"}}}
      context:
        - <<: *operator
          spec: {template: {spec: {containers: [{name: main, image: "docker.io/rook/ceph:v1.18.8"}]}}}
      expect: {matched: true}
    - name: the cluster allows a newer Ceph
      old: *squid
      patch: {spec: {cephVersion: {image: "quay.io/ceph/ceph:v20.2.2", allowUnsupported: true}}}
      context: [*operator]
      expect: {matched: true}
    - name: a newer Ceph in the values
      old: &values
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: cluster}
        spec:
          chart: {spec: {chart: rook-ceph-cluster, version: v1.18.7}}
          values: {cephClusterSpec: {cephVersion: {image: "quay.io/ceph/ceph:v19.2.3"}}}
      patch: {spec: {values: {cephClusterSpec: {cephVersion: {image: "quay.io/ceph/ceph:v20.2.2"}}}}}
      context: [*operator]
      expect: {errors: [version-misfit], says: ["19"], matched: true}
    - name: the values allow a newer Ceph
      old: *values
      patch: {spec: {values: {cephClusterSpec: {cephVersion: {image: "quay.io/ceph/ceph:v20.2.2", allowUnsupported: true}}}}}
      context: [*operator]
      expect: {matched: true}
    - name: the values allow a newer Ceph under cephImage
      old:
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: cluster}
        spec:
          chart: {spec: {chart: rook-ceph-cluster, version: v1.19.0}}
          values: {cephImage: {repository: quay.io/ceph/ceph, tag: v19.2.3}}
      patch: {spec: {values: {cephImage: {tag: v20.2.2, allowUnsupported: true}}}}
      context: [*operator]
      expect: {matched: true}
    - name: the oldest Kubernetes that is supported
      chart: {name: rook-ceph, repository: "https://charts.rook.io/release", from: "v1.18.8", to: "v1.19.0"}
      controlPlane: v1.30.4
      expect: {matched: true}
    - name: a cluster that is too old
      chart: {name: rook-ceph, repository: "https://charts.rook.io/release", from: "v1.18.8", to: "v1.19.0"}
      controlPlane: v1.29.9
      expect: {warnings: [version-misfit], says: ["1.30"], matched: true}
    - name: a patch raises the floor
      chart: {name: rook-ceph, repository: "https://charts.rook.io/release", from: "v1.13.3", to: "v1.13.4"}
      controlPlane: v1.22.17
      expect: {warnings: [version-misfit], says: ["1.23"], matched: true}
    - name: Bitnami's chart is numbered apart
      chart: {name: rook-ceph, repository: "oci://registry-1.docker.io/bitnamicharts", from: "0.1.0", to: "0.3.0"}
      expect: {says: [was not checked], matched: true}
