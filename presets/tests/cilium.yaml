apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: cilium
spec:
  presets: [cilium]
  cases:
    - name: the next minor
      old: &helmrelease
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: a}
        spec: {chart: {spec: {chart: cilium, version: 1.16.5}}}
      patch: {spec: {chart: {spec: {chart: cilium, version: 1.17.0}}}}
      expect: {matched: true}
    - name: one minor back
      old:
        <<: *helmrelease
        spec: {chart: {spec: {chart: cilium, version: 1.17.0}}}
      patch: {spec: {chart: {spec: {chart: cilium, version: 1.16.5}}}}
      expect: {warnings: [version-rollback], matched: true}
    - name: two minors back
      old:
        <<: *helmrelease
        spec: {chart: {spec: {chart: cilium, version: 1.18.0}}}
      patch: {spec: {chart: {spec: {chart: cilium, version: 1.16.5}}}}
      expect: {errors: [version-downgrade], matched: true}
    - name: a skip in a HelmRelease
      old:
        <<: *helmrelease
        spec: {chart: {spec: {chart: cilium, version: 1.16.5}}}
      patch: {spec: {chart: {spec: {chart: cilium, version: 1.18.0}}}}
      expect: {errors: [version-skip], matched: true}
    - name: a skip in an OCIRepository's tag
      old: &ocirepository
        apiVersion: source.toolkit.fluxcd.io/v1
        kind: OCIRepository
        metadata: {name: a}
        spec: {url: "oci://charts.example.com/cilium", ref: {tag: 1.16.5}}
      patch: {spec: {url: "oci://charts.example.com/cilium", ref: {tag: 1.18.0}}}
      expect: {errors: [version-skip], matched: true}
    - name: a skip in an OCIRepository's semver
      old:
        <<: *ocirepository
        spec: {url: "oci://charts.example.com/cilium", ref: {semver: 1.16.5}}
      patch: {spec: {url: "oci://charts.example.com/cilium", ref: {semver: 1.18.0}}}
      expect: {errors: [version-skip], matched: true}
    - name: a skip in an Application
      old: &application
        apiVersion: argoproj.io/v1alpha1
        kind: Application
        metadata: {name: a}
        spec: {source: {chart: cilium, targetRevision: 1.16.5}}
      patch: {spec: {source: {chart: cilium, targetRevision: 1.18.0}}}
      expect: {errors: [version-skip], matched: true}
    - name: a skip in an Application from a registry
      old:
        <<: *application
        spec: {source: {repoURL: "oci://charts.example.com/cilium", targetRevision: 1.16.5}}
      patch: {spec: {source: {repoURL: "oci://charts.example.com/cilium", targetRevision: 1.18.0}}}
      expect: {errors: [version-skip], matched: true}
    - name: a skip in an Application with several sources
      old:
        <<: *application
        spec: {sources: [{ref: values, targetRevision: main}, {chart: cilium, targetRevision: 1.16.5}]}
      patch: {spec: {sources: [{ref: values, targetRevision: main}, {chart: cilium, targetRevision: 1.18.0}]}}
      expect: {errors: [version-skip], matched: true}
    - name: a patch back
      chart: {name: cilium, repository: "https://helm.cilium.io", from: "1.17.3", to: "1.17.2"}
      expect: {warnings: [version-patch-downgrade], matched: true}
    - name: the route of a skip
      chart: {name: cilium, repository: "https://helm.cilium.io", from: "1.15.0", to: "1.18.0"}
      expect: {errors: [version-skip], says: ["via 1.16"], matched: true}
    - name: a tag in the values holds the version
      chart: {name: cilium, repository: "https://helm.cilium.io", from: "1.16.5", to: "1.18.0", values: {image: {tag: v1.16.5}}}
      expect: {matched: true}
    - name: the pre-flight check
      chart:
        name: cilium
        repository: "https://helm.cilium.io"
        from: "1.16.5"
        to: "1.18.0"
        values: {preflight: {enabled: true}}
      expect: {matched: false}
    - name: the next minor, by image
      image: {from: "quay.io/cilium/cilium:v1.16.5", to: "quay.io/cilium/cilium:v1.17.0"}
      expect: {matched: true}
    - name: a skip, by image
      image: {from: "quay.io/cilium/cilium:v1.16.5", to: "quay.io/cilium/cilium:v1.18.0"}
      expect: {errors: [version-skip], says: ["via 1.17"], matched: true}
    - name: Envoy is numbered apart
      image: {from: "quay.io/cilium/cilium-envoy:v1.30.9", to: "quay.io/cilium/cilium-envoy:v1.34.4"}
      expect: {matched: false}
    - name: a cloud's add-on
      old:
        apiVersion: apps/v1
        kind: DaemonSet
        metadata: {name: anetd, labels: {addonmanager.kubernetes.io/mode: Reconcile}}
        spec: {template: {spec: {containers: [{name: main, image: "gke.gcr.io/cilium/cilium:v1.13.12"}]}}}
      patch: {spec: {template: {spec: {containers: [{name: main, image: "gke.gcr.io/cilium/cilium:v1.15.6"}]}}}}
      expect: {matched: true}
    - name: the Cilium of AKS
      old:
        apiVersion: apps/v1
        kind: DaemonSet
        metadata: {name: cilium, labels: {kubernetes.azure.com/managedby: aks}}
        spec: {template: {spec: {containers: [{name: main, image: "mcr.microsoft.com/oss/cilium/cilium:1.14.19"}]}}}
      patch: {spec: {template: {spec: {containers: [{name: main, image: "mcr.microsoft.com/oss/cilium/cilium:1.16.6"}]}}}}
      expect: {matched: true}
    - name: a release that takes the cluster
      chart: {name: cilium, repository: "https://helm.cilium.io", from: "1.17.6", to: "1.18.0"}
      controlPlane: v1.30.4
      expect: {matched: true}
    - name: too new for the cluster
      chart: {name: cilium, repository: "https://helm.cilium.io", from: "1.17.6", to: "1.18.0"}
      controlPlane: v1.29.8
      expect: {warnings: [version-misfit], says: ["1.30"], matched: true}
    - name: too new for the cluster, by image
      image: {from: "quay.io/cilium/cilium:v1.19.3", to: "quay.io/cilium/cilium:v1.20.0"}
      controlPlane: v1.32.5
      expect: {warnings: [version-misfit], says: ["1.33"], matched: true}
    - name: AKS chooses the Cilium for its cluster
      old:
        apiVersion: apps/v1
        kind: DaemonSet
        metadata: {name: cilium, labels: {kubernetes.azure.com/managedby: aks}}
        spec: {template: {spec: {containers: [{name: main, image: "mcr.microsoft.com/oss/cilium/cilium:1.17.6"}]}}}
      patch: {spec: {template: {spec: {containers: [{name: main, image: "mcr.microsoft.com/oss/cilium/cilium:1.18.0"}]}}}}
      controlPlane: v1.29.8
      expect: {matched: true}
    - name: a patch in Bitnami's chart
      chart: {name: cilium, repository: "https://charts.bitnami.com/bitnami", from: "1.1.0", to: "1.3.0"}
      expect: {matched: true}
    - name: a skip in Bitnami's chart
      chart: {name: cilium, repository: "oci://registry-1.docker.io/bitnamicharts", from: "1.0.10", to: "2.0.2"}
      expect: {errors: [version-skip], says: ["via 1.16"], matched: true}
    - name: a tag holds the version in Bitnami's chart
      chart:
        name: cilium
        repository: "https://charts.bitnami.com/bitnami"
        from: "1.0.10"
        to: "3.1.0"
        values: {agent: {image: {tag: 1.16.4-debian-12-r0}}}
      expect: {matched: true}
    - name: a skip in Bitnami's image
      image: {from: "bitnami/cilium:1.16.4-debian-12-r0", to: "bitnamilegacy/cilium:1.18.1-debian-12-r0"}
      expect: {errors: [version-skip], matched: true}
    - name: the next minor in Giant Swarm's chart
      chart: {name: cilium, repository: "https://giantswarm.github.io/default-catalog", from: "0.26.0", to: "0.32.0"}
      expect: {matched: true}
    - name: a mirror has upstream's numbers
      chart: {name: cilium, repository: "oci://registry.example.com/charts", from: "1.16.5", to: "1.18.0"}
      expect: {errors: [version-skip], matched: true}
