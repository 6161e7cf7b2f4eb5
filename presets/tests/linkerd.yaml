apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: linkerd
spec:
  presets: [linkerd]
  cases:
    - name: the next stable release
      image: {from: "cr.l5d.io/linkerd/controller:stable-2.13.7", to: "cr.l5d.io/linkerd/controller:stable-2.14.10"}
      expect: {matched: true}
    - name: a skip
      image: {from: "cr.l5d.io/linkerd/controller:stable-2.12.4", to: "cr.l5d.io/linkerd/controller:stable-2.14.10"}
      expect: {errors: [version-skip], says: ["via 2.13"], matched: true}
    - name: a skip in the old registry
      image: {from: "gcr.io/linkerd-io/controller:stable-2.6.1", to: "gcr.io/linkerd-io/controller:stable-2.8.1"}
      expect: {errors: [version-skip], says: ["via 2.7"], matched: true}
    - name: a way back
      image: {from: "cr.l5d.io/linkerd/controller:stable-2.14.10", to: "cr.l5d.io/linkerd/controller:stable-2.13.7"}
      expect: {matched: true}
    - name: from stable to edge
      image: {from: "cr.l5d.io/linkerd/controller:stable-2.14.10", to: "cr.l5d.io/linkerd/controller:edge-24.2.4"}
      expect: {matched: true}
    - name: from edge to edge
      image: {from: "cr.l5d.io/linkerd/controller:edge-24.2.4", to: "cr.l5d.io/linkerd/controller:edge-25.10.7"}
      expect: {matched: true}
    - name: back to an earlier edge
      image: {from: "cr.l5d.io/linkerd/controller:edge-25.10.7", to: "cr.l5d.io/linkerd/controller:edge-24.11.8"}
      expect: {matched: true}
    - name: 2.12 to 2.13, by chart
      chart: {name: linkerd-control-plane, repository: "https://helm.linkerd.io/stable", from: "1.9.8", to: "1.12.7"}
      expect: {matched: true}
    - name: 2.13 to 2.14, by chart
      chart: {name: linkerd-control-plane, repository: "https://helm.linkerd.io/stable", from: "1.12.7", to: "1.16.11"}
      expect: {matched: true}
    - name: within 2.14, by chart
      chart: {name: linkerd-control-plane, repository: "https://helm.linkerd.io/stable", from: "1.15.0", to: "1.16.11"}
      expect: {matched: true}
    - name: a skip, by chart
      chart: {name: linkerd-control-plane, repository: "https://helm.linkerd.io/stable", from: "1.9.6", to: "1.15.0"}
      expect: {errors: [version-skip], says: ["via 2.13"], matched: true}
    - name: edge charts
      chart: {name: linkerd-control-plane, repository: "https://helm.linkerd.io/edge", from: "2024.11.8", to: "2025.10.7"}
      expect: {matched: true}
    - name: the next release of the old chart
      chart: {name: linkerd2, repository: "https://helm.linkerd.io/stable", from: "2.10.2", to: "2.11.5"}
      expect: {matched: true}
    - name: a skip in the old chart
      chart: {name: linkerd2, repository: "https://helm.linkerd.io/stable", from: "2.9.5", to: "2.11.5"}
      expect: {errors: [version-skip], says: ["via 2.10"], matched: true}
    - name: the CRDs
      chart: {name: linkerd-crds, repository: "https://helm.linkerd.io/stable", from: "1.4.0", to: "1.8.0"}
      expect: {matched: false}
    - name: a proxy
      image: {from: "cr.l5d.io/linkerd/proxy:stable-2.12.4", to: "cr.l5d.io/linkerd/proxy:stable-2.14.10"}
      expect: {matched: false}
    - name: too new for the cluster, by the old chart
      chart: {name: linkerd2, repository: "https://helm.linkerd.io/stable", from: "2.11.0", to: "2.11.1"}
      controlPlane: v1.16.15
      expect: {warnings: [version-misfit], says: ["1.17"], matched: true}
    - name: back to a release that is too old for the cluster
      chart: {name: linkerd-control-plane, repository: "https://helm.linkerd.io/stable", from: "1.12.7", to: "1.9.8"}
      controlPlane: v1.26.15
      expect: {warnings: [version-misfit], says: ["1.24"], matched: true}
    - name: an edge release that is too new for the cluster
      image: {from: "cr.l5d.io/linkerd/controller:edge-26.4.4", to: "cr.l5d.io/linkerd/controller:edge-26.5.1"}
      controlPlane: v1.30.4
      expect: {warnings: [version-misfit], says: ["1.31"], matched: true}
    - name: an edge release has no ceiling
      image: {from: "cr.l5d.io/linkerd/controller:edge-26.5.1", to: "cr.l5d.io/linkerd/controller:edge-24.2.4"}
      controlPlane: v1.33.4
      expect: {matched: true}
    - name: from a stable chart to an edge one
      chart: {name: linkerd-control-plane, repository: "https://helm.linkerd.io/edge", from: "1.9.8", to: "2025.4.4"}
      expect: {matched: true}
    - name: an edge chart is too new for the cluster
      chart: {name: linkerd-control-plane, repository: "https://helm.linkerd.io/edge", from: "2026.4.1", to: "2026.6.1"}
      controlPlane: v1.30.4
      expect: {warnings: [version-misfit], says: ["1.31"], matched: true}
