apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: rook-ceph
spec:
  presets: [rook-ceph]
  cases:
    - name: two majors
      old: &cephcluster
        apiVersion: ceph.rook.io/v1
        kind: CephCluster
        metadata: {name: a}
        spec: {cephVersion: {image: "ceph/ceph:v17.2.7"}}
      patch: {spec: {cephVersion: {image: "ceph/ceph:v19.2.0-20240927"}}}
      expect: {matched: true}
    - name: three majors
      old:
        <<: *cephcluster
        spec: {cephVersion: {image: "ceph/ceph:v17.2.7"}}
      patch: {spec: {cephVersion: {image: "ceph/ceph:v20.2.0"}}}
      expect: {errors: [version-skip], matched: true}
    - name: a major back
      old:
        <<: *cephcluster
        spec: {cephVersion: {image: "ceph/ceph:v19.2.1"}}
      patch: {spec: {cephVersion: {image: "ceph/ceph:v18.2.4"}}}
      expect: {errors: [version-downgrade], matched: true}
    - name: a patch back
      old:
        <<: *cephcluster
        spec: {cephVersion: {image: "ceph/ceph:v19.2.1"}}
      patch: {spec: {cephVersion: {image: "ceph/ceph:v19.2.0"}}}
      expect: {warnings: [version-patch-downgrade], matched: true}
    - name: a floating tag of the same major
      old:
        <<: *cephcluster
        spec: {cephVersion: {image: "ceph/ceph:v19.2.1"}}
      patch: {spec: {cephVersion: {image: "ceph/ceph:v19"}}}
      expect: {matched: true}
    - name: three majors by floating tags
      old:
        <<: *cephcluster
        spec: {cephVersion: {image: "ceph/ceph:v16"}}
      patch: {spec: {cephVersion: {image: "ceph/ceph:v19"}}}
      expect: {errors: [version-skip], matched: true}
    - name: an external cluster
      old:
        apiVersion: ceph.rook.io/v1
        kind: CephCluster
        metadata: {name: a}
        spec: {external: {enable: true}, cephVersion: {image: "ceph/ceph:v16.2.15"}}
      patch: {spec: {cephVersion: {image: "ceph/ceph:v19.2.1"}}}
      expect: {matched: false}
    - name: the next major, by image
      image: {from: "quay.io/ceph/ceph:v18.2.4-20240724", to: "quay.io/ceph/ceph:v19.2.1"}
      expect: {matched: true}
    - name: three majors, by image
      image: {from: "quay.io/ceph/ceph:v17.2.7", to: "quay.io/ceph/ceph:v20.2.0"}
      expect: {errors: [version-skip], matched: true}
    - name: two majors in Helm values
      old:
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: a}
        spec:
          chart: {spec: {chart: rook-ceph-cluster, version: v1.16.2}}
          values: {cephClusterSpec: {cephVersion: {image: "quay.io/ceph/ceph:v17.2.7"}}}
      patch: {spec: {values: {cephClusterSpec: {cephVersion: {image: "quay.io/ceph/ceph:v19.2.1"}}}}}
      expect: {matched: true}
    - name: a major back in Helm values
      old:
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: a}
        spec:
          chart: {spec: {chart: rook-ceph-cluster, version: v1.16.2}}
          values: {cephClusterSpec: {cephVersion: {image: "quay.io/ceph/ceph:v19.2.1"}}}
      patch: {spec: {values: {cephClusterSpec: {cephVersion: {image: "quay.io/ceph/ceph:v18.2.4"}}}}}
      expect: {errors: [version-downgrade], matched: true}
    - name: a major back in a repository and a tag
      old:
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: a}
        spec:
          chart: {spec: {chart: rook-ceph-cluster, version: v1.19.0}}
          values: {cephImage: {repository: quay.io/ceph/ceph, tag: v20.2.2}}
      patch: {spec: {values: {cephImage: {tag: v19.2.3}}}}
      expect: {errors: [version-downgrade], matched: true}
    - name: the CSI driver
      image: {from: "quay.io/cephcsi/cephcsi:v3.14.0", to: "quay.io/cephcsi/cephcsi:v3.9.0"}
      expect: {matched: false}
    - name: the cluster's chart brings the next major
      chart: {name: rook-ceph-cluster, repository: "https://charts.rook.io/release", from: "v1.15.9", to: "v1.16.0"}
      expect: {matched: true}
    - name: the cluster's chart takes Ceph a major back
      chart: {name: rook-ceph-cluster, repository: "https://charts.rook.io/release", from: "v1.16.0", to: "v1.15.9"}
      expect: {errors: [version-downgrade], matched: true}
    - name: an image in the values holds Ceph
      chart:
        name: rook-ceph-cluster
        repository: "https://charts.rook.io/release"
        from: "v1.16.0"
        to: "v1.15.9"
        values: {cephClusterSpec: {cephVersion: {image: "quay.io/ceph/ceph:v19.2.0"}}}
      expect: {matched: true}
    - name: a tag in the values holds Ceph
      chart:
        name: rook-ceph-cluster
        repository: "https://charts.rook.io/release"
        from: "v1.20.0"
        to: "v1.19.5"
        values: {cephImage: {tag: v20.2.1}}
      expect: {matched: true}
    - name: the chart of an external cluster
      chart:
        name: rook-ceph-cluster
        repository: "https://charts.rook.io/release"
        from: "v1.16.0"
        to: "v1.15.9"
        values: {cephClusterSpec: {external: {enable: true}}}
      expect: {matched: false}
    - name: the toolbox's image goes a major back
      old:
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: a}
        spec:
          chart: {spec: {chart: rook-ceph-cluster, version: v1.16.0}}
          values: {toolbox: {enabled: true, image: "quay.io/ceph/ceph:v19.2.0"}}
      patch: {spec: {values: {toolbox: {image: "quay.io/ceph/ceph:v18.2.4"}}}}
      expect: {matched: true}
