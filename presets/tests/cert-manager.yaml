apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: cert-manager
spec:
  presets: [cert-manager]
  cases:
    - name: the next minor
      chart: {name: cert-manager, repository: "https://charts.jetstack.io", from: "v1.20.0", to: "v1.21.0"}
      expect: {matched: true}
    - name: the next minor, without the v
      chart: {name: cert-manager, repository: "https://charts.jetstack.io", from: "v1.19.2", to: "1.20.0"}
      expect: {matched: true}
    - name: a skip
      chart: {name: cert-manager, repository: "https://charts.jetstack.io", from: "v1.17.2", to: "v1.20.0"}
      expect: {warnings: [version-skip], matched: true}
    - name: 1.0 follows 0.16
      chart: {name: cert-manager, repository: "https://charts.jetstack.io", from: "v0.16.1", to: "v1.0.4"}
      expect: {matched: true}
    - name: a way back
      chart: {name: cert-manager, repository: "https://charts.jetstack.io", from: "v1.21.0", to: "v1.20.0"}
      expect: {matched: true}
    - name: a tag in the values holds the version
      chart:
        name: cert-manager
        repository: "https://charts.jetstack.io"
        from: "v1.17.2"
        to: "v1.20.0"
        values: {image: {tag: v1.17.2}}
      expect: {matched: true}
    - name: a skip from the registry
      chart: {name: cert-manager, repository: "oci://quay.io/jetstack/charts", from: "v1.17.2", to: "v1.20.0"}
      expect: {warnings: [version-skip], matched: true}
    - name: the next minor, by image
      image: {from: "quay.io/jetstack/cert-manager-controller:v1.20.0", to: "quay.io/jetstack/cert-manager-controller:v1.21.0"}
      expect: {matched: true}
    - name: a skip, by image
      image: {from: "quay.io/jetstack/cert-manager-controller:v1.17.2", to: "quay.io/jetstack/cert-manager-controller:v1.20.0"}
      expect: {warnings: [version-skip], matched: true}
    - name: the webhook
      image: {from: "quay.io/jetstack/cert-manager-webhook:v1.17.2", to: "quay.io/jetstack/cert-manager-webhook:v1.20.0"}
      expect: {matched: false}
    - name: a release that takes the cluster
      chart: {name: cert-manager, repository: "https://charts.jetstack.io", from: "v1.18.2", to: "v1.19.0"}
      controlPlane: v1.31.4
      expect: {matched: true}
    - name: too new for the cluster
      chart: {name: cert-manager, repository: "https://charts.jetstack.io", from: "v1.18.2", to: "v1.19.0"}
      controlPlane: v1.30.4
      expect: {warnings: [version-misfit], says: ["1.31"], matched: true}
    - name: back to a release that is too old for the cluster
      chart: {name: cert-manager, repository: "https://charts.jetstack.io", from: "v1.19.0", to: "v1.18.2"}
      controlPlane: v1.34.1
      expect: {warnings: [version-misfit], says: ["1.33"], matched: true}
    - name: a skip in Bitnami's chart
      chart: {name: cert-manager, repository: "https://charts.bitnami.com/bitnami", from: "1.1.0", to: "1.5.14"}
      expect: {warnings: [version-skip], says: ["via 1.15"], matched: true}
    - name: Bitnami's chart, from a source that is named after cert-manager
      chart: {name: cert-manager, repository: "oci://registry.example.com/cert-manager/bitnami", from: "1.1.0", to: "1.3.3"}
      expect: {matched: true}
    - name: TrueCharts' chart is numbered apart
      chart: {name: cert-manager, repository: "oci://registry.example.com/cert-manager/truecharts", from: "4.7.6", to: "6.2.0"}
      expect: {says: [was not checked], matched: true}
