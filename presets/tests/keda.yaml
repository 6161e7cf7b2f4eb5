apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: keda
spec:
  presets: [keda]
  cases:
    - name: a release that takes the cluster
      chart: {name: keda, repository: "https://kedacore.github.io/charts", from: "2.19.0", to: "2.20.2"}
      controlPlane: v1.34.1
      expect: {matched: true}
    - name: too new for the cluster
      chart: {name: keda, repository: "https://kedacore.github.io/charts", from: "2.19.0", to: "2.20.2"}
      controlPlane: v1.32.2
      expect: {warnings: [version-misfit], says: ["1.33"], matched: true}
    - name: back to a release that is too old for the cluster
      chart: {name: keda, repository: "https://kedacore.github.io/charts", from: "2.19.0", to: "2.18.0"}
      controlPlane: v1.34.1
      expect: {warnings: [version-misfit], says: ["1.33"], matched: true}
    - name: a skip is free
      chart: {name: keda, repository: "https://kedacore.github.io/charts", from: "2.14.0", to: "2.20.2"}
      expect: {matched: true}
    - name: a tag in the values holds the version
      chart:
        name: keda
        repository: "https://kedacore.github.io/charts"
        from: "2.19.0"
        to: "2.20.2"
        values: {image: {keda: {tag: 2.19.0}}}
      controlPlane: v1.32.2
      expect: {matched: true}
    - name: too new for the cluster, by image
      image: {from: "ghcr.io/kedacore/keda:2.19.0", to: "ghcr.io/kedacore/keda:2.20.0"}
      controlPlane: v1.32.2
      expect: {warnings: [version-misfit], says: ["1.33"], matched: true}
    - name: the HTTP add-on
      chart: {name: keda-add-ons-http, repository: "https://kedacore.github.io/charts", from: "0.11.0", to: "0.12.2"}
      expect: {matched: false}
    - name: the webhooks
      image: {from: "ghcr.io/kedacore/keda-admission-webhooks:2.19.0", to: "ghcr.io/kedacore/keda-admission-webhooks:2.20.0"}
      expect: {matched: false}
    - name: Giant Swarm's chart is numbered apart
      chart: {name: keda, repository: "oci://gsoci.azurecr.io/charts/giantswarm", from: "2.0.0", to: "2.9.0"}
      controlPlane: v1.33.1
      expect: {matched: true}
    - name: 2.21 needs 1.34
      image: {from: "ghcr.io/kedacore/keda:2.20.2", to: "ghcr.io/kedacore/keda:2.21.0"}
      controlPlane: v1.33.4
      expect: {warnings: [version-misfit], says: ["1.34"], matched: true}
