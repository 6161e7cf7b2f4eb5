apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: metrics-server
spec:
  presets: [metrics-server]
  cases:
    - name: a release that takes the cluster
      chart:
        name: metrics-server
        repository: "https://kubernetes-sigs.github.io/metrics-server"
        from: "3.13.1"
        to: "3.14.0"
      controlPlane: v1.34.1
      expect: {matched: true}
    - name: too new for the cluster
      chart:
        name: metrics-server
        repository: "https://kubernetes-sigs.github.io/metrics-server"
        from: "3.12.2"
        to: "3.13.0"
      controlPlane: v1.30.4
      expect: {warnings: [version-misfit], says: ["1.31"], matched: true}
    - name: an old release has no ceiling
      chart:
        name: metrics-server
        repository: "https://kubernetes-sigs.github.io/metrics-server"
        from: "3.13.0"
        to: "3.11.0"
      controlPlane: v1.36.1
      expect: {matched: true}
    - name: too new for the cluster, from a mirror
      chart: {name: metrics-server, repository: "oci://ghcr.io/home-operations/charts-mirror", from: "3.13.1", to: "3.14.0"}
      controlPlane: v1.33.4
      expect: {warnings: [version-misfit], says: ["1.34"], matched: true}
    - name: a tag in the values holds the version
      chart:
        name: metrics-server
        repository: "https://kubernetes-sigs.github.io/metrics-server"
        from: "3.12.2"
        to: "3.13.0"
        values: {image: {tag: v0.7.2}}
      controlPlane: v1.30.4
      expect: {matched: true}
    - name: too new for the cluster, by image
      image:
        from: "registry.k8s.io/metrics-server/metrics-server:v0.8.1"
        to: "registry.k8s.io/metrics-server/metrics-server:v0.9.0"
      controlPlane: v1.33.4
      expect: {warnings: [version-misfit], says: ["1.34"], matched: true}
    - name: KEDA's metrics server
      image: {from: "ghcr.io/kedacore/keda-metrics-apiserver:2.19.0", to: "ghcr.io/kedacore/keda-metrics-apiserver:2.20.0"}
      expect: {matched: false}
    - name: Bitnami's chart is too new for the cluster
      chart: {name: metrics-server, repository: "https://charts.bitnami.com/bitnami", from: "7.4.0", to: "7.4.8"}
      controlPlane: v1.30.4
      expect: {warnings: [version-misfit], says: ["1.31"], matched: true}
    - name: TrueCharts' chart is numbered apart
      chart: {name: metrics-server, repository: "oci://oci.trueforge.org/truecharts", from: "0.0.1", to: "0.1.0"}
      expect: {matched: true}
